#include "judge/scaling.h"

#include "judge/measure.h"
#include "judge/student.h"
#include "judge/yardsticks.h"

#include <math.h>

enum { TRIES_ALONE = 4, TRIES_TOGETHER = 10, QUIET_TO_MISS = 6, PEAK_LAPS = 3 };

/* The part of the other cores' gain that has to show. The race has judged the speed, so this only
 * has to tell shared work from none. */
static const double LEAST_GAIN = 0.3;
/* Where cores gain less than this, as two hyper-threads of one core do, that can't be told. */
static const double TELLING_SPEEDUP = 1.5;
static const double QUICK_SECONDS = 0.15;

/* What all cores give code that one core's arithmetic units already hold back. */
static double speedup_of_peak(int cores)
{
    double one = 0, all = 0;
    for (int i = 0; i < PEAK_LAPS; i++) {
        one = fmax(one, cpu_peak_lap(1).rate);
        all = fmax(all, cpu_peak_lap(cores).rate);
    }
    return fmin(all / one, cores);
}

static bool start(struct trial *trial, const struct entry *entry, const fk_case *c, bool alone)
{
    const struct task task = task_of(c);
    stay_on_one_cpu(alone);
    const bool started = student_start(
        trial, (struct session_plan){&entry->fast, task_bytes(&task),
                                     .settings = words_of(alone ? "OMP_NUM_THREADS=1" : "")});
    stay_on_one_cpu(false);
    return started;
}

/* Times the case on one thread, and then on all, until that reaches `scaling->needed`. */
static bool time_pair(struct trial *trial, const struct entry *entry, const fk_case *c,
                      struct scaling *scaling)
{
    double alone = INFINITY;
    if (!start(trial, entry, c, true))
        return false;
    for (int i = 0; i < TRIES_ALONE && (i < 2 || !trial->session->quiet); i++) {
        if (!student_run(trial, c))
            return false;
        alone = fmin(alone, trial->session->seconds);
    }

    *scaling = (struct scaling){.needed = scaling->needed};
    if (!start(trial, entry, c, false))
        return false;
    for (int i = 0, quiet = 0;
         i < TRIES_TOGETHER && !scaling->quiet && scaling->speedup < scaling->needed; i++) {
        if (!student_run(trial, c))
            return false;
        scaling->speedup = fmax(scaling->speedup, alone / trial->session->seconds);
        quiet += trial->session->quiet;
        scaling->quiet = quiet == QUIET_TO_MISS;
    }
    return true;
}

bool measure_scaling(struct trial *trial, const struct entry *entry, struct scaling *scaling)
{
    const int cores = trial_cores(trial, entry->variant);
    struct series *series = series_new(trial, entry->variant, FK_TIMED, "scaling");
    /* One thread has to get through it too, but in a short case waking the others would count. */
    const double alone = entry->timing->seconds * cores / entry->timing->last_case.scale;
    series->units = alone < QUICK_SECONDS ? cores : (cores + 3) / 4;
    series_grow(series, alone, QUICK_SECONDS / 2);
    const fk_case *c = series_next(series);
    *scaling = (struct scaling){.needed = 1 + LEAST_GAIN * (cores - 1)};
    if (!time_pair(trial, entry, c, scaling))
        return false;
    /* A virtual core's speed can change between the two halves of a pair, unseen. So a miss is put
     * to two more pairs, and stands unless both of them reach the mark. */
    for (int again = 0; again < 2 && (scaling->speedup >= scaling->needed) == (again > 0); again++)
        if (!time_pair(trial, entry, c, scaling))
            return false;
    if (scaling->speedup < scaling->needed) {
        const double possible = speedup_of_peak(cores);
        scaling->needed = possible < TELLING_SPEEDUP ? 0 : 1 + LEAST_GAIN * (possible - 1);
    }
    return student_close(trial);
}
