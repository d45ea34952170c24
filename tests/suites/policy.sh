#!/bin/bash
# Policy, gradebooks and hosted formats. The class is tests/stored/1/grades, so nothing is timed: in
# lesson 1 ann and cy pass and bob is wrong; in lesson 4 ann passes, bob is slow and cy is undecided.
. tests/harness.sh
. "$root/tests/class.sh"
cp -r "$root/tests/stored/1/grades" g

# rescore COURSE [FLAGS]
rescore() { printf '%b' "$1" >c.ini && shift && "$flopkit" grade --rescore --out g --course c.ini "$@"; }
row() { grep "^$1," g/grades.csv | cut -d , -f "2-$2"; }

test_no_policy() {
    rescore ''
    [ "$(head -n 1 g/grades.csv)" = student,lesson1,lesson4,total,id,notes ]
    [ "$(row ann 4) $(row bob 4) $(row cy 4)" = '10,10,20 0,7,7 10,,' ]
    grep '^cy,.*lesson 4: .*undecided: both' g/grades.csv
    grep -q 'slow: The work is right, but it runs at [0-9]' g/summary.html
}

test_weights_and_drops() {
    rescore '[assignment A]\nlessons = 1\nweight = 25%\n[assignment B]\nlessons = 4\nweight = 75\npoints = 50\n'
    [ "$(row bob 6) $(row cy 6)" = '0,7,0,35,52.5 10,,10,,' ]
    rescore '[assignment A]\nlessons = 1-4\n'
    grep '^ann,10,,,10,,,.*lesson 2: some work has not been judged' g/grades.csv
    rescore '[assignment A]\nlessons = 1,4\ndrop_lowest = 1\n'
    [ "$(row bob 5)" = 0,7,7,7 ]
    rescore '[course]\ndrop_lowest=1\n[assignment A]\nlessons=1\n[assignment B]\nlessons=4\n[lesson 4]\nweight=2\n'
    [ "$(row bob 6)" = 0,7,0,14,14 ]
}

test_a_threshold_rescores_and_lists_changes() {
    rescore ''
    rescore '[lesson 4]\nthreshold = 0,5\n' | grep 'bob: lesson4 was 7 and is 10'
    rescore '[lesson 4]\nthreshold = 99\n'
    [ "$(row ann 4)" = 10,7,17 ]
    [ "$(status_of g ann 4)" = pass ]
}

test_a_threshold_never_lands_on_another_baseline() {
    refuses "c.ini:2: lesson 11 has variants with different baselines.*'threshold GPU = 25' or 'threshold CPU = 0.6'" \
        rescore '[lesson 11]\nthreshold = 20\n'
    refuses "c.ini:2: lesson 11 has no variant 'fpga'" rescore '[lesson 11]\nthreshold FPGA = 20\n'
    refuses 'c.ini:3: .*an earlier line has set' rescore '[lesson 11]\nthreshold_factor = 2\nthreshold gpu = 20\n'
    printf '[lesson 11]\nThreshold  gpu = 20\n[lesson 18]\nthreshold_factor = 50%%\n' >c.ini
    [ "$("$flopkit" grade --policy --course c.ini | grep ^threshold | xargs)" = \
        'threshold GPU = 20 threshold GPU = 12.5 threshold CPU = 0.3' ]
}

test_the_points_of_each_check() {
    rescore '[lesson 4]\npoints picture = 2\nPoints  Speed = 6,5\n'
    [ "$(row ann 4) $(row bob 4)" = '10,11.5,21.5 0,5,5' ]
    rescore '[lesson 4]\npoints = 20\npoints technique = 0\npoints speed = 6\n'
    [ "$(row ann 4) $(row bob 4)" = '10,20,30 0,8,8' ]
}

test_tiers_and_points_reach_the_judge_as_they_were_typed() {
    local tiers
    for tiers in '50% 70%' '50 %, 70 %' '0.5,0.7' '"0.5x 0.7X"'; do
        printf '[lesson 9]\nTiers = %s\n[lesson 12]\ntiers gpu = None\n' "$tiers" >c.ini
        [ "$("$flopkit" grade --policy --course c.ini | grep ^tiers | xargs)" = 'tiers = 0.5 0.7 tiers GPU = none' ]
    done
    printf '[lesson 4]\ntiers = 3 4 5\npoints picture = 1\npoints speed = 8\n' >c.ini
    "$flopkit" grade --policy --course c.ini >policy.ini
    judge_at 45 4 "$root/solutions" --policy policy.ini
    holds '.score == 10 and .max_score == 12 and (.message | test("tier 3 of 4"))'
}

test_mistakes_in_tiers_points_and_slip_days() {
    local tiers
    for tiers in '' gold '70% 50%' '4,6' '-1' '3 3' '1 2 3 4 5 6 7 8 9' '3 nan' '3 inf'; do
        refuses 'c.ini:2: tiers takes' rescore "[lesson 4]\ntiers = $tiers\n"
    done
    refuses "tier at 0.3, and its threshold is 0.35.*'threshold = 0.3'" rescore '[lesson 9]\ntiers = 30% 50%\n'
    rescore '[lesson 9]\ntiers = 30% 50%\nthreshold = 20%\n'
    refuses 'tier at 70 times .*percentage' rescore '[lesson 9]\ntiers = 50 70\n'
    refuses 'c.ini:2: lesson 1 has no threshold' rescore '[lesson 1]\ntiers = 2\n'
    refuses "c.ini:2: .*different baselines.*'tiers GPU = " rescore '[lesson 11]\ntiers = 30\n'
    refuses 'c.ini:3: .*an earlier line' rescore '[lesson 12]\ntiers = 0.8\ntiers CPU = 0.5\n'
    refuses "c.ini:2: 'tier' is no key.* tiers" rescore '[lesson 9]\ntier = 50%\n'
    refuses "c.ini:2: .*no check 'sped'; it has picture technique speed" rescore '[lesson 4]\npoints sped = 1\n'
    refuses 'c.ini:2: points takes' rescore '[lesson 4]\npoints speed = 50%\n'
    refuses 'c.ini:2: points takes' rescore '[lesson 4]\npoints speed = -1\n'
    refuses 'no check any points' rescore '[lesson 1]\npoints picture = 0\n'
    refuses 'c.ini:2: slip_days takes a whole' rescore '[course]\nslip_days = 1.5\n'
    refuses 'needs late_per_day' rescore '[course]\nslip_days = 3\n'
    refuses 'what Canvas deducts' rescore '[course]\nslip_days = 3\nlate_per_day = 5\ncanvas_late = deducts\n'
    put "$right" one/a/sse.c
    printf '[lesson 4]\npoints picture = 0\npoints technique = 0\n' >c.ini
    refuses 'points only for speed' "$flopkit" grade one --out g1 --lessons 4 --course c.ini --correctness-only
}

# Everyone submitted at noon UTC on 2 October.
test_lateness_and_overrides() {
    local course='[course]\nlate_per_day = 10%\nlate_most = 15\n[assignment Lab]\nlessons = 1,4\ndue = 2026-'
    rescore "${course}10-02 12:00 Z"
    [ "$(row ann 4)" = 10,10,20 ]
    rescore "${course}10-02 11:59 Z"
    [ "$(row ann 4)" = 10,10,18 ]
    rescore "${course}09-20 11:59 Z"
    [ "$(row ann 4)" = 10,10,17 ]
    printf 'Student;Item;Score;Extra days;Note\r\nann@example.edu;;;1;ill\r\nCy;Lesson 4;7,5;;seen\r\n' >o.csv
    rescore "${course}10-02 11:59 Z" --overrides o.csv
    [ "$(row ann 4) $(row cy 4)" = '10,10,20 10,7.5,15.75' ]
    rm o.csv
}

test_mistakes_name_their_line() {
    refuses 'c.ini:2: .*no key' rescore '[course]\nlate = 5\n'
    refuses 'c.ini:3: due takes' rescore '[assignment A]\nlessons = 1\ndue = 01/02/2026\n'
    refuses 'c.ini:2: there is no lesson 77' rescore '[assignment A]\nlessons = 77\n'
    refuses 'newer' rescore '[course]\nformat = 2\nnew = 1\n'
    printf 'student,item,score\nzed,lesson1,5\n' >o.csv
    rescore '' --overrides o.csv | grep "o.csv:2: no student is called 'zed'"
    printf 'student,item,score\nann,lesson1,5\n101,1,6\n' >o.csv
    refuses 'o.csv:3: o.csv:2 has already set that' rescore '' --overrides o.csv
    printf 'student,item,score\nann,lesson1,7,5\n' >o.csv
    refuses 'more cells' rescore '' --overrides o.csv
    rm o.csv
}

canvas_book() {
    printf '\xef\xbb\xbfStudent;ID;SIS Login ID;Lab (7);Quiz (8);Current Score\r\n;;;Manual Posting;;\r\n'
    printf '    Points Possible;;;5,00;9,00;(read only)\r\n"A; Ann";1;ann@example.edu;%s;EX;3\r\n' "$1"
    printf 'Bob;2;;%s;N/A;\r\nCy;3;;4,00;;\r\nDi;4;;;;\r\n' "$2"
}

test_a_canvas_gradebook_changes_in_its_cells_alone() {
    canvas_book '' '"1,00"' >book.csv
    refuses 'more than one column' rescore '' --gradebook book.csv
    rescore '[assignment lab]\nlessons = 1,4\n' --gradebook book.csv --replace-grades
    canvas_book 5 1,75 | cmp - g/gradebook.csv
    canvas_book EX '' >book.csv
    rescore '' --gradebook book.csv --column 'Lab (7)'
    canvas_book EX 1,75 | cmp - g/gradebook.csv
}

test_moved_columns_and_an_unreadable_maximum() {
    printf 'Lab (7),SIS Login ID,ID,Student\n%s,,,Points Possible\n,ann@example.edu,1,X\n' 5 >book.csv
    rescore '' --gradebook book.csv
    grep -x '5,ann@example.edu,1,X' g/gradebook.csv
    sed -i 's/^5/five/' book.csv
    refuses 'no plain number' rescore '' --gradebook book.csv
}

moodle_book() {
    printf 'ID,"Vollständiger Name",E-Mail-Adresse,Status,Bewertung,Bestwertung,"Zuletzt geändert"\n'
    printf '"Teilnehmer/in%s",X,%s@example.edu,ok,%s,"100,00",-\n' 731 ann "$1" 732 bob "$2"
}

test_a_translated_moodle_worksheet() {
    moodle_book '' '' >book.csv
    rescore '[lesson 4]\nweight = 3\n' --gradebook book.csv
    moodle_book 100 '"52,5"' | cmp - g/gradebook.csv
    echo 'a,b,c' >book.csv
    refuses 'neither' rescore '' --gradebook book.csv
}

hosted() { "$flopkit" grade "$2" --out "h-$1-$2" --lessons 1,4 --correctness-only --hosted "$1" --results results; }

test_hosted_formats() {
    mkdir empty
    put "$right" upload/scalar.c
    hosted autolab upload
    tail -n 1 results >last
    holds '.scores == {lesson1: 10, lesson4: 0}' last
    hosted prairielearn upload
    holds '.gradable and .score == 0.5 and .tests[0].points == 10' results
    hosted prairielearn empty
    holds '.gradable == false' results
}
# With half a CPU, which only root can arrange, and only where cgroups can be made.
under_half_a_cpu() {
    local group=/sys/fs/cgroup/flopkit-test-$$ status=0
    [ ! -d /sys/fs/cgroup/cpu ] || group=/sys/fs/cgroup/cpu/flopkit-test-$$
    mkdir "$group" || return 1
    if [ -f "$group/cpu.max" ]; then echo 50000 >"$group/cpu.max"; else echo 50000 >"$group/cpu.cfs_quota_us"; fi &&
        sh -c 'echo $$ >"$0/cgroup.procs" && exec "$@"' "$group" "$@" || status=$?
    rmdir "$group"
    return "$status"
}

# speed_is_not_free COMMAND...: lesson 8's starter and solution, where threads can gain nothing.
speed_is_not_free() {
    mkdir -p idle
    { cat "$root/lessons/08-balance/balance.c" && echo '// a comment'; } >idle/balance.c
    printf '[course]\nunjudged_speed = 50%%\n' >c.ini
    "$@" "$flopkit" grade idle --out "h-$1" --lessons 8 --hosted gradescope --results results
    holds '.score == 0 and .tests[0].max_score == 10' results
    "$@" "$flopkit" grade "$root/solutions/08-balance" --out "d-$1" --lessons 8 --hosted gradescope --results results
    holds '.score == 7 and .tests[0].max_score == 10 and (.tests[0].output | test("Speed was not judged"))' results
    "$@" "$flopkit" grade "$root/solutions/08-balance" --out "s-$1" --lessons 8 --course c.ini --hosted gradescope --results results
    holds '.score == 8.5' results
    "$@" "$flopkit" check 4 --from "$root/solutions" --keep kept --cpu-time --threshold 50 --json verdict.json || :
    holds '.status == "slow" and .evidence.timed_by == "CPU time"'
}
check_all
if under_half_a_cpu true 2>/dev/null; then
    in_full 'speed is not free under a quota' speed_is_not_free under_half_a_cpu
else
    skip 'hosted grading under a quota: no cgroup can be made here'
fi
in_full 'speed is not free on one core' speed_is_not_free taskset -c "$(sed -n 's/^Cpus_allowed_list:\s*\([0-9]*\).*/\1/p' /proc/self/status)"
