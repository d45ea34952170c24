#include <flopkit/lesson/sparse.h>
#include <omp.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define LONG_ROW 8000
#define MAX_LONG 16
#define AHEAD 32

struct matrix {
    struct csr csr;
    int n_long;
    int *long_rows;
};

struct matrix *prepare_matrix(struct csr csr)
{
    struct matrix *matrix = malloc(sizeof *matrix);
    matrix->csr = csr;
    matrix->n_long = 0;
    matrix->long_rows = malloc(MAX_LONG * sizeof(int));
    for (int i = 0; i < csr.rows; i++)
        if (csr.starts[i + 1] - csr.starts[i] > LONG_ROW)
            matrix->long_rows[matrix->n_long++] = i;
    return matrix;
}

void multiply(struct matrix *matrix, const float *x, float *y)
{
    const int rows = matrix->csr.rows, *starts = matrix->csr.starts, *columns = matrix->csr.columns;
    const float *values = matrix->csr.values;
    const int entries = starts[rows], chunk = rows / (32 * omp_get_max_threads()) + 1;
    #pragma omp parallel
    {
        #pragma omp for schedule(dynamic, chunk)
        for (int i = 0; i < rows; i++) {
            float sum = 0;
            if (starts[i + 1] - starts[i] <= LONG_ROW)
                for (int k = starts[i]; k < starts[i + 1]; k++) {
                    if (k + AHEAD < entries)
                        __builtin_prefetch(&x[columns[k + AHEAD]]);
                    sum += values[k] * x[columns[k]];
                }
            y[i] = sum;
        }
        for (int n = 0; n < matrix->n_long; n++) {
            const int i = matrix->long_rows[n];
            const long length = starts[i + 1] - starts[i], t = omp_get_thread_num(), p = omp_get_num_threads();
            const int from = starts[i] + length * t / p, to = starts[i] + length * (t + 1) / p;
            float sum = 0;
            #pragma omp simd reduction(+ : sum)
            for (int k = from; k < to; k++)
                sum += values[k] * x[columns[k]];
            #pragma omp atomic
            y[i] += sum;
        }
    }
}

void release_matrix(struct matrix *matrix)
{
    free(matrix->long_rows);
    free(matrix);
}
