#include <flopkit/lesson/sparse.h>
#include <omp.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static float dot(const struct csr *a, const float *x, int k, int end)
{
    float s0 = 0, s1 = 0, s2 = 0, s3 = 0;
    for (; k + 4 <= end; k += 4) {
        s0 += a->values[k] * x[a->columns[k]];
        s1 += a->values[k + 1] * x[a->columns[k + 1]];
        s2 += a->values[k + 2] * x[a->columns[k + 2]];
        s3 += a->values[k + 3] * x[a->columns[k + 3]];
    }
    for (; k < end; k++)
        s0 += a->values[k] * x[a->columns[k]];
    return (s0 + s1) + (s2 + s3);
}

enum { LONG = 2048, PIECE = 16384, STRIP_ENTRIES = 49152, BAND_BITS = 15 };

struct entry {
    uint16_t row, column;
    float value;
};

struct strip {
    int top, rows;
    int *bands;
    struct entry *entries;
};

struct piece {
    int row, from, to;
    float sum;
};

struct matrix {
    struct csr csr;
    int band_count, strip_count, piece_count;
    struct strip *strips;
    struct piece *pieces;
};

/* How many entries of a row go into a strip. Long rows are cut into pieces instead. */
static int short_length(const struct csr *a, int row)
{
    const int length = a->starts[row + 1] - a->starts[row];
    return length < LONG ? length : 0;
}

static void fill(struct strip *s, const struct csr *a, int band_count, int entries)
{
    s->bands = calloc(band_count + 2, sizeof *s->bands);
    s->entries = malloc((entries + 1) * sizeof *s->entries);
    for (int row = s->top; row < s->top + s->rows; row++)
        for (int i = 0; i < short_length(a, row); i++)
            s->bands[(a->columns[a->starts[row] + i] >> BAND_BITS) + 2]++;
    for (int band = 0; band < band_count; band++)
        s->bands[band + 2] += s->bands[band + 1];
    for (int row = s->top; row < s->top + s->rows; row++) {
        for (int i = 0; i < short_length(a, row); i++) {
            const int k = a->starts[row] + i, column = a->columns[k];
            s->entries[s->bands[(column >> BAND_BITS) + 1]++] =
                (struct entry){row - s->top, column & ((1 << BAND_BITS) - 1), a->values[k]};
        }
    }
}

struct matrix *prepare_matrix(struct csr csr)
{
    struct matrix *m = calloc(1, sizeof *m);
    const int entries = csr.starts[csr.rows];
    const int share = entries / (4 * omp_get_max_threads()) + 1;
    const int limit = share < STRIP_ENTRIES ? share : STRIP_ENTRIES;
    m->csr = csr;
    m->band_count = (csr.rows >> BAND_BITS) + 1;
    m->pieces = malloc((entries / LONG + 1) * sizeof *m->pieces);
    for (int row = 0; row < csr.rows; row++) {
        const int end = csr.starts[row + 1];
        if (end - csr.starts[row] >= LONG)
            for (int k = csr.starts[row]; k < end; k += PIECE)
                m->pieces[m->piece_count++] = (struct piece){row, k, end - k < PIECE ? end : k + PIECE, 0};
    }
    for (int row = 0; row < csr.rows;) {
        const int top = row;
        int held = 0;
        while (row < csr.rows && held < limit)
            held += short_length(&csr, row++);
        m->strips = realloc(m->strips, (m->strip_count + 1) * sizeof *m->strips);
        struct strip *s = &m->strips[m->strip_count++];
        s->top = top;
        s->rows = row - top;
        fill(s, &csr, m->band_count, held);
    }
    return m;
}

void multiply(struct matrix *m, const float *x, float *y)
{
#pragma omp parallel
    {
#pragma omp for schedule(dynamic) nowait
        for (int i = 0; i < m->strip_count; i++) {
            const struct strip s = m->strips[i];
            float *own = y + s.top;
            memset(own, 0, s.rows * sizeof *own);
            for (int band = 0; band < m->band_count; band++) {
                const float *near = x + (band << BAND_BITS);
                for (int k = s.bands[band]; k < s.bands[band + 1]; k++)
                    own[s.entries[k].row] += s.entries[k].value * near[s.entries[k].column];
            }
        }
#pragma omp for schedule(dynamic) nowait
        for (int i = 0; i < m->piece_count; i++)
            m->pieces[i].sum = dot(&m->csr, x, m->pieces[i].from, m->pieces[i].to);
    }
    for (int i = 0; i < m->piece_count; i++)
        y[m->pieces[i].row] += m->pieces[i].sum;
}

void release_matrix(struct matrix *m)
{
    for (int i = 0; i < m->strip_count; i++) {
        free(m->strips[i].bands);
        free(m->strips[i].entries);
    }
    free(m->strips);
    free(m->pieces);
    free(m);
}
