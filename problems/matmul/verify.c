/* Checks every value of a product without computing it, and names the usual mistakes. */
#include "matmul/product.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_WITNESSES = 12 };

/* Freivalds's check: if c is ab, then c r is a (b r) for every vector r. That takes three products
 * of a matrix and a vector, in whole numbers that wrap round at 2^64. With a secret r, a wrong row
 * gets through less than once in 2^39 times. Returns the first wrong row, or m. */
static size_t first_wrong_row(const struct product *x, fk_random *random)
{
    uint64_t *r = calloc(x->n + x->k, sizeof *r), *br = r + x->n;
    if (!r)
        return 0;
    for (size_t j = 0; j < x->n; j++)
        r[j] = fk_random_bits(random);
    for (size_t p = 0; p < x->k; p++) {
        uint64_t sum = 0;
        for (size_t j = 0; j < x->n; j++)
            sum += (uint64_t)(int64_t)x->b[p * x->n + j] * r[j];
        br[p] = sum;
    }
    size_t i = 0;
    for (; i < x->m; i++) {
        uint64_t difference = 0;
        bool whole = true;
        for (size_t j = 0; j < x->n; j++) {
            const float value = x->c[i * x->n + j];
            const int64_t number = fabsf(value) <= 0x1p24f ? (int64_t)value : 0;
            whole &= (float)number == value;
            difference += (uint64_t)number * r[j];
        }
        for (size_t p = 0; p < x->k; p++)
            difference -= (uint64_t)(int64_t)x->a[i * x->k + p] * br[p];
        if (!whole || difference != 0)
            break;
    }
    free(r);
    return i;
}

/* The terms from `first` up to `end` of the sum for c[at]. */
static double partial_sum(const struct product *x, size_t at, size_t first, size_t end)
{
    double sum = 0;
    for (size_t p = first; p < end; p++)
        sum += (double)x->a[at / x->n * x->k + p] * x->b[p * x->n + at % x->n];
    return sum;
}

/* In any order of summation, a term is rounded at most k times, each time by half of FLT_EPSILON.
 */
static double allowed_error(const struct product *x, size_t at)
{
    double sizes = 0;
    for (size_t p = 0; p < x->k; p++)
        sizes += fabs(partial_sum(x, at, p, p + 1));
    return (double)(x->k + 1) * FLT_EPSILON / 2 * sizes;
}

/* Some wrong values, for a mistake to be recognised in. */
struct witnesses {
    size_t at[MOST_WITNESSES];
    int count;
};

static struct witnesses find_witnesses(const struct product *x, size_t first_row, bool fractions)
{
    struct witnesses found = {0};
    const size_t end_row = fractions || first_row + 32 > x->m ? x->m : first_row + 32;
    for (size_t at = first_row * x->n; at < end_row * x->n && found.count < MOST_WITNESSES; at++)
        if (!(fabs(x->c[at] - partial_sum(x, at, 0, x->k)) <=
              (fractions ? allowed_error(x, at) : 0)))
            found.at[found.count++] = at;
    return found;
}

static bool all_are_partial_sums(const struct product *x, const struct witnesses *wrong,
                                 size_t first, size_t end)
{
    for (int i = 0; i < wrong->count; i++)
        if (x->c[wrong->at[i]] != partial_sum(x, wrong->at[i], first, end))
            return false;
    return true;
}

static const char *missing_terms(const struct product *x, const struct witnesses *wrong)
{
    if (all_are_partial_sums(x, wrong, 0, 0))
        return "Part of c is 0: it was cleared, and nothing was added to it. The sizes need not be "
               "multiples of your tiles, or of the number of threads, so check the last rows and "
               "columns, and a small k.";
    for (size_t cut = 1; cut < x->k; cut++) {
        if (all_are_partial_sums(x, wrong, 0, cut))
            return fk_text("The sums stop after %zu of their %zu terms. k need not be a multiple "
                           "of your step, so the last stretch of it is shorter.",
                           cut, x->k);
        if (all_are_partial_sums(x, wrong, cut, x->k))
            return fk_text("The sums hold only the last %zu of their %zu terms. Each stretch of k "
                           "has to add to what the earlier ones left, and not replace it.",
                           x->k - cut, x->k);
    }
    return NULL;
}

/* Whether the wrong values are those of the product with a, b or c read column by column. */
static bool is_transposed(const struct product *x, const struct witnesses *wrong, char matrix)
{
    for (int w = 0; w < wrong->count; w++) {
        const size_t at = wrong->at[w];
        const size_t i = matrix == 'c' ? at % x->m : at / x->n;
        const size_t j = matrix == 'c' ? at / x->m : at % x->n;
        double sum = 0;
        for (size_t p = 0; p < x->k; p++)
            sum += (double)x->a[matrix == 'a' ? p * x->m + i : i * x->k + p] *
                   x->b[matrix == 'b' ? j * x->k + p : p * x->n + j];
        if (x->c[at] != sum)
            return false;
    }
    return true;
}

static bool is_poison(const float *value)
{
    uint32_t bits;
    memcpy(&bits, value, sizeof bits);
    return bits == FK_POISON;
}

/* The poison is so large that adding a sum to it changes nothing. */
static const char *cause_of(const fk_case *c, const struct witnesses *wrong)
{
    const struct product x = product_of(c);
    if (is_poison(&x.c[wrong->at[0]]) && wrong->at[0] == 0)
        return "c still holds the rubbish that it held before the call. Either nothing was "
               "written, or your code adds to c without first setting it to 0.";
    if (is_poison(&x.c[wrong->at[0]]) && c->on_device)
        return "Part of c was not written. Check that the grid covers n columns in dimension 0 and "
               "m rows in dimension 1, rounded up to whole tiles of the kernel's size.";
    if (is_poison(&x.c[wrong->at[0]]))
        return "Part of c still holds the rubbish that it held before the call: it was not "
               "written, or not cleared before it was added to. m and n need not be multiples of "
               "your tiles, so the tiles at the right and bottom edges are smaller. If you divide "
               "the rows among threads yourself, some thread has to take the remainder.";
    if (c->dims[FRACTIONS] && isfinite(x.c[wrong->at[0]]))
        return "Whole numbers were multiplied rightly, and these fractions are not. Every value "
               "has to stay a float: not an integer, and not a shorter type.";
    for (const char *matrix = "bac"; *matrix; matrix++)
        if (is_transposed(&x, wrong, *matrix))
            return fk_text("Your code takes %c's rows for its columns. All three matrices are "
                           "stored row by row: c[i * n + j], a[i * k + p] and b[p * n + j].",
                           *matrix);
    const char *missing = missing_terms(&x, wrong);
    if (!missing && c->kind == FK_SMALL && !c->for_races && c->index == 1)
        return "Square matrices were right, and these oblong ones are not. A row of a is k long, "
               "and a row of b or c is n long. Check too that a tile never reaches past an edge.";
    return missing;
}

bool matmul_verify(fk_case *c)
{
    const struct product x = product_of(c);
    const size_t row = c->dims[FRACTIONS] ? 0 : first_wrong_row(&x, c->random);
    const struct witnesses wrong = find_witnesses(&x, row, c->dims[FRACTIONS]);
    if (wrong.count == 0)
        return row == x.m || c->dims[FRACTIONS] || fk_wrong(c, "The judge is out of memory.");
    const size_t at = wrong.at[0];
    c->cause = cause_of(c, &wrong);
    c->wrong_end = (at + 1) * sizeof(float);
    return fk_wrong(c,
                    "With %s, the first wrong value is in row %zu and column %zu of c. It is %.9g, "
                    "and should be %.9g.",
                    c->label, at / x.n, at % x.n, x.c[at], partial_sum(&x, at, 0, x.k));
}
