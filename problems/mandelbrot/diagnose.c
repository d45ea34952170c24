#include "mandelbrot/diagnose.h"

#include "common/text.h"
#include "mandelbrot/mistakes.h"
#include "mandelbrot/pattern.h"

#include <math.h>
#include <string.h>

const char *describe_findings(const struct findings *findings)
{
    const fk_scene *scene = findings->scene;
    const int col = (int)(findings->first % (size_t)scene->width);
    const int row = (int)(findings->first / (size_t)scene->width);
    const fk_range range = fk_bracket(scene, col, row, findings->bits);
    const uint32_t count = findings->counts[findings->first];
    const int digits = findings->bits > FK_FLOAT_BITS ? 17 : 7;
    return format(
        "%zu of %zu pixels checked are wrong on a %dx%d scene with max_iter %u: the first, "
        "column %d of row %d (c = %.*g%+.*gi), %s and should be %s.",
        findings->wrong, findings->checked, scene->width, scene->height, scene->max_iter, col, row,
        digits, scene->x0 + col * scene->step, digits, scene->y0 + row * scene->step,
        count == FK_POISON ? "is unwritten" : format("is %u", count),
        range.lo == range.hi ? format("%u", range.lo) : format("%u to %u", range.lo, range.hi));
}

enum { HALF_BITS = 11, TWO_FLOAT_BITS = 44, MOST_TAIL = 64 };

static const char *unwritten_cause(const struct findings *findings, const struct pattern *pattern)
{
    const fk_scene *scene = findings->scene;
    const int columns = scene->width - pattern->first_col,
              rows = scene->height - pattern->first_row;
    if (pattern->unwritten == fk_scene_pixels(scene))
        return "Nothing was written to counts.";
    const size_t pixels = fk_scene_pixels(scene), written = pixels - pattern->unwritten;
    if (pixels > 16 && written == pattern->past_written &&
        (written == pixels / 4 || written == (pixels + 3) / 4))
        return "Only the first quarter of counts is written: a size is given in pixels where it "
               "has to be in bytes.";
    if (scene->height > 1 && scene->width > scene->height &&
        pattern->past_written ==
            (size_t)(scene->height - 1) * (size_t)scene->height + (size_t)scene->width)
        return "The rows are stored height apart, which leaves the end unwritten: pixel (col, row) "
               "belongs at counts[row * width + col].";
    if (scene->width > 2 && scene->height > 2 &&
        pattern->past_written <= (size_t)scene->width + (size_t)scene->height)
        return "Only about one row of counts is written, and the rest is unwritten: the row is "
               "missing from the index, or is not multiplied by the width, or the loop over rows "
               "ends early.";
    if (pattern->first_col > 0 && pattern->unwritten == (size_t)columns * (size_t)scene->height)
        return format("The last %scolumn%s unwritten: a width need not be a multiple of your lanes "
                      "or groups, so handle the tail of each row.",
                      columns == 1 ? "" : format("%d ", columns), columns == 1 ? " is" : "s are");
    if (pattern->first_row > 0 && pattern->unwritten == (size_t)rows * (size_t)scene->width)
        return format("The last %srow%s unwritten: check the loop's bound, and the rows left over "
                      "when the height is divided.",
                      rows == 1 ? "" : format("%d ", rows), rows == 1 ? " is" : "s are");
    if (pattern->first_col > 0 && columns < MOST_TAIL && 2 * pattern->first_col > scene->width)
        return format("Pixels from column %d on are unwritten, in the tail of the rows: check the "
                      "tail's bound, and that a memcpy is given bytes, not pixels.",
                      pattern->first_col);
    if (pattern->unwritten ==
        (size_t)scene->width * (size_t)(pattern->last_row - pattern->first_row + 1))
        return format("Rows %d to %d are unwritten: check how the rows are divided, and those that "
                      "are left over.",
                      pattern->first_row, pattern->last_row);
    if (pattern->unwritten % (size_t)scene->width == 0 && pattern->first_col == 0 &&
        pattern->last_col == scene->width - 1)
        return format("As many pixels as %zu whole rows are unwritten, from row %d on: check the "
                      "stride of the loop over rows, and that the parts leave no gaps.",
                      pattern->unwritten / (size_t)scene->width, pattern->first_row);
    return format(
        "Some pixels are unwritten, in columns %d to %d of rows %d to %d: check that your loops "
        "and your index reach each one, and that a group's stride is its size.",
        pattern->first_col, pattern->last_col, pattern->first_row, pattern->last_row);
}

/* Whether each wrong pixel has the count of a point that is a rounding error away. */
static bool is_c_inexact(const struct findings *findings)
{
    enum { MOST_WRONG = 50 };
    const fk_scene *scene = findings->scene;
    const double nudge = 0x1p-23 * fmax(1, fmax(fabs(scene->x0), fabs(scene->y0)));
    if (findings->wrong > MOST_WRONG || findings->bits != FK_FLOAT_BITS ||
        scene->step < 1024 * nudge)
        return false;
    for (size_t pixel = 0; pixel < fk_scene_pixels(scene); pixel++) {
        bool fits = !findings->marks[pixel];
        for (int i = 0; i < 9 && !fits; i++) {
            const int across = i % 3 - 1, up = i / 3 - 1;
            fk_scene moved = *scene;
            moved.x0 += across * nudge;
            moved.y0 += up * nudge;
            const fk_range range = fk_bracket(&moved, (int)(pixel % (size_t)scene->width),
                                              (int)(pixel / (size_t)scene->width), FK_FLOAT_BITS);
            fits = findings->counts[pixel] >= range.lo && findings->counts[pixel] <= range.hi;
        }
        if (!fits)
            return false;
    }
    return true;
}

/* What can be said of any picture, where no mistake is known to draw it. */
static const char *describe_pattern(const struct findings *findings, const struct pattern *pattern)
{
    const char *way =
        pattern->past_limit       ? format("%zu are above max_iter", pattern->past_limit)
        : pattern->too_high == 0  ? format("All are too low, by %u at most", pattern->most_lack)
        : pattern->most_lack == 0 ? format("All are too high, by %u at most", pattern->most_excess)
                                  : "Some are too high and some too low";
    const bool everywhere = pattern->first_col == 0 && pattern->first_row == 0 &&
                            pattern->last_col == findings->scene->width - 1 &&
                            pattern->last_row == findings->scene->height - 1;
    return format("The judge knows no mistake that gives these wrong counts. %s%s.", way,
                  everywhere ? ""
                             : format(", and they lie in columns %d to %d of rows %d to %d",
                                      pattern->first_col, pattern->last_col, pattern->first_row,
                                      pattern->last_row));
}

/* Says so if most pixels beyond the last whole block are wrong, and no other is. */
static const char *wrong_margin(const struct findings *findings)
{
    enum { MOST_SIDE = 256, LEAST_RIGHT = 64 };
    const fk_scene *scene = findings->scene;
    for (int down = 1; down <= MOST_SIDE; down *= 2) {
        for (int across = 1; across <= MOST_SIDE; across *= 2) {
            const int columns = scene->width / across * across, rows = scene->height / down * down;
            const size_t inner = (size_t)columns * (size_t)rows;
            bool fits =
                inner >= LEAST_RIGHT && 2 * findings->wrong > fk_scene_pixels(scene) - inner;
            for (int row = 0; row < rows && fits; row++)
                fits = !memchr(findings->marks + (size_t)row * (size_t)scene->width, true,
                               (size_t)columns);
            if (fits)
                return format("The first %d columns of the first %d rows are right, and most "
                              "pixels beyond them are wrong. Look at the tail that is left after "
                              "the last whole vector or group.",
                              columns, rows);
        }
    }
    return NULL;
}

/* What was seen is a fact. The cause is not, since the judge could not draw the picture from it. */
static const char *suspicion(const char *seen, const char *cause)
{
    return format("%s The judge could not confirm why, but a usual cause is this: %s", seen, cause);
}

static const char *pattern_cause(const struct findings *findings, const struct pattern *pattern)
{
    const fk_scene *scene = findings->scene;
    const bool all_too_high = pattern->too_high == findings->wrong;
    if (pattern->like_neighbours == findings->wrong && 20 * findings->wrong < findings->checked)
        return "Some pixels were not computed: they have their neighbours' count, as if an area "
               "had been filled in from its edges. The set has details that slip between any "
               "pixels, so each one has to be computed.";
    if (pattern->like_corner == findings->wrong && findings->bits == FK_FLOAT_BITS &&
        !findings->marks[0] && findings->counts[0] == 1)
        return suspicion("The wrong pixels all have the count 1, as the picture's corner has.",
                         "an area is filled in because its corners or edges escape at once. The "
                         "whole set can lie between them, so each pixel has to be computed.");
    if (pattern->far_past_limit)
        return suspicion(
            format("Some values are far above max_iter, such as %u, so they are no counts.",
                   pattern->highest),
            "a variable or a buffer of your own is never set, the loop does not stop at max_iter, "
            "or the counts are added in lanes of another width.");
    if (pattern->zero == findings->wrong)
        return "The wrong pixels are all 0, which no pixel counts. Either their loop never ran, as "
               "when x and y are not set back to 0 for each pixel, or they are unwritten in a "
               "buffer of your own.";
    const char *margin = wrong_margin(findings);
    if (margin)
        return margin;
    if (pattern->first_col > 0 && pattern->first_col >= scene->width - 16 && scene->width > 32 &&
        findings->wrong > 8)
        return "Only the last columns are wrong: look at the tail of each row.";
    if (pattern->first_row > 0 && pattern->first_row >= scene->height - 8 && scene->height > 32 &&
        findings->wrong > 8)
        return "Only the last rows are wrong: look at the rows that are left over after the last "
               "whole group.";
    if (pattern->at_limit == findings->wrong && pattern->least_true > scene->max_iter / 2)
        return "The loop stops early: pixels that escape shortly before max_iter are given "
               "max_iter.";
    if (all_too_high && pattern->overflowed == findings->wrong && pattern->most_excess > 4)
        return suspicion("Pixels that escape get far too high a count, and no count is too low.",
                         "their orbits overflow to NaN, for which every comparison is false. So "
                         "test that a lane is inside, with <= 4, and never that it is outside; and "
                         "see that a lane which has escaped stops counting.");
    if (all_too_high && pattern->most_excess <= 3 && findings->bits == FK_FLOAT_BITS)
        return suspicion(
            "Pixels escape a little late.",
            "the escape radius is wrong (test |z|^2 > 4), or the test is not made at every step.");
    if (findings->bits == TWO_FLOAT_BITS)
        return suspicion(
            "This deep zoom needs both floats, and scenes that one float can draw were right.",
            "the low one is lost or wrong in split, add or multiply.");
    if (findings->bits > FK_FLOAT_BITS)
        return suspicion(
            format("This deep zoom needs %d bits, and is wrong.", findings->bits),
            "some value, perhaps c itself or the step, passes through a narrower type.");
    if (pattern->too_high == 0 && pattern->highest < scene->max_iter &&
        pattern->least_true >= pattern->highest)
        return format("No count is above %u: the loop stops early, or the counter is too narrow.",
                      pattern->highest);
    if (pattern->too_high == 0 && !pattern->past_limit && pattern->least_true == scene->max_iter)
        return suspicion(
            "Only pixels that never escape are wrong, and those must get max_iter.",
            "the count passes through a narrower type, the loop stops short of a max_iter that is "
            "no multiple of its block, or one of its tests takes |z|^2 = 4 for an escape.");
    if (is_c_inexact(findings))
        return "A few pixels have the count of a point that is a rounding error away, so c is not "
               "exact. Work it out as x0 + col*step and y0 + row*step, with no division: the "
               "judge's scenes make that exact.";
    if (pattern->too_high == 0 && !pattern->past_limit && pattern->most_lack > 3 &&
        2 * findings->wrong < findings->checked)
        return suspicion("Most pixels are right, and the others too low by various amounts.",
                         "their loop ended while they were still inside. If it follows several "
                         "pixels, it has to go on while any lane of any vector is inside, so see "
                         "that the exit test has them all.");
    if (20 * findings->wrong < findings->checked && pattern->too_high > 0 &&
        pattern->most_lack > 0 && verify_whole(scene, findings->counts, HALF_BITS).wrong == 0)
        return "The picture is close, as if it had fewer bits than a float: does a value pass "
               "through half or mediump precision, or is a constant slightly off?";
    return describe_pattern(findings, pattern);
}

static const char *uniform_cause(const struct findings *findings, bool on_device)
{
    const uint32_t count = findings->counts[0];
    if (count == findings->scene->max_iter)
        return format(
            "Every pixel gets max_iter, as if c were 0, or the escape test could never be true.%s",
            on_device ? " c is 0 in a kernel that is given sizeof(float) bytes of the scene's "
                        "doubles: convert x0, y0 and step to floats first."
                      : " Check that c and the new x and y reach the loop.");
    if (count == 0)
        return format("Every pixel gets 0, so the loop never counts a step: is its test the wrong "
                      "way round%s?",
                      on_device ? ", or does max_iter not reach the kernel"
                                : ", or its count never stored");
    return format("Every pixel gets %u: all are given the same c, as when step is 0, or the loop "
                  "ends at once.",
                  count);
}

/* The mistakes that account for the very values in the picture. */
static const char *exact_cause(const struct findings *findings, const struct pattern *pattern,
                               const fk_scene *previous, bool on_device, bool later_frame)
{
    const fk_scene *scene = findings->scene;
    if (pattern->near_poison)
        return "Your code adds to what counts held before. The buffer does not start at zero.";
    if (pattern->not_a_count == findings->wrong && pattern->zero < findings->wrong)
        return "Every count is 0 or 2^31, which is what converting a mask from float gives, since "
               "its bits are a NaN. "
               "Keep the bits as they are: use a `cast` intrinsic, such as _mm_castps_si128, and "
               "not `cvt`.";
    if (previous && previous->width == scene->width && previous->height == scene->height &&
        is_picture_of(previous, findings, false))
        return "This is the previous scene's picture: every call has to draw its own scene afresh.";
    if (pattern->uniform && findings->bits == FK_FLOAT_BITS &&
        2 * findings->wrong > findings->checked && findings->checked > 100)
        return uniform_cause(findings, on_device);
    if (pattern->rising && pattern->most_lack == 0 && findings->wrong > 100 && !pattern->uniform)
        return "The counts only ever rise along a row: the counter is not set back to 0 for each "
               "pixel.";
    if (pattern->zero == findings->wrong && findings->wrong + 1 == findings->checked &&
        findings->first == 1 && findings->wrong > 100)
        return "The first pixel is right, and all the others get 0: x and y are not set back to 0 "
               "for each pixel.";
    if (!pattern->far_past_limit && pattern->past_limit == findings->wrong &&
        pattern->least_true >= scene->max_iter)
        return format("Counts go %spast max_iter, which is the count of a pixel that never "
                      "escapes. If you take steps in blocks, max_iter need not be a multiple of a "
                      "block, and may be less than one.",
                      pattern->most_excess == 1 ? "one " : "");
    const char *matched = findings->bits == FK_FLOAT_BITS
                              ? matching_mistakes(findings, !previous || previous->width == 0)
                          : findings->bits == TWO_FLOAT_BITS ? matching_two_float_mistakes(findings)
                                                             : NULL;
    /* A buffer that still holds an earlier frame also has parts of the set in the wrong place. */
    if (!matched && findings->bits == FK_FLOAT_BITS && !later_frame && !wrong_margin(findings))
        matched = misplaced_parts(findings);
    return matched;
}

struct cause likely_cause(const struct findings *findings, const fk_scene *previous, bool on_device,
                          bool later_frame)
{
    const struct pattern pattern = find_pattern(findings);
    if (pattern.partly_written)
        return (struct cause){"Some pixels have only their first bytes written, or none: a memcpy "
                              "or a read is given a number of pixels where it takes bytes.",
                              true};
    if (pattern.unwritten)
        return (struct cause){unwritten_cause(findings, &pattern), false};
    const char *exact = exact_cause(findings, &pattern, previous, on_device, later_frame);
    if (exact)
        return (struct cause){exact, true};
    /* This pattern is the same whether the stray stores always come last, or only sometimes. */
    if (pattern.last_col < 16 && pattern.first_row > 0 && findings->scene->width > 32 &&
        findings->wrong > 8)
        return (struct cause){"Only the first columns are wrong, and none in the first row: see "
                              "whether the spare lanes or threads of the row before store there, "
                              "or whether those columns are given the wrong row.",
                              true};
    return (struct cause){pattern_cause(findings, &pattern), false};
}

bool write_diff(const char *path, const struct findings *findings)
{
    enum { WRONG = 254, UNWRITTEN = 255, VISIBLE_SIDE = 640 };
    uint8_t palette[256][3] = {[WRONG] = {255, 32, 32}, [UNWRITTEN] = {255, 220, 0}};
    for (int shade = 0; shade < WRONG; shade++)
        palette[shade][0] = palette[shade][1] = palette[shade][2] = (uint8_t)(220 - shade * 3 / 4);

    const fk_scene *scene = findings->scene;
    const size_t zoom = (size_t)fmax(1, (double)VISIBLE_SIDE / fmax(scene->width, scene->height));
    const size_t width = zoom * (size_t)scene->width, height = zoom * (size_t)scene->height;
    uint8_t *indices = allocate(width, height);
    for (size_t i = 0; i < width * height; i++) {
        const size_t pixel = i / width / zoom * (size_t)scene->width + i % width / zoom;
        const uint32_t count = findings->counts[pixel];
        if (findings->marks[pixel])
            indices[i] = count == FK_POISON ? UNWRITTEN : WRONG;
        else
            indices[i] = (uint8_t)((WRONG - 1) * sqrt((double)count / scene->max_iter));
    }
    return fk_write_indexed_png(path, (int)width, (int)height, indices, palette[0], NULL);
}
