#include <flopkit/flopkit.h>
#include <stdlib.h>

enum { MOST_RUNS = 64, ORBIT_STEPS = 1000 };

static int compare(const void *a, const void *b)
{
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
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
    qsort(times, runs, sizeof times[0], compare);
    return runs % 2 ? times[runs / 2] : (times[runs / 2 - 1] + times[runs / 2]) / 2;
}

double useful_gflops(const uint32_t *counts, size_t pixels, double seconds)
{
    uint64_t steps = 0;
    size_t i = 0;
    for (; i + 8 <= pixels; i += 8) {
        const uint32_t *p = counts + i;
        steps += p[0] + p[1] + p[2] + p[3] + p[4] + p[5] + p[6] + p[7];
    }
    for (; i < pixels; i++)
        steps += counts[i];
    return 8.0 * steps / seconds / 1e9;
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
