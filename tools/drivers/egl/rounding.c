#include "drivers/egl/rounding.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_NAMES = 256, MOST_DEPTH = 64 };

struct token {
    const char *start, *end;
};

struct rewriting {
    FILE *out;
    struct token names[MOST_NAMES]; /* of float variables and functions, in any scope */
    int name_count;
    int depth;                 /* of parentheses */
    bool is_call[MOST_DEPTH];  /* the parenthesis at that depth ends a call of such a function */
    bool in_list, is_constant; /* the statement declares floats; it declares constants */
    int list_depth;
};

static bool is_word_part(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

/* Passes over spaces, comments and the preprocessor's lines. */
static const char *skip_blanks(const char *at)
{
    for (;;) {
        if (isspace((unsigned char)*at)) {
            at++;
        } else if (*at == '#' || strncmp(at, "//", 2) == 0) {
            while (*at && (*at != '\n' || at[-1] == '\\'))
                at++;
        } else if (strncmp(at, "/*", 2) == 0 && strstr(at + 2, "*/")) {
            at = strstr(at + 2, "*/") + 2;
        } else {
            return at;
        }
    }
}

/* A word, an operator that assigns or compares, or any one other character. */
static struct token token_at(const char *at)
{
    const char *end = at = skip_blanks(at);
    while (is_word_part(*end))
        end++;
    if (end == at && *at)
        end += 1 + (strchr("+-*/=", at[0]) && (at[1] == '=' || (at[1] == at[0] && at[0] != '*')));
    return (struct token){at, end};
}

static bool are_equal(struct token a, struct token b)
{
    return a.end - a.start == b.end - b.start &&
           memcmp(a.start, b.start, (size_t)(a.end - a.start)) == 0;
}

static bool is_one_of(struct token token, const char *list)
{
    for (struct token item = token_at(list); *item.start; item = token_at(item.end))
        if (are_equal(token, item))
            return true;
    return false;
}

static bool is_float_type(struct token token)
{
    return is_one_of(token, "float vec2 vec3 vec4 mat2");
}

/* Notes the name, if the token is one that is being declared. Returns whether it is. */
static bool declares(struct rewriting *r, struct token before, struct token token)
{
    const struct token next = token_at(token.end);
    const bool continues = r->in_list && r->depth == r->list_depth && is_one_of(before, ",") &&
                           !is_word_part(*next.start);
    if (!is_word_part(*token.start) || !(is_float_type(before) || continues))
        return false;
    r->in_list = true;
    r->list_depth = r->depth;
    /* A constant may be needed in another constant, where no uniform can stand. */
    if (!r->is_constant && r->name_count < MOST_NAMES)
        r->names[r->name_count++] = token;
    return true;
}

static bool is_read_float(const struct rewriting *r, struct token before, struct token token)
{
    struct token next = token_at(token.end);
    while (is_one_of(next, "."))
        next = token_at(token_at(next.end).end);
    if (is_one_of(before, ". ++ -- int uint bool") || is_one_of(next, "= += -= *= /= ++ -- ["))
        return false;
    for (int i = 0; i < r->name_count; i++)
        if (are_equal(r->names[i], token))
            return true;
    return false;
}

static void write_token(struct rewriting *r, struct token before, struct token token)
{
    const bool is_read = !declares(r, before, token) && is_read_float(r, before, token);
    const bool is_called = is_read && is_one_of(token_at(token.end), "(");
    bool ends_value = is_read && !is_called;
    if (is_called)
        r->is_call[r->depth] = true;
    if (is_one_of(token, "(") && r->depth + 1 < MOST_DEPTH)
        r->depth++;
    if (is_one_of(token, ")") && r->depth > 0) {
        ends_value = r->is_call[--r->depth];
        r->is_call[r->depth] = false;
    }
    r->in_list &= !is_one_of(token, "; {") && r->depth >= r->list_depth;
    r->is_constant = (r->is_constant || is_one_of(token, "const")) && !is_one_of(token, "; {");
    fprintf(r->out, "%.*s%s%.*s%s", (int)(token.start - before.end), before.end, is_read ? "(" : "",
            (int)(token.end - token.start), token.start,
            ends_value ? " * " ROUNDING_UNIFORM " * " ROUNDING_UNIFORM ")" : "");
}

char *fk_shader_times_one(const char *source, const char *precision)
{
    char *text = NULL;
    size_t bytes;
    struct rewriting r = {.out = open_memstream(&text, &bytes)};
    if (!r.out)
        abort();
    const char *body = source + strcspn(source, "\n"); /* the first line has to be #version */
    fprintf(r.out, "%.*s\nuniform %s float " ROUNDING_UNIFORM ";", (int)(body - source), source,
            precision);
    struct token before = {body, body};
    for (struct token token; *(token = token_at(before.end)).start; before = token)
        write_token(&r, before, token);
    fputs(before.end, r.out);
    fclose(r.out);
    return text;
}
