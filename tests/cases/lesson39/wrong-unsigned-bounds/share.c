/* Lesson 39: a histogram that threads share. README.md has the task. */
#include <flopkit/lesson/bins.h>
#include <omp.h>
#include <string.h>

void histogram(const uint8_t *counts, size_t pixels, uint32_t bins[BINS])
{
    const uint32_t n = (uint32_t)pixels;
    memset(bins, 0, BINS * sizeof *bins);
#pragma omp parallel
    {
        const uint32_t t = omp_get_thread_num(), p = omp_get_num_threads();
        const uint32_t begin = n * t / p, end = n * (t + 1) / p;
        uint32_t own[BINS] = {0};
        for (uint32_t i = begin; i < end; i++)
            own[counts[i]]++;
        for (int b = 0; b < BINS; b++) {
#pragma omp atomic
            bins[b] += own[b];
        }
    }
}
