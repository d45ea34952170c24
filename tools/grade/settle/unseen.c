/* An LMS can show that there was an upload which no download holds: by a time in a worksheet, by
 * "Needs Grading" in an export, by a submission's history, or by the number in a file's name. If
 * that is the student's last upload, their grade is a question. An earlier one is a question where
 * its files could count, which timeline.c works out.
 *
 * What gradebooks show is stored for each cell: the date of its last export, its text there, and
 * the `spans` of time in each of which an upload came. */
#include "grade/settle/parts.h"

#include "common/files.h"
#include "grade/base/store.h"

#include <stdlib.h>
#include <string.h>

static bool lies_in(struct moment time, const json_t *span)
{
    return time_after(time, parse_time(text_at(span, "to"))).least <= 0 &&
           !(time_after(time, parse_time(text_at(span, "from"))).most < 0);
}

/* An upload that is left out is held too. */
static bool is_held(const struct student *student, int i, const json_t *span)
{
    const struct attempt *attempt;
    EACH(attempt, student->attempts)
        if (attempt->download->collects[i] && lies_in(attempt->submitted, span))
            return true;
    return false;
}

/* The student's upload in the newest download from the LMS that has one; or NULL. */
static const struct attempt *newest_upload(const struct term *term, const struct student *student,
                                           int i)
{
    const struct attempt *attempt, *newest = NULL;
    EACH(attempt, student->attempts)
        if (attempt->download->collects[i] && !is_beside_lms(term, attempt->download, i) &&
            !(newest && newest->download->taken > attempt->download->taken))
            newest = attempt;
    return newest;
}

static bool is_flagged(const struct term *term, const char *text)
{
    return term->book->lms->bare_grade && !equal(term->book->lms->bare_grade(text), text);
}

/* Whether the last thing that the kit put into a student's cell is a number. */
static bool was_filled(const struct term *term, const struct student *student, int i)
{
    const char *values =
        text_at(json_object_get(term->written, "cells"),
                cell_key(term->columns[i]->heading, student->row->person->id.text));
    return *values && !ends_with(values, "-");
}

/* Whether the kit's grades have gone into the LMS since the export before. They then took the place
 * of "Needs Grading" in some cell. */
static bool was_uploaded(const struct term *term, int i)
{
    const struct block *mark = pool_mark();
    bool was = false;
    const struct student *student;
    EACH(student, term->students) {
        was = was ||
              (student->row && was_filled(term, student, i) &&
               is_flagged(term, text_at(stored_cell(term->shown, keys_of_cell(term, student, i)),
                                        "text")) &&
               !is_flagged(term, cell_text(student->row->cells, term->columns[i]->index)));
        pool_release(mark);
    }
    return was;
}

/* A worksheet gives the upload's time. A cell that says "Needs Grading" anew, or in place of a
 * grade that was uploaded, shows that one came since the export before. */
static void read_cell(struct term *term, const struct student *student, int i, json_t *cell,
                      bool is_uploaded)
{
    const struct book_row *row = student->row;
    const double date = changed_at(term->book->table.path), before = number_at(cell, "exported");
    const char *text = cell_text(row->cells, term->columns[i]->index);
    const struct attempt *newest = newest_upload(term, student, i);
    if (date < before)
        return;
    const char *time =
        time_text(row->has_sent ? parse_time(row->time ? row->time : "") : IN_UTC(date));
    const char *shown = row->has_sent            ? format("sent %s", time)
                        : is_flagged(term, text) ? printable(text)
                                                 : "";
    const bool is_new = !equal(shown, text_at(cell, "text")) ||
                        (!row->has_sent && is_uploaded && was_filled(term, student, i));
    if (*shown && is_new && (!row->has_sent || !newest || newest->was_resent)) {
        const char *facts =
            format("%s %s", time, cell_key(term->columns[i]->heading, row->person->id.text));
        json_array_append_new(
            json_object_get(cell, "spans"),
            json_pack("{ss ss ss}", "id",
                      format("%08x", (unsigned)hash_bytes(HASH_START, facts, strlen(facts))),
                      "from", row->has_sent ? time : time_text(IN_UTC(before)), "to", time));
    }
    json_object_set_new(cell, "exported", json_real(date));
    json_object_set_new(cell, "text", json_string(shown));
}

static void doubt_last_upload(struct term *term, struct student *student, int i, const json_t *cell)
{
    const json_t *spans = json_object_get(cell, "spans"),
                 *last = json_array_get(spans, json_array_size(spans) - 1);
    const struct attempt *newest = newest_upload(term, student, i);
    const struct moment latest = parse_time(text_at(last, "to"));
    const bool is_missing =
        !newest ? *text_at(cell, "text") != '\0'
                : newest->was_resent ||
                      (newest->sender->lms->bare_grade && last && !is_held(student, i, last) &&
                       time_after(latest, IN_UTC(newest->download->taken)).least > 0);
    const char *id = format("%s" SHOWN, last || !newest ? text_at(last, "id") : newest->id.text);
    if (!is_missing || filed(term, "left out %s", id)->count ||
        overrides_for(&student->overrides, (struct item_of_course){ITEM_ASSIGNMENT, i}).excused)
        return;
    const char *question = format(
        "%s: the gradebook shows uploads that no download holds, or that may be newer than the "
        "download. Download and export anew, and grade that. Or add to %s the line of each that "
        "does not count:%s",
        scheme_title(term->scheme, i), term->overrides.sheet.path,
        SHEET_LINE(&term->overrides.sheet, student_handle(term, student), format("upload %s", id),
                   "EX"));
    add_doubt(term, student, i, DOUBT_WORK, question);
    add_doubt(term, student, i, DOUBT_MARKS, question);
}

void settle_shown_uploads(struct term *term)
{
    EACH_ASSIGNMENT(i, term, term->collected)
    {
        const bool is_uploaded = term->columns[i] && was_uploaded(term, i);
        const struct block *mark = pool_mark();
        struct student *student;
        EACH(student, term->students) {
            const struct words keys = keys_of_cell(term, student, i);
            json_t *cell = stored_cell(term->shown, keys);
            if (keys.count && student->row && term->columns[i] &&
                (term->book->lms->bare_grade || term->book->lms->ids == IDS_PER_ASSIGNMENT)) {
                if (!cell)
                    json_object_set_new(term->shown, keys.items[0],
                                        cell = json_pack("{s[]}", "spans"));
                read_cell(term, student, i, cell, is_uploaded);
            }
            doubt_last_upload(term, student, i, cell);
            pool_release(mark);
        }
    }
}

/* Whether a line of a history that has no time stands for an upload that no download holds. For a
 * file that Canvas has numbered, a download may have the one with the number before. */
static bool shows_unseen_file(const struct student *student, int i, const char *line)
{
    char *name;
    const long repeats = strtol(line + 1, &name, 10);
    const struct attempt *other;
    EACH(other, student->attempts)
        if (other->download->collects[i] && other->history.text &&
            strstr(other->history.text, format("?%ld%s\n", repeats - 1, name)))
            return false;
    return repeats > 0 || !*name;
}

/* Makes `unseen` as early as an upload in that span can be, if it may lie between the two. Returns
 * whether it may. One in the history of `attempt` counts even if it is later. */
static bool take_span(struct attempt *unseen, const json_t *span, const struct attempt *attempt,
                      const struct attempt *previous)
{
    const bool is_history = flag_at(span, "history");
    const struct moment from = parse_time(text_at(span, "from")),
                        to = parse_time(text_at(span, "to"));
    if ((!is_history && !(time_after(attempt->submitted, to).most > 0)) ||
        (previous && time_after(to, previous->submitted).most <= 0))
        return false;
    unseen->time_is_bound |= from.wall != to.wall;
    if (time_after(unseen->submitted, to).most > 0)
        unseen->submitted = to;
    return true;
}

const struct attempt *unseen_before(const struct term *term, const struct student *student,
                                    int assignment, const struct attempt *attempt,
                                    const struct attempt *previous)
{
    struct attempt *unseen = allocate(1, sizeof *unseen);
    *unseen = *attempt;
    unseen->late = false;
    unseen->receipt.text = "";
    unseen->days_late = NAN;
    json_t *spans = json_array(), *span;
    json_array_extend(
        spans, json_object_get(stored_cell(term->shown, keys_of_cell(term, student, assignment)),
                               "spans"));
    bool found = false;
    const struct words lines = split(attempt->history.text ? attempt->history.text : "", '\n');
    for (size_t k = 0; k < lines.count; k++) {
        const char *line = lines.items[k];
        if (*line == '?' && shows_unseen_file(student, assignment, line))
            found = unseen->time_is_bound = true;
        else if (*line && *line != '?')
            json_array_append_new(
                spans, json_pack("{ss ss sb}", "from", line, "to", line, "history", true));
    }
    /* In Canvas it may have been on time, unless a download from after the due date lacks it. */
    if (found && attempt->sender->lms->times == TIMES_ONLY_LATE) {
        unseen->time_is_bound = false;
        unseen->late =
            attempt->late && time_after(last_seen_without(term, student, attempt, assignment),
                                        term->scheme->assignments[assignment].due)
                                     .least > 0;
    }
    size_t k;
    json_array_foreach(spans, k, span) {
        found |= !is_held(student, assignment, span) && take_span(unseen, span, attempt, previous);
    }
    json_decref(spans);
    return found ? unseen : NULL;
}
