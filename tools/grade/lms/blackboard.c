/* Blackboard. A download has ASSIGNMENT_USERNAME_attempt_TIME_FILE for each file of every upload,
 * and a receipt that ends in TIME.txt. */
#include "grade/lms/lms.h"

#include "common/files.h"

#include <string.h>
#include <strings.h>

/* The id is ASSIGNMENT_USERNAME, which a receipt replaces. */
static bool read_path(const char *path, struct origin *origin)
{
    static struct pattern attempt = {
        .text =
            "_attempt_([0-9]{4}-[0-9]{2}-[0-9]{2})-([0-9]{2})-([0-9]{2})-([0-9]{2})(_|\\.txt$)"};
    struct match match;
    const char *const *part = match.groups;
    if (split(path, '/').count > 2 || !pattern_find(&attempt, base_name(path), &match))
        return false;
    origin->id = match.before;
    origin->name = strrchr(match.before, '_') ? strrchr(match.before, '_') + 1 : match.before;
    origin->title = text_before(match.before, origin->name - (origin->name > match.before));
    origin->inner = match.after;
    origin->submitted = parse_time(format("%s %s:%s:%s", part[1], part[2], part[3], part[4]));
    return true;
}

static bool is_receipt(const char *path)
{
    struct origin origin;
    return read_path(path, &origin) && !*origin.inner;
}

/* A receipt begins "Name: Full Name (username)". Only it can say where a username with an
 * underscore starts. */
static void read_sender(const char *path, const char *copy, struct index *authors,
                        struct list *listed)
{
    (void)listed;
    static struct pattern first = {.text = "^[^:\n]*: ([^\n]*)\\(([^()\n]+)\\)"};
    const char *text = read_file(copy, 1 << 20, NULL);
    struct origin origin;
    struct match match;
    if (!text || !read_path(path, &origin) || index_at(authors, origin.id)->count ||
        !pattern_find(&first, format("%.1000s", text), &match) ||
        !ends_with(origin.id, format("_%s", match.groups[2])))
        return;
    struct person *sender = person_new(&BLACKBOARD, match.groups[2], "", "");
    sender->full_name = keep(one_line(trimmed(match.groups[1])));
    struct authors *own = lasting(sizeof *own);
    *own = (struct authors){sender, .submitted = NO_MOMENT};
    list_add(index_at(authors, origin.id), own);
}

/* What the student typed between two headings. For an empty field Blackboard writes a sentence. */
static const char *field(const char *receipt, const char *heading, const char *next)
{
    const char *start = strstr(receipt, heading), *end = start ? strstr(start, next) : NULL;
    const char *text =
        !start ? "" : text_before(start + strlen(heading), end ? end : start + strlen(start));
    return starts_with(text, "There is no student submission text") ||
                   starts_with(text, "There are no student comments")
               ? ""
               : text;
}

static struct receipt read_receipt(const char *text)
{
    static struct pattern dated = {.text = ": ([^\n]*[0-9]:[0-9]{2}:[0-9]{2}[^\r\n]*)"},
                          unsent = {.text = "\n(Date Submitted|Current Grade): *In Progress"};
    const char *start = format("%.1000s", text);
    const char *typed = trimmed(format("%s\n%s", field(text, "\nSubmission Field:", "\nComments:"),
                                       field(text, "\nComments:", "\nFiles:")));
    struct match match;
    struct receipt receipt = {
        keep(pattern_find(&dated, start, &match) ? trimmed(match.groups[1]) : ""),
        keep(*typed ? typed : NULL), .is_draft = pattern_find(&unsent, start, &(struct match){0})};
    for (const char *at = text; (at = strstr(at, "\tFilename: ")); at++)
        receipt.files++;
    return receipt;
}

/* "Lab 1 [Total Pts: 100 Score] |1344236" */
static bool read_gradebook(struct gradebook *book)
{
    static const char mark[] = "[Total Pts: ";
    for (size_t i = 0; i < book->header->count && has_column(book, "Username"); i++) {
        const char *heading = cell_text(book->header, i), *open = strcasestr(heading, mark);
        const char *close = open ? strchr(open, ']') : NULL;
        if (!close || !strchr(close, '|'))
            continue;
        const struct words words = words_of(text_before(open + strlen(mark), close));
        const bool takes_points =
            words.count == 1 || (words.count == 2 && strcasecmp(words.items[1], "Score") == 0);
        add_column(book, i, text_before(heading, open), takes_points ? words.items[0] : "",
                   takes_points
                       ? NULL
                       : "it is not shown as a Score. Set its display to Score, and export again");
    }
    if (book->columns.count)
        add_users(book, "Student ID");
    return book->columns.count > 0;
}

/* A cell may say "Needs Grading", or "Needs Grading(7.00)" where there is an earlier grade. */
static const char *bare_grade(const char *cell)
{
    if (!starts_with(cell, "Needs Grading") && !starts_with(cell, "Needs Marking") &&
        !starts_with(cell, "In Progress"))
        return cell;
    const char *open = strchr(cell, '(');
    return open ? format("%.*s", (int)strcspn(open + 1, ")"), open + 1) : "";
}

const struct lms BLACKBOARD = {
    "Blackboard",
    read_path,
    .is_record = is_receipt,
    .read_record = read_sender,
    .read_receipt = read_receipt,
    .ids = IDS_LOGINS,
    .times = TIMES_GIVEN,
    .has_all_attempts = true,
    .hides_groups = true,
    .read_gradebook = read_gradebook,
    .has_school_id = true,
    .bare_grade = bare_grade,
};
