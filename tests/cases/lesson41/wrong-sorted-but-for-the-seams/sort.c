#include <flopkit/lesson/sort.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

enum { CUTOFF = 8192 };

static void merge(const float *a, size_t na, const float *b, size_t nb, float *out)
{
    size_t i = 0, j = 0;
    while (i < na && j < nb) {
        const int first = a[i] <= b[j];
        *out++ = a[i] < b[j] ? a[i] : b[j];
        i += first;
        j += !first;
    }
    memcpy(out, a + i, (na - i) * sizeof *a);
    memcpy(out + (na - i), b + j, (nb - j) * sizeof *b);
}

static size_t first_not_below(const float *run, size_t count, float value)
{
    size_t low = 0, high = count;
    while (low < high) {
        const size_t mid = (low + high) / 2;
        if (run[mid] < value)
            low = mid + 1;
        else
            high = mid;
    }
    return low;
}

static void merge_tasks(const float *a, size_t na, const float *b, size_t nb, float *out)
{
    if (na < nb) {
        merge_tasks(b, nb, a, na, out);
        return;
    }
    if (na + nb <= CUTOFF) {
        merge(a, na, b, nb, out);
        return;
    }
    const size_t i = na / 2, j = first_not_below(b, nb, a[i]);
#pragma omp task
    merge_tasks(a, i, b, j, out);
    merge_tasks(a + i, na - i, b + j, nb - j, out + i + j);
#pragma omp taskwait
}

/* The result goes to `scratch` if `across` is set, and to `values` if not. */
static void merge_sort(float *values, float *scratch, size_t count, int across)
{
    float *from = across ? values : scratch, *to = across ? scratch : values;
    if (count <= 8) {
        for (size_t i = 0; i < count; i++) {
            const float value = values[i];
            size_t at = i;
            for (; at > 0 && to[at - 1] > value; at--)
                to[at] = to[at - 1];
            to[at] = value;
        }
        return;
    }
    const size_t half = count / 2;
    if (count <= CUTOFF) {
        merge_sort(values, scratch, half, !across);
        merge_sort(values + half, scratch + half, count - half, !across);
    } else {
#pragma omp task
        merge_sort(values, scratch, half, !across);
        merge_sort(values + half, scratch + half, count - half, !across);
#pragma omp taskwait
    }
    merge_tasks(from, half, from + half, count - half, to);
}

static int in_order(const float *values, size_t count)
{
    int ordered = 1;
#pragma omp parallel reduction(&& : ordered) if (count > CUTOFF)
    {
        const size_t t = omp_get_thread_num(), p = omp_get_num_threads();
        const size_t first = count * t / p, last = count * (t + 1) / p;
        for (size_t i = first + 1; i < last && ordered; i++)
            ordered = values[i - 1] <= values[i];
    }
    return ordered;
}

void sort(float *values, size_t count)
{
    if (count < 2 || in_order(values, count))
        return;
    float *scratch = malloc(count * sizeof *scratch);
#pragma omp parallel if (count > CUTOFF)
#pragma omp single
    merge_sort(values, scratch, count, 0);
    free(scratch);
}
