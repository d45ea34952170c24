/* Lesson 5: eight lanes and FMA, chosen at run time. README.md has the task. */
#include <flopkit/flopkit.h>
#include <immintrin.h>

double peak_gflops(int cores, int lanes, int flops_per_cycle, double ghz)
{
    return ghz * cores * lanes * flops_per_cycle;
}

/* The fallback, for any CPU. */
static void render_plain(const fk_scene *scene, uint32_t *counts)
{
    for (int row = 0; row < scene->height; row++) {
        const float cy = (float)(scene->y0 + row * scene->step);
        for (int col = 0; col < scene->width; col++) {
            const float cx = (float)(scene->x0 + col * scene->step);
            float x = 0, y = 0;
            uint32_t n = 0;
            for (; n < scene->max_iter && x * x + y * y <= 4.0f; n++) {
                const float next_x = x * x - y * y + cx;
                y = 2.0f * x * y + cy;
                x = next_x;
            }
            counts[row * scene->width + col] = n;
        }
    }
}

__attribute__((target("avx2,fma"))) static void render_wide(const fk_scene *scene, uint32_t *counts)
{
    const __m256 four = _mm256_set1_ps(4.0f);
    for (int row = 0; row < scene->height; row++) {
        const __m256 cy = _mm256_set1_ps((float)(scene->y0 + row * scene->step));
        for (int col = 0; col < scene->width; col += 8) {
            float xs[8];
            for (int i = 0; i < 8; i++)
                xs[i] = (float)(scene->x0 + (col + i) * scene->step);
            const __m256 cx = _mm256_loadu_ps(xs);
            __m256 x = _mm256_setzero_ps(), y = _mm256_setzero_ps();
            __m256i n = _mm256_setzero_si256();
            for (uint32_t i = 0; i < scene->max_iter; i++) {
                const __m256 norm = _mm256_fmadd_ps(x, x, _mm256_mul_ps(y, y));
                const __m256 inside = _mm256_cmp_ps(norm, four, _CMP_LE_OQ);
                if (!_mm256_movemask_ps(inside))
                    break;
                n = _mm256_sub_epi32(n, _mm256_castps_si256(inside));
                const __m256 t = _mm256_fnmadd_ps(y, y, cx);
                y = _mm256_fmadd_ps(_mm256_add_ps(x, x), y, cy);
                x = _mm256_fmadd_ps(x, x, t);
            }
            uint32_t out[8];
            _mm256_storeu_si256((__m256i *)out, n);
            for (int i = 0; i < 8 && col + i < scene->width; i++)
                counts[row * scene->width + col + i] = out[i];
        }
    }
}

void render(const fk_scene *scene, uint32_t *counts)
{
    if (__builtin_cpu_supports("avx") && __builtin_cpu_supports("fma"))
        render_wide(scene, counts);
    else
        render_plain(scene, counts);
}
