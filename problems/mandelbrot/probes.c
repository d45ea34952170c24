/* Scenes whose time tells how the loop works: see judge/probe_cases.h. */
#include "mandelbrot/mandelbrot.h"
#include "mandelbrot/scenes.h"

#include <math.h>

enum {
    PERIOD_3,
    PERIOD_4,
    PERIOD_5,
    EARLY_ESCAPES,
    BESIDE_THE_SET,
    BESIDE_THE_SET_LONGER,
    BELOW_THE_SET,
    BELOW_THE_SET_LONGER,
    PROBE_COUNT
};

/* Groups of most sizes fit these, and the rest leave little over. */
enum { WIDTH = 2048, ROWS = 48 };

static uint32_t capped(const fk_case *c, double max_iter)
{
    return (uint32_t)fmin(max_iter, c->settings[SET_MOST_ITER] > 0 ? c->settings[SET_MOST_ITER]
                                                                   : FK_MAX_ITER);
}

/* One point near the middle of a bulb, whose orbit soon repeats. Each step needs the one before,
 * and takes two operations in a row or more, so no hardware makes one in 0.4 ns. */
static void long_orbit(fk_case *c)
{
    static const double middles[][2] = {
        {-0.125, 0.75}, {0.28125, 0.53125}, {0.37890625, 0.3359375}};
    const fk_scene scene = {1, 1, capped(c, 2e6), middles[c->index][0], middles[c->index][1], 4};
    make_scene_case(c, &scene, 1, FK_FLOAT_BITS);
    c->probe.least_seconds = 0.4e-9 * scene.max_iter;
    c->probe.fault =
        "steps were skipped: no hardware can compute that many, one after the other, in so "
        "short a time. Do not stop when an orbit repeats, or before max_iter. This lesson measures "
        "how fast "
        "you compute the steps, so every one has to be computed.";
}

/* Every pixel escapes at its second step. Code that goes on to max_iter needs twice the bound. */
static void early_escapes(fk_case *c)
{
    const fk_scene timed = timed_scene_shape(c);
    const double timed_pixels = (double)fk_scene_pixels(&timed) * c->settings[SET_FRAMES];
    const int height = ROWS * (int)fmax(1, round(timed_pixels / 8 / (WIDTH * ROWS)));
    const double pixels = (double)WIDTH * height, times = fmax(8, 2 * pixels / timed_pixels);
    const fk_scene scene = {
        WIDTH, height, capped(c, 2 * times * timed_pixels * timed.max_iter / pixels),
        1,     1,      0x1p-14};
    make_scene_case(c, &scene, 1, FK_FLOAT_BITS);
    c->probe.most_of_timed = times;
    c->probe.fault =
        "the loop has no early exit: it goes on to max_iter after every lane has escaped. "
        "Leave it as soon as none is inside.";
}

/* Every pixel escapes within ten steps, so max_iter should make no difference. But the set begins
 * one picture's width to the right or, for a tall picture, one height after its last row. */
static void beside_the_set(fk_case *c, bool tall, bool longer)
{
    const uint32_t max_iter = longer ? capped(c, 1000.0 * c->units) : 64;
    const fk_scene scene = tall ? (fk_scene){ROWS, WIDTH, max_iter, -1, -0.5, 0x1p-14}
                                : (fk_scene){WIDTH, ROWS, max_iter, -0.8125, 0.453125, 0x1p-14};
    make_scene_case(c, &scene, 1, FK_FLOAT_BITS);
    c->probe.most_of_previous = longer ? 6 : 0;
    c->probe.fault =
        fk_text("the kernel computes points %s the picture, and throws them away. "
                "If a work-item draws 16 pixels, then one for each of these %d pixels is 16 times "
                "too many: divide the global size by the pixels that each draws, and return at "
                "once from a work-item that lies outside.",
                tall ? "after the last row of" : "to the right of", WIDTH * ROWS);
}

bool make_probe_case(fk_case *c)
{
    if (c->index <= PERIOD_5)
        long_orbit(c);
    else if (c->index == EARLY_ESCAPES)
        early_escapes(c);
    else if (c->index < PROBE_COUNT && c->on_device)
        beside_the_set(c, c->index >= BELOW_THE_SET,
                       c->index == BESIDE_THE_SET_LONGER || c->index == BELOW_THE_SET_LONGER);
    return c->output_bytes > 0;
}
