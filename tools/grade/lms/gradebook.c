/* What the readers of all gradebooks share. */
#include "grade/lms/lms.h"

#include <string.h>
#include <strings.h>

bool has_column(const struct gradebook *book, const char *heading)
{
    return column_named(book->header, heading) < book->header->count;
}

const char *cell_under(const struct gradebook *book, const struct row *row, const char *heading)
{
    return has_column(book, heading) ? cell_text(row, column_named(book->header, heading)) : "";
}

const char *text_before(const char *text, const char *end)
{
    return trimmed(format("%.*s", (int)(end - text), text));
}

void add_column(struct gradebook *book, size_t index, const char *title, const char *maximum,
                const char *refusal)
{
    struct book_column *column = allocate(1, sizeof *column);
    *column = (struct book_column){index, cell_text(book->header, index), title, maximum, refusal};
    list_add(&book->columns, column);
}

struct book_row *add_row(struct gradebook *book, const struct row *cells, const char *id,
                         const char *name, const char *email)
{
    struct book_row *row = allocate(1, sizeof *row);
    row->cells = cells;
    row->person = person_new(book->lms, id, name, email);
    row->person->is_row = true;
    row->person->section = keep(one_line(cell_under(book, cells, "Section")));
    list_add(&book->rows, row);
    return row;
}

void add_users(struct gradebook *book, const char *school_id)
{
    for (const struct row *row = book->header + 1; row < book->end; row++) {
        const char *user = cell_under(book, row, "Username"),
                   *id = cell_under(book, row, school_id);
        user += *user == '#';
        id += *id == '#';
        if (!*user && !*id)
            continue;
        const char *name = trimmed(format("%s %s", cell_under(book, row, "First Name"),
                                          cell_under(book, row, "Last Name")));
        struct book_row *own =
            add_row(book, row, *user ? user : id, name, cell_under(book, row, "Email"));
        list_add_text(&own->person->logins, user);
        list_add_text(&own->person->logins, id);
    }
}

struct gradebook *gradebook_read(const char *path, const char *grade_column)
{
    enum { MOST_TITLE_ROWS = 8 };
    struct gradebook *book = allocate(1, sizeof *book);
    *book = (struct gradebook){table_read(path), .grade_column = grade_column};
    book->end = book->table.rows + book->table.count;
    for (size_t row = 0; row < book->table.count && row < MOST_TITLE_ROWS; row++) {
        book->header = book->table.rows + row;
        book->comments = book->header->count;
        for (const struct lms *const *each = ALL_LMS; (book->lms = *each); each++)
            if (book->lms->read_gradebook && book->lms->read_gradebook(book))
                return book;
    }
    die("%s is neither a gradebook of Canvas, Blackboard or Brightspace, with columns like "
        "'Lab 1 (123)', 'Lab 1 [Total Pts: 10 Score] |123' or 'Lab 1 Points Grade', nor a Moodle "
        "worksheet in points, with rows like 'Participant 731'. Give the export as it came",
        path);
}

struct list columns_called(const struct gradebook *book, const char *wanted)
{
    const struct book_column *column;
    struct list found = {0};
    EACH(column, book->columns)
        if (!wanted || strcasecmp(wanted, column->title) == 0 ||
            strcasecmp(wanted, column->heading) == 0)
            list_add(&found, column);
    return found;
}

const struct book_column *gradebook_column(const struct gradebook *book, const char *wanted,
                                           const char *advice)
{
    const char *titles = "", *path = book->table.path;
    const struct book_column *column;
    const struct list found = columns_called(book, wanted);
    EACH(column, book->columns)
        titles = format("%s '%s'", titles, column->heading);
    column = list_only(&found);
    if (!column)
        die("%s has %s column for %s. Name one with %s; it has%s", path,
            found.count ? "more than one" : "no", wanted ? format("'%s'", wanted) : "the total",
            advice, *titles ? titles : " none that takes points");
    if (column->refusal)
        die("%s: the column '%s' can't be filled in, since %s", path, column->heading,
            column->refusal);
    if (*column->maximum && isnan(typed_number(column->maximum, false)))
        die("%s: the maximum of '%s' is '%s', which is no plain number", path, column->heading,
            column->maximum);
    return column;
}

const char *column_key(const char *heading)
{
    static struct pattern numbered = {.text = "[(|]([0-9]+)\\)?$"};
    struct match match;
    const char *settings = strcasestr(heading, " Points Grade <");
    return printable(settings                                   ? text_before(heading, settings)
                     : pattern_find(&numbered, heading, &match) ? match.groups[1]
                                                                : heading);
}

const char *cell_key(const char *heading, const char *id)
{
    return printable(format("%s | %s", column_key(heading), id));
}

static size_t decimals_in(const char *number)
{
    const char *point = strpbrk(number, ".,");
    return point ? strspn(point + 1, DIGITS) : 0;
}

const char *values_since(const struct lms *lms, const char *written, const char *shown,
                         const char *maximum)
{
    const struct words values = words_of(written);
    const double decimals =
        lms->rounds_exports ? fmax((double)decimals_in(shown), (double)decimals_in(maximum)) : 2;
    const char *since = "";
    for (size_t i = values.count; i-- > 0;) {
        since = format("%s %s", values.items[i], since);
        if (equal(values.items[i], shown) ||
            fabs(typed_number(values.items[i], false) - typed_number(shown, false)) <
                0.5 * pow(0.1, fmin(decimals, 2)) + 1e-9)
            return since;
    }
    return NULL;
}
