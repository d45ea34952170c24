#!/bin/bash
# A term of several assignments, with a scripted judge.
. tests/harness.sh
. "$root/tests/class.sh"
. "$root/tests/term/lms.sh"
export TZ=UTC
scripted_kit
lms=canvas

small_term() { (cd "$root" && BUILD=$build SEED=$seed tests/term/run "$1" 14); }
for each in canvas moodle blackboard brightspace; do check "a small term in $each" small_term "$each"; done

test_the_second_lab_leaves_the_first_alone() {
    fresh
    upload one 1 1 5 0 '' sse.c=4
    upload one 1 2 6 1 '' sse.c=4
    upload two 2 1 9 0 '' openmp.c=2
    upload two 2 2 9 0 '' sse.c=0 openmp.c=4
    gradebook 1 2 3 >export.csv
    g one --gradebook export.csv
    [ "$(cells g/gradebook.csv 6,7)" = '100, 90, ,' ]
    note_on 'Bergab Alba' | grep 'Lab 2: no download'
    note_on 'Bergad Alda' | grep 'Lab 1: sent nothing'
    cp g/gradebook.csv export.csv
    cp -r g before
    refuses 'work for Lab 1 and Lab 2.*--assignment' g two --gradebook export.csv
    diff -r before g
    refuses 'nobody .* Lab 2' g one --assignment 'lab 2'
    refuses "no assignment 'Lab 9'" g one --assignment 'Lab 9'
    g two --gradebook export.csv --assignment 'Lab 2'
    [ "$(cells g/gradebook.csv 6,7)" = '100,70 90,100 ,' ]
    grep 'Lab 2: was blank and is 70' g/changes.txt
    [ "$(cat g/students/*/04-sse/sse.c | xargs)" = '// 4 // 4' ]
    sed -i '/^\[course/a missing_is_zero = yes' course.ini
    g --rescore --gradebook export.csv
    [ "$(cells g/gradebook.csv 6,7)" = '100,70 90,100 0,0' ]
}

# Steps are drawn from the seed. After each, the other lab has its grades, and in the end so have both.
# The files of two days differ, since an unchanged one would keep its first time.
test_no_order_of_steps_changes_another_assignment() {
    fresh
    RANDOM=$seed
    for who in 1 2 3 4; do
        for day in 4 8; do upload "1-$day" 1 "$who" "$day" $((day > 5)) '' sse.c=$((RANDOM % 5))+"$day" openmp.c=$((RANDOM % 5))+"$day"; done
        for day in 9 12; do upload "2-$day" 2 "$who" "$day" $((day > 10)) '' sse.c=$((RANDOM % 5))+"$day" openmp.c=$((RANDOM % 5))+"$day"; done
    done
    gradebook 1 2 3 4 >export.csv
    downloads=(1-4 1-8 2-9 2-12)
    g 1-4 --assignment 'Lab 1' --gradebook export.csv
    for _ in $(seq 30); do
        download=${downloads[RANDOM % 4]} && lab=${download%-*}
        other=$((lab == 1 ? 5 : 4)) others_columns=1-5,$((8 - lab)),8,9
        cut -d , -f "$other" g/grades.csv >before
        case $((RANDOM % 5)) in
        0) timeout -s KILL "0.0$((RANDOM % 4))$((RANDOM % 9 + 1))" "$grader" "$download" --out g --no-solutions --assignment "Lab $lab" || : ;;
        1) g "$download" --assignment "Lab $lab" --regrade ;;
        2) g "$download" --assignment "Lab $lab" --withdraw || : ;;
        *) g "$download" --assignment "Lab $lab" --gradebook export.csv ;;
        esac
        g --rescore --assignment "Lab $lab" --gradebook export.csv
        cut -d , -f "$other" g/grades.csv | cmp - before
        cmp <(cut -d , -f "$others_columns" export.csv) <(cut -d , -f "$others_columns" g/gradebook.csv)
        cp g/gradebook.csv export.csv
    done
    for download in 2-12 1-8 1-4 2-9; do g "$download" --assignment "Lab ${download%-*}"; done
    for download in "${downloads[@]}"; do g "$download" --assignment "Lab ${download%-*}" --gradebook export.csv --out clean; done
    cmp g/grades.csv clean/grades.csv
}

test_the_attempt_that_counts_brings_its_own_lateness() {
    fresh
    lms=blackboard
    upload a 1 1 4 0 '' sse.c=4
    cp -r a b
    upload b 1 1 9 0 '' sse.c=2
    upload c 1 1 10 0 '' answers.md=hello
    g a
    g b --assignment 'Lab 1' --keep-best
    note_on u1,10,,10,
    g b --assignment 'Lab 1' --regrade
    note_on 'u1,7,,4.2,.*4 days late'
    cp c/* b/
    g b --assignment 'Lab 1'
    note_on 'u1,7,,4.2,.*the last has no answer'
}

test_a_teams_number_is_no_participants() {
    fresh
    lms=moodle
    mkdir -p 'dl/Team Red_10001_assignsubmission_file' 'dl/Team Blue_10002_assignsubmission_file'
    echo '// 4' >'dl/Team Red_10001_assignsubmission_file/sse.c'
    echo '// 0' >'dl/Team Blue_10002_assignsubmission_file/sse.c'
    { worksheet_header && worksheet_row 1 1 4 'Team Blue' '' && worksheet_row 1 2 7 'Team Red' '' && worksheet_row 1 3 7 'Team Red' ''; } >ws.csv
    printf 'student,item,note\nu2@example.edu,Lab 1,a <private> word\n' >overrides.csv
    g dl
    note_on 'Team Red,.*no worksheet gives'
    g dl --gradebook ws.csv
    [ "$(cells g/gradebook.csv 6)" = '0 80 80' ]
    grep 'u2@.*<p>Lesson 4: 10 of 10.*2 days late.*a &lt;private&gt; word' g/gradebook.csv
    [ "$(unzip -Z1 'g/feedback/Lab 1.zip' | sort | xargs -d '\n')" = "$(cd dl && printf '%s/feedback.html\n' * | xargs -d '\n')" ]
    unzip -p 'g/feedback/Lab 1.zip' | not grep private
    sed 's/Maximum Grade/Scale/' ws.csv >other.csv
    refuses 'on a scale' g --rescore --gradebook other.csv
    sed 's/Participant 1/Participant 2/' ws.csv >other.csv
    refuses 'not the worksheet of Lab 1' g --rescore --gradebook other.csv --assignment 'Lab 1'
    sed 's/October/Oktober/' ws.csv >other.csv
    refuses 'set to English' g --rescore --gradebook other.csv
}

test_a_groups_mark_reaches_its_members() {
    fresh
    lms=moodle
    for who in 1 2; do
        name_of "$who"
        own="dl/Team Red-$first ${last}_1000${who}_assignsubmission_file"
        mkdir -p "$own"
        { echo '// 4' && cat "$root/tests/styles/04-sse/sse.c"; } >"$own/sse.c"
    done
    { worksheet_header && worksheet_row 1 1 4 'Team Red' '' && worksheet_row 1 2 4 'Team Red' ''; } >ws.csv
    printf 'student,item,score\nTeam Red,Lab 1,8\nu2@example.edu,Lab 1,5\n' >overrides.csv
    g dl --gradebook ws.csv
    [ "$(cells g/gradebook.csv 6)" = '80 50' ]
    not grep 'same code' g/grades.csv
}

test_namesakes_are_told_apart_by_the_map() {
    fresh
    lms=brightspace
    for who in 4 5; do
        mkdir -p "dl/10$who-8 - Alba Bergab - Oct 1, 2020 912 PM"
        echo "// $((2 * who - 6))" >"dl/10$who-8 - Alba Bergab - Oct 1, 2020 912 PM/sse.c"
    done
    gradebook 1 2 | sed 's/Bergac,Alca/Bergab,Alba/' >export.csv
    printf 'student,username\nu1,Alba Bergab\n' >map.csv
    g dl --gradebook export.csv | grep -x '    u2,105,,'
    cmp export.csv g/gradebook.csv
    printf 'student,username\nu1,104\nu2,105\n' >map.csv
    g --rescore --gradebook export.csv
    [ "$(cells g/gradebook.csv 6)" = '70 100' ]
}

test_keep_best_waits_for_attempts_that_were_not_judged() {
    fresh
    lms=blackboard
    upload dl 1 1 3 0 '' sse.c=4
    upload dl 1 1 4 0 '' sse.c=2
    g dl
    note_on u1,7,
    sed -i '/^\[course/a keep_best = yes' course.ini
    g --rescore
    note_on 'u1,,.*has not been judged'
    gradebook 1 | sed 's/,41,/,41,In Progress/' >export.csv
    g dl --gradebook export.csv
    [ "$(cells g/gradebook.csv 6)" = 100 ]
}

test_format_1_gives_no_lab_the_lateness_of_another() {
    fresh
    cp -r "$root/tests/stored/1/grades" g
    sed -i 's/"1,4"/"4"/' g/run.json
    printf '[course]\nlate_per_day = 10\ntimezone = UTC\n' >course.ini
    printf '[assignment Lab %s]\nlessons = %s\ndue = %s\n' 1 1 2026-09-29 2 4 2026-10-01 >>course.ini
    g --rescore
    note_on 'ann,10,10,,9,.*Lab 1: .*time is not known'
}

test_likely_slips_are_not_graded() {
    fresh
    lms=blackboard
    upload dl 1 1 4 0 '' sse.c=4
    sed -i 's/10%/0.1/; s/2020/2019/' course.ini
    upload dl 1 2 4 0 '' sse.c=4
    refuses 'could mean 0.1% or 10%' g dl
    sed -i 's/= 0.1/= 10%/' course.ini
    g dl 2>err
    grep 'lesson 6., which is in no assignment' err
    asks 'Lab 1: .*nearly everyone is late'
    note_on u1,,,,
}

test_a_canvas_group_needs_the_map() {
    fresh
    upload dl 1 1 4 0 team_1 sse.c=4
    gradebook 1 2 >export.csv
    g dl --gradebook export.csv 2>&1 | grep 'team_1.*another name.*map.csv'
    [ "$(cells g/gradebook.csv 6)" = '100 ' ]
    printf 'name,canvas_user_id,group_name\nx,1001,Team_1\ny,1002,Team_1\n' >map.csv
    g --rescore --gradebook export.csv
    [ "$(cells g/gradebook.csv 6)" = '100 100' ]
    [ ! -e g/students/team_1 ]
    unzip -p 'g/feedback/Lab 1.zip' team_1_1001_1040001_feedback.txt | grep 'pass 10/10'
}

test_repositories_are_matched_by_the_map() {
    fresh
    mkdir -p one/lab1-octo-cat two/lab2-octo-cat
    echo '// 4' >one/lab1-octo-cat/sse.c
    echo '// 2' >two/lab2-octo-cat/openmp.c
    printf '"identifier","github_username","github_id","name"\n"u2","Octo-Cat","7",""\n' >map.csv
    gradebook 1 2 >export.csv
    g one
    g two
    g --rescore --gradebook export.csv
    [ "$(cells g/gradebook.csv 6,7)" = ', 100,70' ]
}

test_every_file_of_a_canvas_attempt_counts() {
    fresh
    sed -i 's/lessons = 4/lessons = 4,6/' course.ini
    mkdir dl
    echo '// 4' | tee sse.c ilp.c >'Answers.pdf'
    zip dl/ada_101_5001_Lesson\ 1.zip sse.c
    zip dl/ada_101_5002_Lesson\ 2.zip ilp.c Answers.pdf
    zip bare.zip sse.c ilp.c && mv bare.zip dl/bo_102_5003_work
    cp sse.c dl/cy_103_5004_cy_sse.c
    cp ilp.c dl/cy_103_5005_ilp.c
    echo '<a href="https://example.org">' >dl/di_104_link.html
    cp ilp.c dl/em_105_5006_ilp.c
    g dl
    note_on ada,10,10,,20,
    note_on bo,10,10,,20,
    note_on 'cy,,10,,,.*Not used: cy_sse.c'
    note_on 'di,,,,,.*link.html'
    note_on 'em,0,10,,10,.*has no sse.c'
    cmp Answers.pdf "g/$(grep -o 'attempts/[^"]*Answers.pdf' g/answers.html | sort -u)"
    unzip -q 'g/feedback/Lab 1.zip' -d back
    unzip -p back/ada_101_5002_feedback.zip feedback.html | grep 'Feedback for ada'
}

test_an_old_attempt_does_not_block_a_new_one() {
    fresh
    truncate -s 300M core
    for lms in blackboard canvas; do
        upload_path 1 1 3 0
        mkdir "$lms" && tar -cSzf "$lms/${path}work.tar.gz" core
        upload "$lms" 1 1 4 0 '' sse.c=4
        if [ "$lms" = canvas ]; then # its downloads have only the last upload
            rm canvas/*sse.c && upload canvas 1 2 3 0 '' sse.c=0 && g canvas --out g-canvas
            upload_path 1 1 4 0
            rm canvas/*_1001_* && echo '// 4' >sse.c && tar -czf "canvas/${path}work-1.tar.gz" sse.c
        fi
        g "$lms" --out "g-$lms"
        grep ',10,,10,' "g-$lms/grades.csv"
    done
}

test_columns_of_blackboard_and_brightspace() {
    fresh
    lms=brightspace
    upload dl 1 1 4 0 '' sse.c=4
    gradebook 1 | sed 's/,41,/,5,/' >export.csv
    g dl --gradebook export.csv
    [ "$(cells g/gradebook.csv 5-7)" = 5,100, ]
    : >none.ini
    refuses 'more than one column' g --rescore --course none.ini --gradebook export.csv
    lms=blackboard
    gradebook 1 | sed 's/100 Score/100 Letter/' >export.csv
    refuses 'not shown as a Score' g --rescore --gradebook export.csv
    printf 'Id,Name,Quiz,Bonus\nS2026,Ada,5,5\nS2027,Bo,5,5\n' >export.csv
    refuses neither g --rescore --gradebook export.csv
}

test_a_grade_that_the_kit_did_not_write_stays() {
    fresh
    upload dl 1 1 4 0 '' sse.c=0
    gradebook 1 | sed 's/,41,/,41,80.00/' >export.csv
    g dl --gradebook export.csv | grep -e --replace-grades
    cmp export.csv g/gradebook.csv
    grep 'keeps 80.00' g/changes.txt
    g dl --gradebook export.csv --replace-grades
    [ "$(cells g/gradebook.csv 6)" = 0 ]
}

test_marks_from_people() {
    fresh
    long=$(printf 'Lab 1 on the %050d' 0)
    printf '; %0300d\n[assignment %s]\nlessons = 4\nwritten = 5 ; %0300d\ndue = 4 Oct 2020\nweight = 1\n' 0 "$long" 0 >course.ini
    printf '[assignment Lab 2]\nlessons = 7\nweight = 3\n[lesson 7]\nthreshold = 2.5\n' >>course.ini
    for who in José Bo Cy Di; do
        mkdir -p "dl/$who"
        echo '// 4' | tee "dl/$who/sse.c" >"dl/$who/openmp.c"
    done
    printf 'Student,Item,Score,Comment\n%b,%s written,4,well argued\n' 'Jose\xcc\x81' "$long" >overrides.csv
    printf 'José,Lab 2,+2,\nBo,%s,EX,\nCy,Lab 2,85,\nAbsent,Lab 2,1,\n' "$long" >>overrides.csv
    g dl --assignment all | grep "overrides.csv:6: no student is called 'Absent'"
    note_on 'José,10,10,4,14,,'
    sed -i /^Absent/d overrides.csv
    g --rescore
    head -n 1 g/grades.csv | grep -F "$long written,$long,"
    note_on 'José,10,10,4,14,12,113.33,.*well argued'
    note_on 'Bo,10,10,,EX,10,100,'
    note_on 'Cy,10,10,,,,,.*85 of 10 points: is that meant'
    note_on 'Di,10,10,,,10,,.*no mark'
    grep 'well argued' g/students/José/feedback.html
}

test_changed_points_reach_old_and_new_verdicts_alike() {
    fresh
    upload dl 1 1 4 0 '' sse.c=2
    g dl
    printf '[lesson 4]\npoints = 20\n' >>course.ini
    upload dl 1 2 4 0 '' sse.c=2
    g dl --assignment 'Lab 1'
    [ "$(cut -d , -f 2 g/grades.csv | xargs)" = 'lesson4 14 14' ]
}

test_damaged_files_touch_one_row() {
    fresh
    upload dl 1 1 4 0 '' sse.c=4
    upload dl 1 2 4 0 '' sse.c=2
    g dl
    cp g/grades.csv whole
    for file in g/attempts/bergac*/lesson4-*.json g/students/bergac*/student.json g/scores.json g/run.json; do : >"$file"; done
    g --rescore | grep 'not been judged. Give its download again'
    note_on bergabalba,10,
    g dl --assignment 'Lab 1'
    cmp whole g/grades.csv
    for file in g/downloads/*.json; do : >"$file"; done
    refuses 'is damaged: remove it' g --rescore
}

test_copies_are_noted_and_change_no_grade() {
    fresh
    mkdir -p dl/{a,b,c,d,e}
    solution=$root/solutions/04-sse/sse.c other=$root/tests/styles/04-sse/sse.c
    { echo '// 4' && sed 's/^ *//; s/ = /=/; s|;$|; /* mine */\r|' "$solution"; } >dl/a/sse.c
    { echo '// 4' && cat "$other"; } >dl/b/sse.c
    { echo '// 2' && sed 's/^ */\t/' "$other"; } >dl/c/sse.c
    { echo '// 4' && cat "$other" && echo 'int more;'; } >dl/d/sse.c
    for who in d e; do { echo '// 4' && cat "$root/solutions/07-openmp/openmp.c"; } >"dl/$who/openmp.c"; done
    "$grader" dl --out g --assignment all --no-solutions --solutions "$root/solutions"
    note_on "a,10,.*same code as the kit's solution"
    note_on 'b,10,.*same code as c'
    note_on 'c,7,.*same code as b'
    not grep '^[de],.*same code' g/grades.csv
    not grep -r 'same code' g/students
    cmp "$solution" g/similarity/04-sse/flopkit-solution/sse.c
}

test_nothing_of_the_users_is_overwritten() {
    fresh
    upload dl 1 1 4 0 '' sse.c=4
    mkdir mine
    echo precious >mine/summary.html
    refuses 'no grade folder' g dl --out mine
    refuses 'lies in dl' g dl --out dl/grades
    [ "$(ls mine)$(ls dl)" = "summary.html${path}sse.c" ]
    g dl
    echo precious >g/students/bergabalba/04-sse/remarks.txt
    g dl --assignment 'Lab 1' --withdraw
    grep precious g/students/bergabalba/04-sse/remarks.txt
}

test_long_namesakes_stay_apart() {
    fresh
    for end in 1 2; do mkdir -p "dl/$(printf %0120d "$end")" && echo "// $((2 * end))" >"dl/$(printf %0120d "$end")/sse.c"; done
    g dl
    [ "$(cut -d , -f 2 g/grades.csv | sort | xargs)" = '10 7 lesson4' ]
}
check_all
