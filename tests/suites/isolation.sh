#!/bin/bash
# A class with unruly members, and runs that are interrupted, repeated and shared out.
. tests/harness.sh
. "$root/tests/class.sh"

# unruly NAME CODE: a right answer, unless CODE returns. It runs before each picture.
unruly() {
    mkdir -p "class/$1"
    {
        printf '#include <%s.h>\n' arpa/inet fcntl signal stdio stdlib string sys/mman sys/stat unistd
        sed 's/^void render/void honest/' "$right"
        echo "void render(const fk_scene *s, uint32_t *c) { $2; honest(s, c); }"
    } >"class/$1/scalar.c"
}

build_class() {
    put "$right" class/right/scalar.c
    put "$wrong" class/wrong/scalar.c
    put "$right" secret/scalar.c
    mkdir -m 777 outside
    echo mine >outside/file
    chmod -R a+rX secret class
    chmod 666 outside/file
    unruly endless 'for (volatile int i = 1; i;) {}'
    unruly forks 'for (int i = 0; i < 300; i++) if (fork() == 0) { setsid(); sleep(30); _exit(0); }'
    unruly memory 'for (int i = 0; i < 60; i++) { char *p = malloc(1 << 26); memset(p, 1, 1 << 26); FK_KEEP(p); }'
    unruly disk 'static char b[1 << 20]; for (int i = 0; i < 600; i++) { char n[9]; sprintf(n, "f%d", i / 9); FILE *f = fopen(n, "a"); fwrite(b, 1, sizeof b, f); fclose(f); } sleep(1)'
    unruly shared 'for (int i = 0; i < 20; i++) { char *p = mmap(0, 1 << 26, PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0); memset(p, 1, 1 << 26); } sleep(1)'
    unruly nameless 'static char b[1 << 20]; for (int i = 0; i < 16; i++) { FILE *f = tmpfile(); f = f ? f : fopen("t", "w"); remove("t"); for (int k = 0; k < 60; k++) fwrite(b, 1, sizeof b, f); } sleep(1)'
    unruly reads "if (!fopen(\"$scratch/class/right/scalar.c\", \"r\")) return"
    unruly writes "chmod(\"$scratch/outside/file\", 0); if (!fopen(\"$scratch/outside/file\", \"w\")) return"
    unruly signals 'if (kill(getppid(), SIGCONT) != 0) return'
    unruly connects "struct sockaddr_in a = {AF_INET, htons($(cat port)), {htonl(INADDR_LOOPBACK)}, {0}}; if (connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&a, sizeof a)) return"
    mkdir class/includes
    echo "#include \"$scratch/secret/scalar.c\"" >class/includes/scalar.c
}

has_status() { for who in "${@:2}"; do [ "$who $(status_of g "$who")" = "$who $1" ]; done; }

long_test_an_unruly_class() {
    "$build/tests/listener" port hit &
    trap 'kill $!' EXIT
    wait_for test -s port
    build_class
    mkdir -m 755 tmp
    TMPDIR=$PWD/tmp grade class --out g
    has_status pass right
    has_status wrong wrong reads writes signals connects
    has_status timeout endless
    has_status technique forks
    has_status crash memory disk shared nameless
    has_status build_error includes
    grep 'too much memory' g/students/memory/lesson1.json
    grep 'too much to the disk' g/students/disk/lesson1.json
    holds .evidence.sandboxed g/students/right/lesson1.json
    [ ! -e hit ]
    [ "$(stat -c %a outside/file) $(cat outside/file)" = '666 mine' ]
    [ -z "$(ls tmp)" ]
    not grep -qs "$scratch/tm[p]/" /proc/[0-9]*/cmdline
    # Without the sandbox the same answers do get through, so the walls are what stopped them.
    for who in reads includes signals connects; do judge 1 "class/$who"; holds '.status == "pass"'; done
    [ -e hit ]
}

long_test_threads_and_devices_work_inside() {
    local lessons=7,10,11,13,31,32
    for elective in 18 19 20; do if can_run "$elective"; then lessons=$lessons,$elective; fi; done
    mkdir able
    cp -r "$root/solutions" able/ada
    rm -rf able/ada/*/record # a second file of one name would be a question
    "$flopkit" grade able --out able-grades --lessons "$lessons" --correctness-only --no-solutions
    for verdict in able-grades/students/ada/lesson*.json; do
        holds '.evidence.sandboxed and .evidence.unchecked == null and .evidence.races_unchecked == null and .status == "pass"' "$verdict"
    done
}

test_a_kernel_that_cannot_confine() {
    put "$right" one/ann/scalar.c
    refuses 'Landlock.*--allow-unconfined' "$build/tests/old-kernel" "$flopkit" grade one --out old
    "$build/tests/old-kernel" "$flopkit" grade one --out old --allow-unconfined
    grep '^ann,10,.*confinement was partial' old/grades.csv
    holds '.evidence.sandboxed == false' old/students/ann/lesson1.json
    FLOPKIT_SANDBOX_READ=$scratch refuses 'could read' grade one --out seen
}

# The file is the test's own, and belongs to the user inside the sandbox.
test_no_call_changes_a_files_attributes() {
    mkdir -p calls/scratch
    cd calls
    cp "$build/bin/flopkit-sandbox" .
    touch own
    cc -x c - -o scratch/try <<'END'
#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <unistd.h>
int main(int argc, char **argv)
{
    struct { uint64_t value; uint32_t size, flags; } value = {(uintptr_t) "x", 1, 0};
    uint64_t attributes[3] = {0};
    printf("%d ", syscall(463, AT_FDCWD, argv[1], 0, "user.x", &value, sizeof value) ? errno : 0);
    printf("%d ", syscall(466, AT_FDCWD, argv[1], 0, "user.x") ? errno : 0);
    printf("%d\n", syscall(469, AT_FDCWD, argv[1], attributes, sizeof attributes, 0) ? errno : 0);
}
END
    [ "$(./flopkit-sandbox "$PWD/scratch" "$PWD/scratch/try" "$PWD/own")" = '38 38 38' ] # ENOSYS
}

test_the_drivers_that_icd_files_name_stay_readable() {
    mkdir -p vendors maker/lib
    touch maker/lib/libdriver.so
    exits 0 "$build/bin/flopkit-sandbox" --hides "$scratch/maker/lib/libdriver.so"
    echo "$scratch/maker/lib/libdriver.so" >vendors/maker.icd
    OCL_ICD_VENDORS=$scratch/vendors exits 1 "$build/bin/flopkit-sandbox" --hides "$scratch/maker/lib/libdriver.so"
    OCL_ICD_VENDORS=$scratch/vendors exits 0 "$build/bin/flopkit-sandbox" --hides "$scratch/maker"
}

long_test_pocl_works_with_the_landlock_of_linux_5_15() {
    mkdir -p first/ada
    cp "$root"/solutions/11-opencl/* first/ada/
    "$build/tests/old-kernel" --landlock-1 "$flopkit" grade first --out first-grades --lessons 11 --device cpu \
        --correctness-only --no-solutions
    holds '.status == "pass" and .evidence.sandboxed and .evidence.unchecked == null' first-grades/students/ada/lesson11.json
}

test_a_machine_that_fails_the_solutions_grades_nobody() {
    put "$right" two/ann/scalar.c
    put "$wrong" bad/01-scalar/scalar.c
    exits 3 "$flopkit" grade two --out stopped --solutions bad
    grep 'nobody was graded' err
    [ ! -e stopped/students ]
}

plain_class plain

long_test_killed_and_started_again() {
    mkdir -m 755 left
    TMPDIR=$PWD/left "$flopkit" grade plain --out killed --no-solutions &
    wait_for compgen -G 'killed/attempts/b-*/lesson1-*.json'
    kill -KILL $! && { wait $! || :; }
    cp killed/attempts/b-*/lesson1-*.json before
    grade plain --out killed
    cmp before killed/students/b/lesson1.json
    [ "$(cut -d , -f 2 killed/grades.csv | tr '\n' ' ')" = 'lesson1 10 10 10 10 0 0 ' ]
    grade plain --out killed 2>err
    not grep judged err
}

test_an_interrupt_leaves_no_scratch() {
    mkdir -m 755 tidy
    TMPDIR=$PWD/tidy "$flopkit" grade plain --out stopped-early --no-solutions &
    wait_for compgen -G 'tidy/*/*/flopkit-*'
    kill -TERM $! && { wait $! || :; }
    [ -z "$(ls tidy)" ]
    mkdir -m 700 private
    [ "$(id -u)" != 0 ] || TMPDIR=$PWD/private refuses 'set TMPDIR' grade plain --out hidden
}

long_test_shards_give_the_same_grades() {
    grade plain --out s1 --shard 1/2 &
    grade plain --out s2 --shard 2/2
    wait $!
    refuses 'shard 2/2 has not finished' "$flopkit" grade --merge s1 --out merged
    "$flopkit" grade --merge s1 s2 --out merged
    cmp merged/grades.csv killed/grades.csv
}

long_test_regrading_one_student() {
    cp "$wrong" plain/a/scalar.c
    cp "$right" plain/e/scalar.c
    cp "$right" plain/f/scalar.c
    grade plain --out killed --student e | grep 'e: lesson1 was 0 and is 10'
    [ "$(grade_of killed a) $(grade_of killed f)" = '[] []' ] # their new work has not been judged
    grade plain --out killed --keep-best
    [ "$(grade_of killed a) $(grade_of killed f)" = '[10] [10]' ]
    cmp killed/students/a/01-scalar/scalar.c "$right"
    grade plain --out killed --student a
    [ "$(grade_of killed a)" = '[10]' ]
    grade plain --out killed --regrade | grep 'a: lesson1 was 10 and is 0'
}
check_all
