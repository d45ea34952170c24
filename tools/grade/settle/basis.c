/* A row of overrides.csv is true of the facts that the instructor had when they wrote it. So each
 * row is stored with a hash of each of those facts, its basis, and is a question whenever they
 * differ. Its answer is a line with a hash of today's facts, which therefore answers nothing later.
 *
 * class.json has a record for each student. That has the basis of each row on a lesson and, for
 * each assignment, those of its other rows and the facts as the last run found them. */
#include "grade/settle/parts.h"

#include "common/files.h"
#include "grade/base/store.h"

#include <string.h>

enum fact { UPLOADS, GROUP, DUE, EXTENSIONS, LESSONS, SENDERS, FACTS };
static const char *const CHANGES[FACTS] = {"their uploads have changed",
                                           "their group has changed",
                                           "their due date has changed",
                                           "their extensions have changed",
                                           "its lessons or their uploads have changed",
                                           "others, who may be their group, have sent work"};

/* One student in one assignment. */
struct cell_facts {
    struct term *term;
    struct student *student;
    int assignment;
    unsigned senders; /* the hash of who has sent work for it */
    json_t *record, *stored;
    const char *today;
};

/* What the check needs of a row. */
struct statement {
    const char *where, *item, *text;
    const char *meaning; /* the same under new names for the student and the assignment */
    unsigned rests_on;   /* a bit for each fact */
    bool is_on_lesson, says_none, is_overruled;
};

static unsigned hash_of(const char *text)
{
    return (unsigned)(hash_bytes(HASH_START, text, strlen(text)) >> 16);
}

bool is_confirmed(struct term *term, const char *facts)
{
    return index_at(&term->overrides.confirmed, format("%08x", hash_of(facts)))->count > 0;
}

const char *confirming_line(struct term *term, const char *who, const char *item, const char *facts)
{
    return SHEET_LINE(&term->overrides.sheet, who, item, format("confirmed %08x", hash_of(facts)));
}

/* A copy adds nothing, unless its download says something new of it. */
static unsigned hash_of_upload(const struct attempt *upload)
{
    const struct attempt *earlier = upload->copy_of;
    const char *history = upload->history.text ? upload->history.text : "";
    if (earlier && (!*earlier->download->fingerprint.text ||
                    (earlier->late == upload->late &&
                     equal(earlier->history.text ? earlier->history.text : "", history))))
        return 0;
    return hash_of(format("%s %d %d %s", upload->id.text, upload->late, upload->is_draft, history));
}

/* The hash of each fact, as a word. */
static const char *facts_of(const struct cell_facts *cell, bool with_new_downloads)
{
    struct term *term = cell->term;
    const int i = cell->assignment;
    const struct assignment *assignment = &term->scheme->assignments[i];
    unsigned facts[FACTS] = {[SENDERS] = cell->senders}, gone = 0;

    const struct attempt *upload;

    EACH(upload, cell->student->attempts) {
        const struct download *download = upload->download;
        if (download->is_new && !with_new_downloads)
            continue;
        EACH_LESSON(n, assignment->lessons)
            if (!download->collects[i] && download_serves(term->scheme, download, i, n))
                facts[LESSONS] += hash_of_upload(upload);
        if (!download->collects[i] || is_beside_the_point(term, upload, i))
            continue;
        facts[UPLOADS] += hash_of_upload(upload);
        gone |= why_gone(term, cell->student, upload, i, false) ? hash_of(upload->id.text) : 0;
        if (!upload->copy_of)
            facts[GROUP] += hash_of(format("%zu %s", upload->students.count, team_name(upload)));
    }
    facts[UPLOADS] += gone;
    facts[DUE] = hash_of(format("%s %s", time_text(assignment->due), text_at(cell->stored, "due")));
    const struct override *row;
    EACH(row, cell->student->overrides)
        if (override_extends(row) && (row->item.kind == ITEM_EVERYTHING || row->item.number == i))
            facts[EXTENSIONS] += hash_of(format("%s %g", time_text(row->due), row->extra_days));
    EACH_LESSON(n, assignment->lessons)
        facts[LESSONS] += *assignment->name ? hash_of(format("lesson %d.", n)) : 0;
    const char *text = "";
    for (int k = 0; k < FACTS; k++)
        text = format("%s %x", text, facts[k]);
    return text + 1;
}

/* Whether a download has the student's work, or would have. With `any`, it need not be of their
 * class. */
static bool is_covered(const struct cell_facts *cell, bool with_new_downloads, bool any)
{
    const int i = cell->assignment;
    const struct download *download;
    EACH(download, any ? cell->term->downloads : cell->student->downloads)
        if (download->collects[i] && (with_new_downloads || !download->is_new))
            return true;
    const struct attempt *upload;
    EACH(upload, cell->student->attempts)
        EACH_LESSON(n, upload->download->lessons)
            if (download_serves(cell->term->scheme, upload->download, i, n) &&
                (with_new_downloads || !upload->download->is_new))
                return true;
    return false;
}

/* A new row rests on what the last run showed, and on the extensions that were typed with it. If no
 * download has said anything of the student, it waits for the first that does, and this is NULL. */
static const char *basis_of_new(const struct cell_facts *cell, const struct statement *row)
{
    const char *before = text_at(cell->stored, "facts");
    if (!*before && !is_covered(cell, true, row->says_none))
        return NULL;
    struct words words =
        words_of(*before ? before : facts_of(cell, !is_covered(cell, false, row->says_none)));
    const char *text = "";
    for (size_t k = 0; k < words.count; k++)
        text = format("%s %s", text, (k == EXTENSIONS ? words_of(cell->today) : words).items[k]);
    return text + 1;
}

static void check(const struct cell_facts *cell, struct statement row)
{
    struct term *term = cell->term;
    json_t *holder = row.is_on_lesson ? cell->record : cell->stored;
    const char *basis = text_at(holder, row.meaning);
    if (!*basis && !(basis = basis_of_new(cell, &row)))
        return;
    const struct words then = words_of(basis), now = words_of(cell->today);
    const char *change = NULL,
               *facts = format("%s %d %s", cell->student->name.text, cell->assignment, row.meaning);
    for (size_t k = FACTS; k-- > 0;)
        if (row.rests_on >> k & 1) {
            change = k < then.count && equal(then.items[k], now.items[k]) ? change : CHANGES[k];
            facts = format("%s %s", facts, now.items[k]);
        }
    const bool holds = !change || is_confirmed(term, facts);
    json_object_set_new(holder, row.meaning, json_string(holds ? cell->today : basis));
    if (holds || row.is_overruled)
        return;
    const char *handle = student_handle(term, cell->student);
    const char *question =
        format("%s: %s says '%s' of %s, and since then %s. Correct or remove that row, or add this "
               "line to %s if it still holds:%s",
               scheme_title(term->scheme, cell->assignment), row.where, one_line(row.text), handle,
               change, term->overrides.sheet.path, confirming_line(term, handle, row.item, facts));
    ask(&term->questions, question);
    add_doubt(term, cell->student, cell->assignment, DOUBT_MARKS, question);
}

/* Points for a part get their penalty afterwards, so they do not rest on a deadline. A score for
 * the whole assignment overrules the rows on its parts and uploads. */
static void check_override(const struct cell_facts *cell, const struct override *row)
{
    const struct item_of_course item = row->item;
    const bool is_part = item.kind == ITEM_LESSON || item.kind == ITEM_WRITTEN;
    const struct override whole = overrides_for(
        &cell->student->overrides, (struct item_of_course){ITEM_ASSIGNMENT, cell->assignment});
    check(cell, (struct statement){
                    row->where, row->cells[1], *row->cells[2] ? row->cells[2] : row->cells[3],
                    printable(format(
                        "%d %d %s %g %d %g %g %d %d %s", item.kind,
                        item.kind == ITEM_ASSIGNMENT || item.kind == ITEM_WRITTEN ? 0 : item.number,
                        row->upload ? row->upload : "", fmax(row->score, -1), row->in_percent,
                        isnan(row->bonus) ? 0 : row->bonus, fmax(row->days_late, -1), row->excused,
                        row->counts, row->after ? row->after : "")),
                    1u << UPLOADS | 1u << GROUP | (item.kind == ITEM_WRITTEN ? 0 : 1u << LESSONS) |
                        (is_part && isnan(row->days_late) ? 0 : 1u << DUE | 1u << EXTENSIONS),
                    item.kind == ITEM_LESSON, row->score == 0,
                    item.kind != ITEM_ASSIGNMENT && override_sets_score(&whole)});
}

static void check_cell(struct cell_facts *cell)
{
    const int i = cell->assignment;
    const struct assignment *assignment = &cell->term->scheme->assignments[i];
    if (cell->student->row && cell->term->columns[i]) /* a worksheet has each student's own */
        json_object_set_new(cell->stored, "due",
                            json_string(time_text(cell->student->row->person->due)));
    cell->today = facts_of(cell, true);
    const struct override *row;
    EACH(row, cell->student->overrides)
        if ((override_sets_score(row) || row->days_late >= 0 || fabs(row->bonus) > 0) &&
            (row->item.kind == ITEM_LESSON ? assignment->lessons[row->item.number]
                                           : row->item.number == i))
            check_override(cell, row);
    const struct attempt *upload;
    EACH(upload, cell->student->attempts)
        EACH(row, upload->rows)
            if (upload->download->collects[i])
                check_override(cell, row);
    const char *where = list_last(filed(cell->term, "in no group %d %p", i, (void *)cell->student));
    if (where)
        check(cell, (struct statement){where, assignment->name, NO_GROUP, NO_GROUP, 1u << SENDERS,
                                       .says_none = true});
    if (*text_at(cell->stored, "facts") || is_covered(cell, true, false))
        json_object_set_new(cell->stored, "facts", json_string(cell->today));
}

/* What is stored under one of the keys, or else a new object. It moves to the first key. */
static json_t *object_under(json_t *parent, struct words keys)
{
    json_t *object = NULL;
    for (size_t k = 0; k < keys.count && !object; k++)
        if ((object = json_incref(json_object_get(parent, keys.items[k]))))
            json_object_del(parent, keys.items[k]);
    object = object ? object : json_object();
    json_object_set_new(parent, keys.count ? keys.items[0] : "", object);
    return object;
}

/* Until a gradebook came, a student was known only as a sender. */
static struct words keys_of_student(const struct student *student)
{
    struct words keys = {0};
    const struct person *known;
    EACH(known, student->known_as)
        words_add(&keys, printable(format("%s %s", person_key(known), known->name.text)));
    const struct attempt *upload;
    EACH(upload, student->attempts)
        if (upload->students.count == 1)
            words_add(&keys, printable(format("%s %s", person_key(upload->sender),
                                              upload->sender->name.text)));
    return keys;
}

void doubt_old_rows(struct term *term)
{
    for (int i = 0; i < term->scheme->count; i++) {
        const struct block *outer = pool_mark();
        struct cell_facts cell = {term, .assignment = i};
        struct index senders = {0};
        const struct attempt *attempt;
        EACH_ATTEMPT(attempt, term->downloads)
        if (attempt->download->collects[i] && index_is_new(&senders, attempt->sender->id.text))
            cell.senders += hash_of(attempt->sender->id.text);
        struct words keys = keys_of_assignment(term, i);
        words_add(&keys, printable(term->scheme->assignments[i].name));
        const struct block *mark = pool_mark();
        struct student *student;
        EACH(student, term->students) {
            cell.student = student;
            cell.record = object_under(term->bases, keys_of_student(student));
            cell.stored = object_under(cell.record, keys);
            check_cell(&cell);
            pool_release(mark);
        }
        pool_release(outer);
    }
}
