/* The records of downloads, in memory and on disk. */
#include "grade/ledger/ledger.h"

#include "common/files.h"
#include "grade/base/store.h"

#include <inttypes.h>
#include <string.h>

static const char STATES[] = "none maybe unclear found";

const char *sender_folder(const struct person *sender)
{
    const char *key = format("%s %s %s", sender->lms->name, sender->id.text, sender->name.text);
    return format("attempts/%s-%08x", folder_name(sender->name.text),
                  (unsigned)(hash_bytes(HASH_START, key, strlen(key)) >> 16));
}

const char *answer_folder(const char *out, const struct person *sender, int lesson,
                          const char *hash)
{
    return format("%s/%s/lesson%d-%s", out, sender_folder(sender), lesson, folder_name(hash));
}

struct download *download_new(const char *out, const char *key, const char *name)
{
    struct download *download = lasting(sizeof *download);
    *download = (struct download){keep(format("%s/downloads/%016" PRIx64 ".json", out,
                                              hash_bytes(HASH_START, key, strlen(key)))),
                                  keep("an earlier download"),
                                  keep(""),
                                  keep(name),
                                  keep(name),
                                  keep(""),
                                  .due = NO_MOMENT,
                                  .assignment = -1};
    return download;
}

struct attempt *attempt_new(struct download *download, const struct person *sender, const char *id)
{
    struct attempt *attempt = lasting(sizeof *attempt);
    *attempt = (struct attempt){download,
                                keep(id),
                                sender,
                                .reading = keep(""),
                                .writing = keep(""),
                                .feedback = keep(""),
                                .title = keep(""),
                                .receipt = keep(""),
                                .submitted = NO_MOMENT,
                                .group = keep(""),
                                .days_late = NAN};
    list_add(&download->attempts, attempt);
    return attempt;
}

const struct answer *attempt_answer(const struct attempt *attempt, int lesson)
{
    const struct answer *answer;
    EACH(answer, attempt->answers)
        if (answer->lesson == lesson)
            return answer;
    return NULL;
}

void attempt_set_answer(struct attempt *attempt, struct answer answer)
{
    struct answer *own = (struct answer *)attempt_answer(attempt, answer.lesson);
    if (!own)
        list_add(&attempt->answers, own = lasting(sizeof *own));
    *own = answer;
    attempt->download->lessons[answer.lesson] = true;
}

static json_t *texts_to_json(const struct list *texts)
{
    json_t *array = json_array();
    const char *text;
    EACH(text, *texts)
        json_array_append_new(array, text_or_null(text));
    return array;
}

static struct list texts_at(const json_t *json, const char *key)
{
    struct list texts = {0};
    size_t i;
    json_t *text;
    json_array_foreach(json_object_get(json, key), i, text) {
        if (json_is_string(text))
            list_add(&texts, keep(json_string_value(text)).text);
    }
    return texts;
}

static json_t *attempt_to_json(const struct attempt *attempt)
{
    const struct block *mark = pool_mark();
    json_t *members = json_array(), *answers = json_array();
    const struct person *member;
    EACH(member, attempt->members)
        json_array_append_new(members, person_to_json(member));
    const struct answer *answer;
    EACH(answer, attempt->answers)
        json_array_append_new(
            answers,
            json_pack("{si ss so si so*}", "lesson", answer->lesson, "state",
                      words_of(STATES).items[answer->state], "text",
                      text_or_null(answer->text.text), "missing", (int)answer->missing, "unused",
                      answer->unused.text ? text_or_null(answer->unused.text) : NULL));
    json_t *json =
        json_pack("{ss so so so ss so sf sb ss sb sb sb ss so so so so so so so*}", "id",
                  attempt->id.text, "sender", person_to_json(attempt->sender), "answers", answers,
                  "reading", text_or_null(attempt->reading.text), "writing", attempt->writing.text,
                  "feedback", text_or_null(attempt->feedback.text), "rank", attempt->rank, "late",
                  attempt->late, "submitted", time_text(attempt->submitted), "time_is_bound",
                  attempt->time_is_bound, "draft", attempt->is_draft, "resent", attempt->was_resent,
                  "informed", format("%.17g", attempt->informed), "members", members, "group",
                  text_or_null(attempt->group.text), "owners", texts_to_json(&attempt->owners),
                  "title", text_or_null(attempt->title.text), "receipt",
                  text_or_null(attempt->receipt.text), "texts", texts_to_json(&attempt->texts),
                  "history", attempt->history.text ? json_string(attempt->history.text) : NULL);
    json_object_set_new(json, "empty", json_boolean(attempt->is_empty));
    json_object_set_new(json, "saved", json_real(attempt->saved));
    pool_release(mark);
    return json;
}

static void read_attempt(struct download *download, const json_t *json)
{
    struct attempt *attempt = attempt_new(
        download, person_from_json(json_object_get(json, "sender")), text_at(json, "id"));
    attempt->reading = keep(text_at(json, "reading"));
    attempt->writing = keep(text_at(json, "writing"));
    attempt->feedback = keep(text_at(json, "feedback"));
    attempt->title = keep(text_at(json, "title"));
    attempt->receipt = keep(text_at(json, "receipt"));
    attempt->texts = texts_at(json, "texts");
    attempt->history = keep(json_string_value(json_object_get(json, "history")));
    attempt->rank = fmax(number_at(json, "rank"), 0);
    attempt->saved = fmax(number_at(json, "saved"), 0);
    attempt->late = flag_at(json, "late");
    attempt->is_empty = flag_at(json, "empty");
    attempt->submitted = parse_time(text_at(json, "submitted"));
    attempt->time_is_bound = flag_at(json, "time_is_bound");
    attempt->is_draft = flag_at(json, "draft");
    attempt->was_resent = flag_at(json, "resent");
    attempt->informed = fmax(typed_number(text_at(json, "informed"), false), 0);
    attempt->group = keep(text_at(json, "group"));
    attempt->owners = texts_at(json, "owners");
    size_t i;
    json_t *item;
    json_array_foreach(json_object_get(json, "members"), i, item) {
        list_add(&attempt->members, person_from_json(item));
    }
    json_array_foreach(json_object_get(json, "answers"), i, item) {
        const double lesson = number_at(item, "lesson");
        const int state = word_index(STATES, text_at(item, "state"));
        if (lesson >= 1 && lesson <= (double)MAX_LESSON && state >= 0)
            attempt_set_answer(
                attempt,
                (struct answer){(int)lesson, (enum answer_state)state, keep(text_at(item, "text")),
                                (unsigned)json_integer_value(json_object_get(item, "missing")),
                                keep(json_string_value(json_object_get(item, "unused")))});
    }
}

void download_save(const struct download *download)
{
    const struct block *mark = pool_mark();
    json_t *attempts = json_array();
    const struct attempt *attempt;
    EACH(attempt, download->attempts)
        json_array_append_new(attempts, attempt_to_json(attempt));
    store_save(
        download->file.text,
        json_pack("{so ss so so so ss ss ss sb sb sb ss* so* sO* so}", "path",
                  text_or_null(download->path.text), "fingerprint", download->fingerprint.text,
                  "assignment", text_or_null(download->name.text), "first_assignment",
                  text_or_null(download->first_name.text), "prefix",
                  text_or_null(download->prefix.text), "taken", format("%.17g", download->taken),
                  "given", format("%.17g", download->given), "due", time_text(download->due),
                  "keep_best", download->keep_best, "correctness_only", download->correctness_only,
                  "partial", download->is_partial, "suspicion", download->suspicion.text, "class",
                  download->has_class ? texts_to_json(&download->class) : NULL, "groups",
                  download->groups, "attempts", attempts));
    pool_release(mark);
}

/* Passing over a damaged record would make its senders look absent, so it stops the run. */
static struct download *read_download(const char *path)
{
    json_t *json = json_load_file(path, 0, NULL), *item;
    if (!(number_at(json, "format") <= (double)GRADES_FORMAT))
        die(json ? "%s is from a newer Flopkit"
                 : "%s is damaged: remove it, and grade the downloads of that assignment again",
            path);
    struct download *download = lasting(sizeof *download);
    *download = (struct download){
        keep(path),
        keep(text_at(json, "path")),
        keep(text_at(json, "fingerprint")),
        keep(text_at(json, "assignment")),
        keep(text_at(json, json_object_get(json, "first_assignment") ? "first_assignment"
                                                                     : "assignment")),
        keep(text_at(json, "prefix")),
        typed_number(text_at(json, "taken"), false),
        typed_number(text_at(json, "given"), false),
        .keep_best = flag_at(json, "keep_best"),
        .correctness_only = flag_at(json, "correctness_only"),
        .is_partial = flag_at(json, "partial"),
        .suspicion = keep(json_string_value(json_object_get(json, "suspicion"))),
        .has_class = json_object_get(json, "class") != NULL,
        .class = texts_at(json, "class"),
        .due = parse_time(text_at(json, "due")),
        .groups = json_incref(json_object_get(json, "groups"))};
    size_t i;
    json_array_foreach(json_object_get(json, "attempts"), i, item) {
        const struct block *mark = pool_mark();
        read_attempt(download, item);
        pool_release(mark);
    }
    json_decref(json);
    return download;
}

static bool shares_a_lesson(const struct download *download, const struct assignment *assignment)
{
    EACH_LESSON(n, download->lessons)
        if (assignment->lessons[n])
            return true;
    return false;
}

/* A download whose name is gone belongs to the one assignment that has its lessons and no download
 * under its own name. */
static void find_assignments(const struct course *course, const struct list *downloads)
{
    bool has_own[MAX_ASSIGNMENTS] = {false};
    struct download *download;
    EACH(download, *downloads) {
        const int named = course_assignment(course, download->name.text);
        const bool fits = named >= 0 && shares_a_lesson(download, &course->assignments[named]);
        download->assignment = fits ? named : -1;
        if (fits)
            has_own[named] = true;
    }
    EACH(download, *downloads) {
        int count = 0, found = -1;
        for (int i = 0; i < course->assignment_count; i++)
            if (!has_own[i] && shares_a_lesson(download, &course->assignments[i]) && ++count)
                found = i;
        if (download->assignment < 0 && *download->name.text && count == 1) {
            download->assignment = found;
            download->name = keep(course->assignments[found].name);
        }
    }
}

bool download_serves(const struct scheme *scheme, const struct download *download, int assignment,
                     int lesson)
{
    const int own = download->assignment;
    return download->lessons[lesson] && scheme->assignments[assignment].lessons[lesson] &&
           (own == assignment || own < 0 || !scheme->assignments[own].lessons[lesson]);
}

const struct lms *source_of(const struct download *download)
{
    const struct attempt *attempt;
    EACH(attempt, download->attempts)
        if (attempt->sender->lms != &STRAY)
            return attempt->sender->lms;
    return &FOLDERS;
}

bool is_same_folder(const struct download *a, const struct download *b)
{
    return source_of(a) == &FOLDERS && !archive_stem(a->path.text) &&
           (equal(a->path.text, b->path.text) ||
            equal(full_path(a->path.text), full_path(b->path.text)));
}

bool is_under_way(const struct assignment *assignment, size_t with_work, size_t all, double taken)
{
    return with_work > 0 &&
           (2 * with_work >= all || time_after(IN_UTC(taken), assignment->due).least > 0);
}

bool is_nearly_all(size_t count, size_t all)
{
    enum { FEW = 5 };
    return count >= FEW && 4 * count >= 3 * all;
}

static bool collects(const struct scheme *scheme, const struct download *download, int i)
{
    const struct assignment *assignment = &scheme->assignments[i];
    if (!*assignment->name || (download->assignment < 0 && scheme->count == 1))
        return shares_a_lesson(download, assignment);
    if (download->assignment >= 0)
        return download->assignment == i;
    size_t with_work = 0;
    const struct attempt *attempt;
    EACH(attempt, download->attempts) {
        bool has_work = false;
        const struct answer *answer;
        EACH(answer, attempt->answers)
            has_work |= assignment->lessons[answer->lesson] && answer->state != ANSWER_NONE;
        with_work += has_work;
    }
    return is_under_way(assignment, with_work, download->attempts.count, download->taken);
}

static int by_time_given(const void *left, const void *right)
{
    const struct download *a = *(struct download *const *)left,
                          *b = *(struct download *const *)right;
    return a->given != b->given ? (a->given > b->given) - (a->given < b->given)
                                : strcmp(a->file.text, b->file.text);
}

struct list downloads_load(const struct scheme *scheme, bool withdrawn)
{
    struct list downloads = {0};
    const struct words names = list_folder(join_path(scheme->out, "downloads"));
    for (size_t i = 0; i < names.count; i++)
        if (ends_with(names.items[i], withdrawn ? ".json.withdrawn" : ".json"))
            list_add(&downloads,
                     read_download(format("%s/downloads/%s", scheme->out, names.items[i])));
    list_sort(&downloads, by_time_given);
    find_assignments(scheme->course, &downloads);
    struct download *download;
    EACH(download, downloads)
        for (int i = 0; i < scheme->count; i++)
            download->collects[i] = collects(scheme, download, i);
    return downloads;
}
