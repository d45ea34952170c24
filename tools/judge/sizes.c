#include "judge/sizes.h"

#include "judge/domain.h"
#include "judge/solving.h"
#include "lesson/bare_code.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { EVERY_SIZE_UP_TO = 49, MOST_CONSTANTS = 8 };
/* Beyond this a threshold is crossed by the cases at the limits, and a case takes too long here. */
enum { LARGEST_CONSTANT = 300000 };
enum { QUICK_CONSTANT = 10000 }; /* a larger one gets only two cases for each size */

/* Reads a number such as `4096u`, `1e5`, `3*1024` or `1<<16` from code without blanks. */
static double read_number(const char **at)
{
    double value = 1;
    for (bool is_shift = false;; is_shift = **at == '<', *at += is_shift ? 2 : 1) {
        char *end;
        const double factor = strtod(*at, &end);
        value *= is_shift ? exp2(factor) : factor;
        *at = end + strspn(end, "uUlL");
        if (!(starts_with(*at, "*") && isdigit((unsigned char)(*at)[1])) &&
            !(starts_with(*at, "<<") && isdigit((unsigned char)(*at)[2])))
            return value;
    }
}

static bool is_among(const int *list, double value)
{
    while (*list && *list != value)
        list++;
    return *list;
}

/* The first few whole numbers in the code that could be sizes. They only choose cases, so one that
 * means something else does no harm. */
static const int *constants_in_code(const struct trial *trial)
{
    int *constants = allocate(MOST_CONSTANTS + 1, sizeof *constants), count = 0;
    const char *at = bare_code_of_all(&trial->space.sources);
    while (*at && count < MOST_CONSTANTS) {
        if (!isdigit((unsigned char)*at)) {
            const bool is_name = isalpha((unsigned char)*at) || *at == '_' || *at == '.';
            for (at++; is_name && (isalnum((unsigned char)*at) || *at == '_');)
                at++;
            continue;
        }
        const double value = read_number(&at);
        if (*at != 'f' && value >= (double)EVERY_SIZE_UP_TO && value <= (double)LARGEST_CONSTANT &&
            value == floor(value) && !is_among(constants, value))
            constants[count++] = (int)value;
    }
    return constants;
}

const int *sizes_past_constants(const struct trial *trial)
{
    const int *constants = constants_in_code(trial);
    int *sizes = allocate(MOST_CONSTANTS + 2, sizeof *sizes);
    sizes[0] = EVERY_SIZE_UP_TO + 18;
    for (int i = 0; constants[i]; i++)
        sizes[i + 1] = constants[i] + 1;
    return sizes;
}

struct fault solve_listed_sizes(struct trial *trial, const struct entry *entry, const int *sizes,
                                int *count)
{
    struct series *series = series_new(trial, entry->variant, FK_LIMIT, "listed sizes");
    series->listed.sizes = sizes;
    for (fk_case *c; (c = series_next(series)); ++*count)
        TRY(student_solve(trial, c));
    return NO_FAULT;
}

struct fault solve_likely_sizes(struct trial *trial, const struct entry *entry, int *count)
{
    /* Code with an array of a fixed size, and another path for larger inputs, breaks just here. */
    static const int round_sizes[] = {127,  128,  255,  256,  511,  512,  1000, 1023,
                                      1024, 2000, 2047, 2048, 4095, 4096, 8192, 0};
    if (!trial->lesson->problem->domain || trial->on_device || trial->emulated)
        return NO_FAULT;
    TRY(student_start_sanitized(trial, entry, 0));
    if (!trial->session)
        return NO_FAULT;
    int small[EVERY_SIZE_UP_TO + 1] = {0};
    for (int i = 0; i < EVERY_SIZE_UP_TO; i++)
        small[i] = i + 1;
    TRY(solve_listed_sizes(trial, entry, small, count));
    TRY(solve_listed_sizes(trial, entry, round_sizes, count));
    for (const int *own = constants_in_code(trial); *own; own++) {
        const int beside[] = {*own, *own + 1, *own - 1, *own + 2, 2 * *own + 1};
        int sizes[COUNT_OF(beside) + 1] = {0}, listed = 0;
        for (size_t i = 0; i < (*own > QUICK_CONSTANT ? 2 : COUNT_OF(beside)); i++)
            if (!is_among(round_sizes, beside[i]))
                sizes[listed++] = beside[i];
        TRY(solve_listed_sizes(trial, entry, sizes, count));
    }
    return student_close(trial);
}
