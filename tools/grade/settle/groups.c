/* Who was in which group, for each assignment. Every source makes claims, and the strongest decide.
 * If they name two groups, that is a question. */
#include "grade/settle/parts.h"

struct claim {
    int assignment;
    enum { BY_GENERAL_ROW, BY_RECORD, BY_OWN_ROW } strength;
    struct kept group;
    struct attempt *attempt; /* where the LMS names its members; or NULL */
    struct map_row *row;     /* or NULL */
};

static void add_claim(struct student *student, struct claim claim)
{
    struct claim *own = lasting(sizeof *own);
    *own = claim;
    if (student)
        list_add(&student->claims, own);
}

static struct list *uploads_of(struct term *term, int assignment, const char *group)
{
    return filed(term, "uploads %d %s", assignment, squeezed(group));
}

/* Returns whether the map is what gives the assignment its groups. */
static bool claim_by_records(struct term *term, int i)
{
    bool by_map = false;
    const struct download *download;
    const char *key;
    json_t *group;
    EACH(download, term->downloads)
        json_object_foreach(download->collects[i] ? download->groups : NULL, key, group) {
            const struct block *mark = pool_mark();
            add_claim(
                student_with_key(term, key),
                (struct claim){i, BY_RECORD, keep(text_at(download->groups, key)), NULL, NULL});
            pool_release(mark);
        }
    struct attempt *attempt;
    EACH_ATTEMPT(attempt, term->downloads)
    {
        if (!attempt->download->collects[i] || !*attempt->group.text)
            continue;
        const struct block *mark = pool_mark();
        list_add(uploads_of(term, i, attempt->group.text), attempt);
        const struct person *member;
        EACH(member, attempt->members)
            add_claim(student_with_key(term, person_key(member)),
                      (struct claim){i, BY_RECORD, attempt->group, attempt, NULL});
        EACH(key, attempt->owners)
            add_claim(student_with_key(term, key),
                      (struct claim){i, BY_RECORD, attempt->group, NULL, NULL});
        if (attempt->owners.count)
            list_add(filed(term, "settled %d %s", i, squeezed(attempt->group.text)), attempt);
        by_map |= attempt->members.count == 0;
        pool_release(mark);
    }
    return by_map;
}

/* Two sections can each have a group of one name. The LMS's ids tell those apart. */
static bool is_same_group(const struct claim *a, const struct claim *b)
{
    return equal(squeezed(a->group.text), squeezed(b->group.text)) &&
           (!a->attempt || !b->attempt ||
            equal(a->attempt->sender->id.text, b->attempt->sender->id.text));
}

/* NULL if there is none, or if the strongest disagree, which `in_doubt` then says. */
static const struct claim *strongest(const struct student *student, int assignment, bool *in_doubt)
{
    const struct claim *claim, *best = NULL;
    *in_doubt = false;
    EACH(claim, student->claims) {
        if (claim->assignment != assignment || (best && claim->strength < best->strength))
            continue;
        if (claim->strength == BY_OWN_ROW && equal(squeezed(claim->group.text), NO_GROUP)) {
            *in_doubt = false;
            return claim;
        }
        *in_doubt =
            best && claim->strength == best->strength && (*in_doubt || !is_same_group(claim, best));
        best = claim;
    }
    return *in_doubt ? NULL : best;
}

static const char *group_line(struct term *term, const struct student *student, int i,
                              const char *group)
{
    return SHEET_LINE(&term->map.sheet, student_handle(term, student), "", group,
                      term->scheme->assignments[i].name);
}

static void ask_group(struct term *term, struct student *student, int i, const char *why,
                      const char *also)
{
    const char *lines = also ? group_line(term, student, i, also) : "";
    const struct claim *claim;
    EACH(claim, student->claims)
        if (claim->assignment == i)
            lines = format("%s%s", lines, group_line(term, student, i, claim->group.text));
    add_doubt(term, student, i, DOUBT_WORK,
              format("%s: %s %s. Keep just one of these in %s:%s%s", scheme_title(term->scheme, i),
                     student_handle(term, student), why, term->map.sheet.path, lines,
                     group_line(term, student, i, NO_GROUP)));
}

/* A row for all assignments that contradicts the record is a new team if it has had an effect in
 * another assignment. Otherwise it may be a correction. So may rows that list the group for this
 * assignment, and leave the student out. */
static bool may_be_corrected(struct term *term, const struct student *student,
                             const struct claim *best)
{
    bool agrees = false, contradicts = false;
    const struct map_row *row;
    EACH(row, *index_at(&term->map.groups, squeezed(best->group.text)))
        contradicts |=
            row->assignment == best->assignment && !equal(squeezed(row->group), NO_GROUP);
    const struct claim *claim;
    EACH(claim, student->claims)
        if (claim->assignment == best->assignment && claim->strength == BY_GENERAL_ROW) {
            agrees |= is_same_group(claim, best);
            contradicts |= !claim->row->used;
        }
    return best->strength == BY_RECORD && !best->attempt && contradicts && !agrees;
}

static void credit_group(struct term *term, struct student *student, int i)
{
    bool in_doubt, is_member = false;
    const struct claim *best = strongest(student, i, &in_doubt), *claim;
    if (in_doubt || (best && may_be_corrected(term, student, best))) {
        ask_group(term, student, i,
                  in_doubt ? "is in more than one group"
                           : "was graded with a group that the map no longer puts them in",
                  NULL);
        return;
    }
    if (!best)
        return;
    if (best->strength == BY_GENERAL_ROW &&
        filed(term, "settled %d %s", i, squeezed(best->group.text))->count) {
        ask_group(term, student, i, "has joined a group since its work was first graded", NULL);
        return;
    }
    EACH(claim, student->claims)
        if (claim->assignment == i && claim->attempt && is_same_group(claim, best) &&
            (is_member = true))
            credit(term, student, claim->attempt, false);
    const struct list *uploads = uploads_of(term, i, best->group.text);
    struct attempt *attempt;
    EACH(attempt, *uploads)
        if (!is_member)
            credit(term, student, attempt, attempt->members.count == 0);
}

/* Where a group's upload has a member's id, that is a check on the map. Uploaders from two sections
 * may be of two groups with one name. */
static void check_uploader(struct term *term, struct attempt *attempt, int i)
{
    struct student *uploader = student_with_key(term, person_key(attempt->sender)), *student;
    bool in_doubt;
    if (!uploader || !uploader->stored.count)
        return;
    const struct claim *best = strongest(uploader, i, &in_doubt);
    if (!list_has(&attempt->students, uploader) &&
        !(best && equal(squeezed(best->group.text), NO_GROUP)))
        ask_group(term, uploader, i, "uploaded for a group that the map does not put them in",
                  attempt->group.text);
    struct list *sections = filed(term, "sections %d %s", i, squeezed(attempt->group.text));
    list_add_text(sections, uploader->person->section.text);
    EACH(student, attempt->students)
        if (sections->count > 1)
            add_doubt(term, student, i, DOUBT_WORK,
                      format("%s: two sections have uploads from a group called %s. In %s, give "
                             "each member the id of their own group's uploader:%s",
                             scheme_title(term->scheme, i), attempt->group.text,
                             term->map.sheet.path,
                             SHEET_LINE(&term->map.sheet, student_handle(term, student), "UPLOADER",
                                        "", term->scheme->assignments[i].name)));
}

/* Whether an upload for the assignment may be a group's although nothing in it says so. */
static bool may_hide_group(const struct attempt *attempt, int i)
{
    return attempt->download->collects[i] && attempt->sender->lms->hides_groups &&
           !*attempt->group.text;
}

static void record_group(struct term *term, const struct student *student,
                         const struct claim *claim)
{
    struct download *download;
    const struct person *known;
    EACH(download, term->downloads) {
        if (!download->collects[claim->assignment])
            continue;
        download->groups = download->groups ? download->groups : json_object();
        EACH(known, student->known_as)
            json_object_del(download->groups, person_key(known));
        json_object_set_new(download->groups, person_key(student->person),
                            text_or_null(claim->group.text));
    }
}

/* A member whom the map misspells may have made the upload that counts for their group. */
static void doubt_unknown_members(struct term *term, struct student *student,
                                  const struct claim *best, int i)
{
    const struct map_row *row;
    EACH(row, *filed(term, "unknown %d", i))
        if (*squeezed(row->group) && !equal(squeezed(row->group), NO_GROUP) &&
            (best ? equal(squeezed(best->group.text), squeezed(row->group))
                  : may_be_meant(student, row->who)))
            add_doubt(term, student, i, DOUBT_WORK,
                      list_last(filed(term, "question %s", row->where)));
}

/* A member's upload is the whole group's if the map names the assignment. A row for all assignments
 * leaves open whether this one was done in groups. */
static void share_uploads(struct term *term, int i)
{
    struct student *student;
    struct attempt *attempt;
    const struct block *mark = pool_mark();
    for (int pass = 0; pass < 2; pass++)
        EACH(student, term->students) {
            pool_release(mark);
            const struct claim *best = strongest(student, i, &(bool){false});
            if (pass == 0 && best && best->strength == BY_OWN_ROW)
                record_group(term, student, best);
            if (pass == 0)
                doubt_unknown_members(term, student, best, i);
            if (!best || equal(squeezed(best->group.text), NO_GROUP))
                continue;
            list_add_once(filed(term, "members %d %s", i, squeezed(best->group.text)), student);
            struct list *shared = filed(term, "shared %d %s", i, squeezed(best->group.text));
            bool is_shared = false;
            EACH(attempt, student->attempts) {
                is_shared |= attempt->download->collects[i] &&
                             (attempt->students.count > 1 || *attempt->group.text);
                if (pass == 0 && best->strength != BY_GENERAL_ROW && may_hide_group(attempt, i))
                    list_add_once(shared, attempt);
            }
            if (pass == 1 && best->strength != BY_GENERAL_ROW)
                EACH(attempt, *shared)
                    credit(term, student, attempt, false);
            else if (pass == 1 && !is_shared)
                add_doubt(term, student, i, DOUBT_WORK,
                          format("%s: the download does not say whether the groups of %s hold for "
                                 "it. Keep just one line there for each student; the one with '%s' "
                                 "says that they worked alone:%s%s",
                                 scheme_title(term->scheme, i), term->map.sheet.path, NO_GROUP,
                                 group_line(term, student, i, best->group.text),
                                 group_line(term, student, i, NO_GROUP)));
        }
}

void settle_groups(struct term *term)
{
    struct map_row *row;
    struct student *student;
    struct attempt *attempt;
    bool hides_groups[MAX_ASSIGNMENTS + 1] = {false};
    const struct block *mark = pool_mark();
    EACH_ASSIGNMENT(i, term, term->collected)
    {
        EACH_ATTEMPT(attempt, term->downloads)
        hides_groups[i] |= may_hide_group(attempt, i);
        const bool by_map = claim_by_records(term, i) || hides_groups[i];
        bool only[MAX_ASSIGNMENTS + 1] = {false};
        only[i] = true;
        EACH(row, term->map.rows) {
            if (*squeezed(row->group) && (row->assignment == i || (row->assignment < 0 && by_map)))
                add_claim(student_in_map(term, row, only),
                          (struct claim){i, row->assignment == i ? BY_OWN_ROW : BY_GENERAL_ROW,
                                         keep(row->group), NULL, row});
            pool_release(mark);
        }
    }
    EACH(student, term->students) {
        const struct claim *claim;
        EACH(claim, student->claims) {
            const struct claim *best = strongest(student, claim->assignment, &(bool){false});
            if (claim->row && best && is_same_group(claim, best))
                claim->row->used = true;
        }
        EACH_ASSIGNMENT(i, term, term->collected)
        credit_group(term, student, i);
        pool_release(mark);
    }
    EACH_ASSIGNMENT(i, term, hides_groups)
    share_uploads(term, i);
    EACH_ATTEMPT(attempt, term->downloads)
    {
        /* Another upload of the same team may still be waiting for its members. */
        const char *unowned = list_last(filed(term, "unowned %d %s", attempt->download->assignment,
                                              person_key(attempt->sender)));
        EACH_ASSIGNMENT(i, term, attempt->download->collects)
        {
            if (*attempt->group.text && attempt->sender->lms->names_groups_by_uploader)
                check_uploader(term, attempt, i);
            EACH(student, attempt->students)
                if (unowned && student->stored.count)
                    add_doubt(term, student, i, DOUBT_WORK, unowned);
        }
        pool_release(mark);
    }
}

static bool has_same_students(const struct attempt *a, const struct attempt *b)
{
    size_t shared = 0;
    for (size_t i = 0; i < a->students.count; i++)
        shared += list_has(&b->students, a->students.items[i]);
    return shared == a->students.count && shared == b->students.count;
}

/* Where the map makes the teams, an upload by one member alone may be the whole team's. */
static void doubt_mixed_uploads(struct term *term, struct student *student, int i)
{
    const struct attempt *team, *other;
    EACH(team, student->attempts)
        EACH(other, student->attempts) {
            if (team->students.count < 2 || team->members.count || team->left_out ||
                other->left_out || !team->download->collects[i] || !other->download->collects[i] ||
                has_same_students(team, other))
                continue;
            const char *question =
                format("%s: %s has a part in the uploads of both %s and %s, which %s gives to "
                       "different students. Correct the map, or leave one out in %s:%s%s",
                       scheme_title(term->scheme, i), student_handle(term, student),
                       team->sender->name.text, other->sender->name.text, term->map.sheet.path,
                       term->overrides.sheet.path, upload_line(term, team, "EX"),
                       upload_line(term, other, "EX"));
            struct student *member;
            EACH(member, team->students)
                if (member == student || other->students.count == 1)
                    add_doubt(term, member, i, DOUBT_WORK, question);
        }
}

/* The gradebook says that an upload is this student's, and the map that it is only others'. */
static void doubt_taken_login(struct term *term, struct student *student, int i)
{
    const struct attempt *attempt;
    EACH(attempt, *filed(term, "own login %d %p", i, (void *)student)) {
        if (attempt->left_out || list_has(&attempt->students, student))
            continue;
        const char *handle = student_handle(term, student), *id = attempt->sender->id.text;
        const char *question = format(
            "%s: '%s' is %s in the gradebook, but %s gives it to someone else. Correct that row, "
            "or add one of these; the one with '%s' says that they have no part in the upload:%s%s",
            scheme_title(term->scheme, i), id, handle, term->map.sheet.path, NO_GROUP,
            SHEET_LINE(&term->map.sheet, handle, id, "", term->scheme->assignments[i].name),
            group_line(term, student, i, NO_GROUP));
        add_doubt(term, student, i, DOUBT_WORK, question);
        struct student *other;
        EACH(other, attempt->students)
            add_doubt(term, other, i, DOUBT_WORK, question);
    }
}

/* A student without an upload may only be missing from the map, or have a misspelt group there. */
void doubt_mixed_teams(struct term *term)
{
    const struct block *mark = pool_mark();
    EACH_ASSIGNMENT(i, term, term->collected)
    {
        bool by_group = false, by_uploader = false;
        const struct attempt *attempt;
        EACH_ATTEMPT(attempt, term->downloads)
        {
            const bool by_map = attempt->download->collects[i] && attempt->members.count == 0;
            by_group |= by_map && *attempt->group.text;
            by_uploader |= by_map && attempt->students.count > 1;
        }
        struct student *student;
        EACH(student, term->students) {
            bool has_sent = false;
            EACH(attempt, student->attempts)
                has_sent |= attempt->download->collects[i];
            const struct claim *best = strongest(student, i, &(bool){false});
            const bool is_answered = best && equal(squeezed(best->group.text), NO_GROUP);
            if (!is_answered)
                doubt_taken_login(term, student, i);
            if (!has_sent && is_answered)
                list_add(filed(term, "in no group %d %p", i, (void *)student),
                         best->row ? best->row->where : term->map.sheet.path);
            if (!has_sent && !is_answered &&
                (by_group || by_uploader || best ||
                 filed(term, "uploader %d %p", i, (void *)student)->count) &&
                (student->stored.count || !term->has_rows))
                add_doubt(
                    term, student, i, DOUBT_WORK,
                    format("%s: %s gives these students no part in any upload. Keep just one line "
                           "there for each; the one with '%s' says that they sent nothing:%s%s",
                           scheme_title(term->scheme, i), term->map.sheet.path, NO_GROUP,
                           by_group ? group_line(term, student, i, "GROUP")
                                    : SHEET_LINE(&term->map.sheet, student_handle(term, student),
                                                 "UPLOADER", "", term->scheme->assignments[i].name),
                           group_line(term, student, i, NO_GROUP)));
            doubt_mixed_uploads(term, student, i);
            pool_release(mark);
        }
    }
}
