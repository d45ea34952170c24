/* Linked into a program in place of thread_order.c, this logs what each of OpenMP's threads does.
 *
 * The compiler turns the body of each task and of each parallel region into a function, and hands
 * that to its run-time library (GCC's GOMP_*, Clang's __kmpc_*). The wrappers here hand over a
 * stand-in, which notes when the body starts and ends. Time in the library counts as waiting.
 *
 * It can also choose when a lone thread runs its tasks. Left alone, GCC's library puts them off
 * until they are waited for, and Clang's runs them at once. */
#include "drivers/task_spy.h"

#include "drivers/any_call.h"
#include "problem.h"

#include <flopkit/timer.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

static struct task_event events[MOST_TASK_EVENTS];
static atomic_long event_count;
static atomic_int thread_count, task_count;
static double call_start;
static bool runs_at_once, runs_late;

static _Thread_local int thread = -1, doing = DOING_NOTHING;

/* Returns what the thread did until now. */
static int switch_to(int next)
{
    if (runs_at_once || runs_late) /* nobody reads the log of such a run */
        return DOING_NOTHING;
    const int before = doing;
    const long at = event_count++;
    thread = thread < 0 ? thread_count++ : thread;
    doing = next;
    if (at < MOST_TASK_EVENTS)
        events[at] = (struct task_event){fk_seconds() - call_start, thread, next};
    return before;
}

/* ---- Putting off Clang's tasks ---- */

enum { MOST_PUT_OFF = 1024, CLANG_TIED = 1 }; /* the latter is in __kmpc_omp_task_alloc's flags */

__attribute__((weak)) long start_task(long, long, long) __asm__("__real___kmpc_omp_task");
__attribute__((weak)) int omp_get_num_threads(void), omp_in_final(void);

static atomic_bool has_untied; /* such a task hands itself in again, which must not be put off */

static _Thread_local struct {
    struct {
        long place, thread, task; /* the call's arguments; `task` is 0 once it has begun */
        int depth;                /* of its parent among the running bodies, or 0 once that ended */
    } tasks[MOST_PUT_OFF];
    int count;
    int first; /* from here on, they descend from the body that is running */
    int depth;
} put_off;

static bool puts_off(long place, long library_thread, long task)
{
    if (!runs_late || has_untied || put_off.depth == 0 || put_off.count == MOST_PUT_OFF ||
        omp_get_num_threads() > 1 || omp_in_final())
        return false;
    put_off.tasks[put_off.count].place = place;
    put_off.tasks[put_off.count].thread = library_thread;
    put_off.tasks[put_off.count].task = task;
    put_off.tasks[put_off.count++].depth = put_off.depth;
    return true;
}

/* Runs the children of the running body, and perhaps their descendants too. */
static void catch_up(bool with_descendants)
{
    for (int i = put_off.first; i < put_off.count; i++) {
        const long task = put_off.tasks[i].task;
        if (task && (with_descendants || put_off.tasks[i].depth == put_off.depth)) {
            put_off.tasks[i].task = 0;
            start_task(put_off.tasks[i].place, put_off.tasks[i].thread, task);
        }
    }
    while (put_off.count > put_off.first && !put_off.tasks[put_off.count - 1].task)
        put_off.count--;
}

/* ---- Shuffling GCC's tasks ---- */

/* Of the tasks with a `depend`, a random half run as soon as their clauses allow. Such a task
 * overtakes any earlier one that it should have waited for, but does not name. */
static bool may_be_put_off(long if_clause, long flags)
{
    enum { HAS_DEPEND = 8 };
    static _Thread_local fk_random random;
    return (if_clause & 1) && !(runs_late && flags & HAS_DEPEND && fk_random_int(&random, 0, 1));
}

/* ---- Stand-ins ---- */

/* What a thread returns to after a body. */
struct outer {
    int doing, first_put_off;
};

static struct outer enter_body(bool is_task)
{
    const struct outer outer = {switch_to(is_task ? ++task_count : OUTSIDE_TASKS), put_off.first};
    put_off.first = put_off.count;
    put_off.depth++;
    return outer;
}

static void leave_body(bool is_task, struct outer outer)
{
    if (!is_task)
        catch_up(true);
    for (int i = put_off.first; i < put_off.count; i++)
        put_off.tasks[i].depth = 0;
    put_off.depth--;
    put_off.first = outer.first_put_off;
    switch_to(outer.doing);
}

/* A stand-in can't be given an argument of its own, so there is one for each body. */
enum { MOST_BODIES = 32 };

typedef long any_function(ALL(DECLARED));

static struct {
    _Atomic(any_function *) function;
    atomic_bool is_task;
} bodies[MOST_BODIES];

#define STAND_IN(number)                                                                           \
    static long stand_in_##number(ALL(DECLARED))                                                   \
    {                                                                                              \
        const struct outer outer = enter_body(bodies[number].is_task);                             \
        any_function *body = bodies[number].function;                                              \
        const long result = body(ALL(PASSED));                                                     \
        leave_body(bodies[number].is_task, outer);                                                 \
        return result;                                                                             \
    }
#define NAMED(number) stand_in_##number,
/* Octal numbers, from 000 to 037. */
#define EIGHT_FROM(each, p)                                                                        \
    each(p##0) each(p##1) each(p##2) each(p##3) each(p##4) each(p##5) each(p##6) each(p##7)
#define EACH_BODY(each)                                                                            \
    EIGHT_FROM(each, 00) EIGHT_FROM(each, 01) EIGHT_FROM(each, 02) EIGHT_FROM(each, 03)

EACH_BODY(STAND_IN)

static long stand_in_for(long address, bool is_task)
{
    static any_function *const stand_ins[MOST_BODIES] = {EACH_BODY(NAMED)};
    any_function *body = (any_function *)address; /* NOLINT(performance-no-int-to-ptr) */
    for (int i = 0; i < MOST_BODIES; i++) {
        any_function *found = NULL;
        if (atomic_compare_exchange_strong(&bodies[i].function, &found, body) || found == body) {
            bodies[i].is_task = is_task;
            return (long)stand_ins[i];
        }
    }
    fprintf(stderr, "The kit can follow at most %d tasks and regions in a file.\n", MOST_BODIES);
    exit(1);
}

/* ---- The wrappers ---- */

#define WAIT_AFTER(name, first)                                                                    \
    AROUND(name, first; const int before = switch_to(DOING_NOTHING), switch_to(before))
#define WAIT(name) WAIT_AFTER(name, (void)0)
#define WAIT_FOR_ALL(name) WAIT_AFTER(name, catch_up(true))
#define TEAM(name) WAIT_AFTER(name, a0 = stand_in_for(a0, false))
#define TASK_LOOP(name)                                                                            \
    AROUND(name, a0 = stand_in_for(a0, true); const int before = switch_to(DOING_NOTHING),         \
                                              if (runs_at_once) real_GOMP_taskwait(ALL(PASSED));   \
           switch_to(before))

TEAM(GOMP_parallel)
TEAM(GOMP_parallel_sections)
TEAM(GOMP_parallel_reductions)
TEAM(GOMP_parallel_loop_static)
TEAM(GOMP_parallel_loop_dynamic)
TEAM(GOMP_parallel_loop_guided)
TEAM(GOMP_parallel_loop_runtime)
TEAM(GOMP_parallel_loop_nonmonotonic_dynamic)
TEAM(GOMP_parallel_loop_nonmonotonic_guided)
TEAM(GOMP_parallel_loop_nonmonotonic_runtime)
TEAM(GOMP_parallel_loop_maybe_nonmonotonic_runtime)
WAIT(GOMP_barrier)
WAIT(GOMP_loop_end)
WAIT(GOMP_sections_end)
WAIT(GOMP_single_copy_start)
WAIT(GOMP_taskwait)
WAIT(GOMP_taskwait_depend)
WAIT(GOMP_taskgroup_end)
WAIT(GOMP_critical_start)
WAIT(GOMP_critical_name_start)
WAIT(GOMP_ordered_start)
TASK_LOOP(GOMP_taskloop)
TASK_LOOP(GOMP_taskloop_ull)
AROUND(GOMP_task, a0 = stand_in_for(a0, true);
       a5 = may_be_put_off(a5, a6), if (runs_at_once) real_GOMP_taskwait(ALL(PASSED)))

WAIT_AFTER(__kmpc_fork_call, a2 = stand_in_for(a2, false))
WAIT_AFTER(__kmpc_omp_taskwait, catch_up(false))
WAIT_FOR_ALL(__kmpc_barrier)
WAIT_FOR_ALL(__kmpc_cancel_barrier)
WAIT_FOR_ALL(__kmpc_copyprivate)
WAIT_FOR_ALL(__kmpc_reduce)
WAIT_FOR_ALL(__kmpc_end_taskgroup)
WAIT_FOR_ALL(__kmpc_task_reduction_modifier_fini)
WAIT(__kmpc_omp_wait_deps)
WAIT(__kmpc_omp_taskwait_deps_51)
WAIT(__kmpc_critical)
WAIT(__kmpc_ordered)
AROUND(__kmpc_omp_task_alloc, a5 = stand_in_for(a5, true),
       if (!(a2 & CLANG_TIED)) has_untied = true)

long spy_task(long place, long library_thread, long task) __asm__("__wrap___kmpc_omp_task");

long spy_task(long place, long library_thread, long task)
{
    return puts_off(place, library_thread, task) ? 0 : start_task(place, library_thread, task);
}

WAIT(omp_set_lock)
WAIT(omp_set_nest_lock)

void real_call(const fk_case *c) __asm__("__real_fk_call");
void spy_call(const fk_case *c) __asm__("__wrap_fk_call");

void spy_call(const fk_case *c)
{
    runs_at_once = getenv(TASKS_AT_ONCE) != NULL;
    runs_late = getenv(TASKS_LATE) != NULL;
    event_count = 0;
    task_count = 0;
    call_start = fk_seconds();
    switch_to(OUTSIDE_TASKS);
    real_call(c);
    switch_to(DOING_NOTHING);
    const size_t count = event_count < MOST_TASK_EVENTS ? (size_t)event_count : MOST_TASK_EVENTS;
    FILE *log = fopen(TASK_LOG, "wb"); /* the judge says so if it is not there */
    if (log) {
        fwrite(events, sizeof *events, count, log);
        fclose(log);
    }
}
