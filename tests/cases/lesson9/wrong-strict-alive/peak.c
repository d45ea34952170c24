#include <flopkit/flopkit.h>
#include <flopkit/simd.h>

enum { BLOCK = 16, VECTORS = 4 };

static inline void escape_times(fk_floats cx, const fk_floats cy[VECTORS], uint32_t max_iter, fk_ints n[VECTORS])
{
    fk_floats x[VECTORS] = {0}, y[VECTORS] = {0}, safe_x[VECTORS] = {0}, safe_y[VECTORS] = {0};
    FK_UNROLL
    for (int k = 0; k < VECTORS; k++)
        n[k] = (fk_ints){0};

    unsigned alive = 1;
    for (uint32_t done = 0; alive && done + BLOCK <= max_iter; done += BLOCK) {
        for (int i = 0; i < BLOCK; i++) {
            FK_UNROLL
            for (int k = 0; k < VECTORS; k++) {
                const fk_floats t = fk_fma(-y[k], y[k], cx);
                y[k] = fk_fma(x[k] + x[k], y[k], cy[k]);
                x[k] = fk_fma(x[k], x[k], t);
            }
        }
        alive = 0;
        FK_UNROLL
        for (int k = 0; k < VECTORS; k++) {
            const fk_floats norm = fk_fma(x[k], x[k], y[k] * y[k]);
            fk_store_at_most(&safe_x[k], x[k], norm, 4);
            fk_store_at_most(&safe_y[k], y[k], norm, 4);
            n[k] += (norm <= 4.0f) & BLOCK;
            alive |= fk_lanes_of(norm < 4.0f);
        }
    }

    FK_UNROLL
    for (int k = 0; k < VECTORS; k++) {
        x[k] = safe_x[k];
        y[k] = safe_y[k];
    }
    for (int i = 0; i < BLOCK; i++) {
        fk_ints any = {0};
        FK_UNROLL
        for (int k = 0; k < VECTORS; k++) {
            const fk_ints counting = (fk_fma(x[k], x[k], y[k] * y[k]) <= 4.0f) & (n[k] < (int32_t)max_iter);
            n[k] -= counting;
            any |= counting;
            const fk_floats t = fk_fma(-y[k], y[k], cx);
            y[k] = fk_fma(x[k] + x[k], y[k], cy[k]);
            x[k] = fk_fma(x[k], x[k], t);
        }
        if (!fk_lanes_of(any))
            break;
    }
}

void render(const fk_scene *scene, uint32_t *counts)
{
    const float x0 = (float)scene->x0, step = (float)scene->step;
#pragma omp parallel for schedule(dynamic)
    for (int row = 0; row < scene->height; row += VECTORS) {
        for (int col = 0; col < scene->width; col += FK_LANES) {
            const fk_floats cx = x0 + (fk_lane_numbers() + (float)col) * step;
            fk_floats cy[VECTORS];
            fk_ints n[VECTORS];
            for (int k = 0; k < VECTORS; k++)
                cy[k] = fk_splat((float)(scene->y0 + (row + k) * scene->step));
            escape_times(cx, cy, scene->max_iter, n);
            for (int k = 0; k < VECTORS && row + k < scene->height; k++) {
                uint32_t *to = counts + (size_t)(row + k) * scene->width + col;
                if (col + FK_LANES <= scene->width)
                    fk_store(to, (fk_floats)n[k]);
                else
                    for (int lane = 0; col + lane < scene->width; lane++)
                        to[lane] = (uint32_t)n[k][lane];
            }
        }
    }
}
