#include "common/text.h"

#include <ctype.h>
#include <errno.h>
#include <iconv.h>
#include <locale.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

struct block {
    struct block *next;
    max_align_t data[];
};

static struct block *blocks;

static _Noreturn void out_of_memory(void)
{
    fputs("flopkit: out of memory\n", stderr);
    exit(EXIT_USAGE);
}

void *allocate(size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2)
        out_of_memory();
    struct block *block = calloc(1, sizeof *block + bytes);
    if (!block)
        out_of_memory();
    block->next = blocks;
    blocks = block;
    return block->data;
}

const struct block *pool_mark(void)
{
    return blocks;
}

void pool_release(const struct block *mark)
{
    while (blocks != mark) {
        struct block *next = blocks->next;
        free(blocks);
        blocks = next;
    }
}

char *format_list(const char *pattern, va_list arguments)
{
    char *made;
    const int length = vasprintf(&made, pattern, arguments);
    if (length < 0)
        out_of_memory();
    char *kept = memcpy(allocate((size_t)length + 1, 1), made, (size_t)length);
    free(made);
    return kept;
}

char *format(const char *pattern, ...)
{
    va_list arguments;
    va_start(arguments, pattern);
    char *text = format_list(pattern, arguments);
    va_end(arguments);
    return text;
}

void die(const char *pattern, ...)
{
    va_list arguments;
    va_start(arguments, pattern);
    const char *text = format_list(pattern, arguments);
    va_end(arguments);
    fprintf(stderr, "flopkit: %s\n", one_line(text));
    exit(EXIT_USAGE);
}

/* Marks that reverse the direction of text can make a line read as another. */
static bool is_shown(wchar_t c)
{
    const bool reverses = (c >= 0x202a && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
    return c == '\n' || c == '\t' || (iswprint((wint_t)c) && !reverses);
}

const char *decoded(const char *bytes, size_t *size)
{
    if (starts_with(bytes, "\xef\xbb\xbf")) {
        *size -= 3;
        return bytes + 3;
    }
    if (!starts_with(bytes, "\xff\xfe") && !starts_with(bytes, "\xfe\xff"))
        return bytes;
    size_t left = *size, room = 2 * *size;
    char *text = allocate(room + 1, 1), *from = (char *)bytes, *to = text;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1)
        return bytes;
    const bool converted = iconv(converter, &from, &left, &to, &room) != (size_t)-1;
    iconv_close(converter);
    *size = converted ? (size_t)(to - text) : *size;
    return converted ? text : bytes;
}

const char *printable(const char *bytes)
{
    static locale_t utf8;
    if (!utf8)
        utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    locale_t before = uselocale(utf8);
    size_t left = strlen(bytes);
    char *text = allocate(3 * left + 1, 1), *end = text;
    while (left > 0) {
        wchar_t c;
        mbstate_t state = {0};
        size_t length = mbrtowc(&c, bytes, left, &state);
        const bool valid = length <= left;
        if (!valid)
            length = 1;
        if (valid && is_shown(c))
            end = mempcpy(end, bytes, length);
        else if (!valid || c != '\r')
            end = stpcpy(end, "\xef\xbf\xbd");
        bytes += length;
        left -= length;
    }
    uselocale(before);
    return text;
}

const char *one_line(const char *bytes)
{
    return replace_all(replace_all(printable(bytes), "\n", " "), "\t", " ");
}

const char *trimmed(const char *text)
{
    static const char blanks[] = " \t\r\n";
    text = replace_all(text, "\xc2\xa0", " "); /* a no-break space */
    text += strspn(text, blanks);
    size_t length = strlen(text);
    while (length > 0 && strchr(blanks, text[length - 1]))
        length--;
    return format("%.*s", (int)length, text);
}

const char *lower_case(const char *text)
{
    char *lower = format("%s", text);
    for (char *at = lower; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return lower;
}

bool equal(const char *a, const char *b)
{
    return a && b && strcmp(a, b) == 0;
}

bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool ends_with(const char *text, const char *suffix)
{
    return strlen(text) >= strlen(suffix) && equal(text + strlen(text) - strlen(suffix), suffix);
}

const char *replace_all(const char *text, const char *old, const char *new_text)
{
    size_t hits = 0;
    for (const char *at = text; (at = strstr(at, old)); at += strlen(old))
        hits++;
    if (hits == 0)
        return text;
    char *result = allocate(strlen(text) + hits * strlen(new_text) + 1, 1), *end = result;
    for (const char *at; (at = strstr(text, old)); text = at + strlen(old))
        end = stpcpy(mempcpy(end, text, (size_t)(at - text)), new_text);
    stpcpy(end, text);
    return result;
}

const char *line_with(const char *text, const char *needle)
{
    const char *start = strstr(text, needle);
    if (!start)
        return NULL;
    while (start > text && start[-1] != '\n')
        start--;
    return format("%.*s", (int)strcspn(start, "\n"), start);
}

bool parse_whole(const char *text, long long least, long long most, long long *value)
{
    char *rest;
    errno = 0;
    *value = strtoll(text, &rest, 10);
    return isdigit((unsigned char)*text) && !*rest && !errno && *value >= least && *value <= most;
}

void words_add(struct words *list, const char *word)
{
    if (!list->items || list->count + 2 > list->room) {
        list->room = 2 * list->room + 16;
        const char **items = allocate(list->room, sizeof *items);
        for (size_t i = 0; list->items && i < list->count; i++)
            items[i] = list->items[i];
        list->items = items;
    }
    list->items[list->count++] = word;
}

void words_add_all(struct words *list, const char *text)
{
    char *rest = format("%s", text);
    for (const char *word; (word = strsep(&rest, " \t\n"));)
        if (*word)
            words_add(list, word);
}

static int in_order(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

void words_sort(struct words *list)
{
    if (list->count > 0)
        qsort(list->items, list->count, sizeof *list->items, in_order);
}

struct words words_of(const char *text)
{
    struct words list = {0};
    words_add_all(&list, text);
    return list;
}

struct words split(const char *text, char separator)
{
    const char separators[] = {separator, '\0'};
    struct words list = {0};
    char *rest = format("%s", text);
    while (rest)
        words_add(&list, strsep(&rest, separators));
    return list;
}

bool has_word(const char *text, const char *word)
{
    const size_t length = strlen(word);
    for (const char *at = text; length && (at = strstr(at, word)); at++)
        if ((at == text || isspace((unsigned char)at[-1])) &&
            (!at[length] || isspace((unsigned char)at[length])))
            return true;
    return false;
}

int word_index(const char *text, const char *word)
{
    const struct words words = words_of(text);
    for (size_t i = 0; i < words.count; i++)
        if (equal(words.items[i], word))
            return (int)i;
    return -1;
}

bool starts_with_any(const char *text, const char *const *prefixes)
{
    for (; *prefixes; prefixes++)
        if (starts_with(text, *prefixes))
            return true;
    return false;
}
