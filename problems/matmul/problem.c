/* The product of two matrices of floats. Nearly all cases hold whole numbers that are small enough
 * for every partial sum to be exact in a float, so every order of summation gives the same result.
 */
#include "matmul/product.h"

#include <stdlib.h>
#include <string.h>

/* No sum can pass 2^24, since LONGEST * LARGEST_A * LARGEST_B is below it. */
enum { LONGEST = 4096, LARGEST_A = 511, LARGEST_B = 8 };

struct shape {
    int m, n, k;
    bool fractions;
};

static void set_size(fk_case *c, struct shape shape, int calls)
{
    const size_t m = (size_t)shape.m, n = (size_t)shape.n, k = (size_t)shape.k;
    memcpy(c->dims, (int[]){shape.m, shape.n, shape.k, calls, shape.fractions}, 5 * sizeof(int));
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
    static const struct shape tiny[] = {{5, 7, 35, false}};
    static const struct shape for_races[] = {
        {37, 45, 9, false}, {400, 9, 3, false}, {3, 1100, 2, false}, {13, 5, 600, false}};
    static const struct shape small[] = {
        {192, 192, 192, false}, {96, 256, 128, false}, {67, 45, 33, false},  {1, 1, 1, false},
        {1, 70, 3, false},      {70, 1, 3, false},     {3, 5, 1, false},     {13, 37, 1100, false},
        {7, 2100, 9, false},    {1100, 5, 7, false},   {131, 133, 24, true}, {128, 128, 16, true},
        {29, 530, 270, false}};
    if (c->kind == FK_TINY)
        return CHOOSE(c, tiny);
    if (c->for_races)
        return CHOOSE(c, for_races);
    if (CHOOSE(c, small))
        return true;
    struct shape shape = {0};
    shape.m = fk_random_int(c->random, 1, 150);
    shape.n = fk_random_int(c->random, 1, 150);
    shape.k = fk_random_int(c->random, 1, 100);
    set_size(c, shape, 1);
    return (size_t)c->index < sizeof small / sizeof *small + 2;
}

/* On a CPU, b is too large for a core's own caches, and yet the plain loop ends in a second or so.
 */
static void timed_case(fk_case *c)
{
    enum { MOST_ROWS = 2304 };
    const int rows = 96 * (c->units + 2);
    if (c->on_gpu)
        set_size(c, (struct shape){2048, 2048, 2048, false}, 1);
    else if (c->on_device)
        set_size(c, (struct shape){512, 512, 128, false}, 1);
    else
        set_size(c,
                 (struct shape){c->scale * (rows < MOST_ROWS ? rows : MOST_ROWS), 768, 768, false},
                 1);
}

/* The name is the side of square matrices. On a CPU, small ones are multiplied several times. */
static bool named_case(fk_case *c, const char *name)
{
    const long side = name ? strtol(name, NULL, 10) : 0;
    if (side < 1 || side > LONGEST)
        return false;
    const int calls = c->on_device || side > 1024 ? 1 : 4;
    set_size(c, (struct shape){(int)side, (int)side, (int)side, false}, calls);
    return true;
}

/* No value is 0, so every term of every sum counts. */
static void fill_whole(float *values, size_t count, unsigned largest, fk_random *random)
{
    uint64_t bits = 0;
    for (size_t i = 0; i < count; i++, bits >>= 16) {
        if (i % 4 == 0)
            bits = fk_random_bits(random);
        const int size = 1 + (int)((bits & 0x7fff) * largest >> 15);
        values[i] = (float)(size * (1 - (int)(bits >> 14 & 2)));
    }
}

static void fill(fk_case *c)
{
    for (int input = 0; input < 2; input++) {
        float *values = c->input[input];
        const size_t count = c->input_bytes[input] / sizeof *values;
        fill_whole(values, count, input == 0 ? LARGEST_A : LARGEST_B, c->random);
        for (size_t i = 0; i < count && c->dims[FRACTIONS]; i++)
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
        set_size(c, (struct shape){(int)rows, (int)whole.n, (int)whole.k, false}, 1);
}

FK_PROBLEM(.small_case = small_case, .timed_case = timed_case, .named_case = named_case,
           .fill = fill, .verify = matmul_verify, .plain = plain, .shorten = shorten);
