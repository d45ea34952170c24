/* A gradebook's cell can say what no download does: that a student is
 * excused, or that a person has given another grade. That is stored until the next export with the
 * same cell, since later runs may have another assignment's or another section's. */
#include "grade/settle/parts.h"

#include "common/files.h"
#include "grade/base/store.h"

/* They go by the assignment's downloads, which outlive a change of name, and a withdrawal too. */
struct words keys_of_cell(const struct term *term, const struct student *student, int assignment)
{
    struct words keys = {0};
    const struct download *download;
    for (int gone = 0; gone < 2; gone++)
        EACH(download, gone ? term->withdrawn : term->downloads)
            for (size_t k = student->stored.count; download->collects[assignment] && k-- > 0;)
                words_add(&keys,
                          format("%s|%s",
                                 replace_all(base_name(download->file.text), ".withdrawn", ""),
                                 person_key(student->stored.items[k])));
    return keys;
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
    const json_t *written = json_object_get(term->written, "cells");
    const struct book_column *column = term->columns[i];
    const struct book_row *row = student->row;
    const struct lms *lms = term->book->lms;
    const char *text = cell_text(row->cells, column->index),
               *shown = lms->bare_grade ? lms->bare_grade(text) : text,
               *ours = text_at(written, cell_key(column->heading, row->person->id.text));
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
