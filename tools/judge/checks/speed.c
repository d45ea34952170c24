/* Was the threshold reached, and can this machine tell? This measures, and score.c decides. */
#include "judge/checks/checks.h"

#include "judge/advice.h"
#include "judge/baseline.h"
#include "judge/record.h"
#include "judge/scaling.h"
#include "judge/score.h"
#include "verdict/margins.h"

#include <math.h>
#include <string.h>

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
            "Your threads kept only %.1f of %d cores busy. Do they wait for each other, at a lock, "
            "a critical section or a barrier? ",
            busy, cores);
    const double cost = evidence->load.total * timing->plain_rate / timing->work;
    if (cores > 1 && cost > 1.7)
        return format("The threads used %.1f times the CPU time of the plain code: does each do "
                      "all the work, do they wait on a lock, or is the work itself slower? ",
                      cost);
    const int widest = fk_isa_describe(fk_cpu_isa())->lanes;
    if (timing->lanes > 1 && timing->lanes < widest && strstr(entry->variant->cflags, "$widest") &&
        evidence_share(evidence, TRAIT_DOUBLE) < 0.5)
        return format("Your vectors hold %d floats, and this CPU's hold %d, as fk_floats does. ",
                      timing->lanes, widest);
    return "";
}

/* This may count the hot loop, so it is called only for code that needs advice. */
static const char *what_to_try(struct trial *trial, const struct entry *entry)
{
    const char *advice = where_time_went(&entry->fast, &entry->timing->evidence);
    advice = advice ? advice : advise(trial, entry);
    return advice ? advice
                  : format("%s%s", observation(trial, entry), entry->variant->speed_advice);
}

/* Finds what would keep even good code from a threshold on this machine. */
static void find_ceiling(const struct trial *trial, const struct timing *timing,
                         const struct baseline *baseline, struct speed_facts *facts)
{
    if (trial->space.machine.core_kinds > 1 && timing->last_case.even_load) {
        facts->ceiling = 0;
        facts->ceiling_reason =
            "The work is right, but this CPU mixes fast and efficient cores, so equal shares of "
            "the "
            "work can't reach the threshold. With schedule(dynamic), faster cores take more.";
    } else if (baseline->role == BASELINE_ONE_VECTOR && facts->ratio >= 1) {
        /* More vectors in flight fill only the cycles that one leaves idle. If another virtual
         * machine is using the core's other hyper-thread, there are fewer of those, and the peak is
         * lower. */
        facts->ceiling =
            REACHABLE_SHARE * timing->peak_gflops / (timing->rates[IN_FLOPS] / facts->ratio);
        facts->ceiling_reason =
            "The work is right, and faster than one vector, but not by the lesson's margin. Just "
            "now "
            "this core has few idle cycles to fill, as when something else runs on its other "
            "hyper-thread. Try again.";
    }
}

static struct speed_facts facts_of_race(const struct trial *trial, const struct entry *entry,
                                        const struct baseline *baseline)
{
    const struct timing *timing = entry->timing;
    double shares[MAX_THREADS];
    struct speed_facts facts = {
        .variant = entry->variant->name,
        .baseline = baseline->name,
        .threshold = timing->race.threshold,
        .outcome = timing->outcome,
        .busy = evidence_was_busy(&timing->evidence),
        .held_back_by = trial->space.machine.quota > 0
                            ? "the CPU quota or another process held it back"
                        : trial_on_gpu(trial) ? "another process had the GPU or the CPU"
                                              : "another process had the CPU",
        .ceiling = NAN,
        .ceiling_reason = "",
        .over_rival = timing->over_rival,
        .busiest_thread = evidence_thread_shares(&timing->evidence, shares) ? shares[0] : NAN,
        .cores = trial->space.machine.usable,
        .scaling = {NAN, .needed = NAN},
        .written_for = trial->space.written_for,
        .advice = ""};
    facts.ratio = fk_race_ratio(&timing->race, &facts.spread);
    facts.best = fmax(fk_race_best(&timing->race), facts.ratio);
    find_ceiling(trial, timing, baseline, &facts);
    const bool like_the_yardstick =
        timing->lanes == 1 && timing->last_case.input_bytes[0] == 0 &&
        timing->work / timing->evidence.load.total < LIKE_THE_YARDSTICK * timing->plain_rate;
    const bool took_several_cores =
        baseline->role == BASELINE_ALL_CORES && facts.ratio * facts.cores > LIKE_THE_YARDSTICK;
    if (facts.cores == 1 || (took_several_cores && like_the_yardstick))
        facts.scaling.needed = 0;
    return facts;
}

START_TEST(speed)
{
    struct trial *trial = current_trial();
    const struct entry *entry = trial->entries;
    const struct baseline *baseline = baseline_of(trial->lesson, entry->variant);
    if (baseline->gpu_effect)
        expect_gpu(baseline->gpu_effect);
    const bool is_about_threads =
        baseline->role == BASELINE_ALL_CORES ||
        (baseline->role == BASELINE_MEMORY && entry->variant->threads == THREADS_ALL);
    expect(trial->space.machine.usable > 1 || !is_about_threads || trial->on_device,
           STATUS_UNMEASURABLE,
           "The work is right, but with one usable core no speedup from threads can show; %s.",
           ONLY_CORRECTNESS);
    expect(isfinite(fk_race_best(&entry->timing->race)) || trial->emulated, STATUS_UNMEASURABLE,
           "The work is right, but %s can't be measured on this device; %s.", baseline->title,
           ONLY_CORRECTNESS);
    record_race(trial, "speed", &entry->timing->race, baseline->title);
    expect(!trial->emulated, STATUS_UNMEASURABLE,
           "The work is right, but its speed under an emulator says nothing; %s.",
           ONLY_CORRECTNESS);

    struct speed_facts facts = facts_of_race(trial, entry, baseline);
    const struct baseline *rival = baseline_named(trial->lesson, entry->variant->rival);
    if (rival && facts.over_rival > 0)
        record_number(trial, "beside its rival", facts.over_rival, "x", rival->title);
    /* Scaling and advice take time, so they are measured only where the decision asks for them. */
    if (decide_speed(trial->lesson, entry->variant, &facts).lacks == LACKS_SCALING) {
        must(measure_scaling(trial, entry, &facts.scaling));
        /* A figure beyond what the threads' shares allow comes from a slow spell of one thread. */
        if (facts.scaling.speedup * facts.busiest_thread <= 1)
            record_number(trial, "scaling", facts.scaling.speedup, "x",
                          "your own code on one thread");
    }
    if (decide_speed(trial->lesson, entry->variant, &facts).gives_advice)
        facts.advice = what_to_try(trial, entry);
    trial->verdict.speed = facts;
    const struct speed_decision decision = decide_speed(trial->lesson, entry->variant, &facts);
    expect(decision.status == STATUS_PASS, decision.status, "%s", decision.message);
    check_passes("%s", decision.message);
}
END_TEST
PUBLISH(speed, .order = CHECK_AFTER_CASES, .timed = true, .judges_speed = true);
