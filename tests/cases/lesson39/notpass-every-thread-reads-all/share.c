#include <flopkit/lesson/bins.h>
#include <omp.h>
#include <string.h>

void histogram(const uint8_t *counts, size_t pixels, uint32_t bins[BINS])
{
#pragma omp parallel
    {
        uint32_t own[4][BINS] = {{0}};
        size_t i = 0;
        for (; i + 4 <= pixels; i += 4) {
            own[0][counts[i]]++;
            own[1][counts[i + 1]]++;
            own[2][counts[i + 2]]++;
            own[3][counts[i + 3]]++;
        }
        for (; i < pixels; i++)
            own[0][counts[i]]++;
#pragma omp single
        for (int bin = 0; bin < BINS; bin++)
            bins[bin] = own[0][bin] + own[1][bin] + own[2][bin] + own[3][bin];
    }
}
