/* The product of two bf16 matrices, in floats. Most cases hold multiples of a power of two with so
 * few digits that every partial sum is exact, so the result has to be exact too. On real numbers,
 * each product is exact and each of the k additions is off by at most 2^-24 of the sum of the
 * terms' sizes. */
#include "tiles/product.h"

#include "common/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { M, N, K, CALLS, VALUES }; /* a case's dims */
enum values { WHOLE, MANY_ZEROS, FRACTIONS, FINE_B, FINE_A };
enum { LONGEST = 4096, REALS_CHECKED = 400 };

#define NARROW_HINT                                                                                \
    "Each value needs all of a bf16's digits and its whole range, and each sum all of a float's."

static const fk_domain domain = {
    {{"m", 1, LONGEST}, {"n", 1, LONGEST}, {"k", 1, LONGEST}},
    .most_bytes = 8.4e6,
    .most_flops = 3.6e8, /* enough for any two sizes to fill an array; the model is slow */
    .value_bytes = sizeof(uint16_t),
    .values = {
        [WHOLE] = {"small whole numbers", NULL},
        [MANY_ZEROS] =
            {"values that are mostly 0",
             "A term that is 0 may be skipped, but its sum still has to be started and stored."},
        [FRACTIONS] = {"real numbers", NARROW_HINT},
        [FINE_B] = {"very large values with many digits in b", NARROW_HINT},
        [FINE_A] = {"very large values with many digits in a", NARROW_HINT}}};

static const fk_setting settings[] = {{"side", 1024, 32, 2048, NULL}, {0}};

static void set_size(fk_case *c, int m, int n, int k, int calls, enum values values)
{
    memcpy(c->dims, (int[]){m, n, k, calls, (int)values}, 5 * sizeof(int));
    c->input_bytes[0] = (size_t)m * (size_t)k * sizeof(uint16_t);
    c->input_bytes[1] = (size_t)k * (size_t)n * sizeof(uint16_t);
    c->output_bytes = (size_t)m * (size_t)n * sizeof(float);
    c->flops = 2.0 * m * n * k * calls;
    c->bytes = (double)(c->input_bytes[0] + c->input_bytes[1] + c->output_bytes) * calls;
    c->label = fk_text("the sizes m = %d, n = %d and k = %d", m, n, k);
}

static bool small_case(fk_case *c)
{
    static const int cases[][4] = {
        {5, 7, 9, WHOLE},          {96, 96, 96, WHOLE},     {32, 64, 128, FINE_A},
        {67, 45, 33, WHOLE},       {1, 1, 1, WHOLE},        {1, 70, 3, FINE_B},
        {70, 1, 2, WHOLE},         {17, 33, 63, FRACTIONS}, {13, 37, 1101, FINE_A},
        {7, 1100, 9, WHOLE},       {600, 5, 7, FINE_B},     {33, 530, 531, WHOLE},
        {100, 70, 100, MANY_ZEROS}};
    if ((size_t)c->index >= (c->kind == FK_TINY ? 1 : COUNT_OF(cases)))
        return false;
    const int *each = cases[c->index];
    set_size(c, each[M], each[N], each[K], 1, (enum values)each[3]);
    return true;
}

static void sized_case(fk_case *c)
{
    set_size(c, c->dims[M], c->dims[N], c->dims[K], 1, (enum values)c->values);
}

static void timed_case(fk_case *c)
{
    const int side = (int)c->settings[0];
    set_size(c, side, side, side, c->scale, (enum values)(FRACTIONS + c->index % 3));
}

/* The name is the side of square matrices. */
static bool named_case(fk_case *c, const char *name)
{
    const long side = name ? strtol(name, NULL, 10) : 0;
    if (side >= 1 && side <= LONGEST)
        set_size(c, (int)side, (int)side, (int)side, side > 1024 ? 2 : 8, FINE_A);
    return side >= 1 && side <= LONGEST;
}

static void shorten(fk_case *c)
{
    if (c->dims[M] > 16)
        set_size(c, 16, c->dims[N], c->dims[K], 1, (enum values)c->dims[VALUES]);
}

static float widened(uint16_t narrow)
{
    const uint32_t bits = (uint32_t)narrow << 16;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* What the values of a (0) or b (1) are multiples of. */
static float unit_of(const fk_case *c, int input)
{
    return c->dims[VALUES] <= MANY_ZEROS                  ? 1
           : c->dims[VALUES] == (input ? FINE_B : FINE_A) ? 0x1p30f
                                                          : 0x1p-33f;
}

/* A fine value has up to 255 units and its partner 16, so 4096 terms stay below 2^24.
 */
static void fill(fk_case *c)
{
    for (int input = 0; input < 2; input++) {
        uint16_t *values = c->input[input];
        const float unit = unit_of(c, input);
        uint64_t drawn = 0;
        for (size_t i = 0; i < c->input_bytes[input] / sizeof *values; i++, drawn >>= 16) {
            drawn = i % 4 ? drawn : fk_random_bits(c->random);
            const float size = unit * (float)(1 + ((drawn & 0x7fff) * (unit > 1 ? 255 : 16) >> 15));
            uint32_t bits;
            memcpy(&bits, &size, sizeof bits);
            /* A real number has any digits, and a size from 1/128 to 2. */
            values[i] =
                (uint16_t)((drawn & 0x8000) |
                           (c->dims[VALUES] == FRACTIONS ? 0x3c00 | (drawn & 0x3ff) : bits >> 16));
            if (c->dims[VALUES] == MANY_ZEROS &&
                (i / (size_t)c->dims[input ? N : K] / 32 % 3 == 1 || drawn % 3))
                values[i] = 0;
        }
    }
}

void tiles_make_case(fk_case *c, int m, int n, int k)
{
    set_size(c, m, n, k, 1, WHOLE);
    for (int input = 0; input < 2; input++)
        c->input[input] = allocate(1, c->input_bytes[input]);
    fill(c);
}

struct sum {
    double value, size;
};

/* Of the terms from `first` up to `end`. */
static struct sum sum_terms(const fk_case *c, size_t row, size_t column, size_t first, size_t end)
{
    const uint16_t *a = (const uint16_t *)c->input[0] + row * (size_t)c->dims[K], *b = c->input[1];
    struct sum sum = {0};
    for (size_t p = first; p < end; p++) {
        const double term = (double)widened(a[p]) * widened(b[p * (size_t)c->dims[N] + column]);
        sum.value += term;
        sum.size += fabs(term);
    }
    return sum;
}

double tiles_value(const fk_case *c, int row, int column)
{
    return sum_terms(c, (size_t)row, (size_t)column, 0, (size_t)c->dims[K]).value;
}

static bool verify_value(fk_case *c, size_t row, size_t column)
{
    const size_t at = row * (size_t)c->dims[N] + column;
    const float got = ((const float *)c->output)[at];
    const struct sum sum = sum_terms(c, row, column, 0, (size_t)c->dims[K]);
    if (fk_note_error(c, got == sum.value ? 0 : 1e6 * fabs(got - sum.value) / sum.size,
                      c->dims[VALUES] == FRACTIONS ? 1e6 * 0x1p-24 * c->dims[K] : 0))
        return true;
    c->wrong_end = (at + 1) * sizeof got;
    return fk_wrong(c, "With %s, column %zu of row %zu is %.9g, and should be %.9g.", c->label,
                    column, row, got, sum.value);
}

/* Freivalds's test: c r has to be a (b r), for a vector r of random whole numbers. With r below
 * 2^16, those sums are exact in doubles. A row that differs is then checked value by value. */
static bool verify_exactly(fk_case *c)
{
    const size_t n = (size_t)c->dims[N], k = (size_t)c->dims[K];
    const uint16_t *a = c->input[0], *b = c->input[1];
    const float *out = c->output;
    double r[LONGEST], b_r[LONGEST] = {0};
    for (size_t j = 0; j < n; j++)
        r[j] = fk_random_int(c->random, 1, 65535);
    for (size_t p = 0; p < k; p++)
        for (size_t j = 0; j < n; j++)
            b_r[p] += widened(b[p * n + j]) * r[j];
    for (size_t i = 0; i < (size_t)c->dims[M]; i++) {
        double expected = 0, got = 0;
        for (size_t p = 0; p < k; p++)
            expected += widened(a[i * k + p]) * b_r[p];
        for (size_t j = 0; j < n; j++)
            got += out[i * n + j] * r[j];
        for (size_t j = 0; j < n && got != expected; j++)
            if (!verify_value(c, i, j))
                return false;
    }
    return true;
}

static bool verify(fk_case *c)
{
    if (c->dims[VALUES] != FRACTIONS)
        return verify_exactly(c);
    const int count = c->dims[M] * c->dims[N], step = 2 * (count / REALS_CHECKED) + 1;
    for (int at = 0, next = 0; at < count; at++) {
        if (at < next && at + 1 < count &&
            fabsf(((const float *)c->output)[at]) < 4 * (float)LONGEST)
            continue;
        if (!verify_value(c, (size_t)(at / c->dims[N]), (size_t)(at % c->dims[N])))
            return false;
        next = at + fk_random_int(c->random, 1, step);
    }
    return true;
}

/* Whether the values at the output's corners are the sums of just these terms. */
static bool has_only_terms(const fk_case *c, size_t first, size_t end)
{
    const size_t m = (size_t)c->dims[M], n = (size_t)c->dims[N];
    for (size_t corner = 0; corner < 4; corner++) {
        const size_t row = corner / 2 * (m - 1), column = corner % 2 * (n - 1);
        if (((const float *)c->output)[row * n + column] !=
            sum_terms(c, row, column, first, end).value)
            return false;
    }
    return m > 1 && n > 1;
}

/* Whether the first tile is what comes of loading b's own rows, 32 values at a time, as if they
 * held pairs. The first 32 terms then meet rows 0 to 15, and so on. */
static bool takes_b_unpaired(const fk_case *c)
{
    const size_t n = (size_t)c->dims[N], k = (size_t)c->dims[K];
    const uint16_t *a = c->input[0], *b = c->input[1];
    for (size_t j = 0; j < 8 && n >= 32 && k % 32 == 0; j++) {
        double by_block = 0, by_pair = 0;
        for (size_t p = 0; p < k; p++) {
            by_block +=
                (double)widened(a[p]) * widened(b[(p / 32 * 32 + p % 32 / 2) * n + 2 * j + p % 2]);
            by_pair += (double)widened(a[p]) * widened(b[p / 2 * 2 * n + 2 * j + p % 2]);
        }
        if (((const float *)c->output)[j] != by_block && ((const float *)c->output)[j] != by_pair)
            return false;
    }
    return n >= 32 && k % 32 == 0;
}

static void explain(fk_case *c)
{
    const size_t k = (size_t)c->dims[K];
    if (c->dims[VALUES] == FRACTIONS || has_only_terms(c, 0, k))
        return;
    if (takes_b_unpaired(c))
        c->cause = "The tiles of b are loaded from its rows as they are. Each four bytes have to "
                   "hold one column's values from two rows.";
    for (size_t block = 2; block < k && !c->cause; block *= 2) {
        if (k % block && has_only_terms(c, 0, k - k % block))
            c->cause = fk_text("The sums lack the last %zu of their %zu terms.", k % block, k);
        else if (has_only_terms(c, (k - 1) / block * block, k))
            c->cause = fk_text("The sums have only the last %zu of their %zu terms: each block of "
                               "k replaces the one before.",
                               (k - 1) % block + 1, k);
    }
    c->cause_is_sure = c->cause != NULL;
}

static void plain(const fk_case *c)
{
    const size_t n = (size_t)c->dims[N], k = (size_t)c->dims[K];
    const uint16_t *a = c->input[0], *b = c->input[1];
    for (int call = 0; call < c->dims[CALLS]; call++) {
        float *row = memset(c->output, 0, c->output_bytes);
        for (size_t i = 0; i < (size_t)c->dims[M]; i++, row += n)
            for (size_t p = 0; p < k; p++)
                for (size_t j = 0; j < n; j++)
                    row[j] += widened(a[i * k + p]) * widened(b[p * n + j]);
    }
}

FK_PROBLEM(.small_case = small_case, .timed_case = timed_case, .named_case = named_case,
           .fill = fill, .verify = verify, .explain = explain, .plain = plain, .shorten = shorten,
           .settings = settings, .domain = &domain, .sized_case = sized_case);
