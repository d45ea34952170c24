/* The histogram of problems/histogram, for a CPU's threads. dims[0] is the number of pixels. Each
 * count is one byte, so that even many cores wait for their counters, and not for memory. */
#include "problem.h"

#include "histogram/wrapping.h"

#include "mandelbrot/mandelbrot.h"

#include <flopkit/lesson/bins.h>
#include <math.h>
#include <string.h>

enum { SIDE = 512, MOST_PIXELS = 1 << 26 };
/* A timed case starts small enough for a lock at each pixel. The fastest code gets the second size
 * for each core, so that waking the threads is a small part of its time. */
enum { TIMED_PIXELS = 3 << 20, PIXELS_FOR_EACH_CORE = 1 << 23, LARGEST_SCALE = 8 };

enum { SPREAD_EVENLY, OF_A_PICTURE, NEARLY_ALL_EQUAL, ALL_EQUAL };

static const fk_domain domain = {
    {{"pixels", 0, MOST_PIXELS}},
    .values = {{"counts that are spread over all bins", NULL},
               {"the counts of a picture", "Is every counter a 32-bit integer?"},
               {"counts that are nearly all equal", "Is every counter a 32-bit integer?"}}};

static void sized_case(fk_case *c)
{
    c->input_bytes[0] = (size_t)c->dims[0];
    c->output_bytes = BINS * sizeof(uint32_t);
    c->bytes = c->dims[0];
    c->label = fk_text("%d pixel%s%s", c->dims[0], c->dims[0] == 1 ? "" : "s",
                       c->values == ALL_EQUAL ? " that are all equal" : "");
}

static bool small_case(fk_case *c)
{
    static const struct {
        int pixels, values;
    } cases[] = {{6000, SPREAD_EVENLY},    {5003, SPREAD_EVENLY},      {1, SPREAD_EVENLY},
                 {0, SPREAD_EVENLY},       {2, SPREAD_EVENLY},         {255, SPREAD_EVENLY},
                 {257, OF_A_PICTURE},      {4097, NEARLY_ALL_EQUAL},   {100003, OF_A_PICTURE},
                 {65536, SPREAD_EVENLY},   {900001, NEARLY_ALL_EQUAL}, {65536, ALL_EQUAL},
                 {TIMED_PIXELS, ALL_EQUAL}};
    enum { LARGE_ONES = 4 };
    const int total = (int)(sizeof cases / sizeof *cases);
    if (c->index == (c->kind == FK_TINY || c->for_races ? total - LARGE_ONES : total))
        return false;
    c->dims[0] = cases[c->index].pixels;
    c->values = cases[c->index].values;
    sized_case(c);
    return true;
}

static void timed_case(fk_case *c)
{
    c->dims[0] = TIMED_PIXELS * c->scale;
    if (c->scale == LARGEST_SCALE && c->units > c->dims[0] / PIXELS_FOR_EACH_CORE)
        c->dims[0] = c->units < MOST_PIXELS / PIXELS_FOR_EACH_CORE ? c->units * PIXELS_FOR_EACH_CORE
                                                                   : MOST_PIXELS;
    c->values = OF_A_PICTURE;
    c->even_load = true;
    sized_case(c);
}

static void shorten(fk_case *c)
{
    c->dims[0] = c->dims[0] < TIMED_PIXELS ? c->dims[0] : TIMED_PIXELS;
    sized_case(c);
}

static void repeat_picture(uint8_t *counts, size_t pixels, size_t start)
{
    static uint32_t picture[SIDE * SIDE];
    if (!picture[0])
        draw_whole_set(picture, SIDE, BINS - 1);
    const size_t period = SIDE * SIDE;
    for (size_t i = 0; i < pixels && i < period; i++)
        counts[i] = (uint8_t)picture[(start + i) % period];
    for (size_t i = period; i < pixels; i += period)
        memcpy(counts + i, counts, pixels - i < period ? pixels - i : period);
}

static void fill(fk_case *c)
{
    uint8_t *counts = c->input[0];
    const size_t pixels = c->input_bytes[0], start = fk_random_bits(c->random) >> 32;
    if (c->values == ALL_EQUAL) {
        memset(counts, pixels < TIMED_PIXELS ? 0 : BINS - 1, pixels);
        return;
    }
    if (c->values == OF_A_PICTURE)
        repeat_picture(counts, pixels, start);
    else if (c->values == NEARLY_ALL_EQUAL)
        memset(counts, (int)(start % BINS), pixels);
    uint64_t bits = 0;
    for (size_t i = 0; c->values == SPREAD_EVENLY && i < pixels; i++, bits >>= 8) {
        bits = i % 8 == 0 ? fk_random_bits(c->random) : bits;
        counts[i] = (uint8_t)bits;
    }
    /* Stray counts keep one stretch of the pixels from standing in for another. None is the first
     * byte of the poison, which would make a lone pixel look unfilled. */
    for (size_t i = 0; i < pixels; i += (size_t)fk_random_int(c->random, 1, 9 + c->dims[0] / 1024))
        counts[i] = (uint8_t)fk_random_int(c->random, 0, (FK_POISON & 0xff) - 1);
    /* The fullest bin gets an odd number, which no float above 2^24 can hold. */
    if (c->values != NEARLY_ALL_EQUAL || pixels < 1 << 24)
        return;
    bool is_odd = false;
    for (size_t i = 1; i < pixels; i++)
        is_odd ^= counts[i] == start % BINS;
    counts[0] = (uint8_t)(start + is_odd);
}

static void plain(const fk_case *c)
{
    const uint8_t *counts = c->input[0];
    uint32_t bins[BINS] = {0};
    for (size_t i = 0; i < c->input_bytes[0]; i++)
        bins[counts[i]]++;
    memcpy(c->output, bins, sizeof bins);
}

/* Whether the bins are right for all but the last `missing` pixels. */
static bool lacks_tail(const fk_case *c, const uint32_t *right, size_t missing)
{
    const uint8_t *counts = c->input[0];
    uint32_t rest[BINS];
    memcpy(rest, right, sizeof rest);
    for (size_t i = c->input_bytes[0] - missing; i < c->input_bytes[0]; i++)
        rest[counts[i]]--;
    return memcmp(rest, c->output, sizeof rest) == 0;
}

/* The mistake that gives these very bins, or NULL. */
static const char *cause_of(const fk_case *c, const uint32_t *right)
{
    const uint32_t *bins = c->output;
    const uint64_t pixels = c->input_bytes[0], total = fk_iterations(bins, BINS);
    bool rounded = true;
    for (int i = 0; i < BINS; i++)
        rounded &=
            bins[i] == right[i] || (right[i] > 1 << 24 && (uint32_t)(float)bins[i] == bins[i] &&
                                    fabs((double)bins[i] - right[i]) < 64);
    if (rounded)
        return "Only bins above 16,777,216 are wrong, and by little. A float rounds such numbers: "
               "is every counter a 32-bit integer? If so, the last few pixels are left out.";
    if (total > 0 && total < pixels && lacks_tail(c, right, pixels - total))
        return fk_text("The last %d of the pixels %s not counted.%s", (int)(pixels - total),
                       pixels - total == 1 ? "is" : "are",
                       pixels - total < 1024
                           ? " Their number need not be a multiple of your threads, or of a step."
                           : " Does every thread's share reach the bins?");
    if (wrapped_counter(bins, right, BINS))
        return wrapped_counter(bins, right, BINS);
    const uint64_t times = pixels ? total / pixels : 0;
    bool repeated = times > 1, uncleared = pixels > 0;
    for (int bin = 0; bin < BINS; bin++) {
        repeated &= bins[bin] == times * right[bin];
        uncleared &= bins[bin] == FK_POISON + right[bin];
    }
    if (repeated)
        return fk_text("Every pixel is counted %d times. Does each thread run the whole loop, as "
                       "it does in a parallel region with no `#pragma omp for`?",
                       (int)times);
    return uncleared
               ? "Your code adds to bins, which holds rubbish before the call: clear it first."
               : NULL;
}

static bool verify(fk_case *c)
{
    uint32_t right[BINS];
    fk_case own = *c;
    own.output = right;
    plain(&own);
    const uint32_t *bins = c->output;
    for (int bin = 0; bin < BINS; bin++) {
        if (bins[bin] == right[bin])
            continue;
        c->cause = cause_of(c, right);
        c->cause_is_sure = c->cause != NULL;
        c->wrong_end = (size_t)(bin + 1) * sizeof *bins;
        return fk_wrong(c, "Of %s, bin %d holds %u and should hold %u.", c->label, bin, bins[bin],
                        right[bin]);
    }
    return true;
}

FK_PROBLEM(.small_case = small_case, .timed_case = timed_case, .fill = fill, .verify = verify,
           .plain = plain, .shorten = shorten, .domain = &domain, .sized_case = sized_case);
