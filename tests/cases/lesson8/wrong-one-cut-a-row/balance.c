/* Lesson 8: balance the load. README.md has the task. */
#include <flopkit/flopkit.h>
#include <stdlib.h>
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
    /* A preview with an eighth of the width and height says what the rows cost. */
    fk_scene small = *scene;
    small.width = (scene->width + 7) / 8;
    small.height = (scene->height + 7) / 8;
    small.step = 8 * scene->step;
    uint32_t *preview = malloc(fk_scene_pixels(&small) * sizeof *preview);
    uint64_t *cost = calloc(small.height, sizeof *cost);
#pragma omp parallel for schedule(static, 1)
    for (int row = 0; row < small.height; row++) {
        draw_row(&small, row, preview);
        for (int col = 0; col < small.width; col++)
            cost[row] += preview[row * small.width + col];
    }
    uint64_t total = 0;
    for (int row = 0; row < scene->height; row++)
        total += cost[row / 8];

    /* Block b has the rows from cut[b] up to cut[b + 1]. */
    const int blocks = omp_get_max_threads();
    int *cut = calloc(blocks + 1, sizeof *cut);
    uint64_t sum = 0;
    int next = 1;
    for (int row = 0; row < scene->height; row++) {
        sum += cost[row / 8];
        if (next < blocks && sum * blocks >= total * next)
            cut[next++] = row + 1;
    }
    cut[blocks] = scene->height;

#pragma omp parallel for schedule(static, 1)
    for (int b = 0; b < blocks; b++)
        for (int row = cut[b]; row < cut[b + 1]; row++)
            draw_row(scene, row, counts);
    free(cut);
    free(cost);
    free(preview);
}
