#include "mandelbrot/scenes.h"

#include "common/text.h"

#include <float.h>
#include <math.h>

static int low_limit(fk_random *random)
{
    return fk_random_int(random, 15, 63);
}

static int odd(fk_random *random, int low, int high)
{
    return fk_random_int(random, low, high) | 1;
}

/* A scene of about `span` across, off the centre that is asked for by up to two pixels. */
static fk_scene around(fk_random *random, double x, double y, double span, int width, int height,
                       int max_iter)
{
    const double wanted = span / fmax(fmax(width, height), 8);
    const double unit = ldexp(1, ilogb(wanted) - 2), step = unit * floor(wanted / unit);
    const double grid = fmin(unit, 0x1p-14);
    const double x0 = x - step * (width / 2.0 + fk_random_real(random, -2, 2));
    const double y0 = y - step * (height / 2.0 + fk_random_real(random, -2, 2));
    return (fk_scene){
        width, height, (uint32_t)max_iter, grid * round(x0 / grid), grid * round(y0 / grid), step};
}

static fk_scene whole_set(fk_random *random, int width, int height, int max_iter)
{
    return around(random, -0.6, 0.2, 3.4, width, height, max_iter);
}

fk_scene coast(fk_random *random, int width, int height, int max_iter)
{
    const double angle = fk_random_real(random, 0, 2 * M_PI);
    const double x = 0.55 * cos(angle) - 0.25 * cos(2 * angle);
    const double y = 0.55 * sin(angle) - 0.25 * sin(2 * angle);
    return around(random, x, y, fk_random_real(random, 0.3, 0.9), width, height, max_iter);
}

/* The set lies in the last corner, since a slip in a pixel's index shows where that is largest. */
fk_scene from_afar(fk_random *random, int width, int height, int max_iter)
{
    const double span = 32 * fmax(width, height) / fmin(width, height);
    fk_scene scene = around(random, -0.2, 0.6, span, width, height, max_iter);
    const int half_width = width / 2, half_height = height / 2;
    scene.x0 -= half_width * scene.step;
    scene.y0 -= half_height * scene.step;
    return scene;
}

fk_scene deep_scene(fk_random *random, int bits, int width, int height)
{
    const double step = ldexp(1, 7 - bits), grid = fmax(step, 0x1p-52); /* y0 is a double */
    const double x0 = -step * fk_random_int(random, width / 4, 3 * width / 4);
    const double y0 = 1 - grid * round(step * fk_random_int(random, height / 4, height) / grid);
    return (fk_scene){width, height, (uint32_t)(bits + 20), x0, y0, step};
}

struct list {
    struct small_scene *scenes;
    int count;
};

static void add_with_cause(struct list *list, fk_scene scene, const char *if_taken_as_inside)
{
    list->scenes[list->count++] = (struct small_scene){scene, 24, if_taken_as_inside, NULL};
}

static fk_scene add(struct list *list, fk_scene scene)
{
    add_with_cause(list, scene, NULL);
    return scene;
}

static void add_tiny(struct list *list, fk_random *random)
{
    const int width = odd(random, 17, 21);
    add(list, whole_set(random, width, odd(random, 5, 7), 15));
    add(list, coast(random, 1, 1, 40));
    add(list, whole_set(random, 3, odd(random, 17, 21), 15));
}

/* Draws are made one a statement: C leaves the order of a call's arguments open. */
static void add_small(struct list *list, fk_random *random)
{
    const int width = odd(random, 65, 79), height = odd(random, 41, 55), limit = low_limit(random);
    add(list, whole_set(random, width, height, limit));
    /* Each of these differs from the one before in one way, which defeats a stored picture. */
    fk_scene scene = add(list, coast(random, width, height, limit));
    scene.max_iter += 9;
    add(list, scene);
    scene.x0 += 3 * scene.step / 4;
    add(list, scene);
    scene.y0 -= 5 * scene.step / 4;
    add(list, scene);
    scene.step /= 2;
    add(list, scene);

    static const int sizes[][2] = {{1, 1},   {1, 67},  {2, 33},  {7, 5},    {4099, 2}, {2731, 3},
                                   {16, 16}, {64, 32}, {38, 61}, {3, 1031}, {131, 1}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        add(list, coast(random, sizes[i][0], sizes[i][1], low_limit(random)));
    add(list, coast(random, 45, 31, fk_random_int(random, 257, 700)));
    add(list, whole_set(random, 19, 9, 1));
    add(list, whole_set(random, 19, 9, 2));
    add(list, (fk_scene){5, 5, 20, -2, -2, 1});               /* |z| is exactly 2 in some orbits */
    add(list, (fk_scene){9, 3, 40, -4096, -1024, 1024});      /* orbits overflow at once */
    add(list, (fk_scene){3, 1, 70001, -0.125, 0.25, 0.3125}); /* counts need more than 16 bits */
    /* Only the last pixel, c = -2, stays, and its orbit lies on the circle. */
    add(list, (fk_scene){192, 1, 100, -2 - 191 * 0x1p-5, 0, 0x1p-5});
    list->scenes[list->count - 1].if_cut_short =
        "This orbit stays at |z|^2 = 4, and has no neighbour that is inside. Does the test that "
        "keeps the loop going have < where it needs <=?";
    add(list,
        (fk_scene){5, 3, 40, -0x1p19, -0x1p18, 0x1p18});    /* these are NaNs within four steps */
    add(list, (fk_scene){64, 9, 200, -1.9375, 0, 0x1p-20}); /* it only starts at the real axis */
    /* Views that are centred on the real axis, with a row on it and without one. */
    add(list, (fk_scene){24, 20, 30, -2, -1.25, 0.125});
    add(list, (fk_scene){24, 20, 30, -2, -1.1875, 0.125});
    /* Beside the cusp an orbit all but stands still, and escapes after hundreds of steps. */
    const char *slow = "These orbits all but stand still before they escape. Is one that moves "
                       "slowly, or starts close to the set, taken to be inside?";
    add_with_cause(list, (fk_scene){9, 1, 1000, 0.25 + 0x1p-14, 0, 0x1p-14}, slow);
    add_with_cause(list, (fk_scene){3, 1, 20000, 0.25 + 0x1p-21, 0, 0x1p-21}, slow);
    add_with_cause(
        list, (fk_scene){33, 1, 300, -0.75 - 0x1p-8, 0x1p-5, 0x1p-12},
        "These points lie in the thin gap between the set's two largest parts, and escape. Does a "
        "test for one of those take in too much?");
    add(list, (fk_scene){96, 40, 60, -1.5, 0, 4097 * 0x1p-18}); /* the step needs 13 bits */
    /* Only pixel (1, 1) escapes, so filling a tile of any size from its edges misses it. */
    add(list, (fk_scene){64, 64, 42, -9576 * 0x1p-14, -7707 * 0x1p-14, 0x1p-7});
}

int small_scenes(fk_random *random, int bits, bool tiny, struct small_scene *scenes)
{
    struct list list = {scenes, 0};
    if (tiny) {
        add_tiny(&list, random);
    } else {
        add_small(&list, random);
        scenes[list.count++] =
            (struct small_scene){deep_scene(random, bits, 37, 33), bits, NULL, NULL};
        /* That one needs every bit of cy, and this one, by the real axis, every bit of cx. */
        const double step = ldexp(1, 7 - bits);
        scenes[list.count++] = (struct small_scene){
            {31, 5, (uint32_t)(bits + 90), -1.875, step, step}, bits, NULL, NULL};
        /* This one escapes at once, but not if the test is made in a narrower type. */
        if (bits >= DBL_MANT_DIG)
            scenes[list.count++] =
                (struct small_scene){{1, 1, 3, -2 - 0x1p-44, 0, 1},
                                     bits,
                                     "This point is only just outside the circle. Is |z|^2 rounded "
                                     "to a narrower type before it is tested?",
                                     NULL};
        /* With a step that is rounded to a float, the last pixel of these lies outside the circle.
         */
        const double fine = 1 + 0x1p-30, start = -3 - 0x1p-31;
        for (int down = 0; down < 2 && bits >= DBL_MANT_DIG; down++)
            scenes[list.count++] = (struct small_scene){
                {2 - down, 1 + down, 3, down ? 0 : start, down ? start : 0, fine},
                bits,
                NULL,
                NULL};
    }
    return list.count;
}

int data_race_scenes(fk_random *random, struct small_scene *scenes)
{
    struct list list = {scenes, 0};
    add(&list, whole_set(random, 71, 45, 40));
    add(&list, coast(random, 3, 259, 17));
    add(&list, whole_set(random, 1027, 3, 17));
    return list.count;
}
