/* Lesson 7: every core. README.md has the task. */
#include <flopkit/flopkit.h>
#include <omp.h>

static uint32_t escape_time(float cx, float cy, uint32_t max_iter)
{
    float x = 0, y = 0;
    uint32_t n = 0;
    while (n < max_iter && x * x + y * y <= 4.0f) {
        const float next_x = x * x - y * y + cx;
        y = 2.0f * x * y + cy;
        x = next_x;
        n++;
    }
    return n;
}

void render(const fk_scene *scene, uint32_t *counts)
{
    int row, col;
    float cx, cy;

    if (scene->height < omp_get_max_threads() && scene->width >= 1024) {
        /* Too few rows to go round, but long ones: share each row. */
        for (row = 0; row < scene->height; row++) {
            cy = (float)(scene->y0 + row * scene->step);
#pragma omp parallel for schedule(static, 64)
            for (col = 0; col < scene->width; col++) {
                cx = (float)(scene->x0 + col * scene->step);
                counts[row * scene->width + col] = escape_time(cx, cy, scene->max_iter);
            }
        }
        return;
    }

#pragma omp parallel for private(col, cx, cy)
    for (row = 0; row < scene->height; row++) {
        cy = (float)(scene->y0 + row * scene->step);
        for (col = 0; col < scene->width; col++) {
            cx = (float)(scene->x0 + col * scene->step);
            counts[row * scene->width + col] = escape_time(cx, cy, scene->max_iter);
        }
    }
}
