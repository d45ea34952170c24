/* Copies what an attempt holds into the grade folder: its answers, and what a person reads. */
#include "grade/ledger/ledger.h"

#include "common/files.h"
#include "grade/base/store.h"

#include <string.h>

bool belongs_to(const struct sent_file *file, const struct download *download)
{
    const int number = lesson_number(base_name(folder_of(file->path.text)));
    return number == 0 || download->lessons[number];
}

/* Lists every file but the `own` ones of the attempt's lessons, and keeps those that a person
 * reads. */
static void store_reading(const struct attempt *attempt, const char *own, const char *folder)
{
    enum { MOST_LISTED = 60, MOST_BYTES = 1000 };
    json_t *prose = json_array(), *files = json_array(), *logs = json_array();
    const struct sent_file *file;
    size_t left_out = 0;
    const char *others = "";
    EACH(file, attempt->upload->files) {
        const size_t listed = json_array_size(files) + json_array_size(prose);
        const char *kept = NULL, *path = file->path.text, *stored = file->stored.text;
        if (file->kind == FILE_ANSWER || !belongs_to(file, attempt->download)) {
            if (!has_word(own, file->meant.text) && file->kind != FILE_LOG &&
                strlen(others) < MOST_BYTES)
                others = format("%s, %s", others, path);
        } else if (file->kind == FILE_LOG && stored && !file->piece->refused.text) {
            kept = format("logs/%zu.json", json_array_size(logs) + 1);
            copy_or_die(stored, join_path(folder, kept));
            json_array_append_new(logs, json_pack("{ss ss}", "path", path, "kept", kept));
        } else if (file->piece->refused.text || listed >= (stored ? 2u : 1u) * MOST_LISTED) {
            left_out++;
        } else if (file->kind == FILE_PROSE && stored) {
            json_array_append_new(
                prose, json_pack("{ss so}", "path", path, "text", text_or_null(pick_prose(file))));
        } else {
            if (stored) {
                kept = format("documents/%zu/%s", listed + 1, folder_name(base_name(path)));
                copy_or_die(stored, join_path(folder, kept));
            }
            json_array_append_new(files, json_pack("{ss ss?}", "path", path, "kept", kept));
        }
    }
    if (left_out)
        json_array_append_new(files, json_pack("{ss}", "path", format("%zu more files", left_out)));
    if (*others)
        json_array_append_new(
            files, json_pack("{ss}", "path", format("%s (of other lessons)", others + 2)));
    store_save(join_path(folder, "answers.json"),
               json_pack("{so so so}", "prose", prose, "files", files, "logs", logs));
}

json_t *reading_load(const struct scheme *scheme, const struct attempt *attempt)
{
    return store_load(format("%s/%s/answers.json", scheme->out, attempt->reading.text));
}

void attempt_store(const struct scheme *scheme, const struct attempt *attempt)
{
    const struct block *mark = pool_mark();
    const char *own = "";
    const struct answer *answer;
    EACH(answer, attempt->answers) {
        const struct lesson *lesson = scheme->lessons[answer->lesson];
        own = format("%s %s", own, lesson ? lesson->files : "");
        if (answer->state != ANSWER_FOUND || !lesson)
            continue;
        const struct words paths = pick_answer(attempt->upload, lesson, NULL).paths,
                           names = words_of(lesson->files);
        const char *folder =
            answer_folder(scheme->out, attempt->sender, answer->lesson, answer->text.text);
        for (size_t i = 0; i < paths.count; i++)
            if (*paths.items[i] && !is_file(join_path(folder, names.items[i])))
                copy_or_die(paths.items[i], join_path(folder, names.items[i]));
    }
    store_reading(attempt, own, join_path(scheme->out, attempt->reading.text));
    pool_release(mark);
}
