#include <flopkit/lesson/sparse.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <stdint.h>

enum { STRIP = 16384, BAND = 32768, LONG_ROW = 2048, PIECE = 16384 };

struct entry { uint16_t row, column; float value; };
struct piece { int row, from, to; float sum; };

struct matrix {
    struct csr a;
    int strips, bands, pieces;
    int *cell; /* where each band of each strip starts */
    struct entry *entry;
    struct piece *piece;
};

static inline float dot(const struct csr *a, const float *x, int k, int end)
{
    const int *c = a->columns;
    const float *v = a->values;
    float s0 = 0, s1 = 0, s2 = 0, s3 = 0;
    for (; k + 4 <= end; k += 4) {
        s0 += v[k] * x[c[k]];
        s1 += v[k + 1] * x[c[k + 1]];
        s2 += v[k + 2] * x[c[k + 2]];
        s3 += v[k + 3] * x[c[k + 3]];
    }
    for (; k < end; k++)
        s0 += v[k] * x[c[k]];
    return (s0 + s1) + (s2 + s3);
}

static void running_sums(const int *in, int *out, int n)
{
    int sum = 0;
    if (n < 2) {
        out[0] = in[0];
        return;
    }
    #pragma omp parallel for reduction(inscan, + : sum)
    for (int i = 0; i < n; i++) {
        sum += in[i];
        #pragma omp scan inclusive(sum)
        out[i] = sum;
    }
}

struct matrix *prepare_matrix(struct csr a)
{
    struct matrix *m = calloc(1, sizeof *m);
    const int entries = a.starts[a.rows];
    m->a = a;
    m->strips = (a.rows + STRIP - 1) / STRIP;
    m->bands = (a.rows + BAND - 1) / BAND;
    const int cells = m->strips * m->bands;
    int *next = calloc(cells, sizeof *next);
    m->cell = calloc(cells + 1, sizeof *m->cell);
    m->entry = malloc((entries + 1) * sizeof *m->entry);
    m->piece = malloc((entries / PIECE + 64) * sizeof *m->piece);
    for (int r = 0; r < a.rows; r++) {
        const int from = a.starts[r], to = a.starts[r + 1];
        if (to - from >= LONG_ROW)
            for (int k = from; k < to; k += PIECE)
                m->piece[m->pieces++] = (struct piece){r, k, k + PIECE < to ? k + PIECE : to, 0};
        else
            for (int k = from; k < to; k++)
                next[r / STRIP * m->bands + a.columns[k] / BAND]++;
    }
    running_sums(next, m->cell + 1, cells);
    memcpy(next, m->cell, cells * sizeof *next);
    for (int r = 0; r < a.rows; r++)
        if (a.starts[r + 1] - a.starts[r] < LONG_ROW)
            for (int k = a.starts[r]; k < a.starts[r + 1]; k++)
                m->entry[next[r / STRIP * m->bands + a.columns[k] / BAND]++] =
                    (struct entry){r % STRIP, a.columns[k] % BAND, a.values[k]};
    free(next);
    return m;
}

void multiply(struct matrix *m, const float *x, float *y)
{
    #pragma omp parallel
    {
        #pragma omp for schedule(dynamic) nowait
        for (int s = 0; s < m->strips; s++) {
            float *ys = y + s * STRIP;
            const int left = m->a.rows - s * STRIP;
            memset(ys, 0, (left < STRIP ? left : STRIP) * sizeof *ys);
            for (int b = 0; b < m->bands; b++) {
                const float *xs = x + b * BAND;
                const int *cell = m->cell + s * m->bands + b;
                for (const struct entry *e = m->entry + cell[0], *end = m->entry + cell[1]; e < end; e++)
                    ys[e->row] += e->value * xs[e->column];
            }
        }
        #pragma omp for schedule(dynamic) nowait
        for (int p = 0; p < m->pieces; p++)
            m->piece[p].sum = dot(&m->a, x, m->piece[p].from, m->piece[p].to);
    }
    for (int p = 0; p < m->pieces; p++)
        y[m->piece[p].row] += m->piece[p].sum;
}

void release_matrix(struct matrix *m)
{
    free(m->cell);
    free(m->entry);
    free(m->piece);
    free(m);
}
