#!/bin/bash
# An instructor's own lessons and problems: the guide's example, and mistakes in either.
. tests/harness.sh
. "$root/tests/class.sh"

# write_files_of GUIDE: a guide gives each file as a line with its path, and then a fenced block.
write_files_of() {
    # shellcheck disable=SC2016 # for awk
    awk '/^`[a-z]*\/.*`:$/ { path = substr($0, 2, length($0) - 3); print path >"../written" }
        /^```/ && path { inside = !inside; if (inside) system("mkdir -p $(dirname " path ")"); else path = ""; next }
        inside { print >path }' "docs/$1"
}

# A copy of the source and its build, to which the guide's example is added.
test_the_guides_example_builds() {
    source_copy kit
    cd kit
    write_files_of writing-lessons.md
    [ "$(grep '\.[ch]$' ../written | xargs cat | wc -l)" -lt 100 ]
    make stamp | grep -x 'stamped 21-filter'
    tar -cf ../example.tar lessons/21-filter problems/filter
}
flopkit=$scratch/kit/build/bin/flopkit

test_the_example_is_judged() {
    judge 21 kit/lessons
    holds '.status == "not_started"'
    judge 21 kit/solutions
    holds '.status == "pass" and .detail == "" and (.evidence.ran | test("packed|NEON"))'
    mkdir plain short
    { cat kit/lessons/21-filter/filter.c && echo //; } >plain/filter.c
    judge 21 plain
    holds '.status == "technique"'
    sed 's/i < count/i < count - 1/' kit/solutions/21-filter/filter.c >short/filter.c
    judge 21 short
    holds '.status == "wrong" and (.message | test("Nothing was written|unwritten"))'
    "$flopkit" check 21 --from kit/solutions --keep kept --json verdict.json --seed "$seed" || :
    holds '.measurements[] | select(.name == "speed") | .baseline == "the plain code" and .value > 0'
}

long_test_the_example_is_handed_out_and_graded() {
    make -C kit handout LESSONS=21
    mkdir student
    tar -xzf kit/build/flopkit-handout.tar.gz -C student
    cp kit/solutions/21-filter/filter.c student/flopkit/lessons/21-filter/
    make -C student/flopkit lesson21 submit FLAGS=--correctness-only
    put student/flopkit/submission.tar.gz class/ann/submission.tar.gz
    put short/filter.c class/bob/filter.c
    "$flopkit" grade class --out grades --lessons 21 --correctness-only --solutions kit/solutions
    [ "$(status_of grades ann 21) $(status_of grades bob 21)" = 'pass wrong' ]
}

the_example_for_a_gpu_is_judged() {
    (cd kit && write_files_of writing-gpu-lessons.md)
    cp kit/solutions/22-filter-gpu/* kit/lessons/22-filter-gpu/
    local own=kit/problems/filter/opencl gpu=(check 22 --from kit/solutions --keep kept --device cpu)
    make -s -j2 -C kit kit
    "$flopkit" "${gpu[@]}" --json verdict.json
    holds '.status == "pass" and (.message | test("makes 4 values.*100% of those that it writes"))'
    sed -i 's/^files.*/files = taps.cl taps.c/' kit/lessons/22-filter-gpu/lesson.ini
    sed -i 's/turn \* 64 + get_local_id(0)/turn + 4 * get_local_id(0)/' kit/solutions/22-filter-gpu/taps.cl
    exits 1 "$flopkit" "${gpu[@]}" --json verdict.json
    holds '.status == "technique" and (.message | test("25.0% in its writes at taps.cl:11"))'

    # The author's mistakes are not scored against a student.
    echo '[driver]' >"$own/opencl-buffers.ini"
    make -s -j2 -C kit kit
    refuses 'exports names filter, which the driver' "$flopkit" "${gpu[@]}"
    sed -i '/fk_kernel_name/d' "$own/enqueue.c"
    make -s -j2 -C kit kit
    refuses 'problems/filter has to define fk_.*_name' "$flopkit" "${gpu[@]}"
    rm -r "$own" kit/build/lib/flopkit/filter/enqueue.o
    refuses 'needs enqueue.c, which problems/filter does not have' "$flopkit" "${gpu[@]}"
    rm -r kit/{lessons,solutions}/22-filter-gpu
}

a_reduction_passes_without_a_gpu() {
    cp -r "$root"/tests/reduction/* kit/
    make -s -j2 -C kit kit
    local total=(check 29 --from kit/lessons --keep kept --device cpu --json verdict.json)
    "$flopkit" "${total[@]}"
    holds '(.checks | map(.name)) == ["result", "races", "gpu_fit"] and (.message | test("takes in 128 values.*100% of the bytes that it reads[.]"))'
    sed -i '/^values_each/d' kit/lessons/29-total/lesson.ini
    sed -i 's/i = get_global_id(0); i < n; i += get_global_size(0)/i = 128 * get_global_id(0); i < n \&\& i < 128 * get_global_id(0) + 128; i++/' \
        kit/lessons/29-total/total.cl
    exits 1 "$flopkit" "${total[@]}"
    holds '.status == "technique" and (.message | test("12.5% in its reads"))'
    rm -r kit/lessons/29-total
}

long_test_stamp_refuses_what_may_be_an_answer() {
    needs OpenCL can_run 13
    cp kit/lessons/13-local/lesson.ini ini
    { cat "$root/solutions/13-local/local.c" && echo '// my own'; } >kit/lessons/13-local/local.c
    cp "$root/solutions/13-local/local.cl" kit/lessons/13-local/
    exits 2 make -C kit stamp LESSONS=13
    grep -E 'may be a right answer|passes, so it is no starter' err
    cmp ini kit/lessons/13-local/lesson.ini
    cp "$root"/lessons/13-local/local.c* kit/lessons/13-local/
}

test_stamp_takes_only_what_is_named_and_no_answer() {
    cp kit/lessons/01-scalar/lesson.ini ini
    cp "$root/tests/styles/01-scalar/scalar.c" kit/lessons/01-scalar/
    make -C kit stamp | grep 'make stamp LESSONS=1$'
    exits 2 make -C kit stamp LESSONS=1
    grep 'passes, so it is no starter' err
    cmp ini kit/lessons/01-scalar/lesson.ini
    { cat "$root/lessons/01-scalar/scalar.c" && echo '// corrected'; } >kit/lessons/01-scalar/scalar.c
    make -C kit stamp LESSONS=1 | grep -x 'stamped 01-scalar'
}

test_a_missing_problem_or_a_misspelt_file_is_named() {
    edited lessons/21-filter/lesson.ini '/^problem/d; s/^baseline.*//'
    judge 21 kit/solutions
    holds '.status == "build_error" and (.message | test("function render.*problem .mandelbrot."))'
    edited lessons/21-filter/lesson.ini 's/filter[.]c/fitler.c/'
    judge 21 kit/solutions
    holds '.message | test("files. in .*lesson.ini")'
    exits 2 make -C kit stamp
    grep 'lesson.ini: files names fitler.c' err
    tar -xmf example.tar -C kit
}

# edited FILE SED_SCRIPT: the example as the guide has it, but for that change.
edited() {
    tar -xmf example.tar -C kit
    cp "kit/$1" before
    sed -i -E "$2" "kit/$1"
    not cmp -s before "kit/$1"
}

# mistake_in FILE PATTERN SED_SCRIPT: either make or the judge says one line, which matches.
mistake_in() {
    edited "$1" "$3"
    make -s -j2 -C kit kit OWN_FLAGS=-Wno-error 2>/dev/null || : # an instructor builds without -Werror
    refuses "$2" "$flopkit" check 21 --from kit/solutions --keep kept
}
ini() { in_full "lesson.ini: $1" lesson_mistake "$@"; }
lesson_mistake() {
    cp original.ini kit/lessons/21-filter/lesson.ini
    sed -i -E "$3" kit/lessons/21-filter/lesson.ini
    refuses "21-filter/lesson.ini.*$2" "$flopkit" check 21 --from kit/solutions --keep kept
}
problem() { in_full "problem: $1" mistake_in "problems/filter/$2" "problems/filter.*$3" "$4"; }

test_a_lesson_ini_as_people_type_it() {
    cp kit/lessons/21-filter/lesson.ini original.ini
    { printf '\xef\xbb\xbf' && sed -E 's/^([a-z_]+) = /  \U\1\E=/; s/packed float/Packed, Float/; s/lesson]/Lesson]/; s/=2$/& # why/; s/$/\r/' original.ini; } \
        >kit/lessons/21-filter/lesson.ini
    judge 21 kit/solutions
    holds '.status == "pass"'
}

test_a_comment_in_a_list_ends_with_its_line() {
    { cat original.ini && printf 'checks = result:5 # first\n    technique:5 # second\n'; } >kit/lessons/21-filter/lesson.ini
    judge 21 kit/solutions
    holds '(.checks | map(.name)) == ["result", "technique"]'
}

test_flags_that_do_not_compile_cost_the_student_nothing() {
    sed 's/^cflags = .*/& -fno-such-flag/' original.ini >kit/lessons/21-filter/lesson.ini
    judge 21 kit/solutions
    holds '.status == "unavailable" and (.message | test("21-filter/lesson.ini.*cflags"))'
}

test_a_technique_check_that_asks_nothing_has_no_points() {
    sed -E '/^(threads|instructions)/d' original.ini >kit/lessons/21-filter/lesson.ini
    judge 21 kit/solutions
    holds '.score == 4 and (.checks | map(.max_score)) == [4, 0]'
}

test_a_lesson_has_the_peak_of_its_own_arithmetic() {
    { cat original.ini && echo 'arithmetic = int8'; } >kit/lessons/21-filter/lesson.ini
    "$flopkit" check 21 --from kit/solutions --keep kept >out || :
    grep -E 'peak +[0-9.]+ GFLOPS measured in int8' out
}

long_test_debug_opens_on_the_case_that_failed() {
    cp original.ini kit/lessons/21-filter/lesson.ini
    sed -i 's/^threads.*/threads = all/; s/^cflags.*/& -fopenmp/' kit/lessons/21-filter/lesson.ini
    mkdir threaded
    sed 's/^    for (int i = 0; i < count/#pragma omp parallel for\n    for (int i = count == 1001; i < count/' plain/filter.c >threaded/filter.c
    printf 'break filter\nrun\n' | "$flopkit" debug 21 --from threaded >out
    grep 'count=1001' out
}

long_test_a_timeout_in_the_sweep_costs_nothing() {
    edited problems/filter/problem.c 's/^FK_PROBLEM\(/static bool sweep(fk_case *c) { set_size(c, 77); return true; }\n&.sweep_case = sweep, /'
    sed -i '/^threshold/d; $a checks = result:10' kit/lessons/21-filter/lesson.ini
    make -s -j2 -C kit kit
    mkdir stuck
    # The judge would try 77 by itself if that number stood in the code.
    sed 's/^{/{ while (*(volatile int *)\&count - 40 == 37);/' kit/solutions/21-filter/filter.c >stuck/filter.c
    "$flopkit" check 21 --from stuck --keep kept >out
    grep 'size 77 *stopped after' out
    tar -xmf example.tar -C kit
    make -s -j2 -C kit kit
}

# changed NAME SED_SCRIPT: judges the solution of the guide's lesson with an untimed step, but for that change.
changed() {
    mkdir "$1"
    sed -E "$2" kit/solutions/23-prepared/prepared.c >"$1/prepared.c"
    not cmp -s "$1/prepared.c" kit/solutions/23-prepared/prepared.c
    judge 23 "$1"
}

long_test_the_example_with_an_untimed_step() {
    (cd kit && write_files_of writing-untimed-steps.md)
    cp -r kit/problems/filter/problem.c kit/problems/prepared/
    sed -i 's/^FK_PROBLEM(/&.prepared_inputs = 1, /' kit/problems/prepared/problem.c
    make -s -j2 -C kit kit
    "$flopkit" check 23 --from kit/solutions --keep kept --json verdict.json || :
    holds '.checks[0].status == "pass" and any(.measurements[]; .name == "untimed step")'
    changed overruns 's/count \+ TAPS - 1/count + TAPS/'
    holds '.status == "crash" and (.message | test("untimed step"))'
    changed reads-input-when-it-releases 's/^    return .*/kept = in;\n&/; s/free\(.*/& (void)*kept;/; 1i static const volatile float *kept;'
    holds '.status == "crash" and (.message | test("after it was freed.*released what it had prepared"))'
    changed frees-twice 's/free\(.*/& &/'
    holds '.status == "crash" and (.message | test("released what it had prepared"))'
    # The taps lie on the page after the signal, but the untimed step finds only poison there.
    changed peeks 's/^    return .*/if (*(unsigned *)(((size_t)(in + count + TAPS - 1) + 4095) \/ 4096 * 4096) != 0xdeadbeef) abort();\n&/
        s/^(struct signal \*prepare_signal)/__attribute__((no_sanitize("address"))) \1/; s/if \(\*\(unsigned/if (!SANITIZED \&\& *(unsigned/
        1i #ifdef __SANITIZE_ADDRESS__\n#define SANITIZED 1\n#else\n#define SANITIZED 0\n#endif'
    holds '.status == "pass"'
    rm -r kit/{lessons,solutions}/23-prepared
}

long_test_the_example_in_cuda_builds() {
    needs nvcc has nvcc
    (cd kit && write_files_of writing-cuda-lessons.md)
    make -s -j2 -C kit kit
    judge 24 kit/solutions
    holds '.detail == "" and (.status == "pass" or (.message | test("^CUDA finds no device")))'
    sed -i 's/extern "C"//' kit/solutions/24-filter-cuda/filter.cu
    judge 24 kit/solutions
    holds '.status == "build_error" and (.message | test("launch_filter.*extern"))'
    rm -r kit/{lessons,solutions}/24-filter-cuda
}

test_lessons_of_the_first_release_work_unchanged() {
    kit_copy first
    cp -r "$root/tests/stored/1/lessons"/* first/lessons/
    put "$root/solutions/04-sse/sse.c" mine/mine.c
    cp "$root/solutions/13-local/local.c" mine/shared.c
    cp "$root/solutions/13-local/local.cl" mine/shared.cl
    flopkit=$PWD/first/bin/flopkit
    judge 21 mine
    holds '.status == "pass" and (.checks | map(.name)) == ["picture", "technique"]'
    judge 22 mine
    holds '.status == "pass" and (.checks | map(.name)) == ["histogram", "races"]'
}
check_all
if can_run 36; then
    cp original.ini kit/lessons/21-filter/lesson.ini
    in_full 'the example for a GPU' the_example_for_a_gpu_is_judged
    in_full 'a reduction on a CPU device' a_reduction_passes_without_a_gpu
else
    skip_lesson "the examples for a GPU"
fi

# shellcheck disable=SC2016 # $a is sed's
{
    ini 'speed alone' "checks.*'result' before" '$a checks = speed:10'
    ini 'speed first' "checks.*'result' before" '$a checks = speed:6 result:4'
    ini 'a check twice' 'checks.*repeats' '$a checks = result:5 result:5'
    ini 'no points' 'checks takes NAME:POINTS' '$a checks = result'
    ini "another problem's check" "checks names 'depths'" '$a checks = result:5 depths:5'
    ini 'a check that the driver cannot serve' "checks has 'stopwatch'" '$a checks = stopwatch:5'
    ini 'tiers in words' 'tiers takes' '$a tiers = gold silver'
    ini 'tiers below the threshold' 'tiers takes' '$a tiers = 1 4'
    ini 'two baselines' 'baseline takes one word' 's/^baseline.*/baseline = peak plain/'
    ini 'an unknown baseline' 'baseline takes one of' 's/^baseline.*/baseline = scalar/'
    ini 'no threshold' 'needs a threshold' '/^threshold/d'
    ini 'a decimal comma' 'threshold takes one number' 's/^threshold.*/threshold = 2,5/'
    ini 'a key twice' 'threshold is set twice' '$a threshold = 9'
    ini 'a misspelt key' "no key 'treshold'" 's/^threshold/treshold/'
    ini "another problem's key" "no key 'max_iter'" '$a max_iter = 500'
    ini 'an unknown problem' "problem names 'fitler'" 's/^problem.*/problem = fitler/'
    ini 'an unknown driver' "driver names 'picture'" '$a driver = picture'
    ini 'gpu_fit on the CPU' "checks has 'gpu_fit'" '$a checks = result:5 gpu_fit:5'
    ini 'an unknown number format' 'arithmetic takes one of' '$a arithmetic = fp8'
    ini 'impossible instructions' 'instructions asks' 's/^instructions.*/instructions = packed scalar/'
    ini 'a kernel clock on the CPU' 'clock is kernel' '$a clock = kernel'
    ini 'coalescing on the CPU' 'coalesced needs' '$a coalesced = 0.5'
    ini 'only a shown build' 'role is shown' '$a role = shown'
    ini 'two C files' 'files takes at most one' 's/^files.*/& more.c/'
    ini 'a long line' 'at most 196 characters' "s/^title.*/& $(printf 'long %.0s' {1..50})/"
    ini 'a newer format' 'newer Flopkit' 's/^format.*/format = 2\nnovelty = 1/'

    problem 'verify accepts all' problem.c 'verify accepts' 's/return fk_wrong.*/continue;/'
    problem 'verify misses the end' problem.c 'verify accepts' '/^static bool verify/,$s/i < c->dims\[0\]/& - (c->dims[0] > 2 ? 2 : 0)/'
    problem 'verify lets NaN through' problem.c 'NaN' 's/out\[i\] != (filtered\(c, i\))/__builtin_fabsf(out[i] - \1) > 0.1f/'
    problem 'plain is wrong' problem.c 'verify refuses what plain' 's/out\[i\] = filtered\(c, i\)/& + 1/'
    problem 'fill overruns' problem.c 'fill crashed' 's,i < c->input_bytes\[k\] / sizeof\(float\),i < c->input_bytes[k],'
    problem 'fill skips an input' problem.c 'fill writes nothing to input.1.' 's/k < 2/k < 1/'
    problem 'nothing prepares' problem.c 'go together' 's/^FK_PROBLEM\(/&.prepared_inputs = 1, /'
    problem 'no fk_call' call.c 'has to define fk_call' 's/fk_call/fk_run/'
    problem 'no verify' problem.c 'needs verify' 's/\.verify = verify,//'
    problem 'no output' problem.c 'output_bytes' '/c->output_bytes =/d'
    problem 'no end to the cases' problem.c 'small_case has to return false' 's/counts\[c->index\]/counts[c->index % 4]/'
    problem 'a timed case too small' problem.c 'timed_case is too small' 's/1 << 21/64/'
    shortened() { problem "$1" problem.c 'shorten has to lower' "s/^FK_PROBLEM\(/static void cut(fk_case *c) { $2; }\n&.shorten = cut, /"; }
    shortened 'shorten keeps the work' 'c->dims[0] = 99'
    shortened 'shorten keeps the dims' 'c->flops = 99'
    problem 'a misspelt export' problem.ini 'exports names fliter' 's/exports = filter/exports = fliter/'
    problem 'no exports' problem.ini 'needs exports' '/^exports/d'
    problem 'a misspelt key' problem.ini "no key 'results'" 's/^result/results/'
}
