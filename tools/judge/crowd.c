#include "judge/crowd.h"

#include "judge/solving.h"

/* The lessons promise up to 64 threads. This is the nearest prime, so few sizes divide by it. */
enum { CROWD = 61 };
enum { LEAST_CASES = 2 };

static const double MOST_SECONDS = 0.25; /* of CPU time, after which no new small case starts */
/* Threads that spin while they wait are very slow in a crowd, and that is no fault. They are
 * stopped once they have used this much more CPU time than the case needs. */
static const double SPINNING_SECONDS = 0.4;

int crowd_size(const struct trial *trial, const struct entry *entry)
{
    return entry->variant->threads != THREADS_ONE && entry->fast.threading == OPENMP_THREADS &&
                   !trial->on_device && !trial->emulated
               ? CROWD
               : 0;
}

struct fault crowd_mention(const struct trial *trial, const struct entry *entry, struct fault fault)
{
    if (is_fault(fault) && crowd_size(trial, entry))
        fault.message = format(
            "%s That run had %d threads, and your code has to be right with any number up to 64.",
            trimmed(fault.message), CROWD);
    return fault;
}

/* Threads that all sleep are in a deadlock. Those that are still running may only be slow. */
static struct fault solve_unless_spinning(struct trial *trial, const struct entry *entry,
                                          fk_case *c)
{
    const struct fault fault = student_solve(trial, c);
    trial->slow_in_a_crowd |= fault.status == STATUS_TIMEOUT;
    return fault.status == STATUS_TIMEOUT && !trial->session->asleep
               ? NO_FAULT
               : crowd_mention(trial, entry, fault);
}

struct fault repeat_in_a_crowd(struct trial *trial, const struct entry *entry, fk_case *c)
{
    const struct session_plan usual = trial->session->plan;
    if (!crowd_size(trial, entry) || trial->slow_in_a_crowd)
        return NO_FAULT;
    struct session_plan crowded = usual;
    crowded.threads = CROWD;
    crowded.most_cpu_seconds = 3 * trial->session->cpu_seconds + 2 * SPINNING_SECONDS;
    TRY(student_start(trial, crowded));
    TRY(solve_unless_spinning(trial, entry, c));
    return student_start(trial, usual);
}

struct fault solve_in_a_crowd(struct trial *trial, const struct entry *entry, int *count)
{
    if (!crowd_size(trial, entry))
        return NO_FAULT;
    TRY(student_start_sanitized(trial, entry, CROWD));
    if (!trial->session)
        return NO_FAULT;
    trial->session->plan.most_cpu_seconds = SPINNING_SECONDS;
    struct series *series = series_new(trial, entry->variant, FK_SMALL, "crowd");
    series->for_races = true;
    double seconds = 0;
    for (fk_case *c;
         !trial->slow_in_a_crowd && (series->count < LEAST_CASES || seconds < MOST_SECONDS) &&
         (c = series_next(series));
         ++*count) {
        TRY(solve_unless_spinning(trial, entry, c));
        seconds += trial->session->cpu_seconds;
    }
    session_end(&trial->session);
    return NO_FAULT;
}
