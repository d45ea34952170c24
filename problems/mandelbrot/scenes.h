/* The scenes that a lesson is judged on. In each, every coordinate is exact in float (in the deep
 * one, in the variant's own precision), so that any way of computing it gives the same c. */
#ifndef MANDELBROT_SCENES_H
#define MANDELBROT_SCENES_H

#include <flopkit/random.h>
#include <flopkit/scene.h>

enum { MAX_SMALL_SCENES = 42 };

/* How a timed viewport's load is spread, in the order of the `view` key's words. */
enum view { VIEW_RIM, VIEW_EVEN, VIEW_LOPSIDED };

struct small_scene {
    fk_scene scene;
    int bits;                       /* the precision that it is bracketed for */
    const char *if_taken_as_inside; /* the likely cause if a pixel wrongly has max_iter, or NULL */
    const char *if_cut_short;       /* and if one that never escapes has less, or NULL */
};

/* Odd sizes, low limits and edge cases. With `tiny`, a few that a simulator can get through. */
int small_scenes(fk_random *random, int bits, bool tiny, struct small_scene *scenes);

/* A scene of that size, somewhere along the edge of the main cardioid. */
fk_scene coast(fk_random *random, int width, int height, int max_iter);

/* One in which the set takes up less than a 400th. */
fk_scene from_afar(fk_random *random, int width, int height, int max_iter);

/* A few that any way of sharing out the work gives to several threads. */
int data_race_scenes(fk_random *random, struct small_scene *scenes);

/* Near c = i the set has detail at every depth and counts stay low. The step is 128 units of the
 * last place, so that no coarser type can tell the pixels apart. */
fk_scene deep_scene(fk_random *random, int bits, int width, int height);

/* The size of a timed frame that takes about that many iterations. With `any_group`, groups of up
 * to six vectors or rows, and of eight, ten or twelve, leave no tail. */
fk_scene timed_shape(enum view view, uint32_t max_iter, double iterations, bool any_group);

/* A fresh viewport of that shape on the rim of a small bulb, with that kind of load. */
fk_scene timed_viewport(fk_random *random, enum view view, fk_scene shape);

/* Frame `index` of a slow zoom into a viewport's centre. */
fk_scene zoomed(const fk_scene *scene, int index);

#endif
