/* Brightspace. A download has "USERID-FOLDERID - NAME - TIME" for every upload, as a folder or as
 * the start of its files' names. The gradebook does not have that id, so names have to link them.
 */
#include "grade/lms/lms.h"

#include "common/files.h"

#include <string.h>

/* The date is "Oct 1, 2026" or "1 October, 2026", and the dash before it may follow the name
 * directly. */
static bool read_path(const char *path, struct origin *origin)
{
    static struct pattern upload = {
        .text = "(^|/)([0-9]+)-([0-9]+) - ([^/]*[^/ ]) ?- ([a-z]{3,9}\\.? [0-9]{1,2}|[0-9]{1,2} "
                "[a-z]{3,9}\\.?)"
                ",? ([0-9]{4}),? ([0-9]{1,2})[_:]?([0-9]{2}) ?([ap]m)?( - |/|$)"};
    struct match match;
    const char *const *part = match.groups;
    if (!strstr(path, " - ") || !pattern_find(&upload, path, &match))
        return false;
    origin->id = part[2];
    origin->title = part[3];
    origin->name = part[4];
    origin->inner = match.after;
    origin->submitted = parse_time(format("%s %s %s:%s %s", replace_all(part[5], ".", ""), part[6],
                                          part[7], part[8], part[9]));
    return true;
}

static bool is_index(const char *path)
{
    return equal(base_name(path), BRIGHTSPACE.own_file) && !read_path(path, &NO_ORIGIN);
}

/* "Lab 1 Points Grade <Numeric MaxPoints:100 Weight:10>" */
static bool read_gradebook(struct gradebook *book)
{
    static const char mark[] = "<Numeric MaxPoints:";
    if (!has_column(book, "End-of-Line Indicator") ||
        !(has_column(book, "Username") || has_column(book, "OrgDefinedId")))
        return false;
    for (size_t i = 0; i < book->header->count; i++) {
        const char *heading = cell_text(book->header, i),
                   *end = strcasestr(heading, " Points Grade");
        const char *most = end ? strcasestr(end, mark) : NULL;
        most = most ? most + strlen(mark) : NULL;
        if (end)
            add_column(book, i, text_before(heading, end),
                       most ? text_before(most, most + strcspn(most, " >")) : "",
                       most ? NULL : "its heading has no <Numeric MaxPoints:...>");
    }
    add_users(book, "OrgDefinedId");
    return true;
}

const struct lms BRIGHTSPACE = {
    "Brightspace",
    read_path,
    "index.html",
    .is_record = is_index,
    .ids = IDS_NUMBERS,
    .times = TIMES_GIVEN,
    .has_page_of_comments = true,
    .has_all_attempts = true,
    .hides_groups = true,
    .read_gradebook = read_gradebook,
    .has_school_id = true,
    .rows_have_other_ids = true,
};
