#include "judge/checks/speed.h"

#include "judge/advice.h"
#include "judge/baseline.h"
#include "judge/checks/gpu_fit.h"
#include "judge/record.h"
#include "judge/scaling.h"
#include "judge/technique.h"

#include <math.h>
#include <string.h>

/* A baseline that code can't be expected to pass is spoken of in percent. */
static bool is_a_limit(const struct baseline *baseline)
{
    return baseline->role == BASELINE_PEAK || baseline->role == BASELINE_MEMORY;
}

static const char *ratio_against(double ratio, const struct baseline *baseline)
{
    return is_a_limit(baseline) ? format("%.0f%%", 100 * ratio)
                                : format("%.*fx", ratio < 10 ? 2 : 0, ratio);
}

/* Rounding must not put code that is short of a mark on it. */
static const char *speed_against(double ratio, double mark, const struct baseline *baseline)
{
    const char *figure = ratio_against(ratio, baseline);
    if (ratio < mark && equal(figure, ratio_against(mark, baseline)))
        figure = format("just under %s", figure);
    return format("%s %s%s", figure, is_a_limit(baseline) ? "of " : "", baseline->title);
}

/* What the evidence says of where the time went. */
static const char *observation(const struct trial *trial, const struct entry *entry)
{
    const struct timing *timing = entry->timing;
    const struct evidence *evidence = &timing->evidence;
    const int cores = trial_cores(trial, entry->variant);
    if (trial->on_device && entry->variant->clock == CLOCK_KERNEL)
        return "";
    if (trial->on_device)
        return format("Kernels took %.0f%% of the time and transfers %.0f%%. ",
                      100 * evidence->kernel_seconds / evidence->wall_seconds,
                      100 * evidence->transfer_seconds / evidence->wall_seconds);
    double shares[MAX_THREADS];
    if (cores > 1 && evidence_thread_shares(evidence, shares) && shares[0] * cores > 1.3)
        return format("One thread did %.0f%% of the work, so %d cores can give at most %.2fx. ",
                      100 * shares[0], cores, 1 / shares[0]);
    const double busy = evidence->load.total / evidence->wall_seconds;
    if (cores > 1 && busy < 0.7 * cores)
        return format(
            "Your threads kept only %.1f of %d cores busy, and spent the rest waiting for "
            "each other: at a lock, a critical section or a barrier. ",
            busy, cores);
    const double cost = evidence->load.total * timing->plain_rate / timing->work;
    if (cores > 1 && cost > 1.7)
        return format("The threads used %.1f times the CPU time of the plain code: does each do "
                      "all the work, do they wait on a lock, or is the work itself slower? ",
                      cost);
    if (timing->lanes > 1 && evidence_share(evidence, TRAIT_SCALAR) > 0.15)
        return SCALAR_TAIL_ADVICE " ";
    const int widest = fk_isa_describe(fk_cpu_isa())->lanes;
    if (timing->lanes > 1 && timing->lanes < widest && strstr(entry->variant->cflags, "$widest") &&
        evidence_share(evidence, TRAIT_DOUBLE) < 0.5)
        return format("Your vectors hold %d floats, and this CPU's hold %d, as fk_floats does. ",
                      timing->lanes, widest);
    return "";
}

/* This may count the hot loop, so it is called only for code that needs advice. */
static const char *what_to_try(void)
{
    struct trial *trial = current_trial();
    const struct entry *entry = trial->entries;
    const bool has_tail =
        entry->timing->lanes > 1 && evidence_share(&entry->timing->evidence, TRAIT_SCALAR) > 0.15;
    const char *advice = has_tail ? NULL : advise(trial, entry);
    return advice ? advice
                  : format("%s%s", observation(trial, entry), entry->variant->speed_advice);
}

static void expect_race_won(const struct timing *timing, const struct baseline *baseline)
{
    struct trial *trial = current_trial();
    const fk_race_outcome outcome = timing->outcome;
    record_race(trial, "speed", &timing->race, baseline->title);
    const char *got =
        speed_against(fk_race_ratio(&timing->race, NULL), timing->race.threshold, baseline);
    const char *needed = ratio_against(timing->race.threshold, baseline);
    expect(!trial->emulated, STATUS_UNMEASURABLE,
           "The work is right, but its speed under an emulator says nothing; %s.",
           ONLY_CORRECTNESS);
    expect(outcome != FK_RACE_MISSED, STATUS_SLOW,
           "The work is right, but it runs at %s, and the lesson needs %s. %s", got, needed,
           outcome == FK_RACE_MISSED ? what_to_try() : "");
    expect(outcome != FK_RACE_TOO_CLOSE, STATUS_UNMEASURABLE,
           "The work is right, but at %s its runs fall on both sides of the %s needed. Make it a "
           "little faster, or try again.",
           got, needed);
    expect(outcome != FK_RACE_BUSY, STATUS_UNMEASURABLE,
           "The work is right, but %s during the timed runs, so its speed is unknown. Try again "
           "when the machine is quiet; %s.",
           trial->space.machine.quota > 0 ? "the CPU quota or another process held it back"
           : trial_on_gpu(trial)          ? "another process had the GPU or the CPU"
                                          : "another process had the CPU",
           ONLY_CORRECTNESS);
    expect(outcome == FK_RACE_REACHED, STATUS_UNMEASURABLE,
           "The work is right, but runs of %s disagree with each other, so its speed is unknown. "
           "Try again on mains power and a quiet machine; %s.",
           baseline->title, ONLY_CORRECTNESS);
    check_passes(1, "It runs at %s; the lesson needs %s.", got, needed);
}

/* Passing earns the first part of the points, and each tier above it one more. */
static void award_tiers(const struct entry *entry, const struct baseline *baseline)
{
    double tiers[MAX_TIERS];
    const int count = variant_tiers(entry->variant, tiers);
    const double ratio =
        fmax(fk_race_best(&entry->timing->race), fk_race_ratio(&entry->timing->race, NULL));
    int reached = 0;
    while (reached < count && ratio >= tiers[reached])
        reached++;
    if (count > 0)
        check_passes((reached + 1.0) / (count + 1), "At its best it runs at %s: tier %d of %d%s",
                     speed_against(ratio, reached < count ? tiers[reached] : 0, baseline),
                     reached + 1, count + 1,
                     reached < count
                         ? format(", and the next starts at %s. %s",
                                  ratio_against(tiers[reached], baseline), what_to_try())
                         : ".");
}

/* Vectors can make up for idle cores, but a lesson on threads is about keeping them all busy. */
static void expect_balance(const struct trial *trial, const struct entry *entry)
{
    const struct evidence *evidence = &entry->timing->evidence;
    double shares[MAX_THREADS];
    if (!evidence_thread_shares(evidence, shares))
        return;
    const bool disturbed = 4 * evidence->disturbed_runs > evidence->runs;
    expect(shares[0] * trial->space.machine.usable * entry->variant->threshold <= 1,
           disturbed ? STATUS_UNMEASURABLE : STATUS_SLOW,
           "The work is right and fast, but cores stood idle. %s%s", observation(trial, entry),
           disturbed ? "Other processes may be the cause: try again when the machine is quiet."
                     : entry->variant->speed_advice);
}

/* The race has shown shared work already, unless one core's code is faster than the yardstick's. */
static void expect_scaling(struct trial *trial, const struct entry *entry, bool raced_all_cores)
{
    const struct timing *timing = entry->timing;
    const double cpu_seconds = timing->evidence.load.total;
    const bool like_the_yardstick =
        timing->work / cpu_seconds < 1.15 * timing->plain_rate && timing->lanes == 1;
    if (trial->on_device || entry->variant->threads != THREADS_ALL ||
        trial->space.machine.usable == 1 || (raced_all_cores && like_the_yardstick))
        return;
    struct scaling scaling;
    must(measure_scaling(trial, entry, &scaling));
    record_number(trial, "scaling", scaling.speedup, "x", "your own code on one thread");
    expect(scaling.speedup >= scaling.needed || scaling.quiet, STATUS_UNMEASURABLE,
           "The work is right and fast, but another process had the CPU, so it is unknown whether "
           "your "
           "threads share it. Try again when the machine is quiet.");
    expect(
        scaling.speedup >= scaling.needed, STATUS_SLOW,
        "The work is right and fast, but the threads gain nothing: on %d cores it runs at %.2fx "
        "your own code on one thread, and the lesson needs %.2fx. Either each thread does all the "
        "work, or they take turns at a lock.",
        trial->space.machine.usable, scaling.speedup, scaling.needed);
}

/* A threshold that admits every device can't tell good code from plain code on each of them. */
static void expect_rival_beaten(struct trial *trial, const struct entry *entry)
{
    const struct baseline *rival = baseline_named(trial->lesson, entry->variant->rival);
    const struct timing *timing = entry->timing;
    if (!rival)
        return;
    record_number(trial, "beside its rival", timing->over_rival, "x", rival->title);
    if (timing->over_rival >= entry->variant->rival_threshold)
        return;
    expect(isfinite(timing->over_rival) &&
               timing->evidence.disturbed_runs < timing->evidence.runs / 2,
           STATUS_UNMEASURABLE,
           "The work is right, but it could not be held against %s. Try again when the machine is "
           "quiet.",
           rival->title);
    expect(false, STATUS_SLOW, "The work is right, but it runs at %s, and the lesson needs %s. %s",
           speed_against(timing->over_rival, entry->variant->rival_threshold, rival),
           ratio_against(entry->variant->rival_threshold, rival), what_to_try());
}

/* More vectors in flight fill only the cycles that one leaves idle. Where another virtual machine
 * keeps the core's other hyper-thread busy, that has taken them, and the peak falls with them. */
static bool has_no_idle_cycles(const struct timing *timing, const struct baseline *baseline)
{
    static const double REACHABLE_SHARE = 0.25; /* of the peak, with an escape test at every step */
    const double ratio = fk_race_ratio(&timing->race, NULL);
    const double needed = timing->rates[IN_FLOPS] / ratio * timing->race.threshold;
    return baseline->role == BASELINE_ONE_VECTOR && ratio >= 1 &&
           needed > REACHABLE_SHARE * timing->peak_gflops;
}

void expect_speed(void)
{
    struct trial *trial = current_trial();
    const struct entry *entry = trial->entries;
    if (entry->variant->values_each > 0) {
        expect_gpu_fit();
        return;
    }
    const struct baseline *baseline = baseline_of(trial->lesson, entry->variant);
    const bool on_all_cores = baseline->role == BASELINE_ALL_CORES && !trial->on_device;
    if (baseline->gpu_effect)
        expect_gpu(baseline->gpu_effect);
    expect(trial->space.machine.usable > 1 || !on_all_cores, STATUS_UNMEASURABLE,
           "The work is right, but with one usable core no speedup from threads can show; %s.",
           ONLY_CORRECTNESS);
    expect(entry->timing->outcome != FK_RACE_MISSED || trial->space.machine.core_kinds < 2 ||
               !entry->timing->last_case.even_load,
           STATUS_UNMEASURABLE,
           "The work is right, but this CPU mixes fast and efficient cores, so equal shares of the "
           "work can't reach the threshold. With schedule(dynamic), faster cores take more.");
    expect(entry->timing->outcome != FK_RACE_MISSED || !has_no_idle_cycles(entry->timing, baseline),
           STATUS_UNMEASURABLE,
           "The work is right, and faster than one vector, but not by the lesson's margin. Just "
           "now this "
           "core has few idle cycles to fill, as when something else runs on its other "
           "hyper-thread. Try again.");
    expect_race_won(entry->timing, baseline);
    expect_rival_beaten(trial, entry);
    if (on_all_cores)
        expect_balance(trial, entry);
    expect_scaling(trial, entry, on_all_cores);
    award_tiers(entry, baseline);
}

START_TEST(speed)
{
    expect_speed();
}
END_TEST
PUBLISH(speed, .order = CHECK_AFTER_CASES, .timed = true, .races = true);
