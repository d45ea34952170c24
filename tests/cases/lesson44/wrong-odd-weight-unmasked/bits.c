/* Lesson 44: a matrix times a vector, with narrow weights. */
#include <flopkit/lesson/bits.h>
#include <flopkit/simd.h>
#include <math.h>
#include <stddef.h>
#include <stdlib.h>

static inline float widen(uint16_t weight)
{
    const uint32_t bits = (uint32_t)weight << 16;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* A lane of four bytes holds two weights, so x is sorted into even and odd columns first. */
void product_bf16(const uint16_t *weights, const float *x, float *y, int rows, int columns)
{
    enum { STEP = 2 * FK_LANES };
    const int whole = columns / STEP * STEP;
    float *sorted = malloc((size_t)columns * sizeof *sorted);
    for (int j = 0; j < whole; j += STEP)
        for (int lane = 0; lane < FK_LANES; lane++) {
            sorted[j + lane] = x[j + 2 * lane];
            sorted[j + FK_LANES + lane] = x[j + 2 * lane + 1];
        }
#pragma omp parallel for schedule(guided)
    for (int i = 0; i < rows; i += 2) {
        const int next = i + 1 < rows ? i + 1 : i;
        const uint16_t *row[2] = {weights + (size_t)i * columns, weights + (size_t)next * columns};
        fk_floats even[2] = {0}, odd[2] = {0};
        for (int j = 0; j < whole; j += STEP) {
            FK_UNROLL
            for (int r = 0; r < 2; r++) {
                __builtin_prefetch(row[r] + j + 512);
                const fk_ints two = (fk_ints)fk_load(row[r] + j);
                even[r] = fk_fma((fk_floats)(two << 16), fk_load(sorted + j), even[r]);
                odd[r] = fk_fma((fk_floats)two, fk_load(sorted + j + FK_LANES), odd[r]);
            }
        }
        for (int r = 0; r <= next - i; r++) {
            float sum = fk_sum_lanes(even[r] + odd[r]);
            for (int j = whole; j < columns; j++)
                sum += widen(row[r][j]) * x[j];
            y[i + r] = sum;
        }
    }
    free(sorted);
}

void product_int8(const int8_t *weights, const float *scales, const float *x, float *y, int rows,
                  int columns)
{
#pragma omp parallel for schedule(static)
    for (int i = 0; i < rows; i += 4) {
        const int8_t *row[4];
        fk_floats sums[4] = {0};
        for (int r = 0; r < 4; r++)
            row[r] = weights + (size_t)(i + r < rows ? i + r : rows - 1) * columns;
        int j = 0;
        for (; j + FK_LANES <= columns; j += FK_LANES) {
            const fk_floats xs = fk_load(x + j);
            FK_UNROLL
            for (int r = 0; r < 4; r++) {
                if (j % 64 == 0)
                    __builtin_prefetch(row[r] + j + 1024);
                sums[r] = fk_fma(fk_to_floats(fk_load_int8(row[r] + j)), xs, sums[r]);
            }
        }
        for (int r = 0; r < 4 && i + r < rows; r++) {
            float sum = fk_sum_lanes(sums[r]);
            for (int t = j; t < columns; t++)
                sum += row[r][t] * x[t];
            y[i + r] = sum * scales[i + r];
        }
    }
}
