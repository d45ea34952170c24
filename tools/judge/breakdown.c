#include "judge/breakdown.h"

#include "judge/baseline.h"

#include <math.h>

struct account {
    json_t *factors;
    double product;
};

static void add(struct account *account, const char *name, const char *label, double factor,
                const char *why)
{
    json_array_append_new(account->factors,
                          json_pack("{ss ss so ss}", "name", name, "label", label, "factor",
                                    number_or_null(factor), "why", why));
    account->product *= factor;
}

static double best_rate(const struct lap_plan *plan, enum baseline_role role)
{
    const struct baseline *baseline = baseline_with_role(plan->trial->lesson, role);
    return fmax(baseline->run(plan).rate, baseline->run(plan).rate);
}

static void add_vector_factors(struct account *account, const struct timing *timing,
                               struct lap_plan plan)
{
    add(account, "lanes", "lanes", timing->lanes, "values in one instruction");
    add(account, "idle lanes", "busy lanes", timing->lane_use,
        "the speed on the timed scenes, over that where no lane is ever idle");
    if (evidence_share(&timing->evidence, TRAIT_FMA) < 0.5)
        return;
    const double unfused = best_rate(&plan, BASELINE_ONE_VECTOR);
    plan.fma = true;
    add(account, "FMA", "FMA", best_rate(&plan, BASELINE_ONE_VECTOR) / unfused,
        "a one-vector loop with FMA over one without");
}

static void add_thread_factors(struct account *account, const struct timing *timing,
                               struct lap_plan plan)
{
    const struct evidence *evidence = &timing->evidence;
    add(account, "cores", "cores", best_rate(&plan, BASELINE_ALL_CORES) / timing->plain_rate,
        format("the scalar yardstick on %d threads over one", plan.threads));
    add(account, "imbalance", "busy cores",
        fmin(1, evidence->load.total / (plan.threads * evidence->wall_seconds)),
        "share of the time that the cores had work");
}

json_t *breakdown(struct trial *trial, const struct entry *entry)
{
    const struct timing *timing = entry->timing;
    struct account account = {json_array(), 1};
    const struct lap_plan plan = {
        trial,         &timing->last_case, trial_cores(trial, entry->variant),
        timing->lanes, .fma = false,       .length = LAP_BRIEF};
    if (trial->on_device || !isfinite(timing->speedup) ||
        (timing->lanes > 1 && !isfinite(timing->lane_use)) ||
        !baseline_with_role(trial->lesson, BASELINE_ONE_VECTOR) ||
        (timing->lanes <= 1 && plan.threads == 1))
        return account.factors;
    if (timing->lanes > 1)
        add_vector_factors(&account, timing, plan);
    if (plan.threads > 1)
        add_thread_factors(&account, timing, plan);
    add(&account, "latency", "the rest", timing->speedup / account.product,
        "the rest: steps in flight at once, and instructions saved in each");
    return account.factors;
}
