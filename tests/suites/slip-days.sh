#!/bin/bash
# Slip days, on a scripted judge. Lab 1 is due on 5 October and Lab 2 on the 10th, and a day costs 10%.
. tests/harness.sh
. "$root/tests/term/lms.sh"
export TZ=UTC
scripted_kit
lms=blackboard

start() { fresh && setting 'slip_days = 3 days' && gradebook "$@" >export.csv; }
lab() { g --assignment "Lab $1" --gradebook export.csv "${@:2}"; }
# labs_are CELLS: each student's grades for both labs, out of 10.
labs_are() { [ "$(tail -n +2 g/grades.csv | cut -d , -f 4,5 | xargs)" = "$1" ]; }
# sends LAB STUDENT DAY RATIO [LATE]
sends() {
    local files=('' sse.c openmp.c)
    upload "lab$1" "$1" "$2" "$3" "${5:-0}" '' "${files[$1]}=$4"
}
told() { name_of "$1" && grep -- "$2" g/students/*"$first"*/feedback.html; }
answer() { { echo student,item,score && asks "^    .*$1" | sed "s/^ *//; ${2:-}"; } >overrides.csv; }

test_they_are_spent_in_order_of_due_date_after_extensions() {
    start 1 2 3 4 5 6
    sends 1 1 5 4 && sends 2 1 10 4
    sends 1 2 7 4 && sends 2 2 12 4
    sends 1 3 9 4 && sends 2 3 11 4
    sends 1 4 9 4 && sends 2 4 12 4 # with three days more for Lab 1
    sends 1 5 8 0 && sends 2 5 13 4 # wrong work takes none
    sends 1 6 8 4 && sends 2 6 13 4 # nor does a grade that is set by hand
    printf 'student,item,score,extra_days\nu4,Lab 1,,3\nu6,Lab 1,5,\n' >overrides.csv
    lab 1 lab1
    lab 2 lab2
    labs_are '10,10 10,9 9,9 10,10 0,10 5,10'
    told 1 'Lab 2.*used 0 slip days, 3 left'
    told 2 'Lab 1.*used 2 slip days, 1 left'
    told 2 'Lab 2.*2 days late, of which slip days cover 1, less 10%; used 1 slip day, 0 left'
    [ ! -s g/questions.txt ]
    # The order in the file makes no difference.
    { sed -n '1,4p' course.ini && sed -n '8,10p' course.ini && sed -n '5,7p;11,$p' course.ini; } >other.ini
    g --rescore --course other.ini
    labs_are '10,10 9,10 9,9 10,10 10,0 10,5'
    "$grader" --policy | grep 'worth = .*Lab 1, in a term with 3 slip days'
}

test_none_are_spent_where_they_would_gain_nothing() {
    start 1 2 3
    sed -i 's/= 10%/= 100%/' course.ini
    sends 1 1 9 4 && sends 2 1 13 4                  # four days late earns nothing, even with all three
    sends 1 2 5 4 && sends 1 2 8 4 && sends 2 2 13 4 # the same file again
    sends 1 3 5 4 && sends 1 3 8 5 && sends 2 3 13 4 # another file, which is no better
    lab 1 lab1
    lab 2 lab2
    labs_are '0,10 10,10 10,0'
    setting 'keep_best = yes'
    lab 1 lab1
    labs_are '0,10 10,10 10,10'
    told 3 'an earlier upload counts, since it takes fewer slip days'
}

test_each_member_of_a_group_spends_their_own() {
    start 1 2
    printf 'student,group,assignment\nu1,Red,Lab 2\nu2,Red,Lab 2\n' >map.csv
    sends 1 1 5 4 && sends 1 2 8 4 && sends 2 1 12 4
    lab 1 lab1
    lab 2 lab2
    labs_are '10,10 10,8'
}

test_an_earlier_lab_that_is_not_graded_blanks_only_late_work() {
    start 1 2 3
    sends 2 1 10 4 && sends 2 2 11 4 && sends 2 3 11 4
    lab 2 lab2
    labs_are ',10 , ,'
    [ "$(asks 'Lab 2: .*how many slip days Lab 1 took. Grade a download' | wc -l)" = 1 ]
    told 1 'how many are left is not settled yet'
    not asks 'Lab 1,0' # it would be a real zero for work that has only not been graded
    printf 'student,item,score\nu2,Lab 1,0\n' >overrides.csv
    lab 2 lab2
    labs_are ',10 0,10 ,'
    sends 1 1 5 4 && sends 1 3 8 4
    lab 1 lab1
    labs_are '10,10 0,10 10,9'
}

test_an_earlier_lab_needs_a_download_from_after_its_deadline() {
    start 1 2
    sends 1 1 3 4 && sends 2 1 12 4
    sends 1 2 3 4 && sends 2 2 9 4
    find lab1 -exec touch -d 2020-10-04 {} +
    lab 1 lab1
    lab 2 lab2
    labs_are '10, 10,10'
    touch lab1
    lab 1 lab1
    labs_are '10,10 10,10'
}

test_an_undecided_lab_blanks_only_what_depends_on_it() {
    start 1 2 3
    sends 1 1 7 1 && sends 2 1 11 4 # one day is left, whatever Lab 1 earns
    sends 1 2 7 1 && sends 2 2 12 4
    sends 1 3 5 1 && sends 2 3 13 4
    lab 1 lab1
    lab 2 lab2
    labs_are ',10 , ,10'
    asks 'Lab 2: .*slip days Lab 1 took. Answer the questions on that first'
    answer Bergac,lesson4 s/POINTS/7/
    g --rescore
    labs_are ',10 7,9 ,10'
}

test_late_in_canvas_takes_the_days_that_it_stands_for() {
    lms=canvas
    start 1 2
    sends 1 1 7 4 1 && sends 2 1 12 4 1
    sends 1 2 4 4 && sends 2 2 12 4 1
    sed -i /canvas_late/d course.ini
    lab 1 lab1
    lab 2 lab2
    labs_are ', 10,'
    setting 'canvas_late = 2 days'
    g --rescore
    labs_are '10,9 10,10'
}
check_all
