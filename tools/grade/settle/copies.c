/* One upload is often in several downloads. This finds its copies, and tells them from the same
 * files being sent once more, which is a new upload. */
#include "grade/settle/parts.h"

#include "common/files.h"

#include <inttypes.h>
#include <string.h>

/* Whether a download has at least that share of another's senders. */
static bool has_senders(const struct download *download, const struct download *other, double share)
{
    struct index senders = {0};
    size_t shared = 0;
    const struct attempt *attempt;
    EACH(attempt, download->attempts)
        index_is_new(&senders, attempt->sender->id.text);
    EACH(attempt, other->attempts)
        shared += index_at(&senders, attempt->sender->id.text)->count;
    return (double)shared >= share * (double)other->attempts.count;
}

/* Two folders are one class's checkouts at two times if they have nearly the same senders. Mail is
 * not kept in an archive, so of two archives the older may be from when only some had sent work. */
static bool is_same_route(const struct download *a, const struct download *b)
{
    if (source_of(a) != &FOLDERS || source_of(b) != &FOLDERS)
        return source_of(a) == source_of(b);
    const struct download *older = a->taken < b->taken ? a : b, *newer = older == a ? b : a;
    const bool are_archives = archive_stem(a->path.text) && archive_stem(b->path.text);
    return is_same_folder(a, b) || (has_senders(newer, older, 0.75) &&
                                    has_senders(older, newer, are_archives ? 0.25 : 0.75));
}

/* The records of older releases have no dependable date, so they come first. */
static bool is_older(const struct download *a, const struct download *b)
{
    const double left = *a->fingerprint.text ? a->taken : 0,
                 right = *b->fingerprint.text ? b->taken : 0;
    return left != right ? left < right : a->given < b->given;
}

/* The last download before an upload's own that has work of the student, by the same route. If
 * there is none, another folder will do for a folder. */
static const struct download *download_before(const struct student *student,
                                              const struct attempt *upload)
{
    const struct download *own = upload->download, *found = NULL;
    const struct attempt *other;
    for (int any_route = 0; any_route < 2 && !found; any_route++)
        EACH(other, student->attempts)
            if (other->download->assignment == own->assignment &&
                other->sender->lms == upload->sender->lms &&
                (any_route || other->download->route == own->route) &&
                is_older(other->download, own) && (!found || is_older(found, other->download)))
                found = other->download;
    return found;
}

bool has_same_answers(const struct attempt *a, const struct attempt *b)
{
    const struct answer *answer;
    EACH(answer, a->answers) {
        const struct answer *other = attempt_answer(b, answer->lesson);
        if (other && answer->state == ANSWER_FOUND && !equal(answer->text.text, other->text.text))
            return false;
    }
    return !*b->download->fingerprint.text || equal(a->id.text, b->id.text);
}

/* A folder's files get new dates whenever it is copied. So a new date counts only where it may put
 * them after work that came by another route. */
static bool was_sent_again(const struct student *student, const struct attempt *upload,
                           const struct attempt *earlier)
{
    bool has_other_route = false;
    const struct attempt *other;
    EACH(other, student->attempts)
        has_other_route |= other->download->assignment == upload->download->assignment &&
                           other->download->route != upload->download->route;
    if (upload->sender->lms == &FOLDERS)
        return has_other_route && upload->saved != earlier->saved;
    return upload->sender->lms->ids == IDS_PER_ASSIGNMENT &&
           (upload->is_draft != earlier->is_draft ||
            upload->submitted.wall > earlier->submitted.wall ||
            (isnan(earlier->submitted.wall) &&
             time_after(upload->submitted, IN_UTC(earlier->download->taken)).least > 60));
}

static void find_copy(struct attempt *upload)
{
    const struct student *student = list_last(&upload->students);
    const struct download *before = student ? download_before(student, upload) : NULL;
    const struct attempt *other;
    for (size_t k = 0; before && k < student->attempts.count; k++)
        if ((other = student->attempts.items[k])->download == before &&
            (*before->fingerprint.text ? equal(upload->id.text, other->id.text)
                                       : has_same_answers(upload, other)) &&
            !was_sent_again(student, upload, other))
            upload->copy_of = other;
}

void settle_copies(struct term *term)
{
    const struct block *mark = pool_mark();
    struct download *download;
    EACH(download, term->downloads) {
        download->route = download;
        for (size_t k = 0; k < download_at && download->route == download; k++)
            if (is_same_route(download, term->downloads.items[k]))
                download->route = ((const struct download *)term->downloads.items[k])->route;
        pool_release(mark);
    }
    struct attempt *attempt;
    EACH_ATTEMPT(attempt, term->downloads)
    find_copy(attempt);
    EACH_ATTEMPT(attempt, term->downloads)
    for (attempt->original = attempt; attempt->original->copy_of;)
        attempt->original = attempt->original->copy_of;
}

const char *upload_name(const struct attempt *attempt)
{
    const char *facts = format("%s %s", base_name(attempt->download->file.text), attempt->id.text);
    return format("%012" PRIx64, hash_bytes(HASH_START, facts, strlen(facts)) >> 16);
}
