/* Every number that the kit has put into a gradebook is accounted for on each run: it is written
 * anew, blanked, or asked about. For that, written.json has the values of each cell, the purpose of
 * each column, and the grade that each student's cell stands for. */
#include "grade/write/filling.h"

#include "grade/base/store.h"

const char *written_in(const struct filling *filling, const char *key)
{
    return text_at(json_object_get(filling->term->written, "cells"), key);
}

void remember(struct filling *filling, const char *key, const char *values)
{
    json_object_set_new(json_object_get(filling->term->written, "cells"), key,
                        json_string(trimmed(values)));
}

void add_value(struct filling *filling, const char *key, const char *value)
{
    if (ends_with(format(" %s", written_in(filling, key)), format(" %s", value)))
        return;
    remember(filling, key, format("%s %s", own_values(filling->term, key), value));
    remember(filling, format("%s exported", key),
             format("%.17g", changed_at(filling->term->book->table.path)));
}

bool shows_blank(struct filling *filling, const char *key, const char *shown)
{
    const bool is_empty = !*shown || equal(shown, "-");
    if (is_empty && ends_with(written_in(filling, key), "-"))
        remember(filling, key, "-");
    return is_empty;
}

void blank_cell(struct filling *filling, struct cell *cell, const char *key, const char *where)
{
    put(filling->list, "%s: was our %s, and is now blank\n", where, one_line(cell->text));
    add_value(filling, key, "-");
    cell->changed = "";
    filling->changed++;
}

const char *key_for(struct filling *filling, const struct student *student, const char *heading)
{
    const char *key = cell_key(heading, student->row->person->id.text);
    const struct person *row;
    EACH(row, student->stored)
        if (row->is_row && row->lms->has_school_id && !*written_in(filling, key) &&
            *written_in(filling, cell_key(heading, row->id.text)))
            remember(filling, key, written_in(filling, cell_key(heading, row->id.text)));
    return key;
}

static struct words keys_of_grade(const struct term *term, const struct student *student,
                                  int assignment)
{
    struct words total = {0};
    words_add(&total,
              printable(format("%s|%s", purpose_of(term->scheme, TOTAL), student->name.text)));
    return assignment == TOTAL ? total : keys_of_cell(term, student, assignment);
}

const char *grade_record(struct grade grade)
{
    return grade.excused ? "EX"
                         : format("%s of %g", number_in_grades(grade.score), grade.max_score);
}

void note_grade(struct term *term, const struct student *student, int assignment, const char *grade)
{
    json_t *grades = json_object_get(term->written, "grades");
    const struct words keys = keys_of_grade(term, student, assignment);
    for (size_t k = 0; k < keys.count; k++)
        json_object_del(grades, keys.items[k]);
    if (grade && keys.count)
        json_object_set_new(grades, keys.items[0], json_string(grade));
}

bool ask_if_outdated(struct term *term, const struct student *student, const struct scorecard *card)
{
    bool any = false;
    for (int i = TOTAL; i < term->scheme->course->assignment_count; i++) {
        const struct grade grade = i == TOTAL ? card->total : card->results[i].grade;
        const char *name = i == TOTAL ? "The total" : term->scheme->assignments[i].name;
        const struct words keys = keys_of_grade(term, student, i);
        for (size_t k = 0; k < keys.count && !grade.excused; k++) {
            const char *old = text_at(json_object_get(term->written, "grades"), keys.items[k]);
            if (!*old || equal(old, grade_record(grade)) ||
                (i != TOTAL && student->row && term->columns[i]) ||
                course_leaves_column(term->scheme->course,
                                     i == TOTAL ? name : term->scheme->assignments[i].column))
                continue;
            any = true;
            ask(&term->questions,
                format("%s: grades have changed since they went into a gradebook, and this run has "
                       "no export with their cells. "
                       "Give one with --rescore %s --gradebook FILE. Or excuse in %s those who "
                       "have left:\n%s: was %s",
                       one_line(name),
                       i == TOTAL ? "--column NAME" : format("--assignment '%s'", one_line(name)),
                       term->overrides.sheet.path, student->name.text, old));
        }
    }
    return any;
}

void clear_former_columns(struct filling *filling, const struct student *student)
{
    struct term *term = filling->term;
    const struct course *course = term->scheme->course;
    const struct lms *lms = term->book->lms;
    const char *name;
    json_t *purpose;
    json_object_foreach(json_object_get(term->written, "columns"), name, purpose) {
        const struct book_column *column = NULL, *each;
        EACH(each, term->book->columns)
            column = equal(column_key(each->heading), name) ? each : column;
        const char *key = key_for(filling, student, name),
                   *title = column ? one_line(column->title) : name,
                   *text = column ? cell_text(student->row->cells, column->index) : "?",
                   *use = json_string_value(purpose);
        bool is_in_use =
            column ? is_target(filling, column, MAX_ASSIGNMENTS) : lms->ids == IDS_PER_ASSIGNMENT;
        for (int i = 0; i < course->assignment_count && !column; i++)
            is_in_use |= term->lacks_column[i] && equal(use, purpose_of(term->scheme, i));
        text = lms->bare_grade ? lms->bare_grade(text) : text;
        if (is_in_use || !*written_in(filling, key) || course_leaves_column(course, title) ||
            (!course->assignment_count && !equal(use, "nothing") &&
             !equal(use, purpose_of(term->scheme, TOTAL))))
            continue;
        if (column)
            json_string_set(purpose, "nothing");
        if (shows_blank(filling, key, text) || equal(written_in(filling, key), "-"))
            continue;
        if (column && values_since(lms, own_values(term, key), text, column->maximum))
            blank_cell(filling, &student->row->cells->cells[column->index], key,
                       format("%s, %s", student->name.text, title));
        ask(&term->questions,
            format("The kit wrote grades into the column '%s', %s. If they may stay, or the column "
                   "is gone, put this under [course] in %s:%s",
                   title,
                   column ? "and nothing goes there now. Upload gradebook.csv, which blanks those "
                            "that are unchanged, and clear the rest"
                          : "which the export lacks. Give an export with it",
                   course->path, leave_column_line(course, title)));
    }
}
