#include <flopkit/flopkit.h>
#include <immintrin.h>
#include <string.h>

#define AVX2 __attribute__((target("avx2,fma")))

double peak_gflops(int cores, int lanes, int flops_per_cycle, double ghz)
{
    return ghz * cores * lanes * flops_per_cycle;
}

/* Stores the first `count` values, for the end of a row. */
AVX2 static void store_tail(uint32_t *to, const uint32_t from[8], int count)
{
    const __m256i wanted =
        _mm256_cmpgt_epi32(_mm256_set1_epi32(count), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
    _mm256_maskstore_epi32((int *)to, wanted, _mm256_loadu_si256((const __m256i *)from));
}

/* The fallback: lesson 4. */
static __m128i escape_times(__m128 cx, __m128 cy, uint32_t max_iter)
{
    const __m128 four = _mm_set1_ps(4.0f);
    __m128 x = _mm_setzero_ps(), y = _mm_setzero_ps();
    __m128i n = _mm_setzero_si128();
    for (uint32_t i = 0; i < max_iter; i++) {
        const __m128 xx = _mm_mul_ps(x, x), yy = _mm_mul_ps(y, y);
        const __m128 inside = _mm_cmple_ps(_mm_add_ps(xx, yy), four);
        if (!_mm_movemask_ps(inside))
            break;
        n = _mm_sub_epi32(n, _mm_castps_si128(inside));
        y = _mm_add_ps(_mm_mul_ps(_mm_add_ps(x, x), y), cy);
        x = _mm_add_ps(_mm_sub_ps(xx, yy), cx);
    }
    return n;
}

static void render_plain(const fk_scene *scene, uint32_t *counts)
{
    for (int row = 0; row < scene->height; row++) {
        uint32_t *line = counts + (size_t)row * scene->width;
        const __m128 cy = _mm_set1_ps((float)(scene->y0 + row * scene->step));
        for (int col = 0; col < scene->width; col += 4) {
            float cx[4];
            for (int k = 0; k < 4; k++)
                cx[k] = (float)(scene->x0 + (col + k) * scene->step);
            const __m128i n = escape_times(_mm_loadu_ps(cx), cy, scene->max_iter);
            if (col + 4 <= scene->width) {
                _mm_storeu_si128((__m128i *)(line + col), n);
            } else {
                uint32_t out[8] = {0};
                _mm_storeu_si128((__m128i *)out, n);
                store_tail(line + col, out, scene->width - col);
            }
        }
    }
}

AVX2 static void render_avx2(const fk_scene *scene, uint32_t *counts)
{
    const __m256 four = _mm256_set1_ps(4.0f);
    const uint32_t max_iter = scene->max_iter;
    for (int row = 0; row < scene->height; row++) {
        uint32_t *line = counts + (size_t)row * scene->width;
        const __m256 cy = _mm256_set1_ps((float)(scene->y0 + row * scene->step));
        for (int col = 0; col < scene->width; col += 8) {
            float xs[8];
            for (int k = 0; k < 8; k++)
                xs[k] = (float)(scene->x0 + (col + k) * scene->step);
            const __m256 cx = _mm256_loadu_ps(xs);
            __m256 x = _mm256_setzero_ps(), y = x;
            __m256i n = _mm256_setzero_si256();
            for (uint32_t i = 0; i < max_iter; i++) {
                const __m256 norm = _mm256_fmadd_ps(x, x, _mm256_mul_ps(y, y));
                const __m256 inside = _mm256_cmp_ps(norm, four, _CMP_LE_OQ);
                if (_mm256_testz_ps(inside, inside))
                    break;
                n = _mm256_sub_epi32(n, _mm256_castps_si256(inside));
                const __m256 t = _mm256_fnmadd_ps(y, y, cx);
                y = _mm256_fmadd_ps(_mm256_add_ps(x, x), y, cy);
                x = _mm256_fmadd_ps(x, x, t);
            }
            if (col + 8 <= scene->width) {
                _mm256_storeu_si256((__m256i *)(line + col), n);
            } else {
                uint32_t out[8];
                _mm256_storeu_si256((__m256i *)out, n);
                store_tail(line + col, out, scene->width - col);
            }
        }
    }
}

void render(const fk_scene *scene, uint32_t *counts)
{
    if (fk_cpu_has(FK_ISA_AVX2))
        render_avx2(scene, counts);
    else
        render_plain(scene, counts);
}
