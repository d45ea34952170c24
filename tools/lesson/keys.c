#include "lesson/keys.h"

#include <stdlib.h>

const struct key *key_named(const struct key *table, const char *name)
{
    while (table->name && !equal(table->name, name))
        table++;
    return table->name ? table : NULL;
}

void keys_clear(void *record, const struct key *table)
{
    for (; table->name; table++)
        if (table->type != KEY_CHOICE && table->type != KEY_NUMBER)
            *(const char **)((char *)record + table->offset) = "";
}

static double number_in(const struct key *key, const struct ini_line *line)
{
    char *rest;
    const double number = strtod(line->bare, &rest);
    if (rest == line->bare || *rest || !(number >= key->least && number <= key->most))
        die("%s: %s takes one number from %.10g to %.10g, with a point for decimals, not '%s'",
            line->place, key->name, key->least, key->most, line->bare);
    return number;
}

/* The value's words, with one blank between them. */
static const char *words_in(const struct key *key, const struct ini_line *line)
{
    const bool single = key->type != KEY_LIST;
    const char *value = single || key->choices ? lower_case(line->bare) : line->bare;
    const struct words words = words_of(replace_all(value, ",", " "));
    if (single && words.count > 1)
        die("%s: %s takes one word, not '%s'", line->place, key->name, line->bare);
    const char *joined = "";
    for (size_t i = 0; i < words.count; i++) {
        if (key->choices && !has_word(key->choices, words.items[i]))
            die("%s: %s takes one of '%s', not '%s'", line->place, key->name, key->choices,
                words.items[i]);
        joined = format("%s%s%s", joined, i ? " " : "", words.items[i]);
    }
    return joined;
}

void key_assign(void *record, const struct key *key, const struct ini_line *line)
{
    void *field = (char *)record + key->offset;
    if (key->type == KEY_NUMBER)
        *(double *)field = number_in(key, line);
    else if (key->type == KEY_CHOICE)
        *(int *)field = *line->bare ? word_index(key->choices, words_in(key, line)) : 0;
    else
        *(const char **)field = key->type == KEY_TEXT ? line->value : words_in(key, line);
}
