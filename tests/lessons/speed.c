/* Was the threshold reached, and can this machine tell? */
#include "suites.h"

#include "judge/baseline.h"
#include "judge/record.h"

#include <math.h>
#include <stdlib.h>

static const char ONLY_CORRECTNESS[] = "--correctness-only judges the rest";

static const char *against_text(double ratio, const char *baseline)
{
    if (equal(baseline, "the measured peak"))
        return format("%.0f%% of %s", 100 * ratio, baseline);
    return format("%.*fx %s", ratio < 10 ? 2 : 0, ratio, baseline);
}

static const char *needed_text(const struct race *race, const char *baseline)
{
    return words_of(against_text(race->threshold, baseline)).items[0];
}

void expect_speed(const struct race *race, enum race_state outcome, const char *baseline,
                  const char *advice)
{
    struct trial *trial = current_trial();
    record_race(trial, "speed", race, baseline);
    const char *got = against_text(race_ratio(race, NULL), baseline);
    const char *needed = needed_text(race, baseline);
    expect(!trial->emulated, STATUS_UNMEASURABLE,
           "The work is right, but its speed under an emulator says nothing; %s.",
           ONLY_CORRECTNESS);
    expect(outcome != RACE_MISSED, STATUS_SLOW,
           "The work is right, but it runs at %s, and the lesson needs %s. %s", got, needed,
           advice);
    expect(outcome != RACE_TOO_CLOSE, STATUS_UNMEASURABLE,
           "The work is right, but at %s its runs fall on both sides of the %s needed. Make it a "
           "little faster, or try again.",
           got, needed);
    expect(outcome != RACE_BUSY, STATUS_UNMEASURABLE,
           "The work is right, but %s during the timed runs, so its speed is unknown. Try again "
           "when the machine is quiet; %s.",
           trial->machine.quota > 0 ? "the CPU quota or another process held it back"
           : trial_on_gpu(trial)    ? "another process had the GPU or the CPU"
                                    : "another process had the CPU",
           ONLY_CORRECTNESS);
    expect(outcome == RACE_REACHED, STATUS_UNMEASURABLE,
           "The work is right, but runs of %s disagree with each other, so its speed is unknown. "
           "Try again on mains power and a quiet machine; %s.",
           baseline, ONLY_CORRECTNESS);
    check_passes(1, "It runs at %s; the lesson needs %s.", got, needed);
}

void expect_gpu(const char *effect)
{
    const struct trial *trial = current_trial();
    expect(trial_on_gpu(trial), STATUS_UNMEASURABLE,
           "All that a CPU device can show is right. %s shows only on a GPU, and this ran on %s; "
           "%s.",
           effect, trial->device.name, ONLY_CORRECTNESS);
}

/* What the evidence says of where the time went. */
static const char *observation(const struct trial *trial, const struct entry *entry)
{
    const struct timing *timing = entry->timing;
    const struct evidence *evidence = &timing->evidence;
    const int cores = trial_cores(trial, entry->variant);
    if (trial->on_device)
        return format("Kernels took %.0f%% of the time and transfers %.0f%%. ",
                      100 * evidence->kernel_seconds / evidence->wall_seconds,
                      100 * evidence->transfer_seconds / evidence->wall_seconds);
    double shares[MAX_THREADS];
    if (cores > 1 && evidence_thread_shares(evidence, shares) && shares[0] * cores > 1.3)
        return format("One thread did %.0f%% of the work, so by Amdahl's law %d cores can give at "
                      "most %.2fx. ",
                      100 * shares[0], cores, 1 / shares[0]);
    const double cost = evidence->times.total * 1e9 * timing->scalar_gflops / timing->flops;
    if (cores > 1 && cost > 1.7)
        return format("The threads used %.1f times the CPU time of one scalar pass: does each draw "
                      "the whole picture, or do they wait on a lock? ",
                      cost);
    if (timing->lanes > 1)
        return format("%.1f of %d lanes did useful work. ", timing->lane_use * timing->lanes,
                      timing->lanes);
    return "";
}

/* Passing earns the first part of the points, and each tier above it one more. */
static void award_tiers(const struct entry *entry)
{
    const struct words tiers = words_of(entry->variant->tiers);
    const char *baseline = baseline_name(entry->variant);
    const double ratio =
        fmax(race_best(&entry->timing->race), race_ratio(&entry->timing->race, NULL));
    size_t reached = 0;
    while (reached < tiers.count && ratio >= strtod(tiers.items[reached], NULL))
        reached++;
    if (tiers.count == 0)
        return;
    const struct race next = {.threshold =
                                  reached < tiers.count ? strtod(tiers.items[reached], NULL) : 0};
    check_passes((double)(reached + 1) / (double)(tiers.count + 1),
                 "At its best it runs at %s: tier %zu of %zu%s.", against_text(ratio, baseline),
                 reached + 1, tiers.count + 1,
                 reached < tiers.count
                     ? format(", and the next starts at %s", needed_text(&next, baseline))
                     : "");
}

/* Vectors can make up for idle cores, but a lesson on threads is about keeping them all busy. */
static void expect_balance(const struct trial *trial, const struct entry *entry)
{
    const struct evidence *evidence = &entry->timing->evidence;
    double shares[MAX_THREADS];
    if (trial->on_device || !equal(entry->variant->baseline, "all-cores") ||
        !evidence_thread_shares(evidence, shares))
        return;
    const bool disturbed = 4 * evidence->disturbed_frames > evidence->frames;
    expect(shares[0] * trial->machine.usable * entry->variant->threshold <= 1,
           disturbed ? STATUS_UNMEASURABLE : STATUS_SLOW,
           "The work is right and fast, but cores stood idle. %s%s", observation(trial, entry),
           disturbed ? "Other processes may be the cause: try again when the machine is quiet."
                     : entry->variant->speed_advice);
}

START_TEST(speed)
{
    const struct trial *trial = current_trial();
    const struct entry *entry = trial->entries;
    const struct variant *variant = entry->variant;
    expect(trial->machine.usable > 1 || !equal(variant->baseline, "all-cores") || trial->on_device,
           STATUS_UNMEASURABLE,
           "The work is right, but with one usable core no speedup from threads can show; %s.",
           ONLY_CORRECTNESS);
    expect(
        entry->timing->outcome != RACE_MISSED || trial->machine.core_kinds < 2 ||
            !equal(variant->view, "even"),
        STATUS_UNMEASURABLE,
        "The work is right, but this CPU mixes fast and efficient cores, so equal shares of rows "
        "can't reach the threshold. Add schedule(dynamic), which lesson 8 explains.");
    expect_speed(&entry->timing->race, entry->timing->outcome, baseline_name(variant),
                 format("%s%s", observation(trial, entry), variant->speed_advice));
    expect_balance(trial, entry);
    award_tiers(entry);
}
END_TEST
PUBLISH(speed);
