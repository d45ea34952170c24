/* Lesson 44: a matrix times a vector, with narrow weights. README.md has the task. */
#include <flopkit/lesson/bits.h>
#include <flopkit/simd.h>
#include <math.h>
#include <stddef.h>
#include <stdlib.h>

#include <immintrin.h>

static inline float widen(uint16_t weight)
{
    const uint32_t bits = (uint32_t)weight << 16;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

void product_bf16(const uint16_t *weights, const float *x, float *y, int rows, int columns)
{
#pragma omp parallel for schedule(static)
    for (int i = 0; i < rows; i += 4) {
        const uint16_t *row[4];
        fk_floats sums[4] = {{0}};
        for (int r = 0; r < 4; r++)
            row[r] = weights + (size_t)(i + r < rows ? i + r : rows - 1) * columns;
        int j = 0;
        for (; j + FK_LANES <= columns; j += FK_LANES) {
            const fk_floats xs = fk_load(x + j);
            FK_UNROLL
            for (int r = 0; r < 4; r++) {
                if (j % 32 == 0)
                    __builtin_prefetch(row[r] + j + 512);
                sums[r] = fk_fma((fk_floats)(fk_load_uint16(row[r] + j) << 16), xs, sums[r]);
            }
        }
        float totals[4];
        FK_UNROLL
        for (int r = 0; r < 4; r++)
            totals[r] = fk_sum_lanes(sums[r]);
        for (int r = 0; r < 4 && i + r < rows; r++) {
            float sum = totals[r];
            for (int t = j; t < columns; t++)
                sum += widen(row[r][t]) * x[t];
            y[i + r] = sum;
        }
    }
}

void product_int8(const int8_t *weights, const float *scales, const float *x, float *y, int rows,
                  int columns)
{
    /* Integer multiply-adds do 16 weights at once. x goes in as two 16-bit digits. */
    float largest = 0;
    for (int j = 0; j < columns; j++)
        largest = fmaxf(largest, fabsf(x[j]));
    int exponent;
    frexpf(largest, &exponent);
    const double unit = ldexp(1, exponent - 28), per_unit = 1 / unit;
    int16_t *high = malloc(2 * columns * sizeof *high), *low = high + columns;
    for (int j = 0; j < columns; j++) {
        const int32_t whole = (int32_t)lrint(x[j] * per_unit);
        high[j] = (int16_t)(whole >> 14);
        low[j] = (int16_t)(whole & 16383);
    }
#pragma omp parallel for
    for (int i = 0; i < rows; i++) {
        const int8_t *row = weights + (size_t)i * columns;
        int64_t total = 0;
        int j = 0;
        while (j + 16 <= columns) {
            __m256i a = _mm256_setzero_si256(), b = a;
            for (int step = 0; step < 256 && j + 16 <= columns; step++, j += 16) {
                __builtin_prefetch(row + j + 1024);
                const __m256i w = _mm256_cvtepi8_epi16(_mm_loadu_si128((const __m128i *)(row + j)));
                a = _mm256_add_epi32(a, _mm256_madd_epi16(w, _mm256_loadu_si256((const __m256i *)(high + j))));
                b = _mm256_add_epi32(b, _mm256_madd_epi16(w, _mm256_loadu_si256((const __m256i *)(low + j))));
            }
            int32_t as[8], bs[8];
            _mm256_storeu_si256((__m256i *)as, a);
            _mm256_storeu_si256((__m256i *)bs, b);
            for (int lane = 0; lane < 8; lane++)
                total += (int64_t)as[lane] * 16384 + bs[lane];
        }
        for (; j < columns; j++)
            total += (int64_t)row[j] * (high[j] * 16384 + low[j]);
        y[i] = (float)((double)total * unit * scales[i]);
    }
    free(high);
}
