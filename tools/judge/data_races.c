#include "judge/data_races.h"

#include "child/symbols.h"
#include "child/toolchain.h"
#include "drivers/thread_order.h"
#include "judge/control.h"
#include "judge/crowd.h"
#include "judge/sizes.h"
#include "judge/solving.h"
#include "judge/tasks.h"
#include "verdict/margins.h"

#include <string.h>

enum { UNWATCHED_REPEATS = 3 };

/* The main variant, built in that way. It has no path if the student's code does not build so. */
static const struct program *built_for(const struct trial *trial, enum watcher watcher)
{
    struct program *program = allocate(1, sizeof *program);
    *program =
        (struct program){.runner = "", .watcher = watcher, .variant = trial->threaded.variant};
    build_programs(&trial->space, &program, 1);
    return program;
}

static struct series *cases_for_races(struct trial *trial, const struct program *program)
{
    struct series *series = series_new(trial, program->variant, FK_SMALL, "threads");
    series->for_races = true;
    return series;
}

static bool takes_safe_steps(const struct program *program)
{
    return program_calls(
        program,
        "__tsan_atomic8_load __tsan_atomic16_load __tsan_atomic32_load __tsan_atomic64_load "
        "GOMP_critical_end GOMP_critical_name_end __kmpc_end_critical omp_unset_lock");
}

/* A race may strike without a pause too, so one right run in a few will do. */
static bool can_be_right(struct trial *trial, const struct program *program, const char *settings)
{
    for (int i = 0; i < 2 * UNWATCHED_REPEATS; i++)
        if (!is_fault(
                student_first_failure(trial, program, settings, cases_for_races(trial, program))))
            return true;
    return false;
}

/* To the sanitizer, code whose accesses are all atomic or locked has no race, even if it tests a
 * value in one step and changes it in another. That shows only in the result, once threads pause in
 * between. */
static struct fault look_between_steps(struct trial *trial, const struct program *program,
                                       bool was_right)
{
    const struct fault paused =
        student_first_failure(trial, program,
                              format(PAUSE_BETWEEN_STEPS "=%s",
                                     program->threading == OWN_THREADS ? "anywhere" : "in-teams"),
                              cases_for_races(trial, program));
    if ((paused.status != STATUS_WRONG && paused.status != STATUS_CRASH) || !paused.on_case)
        return NO_FAULT;
    /* The pauses are to blame only if neither this build nor the number of threads is. */
    if (!can_be_right(trial, program, "OMP_NUM_THREADS=1 OMP_THREAD_LIMIT=1") ||
        !(was_right || can_be_right(trial, &trial->entries[0].fast, "")))
        return NO_FAULT;
    const fk_case *c = paused.on_case;
    struct fault fault = {.status = STATUS_WRONG, .variant = paused.variant, .on_case = c};
    fault.witness = SEEN_DATA_RACE;
    fault.message =
        format("There is a race between two steps that are each atomic or locked: on %s, your code "
               "fails if threads pause "
               "after such a step, and can be right if they don't. Another thread may change "
               "a value between your read and your next step. Read and change it under one lock, "
               "or in one operation, "
               "such as atomic_fetch_add or `omp atomic capture`, and go by what that returns. "
               "Repeat a compare-and-swap until it works.",
               c->label);
    return fault;
}

/* A report with lines takes longer than a glance, so it is asked for only once a race has shown. */
static struct fault with_lines(struct trial *trial, const fk_case *c, struct fault glanced)
{
    struct session_plan plan = trial->session->plan;
    plan.glance_seconds = CPU_PATIENCE;
    plan.most_cpu_seconds = 0;
    const struct fault reported =
        is_fault(student_start(trial, plan)) ? glanced : student_run(trial, c);
    return reported.witness < SEEN_DATA_RACE ? glanced : reported;
}

/* Where there are fewer rows than threads, shares are empty, or code takes another path. Returns
 * only a data race. */
static struct fault watch_more_threads_than_work(struct trial *trial, const struct program *program)
{
    enum { THREADS = 7, ROWS = 3 };
    static const double MOST_CPU_SECONDS = 0.15, UNDER_A_SECOND = 0.9;
    if (!crowd_size(trial, trial->entries) || !trial->lesson->problem->domain ||
        is_fault(student_start_small(trial,
                                     (struct session_plan){program, .threads = THREADS,
                                                           .glance_seconds = UNDER_A_SECOND,
                                                           .most_cpu_seconds = MOST_CPU_SECONDS})))
        return NO_FAULT;
    struct series *series = series_new(trial, program->variant, FK_LIMIT, "few rows");
    series->listed = (struct listed_sizes){sizes_past_constants(trial), .beside = ROWS};
    double seconds = 0;
    for (const fk_case *c; seconds < MOST_CPU_SECONDS && (c = series_next(series));) {
        const struct fault fault = student_run(trial, c);
        if (is_fault(fault))
            return fault.witness < SEEN_DATA_RACE
                       ? NO_FAULT
                       : crowd_mention(THREADS, with_lines(trial, c, fault));
        seconds += trial->session->cpu_seconds;
    }
    return NO_FAULT;
}

/* The other programs' results are verified, so here only the sanitizer is listened to. */
static struct fault run_watched(struct trial *trial, const struct program *program)
{
    TRY(student_start_small(trial, (struct session_plan){.program = program}));
    struct series *series = cases_for_races(trial, program);
    for (const fk_case *c; (c = series_next(series));)
        TRY(student_run(trial, c));
    TRY(student_close(trial));
    TRY(watch_more_threads_than_work(trial, program));
    /* Code may start its threads only on large cases. */
    const fk_case *c = series_next(series_new(trial, program->variant, FK_TIMED, "threads"));
    const struct task task = task_of(c);
    if (is_fault(student_start(trial, (struct session_plan){program, task_bytes(&task),
                                                            .glance_seconds = GLANCE_SECONDS})))
        return NO_FAULT;
    const struct fault glanced = student_run(trial, c);
    return glanced.witness < SEEN_DATA_RACE ? NO_FAULT : with_lines(trial, c, glanced);
}

/* Without the sanitizer a data race shows only if it strikes, as a result that differs between
 * runs. */
static struct fault compare_unoptimised(struct trial *trial)
{
    const struct program *program = built_for(trial, WATCH_UNOPTIMISED);
    if (!program->path ||
        is_fault(student_start_small(trial, (struct session_plan){.program = program})))
        return NO_FAULT;
    struct series *series = series_new(trial, program->variant, FK_SMALL, "threads");
    for (fk_case *c; (c = series_next(series));) {
        const void *first = NULL;
        for (int i = 0; i < UNWATCHED_REPEATS; i++) {
            if (is_fault(student_run(trial, c)))
                return NO_FAULT;
            void *output = trial->session->payload;
            if (!first)
                first = memcpy(allocate(c->output_bytes, 1), output, c->output_bytes);
            /* Right results may differ too, as sums do whose order is free. */
            if (memcmp(first, output, c->output_bytes) == 0 || case_verify(trial, c, output))
                continue;
            struct fault fault = student_wrong_output(trial, c);
            fault.witness = SEEN_DATA_RACE;
            fault.message =
                format("There is a data race: built without optimisation, your code gives "
                       "another %s from run to run, on %s. Do the threads' parts of it overlap? "
                       "If each thread needs a variable of its own, declare it inside the parallel "
                       "loop or region.",
                       trial->lesson->text.result, c->label);
            return fault;
        }
    }
    return NO_FAULT;
}

/* Returns only a data race. The sanitizer may have caused any other fault, so the other programs
 * decide on that. */
static struct fault find_data_race(struct trial *trial, bool was_right)
{
    if (*emulator()) {
        trial->data_races_unchecked = "ThreadSanitizer does not work under an emulator";
        return NO_FAULT;
    }
    const struct program *program =
        trial->threaded.path ? &trial->threaded : built_for(trial, WATCH_THREADS_OPTIMISED);
    const struct fault found = program->path ? run_watched(trial, program) : NO_FAULT;
    if (program->path && !is_fault(found))
        return takes_safe_steps(program) ? look_between_steps(trial, program, was_right) : NO_FAULT;
    session_end(&trial->session);
    const bool sanitizer_works = control_works(trial, WATCH_THREADS);
    if (sanitizer_works &&
        (found.witness == SEEN_DATA_RACE || found.witness == SEEN_DATA_RACE_ON_OUTPUT))
        return found;
    trial->data_races_unchecked =
        sanitizer_works
            ? format("your code does not %s under ThreadSanitizer", program->path ? "run" : "build")
            : "ThreadSanitizer does not work on this machine";
    return compare_unoptimised(trial);
}

/* Whether many inputs go into each value of the output, so that threads may rightly share one. */
static bool is_reduction(struct trial *trial)
{
    const fk_case *c =
        series_next(series_new(trial, trial->entries[0].variant, FK_TIMED, "threads"));
    size_t bytes = 0;
    for (int i = 0; i < FK_INPUTS; i++)
        bytes += c->input_bytes[i];
    return bytes > 8 * c->output_bytes;
}

/* The first sentence of a race's message ends with its case, and the rest is advice for a loop in
 * which each thread has its own part of the output. */
static struct fault with_other_advice(struct fault race, const char *advice)
{
    const char *ending = format("%s.", race.on_case ? race.on_case->label : "");
    const char *end = race.on_case ? strstr(race.message, ending) : NULL;
    if (end)
        race.seen = format("%.*s%s", (int)(end - race.message), race.message, ending);
    return with_advice(race, advice);
}

/* Threads also meet in the output when a store overruns a row, so the race is only mentioned. */
static struct fault beside_race(struct fault fault, struct fault race)
{
    fault.message = format("%s Another run had this fault, and either may cause the other: %s",
                           trimmed(fault.message), trimmed(with_other_advice(race, "").message));
    return fault;
}

/* Chooses between a data race and the fault that the other programs showed, if they showed one. */
static struct fault best_explanation(struct trial *trial, struct fault race, struct fault so_far)
{
    const bool on_output = race.witness == SEEN_DATA_RACE_ON_OUTPUT;
    if (makes_tasks(&trial->entries[0].fast))
        race = with_other_advice(
            race, "A task may run at any time until it is waited for. Until then, nothing else may "
                  "write what it uses, or use what it writes, except under a lock or with an "
                  "atomic. Do two tasks share a variable or a buffer, or does every thread make "
                  "the same tasks, for lack of `single`?");
    else if (on_output && so_far.status != STATUS_CRASH && is_reduction(trial))
        race = with_other_advice(
            race, "If several threads add to one element on purpose, each addition needs an atomic "
                  "or a lock, and a barrier has to come between clearing it and adding to it. If "
                  "not, does every thread run the whole loop, or do their parts overlap?");
    else if (on_output && is_fault(so_far))
        return beside_race(so_far, race);
    if (so_far.witness == SEEN_BY_SANITIZER)
        race.message = format("%s Another run had this fault, and either may cause the other: %s",
                              race.message, so_far.message);
    return race;
}

struct fault look_for_data_race(struct trial *trial, struct fault so_far)
{
    const bool has_threads =
        trial_has_threads(trial) &&
        (trial->entries[0].fast.threading != NO_THREADS || trial->threaded.threading != NO_THREADS);
    const bool is_explained =
        so_far.witness == SEEN_BY_CHECKER ||
        (is_fault(so_far) && so_far.status != STATUS_WRONG && so_far.status != STATUS_CRASH);
    if (!has_threads || is_explained)
        return so_far;
    const struct program *fast = &trial->entries[0].fast;
    struct fault fault = makes_tasks(fast) ? look_for_unwaited_task(trial) : NO_FAULT;
    if (!is_fault(fault)) {
        const struct fault race = find_data_race(trial, !is_fault(so_far));
        fault = is_fault(race) ? best_explanation(trial, race, so_far) : so_far;
    }
    session_end(&trial->session);
    return fault;
}
