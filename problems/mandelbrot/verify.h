/* Holds a picture against the bracket. */
#ifndef MANDELBROT_VERIFY_H
#define MANDELBROT_VERIFY_H

#include "problem.h"

#include <flopkit/flopkit.h>

struct findings {
    const fk_scene *scene;
    const uint32_t *counts;
    int bits;
    size_t checked, wrong;      /* pixels */
    size_t first;               /* the index of the first wrong one */
    size_t late, expected_late; /* in the rows sampled: its own, and the yardstick's */
    bool *marks; /* says of each pixel whether it was found wrong; NULL if none was */
};

/* Brackets every pixel. */
struct findings verify_whole(const fk_scene *scene, const uint32_t *counts, int bits);

/* Checks every pixel for poison and range. Then it brackets, for float, the first row, the last,
 * and random others until about `iterations` have been checked, on that many threads. */
struct findings verify_sample(const fk_scene *scene, const uint32_t *counts, double iterations,
                              int threads, fk_random *random);

/* After hundreds of steps the bracket is open for every pixel that escapes. Rounding decides which
 * of them escape late, in the last twentieth before max_iter, but hardly changes how many do. */
size_t count_late(const uint32_t *counts, size_t pixels, uint32_t max_iter);
bool stops_early(size_t late, size_t expected_late);

#endif
