/* The order of a student's uploads, and which of their files count. */
#include "grade/settle/parts.h"

#include "common/files.h"

#include <inttypes.h>
#include <string.h>

static int sign(double value)
{
    return (value > 0) - (value < 0);
}

/* Whether the student's downloads had an upload's files by the time of another's download. */
static bool was_there_before(const struct student *student, const struct attempt *upload,
                             const struct attempt *other)
{
    const struct attempt *each;
    EACH(each, student->attempts)
        if (equal(each->id.text, upload->id.text) &&
            each->download->assignment == upload->download->assignment &&
            each->download->taken <= other->download->taken)
            return true;
    return false;
}

/* Above 0 if `a` is later. The instructor's word decides, else the LMS's times, else its file
 * numbers, else the downloads' dates. It is `certain` unless nothing decides, both times lie in the
 * hour that comes twice when the clocks go back, or the order in which the downloads were given
 * says otherwise. */
static int compare(const struct student *student, const struct attempt *a, const struct attempt *b,
                   bool *certain)
{
    const int given = sign(a->download->given - b->download->given);
    const int taken = sign(a->download->taken - b->download->taken);
    const int time = sign(time_after(a->submitted, b->submitted).least);
    const int rank = a->rank > 0 && b->rank > 0 ? sign(a->rank - b->rank) : 0;
    const int said = list_has(&a->earlier, b->original) - list_has(&b->earlier, a->original);
    *certain = said || !is_shown_twice(a->submitted) || !is_shown_twice(b->submitted);
    if (said || time)
        return said ? said : time;
    /* Work that came by another route, such as mail, may be much older than its download. */
    if (a->download->route != b->download->route) {
        const int folder = (a->sender->lms == &FOLDERS) - (b->sender->lms == &FOLDERS);
        *certain = false;
        return folder ? folder : taken;
    }
    /* A file that is sent again keeps its old number. */
    *certain = rank ? !(given == -rank && taken == -rank) : given && taken != -given;
    /* An upload that the worksheet shows to have been replaced is the earlier one. */
    *certain |=
        !rank && taken && (taken > 0 ? b : a)->was_resent && !(taken > 0 ? a : b)->was_resent;
    /* What is new in a folder may be old work that has only been saved there. */
    const struct attempt *later = taken > 0 ? a : b, *earlier = taken > 0 ? b : a;
    if (a->sender->lms == &FOLDERS && taken)
        *certain &= !was_there_before(student, later, earlier) && later->saved >= earlier->saved;
    return rank ? rank : taken ? taken : given;
}

static bool is_for(const struct term *term, const struct student *student,
                   const struct attempt *attempt, int assignment, int lesson)
{
    const bool is_own = attempt->download->collects[assignment];
    if (attempt->left_out || (is_own && is_beside_the_point(term, attempt, assignment)))
        return false;
    if (lesson == 0)
        return is_own;
    const struct answer *answer = attempt_answer(attempt, lesson);
    return answer && download_serves(term->scheme, attempt->download, assignment, lesson) &&
           (is_own || answer->state >= ANSWER_UNCLEAR ||
            (attempt->download->assignment >= 0 &&
             (answer->state != ANSWER_NONE || answer->unused.text ||
              unseen_before(term, student, attempt->download->assignment, attempt, NULL))));
}

/* The same upload in two downloads keeps its first certain time. The later download has the LMS's
 * last word on the rest, and one that no longer calls it late shows an extension. */
static void merge(struct attempt *first, const struct attempt *again, struct download *newest)
{
    if (isnan(first->submitted.wall) ||
        (first->time_is_bound && again->submitted.wall <= first->submitted.wall)) {
        first->submitted = isnan(again->submitted.wall) ? first->submitted : again->submitted;
        first->time_is_bound =
            isnan(again->submitted.wall) ? first->time_is_bound : again->time_is_bound;
    }
    first->was_on_time |= !first->late;
    first->late = again->late;
    first->receipt = *first->receipt.text ? first->receipt : again->receipt;
    first->is_draft = again->is_draft;
    first->was_resent = again->was_resent;
    first->members = again->members.count ? again->members : first->members;
    first->feedback = again->feedback;
    const bool keep_best = first->download->keep_best || again->download->keep_best;
    *newest =
        again->download->taken >= first->download->taken ? *again->download : *first->download;
    newest->keep_best = keep_best;
    first->download = newest;
}

struct timeline timeline_of(const struct term *term, const struct student *student, int assignment,
                            int lesson)
{
    struct attempt *sorted = allocate(student->attempts.count + 1, sizeof *sorted);
    size_t count = 0, kept = 0;
    const struct attempt *attempt;
    /* Those rules make no total order, which qsort would need. */
    EACH(attempt, student->attempts) {
        if (!is_for(term, student, attempt, assignment, lesson))
            continue;
        size_t place = count++;
        for (; place > 0 && compare(student, &sorted[place - 1], attempt, &(bool){false}) > 0;
             place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = *attempt;
    }
    for (size_t i = 0; i < count; i++) {
        if (kept > 0 && sorted[kept - 1].original == sorted[i].original &&
            equal(sorted[kept - 1].id.text, sorted[i].id.text))
            merge(&sorted[kept - 1], &sorted[i], allocate(1, sizeof(struct download)));
        else
            sorted[kept++] = sorted[i];
    }
    return (struct timeline){sorted, kept};
}

struct moment last_seen_without(const struct term *term, const struct student *student,
                                const struct attempt *upload, int assignment)
{
    double first = INFINITY, before = NAN;
    const struct attempt *attempt;
    EACH(attempt, student->attempts)
        if (equal(attempt->id.text, upload->id.text))
            first = fmin(first, attempt->download->taken);
    const size_t sent = student->attempts.count;
    for (size_t i = 0; i < sent + student->downloads.count; i++) {
        const struct download *download =
            i < sent ? ((const struct attempt *)student->attempts.items[i])->download
                     : student->downloads.items[i - sent];
        if (download->collects[assignment] && *download->fingerprint.text &&
            !is_beside_lms(term, download, assignment) && download->taken < first)
            before = fmax(before, download->taken);
    }
    return IN_UTC(before);
}

static const char *code_of(const struct term *term, const struct version *version)
{
    const struct answer *answer = version->answer;
    const struct lesson *lesson = term->scheme->lessons[answer->lesson];
    if (!lesson || answer->state != ANSWER_FOUND)
        return answer->text.text;
    const char *folder = answer_folder(term->scheme->out, version->attempt->sender, answer->lesson,
                                       answer->text.text),
               *code = "", *problem;
    const struct words names = words_of(lesson->files);
    for (size_t i = 0; i < names.count; i++) {
        const char *text = source_read(join_path(folder, names.items[i]), &problem);
        if (!text && !(answer->missing >> i & 1))
            return answer->text.text;
        code = format("%s\n%s", code, text ? bare_lines(text) : "");
    }
    return code;
}

static bool is_same_code(const struct term *term, const struct version *a, const struct version *b)
{
    return equal(a->answer->text.text, b->answer->text.text) ||
           equal(code_of(term, a), code_of(term, b));
}

/* An upload with only some of a lesson's files takes the others from the version before it. */
static struct version version_after(const struct term *term, const struct version *before,
                                    unsigned *missing, const struct attempt *attempt,
                                    const struct answer *answer)
{
    struct version version = {attempt, answer, .since = attempt};
    if (answer->state != ANSWER_FOUND) {
        *missing = ~0u;
        return version;
    }
    version.draft = attempt->is_draft && isnan(attempt->days_late) ? attempt
                    : answer->missing && before                    ? before->draft
                                                                   : NULL;
    if (before && !(before->attempt->is_draft && isnan(before->attempt->days_late)) &&
        is_same_code(term, before, &version))
        version.since = before->since;
    const char *out = term->scheme->out, *hash = answer->text.text;
    uint64_t joint = hash_bytes(HASH_START, hash, strlen(hash));
    for (size_t i = 0; answer->missing && before && i < before->sources.count; i++) {
        words_add(&version.sources, before->sources.items[i]);
        joint = hash_bytes(joint, base_name(before->sources.items[i]),
                           strlen(base_name(before->sources.items[i])));
    }
    words_add(&version.sources, answer_folder(out, attempt->sender, answer->lesson, hash));
    *missing &= answer->missing;
    if (*missing == 0)
        version.folder = answer_folder(out, attempt->sender, answer->lesson,
                                       answer->missing ? format("%016" PRIx64, joint) : hash);
    return version;
}

struct versions versions_of(const struct term *term, const struct student *student, int assignment,
                            int lesson)
{
    const struct timeline timeline = timeline_of(term, student, assignment, lesson);
    struct version *all = allocate(timeline.count + 1, sizeof *all), lacking = {0};
    struct versions versions = {
        all, .latest = timeline.count ? &timeline.attempts[timeline.count - 1] : NULL};
    const struct timeline uploads = timeline_of(term, student, assignment, 0);
    for (size_t i = 0; i < uploads.count && *term->scheme->assignments[assignment].name; i++) {
        bool is_read = false;
        for (size_t k = 0; k < timeline.count; k++)
            is_read |= equal(timeline.attempts[k].id.text, uploads.attempts[i].id.text);
        versions.unread = is_read || attempt_answer(&uploads.attempts[i], lesson)
                              ? versions.unread
                              : &uploads.attempts[i];
    }
    const bool keep_best = term->scheme->course->keep_best > 0;
    unsigned missing = ~0u;
    size_t count = 0;
    const struct attempt *unjudged = NULL, *unseen = NULL;
    for (const struct attempt *attempt = timeline.attempts;
         attempt < timeline.attempts + timeline.count; attempt++) {
        const struct answer *answer = attempt_answer(attempt, lesson);
        const int own =
            attempt->download->assignment < 0 ? assignment : attempt->download->assignment;
        const struct attempt *skipped =
            unseen_before(term, student, own, attempt, count ? all[count - 1].attempt : NULL);
        const bool replaces_all = answer->state == ANSWER_FOUND && !answer->missing && !keep_best &&
                                  !attempt->download->keep_best;
        versions.unseen = replaces_all ? NULL : versions.unseen ? versions.unseen : skipped;
        if (answer->state >= ANSWER_UNCLEAR) {
            all[count] =
                version_after(term, count ? &all[count - 1] : NULL, &missing, attempt, answer);
            if (all[count].since == attempt && !keep_best && !attempt->download->keep_best)
                versions.unused = NULL;
            /* An upload that no download holds may have had another answer in between. */
            if (all[count].since == attempt || skipped) {
                unseen = all[count].since == attempt ? skipped : unseen ? unseen : all[count].since;
                all[count].since = attempt;
            }
            all[count++].unjudged = unjudged ? unjudged : unseen;
        } else if (!lacking.answer || answer->state >= lacking.answer->state) {
            lacking = (struct version){attempt, answer, .since = attempt};
        }
        versions.unused = answer->unused.text ? attempt : versions.unused;
        if (!unjudged && (answer->unused.text || answer->state == ANSWER_UNCLEAR))
            unjudged = attempt;
    }
    if (count == 0 && lacking.answer)
        all[count++] = lacking;
    size_t first = count ? count - 1 : 0;
    while (first > 0 && (keep_best || all[first].attempt->download->keep_best))
        first--;
    for (size_t i = 0; i < first; i++) {
        /* An upload to the assignment that a lesson has left does not replace one to its own. */
        const bool is_from_elsewhere = all[i].attempt->download->collects[assignment] &&
                                       !all[count - 1].attempt->download->collects[assignment];
        bool certain;
        if ((compare(student, all[count - 1].attempt, all[i].attempt, &certain) <= 0 || !certain ||
             is_from_elsewhere) &&
            !is_same_code(term, &all[i], &all[count - 1]))
            versions.rival = all[i].attempt;
    }
    versions.items = all + first;
    versions.count = count - first;
    return versions;
}
