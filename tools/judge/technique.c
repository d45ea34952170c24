#include "judge/technique.h"

#include "judge/baseline.h"
#include "judge/probe.h"
#include "verdict/margins.h"

#include <math.h>

/* Each message here completes "The result is right, but ...". */
static struct technique missed(bool settled, const char *message)
{
    return (struct technique){STATUS_TECHNIQUE, settled, message};
}

static const char *commonest(const struct evidence *evidence)
{
    struct instruction_share shares[32];
    if (evidence_shares(evidence, shares, COUNT_OF(shares)) == 0)
        return "nothing";
    return format("%.0f%% %s", 100 * shares[0].share, shares[0].name);
}

static double scalar_share(const struct evidence *evidence)
{
    return evidence_share(evidence, TRAIT_SCALAR) + evidence_share(evidence, TRAIT_X87);
}

static bool asks_for_vectors(const struct variant *variant)
{
    return traits_named(variant->instructions) & (TRAIT_PACKED | TRAIT_WIDE | TRAIT_MATRIX);
}

/* The time in scalar arithmetic, over the time that the plain code needs for all the work. */
static double scalar_work(const struct timing *timing)
{
    const double share = scalar_share(&timing->evidence);
    return share > 0 ? share * timing->evidence.load.total * timing->plain_rate / timing->work : 0;
}

/* Much of the time can go to integer instructions between the arithmetic, or to a scalar tail that
 * does little of the work. The technique is there all the same, and the speed check weighs the
 * cost. Both figures have to be `margin` times as good as their limits. */
static bool vectors_do_the_work(const struct variant *variant, const struct timing *timing,
                                double margin)
{
    const double share = evidence_share(&timing->evidence, traits_named(variant->instructions));
    return asks_for_vectors(variant) && share >= margin * LEAST_VECTOR_TIME &&
           share >= variant->instruction_share * evidence_share(&timing->evidence, TRAIT_PACKED) &&
           margin * scalar_work(timing) <= MOST_TAIL_WORK;
}

/* Time in the C library goes to getting, clearing and copying memory, which is no arithmetic of any
 * kind. So where it takes the most, the samples outside it decide, once there are enough of them.
 */
static struct technique judge_outside_libc(const struct variant *variant,
                                           const struct evidence *evidence, struct technique miss)
{
    double in_libc;
    const char *library = evidence_top_library(evidence, &in_libc);
    const double share = evidence_share(evidence, traits_named(variant->instructions));
    if (!library || !starts_with(library, "libc.") ||
        share < variant->instruction_share * (1 - in_libc))
        return miss;
    miss.settled = false;
    return (1 - in_libc) * evidence->sample_count >= (double)LEAST_SAMPLES / 2 ? TECHNIQUE_MET
                                                                               : miss;
}

static const char *described(const char *instructions)
{
    return replace_all(replace_all(replace_all(instructions, "wide", "256-bit"), "sse2", "SSE2"),
                       "avx", "SSE2 or plain AVX");
}

static struct technique judge_instructions(const struct variant *variant,
                                           const struct timing *timing, bool emulated)
{
    const struct evidence *evidence = &timing->evidence;
    if (!*variant->instructions)
        return TECHNIQUE_MET;
    if (evidence->unreadable)
        return (struct technique){
            STATUS_UNMEASURABLE, true,
            format("its instructions are unknown, since %s.", evidence->unreadable)};
    if (evidence->unsampled)
        return (struct technique){
            STATUS_UNMEASURABLE, true,
            format("the judge can't sample instructions, since %s.",
                   emulated ? "the program runs under an emulator" : why_unsampled())};
    const int samples = evidence->sample_count;
    if (samples < LEAST_SAMPLES)
        return (struct technique){STATUS_UNMEASURABLE, false,
                                  format("only %d samples caught your code running, too few to say "
                                         "what it runs. Try again when the machine is quiet.",
                                         samples)};
    const double needed = variant->instruction_share;
    const double share = evidence_share(evidence, traits_named(variant->instructions));
    const double error = sqrt(needed * (1 - needed) / samples);
    const bool clear = share >= needed + 2 * error || samples > 4 * LEAST_SAMPLES ||
                       (samples >= 2 * LEAST_SAMPLES && vectors_do_the_work(variant, timing, 2.5));
    if (share >= needed || vectors_do_the_work(variant, timing, 1))
        return (struct technique){STATUS_PASS, clear, NULL};
    const struct technique miss = missed(
        share <= needed - 4 * error,
        format("%.0f%% of the time went to %s arithmetic, and the lesson needs %.0f%% "
               "(what ran most: %s).",
               100 * share, described(variant->instructions), 100 * needed, commonest(evidence)));
    return judge_outside_libc(variant, evidence, miss);
}

bool technique_needs_plain_rate(const struct variant *variant, const struct timing *timing)
{
    const struct evidence *evidence = &timing->evidence;
    return asks_for_vectors(variant) && evidence->sample_count >= LEAST_SAMPLES &&
           (scalar_share(evidence) * evidence->sample_count >= (double)LEAST_SAMPLES ||
            evidence_share(evidence, traits_named(variant->instructions)) <
                variant->instruction_share);
}

/* Useless vector code could take most of the samples while scalar code does the work. So the time
 * in scalar code is also held against the time that the plain code needs for all the work. */
static struct technique judge_remainder(const struct variant *variant, const struct timing *timing)
{
    if (!technique_needs_plain_rate(variant, timing) || !(scalar_work(timing) > MOST_SCALAR_TIME))
        return TECHNIQUE_MET;
    return missed(true,
                  format("scalar arithmetic took %.0f%% of the time that the plain loop needs "
                         "for all of it: the vectors have to do the work.",
                         100 * scalar_work(timing)));
}

static int team_size(const struct trial *trial)
{
    return trial->space.machine.usable > 1 ? trial->space.machine.usable : 2;
}

static struct technique judge_threads(const struct trial *trial, const struct variant *variant,
                                      const struct evidence *evidence)
{
    if (trial->on_device || variant->threads == THREADS_ANY)
        return TECHNIQUE_MET;
    if (variant->threads == THREADS_ONE) {
        const int working = evidence_working_threads(evidence, 1);
        return working <= 1 || trial->emulated ? TECHNIQUE_MET
                                               : missed(true, format("%d threads worked, and this "
                                                                     "lesson is about one.",
                                                                     working));
    }
    /* Imbalance is for the speed check to judge. Here a thread only has to have had work. */
    const int team = team_size(trial), needed = trial->space.machine.usable > 1 ? team : 1;
    const int sharing = evidence_working_threads(evidence, 8 * team);
    if (sharing >= needed && evidence->most_threads > 1)
        return TECHNIQUE_MET;
    if (evidence->most_threads >= team && evidence_was_busy(evidence))
        return (struct technique){STATUS_UNMEASURABLE, false,
                                  "other processes kept some of your "
                                  "threads from running. Try again when the machine is quiet."};
    return missed(
        evidence->most_threads < team || evidence->runs - evidence->disturbed_runs >= QUIET_RUNS,
        format("only %d thread%s did the work, and there %s.", sharing, sharing == 1 ? "" : "s",
               needed > 1 ? format("are %d usable cores", team) : "should be a team"));
}

static bool uses_all_devices(const struct trial *trial, const struct variant *variant)
{
    return baseline_role_of(trial->lesson, variant) == BASELINE_ALL_DEVICES;
}

static struct technique judge_device(const struct trial *trial, const struct variant *variant,
                                     const struct evidence *evidence)
{
    if (!trial->on_device)
        return TECHNIQUE_MET;
    double kernels = 0;
    for (int i = 0; i < evidence->device_count; i++) {
        const struct device_use *use = &evidence->devices[i];
        const bool chosen = equal(use->facts.place, trial->device.place);
        kernels += use->kernels;
        if (use->kernels > 0 && use->work_items == use->kernels && use->facts.compute_units > 1)
            return missed(
                true,
                format("each kernel ran as a single work-item, which leaves all but one of the "
                       "device's %u compute units idle. Share the work out between many.",
                       use->facts.compute_units));
        if (use->kernels > 0 && !chosen && !uses_all_devices(trial, variant))
            return missed(true,
                          format("your kernel ran on %s, not on the device that your code was "
                                 "given, %s.",
                                 use->facts.name, trial->device.name));
    }
    if (kernels < evidence->runs)
        return missed(true, format("no kernel was enqueued for it: it was "
                                   "computed on the host, not on %s.",
                                   trial->device.name));
    const double host = evidence_share(evidence, 0);
    if (host > MOST_HOST_SHARE && host * evidence->sample_count >= (double)LEAST_HOST_SAMPLES)
        return missed(true, format("%.0f%% of the samples found arithmetic in your host code. A "
                                   "kernel ran, and it has to do the work.",
                                   100 * host));
    return TECHNIQUE_MET;
}

static struct technique judge_plausible(const struct trial *trial, const struct variant *variant,
                                        const struct timing *timing)
{
    const double gflops = (trial->on_device ? timing->kernel_rates : timing->rates)[IN_FLOPS];
    if (!timing->peak_is_quiet || !(gflops > MOST_OF_PEAK * timing->peak_gflops) ||
        uses_all_devices(trial, variant))
        return TECHNIQUE_MET;
    return missed(true,
                  format("its FLOPs would take %.1f times what "
                         "the hardware can do in %s time. Every one has to be computed there.",
                         gflops / timing->peak_gflops, trial->on_device ? "the kernels'" : "that"));
}

struct technique judge_technique(const struct trial *trial, const struct variant *variant,
                                 const struct timing *timing)
{
    const struct evidence *evidence = &timing->evidence;
    const struct technique threads = judge_threads(trial, variant, evidence);
    const struct technique parts[] = {
        judge_instructions(variant, timing, trial->emulated), judge_remainder(variant, timing),
        threads, judge_device(trial, variant, evidence), judge_plausible(trial, variant, timing)};
    struct technique result = TECHNIQUE_MET;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        const bool first_miss =
            parts[i].status == STATUS_TECHNIQUE && result.status != STATUS_TECHNIQUE;
        const bool open = parts[i].status != STATUS_PASS || !parts[i].settled;
        if (first_miss || (result.status == STATUS_PASS && open))
            result = parts[i];
    }
    if (result.status == STATUS_TECHNIQUE && trial->space.written_for &&
        threads.status != STATUS_TECHNIQUE)
        result = (struct technique){
            STATUS_UNMEASURABLE, result.settled,
            format(
                "in its translation from %s, %s The code itself may do better: judge it on an %s "
                "machine.",
                trial->space.written_for, result.message, trial->space.written_for)};
    if (result.message)
        result.message = format("%s, but %s", trial_is_right(trial), result.message);
    return result;
}

const char *what_ran(const struct trial *trial, const struct variant *variant,
                     const struct evidence *evidence)
{
    const char *devices = NULL;
    for (int i = 0; i < evidence->device_count; i++) {
        if (evidence->devices[i].kernels > 0)
            devices = format("%s%s%s", devices ? devices : "", devices ? " + " : "",
                             device_text(&evidence->devices[i].facts));
    }
    if (devices)
        return devices;
    struct instruction_share shares[32];
    const int kinds = evidence_shares(evidence, shares, COUNT_OF(shares));
    const int threads = evidence_working_threads(evidence, 8 * trial_cores(trial, variant));
    return format("%s, %d thread%s",
                  kinds && evidence->sample_count >= LEAST_SAMPLES_SHOWN ? shares[0].name
                                                                         : "too few samples to say",
                  threads, threads == 1 ? "" : "s");
}
