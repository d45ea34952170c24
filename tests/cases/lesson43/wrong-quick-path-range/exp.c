/* Lesson 43: a vector exp. */
#include <flopkit/lesson/exp.h>
#include <flopkit/simd.h>

static inline fk_floats vector_exp(fk_floats x)
{
    const fk_floats size = (fk_floats)((fk_ints)x & 0x7fffffff);
    const int usual = fk_lanes_at_most(size, 88.0f) == FK_ALL_LANES;
    if (!usual)
        x = fk_min(fk_splat(89.0f), fk_max(fk_splat(-105.0f), x));
    const fk_floats shifted = fk_fma(x, fk_splat(1.44269504f), fk_splat(12582912.0f));
    const fk_floats whole = shifted - 12582912.0f;
    const fk_ints n = (fk_ints)shifted - (fk_ints)fk_splat(12582912.0f);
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
    if (usual)
        return p * (fk_floats)((n + 127) << 23);
    const fk_ints half = n >> 1;
    return p * (fk_floats)((half + 127) << 23) * (fk_floats)((n - half + 127) << 23);
}

void exps(const float *in, float *out, size_t count)
{
    size_t i = 0;
    for (; i + FK_LANES <= count; i += FK_LANES)
        fk_store(out + i, vector_exp(fk_load(in + i)));
    if (i < count) {
        float rest[FK_LANES] = {0};
        memcpy(rest, in + i, (count - i) * sizeof *in);
        fk_store(rest, vector_exp(fk_load(rest)));
        memcpy(out + i, rest, (count - i) * sizeof *out);
    }
}
