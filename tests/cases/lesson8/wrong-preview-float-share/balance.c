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
    static uint32_t preview_row[FK_MAX_SIDE / 8];
    static float cost[FK_MAX_SIDE / 8], before[FK_MAX_SIDE];

    /* A preview at an eighth of the size says what each row costs. */
    fk_scene small = *scene;
    small.width = (scene->width + 7) / 8;
    small.step = scene->step * 8;
    for (int r = 0; r < (scene->height + 7) / 8; r++) {
        small.y0 = scene->y0 + r * small.step;
        draw_row(&small, 0, preview_row);
        uint64_t steps = 0;
        for (int c = 0; c < small.width; c++)
            steps += preview_row[c];
        cost[r] = (float)steps;
    }

    float total = 0;
    for (int row = 0; row < scene->height; row++) {
        before[row] = total;
        total += cost[row / 8];
    }

#pragma omp parallel
    {
        const int me = omp_get_thread_num(), team = omp_get_num_threads();
        for (int row = 0; row < scene->height; row++)
            if ((int)(before[row] / total * team) == me)
                draw_row(scene, row, counts);
    }
}
