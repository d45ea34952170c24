/* Which part of the arithmetic on pairs of floats loses the low bits? Each leaves its own picture.
 */
#include "common/text.h"
#include "mandelbrot/mistakes.h"

#include <math.h>

enum flaw {
    SPLIT,
    SPLIT_SIGN,
    PRODUCT_SIGN,
    SUM_SIGN,
    PRODUCT_ERROR,
    FIRST_CROSS_TERM,
    SECOND_CROSS_TERM,
    TERM_TWICE,
    SUM_ERROR,
    LOW_PARTS,
    FIRST_TAKEN_AS_LARGER,
    SECOND_TAKEN_AS_LARGER,
    FLAW_COUNT
};
enum { MOST_FLAWS = 3 };

static const char *const explanations[FLAW_COUNT] = {
    [SPLIT] = "split, on the host, loses the low part: that is the value less its first float, "
              "worked out in double.",
    [SPLIT_SIGN] = "split, on the host, gives the low part the wrong sign: it is the value less "
                   "its first float.",
    [PRODUCT_SIGN] = "multiply gives the product's rounding error the wrong sign: it is fma(a.x, "
                     "b.x, -product).",
    [SUM_SIGN] = "add gives the sum's rounding error the wrong sign.",
    [PRODUCT_ERROR] = "multiply loses the rounding error of a.x * b.x. Only fma(a.x, b.x, "
                      "-product) finds it, since a.x * b.x - product is 0.",
    [FIRST_CROSS_TERM] = "multiply leaves out a.x * b.y.",
    [SECOND_CROSS_TERM] = "multiply leaves out a.y * b.x.",
    [TERM_TWICE] = "multiply has one of a.x * b.y and a.y * b.x twice, and needs each once.",
    [SUM_ERROR] = "add loses the rounding error of a.x + b.x.",
    [LOW_PARTS] = "add leaves out a.y and b.y.",
    [FIRST_TAKEN_AS_LARGER] =
        "add finds the rounding error of a.x + b.x only if a.x is the larger. "
        "The exact sum needs all six operations.",
    [SECOND_TAKEN_AS_LARGER] =
        "add finds the rounding error of a.x + b.x only if b.x is the larger. "
        "The exact sum needs all six operations.",
};

struct pair {
    float high, low;
};

static float unless(unsigned flaws, enum flaw flaw, float value)
{
    return flaws & 1u << flaw ? 0 : value;
}

static float signed_by(unsigned flaws, enum flaw flaw, float value)
{
    return flaws & 1u << flaw ? -value : value;
}

static struct pair tidy(float high, float low)
{
    const float sum = high + low;
    return (struct pair){sum, low - (sum - high)};
}

static struct pair add(unsigned flaws, struct pair a, struct pair b)
{
    const float sum = a.high + b.high;
    const float lost = flaws & 1u << FIRST_TAKEN_AS_LARGER ? tidy(a.high, b.high).low
                       : flaws & 1u << SECOND_TAKEN_AS_LARGER
                           ? tidy(b.high, a.high).low
                           : (float)((double)a.high + b.high - sum);
    return tidy(sum, unless(flaws, SUM_ERROR, signed_by(flaws, SUM_SIGN, lost)) +
                         unless(flaws, LOW_PARTS, a.low + b.low));
}

static struct pair multiply(unsigned flaws, struct pair a, struct pair b)
{
    const float product = a.high * b.high, lost = fmaf(a.high, b.high, -product);
    const float first = unless(flaws, FIRST_CROSS_TERM, a.high * b.low);
    const float second =
        flaws & 1u << TERM_TWICE ? first : unless(flaws, SECOND_CROSS_TERM, a.low * b.high);
    return tidy(product, unless(flaws, PRODUCT_ERROR, signed_by(flaws, PRODUCT_SIGN, lost)) +
                             (first + second));
}

static struct pair coordinate(unsigned flaws, double first, size_t index, double step)
{
    const struct pair start = {
        (float)first,
        unless(flaws, SPLIT, signed_by(flaws, SPLIT_SIGN, (float)(first - (float)first)))};
    return add(flaws, start, (struct pair){(float)((double)index * step), 0});
}

static uint32_t count_with(unsigned flaws, const fk_scene *scene, size_t pixel)
{
    const struct pair cx = coordinate(flaws, scene->x0, pixel % (size_t)scene->width, scene->step);
    const struct pair cy = coordinate(flaws, scene->y0, pixel / (size_t)scene->width, scene->step);
    struct pair x = {0, 0}, y = {0, 0};
    uint32_t n = 0;
    for (; n < scene->max_iter; n++) {
        const struct pair xx = multiply(flaws, x, x), yy = multiply(flaws, y, y),
                          xy = multiply(flaws, x, y);
        if (add(flaws, xx, yy).high > 4)
            break;
        x = add(flaws, add(flaws, xx, (struct pair){-yy.high, -yy.low}), cx);
        y = add(flaws, (struct pair){2 * xy.high, 2 * xy.low}, cy);
    }
    return n;
}

const char *matching_two_float_mistakes(const struct findings *findings)
{
    size_t fewest = findings->wrong / 5 + 1;
    unsigned best = 0;
    /* Where one flaw hides another, the smaller set comes first and stays. */
    for (int size = 1; size <= MOST_FLAWS; size++) {
        for (unsigned flaws = 1; flaws < 1u << FLAW_COUNT; flaws++) {
            size_t misfits = __builtin_popcount(flaws) == size ? 0 : fewest;
            for (size_t pixel = 0; pixel < fk_scene_pixels(findings->scene) && misfits < fewest;
                 pixel++)
                misfits += count_with(flaws, findings->scene, pixel) != findings->counts[pixel];
            if (misfits < fewest) {
                fewest = misfits / 2;
                best = flaws;
            }
        }
    }
    const char *text = NULL;
    for (enum flaw flaw = 0; flaw < FLAW_COUNT; flaw++)
        if (best & 1u << flaw)
            text = format("%s %s",
                          text ? format("%s And", text) : "This deep zoom needs both floats, and",
                          explanations[flaw]);
    return text;
}
