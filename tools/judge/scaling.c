#include "judge/scaling.h"

#include "judge/baseline.h"
#include "judge/measure.h"
#include "judge/student.h"
#include "verdict/margins.h"

#include <math.h>

enum { TRIES_ALONE = 4, TRIES_TOGETHER = 10, QUIET_TO_MISS = 6, PAIRS = 3 };

static const double QUICK_SECONDS = 0.15;

enum team { ONE_THREAD, ON_ONE_CPU, ON_ALL_CPUS };

static struct fault start(struct trial *trial, const struct entry *entry, const fk_case *c,
                          enum team team)
{
    static const char *const settings[] = {"OMP_NUM_THREADS=1", "OMP_PROC_BIND=false", ""};
    const struct task task = task_of(c);
    stay_on_one_cpu(team != ON_ALL_CPUS);
    const struct fault started =
        student_start(trial, (struct session_plan){&entry->fast, task_bytes(&task),
                                                   .settings = words_of(settings[team])});
    stay_on_one_cpu(false);
    return started;
}

/* Times the case on one thread, and then on all, until that reaches `scaling->needed`. Raises
 * `*most_at_once` to the most cores that the threads kept busy. */
static struct fault time_pair(struct trial *trial, const struct entry *entry, const fk_case *c,
                              struct scaling *scaling, double *most_at_once)
{
    double alone = INFINITY;
    TRY(start(trial, entry, c, ONE_THREAD));
    for (int i = 0; i < TRIES_ALONE && (i < 2 || !trial->session->quiet); i++) {
        TRY(student_run(trial, c));
        alone = fmin(alone, trial->session->seconds);
    }

    int runs = 0, quiet = 0;
    scaling->speedup = 0;
    TRY(start(trial, entry, c, ON_ALL_CPUS));
    for (; runs < TRIES_TOGETHER && quiet < QUIET_TO_MISS && scaling->speedup < scaling->needed;
         runs++) {
        TRY(student_run(trial, c));
        const struct session *session = trial->session;
        scaling->speedup = fmax(scaling->speedup, alone / session->seconds);
        *most_at_once = fmax(*most_at_once, session->cpu_seconds / session->seconds);
        quiet += session->quiet;
    }
    scaling->busy = was_busy(runs - quiet, runs);
    return NO_FAULT;
}

/* Sets `*least` to the CPU time of all threads on one CPU over that of one thread. What shares the
 * other cores has no say in that. The least of several pairs counts. */
static struct fault weigh_work(struct trial *trial, const struct entry *entry, const fk_case *c,
                               double repeated, double *least)
{
    *least = INFINITY;
    for (int pair = 0; pair < PAIRS && *least >= repeated; pair++) {
        double seconds[] = {[ONE_THREAD] = INFINITY, [ON_ONE_CPU] = INFINITY};
        for (enum team team = ONE_THREAD; team <= ON_ONE_CPU; team++) {
            TRY(start(trial, entry, c, team));
            for (int i = 0; i < 2; i++) {
                TRY(student_run(trial, c));
                seconds[team] = fmin(seconds[team], trial->session->cpu_seconds);
            }
        }
        *least = fmin(*least, seconds[ON_ONE_CPU] / seconds[ONE_THREAD]);
    }
    return NO_FAULT;
}

/* Clang's threads spin in its library while they wait for a task, and so keep their cores busy. */
static double share_in_libraries(const struct evidence *evidence)
{
    int count = 0;
    for (int i = 0; i < evidence->sample_count; i++)
        count += evidence->samples[i].library != NULL;
    return evidence->sample_count >= LEAST_SAMPLES ? (double)count / evidence->sample_count : 0;
}

struct fault measure_scaling(struct trial *trial, const struct entry *entry,
                             struct scaling *scaling)
{
    const int cores = trial_cores(trial, entry->variant);
    struct series *series = series_new(trial, entry->variant, FK_TIMED, "scaling");
    /* The case has to be small enough for one thread, and long enough to hide waking the others. */
    const double alone = entry->timing->seconds * cores / entry->timing->last_case.scale;
    series->units = alone < QUICK_SECONDS ? cores : (cores + 3) / 4;
    series_grow(series, alone, QUICK_SECONDS / 2);
    const fk_case *c = series_next(series);
    scaling->needed = 1 + LEAST_SCALING_GAIN * (cores - 1);
    double most_at_once = 0;
    TRY(time_pair(trial, entry, c, scaling, &most_at_once));
    if (scaling->speedup >= scaling->needed)
        return student_close(trial);

    /* Cores that are shared with another machine, or are hyper-threads of one, give little gain to
     * the best of code. So a miss is a fault only if its cause is seen in the code. */
    const double repeated = 1 + REPEATED_SHARE * (cores - 1);
    /* Code that keeps up with memory can't gain much from more cores. It may rightly do more work
     * on several than on one, as a scan does with its second pass. */
    double work = 1;
    /* Threads that repeat each other's work keep their cores busy, if nothing else has those. */
    const bool may_repeat = scaling->busy || most_at_once >= scaling->needed;
    if (may_repeat && baseline_role_of(trial->lesson, entry->variant) != BASELINE_MEMORY)
        TRY(weigh_work(trial, entry, c, repeated, &work));
    for (int pair = 1; pair < PAIRS && work < repeated && most_at_once < scaling->needed; pair++)
        TRY(time_pair(trial, entry, c, scaling, &most_at_once));
    const double in_libraries = share_in_libraries(&entry->timing->evidence);
    if (work >= repeated) {
        scaling->busy = false;
        scaling->cause =
            format("Together they use %.1f times the CPU time of one thread: each does "
                   "all the work, or they spin while they wait.",
                   work);
    } else if (most_at_once < scaling->needed) {
        scaling->cause = format("They never kept more than %.1f cores busy: they wait for each "
                                "other, at a lock or for work that only one of them does.",
                                most_at_once);
    } else if (scaling->speedup < NO_GAIN && most_at_once * (1 - in_libraries) < scaling->needed) {
        scaling->cause = format(
            "They spend %.0f%% of their time in libraries, as threads do that spin while "
            "they wait. Do they wait at a lock, or is each task waited for as soon as it is made?",
            100 * in_libraries);
    } else {
        scaling->needed = 0;
    }
    return student_close(trial);
}
