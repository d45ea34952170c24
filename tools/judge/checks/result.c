/* Is the result right, on small cases, on those of the race, and at the limits? */
#include "judge/checks/checks.h"

#include "judge/crowd.h"
#include "judge/data_races.h"
#include "judge/liberties.h"
#include "judge/limits.h"
#include "judge/measure.h"
#include "judge/probe_cases.h"
#include "judge/sizes.h"
#include "judge/solving.h"
#include "judge/sparing.h"

/* The picture for the student is drawn by the program that is running already, since a device takes
 * long to start. It is not judged: after a fault there is no picture, and nothing to close. */
static struct fault draw_portrait_and_close(struct trial *trial, const struct entry *entry)
{
    fk_case *c = trial->options.portrait && !json_object_get(trial->verdict.files, "picture")
                     ? series_next(series_new(trial, entry->variant, FK_NAMED, "portrait"))
                     : NULL;
    if (!c)
        return student_close(trial);
    trial->session->plan.evidence = NULL;
    if (is_fault(student_run(trial, c))) {
        session_end(&trial->session);
        return NO_FAULT;
    }
    c->output = trial->session->payload;
    student_keep_picture(trial, c);
    trial->has_portrait = true;
    return student_close(trial);
}

static struct fault run_untimed_cases(struct trial *trial, int *count)
{
    for (struct entry *entry = trial->entries; entry < trial->entries + trial->entry_count;
         entry++) {
        if (entry->variant->role != ROLE_JUDGED)
            continue;
        TRY(look_for_missing_wait(trial, entry, student_solve_small_cases(trial, entry, count)));
        TRY(probe_cases_run(trial, entry));
        const bool in_any_order = leaves_order_open(trial);
        TRY(draw_portrait_and_close(trial, entry));
        TRY(solve_with_liberties(trial, entry, in_any_order));
    }
    return NO_FAULT;
}

static void expect_right_when_small(struct trial *trial, int *count)
{
    must(look_for_data_race(trial, run_untimed_cases(trial, count)));
    must(solve_likely_sizes(trial, trial->entries, count));
    must(solve_in_a_crowd(trial, trial->entries, count));
}

START_TEST(result)
{
    struct trial *trial = current_trial();
    int small = 0, timed = 0, limits = 0;
    expect_right_when_small(trial, &small);
    must(glance_at_limits(trial, trial->entries));
    for (int i = 0; i < trial->entry_count; i++) {
        must(measure_entry(trial, &trial->entries[i]));
        if (was_spared_wrongly(trial))
            expect_right_when_small(trial, &small);
        must(solve_limit_cases(trial, &trial->entries[i], &limits));
        timed += trial->entries[i].timing->race.count;
    }
    check_passes("%s in %d runs on small cases%s, and %d on timed ones.", trial_is_right(trial),
                 small, limits ? format(", %d at the limits", limits) : "", timed);
}
END_TEST
PUBLISH(result, .order = CHECK_RUNS_CASES);
PUBLISH_ALIAS(picture, result, .problem = NULL);
