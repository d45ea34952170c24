/* Strings and memory for short-lived programs: what these functions return lives until exit. */
#ifndef COMMON_TEXT_H
#define COMMON_TEXT_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define PRINTF_LIKE(place) __attribute__((format(printf, place, (place) + 1)))

/* The exit status for a fault in the call or in the kit. */
enum { EXIT_USAGE = 2 };

/* Prints one line, and exits with EXIT_USAGE. */
PRINTF_LIKE(1) _Noreturn void die(const char *pattern, ...);

/* Zeroed memory. */
__attribute__((returns_nonnull)) void *allocate(size_t count, size_t size);
/* For programs that run long: releasing a mark frees all that was handed out after it. */
const struct block *pool_mark(void);
void pool_release(const struct block *mark);

PRINTF_LIKE(1) __attribute__((returns_nonnull)) char *format(const char *pattern, ...);
__attribute__((returns_nonnull)) char *format_list(const char *pattern, va_list arguments);

/* Drops a byte-order mark, and turns UTF-16 that has one into UTF-8. Other bytes stay. */
const char *decoded(const char *bytes, size_t *size);

/* Makes any bytes safe to show: valid UTF-8, with no control characters but newline and tab. */
const char *printable(const char *bytes);

/* The same, with blanks for newlines and tabs too. */
const char *one_line(const char *bytes);
/* Without blanks at either end. */
const char *trimmed(const char *text);

const char *lower_case(const char *text); /* ASCII letters only */

bool equal(const char *a, const char *b);
bool starts_with(const char *text, const char *prefix);
/* The list ends in NULL. */
bool starts_with_any(const char *text, const char *const *prefixes);
bool ends_with(const char *text, const char *suffix);
const char *replace_all(const char *text, const char *old, const char *new_text);
/* The first line that holds `needle`, without its newline; NULL if there is none. */
const char *line_with(const char *text, const char *needle);
/* A whole decimal number from `least` to `most`. */
bool parse_whole(const char *text, long long least, long long most, long long *value);

/* A growing list. `items` ends with NULL once anything has been added. */
struct words {
    const char **items;
    size_t count, room;
};

void words_add(struct words *list, const char *word);
/* Adds each blank-separated word of `text`. */
void words_add_all(struct words *list, const char *text);
void words_sort(struct words *list);
struct words words_of(const char *text);
/* The fields between separators, empty ones included. */
struct words split(const char *text, char separator);
bool has_word(const char *text, const char *word);
/* The place of `word` among the words of `text`, from 0; -1 if it is not there. */
int word_index(const char *text, const char *word);

#endif
