/* The steps of one verdict.
 *
 *  1. plan.c reads which checks the lesson has, and refuses a lesson.ini that is unsound.
 *  2. setup.c collects the student's files, chooses the device and the variants that fit this
 *     machine, and builds a fast program of each, and others that sanitizers watch.
 *  3. problem_test.c makes sure that the problem can tell a right result from a wrong one.
 *  4. checks/ runs the checks in order, and stops at the first that fails. Most lessons have three:
 *     - result: small cases (solving.c), a look for data races (data_races.c), and then the race
 *       (rounds.c), in which the fast program takes turns with a yardstick, and is sampled. Last
 *       come cases at the limits of the domain (limits.c). diagnosis.c looks for a fault's cause;
 *     - technique: whether those samples show what the lesson teaches (technique.c), and whether a
 *       few special cases take the time that they should (probe_cases.c);
 *     - speed: whether the race (the library's race.c) reached the threshold (score.c).
 *  5. This file runs what is only shown: the sweep, and a standard case.
 *  6. control.c makes sure that a fault is the student's, and not the machine's.
 *  7. work.c makes sure that a right answer does more than the starter.
 *  8. record.c writes all that was seen into the verdict, and score.c works out the points.
 *
 * From step 2 on, the trial has a place in the machine's queue, and is timed in its turn (turns.h).
 *
 * Three kinds of process take part. The judge keeps the seed, the clock, the inputs and the
 * reference. The student's code runs in a child (child/session.c), which shares one block of memory
 * with the judge, and is stopped between requests. A device lesson has a second child, the probe,
 * which runs the device's yardsticks and holds no student's code. */
#include "judge/judge.h"

#include "common/files.h"
#include "judge/control.h"
#include "judge/hooks.h"
#include "judge/measure.h"
#include "judge/plan.h"
#include "judge/problem_test.h"
#include "judge/record.h"
#include "judge/score.h"
#include "judge/setup.h"
#include "judge/student.h"
#include "judge/work.h"

#include <stdio.h>

static void list_checks(struct trial *trial, struct plan *plan)
{
    const struct variant *variant = trial->entries[0].variant;
    trial->verdict.check_count = plan->count;
    for (int i = 0; i < plan->count; i++) {
        if (plan->checks[i]->judges_speed && variant && variant_speed_substitute(variant))
            plan->checks[i] = lesson_check_named(trial->lesson, variant_speed_substitute(variant));
        trial->verdict.checks[i] =
            (struct check){plan->checks[i]->name, "", .status = STATUS_SKIPPED};
        trial->judges_technique |= plan->checks[i]->judges_technique;
    }
}

/* Returns the outcome of the last check that ran. */
static struct fault run_checks(struct trial *trial, const struct plan *plan)
{
    struct verdict *verdict = &trial->verdict;
    struct fault outcome = NO_FAULT;
    for (int i = 0; i < plan->count && !is_fault(outcome); i++) {
        outcome = control_assign_blame(trial, lesson_check_run(trial, plan->checks[i]));
        verdict->checks[i].status = outcome.status;
        verdict->checks[i].message = outcome.message;
    }
    /* Work is known to be right only if every check that is not about time has passed. */
    for (int i = 0; i < plan->count; i++)
        if (!plan->checks[i]->timed && verdict->checks[i].status != STATUS_PASS)
            json_object_del(verdict->evidence, SPEED_NEEDS);
    return outcome;
}

static struct fault run_shown_timings(struct trial *trial, bool has_technique)
{
    /* Plain code on the CPU is swept too: its table shows what the technique is there to cure. */
    if (trial->lesson->problem->sweep_case && trial->entries[0].timing && trial->most_work == 0 &&
        (has_technique || !trial->on_device) && trial_shows_speed(trial, trial->entries[0].variant))
        TRY(sweep_entry(trial, trial->entries));
    for (int i = 0; has_technique && trial->options.benchmark && i < trial->entry_count; i++)
        if (trial->entries[i].timing && *trial->entries[i].variant->ladder)
            TRY(benchmark_entry(trial, &trial->entries[i], trial->options.benchmark));
    return NO_FAULT;
}

/* The timings that are only shown are not graded, so they may take as long as they like. But a
 * wrong result or a crash in one of them counts as it does anywhere else. */
static struct fault run_all(struct trial *trial, const struct plan *plan)
{
    const struct fault checked = run_checks(trial, plan);
    if (is_broken(checked.status))
        return checked;
    const struct fault shown = run_shown_timings(trial, checked.status != STATUS_TECHNIQUE);
    const struct fault blamed = shown.status == STATUS_WRONG || shown.status == STATUS_CRASH
                                    ? control_assign_blame(trial, shown)
                                    : NO_FAULT;
    return is_broken(blamed.status) ? blamed : checked;
}

/* Notes it if a right answer does no more than the starter. Returns the verdict's outcome. */
static struct fault hold_against_starter(struct trial *trial, struct fault so_far)
{
    if (trial->space.sources.untouched && so_far.status != STATUS_NOT_STARTED)
        return FAULT(STATUS_NOT_STARTED, "%s", still_the_starter(trial));
    const char *likeness =
        is_broken(so_far.status) ? NULL : likeness_to_starter(trial, judge_lesson);
    if (likeness) {
        json_object_set_new(trial->verdict.evidence, LIKE_THE_STARTER, text_or_null(likeness));
        json_object_del(trial->verdict.evidence, SPEED_NEEDS);
    }
    return so_far;
}

/* Keeps the build that failed, if one did, so that it can be run by hand and under a debugger. */
static void keep_program(struct trial *trial, struct fault outcome)
{
    const struct program *program = &trial->entries[0].fast;
    for (int i = 0; i < trial->entry_count; i++)
        if (trial->entries[i].variant == outcome.variant)
            program = &trial->entries[i].fast;
    struct program readable = {
        .runner = "", .watcher = WATCH_DEBUGGER, .variant = program->variant};
    if (trial->options.keep_case && program->path)
        build_programs(&trial->space, &(struct program *){&readable}, 1);
    program = readable.path ? &readable : program;
    const char *kept = program->path ? trial_kept_path(trial, "program") : NULL;
    if (kept && copy_file(program->path, kept))
        trial_add_file(trial, "program", kept);
}

/* Keeps the case that failed: as arguments if the problem can give them, or else as a file. If none
 * failed, a debugger gets a timed case. */
static void keep_case(struct trial *trial, const fk_case *c)
{
    const fk_problem *problem = trial->lesson->problem;
    if (c && c->wrong_end >= sizeof(uint32_t))
        json_object_set_new(trial->verdict.evidence, "wrong_at_byte",
                            json_integer((json_int_t)(c->wrong_end - sizeof(uint32_t))));
    if (c && problem->arguments) {
        hook_enter(problem, "arguments");
        json_object_set_new(trial->verdict.evidence, "last_scene",
                            text_or_null(problem->arguments(c)));
        hook_leave();
    } else if (!problem->arguments && trial->options.keep_case && trial->entries[0].fast.path) {
        c = c ? c : series_next(series_new(trial, trial->entries[0].variant, FK_TIMED, "timed"));
        const char *path = trial_kept_path(trial, "case");
        if (path && session_save_case(c, path))
            trial_add_file(trial, "case", path);
    }
}

static void record_outcome(struct trial *trial, struct fault outcome)
{
    trial->verdict.status = outcome.status;
    trial->verdict.message = outcome.message;
    trial_add_log(trial, outcome.log);
    trial_add_file(trial, "diff", outcome.diff);
    if (trial->has_portrait && is_broken(outcome.status))
        json_object_del(trial->verdict.files, "picture");
    keep_case(trial, outcome.on_case);
    if (outcome.on_case && outcome.status == STATUS_WRONG)
        record_error(trial, outcome.on_case);
    if (!trial->options.sandbox)
        keep_program(trial, outcome);
}

struct verdict judge_lesson(const struct lesson *lesson, struct trial_options options)
{
    struct plan plan = plan_of(lesson, options.correctness_only);
    if (options.keep)
        remove(join_path(options.keep, "diff.png"));
    struct trial *trial = allocate(1, sizeof *trial);
    const struct fault set_up = trial_begin(trial, lesson, options);
    list_checks(trial, &plan);
    if (lesson->driver.runs_cases)
        problem_test(trial);
    const struct fault outcome =
        is_fault(set_up) ? control_assign_blame(trial, set_up) : run_all(trial, &plan);
    record_outcome(trial, hold_against_starter(trial, outcome));
    record_trial(trial);
    score_verdict(&trial->verdict, lesson);
    trial_end(trial);
    return trial->verdict;
}
