#include <flopkit/lesson/sort.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define CUTOFF 10000

static void merge(const float *a, size_t na, const float *b, size_t nb, float *out)
{
    size_t i = 0, j = 0;
    while (i < na && j < nb) {
        const float x = a[i], y = b[j];
        const size_t left = x <= y;
        *out++ = left ? x : y;
        i += left;
        j += 1 - left;
    }
    memcpy(out, a + i, (na - i) * sizeof *a);
    memcpy(out + (na - i), b + j, (nb - j) * sizeof *b);
}

static void split_merge(const float *a, size_t na, const float *b, size_t nb, float *out)
{
    if (na + nb <= 2 * CUTOFF) {
        merge(a, na, b, nb, out);
        return;
    }
    if (na < nb) {
        split_merge(b, nb, a, na, out);
        return;
    }
    size_t mid = na / 2, lo = 0, hi = nb;
    while (lo < hi) {
        size_t m = (lo + hi) / 2;
        if (b[m] < a[mid])
            lo = m + 1;
        else
            hi = m;
    }
#pragma omp task
    split_merge(a, mid, b, lo, out);
    split_merge(a + mid, na - mid, b + lo, nb - lo, out + mid + lo);
#pragma omp taskwait
}

static inline uint32_t key(float f)
{
    uint32_t u;
    memcpy(&u, &f, sizeof u);
    return u >> 31 ? ~u : u | 0x80000000u;
}

static void radix(float *v, float *tmp, size_t n)
{
    for (int shift = 0; shift < 32; shift += 8) {
        size_t place[257] = {0};
        for (size_t i = 0; i < n; i++)
            place[(key(v[i]) >> shift & 255) + 1]++;
        for (int d = 0; d < 256; d++)
            place[d + 1] += place[d];
        for (size_t i = 0; i < n; i++)
            tmp[place[key(v[i]) >> shift & 255]++] = v[i];
        float *swap = v;
        v = tmp;
        tmp = swap;
    }
}

static void by_quarters(float *v, float *tmp, size_t n)
{
    if (n <= 4 * CUTOFF) {
        radix(v, tmp, n);
        return;
    }
    const size_t q = n / 4, rest = n - 3 * q;
    float *a = v, *b = v + q, *c = v + 2 * q, *d = v + 3 * q;
#pragma omp task depend(out : a[0])
    by_quarters(a, tmp, q);
#pragma omp task depend(out : b[0])
    by_quarters(b, tmp + q, q);
#pragma omp task depend(out : c[0])
    by_quarters(c, tmp + 2 * q, q);
#pragma omp task depend(out : d[0])
    by_quarters(d, tmp + 3 * q, rest);
#pragma omp task depend(in : a[0], b[0])
    split_merge(a, q, b, q, tmp);
#pragma omp task depend(in : c[0])
    split_merge(c, q, d, rest, tmp + 2 * q);
#pragma omp taskwait
    split_merge(tmp, 2 * q, tmp + 2 * q, q + rest, v);
}

void sort(float *values, size_t count)
{
    if (count < 2)
        return;
    float *tmp = malloc(count * sizeof *tmp);
#pragma omp parallel
#pragma omp single
    by_quarters(values, tmp, count);
    free(tmp);
}
