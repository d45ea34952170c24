/* Turns a download into records: which assignments it is for, and what each upload holds for them.
 */
#include "grade/ledger/ledger.h"

#include "common/files.h"
#include "grade/base/store.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

/* A file that is only misnamed does not say which assignment a download is for. */
static bool has_work(const struct upload *upload, const struct lesson *lesson)
{
    const struct block *mark = pool_mark();
    const bool found = pick_answer(upload, lesson, NULL).is_work;
    pool_release(mark);
    return found;
}

bool anyone_started(const struct delivery *delivery, const struct lesson *lesson)
{
    const struct upload *upload;
    EACH(upload, delivery->uploads)
        if (has_work(upload, lesson))
            return true;
    return false;
}

/* The lessons of `but`, which may be NULL, do not count. */
static size_t uploads_with_work(const struct scheme *scheme, const struct delivery *delivery,
                                int assignment, const struct assignment *but)
{
    size_t count = 0;
    const struct upload *upload;
    EACH(upload, delivery->uploads) {
        bool found = false;
        EACH_LESSON(n, scheme->assignments[assignment].lessons)
            found = found || (scheme->chosen[n] && !(but && but->lessons[n]) &&
                              has_work(upload, scheme->lessons[n]));
        count += found;
    }
    return count;
}

/* Without a time or a number, only their bytes tell two uploads apart. */
static const char *id_of(const struct upload *upload, bool whole)
{
    whole &= isnan(upload->submitted.wall) && upload->rank == 0;
    return format("%012" PRIx64, upload_fingerprint(upload, whole) >> 16);
}

static const char *fingerprint_of(const struct delivery *delivery)
{
    uint64_t sum = 0;
    const struct upload *upload;
    EACH(upload, delivery->uploads)
        sum += upload_fingerprint(upload, false) * (1u + 2 * upload->late);
    return format("%016" PRIx64, sum);
}

/* An upload to an LMS is for one assignment, so it can't be another's as well. */
static void refuse_anothers(const struct list *downloads, const struct delivery *delivery,
                            int assignment)
{
    struct index ids = {0};
    const struct upload *upload;
    EACH(upload, delivery->uploads)
        if (upload->sender->lms->ids != IDS_NONE)
            index_is_new(&ids, id_of(upload, true));
    const struct download *download, *other = NULL;
    EACH(download, *downloads) {
        size_t shared = 0;
        const struct attempt *attempt;
        EACH(attempt, download->attempts)
            shared += index_at(&ids, attempt->id.text)->count;
        if (2 * shared > download->attempts.count && download->assignment == assignment)
            return;
        other =
            2 * shared > download->attempts.count && download->assignment >= 0 ? download : other;
    }
    if (other)
        die("these uploads were graded as %s, so nothing was changed. If that was the mistake, "
            "give "
            "%s with --assignment '%s' --withdraw first",
            other->name.text, other->path.text, other->name.text);
}

/* "Lab 2: Measuring" is a title of Lab 2, and "Lab 21" is not. */
static bool has_title(const struct assignment *assignment, const char *title)
{
    const char *const names[] = {assignment->name, assignment->column ? assignment->column : ""};
    const struct words words = name_words(title);
    const char *start = "";
    for (size_t i = 0; i < words.count; i++) {
        start = format("%s%s", start, words.items[i]);
        if (equal(start, squeezed(names[0])) || equal(start, squeezed(names[1])))
            return true;
    }
    return false;
}

/* "Lab 2 Practice" may be another assignment than Lab 2. A title is cut from a file's name at the
 * last underscore, so it may end in the start of the sender's login. */
static bool has_exact_title(const struct assignment *assignment, const struct upload *upload)
{
    const char *login = upload->sender->id.text, *cut = strrchr(login, '_'),
               *rest = cut ? text_before(login, cut) : "", *title = squeezed(upload->title.text);
    return equal(title, squeezed(format("%s %s", assignment->name, rest))) ||
           (assignment->column &&
            equal(title, squeezed(format("%s %s", assignment->column, rest))));
}

static void refuse_other_titles(const struct scheme *scheme, const struct delivery *delivery,
                                int assignment)
{
    struct index seen = {0};
    const struct upload *upload;
    EACH(upload, delivery->uploads) {
        const char *title = upload->title.text;
        if (!index_is_new(&seen, title) || has_title(&scheme->assignments[assignment], title))
            continue;
        for (int i = 0; i < scheme->count; i++)
            if (has_title(&scheme->assignments[i], title))
                die("%s has uploads for '%s', and not for %s, so nothing was changed. If those are "
                    "one assignment, give it that name or `column` in %s",
                    delivery->path, title, scheme->assignments[assignment].name,
                    scheme->course->path);
    }
}

/* Why a download from an LMS may be that of another assignment than it is given for; or NULL. Only
 * Blackboard's titles are words. */
static const char *suspicion_of(const struct scheme *scheme, const struct list *downloads,
                                const struct delivery *delivery, int own)
{
    const struct assignment *assignment = &scheme->assignments[own];
    const struct upload *upload;
    bool is_from_lms = false;
    EACH(upload, delivery->uploads) {
        const char *title = upload->title.text;
        is_from_lms |= upload->sender->lms->ids != IDS_NONE;
        if (*assignment->name && title[strspn(title, DIGITS)] &&
            !has_exact_title(assignment, upload))
            return printable(format("its uploads are for '%s'", title));
    }
    /* Work on a lesson that has since moved away is just what this assignment's download holds. */
    struct assignment ever = *assignment;
    const struct download *earlier;
    EACH(earlier, *downloads)
        EACH_LESSON(n, earlier->lessons)
            ever.lessons[n] |= earlier->assignment == own;
    for (int i = 0; i < scheme->count && is_from_lms; i++)
        if (time_after(scheme->assignments[i].due, assignment->due).least > 0 &&
            is_nearly_all(uploads_with_work(scheme, delivery, i, &ever), delivery->uploads.count))
            return printable(
                format("nearly all of it has work for %s", scheme->assignments[i].name));
    return NULL;
}

static void choose_assignments(const struct scheme *scheme, const struct list *downloads,
                               const struct delivery *delivery, const char *named, bool *covers)
{
    const int one = course_assignment_argument(scheme->course, named);
    const char *fingerprint = fingerprint_of(delivery), *names = "";
    int count = 0, with_names = 0, last = -1;
    const struct download *download;
    EACH(download, *downloads)
        if (!named && download->assignment >= 0 && equal(download->fingerprint.text, fingerprint) &&
            ++count)
            covers[download->assignment] = true;
    if (count > 0) /* it was settled when the download was first given */
        return;
    for (int i = 0; i < scheme->count; i++) {
        const struct assignment *assignment = &scheme->assignments[i];
        const size_t with_work =
            one < 0 || one == i ? uploads_with_work(scheme, delivery, i, NULL) : 0;
        covers[i] = (scheme->count == 1 && one < 0) ||
                    (named && one < 0 ? is_under_way(assignment, with_work, delivery->uploads.count,
                                                     delivery->taken)
                                      : with_work > 0);
        count += covers[i];
        if (covers[i] && *assignment->name) {
            names = format("%s%s%s", names, with_names++ ? " and " : "", assignment->name);
            last = i;
        }
    }
    if (count == 0)
        die("nobody in this download has started a lesson of %s, so nothing was changed: is it the "
            "right one?",
            one < 0 ? "the course" : scheme->assignments[one].name);
    if (!named && with_names > 1)
        die("this download has work for %s, so nothing was changed. Say what it is for with "
            "--assignment NAME (ASSIGNMENT=NAME for make), or `all` for a whole term's work",
            names);
    if (with_names != 1)
        return;
    refuse_anothers(downloads, delivery, last);
    refuse_other_titles(scheme, delivery, last);
}

/* Text is the same whatever its line endings and its encoding. */
static uint64_t hash_of_writing(const struct sent_file *file)
{
    const char *problem,
        *text = file->stored.text ? source_read(file->stored.text, &problem) : NULL;
    return text ? hash_bytes(HASH_START, replace_all(text, "\r", "\n"), strlen(text)) : file->hash;
}

/* This one is also the same whatever its spacing. */
static uint64_t hash_of_words(const struct sent_file *file)
{
    const char *problem,
        *text = file->stored.text ? source_read(file->stored.text, &problem) : NULL;
    uint64_t hash = text ? HASH_START : file->hash;
    for (; text && *text; text++)
        hash = strchr(" \t\r\n", *text) ? hash : hash_bytes(hash, text, 1);
    return hash;
}

static void read_upload(const struct scheme *scheme, struct attempt *attempt, const bool *lessons,
                        const char *only_files)
{
    const struct upload *upload = attempt->upload;
    EACH_LESSON(n, lessons) {
        if (!scheme->chosen[n])
            continue;
        const struct picked picked = pick_answer(upload, scheme->lessons[n], only_files);
        struct answer answer = {
            n, picked.state, keep(picked.state == ANSWER_FOUND ? picked.hash : picked.reason), 0,
            keep(unused_code(upload, scheme->lessons[n], picked.state == ANSWER_FOUND,
                             only_files ? lessons : NULL))};
        for (size_t i = 0; i < picked.paths.count; i++)
            answer.missing |= (unsigned)!*picked.paths.items[i] << i;
        attempt_set_answer(attempt, answer);
    }
    uint64_t writing = 0;
    const struct sent_file *file;
    attempt->texts.count = 0;
    EACH(file, upload->files) {
        if (!is_writing(file) || !belongs_to(file, attempt->download))
            continue;
        const uint64_t words = hash_of_words(file);
        if (words == HASH_START) /* the file has no words */
            continue;
        writing += hash_of_writing(file);
        list_add(&attempt->texts,
                 keep(printable(format("%" PRIx64 " %s", words, file->meant.text))).text);
    }
    attempt->writing = keep(writing ? format("%" PRIx64, writing) : "");
    attempt->reading =
        keep(format("%s/%s-%" PRIx64, sender_folder(attempt->sender), attempt->id.text, writing));
}

static const char *common_start(const struct delivery *delivery)
{
    const char *start = NULL;
    size_t length = SIZE_MAX;
    const struct upload *upload;
    EACH(upload, delivery->uploads) {
        const char *name = upload->sender->name.text;
        if (upload->sender->lms != &FOLDERS)
            continue;
        size_t same = 0;
        start = start ? start : name;
        while (same < length && name[same] && name[same] == start[same])
            same++;
        length = same;
    }
    /* One folder alone shows nothing of what is common, so only its first word is taken to be. */
    if (start && delivery->uploads.count == 1)
        length = strcspn(start, "-") + 1;
    return start ? printable(format("%.*s", (int)length, start)) : "";
}

/* The same files, written at the same time, are the same download, and what is settled of it stays.
 */
static void admit_for(const struct scheme *scheme, struct list *downloads,
                      const struct delivery *delivery, int assignment, const char *only_files)
{
    const char *fingerprint = fingerprint_of(delivery),
               *name = scheme->assignments[assignment].name;
    struct download *each, *download = NULL;
    EACH(each, *downloads)
        if (equal(each->fingerprint.text, fingerprint) && each->taken == delivery->taken &&
            (*name ? each->assignment == assignment : !*each->name.text))
            download = each;
    if (!download) {
        struct timespec now;
        clock_gettime(CLOCK_REALTIME, &now);
        download =
            download_new(scheme->out, format("%s %f %s", fingerprint, delivery->taken, name), name);
        download->fingerprint = keep(fingerprint);
        download->prefix = keep(common_start(delivery));
        download->taken = delivery->taken;
        download->given = (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
        download->assignment = *name ? assignment : -1;
        download->due = scheme->assignments[assignment].due;
        download->is_new = true;
        download->suspicion = keep(suspicion_of(scheme, downloads, delivery, assignment));
        download->is_partial = true; /* until the caller has all of it judged */
        list_add(downloads, download);
    }
    download->path = keep(one_line(delivery->path));
    download->is_given = download->collects[assignment] = true;
    /* Students may go on sending a lesson here after it has moved to another assignment. */
    bool lessons[MAX_LESSON + 1];
    memcpy(lessons, scheme->assignments[assignment].lessons, sizeof lessons);
    EACH(each, *downloads)
        EACH_LESSON(n, each->lessons)
            lessons[n] |= each->assignment == assignment;
    struct index known = {0};
    struct attempt *attempt;
    EACH(attempt, download->attempts)
        list_add(index_at(&known, attempt->id.text), attempt);
    const struct upload *upload;
    EACH(upload, delivery->uploads) {
        const struct block *mark = pool_mark();
        attempt = list_last(index_at(&known, id_of(upload, true)));
        if (!attempt) /* an earlier release may have made the record */
            attempt = list_last(index_at(&known, id_of(upload, false)));
        if (!attempt) {
            attempt = attempt_new(download, upload->sender, id_of(upload, true));
            attempt->members = upload->members;
            attempt->submitted = upload->submitted;
            attempt->rank = upload->rank;
            attempt->saved = floor(upload->saved > 0 ? upload->saved : delivery->taken);
            attempt->late = upload->late;
            attempt->is_empty = upload->sender->lms == &FOLDERS && upload->files.count == 0;
            attempt->is_draft = upload->is_draft;
            attempt->feedback = upload->feedback;
        }
        attempt->upload = upload;
        attempt->title = upload->title;
        attempt->receipt = upload->receipt;
        attempt->history = history_of(upload);
        read_upload(scheme, attempt, lessons, only_files);
        pool_release(mark);
    }
}

const char *admit(const struct scheme *scheme, struct list *downloads,
                  const struct delivery *delivery, const char *named)
{
    bool covers[MAX_ASSIGNMENTS + 1] = {false};
    choose_assignments(scheme, downloads, delivery, named, covers);
    const char *files = "";
    for (int i = 0; i < scheme->count; i++)
        EACH_LESSON(n, scheme->assignments[i].lessons)
            files = covers[i] ? format("%s %s", files, scheme->lessons[n]->files) : files;
    /* Without assignments, or for a whole term, a file of any lesson is expected. */
    const bool takes_any = !scheme->course->assignment_count ||
                           (named && course_assignment(scheme->course, named) < 0);
    for (int i = 0; i < scheme->count; i++)
        if (covers[i])
            admit_for(scheme, downloads, delivery, i, takes_any ? NULL : files);
    return fingerprint_of(delivery);
}

/* Where a record does not know its download, its attempts are known by their senders and answers.
 */
static bool was_in(const struct scheme *scheme, const struct attempt *attempt,
                   struct index *by_sender)
{
    const struct list *uploads = index_at(by_sender, person_key(attempt->sender));
    const struct upload *upload;
    EACH(upload, *uploads) {
        bool same = !(fabs(upload->rank - attempt->rank) > 0 && attempt->rank > 0);
        const struct answer *answer;
        EACH(answer, attempt->answers)
            if (scheme->lessons[answer->lesson]) {
                const struct picked picked =
                    pick_answer(upload, scheme->lessons[answer->lesson], NULL);
                same &= answer->state == ANSWER_FOUND ? equal(answer->text.text, picked.hash)
                                                      : !picked.hash;
            }
        if (same)
            return true;
    }
    return false;
}

void withdraw(const struct scheme *scheme, const struct list *downloads,
              const struct delivery *delivery, const char *named)
{
    const char *fingerprint = fingerprint_of(delivery);
    const int one = course_assignment_argument(scheme->course, named);
    struct index by_sender = {0};
    const struct upload *upload;
    EACH(upload, delivery->uploads)
        list_add(index_at(&by_sender, person_key(upload->sender)), upload);
    size_t count = 0;
    const struct download *download;
    EACH(download, *downloads) {
        const struct block *mark = pool_mark();
        bool same = equal(download->fingerprint.text, fingerprint) || !*download->fingerprint.text;
        const struct attempt *attempt;
        EACH(attempt, download->attempts)
            same = same && (*download->fingerprint.text || was_in(scheme, attempt, &by_sender));
        const char *file = download->file.text;
        if (same && (one < 0 || download->collects[one])) {
            if (rename(file, format("%s.withdrawn", file)) != 0)
                die("can't rename %s: %s", file, strerror(errno));
            count += download->attempts.count;
        }
        pool_release(mark);
    }
    if (count == 0)
        die("%s holds nothing of this download%s, so there is nothing to withdraw", scheme->out,
            one >= 0 ? format(" for %s", scheme->assignments[one].name) : "");
    printf("The download no longer counts. It had %zu attempt%s.\n", count, count == 1 ? "" : "s");
}
