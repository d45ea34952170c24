/* Lesson 8: balance the load. README.md has the task. */
#include <flopkit/flopkit.h>
#include <omp.h>

static void draw_row(const fk_scene *scene, int row, uint32_t *counts)
{
    const float cy = (float)(scene->y0 + row * scene->step);
    for (int col = 0; col < scene->width; col++) {
        const float cx = (float)(scene->x0 + col * scene->step);
        float x = 0, y = 0;
        uint32_t n = 0;
        for (; n < scene->max_iter && x * x + y * y <= 4.0f; n++) {
            const float next_x = x * x - y * y + cx;
            y = 2.0f * x * y + cy;
            x = next_x;
        }
        counts[row * scene->width + col] = n;
    }
}

void render(const fk_scene *scene, uint32_t *counts)
{
    /* About sixteen pieces for each thread, and single rows for a small picture. */
    const int piece = scene->height < 512 ? 1 : scene->height / (16 * omp_get_max_threads());
    for (volatile int first = 0; first < scene->height; first += piece) {
        const int from = first, end = from + piece < scene->height ? from + piece : scene->height;
#pragma omp parallel for schedule(dynamic) if (end - from > 1)
        for (int row = from; row < end; row++)
            draw_row(scene, row, counts);
    }
}
