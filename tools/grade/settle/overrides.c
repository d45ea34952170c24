/* Gives each row of overrides.csv to its student, group or upload. A row that has no effect is a
 * question, and leaves blank every grade that it may have been meant for. */
#include "grade/settle/parts.h"

#include <string.h>

/* A lesson that is in no assignment may be a slip for any other. */
static bool concerns(const struct term *term, const struct override *row, int assignment)
{
    const struct item_of_course item = row->item;
    if (item.kind == ITEM_LESSON)
        return !term->scheme->lessons[item.number] ||
               term->scheme->assignments[assignment].lessons[item.number];
    return item.kind == ITEM_EVERYTHING || item.kind == ITEM_UPLOAD || item.number == assignment;
}

/* With no students, anyone may have been meant. */
static void ask_about(struct term *term, const struct override *row, const struct list *students,
                      const char *problem)
{
    const char *question = format("%s: %s", row->where, problem);
    ask(&term->questions, question);
    for (int i = 0; i < term->scheme->count; i++)
        for (size_t k = 0; concerns(term, row, i) && k < students->count + !students->count; k++)
            add_doubt(term, students->count ? students->items[k] : NULL, i, DOUBT_MARKS, question);
}

bool may_be_meant(const struct student *student, const char *typed)
{
    const struct block *mark = pool_mark();
    const struct person *known;
    const char *login;
    bool near = false;
    typed = lower_case(typed);
    EACH(known, student->known_as) {
        near = near || is_near_name(typed, known->name.text) ||
               is_near_name(typed, known->full_name.text) ||
               is_near(typed, lower_case(known->id.text)) ||
               is_near(typed, lower_case(known->email.text));
        EACH(login, known->logins)
            near = near || is_near(typed, lower_case(login));
    }
    pool_release(mark);
    return near;
}

/* Only the first few such rows are compared with the whole class, which takes time. */
static void ask_whose(struct term *term, const struct override *row, struct list fitting)
{
    enum { MOST_SEARCHES = 20, MOST_OFFERED = 6 };
    const bool is_shared = fitting.count > 0;
    const struct student *student;
    fitting = is_shared ? fitting : (struct list){0};
    list_add(filed(term, "searches"), row);
    if (!is_shared && filed(term, "searches")->count <= MOST_SEARCHES)
        EACH(student, term->students)
            if (may_be_meant(student, row->who))
                list_add(&fitting, student);
    const char *cells[COUNT_OF(row->cells)], *lines = "";
    memcpy(cells, row->cells, sizeof cells);
    const bool offers_all = fitting.count > 0 && fitting.count <= MOST_OFFERED;
    for (size_t i = 0; i < (offers_all ? fitting.count : 1); i++) {
        cells[0] = offers_all ? student_handle(term, fitting.items[i]) : "STUDENT";
        lines = format("%s%s", lines, sheet_line(&term->overrides.sheet, cells));
    }
    ask_about(term, row, &fitting,
              format("%s called '%s'. Remove the row, or replace it with:%s",
                     is_shared ? "several students are" : "no student is", row->who, lines));
}

/* A student's own row wins over their group's. */
static void add_override(struct student *student, const struct override *override)
{
    const struct override *earlier;
    EACH(earlier, student->overrides) {
        if (!overrides_clash(earlier, override))
            continue;
        if (override->for_group && !earlier->for_group)
            return;
        die("%s: %s has already set that for %s", override->where, earlier->where,
            student->name.text);
    }
    list_add(&student->overrides, override);
}

/* Older Moodle gives each member of a team a folder of their own, called "Team Red-Jane Doe". */
const char *team_name(const struct attempt *attempt)
{
    const struct person *member = list_only(&attempt->members);
    const char *name = attempt->sender->name.text,
               *own = member ? format("-%s", member->name.text) : NULL;
    if (*attempt->group.text || attempt->students.count > 1)
        return squeezed(*attempt->group.text ? attempt->group.text : name);
    return own && ends_with(name, own)
               ? squeezed(text_before(name, name + strlen(name) - strlen(own)))
               : "";
}

/* A group may have other members in each assignment. Returns false if two groups have that name. */
static bool find_members(struct term *term, const struct override *row, struct list *members)
{
    const struct list *uploads = filed(term, "team %s", squeezed(row->who));
    const struct attempt *attempt, *first = NULL;
    const struct student *student;
    bool is_one = true;
    EACH_ASSIGNMENT(i, term, term->collected)
    if (concerns(term, row, i))
        EACH(student, *filed(term, "members %d %s", i, squeezed(row->who)))
            list_add_once(members, student);
    EACH(attempt, *uploads)
        EACH_ASSIGNMENT(i, term, attempt->download->collects)
        {
            if (!concerns(term, row, i))
                continue;
            first = first ? first : attempt;
            is_one &= !attempt->members.count || !*attempt->group.text ||
                      equal(attempt->sender->id.text, first->sender->id.text);
            EACH(student, attempt->students)
                list_add_once(members, student);
        }
    return is_one;
}

/* The original of the upload with that name; NULL if there is none. */
static const struct attempt *upload_called(struct term *term, const char *name)
{
    const struct attempt *attempt = list_last(filed(term, "upload %s", name));
    return attempt ? attempt->original : NULL;
}

static void settle_upload(struct term *term, const struct override *row)
{
    if (row->excused && ends_with(row->upload, SHOWN)) {
        list_add(filed(term, "left out %s", row->upload), row);
        return;
    }
    const struct attempt *original = upload_called(term, row->upload),
                         *earlier = row->after ? upload_called(term, row->after) : NULL;
    if (!original || (row->after && !earlier)) {
        struct list named = {0};
        student_find(term, row->who, &named);
        ask_about(term, row, &named,
                  format("no download holds the upload %s. Correct the row, or remove it.",
                         original ? row->after : row->upload));
        return;
    }
    const struct override *other;
    EACH(other, original->rows)
        if (row->days_late >= 0 && other->days_late >= 0 && row->item.number == other->item.number)
            die("%s: %s has already said how late that upload is", row->where, other->where);
    struct attempt *copy;
    EACH(copy, *filed(term, "copies %p", (const void *)original)) {
        list_add(&copy->rows, row);
        copy->left_out |= row->excused;
        copy->counts |= row->counts;
        if (row->days_late >= 0 && row->item.number == 0)
            copy->days_late = row->days_late;
        if (earlier)
            list_add(&copy->earlier, earlier);
    }
}

static const char *why_idle(const struct term *term, const struct override *row)
{
    const struct item_of_course item = row->item;
    if (item.kind == ITEM_LESSON && !term->scheme->lessons[item.number])
        return format("lesson %d is in no assignment. Correct the row, or remove it.", item.number);
    if (item.kind == ITEM_ASSIGNMENT && isnan(row->extra_days) &&
        time_after(row->due, term->scheme->assignments[item.number].due).most < 0)
        return "this due date is earlier than the assignment's own, so it extends nothing. Correct "
               "the row, or remove it.";
    return row->doubt;
}

/* A group's row for all assignments holds for a student only while the group has them. */
static const struct override *row_for_member(struct term *term, const struct override *row,
                                             const struct student *student)
{
    if (!row->for_group || row->item.kind != ITEM_EVERYTHING)
        return row;
    bool *is_outsider = lasting((size_t)term->scheme->count * sizeof *is_outsider);
    for (int i = 0; i < term->scheme->count; i++) {
        struct list members = {0};
        find_members(term, &(struct override){row->who, .item = {ITEM_ASSIGNMENT, i}}, &members);
        is_outsider[i] = members.count > 0 && !list_has(&members, student);
    }
    struct override *own = memcpy(lasting(sizeof *own), row, sizeof *own);
    own->is_outsider = is_outsider;
    return own;
}

static void settle_row(struct term *term, struct override *row, bool groups)
{
    struct list fitting = {0}, students = {0};
    struct student *student = student_find(term, row->who, &fitting);
    const bool is_one = find_members(term, row, &students);
    /* A member's own name may also be that of the upload which they made for the team. */
    const struct attempt *named = list_last(filed(term, "team %s", squeezed(row->who)));
    row->for_group = students.count > 0 && (fitting.count == 0 || (named && *named->group.text));
    if (row->for_group != groups)
        return;
    students = row->for_group ? students : fitting;
    if (!row->for_group && !student)
        ask_whose(term, row, fitting);
    else if (row->for_group && !is_one)
        ask_about(
            term, row, &students,
            format("several groups are called '%s'. Give each member a row instead.", row->who));
    else if (why_idle(term, row))
        ask_about(term, row, &students, why_idle(term, row));
    else
        EACH(student, students)
            add_override(student, row_for_member(term, row, student));
}

void settle_overrides(struct term *term)
{
    const struct block *mark = pool_mark();
    const struct attempt *attempt;
    EACH_ATTEMPT(attempt, term->downloads)
    {
        list_add(filed(term, "upload %s", upload_name(attempt)), attempt);
        list_add(filed(term, "copies %p", (const void *)attempt->original), attempt);
        if (*team_name(attempt))
            list_add(filed(term, "team %s", team_name(attempt)), attempt);
        pool_release(mark);
    }
    struct override *row;
    for (int groups = 0; groups < 2; groups++)
        EACH(row, term->overrides.rows) {
            if (row->item.kind != ITEM_UPLOAD)
                settle_row(term, row, groups);
            else if (!groups)
                settle_upload(term, row);
            pool_release(mark);
        }
}

static bool is_in(const struct student *student, const struct download *download)
{
    const struct attempt *attempt;
    EACH(attempt, student->attempts)
        if (attempt->download == download)
            return true;
    return list_has(&student->downloads, download);
}

/* Those who have joined a class between two downloads. A download that has under half of the
 * earlier one's students is of another section. */
static const struct list *newcomers(struct term *term, const struct download *earlier,
                                    const struct download *later)
{
    const char *pair = format("%p %p", (const void *)earlier, (const void *)later);
    struct list *found = filed(term, "newcomers %s", pair), *before = filed(term, "class %s", pair);
    size_t stayed = 0;
    const struct student *student;
    if (before->count)
        return found;
    EACH(student, term->students) {
        if (is_in(student, earlier)) {
            list_add(before, student);
            stayed += is_in(student, later);
        } else if (student->stored.count && is_in(student, later)) {
            list_add(found, student);
        }
    }
    found->count = 2 * stayed >= before->count ? found->count : 0;
    return found;
}

/* Those with a like name are asked about or, if there are none, all. A row of their own for the
 * same item is the answer. */
static void ask_if_renamed(struct term *term, const struct student *leaver,
                           const struct override *row, const struct list *joined, int i)
{
    struct list alike = {0};
    struct student *student;
    EACH(student, *joined)
        if (could_be_called(student, real_name(leaver->person), false) ||
            may_be_meant(student, row->who))
            list_add(&alike, student);
    EACH(student, alike.count ? alike : *joined) {
        const struct override *own;
        bool has_own = false;
        EACH(own, student->overrides)
            has_own |= own->item.kind == row->item.kind && own->item.number == row->item.number;
        struct override offer = *row;
        offer.cells[0] = student_handle(term, student);
        if (!has_own)
            add_doubt(term, student, i, DOUBT_MARKS,
                      format("%s: '%s' is no longer in the gradebook. Remove the row if they have "
                             "left, or add it again under their new name:%s",
                             row->where, row->who,
                             sheet_line(&term->overrides.sheet, offer.cells)));
    }
}

/* Someone who seems to have left may only have a new name or address. */
void doubt_rows_of_leavers(struct term *term)
{
    const struct block *mark = pool_mark();
    const struct student *student;
    EACH(student, term->students) {
        const struct download *last = NULL, *download;
        const struct override *row;
        if (student->row || !student->stored.count || !student->overrides.count)
            continue;
        EACH(download, term->downloads)
            if (is_in(student, download) && !(last && last->taken > download->taken))
                last = download;
        EACH(download, term->downloads)
            EACH_ASSIGNMENT(i, term, download->collects)
        EACH(row, student->overrides)
            if (last && download->taken > last->taken && !row->for_group && concerns(term, row, i))
                ask_if_renamed(term, student, row, newcomers(term, last, download), i);
        pool_release(mark);
    }
}
