/* What was true when it was stored can be overtaken. A newer download or worksheet may contradict
 * an upload, and newer work may outdate a mark. Either is a question. */
#include "grade/settle/parts.h"

#include "common/files.h"
#include "grade/base/store.h"

#include <string.h>

/* A sender's id changes with their group, so they go by a student where there is one. */
static const char *sender_key(const struct attempt *attempt, size_t member)
{
    return attempt->students.count ? format("%p", attempt->students.items[member])
                                   : attempt->sender->id.text;
}

/* Whether a download has work from most of the other senders of an upload's download. One that has
 * not is of another section, or of a few students. */
static bool has_the_others(struct term *term, const struct download *newer,
                           const struct attempt *upload)
{
    struct list *held = filed(term, "held %p %p", (void *)upload->download, (const void *)newer),
                *all = filed(term, "senders %p %p", (void *)upload->download, (const void *)newer);
    if (all->count == 0) {
        struct index senders = {0}, counted = {0};
        const struct attempt *attempt;
        EACH(attempt, newer->attempts)
            for (size_t k = 0; k == 0 || k < attempt->students.count; k++)
                index_is_new(&senders, sender_key(attempt, k));
        EACH(attempt, upload->download->attempts) {
            if (!index_is_new(&counted, attempt->sender->id.text))
                continue;
            list_add(all, attempt);
            if (index_at(&senders, sender_key(attempt, 0))->count)
                list_add(held, attempt);
        }
    }
    return held->count > 0 && 2 * held->count >= all->count;
}

/* What an upload holds for a lesson or, with 0, for the written part; "" if it holds nothing. */
static const char *work_in(const struct attempt *attempt, int lesson)
{
    const struct answer *answer = attempt_answer(attempt, lesson);
    if (lesson == 0)
        return attempt->writing.text;
    if (!answer || (answer->state == ANSWER_NONE && !answer->unused.text))
        return "";
    return answer->state == ANSWER_FOUND && !answer->unused.text ? answer->text.text
                                                                 : attempt->id.text;
}

/* Whether it can make a difference that an upload came before the student's last. */
static bool still_matters(const struct term *term, const struct attempt *upload,
                          const struct attempt *last, int i)
{
    const struct assignment *assignment = &term->scheme->assignments[i];
    const bool is_late = time_after(last->submitted, assignment->due).most > 0;
    bool matters = last->sender->lms != &FOLDERS &&
                   (term->scheme->course->keep_best > 0 || last->download->keep_best);
    for (int n = 0; n <= MAX_LESSON; n++) {
        const struct answer *later = attempt_answer(last, n);
        const char *own = work_in(upload, n), *next = work_in(last, n);
        matters |= *own && (!*next || (later && (later->state != ANSWER_FOUND || later->missing)) ||
                            (is_late && equal(own, next)));
    }
    return matters;
}

/* Whether the download of a student's last upload would show an earlier one, and does not. */
static bool is_cleared(const struct attempt *upload, const struct attempt *last)
{
    const char *history = last->history.text;
    return upload->sender->lms->has_all_attempts ||
           is_same_folder(upload->download, last->download) ||
           (history && !strchr(history, '?') && !strstr(history, time_text(upload->submitted)));
}

/* How a newer download contradicts a student's upload that it lacks; NULL if it does not. */
static const char *contradiction(struct term *term, const struct student *student,
                                 const struct attempt *upload, const struct download *newer, int i)
{
    const struct attempt *other, *last = NULL;
    const struct student *mate;
    EACH(mate, upload->students)
        EACH(other, mate->attempts) {
            if (other->download != newer)
                continue;
            if (upload->members.count && !list_has(&other->students, student))
                return "shows their group without them";
            if (mate == student &&
                !(last && time_after(last->submitted, other->submitted).least > 0))
                last = other;
        }
    if (!last) /* someone who has no row may have left the course */
        return (student->row || !term->book) && (has_the_others(term, newer, upload) ||
                                                 is_same_folder(upload->download, newer))
                   ? "has nothing of theirs"
                   : NULL;
    if (upload->sender->lms->ids == IDS_PER_ASSIGNMENT && *team_name(upload) && *team_name(last) &&
        !equal(team_name(upload), team_name(last)))
        return "has them in another group";
    if (*upload->title.text && *last->title.text && !equal(upload->title.text, last->title.text) &&
        equal(upload->sender->id.text, last->sender->id.text))
        return "is of another assignment in the LMS (--withdraw takes a download back)";
    if (!upload->time_is_bound && time_after(upload->submitted, last->submitted).least > 0)
        return "has an earlier one as their last";
    return is_cleared(upload, last) && *upload->download->fingerprint.text &&
                   still_matters(term, upload, last, i)
               ? "no longer has it"
               : NULL;
}

static bool is_in_newer_download(const struct student *student, const struct attempt *upload, int i)
{
    const struct attempt *copy;
    EACH(copy, student->attempts)
        if (copy->download->collects[i] && copy->download->taken > upload->download->taken &&
            equal(copy->id.text, upload->id.text))
            return true;
    return false;
}

/* How a newer download contradicts an upload; NULL if none does. */
static const char *why_gone(struct term *term, const struct student *student,
                            const struct attempt *upload, int i)
{
    const struct download *newer;
    const char *how;
    EACH(newer, term->downloads)
        if (newer->collects[i] && newer->taken > upload->download->taken && !newer->is_partial &&
            (how = contradiction(term, student, upload, newer, i)))
            return format("%s, which is newer, %s", newer->path.text, how);
    return NULL;
}

/* Leaving out a group's upload would take it from the other members too. It would also leave
 * without any upload someone whom only a worksheet shows in their new group. */
static void doubt_uploads(struct term *term, struct student *student, int i)
{
    const struct attempt *upload;
    EACH(upload, student->attempts) {
        if (!upload->download->collects[i] || upload->sender->lms == &STRAY ||
            upload->sender->lms == &SINGLE || upload->left_out || upload->counts)
            continue;
        const char *why = is_in_newer_download(student, upload, i)
                              ? NULL
                              : why_gone(term, student, upload, i),
                   *name = term->scheme->assignments[i].name;
        bool needs_score = upload->students.count > 1;
        const struct person *member;
        EACH(member, upload->members)
            if (!why && member->gone.text &&
                student_with_key(term, person_key(member)) == student) {
                why = format("the worksheet %s", member->gone.text);
                needs_score |= *team_name(upload) != '\0';
            }
        if (!why)
            continue;
        const char *handle = student_handle(term, student);
        add_doubt(term, student, i, DOUBT_WORK,
                  format("%s: %s has an upload in %s, but %s. Add one of these to %s:%s%s",
                         scheme_title(term->scheme, i), handle, upload->download->path.text, why,
                         term->overrides.sheet.path, upload_line(term, upload, "counts"),
                         needs_score && *name
                             ? SHEET_LINE(&term->overrides.sheet, handle, name, "POINTS")
                             : upload_line(term, upload, "EX")));
    }
}

/* The last upload with work for a part that had been given to the grader by the time `marked`. The
 * records of older releases have no comparable hash of the writing. */
static const struct attempt *last_work(const struct student *student, struct timeline timeline,
                                       int i, int lesson, double marked)
{
    const struct attempt *seen;
    for (size_t k = timeline.count; k-- > 0;)
        EACH(seen, student->attempts)
            if (*work_in(&timeline.attempts[k], lesson) && !seen->left_out &&
                (seen->download->given <= marked || seen->is_marked) &&
                (equal(work_in(seen, lesson), work_in(&timeline.attempts[k], lesson)) ||
                 (lesson == 0 && seen->download->collects[i] &&
                  !*seen->download->fingerprint.text)))
                return &timeline.attempts[k];
    return NULL;
}

/* An upload since the time `marked` that shows another, which no download holds; or NULL. */
static const struct attempt *sign_of_new_work(const struct term *term,
                                              const struct student *student, int i, double marked)
{
    const struct timeline uploads = timeline_of(term, student, i, 0);
    for (size_t k = 1; k < uploads.count; k++) {
        const struct attempt *upload = &uploads.attempts[k], *seen;
        bool is_known = false;
        EACH(seen, student->attempts)
            is_known |= equal(seen->id.text, upload->id.text) &&
                        (seen->download->given <= marked || seen->is_marked);
        if (!is_known && unseen_before(term, student, i, upload, upload - 1))
            return upload;
    }
    return NULL;
}

/* `basis` has "UPLOAD WORK" for each part that a score was set for, or "" if there was no work.
 * This returns the upload whose work has since been taken away, or has come with a lesson that
 * moved. If there is none, it stores `own`, today's upload. */
static const char *changed_basis(struct term *term, const struct student *student, json_t *basis,
                                 int lesson, bool is_part, bool is_new, const struct attempt *own)
{
    const char *key = format("%d", lesson), *before = text_at(basis, key),
               *work = strchr(before, ' ');
    const char *upload = work ? text_before(before, work)
                         : own && !is_new && !json_object_get(basis, key) ? own->id.text
                                                                          : NULL;
    const struct attempt *attempt;
    EACH(attempt, student->attempts)
        if (work && is_part && equal(work_in(attempt, lesson), work + 1))
            upload = NULL;
    if (upload && filed(term, "marked %s" FORMER, upload)->count == 0)
        return upload;
    if (is_part)
        json_object_set_new(
            basis, key,
            json_string(own ? format("%s %s", own->id.text, work_in(own, lesson)) : ""));
    else
        json_object_del(basis, key);
    return NULL;
}

/* When the last download that a mark rests on was given. A new mark rests on what the grader had
 * before this run. If that says nothing of the student, it rests on their first work, and until
 * that comes the time is NaN. A 0 says that there is none. */
static double time_of_new_mark(struct term *term, const struct student *student,
                               const struct override *row, int i)
{
    bool was_known = had_upload(term, student, i), is_known = false;
    const struct attempt *attempt;
    EACH(attempt, student->attempts) {
        is_known |= attempt->download->collects[i];
        was_known |= attempt->download->collects[i] && !attempt->download->is_new;
    }
    const struct download *download;
    EACH(download, row->score == 0 ? term->downloads : student->downloads)
        was_known |= download->collects[i] && !download->is_new;
    double time = was_known ? 0 : NAN;
    EACH(download, term->downloads)
        if (was_known ? !download->is_new : is_known)
            time = fmax(time, download->given);
    return time;
}

/* A mark is known by its row as it was typed, and by what it means. The second goes by the
 * student's first upload, so that a new name for them or for the assignment makes no new mark. */
static double time_of_mark(struct term *term, const struct student *student,
                           const struct override *row, int i, json_t **basis)
{
    const char *typed = printable(format("%s|%s|%s", row->who, lower_case(row->cells[1]),
                                         lower_case(row->cells[2]))),
               *meant = NULL;
    const struct attempt *attempt;
    EACH(attempt, student->attempts)
        if (!meant && attempt->download->collects[i])
            meant = printable(format(
                "%s|%s|%s|%d|%d|%s", base_name(attempt->download->file.text), attempt->id.text,
                attempt->students.count > 1 ? student->name.text : "", row->item.kind,
                row->item.kind == ITEM_LESSON ? row->item.number : 0,
                isnan(row->score) ? format("%g late", row->days_late) : format("%g", row->score)));
    const char *const keys[] = {typed, meant ? meant : typed};
    double time = NAN;
    for (size_t k = 0; k < COUNT_OF(keys) && isnan(time); k++)
        time = typed_number(text_at(term->marks, keys[k]), false);
    time = isnan(time) ? time_of_new_mark(term, student, row, i) : time;
    for (size_t k = 0; k < COUNT_OF(keys) && !isnan(time); k++)
        json_object_set_new(term->marks, keys[k], json_string(format("%.17g", time)));
    const char *const bases[] = {
        printable(format("%s|basis %s", typed, row->for_group ? student->name.text : "")),
        meant ? format("%s|basis", meant) : NULL};
    *basis = json_object_get(term->marks, bases[0]);
    *basis = *basis || !meant ? *basis : json_object_get(term->marks, bases[1]);
    *basis = *basis ? json_incref(*basis) : json_object();
    if (meant)
        json_object_set(term->marks, bases[1], *basis);
    json_object_set_new(term->marks, bases[0], *basis);
    return time;
}

static void doubt_marks(struct term *term, struct student *student, int i)
{
    const struct override whole =
        overrides_for(&student->overrides, (struct item_of_course){ITEM_ASSIGNMENT, i});
    const struct override *row;
    EACH(row, student->overrides) {
        const struct item_of_course item = row->item;
        const bool *lessons = term->scheme->assignments[i].lessons;
        if ((isnan(row->score) && isnan(row->days_late)) ||
            !(item.kind == ITEM_LESSON ? lessons[item.number] : item.number == i) ||
            (item.kind != ITEM_ASSIGNMENT && override_sets_score(&whole)))
            continue;
        json_t *basis;
        const double marked = time_of_mark(term, student, row, i, &basis);
        const bool is_new = json_object_size(basis) == 0;
        const struct attempt *newer =
            isnan(marked) ? NULL : sign_of_new_work(term, student, i, marked);
        for (int n = 0; n <= MAX_LESSON && !isnan(marked); n++) {
            const bool is_part = item.kind == ITEM_ASSIGNMENT
                                     ? n == 0 || lessons[n]
                                     : n == (item.kind == ITEM_LESSON ? item.number : 0);
            const struct timeline timeline =
                is_part ? timeline_of(term, student, i, n) : (struct timeline){0};
            const struct attempt *own = last_work(student, timeline, i, n, marked),
                                 *last = last_work(student, timeline, i, n, INFINITY);
            newer = newer || last == own ? newer : last;
            const char *former = changed_basis(term, student, basis, n, is_part, is_new, own),
                       *handle = former ? student_handle(term, student) : NULL;
            if (former)
                add_doubt(
                    term, student, i, DOUBT_MARKS,
                    format("%s: work of %s has been withdrawn or moved since %s set a score. "
                           "Correct or remove that row, or add this line if it still holds:%s",
                           scheme_title(term->scheme, i), handle, row->where,
                           SHEET_LINE(&term->overrides.sheet, handle,
                                      format("upload %s" FORMER, former), "marked")));
        }
        if (newer)
            add_doubt(term, student, i, DOUBT_MARKS,
                      format("%s: %s has new work in %s since %s set a score. Correct or remove "
                             "that row, or add this line if it still holds:%s",
                             scheme_title(term->scheme, i), student_handle(term, student),
                             newer->download->path.text, row->where,
                             upload_line(term, newer, "marked")));
    }
}

void doubt_changes(struct term *term)
{
    const struct block *mark = pool_mark();
    struct student *student;
    EACH(student, term->students)
        for (int i = 0; i < term->scheme->count; i++) {
            doubt_uploads(term, student, i);
            doubt_marks(term, student, i);
            pool_release(mark);
        }
}
