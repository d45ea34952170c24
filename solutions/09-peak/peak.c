/* Lanes, FMA, vectors in flight and all cores, with one more idea: test seldom. The vectors run
 * through blocks of steps with no escape test, and each lane keeps the last point at which it was
 * seen inside the circle. Only the block after that point is replayed, step by step. */
#include <flopkit/flopkit.h>
#include <flopkit/simd.h>

/* The vectors in flight come from rows one above the other. So a group's pixels are close together,
 * and tend to escape at about the same step. */
enum { VECTORS = FK_LANES == 16 ? 6 : 5, BLOCK = 32 }; /* BLOCK has to be even */

#define EACH_VECTOR(v)                                                                             \
    FK_UNROLL                                                                                      \
    for (int(v) = 0; (v) < VECTORS; (v)++)

/* Two steps in seven instructions. The first leaves y/2, so it doubles nothing. The second makes 2y
 * of that, and y^2 is 2y times y/2. */
static inline void two_steps(fk_floats *x, fk_floats *y, fk_floats cx, fk_floats cy)
{
    const fk_floats middle_x = fk_fma(*x, *x, fk_fma(-*y, *y, cx));
    const fk_floats half_y = fk_fma(*x, *y, cy / 2), twice_y = 4 * half_y;
    *x = fk_fma(middle_x, middle_x, fk_fma(-twice_y, half_y, cx));
    *y = fk_fma(twice_y, middle_x, cy);
}

static void escape_times(fk_floats cx, const fk_floats *cy, uint32_t max_iter, fk_ints *counts)
{
    fk_floats x[VECTORS], y[VECTORS], safe_x[VECTORS], safe_y[VECTORS];
    fk_ints n[VECTORS]; /* the steps up to the safe point */
    EACH_VECTOR(v) {
        x[v] = y[v] = safe_x[v] = safe_y[v] = fk_splat(0);
        n[v] = (fk_ints){0};
    }
    /* An orbit that has left the circle never comes back, so its safe point stays as it is. */
    unsigned inside = FK_ALL_LANES;
    for (uint32_t i = BLOCK; i <= max_iter && inside; i += BLOCK) {
        for (int k = 0; k < BLOCK; k += 2)
            EACH_VECTOR(v)
                two_steps(&x[v], &y[v], cx, cy[v]);
        inside = 0;
        EACH_VECTOR(v) {
            const fk_floats norm = fk_fma(x[v], x[v], y[v] * y[v]);
            fk_store_at_most(&safe_x[v], x[v], norm, 4);
            fk_store_at_most(&safe_y[v], y[v], norm, 4);
            fk_store_at_most(&n[v], (fk_floats)((fk_ints){0} + (int32_t)i), norm, 4);
            inside |= fk_lanes_at_most(norm, 4);
        }
    }
    /* Within one block of its safe point, each lane escapes or reaches max_iter. */
    EACH_VECTOR(v)
        x[v] = safe_x[v], y[v] = safe_y[v], counts[v] = n[v];
    fk_ints going = ~(fk_ints){0};
    for (int k = 0; k < BLOCK && fk_lanes_of(going); k++) {
        going = (fk_ints){0};
        EACH_VECTOR(v) {
            const fk_floats norm = fk_fma(x[v], x[v], y[v] * y[v]), twice_x = x[v] + x[v];
            const fk_ints counted = (norm <= 4) & (counts[v] < (int32_t)max_iter);
            counts[v] -= counted;
            going |= counted;
            x[v] = fk_fma(-y[v], y[v], fk_fma(x[v], x[v], cx));
            y[v] = fk_fma(twice_x, y[v], cy[v]);
        }
    }
}

void render(const fk_scene *scene, uint32_t *counts)
{
    const int width = scene->width, height = scene->height;
#pragma omp parallel for schedule(dynamic)
    for (int top = 0; top < height; top += VECTORS) {
        fk_floats cy[VECTORS];
        EACH_VECTOR(v)
            cy[v] = fk_splat((float)(scene->y0 + (top + v) * scene->step));
        for (int col = 0; col < width; col += FK_LANES) {
            const fk_floats cols = fk_lane_numbers() + (float)col;
            fk_ints n[VECTORS];
            escape_times((float)scene->x0 + cols * (float)scene->step, cy, scene->max_iter, n);
            for (int v = 0; v < VECTORS && top + v < height; v++) {
                uint32_t *to = &counts[(top + v) * width + col];
                if (col + FK_LANES <= width)
                    fk_store(to, (fk_floats)n[v]);
                else
                    memcpy(to, &n[v], (size_t)(width - col) * sizeof *to);
            }
        }
    }
}
