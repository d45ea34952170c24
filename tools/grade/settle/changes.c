/* A newer download or worksheet may contradict an upload that has been stored. That is a question.
 */
#include "grade/settle/parts.h"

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

bool is_beside_the_point(const struct term *term, const struct attempt *attempt, int assignment)
{
    bool is = attempt->is_empty || is_beside_lms(term, attempt->download, assignment);
    for (int n = 0; n <= MAX_LESSON && is; n++)
        is = !*work_in(attempt, n);
    return is;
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
                                 const struct attempt *upload, const struct download *newer, int i,
                                 bool may_have_left)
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
    if (!last)
        return !may_have_left && (has_the_others(term, newer, upload) ||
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

/* Downloads from two sources say nothing about each other. */
const char *why_gone(struct term *term, const struct student *student, const struct attempt *upload,
                     int i, bool may_have_left)
{
    if (upload->sender->lms == &STRAY || upload->sender->lms == &SINGLE)
        return NULL;
    const bool is_newest = !is_in_newer_download(student, upload, i);
    const struct download *newer;
    const char *how;
    EACH(newer, term->downloads)
        if (is_newest && newer->collects[i] && newer->taken > upload->download->taken &&
            source_of(newer) == source_of(upload->download) &&
            (how = contradiction(term, student, upload, newer, i, may_have_left)))
            return format("%s, which is newer, %s", newer->path.text, how);
    const struct person *member;
    EACH(member, upload->members)
        if (member->gone.text && student_with_key(term, person_key(member)) == student)
            return format("the worksheet %s", member->gone.text);
    return NULL;
}

/* Leaving out a group's upload would take it from the other members too. It would also leave
 * without any upload someone whom only a worksheet shows in their new group. */
static void doubt_uploads(struct term *term, struct student *student, int i)
{
    const struct attempt *upload;
    EACH(upload, student->attempts) {
        if (!upload->download->collects[i] || upload->left_out || upload->counts ||
            is_beside_the_point(term, upload, i))
            continue;
        const char *why = why_gone(term, student, upload, i, term->book && !student->row),
                   *name = term->scheme->assignments[i].name;
        if (!why)
            continue;
        const bool needs_score =
            upload->students.count > 1 ||
            (upload->members.count && *team_name(upload) && starts_with(why, "the worksheet"));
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

void doubt_changes(struct term *term)
{
    const struct block *mark = pool_mark();
    struct student *student;
    EACH(student, term->students)
        for (int i = 0; i < term->scheme->count; i++) {
            doubt_uploads(term, student, i);

            pool_release(mark);
        }
}
