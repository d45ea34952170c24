#include <flopkit/lesson/scan.h>
#include <omp.h>
#include <stdlib.h>

static float total_of(const float *in, size_t count)
{
    fk_floats a = {0}, b = {0};
    size_t i = 0;
    for (; i + 2 * FK_LANES <= count; i += 2 * FK_LANES) {
        a += fk_load(in + i);
        b += fk_load(in + i + FK_LANES);
    }
    float total = fk_sum_lanes(a + b);
    for (; i < count; i++)
        total += in[i];
    return total;
}

static void scan_from(float carry, const float *in, float *out, size_t count)
{
    size_t i = 0;
    for (; i + FK_LANES <= count; i += FK_LANES) {
        fk_floats v = fk_load(in + i);
        v += shift_lanes(v, 1);
        v += shift_lanes(v, 2);
#if FK_LANES > 4
        v += shift_lanes(v, 4);
#endif
#if FK_LANES > 8
        v += shift_lanes(v, 8);
#endif
        fk_store(out + i, v + carry);
        carry += v[FK_LANES - 1];
    }
    for (; i < count; i++)
        out[i] = carry += in[i];
}

void scan(const float *in, float *out, size_t count)
{
    const size_t half = count / 8 * 5;
#pragma omp parallel sections
    {
#pragma omp section
        scan_from(0, in, out, half);
#pragma omp section
        scan_from(total_of(in, half), in + half, out + half, count - half);
    }
}
