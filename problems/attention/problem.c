/* Attention: each query's row of the output is a mean of the rows of v, weighted by the softmax of
 * the query's scores. No value in v is larger than 1.
 *
 * The bound for one query, in units of u = 2^-24:
 * - A score with t terms that are not 0 is off by at most (t + 8) A, where A is the largest sum of
 *   the sizes of any score's terms. The 8 allows for scaling it, and subtracting the maximum. That
 *   is also its weight's relative error, which counts twice: above the line and below it.
 * - An exp is allowed 20, which also counts twice.
 * - An addition is off by no more than 1, and no more than its term. So the two sums are each off
 * by at most the number of keys, where a key whose weight is below u counts only in part.
 * - An online softmax scales both sums by another exp at each new maximum. Keys come in a random
 *   order, so more than 32 of those have a chance below one in a billion. Only where the scores
 * rise may every key be one.
 * - There the first column of v is all ones, so errors in the weights cancel in it, and only those
 * of the sums and of their scaling are left.
 *
 * That is loose for a query whose weights are even. So every fourth query has only two terms, and
 * gives nearly all its weight to a few keys. There 16-bit numbers are outside the bound at any
 * size. */
#include "problem.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { N, D, CALLS, VALUES, QUERIES }; /* a case's dims; only `shorten` lowers QUERIES below N */
enum values { MODERATE, RISING, FAR_BELOW_ZERO, FAR_ABOVE_ZERO };
enum { MOST_N = 12000, MOST_D = 128, ALWAYS_CHECKED = 8 };

static const double TERMS_CHECKED = 8e6; /* of one case, beyond the queries that always are */

static const fk_domain domain = {
    {{"n", 1, MOST_N}, {"d", 1, MOST_D}},
    .most_flops = 3e9,
    .value_bytes = sizeof(float),
    .same_precision = true,
    .values = {[MODERATE] = {"scores from -40 to 40", NULL},
               [RISING] = {"scores that rise from key to key",
                           "Each new maximum, however close to the last, has to scale both the "
                           "total and the sums."},
               [FAR_BELOW_ZERO] = {"scores that are all below -100",
                                   "Subtract each row's own largest score, which may be far below "
                                   "0, and don't let padding count as a key."},
               [FAR_ABOVE_ZERO] = {"scores of several hundred",
                                   "Subtract the row's largest score before the exp, and see that "
                                   "your exp gives next to 0 for any large negative number."}}};

static void set_size(fk_case *c, int n, int d, int calls, enum values values)
{
    memcpy(c->dims, (int[]){n, d, calls, (int)values, n}, 5 * sizeof(int));
    c->output_bytes = (size_t)n * (size_t)d * sizeof(float);
    for (int i = 0; i < 3; i++)
        c->input_bytes[i] = c->output_bytes;
    c->flops = 4.0 * n * n * d * calls;
    c->bytes = 4.0 * (double)c->output_bytes * calls;
    c->label = fk_text("n = %d and d = %d, with %s", n, d, domain.values[values].name);
}

static bool small_case(fk_case *c)
{
    static const struct {
        int n, d;
        enum values values;
    } cases[] = {{5, 7, MODERATE},          {192, 64, MODERATE}, {192, 16, FAR_ABOVE_ZERO},
                 {192, 16, FAR_BELOW_ZERO}, {1, 1, MODERATE},    {1, 128, FAR_BELOW_ZERO},
                 {67, 1, MODERATE},         {67, 45, MODERATE},  {131, 3, FAR_BELOW_ZERO},
                 {33, 127, FAR_ABOVE_ZERO}, {601, 9, MODERATE},  {701, 2, RISING}};
    const size_t count = c->kind == FK_TINY ? 1 : sizeof cases / sizeof *cases;
    if ((size_t)c->index < count)
        set_size(c, cases[c->index].n, cases[c->index].d, 1, cases[c->index].values);
    return (size_t)c->index < count;
}

static void sized_case(fk_case *c)
{
    set_size(c, c->dims[N], c->dims[D], 1, (enum values)c->values);
}

static void timed_case(fk_case *c)
{
    set_size(c, 1536, 64, c->scale, MODERATE);
}

/* The name is n. */
static bool named_case(fk_case *c, const char *name)
{
    const long n = name ? strtol(name, NULL, 10) : 0;
    if (n >= 1 && n <= MOST_N)
        set_size(c, (int)n, 64, n <= 1024 ? 8 : 1, MODERATE);
    return n >= 1 && n <= MOST_N;
}

static void shorten(fk_case *c)
{
    const int queries = c->dims[N] < 64 ? c->dims[N] : 64;
    const double share = (double)queries / c->dims[N] / c->dims[CALLS];
    c->dims[QUERIES] = queries;
    c->dims[CALLS] = 1;
    c->flops *= share;
    c->bytes *= share;
}

/* The values of k are at most 2 in size. Of each four queries, the first has two terms, and the
 * second points at one key, counted from the last. */
static void fill_query(const fk_case *c, size_t row, float *q)
{
    const size_t n = (size_t)c->dims[N], d = (size_t)c->dims[D];
    const float *key = (const float *)c->input[1] + (n - 1 - row / 4) * d;
    const double root = sqrt((double)d);
    for (size_t p = 0; p < d; p++)
        q[p] = row % 4 == 0 ? 0
                            : (float)(row % 4 == 1 ? key[p] * 10 / fmax(root, 5)
                                                   : fk_random_real(c->random, -2, 2));
    for (int term = 0; row % 4 == 0 && term < 2; term++)
        q[fk_random_int(c->random, 0, (int)d - 1)] =
            (float)(root * fk_random_real(c->random, 5, 8) * (term ? 1 : -1));
}

static void fill(fk_case *c)
{
    const size_t n = (size_t)c->dims[N], d = (size_t)c->dims[D];
    float *q = c->input[0], *k = c->input[1], *v = c->input[2];
    for (size_t i = 0; i < n * d; i++) {
        const double drawn = fk_random_real(c->random, -1, 1);
        k[i] = (float)(2 * drawn * drawn * drawn);
        v[i] = (float)fk_random_real(c->random, -1, 1);
    }
    for (size_t row = 0; row < n; row++)
        fill_query(c, row, q + row * d);
    /* From the first query to the last, the rise over all the keys grows from 0.0001 to 40. */
    for (size_t row = 0; row < n && c->dims[VALUES] == RISING; row++) {
        memset(q + row * d, 0, d * sizeof *q);
        q[row * d] = (float)(sqrt((double)d) * 1e-4 * pow(4e5, (double)row / (double)n));
        k[row * d] = (float)row / (float)n;
        v[row * d] = 1;
    }
    /* The first term moves all the scores of a query, and in the last kind it also spreads them. */
    for (size_t row = 0; row < n && c->dims[VALUES] >= FAR_BELOW_ZERO; row++) {
        const bool below = c->dims[VALUES] == FAR_BELOW_ZERO;
        k[row * d] = (float)fk_random_real(c->random, below ? 0.98 : -1, 1);
        if (below || row % 8 >= 4 || n < 8)
            q[row * d] =
                (float)(sqrt((double)d) * fk_random_real(c->random, 150, 400) * (below ? -1 : 1));
    }
    /* One key far ahead of the rest, where a loop's tail is, overflows if the maximum misses it. */
    if (c->dims[VALUES] == FAR_ABOVE_ZERO && n % 2 == 1)
        k[(n - 1) * d] = 2;
}

/* The mistakes that are tried on a wrong output. */
enum mistake { NONE, NO_SCALE, SCALED_BY_D, NOT_DIVIDED, MISTAKE_COUNT };

/* Works out a query's row of the output from its first `keys` keys, and returns the bound on it. */
static double reference_row(const fk_case *c, size_t row, size_t keys, enum mistake mistake,
                            double *out)
{
    const size_t d = (size_t)c->dims[D];
    const float *q = (const float *)c->input[0] + row * d, *k = c->input[1], *v = c->input[2];
    const double scale =
        mistake == NO_SCALE ? 1 : 1 / (mistake == SCALED_BY_D ? (double)d : sqrt((double)d));
    double weights[MOST_N], most = -INFINITY, largest_size = 0, total = 0, counted = 0, terms = 0;
    for (size_t j = 0; j < keys; j++) {
        double score = 0, size = 0;
        for (size_t p = 0; p < d; p++) {
            score += (double)q[p] * k[j * d + p];
            size += fabs((double)q[p] * k[j * d + p]);
        }
        weights[j] = score * scale;
        most = weights[j] > most ? weights[j] : most;
        largest_size = size * scale > largest_size ? size * scale : largest_size;
    }
    for (size_t j = 0; j < keys; j++)
        total += weights[j] = weights[j] - most < -200 ? 0 : exp(weights[j] - most);
    memset(out, 0, d * sizeof *out);
    for (size_t j = 0; j < keys; j++) {
        const double weight = mistake == NOT_DIVIDED ? weights[j] : weights[j] / total;
        counted += weight < 0x1p-24 ? weight * 0x1p24 : 1;
        for (size_t p = 0; p < d; p++)
            out[p] += weight * v[j * d + p];
    }
    for (size_t p = 0; p < d; p++)
        terms += q[p] != 0;
    const double maxima = c->dims[VALUES] == RISING ? counted : fmin(counted, 32);
    return 0x1p-24 * (2 * (terms + 8) * largest_size + 2 * 20 + 2 * counted + 20 * maxima);
}

static bool mistake_gives_output(const fk_case *c, size_t keys, enum mistake mistake)
{
    const size_t d = (size_t)c->dims[D];
    for (size_t row = 0; row < (size_t)c->dims[N] && row < 2 * (size_t)ALWAYS_CHECKED; row++) {
        double right[MOST_D];
        const double allowed = reference_row(c, row, keys, mistake, right);
        for (size_t p = 0; p < d; p++)
            if (!(fabs(((const float *)c->output)[row * d + p] - right[p]) <=
                  allowed * fmax(1, fabs(right[p]))))
                return false;
    }
    return true;
}

static void explain(fk_case *c)
{
    static const char *const causes[MISTAKE_COUNT] = {
        [NO_SCALE] = "The scores are not divided by the square root of d.",
        [SCALED_BY_D] = "The scores are divided by d, and not by its square root.",
        [NOT_DIVIDED] = "The rows are not divided by the sum of their weights."};
    const size_t n = (size_t)c->dims[N];
    if (mistake_gives_output(c, n, NONE))
        return;
    for (enum mistake mistake = NO_SCALE; mistake < MISTAKE_COUNT && !c->cause; mistake++)
        if (mistake_gives_output(c, n, mistake))
            c->cause = causes[mistake];
    for (size_t block = 2; block < n && block <= 512 && !c->cause; block *= 2)
        if (n % block && mistake_gives_output(c, n - n % block, NONE))
            c->cause = fk_text("The last %zu of the %zu keys are left out.", n % block, n);
    c->cause_is_sure = c->cause != NULL;
}

static bool looks_like_a_mean(const float *row, size_t d)
{
    for (size_t p = 0; p < d; p++)
        if (!(fabsf(row[p]) <= 1))
            return false;
    return true;
}

/* In a large case, the first and the last queries are checked, and others that are drawn. */
static bool verify(fk_case *c)
{
    const size_t n = (size_t)c->dims[N], d = (size_t)c->dims[D];
    const double share = TERMS_CHECKED / ((double)(n * n) * (double)(d + 8));
    for (size_t row = 0; row < n; row++) {
        const float *got = (const float *)c->output + row * d;
        if (row >= ALWAYS_CHECKED && row + ALWAYS_CHECKED < n &&
            fk_random_real(c->random, 0, 1) > share && looks_like_a_mean(got, d))
            continue;
        double right[MOST_D];
        const double of_row = reference_row(c, row, n, NONE, right);
        for (size_t p = 0; p < d; p++) {
            const bool all_ones = p == 0 && c->dims[VALUES] == RISING;
            const double allowed = all_ones ? 0x1p-24 * (4 * (double)n + 2 * 20) : of_row;
            if (fk_note_error(c, 1e6 * fabs(got[p] - right[p]), 1e6 * allowed))
                continue;
            c->wrong_end = (row * d + p + 1) * sizeof(float);
            return fk_wrong(c,
                            "On %s, column %zu of row %zu is %.7g, and should be %.7g within %.2g.",
                            c->label, p, row, got[p], right[p], allowed);
        }
    }
    return true;
}

/* One query at a time, with libm's exp. */
static void plain(const fk_case *c)
{
    const size_t n = (size_t)c->dims[N], d = (size_t)c->dims[D];
    const float *k = c->input[1], *v = c->input[2];
    float scores[MOST_N];
    for (size_t turn = 0; turn < (size_t)c->dims[CALLS] * (size_t)c->dims[QUERIES]; turn++) {
        const float *q = (const float *)c->input[0] + turn % n * d;
        float *out = memset((float *)c->output + turn % n * d, 0, d * sizeof(float));
        float most = -INFINITY, total = 0;
        for (size_t j = 0; j < n; j++) {
            float score = 0;
            for (size_t p = 0; p < d; p++)
                score += q[p] * k[j * d + p];
            scores[j] = score / sqrtf((float)d);
            most = scores[j] > most ? scores[j] : most;
        }
        for (size_t j = 0; j < n; j++) {
            const float weight = expf(scores[j] - most);
            total += weight;
            for (size_t p = 0; p < d; p++)
                out[p] += weight * v[j * d + p];
        }
        for (size_t p = 0; p < d; p++)
            out[p] /= total;
    }
}

FK_PROBLEM(.small_case = small_case, .timed_case = timed_case, .named_case = named_case,
           .fill = fill, .verify = verify, .explain = explain, .plain = plain, .shorten = shorten,
           .domain = &domain, .sized_case = sized_case);
