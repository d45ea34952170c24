/* Canvas. A download has a file for each file of the last upload, called
 * NAME[_LATE]_USERID_FILEID_FILE. NAME is the group's in a group assignment. */
#include "grade/lms/lms.h"

#include "common/files.h"

#include <stdlib.h>
#include <string.h>

/* Canvas finds the student by the numbers in the name of a feedback file, and shows it under the
 * name of their own upload. So it has to be of that file's kind: an archive, or else plain text. */
static const char *feedback_name(const char *name, const struct origin *origin)
{
    return format("%.*sfeedback.%s", (int)(strlen(name) - strlen(origin->inner)), name,
                  ends_with(origin->slot, ".zip") ? "zip"
                  : ends_with(origin->slot, "gz") ? "tar.gz"
                                                  : "txt");
}

/* Canvas calls a second sse.c sse-1.c, and from the ninth on it adds a UUID. */
static void read_name_as_sent(struct origin *origin)
{
    enum { FIRST_WITH_UUID = 9 };
    static struct pattern mark = {.text = "-([0-9]+|[0-9a-f-]{36})((\\.tar)?\\.[a-z0-9]+)$"};
    struct match match;
    origin->slot = lower_case(origin->inner);
    if (!pattern_find(&mark, origin->slot, &match))
        return;
    origin->slot = format("%s%s", match.before, match.groups[2]);
    origin->repeats = strlen(match.groups[1]) == 1 ? *match.groups[1] - '0' : FIRST_WITH_UUID;
}

static bool read_path(const char *path, struct origin *origin)
{
    static struct pattern
        plain = {.text = "_(([0-9]+))_(([0-9]+)_|(text|link)\\.html$)"},
        numbered = {.text = "^(_[0-9]{1,2})_([0-9]+)_(([0-9]+)_|(text|link)\\.html$)"},
        anonymous = {.text = "^(late_)?(anon_[0-9a-z]+)_(([0-9]+)_|(text|link)\\.html$)"};
    const char *name = printable(base_name(path));
    struct match match, other;
    if (split(path, '/').count > 2)
        return false;
    if (pattern_find(&anonymous, name, &match)) {
        origin->late = *match.groups[1];
        origin->name = match.groups[2];
    } else if (pattern_find(&plain, name, &match)) {
        origin->late = ends_with(lower_case(match.before), "_late");
        origin->name = format("%.*s", (int)strlen(match.before) - 5 * origin->late, match.before);
        /* A group called "Team_1" puts a third number before the two ids. A file's own name can put
         * one after them, but then the first is no small number, or the last is no file's id. */
        if (!origin->late && pattern_find(&numbered, name + strlen(match.before), &other) &&
            (!*other.groups[4] || strlen(other.groups[4]) >= strlen(other.groups[2]))) {
            origin->name = format("%s%s", origin->name, other.groups[1]);
            match = other;
        }
    } else {
        return false;
    }
    const char *file_id = match.groups[4]; /* a text entry or a link has none */
    origin->id = match.groups[2];
    origin->inner = *file_id ? match.after : match.groups[3];
    read_name_as_sent(origin);
    origin->feedback = *file_id ? feedback_name(name, origin) : "";
    origin->rank = strtod(file_id, NULL);
    return true;
}

static const char *refusal(const struct person *sender)
{
    return starts_with(sender->id.text, "anon_")
               ? "the assignment is graded anonymously, and Canvas imports no grades while it is. "
                 "Turn that off, and then download and export again"
               : NULL;
}

/* "Homework 1 (4711)" has the title "Homework 1". NULL for a column that is no assignment. */
static const char *title_of(const char *heading)
{
    const char *open = strrchr(heading, '(');
    const size_t digits = open ? strspn(open + 1, DIGITS) : 0;
    return digits > 0 && equal(open + 1 + digits, ")") ? text_before(heading, open) : NULL;
}

/* Its headings are translated, but the name and the id come first in every language. Below them
 * come rows with no id: perhaps the posting policy, and then the points possible. */
static bool read_gradebook(struct gradebook *book)
{
    const struct row *header = book->header, *row = header + 1, *points = NULL;
    size_t first = 0;
    while (first < header->count && !title_of(cell_text(header, first)))
        first++;
    if (first == header->count || (first < 2 && !has_column(book, "ID")))
        return false;
    const bool split_name = has_column(book, "LastName");
    const size_t id = has_column(book, "ID") ? column_named(header, "ID") : 1u + split_name;
    const size_t name = has_column(book, "Student") ? column_named(header, "Student") : 0;
    for (const struct row *each = row; each < book->end; each++)
        if (cell_text(each, id)[strspn(cell_text(each, id), DIGITS)])
            die("%s:%d: its columns are like Canvas's, but the ID '%s' is not: give the export as "
                "it came",
                book->table.path, each->line, cell_text(each, id));
    for (; row < book->end && !*cell_text(row, id); row++)
        points = row;
    for (size_t i = first; i < header->count; i++)
        if (title_of(cell_text(header, i)))
            add_column(book, i, title_of(cell_text(header, i)), points ? cell_text(points, i) : "",
                       NULL);
    for (; row < book->end; row++) {
        if (!*cell_text(row, id))
            continue;
        const char *whole = split_name ? format("%s, %s", cell_under(book, row, "LastName"),
                                                cell_under(book, row, "FirstName"))
                                       : cell_text(row, name);
        struct book_row *own = add_row(book, row, cell_text(row, id), whole, "");
        for (size_t i = 0; i < (id < first ? first : header->count); i++)
            if (i != id && i != name && !title_of(cell_text(header, i)) &&
                !has_word("section lastname firstname", lower_case(cell_text(header, i))))
                list_add_text(&own->person->logins, cell_text(row, i));
    }
    return true;
}

const struct lms CANVAS = {
    "Canvas",
    read_path,
    .refusal = refusal,
    .ids = IDS_NUMBERS,
    .times = TIMES_ONLY_LATE,
    .names_groups_by_uploader = true,
    .drops_earlier_uploads = true,
    .read_gradebook = read_gradebook,
    .takes_excused = true,
    .own_grades = "Canvas's missing-submission policy and its late policy write grades too",
};
