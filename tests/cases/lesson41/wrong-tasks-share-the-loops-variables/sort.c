#include <flopkit/lesson/sort.h>
#include <omp.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <stdatomic.h>

static inline uint32_t key(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits ^ (-(bits >> 31) | 0x80000000u);
}

/* Four counting sorts, a byte each, which end in v again. */
static void radix_sort(float *v, float *tmp, size_t n)
{
    uint32_t place[4][256];
    memset(place, 0, sizeof place);
    for (size_t i = 0; i < n; i++)
        for (int d = 0; d < 4; d++)
            place[d][key(v[i]) >> 8 * d & 255]++;
    for (int d = 0; d < 4; d++) {
        uint32_t sum = 0;
        for (int b = 0; b < 256; b++) {
            uint32_t here = place[d][b];
            place[d][b] = sum;
            sum += here;
        }
        for (size_t i = 0; i < n; i++)
            tmp[place[d][key(v[i]) >> 8 * d & 255]++] = v[i];
        float *other = v;
        v = tmp;
        tmp = other;
    }
}

enum { BUCKETS = 128, SAMPLES = 16 * BUCKETS };

static inline int bucket_of(const float *cut, float x)
{
    int b = 0;
    for (int step = BUCKETS / 2; step; step /= 2)
        b += step & -(cut[b + step] <= x);
    return b;
}

void sort(float *values, size_t count)
{
    if (count < 2)
        return;
    float *scratch = malloc(count * sizeof *scratch);
    if (count < 20000) {
        radix_sort(values, scratch, count);
        free(scratch);
        return;
    }
    float sample[SAMPLES], cut[BUCKETS];
    for (size_t i = 0; i < SAMPLES; i++)
        sample[i] = values[i * count / SAMPLES];
    radix_sort(sample, scratch, SAMPLES);
    atomic_uint size[BUCKETS];
    for (int b = 0; b < BUCKETS; b++) {
        cut[b] = sample[b * 16];
        atomic_init(&size[b], 0);
    }
    size_t at, n;
    uint8_t *which = malloc(count);
    #pragma omp parallel
    {
        const size_t t = omp_get_thread_num(), p = omp_get_num_threads();
        const size_t lo = count * t / p, hi = count * (t + 1) / p;
        unsigned own[BUCKETS] = {0}, start[BUCKETS + 1] = {0};
        for (size_t i = lo; i < hi; i++)
            own[which[i] = bucket_of(cut, values[i])]++;
        for (int b = 0; b < BUCKETS; b++)
            own[b] = atomic_fetch_add(&size[b], own[b]);
        #pragma omp barrier
        for (int b = 0; b < BUCKETS; b++) {
            own[b] += start[b];
            start[b + 1] = start[b] + atomic_load(&size[b]);
        }
        for (size_t i = lo; i < hi; i++)
            scratch[own[which[i]]++] = values[i];
        #pragma omp barrier
        #pragma omp single
        for (int b = 0; b < BUCKETS; b++) {
            at = start[b];
            n = start[b + 1] - at;
            #pragma omp task
            {
                radix_sort(scratch + at, values + at, n);
                memcpy(values + at, scratch + at, n * sizeof *values);
            }
        }
    }
    free(which);
    free(scratch);
}
