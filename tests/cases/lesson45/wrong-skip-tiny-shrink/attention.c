/* Lesson 45: attention. README.md has the task. */
#include <flopkit/lesson/attention.h>
#include <flopkit/simd.h>
#include <math.h>
#include <stdlib.h>

/* For x of 0 or less. */
static inline fk_floats exp_vector(fk_floats x)
{
    x = fk_max(fk_splat(-60.0f), x);
    const fk_floats shifted = fk_fma(x, fk_splat(1.44269504f), fk_splat(12582912.0f));
    const fk_floats whole = shifted - 12582912.0f;
    const fk_ints n = (fk_ints)shifted - (fk_ints)fk_splat(12582912.0f);
    fk_floats r = fk_fma(whole, fk_splat(-0.693359375f), x);
    r = fk_fma(whole, fk_splat(2.12194440e-4f), r);
    fk_floats p = fk_splat(1.0f / 720);
    p = fk_fma(p, r, fk_splat(1.0f / 120));
    p = fk_fma(p, r, fk_splat(1.0f / 24));
    p = fk_fma(p, r, fk_splat(1.0f / 6));
    p = fk_fma(p, r, fk_splat(0.5f));
    p = fk_fma(p, r, fk_splat(1.0f));
    p = fk_fma(p, r, fk_splat(1.0f));
    return p * (fk_floats)((n + 127) << 23);
}

enum { VECTORS = 3, QUERIES = VECTORS * FK_LANES, KEYS = 64, MAX_D = 128 };

/* to[r] += the sum over t of a[r * across + t * along] * b[t], for `height` rows r. */
static inline __attribute__((always_inline)) void tile(fk_floats (*to)[VECTORS], const float *a,
                                                       int across, int along,
                                                       fk_floats (*b)[VECTORS], int terms,
                                                       int height, int keep)
{
    fk_floats c[4][VECTORS];
    FK_UNROLL
    for (int r = 0; r < height; r++) {
        FK_UNROLL
        for (int u = 0; u < VECTORS; u++)
            c[r][u] = keep ? to[r][u] : fk_splat(0);
    }
    for (int t = 0; t < terms; t++) {
        FK_UNROLL
        for (int r = 0; r < height; r++) {
            const fk_floats one = fk_splat(a[r * across + t * along]);
            FK_UNROLL
            for (int u = 0; u < VECTORS; u++)
                c[r][u] = fk_fma(one, b[t][u], c[r][u]);
        }
    }
    FK_UNROLL
    for (int r = 0; r < height; r++) {
        FK_UNROLL
        for (int u = 0; u < VECTORS; u++)
            to[r][u] = c[r][u];
    }
}

void attention(const float *q, const float *k, const float *v, float *out, int n, int d)
{
    const float scale = 1.0f / sqrtf((float)d);
    for (int i = 0; i < n; i += QUERIES) {
        fk_floats queries[MAX_D][VECTORS], sums[MAX_D][VECTORS], scores[KEYS][VECTORS];
        fk_floats most[VECTORS], total[VECTORS];
        const int count = n - i < QUERIES ? n - i : QUERIES;
        memset(queries, 0, d * sizeof queries[0]);
        memset(sums, 0, d * sizeof sums[0]);
        for (int a = 0; a < count; a++)
            for (int p = 0; p < d; p++)
                queries[p][a / FK_LANES][a % FK_LANES] = q[(i + a) * d + p] * scale;
        for (int u = 0; u < VECTORS; u++) {
            most[u] = fk_splat(-INFINITY);
            total[u] = fk_splat(0);
        }

        for (int first = 0; first < n; first += KEYS) {
            const int keys = n - first < KEYS ? n - first : KEYS;
            int j = 0;
            for (; j + 4 <= keys; j += 4)
                tile(scores + j, k + (first + j) * d, d, 1, queries, d, 4, 0);
            for (; j < keys; j++)
                tile(scores + j, k + (first + j) * d, d, 1, queries, d, 1, 0);

            for (int u = 0; u < VECTORS; u++) {
                fk_floats new_most = most[u], added = fk_splat(0);
                for (j = 0; j < keys; j++)
                    new_most = fk_max(new_most, scores[j][u]);
                const fk_floats shrink = exp_vector(most[u] - new_most);
                for (j = 0; j < keys; j++) {
                    scores[j][u] = exp_vector(scores[j][u] - new_most);
                    added += scores[j][u];
                }
                total[u] = fk_fma(total[u], shrink, added);
                if (fk_lanes_of(shrink < 0.9999f))
                    for (int p = 0; p < d; p++)
                        sums[p][u] *= shrink;
                most[u] = new_most;
            }

            int p = 0;
            for (; p + 4 <= d; p += 4)
                tile(sums + p, v + first * d + p, 1, d, scores, keys, 4, 1);
            for (; p < d; p++)
                tile(sums + p, v + first * d + p, 1, d, scores, keys, 1, 1);
        }

        for (int p = 0; p < d; p++)
            for (int u = 0; u < VECTORS; u++)
                sums[p][u] /= total[u];
        for (int a = 0; a < count; a++)
            for (int p = 0; p < d; p++)
                out[(i + a) * d + p] = sums[p][a / FK_LANES][a % FK_LANES];
    }
}
