#include "judge/tasks.h"

#include "child/symbols.h"
#include "child/toolchain.h"
#include "common/files.h"
#include "drivers/task_spy.h"
#include "judge/shared_scalars.h"
#include "judge/solving.h"

#include <errno.h>
#include <string.h>

bool makes_tasks(const struct program *program)
{
    return program_calls(program,
                         "GOMP_task GOMP_taskloop GOMP_taskloop_ull __kmpc_omp_task_alloc");
}

/* Flags are split at blanks, which the kit's path may have. So the files are copied to the build.
 */
struct fault build_with_task_spy(const struct trial *trial, enum watcher watcher,
                                 struct program *program)
{
    static const char *const names[] = {"task_spy.o", "task_spy.wrap"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *path = join_path(trial->space.folder, names[i]);
        remove_tree(path); /* code that has run here may have left anything in its place */
        if (!copy_file(driver_file(trial->lesson, names[i]), path))
            die("can't write %s: %s", path, strerror(errno));
    }
    struct variant *spied = allocate(1, sizeof *spied);
    *spied = *trial->entries[0].variant;
    spied->cflags = format("%s -w -Wl,--no-as-needed task_spy.o @task_spy.wrap", spied->cflags);
    *program = (struct program){.runner = "", .watcher = watcher, .variant = spied};
    const struct build_result built = build_programs(&trial->space, &program, 1);
    return watcher == WATCH_NOTHING ? built.fault : built.watched_fault;
}

/* See shared_scalars.h. If the changed file does not build, as before GCC 12, the file itself is
 * used. */
static void build_with_true_sharing(const struct trial *trial, struct program *program)
{
    const char *path = join_path(trial->space.folder, TASK_DUMP);
    remove_tree(path);
    build_with_task_spy(trial, WATCH_TASKS, program);
    const char *dump = program->path && is_file(path) ? read_file(path, 1 << 24, NULL) : NULL;
    if (!dump || trial->space.sources.texts.count != 1)
        return;
    struct workspace space = trial->space;
    const char *text = space.sources.texts.items[0], *changed = with_true_sharing(text, dump);
    space.sources.texts = (struct words){0};
    words_add(&space.sources.texts, changed);
    if (equal(changed, text))
        return;
    build_programs(&space, &program, 1);
    if (!program->path)
        build_programs(&trial->space, &program, 1);
}

/* Runs the small cases on one thread, up to the first that fails. */
static struct fault first_failure(struct trial *trial, const struct program *program,
                                  const char *schedule)
{
    return student_first_failure(trial, program, format("OMP_NUM_THREADS=1 %s=1", schedule),
                                 series_new(trial, program->variant, FK_SMALL, "tasks"));
}

/* A timeout proves nothing: code may wait for a flag that a task sets, and count on more threads.
 */
struct fault look_for_unwaited_task(struct trial *trial)
{
    struct program *program = allocate(1, sizeof *program);
    build_with_true_sharing(trial, program);
    const struct fault late = program->path ? first_failure(trial, program, TASKS_LATE) : NO_FAULT;
    if ((late.status != STATUS_WRONG && late.status != STATUS_CRASH) || !late.on_case ||
        is_fault(first_failure(trial, program, TASKS_AT_ONCE)))
        return NO_FAULT;
    struct fault fault = FAULT(
        STATUS_WRONG,
        "There is a data race: a task is not waited for. On one thread the %s is right if each "
        "task runs as soon as it is made. If each runs as late as OpenMP allows, your code %s on "
        "%s. Put a `taskwait` before the code that uses a task's result, or changes what the task "
        "uses. It waits only for the present task's own children, so each level needs one. A "
        "variable that changes from task to task has to be `firstprivate`. Where `depend` orders "
        "tasks, each has to name all that it uses.",
        trial->lesson->text.result, late.status == STATUS_CRASH ? "crashes" : "is wrong",
        late.on_case->label);
    fault.witness = SEEN_DATA_RACE;
    fault.variant = trial->entries[0].variant;
    fault.on_case = late.on_case;
    return fault;
}
