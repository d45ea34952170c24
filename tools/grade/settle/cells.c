/* A gradebook's cell can say what no download does: that a student is
 * excused, or that a person has given another grade. That is stored until the next export with the
 * same cell, since later runs may have another assignment's or another section's. */
#include "grade/settle/parts.h"

#include "common/files.h"
#include "grade/base/store.h"

struct words keys_of_assignment(const struct term *term, int assignment)
{
    struct words keys = {0};
    const struct download *download;
    for (int gone = 0; gone < 2; gone++)
        EACH(download, gone ? term->withdrawn : term->downloads)
            if (download->collects[assignment])
                words_add(&keys, replace_all(base_name(download->file.text), ".withdrawn", ""));
    return keys;
}

struct words keys_of_cell(const struct term *term, const struct student *student, int assignment)
{
    const struct words names = keys_of_assignment(term, assignment);
    struct words keys = {0};
    for (size_t i = 0; i < names.count; i++)
        for (size_t k = student->stored.count; k-- > 0;)
            words_add(&keys, format("%s|%s", names.items[i], person_key(student->stored.items[k])));
    return keys;
}

/* In a newer export than the one that the kit last changed, an earlier value of the kit's may have
 * been typed back by hand. An LMS that passes over a blank still has the value before that. */
const char *own_values(const struct term *term, const char *key)
{
    const json_t *cells = json_object_get(term->written, "cells");
    const struct words values = words_of(text_at(cells, key));
    if (values.count < 2 || !(changed_at(term->book->table.path) >
                              typed_number(text_at(cells, format("%s exported", key)), false)))
        return text_at(cells, key);
    const char *last = values.items[values.count - 1];
    return term->book->lms->skips_blanks && equal(last, "-")
               ? format("%s -", values.items[values.count - 2])
               : last;
}

json_t *stored_cell(const json_t *cells, struct words keys)
{
    json_t *cell = NULL;
    for (size_t k = 0; k < keys.count && !cell; k++)
        cell = json_object_get(cells, keys.items[k]);
    return cell;
}

static bool is_released(const struct student *student, int assignment, double shown)
{
    const struct override *row;
    EACH(row, student->overrides)
        if (row->item.kind == ITEM_ASSIGNMENT && row->item.number == assignment &&
            row->replaces == shown)
            return true;
    return false;
}

struct lms_grade lms_grade_of(const struct term *term, const struct student *student,
                              int assignment)
{
    const json_t *cell = stored_cell(term->cells, keys_of_cell(term, student, assignment));
    const char *text = text_at(cell, "grade");
    const double shown = typed_number(text, false);
    return (struct lms_grade){
        equal(lower_case(text), "ex"), *text && isnan(shown) && !equal(lower_case(text), "ex"),
        flag_at(cell, "hidden"), is_released(student, assignment, shown) ? NAN : shown,
        typed_number(text_at(cell, "maximum"), false)};
}

static void settle_cell(struct term *term, const struct student *student, int i, struct words keys)
{
    const struct book_column *column = term->columns[i];
    const struct book_row *row = student->row;
    const struct lms *lms = term->book->lms;
    const char *text = cell_text(row->cells, column->index),
               *shown = lms->bare_grade ? lms->bare_grade(text) : text,
               *ours = own_values(term, cell_key(column->heading, row->person->id.text));
    const bool is_foreign =
        *shown && !values_since(lms, ours, shown, column->maximum) &&
        !(term->replaces_grades && term->wanted[i] && !isnan(typed_number(shown, false)));
    const json_t *before = stored_cell(term->cells, keys);
    const char *path = term->book->table.path, *grade = text_at(before, "grade");
    if (*grade && !equal(grade, shown) && changed_at(path) < number_at(before, "exported"))
        die("%s is older than an export in which %s has %s for %s, and would undo that. Export "
            "afresh",
            path, student->name.text, one_line(grade), scheme_title(term->scheme, i));
    const double exported = fmax(changed_at(path), number_at(before, "exported"));
    for (size_t k = 0; k < keys.count; k++)
        json_object_del(term->cells, keys.items[k]);
    if (is_foreign)
        json_object_set_new(term->cells, keys.items[0],
                            json_pack("{sf ss ss}", "exported", exported, "grade", printable(shown),
                                      "maximum", printable(column->maximum)));
}

void settle_cells(struct term *term)
{
    if (!term->book)
        return;
    const struct block *mark = pool_mark();
    const struct student *student;
    EACH(student, term->students) {
        for (int i = 0; i < term->scheme->count && student->row; i++) {
            const struct words keys = keys_of_cell(term, student, i);
            if (keys.count && term->columns[i])
                settle_cell(term, student, i, keys);
            if (keys.count && term->lacks_column[i] && !stored_cell(term->cells, keys))
                json_object_set_new(term->cells, keys.items[0], json_object());
            if (term->lacks_column[i])
                json_object_set_new(stored_cell(term->cells, keys), "hidden", json_true());
        }
        pool_release(mark);
    }
}
