#include <flopkit/flopkit.h>
#include <stdlib.h>

enum { MOST_RUNS = 64, ORBIT_STEPS = 1000 };

static int compare(const void *a, const void *b)
{
    const double p = *(const double *)a, q = *(const double *)b;
    return (p > q) - (p < q);
}

double median_seconds(double (*now)(void), void (*work)(void), int warmups, int runs)
{
    double times[MOST_RUNS];
    for (int i = 0; i < warmups; i++)
        work();
    for (int i = 0; i < runs; i++) {
        const double start = now();
        work();
        times[i] = now() - start;
    }
    qsort(times, (size_t)runs, sizeof times[0], compare);
    const double lower = times[(runs - 1) / 2];
    if (runs % 2 == 1)
        return lower;

    /* the other middle time is the next one up */
    double upper = lower;
    for (int i = runs - 1; i >= 0 && times[i] > lower; i--)
        upper = times[i];
    return (lower + upper) / 2;
}

double useful_gflops(const uint32_t *counts, size_t pixels, double seconds)
{
    uint64_t steps = 0;
    for (size_t i = 0; i < pixels; i++)
        steps += counts[i];
    return 8.0 * (double)steps / seconds / 1e9;
}

/* Follows a point inside the set, and returns where it ends up. */
static float orbit(float cx, float cy)
{
    float x = 0, y = 0;
    for (int n = 0; n < ORBIT_STEPS; n++) {
        const float next_x = x * x - y * y + cx;
        y = 2.0f * x * y + cy;
        x = next_x;
    }
    return x;
}

void repeat_orbit(int repeats)
{
    for (int i = 0; i < repeats; i++) {
        float cx = -0.125f, cy = 0.25f;
        FK_OPAQUE(cx);
        FK_OPAQUE(cy);
        float end = orbit(cx, cy);
        FK_KEEP(end);
    }
}
