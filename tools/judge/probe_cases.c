#include "judge/probe_cases.h"

#include "judge/solving.h"
#include "judge/turns.h"
#include "verdict/margins.h"

#include <math.h>

enum { MOST_TRIES = 3 };

static const double LONG_SECONDS = 0.3; /* a quiet run of this length is not repeated */

/* CPU time is the measure that other programs change least. A device has its own. */
static double busy_seconds(const struct trial *trial)
{
    const struct session *session = trial->session;
    if (!trial->on_device)
        return session->cpu_seconds;
    return session->kernel_seconds > 0 ? session->kernel_seconds : session->seconds;
}

static double timed_busy_seconds(const struct evidence *evidence)
{
    if (evidence->device_count == 0)
        return evidence->load.total / evidence->runs;
    return (evidence->kernel_seconds > 0 ? evidence->kernel_seconds : evidence->wall_seconds) /
           evidence->runs;
}

static struct fault time_probe_case(struct trial *trial, const struct entry *entry, fk_case *c,
                                    struct probe_case_time *time)
{
    *time = (struct probe_case_time){*c, INFINITY, INFINITY, 0};
    /* One quiet run is enough if it is far from too quick. A device's times vary more. */
    const double enough =
        trial->on_device && c->probe.least_seconds == 0 ? LONG_SECONDS : 6 * c->probe.least_seconds;
    for (int i = 0; i < MOST_TRIES; i++) {
        const double items = entry->small ? evidence_work_items(entry->small) : 0;
        TRY(i == 0 ? student_solve(trial, c) : student_run(trial, c));
        time->seconds = fmin(time->seconds, trial->session->seconds);
        time->busy = fmin(time->busy, busy_seconds(trial));
        time->work_items = entry->small ? evidence_work_items(entry->small) - items : 0;
        if (trial->session->quiet && time->busy >= enough)
            break;
    }
    return NO_FAULT;
}

struct fault probe_cases_run(struct trial *trial, struct entry *entry)
{
    if (!trial->judges_technique || entry->variant->threshold == 0 || trial->emulated)
        return NO_FAULT;
    struct series *series = series_new(trial, entry->variant, FK_PROBE, "probes");
    entry->probe_case_count = 0;
    for (fk_case *c; (c = series_next(series));) {
        if (entry->probe_case_count == MAX_PROBE_CASES)
            die("problems/%s: probe_case has to return false after at most %d cases",
                trial->lesson->problem->name, MAX_PROBE_CASES);
        if (trial->on_device) /* there they go by the wall clock */
            trial_take_turn(trial);
        TRY(time_probe_case(trial, entry, c, &entry->probe_cases[entry->probe_case_count++]));
    }
    return NO_FAULT;
}

static bool is_beyond(double seconds, double times, double reference)
{
    return times > 0 && seconds > times * reference + SLACK_SECONDS;
}

const char *probe_cases_fault(const struct entry *entry, const struct timing *timing)
{
    const double timed = timed_busy_seconds(&timing->evidence);
    for (int i = 0; i < entry->probe_case_count; i++) {
        const struct probe_case_time *time = &entry->probe_cases[i];
        const fk_case *c = &time->c;
        if (time->seconds < c->probe.least_seconds ||
            is_beyond(time->busy, c->probe.most_of_timed, timed) ||
            (i > 0 && is_beyond(time->busy, c->probe.most_of_previous, time[-1].busy)))
            return format(
                "%s It took %.1f ms on %s%s.",
                c->probe.fault ? c->probe.fault : "a case took another time than its work needs.",
                1e3 * time->seconds, c->label,
                time->work_items > 1 ? format(", with %.0f work-items", time->work_items) : "");
    }
    return NULL;
}
