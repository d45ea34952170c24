/* Finds out which LMS a download is from, and sorts its files into uploads. */
#include "grade/read/read.h"

#include "common/files.h"
#include "grade/base/store.h"
#include "grade/read/archive.h"
#include "grade/read/work_log.h"
#include "lesson/catalog.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* What one upload may hold. */
enum { MOST_UPLOAD_BYTES = 256 << 20, MOST_UPLOAD_ITEMS = 20000, DEEPEST_ARCHIVE = 3 };
enum { MOST_KEPT = 1000, MOST_DOCUMENT_BYTES = 32 << 20, MOST_LMS = 16 };

/* What a first pass over the names finds. */
struct survey {
    int files, fits[MOST_LMS];
    bool has_own_file[MOST_LMS];
    struct kept top; /* the first name at the top */
    bool several_tops, top_holds_work, not_utf8;
    double newest;
};

struct reading {
    const struct lms *lms;
    const char *top; /* a folder around everything, with its slash; or "" */
    const char *store;
    int stored;
    struct list uploads;
    struct index authors, uploads_by_key;
    struct upload *current;
    struct index receipts; /* under their paths */
    struct list listed;    /* the folders of uploads that the records name */
};

/* One file of the download, with all that is inside it if it is an archive. */
struct unpacking {
    struct reading *reading;
    struct piece *piece;
    const char *prefix; /* the archives that we are inside */
    int depth;
};

/* A single folder around everything is a student's own if lessons or source files lie right in it.
 */
static void note_top(struct survey *survey, const struct item *item)
{
    const struct words parts = split(item->path, '/');
    survey->top = survey->top.text ? survey->top : keep(parts.items[0]);
    survey->several_tops |= !equal(survey->top.text, parts.items[0]);
    survey->top_holds_work |= item->type != ITEM_FOLDER && parts.count <= 2
                                  ? parts.count == 1 || ends_with(meant_name(item->path), ".c") ||
                                        ends_with(item->path, "submission.tar.gz")
                                  : parts.count > 1 && (equal(parts.items[1], "lessons") ||
                                                        lesson_number(parts.items[1]));
}

static bool survey_item(const struct item *item, void *context)
{
    struct survey *survey = context;
    if (!*item->path || leaves_folder(item->path))
        return true;
    note_top(survey, item);
    survey->not_utf8 |= !is_utf8(item->path);
    survey->newest = fmax(survey->newest, item->on_disk ? changed_at(item->on_disk) : 0);
    survey->files += item->type == ITEM_FILE;
    for (int i = 0; ALL_LMS[i] && item->type == ITEM_FILE; i++) {
        const bool fits = ALL_LMS[i]->read_path(item->path, &NO_ORIGIN);
        survey->fits[i] += fits;
        survey->has_own_file[i] |= !fits && equal(base_name(item->path), ALL_LMS[i]->own_file);
    }
    return true;
}

static const struct lms *lms_found(const struct survey *survey)
{
    for (int i = 0; ALL_LMS[i]; i++)
        if (survey->fits[i] && 2 * survey->fits[i] >= survey->files - survey->has_own_file[i] &&
            (survey->has_own_file[i] || !ALL_LMS[i]->needs_own_file))
            return ALL_LMS[i];
    return &FOLDERS;
}

static bool read_record(const struct item *item, void *context)
{
    struct reading *reading = context;
    const char *copy = join_path(reading->store, "record");
    if (item->type != ITEM_FILE || !reading->lms->is_record(item->path) ||
        !item_save(item, copy, MOST_UPLOAD_BYTES))
        return true;
    if (reading->lms->read_record)
        reading->lms->read_record(item->path, copy, &reading->authors, &reading->listed);
    if (!reading->lms->read_receipt)
        return true;
    const char *text = read_file(copy, MOST_DOCUMENT_BYTES, NULL);
    struct receipt *receipt = lasting(sizeof *receipt);
    *receipt = reading->lms->read_receipt(text ? text : "");
    receipt->has_code = !text || holds_code_or_link(text);
    list_add(index_at(&reading->receipts, item->path), receipt);
    return true;
}

#define COMPLAIN(field, ...) ((field) = keep(one_line(format("%.500s", format(__VA_ARGS__)))))

static bool take_item(const struct item *item, void *context);

static bool starts_like_an_archive(const char *path)
{
    char start[4] = "";
    FILE *file = fopen(path, "rbe");
    const bool read = file && fread(start, 1, sizeof start, file) == sizeof start;
    if (file)
        fclose(file);
    return read && (memcmp(start, "PK\3\4", 4) == 0 || memcmp(start, "\x1f\x8b", 2) == 0);
}

/* Returns false if the item has no archive's name, and turns out to be none. */
static bool open_archive(struct unpacking *unpacking, const struct item *item, const char *path,
                         bool named_so)
{
    const char *spool = format("%s/archive-%d", unpacking->reading->store, unpacking->depth);
    const char *problem =
        item->on_disk || item_save(item, spool, MOST_UPLOAD_BYTES) ? NULL : "it is cut short";
    const char *archive = item->on_disk ? item->on_disk : spool;
    if (!named_so && !starts_like_an_archive(archive))
        return false;
    if (unpacking->depth == DEEPEST_ARCHIVE) {
        COMPLAIN(unpacking->piece->refused, "its archives are nested more than %d deep",
                 DEEPEST_ARCHIVE);
        return true;
    }
    struct unpacking inner = {unpacking->reading, unpacking->piece, format("%s/", path),
                              unpacking->depth + 1};
    const double items = unpacking->piece->items;
    problem = problem ? problem : walk(archive, false, take_item, &inner);
    problem = problem || unpacking->piece->items > items ? problem : "it holds no files";
    if (problem)
        COMPLAIN(unpacking->piece->damaged, "the archive %s is damaged, or can't be unpacked (%s)",
                 path, problem);
    return true;
}

/* One byte more than the limit is kept, so that whoever reads it can say that it is too large. */
static void note_file(struct unpacking *unpacking, const struct item *item, const char *path,
                      const char *meant)
{
    struct sent_file file = {file_kind_of(meant), keep(one_line(format("%.300s", path))),
                             keep(one_line(format("%.100s", meant))), .piece = unpacking->piece};
    struct reading *reading = unpacking->reading;
    if (item->type == ITEM_FILE && file.kind != FILE_BUILT) {
        const size_t limit = file.kind >= FILE_DOCUMENT ? MOST_DOCUMENT_BYTES
                             : file.kind == FILE_LOG    ? MOST_LOG_BYTES
                                                        : MAX_SOURCE_BYTES;
        const char *stored = format("%s/%d", reading->store, reading->stored++);
        size_t size = 0;
        const char *bytes =
            item_save(item, stored, limit + 1) ? read_file(stored, limit + 1, &size) : NULL;
        if (!bytes) {
            COMPLAIN(unpacking->piece->damaged, "%s can't be read to its end", path);
            return;
        }
        file.hash = hash_bytes(HASH_START, bytes, size);
        if (file.kind < FILE_DOCUMENT || (file.kind == FILE_DOCUMENT && size <= limit))
            file.stored = keep(stored);
        else
            unlink(stored);
        unpacking->piece->files_kept += file.kind < FILE_DOCUMENT;
    }
    list_add(&reading->current->files, memcpy(lasting(sizeof file), &file, sizeof file));
}

static bool take_item(const struct item *item, void *context)
{
    struct unpacking *unpacking = context;
    struct piece *piece = unpacking->piece;
    const char *path = format("%s%s", unpacking->prefix, item->path);
    const char *meant = meant_name(base_name(item->path));
    const bool is_archive = archive_stem(meant) != NULL;
    piece->bytes += fmax(item->size, 0);
    if (leaves_folder(item->path))
        COMPLAIN(piece->refused, "the path %s leaves its folder", item->path);
    else if (piece->bytes > (double)MOST_UPLOAD_BYTES)
        COMPLAIN(piece->refused, "it unpacks to more than %d MB", MOST_UPLOAD_BYTES >> 20);
    else if (++piece->items > (double)MOST_UPLOAD_ITEMS || piece->files_kept > MOST_KEPT)
        COMPLAIN(piece->refused, "it holds more than %d files, or %d answers", MOST_UPLOAD_ITEMS,
                 MOST_KEPT);
    else if (item->type == ITEM_LINK && file_kind_of(meant) != FILE_ANSWER)
        COMPLAIN(piece->damaged, "%s is a link, and links are not followed", path);
    else if (item->type == ITEM_FOLDER ||
             (*meant == '.' && !is_archive && file_kind_of(meant) != FILE_SOURCE))
        return true;
    else if (!(is_archive || !strchr(meant, '.')) ||
             !open_archive(unpacking, item, path, is_archive))
        note_file(unpacking, item, path, meant);
    return !piece->refused.text;
}

static struct upload *upload_of(struct reading *reading, const struct origin *origin,
                                const struct authors *authors)
{
    struct list *known =
        index_at(&reading->uploads_by_key,
                 format("%p %.0f %d", (const void *)authors, origin->submitted.wall, origin->late));
    struct upload *upload = list_only(known);
    if (!upload) {
        upload = lasting(sizeof *upload);
        *upload =
            (struct upload){authors->sender,
                            authors->members,
                            isnan(authors->submitted.wall) ? origin->submitted : authors->submitted,
                            .late = origin->late,
                            .feedback = keep(""),
                            .receipt = keep(""),
                            .history = authors->history,
                            .title = keep(one_line(origin->title))};
        list_add(known, upload);
        list_add(&reading->uploads, upload);
    }
    if (reading->current && reading->current != upload)
        upload_drop_kit(reading->current);
    upload->rank = fmax(upload->rank, origin->rank);
    /* Feedback is best named after a file that holds text. */
    if (*origin->feedback &&
        (!*upload->feedback.text || file_kind_of(meant_name(origin->slot)) == FILE_ANSWER ||
         archive_stem(origin->slot)))
        upload->feedback = keep(origin->feedback);
    return reading->current = upload;
}

static struct piece *piece_of(struct upload *upload, const struct origin *origin)
{
    struct piece *piece;
    EACH(piece, upload->pieces)
        if (piece->rank == origin->rank && equal(piece->slot.text, origin->slot))
            return piece;
    piece = lasting(sizeof *piece);
    *piece = (struct piece){keep(origin->slot), origin->rank, .repeats = origin->repeats};
    list_add(&upload->pieces, piece);
    return piece;
}

/* NULL if only the download's records can say, and they do not. */
static const struct authors *authors_of(struct reading *reading, const struct lms *lms,
                                        const struct origin *origin)
{
    /* Moodle's groups and participants may share a number, and a name tells them apart. */
    struct list *known = index_at(&reading->authors, lms->ids == IDS_PER_ASSIGNMENT
                                                         ? format("%s %s", origin->id, origin->name)
                                                         : origin->id);
    if (known->count == 0 && origin->name) {
        /* Names that differ only in bytes that can't be shown are still different students. */
        const char *id = lms->ids == IDS_LOGINS ? origin->name : origin->id;
        if (!equal(id, printable(id)))
            id = format("%x", (unsigned)hash_bytes(HASH_START, id, strlen(id)));
        struct authors *authors = lasting(sizeof *authors);
        *authors = (struct authors){person_new(lms, id, origin->name, ""), .submitted = NO_MOMENT};
        list_add(known, authors);
    }
    return list_only(known);
}

/* Returns its text entry as a file, whose path is "" if there is none. */
static struct item take_receipt(struct reading *reading, const struct receipt *receipt)
{
    struct upload *upload = reading->current;
    upload->receipt = receipt->time;
    upload->is_draft = receipt->is_draft;
    upload->has_code_in_comment = receipt->has_code;
    upload->files_due += receipt->files;
    if (!receipt->typed.text)
        return (struct item){.path = ""};
    const char *stored = join_path(reading->store, "typed");
    write_or_die(stored, receipt->typed.text);
    return (struct item){TYPED_TEXT, ITEM_FILE, .on_disk = stored};
}

static bool take_upload(const struct item *item, void *context)
{
    struct reading *reading = context;
    const struct lms *lms = reading->lms;
    struct origin origin = NO_ORIGIN;
    const char *path = format(
        "%s", starts_with(item->path, reading->top) ? item->path + strlen(reading->top) : "");
    const bool owned = lms->read_path(path, &origin) &&
                       (lms != &FOLDERS || item->type != ITEM_FILE || *origin.inner);
    const struct authors *authors = owned ? authors_of(reading, lms, &origin) : NULL;
    if (!authors) {
        if (item->type == ITEM_FOLDER || (*path == '.' && !leaves_folder(path)) ||
            equal(base_name(path), lms->own_file))
            return true;
        origin = NO_ORIGIN;
        origin.id = origin.name = item->path;
        origin.inner = base_name(item->path);
        authors = authors_of(reading, &STRAY, &origin);
    }
    struct upload *upload = upload_of(reading, &origin, authors);
    if (item->on_disk)
        upload->saved = fmax(upload->saved, changed_at(item->on_disk));
    struct unpacking unpacking = {reading, piece_of(upload, &origin), "", 0};
    struct item inner = *item;
    if (!leaves_folder(item->path) && (item->type != ITEM_LINK || *origin.inner))
        inner.path = origin.inner;
    upload->files_due -= *inner.path && item->type != ITEM_FOLDER;
    const struct receipt *receipt = list_last(index_at(&reading->receipts, item->path));
    if (receipt)
        inner = take_receipt(reading, receipt);
    if (!equal(inner.path, "") && !unpacking.piece->refused.text)
        take_item(&inner, &unpacking);
    return true;
}

/* On the page that lists all uploads, each comment follows its sender's name, as in <b>Lee,
 * Ann</b>. The page does not say for certain which upload it came with, so it counts for each. A
 * name that has no upload is a stray. */
static void read_page_of_comments(struct reading *reading)
{
    const char *page = read_file(join_path(reading->store, "record"), MOST_UPLOAD_BYTES, NULL);
    struct index names = {0};
    struct upload *upload;
    EACH(upload, reading->uploads)
        list_add(index_at(&names, name_key(upload->sender->name.text)), upload);
    const struct words tags = split(page ? page : "", '<');
    struct list own = {0};
    const struct block *mark = pool_mark();
    for (size_t i = 0; i < tags.count; i++) {
        const char *end = strchr(tags.items[i], '>'), *words = format("%.200s", end ? end + 1 : "");
        struct list *named = index_at(&names, name_key(words));
        if (!named->count && starts_with(tags.items[i], "b>") && strchr(words, ',') &&
            !strpbrk(words, DIGITS "&:")) {
            struct origin origin = NO_ORIGIN;
            origin.id = origin.name = words;
            list_add(named, upload_of(reading, &origin, authors_of(reading, &STRAY, &origin)));
            reading->current->has_code_in_comment = true;
        }
        own = named->count ? *named : own;
        if (holds_code_or_link(tags.items[i]))
            EACH(upload, own)
                upload->has_code_in_comment = true;
        pool_release(mark);
    }
}

/* The download's records may list more than it holds. */
static void miss_listed_files(struct reading *reading)
{
    const char *folder;
    EACH(folder, reading->listed) {
        take_upload(&(struct item){.path = folder, .type = ITEM_FOLDER}, reading);
        reading->current->files_due++;
    }
    struct upload *upload;
    EACH(upload, reading->uploads)
        if (upload->files_due > 0)
            COMPLAIN(piece_of(upload, &NO_ORIGIN)->damaged,
                     "the download lacks a file that %s lists", reading->lms->name);
}

/* A folder or an archive that holds only an LMS's download looks like one student's work. */
static void refuse_wrapped(const char *path, const struct upload *upload)
{
    struct survey survey = {0};
    const char *archive = NULL;
    const struct sent_file *file;
    EACH(file, upload->files) {
        const char *inner = strchr(file->path.text, '/');
        if (!inner || !archive_stem(archive = text_before(file->path.text, inner)))
            return;
        survey_item(&(struct item){.path = inner + 1, .type = ITEM_FILE}, &survey);
    }
    if (lms_found(&survey) != &FOLDERS)
        die("%s only holds %s, a download from %s, so nothing was changed. Give that file itself",
            path, archive, lms_found(&survey)->name);
}

static int by_sender_and_time(const void *left, const void *right)
{
    const struct upload *a = *(const struct upload *const *)left;
    const struct upload *b = *(const struct upload *const *)right;
    const int order = strcmp(a->sender->id.text, b->sender->id.text);
    return order
               ? order
               : (a->submitted.wall > b->submitted.wall) - (a->submitted.wall < b->submitted.wall);
}

/* A zip from a Mac has names in UTF-8 without saying so, and one from Windows has them in code page
 * 437. Only the names themselves tell the two apart. */
struct delivery download_read(const char *path, bool single)
{
    if (access(path, F_OK) != 0)
        die("there is no folder or file '%s' to grade", path);
    struct survey survey = {.newest = changed_at(full_path(path))};
    const char *problem = single ? NULL : walk(path, false, survey_item, &survey);
    if (!problem && survey.not_utf8) {
        survey = (struct survey){.not_utf8 = true, .newest = survey.newest};
        problem = walk(path, true, survey_item, &survey);
    }
    if (problem)
        die("can't read %s as a folder or a whole archive: %s", path, problem);
    struct reading reading = {single ? &SINGLE : lms_found(&survey), "", .store = scratch_folder()};
    if (reading.lms == &FOLDERS && !is_folder(path) && survey.top.text && !survey.several_tops &&
        !survey.top_holds_work)
        reading.top = format("%s/", survey.top.text);
    if (reading.lms->is_record)
        walk(path, survey.not_utf8, read_record, &reading);
    if (single) /* an empty upload is still somebody's */
        take_upload(&(struct item){.path = "", .type = ITEM_FOLDER}, &reading);
    if (single && is_file(path))
        take_upload(&(struct item){.path = base_name(path), .type = ITEM_FILE, .on_disk = path},
                    &reading);
    else
        walk(path, survey.not_utf8, take_upload, &reading);
    miss_listed_files(&reading);
    struct list senders = {0};
    const struct upload *upload;
    EACH(upload, reading.uploads)
        if (upload->sender->lms != &STRAY)
            list_add(&senders, upload);
    if (reading.lms == &FOLDERS && senders.count == 1)
        refuse_wrapped(path, list_only(&senders));
    if (senders.count == 0)
        die("%s holds no student's work: give a folder with a folder for each student, or an LMS's "
            "download",
            path);
    upload_drop_kit(reading.current);
    if (reading.lms->has_page_of_comments)
        read_page_of_comments(&reading);
    list_sort(&reading.uploads, by_sender_and_time);
    return (struct delivery){path, reading.uploads, survey.newest};
}
