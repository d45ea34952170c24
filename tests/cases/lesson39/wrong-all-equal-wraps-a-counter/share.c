#include <flopkit/lesson/bins.h>
#include <stdatomic.h>

enum { CHUNK = 65536 };

void histogram(const uint8_t *counts, size_t pixels, uint32_t bins[BINS])
{
    atomic_uint total[BINS];
    atomic_size_t next;
    atomic_init(&next, 0);
    for (int b = 0; b < BINS; ++b)
        atomic_init(&total[b], 0);
#pragma omp parallel
    {
        uint32_t mine[BINS] = {0};
        size_t at;
        while ((at = atomic_fetch_add(&next, CHUNK)) < pixels) {
            const size_t end = at + CHUNK < pixels ? at + CHUNK : pixels;
            uint16_t part[BINS] = {0};
            for (size_t i = at; i < end; ++i)
                ++part[counts[i]];
            for (int b = 0; b < BINS; ++b)
                mine[b] += part[b];
        }
        for (int b = 0; b < BINS; ++b)
            atomic_fetch_add_explicit(&total[b], mine[b], memory_order_relaxed);
    }
    for (int b = 0; b < BINS; ++b)
        bins[b] = atomic_load(&total[b]);
}
