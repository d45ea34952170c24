/* Moodle. A download has NAME_NUMBER_assignsubmission_file/ for each student or group, and no
 * times. The assignment's grading worksheet is its gradebook, and has the times and the groups. */
#include "grade/lms/lms.h"

#include <string.h>

static bool read_path(const char *path, struct origin *origin)
{
    static struct pattern folder =
                              {.text = "(^|/)([^/]+)_assignsubmission_(file|onlinetext)(_/|/|_|$)"},
                          number = {.text = "_([0-9]+)$"};
    struct match match, id;
    if (!pattern_find(&folder, path, &match))
        return false;
    origin->inner = match.after;
    origin->id = origin->name = match.groups[2];
    if (!pattern_find(&number, match.groups[2], &id)) /* "Default group" has none */
        return true;
    origin->name = id.before;
    origin->id = id.groups[1];
    /* Up to Moodle 4.0 the folders end in an underscore, and those for feedback have to as well. */
    origin->feedback =
        format("%s_%s_assignsubmission_file%s/feedback.html", replace_all(id.before, "_", " "),
               origin->id, *match.groups[4] == '_' ? "_" : "");
    return true;
}

/* "Participant 731", in any language. Returns the number, or NULL. */
static const char *participant(const char *text)
{
    enum { SHORTEST_WORD = 5 };
    const size_t word = strcspn(text, DIGITS);
    return word >= SHORTEST_WORD && text[word] && !text[word + strspn(text + word, DIGITS)]
               ? text + word
               : NULL;
}

static bool holds_maximum(const struct gradebook *book, size_t column)
{
    const double first = typed_number(cell_text(book->header + 1, column), false);
    for (const struct row *row = book->header + 1; row < book->end; row++)
        if (!(typed_number(cell_text(row, column), false) == first))
            return false;
    return true;
}

/* Headings are translated. In every language the grade stands just before the maximum, which is the
 * last column that has one number all the way down, and times follow it. */
static size_t maximum_column(const struct gradebook *book)
{
    size_t maximum = column_named(book->header, "Maximum Grade");
    for (size_t column = book->header->count - 1; maximum == book->header->count && column-- > 3;)
        maximum = holds_maximum(book, column) ? column : maximum;
    return maximum;
}

static double seconds_in(const char *count, const char *unit)
{
    static const double seconds[] = {1, 60, 3600, DAY_SECONDS, 365 * DAY_SECONDS};
    return *count ? typed_number(count, false) * seconds[word_index("sec min hour day year", unit)]
                  : 0;
}

/* "2 days 3 hours late" leaves out the smaller units, and the time leaves out the seconds. */
static void read_lateness(const char *status, struct moment time, struct person *person)
{
    static struct pattern late = {
        .text = "([0-9]{1,3}) (sec|min|hour|day|year)s?( ([0-9]{1,3}) (sec|min|hour|day)s?)? late"};
    struct match match;
    if (pattern_find(&late, status, &match)) {
        const char *const *part = match.groups;
        person->due_from = person->due_to = time;
        person->due_to.wall += 60 - seconds_in(part[1], part[2]) - seconds_in(part[4], part[5]);
        person->due_from.wall = person->due_to.wall - (has_word("day year", part[2]) ? 3780 : 180);
    } else if (!isnan(person->due.wall)) {
        person->due_from = person->due_to = person->due;
    } else if (starts_with(status, "submitted for grading")) {
        person->due_from = time;
    }
}

/* The status reads like "Submitted for grading - Extension granted until: Monday, 5 October ...".
 */
static void read_status(const struct gradebook *book, struct book_row *row)
{
    static struct pattern extension = {.text = "Extension granted until:? *([^-\n]*)"};
    const char *status = cell_under(book, row->cells, "Status");
    struct match match;
    struct moment *due = &row->person->due;
    *due = parse_time(cell_under(book, row->cells, "Due date"));
    if (pattern_find(&extension, status, &match)) {
        const struct moment until = parse_time(match.groups[1]);
        if (isnan(until.wall))
            die("%s:%d: the date of the extension can't be read", book->table.path,
                row->cells->line);
        *due = until.wall < due->wall ? *due : until;
    }
    if (has_column(book, "Last modified (submission)"))
        row->time = cell_under(book, row->cells, "Last modified (submission)");
    status = lower_case(status);
    row->is_draft = has_column(book, "Identifier") && *status &&
                    !starts_with(status, "submitted") && !equal(row->time, "-");
    row->has_sent =
        !starts_with(status, "no ") && (row->time ? *row->time && !equal(row->time, "-") : *status);
    if (row->has_sent && row->time)
        read_lateness(status, parse_time(row->time), row->person);
    row->is_locked = equal(lower_case(cell_under(book, row->cells, "Grade can be changed")), "no");
}

/* A worksheet for blind marking has neither names nor addresses. */
static void read_participant(struct gradebook *book, const struct row *row, size_t id, size_t grade)
{
    const bool english = has_column(book, "Identifier");
    const size_t width = id < grade && !english ? grade : row->count;
    const char *email = "";
    for (size_t i = 0; i < width && !*email; i++)
        if (strchr(cell_text(row, i), '@') && !strchr(cell_text(row, i), ' '))
            email = cell_text(row, i);
    const char *name = english  ? cell_under(book, row, "Full name")
                       : *email ? cell_text(row, 1)
                                : "";
    struct book_row *own = add_row(book, row, participant(cell_text(row, id)), name, email);
    for (size_t i = 0; i < width; i++) {
        if (english ? has_word("username idnumber", squeezed(cell_text(book->header, i))) : i != id)
            list_add_text(&own->person->logins, cell_text(row, i));
        if (english ? i == column_named(book->header, "Group") : i > 1 && i + 2 >= grade)
            words_add(&own->groups, cell_text(row, i));
    }
    read_status(book, own);
}

/* A status in another language can't be read, but that of submitted work is taken to be the
 * commonest. */
static void find_odd_statuses(struct gradebook *book)
{
    static struct pattern heading = {.text = "^e?sta[td]"};
    size_t column = 0;
    while (column < book->header->count &&
           !pattern_find(&heading, cell_text(book->header, column), &(struct match){0}))
        column++;
    struct index alike = {0};
    size_t most = 0;
    struct book_row *row;
    for (int pass = 0; pass < 2; pass++)
        EACH(row, book->rows) {
            const char *status = cell_text(row->cells, column);
            struct list *rows =
                index_at(&alike, text_before(status, status + strcspn(status, "-\n")));
            if (pass == 0)
                list_add(rows, row);
            most = rows->count > most ? rows->count : most;
            row->is_draft = rows->count < most;
            row->has_sent = *status && !row->is_draft;
        }
}

static bool read_gradebook(struct gradebook *book)
{
    const char *grade_column = book->grade_column;
    const struct row *header = book->header;
    const size_t id = has_column(book, "Identifier") ? column_named(header, "Identifier") : 0;
    if (header->count < 3 || header + 1 == book->end || !participant(cell_text(header + 1, id)))
        return false;
    const size_t maximum = maximum_column(book);
    if (has_column(book, "Scale") || (maximum == header->count && has_column(book, "Identifier")))
        die("%s is for an assignment that is graded on a scale, or has no maximum grade. Set its "
            "grade type to Point in Moodle, and download the worksheet again",
            book->table.path);
    if (maximum == header->count)
        return false;
    const size_t grade = grade_column && has_column(book, grade_column)
                             ? column_named(header, grade_column)
                         : has_column(book, "Grade") ? column_named(header, "Grade")
                                                     : maximum - 1;
    add_column(book, grade, cell_text(header, grade), cell_text(header + 1, maximum), NULL);
    for (const struct row *row = header + 1; row < book->end; row++)
        if (participant(cell_text(row, id)))
            read_participant(book, row, id, grade);
    if (!has_column(book, "Identifier"))
        find_odd_statuses(book);
    book->comments = column_named(header, "Feedback comments");
    return true;
}

const struct lms MOODLE = {
    "Moodle",
    read_path,
    .ids = IDS_PER_ASSIGNMENT,
    .times = TIMES_GIVEN,
    .read_gradebook = read_gradebook,
    .refuses_above_maximum = true,
    .rounds_exports = true,
    .skips_blanks = true,
    .upload_advice = "If you have uploaded this export before, tick \"Allow updating records\".",
};
