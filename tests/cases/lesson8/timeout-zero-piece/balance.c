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
#pragma omp parallel
    {
        const int me = omp_get_thread_num(), team = omp_get_num_threads();
        /* Sixteen pieces for each thread, dealt out in turn. */
        const int piece = scene->height / (16 * team);
        for (int first = me * piece; first < scene->height; first += team * piece)
            for (int row = first; row < first + piece && row < scene->height; row++)
                draw_row(scene, row, counts);
    }
}
