/* An answer to lesson 9 with a knob for each way to be slow. tests/suites/experiments.sh turns
 * them. */
#include <flopkit/flopkit.h>
#include <flopkit/simd.h>

#ifndef VECTORS
#define VECTORS (FK_LANES == 16 ? 6 : 4)
#endif
#ifndef BLOCK
#define BLOCK 16
#endif
#ifndef SCHEDULE
#define SCHEDULE dynamic
#endif
#ifndef SCATTERED /* whether a vector's lanes lie far apart */
#define SCATTERED 0
#endif

#define EACH_VECTOR(v)                                                                             \
    FK_UNROLL                                                                                      \
    for (int(v) = 0; (v) < VECTORS; (v)++)

enum { GROUP = VECTORS * FK_LANES };

static inline void step(fk_floats *x, fk_floats *y, fk_floats cx, fk_floats cy)
{
    const fk_floats part = fk_fma(-*y, *y, cx);
    *y = fk_fma(*x + *x, *y, cy);
    *x = fk_fma(*x, *x, part);
}

static void escape_times(const fk_floats *cx, fk_floats cy, uint32_t max_iter, fk_ints *counts)
{
    fk_floats x[VECTORS], y[VECTORS], saved_x[VECTORS], saved_y[VECTORS];
    EACH_VECTOR(v) {
        x[v] = y[v] = saved_x[v] = saved_y[v] = fk_splat(0);
        counts[v] = (fk_ints){0};
    }
    fk_ints any = counts[0] - 1;
    for (uint32_t i = 0; BLOCK > 1 && i + BLOCK <= max_iter && fk_lanes_of(any); i += BLOCK) {
#ifdef UNROLLED
        FK_UNROLL
#endif
        for (int k = 0; k < BLOCK; k++)
            EACH_VECTOR(v)
                step(&x[v], &y[v], cx[v], cy);
        any = (fk_ints){0};
        EACH_VECTOR(v) {
            const fk_floats norm = fk_fma(x[v], x[v], y[v] * y[v]);
            fk_store_at_most(&saved_x[v], x[v], norm, 4);
            fk_store_at_most(&saved_y[v], y[v], norm, 4);
            counts[v] += (norm <= 4.0f) & BLOCK;
            any |= norm <= 4.0f;
        }
    }
    fk_ints n[VECTORS];
    EACH_VECTOR(v) {
        x[v] = saved_x[v];
        y[v] = saved_y[v];
        n[v] = counts[v];
    }
    any = (fk_ints){0} - 1;
    for (uint32_t k = 0; k < (BLOCK > 1 ? BLOCK : max_iter) && fk_lanes_of(any); k++) {
        any = (fk_ints){0};
        EACH_VECTOR(v) {
            const fk_ints inside = fk_fma(x[v], x[v], y[v] * y[v]) <= 4.0f;
            n[v] -= inside;
            any |= inside;
            step(&x[v], &y[v], cx[v], cy);
        }
    }
    EACH_VECTOR(v)
        counts[v] = n[v];
}

void render(const fk_scene *scene, uint32_t *counts)
{
    const int groups = (scene->width + GROUP - 1) / GROUP, stride = SCATTERED ? groups : 1;
#pragma omp parallel for schedule(SCHEDULE)
    for (int row = 0; row < scene->height; row++) {
        const fk_floats cy = fk_splat((float)(scene->y0 + row * scene->step));
        for (int group = 0; group < groups; group++) {
            const int first = SCATTERED ? group : group * GROUP;
            fk_floats cx[VECTORS];
            fk_ints n[VECTORS];
            for (int v = 0; v < VECTORS; v++) {
                const fk_floats cols =
                    (fk_lane_numbers() + (float)(v * FK_LANES)) * (float)stride + (float)first;
                cx[v] = (float)scene->x0 + cols * (float)scene->step;
            }
            escape_times(cx, cy, scene->max_iter, n);
            for (int k = 0; k < GROUP && first + k * stride < scene->width; k++) {
                const uint32_t count = (uint32_t)n[k / FK_LANES][k % FK_LANES];
                counts[row * scene->width + first + k * stride] =
                    count < scene->max_iter ? count : scene->max_iter;
            }
        }
    }
}
