#include <flopkit/lesson/bins.h>
#include <string.h>

void histogram(const uint8_t *counts, size_t pixels, uint32_t bins[BINS])
{
    memset(bins, 0, BINS * sizeof *bins);
#pragma omp parallel
    {
        uint32_t mine[BINS] = {0}, before[BINS];
#pragma omp for nowait
        for (size_t i = 0; i < pixels; i++)
            mine[counts[i]]++;
#pragma omp critical
        memcpy(before, bins, sizeof before);
        for (int b = 0; b < BINS; b++)
            mine[b] += before[b];
#pragma omp critical
        memcpy(bins, mine, sizeof mine);
    }
}
