#!/bin/bash
# Downloads as LMSs make them, and uploads as students do.
. tests/harness.sh
. "$root/tests/class.sh"

# Ann is right, in UTF-16 inside two archives. Bob is right on his second attempt. Cy is wrong.
mkdir -p ann/top/__MACOSX
sed 's/$/\r/' "$right" | iconv -t UTF-16 >"ann/top/SCALAR (1).c.txt"
echo junk >ann/top/__MACOSX/._scalar.c
echo 'My <b>answer</b>' >ann/top/answers.md
mkdir inner && tar -czf inner/work.tar.gz -C ann . && pack ann.zip inner

same_grades() {
    grade "$1" --out "$1-grades"
    [ "$(tail -n +2 "$1-grades/grades.csv" | cut -d , -f 2,3 | tr '\n' ' ')" = "10,10 10,10 0,0 " ]
    [ "$(tail -n +2 "$1-grades/grades.csv" | cut -d , -f 1 | tr '\n' '|')" = "$2" ]
    grep -q 'My &lt;b&gt;answer' "$1-grades/answers.html"
}

test_folders() {
    put ann.zip folders/ann.zip
    put "$right" folders/bob/deep/down/scalar.c
    put "$wrong" folders/bob/.git/scalar.c
    put "$wrong" folders/cy/scalar.c
    same_grades folders 'ann|bob|cy|'
    cmp folders-grades/similarity/01-scalar/bob/scalar.c "$right"
    put ann.zip wrapped/class/ann.zip
    cp -r folders/{bob,cy} wrapped/class
    pack wrapped.zip wrapped
    same_grades wrapped.zip 'ann|bob|cy|'
}

test_canvas() {
    put ann.zip canvas/ann_11_900_work.zip
    put "$wrong" canvas/bob_12_99_scalar.c
    put "$right" canvas/bob_LATE_12_901_scalar-1.c
    put "$wrong" canvas/cy_13_902_scalar.c
    echo '<html><body><p>Typed &amp; sent</p></body></html>' >canvas/cy_13_text.html
    pack canvas.zip canvas
    same_grades canvas.zip 'ann|bob|cy|'
    grep -q 'Typed &amp; sent' canvas.zip-grades/answers.html
}

test_moodle() {
    put ann.zip "moodle/Ann Ærø_731_assignsubmission_file/work.zip"
    put "$right" "moodle/Bob B_732_assignsubmission_file_/scalar.c"
    put "$wrong" "moodle/Cy C_733_assignsubmission_file_scalar.c"
    pack moodle.zip moodle
    same_grades moodle.zip 'Ann Ærø|Bob B|Cy C|'
}

attempt() {
    put "$3" "blackboard/Lab_1_$1_attempt_2026-10-$2-12-00-00_$4"
    printf 'Name: Some One (%s)\r\nAssignment: Lab 1\r\n' "$1" >"blackboard/Lab_1_$1_attempt_2026-10-$2-12-00-00.txt"
}

test_blackboard() {
    attempt a_x 01 ann.zip work.zip
    attempt b_x 01 "$wrong" SCALAR.C
    attempt b_x 02 "$right" scalar.c
    attempt cy 01 "$wrong" scalar.c
    pack blackboard.zip blackboard
    same_grades blackboard.zip 'a_x|b_x|cy|'
}

submission() {
    put "$3" "gradescope/assignment_7_export/submission_$1/$4"
    printf "submission_%s:\n  :submitters:\n  - :name: %s\n    :sid: '%s'\n    :email: %s@example.edu\n" "$1" "$2" "s$2" "$2"
    printf '  :created_at: 2026-10-0%s 12:00:00.000000000 Z\n  :history:\n  - :submitters:\n    - :name: Nobody\n' "$1"
}

test_gradescope() {
    {
        submission 1 ann ann.zip work.zip
        submission 3 bob "$right" scalar.c
        submission 2 bob "$wrong" scalar.c
        submission 4 cy "$wrong" scalar.c
    } >metadata
    cp metadata gradescope/assignment_7_export/submission_metadata.yml
    pack gradescope.zip gradescope
    same_grades gradescope.zip 'ann|bob|cy|'
}

blank_because() { [ "$(grade_of odd-grades "$1")" = '[]' ] && grep -E "^$1,.*$2" odd-grades/grades.csv; }

long_test_odd_uploads_touch_nobody_else() {
    put "$right" odd/two/scalar.c
    put "$wrong" "odd/two/scalar (1).c"
    put "$wrong" odd/kit/flopkit/lessons/01-scalar/scalar.c
    put "$right" odd/kit/flopkit/solutions/01-scalar/scalar.c
    mkdir -p odd/kit/flopkit/build odd/link odd/climbs odd/bomb odd/deep odd/cut odd/empty odd/many
    ln -s bin/flopkit odd/kit/flopkit/build/flopkit
    ln -s "$right" odd/link/scalar.c
    tar -cf odd/climbs/a.tar -P --transform 's|.*|../../scalar.c|' "$right"
    truncate -s 300M zeros
    tar -czf odd/bomb/a.tgz zeros
    rm zeros
    cp ann.zip 1.zip
    zip -q 2.zip 1.zip
    zip -q odd/deep/3.zip 2.zip
    head -c 200 ann.zip >odd/cut/a.zip
    mkdir crowd && (cd crowd && seq 20001 | xargs touch) && tar -czf odd/many/a.tgz crowd
    put "$root/lessons/01-scalar/scalar.c" odd/starter/scalar.c
    put "$right" "odd/=1+1/scalar.c"
    put "$root/tests/cases/lesson1/build_error-markup/scalar.c" "odd/<b>/scalar.c"

    grade odd --out odd-grades
    blank_because two 'both .* could be the answer'
    blank_because link 'is a link'
    blank_because climbs 'leaves its folder'
    blank_because bomb 'more than 256 MB'
    blank_because deep 'nested more than 3'
    blank_because many 'more than 20000'
    blank_because cut 'damaged'
    [ "$(status_of odd-grades kit) $(grade_of odd-grades empty) $(status_of odd-grades starter)" = 'wrong [] not_started' ]
    [ "$(grade_of odd-grades "'=1+1") $(grade_of odd-grades '<b>')" = '[10] [0]' ]
    not grep -E '<b>(bold|<|")|for <b>' odd-grades/summary.html "odd-grades/students/<b>/feedback.html"
    grep -q '&lt;b&gt;' odd-grades/summary.html
}

long_test_namesakes_stay_apart() {
    put "$right" "twins/Li Wei_1_assignsubmission_file/scalar.c"
    put "$wrong" "twins/Li Wei_2_assignsubmission_file/scalar.c"
    printf 'Student,ID,Lab (5)\n"Wei, Li",1,\n' >book.csv
    grade twins --out twins-grades --gradebook book.csv >out
    [ "$(grade_of twins-grades 'Li Wei (1)') $(grade_of twins-grades 'Li Wei (2)')" = '[10] [0]' ]
    grep 'from a namesake' out
    cmp book.csv twins-grades/gradebook.csv
    refuses 'could be' grade twins --out twins-grades --student 'Li Wei'
}

test_odd_names_take_no_longer() {
    put "$root/lessons/01-scalar/scalar.c" names/ok/scalar.c
    mkdir many-names
    (cd many-names && seq 2000 | xargs touch)
    tar -czf names/x.tgz --transform "s/\$/$(printf ' 1%.0s' $(seq 2000))/" -C many-names .
    timeout 60 "$flopkit" grade names --out names-grades --lessons 1 --no-solutions
}

test_bad_downloads() {
    refuses 'no folder or file' grade nowhere --out bad
    echo text >not.zip
    refuses 'whole archive' grade not.zip --out bad
    mkdir nobody
    refuses 'no student' grade nobody --out bad
    [ ! -e bad ]
    put "$right" mine/students/x/scalar.c
    refuses 'no grade folder' grade mine/students --out mine
}
check_all
