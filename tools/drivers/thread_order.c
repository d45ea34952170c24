/* Linked into the program that runs under ThreadSanitizer. It does two things for the sanitizer.
 *
 * It says how OpenMP orders threads. The run-time libraries (GCC's GOMP_*, Clang's __kmpc_*) are
 * not instrumented, so a barrier or a lock of theirs is invisible. Each such call is wrapped, and
 * releases or acquires one of a few tokens. A lock with a name is its own token, the others share
 * one, and all tasks another. That may order more than the program does, which can hide a race, but
 * never invents one.
 *
 * And it makes threads take turns, so that each gets a part of a small case even on one core. */
#include "drivers/thread_order.h"

#include "drivers/any_call.h"
#include "drivers/wrap.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

void release(void *token) __asm__("__tsan_release");
void acquire(void *token) __asm__("__tsan_acquire");

/* Work is handed out, has ended, has met at a barrier, or has held a lock. */
static char handed_out, ended, met, locked;
static atomic_bool tasks_wait_for_tasks, tasks_reduce;

static _Thread_local struct {
    uint64_t called_by_library; /* a bit for each open call, the innermost lowest */
    unsigned long reads;        /* since it was last handed work */
    int safe_reads;             /* the same */
    int making_task, ending_group;
} thread;

static void nothing(void)
{
}

static void leave_barrier(void)
{
    acquire(&met);
    acquire(&ended);
}

static void begin_task(bool has_dependences)
{
    if (has_dependences)
        tasks_wait_for_tasks = true;
    thread.making_task++;
    release(&handed_out);
}

static void end_task(bool waited)
{
    thread.making_task--;
    if (waited || tasks_wait_for_tasks)
        acquire(&ended);
}

static void fence(void)
{
    release(&locked);
    acquire(&locked);
}

/* The thread that gets a loop's first piece, or runs a task that it is making, stays behind. The
 * others then run as far ahead as the code lets them. Otherwise a lock that it takes later can hide
 * a missing barrier, or it may run all of a taskloop itself. */
static void stay_behind(bool is_first)
{
    enum { MOST_TIMES = 60 };
    static atomic_int times;
    if (is_first && atomic_fetch_add_explicit(&times, 1, memory_order_relaxed) < MOST_TIMES)
        syscall(SYS_nanosleep, &(struct timespec){.tv_nsec = 2000000}, NULL);
}

__attribute__((weak)) int omp_get_num_threads(void);

enum { MOST_READS = 8, MOST_NAPS_IN_A_ROW = 200, MOST_NAPS = 1000 };
static atomic_uint reads, naps, in_first_pause;

static void nap(void)
{
    syscall(SYS_nanosleep, &(struct timespec){.tv_nsec = 200000}, NULL);
}

/* Before a thread's second read, the others end their first pause and take their next step.
 * Otherwise each could stay one step behind the other to the end, and the values would come out
 * right. */
static void let_others_catch_up(void)
{
    if (thread.safe_reads != 1 || atomic_load_explicit(&in_first_pause, memory_order_relaxed) == 0)
        return;
    atomic_fetch_add_explicit(&reads, 1, memory_order_relaxed);
    for (int i = 0;
         i < MOST_NAPS_IN_A_ROW && atomic_load_explicit(&in_first_pause, memory_order_relaxed) > 0;
         i++)
        nap();
    nap();
}

/* After an atomic read, or a locked one, this waits a while for another thread to make one too.
 * Both then act on an old value. Relaxed operations order nothing, so they hide no race from the
 * sanitizer. */
static void pause_between_steps(void)
{
    const char *where = thread.safe_reads < MOST_READS ? getenv(PAUSE_BETWEEN_STEPS) : NULL;
    if (!where ||
        (strcmp(where, "in-teams") == 0 && omp_get_num_threads && omp_get_num_threads() == 1))
        return;
    const unsigned own = atomic_fetch_add_explicit(&reads, 1, memory_order_relaxed) + 1;
    const bool is_first = thread.safe_reads++ == 0;
    const int patience = is_first ? MOST_NAPS_IN_A_ROW : 2;
    atomic_fetch_add_explicit(&in_first_pause, is_first, memory_order_relaxed);
    for (int i = 0; i < patience && atomic_load_explicit(&reads, memory_order_relaxed) == own &&
                    atomic_fetch_add_explicit(&naps, 1, memory_order_relaxed) < MOST_NAPS;
         i++)
        nap();
    atomic_fetch_sub_explicit(&in_first_pause, is_first, memory_order_relaxed);
}

#define DEALT_LOOP(name)                                                                           \
    AROUND(name, nothing(), stay_behind(*(long *)a4 == (long)a0)) // NOLINT(*-int-to-ptr)
#define TEAM(name) AROUND(name, release(&handed_out), acquire(&ended))
#define WAIT(name) AROUND(name, nothing(), acquire(&ended))
#define LOCK(name) AROUND(name, nothing(), acquire(&locked))
#define UNLOCK(name) AROUND(name, release(&locked), nothing())
#define LOCK_AT(name, lock) AROUND(name, nothing(), acquire((void *)(lock))) // NOLINT(*-int-to-ptr)
#define UNLOCK_AT(name, lock)                                                                      \
    AROUND(name, release((void *)(lock)), pause_between_steps()) // NOLINT(*-int-to-ptr)
#define FENCE(name) AROUND(name, fence(), (fence(), acquire(&ended)))
/* The second barrier keeps a quick thread from releasing its next part's work to a slow one. */
#define BARRIER(name, again) AROUND(name, release(&met), (leave_barrier(), again))

enum { GOMP_HAS_DEPENDENCES = 8 }; /* in GOMP_task's flags, its seventh argument */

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
TEAM(GOMP_teams_reg)
DEALT_LOOP(GOMP_loop_nonmonotonic_dynamic_start)
DEALT_LOOP(GOMP_loop_nonmonotonic_guided_start)
BARRIER(GOMP_barrier, real_GOMP_barrier(ALL(PASSED)))
BARRIER(GOMP_loop_end, real_GOMP_barrier(ALL(PASSED)))
BARRIER(GOMP_sections_end, real_GOMP_barrier(ALL(PASSED)))
BARRIER(GOMP_barrier_cancel, nothing())
BARRIER(GOMP_loop_end_cancel, nothing())
BARRIER(GOMP_sections_end_cancel, nothing())
BARRIER(GOMP_single_copy_start, nothing())
BARRIER(GOMP_single_copy_end, nothing())
BARRIER(GOMP_workshare_task_reduction_unregister, nothing())
AROUND(GOMP_task, begin_task(a6 &GOMP_HAS_DEPENDENCES), end_task(false))
AROUND(GOMP_taskloop, begin_task(false), end_task(true))
AROUND(GOMP_taskloop_ull, begin_task(false), end_task(true))
WAIT(GOMP_taskwait)
WAIT(GOMP_taskwait_depend)
WAIT(GOMP_taskgroup_end)
LOCK(GOMP_critical_start)
LOCK_AT(GOMP_critical_name_start, a0)
LOCK(GOMP_atomic_start)
LOCK(GOMP_ordered_start)
LOCK(GOMP_doacross_wait)
UNLOCK_AT(GOMP_critical_end, &locked)
UNLOCK_AT(GOMP_critical_name_end, a0)
UNLOCK(GOMP_atomic_end)
UNLOCK(GOMP_ordered_end)
UNLOCK(GOMP_doacross_post)

TEAM(__kmpc_fork_call)
TEAM(__kmpc_fork_teams)
BARRIER(__kmpc_barrier, real___kmpc_barrier(ALL(PASSED)))
BARRIER(__kmpc_cancel_barrier, nothing())
AROUND(__kmpc_copyprivate, (release(&met), release(&handed_out)), leave_barrier())
AROUND(__kmpc_omp_task, begin_task(false), end_task(false))
AROUND(__kmpc_omp_task_with_deps, begin_task(true), end_task(false))
AROUND(__kmpc_taskloop, begin_task(false), end_task(true))
WAIT(__kmpc_omp_task_alloc) /* it reuses the memory of tasks that have ended */
WAIT(__kmpc_omp_taskwait)
WAIT(__kmpc_omp_wait_deps)
WAIT(__kmpc_omp_taskwait_deps_51)
/* Clang's library combines a reduction over tasks before this call returns. */
AROUND(__kmpc_end_taskgroup, thread.ending_group++, (thread.ending_group--, acquire(&ended)))
AROUND(__kmpc_taskred_init, tasks_reduce = true, nothing())
AROUND(__kmpc_taskred_modifier_init, tasks_reduce = true, nothing())
AROUND(__kmpc_task_reduction_modifier_fini, thread.ending_group++,
       (thread.ending_group--, acquire(&ended)))
LOCK_AT(__kmpc_critical, a2)
LOCK_AT(__kmpc_critical_with_hint, a2)
LOCK(__kmpc_ordered)
LOCK(__kmpc_doacross_wait)
UNLOCK_AT(__kmpc_end_critical, a2)
UNLOCK(__kmpc_end_ordered)
UNLOCK(__kmpc_doacross_post)
FENCE(__kmpc_reduce)
FENCE(__kmpc_reduce_nowait)
FENCE(__kmpc_end_reduce)
FENCE(__kmpc_end_reduce_nowait)
FENCE(__kmpc_flush)

LOCK_AT(omp_set_lock, a0)
LOCK_AT(omp_test_lock, a0)
LOCK_AT(omp_set_nest_lock, a0)
LOCK_AT(omp_test_nest_lock, a0)
UNLOCK_AT(omp_unset_lock, a0)
UNLOCK_AT(omp_unset_nest_lock, a0)
FENCE(__tsan_atomic_thread_fence) /* `omp flush` with GCC; the sanitizer ignores fences */

/* The compiler puts calls to the following in the student's code. */
#define HOOK(name, ...)                                                                            \
    void real_##name(__VA_ARGS__) __asm__("__real___tsan_" #name);                                 \
    void spy_##name(__VA_ARGS__) __asm__("__wrap___tsan_" #name);                                  \
    void spy_##name(__VA_ARGS__)

extern const char program_start[] __asm__("__executable_start"), program_end[] __asm__("etext");

/* A function that is called from outside the program is a parallel region's body, or a task's. */
HOOK(func_entry, const char *caller)
{
    const bool by_library =
        (uintptr_t)caller < (uintptr_t)program_start || (uintptr_t)caller > (uintptr_t)program_end;
    thread.called_by_library = thread.called_by_library << 1 | by_library;
    if (by_library) {
        acquire(&handed_out);
        if (tasks_wait_for_tasks || (tasks_reduce && thread.ending_group))
            acquire(&ended);
        stay_behind(thread.making_task);
        thread.safe_reads = 0;
    }
    if (by_library && thread.reads > 1 << 12)
        thread.reads = 0;
    real_func_entry(caller);
}

HOOK(func_exit, void)
{
    if (thread.called_by_library & 1) {
        release(&ended);
        if (thread.making_task) /* it may have copied the task's variables */
            release(&handed_out);
    }
    thread.called_by_library >>= 1;
    real_func_exit();
}

/* A thread naps at its 1st, 4th, 16th... read, which costs little at any size of case. */
static void take_turns(void)
{
    const unsigned long reads = ++thread.reads;
    if ((reads & (reads - 1)) == 0 && reads & 0x55555555)
        syscall(SYS_nanosleep, &(struct timespec){.tv_nsec = 50000}, NULL);
}

/* This must end in a jump, so that the sanitizer sees the student's line as its caller. */
HOOK(read4, void *address)
{
    take_turns();
    real_read4(address);
}

#define ATOMIC_READ(bits)                                                                          \
    WRAP(uint##bits##_t, __tsan_atomic##bits##_load, const void *address, int order)               \
    {                                                                                              \
        let_others_catch_up();                                                                     \
        const uint##bits##_t value = real___tsan_atomic##bits##_load(address, order);              \
        pause_between_steps();                                                                     \
        return value;                                                                              \
    }

ATOMIC_READ(8)
ATOMIC_READ(16)
ATOMIC_READ(32)
ATOMIC_READ(64)

/* The sanitizer is told to pass over the C library's copies, since OpenMP's library makes some
 * under locks that it can't see. These show it the ones that the student's code makes. */
void read_range(const void *from, size_t bytes) __asm__("__tsan_read_range");
void write_range(void *to, size_t bytes) __asm__("__tsan_write_range");

static void show_copy(const char *caller, void *to, const void *from, size_t bytes)
{
    real_func_entry(caller);
    if (from)
        read_range(from, bytes);
    write_range(to, bytes);
    real_func_exit();
}

WRAP(void *, memset, void *to, int value, size_t bytes)
{
    show_copy(__builtin_return_address(0), to, NULL, bytes);
    return real_memset(to, value, bytes);
}

WRAP(void *, memcpy, void *to, const void *from, size_t bytes)
{
    show_copy(__builtin_return_address(0), to, from, bytes);
    return real_memcpy(to, from, bytes);
}

WRAP(void *, memmove, void *to, const void *from, size_t bytes)
{
    show_copy(__builtin_return_address(0), to, from, bytes);
    return real_memmove(to, from, bytes);
}
