#include <flopkit/flopkit.h>

typedef REAL real;

static uint32_t escape_time(real cx, real cy, uint32_t max_iter)
{
    real x = 0, y = 0;
    uint32_t n = 0;
    while (n < max_iter && x * x + y * y <= 4) {
        real t = x * x - y * y + cx;
        y = 2 * x * y + cy;
        x = t;
        n++;
    }
    return n;
}

void render(const fk_scene *scene, uint32_t *counts)
{
    const float step = scene->step;
    for (int row = 0; row < scene->height; row++) {
        const real cy = (real)scene->y0 + (real)row * step;
        for (int col = 0; col < scene->width; col++) {
            const real cx = (real)scene->x0 + (real)col * step;
            counts[row * scene->width + col] = escape_time(cx, cy, scene->max_iter);
        }
    }
}
