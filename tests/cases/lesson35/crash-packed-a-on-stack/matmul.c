#include <flopkit/lesson/matmul.h>
#include <flopkit/simd.h>
#include <omp.h>
#include <stddef.h>
#include <stdlib.h>

enum { ROWS = 6, COLS = 2 * FK_LANES, DEPTH = 384, BAND = 192 };

static int min(int a, int b)
{
    return a < b ? a : b;
}

/* One panel of b, filled up with zeros to a whole tile's width. */
static void pack_panel(const float *b, int n, int depth, int cols, float *to)
{
    for (int p = 0; p < depth; p++, to += COLS) {
        if (cols == COLS) {
            memcpy(to, b + (size_t)p * n, COLS * sizeof *to);
        } else {
            for (int j = 0; j < COLS; j++)
                to[j] = j < cols ? b[(size_t)p * n + j] : 0;
        }
    }
}

static void tile(const float *a, int pitch, const float *panel, int depth, float *c, int n, int rows,
                 int cols, int first)
{
    const float *line[ROWS];
    fk_floats sums[ROWS][2];
    FK_UNROLL
    for (int r = 0; r < ROWS; r++) {
        line[r] = a + (size_t)min(r, rows - 1) * pitch;
        sums[r][0] = sums[r][1] = fk_splat(0);
    }
    for (int p = 0; p < depth; p++) {
        const fk_floats b0 = fk_load(panel + p * COLS), b1 = fk_load(panel + p * COLS + FK_LANES);
        FK_UNROLL
        for (int r = 0; r < ROWS; r++) {
            const fk_floats value = fk_splat(line[r][p]);
            sums[r][0] = fk_fma(value, b0, sums[r][0]);
            sums[r][1] = fk_fma(value, b1, sums[r][1]);
        }
    }
    float result[ROWS][COLS];
    FK_UNROLL
    for (int r = 0; r < ROWS; r++) {
        fk_store(result[r], sums[r][0]);
        fk_store(result[r] + FK_LANES, sums[r][1]);
    }
    for (int r = 0; r < rows; r++) {
        float *to = c + (size_t)r * n;
        if (first)
            for (int j = 0; j < cols; j++)
                to[j] = result[r][j];
        else
            for (int j = 0; j < cols; j++)
                to[j] += result[r][j];
    }
}

void matmul(const float *a, const float *b, float *c, int m, int n, int k)
{
#pragma omp parallel
    {
        const int t = omp_get_thread_num(), threads = omp_get_num_threads();
        const int strips = (m + ROWS - 1) / ROWS;
        const int top = strips * t / threads * ROWS, end = min(m, strips * (t + 1) / threads * ROWS);
        _Alignas(64) float block[DEPTH * BAND];
        for (int p = 0; p < k && top < end; p += DEPTH) {
            const int depth = min(DEPTH, k - p);
            float own[end - top][depth];
            for (int i = top; i < end; i++)
                memcpy(own[i - top], a + (size_t)i * k + p, sizeof own[0]);
            for (int left = 0; left < n; left += BAND) {
                const int band = min(BAND, n - left);
                for (int j = 0; j < band; j += COLS)
                    pack_panel(b + (size_t)p * n + left + j, n, depth, min(COLS, band - j),
                               block + j * depth);
                for (int i = top; i < end; i += ROWS)
                    for (int j = 0; j < band; j += COLS)
                        tile(own[i - top], depth, block + j * depth, depth,
                             c + (size_t)i * n + left + j, n, min(ROWS, end - i),
                             min(COLS, band - j), p == 0);
            }
        }
    }
}
