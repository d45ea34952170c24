/* Do the student's work-groups share local memory, and do so without a race? */
#include "judge/checks/checks.h"

#include "judge/domain.h"
#include "judge/kernel_trace.h"
#include "judge/probe.h"
#include "judge/solving.h"

#include <math.h>
#include <string.h>

static bool has_teams(const struct evidence *evidence, double least_bytes)
{
    /* Some drivers report no local memory for any kernel. The simulator always does. */
    const bool reported = evidence->most_local_bytes >= least_bytes;
    for (int i = 0; i < evidence->timeline_count; i++) {
        const struct event *event = &evidence->timeline[i];
        if (event->kind == EVENT_KERNEL && event->group_size != 1 &&
            (event->local_bytes >= least_bytes || !reported))
            return true;
    }
    return false;
}

/* The bytes that were copied in a call, beyond the inputs' and the output's one trip. */
static double extra_transfers(const struct trial *trial, const struct timing *timing)
{
    double needed = (double)timing->last_case.output_bytes;
    for (int i = 0; i < FK_INPUTS && !trial->lesson->driver.uploads; i++)
        needed += (double)timing->last_case.input_bytes[i];
    return timing->evidence.most_transfer_bytes - needed;
}

/* Work-items that pass values to each other have a race once their barriers are taken away. */
static bool needs_its_barriers(struct trial *trial, const struct entry *entry)
{
    struct program *bare = allocate(1, sizeof *bare);
    *bare = entry->checked;
    bare->path = entry->fast.path; /* the sanitizers would only slow it down */
    struct fault fault = student_start_small(
        trial, (struct session_plan){bare, .settings = words_of("FLOPKIT_NO_BARRIERS=1")});
    struct series *series = series_new(trial, entry->variant, FK_TINY, "no barriers");
    for (const fk_case *c; trial->session && !is_fault(fault) && (c = series_next(series));)
        fault = student_run(trial, c);
    return !trial->session || is_fault(fault);
}

/* A kernel may share its memory only on cases that are too large to simulate. So that is asked only
 * of one which, like a plain kernel, has a work-item for each value. */
static bool takes_several_values(const struct timing *timing)
{
    const fk_case *c = &timing->last_case;
    const double work_items = evidence_work_items(&timing->evidence) / timing->evidence.runs;
    return work_items * sizeof(float) < fmax((double)c->output_bytes, (double)c->input_bytes[0]);
}

static enum status status_with(struct trial *trial, const struct entry *entry, const char *setting)
{
    fk_case *c = series_next(series_new(trial, entry->variant, FK_TIMED, "capped atomics"));
    if (is_fault(student_start_small(
            trial, (struct session_plan){&entry->fast, .settings = words_of(setting)})) ||
        is_fault(student_run(trial, c)))
        return STATUS_UNAVAILABLE;
    return case_verify(trial, c, trial->session->payload) ? STATUS_PASS : STATUS_WRONG;
}

/* Whether a reduction needs its atomics on global memory, although none of them adds more than 1.
 * On a GPU its speed shows that. */
static bool counts_in_global_memory(struct trial *trial, const struct entry *entry)
{
    const fk_case *c = &entry->timing->last_case;
    return !trial_on_gpu(trial) && c->input_bytes[0] > 8 * c->output_bytes &&
           status_with(trial, entry, "FLOPKIT_ADD_ONES=1") == STATUS_PASS &&
           status_with(trial, entry, "FLOPKIT_ADD_NOTHING=1") == STATUS_WRONG;
}

/* A work-group may take several tiles only when the case is large, and then needs one more barrier.
 */
static void expect_no_race_when_large(struct trial *trial, const struct entry *entry,
                                      int limit_case)
{
    enum { LOG_BYTES = 3 << 20 }; /* about 10,000 accesses */
    struct series *series = series_new(trial, entry->variant, FK_LIMIT, "large race");
    series->count = limit_case;
    const fk_case *c = series_next(series);
    const char *log = trace_kernel(trial, entry, *c, "--data-races", LOG_BYTES);
    const char *race = log ? strstr(log, "data race at local memory") : NULL;
    if (!race)
        return;
    trial_add_log(trial, format("%.1500s", race));
    check_fails(
        STATUS_WRONG,
        "There is a data race in local memory on %s, which the small cases don't have. If "
        "a work-group "
        "takes several tiles or rows there, it needs a barrier before it fills local memory again.",
        c->label);
}

START_TEST(races)
{
    struct trial *trial = current_trial();
    const struct entry *entry = trial->entries;
    const fk_case *c = &entry->timing->last_case;
    const char *right = trial_is_right(trial);
    expect(!trial->unchecked || trial->lacks_checker, STATUS_UNMEASURABLE,
           "%s, but races and the use of local memory are unchecked, because %s.", right,
           trial->unchecked);
    const double least = fmax(entry->variant->local_bytes, 1);
    const bool is_known = !trial->lacks_checker || entry->most_local_bytes > 0 ||
                          probe_measure(trial, PROBE_LOCAL_BYTES).rate > 0;
    expect(entry->most_local_bytes >= least || !is_known, STATUS_TECHNIQUE,
           "%s, but no kernel used local memory%s. %s", right,
           least > 1 ? format(", or none used %g bytes of it", least) : "",
           entry->variant->technique_advice);
    expect(has_teams(&entry->timing->evidence, least), STATUS_TECHNIQUE,
           "%s, but work-groups of one share nothing, which hides every race. Use groups of 32 or "
           "more.",
           right);
    const bool is_shared = trial->lacks_checker || takes_several_values(entry->timing) ||
                           needs_its_barriers(trial, entry);
    /* Local memory that nobody shares must not count as some of the technique: see work.c. */
    const bool is_for_show = is_shared && counts_in_global_memory(trial, entry);
    if (!is_shared || is_for_show)
        trial->entries[0].most_local_bytes = 0;
    expect(is_shared, STATUS_TECHNIQUE,
           "%s, but no work-item uses what another has put in local memory: it has no race even "
           "without its barriers. %s",
           right, entry->variant->technique_advice);
    expect(!is_for_show, STATUS_TECHNIQUE,
           "%s, but every value is counted by an atomic of its own in global memory, so local "
           "memory saves nothing. %s",
           right, entry->variant->technique_advice);
    /* Reading an input back would let the host do the work. */
    const double extra = extra_transfers(trial, entry->timing);
    expect(c->input_bytes[0] == 0 || extra < (double)c->input_bytes[0], STATUS_TECHNIQUE,
           "%s, but your code copied %.0f more bytes than it needs to for %s. A kernel has to do "
           "the work, and only the result comes back.",
           right, extra, c->label);
    const fk_domain *domain = trial->lesson->problem->domain;
    if (!trial->unchecked && domain && *trial->lesson->driver.tracer) {
        /* Every size is large in one case. In the others only one is, so that a work-group which
         * takes whole rows, or several tiles along that size, soon comes to its second. */
        expect_no_race_when_large(trial, entry, domain_all_large(domain));
        for (int i = 0; i < domain_size_count(domain) && domain_size_count(domain) > 1; i++)
            expect_no_race_when_large(trial, entry, (1 << i) - 1);
    }
    if (trial->lacks_checker)
        check_passes("%s not checked, since %s.",
                     is_known ? "The kernel works in local memory. Races were"
                              : "This driver does not report local memory. That and races were",
                     trial->unchecked);
    else
        check_passes("The kernel works in local memory, and Oclgrind found no race.");
}
END_TEST
PUBLISH(races, .order = CHECK_AFTER_CASES, .needs_device = true);
