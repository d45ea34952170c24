#include "judge/data_races.h"

#include "child/toolchain.h"
#include "judge/control.h"
#include "judge/student.h"

#include <string.h>

enum { UNWATCHED_REPEATS = 3 };

static bool is_race(struct fault fault)
{
    return fault.witness == SEEN_RACE || fault.witness == SEEN_RACE_ON_OUTPUT;
}

/* Whether the student's code builds in that way. */
static bool build_threaded(struct trial *trial, enum watcher watcher)
{
    trial->threaded.watcher = watcher;
    trial->threaded.path = NULL;
    build_programs(&trial->space, &(struct program *){&trial->threaded}, 1);
    return trial->threaded.path != NULL;
}

/* The other programs' results are verified, so here only the sanitizer is listened to. */
static bool runs_watched(struct trial *trial)
{
    if (!student_start_small(trial, &trial->threaded, NULL))
        return false;
    struct series *series = series_new(trial, trial->threaded.variant, FK_SMALL, "threads");
    series->for_races = true;
    for (const fk_case *c; (c = series_next(series));)
        if (!student_run(trial, c))
            return false;
    return student_close(trial);
}

/* Without the sanitizer a race shows only if it strikes, as a result that differs between runs. */
static struct fault compare_unoptimised(struct trial *trial)
{
    if (!build_threaded(trial, WATCH_UNOPTIMISED) ||
        !student_start_small(trial, &trial->threaded, NULL))
        return NO_FAULT;
    struct series *series = series_new(trial, trial->threaded.variant, FK_SMALL, "threads");
    for (fk_case *c; (c = series_next(series));) {
        const void *first = NULL;
        for (int i = 0; i < UNWATCHED_REPEATS; i++) {
            if (!student_run(trial, c))
                return NO_FAULT;
            void *output = trial->session->payload;
            if (!first)
                first = memcpy(allocate(c->output_bytes, 1), output, c->output_bytes);
            /* Right results may differ too, as sums do whose order is free. */
            else if (memcmp(first, output, c->output_bytes) != 0 && !case_verify(trial, c, output))
                return (struct fault){
                    STATUS_WRONG,
                    format("There is a data race: built without optimisation, your code gives "
                           "another %s from run to run, on %s. If each thread needs a variable of "
                           "its own, declare it inside the parallel loop or region.",
                           trial->lesson->text.result, c->label),
                    .witness = SEEN_RACE};
        }
    }
    return NO_FAULT;
}

/* Any other fault on the way may be the sanitizer's own, and the other programs decide on it. */
static struct fault find_race(struct trial *trial)
{
    if (*emulator()) {
        trial->races_unchecked = "ThreadSanitizer does not work under an emulator";
        return NO_FAULT;
    }
    const bool built = trial->threaded.path || build_threaded(trial, WATCH_THREADS_OPTIMISED);
    if (built && runs_watched(trial))
        return NO_FAULT;
    const struct fault found = trial->fault;
    session_end(&trial->session);
    const bool sanitizer_works = control_works(trial, WATCH_THREADS);
    if (sanitizer_works && is_race(found))
        return found;
    trial->races_unchecked = sanitizer_works ? format("your code does not %s under ThreadSanitizer",
                                                      built ? "run" : "build")
                                             : "ThreadSanitizer does not work on this machine";
    return compare_unoptimised(trial);
}

bool has_no_data_race(struct trial *trial)
{
    const struct fault before = trial->fault;
    const bool may_be_a_race = before.status == STATUS_WRONG || before.status == STATUS_CRASH;
    const bool has_threads =
        trial_has_threads(trial) &&
        (trial->entries[0].fast.threading != NO_THREADS || trial->threaded.threading != NO_THREADS);
    if (!has_threads || (is_fault(before) && !may_be_a_race) || before.witness == SEEN_BY_CHECKER)
        return !is_fault(before);
    const char *detail = trial->verdict.detail;
    const fk_case last_case = trial->last_case;
    const struct variant *last_variant = trial->last_variant;
    trial->fault = NO_FAULT;
    const struct fault race = find_race(trial);
    session_end(&trial->session);

    /* Threads also meet in the output when a store overruns a row, which is better told as that. */
    if (!is_fault(race) || (is_fault(before) && race.witness == SEEN_RACE_ON_OUTPUT)) {
        trial->verdict.detail = detail;
        trial->last_case = last_case;
        trial->last_variant = last_variant;
        trial->fault = before;
        return !is_fault(before);
    }
    if (is_fault(before))
        json_object_del(trial->verdict.files, "diff");
    trial->verdict.detail = is_fault(before) ? "" : detail;
    return trial_accept(trial, race);
}
