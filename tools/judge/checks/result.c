#include "judge/checks/result.h"

#include "judge/data_races.h"
#include "judge/measure.h"
#include "judge/probe_cases.h"
#include "judge/student.h"

/* The picture for the student is drawn by the program that is running already, since a device takes
 * long to start. It is not judged: after a fault in it there is no picture, and nothing to close.
 */
static bool draw_portrait_and_close(struct trial *trial, const struct entry *entry)
{
    fk_case *c = trial->options.portrait && !json_object_get(trial->verdict.files, "picture")
                     ? series_next(series_new(trial, entry->variant, FK_NAMED, "portrait"))
                     : NULL;
    if (!c)
        return student_close(trial);
    const char *detail = trial->verdict.detail;
    const fk_case last_case = trial->last_case;
    trial->session->plan.evidence = NULL;
    const bool drawn = student_run(trial, c);
    trial->last_case = last_case;
    if (!drawn) {
        session_end(&trial->session);
        trial->fault = NO_FAULT;
        trial->verdict.detail = detail;
        return true;
    }
    c->output = trial->session->payload;
    student_keep_picture(trial, c);
    trial->has_portrait = true;
    return student_close(trial);
}

void expect_right_results(void)
{
    struct trial *trial = current_trial();
    int small = 0, timed = 0;
    bool right = true;
    for (struct entry *entry = trial->entries; right && entry < trial->entries + trial->entry_count;
         entry++)
        if (entry->variant->role == ROLE_JUDGED)
            right = student_solves_small_cases(trial, entry, &small) &&
                    probe_cases_run(trial, entry) && draw_portrait_and_close(trial, entry);
    must(has_no_data_race(trial));
    for (int i = 0; i < trial->entry_count; i++) {
        must(measure_entry(trial, &trial->entries[i]));
        timed += trial->entries[i].timing->race.count;
    }
    check_passes(1, "%s in %d runs on small cases, and %d on timed ones.", trial_is_right(trial),
                 small, timed);
}

START_TEST(result)
{
    expect_right_results();
}
END_TEST
PUBLISH(result, .order = CHECK_RUNS_CASES);

/* The same check, for lessons whose result is a picture. */
START_TEST(picture)
{
    expect_right_results();
}
END_TEST
PUBLISH(picture, .order = CHECK_RUNS_CASES);
