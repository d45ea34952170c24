#include <flopkit/lesson/scan.h>
#include <omp.h>
#include <sched.h>
#include <stdatomic.h>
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
    if (count < 30000) {
        scan_from(0, in, out, count);
        return;
    }
    _Atomic float *totals = calloc(omp_get_max_threads(), sizeof *totals);
#pragma omp parallel
    {
        const size_t t = omp_get_thread_num(), p = omp_get_num_threads();
        const size_t begin = count * t / p, size = count * (t + 1) / p - begin;
        atomic_store(&totals[t], total_of(in + begin, size));
        /* A thread waits only for the blocks before its own. */
        float carry = 0;
        for (size_t u = 0; u < t; u++) {
            float total;
            while ((total = atomic_load(&totals[u])) == 0)
                sched_yield();
            carry += total;
        }
        scan_from(carry, in + begin, out + begin, size);
    }
    free((void *)totals);
}
