#include "grade/read/read.h"

#include "common/files.h"
#include "lesson/catalog.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

static const char *starter_path(const struct lesson *lesson, const char *name)
{
    const char *kept = format("%s/starter/%s", lesson->folder, name);
    return is_file(kept) ? kept : join_path(lesson->folder, name);
}

const char *starter_text(const struct lesson *lesson, const char *name)
{
    const char *problem, *text = source_read(starter_path(lesson, name), &problem);
    return text ? text : "";
}

const char *bare_lines(const char *text)
{
    char *bare = allocate(strlen(text) + 2, 1), *end = bare;
    while (*(text += strspn(text, " \t\r\n"))) {
        const size_t length = strcspn(text, "\r\n");
        end = mempcpy(end, text, length);
        text += length;
        while (end[-1] == ' ' || end[-1] == '\t')
            end--;
        *end++ = '\n';
    }
    *end = '\0';
    return bare;
}

/* NULL unless a piece is refused. */
static const char *refusal(const struct upload *upload)
{
    const struct piece *piece;
    EACH(piece, upload->pieces)
        if (piece->refused.text)
            return piece->refused.text;
    return NULL;
}

static const char *text_of(const struct sent_file *file)
{
    const char *problem, *text = source_read(file->stored.text, &problem);
    return text ? bare_lines(text) : format("unreadable %llx", (unsigned long long)file->hash);
}

/* Whether it is the starter, or empty. */
static bool has_no_work(const struct sent_file *file, const char *starter)
{
    const char *text = text_of(file);
    return !*text || equal(text, bare_lines(starter));
}

/* Copies that are alike count as one, and a file with no work gives way to anything else. Returns
 * NULL, or why the file can't be known. */
static const char *pick_file(const struct upload *upload, const struct lesson *lesson,
                             const char *name, const struct sent_file **chosen)
{
    const struct sent_file *file;
    EACH(file, upload->files) {
        if (!equal(file->meant.text, name))
            continue;
        const char *starter = starter_text(lesson, name);
        if (!file->stored.text)
            return format("%s is a link, and links are not followed", file->path.text);
        if (!*chosen || has_no_work(*chosen, starter))
            *chosen = file;
        else if (!equal(text_of(file), text_of(*chosen)) && !has_no_work(file, starter))
            return format("both %s and %s could be the answer", (*chosen)->path.text,
                          file->path.text);
    }
    const struct piece *piece;
    EACH(piece, upload->pieces)
        if (piece->damaged.text && (!*chosen || has_no_work(*chosen, starter_text(lesson, name))))
            return format("%s was not found, and %s", name, piece->damaged.text);
    return NULL;
}

/* As berg_sse.c, sse.txt and lesson4.c are of lesson 4's sse.c. */
static bool is_named_after(const struct sent_file *file, const struct lesson *lesson)
{
    const char *stem = split(lesson->files, '.').items[0], *name = file->meant.text;
    const char *digits = name + strcspn(name, "123456789");
    if (file->kind != FILE_SOURCE)
        return file->kind != FILE_ANSWER && has_word(format("%s.txt %s.rtf", stem, stem), name);
    return strstr(name, stem) ||
           equal(format("%.*s", (int)strspn(digits, DIGITS), digits), format("%d", lesson->number));
}

/* A document that we can't read is the written part if its name says so, or if it came with the
 * lesson's answer and is not named after it. */
static bool may_be_answer(const struct sent_file *file, const struct lesson *lesson,
                          bool has_answer)
{
    static struct pattern
        plain = {.text = "\\.(md|txt|tex|html)$"},
        written = {.text = "answers|report|write.?up|question|prediction|nickname|readme|notes"};
    const char *name = file->meant.text;
    struct match match;
    if (file->kind == FILE_ANSWER || file->kind == FILE_LOG || file->kind == FILE_BUILT)
        return false;
    if (!file->stored.text)
        return true;
    const char *text = pattern_find(&plain, name, &match) ? text_of(file) : "";
    const char *body = strcasestr(text, "<body") ? strcasestr(text, "<body") : text;
    if (file->kind == FILE_PROSE && ends_with(name, ".html"))
        return holds_code_or_link(body) || strcasestr(body, "<a ") || strcasestr(body, "<img");
    if (pattern_find(&written, name, &match)) /* it may well quote code, and cite a page */
        return !has_answer && holds_code_or_link(text);
    return !has_answer || holds_code_or_link(text) ||
           strstr(name, split(lesson->files, '.').items[0]);
}

/* No answer is a zero, unless the student may have sent one that we did not find. */
static struct picked explain_absence(const struct upload *upload, const struct lesson *lesson,
                                     const char *only_these, bool has_starter)
{
    enum { MOST_NAMED = 6 };
    const char *unused = "";
    int count = 0;
    bool any_used = false, has_code = false, is_named = false;
    const struct sent_file *file;
    EACH(file, upload->files) {
        const char *meant = file->meant.text;
        const bool used = file->kind == FILE_ANSWER && (!only_these || has_word(only_these, meant));
        const bool is_empty =
            file->stored.text && has_word(lesson->files, meant) && !*text_of(file);
        any_used |= used;
        /* Code or a link can also be typed into the LMS's text box. */
        if ((used && !is_empty) || file->kind == FILE_LOG ||
            (file->kind == FILE_PROSE && !ends_with(meant, ".html")))
            continue;
        has_code |= file->kind == FILE_SOURCE && !ends_with(meant, ".h");
        is_named |= is_named_after(file, lesson) ||
                    (upload->sender->lms == &STRAY && may_be_answer(file, lesson, true));
        if (count++ < MOST_NAMED)
            unused = format("%s%s%s%s", unused, *unused ? ", " : "", file->path.text,
                            is_empty ? " (empty)" : "");
    }
    return (struct picked){
        is_named || (has_code && !any_used) ? ANSWER_UNCLEAR
        : has_code || (count && !any_used)  ? ANSWER_MAYBE
                                            : ANSWER_NONE,
        .reason =
            format("The upload has %s %s.%s", has_starter ? "only the starter of" : "no",
                   replace_all(lesson->files, " ", " and "),
                   count ? format(" Not used: %s%s.", unused, count > MOST_NAMED ? " and more" : "")
                         : "")};
}

struct picked pick_answer(const struct upload *upload, const struct lesson *lesson,
                          const char *only_these)
{
    struct picked picked = {ANSWER_UNCLEAR, .reason = NULL};
    if (refusal(upload))
        picked.reason = format("the upload is refused, since %s", refusal(upload));
    const struct words names = words_of(lesson->files);
    bool any = false, any_changed = false;
    struct words starters = {0};
    for (size_t i = 0; i < names.count && !picked.reason; i++) {
        const struct sent_file *chosen = NULL;
        picked.reason = pick_file(upload, lesson, names.items[i], &chosen);
        any |= chosen && *text_of(chosen);
        any_changed |= chosen && !has_no_work(chosen, starter_text(lesson, names.items[i]));
        words_add(&starters, starter_path(lesson, names.items[i]));
        words_add(&picked.paths, chosen ? chosen->stored.text : "");
    }
    picked.is_work = any_changed;
    if (picked.reason)
        return picked;
    const struct sources sources = sources_read(lesson, picked.paths);
    /* Someone may have solved the lesson in this copy of the kit, and then it is no starter. */
    if (!sources_started(&sources) ||
        (!any_changed && (sources.missing || sources_read(lesson, starters).untouched)))
        return explain_absence(upload, lesson, only_these, any);
    return (struct picked){ANSWER_FOUND, "", picked.paths, sources.hash, true};
}

/* The number at which a list like <ol start="2"> starts. */
static int first_item(const char *tag)
{
    const char *start = strstr(format("%.*s", (int)strcspn(tag, ">"), tag), "start=\"");
    return start && isdigit((unsigned char)start[7]) ? start[7] - '0' : 1;
}

/* An LMS wraps a text entry in a page. Only the words are wanted, and the numbers of a numbered
 * list, into which its editor turns a typed "1.". */
static const char *without_markup(const char *html)
{
    static const char *const entities[][2] = {{"&lt;", "<"},  {"&gt;", ">"},   {"&quot;", "\""},
                                              {"&#39;", "'"}, {"&nbsp;", " "}, {"&amp;", "&"}};
    const char *body = strcasestr(html, "<body");
    char *words = allocate(strlen(html) + 1, 1), *end = words;
    int depth = 0, item = -1; /* of lists; and of the outermost, or -1 if that has no numbers */
    for (const char *at = body ? body : html; *at; at++) {
        if (*at != '<' || !strchr(at, '>')) {
            *end++ = *at;
            continue;
        }
        const char *tag = lower_case(format("%.*s", (int)strcspn(at + 1, " \n>"), at + 1));
        if (has_word("ol ul", tag) && depth++ == 0)
            item = equal(tag, "ol") ? first_item(at) - 1 : -1;
        depth -= has_word("/ol /ul", tag) && depth > 0;
        if (equal(tag, "li") && depth == 1 && item >= 0 && item < 9)
            end += sprintf(end, "\n%d. ", ++item); /* no longer than the tag */
        if (has_word("/p /pre br br/ /li /div /h1 /h2 /h3 /h4 /h5", tag))
            *end++ = '\n';
        at = strchr(at, '>');
    }
    const char *text = words;
    for (size_t i = 0; i < COUNT_OF(entities); i++)
        text = replace_all(text, entities[i][0], entities[i][1]);
    return text;
}

const char *pick_prose(const struct sent_file *file)
{
    enum { MOST_BYTES = 20000 };
    const char *problem, *text = source_read(file->stored.text, &problem);
    if (!text)
        return format("[The file %s.]", problem);
    const char *start = format("%.*s", MOST_BYTES, text);
    return format("%s%s", trimmed(strstr(file->meant.text, ".htm") ? without_markup(start) : start),
                  strlen(text) > MOST_BYTES ? " [cut short here: the rest is in the download]"
                                            : "");
}

bool holds_code_or_link(const char *text)
{
    static struct pattern link = {
        .text = "://|www\\.|\\.(com|org|net|edu|io)/|[a-z0-9]\\.[a-z]{2,}/[a-z0-9~]|"
                "@[a-z0-9.-]+:[a-z0-9~/]|[a-z0-9]\\.git($|[^a-z])"};
    return strchr(text, '{') || pattern_find(&link, text, &(struct match){0});
}

/* The lessons that have a file of that name. Only their numbers and folders are kept. */
static const struct list *lessons_with(const char *name)
{
    static struct index by_file;
    for (const struct lesson *const *each = by_file.root ? NULL : lessons_all(); each && *each;
         each++) {
        struct lesson *lesson = lasting(sizeof *lesson);
        *lesson = (struct lesson){.number = (*each)->number, .folder = keep((*each)->folder).text};
        const struct words names = words_of((*each)->files);
        for (size_t i = 0; i < names.count; i++)
            list_add(index_at(&by_file, names.items[i]), lesson);
    }
    return index_at(&by_file, name);
}

/* Whether a file has work under the name of a lesson that is not expected. Beside an answer, one of
 * an earlier lesson is only left over from that. */
static bool may_be_misnamed(const struct sent_file *file, const struct lesson *lesson,
                            bool has_answer, const bool *expected)
{
    bool may = false;
    const struct lesson *other;
    EACH(other, *lessons_with(file->meant.text)) {
        if (!expected || !file->stored.text || expected[other->number] ||
            has_no_work(file, starter_text(other, file->meant.text)))
            return false;
        may |= !has_answer || other->number > lesson->number;
    }
    return may;
}

const char *unused_code(const struct upload *upload, const struct lesson *lesson, bool has_answer,
                        const bool *expected)
{
    if (upload->sender->lms == &SINGLE) /* a hosted grader shows them the verdict at once */
        return NULL;
    const struct sent_file *file;
    EACH(file, upload->files) {
        const int folder = lesson_number(base_name(folder_of(file->path.text)));
        if ((folder == 0 || folder == lesson->number) &&
            (file->kind == FILE_ANSWER ? may_be_misnamed(file, lesson, has_answer, expected)
                                       : may_be_answer(file, lesson, has_answer)))
            return file->path.text;
    }
    EACH(file, upload->misplaced)
        if (has_word(lesson->files, file->meant.text) &&
            !has_no_work(file, starter_text(lesson, file->meant.text)))
            return file->path.text;
    const struct piece *piece;
    EACH(piece, upload->pieces)
        if (piece->damaged.text)
            return "a file that is missing or can't be read";
    return upload->has_code_in_comment ? "a comment or a text entry" : NULL;
}
