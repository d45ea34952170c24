/* Floats in ascending order. dims[0] is how many there are. An output is right if it ascends, and
 * holds the same values as the input, which a sum of hashes shows without sorting anything. */
#include "problem.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A timed case starts small enough for a task at each value. Fast code on many cores gets the
 * limit. */
enum { MOST_COUNT = 1 << 22, TIMED_COUNT = 1 << 18, LARGEST_SCALE = 8, MANY_CORES = 5 };
enum { FEW_KEYS = 5, LONG_ENOUGH = 200000 }; /* for time that grows as the square to show */

enum {
    POSITIVE,
    EQUAL_KEYS,
    ASCENDING,
    DESCENDING,
    NEARLY_IN_ORDER,
    EXTREMES,
    EITHER_SIGN,
    ALL_EQUAL,
    THREE_RUNS
};

static const fk_domain domain = {
    {{"count", 0, MOST_COUNT}},
    .values = {
        {"positive values in no order", NULL},
        {"a few values that come many times", "Look at what happens when two are equal."},
        {"values that ascend already", "Look at what happens when one side is empty."},
        {"values that descend", "Look at what happens when one side is empty."},
        {"values that ascend but for a few",
         "Look at any shortcut for runs that are in order already."},
        {"values with infinities, denormals and both zeros among them",
         "Any float but a NaN may be a value, so none can mark the end of a run or be multiplied "
         "by 0, and -0 has its sign bit set."},
        {"values of either sign", "Negative values come first, the largest in size first."}}};

static void sized_case(fk_case *c)
{
    static const char *const kinds[] = {"",
                                        " with many equal",
                                        " in order",
                                        " in reverse order",
                                        " nearly in order",
                                        " with extremes",
                                        "",
                                        " that are all equal",
                                        " whose thirds are each in order"};
    const int count = c->dims[0];
    c->input_bytes[0] = (size_t)count * sizeof(float);
    c->output_bytes = count ? c->input_bytes[0] : sizeof(float);
    c->flops = count > 1 ? count * log2(count) : 0;
    c->label = count == 1 ? "1 value" : fk_text("%d values%s", count, kinds[c->values]);
    if (c->values != POSITIVE && c->values != EITHER_SIGN && count >= LONG_ENOUGH / 4)
        c->timeout_advice = "On such input, a quicksort whose pivot is always at one end of the "
                            "order takes time that grows as the square of the count.";
}

static bool small_case(fk_case *c)
{
    static const struct {
        int count, values;
    } cases[] = {{4096, POSITIVE},     {1001, POSITIVE},          {1, POSITIVE},
                 {0, POSITIVE},        {2, DESCENDING},           {17, EITHER_SIGN},
                 {3, EITHER_SIGN},     {33, EQUAL_KEYS},          {63, EXTREMES},
                 {65, ASCENDING},      {257, DESCENDING},         {1000, EXTREMES},
                 {999, ALL_EQUAL},     {40001, EITHER_SIGN},      {LONG_ENOUGH, ALL_EQUAL},
                 {70001, EQUAL_KEYS},  {LONG_ENOUGH, ASCENDING},  {131073, DESCENDING},
                 {100003, EXTREMES},   {150001, NEARLY_IN_ORDER}, {3 << 16, THREE_RUNS},
                 {1100003, EQUAL_KEYS}};
    enum { LARGE_ONES = 8 };
    const int total = (int)(sizeof cases / sizeof *cases);
    if (c->index == total - (c->kind == FK_TINY ? LARGE_ONES + 1 : c->for_races ? LARGE_ONES : 0))
        return false;
    c->dims[0] = cases[c->index].count;
    c->values = cases[c->index].values;
    sized_case(c);
    return true;
}

static void timed_case(fk_case *c)
{
    c->dims[0] =
        c->scale == LARGEST_SCALE && c->units >= MANY_CORES ? MOST_COUNT : TIMED_COUNT * c->scale;
    c->values = EITHER_SIGN;
    sized_case(c);
}

static void shorten(fk_case *c)
{
    c->dims[0] = c->dims[0] < TIMED_COUNT ? c->dims[0] : TIMED_COUNT;
    sized_case(c);
}

static float next_value(const fk_case *c, int i, float offset)
{
    static const float extremes[] = {INFINITY, FLT_MAX, FLT_MIN, 0x1p-140f, 0x1p-149f, 0, 1};
    const uint64_t bits = fk_random_bits(c->random);
    const float fraction = (float)(bits >> 40) * 0x1p-24f, sign = 1 - (float)(bits & 2);
    switch (c->values) {
    case POSITIVE:
        return 1000 * fraction + 1;
    case EQUAL_KEYS:
        return floorf(fraction * (float)FEW_KEYS) + offset;
    case ASCENDING:
        return (float)i + offset;
    case DESCENDING:
        return (float)(c->dims[0] - i) + offset;
    case NEARLY_IN_ORDER: /* about 40 values are out of place, some a little and some far */
        return (float)i + offset +
               ((bits >> 8) % (uint64_t)c->dims[0] < 40
                    ? sign * powf((float)c->dims[0] / 4, fraction)
                    : 0);
    case EXTREMES:
        return sign * (bits & 1 ? extremes[(bits >> 8) % (sizeof extremes / sizeof *extremes)]
                                : ldexpf(fraction, (int)(bits >> 8 & 255) - 128));
    case THREE_RUNS: /* small cases have three threads */
        return (float)(i % (c->dims[0] / 3)) + offset;
    case ALL_EQUAL:
        return offset;
    default:
        return sign * 1000 * fraction;
    }
}

static void fill(fk_case *c)
{
    float *values = c->input[0];
    const float offset = (float)fk_random_int(c->random, 1, 999);
    for (int i = 0; i < c->dims[0]; i++)
        values[i] = next_value(c, i, offset);
}

/* The merge sort that the lesson starts from. */
static void merge_sort(float *values, float *scratch, size_t count)
{
    if (count < 2)
        return;
    const size_t half = count / 2;
    merge_sort(values, scratch, half);
    merge_sort(values + half, scratch + half, count - half);
    size_t i = 0, j = half, k = 0;
    while (i < half && j < count) {
        if (values[i] <= values[j])
            scratch[k++] = values[i++];
        else
            scratch[k++] = values[j++];
    }
    while (i < half)
        scratch[k++] = values[i++];
    memcpy(values, scratch, k * sizeof *values);
}

static void plain(const fk_case *c)
{
    float *scratch = malloc(c->output_bytes);
    if (!scratch)
        abort();
    *(float *)c->output = 0;
    memcpy(c->output, c->input[0], c->input_bytes[0]);
    merge_sort(c->output, scratch, (size_t)c->dims[0]);
    free(scratch);
}

static int32_t bits_of(float value)
{
    int32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* The same for any order of the values. Other values give it once in 2^64 times. */
static uint64_t hash_of(const float *values, int count, uint64_t salt)
{
    uint64_t hash = 0;
    for (int i = 0; i < count; i++)
        hash += fk_random_bits(
            &(fk_random){salt + (uint32_t)(values[i] == 0 ? 0 : bits_of(values[i]))});
    return hash;
}

/* For an output that holds the right values: the mistake that gives this very order, or NULL. */
static const char *cause_of(const fk_case *c)
{
    enum { TOO_FEW_TO_TELL = 16 };
    const float *out = c->output;
    const int count = c->dims[0];
    bool descends = true, as_signed = true, as_unsigned = true;
    for (int i = 1; i < count; i++) {
        descends &= out[i - 1] >= out[i];
        as_signed &= bits_of(out[i - 1]) <= bits_of(out[i]);
        as_unsigned &= (uint32_t)bits_of(out[i - 1]) <= (uint32_t)bits_of(out[i]);
    }
    if (count < TOO_FEW_TO_TELL)
        return NULL;
    if (memcmp(out, c->input[0], c->input_bytes[0]) == 0)
        return c->values == POSITIVE
                   ? "The values are as they were before the call. If you sort them in another "
                     "array, they have to end up in `values`."
                   : "The values are as they were before the call. Does a test for values that are "
                     "in order already miss a place, as between two shares? Or are they sorted in "
                     "another array, and not copied back?";
    if (descends)
        return "The values descend, and should ascend.";
    return as_signed || as_unsigned
               ? "The values are in the order of their bits as integers, which is not that of "
                 "negative floats."
               : NULL;
}

/* Says how a wrong output differs, for a start on the cause. */
static bool refuse_values(fk_case *c)
{
    const float *out = c->output;
    fk_case right = *c;
    float *sorted = right.output = malloc(c->output_bytes);
    if (!sorted)
        abort();
    plain(&right);
    int i = 0;
    while (i + 1 < c->dims[0] && out[i] == sorted[i])
        i++;
    const float expected = sorted[i];
    free(sorted);
    return fk_wrong(c,
                    "Of %s, some are lost, and others have taken their places: values[%d] is %.9g, "
                    "and should be %.9g.",
                    c->label, i, out[i], expected);
}

static bool verify(fk_case *c)
{
    const float *out = c->output;
    const int count = c->dims[0];
    if (count == 0)
        return out[0] == 0 || fk_wrong(c, "Your code wrote to values[-1].");
    const uint64_t salt = c->random ? c->random->state : 0;
    if (hash_of(out, count, salt) != hash_of(c->input[0], count, salt))
        return refuse_values(c);
    int first = 0, runs = 1;
    for (int i = count - 1; i > 0; i--) {
        if (!(out[i - 1] <= out[i])) {
            first = i;
            runs++;
        }
    }
    if (runs == 1)
        return true;
    c->cause = cause_of(c);
    c->cause_is_sure = c->cause != NULL;
    return fk_wrong(c,
                    "Of %s, all are there, but in %d ascending runs: values[%d] is %.9g, and the "
                    "next is %.9g.",
                    c->label, runs, first - 1, out[first - 1], out[first]);
}

FK_PROBLEM(.small_case = small_case, .timed_case = timed_case, .fill = fill, .verify = verify,
           .plain = plain, .shorten = shorten, .domain = &domain, .sized_case = sized_case);
