/* Lesson 39: a histogram that threads share. README.md has the task. */
#include <flopkit/lesson/bins.h>
#include <omp.h>
#include <string.h>

void histogram(const uint8_t *counts, size_t pixels, uint32_t bins[BINS])
{
    memset(bins, 0, BINS * sizeof *bins);
    if (pixels == 0)
        return;

    /* Single bytes up to a boundary, and then eight at a time. */
    const size_t head = -(uintptr_t)counts & 7;
    for (size_t i = 0; i < head; i++)
        bins[counts[i]]++;
    const size_t words = (pixels - head) / 8;
#pragma omp parallel for reduction(+ : bins[:BINS]) if (pixels > 30000)
    for (size_t w = 0; w < words; w++) {
        uint64_t eight;
        memcpy(&eight, counts + head + 8 * w, sizeof eight);
#pragma GCC unroll 8
        for (int k = 0; k < 8; k++)
            bins[eight >> 8 * k & 255]++;
    }
    for (size_t i = head + 8 * words; i < pixels; i++)
        bins[counts[i]]++;
}
