/* The product of two matrices of floats. Nearly all cases hold multiples of a power of two, with so
 * few digits that every partial sum is exact in a float. Every order of summation then gives the
 * same result. */
#include "matmul/product.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST = 12000, LARGEST_NAMED = 4096, EXACT_UP_TO = 1 << 24 };

#define NARROW_HINT "Every value has to stay a float: not an integer, and not a shorter type."

static const fk_domain domain = {
    {{"m", 1, LONGEST}, {"n", 1, LONGEST}, {"k", 1, LONGEST}},
    .most_bytes = 40e6,
    .value_bytes = sizeof(float),
    .values = {
        [WHOLE] = {"small whole numbers", NULL},
        [MANY_ZEROS] =
            {"values that are mostly 0",
             "A term that is 0 may be skipped, but its sum still has to be started and stored."},
        [ROUNDED] = {"real numbers", NARROW_HINT},
        [FINE_B] = {"fractions with many digits in b", NARROW_HINT},
        [FINE_A] = {"fractions with many digits in a", NARROW_HINT}}};

struct shape {
    int m, n, k;
    enum values values;
};

/* The most units in a value of a (0) or b (1). The two times k stay within 2^24. */
static unsigned largest_of(const fk_case *c, int input)
{
    const unsigned room = EXACT_UP_TO / (unsigned)c->dims[K];
    if (c->dims[VALUES] <= MANY_ZEROS)
        return input == 0 ? 100 : 8;
    if (c->dims[VALUES] != (input == 0 ? FINE_A : FINE_B))
        return 2;
    return room / 2 < INT16_MAX ? room / 2 : INT16_MAX;
}

static void set_size(fk_case *c, struct shape shape, int calls)
{
    const size_t m = (size_t)shape.m, n = (size_t)shape.n, k = (size_t)shape.k;
    memcpy(c->dims, (int[]){shape.m, shape.n, shape.k, calls, (int)shape.values}, 5 * sizeof(int));
    for (int input = 0; input < 2; input++)
        c->reals[input] = shape.values <= MANY_ZEROS ? 1 : largest_of(c, input) == 2 ? 0.5 : 0x1p-8;
    c->input_bytes[0] = m * k * sizeof(float);
    c->input_bytes[1] = k * n * sizeof(float);
    c->output_bytes = m * n * sizeof(float);
    c->flops = 2.0 * (double)(m * n * k) * calls;
    c->bytes = (double)(c->input_bytes[0] + c->input_bytes[1] + c->output_bytes) * calls;
    c->label = fk_text("the sizes m = %d, n = %d and k = %d", shape.m, shape.n, shape.k);
}

static bool choose(fk_case *c, const struct shape *shapes, size_t count)
{
    if ((size_t)c->index < count)
        set_size(c, shapes[c->index], 1);
    return (size_t)c->index < count;
}

#define CHOOSE(c, shapes) choose(c, shapes, sizeof(shapes) / sizeof *(shapes))

/* The first is square and the second oblong, and the usual tiles divide both. The long thin ones
 * cross the blocks of each dimension at little cost. */
static bool small_case(fk_case *c)
{
    static const struct shape tiny[] = {{5, 7, 35, WHOLE}};
    static const struct shape for_races[] = {
        {37, 45, 9, WHOLE}, {400, 9, 3, WHOLE}, {3, 1100, 2, WHOLE}, {13, 5, 600, WHOLE}};
    static const struct shape small[] = {
        {192, 192, 192, WHOLE}, {96, 256, 128, WHOLE},   {67, 45, 33, WHOLE},
        {1, 1, 1, WHOLE},       {1, 70, 3, WHOLE},       {70, 1, 3, WHOLE},
        {3, 5, 1, WHOLE},       {13, 37, 1100, WHOLE},   {7, 2100, 9, WHOLE},
        {1100, 5, 7, WHOLE},    {131, 133, 24, ROUNDED}, {128, 128, 16, ROUNDED},
        {29, 530, 270, WHOLE},  {50, 70, 50, MANY_ZEROS}};
    if (c->kind == FK_TINY)
        return CHOOSE(c, tiny);
    return c->for_races ? CHOOSE(c, for_races) : CHOOSE(c, small);
}

static void sized_case(fk_case *c)
{
    set_size(c, (struct shape){c->dims[M], c->dims[N], c->dims[K], (enum values)c->values}, 1);
}

/* On a CPU, b is too large for a core's own caches, and yet the plain loop ends in a second or so.
 */
static void timed_case(fk_case *c)
{
    enum { MOST_ROWS = 2304, MOST_SCALED_ROWS = LONGEST / 96 * 96 };
    const enum values values = c->index % 2 ? FINE_B : FINE_A;
    const int rows = (int)fmin(c->scale * fmin(96 * (c->units + 2), MOST_ROWS), MOST_SCALED_ROWS);
    set_size(c,
             c->on_gpu      ? (struct shape){2048, 2048, 2048, values}
             : c->on_device ? (struct shape){512, 512, 128, values}
                            : (struct shape){rows, 768, 768, values},
             1);
}

/* The name is the side of square matrices. On a CPU, small ones are multiplied several times. */
static bool named_case(fk_case *c, const char *name)
{
    const long side = name ? strtol(name, NULL, 10) : 0;
    if (side < 1 || side > LARGEST_NAMED)
        return false;
    const int calls = c->on_device || side > 1024 ? 1 : 4;
    set_size(c, (struct shape){(int)side, (int)side, (int)side, WHOLE}, calls);
    return true;
}

/* No value is 0, so every term of every sum counts. */
static void fill_multiples(float *values, size_t count, unsigned largest, float unit,
                           fk_random *random)
{
    uint64_t bits = 0;
    for (size_t i = 0; i < count; i++, bits >>= 16) {
        if (i % 4 == 0)
            bits = fk_random_bits(random);
        const int size = 1 + (int)((bits & 0x7fff) * largest >> 15);
        values[i] = unit * (float)(size * (1 - (int)(bits >> 14 & 2)));
    }
}

static void fill(fk_case *c)
{
    for (int input = 0; input < 2; input++) {
        float *values = c->input[input];
        const size_t count = c->input_bytes[input] / sizeof *values;
        fill_multiples(values, count, largest_of(c, input), (float)c->reals[input], c->random);
        const size_t row = (size_t)c->dims[input ? N : K];
        for (size_t i = 0; i < count && c->dims[VALUES] == MANY_ZEROS; i++)
            values[i] = i / row / 16 % 3 == 1 || fk_random_int(c->random, 0, 2) ? 0 : values[i];
        for (size_t i = 0; i < count && c->dims[VALUES] == ROUNDED; i++)
            values[i] = (float)fk_random_real(c->random, -1, 1);
    }
}

/* Scalar code, with the loops in the order that goes along rows. */
static void plain(const fk_case *c)
{
    const struct product given = product_of(c);
    for (int call = 0; call < c->dims[CALLS]; call++) {
        float *row = memset(c->output, 0, c->output_bytes);
        for (size_t i = 0; i < given.m; i++, row += given.n) {
            for (size_t p = 0; p < given.k; p++) {
                const float factor = given.a[i * given.k + p], *from = given.b + p * given.n;
                for (size_t j = 0; j < given.n; j++)
                    row[j] += factor * from[j];
            }
        }
    }
}

/* Each row of the product reads all of b, so a few rows go at the rate of all. */
static void shorten(fk_case *c)
{
    const struct product whole = product_of(c);
    const size_t rows = 1 + (16 << 20) / (whole.n * whole.k);
    if (rows < whole.m)
        set_size(c, (struct shape){(int)rows, (int)whole.n, (int)whole.k, WHOLE}, 1);
}

FK_PROBLEM(.small_case = small_case, .timed_case = timed_case, .named_case = named_case,
           .fill = fill, .verify = matmul_verify, .plain = plain, .shorten = shorten,
           .domain = &domain, .sized_case = sized_case);
