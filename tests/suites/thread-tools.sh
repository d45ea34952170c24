#!/bin/bash
# What lessons 39 to 42 show: the four ways, the chart of threads, the timeline, and a student's own matrix.
. tests/harness.sh

# Progress is kept beside the files, so these are copies.
cp -r "$root"/solutions/{07-openmp,39-share,40-scan,41-sort,42-sparse} .
parts=$build/tests/thread-parts
first_cpu=$(sed -n 's/^Cpus_allowed_list:\s*\([0-9]*\).*/\1/p' /proc/self/status)
cores=$(judge 1 "$root/lessons" && jq .machine.usable verdict.json)

long_test_on_one_core_the_result_is_judged_and_the_speed_is_not() {
    for number in 39 40 41 42; do
        exits 3 taskset -c "$first_cpu" "$scripted" check "$number" --from . --keep kept --json verdict.json --seed "$seed"
        holds '.checks[0].status == "pass" and .status == "unmeasurable" and (.message | test("one usable core"))'
    done
}

long_test_a_slow_histogram_gets_the_four_ways_and_its_advice() {
    judge_at 0.001 39 .
    holds '.checks[2] | .name == "four_ways" and .status == "pass" and .max_score == 0'
    [ "$cores" -gt 1 ] || return 0
    holds '.status == "slow" and (.message | test("cache lines of their own"))'
    for way in 'a lock' atomics 'shared lines' 'private lines'; do grep -E "^  $way +[0-9.]+ million pixels" out; done
}

long_test_a_verdict_on_the_sparse_product_shows_each_shape() {
    SCRIPTED_SMALL=1000 judge_at 0.001 42 .
    holds '[.evidence.sweep[].case] == ["a band", "a shuffled band", "a band with long rows"]'
}

long_test_the_chart_has_the_speedup_and_both_bounds() {
    exits 3 taskset -c "$first_cpu" "$flopkit" threads 41 --from .
    grep 'one usable core' err
    [ "$cores" -gt 1 ] || return 0
    SCRIPTED_RATE=3 SCRIPTED_ALONE=2 "$scripted" threads 7 --from . --work 90 --span 60 --json chart.json >out
    holds ".rows[0].speedup == 1 and .rows[-1].threads == $cores" chart.json
    grep -E '^ +2 .* 1\.50x +1\.20x +1\.50x +#{39}\|$' out
}

test_bad_requests_for_a_chart_or_a_timeline_are_refused() {
    refuses 'lesson 4 is not one with threads' "$flopkit" threads 4 --from .
    refuses 'lesson 11 is not one with threads' "$flopkit" timeline 11 --from .
    refuses 'give both' "$flopkit" threads 41 --from . --work 5
    refuses 'no larger' "$flopkit" threads 41 --from . --work 5 --span 6
    refuses "number above 0.*'2n'" "$flopkit" threads 41 --from . --work 2n --span 1
    refuses 'no folder' "$flopkit" timeline 41 --from . --out nowhere/picture.svg
}

# The solution halves 524,288 values down to 8,192, in 63 tasks. Cuts in its merges depend on the values, so they are turned off.
draws_every_task() {
    mkdir -p serial-merges
    sed 's/MERGE_CUTOFF 32768/MERGE_CUTOFF 99999999/' 41-sort/sort.c >serial-merges/sort.c
    FLOPKIT_CC=$1 "$flopkit" timeline 41 --from serial-merges --out picture.svg >out
    grep 'There were 63 tasks' out
    [ "$(awk '/^ +[0-9]+  [a-z#.]+ / { tasks += $NF } END { print tasks }' out)" = 63 ]
    [ "$(grep -o '<title>task [0-9]*' picture.svg | sort -u | wc -l)" = 63 ]
    FLOPKIT_CC=$1 "$flopkit" timeline 40 --from . >out
    grep 'There were 0 tasks' out
    grep 'outside any task' "$(sed -n 's/^The picture is //p' out)"
}
in_full "the timeline has every task" draws_every_task cc
if has clang; then in_full "the timeline has every task, with Clang" draws_every_task clang; else skip "the timeline with Clang"; fi

long_test_code_with_no_threads_has_no_timeline() {
    exits 1 "$flopkit" timeline 41 --from "$root/lessons" --out picture.svg
    grep 'starts no threads yet' err
}

long_test_the_example_in_the_lesson_is_verified_and_timed() {
    sed -n '/^    %%MatrixMarket/,/^$/s/^    //p' "$root/lessons/42-sparse/README.md" >'my matrix.mtx'
    "$flopkit" run 42 'my matrix.mtx' --from . >out
    grep -F 'right on your matrix (4 rows, 5 entries), with 16 products in a call. This run is not graded.' out
    grep 'speedup.*the plain code' out
    mkdir halved
    sed 's/y\[row\] = sum;/y[row] = sum \/ 2;/' 42-sparse/sparse.c >halved/sparse.c
    exits 1 "$flopkit" run 42 'my matrix.mtx' --from halved
    grep 'wrong: .*y\[0\] is' err
    refuses "can't read missing.mtx" "$flopkit" run 42 missing.mtx --from .
    refuses 'lesson 41 reads no file' "$flopkit" run 41 'my matrix.mtx' --from .
}

# reads_as ROWS TEXT: the text may have printf's escapes.
reads_as() {
    printf %b "$2" >good.mtx
    [ "$("$parts" good.mtx)" = "$1" ]
}

test_each_kind_of_matrix_file_is_read() {
    local banner='%%MatrixMarket matrix'
    reads_as '0 3 / -400 0' "$banner coordinate real general\n2 2 3\n2 1 -4e2\n1 2 1\n1 2 2"
    reads_as '0 0 7 / 0 0 0 / 0 0 0' "$banner coordinate integer general\n1 3 1\n1 3 7\n"
    reads_as '1 1 / 1 0' "$banner coordinate pattern symmetric\n2 2 2\n1 1\n2 1\n"
    reads_as '0 -5 / 5 0' "$banner coordinate real skew-symmetric\n2 2 1\n2 1 5\n"
    reads_as '0' "$banner coordinate real general\n1 1 0\n"
    reads_as '1 3 / 2 0' "$banner array real general\n2 2\n1\n2\n3\n0\n"
    reads_as '1 2 / 2 3' "$banner array real symmetric\n2 2\n1\n2\n3\n"
    reads_as '0 -1 -2 / 1 0 -3 / 2 3 0' "$banner array real skew-symmetric\n3 3\n1\n2\n3\n"
}

test_a_matrix_file_as_people_save_it_is_read() {
    local text='\r\n%%matrixmarket MATRIX  Coordinate\tReal General \r\n% a note\r\n\r\n 2\t2  2\r\n1 2 .5 % half\r\n\r\n2 1 +1E1\r\n\r\n'
    reads_as '0 0.5 / 10 0' "$text"
    reads_as '0 0.5 / 10 0' "\xef\xbb\xbf$text"
    printf %b "$text" | iconv -t UTF-16 >wide.mtx
    [ "$("$parts" wide.mtx)" = '0 0.5 / 10 0' ]
}

test_a_hidden_effect_is_named_and_only_as_surely_as_it_is_known() {
    [ "$("$parts" 1 4 4 0)" = 'Counters on shared lines take 4.0 times as long as private ones, which gain 4.0x from 4 threads.' ]
    "$parts" 1 3 2 0 | grep 'have 2 real cores. Two on one core share its caches'
    "$parts" 2 2.2 4 0 | grep 'hardly shows.*Both figures suggest virtual cores.*To settle it'
    "$parts" 3.8 4 4 0 | grep 'hardly shows.*would hide it, and so would.*To settle it'
    "$parts" 1 1 4 1 | grep '^Another process had the CPU'
}

# is_refused PATTERN TEXT: the text may have printf's escapes.
is_refused() {
    printf %b "$2" >bad.mtx
    refuses "bad.mtx$1" "$parts" bad.mtx
}

test_a_bad_or_an_oversized_matrix_gets_one_clear_line() {
    local banner='%%MatrixMarket matrix coordinate real general\n'
    is_refused ' is empty' ''
    is_refused ' is not text.*unpack' '\x1f\x8b\x08\x00\x00'
    is_refused ':1: the first line has to be' '2 2 1\n1 1 5\n'
    is_refused ':1: the values have to be real' "${banner/real/complex}"
    is_refused ' ends before its line of sizes' "$banner% nothing\n"
    is_refused ':2: this has to give the numbers' "${banner}2 2\n1 1 5\n"
    is_refused ':2: the matrix is too large' "${banner}2000001 2 1\n"
    is_refused ':2: the matrix is too large' "${banner}9 9 99999999999999999999\n"
    is_refused ':2: a symmetric matrix has to be square' "${banner/general/symmetric}2 3 1\n"
    is_refused ":3: rows go from 1 to 2.*'0 1 5'" "${banner}2 2 1\n0 1 5\n"
    is_refused ':3: an entry has to be a row, a column and a value' "${banner}2 2 2\n1 1\n2 2 5\n"
    is_refused ':3: .*a point in fractions' "${banner}2 2 1\n1 1 0,5\n"
    is_refused ':3: a value has to be a number' "${banner}2 2 1\n1 1 nan\n"
    is_refused ' ends after 1 of its 2 entries' "${banner}2 2 2\n1 1 5\n"
    is_refused ':4: .*promises only 1' "${banner}2 2 1\n1 1 5\n2 2 5\n"
    { echo "${banner%real*}pattern symmetric" && echo '2 2 3000001' && yes '2 1' | head -n 3000001; } >bad.mtx
    refuses 'with both of its halves' "$parts" bad.mtx
    truncate -s 300M bad.mtx
    refuses 'bad.mtx is too large' "$parts" bad.mtx
}
check_all
