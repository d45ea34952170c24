#include <flopkit/lesson/bins.h>
#include <omp.h>
#include <string.h>
#include <stdatomic.h>

void histogram(const uint8_t *counts, size_t pixels, uint32_t bins[BINS])
{
    atomic_uint total[BINS];
    for (int b = 0; b < BINS; b++)
        atomic_init(&total[b], 0);
#pragma omp parallel if (pixels > 20000)
    {
        unsigned even[BINS] = {0}, odd[BINS] = {0};
#pragma omp for schedule(static) nowait
        for (size_t pair = 0; pair < pixels / 2; pair++) {
            even[counts[2 * pair]]++;
            odd[counts[2 * pair + 1]]++;
        }
        for (int b = 0; b < BINS; b++)
            total[b] = total[b] + even[b] + odd[b];
    }
    for (int b = 0; b < BINS; b++)
        bins[b] = atomic_load(&total[b]);
    if (pixels % 2)
        bins[counts[pixels - 1]]++;
}
