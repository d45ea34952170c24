#!/bin/bash
# Real answers go through the whole race, with a scripted clock: see tests/helpers/scripted-clock.c.
. tests/harness.sh

# races N RATE: lesson N's solution, at that rate.
races() { judge_at "$2" "$1" "$root/solutions"; }

test_above_the_threshold_passes() {
    races 4 26
    holds '.status == "pass" and .score == 10 and (.message | test("2.60x the scalar yardstick"))'
    holds '(.speedup - 2.6 | fabs) < 1e-6 and (.gflops - 26 | fabs) < 1e-6 and .gbs == null'
}

test_below_it_is_slow_with_the_lessons_advice() {
    races 4 24
    holds '.status == "slow" and .score == 7 and (.message | test("2.40x.*needs 2.50x.*leaving the loop"))'
}

# The scripted yardsticks all have one rate, so FMA gains nothing, and no lane is idle.
test_the_speedup_is_accounted_for() {
    races 4 26
    holds '.evidence.breakdown | map([.name, (100 * .factor | round)]) | map(select(.[0] != "FMA")) ==
        [["lanes", 400], ["idle lanes", 100], ["latency", 65]]'
}

long_test_a_rival_refuses_what_the_threshold_lets_through() {
    SCRIPTED_RIVAL=20 judge_at 20 12 "$root/solutions" --device cpu
    holds '.status == "slow" and (.message | test("1.00x the plain kernel.*needs 1.30x"))'
}

test_a_disturbed_slow_run_is_undecided() {
    SCRIPTED_BUSY=1 races 32 1
    holds '.status == "unmeasurable" and .score == null and (.message | test("another process"))'
}

test_tiers_share_out_the_points() {
    races 9 65
    holds '.status == "pass" and .score == 9 and (.message | test("tier 2 of 3.*starts at 70%"))'
}

long_test_code_that_memory_bounds_is_held_to_bytes() {
    races 32 1.4
    holds '.status == "slow" and .score == 4 and (.message | test("14% of a bare copy.*needs 15%"))'
    races 31 5.6
    holds '.status == "pass" and (.message | test("56% of a bare read")) and (.gbs - 5.6 | fabs) < 1e-6'
    holds '(.evidence.sweep | length) == 6 and .evidence.problem == "sum"'
    grep -E 'on 64 MB +5.60 GB/s, 0.56x a bare read' out
    grep -E 'compiled with .*-O3' out
    not grep -e -fno-tree-vectorize out
}

threads_have_to_share_the_work() {
    SCRIPTED_BUSIEST=0.95 races 8 10
    holds '.status == "slow" and (.message | test("cores stood idle.*95% of the work"))'
    SCRIPTED_AT_ONCE=1 races 9 65
    holds '.status == "slow" and (.message | test("threads gain nothing.*1.00x.*1.0 cores busy"))'
    SCRIPTED_WORK=$(nproc) races 9 65
    holds '.status == "slow" and (.message | test("threads gain nothing.*each does all the work"))'
    # Threads that share the work and run at once gain nothing on cores that are shared themselves.
    races 9 65
    holds '.status == "pass"'
    # A gain that two threads can't have is noise, and is not shown.
    SCRIPTED_ALONE=0.01 races 9 65
    holds '.status == "pass" and all(.measurements[]; .name != "scaling")'
}

# A stored verdict, rescored under a seeded policy, has the score that the same files get afresh.
rescoring_is_judging_afresh() {
    kit_copy kit
    cp "$scripted" kit/bin/flopkit
    cp -r "$root"/lessons/0[49]-* kit/lessons/
    mkdir -p class/ann
    cp "$root"/solutions/0[49]-*/*.c class/ann/
    export SCRIPTED_RATE=62 SCRIPTED_ALONE=30
    RANDOM=$seed
    local round grade=(kit/bin/flopkit grade --lessons '4,9' --no-solutions)
    printf '[lesson 4]\nthreshold = 9\n[lesson 9]\nthreshold = 0.9\n' >course.ini
    "${grade[@]}" class --out stored
    grep '^ann,7,7,' stored/grades.csv
    for round in 1 2; do
        # The first of these lets lesson 9 pass, for which its scaling has yet to be measured.
        printf '[lesson 4]\nthreshold_factor = %s\npoints = %s\n[lesson 9]\nthreshold = 0.%s\npoints = %s\n' \
            "$((1 + RANDOM % 3))" "$((1 + RANDOM % 30))" "$((10 + RANDOM % (40 * round)))" "$((1 + RANDOM % 30))" >course.ini
        "${grade[@]}" --rescore --out stored
        "${grade[@]}" class --out "fresh-$round"
        grep -E '^ann,[0-9.]+,[0-9.]+,' stored/grades.csv
        cmp stored/grades.csv "fresh-$round/grades.csv"
    done
}
# This answer is wrong only on large cases, which come after one that shows how slow it is.
hopeless_code_is_spared_only_if_it_misses() {
    local answer=$root/tests/cases/lesson39/wrong-all-equal-wraps-a-counter
    judge_at 0.00001 39 "$answer"
    holds '.status == "slow" and (.evidence.untried | test("large cases"))'
    SCRIPTED_SMALL=0.00001 judge_at 1000 39 "$answer"
    holds '.status == "wrong"'
    SCRIPTED_SMALL=0.00001 judge_at 1000 39 "$root/solutions"
    holds '.status == "pass" and .evidence.untried == null'
}

# Its cores are busy and it gains nothing, as on hyper-threads. But its time goes to a library.
time_in_libraries_is_no_work() {
    mkdir -p spins
    sed -E 's/^        float carry = 0;/&\nunsigned state = 1; for (int i = 0; i < 20000000 \&\& count > 8000000; i++) rand_r(\&state);/; 1i #include <stdlib.h>' \
        "$root/solutions/40-scan/scan.c" >spins/scan.c
    judge_at 5 40 spins
    holds '.status == "slow" and (.message | test("of their time in libraries"))'
}

check_all
if [ "$(nproc)" -gt 1 ]; then
    check 'threads have to share the work' threads_have_to_share_the_work
    in_full 'hopeless code is spared only if it misses' hopeless_code_is_spared_only_if_it_misses
    in_full 'time in libraries is no work' time_in_libraries_is_no_work
else
    skip_for_hardware 'threads have to share the work: there is one core'
fi
in_full 'rescoring is judging afresh' rescoring_is_judging_afresh
