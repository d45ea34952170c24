/* Lesson 43: a vector exp. README.md has the task. */
#include <flopkit/lesson/exp.h>
#include <flopkit/simd.h>
#include <math.h>

#define MAGIC 12582912.0f

static inline fk_floats exp_vector(fk_floats x)
{
    const fk_floats shifted = fk_fma(x, fk_splat(1.44269504f), fk_splat(MAGIC));
    const fk_floats whole = shifted - MAGIC;
    const fk_ints n = (fk_ints)shifted - (fk_ints)fk_splat(MAGIC);
    fk_floats r = fk_fma(whole, fk_splat(-0.693359375f), x);
    r = fk_fma(whole, fk_splat(2.12194440e-4f), r);

    fk_floats p = fk_splat(1.0f / 5040);
    p = fk_fma(p, r, fk_splat(1.0f / 720));
    p = fk_fma(p, r, fk_splat(1.0f / 120));
    p = fk_fma(p, r, fk_splat(1.0f / 24));
    p = fk_fma(p, r, fk_splat(1.0f / 6));
    p = fk_fma(p, r, fk_splat(0.5f));
    p = fk_fma(p, r, fk_splat(1.0f));
    p = fk_fma(p, r, fk_splat(1.0f));

    return (fk_floats)((fk_ints)p + (n << 23));
}

void exps(const float *in, float *out, size_t count)
{
    size_t i = 0;
    for (; i + FK_LANES <= count; i += FK_LANES) {
        const fk_floats x = fk_load(in + i);
        const unsigned usual = fk_lanes_of((x >= -87.0f) & (x <= 88.0f));
        fk_store(out + i, exp_vector(x));
        /* The ends are rare: mend those lanes one at a time. */
        if (__builtin_expect(usual != FK_ALL_LANES, 0))
            for (int lane = 0; lane < FK_LANES; lane++)
                if (!(usual >> lane & 1))
                    out[i + lane] = expf(in[i + lane]);
    }
    for (; i < count; i++)
        out[i] = expf(in[i]);
}
