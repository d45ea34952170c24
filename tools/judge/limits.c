#include "judge/limits.h"

#include "judge/crowd.h"
#include "judge/diagnosis.h"
#include "judge/domain.h"
#include "judge/sizes.h"
#include "judge/solving.h"
#include "verdict/margins.h"

#include <string.h>

enum { CASES_ON_NANS = 8 }; /* the first few small cases have both whole tiles and edges */

static const double MOST_EMULATED_BYTES = 4e6;

static struct fault glance_at(struct trial *trial, struct session_plan plan, const fk_case *c)
{
    if (!trial->session && is_fault(student_start(trial, plan))) {
        session_end(&trial->session);
        return NO_FAULT;
    }
    const struct fault fault = student_run(trial, c);
    if (fault.witness == SEEN_BY_SANITIZER)
        return crowd_mention(plan.threads, diagnose_run(trial, c, fault));
    if (is_fault(fault))
        session_end(&trial->session);
    return NO_FAULT;
}

struct fault glance_at_limits(struct trial *trial, const struct entry *entry)
{
    const fk_domain *domain = trial->lesson->problem->domain;
    if (!domain || !entry->checked.path || is_simulated(&entry->checked) || trial->unchecked)
        return NO_FAULT;
    struct session_plan plan = {&entry->checked, MAX_CASE_BYTES, .small = true,
                                .glance_seconds = GLANCE_SECONDS,
                                .threads = crowd_size(trial, entry)};
    struct series *series = series_new(trial, entry->variant, FK_LIMIT, "glances");
    series->spares_nothing = true;
    session_end(&trial->session);
    /* Each size alone, and then all together. What lies between would show nothing new. */
    const int sizes = domain_size_count(domain);
    for (int index = 0; index <= domain_all_large(domain); index++) {
        if (domain_large_sizes(index) > 1 && (domain_large_sizes(index) < sizes || sizes < 3))
            continue;
        series->count = index;
        TRY(glance_at(trial, plan, series_next(series)));
    }
    session_end(&trial->session);
    /* A thread's buffer for its share of one size, times a block of another, is largest where the
     * first is at its limit and there is no other thread. With two sizes, the cases above have that
     * shape. */
    plan.threads = plan.threads ? 1 : 0;
    for (int large = 0; large < sizes && sizes == 3 && !trial->on_device; large++)
        TRY(glance_at(trial, plan, series_next_lopsided(series, large)));
    session_end(&trial->session);
    return NO_FAULT;
}

/* Code that multiplies its output by 0 clears the poison, but not a NaN. A problem may ask that
 * part of the output keeps its poison, so an output that it refuses gets that back for a second
 * look. */
static struct fault solve_on_nans(struct trial *trial, const struct entry *entry)
{
    trial->session->plan.filling = FILL_NANS;
    struct series *series = series_new(trial, entry->variant, FK_SMALL, "on NaNs");
    for (fk_case *c; series->count < CASES_ON_NANS && (c = series_next(series));) {
        TRY(diagnose_run(trial, c, student_run(trial, c)));
        uint32_t *words = trial->session->payload;
        if (case_verify(trial, c, words))
            continue;
        for (size_t i = 0; i < c->output_bytes / sizeof *words; i++)
            words[i] = words[i] == UINT32_MAX ? FK_POISON : words[i];
        if (!case_verify(trial, c, words))
            TRY(student_solve(trial, c));
    }
    return NO_FAULT;
}

/* Code that keeps a packed copy of an input, and tells by a checksum whether that has changed, is
 * usually blind to the order of the values. So a case comes twice, with two of them swapped. */
static struct fault solve_reordered(struct trial *trial, const struct entry *entry)
{
    const size_t each = trial->lesson->problem->domain->value_bytes;
    struct series *series = series_new(trial, entry->variant, FK_LIMIT, "reordered");
    series->listed.sizes = (const int[]){64, 0};
    fk_case *c = each ? series_next(series) : NULL;
    TRY(c ? student_solve(trial, c) : NO_FAULT);
    for (int i = 0; c && i < FK_INPUTS && c->input_bytes[i] >= 2 * each; i++) {
        char *first = c->input[i], *other = first + c->input_bytes[i] - each, kept[sizeof(double)];
        while (other > first + each && memcmp(first, other, each) == 0)
            other -= each;
        memcpy(kept, first, each);
        memcpy(first, other, each);
        memcpy(other, kept, each);
        TRY(student_solve(trial, c));
    }
    return NO_FAULT;
}

struct fault solve_limit_cases(struct trial *trial, const struct entry *entry, int *count)
{
    /* Other builds have the same sizes in the same code, unless they take another CPU's path. */
    if (!trial->lesson->problem->domain || (entry != trial->entries && !*entry->variant->isa))
        return NO_FAULT;
    const struct timing *timing = entry->timing;
    const double rate =
        timing->work / timing->evidence.load.total *
        trial_cores(trial, entry->variant); /* other programs don't lower this one */
    const bool shares_work =
        timing->evidence.most_threads != 1 &&
        (!timing->has_missed ||
         evidence_working_threads(&timing->evidence, 8 * trial_cores(trial, entry->variant)) > 1);
    /* An odd shape can cost far more than that rate says. */
    const double most_cpu = timing->has_missed && !trial->on_device
                                ? MOST_LIMIT_SECONDS * trial_cores(trial, entry->variant)
                                : 0;
    TRY(student_start(trial, (struct session_plan){&entry->fast, MAX_CASE_BYTES, .small = true,
                                                   .most_cpu_seconds = most_cpu}));
    struct series *series = series_new(trial, entry->variant, FK_LIMIT, "limits");
    for (fk_case *c; (c = series_next(series));) {
        const double seconds =
            case_work(c, timing->unit) / (trial_on_gpu(trial) ? timing->rates[timing->unit] : rate);
        if (trial->emulated && (double)c->output_bytes > MOST_EMULATED_BYTES) {
            trial->untried = "the result on the largest cases, which are too slow to emulate";
            continue;
        }
        if (seconds > MOST_LIMIT_SECONDS && timing->outcome != FK_RACE_REACHED) {
            trial->untried = format("the result on %s, which would take your code about %.1f s",
                                    c->label, seconds);
            continue;
        }
        const struct fault fault = student_solve(trial, c);
        if (fault.status == STATUS_TIMEOUT && most_cpu > 0 && !trial->session->asleep) {
            trial->untried = format("the result on %s, for which your code is too slow", c->label);
            session_end(&trial->session);
            return NO_FAULT;
        }
        TRY(fault);
        ++*count;
        if (c->index == domain_all_large(trial->lesson->problem->domain) && shares_work)
            TRY(repeat_in_a_crowd(trial, entry, c));
    }
    if (trial->on_device)
        TRY(solve_listed_sizes(trial, entry, sizes_past_constants(trial), count));
    TRY(solve_reordered(trial, entry));
    TRY(solve_on_nans(trial, entry));
    return student_close(trial);
}
