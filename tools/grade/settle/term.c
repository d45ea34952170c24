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

const char *lesson_line(struct term *term, const struct attempt *attempt, int lesson,
                        const char *answer)
{
    const struct student *only = list_only(&attempt->students);
    return SHEET_LINE(&term->overrides.sheet,
                      only ? student_handle(term, only) : attempt->sender->name.text,
                      format("upload %s%s", upload_name(attempt->original),
                             lesson ? format(" lesson%d", lesson) : ""),
                      answer);
}

const char *upload_line(struct term *term, const struct attempt *attempt, const char *answer)
{
    return lesson_line(term, attempt, 0, answer);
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
        if (term->book && !download->has_class)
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
            if (shows_absence && !term->has_rows)
                list_add(&student->downloads, download);
        pool_release(mark);
    }
}

/* One question for the class, until the instructor confirms the download. */
static void doubt_download(struct term *term, const struct download *download, int i,
                           const char *sign)
{
    const char *facts = format("%s %s", base_name(download->file.text), sign);
    if (!*term->scheme->assignments[i].name || is_confirmed(term, facts))
        return;
    const char *question =
        format("%s: %s may be the download of another assignment, since %s. If so, give it "
               "again with --withdraw. If `due` is wrong, correct it in %s. Otherwise add this "
               "line to %s:%s",
               scheme_title(term->scheme, i), download->path.text, sign, term->scheme->course->path,
               term->overrides.sheet.path,
               confirming_line(term, "everyone", term->scheme->assignments[i].name, facts));
    add_doubt(term, NULL, i, DOUBT_WORK, question);
    add_doubt(term, NULL, i, DOUBT_MARKS, question);
}

/* How many students have something to do with an assignment, and what is odd about them. */
struct census {
    size_t all, absent, without_answer, only_late, month_late, unmarked;
};

static void count_student(const struct term *term, const struct student *student, int i,
                          struct census *census)
{
    enum { MONTH_DAYS = 30 };
    const struct moment due = term->scheme->assignments[i].due;
    bool has_sent = false, is_expected = false, has_answer = false, is_unmarked = false;
    double first = INFINITY; /* how late their first upload is */
    const struct attempt *attempt;
    const struct answer *answer;
    EACH(attempt, student->attempts) {
        if (!attempt->download->collects[i] || is_beside_the_point(term, attempt, i))
            continue;
        has_sent = true;
        first = fmin(first, attempt->late ? 1 : fmax(time_after(attempt->submitted, due).least, 0));
        EACH(answer, attempt->answers)
            has_answer |= answer->state >= ANSWER_UNCLEAR;
        is_unmarked |= !attempt->late && !attempt->left_out &&
                       attempt->sender->lms->times == TIMES_ONLY_LATE &&
                       isnan(attempt->days_late) &&
                       time_after(last_seen_without(term, student, attempt, i), due).least > 0;
    }
    const struct download *download;
    EACH(download, student->downloads)
        is_expected |= download->collects[i];
    census->all += has_sent || is_expected;
    census->absent += !has_sent && is_expected;
    census->without_answer += has_sent && !has_answer;
    census->only_late += has_sent && first > term->scheme->course->slip_days * DAY_SECONDS;
    census->month_late += has_sent && first > (double)MONTH_DAYS * DAY_SECONDS;
    census->unmarked += is_unmarked;
}

/* Doubts about a whole assignment: much of the class is missing, or a download may be another's. */
static void check_assignment(struct term *term, int i)
{
    enum { FEW = 5 };
    const struct scheme *scheme = term->scheme;
    struct census census = {0};
    const struct student *student;
    EACH(student, term->students)
        count_student(term, student, i, &census);
    if (census.absent >= FEW && 4 * census.absent > census.all &&
        scheme->course->missing_is_zero > 0)
        add_doubt(term, NULL, i, DOUBT_ABSENCE,
                  format("%s: %zu of %zu students are in no download. Grade the rest of the class, "
                         "or add the line of each who sent nothing to %s:",
                         scheme_title(scheme, i), census.absent, census.all,
                         term->overrides.sheet.path));
    const struct download *download, *last = NULL;
    EACH(download, term->downloads) {
        if (download->collects[i] && download->suspicion.text)
            doubt_download(term, download, i, download->suspicion.text);
        last = download->collects[i] && !is_beside_lms(term, download, i) ? download : last;
    }
    const size_t senders = census.all - census.absent;
    if (last && census.unmarked > 2 && 4 * census.unmarked > 3 * senders)
        doubt_download(term, last, i,
                       "most students have an upload from after the due date that is not LATE");
    if (last && (is_nearly_all(census.only_late, senders) ||
                 (senders > 1 && census.month_late == senders && scheme->course->late_per_day > 0)))
        doubt_download(term, last, i, "nearly everyone is late");
    if (last && is_nearly_all(census.without_answer, senders))
        doubt_download(term, last, i, "hardly anyone has an answer");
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
    const struct attempt *attempt;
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
    settle_copies(term);
    settle_overrides(term);
    doubt_mixed_teams(term);
    doubt_strangers(term);
    settle_cells(term);
    settle_shown_uploads(term);
    settle_classes(term);
    doubt_rows_of_leavers(term);
    doubt_changes(term);
    doubt_old_rows(term);
    EACH_ASSIGNMENT(i, term, term->collected)
    check_assignment(term, i);
}

/* Null if there is no such file. */
static json_t *input_to_json(const char *path)
{
    return path && is_file(path) ? json_pack("{so so}", "given", text_or_null(path), "full",
                                             text_or_null(full_path(path)))
                                 : json_null();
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
               json_pack("{so sO sO sO s{so so so}}", "students", class, "bases", term->bases,
                         "cells", term->cells, "shown", term->shown, "inputs", "course",
                         input_to_json(term->scheme->course->path), "overrides",
                         input_to_json(term->overrides.sheet.path), "map",
                         input_to_json(term->map.sheet.path)));
    const struct download *download;
    EACH(download, term->downloads)
        download_save(download);
}
