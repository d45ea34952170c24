#include <flopkit/lesson/blur.h>
#include <stddef.h>
#include <stdlib.h>

static int clamp(int index, int count)
{
    return index < 0 ? 0 : index >= count ? count - 1 : index;
}

static void down(const float *const r[5], int from, float *restrict sums, int count)
{
    const float *a = r[0] + from, *b = r[1] + from, *c = r[2] + from, *d = r[3] + from,
                *e = r[4] + from;
    for (int i = 0; i < count; i++)
        sums[i] = (a[i] + e[i] + 4 * (b[i] + d[i]) + 6 * c[i]) * (1.0f / 16);
}

static void across(const float *s, float *restrict to, int count)
{
    for (int i = 0; i < count; i++)
        to[i] = (s[i - 2] + s[i + 2] + 4 * (s[i - 1] + s[i + 1]) + 6 * s[i]) * (1.0f / 16);
}

enum { STRIP = 3072 }; /* five rows of a strip stay in the cache, however wide the image is */

void blur(const float *in, float *out, int width, int height)
{
    float *buffer = calloc((width < STRIP ? width : STRIP) + 4, sizeof *buffer);
    float *sums = buffer + 2;
    for (int left = 0; left < width; left += STRIP) {
        const int count = width - left < STRIP ? width - left : STRIP;
        for (int row = 0; row < height; row++) {
            const float *r[5];
            for (int i = 0; i < 5; i++)
                r[i] = in + (size_t)clamp(row + i - 2, height) * width;
            down(r, left, sums, count);
            if (left >= 2)
                down(r, left - 2, sums - 2, 2);
            else
                sums[-2] = sums[-1] = sums[0];
            if (left + count + 2 <= width)
                down(r, left + count, sums + count, 2);
            else
                sums[count + 1] = sums[count] = sums[count - 1];
            across(sums, out + (size_t)row * width + left, count);
        }
    }
    free(buffer);
}
