/* Decides which column of an export stands for which assignment. */
#include "grade/write/filling.h"

bool is_target(const struct filling *filling, const struct book_column *column, int assignment)
{
    for (int i = 0; i < filling->count; i++)
        if (filling->targets[i].column == column || filling->targets[i].assignment == assignment)
            return true;
    return false;
}

static void add_target(struct filling *filling, const struct book_column *column, int assignment)
{
    if (is_target(filling, column, assignment))
        die("%s: two assignments go to the column '%s'", filling->term->book->table.path,
            column->heading);
    filling->targets[filling->count++] = (struct target){column, assignment, true};
}

const char *purpose_of(const struct scheme *scheme, int assignment)
{
    const char *total = "the total";
    EACH_LESSON(n, scheme->chosen)
        total = scheme->course->assignment_count ? total : format("%s %d", total, n);
    return assignment == TOTAL ? total
                               : printable(lower_case(scheme->assignments[assignment].column));
}

/* The assignment whose column has that title, or else the one that it was last filled in for. That
 * is TOTAL for the total, and MAX_ASSIGNMENTS for none. */
static int owner_of(const struct term *term, const struct book_column *column)
{
    const char *const names[] = {
        lower_case(column->title), lower_case(column->heading),
        text_at(json_object_get(term->written, "columns"), column_key(column->heading))};
    for (size_t k = 0; k < COUNT_OF(names); k++)
        for (int i = TOTAL; i < term->scheme->course->assignment_count; i++)
            if (equal(names[k], purpose_of(term->scheme, i)))
                return i;
    return MAX_ASSIGNMENTS;
}

/* An assignment's column. One that has been filled in for it comes first. NULL if it has none. */
static const struct book_column *own_column(const struct term *term, int assignment, int *count)
{
    const struct book_column *column, *found = NULL;
    EACH(column, term->book->columns)
        if (!column->refusal && owner_of(term, column) == assignment && ++*count &&
            (!found || json_object_get(json_object_get(term->written, "columns"),
                                       column_key(column->heading))))
            found = column;
    return found;
}

/* The other assignments' columns are read too, and the kit's grades in them are kept up to date. */
static void add_other_columns(struct filling *filling)
{
    struct term *term = filling->term;
    const struct course *course = term->scheme->course;
    const bool has_all = term->book->lms->ids != IDS_PER_ASSIGNMENT;
    for (int i = 0; has_all && i <= course->assignment_count; i++) {
        const int own = i < course->assignment_count ? i : TOTAL;
        int count = 0;
        const struct book_column *column = own_column(term, own, &count);
        if (is_target(filling, NULL, own))
            continue;
        const bool is_usable = column && !is_target(filling, column, own);
        if (is_usable)
            filling->targets[filling->count++] = (struct target){column, own, false};
        bool matters = course->slip_days > 0 && filling->targets[0].assignment != TOTAL;
        const char *key;
        json_t *record;
        json_object_foreach(json_object_get(term->written, "columns"), key, record) {
            matters |= equal(json_string_value(record), purpose_of(term->scheme, own));
        }
        term->lacks_column[i] = own != TOTAL && matters && (!is_usable || count > 1);
    }
    for (const struct target *each = filling->targets; each < filling->targets + filling->count;
         each++)
        if (each->assignment != TOTAL || course->assignment_count == 0)
            term->columns[course->assignment_count ? each->assignment : 0] = each->column;
}

struct filling fill_plan(struct term *term, const char *column, bool named)
{
    struct filling filling = {.term = term};
    const struct gradebook *book = term->book;
    const struct scheme *scheme = term->scheme;
    const bool *wanted = term->wanted;
    const int assignments = scheme->course->assignment_count;
    int count = 0, only = TOTAL;
    for (int i = 0; i < assignments; i++) {
        count += wanted[i];
        only = wanted[i] ? i : only;
    }
    only = count == 1 ? only : TOTAL;
    if (book->lms->ids == IDS_PER_ASSIGNMENT) {
        if (count > 1 && !column)
            die("%s could be the worksheet of several assignments: say which with --assignment, or "
                "give --column for the total",
                book->table.path);
        add_target(&filling, gradebook_column(book, column, "--column"), only);
    } else if (column || assignments == 0) {
        const struct book_column *found = gradebook_column(book, column, "--column");
        const int owner = owner_of(term, found);
        add_target(&filling, found, named ? only : owner < assignments ? owner : TOTAL);
    } else {
        for (int i = 0; i < assignments; i++) {
            const char *name = scheme->assignments[i].column;
            const struct book_column *own = own_column(term, i, &(int){0});
            if (wanted[i] && (own || !course_leaves_column(scheme->course, name)))
                add_target(&filling,
                           gradebook_column(
                               book, own && !columns_called(book, name).count ? own->heading : name,
                               "`column =` in course.ini"),
                           i);
        }
    }
    add_other_columns(&filling);
    return filling;
}
