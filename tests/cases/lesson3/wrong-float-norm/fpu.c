/* Lesson 3: x87 against SSE, float against double. README.md has the task. */
#include <flopkit/flopkit.h>

typedef REAL real;

static uint32_t escape_time(real cx, real cy, uint32_t max_iter)
{
    real x = 0, y = 0;
    uint32_t n = 0;
    for (; n < max_iter; n++) {
        const real xx = x * x, yy = y * y;
        const float norm = xx + yy;
        if (norm > 4)
            break;
        y = 2 * x * y + cy;
        x = xx - yy + cx;
    }
    return n;
}

void render(const fk_scene *scene, uint32_t *counts)
{
    for (int row = 0; row < scene->height; row++) {
        for (int col = 0; col < scene->width; col++) {
            const real cx = (real)scene->x0 + (real)col * (real)scene->step;
            const real cy = (real)scene->y0 + (real)row * (real)scene->step;
            counts[row * scene->width + col] = escape_time(cx, cy, scene->max_iter);
        }
    }
}
