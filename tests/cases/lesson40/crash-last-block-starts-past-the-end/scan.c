#include <flopkit/lesson/scan.h>
#include <omp.h>

static float add_up(const float *in, size_t n)
{
    fk_floats a = {0}, b = {0};
    size_t i = 0;
    for (; i + 2 * FK_LANES <= n; i += 2 * FK_LANES) {
        a += fk_load(in + i);
        b += fk_load(in + i + FK_LANES);
    }
    float sum = fk_sum_lanes(a + b);
    for (; i < n; i++)
        sum += in[i];
    return sum;
}

static void scan_from(const float *in, float *out, size_t n, float carry)
{
    size_t i = 0;
    for (; i + FK_LANES <= n; i += FK_LANES) {
        fk_floats v = fk_load(in + i);
        FK_UNROLL
        for (int step = 0; step < __builtin_ctz(FK_LANES); step++)
            v += shift_lanes(v, 1 << step);
        fk_store(out + i, v + carry);
        carry += v[FK_LANES - 1];
    }
    for (; i < n; i++) {
        carry += in[i];
        out[i] = carry;
    }
}

void scan(const float *in, float *out, size_t count)
{
    float totals[omp_get_max_threads()];
#pragma omp parallel if (count >= 1024)
    {
        const size_t t = omp_get_thread_num(), p = omp_get_num_threads();
        const size_t size = (count + p - 1) / p;
        const size_t lo = t * size, hi = lo + size < count ? lo + size : count;
        totals[t] = add_up(in + lo, hi - lo);
#pragma omp barrier
        float carry = 0;
        for (size_t k = 0; k < t; k++)
            carry += totals[k];
        scan_from(in + lo, out + lo, hi - lo, carry);
    }
}
