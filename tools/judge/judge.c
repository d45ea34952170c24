/* The steps of one verdict.
 *
 *  1. plan.c reads which checks the lesson has, and refuses a lesson.ini that is unsound.
 *  2. setup.c collects the student's files, chooses the device and the variants that fit this
 *     machine, and builds a fast program of each, and others that sanitizers watch.
 *  3. problem_test.c makes sure that the problem can tell a right result from a wrong one.
 *  4. checks/ runs the checks in order, and stops at the first that fails. Most lessons have three:
 *     - result: small cases (student.c), a look for data races (data_races.c), and then the race
 *       (rounds.c), in which the fast program takes turns with a yardstick, and is sampled;
 *     - technique: whether those samples show what the lesson teaches (technique.c), and whether a
 *       few special cases take the time that they should (probe_cases.c);
 *     - speed: whether the race reached the threshold (the library's race.c).
 *  5. This file runs what is only shown: the sweep, and a standard case.
 *  6. control.c makes sure that a fault is the student's, and not the machine's.
 *  7. record.c writes all that was seen into the verdict, and this file adds up the points.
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
#include "judge/setup.h"
#include "judge/student.h"

#include <math.h>
#include <stdio.h>

double judged_points(const struct lesson *lesson, bool correctness_only)
{
    const struct plan plan = plan_of(lesson, correctness_only);
    double points = 0;
    for (int i = 0; i < plan.count; i++)
        points += plan.points[i];
    return points;
}

static void run_checks(struct trial *trial, const struct plan *plan)
{
    struct verdict *verdict = &trial->verdict;
    verdict->check_count = plan->count;
    for (int i = 0; i < plan->count; i++) {
        verdict->checks[i] =
            (struct check){plan->checks[i]->name, "", STATUS_SKIPPED, 0, plan->points[i]};
        trial->judges_technique |= plan->checks[i]->judges_technique;
    }
    for (int i = 0; i < plan->count && !is_fault(trial->fault); i++)
        lesson_check_run(trial, plan->checks[i], &verdict->checks[i]);
    /* Work is known to be right only if every check that is not about time has passed. */
    for (int i = 0; i < plan->count; i++)
        if (!plan->checks[i]->timed && verdict->checks[i].status != STATUS_PASS)
            json_object_del(verdict->evidence, SPEED_NEEDS);
}

/* These earn nothing, but a wrong result in one of them is as wrong as any other. */
static void run_shown_timings(struct trial *trial)
{
    const struct fault before = trial->fault;
    /* Plain code on the CPU is swept too: its table shows what the technique is there to cure. */
    const bool has_technique = before.status != STATUS_TECHNIQUE;
    if (trial->lesson->problem->sweep_case && trial->entries[0].timing &&
        (has_technique || !trial->on_device) && !trial->options.correctness_only &&
        !sweep_entry(trial, trial->entries))
        return;
    for (int i = 0; has_technique && trial->options.benchmark && i < trial->entry_count; i++) {
        struct entry *entry = &trial->entries[i];
        if (entry->timing && *entry->variant->ladder &&
            !benchmark_entry(trial, entry, trial->options.benchmark))
            return;
    }
    trial->fault = before;
}

/* The build that failed, if one did, so that it can be run by hand and under a debugger. */
static void keep_program(struct trial *trial)
{
    const struct program *program = &trial->entries[0].fast;
    for (int i = 0; i < trial->entry_count && is_broken(trial->fault.status); i++)
        if (trial->entries[i].variant == trial->last_variant)
            program = &trial->entries[i].fast;
    struct program readable = {
        .runner = "", .watcher = WATCH_DEBUGGER, .variant = program->variant};
    if (trial->options.keep_case && program->path)
        build_programs(&trial->space, &(struct program *){&readable}, 1);
    program = readable.path ? &readable : program;
    const char *kept = program->path ? trial_keep(trial, "program", "program") : NULL;
    if (kept && !copy_file(program->path, kept))
        json_object_del(trial->verdict.files, "program");
}

/* And the case that it failed on: as arguments if the problem can give them, or else as a file. */
static void keep_case(struct trial *trial)
{
    const fk_problem *problem = trial->lesson->problem;
    if (problem->arguments && is_broken(trial->fault.status)) {
        hook_enter(problem, "arguments");
        json_object_set_new(trial->verdict.evidence, "last_scene",
                            text_or_null(problem->arguments(&trial->last_case)));
        hook_leave();
    } else if (!problem->arguments && trial->options.keep_case) {
        const char *path = trial_keep(trial, "case", "case");
        if (path && !session_save_case(&trial->last_case, path))
            json_object_del(trial->verdict.files, "case");
    }
}

static void add_up_points(struct trial *trial)
{
    struct verdict *verdict = &trial->verdict;
    verdict->status = trial->fault.status;
    /* A fault in the result costs every point, whichever check came upon it. */
    const bool broken = is_broken(verdict->status);
    for (int i = 0; i < verdict->check_count; i++) {
        struct check *check = &verdict->checks[i];
        check->score = broken ? 0 : check->score;
        if (check->status == STATUS_SKIPPED && is_undecided(verdict->status))
            check->score = NAN;
        verdict->score += check->score;
        verdict->max_score += check->max_score;
        if (check->status == STATUS_PASS)
            verdict->message = check->message;
    }
    if (verdict->status != STATUS_PASS)
        verdict->message = trial->fault.message;
    if (is_undecided(verdict->status))
        verdict->score = NAN;
}

struct verdict judge_lesson(const struct lesson *lesson, struct trial_options options)
{
    const struct plan plan = plan_of(lesson, options.correctness_only);
    if (options.keep)
        remove(join_path(options.keep, "diff.png"));
    struct trial *trial = allocate(1, sizeof *trial);
    trial_begin(trial, lesson, options);
    if (lesson->driver.runs_cases)
        problem_test(trial);
    run_checks(trial, &plan);

    if (!is_broken(trial->fault.status))
        run_shown_timings(trial);
    control_assign_blame(trial);
    if (trial->last_variant)
        keep_case(trial);
    if (trial->has_portrait && is_broken(trial->fault.status))
        json_object_del(trial->verdict.files, "picture");
    if (!options.sandbox)
        keep_program(trial);

    record_trial(trial);
    add_up_points(trial);
    trial_end(trial);
    return trial->verdict;
}
