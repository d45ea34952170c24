/* Lesson 43: a vector exp. README.md has the task. */
#include <flopkit/lesson/exp.h>
#include <flopkit/simd.h>
#include <math.h>

#include <immintrin.h>

/* 2^(j/8) */
static const uint16_t TABLE[8] = {0x3c00, 0x3c5d, 0x3cc2, 0x3d30, 0x3da8, 0x3e2b, 0x3eba, 0x3f56};

static inline __m256 two_to(__m256i e)
{
    return _mm256_castsi256_ps(_mm256_slli_epi32(_mm256_add_epi32(e, _mm256_set1_epi32(127)), 23));
}

static inline __m256 exp8(__m256 x, __m256 table)
{
    x = _mm256_max_ps(_mm256_set1_ps(-110.0f), _mm256_min_ps(_mm256_set1_ps(90.0f), x));
    __m256i m = _mm256_cvtps_epi32(_mm256_mul_ps(x, _mm256_set1_ps(8 * 1.44269504f)));
    __m256 mf = _mm256_cvtepi32_ps(m);
    __m256 r = _mm256_fnmadd_ps(mf, _mm256_set1_ps(0.693359375f / 8), x);
    r = _mm256_fmadd_ps(mf, _mm256_set1_ps(2.12194440e-4f / 8), r);
    __m256 p = _mm256_fmadd_ps(r, _mm256_set1_ps(1.0f / 24), _mm256_set1_ps(1.0f / 6));
    p = _mm256_fmadd_ps(p, r, _mm256_set1_ps(0.5f));
    p = _mm256_fmadd_ps(p, _mm256_mul_ps(r, r), r);
    __m256 t = _mm256_permutevar8x32_ps(table, m);
    p = _mm256_fmadd_ps(t, p, t);
    __m256i n = _mm256_srai_epi32(m, 3), a = _mm256_srai_epi32(m, 4);
    return _mm256_mul_ps(_mm256_mul_ps(p, two_to(a)), two_to(_mm256_sub_epi32(n, a)));
}

void exps(const float *in, float *out, size_t count)
{
    const __m256 table = _mm256_cvtph_ps(_mm_loadu_si128((const __m128i *)TABLE));
    for (; count >= 8; count -= 8, in += 8, out += 8)
        _mm256_storeu_ps(out, exp8(_mm256_loadu_ps(in), table));
    if (count) {
        __m256i mask = _mm256_cmpgt_epi32(_mm256_set1_epi32((int)count),
                                          _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
        _mm256_maskstore_ps(out, mask, exp8(_mm256_maskload_ps(in, mask), table));
    }
}
