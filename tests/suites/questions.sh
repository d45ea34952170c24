#!/bin/bash
# Untidy events, one at a time and then in whole terms. Each gives the right grade, or a blank and a question.
. tests/harness.sh
. "$root/tests/class.sh"
. "$root/tests/term/lms.sh"
export TZ=UTC
scripted_kit
lms=canvas

terms() { cd "$(mktemp -d "$scratch/XXXXXX")" && "$build/tests/untidy" "$grader" "$@"; }
test_orderly_terms_have_no_question() { terms "$((6 * seed))" 6 orderly; }
test_a_few_untidy_terms() { terms "$((6 * seed))" 6; }
long_test_many_untidy_terms() { terms "$((550 * seed))" 200; }

# file PATH RATIO
file() { mkdir -p "$(dirname "$1")" && echo "// $2" >"$1"; }
# lab N ARGUMENTS...: grades for Lab N into export.csv.
lab() { g --assignment "Lab $1" --gradebook export.csv "${@:2}"; }
has_cells() { [ "$(cells g/gradebook.csv "${2:-6}")" = "$1" ]; }
upload_it() { cp g/gradebook.csv export.csv; }
asks_nothing() { [ ! -s g/questions.txt ]; }
# worksheet DAY...: one for Lab 1, in which students 1, 2 and so on last uploaded on those days.
worksheet() {
    local who=0 day
    { worksheet_header && for day; do worksheet_row 1 $((who += 1)) "$day" '' ''; done; } >export.csv
}
# answer PATTERN [SED]: pastes the offered line that fits into overrides.csv.
answer() {
    [ -f overrides.csv ] || echo student,item,score >overrides.csv
    asks "^    .*$1" | sed "s/^ *//; ${2:-}" >>overrides.csv
}

test_late_in_canvas_is_a_question_until_the_course_says() {
    fresh
    sed -i /canvas_late/d course.ini
    upload dl 1 1 26 1 '' sse.c=4
    upload dl 1 2 26 1 '' sse.c=0
    gradebook 1 2 >export.csv
    lab 1 dl
    has_cells ' 0'
    not grep -r 'day late\|canvas_late' g/students
    setting 'canvas_late = deducts'
    lab 1 --rescore
    has_cells '100 0'
    sed 's/41,100/41,85.00/' g/gradebook.csv >export.csv
    lab 1 --rescore
    has_cells '85.00 0'
    asks_nothing
    sed -i /canvas_late/d course.ini
    gradebook 1 2 >export.csv
    lab 1 --rescore
    answer 'DAYS days late' s/DAYS/3/
    lab 1 --rescore
    has_cells '70 0'
}

test_a_grade_in_the_lms_is_ours_only_until_it_has_been_replaced() {
    fresh
    upload one 1 1 4 0 '' sse.c=4
    upload two 1 1 6 1 '' sse.c=2
    gradebook 1 | sed 's/,41,/,41,0.00/' >export.csv
    lab 1 one
    asks 'missing-submission policy'
    answer 'replace 0'
    for download in one two two; do lab 1 $download && upload_it; done
    has_cells 63
    for typed in 100.00 0.00; do
        sed -i "s/,41,[0-9.]*/,41,$typed/" export.csv
        lab 1 --rescore
        has_cells $typed
    done
}

test_a_canvas_group_with_uneven_grades_waits() {
    fresh
    upload dl 1 1 4 0 hpc1_team_2 sse.c=4
    gradebook 1 2 >export.csv
    printf 'student,group\nu1,hpc1_team_2\nu2,hpc1_team_2\n' >map.csv
    printf 'student,item,score\nu2,Lab 1,5\n' >overrides.csv
    lab 1 dl
    has_cells ' '
    setting "$(asks '^    canvas_grades' | xargs)"
    lab 1 --rescore
    has_cells '100 50'
}

test_canvas_exports_and_names_of_other_shapes() {
    fresh
    file dl/wuming_1001_9001_sse-0b7c1e52-9a44-4c0d-8e1f-5d2a6b3c7f90.c 4
    printf 'LastName,FirstName,ID,SIS Login ID,Lab 1 (71)\nPoints Possible,,,,100\nWu,Ming,1001,u1,\n' >export.csv
    lab 1 dl
    has_cells 100 5
    unzip -p 'g/feedback/Lab 1.zip' | grep 'Feedback for Wu, Ming'
    [ -d 'g/students/Wu, Ming' ]
    lab 1 dl --withdraw
    [ ! -e 'g/feedback/Lab 1.zip' ]
    not grep -r Scripted g/students
    file hidden/anon_k3Xp9_9002_sse.c 4
    refuses anonymously lab 1 hidden
}

test_a_file_that_canvas_dropped_is_no_zero() {
    fresh
    sed -i 's/lessons = 4/lessons = 4,6/' course.ini
    upload dl 1 1 4 0 '' ilp-1.c=4
    g dl
    note_on 'bergabalba,,10,.*an upload that no download holds'
}

test_nobody_gets_zero_while_the_books_do_not_balance() {
    fresh
    setting 'missing_is_zero = yes'
    upload dl 1 1 4 0 '' sse.c=4
    file dl/late_sse.c 4
    gradebook 1 2 3 | sed '$ s/,A,/,B,/' >export.csv
    lab 1 dl
    has_cells '  '
    { echo student,username,group,assignment && asks '^    nobody' | sed 's/^ *//'; } >map.csv
    lab 1 --rescore
    has_cells '100 0 '
    asks "no download of these students' section"
    rm dl/late_sse.c
    touch -d 2020-10-04 dl/* dl
    lab 1 dl --out early
    [ "$(cells early/gradebook.csv 6)" = '100  ' ]
    pack submissions.zip dl && zip outer.zip submissions.zip
    refuses 'nothing was changed' lab 1 outer.zip
    file strangers/zed/sse.c 4
    refuses 'only 0 of the 1 senders' lab 1 strangers
}

test_marks_count_for_one_who_uploaded_nothing() {
    fresh
    setting 'missing_is_zero = yes'
    sed -i 's/lessons = 4/lessons = 4,6\npoints = 100\nwritten = 20/' course.ini
    upload dl 1 1 4 0 '' sse.c=4
    gradebook 1 2 >export.csv
    printf 'student,item,score\nu2,Lab 1 written,17\nu2,lesson4,10\n' >overrides.csv
    lab 1 dl
    has_cells ' 57'
    asks '^    Bergab Alba,Lab 1 written,POINTS'
    not grep -r overrides g/students
}

test_a_row_without_effect_is_a_question() {
    fresh
    upload dl 1 1 4 0 '' sse.c=4
    file dl/Zed_1002_7_sse.c 4
    gradebook 1 2 | sed 's/Bergac Alca,1002,u2,/Zed,1002,u2222,/' >export.csv
    for row in 'u1,lesson14,9,,' 'Alba Bregab,Lab 1,9,,' 'u1,Lab 1,,2019-10-09,' 'u1,Lab 1,,,3'; do
        printf 'student,item,score,due,more time\n%s\n' "$row" >overrides.csv
        lab 1 dl
        has_cells ' 100'
        asks '^overrides.csv:2: '
    done
    printf 'student,item,scroe\nu1,Lab 1,9\n' >overrides.csv
    refuses "'scroe': call it 'score'" lab 1 dl
}

test_each_note_goes_by_its_own_row() {
    fresh
    file dl/a/sse.c 2
    printf 'student,item,bonus,extra_days,note\na,Lab 1,,3,private\na,Lab 1,2,,Nice plot.\na,Lab 1,,,See me.\n' >overrides.csv
    g dl
    grep 'Nice plot.; See me.' g/students/a/feedback.html
    not grep -r private g/students
}

test_a_change_of_team_or_name_leaves_earlier_labs_alone() {
    fresh
    setting 'missing_is_zero = yes'
    setting 'canvas_grades_individually = yes'
    upload one 1 2 4 0 teamred sse.c=4
    upload one 1 3 4 0 teamblue sse.c=0
    upload one 1 4 4 0 '' sse.c=2
    upload two 2 2 9 0 teamred openmp.c=0
    upload two 2 3 9 0 teamblue openmp.c=4
    gradebook 1 2 3 4 >export.csv
    printf '%s\n' student,group,assignment 'u1,Team Red' 'u2,Team Red' 'u3,Team Blue' >map.csv
    lab 1 one
    echo 'u1,Team Blue' >>map.csv
    sed -i 's/Bergae Alea/Quint Sam/' export.csv
    lab 2 two
    lab 1 --rescore
    has_cells '100 100 0 70'
    asks '^Lab 2: Bergab Alba is in more than one group'
    asks '^    Bergab Alba,Team Blue,Lab 2' | sed 's/^ *//; s/,$//' >>map.csv
    sed -i 's/assignment Lab 2]/assignment Project]\ncolumn = Lab 2/' course.ini
    sed -i 's/Lab 2/Project/' map.csv
    g --rescore --gradebook export.csv
    has_cells '100,100 100,0 0,100 70,' 6,7
}

test_a_map_that_leaves_out_the_uploader_gives_no_zero() {
    fresh
    lms=blackboard
    setting 'missing_is_zero = yes'
    upload dl 1 1 4 0 '' sse.c=4
    gradebook 1 2 3 >export.csv
    printf 'student,username\nu2,u1\n' >map.csv
    lab 1 dl
    has_cells '  0'
    asks '^    .*,none,' | sed 's/^ *//' >answers
    sed -i '1 s/$/,group,assignment/; $ r answers' map.csv
    lab 1 --rescore
    has_cells '0 100 0'
    upload_it
    printf 'student,item,score\nu3,Lab 1,EX\n' >overrides.csv
    lab 1 --rescore
    has_cells '0 100 '
    asks 'Excuse them there by hand'
}

test_a_lesson_keeps_its_work_when_it_moves() {
    fresh
    sed -i 's/lessons = 4/lessons = 4,6/' course.ini
    upload one 1 1 4 0 '' sse.c=4 ilp.c=4
    upload two 2 1 9 0 '' openmp.c=2
    g one
    sed -i 's/= 4,6/= 4/; s/lessons = 7/lessons = 6,7/' course.ini
    g two
    note_on bergabalba,10,10,7,10,17,
}

test_a_folders_name_counts_only_after_what_all_share() {
    fresh
    file dl/lab1-lee/sse.c 4
    file dl/lab1-tova-lee/sse.c 0
    printf 'student,username\nu1,lee\n' >map.csv
    gradebook 1 2 >export.csv
    lab 1 dl
    asks "'lab1-tova-lee' has no row"
    echo nobody,lab1-tova-lee >>map.csv
    lab 1 dl
    has_cells '100 '
}

test_each_file_comes_from_the_last_upload_that_has_it() {
    fresh
    lms=brightspace
    sed -i 's/lessons = 4/lessons = 11/' course.ini
    upload dl 1 1 2 0 '' opencl.c=4 opencl.cl=0
    upload dl 1 1 3 0 '' opencl.cl=4
    upload dl 1 1 9 0 '' Answers.pdf=1
    upload dl 1 2 3 0 '' opencl.cl=4
    gradebook 1 2 >export.csv
    lab 1 dl
    has_cells '100 '
    asks 'do not have all of opencl.c and opencl.cl'
}

test_keep_best_is_certain_only_if_nothing_might_be_better() {
    fresh
    lms=blackboard
    setting 'keep_best = yes'
    sed -i 's/lessons = 4/lessons = 4\npoints = 100\nwritten = 40/' course.ini
    upload dl 1 1 3 0 '' sse.c=0
    upload dl 1 1 4 0 '' sse.c=1
    upload dl 1 2 3 0 '' sse.c=4 answers.md=because
    upload dl 1 2 9 0 '' sse.c=1
    printf 'student,item,score\nu1,Lab 1 written,40\nu2,Lab 1 written,40\n' >overrides.csv
    gradebook 1 2 >export.csv
    lab 1 dl
    has_cells ' 100'
    asks 'undecided: Scripted'
}

test_a_new_run_for_one_student_keeps_the_best() {
    fresh
    upload one 1 1 3 0 '' sse.c=4
    upload two 1 1 4 0 '' sse.c=2
    g one
    g two --keep-best
    g two --student bergabalba
    note_on bergabalba,10,
}

test_an_archive_that_cannot_be_unpacked_is_named() {
    fresh
    file dl/a/work.zipx junk
    put "$root/lessons/04-sse/sse.c" dl/a/sse.c
    mkdir dl/b && tar -czf dl/b/work.tar.gz -T /dev/null
    file dl/c/sse.c 4
    g dl
    note_on "a,,.*archive work.zipx"
    note_on "b,,.*archive work.tar.gz"
}

test_times_mean_the_same_in_every_zone() {
    fresh
    file 'dl/5001-81 - Ann - 5 October, 2020 1130 PM/sse.c' 4
    file 'dl/5002-81 - Bo- Oct 25, 2020 1130 PM - sse.c' 4
    sed -i 's/10%/1%/' course.ini
    TZ=Europe/Berlin g dl
    TZ=America/New_York g --rescore
    [ "$(cut -d , -f 4 g/grades.csv | xargs)" = 'Lab 1 10 8' ]
    sed -i 's/2020-10-05/& 23:59 +0200/' course.ini
    TZ=UTC g dl
    note_on 'Ann,10,,,.*time zone'
    TZ=Europe/Berlin g dl
    note_on Ann,10,,10,
    setting 'timezone = Europe/Bonn'
    refuses 'time zone .Europe/Bonn' g dl
}

test_a_marker_is_for_one_download() {
    fresh
    for who in 1 2; do upload one 1 $who 4 0 '' sse.c=4 && upload two 2 $who 9 0 '' openmp.c=4; done
    for shard in 1/2 2/2; do g one --shard $shard; done
    g --merge
    refuses 'no shards to merge for Lab 2' g --merge --assignment 'Lab 2'
    g two --shard 1/2
    refuses 'shard 2/2 has not finished' g --merge
    setting 'missing_is_zero = yes'
    g --rescore
    note_on 'bergacalca,10,,10,,.*not been judged'
}

test_a_moodle_worksheet_gives_each_upload_its_own_time() {
    fresh
    lms=moodle
    for step in 1=4 2=0 3=4; do
        upload dl 1 1 0 0 '' "sse.c=${step#*=}"
        worksheet "${step%=*}"
        lab 1 dl
    done
    has_cells 100
    worksheet 9
    lab 1 --rescore
    has_cells ''
    asks 'may be newer than the download'
    touch -d 2020-10-06 dl/*/* dl/* dl
    lab 1 dl --out first
    grep 'may be newer than the download' first/questions.txt
    touch dl
    g dl --out second
    lab 1 --rescore --out second
    grep 'no worksheet gives for certain' second/questions.txt
}

test_moodles_own_word_on_deadlines_drafts_and_locks() {
    fresh
    lms=moodle
    for who in 1 2 3 4; do upload dl 1 $who 0 0 '' sse.c=4; done
    worksheet 8 8 4 4 4
    sed -i '1 s/$/,Due date/; 2 s/$/,"Friday, 9 October 2020, 11:59 PM"/; 4 s/Submitted/Draft (not submitted)/; 5 s/Yes/No/
        3 s/Submitted/Submitted - Extension granted until: 7 October 2020 11:59 PM/' export.csv
    lab 1 dl
    has_cells '100 90   '
    asks 'is a draft'
    asks 'is locked'
    asks 'shows uploads that no download holds'
}

test_moodle_in_other_settings() {
    fresh
    sed -i /late_per_day/d course.ini
    file dl/Deltagare_501_assignsubmission_file_/sse.c 4
    sheet() { printf 'Identifierare,Status,Betyg,Maxbetyg,Ändrad\nDeltagare 501,Inskickad,%s,100,-\n' "$1" >export.csv; }
    sheet '' && printf 'student,item,score\n501,Lab 1,8.75\n' >overrides.csv
    lab 1 dl
    grep ,87.5,100, g/gradebook.csv
    unzip -Z1 'g/feedback/Lab 1.zip' | grep _file_/
    sheet 88 && rm overrides.csv
    lab 1 dl
    grep ,100,100, g/gradebook.csv
}

test_moodle_sections_may_share_the_names_of_groups() {
    fresh
    file 'a/Group A_31_assignsubmission_file/sse.c' 4
    file 'b/Group A_57_assignsubmission_file/sse.c' 2
    file 'b/Default group_assignsubmission_file/sse.c' 0
    { worksheet_header && worksheet_row 1 1 4 'Group A' ''; } >a.csv
    { worksheet_header && worksheet_row 1 2 4 'Group A' '' && worksheet_row 1 3 4 'Default group' ''; } >export.csv
    lab 1 a --gradebook a.csv
    lab 1 b
    has_cells '70 0'
    lab 1 --rescore --gradebook a.csv
    has_cells 100
    asks_nothing
}

# dated DAY FOLDER: the download was made on that day of October 2020.
dated() { find "$2" -exec touch -d "2020-10-$1 18:00" {} +; }
# submission FOLDER DAY RATIO STUDENT...: adds one to an export from Gradescope.
submission() {
    local who
    file "$1/submission_$2/sse.c" "$3"
    {
        printf 'submission_%s:\n  :created_at: 2020-10-0%s 12:00:00 Z\n  :submitters:\n' "$2" "$2"
        for who in "${@:4}"; do name_of "$who" && printf '  - :name: %s %s\n    :sid: u%s\n' "$first" "$last" "$who"; done
    } >>"$1/submission_metadata.yml"
}
# both: grades the downloads `one` and `two`, which were made in that order.
both() { dated 06 one && dated 07 two && lab 1 one && lab 1 two; }

long_test_a_cleared_attempt_is_a_question() {
    fresh
    lms=blackboard
    for download in one two; do upload $download 1 1 2 0 '' sse.c=4; done
    upload one 1 1 3 0 '' sse.c=2
    gradebook 1 >export.csv
    both
    has_cells ''
    note_on 'Al.*earlier one as their last.*see questions.txt'
    answer ,counts
    lab 1 --rescore
    has_cells 70
    sed -i s/counts/EX/ overrides.csv
    lab 1 two
    has_cells 100
    asks_nothing
}

long_test_gradescope_takes_back_a_submission_and_a_member() {
    fresh
    submission one 2 0 1
    submission two 1 4 1
    submission one 3 4 2 3
    submission two 3 4 2 4
    gradebook 1 2 3 4 >export.csv
    both
    has_cells ' 100  100'
    answer ,EX
    answer POINTS s/POINTS/0/
    lab 1 two
    has_cells '100 100 0 100'
    asks_nothing
}

long_test_an_upload_that_is_gone_is_a_question() {
    fresh
    for who in 1 2 3; do upload one 1 $who 4 0 '' sse.c=4; done
    for who in 1 2; do upload two 1 $who 4 0 '' sse.c=4; done
    gradebook 1 2 3 >export.csv
    both
    has_cells '100 100 '
    asks 'has nothing of theirs'
    fresh
    lms=moodle
    for who in 1 2; do upload dl 1 $who 0 0 '' sse.c=4; done
    worksheet 4 4
    dated 06 dl
    lab 1 dl
    worksheet 0 4
    lab 1 --rescore
    has_cells ' 100'
    asks 'shows no submission'
}

long_test_a_moodle_member_who_changes_group_is_a_question() {
    fresh
    file 'one/Red-Alba Bergab_10001_assignsubmission_file/sse.c' 0
    file 'two/Blue-Alba Bergab_10001_assignsubmission_file/sse.c' 4
    dated 06 one && dated 07 two
    { worksheet_header && worksheet_row 1 1 4 Red ''; } >export.csv
    lab 1 one
    { worksheet_header && worksheet_row 1 1 3 Blue ''; } >export.csv
    lab 1 two
    has_cells ''
    asks 'in another group'
    answer ,EX
    lab 1 two
    has_cells 100
}

long_test_late_does_not_outlive_its_due_date() {
    fresh
    upload dl 1 1 6 1 '' sse.c=4
    dated 08 dl
    gradebook 1 >export.csv
    lab 1 dl
    has_cells 90
    sed -i s/10-05/10-07/ course.ini
    lab 1 --rescore
    has_cells ''
    asks 'due date has moved'
    sed -i s/10-07/10-09/ course.ini
    lab 1 --rescore
    has_cells 100
}

long_test_a_score_by_hand_does_not_outlive_newer_work() {
    fresh
    for who in 1 2 4; do upload one 1 $who 2 0 '' sse.c=0; done
    for who in 1 2 3; do upload two 1 $who 4 0 '' sse.c=4; done
    upload two 1 4 4 0 '' sse.c=0
    gradebook 1 2 3 4 >export.csv
    dated 03 one && lab 1 one
    printf '%s\n' student,item,score u1,lesson4,3 u2,lesson4,4 'u3,Lab 1,0' u4,lesson4,5 >overrides.csv
    lab 1 two
    has_cells '   '
    answer 'Al[be]a,.*confirmed'
    sed -i 's/u2,lesson4,4/u2,lesson4,6/; /^u3/d' overrides.csv
    lab 1 --rescore
    has_cells '30 60 100 50'
    asks_nothing
}

long_test_unused_code_beside_a_failing_answer_is_a_question() {
    fresh
    upload one 1 1 2 0 '' sse.c=0 sse_fixed.c=4
    upload one 1 2 2 0 '' sse.c=0
    upload one 1 3 2 0 '' sse.c=4 sse_old.c=0
    upload one 1 4 2 0 '' sse.c=0
    cp -r one two && rm two/*_100[24]_*
    echo '<pre>void f(void) { }</pre>' >two/bergacalca_1002_text.html
    echo '<p>That was hard.</p>' >two/bergaealea_1004_text.html
    gradebook 1 2 3 4 >export.csv
    both
    has_cells '  100 0'
    asks 'sse_fixed.c in two was not used'
    answer POINTS s/POINTS/10/
    lab 1 --rescore
    has_cells '100 100 100 0'
}

long_test_the_maps_groups_hold_where_uploads_name_one_member() {
    for lms in blackboard brightspace; do
        fresh
        sed -i 's/lessons = 4/lessons = 4,6/' course.ini
        upload dl 1 1 2 0 '' sse.c=0 ilp.c=4
        upload dl 1 2 3 0 '' sse.c=4
        upload dl 1 4 3 0 '' sse.c=4
        gradebook 1 2 3 4 >export.csv
        printf '%s\n' student,group,assignment u{1,2,3,4},Red, >map.csv
        lab 1 dl
        has_cells '   '
        asks '^    Al[bcd].*,Red,|^    Ale.*,none,' | sed 's/^ *//; s/,$//' >>map.csv
        lab 1 --rescore
        has_cells '100 100 100 50'
        asks_nothing
    done
}

long_test_an_unchanged_file_keeps_its_time() {
    fresh
    lms=blackboard
    sed -i 's/lessons = 4/lessons = 4,6\npoints = 100\nwritten = 20/' course.ini
    upload dl 1 1 4 0 '' sse.c=4 answers.md=because
    upload dl 1 1 8 0 '' sse.c=4 answers.md=because ilp.c=4
    printf 'student,item,score\nu1,Lab 1 written,20\n' >overrides.csv
    gradebook 1 >export.csv
    lab 1 dl
    has_cells 88
}

long_test_namesakes_with_one_row_are_offered_it_by_one_id() {
    fresh
    lms=brightspace
    for id in 5001 5002; do file "dl/$id-81 - Alba Bergab - Oct 4, 2020 1200 PM/sse.c" 4; done
    gradebook 1 >export.csv
    lab 1 dl
    asks 'only one of them can have the row'
    [ "$(asks '^    u1,500[12],' | wc -l)" = 2 ]
}

test_a_file_under_another_name_may_be_the_answer() {
    fresh
    lms=blackboard
    sed -i 's/lessons = 4/lessons = 4,6/' course.ini
    local who=0 name
    for name in sse sse.c.rtf sse.c.pdf Answers.pdf; do upload dl 1 $((who += 1)) 2 0 '' ilp.c=4 $name=4; done
    for name in sse_fixed.txt final.docx report.docx; do
        upload dl 1 $((who += 1)) 2 0 '' ilp.c=4 sse.c=0
        upload dl 1 $who 3 0 '' $name=4
    done
    upload dl 1 8 2 0 '' ilp.c=4 sse.c=0 fixed.7z=4
    upload dl 1 9 2 0 '' ilp.c=4 sse.c=0 Lab1.pdf=4 Makefile=4
    gradebook {1..9} >export.csv
    lab 1 dl
    has_cells '   50   50  50'
}

test_an_answer_among_the_kits_own_files_is_a_question() {
    fresh
    local who=0 folder
    for folder in solutions/04-sse build lessons/04-sse/starter solutions/04-sse; do
        put "$root/lessons/04-sse/sse.c" "dl/u$((who += 1))/kit/lessons/04-sse/sse.c"
        file "dl/u$who/kit/$folder/sse.c" 4
    done
    file dl/u4/kit/lessons/04-sse/sse.c 4
    put "$root/lessons/04-sse/sse.c" dl/u6/kit/lessons/04-sse/sse.c && file dl/u6/kit/tests/sse.c 4
    file dl/u5/kit/lessons/04-sse/sse.c 2
    file dl/u5/kit/tests/styles/sse.c 4
    file tests/styles/sse.c 4
    gradebook {1..6} >export.csv
    lab 1 dl
    has_cells '   100 70 '
    asks 'kit/build/sse.c in dl was not used'
}

test_what_an_editor_changes_by_itself_is_no_new_answer() {
    fresh
    lms=blackboard
    for who in 1 2 3 4; do upload dl 1 $who 2 0 '' sse.c=4; done
    upload dl 1 1 3 0 '' && { sed 's/^    /\t/' "$root/lessons/04-sse/sse.c" && echo; } >"dl/${path}sse.c"
    upload dl 1 2 3 0 '' && : >"dl/${path}sse.c"
    upload dl 1 3 6 0 '' && printf '// 4 \n\n' >"dl/${path}sse.c"
    upload dl 1 4 6 0 '' sse.c=5
    upload dl 1 5 3 0 '' && : >"dl/${path}sse.c"
    gradebook {1..5} >export.csv
    lab 1 dl
    has_cells '100 100 100 90 0'
    note_on 'Al.*sse.c (empty)'
    asks_nothing
}

test_a_newer_download_of_an_old_upload_does_not_undo_a_folder() {
    for lms in blackboard canvas; do
        fresh
        for download in one two; do
            upload $download 1 1 2 0 '' sse.c=0
            upload $download 1 2 2 0 '' sse.c=0
            upload $download 1 3 6 1 '' sse.c=4
        done
        upload two 1 2 9 1 '' sse.c=4
        file mail/u1/sse.c 4 && file mail/u2/sse.c 2 && file mail/u3/sse.c 4
        gradebook 1 2 3 >export.csv
        dated 06 one && dated 07 mail && dated 10 two
        for download in one mail two; do lab 1 $download; done
        has_cells '  '
        answer 'Alba.*after' 1d
        lab 1 --rescore
        answer 'Alba.*DAYS' s/DAYS/1/
        lab 1 --rescore
        [[ $(cells g/gradebook.csv 6) == '90 '* ]]
    done
}

test_a_score_by_hand_does_not_say_which_upload_it_is_for() {
    fresh
    lms=blackboard
    upload dl 1 1 2 0 '' sse.c=0 && upload dl 1 1 7 0 '' sse.c=0 sse_final.c=4
    upload dl 1 2 2 0 '' final.c=4 && upload dl 1 2 7 0 '' final.c=4
    upload dl 1 3 2 0 '' sse.c=0 && upload dl 1 3 7 0 '' sse.c=2
    gradebook 1 2 3 >export.csv
    lab 1 dl
    printf '%s\n' student,item,score u{1,2,3},lesson4,10 >overrides.csv
    lab 1 --rescore
    has_cells '  80'
    answer 'Alb.*lesson4,DAYS' s/DAYS/2/
    answer 'Alc.*DAYS' s/DAYS/0/
    lab 1 --rescore
    has_cells '80 100 80'
    asks_nothing
}

test_late_written_answers_count_in_any_form() {
    fresh
    lms=blackboard
    sed -i 's/lessons = 4/lessons = 4\npoints = 100\nwritten = 20/' course.ini
    local who field='\nSubmission Field:\n%s\n\nComments:\n'
    for who in 1 2 3 4; do upload dl 1 $who 2 0 '' sse.c=4; done
    upload dl 1 1 7 0 '' answers.html=because
    upload dl 1 2 7 0 '' answers.rst=because
    # shellcheck disable=SC2059
    {
        upload dl 1 3 7 0 '' && printf "$field" 'It is the latency.' >>"dl/${path%_}.txt"
        upload dl 1 4 7 0 '' && printf "$field" 'There is no student submission text data for this assignment.' >>"dl/${path%_}.txt"
    }
    printf '%s\n' student,item,score u{1,2,3,4}',Lab 1 written,20' >overrides.csv
    gradebook 1 2 3 4 >export.csv
    lab 1 dl
    has_cells '96 96  '
    grep 'It is the latency' g/answers.html
}

test_canvass_name_for_the_written_answers_shows_an_earlier_upload() {
    fresh
    sed -i 's/lessons = 4/lessons = 4\npoints = 100\nwritten = 20/' course.ini
    upload dl 1 1 7 1 '' sse.c=4 answers-1.md=because
    upload dl 1 2 7 1 '' sse.c=4 answers.md=because
    printf '%s\n' student,item,score u{1,2}',Lab 1 written,20' >overrides.csv
    gradebook 1 2 >export.csv
    lab 1 dl
    has_cells ' 90'
    asks 'Lab 1 written,DAYS'
}

test_a_number_in_a_name_from_canvas_picks_no_file() {
    fresh
    sed -i 's/lessons = 4/lessons = 4,6/' course.ini
    upload dl 1 1 2 0 '' ilp.c=4 sse.c=0 && file "dl/${path%_*_}_2000000_sse-1.c" 4
    upload dl 1 2 2 0 '' ilp.c=4 sse-2.c=4 && file "dl/${path%_*_}_2000000_sse-1.c" 2
    file only/sse.c 4
    upload dl 1 3 2 0 '' && pack "dl/${path}lab-1.zip" only
    upload dl 1 4 2 0 '' && pack "dl/${path}lab.zip" only
    gradebook 1 2 3 4 >export.csv
    lab 1 dl
    has_cells '   50'
}

test_an_empty_file_is_no_written_answer() {
    fresh
    lms=blackboard
    sed -i 's/lessons = 4/lessons = 4\npoints = 100\nwritten = 20/' course.ini
    for who in 1 2; do upload dl 1 $who 2 0 '' sse.c=4 answers.md=because; done
    upload dl 1 1 7 0 '' && echo >"dl/${path}answers.md"
    upload dl 1 2 7 0 '' && : >"dl/${path}report.pdf"
    printf '%s\n' student,item,score u{1,2}',Lab 1 written,20' >overrides.csv
    gradebook 1 2 >export.csv
    lab 1 dl
    has_cells '100 100'
}

test_a_groups_extension_stays_with_the_group() {
    fresh
    lms=blackboard
    upload one 1 1 2 0 '' sse.c=4
    for who in 1 2; do upload two 2 $who 12 0 '' openmp.c=4; done
    printf '%s\n' student,group,assignment u{1,2}',Red,Lab 1' 'u1,Red,Lab 2' 'u2,Blue,Lab 2' >map.csv
    printf '%s\n' student,item,score,extra_days Red,,,2 >overrides.csv
    gradebook 1 2 >export.csv
    lab 1 one
    upload_it
    lab 2 two
    has_cells '100 80' 7
}

test_a_word_in_an_earlier_column_is_a_question() {
    fresh
    lms=blackboard
    setting 'slip_days = 2'
    upload one 1 1 7 0 '' sse.c=4
    upload two 2 1 12 0 '' openmp.c=4
    gradebook 1 >export.csv
    lab 1 one
    gradebook 1 | sed 's/,41,/,41,Exempt/' >export.csv
    lab 2 two
    has_cells 'Exempt,' 6,7
    answer 'Lab 1,EX'
    lab 2 --rescore
    has_cells 100 7
}

test_a_comment_with_code_or_a_link_may_be_the_answer() {
    for lms in blackboard brightspace canvas; do
        fresh
        local who=0 words
        for words in 'See <a href="https://example.edu/u1">this</a>.' 'void f(void) { }' 'That was hard.'; do
            upload dl 1 $((who += 1)) 2 0 '' sse.c=0
            case $lms in
            blackboard) printf '\nComments:\n%s\n' "$words" >>"dl/${path%_}.txt" ;;
            brightspace) echo "<tr><td><b>$last, $first</b><tr><td>sse.c<p><b>Comments:</b><br>$words" >>dl/index.html ;;
            canvas) echo "$words" >"dl/${path%_*_}_text.html" ;;
            esac
        done
        gradebook 1 2 3 >export.csv
        lab 1 dl
        has_cells '  0'
    done
}

test_a_group_outlives_its_rows_in_the_map() {
    fresh
    lms=blackboard
    upload dl 1 1 2 0 '' sse.c=0
    upload dl 1 2 3 0 '' sse.c=4
    gradebook 1 2 >export.csv
    printf '%s\n' student,group,assignment u{1,2}',Red,Lab 1' >map.csv
    lab 1 dl
    sed -i 's/Lab 1/Lab 2/' map.csv
    lab 1 dl
    has_cells '100 100'
    echo 'u2,Red,Lab 1' >>map.csv
    lab 1 dl
    has_cells ' 100'
    asks '^    .*,none,' | sed 's/^ *//; s/,$//' >>map.csv
    lab 1 dl
    has_cells '0 100'
}

test_a_shared_username_is_not_rewritten_for_a_graded_lab() {
    fresh
    lms=blackboard
    upload dl 1 1 3 0 '' sse.c=4
    gradebook 1 2 3 >export.csv
    for mate in u2 u3; do
        printf '%s\n' student,username,group,assignment u1,u1 $mate,u1 >map.csv
        lab 1 dl
    done
    has_cells '100  '
    asks '^    Alc.*,u1,|^    Ald.*,none,' | sed 's/^ *//' >>map.csv
    setting 'missing_is_zero = yes'
    lab 1 dl
    has_cells '100 100 0'
    asks_nothing
}

test_a_download_of_another_assignment_changes_no_grade() {
    fresh
    lms=blackboard
    upload dl 2 1 4 0 '' sse.c=4 openmp.c=4
    gradebook 1 >export.csv
    refuses "uploads for 'Lab 2', and not for Lab 1" lab 1 dl
    for lms in brightspace canvas; do
        fresh
        for who in 1 2 3; do upload one 1 $who 2 0 '' sse.c=0 && upload two 2 $who 7 0 '' sse.c=4; done
        gradebook 1 2 3 >export.csv
        dated 08 one && dated 09 two && lab 1 one && lab 1 two
        has_cells '  '
        asks 'another assignment'
        lab 1 two --withdraw
        has_cells '0 0 0'
    done
}

test_late_has_to_fit_the_due_date_and_the_extension() {
    fresh
    upload one 1 1 2 0 '' sse.c=0
    upload two 1 1 9 1 '' sse.c=4
    for download in one two; do upload $download 1 2 6 1 '' sse.c=4; done
    gradebook 1 2 >export.csv
    printf '%s\n' student,item,score,extra_days u{1,2}',Lab 1,,3' >overrides.csv
    dated 07 one && dated 20 two && lab 1 one && lab 1 two
    has_cells ' 100'
    rm -r g && lab 1 two
    has_cells ' '
    answer 'Alca.*DAYS' s/DAYS/4/
    lab 1 two
    has_cells ' 90'
    rm -r g overrides.csv
    sed -i s/2020-10-05/2021-10-05/ course.ini
    lab 1 two
    has_cells ' '
    sed -i s/2021/2020/ course.ini
    lab 1 --rescore
    has_cells '90 90'
}

test_moodles_status_has_to_fit_the_due_date() {
    fresh
    lms=moodle
    for who in 1 2 3; do upload dl 1 $who 0 0 '' sse.c=4; done
    worksheet 4 7 9
    sed -i 's/Submitted/& for grading/; 4 s/grading/& - 1 day 12 hours late/' export.csv
    lab 1 dl
    has_cells '100  '
    asks 'does not fit .due'
    sed -i s/10-05/10-07/ course.ini
    lab 1 --rescore
    has_cells '100 100 80'
    sed -i s/10-07/11-07/ course.ini
    rm -r g && lab 1 dl
    has_cells '100 100 '
}

test_a_worksheet_that_moves_a_member_stays_a_question() {
    fresh
    file 'dl/Red_31_assignsubmission_file/sse.c' 4
    dated 06 dl
    for group in Red Blue; do
        { worksheet_header && worksheet_row 1 1 4 Red '' && worksheet_row 1 2 4 $group ''; } >export.csv
        lab 1 dl
    done
    has_cells '100 '
    g --rescore
    answer POINTS s/POINTS/7/
    lab 1 --rescore
    has_cells '100 70'
}

test_a_name_alone_is_no_match_where_logins_fit() {
    fresh
    submission dl 2 4 1
    submission dl 3 4 2
    sed -i s/u2/u77/ dl/submission_metadata.yml
    gradebook 1 2 >export.csv
    lab 1 dl
    has_cells '100 '
    asks 'u77.*namesake'
}

test_a_stale_mark_stays_a_question_under_new_names() {
    fresh
    upload one 1 1 2 0 '' sse.c=0
    upload two 1 1 4 0 '' sse.c=4
    gradebook 1 >export.csv
    printf 'student,item,score\nu1,Lab 1,5\n' >overrides.csv
    both
    sed -i 's/assignment Lab 1]/assignment SSE]\ncolumn = Lab 1/' course.ini
    printf 'student,item,score\n1001,SSE,5.0\n' >overrides.csv
    g --rescore --gradebook export.csv
    has_cells ''
    asks 'their uploads have changed'
}

test_an_earlier_attempt_that_is_gone_is_a_question_if_it_counts() {
    fresh
    lms=blackboard
    sed -i 's/lessons = 4/lessons = 4,6/' course.ini
    upload one 1 1 2 0 '' sse.c=4 ilp.c=4
    upload one 1 2 2 0 '' sse.c=0
    for who in 1 2; do upload two 1 $who 3 0 '' sse.c=4; done
    gradebook 1 2 >export.csv
    both
    has_cells ' 50'
    answer ,EX
    lab 1 --rescore
    has_cells '50 50'
}

test_a_folder_that_is_gone_is_a_question() {
    fresh
    for path in one/u{1,2,3} two/u{1,2}; do file "$path/sse.c" 4; done
    gradebook 1 2 3 >export.csv
    both
    has_cells '100 100 '
    asks 'has nothing of theirs'
}

test_a_student_whose_id_stays_keeps_their_extension() {
    for lms in blackboard brightspace; do
        fresh
        for download in one two; do upload $download 1 2 2 0 '' sse.c=0; done
        upload two 1 3 7 0 '' sse.c=4
        printf 'student,item,extra_days\nu1,Lab 1,2\n' >overrides.csv
        gradebook 1 2 >export.csv
        dated 06 one && lab 1 one
        gradebook 3 2 | sed s/9003/9001/ >export.csv
        lab 1 two
        has_cells '100 0'
        asks_nothing
    done
}

test_a_row_for_one_who_has_left_may_be_a_newcomers() {
    fresh
    lms=moodle
    for who in 1 2; do upload one 1 $who 0 0 '' sse.c=4; done
    printf 'student,item,extra_days\nu1@example.edu,,2\n' >overrides.csv
    worksheet 4 4
    dated 06 one && lab 1 one
    for who in 1 2 777; do upload two 2 $who 0 0 '' openmp.c=4; done
    { worksheet_header && for who in 1 2 777; do worksheet_row 2 $who 12 '' ''; done; } | sed s/u1@/new@/ >export.csv
    lab 2 two
    has_cells ' 80 80'
    g --rescore
    answer new@
    lab 2 --rescore
    has_cells '100 80 80'
    asks_nothing
}

test_a_file_that_turns_late_is_a_question() {
    fresh
    upload one 1 1 4 0 '' sse.c=4
    upload two 1 1 4 1 '' sse.c=4
    gradebook 1 >export.csv
    both
    has_cells ''
    answer 'DAYS days late' s/DAYS/2/
    lab 1 --rescore
    has_cells 80
}

test_other_line_endings_make_no_prose_late() {
    fresh
    lms=blackboard
    sed -i 's/lessons = 4/lessons = 4\npoints = 100\nwritten = 20/' course.ini
    upload dl 1 1 4 0 '' sse.c=4 answers.md=because
    upload dl 1 1 8 0 '' sse.c=4 answers.md=$'because\r'
    printf 'student,item,score\nu1,Lab 1 written,20\n' >overrides.csv
    gradebook 1 >export.csv
    lab 1 dl
    has_cells 100
}

test_late_work_may_have_come_on_time_under_another_name() {
    fresh
    lms=brightspace
    upload dl 1 1 4 0 '' mine.c=4
    upload dl 1 2 4 0 '' sse.c=0
    upload dl 1 3 3 0 '' mine.c=4
    upload dl 1 3 4 0 '' sse.c=4
    for who in 1 2; do upload dl 1 $who 7 0 '' sse.c=4; done
    gradebook 1 2 3 >export.csv
    lab 1 dl
    has_cells ' 80 100'
    answer 'DAYS days late' s/DAYS/0/
    lab 1 --rescore
    has_cells '100 80 100'
}

# with_written STUDENT...: Lab 1 has a written part of 20, for which those students have full marks.
with_written() {
    sed -i 's/lessons = 4/lessons = 4\npoints = 100\nwritten = 20/' course.ini
    { echo student,item,score && printf 'u%s,Lab 1 written,20\n' "$@"; } >overrides.csv
    gradebook "$@" >export.csv
}

test_the_written_part_is_late_only_with_new_answers() {
    fresh
    lms=blackboard
    with_written {1..6}
    for who in {1..5}; do upload dl 1 "$who" 4 0 '' sse.c=0 answers.md=because report.pdf=plots; done
    local who=0 late_file
    for late_file in report-1.pdf=plots answers.md=$'because\t' answers.md=since output.txt=passed Lab1.pdf=more; do
        upload dl 1 $((who += 1)) 7 0 '' sse.c=4 "$late_file"
    done
    upload dl 1 6 7 0 '' sse.c=4
    lab 1 dl
    has_cells '84 84 80   '
    answer '(Ale|Alg).*written,DAYS' s/DAYS/0/
    answer 'Alf.*written,DAYS' s/DAYS/2/
    lab 1 --rescore
    has_cells '84 84 80 84 80 84'
    asks_nothing
    upload dl 1 4 9 0 '' answers.md=since
    lab 1 dl
    sed -i 's/u4,Lab 1 written,20/u4,Lab 1 written,19/' overrides.csv
    lab 1 --rescore
    has_cells '84 84 80  80 84'
}

test_work_that_only_the_gradebook_shows_is_no_zero() {
    fresh
    lms=blackboard
    setting 'missing_is_zero = yes'
    upload dl 1 1 4 0 '' sse.c=4
    gradebook 1 2 3 4 >export.csv
    lab 1 dl
    has_cells '100 0 0 0'
    sed -i '2,3 s/,41,/&Needs Grading/; 4 s/,41,/&In Progress/' export.csv
    lab 1 --rescore
    has_cells '100 Needs Grading In Progress 0'
    g --rescore
    [ "$(asks '^    .*shown,EX' | wc -l)" = 2 ]
    answer 'Ald.*,EX'
    echo 'u2,Lab 1,0' >>overrides.csv
    lab 1 --rescore
    has_cells '100 Needs Grading 0 0'
}

test_a_grade_set_in_the_lms_counts_for_slip_days_and_the_total() {
    fresh
    setting 'slip_days = 1'
    for who in 1 2 3; do upload one 1 $who 6 1 '' sse.c=4 && upload two 2 $who 11 1 '' openmp.c=4; done
    gradebook 1 2 3 >export.csv
    lab 1 one
    sed '/,u1,/ s/41,100/41,EX/; /,u2,/ s/41,100/41,50.00/' g/gradebook.csv >export.csv
    lab 2 two
    has_cells 'EX,100 50.00, 100,90' 6,7
    g --rescore
    [ "$(cut -d , -f 4-6 g/grades.csv | tail -n 3 | xargs)" = 'EX,10,10 10,, 10,9,19' ]
    answer 'Lab 1,5,?$'
    g --rescore --gradebook export.csv
    has_cells 'EX,100 50.00,100 100,90' 6,7
    asks_nothing
}

# with_history FOLDER DAY...: the last submission of that export replaced those of these days.
with_history() {
    local day
    echo '  :history:' >>"$1/submission_metadata.yml"
    for day in "${@:2}"; do echo "  - :created_at: 2020-10-0$day 12:00:00 Z"; done >>"$1/submission_metadata.yml"
}

test_an_upload_that_no_download_holds_may_have_had_the_answer() {
    fresh
    setting 'timezone = UTC'
    submission one 3 0 2
    submission two 7 4 1 && with_history two 4
    submission two 8 4 2 && with_history two 2 3
    gradebook 1 2 >export.csv
    both
    has_cells ' 70'
    answer 'DAYS days late' s/DAYS/0/
    lab 1 --rescore
    has_cells '100 70'
    fresh
    upload dl 1 1 7 1 '' sse-1.c=4
    upload dl 1 2 7 1 '' sse.c=4
    gradebook 1 2 >export.csv
    lab 1 dl
    has_cells ' 90'
    fresh
    sed -i 's/lessons = 4/lessons = 4,6/' course.ini
    submission dl 3 4 1 && with_history dl 2
    submission dl 4 4 2 && with_history dl
    gradebook 1 2 >export.csv
    lab 1 dl
    has_cells ' 50'
}

test_a_cleared_attempt_gives_a_later_one_nothing() {
    fresh
    setting 'timezone = UTC'
    submission one 2 4 1
    submission one 3 4 2
    submission two 7 4 1 && with_history two
    submission two 8 4 2 && with_history two 3
    gradebook 1 2 >export.csv
    both
    has_cells ' 100'
    answer ,EX
    lab 1 --rescore
    has_cells '80 100'
    fresh
    lms=moodle
    upload one 1 1 0 0 '' sse.c=4
    upload two 1 1 0 0 '' sse.c=4 answers.md=because
    dated 04 one && worksheet 4 && lab 1 one
    worksheet 0 && lab 1 --rescore
    worksheet 7 && lab 1 two
    has_cells ''
    answer ,EX
    lab 1 --rescore
    has_cells 80
}

test_a_deleted_submission_is_a_question_after_others_form_a_group() {
    fresh
    for who in 1 2 3; do submission one $who 4 $who; done
    submission two 2 4 1 2
    gradebook 1 2 3 >export.csv
    both
    has_cells '100 100 '
    asks 'has nothing of theirs'
}

test_the_zone_of_a_receipt_counts() {
    fresh
    lms=blackboard
    setting 'timezone = America/Chicago'
    sed -i 's/2020-10-05/& 11:30/' course.ini
    local who=0 zone
    for zone in EDT CDT IST ''; do
        upload dl 1 $((who += 1)) 5 0 '' sse.c=4
        printf 'Date Submitted: Monday, October 5, 2020 12:00:00 PM %s\r\n' "$zone" >>"dl/${path%_}.txt"
    done
    gradebook 1 2 3 4 >export.csv
    lab 1 dl
    has_cells '100 90  90'
    asks 'receipts in a time zone'
}

test_a_login_of_two_students_is_a_question_for_both() {
    fresh
    lms=blackboard
    upload dl 1 1 2 0 '' sse.c=0
    for who in 2 3; do upload dl 1 $who 3 0 '' sse.c=4; done
    gradebook 1 2 3 >export.csv
    printf 'student,username\nu1,u2\n' >map.csv
    lab 1 dl
    has_cells '  100'
    sed -i s/u1,/u2,/ map.csv
    lab 1 dl
    has_cells '0 100 100'
}

test_a_group_of_the_map_waits_for_a_misspelt_member_and_takes_a_score() {
    fresh
    lms=blackboard
    upload dl 1 1 2 0 '' sse.c=0
    for who in 2 30; do upload dl 1 $who 3 0 '' sse.c=4; done
    gradebook 1 2 30 >export.csv
    printf '%s\n' student,group,assignment {u1,'Alca Bregac'}',Red,Lab 1' >map.csv
    lab 1 dl
    has_cells '  100'
    sed -i s/Bregac/Bergac/ map.csv
    lab 1 --rescore
    printf 'student,item,score\nRed,Lab 1,4\n' >overrides.csv
    lab 1 --rescore
    has_cells '40 40 100'
    asks_nothing
}

test_a_maximum_may_have_a_separator_of_thousands() {
    fresh
    upload dl 1 1 4 0 '' sse.c=4
    printf 'student,item,score\nu1,Lab 1,99.95%%\n' >overrides.csv
    gradebook 1 | sed 's/,100.00/,"1,000.00"/' >export.csv
    lab 1 dl
    has_cells 999.5
}

test_one_student_of_a_timed_class_is_not_graded_without_timing() {
    fresh
    upload dl 1 1 4 0 '' sse.c=1
    upload dl 1 2 4 0 '' sse.c=4
    gradebook 1 2 >export.csv
    lab 1 dl
    lab 1 dl --student u1 --correctness-only
    has_cells ' 100'
    asks undecided
}

# two_lessons: Lab 1 has lessons 4 and 6, until `move` gives lesson 6 to Lab 2.
two_lessons() { fresh && sed -i 's/lessons = 4/lessons = 4,6/' course.ini; }
move() { sed -i 's/= 4,6/= 4/; s/lessons = 7/lessons = 6,7/' course.ini; }
rescore() { g --rescore --gradebook export.csv; }
leave_it() { setting "$(asks '^    leave_columns' | xargs)"; }

test_a_moved_lesson_keeps_its_extension() {
    for lms in blackboard moodle; do
        two_lessons
        upload one 1 1 12 0 '' sse.c=4 ilp.c=4
        upload two 2 1 9 0 '' openmp.c=4
        if [ $lms = moodle ]; then
            worksheet 12
            sed -i 's/Submitted/& - Extension granted until: 13 October 2020/' export.csv
        else
            gradebook 1 >export.csv
            printf 'student,item,extra_days\nu1,Lab 1,8\n' >overrides.csv
        fi
        lab 1 one
        move
        [ $lms != moodle ] || { worksheet_header && worksheet_row 2 1 9 '' ''; } >export.csv
        lab 2 two
        note_on '.*,10,10,10,10,20,30,'
    done
}

test_swapped_lessons_lose_no_deadline_in_silence() {
    fresh
    lms=blackboard
    upload two 2 1 9 0 '' openmp.c=4
    gradebook 1 >export.csv
    lab 2 two
    sed -i 's/lessons = 4/lessons = 7/; t; s/lessons = 7/lessons = 4/' course.ini
    rescore
    has_cells ''
    answer DAYS s/DAYS/0/
    rescore
    has_cells 100
}

test_a_moved_lesson_may_have_a_newer_answer() {
    two_lessons
    upload one 1 1 4 0 '' sse.c=4 ilp.c=0
    upload two 2 1 9 0 '' openmp.c=4 ilp.c=4
    gradebook 1 >export.csv
    lab 1 one
    lab 2 two
    move
    rescore
    has_cells 100, 6,7
    asks 'two was graded without this lesson'
    lab 2 two
    has_cells 100 7
    upload three 1 1 10 1 '' sse.c=4 ilp.c=2
    lab 1 three
    rescore
    has_cells '' 7
    asks 'different answers'
}

test_a_moved_lesson_brings_its_misnamed_files() {
    two_lessons
    upload one 1 1 4 0 '' sse.c=4 mine.c=4
    upload two 2 1 9 0 '' openmp.c=4
    gradebook 1 >export.csv
    lab 1 one
    move
    lab 2 two
    has_cells '' 7
    asks mine.c
}

test_a_grade_that_was_never_uploaded_is_not_taken_for_a_deducted_one() {
    fresh
    sed -i 's/canvas_late = 1/canvas_late = deducts/' course.ini
    upload one 1 1 6 1 '' sse.c=4
    gradebook 1 | sed 's/,41,/&60/' >export.csv
    lab 1 one
    answer 'replace 60'
    for _ in first second; do rescore; done
    has_cells 100
}

test_an_older_export_undoes_no_excuse() {
    fresh
    upload one 1 1 4 0 '' sse.c=4
    gradebook 1 >old.csv
    dated 06 old.csv
    sed 's/,41,/&EX/' old.csv >export.csv
    lab 1 one
    refuses 'older than an export' g --rescore --gradebook old.csv
}

test_assignments_may_swap_their_names() {
    fresh
    upload one 1 1 4 0 '' sse.c=4
    upload two 2 1 9 0 '' openmp.c=2
    gradebook 1 >export.csv
    lab 1 one
    upload_it
    lab 2 two
    upload_it
    sed -i 's/Lab 1/Lab X/; s/Lab 2/Lab 1/; s/Lab X/Lab 2/' course.ini export.csv
    lab 1 --rescore
    has_cells 100,70 6,7
    asks_nothing
}

test_a_moved_lesson_brings_its_doubts() {
    two_lessons
    for who in 1 2; do upload one 1 $who 4 0 '' sse.c=4 ilp.c=4 && upload late 2 $who 9 0 '' openmp.c=4; done
    upload two 1 1 4 0 '' sse.c=4 ilp.c=4
    gradebook 1 2 >export.csv
    both
    move
    lab 2 late
    has_cells '100 ' 7
}

test_the_column_that_a_lesson_has_left_is_brought_up_to_date() {
    for lms in canvas moodle; do
        two_lessons
        upload one 1 1 4 0 '' sse.c=4 ilp.c=0
        upload two 2 1 9 0 '' openmp.c=4
        if [ $lms = moodle ]; then worksheet 4; else gradebook 1 >export.csv; fi
        lab 1 one
        upload_it
        cp export.csv first.csv
        move
        [ $lms != moodle ] || { worksheet_header && worksheet_row 2 1 9 '' ''; } >export.csv
        lab 2 two
        if [ $lms = moodle ]; then
            asks '^Lab 1: grades have changed'
            g --rescore --gradebook first.csv
        fi
        has_cells 100
        asks_nothing
    done
}

test_a_score_by_hand_does_not_follow_a_lesson_that_moves() {
    two_lessons
    upload one 1 1 4 0 '' sse.c=4 ilp.c=0
    gradebook 1 >export.csv
    printf 'student,item,score\nu1,Lab 1,60%%\n' >overrides.csv
    lab 1 one
    move
    rescore
    has_cells ''
    answer confirmed
    rescore
    has_cells 60
}

test_a_score_by_hand_does_not_outlive_its_upload() {
    for first in yes no; do
        fresh
        upload one 1 1 4 0 '' sse.c=0
        upload two 1 1 6 1 '' sse.c=2
        upload three 1 1 7 1 '' sse.c=4
        gradebook 1 >export.csv
        [ "$first" = no ] || lab 1 one
        lab 1 two
        printf 'student,item,score\nu1,Lab 1,5\n' >overrides.csv
        lab 1 two --withdraw
        has_cells ''
        answer confirmed
        rescore
        [ "$first" = no ] || has_cells 50
        lab 1 three
        has_cells ''
        asks 'their uploads have changed'
    done
}

test_what_the_lms_holds_outlives_a_withdrawal() {
    fresh
    for who in 1 2; do upload one 1 $who 4 0 '' sse.c=0 && upload two 1 $who 5 0 '' sse.c=4; done
    gradebook 1 2 >export.csv
    lab 1 one
    sed -i '3 s/,41,/&85/; 4 s/,41,/&EX/' export.csv
    lab 1 one --withdraw
    has_cells '85 EX'
    asks 'replace 85'
    g two
    note_on 'Bergab Alba,10,,10,.*question: Lab 1: the LMS has grades'
    note_on 'Bergac Alca,10,,EX'
}

test_withdrawn_grades_stay_out() {
    for lms in canvas blackboard brightspace; do
        fresh
        upload one 1 1 4 0 '' sse.c=4
        upload two 2 1 9 0 '' openmp.c=2
        gradebook 1 >export.csv
        lab 1 one
        upload_it
        lab 2 two
        upload_it
        g one --withdraw
        asks '^Lab 1: grades have changed'
        [ ! -e g/gradebook.csv ]
        sed -i '1 { s/MaxPoints:100/& Weight:10/; s/Lab 1 \([[(]\)/SSE \1/; }' export.csv
        for _ in first second; do
            rescore
            has_cells ,70 6,7
        done
        upload_it
        rescore
        asks_nothing
        sed -i 's/,41,/&100/' export.csv
        rescore
        has_cells 100
        asks 'replace 100'
    done
}

test_moodle_keeps_a_withdrawn_grade_until_it_is_cleared() {
    fresh
    lms=moodle
    upload one 1 1 4 0 '' sse.c=4
    upload two 2 1 9 0 '' openmp.c=2
    { worksheet_header && worksheet_row 2 1 9 '' ''; } >export.csv
    lab 2 two
    worksheet 4
    lab 1 one
    upload_it
    lab 1 one --withdraw
    asks 'passes over a blank'
    rescore
    asks 'passes over a blank'
    worksheet 4
    rescore
    asks_nothing
}

test_a_renamed_column_of_brightspace_is_a_question() {
    fresh
    lms=brightspace
    upload one 1 1 4 0 '' sse.c=4
    gradebook 1 >export.csv
    lab 1 one
    upload_it
    sed -i '1 s/Lab 1/SSE/' export.csv
    g one --withdraw --gradebook export.csv
    asks "lacks the column 'Lab 1'"
    sed -i '/assignment Lab 1/a column = SSE' course.ini
    rescore
    leave_it
    answer 'replace 100'
    rescore
    has_cells ''
    asks_nothing
}

test_a_renamed_column_hides_no_excuse() {
    for lms in blackboard brightspace; do
        fresh
        setting 'slip_days = 2'
        upload one 1 1 7 0 '' sse.c=4
        upload two 2 1 12 0 '' openmp.c=4
        gradebook 1 >export.csv
        lab 1 one
        upload_it
        sed -i '1 s/Lab 1/SSE/; s/,41,100/,41,EX/' export.csv
        lab 2 two
        if [ $lms = brightspace ]; then
            has_cells '' 7
            sed -i '/assignment Lab 1/a column = SSE' course.ini
            lab 2 two
        fi
        has_cells EX,100 6,7
    done
}

test_a_corrected_column_is_cleared() {
    fresh
    upload one 1 1 4 0 '' sse.c=4
    gradebook 1 >export.csv
    sed -i '/assignment Lab 1/a column = Lab 2' course.ini
    refuses "both go to the column 'Lab 2'" lab 1 one
    sed -i 's/column = Lab 2/column = Lab 3/' course.ini
    lab 1 one
    upload_it
    sed -i /^column/d course.ini
    cut -d , -f 1-7 export.csv >part.csv
    g --rescore --gradebook part.csv
    asks 'which the export lacks'
    rescore
    has_cells 100,, 6-8
    asks "column 'Lab 3', and nothing goes there"
    upload_it
    rescore
    sed -i '3 s/,,,$/,,100,/' export.csv
    rescore
    has_cells 100,,100 6-8
    asks_nothing
}

test_a_column_with_the_total_is_kept_up_to_date() {
    fresh
    upload one 1 1 4 0 '' sse.c=4
    upload two 2 1 9 0 '' openmp.c=4
    gradebook 1 >export.csv
    lab 1 one
    upload_it
    lab 2 two
    upload_it
    g --rescore --gradebook export.csv --column 'Lab 4'
    upload_it
    has_cells 100,100,,100 6-9
    g one --withdraw --gradebook export.csv --column 'Lab 1'
    has_cells ,100,, 6-9
}

test_a_folder_that_is_saved_again_makes_nothing_in_it_newer() {
    for lms in brightspace folders; do
        fresh
        file mail/u1/sse.c 2
        if [ $lms = folders ]; then file dl/u1/sse.c 4; else upload dl 1 1 3 0 '' sse.c=4; fi
        lms=brightspace gradebook 1 2 >export.csv
        dated 01 mail && lab 1 mail
        dated 04 dl && lab 1 dl
        file mail/u2/sse.c 4
        dated 04 mail && touch -d '2020-10-04 19:00' mail && lab 1 mail
        has_cells ' 100'
    done
}

test_work_that_has_left_a_folder_is_a_question() {
    two_lessons
    file mail/u1/sse.c 4 && file mail/u3/sse.c 4 && file mail/u3/ilp.c 4
    gradebook 1 2 3 >export.csv
    dated 03 mail && lab 1 mail
    mv mail/u1 mail/u2 && rm mail/u3/ilp.c
    lab 1 mail/
    has_cells ' 50 '
    fresh
    file mail/u1/sse.c 4
    gradebook 1 2 >export.csv
    dated 03 mail && lab 1 mail
    mv mail/u1 mail/u2
    lab 1 mail
    has_cells ' 100'
}

test_a_folder_says_nothing_of_what_the_lms_holds() {
    fresh
    lms=brightspace
    setting 'missing_is_zero = yes'
    upload dl 1 1 2 0 '' sse.c=4
    file mail/u2/sse.c 4
    gradebook 1 2 3 >export.csv
    dated 03 dl && lab 1 dl && lab 1 mail
    has_cells '100  '
    asks 'mail was saved after the deadline'
}

test_an_upload_between_two_downloads_may_have_had_a_newer_answer() {
    two_lessons
    setting 'timezone = UTC'
    for who in 1 2; do submission one $who 2 $who && file one/submission_$who/ilp.c 2; done
    submission two 4 4 1 && with_history two 1 3
    submission two 5 4 2 && with_history two 2
    gradebook 1 2 >export.csv
    both
    has_cells ' 85'
    two_lessons
    for who in 1 2; do upload one 1 $who 2 0 '' sse.c=2 ilp.c=2; done
    upload two 1 1 4 0 '' sse-2.c=4
    upload two 1 2 4 0 '' sse-1.c=4
    gradebook 1 2 >export.csv
    printf 'student,item,score\nu1,lesson6,5\n' >overrides.csv
    both
    has_cells ' 85'
    two_lessons
    submission dl 2 4 1 && with_history dl 3
    gradebook 1 >export.csv
    lab 1 dl
    has_cells ''
}

test_keep_best_asks_about_an_upload_that_no_download_holds() {
    fresh
    setting 'keep_best = yes'
    submission dl 3 2 1 && with_history dl 2
    submission dl 4 4 2 && with_history dl 2
    gradebook 1 2 >export.csv
    lab 1 dl
    has_cells ' 100'
}

test_an_upload_that_only_an_export_showed_may_have_been_on_time() {
    for lms in moodle blackboard; do
        fresh
        setting 'timezone = UTC'
        for download in one two; do upload $download 1 2 2 0 '' sse.c=4; done
        upload two 1 1 7 0 '' sse.c=4
        if [ $lms = moodle ]; then worksheet 4 2; else gradebook 1 2 | sed 's/,41,/&Needs Grading/' >export.csv; fi
        dated 03 one && dated 04 export.csv && lab 1 one
        if [ $lms = moodle ]; then worksheet 7 2; else gradebook 1 2 >export.csv; fi
        dated 08 two && lab 1 two
        has_cells ' 100'
    done
}

test_a_worksheet_from_minutes_before_its_download_gives_no_time() {
    fresh
    lms=moodle
    upload dl 1 1 0 0 '' sse.c=4
    worksheet 4
    dated 06 dl && touch -d '2020-10-06 17:50' export.csv
    lab 1 dl
    has_cells ''
    worksheet 6
    lab 1 dl
    has_cells 90
}

test_an_older_worksheet_undoes_nothing() {
    fresh
    lms=moodle
    for who in 1 2; do upload dl 1 $who 0 0 '' sse.c=4; done
    worksheet 4 7
    dated 08 dl && dated 08 export.csv && cp -p export.csv old.csv
    worksheet 9 7
    sed -i '3 s/Submitted/& - Extension granted until: 8 October 2020/' export.csv
    for book in export old; do lab 1 dl --gradebook $book.csv; done
    has_cells ' 100'
}

test_a_cell_that_needs_grading_again_shows_a_new_upload() {
    fresh
    lms=blackboard
    for who in 1 2 3; do upload one 1 $who 2 0 '' sse.c=2; done
    gradebook 1 2 3 | sed 's/,41,/&Needs Grading/' >export.csv
    printf 'student,item,score\nu2,Lab 1,5\n' >overrides.csv
    dated 04 one && dated 04 export.csv && lab 1 one
    has_cells '70 50 70'
    upload_it && dated 05 export.csv && rescore
    sed -i '2 s/,41,70/,41,Needs Grading/; 3 s/,41,50/,41,Needs Grading(50.00)/' export.csv
    dated 07 export.csv && rescore
    has_cells 'Needs Grading  70'
    cp -r one two && upload two 1 1 6 0 '' sse.c=4
    lab 1 two
    has_cells '90 Needs Grading(50.00) 70'
    asks_nothing
}

test_a_cell_that_needs_grading_after_an_upload_of_grades_shows_new_work() {
    fresh
    lms=blackboard
    for who in 1 2; do upload dl 1 $who 2 0 '' sse.c=2; done
    gradebook 1 2 | sed 's/,41,/&Needs Grading/' >export.csv
    dated 04 dl && dated 04 export.csv && lab 1 dl
    dated 05 export.csv && rescore
    has_cells '70 70'
    sed -i '3 s/Needs Grading/70/' export.csv
    dated 07 export.csv && rescore
    has_cells 'Needs Grading 70'
    answer ,EX
    rescore
    has_cells '70 70'
}

test_a_draft_that_is_left_out_hides_no_other_upload() {
    fresh
    lms=moodle
    upload one 1 1 0 0 '' sse.c=2
    worksheet 2 0 && dated 03 one && lab 1 one
    for who in 1 2; do upload two 1 $who 0 0 '' sse.c=4; done
    worksheet 4 4 && sed -i 's/Submitted/Draft (not submitted)/' export.csv
    dated 06 two && lab 1 two
    answer ,EX
    echo 'u2@example.edu,Lab 1,0' >>overrides.csv
    lab 1 two
    has_cells '70 0'
    sed -i '3 s/Draft (not submitted)/Submitted/; 3 s/ 4 Oct/ 7 Oct/' export.csv
    rescore
    has_cells '70 '
    cp -r two three && dated 08 three && lab 1 three
    has_cells '70 '
    sed -i '$ d' overrides.csv
    rescore
    answer confirmed
    rescore
    has_cells '70 80'
}

test_only_what_is_shown_as_submitted_counts() {
    two_lessons
    lms=moodle
    upload one 1 1 0 0 '' sse.c=4 ilp.c=4
    worksheet 2 && sed -i 's/Submitted/Draft/' export.csv
    dated 03 one && lab 1 one
    for who in 1 2 3; do upload two 1 $who 0 0 '' sse.c=4; done
    worksheet 4 4 4 && sed -i '3 s/Submitted/Reopened/' export.csv
    lab 1 two
    has_cells '  50'
    sed -i /late_per_day/d course.ini
    sed -i '1 s/Identifier/ID/; s/Submitted/Abgegeben/; s/Reopened/Entwurf/' export.csv
    setting 'missing_is_zero = yes'
    worksheet_row 1 4 4 '' '' | sed s/Submitted/Abgegeben/ >>export.csv
    rm -r g && lab 1 two
    has_cells '50  50 '
}

test_the_same_files_after_a_removal_are_a_new_upload() {
    fresh
    lms=moodle
    for download in one two; do upload $download 1 1 0 0 '' sse.c=4; done
    dated 04 one && worksheet 4 && lab 1 one
    worksheet 0 && rescore
    worksheet 7 && lab 1 two
    has_cells ''
    answer ,EX
    rescore
    has_cells 80
}

test_moodles_word_on_lateness_is_never_passed_over() {
    fresh
    lms=moodle
    for who in 1 2; do upload dl 1 $who 0 0 '' sse.c=4; done
    worksheet 5 4
    sed -i '1 s/$/,Due date/; 2,$ s/$/,"5 October 2020, 11:29 AM"/; 2 s/Submitted/& for grading - 31 mins late/' export.csv
    lab 1 dl
    has_cells ' 100'
    sed -i /^due/d course.ini
    rm -r g && lab 1 dl
    has_cells ' 100'
}

test_written_answers_of_any_kind_can_be_late() {
    fresh
    lms=blackboard
    with_written {1..7}
    local who=0 name
    for name in answers.Rmd answers README medical_report.pdf link.url; do
        upload dl 1 $((who += 1)) 2 0 '' sse.c=4
        [ $who -lt 4 ] || upload dl 1 $who 3 0 '' answers.md=because
        upload dl 1 $who 7 0 '' $name=since
    done
    upload dl 1 6 2 0 '' sse.c=4 answers.md=because && upload dl 1 6 7 0 '' Makefile=all
    upload dl 1 7 2 0 '' sse.c=4 answers.md=because && upload dl 1 7 7 0 '' sse.c=4
    printf 'Comments:\nQ2: It is the latency.\n' >>"dl/${path%_}.txt"
    lab 1 dl
    has_cells '96 96    100 '
}

test_a_mark_does_not_outlive_a_change_to_a_file_that_is_not_judged() {
    fresh
    for download in one two; do file $download/u1/sse.c 0 && file $download/u1/sse_final.c $download; done
    gradebook 1 >export.csv
    printf 'student,item,score\nu1,lesson4,3\n' >overrides.csv
    both
    has_cells ''
}

test_a_stray_blanks_those_whose_it_may_be() {
    fresh
    gradebook 1 2 >export.csv
    for stray in 'Alba Bergab (resubmit)/sse.c= ' 'alba_bergab_sse.c= ' 'sse_new.txt= ' \
        'bergab_answers.pdf= 70' 'rooms.txt=70 70'; do
        rm -rf g dl
        for who in 1 2; do file dl/u$who/sse.c 2; done
        file "dl/${stray%=*}" 4
        lab 1 dl
        has_cells "${stray#*=}"
    done
    rm -r g dl
    for who in 1 2; do upload dl 1 $who 2 0 '' sse.c=2; done
    file dl/bergabalba_4001_77_sse.c 4
    sed -i 's/Bergac Alca/Quint Sam/' export.csv && mv dl/*_1002_* dl/quintsam_1002_78_sse.c
    lab 1 dl
    has_cells ' 70'
}

test_a_comma_may_have_cut_a_number_in_two() {
    fresh
    for who in 1 2; do upload dl 1 $who 4 0 '' sse.c=4; done
    gradebook 1 2 >export.csv
    for row in 'Lab 1,7,5= 100' 'Lab 1,,1,5= 100' 'Lab 1,,,3= 100' 'Lab 1,"7,5",,=75 100' 'Lab 1,3,= 100' 'lesson4,3=30 100' 'upload 12ab,EX= 100'; do
        printf 'student,item,score,extra_days,note\nu1,%s\n' "${row%=*}" >overrides.csv
        lab 1 dl
        has_cells "${row#*=}"
    done
}

test_a_download_inside_a_folder_is_named() {
    fresh
    upload dl 1 1 4 0 '' sse.c=4
    mkdir saved && pack saved/submissions.zip dl
    refuses 'only holds submissions.zip, a download from Canvas' g saved
}

test_what_a_download_lists_and_lacks_is_no_zero() {
    for lms in blackboard brightspace gradescope; do
        fresh
        setting 'missing_is_zero = yes'
        lms=${lms/gradescope/canvas} gradebook 1 2 >export.csv
        case $lms in
        blackboard)
            upload dl 1 1 2 0 '' sse.c=4 && printf '\tFilename: sse.c\n' >>"dl/${path%_}.txt"
            upload dl 1 2 2 0 '' && printf '\tFilename: sse.c\n' >>"dl/${path%_}.txt"
            ;;
        brightspace) upload dl 1 1 2 0 '' sse.c=4 && echo '<b>Bergab, Alba</b><b>Bergac, Alca</b>' >dl/index.html ;;
        gradescope) submission dl 2 4 1 && submission dl 3 4 2 && rm -r dl/submission_3 ;;
        esac
        lab 1 dl
        has_cells '100 '
    done
}

test_a_receipt_may_contradict_its_files() {
    fresh
    lms=blackboard
    local who=0 date
    for date in 'In Progress' 'October 6, 2020 1:00:00 AM' 'October 5, 2020 12:00:00 PM'; do
        upload dl 1 $((who += 1)) 5 0 '' sse.c=4
        echo "Date Submitted: $date" >>"dl/${path%_}.txt"
    done
    gradebook 1 2 3 >export.csv
    lab 1 dl
    has_cells '  100'
}

# sent NAME DAY RATIO: grades a download from Moodle, made on the day that student 1 uploaded.
sent() {
    upload "$1" 1 1 0 0 '' "sse.c=$3"
    worksheet "$2"
    dated "0$2" "$1" && dated "0$2" export.csv && lab 1 "$1"
}
# mailed DAY RATIO: grades student 1's mail, which was saved on that day.
mailed() { file mail/u1/sse.c "$2" && dated "0$1" mail && lab 1 mail; }
confirm() { answer confirmed && lab 1 --rescore; }

test_a_run_for_one_student_hides_no_other_upload() {
    fresh
    lms=blackboard
    for who in 1 2; do upload one 1 $who 2 0 '' sse.c=2; done
    cp -r one two
    for who in 1 2; do upload two 1 $who 6 0 '' sse.c=4; done
    gradebook 1 2 >export.csv
    lab 1 one
    lab 1 two --student u1
    has_cells '90 '
    lab 1 two
    has_cells '90 90'
}

test_a_zero_by_hand_does_not_outlive_joining_a_group() {
    fresh
    lms=blackboard
    upload dl 1 2 2 0 '' sse.c=4
    gradebook 1 2 >export.csv
    printf 'student,item,score\nu1,Lab 1,0\n' >overrides.csv
    lab 1 dl
    printf '%s\n' student,group,assignment u{1,2}',Red,Lab 1' >map.csv
    lab 1 dl
    has_cells ' 100'
}

test_a_score_by_hand_does_not_outlive_a_return_to_an_old_version() {
    fresh
    lms=moodle
    sent one 1 4 && sent two 2 0
    printf 'student,item,score\nu1@example.edu,lesson4,5\n' >overrides.csv
    sent three 2 0
    has_cells 50
    sent four 3 4
    has_cells ''
    confirm
    has_cells 50
    sent five 4 0
    has_cells ''
}

test_days_late_are_of_one_time_that_files_were_sent() {
    fresh
    lms=brightspace
    upload dl 1 2 2 0 '' sse.c=4
    gradebook 1 2 >export.csv
    lab 1 dl
    mailed 6 4 && answer DAYS s/DAYS/0/
    mailed 7 2 && answer DAYS s/DAYS/2/ && confirm
    has_cells '56 100'
    mailed 9 4 && confirm
    has_cells ' 100'
    answer after 1d && lab 1 --rescore
    answer DAYS s/DAYS/4/ && lab 1 --rescore
    has_cells '60 100'
}

test_an_order_of_uploads_does_not_hold_for_files_that_are_sent_again() {
    fresh
    lms=moodle
    sent one 1 4
    file 'mail/Alba Bergab/sse.c' 2 && dated 02 mail && lab 1 mail
    answer after 1d && lab 1 mail
    has_cells 70
    sent two 4 4 && confirm
    has_cells ''
    answer after 2d && lab 1 two
    has_cells 100
}

test_mail_that_comes_again_may_replace_an_upload_and_be_late() {
    fresh
    lms=brightspace
    upload dl 1 1 3 0 '' sse.c=2
    gradebook 1 >export.csv
    mailed 1 4 && dated 04 dl && lab 1 dl
    answer after 2d && lab 1 dl
    has_cells 70
    mailed 7 4 && confirm
    answer after 1d && lab 1 mail
    has_cells ''
    answer DAYS s/DAYS/2/ && lab 1 mail
    has_cells 80
}

test_the_lateness_of_one_lesson_is_not_that_of_another() {
    two_lessons
    upload dl 1 1 6 1 '' sse-1.c=4 ilp.c=4
    gradebook 1 >export.csv
    lab 1 dl
    answer lesson4 s/DAYS/0/ && lab 1 dl
    has_cells ''
    answer lesson6 s/DAYS/1/ && lab 1 dl
    has_cells 95
}

test_days_late_do_not_outlive_the_due_date_or_the_mark_of_late() {
    for change in due mark; do
        fresh
        sed -i /canvas_late/d course.ini
        setting 'slip_days = 2'
        upload one 1 1 7 1 '' sse.c=4
        upload two 1 1 7 0 '' sse.c=4
        upload next 2 1 11 1 '' openmp.c=4
        gradebook 1 >export.csv
        dated 08 one && lab 1 one && answer DAYS s/DAYS/2/
        lab 2 next && answer DAYS s/DAYS/1/ && rescore
        has_cells 100,90 6,7
        if [ $change = due ]; then sed -i s/10-05/10-07/ course.ini; else lab 1 two; fi
        rescore
        has_cells , 6,7
    done
}

test_a_mark_and_an_extension_can_be_typed_together() {
    fresh
    lms=blackboard
    with_written 1
    upload dl 1 1 7 0 '' sse.c=4 answers.md=because
    lab 1 dl
    printf 'student,item,score,extra_days\nu1,Lab 1 written,20,\nu1,Lab 1,-2,\nu1,Lab 1,,2\n' >overrides.csv
    cp -r dl again && lab 1 again
    has_cells 98
    asks_nothing
}

test_a_zero_by_hand_does_not_outlive_an_extension_in_moodle() {
    fresh
    lms=moodle
    upload dl 1 1 0 0 '' sse.c=4
    worksheet 4 0
    printf 'student,item,score\nu2@example.edu,Lab 1,0\n' >overrides.csv
    lab 1 dl
    sed -i '3 s/Submitted/& - Extension granted until: 13 October 2020/' export.csv
    rescore
    has_cells '100 '
}

test_an_upload_that_was_left_out_can_become_active_again() {
    fresh
    setting 'timezone = UTC'
    for download in one three; do submission $download 3 4 1 && with_history $download 2; done
    submission two 2 2 1 && with_history two 3
    gradebook 1 >export.csv
    both && answer ,EX && lab 1 two
    has_cells 70
    lab 1 three
    has_cells ''
    confirm
    has_cells 100
}

test_a_group_that_sent_nothing_may_send_work_later() {
    fresh
    lms=blackboard
    setting 'missing_is_zero = yes'
    for download in one two; do upload $download 1 3 2 0 '' sse.c=4; done
    upload two 1 2 6 0 '' sse.c=4
    printf '%s\n' student,group,assignment u{1,2}',none,Lab 1' >map.csv
    gradebook 1 2 3 >export.csv
    both
    has_cells ' 90 100'
    confirm
    has_cells '0 90 100'
}

test_a_sender_who_was_set_aside_may_get_a_row() {
    fresh
    lms=blackboard
    setting 'missing_is_zero = yes'
    for who in 1 2; do upload one 1 $who 2 0 '' sse.c=4; done
    printf 'student,username\nnobody,u2\n' >map.csv
    gradebook 1 >export.csv
    lab 1 one
    gradebook 1 2 >export.csv
    cp -r one two && lab 1 two
    has_cells '100 '
}

test_a_folder_with_nothing_for_an_assignment_is_no_upload() {
    fresh
    lms=brightspace
    for who in 1 2; do upload dl 1 $who 2 0 '' sse.c=4; done
    for who in 1 2 3; do file term/u$who/openmp.c 4; done
    file term/u1/sse.c 4 && mkdir term/u4
    gradebook 1 2 3 4 >export.csv
    dated 06 dl && lab 1 dl
    g term --assignment all --gradebook export.csv
    has_cells '100,100 100,100 ,100 ,' 6,7
}

test_old_mail_does_not_replace_a_checkout() {
    fresh
    for who in 1 2 3 4; do file term/u$who/sse.c 4; done
    gradebook 1 2 3 4 >export.csv
    dated 02 term && lab 1 term && mailed 3 2
    has_cells ' 100 100 100'
}

test_an_earlier_grade_of_the_kits_may_have_been_typed_back() {
    fresh
    upload one 1 1 4 0 '' sse.c=4
    upload two 1 1 6 1 '' sse.c=5
    gradebook 1 >export.csv
    lab 1 one && upload_it && dated 08 export.csv
    for _ in first second; do lab 1 two; done
    has_cells 90
    for day in 09 10; do
        dated $day export.csv && rescore
        has_cells 100
        answer 'replace 100'
        for _ in first second; do rescore; done
        has_cells 90
    done
}

test_an_upload_that_no_download_holds_may_lie_between_two_like_ones() {
    fresh
    lms=moodle
    sent one 2 4
    worksheet 6 && dated 07 export.csv && rescore
    sent two 9 4
    has_cells ''
    answer DAYS s/DAYS/4/ && rescore
    has_cells 60
}

test_a_download_that_does_not_fit_its_assignment_is_one_question() {
    local kind day files
    for kind in 'brightspace 9 sse.c=4' 'canvas 4 sse.c=4 openmp.c=4' 'canvas 4 openmp.c=0' 'blackboard 4 sse.c=4'; do
        fresh
        read -r lms day files <<<"$kind"
        # shellcheck disable=SC2086 # there may be two files
        for who in {1..6}; do upload dl 10 "$who" "$day" 0 '' $files; done
        upload dl 10 6 "$day" 0 '' sse.c=4
        gradebook {1..6} >export.csv
        lab 1 dl
        has_cells '     '
        [ "$(asks '^Lab' | wc -l)" = 1 ]
        confirm
        [ "$files" = openmp.c=0 ] || asks_nothing
    done
}

test_a_file_under_another_lessons_name_may_be_the_answer() {
    fresh
    lms=blackboard
    for who in 1 2; do upload dl 1 $who 2 0 '' sse.c=2; done
    upload dl 1 1 3 0 '' openmp.c=4
    upload dl 1 2 2 0 '' scalar.c=4
    gradebook 1 2 >export.csv
    lab 1 dl
    has_cells ' 70'
}

test_a_school_id_may_have_no_digit_but_0() {
    fresh
    lms=blackboard
    setting 'slip_days = 2'
    upload one 1 1 7 0 '' sse.c=4
    upload two 2 3 12 0 '' openmp.c=4
    gradebook 1 | sed s/9001/S0/ >export.csv
    lab 1 one
    gradebook 3 | sed s/9003/S0/ >export.csv
    lab 2 two
    has_cells 80 7
}

test_encodings_from_windows() {
    fresh
    file "class/$(printf 'José Núñez' | iconv -f UTF-8 -t CP437)/sse.c" 4
    file 'class/Odo/sse.c' 2
    LC_ALL=C pack class.zip class
    g class.zip
    note_on 'José Núñez,10,'
    printf 'student,item,note\nOdo,Lab 1,Très bien\n' | iconv -f UTF-8 -t CP1252 >overrides.csv
    refuses "overrides.csv is not in UTF-8.*Windows" g class.zip
}

# one_row STATUS TIME: a worksheet for Lab 1 with student 1 alone.
one_row() {
    worksheet 1
    sed -i "s/Submitted/Submitted for grading - $1/; s/Monday[^\"]*/Monday, $2/" export.csv
}

test_a_rounded_status_may_show_another_time_zone() {
    lms=moodle
    for row in '2 days late|7 October 2020, 11:30 PM|' '1 day 23 hours late|8 October 2020, 12:30 AM|' \
        '2 days late|8 October 2020, 12:30 AM|70' '1 day 23 hours late|7 October 2020, 11:30 PM|80'; do
        IFS='|' read -r status time cell <<<"$row"
        fresh
        upload dl 1 1 0 0 '' sse.c=4
        one_row "$status" "$time" && lab 1 dl
        has_cells "$cell"
    done
}

test_an_upload_in_the_minute_of_a_download_may_not_be_in_it() {
    fresh && setting 'timezone = UTC'
    lms=moodle
    upload dl 1 1 0 0 '' sse.c=2
    find dl -exec touch -d '2020-10-06 16:00:05' {} +
    one_row '16 hours 1 min late' '6 October 2020, 4:00 PM' && touch -d '2020-10-06 16:01' export.csv
    lab 1 dl
    has_cells ''
    asks 'Lab 1'
}

test_a_longer_title_may_be_another_assignments() {
    fresh
    lms=blackboard
    gradebook 1 | sed s/u1/u1_b/ >export.csv
    for title in 'Lab 1' 'Lab 1 Practice'; do
        file "$title/${title}_u1_b_attempt_2020-10-04-12-00-00_sse.c" 4
        echo 'Name: Alba Bergab (u1_b)' >"$title/${title}_u1_b_attempt_2020-10-04-12-00-00.txt"
    done
    lab 1 'Lab 1' && asks_nothing
    rm -r g && lab 1 'Lab 1 Practice'
    has_cells ''
    answer confirmed && lab 1 --rescore
    has_cells 100
}

test_a_grade_for_work_in_no_download_may_have_taken_slip_days() {
    fresh && setting 'slip_days = 2'
    lms=brightspace
    upload one 1 2 4 0 '' sse.c=4
    upload two 2 1 12 0 '' openmp.c=4
    gradebook 1 2 >export.csv
    lab 1 one
    sed '/#u1,/s/41,/41,90/' g/gradebook.csv >export.csv
    lab 2 two
    has_cells '90, 100,' 6,7
    answer 90% && lab 2 two
    has_cells '90,100 100,' 6,7
}

test_a_namesake_in_another_section_reopens_a_link_by_name() {
    fresh
    lms=brightspace
    for who in 1 2 3; do upload dl 1 $who 4 0 '' sse.c=4; done
    gradebook 1 2 >export.csv && lab 1 dl
    gradebook 3 4 | sed 's/Bergae,Alea/Bergab,Alba/' >export.csv && lab 1 dl
    [ "$(grep -c '^Alba.*namesake' g/grades.csv)" = 2 ]
    { echo student,username,group,assignment && asks '^    u4,' | sed 's/^ *//'; } >map.csv
    lab 1 dl
    has_cells '100 100'
}

test_the_hour_that_comes_twice_gives_no_order() {
    fresh && setting 'timezone = Europe/Berlin'
    sed -i 's/2020-10-05/2020-10-25/' course.ini
    lms=brightspace
    file 'dl/5001-81 - Alba Bergab - Oct 25, 2020 240 AM/sse.c' 2
    file 'dl/5001-81 - Alba Bergab - Oct 25, 2020 210 AM/sse.c' 4
    file 'dl/5002-81 - Alca Bergac - Oct 25, 2020 240 AM/sse.c' 2
    file 'dl/5002-81 - Alca Bergac - Oct 25, 2020 310 AM/sse.c' 4
    gradebook 1 2 >export.csv && lab 1 dl
    has_cells ' 100'
    asks 'upload [0-9a-f]+, sent 2020-10-25 02:10.*upload [0-9a-f]+, sent 2020-10-25 02:40'
    answer after 2d && lab 1 dl
    has_cells '100 100'
}

test_a_bonus_does_not_outlive_its_maximum() {
    fresh
    lms=brightspace
    for who in 1 2; do upload dl 1 $who 4 0 '' sse.c=4; done
    printf 'student,item,score\n#9001,Lab 1,-1\n#u2,Lab 1,-1\n' >overrides.csv
    gradebook 1 2 >export.csv && lab 1 dl
    has_cells '90 90'
    sed -i '/^\[assignment Lab 1/a points = 20' course.ini && lab 1 --rescore
    has_cells ' '
    sed -i '/^#9001/s/-1/-2/' overrides.csv
    answer 'u2.*confirmed' && lab 1 --rescore
    has_cells '90 95'
    asks_nothing
}

test_a_hidden_file_or_a_link_of_any_shape_may_be_the_answer() {
    fresh
    lms=brightspace
    for who in 1 2 3 4; do upload dl 1 $who 4 0 '' sse.c=2; done
    folders=(dl/*)
    file "${folders[0]}/.sse.c" 4
    echo 'It is at git@example.edu:u2/lab' >"${folders[1]}/where.txt"
    echo 'It is at git.example.de/u3/lab' >"${folders[2]}/where.txt"
    echo build >"${folders[3]}/.gitignore"
    gradebook 1 2 3 4 >export.csv && lab 1 dl
    has_cells '   70'
}

test_a_run_that_forgets_a_file_is_refused() {
    fresh
    upload dl 1 1 4 0 '' sse.c=4
    gradebook 1 >export.csv
    cp course.ini own.course && echo student,item,score >own.overrides && echo student,group >own.map
    for option in course overrides map; do
        lab 1 dl "--$option" "own.$option"
        refuses "Give --$option 'own.$option' again" lab 1 --rescore
        rm "own.$option" && lab 1 --rescore
    done
    mkdir elsewhere && cd elsewhere
    refuses 'rest on /.*/course.ini' "$grader" --rescore --out ../g
}

test_a_checkout_from_before_the_deadline_gives_no_zero() {
    fresh
    for who in 1 2; do file term/u$who/sse.c 4; done
    file term/u1/openmp.c 4
    gradebook 1 2 >export.csv
    dated 07 term && g term --assignment all --gradebook export.csv
    has_cells '100,100 100,' 6,7
    dated 12 term && g term --assignment all --gradebook export.csv
    has_cells '100,100 100,0' 6,7
}

test_format_1_does_not_split_a_moodle_student() {
    fresh
    lms=moodle
    cp -r "$root/tests/stored/1/grades" g
    rm -r g/students/{bob,cy} g/students/ann/lesson1.json
    sed -i 's/Gradescope/Moodle/; s/"ann"/"Alba Bergab"/; s/ann@example.edu//' g/students/ann/student.json
    mkdir g/students/again && sed s/101/801/ g/students/ann/student.json >g/students/again/student.json
    cp "$root/tests/stored/1/grades/students/ann/lesson1.json" g/students/again/
    upload dl 2 1 0 0 '' openmp.c=4
    { worksheet_header && worksheet_row 2 1 9 '' ''; } >export.csv
    printf 'student,item,score\nAlba Bergab,Lab 2,5.5\n' >overrides.csv
    lab 2 dl
    has_cells 55
    [ "$(wc -l <g/grades.csv)" = 2 ]
}

# stored_term LMS: that release wrote the folder, and its export holds what it gave.
stored_term() {
    cd "$(mktemp -d "$scratch/XXXXXX")"
    tar -xzf "$root/tests/stored/2/$1.tar.gz"
    [ "$1" != canvas ] || setting 'canvas_late = 1'
    cp g/grades.csv before.csv
    for _ in first second; do
        g --rescore --gradebook export.csv
        cmp export.csv g/gradebook.csv
        diff <(cut -d , -f 2-6 before.csv) <(cut -d , -f 2-6 g/grades.csv)
        asks_nothing
    done
    grep -q because g/answers.html
    printf 'student,item,score\nAlba Bergab,Lab 2,5\n' >overrides.csv
    lab 2 two
    grep 'Lab 2 was 10 and is 5' g/changes.txt
    grep -E 'was 100 and is 50' g/changes.txt
    asks_nothing
    g one --assignment 'Lab 1' --withdraw
    note_on 'Al.*no download\|Berg.*no download'
}
for each in canvas moodle brightspace; do check "format 2 from $each" stored_term "$each"; done
check_all
