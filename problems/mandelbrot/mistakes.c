#include "mandelbrot/mistakes.h"

#include "common/text.h"
#include "mandelbrot/model.h"

#include <string.h>

enum { MOST_AMOUNTS = 12, MOST_MISTAKES = 400, SAMPLES = 300 };
enum { MOST_ITER_FOR_PAIRS = 100, LEAST_PIXELS = 64, LEAST_WRONG = 8, LEAST_WRONG_FOR_PAIRS = 20 };

/* Rounding makes a few pixels differ even from the true model. */
static const double MOST_MISFITS = 0.06;

#define POINT_IS "Pixel (col, row) is exactly x0 + col*step, y0 + row*step: "
#define STEP_IS "A step is x' = x*x - y*y + cx, y' = 2*x*y + cy: "
#define TEST_IS "A point has escaped when x*x + y*y > 4: "
#define COUNT_IS                                                                                   \
    "The count is the first n with |z(n)|^2 > 4, starting from z(0) = 0, so c = 1 gives 3."
#define FMSUB_IS " fmsub(a, b, c) is a*b - c, and fnmadd(a, b, c) is c - a*b."
#define EVERY_VECTOR                                                                               \
    " It has to go on while any lane of any vector is inside: join their masks with `or`."
#define VECTOR_LANES                                                                               \
    {                                                                                              \
        4, 8, 16                                                                                   \
    }

/* Each way to get the picture wrong. Where it has amounts, it is tried with each. */
static const struct way {
    enum part part;
    int way;
    const char *explanation;
    double amounts[MOST_AMOUNTS];
} ways[] = {
    {OFFSET,
     ADDED,
     "Counts are off by one, too low: the orbit starts at c, or the step that escapes is not "
     "counted. " COUNT_IS,
     {-1}},
    {OFFSET, ADDED, "Counts are off by one, too high. " COUNT_IS, {1}},
    {OFFSET,
     ADDED,
     "Counts are two too low, as when the orbit starts at c and is first tested after another "
     "step. " COUNT_IS,
     {-2}},
    {OFFSET, ADDED, "Counts are two too high. " COUNT_IS, {2}},
    {INSIDE,
     ZERO_INSIDE,
     "Pixels that never escape get 0, and their count has to be max_iter.",
     {0}},
    {INSIDE,
     BELOW_LIMIT,
     "Pixels that never escape get max_iter - 1, and their count has to be max_iter.",
     {0}},
    {INSIDE,
     ABOVE_LIMIT,
     "Counts go one past max_iter, which is the count of a pixel that never escapes.",
     {0}},
    {TEST, STRICT, "A point escapes when |z|^2 is above 4, not when it equals 4.", {0}},
    {TEST,
     RADIUS,
     "The escape radius is wrong: x*x + y*y is compared with 2, but it is |z| squared, so use 4.",
     {2}},
    {TEST,
     RADIUS,
     "The escape radius is too large. " TEST_IS "yours is compared with about %g.",
     {8, 10, 16, 25, 64, 100, 256, 400, 1000, 1e4, 65536, 1e6}},
    {TEST, SQUARE, TEST_IS "yours tests x and y each by itself.", {0}},
    {TEST, DIFFERENCE, TEST_IS "yours tests x*x - y*y.", {0}},
    {TEST, REAL_ONLY, TEST_IS "yours leaves y out.", {0}},
    {PLACE,
     TRANSPOSED,
     "The picture is transposed: pixel (col, row) belongs at counts[row * width + col].",
     {0}},
    {PLACE,
     SWAPPED,
     "Rows and columns are swapped: col gives the real part and row the imaginary.",
     {0}},
    {PLACE, FLIPPED, "The picture is flipped upside down: row 0 is y0.", {0}},
    {PLACE,
     DESCENDING,
     "The picture is flipped: the imaginary part grows with the row, as y0 + row*step.",
     {0}},
    {POINT, SHIFT_X, POINT_IS "yours are shifted by half a pixel.", {0.5}},
    {POINT, SHIFT_Y, POINT_IS "yours are shifted by half a pixel.", {0.5}},
    {POINT, SHIFT_BOTH, POINT_IS "yours are shifted by half a pixel.", {0.5}},
    {POINT, SHIFT_X, POINT_IS "yours are shifted by a whole pixel.", {1, -1}},
    {POINT, SHIFT_Y, POINT_IS "yours are shifted by a whole pixel.", {1, -1}},
    {POINT, SHIFT_BOTH, POINT_IS "yours are shifted by a whole pixel.", {1, -1}},
    {POINT,
     WHOLE_NUMBERS,
     "c is cut to whole numbers: it passes through an integer variable or argument.",
     {0}},
    {POINT, NO_X0, POINT_IS "yours leave out x0 and y0.", {0}},
    {POINT, NO_Y0, POINT_IS "yours leave out y0.", {0}},
    {POINT, X0_FOR_Y0, POINT_IS "yours use x0 in place of y0.", {0}},
    {POINT, SPAN, POINT_IS "yours are stretched, as by dividing by width - 1.", {0}},
    {LANES, REVERSED,
     "The lanes are in reverse order: a `set` intrinsic takes the last lane first, `setr` the "
     "first.",
     VECTOR_LANES},
    {LANES, ALL_THE_FIRST,
     "All %g lanes of a vector draw the same pixel: lane k needs the c of column col + k, and its "
     "own count.",
     VECTOR_LANES},
    {LANES, NOT_SCALED,
     "The lanes' c are 1 apart, and have to be one step apart: multiply the lane's number by step "
     "too.",
     VECTOR_LANES},
    {LANES,
     NOT_ADVANCED,
     "Every group of %g pixels repeats the first of its row: the group's own column is left out of "
     "c.",
     {4, 8, 16, 32, 64}},
    {STEP,
     NEW_X,
     "The new y is computed from the new x. Both must come from the old values: keep one in a "
     "temporary.",
     {0}},
    {STEP,
     NEW_Y,
     "The new x is computed from the new y. Both must come from the old values: keep one in a "
     "temporary.",
     {0}},
    {STEP, NO_TWO, "The imaginary part of z^2 is 2xy: the 2 is missing.", {0}},
    {STEP, TWO_TIMES_CY, STEP_IS "yours doubles cy too.", {0}},
    {STEP, PLUS_YY, STEP_IS "yours adds y*y.", {0}},
    {STEP, FMSUB, STEP_IS "yours computes x*x + y*y - cx." FMSUB_IS, {0}},
    {STEP, FMSUB_INNER, STEP_IS "yours computes y*y - x*x - cx, which is -x'." FMSUB_IS, {0}},
    {STEP, NEGATED, STEP_IS "yours computes y*y - x*x + cx." FMSUB_IS, {0}},
    {STEP, MINUS_CX, STEP_IS "yours subtracts cx." FMSUB_IS, {0}},
    {STEP, MINUS_XY, STEP_IS "in yours 2*x*y has the wrong sign." FMSUB_IS, {0}},
    {STEP, NO_CY, STEP_IS "in yours cy is missing, or always 0.", {0}},
    {STEP, CX_FOR_CY, STEP_IS "yours adds cx to both.", {0}},
    {STEP, CS_SWAPPED, STEP_IS "yours has cx and cy the wrong way round.", {0}},
    {STEP, X_PLUS_Y, STEP_IS "yours has x + y for x*y.", {0}},
    {GROUP, ANY_LANE_ENDS,
     "The loop ends as soon as one lane has escaped, which cuts the others short. It has to go on "
     "until no lane is inside, when the mask's bits are all 0.",
     VECTOR_LANES},
    {GROUP, UNMASKED,
     "Every lane gets the count of the slowest in its group: a lane that has escaped has to stop "
     "counting, so add to the counts only under the mask.",
     VECTOR_LANES},
    {GROUP, FIRST_VECTOR_ENDS,
     "The loop ends when the first of your vectors has escaped, whatever the others "
     "do." EVERY_VECTOR,
     VECTOR_LANES},
    {GROUP, LAST_VECTOR_ENDS,
     "The loop ends when the last of your vectors has escaped, whatever the others "
     "do." EVERY_VECTOR,
     VECTOR_LANES},
    {GROUP, ANY_VECTOR_ENDS, "The loop ends when any one of your vectors has escaped." EVERY_VECTOR,
     VECTOR_LANES},
    {ROUNDING,
     DOWN,
     "Counts are rounded down to whole blocks of %g steps: the last block has to be replayed, with "
     "a test at each step.",
     {2, 4, 8, 16, 32, 64}},
    {ROUNDING,
     UP,
     "Counts are rounded up to whole blocks of %g steps: the last block has to be replayed, from "
     "the values before it, with a test at each step.",
     {2, 4, 8, 16, 32, 64}},
    {ROUNDING,
     LAST_STEP_LOST,
     "Only pixels that escape in the last step of a block of %g are wrong, and they are one too "
     "low: the replay has to be able to take a whole block.",
     {4, 8, 16, 32, 64}},
    {STORE,
     NEGATIVE,
     "The counts are negative: a true comparison gives -1 in its lane, so subtract the mask.",
     {0}},
    {STORE,
     FLOAT_BITS,
     "The counts are floats, whose bits were stored as they are: convert them to integers first.",
     {0}},
};

struct mistake {
    const struct way *way;
    struct flaw flaw;
};

static int list_mistakes(struct mistake *list)
{
    static const int groups[] = {1, 2, 3, 4, 6, 8};
    int count = 0;
    for (const struct way *way = ways; way < ways + COUNT_OF(ways); way++) {
        for (int i = 0; i == 0 || (i < MOST_AMOUNTS && way->amounts[i] != 0); i++) {
            const bool needs_several = way->way != ANY_LANE_ENDS && way->way != UNMASKED;
            if (way->part != GROUP || !needs_several)
                list[count++] = (struct mistake){way, {way->way, way->amounts[i], 1, false}};
            for (size_t k = 2; way->part == GROUP && k < 2 * COUNT_OF(groups); k++)
                list[count++] =
                    (struct mistake){way, {way->way, way->amounts[i], groups[k / 2], k % 2}};
        }
    }
    return count;
}

/* Some of the wrong pixels, and some of the others: a mistake has to account for both. */
struct samples {
    size_t pixels[2][SAMPLES];
    int count[2];
};

static struct samples take_samples(const struct findings *findings)
{
    struct samples samples = {0};
    const size_t pixels = fk_scene_pixels(findings->scene),
                 totals[2] = {findings->wrong, pixels - findings->wrong};
    size_t seen[2] = {0};
    for (size_t pixel = 0; pixel < pixels; pixel++) {
        const int kind = !findings->marks[pixel];
        if (seen[kind]++ * SAMPLES >= (size_t)samples.count[kind] * totals[kind])
            samples.pixels[kind][samples.count[kind]++] = pixel;
    }
    return samples;
}

/* The share of pixels that the model does not account for, or 1 as soon as that is above `most`. */
static double misfit(const struct model *model, const fk_scene *scene, const uint32_t *counts,
                     const struct samples *samples, double most)
{
    enum { SCATTER = 307 }; /* a prime above SAMPLES, so that a poor model fails at once */
    double worst = 0;
    for (int kind = 0; kind < 2; kind++) {
        const int count = samples->count[kind];
        int tally[3] = {0};
        for (int i = 0; i < count && tally[DIFFERS] <= most * count; i++) {
            const size_t pixel = samples->pixels[kind][i * SCATTER % count];
            tally[model_fit(model, scene, pixel, counts[pixel])]++;
        }
        const double share = count ? (double)tally[DIFFERS] / (tally[FITS] + tally[DIFFERS]) : 0;
        if (!(share <= most) || (kind == 0 && 2 * tally[UNKNOWN] > count))
            return 1;
        worst = share > worst ? share : worst;
    }
    return worst;
}

static const char *explanation_of(const struct mistake *mistake)
{
    return replace_all(mistake->way->explanation, "%g", format("%g", mistake->flaw.amount));
}

struct search {
    const struct findings *findings;
    struct samples samples;
    uint32_t *known; /* the orbits under `known_for` alone, or under no mistake */
    const struct mistake *known_for;
};

struct match {
    const struct mistake *first, *second;
    double misfit;
};

static bool changes_orbit(const struct mistake *mistake)
{
    return mistake && mistake->way->part < GROUP;
}

/* Improves on `best` if these two, of which the second may be NULL, fit better. */
static void try_mistakes(struct search *search, struct match *best, const struct mistake *first,
                         const struct mistake *second)
{
    const fk_scene *scene = search->findings->scene;
    const struct mistake *orbit = changes_orbit(first) ? first : NULL;
    if (orbit != search->known_for)
        memset(search->known, 0, fk_scene_pixels(scene) * sizeof *search->known);
    search->known_for = orbit;
    struct model model = {.known = changes_orbit(second) ? NULL : search->known};
    model.flaws[first->way->part] = first->flaw;
    if (second)
        model.flaws[second->way->part] = second->flaw;
    const double share =
        misfit(&model, scene, search->findings->counts, &search->samples, best->misfit);
    if (share < best->misfit)
        *best = (struct match){first, second, share};
}

const char *matching_mistakes(const struct findings *findings, bool is_first_scene)
{
    struct mistake list[MOST_MISTAKES];
    const int count = list_mistakes(list);
    struct search search = {findings, take_samples(findings),
                            allocate(fk_scene_pixels(findings->scene), sizeof *search.known), NULL};
    struct match one = {.misfit = MOST_MISFITS};
    /* A few wrong pixels, or a tiny picture, fit many a mistake by chance. */
    const bool is_telling = findings->wrong >= LEAST_WRONG && findings->checked >= LEAST_PIXELS;
    for (int i = 0; i < count && one.misfit > 0; i++)
        if (is_telling || (list[i].way->part == TEST && list[i].flaw.way == STRICT))
            try_mistakes(&search, &one, &list[i], NULL);

    /* Among so many pairs one may fit by chance, so a pair has to fit far better. And two mistakes
     * would have shown on an earlier scene. */
    struct match two = {.misfit = one.misfit / 3 - (one.first ? 0.005 : 0)};
    const bool pairs = is_telling && is_first_scene && findings->wrong >= LEAST_WRONG_FOR_PAIRS &&
                       findings->scene->max_iter <= MOST_ITER_FOR_PAIRS;
    for (int i = 0; pairs && i < count && two.misfit > 0; i++)
        for (int k = 0; k < count && two.misfit > 0; k++)
            if (list[i].way->part < list[k].way->part)
                try_mistakes(&search, &two, &list[i], &list[k]);
    if (two.first)
        return format("There are two mistakes. %s And: %s", explanation_of(two.first),
                      explanation_of(two.second));
    return one.first ? explanation_of(one.first) : NULL;
}

bool is_picture_of(const fk_scene *scene, const struct findings *findings, bool in_part)
{
    struct samples samples = take_samples(findings);
    samples.count[1] = in_part ? 0 : samples.count[1];
    return misfit(&(struct model){0}, scene, findings->counts, &samples, MOST_MISFITS) < 1;
}
