/* Lesson 42: a sparse matrix times a vector. README.md has the task. */
#include <flopkit/lesson/sparse.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

/* A share has the entries from `first` up to `last`, and sets y for the rows that start among them. */
struct share {
    int first, last, first_row, last_row;
};

struct matrix {
    struct csr csr;
    int count;
    struct share *shares;
    int dense_count, *dense_rows;
    float *dense; /* the nearly full rows, with a value for every column */
    int *starts, *columns;
    float *values;
};

static float dot(const struct csr *a, int first, int last, const float *x)
{
    float sums[8] = {0};
    int k = first;
    for (; k + 8 <= last; k += 8)
        for (int lane = 0; lane < 8; lane++)
            sums[lane] += a->values[k + lane] * x[a->columns[k + lane]];
    float sum = ((sums[0] + sums[1]) + (sums[2] + sums[3])) + ((sums[4] + sums[5]) + (sums[6] + sums[7]));
    for (; k < last; k++)
        sum += a->values[k] * x[a->columns[k]];
    return sum;
}

/* The first row that starts at this entry or later. */
static int row_from(const struct csr *a, int entry)
{
    int low = 0, high = a->rows;
    while (low < high) {
        const int middle = (low + high) / 2;
        if (a->starts[middle] < entry)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static int is_dense(const struct csr *a, int row)
{
    const int length = a->starts[row + 1] - a->starts[row];
    return length >= 10000 && length >= a->rows / 2;
}

/* Takes the dense rows out, and returns the rest. */
static struct csr take_dense_rows(struct matrix *m, struct csr a)
{
    const size_t rows = (size_t)a.rows, entries = (size_t)a.starts[a.rows];
    size_t dense = 0;
    for (int row = 0; row < a.rows; row++)
        dense += (size_t)is_dense(&a, row);
    m->dense = calloc(dense * rows + 1, sizeof *m->dense);
    m->dense_rows = malloc((dense + 1) * sizeof *m->dense_rows);
    m->starts = calloc(rows + 1, sizeof *m->starts);
    m->columns = malloc((entries + 1) * sizeof *m->columns);
    m->values = malloc((entries + 1) * sizeof *m->values);
    m->dense_count = 0;
    int kept = 0;
    for (int row = 0; row < a.rows; row++) {
        if (is_dense(&a, row)) {
            float *line = m->dense + (size_t)m->dense_count * rows;
            m->dense_rows[m->dense_count++] = row;
            for (int k = a.starts[row]; k < a.starts[row + 1]; k++)
                line[a.columns[k]] = a.values[k];
        } else {
            for (int k = a.starts[row]; k < a.starts[row + 1]; k++, kept++) {
                m->columns[kept] = a.columns[k];
                m->values[kept] = a.values[k];
            }
        }
        m->starts[row + 1] = kept;
    }
    return (struct csr){a.rows, m->starts, m->columns, m->values};
}

struct matrix *prepare_matrix(struct csr csr)
{
    struct matrix *m = malloc(sizeof *m);
    csr = take_dense_rows(m, csr);
    const long entries = csr.starts[csr.rows];
    m->csr = csr;
    m->count = 8 * omp_get_max_threads();
    m->shares = malloc((size_t)m->count * sizeof *m->shares);
    for (int s = 0; s < m->count; s++) {
        struct share *share = &m->shares[s];
        share->first = (int)(entries * s / m->count);
        share->last = (int)(entries * (s + 1) / m->count);
        share->first_row = row_from(&csr, share->first);
        share->last_row = s == m->count - 1 ? csr.rows : row_from(&csr, share->last);
    }
    return m;
}

/* Returns the sum of the share's first entries, which belong to the row before first_row. */
static float run_share(const struct csr *a, struct share share, const float *x, float *y)
{
    for (int row = share.first_row; row < share.last_row; row++) {
        const int first = a->starts[row];
        const int last = a->starts[row + 1] < share.last ? a->starts[row + 1] : share.last;
        float sum = 0;
        if (last - first >= 32) {
            sum = dot(a, first, last, x);
        } else {
            for (int k = first; k < last; k++) {
                if (k + 32 < share.last)
                    __builtin_prefetch(&x[a->columns[k + 32]]);
                sum += a->values[k] * x[a->columns[k]];
            }
        }
        y[row] = sum;
    }
    const int end = a->starts[share.first_row];
    return dot(a, share.first, end < share.last ? end : share.last, x);
}

void multiply(struct matrix *m, const float *x, float *y)
{
    float parts[m->count];
    #pragma omp parallel for schedule(dynamic)
    for (int s = 0; s < m->count; s++)
        parts[s] = run_share(&m->csr, m->shares[s], x, y);
    for (int s = 0; s < m->count; s++)
        if (m->shares[s].first_row > 0)
            y[m->shares[s].first_row - 1] += parts[s];
    for (int d = 0; d < m->dense_count; d++) {
        const float *line = m->dense + (size_t)d * (size_t)m->csr.rows;
        float sum = 0;
        #pragma omp parallel for simd reduction(+: sum)
        for (int column = 0; column < m->csr.rows; column++)
            sum += line[column] * x[column];
        y[m->dense_rows[d]] = sum;
    }
}

void release_matrix(struct matrix *m)
{
    free(m->dense);
    free(m->dense_rows);
    free(m->starts);
    free(m->columns);
    free(m->values);
    free(m->shares);
    free(m);
}
