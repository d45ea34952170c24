#include "judge/crowd.h"

#include "judge/solving.h"
#include "verdict/margins.h"

#include <math.h>
#include <string.h>

enum { CROWD = 61 }; /* the prime below the most that is promised, so few sizes divide by it */
enum { LEAST_CASES = 2, LEAST_UNEVEN_CASES = 9 };

static const double MOST_SECONDS = 0.25; /* of CPU time, after which no new small case starts */
/* Threads that spin while they wait are very slow in a crowd, and that is no fault. They are
 * stopped once a small case has taken this much CPU time, and are then spared the large one. */
static const double SPINNING_SECONDS = 0.4;

int crowd_size(const struct trial *trial, const struct entry *entry)
{
    return entry->variant->threads != THREADS_ONE && entry->fast.threading == OPENMP_THREADS &&
                   !trial->on_device && !trial->emulated
               ? CROWD
               : 0;
}

struct fault crowd_mention(int threads, struct fault fault)
{
    if (is_fault(fault) && threads)
        fault.message = format(
            "%s That run had %d thread%s, and your code has to be right with any number up to %d.",
            trimmed(fault.message), threads, threads == 1 ? "" : "s", MOST_PROMISED_THREADS);
    return fault;
}

/* Whether the name of anything that the code calls holds one of those words. In the build for
 * ThreadSanitizer even an atomic is a call. Without that build, anything may be there. */
static bool may_use(const struct trial *trial, const char *words)
{
    const struct words *imports = &trial->threaded.imports, signs = words_of(words);
    for (size_t i = 0; i < imports->count; i++)
        for (size_t k = 0; k < signs.count; k++)
            if (strstr(imports->items[i], signs.items[k]))
                return true;
    return !trial->threaded.path;
}

static bool may_spin(const struct trial *trial)
{
    return may_use(trial, "atomic lock critical task ordered doacross flush yield");
}

/* For a case that a crowd has not finished. If the usual team does it in next to no time, and the
 * code can't spin, then a crowd that does not finish within seconds never will. */
static struct fault tell_endless_from_slow(struct trial *trial, fk_case *c)
{
    static const double NEXT_TO_NO_SECONDS = 0.004;
    struct session_plan crowded = trial->session->plan, usual = crowded;
    usual.threads = 0;
    crowded.most_cpu_seconds = 0;
    crowded.glance_seconds = CPU_PATIENCE;
    if (may_spin(trial) || is_fault(student_start(trial, usual)) ||
        is_fault(student_run(trial, c)) || is_fault(student_run(trial, c)) ||
        trial->session->cpu_seconds > NEXT_TO_NO_SECONDS)
        return NO_FAULT;
    TRY(student_start(trial, crowded));
    c->timeout_advice = "The same case finishes with the usual number of threads. Does a step or a "
                        "share round down to 0 with more of them?";
    return student_run(trial, c);
}

/* Threads that all sleep are in a deadlock. Those that are still running may only be slow. */
static struct fault solve_unless_spinning(struct trial *trial, fk_case *c)
{
    const int threads = trial->session->plan.threads;
    const struct fault fault = student_solve(trial, c);
    trial->slow_in_a_crowd |= fault.status == STATUS_TIMEOUT;
    return crowd_mention(threads, fault.status == STATUS_TIMEOUT && !trial->session->asleep
                                      ? tell_endless_from_slow(trial, c)
                                      : fault);
}

struct fault repeat_in_a_crowd(struct trial *trial, const struct entry *entry, fk_case *c)
{
    const struct session_plan usual = trial->session->plan;
    if (!crowd_size(trial, entry) || trial->slow_in_a_crowd)
        return NO_FAULT;
    struct session_plan crowded = usual;
    /* A case with one size has it at its very limit, and that times the most threads may overflow.
     */
    const int teams = domain_size_count(trial->lesson->problem->domain) == 1 ? 2 : 1;
    for (int i = 0; i < teams && !trial->slow_in_a_crowd; i++) {
        crowded.threads = i == 0 ? CROWD : MOST_PROMISED_THREADS;
        TRY(student_start(trial, crowded));
        TRY(solve_unless_spinning(trial, c));
    }
    return student_start(trial, usual);
}

static struct fault solve_with_threads(struct trial *trial, const struct entry *entry, int threads,
                                       struct series *series, int *count)
{
    TRY(student_start_sanitized(trial, entry, threads));
    if (!trial->session)
        return NO_FAULT;
    trial->session->plan.most_cpu_seconds = SPINNING_SECONDS;
    const int least = series->kind == FK_LIMIT ? LEAST_UNEVEN_CASES : LEAST_CASES;
    double seconds = 0;
    for (fk_case *c; (threads == 1 || !trial->slow_in_a_crowd) &&
                     (series->count < least || seconds < MOST_SECONDS) && (c = series_next(series));
         ++*count) {
        TRY(solve_unless_spinning(trial, c));
        seconds += trial->session->cpu_seconds;
    }
    session_end(&trial->session);
    return NO_FAULT;
}

struct fault solve_in_a_crowd(struct trial *trial, const struct entry *entry, int *count)
{
    /* If 64 shares of such a size are rounded up, the last ones start beyond its end. Whatever the
     * size below which the code keeps to one thread, one of these lies just above it. */
    static const int uneven_sizes[] = {65,   129,   257,   513,   1025,   2049, 4097,
                                       8193, 16385, 32769, 65537, 131073, 0};
    static const int teams[] = {CROWD, MOST_PROMISED_THREADS, 1};
    for (size_t i = 0; i < COUNT_OF(teams) && crowd_size(trial, entry); i++) {
        const bool uneven = teams[i] == MOST_PROMISED_THREADS && trial->lesson->problem->domain;
        struct series *series =
            series_new(trial, entry->variant, uneven ? FK_LIMIT : FK_SMALL, "crowd");
        series->listed.sizes = uneven_sizes;
        series->for_races = !uneven;
        TRY(solve_with_threads(trial, entry, teams[i], series, count));
    }
    return NO_FAULT;
}

/* Where work is dealt out on demand, the first threads to get a core may rightly take it all, so
 * such code is not tried. */
int threads_short_of_team(struct trial *trial, const struct entry *entry)
{
    const int team = (int)entry->variant->larger_team,
              cores = (int)fmax(trial->space.machine.usable, 2);
    /* Code that asks how many cores there are would use all those of a larger machine. */
    if (team <= cores || !crowd_size(trial, entry) ||
        may_use(trial, "omp_get_num_procs sysconf get_nprocs sched_getaffinity"))
        return 0;
    /* Locks and atomics may deal out work too, but beside `sections` they only join results. */
    const bool deals_on_demand = may_use(trial, "dynamic guided runtime dispatch task") ||
                                 (may_spin(trial) && !may_use(trial, "sections"));
    if (deals_on_demand)
        return 0;
    struct series *series = series_new(trial, entry->variant, FK_TIMED, "larger team");
    series->units = team;
    const fk_case *c = series_next(series);
    struct evidence *evidence = allocate(1, sizeof *evidence);
    const struct session_plan plan = {&entry->fast, MAX_CASE_BYTES, .threads = team,
                                      .evidence = evidence};
    const bool ran = !is_fault(student_start(trial, plan)) && !is_fault(student_run(trial, c));
    session_end(&trial->session);
    if (!ran || evidence->load.count == 0)
        return 0;
    const int working = evidence_working_threads(evidence, 8 * team);
    /* The first thread may work beside the others, as on the copy before a sort. */
    return working <= fmin(cores + 1, team - 3) ? working : 0;
}
