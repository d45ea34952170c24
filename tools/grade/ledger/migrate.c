/* Opens the grade folders of earlier releases. No other file reads their records.
 *
 * Format 1 had one upload for each student, in students/NAME/, with student.json. Format 2 had
 * attempts/SENDER/ID/, with attempt.json. Both kept NN-name/ and lessonN.json there, and their
 * times were read in the zone of the machine that graded. */
#include "grade/ledger/ledger.h"

#include "common/files.h"
#include "grade/base/store.h"
#include "verdict/verdict.h"

#include <string.h>

struct migration {
    const char *from, *out;
    const struct course *course;
    const struct lesson *lessons[MAX_LESSON + 1];
    struct list downloads;
    struct index by_key;
    json_t *orders; /* by verdict: the place of the download that it came from */
};

/* An attempt, as one download held it. */
struct old_attempt {
    const char *folder, *download, *assignment;
    double order;
    json_t *record, *hashes; /* the hashes are by lesson */
};

static struct answer copy_answer(struct migration *migration, const struct old_attempt *old,
                                 struct attempt *attempt, const struct lesson *lesson,
                                 const char *hash)
{
    const bool found = *hash && !equal(hash, "unclear");
    json_t *verdict =
        json_load_file(format("%s/lesson%d.json", old->folder, lesson->number), 0, NULL);
    json_t *evidence = json_object_get(verdict, "evidence");
    struct answer answer = {lesson->number,
                            found   ? ANSWER_FOUND
                            : *hash ? ANSWER_UNCLEAR
                                    : ANSWER_NONE,
                            keep(found ? hash : text_at(verdict, "message")), 0, keep(NULL)};
    attempt->download->correctness_only |= flag_at(evidence, "correctness_only");
    const char *files = join_path(old->folder, lesson->name);
    const char *to = answer_folder(migration->out, attempt->sender, lesson->number, hash);
    const struct words names = words_of(lesson->files);
    for (size_t i = 0; i < names.count && is_folder(files); i++)
        answer.missing |= (unsigned)!is_file(join_path(files, names.items[i])) << i;
    if (found && is_folder(files))
        copy_or_die(files, to);
    if (found && verdict && !(number_at(migration->orders, printable(to)) > old->order)) {
        json_object_set_new(migration->orders, printable(to), json_real(old->order));
        json_object_set_new(evidence, "confinement",
                            text_or_null(text_at(old->record, "confinement")));
        write_or_die(format("%s.json", to), json_text(verdict));
    }
    json_decref(verdict);
    return answer;
}

static void copy_reading(struct migration *migration, const struct old_attempt *old,
                         struct attempt *attempt)
{
    json_t *answers = store_load(join_path(old->folder, "answers.json"));
    answers =
        answers ? answers : json_pack("{sO*}", "prose", json_object_get(old->record, "prose"));
    const char *text = json_text(answers), *documents = join_path(old->folder, "documents");
    attempt->reading = keep(join_path(sender_folder(attempt->sender), attempt->id.text));
    const char *to = join_path(migration->out, attempt->reading.text);
    if (is_folder(documents))
        copy_or_die(documents, join_path(to, "documents"));
    if (is_folder(documents) || json_array_size(json_object_get(answers, "prose")))
        attempt->writing =
            keep(format("%llx", (unsigned long long)hash_bytes(HASH_START, text, strlen(text))));
    store_save(join_path(to, "answers.json"), answers);
}

/* Format 1 recorded no downloads, so students with the same lessons are taken to share one. */
static void add_attempt(struct migration *migration, const struct old_attempt *old,
                        bool time_is_lost)
{
    const char *key = format("%s %s", old->download, old->assignment), *lesson;
    json_t *item;
    json_object_foreach(old->hashes, lesson, item) {
        key = format("%s %s", key, lesson);
    }
    struct list *known = index_at(&migration->by_key, key);
    if (known->count == 0) {
        list_add(known, download_new(migration->out, key, old->assignment));
        list_add(&migration->downloads, known->items[0]);
    }
    struct download *download = known->items[0];
    download->taken = changed_at(join_path(migration->from, "run.json"));
    download->given = fmax(download->given, old->order);
    download->keep_best |= flag_at(old->record, "keep_best");
    const json_t *sender = json_object_get(old->record, "sender");
    const char *own = old->folder + strlen(migration->from);
    struct attempt *attempt = attempt_new(
        download, person_from_json(sender ? sender : old->record),
        format("%012llx",
               (unsigned long long)hash_bytes(HASH_START + time_is_lost, own, strlen(own)) >> 16));
    const struct lms *lms = attempt->sender->lms;
    const struct moment time = IN_UTC(time_is_lost ? NAN : number_at(old->record, "submitted"));
    attempt->submitted = lms == &GRADESCOPE ? time : local_time(time);
    attempt->time_is_bound = time_is_lost;
    attempt->late = !time_is_lost && flag_at(old->record, "late");
    attempt->rank = fmax(number_at(old->record, "rank"), 0);
    const char *entry = text_at(old->record, "entry");
    struct origin origin = NO_ORIGIN;
    if (*entry && lms->read_path && lms->read_path(entry, &origin))
        attempt->feedback = keep(origin.feedback);
    size_t i;
    json_array_foreach(json_object_get(old->record, "members"), i, item) {
        struct person *member = person_from_json(item);
        member->is_row = lms == &MOODLE;
        list_add(&attempt->members, member);
        if (lms == &MOODLE && !equal(member->id.text, attempt->sender->id.text))
            attempt->group = attempt->sender->name;
    }
    EACH_LESSON(n, migration->lessons)
        if (json_object_get(old->hashes, format("%d", n)))
            attempt_set_answer(attempt, copy_answer(migration, old, attempt, migration->lessons[n],
                                                    text_at(old->hashes, format("%d", n))));
    copy_reading(migration, old, attempt);
}

static void migrate_attempt(struct migration *migration, const char *folder)
{
    json_t *record = store_load(join_path(folder, "attempt.json")), *order;
    const char *download;
    json_object_foreach(json_object_get(record, "downloads"), download, order) {
        const struct old_attempt old = {folder,
                                        download,
                                        text_at(record, "assignment"),
                                        equal(download, "format 1") ? 0 : json_number_value(order),
                                        record,
                                        json_object_get(record, "lessons")};
        add_attempt(migration, &old, flag_at(record, "lateness_lost"));
    }
    json_decref(record);
}

/* A student.json has the time of the last run's download. This says whether a lesson is of an
 * assignment that was not in that run, and so came from another download. */
static bool is_from_earlier_run(const struct course *course, const bool *last_run, int lesson)
{
    bool earlier = false;
    for (int i = 0; i < course->assignment_count; i++) {
        bool in_run = false;
        EACH_LESSON(n, course->assignments[i].lessons)
            in_run |= last_run[n];
        earlier |= course->assignments[i].lessons[lesson] && !in_run;
    }
    return earlier;
}

static void migrate_student(struct migration *migration, const char *folder, const bool *last_run)
{
    if (!is_file(join_path(folder, "student.json")))
        return;
    json_t *record = store_load(join_path(folder, "student.json")),
           *hashes[2] = {json_object(), json_object()};
    record = record ? record : json_pack("{so}", "id", text_or_null(base_name(folder)));
    EACH_LESSON(n, migration->lessons) {
        struct verdict verdict;
        if (verdict_load(format("%s/lesson%d.json", folder, n), &verdict))
            continue;
        /* With --keep-best, a stored verdict could stand for later files, whose hash the record
         * has. */
        const char *stamp = text_at(json_object_get(record, "judged"), migration->lessons[n]->name);
        const char *hash = verdict.status == STATUS_NOT_STARTED ? ""
                           : *stamp                             ? split(stamp, ' ').items[0]
                           : *verdict.source_hash               ? verdict.source_hash
                                                                : "unclear";
        json_object_set_new(hashes[is_from_earlier_run(migration->course, last_run, n)],
                            format("%d", n), text_or_null(hash));
        verdict_free(&verdict);
    }
    for (int earlier = 0; earlier < 2; earlier++) {
        if (json_object_size(hashes[earlier]))
            add_attempt(migration,
                        &(struct old_attempt){folder, "format 1", "", 0, record, hashes[earlier]},
                        earlier);
        json_decref(hashes[earlier]);
    }
    json_decref(record);
}

/* Format 1 did not record what it wrote into gradebooks, so its last scores stand for that. A file
 * without `columns` may have whole headings in its keys, and does not say what each was for. */
static void migrate_written(const char *out, json_t *scores)
{
    json_t *old = store_load(join_path(out, "written.json")), *cells = json_object(),
           *columns = json_object(), *values;
    const char *key;
    json_object_foreach(json_object_get(old, "columns") ? NULL : json_object_get(old, "cells"), key,
                        values) {
        const char *bar = strrchr(key, '|'), *heading = bar ? text_before(key, bar) : "";
        if (*heading)
            json_object_set(cells, cell_key(heading, trimmed(bar + 1)), values);
        if (*heading && !equal(heading, "comments"))
            json_object_set_new(columns, column_key(heading), json_string(""));
    }
    json_t *earlier =
        json_object_get(old, number_at(old, "format") >= 3 ? "scores" : "scores_of_format_1");
    earlier =
        number_at(scores, "format") == 1 && !earlier ? json_object_get(scores, "scores") : earlier;
    if ((old || scores) && !json_object_get(old, "columns"))
        store_save(join_path(out, "written.json"),
                   json_pack("{sO sO sO*}", "cells", cells, "columns", columns, "scores", earlier));
    json_decref(cells);
    json_decref(columns);
    json_decref(old);
}

void migrate(const char *from, const char *out, const struct course *course)
{
    const char *done = join_path(from, "shards/migrated");
    if (is_file(done)) {
        migrate_written(out, NULL);
        return;
    }
    struct migration migration = {from, out, course, .orders = json_object()};
    json_t *scores = store_load(join_path(from, "scores.json"));
    /* Once outputs have been written from attempts, students/ holds only copies. */
    const struct words students = number_at(scores, "format") > 1
                                      ? (struct words){0}
                                      : list_folder(join_path(from, "students"));
    const struct words senders = list_folder(join_path(from, "attempts"));
    for (const struct lesson *const *each = students.count + senders.count ? lessons_all() : NULL;
         each && *each; each++)
        migration.lessons[(*each)->number] = *each;
    for (size_t i = 0; i < senders.count; i++) {
        const struct block *mark = pool_mark();
        const char *own = format("%s/attempts/%s", from, senders.items[i]);
        const struct words ids = list_folder(own);
        for (size_t k = 0; k < ids.count; k++)
            migrate_attempt(&migration, join_path(own, ids.items[k]));
        pool_release(mark);
    }
    bool last_run[MAX_LESSON + 1] = {false};
    if (students.count && lessons_parse(stored_text(from, "lessons"), last_run))
        memset(last_run, true, sizeof last_run);
    const bool had_attempts = migration.downloads.count > 0;
    for (size_t i = 0; i < students.count && !had_attempts; i++) {
        const struct block *mark = pool_mark();
        migrate_student(&migration, format("%s/students/%s", from, students.items[i]), last_run);
        pool_release(mark);
    }
    const struct download *download;
    EACH(download, migration.downloads)
        download_save(download);
    if (equal(from, out) && scores)
        migrate_written(out, scores);
    if (equal(from, out))
        write_or_die(done, "");
    json_decref(scores);
    json_decref(migration.orders);
}
