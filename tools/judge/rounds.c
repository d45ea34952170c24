#include "judge/rounds.h"

#include "child/session.h"
#include "judge/diagnosis.h"
#include "judge/probe.h"
#include "judge/probe_cases.h"
#include "judge/solving.h"
#include "judge/technique.h"
#include "verdict/margins.h"

#include <math.h>

enum { ROUNDS_WITHOUT_THRESHOLD = 3 };

static const double RACE_SECONDS = 8;        /* after which no new round starts */
static const double SAMPLING_SECONDS = 8;    /* for more samples, after the race */
static const double MOST_PLAIN_FLOPS = 5e9;  /* of a whole case that the plain code is gauged on */
static const double NEEDS_NO_WARM_UP = 0.25; /* seconds of a run */

fk_lap run_lap(const struct rounds *rounds, const struct baseline *baseline, enum lap_length length)
{
    if (!baseline)
        return (fk_lap){NAN, .quiet = false};
    const fk_case loaded = session_load(rounds->trial->session, &rounds->series->current);
    const fk_lap lap = baseline->run(
        &(struct lap_plan){rounds->trial, &loaded, trial_cores(rounds->trial, rounds->variant),
                           rounds->timing->lanes, .fma = true, .length = length});
    if (trial_uses_cpu_time(rounds->trial, rounds->variant) && lap.cpu_share > 0)
        return (fk_lap){lap.rate / lap.cpu_share, .quiet = true};
    return lap;
}

/* Notes the run that the session has just made. */
static void note_run(struct rounds *rounds, const fk_case *c)
{
    const struct session *session = rounds->trial->session;
    struct timing *timing = rounds->timing;
    const int at = timing->race.count;
    const bool by_cpu =
        trial_uses_cpu_time(rounds->trial, rounds->variant) && session->cpu_seconds > 0;
    rounds->seconds[at] = by_cpu ? session->cpu_seconds : session->seconds;
    for (enum work_unit unit = 0; unit < UNIT_COUNT; unit++) {
        rounds->rates[unit][at] = case_work(c, unit) / rounds->seconds[at];
        rounds->kernel_rates[unit][at] = case_work(c, unit) / session->kernel_seconds;
    }
    rounds->kernel_seconds[at] = session->kernel_seconds;
    const fk_case before = timing->last_case;
    timing->last_case = *c;
    fk_note_error(&timing->last_case, before.error.size, before.error.allowed);
    timing->prepare_seconds = session->prepare_seconds;
    timing->unit = case_unit(c);
    timing->work += case_work(c, timing->unit);
    timing->lanes = (int)fmax(timing->lanes, evidence_lanes(&timing->evidence));
}

static fk_lap students_lap(const struct rounds *rounds, enum work_unit unit)
{
    const int at = rounds->timing->race.count;
    const bool shared = rounds->baseline && gpu_is_shared(rounds->trial);
    if (rounds->variant->clock == CLOCK_KERNEL)
        return (fk_lap){rounds->kernel_rates[unit][at], .quiet = !shared};
    const bool quiet =
        rounds->trial->session->quiet || trial_uses_cpu_time(rounds->trial, rounds->variant);
    return (fk_lap){rounds->rates[unit][at], .quiet = quiet && !shared};
}

/* Whether its CPU time alone puts the code far below the threshold, so that no waiting is to blame.
 */
static bool is_slow_at_any_load(const struct rounds *rounds, const fk_round *round)
{
    const struct trial *trial = rounds->trial;
    const struct session *session = trial->session;
    const double busy_share =
        session->cpu_seconds / (session->seconds * trial_cores(trial, rounds->variant));
    return rounds->baseline && !trial_on_gpu(trial) &&
           round->code.rate / busy_share < FAR_TOO_SLOW * rounds->timing->race.threshold *
                                               fmax(round->before.rate, round->after.rate);
}

struct fault run_round(struct rounds *rounds)
{
    struct trial *trial = rounds->trial;
    const struct baseline *baseline = rounds->baseline;
    fk_case *c = &rounds->series->current;
    fk_round round = {.before = run_lap(rounds, baseline, LAP_FULL)};
    TRY(diagnose_run(trial, c, student_run(trial, c)));
    if (!case_verify(trial, c, trial->session->payload) && rounds->variant->role == ROLE_JUDGED)
        return student_wrong_output(trial, c);
    note_run(rounds, c);
    round.after = run_lap(rounds, baseline, LAP_FULL);

    const enum work_unit unit = baseline ? baseline_unit(baseline, c) : case_unit(c);
    if (baseline && isnan(case_work(c, unit)))
        die("%s: baseline %s needs a count of %s, and the cases of problems/%s have none",
            trial->lesson->ini, baseline->name, unit == IN_FLOPS ? "flops" : "bytes",
            trial->lesson->problem->name);
    if (baseline) {
        round.before = baseline_rate(baseline, c, round.before);
        round.after = baseline_rate(baseline, c, round.after);
    }
    round.code = students_lap(rounds, unit);
    /* A CPU device has more threads than cores, which keep each other waiting as another program
     * would. */
    const bool is_far_too_slow = is_slow_at_any_load(rounds, &round);
    round.code.quiet |= is_far_too_slow && trial->on_device;
    rounds->is_hopeless =
        is_far_too_slow && trial->most_work > 0 && trial->session->seconds > NEEDS_NO_WARM_UP;
    fk_race_add(&rounds->timing->race, round);
    return NO_FAULT;
}

void forget_rounds(struct timing *timing)
{
    evidence_restart(&timing->evidence);
    timing->race.count = 0;
    timing->work = 0;
}

double gauge_plain(const struct rounds *rounds, int laps)
{
    const struct baseline *plain = baseline_with_role(rounds->trial->lesson, BASELINE_PLAIN);
    if (plain && plain->unit == IN_CASES && !rounds->trial->lesson->problem->shorten &&
        rounds->series->current.flops > MOST_PLAIN_FLOPS)
        return NAN;
    const double deadline = unpaused_seconds() + GAUGE_SECONDS;
    double best = NAN;
    for (int i = 0; plain && i < laps && unpaused_seconds() < deadline; i++) {
        /* The technique holds CPU time against this rate, so waiting for a CPU must not lower it.
         */
        const fk_lap lap =
            baseline_rate(plain, &rounds->series->current, run_lap(rounds, plain, LAP_BRIEF));
        best = fmax(best,
                    lap.cpu_share > 0 && lap.cpu_share < 1 ? lap.rate / lap.cpu_share : lap.rate);
    }
    return best;
}

static struct technique technique_so_far(const struct rounds *rounds)
{
    struct timing *timing = rounds->timing;
    if (isnan(timing->plain_rate) && technique_needs_plain_rate(rounds->variant, timing))
        timing->plain_rate = gauge_plain(rounds, 1);
    return rounds->trial->judges_technique ? judge_technique(rounds->trial, rounds->variant, timing)
                                           : TECHNIQUE_MET;
}

static bool needs_more(struct rounds *rounds, bool last)
{
    struct timing *timing = rounds->timing;
    const struct technique technique = technique_so_far(rounds);
    timing->outcome = rounds->is_hopeless ? FK_RACE_MISSED : fk_race_state(&timing->race, last);
    const bool missed = (technique.settled && technique.status == STATUS_TECHNIQUE) ||
                        probe_cases_fault(rounds->entry, timing);
    timing->has_missed = missed || timing->outcome == FK_RACE_MISSED;
    if (last || ((missed || (rounds->is_hopeless && technique.settled)) && timing->race.count))
        return false;
    if (timing->race.count < (rounds->trial->emulated ? 1 : ROUNDS_WITHOUT_THRESHOLD))
        return true;
    return rounds->series->kind == FK_TIMED &&
           (!technique.settled || (rounds->baseline && timing->outcome == FK_RACE_OPEN));
}

static void take_medians(struct rounds *rounds)
{
    struct timing *timing = rounds->timing;
    const size_t count = (size_t)timing->race.count;
    timing->seconds = fk_summarise(rounds->seconds, count).median;
    timing->kernel_seconds = fk_summarise(rounds->kernel_seconds, count).median;
    for (int unit = 0; unit < UNIT_COUNT; unit++) {
        timing->rates[unit] = fk_summarise(rounds->rates[unit], count).median;
        if (timing->evidence.kernel_seconds > 0)
            timing->kernel_rates[unit] = fk_summarise(rounds->kernel_rates[unit], count).median;
    }
}

/* A case that is small enough for slow code is over too soon for fast code to show its rate. Fast
 * code therefore gets up to 8 times the work, once the plain code has been timed on the small case.
 */
static struct fault grow_case(struct rounds *rounds)
{
    struct series *series = rounds->series;
    if (series->kind != FK_TIMED || !(rounds->seconds[0] < rounds->variant->least_seconds))
        return NO_FAULT;
    if (!rounds->trial->options.correctness_only)
        rounds->timing->plain_rate = gauge_plain(rounds, 1);
    series_grow(series, rounds->seconds[0], rounds->variant->least_seconds);
    forget_rounds(rounds->timing);
    series_next(series);
    return run_round(rounds);
}

/* On a busy machine the judge seldom gets a CPU during a short run, so a whole race may leave it
 * with too few samples. The code then runs on, outside the race. */
static struct fault sample_more(struct rounds *rounds)
{
    const double deadline = unpaused_seconds() + SAMPLING_SECONDS;
    fk_case *c = &rounds->series->current;
    for (;;) {
        const struct technique technique = technique_so_far(rounds);
        if (technique.settled || technique.status != STATUS_UNMEASURABLE || c->kind != FK_TIMED ||
            unpaused_seconds() > deadline)
            return NO_FAULT;
        TRY(student_solve(rounds->trial, series_next(rounds->series)));
        rounds->timing->work += case_work(c, rounds->timing->unit);
    }
}

struct fault run_race(struct rounds *rounds, const struct program *program, const char *device)
{
    struct trial *trial = rounds->trial;
    struct timing *timing = rounds->timing;
    const struct task task = task_of(series_next(rounds->series));
    const struct session_plan plan = {program, task_bytes(&task) + MAX_CASE_BYTES,
                                      .evidence = &timing->evidence, .device = device};
    /* The first run pays for page faults, new threads and a device's compiler, so it does not race.
     * Hopelessly slow code gains nothing from a warm-up, and its first run counts. */
    const struct baseline *baseline = rounds->baseline;
    rounds->baseline = trial->most_work > 0 ? baseline : NULL;
    TRY(student_start(trial, plan));
    TRY(run_round(rounds));
    TRY(grow_case(rounds));
    if (trial->on_device || rounds->seconds[0] <= NEEDS_NO_WARM_UP)
        forget_rounds(timing);
    rounds->baseline = baseline;

    const double deadline = unpaused_seconds() + RACE_SECONDS;
    while (needs_more(rounds, timing->race.count == FK_MAX_ROUNDS ||
                                  (unpaused_seconds() > deadline && timing->race.count > 3))) {
        series_next(rounds->series);
        TRY(run_round(rounds));
    }
    TRY(sample_more(rounds));
    take_medians(rounds);
    if (baseline && trial_uses_cpu_time(trial, rounds->variant) &&
        timing->outcome != FK_RACE_REACHED && timing->outcome != FK_RACE_MISSED)
        timing->outcome = fk_race_ratio(&timing->race, NULL) >= timing->race.threshold
                              ? FK_RACE_REACHED
                              : FK_RACE_MISSED;
    return NO_FAULT;
}
