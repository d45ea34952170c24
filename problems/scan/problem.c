/* The running sums of an array of floats, in any order of additions.
 *
 * Most cases are whole numbers whose sizes add up to at most 2^24. Every partial sum is then exact
 * in float, so the result has to be exact. That still holds if they are all scaled by a power of
 * two. The others have a few fractions among zeros, and are held to the error bound of the worst
 * order. */
#include "scan/case.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { EXACT_UP_TO = 1 << 24, LARGEST = 255, MOST_FRACTIONS = 100 };
/* The timed arrays take 67 MB. Many cores would be through that too soon, so they get the limit. */
enum { TIMED_COUNT = 1 << 23, MANY_CORES = 5 };

enum { POSITIVE, FRACTIONS, HUGE_OR_TINY, EITHER_SIGN };

static const fk_domain domain = {
    {{"count", 0, EXACT_UP_TO}},
    .values = {{"whole numbers with no sign", NULL},
               {"a few fractions among zeros",
                "Does a value or a carry pass through an integer, or a type with fewer bits?"},
               {"huge or tiny values", "Does a value or a carry pass through an integer, or does a "
                                       "large number stand for something else?"},
               {"whole numbers of either sign",
                "A sum may be 0 or negative, so neither can stand for \"not ready yet\"."}}};

/* An output can't be empty, so an empty array has a float before it. */
static void set_size(fk_case *c, int count, int in_skipped, int out_skipped)
{
    c->dims[DIM_COUNT] = count;
    c->dims[DIM_IN_SKIPPED] = in_skipped;
    c->dims[DIM_OUT_SKIPPED] = count == 0 ? 1 : out_skipped;
    c->input_bytes[0] = (size_t)(in_skipped + count) * sizeof(float);
    c->output_bytes = (size_t)(c->dims[DIM_OUT_SKIPPED] + count) * sizeof(float);
    c->flops = count;
    c->bytes = 2.0 * count * sizeof(float);
    if (c->values == FRACTIONS)
        c->timeout_advice =
            "Most of these values are 0. Does a thread wait for a total to be other than 0?";
    c->label = fk_text("%d value%s", count, count == 1 ? "" : "s");
}

static bool small_case(fk_case *c)
{
    static const struct {
        int count, values, in_skipped, out_skipped;
    } cases[] = {
        {6144, POSITIVE, 0, 0},       {4099, POSITIVE, 0, 0},       {1000, POSITIVE, 1, 3},
        {1, POSITIVE, 0, 0},          {0, POSITIVE, 0, 0},          {2, POSITIVE, 3, 0},
        {7, EITHER_SIGN, 0, 1},       {16, POSITIVE, 0, 0},         {17, POSITIVE, 2, 2},
        {63, EITHER_SIGN, 0, 0},      {65, POSITIVE, 5, 0},         {257, EITHER_SIGN, 0, 7},
        {5, FRACTIONS, 0, 0},         {99, FRACTIONS, 1, 0},        {100003, POSITIVE, 0, 0},
        {200000, HUGE_OR_TINY, 0, 0}, {200001, HUGE_OR_TINY, 0, 0}, {262144, FRACTIONS, 0, 0},
        {150001, FRACTIONS, 0, 0},    {1000003, EITHER_SIGN, 1, 2}};
    enum { LARGE_ONES = 5 };
    const int total = (int)(sizeof cases / sizeof *cases);
    if (c->index == (c->kind == FK_TINY || c->for_races ? total - LARGE_ONES : total))
        return false;
    c->values = cases[c->index].values;
    set_size(c, cases[c->index].count, cases[c->index].in_skipped, cases[c->index].out_skipped);
    return true;
}

static void sized_case(fk_case *c)
{
    set_size(c, c->dims[DIM_COUNT], fk_random_int(c->random, 0, 7), fk_random_int(c->random, 0, 7));
}

static void timed_case(fk_case *c)
{
    set_size(c, c->units < MANY_CORES ? TIMED_COUNT : EXACT_UP_TO, 0, 0);
}

static bool named_case(fk_case *c, const char *name)
{
    set_size(c, EXACT_UP_TO, 0, 0);
    return name && strcmp(name, "largest") == 0;
}

static void fill(fk_case *c)
{
    const int count = c->dims[DIM_COUNT];
    float *in = case_in(c);
    memset(c->input[0], 0,
           c->values == FRACTIONS ? c->input_bytes[0]
                                  : (size_t)c->dims[DIM_IN_SKIPPED] * sizeof *in);
    if (c->values == FRACTIONS) {
        /* With an odd count they lie near the end, so that whole shares add up to 0. */
        for (int i = 0; i < MOST_FRACTIONS && count > 0; i++)
            in[fk_random_int(c->random, count > 1000 && count % 2 ? count / 4 * 3 : 0, count - 1)] =
                (float)fk_random_real(c->random, -1, 1);
        return;
    }
    /* Each byte of chance chooses a value. Where there is room, none is 0. */
    const int largest = count > EXACT_UP_TO / LARGEST ? EXACT_UP_TO / count : LARGEST;
    const int least = largest > 1;
    const int exponent = c->values != HUGE_OR_TINY ? 0 : count % 2 ? -100 : 100;
    float choices[256];
    for (int byte = 0; byte < 256; byte++) {
        const int size = least + byte * (largest + 1 - least) / 256;
        choices[byte] =
            ldexpf((float)(c->values == EITHER_SIGN && byte % 2 ? -size : size), exponent);
    }
    uint64_t bits = 0;
    for (int i = 0; i < count; i++, bits >>= 8) {
        bits = i % 8 == 0 ? fk_random_bits(c->random) : bits;
        in[i] = choices[bits & 255];
    }
}

static void plain(const fk_case *c)
{
    const float *in = case_in(c);
    float *out = case_out(c), sum = 0;
    memset(c->output, 0, (size_t)c->dims[DIM_OUT_SKIPPED] * sizeof *out);
    for (int i = 0, count = c->dims[DIM_COUNT]; i < count; i++)
        out[i] = sum += in[i];
}

/* Each addition errs by at most u = 2^-24 of its result, and adding 0 is exact. So a sum of k
 * values that are not 0, in any order, is within ku / (1 - ku) of the sum of their sizes. Code may
 * also get a sum as the difference of two longer ones. So k and the sizes are those of the whole
 * array, taken twice. */
static double error_bound(const fk_case *c)
{
    const float *in = case_in(c);
    double sizes = 0, terms = 0;
    for (int i = 0; c->values == FRACTIONS && i < c->dims[DIM_COUNT]; i++) {
        sizes += 2 * fabsf(in[i]);
        terms += 2 * (in[i] != 0);
    }
    const double steps = terms * FLT_EPSILON / 2;
    return steps / (1 - steps) * sizes;
}

/* ---- Mistakes, each of which has to give the whole of an output of whole numbers ---- */

static bool is_exclusive(const float *in, const float *out, int count)
{
    bool fits = count > 2 && out[0] == 0;
    for (int i = 1; i < count && fits; i++)
        fits = out[i] == out[i - 1] + in[i - 1];
    return fits;
}

/* Whether out[i] does not go on from the value before it. */
static bool starts_block(const float *in, const float *out, int i)
{
    return out[i] != (i ? out[i - 1] : 0) + in[i];
}

/* Whether each block starts either from 0 or from its right carry. */
static bool loses_carries(const float *in, const float *out, int count)
{
    bool fits = true;
    double sum = 0;
    for (int i = 0; i < count && fits; i++) {
        sum += in[i];
        fits = !starts_block(in, out, i) || out[i] == in[i] || out[i] == sum;
    }
    return fits;
}

/* Whether each block's carry is the total of one block, the one before it. The second block is then
 * right, so the third starts at `first_wrong`, and the second about half way there. */
static bool carries_one_block(const float *in, const float *out, int count, int first_wrong)
{
    enum { SLACK = 64 }; /* blocks may be rounded to whole vectors */
    double total = 0;
    bool fits = false;
    for (int i = first_wrong - 1; i > 0 && !fits; i--) {
        total += in[i];
        fits = out[first_wrong] == total + in[first_wrong] && 2 * i > first_wrong - SLACK &&
               2 * i < first_wrong + SLACK;
    }
    total = in[first_wrong];
    for (int i = first_wrong + 1; i < count && fits; i++) {
        fits = !starts_block(in, out, i) || out[i] == total + in[i];
        total = (starts_block(in, out, i) ? 0 : total) + in[i];
    }
    return fits;
}

static bool is_unwritten(const float *out, int count)
{
    const uint32_t poison = FK_POISON;
    bool fits = true;
    for (int i = 0; i < count && fits; i++)
        fits = memcmp((const char *)&out[i], &poison, sizeof poison) == 0;
    return fits;
}

static const char *cause_of(const fk_case *c, int first_wrong)
{
    const float *in = case_in(c), *out = case_out(c);
    const int count = c->dims[DIM_COUNT];
    if (first_wrong > 0 && is_unwritten(out + first_wrong, count - first_wrong))
        return fk_text("The last %d of the sums %s never written. The count need not be a multiple "
                       "of your vectors, blocks or threads.",
                       count - first_wrong, count - first_wrong == 1 ? "is" : "are");
    if (c->values == FRACTIONS)
        return NULL;
    if (is_exclusive(in, out, count))
        return "Each sum stops one value short: out[i] has to include in[i].";
    if (loses_carries(in, out, count))
        return fk_text("The carry is lost: the sums start again from 0 at out[%d]. Each vector and "
                       "each block has to start from the sum of all that comes before it.",
                       first_wrong);
    if (carries_one_block(in, out, count, first_wrong))
        return "Each carry is the total of only the block or vector before. It has to be that of "
               "all the earlier ones.";
    return NULL;
}

static bool refuse(fk_case *c, int i, double right, double bound)
{
    c->cause = cause_of(c, i);
    c->cause_is_sure = c->cause != NULL;
    c->wrong_end = (size_t)(c->dims[DIM_OUT_SKIPPED] + i + 1) * sizeof(float);
    return fk_wrong(c, "Of %s, out[%d] is %.9g and should be %.9g%s.", c->label, i, case_out(c)[i],
                    right, bound > 0 ? fk_text(", give or take %.2g", bound) : "");
}

static bool verify(fk_case *c)
{
    const float *in = case_in(c), *out = case_out(c), *before = c->output;
    for (int i = 0; i < c->dims[DIM_OUT_SKIPPED]; i++)
        if (before[i] != 0)
            return fk_wrong(c, "Your code wrote to out[%d].", i - c->dims[DIM_OUT_SKIPPED]);
    const double bound = error_bound(c);
    double sum = 0;
    for (int i = 0, count = c->dims[DIM_COUNT]; i < count; i++) {
        sum += in[i];
        if (!(fabs(out[i] - sum) <= bound))
            return refuse(c, i, sum, bound);
    }
    return true;
}

FK_PROBLEM(.small_case = small_case, .timed_case = timed_case, .named_case = named_case,
           .fill = fill, .verify = verify, .plain = plain, .domain = &domain,
           .sized_case = sized_case);
