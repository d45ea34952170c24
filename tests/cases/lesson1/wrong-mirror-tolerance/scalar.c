#include <flopkit/flopkit.h>
#include <math.h>
#include <string.h>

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
    const int w = scene->width, h = scene->height;
    /* The set is its own mirror image, so a centred view needs only half of its rows. */
    const double last_y = scene->y0 + (h - 1) * scene->step;
    const bool centred = fabs(scene->y0 + last_y) < 1e-5;

    for (int row = 0; row < h; row++) {
        const int twin = h - 1 - row;
        if (centred && twin < row) {
            memcpy(counts + row * w, counts + twin * w, w * sizeof *counts);
            continue;
        }
        const float cy = (float)(scene->y0 + row * scene->step);
        for (int col = 0; col < w; col++)
            counts[row * w + col] = escape_time((float)(scene->x0 + col * scene->step), cy, scene->max_iter);
    }
}
