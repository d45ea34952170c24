/* A histogram of counts that are already on the device. dims[0] is how many there are. */
#include "problem.h"

#include "histogram/wrapping.h"

#include "mandelbrot/mandelbrot.h"

#include <string.h>

enum { BINS = 256, SIDE = 512 };
enum { GPU_COUNTS = 1 << 24, CPU_COUNTS = 1 << 21 };

static void set_size(fk_case *c, int counts)
{
    c->dims[0] = counts;
    c->input_bytes[0] = (size_t)counts * sizeof(uint32_t);
    c->output_bytes = BINS * sizeof(uint32_t);
    c->bytes = (double)c->input_bytes[0];
    c->label = fk_text("%d counts", counts);
}

enum { OF_A_PICTURE, SPREAD_EVENLY, NEARLY_ALL_EQUAL, ALL_EQUAL };

/* In one tiny case, work-items that take several counts each meet equal ones. */
static bool small_case(fk_case *c)
{
    /* On the simulator, which has one compute unit, a work-group then takes a second tile. */
    enum { SEVERAL_EACH = 9001, SEVERAL_TILES = 70001 };
    static const int tiny[] = {1500, 1, 777, SEVERAL_EACH, SEVERAL_TILES, 0};
    static const int small[] = {5000, 5000, 1, 2, 3, 255, 257, 1000003, 4097, GPU_COUNTS, 0};
    set_size(c, (c->kind == FK_TINY ? tiny : small)[c->index]);
    c->values = c->dims[0] == SEVERAL_EACH ? NEARLY_ALL_EQUAL
                : c->dims[0] == GPU_COUNTS ? ALL_EQUAL
                                           : OF_A_PICTURE;
    return c->dims[0] > 0;
}

static const fk_domain domain = {
    {{"pixels", 1, GPU_COUNTS}},
    .values = {{"the counts of a picture", NULL},
               {"counts that are spread over all bins", NULL},
               {"counts that are nearly all equal", "Is every counter 32 bits wide?"}}};

static void sized_case(fk_case *c)
{
    set_size(c, c->dims[0]);
}

static void timed_case(fk_case *c)
{
    set_size(c, c->on_gpu ? GPU_COUNTS : CPU_COUNTS);
}

/* A real picture's counts, repeated. Many pixels share one bin, which is what atomics find hard. */
static void fill(fk_case *c)
{
    static uint32_t picture[SIDE * SIDE];
    if (!picture[0])
        draw_whole_set(picture, SIDE, BINS - 1);
    uint32_t *counts = c->input[0];
    const size_t count = (size_t)c->dims[0], start = fk_random_bits(c->random) % (SIDE * SIDE);
    for (size_t i = 0; i < count; i++)
        counts[i] = c->values == OF_A_PICTURE    ? picture[(start + i) % (SIDE * SIDE)]
                    : c->values == SPREAD_EVENLY ? (uint32_t)(fk_random_bits(c->random) % BINS)
                                                 : (uint32_t)(start % BINS);
    for (size_t i = 0; i < count && c->values != ALL_EQUAL;
         i += (size_t)fk_random_int(c->random, 1, 1 + (int)(count / 1024)))
        counts[i] = (uint32_t)fk_random_int(c->random, 0, BINS - 1) | (i % 2 ? BINS - 1 : 0);
}

static void count_into(const fk_case *c, uint32_t *bins)
{
    const uint32_t *counts = c->input[0];
    memset(bins, 0, BINS * sizeof *bins);
    for (int i = 0; i < c->dims[0]; i++)
        bins[counts[i]]++;
}

static void plain(const fk_case *c)
{
    count_into(c, c->output);
}

static bool verify(fk_case *c)
{
    uint32_t right[BINS];
    count_into(c, right);
    const uint32_t *bins = c->output;
    const uint64_t total = fk_iterations(bins, BINS), count = (uint64_t)c->dims[0];
    for (int bin = 0; bin < BINS; bin++) {
        if (bins[bin] == right[bin])
            continue;
        const char *wrapped =
            total > 0 || c->values == ALL_EQUAL ? wrapped_counter(bins, right, BINS) : NULL;
        c->cause =
            wrapped                  ? wrapped
            : c->values == ALL_EQUAL ? "These counts are all equal, and mixed ones were right. Is "
                                       "every counter 32 bits wide?"
            : total > count ? "The bins hold too many in all: are the local and the global "
                              "ones cleared before each run, and does it stop at the last pixel?"
            : total < count ? "Some are lost: are increments atomic, does a barrier part the "
                              "stages, and does every pixel have a work-item?"
                            : "The total is right, so some counts are in other bins, or are "
                              "read from other places. Each count is its own bin's index.";
        c->cause_is_sure = wrapped != NULL;
        return fk_wrong(c, "Of %s, bin %d holds %u and should hold %u.", c->label, bin, bins[bin],
                        right[bin]);
    }
    return true;
}

FK_PROBLEM(.small_case = small_case, .timed_case = timed_case, .fill = fill, .verify = verify,
           .plain = plain, .domain = &domain, .sized_case = sized_case);
