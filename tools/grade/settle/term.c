/* The order of the step, and its checks on the term as a whole. */
#include "grade/settle/parts.h"

#include "common/files.h"
#include "grade/base/store.h"

#include <string.h>

void add_doubt(struct term *term, struct student *student, int assignment, enum doubt_kind kind,
               const char *question)
{
    struct doubt *doubt = lasting(sizeof *doubt);
    *doubt = (struct doubt){assignment, kind, keep(question)};
    list_add(student ? &student->doubts : &term->doubts, doubt);
}

const char *doubt_of(const struct term *term, const struct student *student, int assignment,
                     enum doubt_kind kind)
{
    const struct doubt *doubt;
    for (int shared = 0; shared < 2; shared++)
        EACH(doubt, shared ? term->doubts : student->doubts)
            if (doubt->assignment == assignment && doubt->kind == kind)
                return doubt->question.text;
    return NULL;
}

const char *upload_line(struct term *term, const struct attempt *attempt, const char *answer)
{
    const struct student *only = list_only(&attempt->students);
    return SHEET_LINE(
        &term->overrides.sheet, only ? student_handle(term, only) : attempt->sender->name.text,
        format("upload %s", equal(answer, "EX") ? exact_id(attempt) : attempt->id.text), answer);
}

/* The class of a download is the gradebook that first came with it, less the sections that have no
 * upload in it, and those whom the LMS has given more time. */
static void settle_class(struct term *term, struct download *download)
{
    struct index sections = {0};
    bool has_rows = false, is_wanted = false;
    const struct attempt *attempt;
    struct student *student;
    EACH(attempt, download->attempts)
        EACH(student, attempt->students)
            if (student->row && (has_rows = true))
                index_is_new(&sections, student->row->person->section.text);
    EACH_ASSIGNMENT(i, term, download->collects)
    is_wanted |= term->wanted[i];
    if (!has_rows || !is_wanted)
        return;
    download->has_class = true;
    EACH(student, term->students) {
        const struct person *row = student->row ? student->row->person : NULL;
        if (row && index_at(&sections, row->section.text)->count &&
            !(time_after(IN_UTC(download->taken), row->due).least <= 0))
            list_add(&download->class, keep(person_key(row)).text);
    }
}

bool is_beside_lms(const struct term *term, const struct download *download, int assignment)
{
    return term->has_lms[assignment] && source_of(download) == &FOLDERS;
}

static void settle_classes(struct term *term)
{
    struct download *download;
    EACH(download, term->downloads) {
        const struct block *mark = pool_mark();
        if (term->book && !download->has_class && !download->is_partial)
            settle_class(term, download);
        bool shows_absence = true;
        EACH_ASSIGNMENT(i, term, download->collects)
        shows_absence &= !is_beside_lms(term, download, i);
        struct student *student;
        const char *key;
        EACH(key, download->class)
            if (shows_absence && (student = student_with_key(term, key)))
                list_add(&student->downloads, download);
        EACH(student, term->students)
            if (shows_absence && !term->has_rows && !download->is_partial)
                list_add(&student->downloads, download);
        pool_release(mark);
    }
}

/* Doubts about a whole assignment: much of the class is missing, all of it is very late, or most
 * of it came after the due date and is not marked as late. */
static void check_assignment(struct term *term, int i)
{
    enum { FEW = 5, MONTH_DAYS = 30 };
    const struct scheme *scheme = term->scheme;
    size_t all = 0, absent = 0, timed = 0, month_late = 0, unmarked = 0;
    const struct student *student;
    EACH(student, term->students) {
        bool has_sent = false, is_expected = false, is_unmarked = false;
        const struct attempt *attempt;
        EACH(attempt, student->attempts) {
            const double late = time_after(attempt->submitted, scheme->assignments[i].due).least;
            has_sent |= attempt->download->collects[i];
            is_unmarked |=
                attempt->download->collects[i] && !attempt->late && !attempt->left_out &&
                attempt->sender->lms->times == TIMES_ONLY_LATE && isnan(attempt->days_late) &&
                time_after(last_seen_without(term, student, attempt, i), scheme->assignments[i].due)
                        .least > 0;
            timed += attempt->download->collects[i] && !isnan(late);
            month_late += attempt->download->collects[i] && isnan(attempt->days_late) &&
                          late > (double)MONTH_DAYS * DAY_SECONDS;
        }
        const struct download *download;
        EACH(download, student->downloads)
            is_expected |= download->collects[i];
        unmarked += is_unmarked;
        all += has_sent || is_expected;
        absent += !has_sent && is_expected;
    }
    if (absent >= FEW && 4 * absent > all && scheme->course->missing_is_zero > 0)
        add_doubt(
            term, NULL, i, DOUBT_ABSENCE,
            format(
                "%s: %zu of %zu students are in no download. Grade the rest of the class, or add "
                "the line of each who sent nothing to %s:",
                scheme_title(scheme, i), absent, all, term->overrides.sheet.path));
    if (unmarked > 2 && 4 * unmarked > 3 * all)
        add_doubt(
            term, NULL, i, DOUBT_MARKS,
            format("%s: most students have an upload from after the due date that is not LATE. "
                   "If a download is of another assignment, give it again with --withdraw. "
                   "Otherwise correct `due` in %s.",
                   scheme_title(scheme, i), scheme->course->path));
    if (timed > 1 && month_late == timed && scheme->course->late_per_day > 0)
        add_doubt(term, NULL, i, DOUBT_MARKS,
                  format("%s: every upload is over a month late. Correct `due` in %s.",
                         scheme_title(scheme, i), scheme->course->path));
}

/* A download whose assignment is gone counts where its lessons are now, if that is one place. */
static void check_homeless(struct term *term, const struct download *download)
{
    EACH_LESSON(n, download->lessons) {
        bool serves[MAX_ASSIGNMENTS + 1] = {false};
        int count = 0;
        for (int i = 0; i < term->scheme->count; i++)
            count += serves[i] = download_serves(term->scheme, download, i, n);
        EACH_ASSIGNMENT(i, term, serves)
        if (count > 1)
            add_doubt(term, NULL, i, DOUBT_WORK,
                      format("Lesson %d of %s could now count for several assignments. Give that "
                             "download with "
                             "--withdraw, and then again with --assignment.",
                             n, download->path.text));
    }
}

void term_load(struct term *term)
{
    term->withdrawn = downloads_load(term->scheme, true);
    term->written = store_load(join_path(term->scheme->out, "written.json"));
    term->written = term->written ? term->written : json_object();
    json_t *empty = json_pack("{s{} s{} s{}}", "cells", "columns", "grades");
    json_object_update_missing(term->written, empty);
    json_decref(empty);
}

bool had_upload(struct term *term, const struct student *student, int assignment)
{
    const struct person *known;
    const struct download *download;
    EACH(known, student->known_as)
        EACH(download, *filed(term, "withdrawn %s", person_key(known)))
            if (assignment < 0 || download->collects[assignment])
                return true;
    return false;
}

void settle(struct term *term)
{
    struct attempt *attempt;
    EACH_ATTEMPT(attempt, term->downloads)
    attempt->students.count = 0;
    term->students = term->doubts = (struct list){0};
    term->index = (struct index){0};
    term->questions = (struct questions){0};
    memset(term->collected, 0, sizeof term->collected);
    memset(term->has_lms, 0, sizeof term->has_lms);
    EACH_ATTEMPT(attempt, term->withdrawn)
    for (size_t k = 0; k <= attempt->owners.count; k++)
        list_add(
            filed(term, "withdrawn %s",
                  k ? (const char *)attempt->owners.items[k - 1] : person_key(attempt->sender)),
            attempt->download);
    const struct download *download;
    EACH(download, term->downloads) {
        EACH_ASSIGNMENT(i, term, download->collects)
        {
            term->collected[i] = true;
            term->has_lms[i] |= source_of(download) != &FOLDERS;
        }
        check_homeless(term, download);
    }
    settle_worksheet(term);
    enrol_class(term);
    settle_senders(term);
    settle_groups(term);
    name_students(term);
    settle_overrides(term);
    doubt_mixed_teams(term);
    doubt_strangers(term);
    settle_cells(term);
    settle_shown_uploads(term);
    settle_classes(term);
    doubt_rows_of_leavers(term);
    doubt_changes(term);
    EACH_ASSIGNMENT(i, term, term->collected)
    check_assignment(term, i);
}

/* The class comes first, since the records of downloads name its students. */
void term_save(const struct term *term)
{
    json_t *class = json_array();
    const struct student *student;
    EACH(student, term->students) {
        const struct block *mark = pool_mark();
        json_t *persons = student->stored.count ? json_array() : NULL;
        const struct person *person;
        EACH(person, student->stored)
            json_array_append_new(persons, person_to_json(person));
        json_array_append_new(class, persons);
        pool_release(mark);
    }
    store_save(join_path(term->scheme->out, "class.json"),
               json_pack("{so sO sO sO}", "students", class, "marks", term->marks, "cells",
                         term->cells, "shown", term->shown));
    const struct download *download;
    EACH(download, term->downloads)
        download_save(download);
}
