#include "grade/read/read.h"

#include "common/files.h"
#include "common/kit.h"
#include "lesson/catalog.h"

#include <string.h>
#include <unistd.h>

enum file_kind file_kind_of(const char *meant)
{
    static const char *lessons_files;
    for (const struct lesson *const *each = lessons_files ? NULL : lessons_all(); each && *each;
         each++)
        lessons_files =
            keep(format("%s %s", lessons_files ? lessons_files : "", (*each)->files)).text;
    const char *dot = strrchr(meant, '.'), *ending = dot ? dot + 1 : "";
    if (!strchr(meant, ' ') && lessons_files && has_word(lessons_files, meant))
        return FILE_ANSWER;
    if (has_word("answers.md answers.txt answers.html answers.htm predictions.txt text.html "
                 "onlinetext.html",
                 meant))
        return FILE_PROSE;
    if (equal(meant, "worklog.json"))
        return FILE_LOG;
    if (has_word("pdf doc docx odt rtf pages md markdown rst org adoc typ txt tex ipynb png jpg "
                 "jpeg heic gif webp tif tiff xls xlsx ods csv ppt pptx odp",
                 ending))
        return FILE_DOCUMENT;
    if (has_word("c h cc cpp cxx cl cu frag glsl hlsl url webloc", ending) ||
        equal(meant, "link.html"))
        return FILE_SOURCE;
    return equal(meant, "makefile") || has_word("o d a so exe out", ending) ? FILE_BUILT
                                                                            : FILE_OTHER;
}

bool is_writing(const struct sent_file *file)
{
    static struct pattern link = {.text = "^answers\\.|^link\\.html$|\\.(url|webloc)$"};
    if (file->kind == FILE_SOURCE)
        return pattern_find(&link, file->meant.text, &(struct match){0});
    return file->kind != FILE_ANSWER && file->kind != FILE_LOG && file->kind != FILE_BUILT &&
           !equal(file->meant.text, "predictions.txt");
}

/* Where a copy of the kit starts in a path that goes through lessons/NN-name/; NULL if none does.
 */
static const char *kit_root(const char *path)
{
    const char *lessons = strstr(path, "lessons/");
    return lessons && lesson_number(lessons + strlen("lessons/"))
               ? format("%.*s", (int)(lessons - path), path)
               : NULL;
}

static bool is_the_kits(const struct sent_file *file, const char *root)
{
    if (!starts_with(file->path.text, root))
        return false;
    const char *path = file->path.text + strlen(root), *top = split(path, '/').items[0];
    if (equal(top, "lessons"))
        return file->kind != FILE_ANSWER && file->kind != FILE_PROSE &&
               is_file(kit_path(format("share/flopkit/%s", path)));
    const bool never_ours =
        ends_with(file->meant.text, ".pdf") || ends_with(file->meant.text, ".docx");
    return !never_ours &&
           has_word("solutions tests tools lib problems bench build docs datasets mk scripts "
                    "Makefile LICENSE README.md compile_commands.json",
                    top);
}

/* Whether the instructor's kit has the same file at that path. It is the current folder, or the one
 * that this grader was built in. */
static bool is_as_shipped(const struct sent_file *file, const char *path)
{
    const char *problem, *sent = source_read(file->stored.text, &problem);
    const char *here = source_read(path, &problem);
    const char *built = source_read(kit_path(format("../%s", path)), &problem);
    return sent && ((here && equal(sent, here)) || (built && equal(sent, built)));
}

void upload_drop_kit(struct upload *upload)
{
    const struct block *mark = pool_mark();
    struct words roots = {0};
    struct sent_file *file;
    EACH(file, upload->files) {
        const char *root = kit_root(file->path.text);
        if (root && !(roots.count && equal(roots.items[roots.count - 1], root)))
            words_add(&roots, root);
    }
    size_t kept = 0;
    EACH(file, upload->files) {
        bool drop = strstr(file->path.text, "/starter/") &&
                    lesson_number(base_name(folder_of(folder_of(file->path.text))));
        const struct block *inner = pool_mark();
        bool is_misplaced = drop && file->kind == FILE_ANSWER && file->stored.text;
        for (size_t i = 0; i < roots.count && !drop; i++) {
            drop = is_the_kits(file, roots.items[i]);
            is_misplaced = drop && file->kind == FILE_ANSWER && file->stored.text &&
                           !is_as_shipped(file, file->path.text + strlen(roots.items[i]));
        }
        pool_release(inner);
        if (!drop)
            upload->files.items[kept++] = file;
        else if (is_misplaced)
            list_add(&upload->misplaced, file);
        else if (file->stored.text)
            unlink(file->stored.text);
    }
    upload->files.count = kept;
    pool_release(mark);
}

struct kept history_of(const struct upload *upload)
{
    if (!upload->sender->lms->drops_earlier_uploads)
        return upload->history;
    const struct block *mark = pool_mark();
    const char *lines = "";
    const struct piece *piece;
    EACH(piece, upload->pieces)
        lines = format("%s?%d %s\n", lines, piece->repeats, one_line(piece->slot.text));
    const struct kept history = keep(printable(lines));
    pool_release(mark);
    return history;
}

static uint64_t hash_text(uint64_t hash, const char *text)
{
    return text ? hash_bytes(hash, text, strlen(text) + 1) : hash;
}

uint64_t upload_fingerprint(const struct upload *upload, bool whole)
{
    uint64_t sum = hash_text(HASH_START, format("%s %s %.0f", upload->sender->id.text,
                                                time_text(upload->submitted), upload->rank));
    const struct sent_file *file;
    EACH(file, upload->files)
        if (!equal(file->path.text, TYPED_TEXT))
            sum +=
                hash_text(whole || file->kind <= FILE_DOCUMENT ? file->hash : 0, file->path.text);
    const struct piece *piece;
    EACH(piece, upload->pieces)
        sum += hash_text(hash_text(HASH_START, piece->refused.text), piece->damaged.text);
    return sum;
}
