/* Lesson 48: the matrix unit. */
#include <flopkit/lesson/tiles.h>
#include <stdlib.h>
#include <string.h>

enum { TILE = 16 * 32 }; /* values of bf16 */

static int smaller(int a, int b)
{
    return a < b ? a : b;
}

static uint16_t *buffer(size_t tiles)
{
    return aligned_alloc(64, tiles * 1024);
}

/* Tile (i / 16, p / 32) lies at (i / 16 * steps + p / 32) * TILE. */
static uint16_t *pack_a(const uint16_t *a, int m, int k, int strips, int steps)
{
    uint16_t *to = buffer((size_t)strips * steps);
    memset(to, 0, strips * (size_t)steps * 1024);
    for (int i = 0; i < m; i++)
        for (int p = 0; p < k; p += 32) {
            uint16_t *row = to + (size_t)(i / 16 * steps + p / 32) * TILE + i % 16 * 32;
            if (p + 32 <= k)
                memcpy(row, a + (size_t)i * k + p, 64);
            else
                memcpy(row, a + (size_t)i * k + p, (size_t)(k - p) * sizeof *a);
        }
    return to;
}

typedef uint16_t narrow __attribute__((vector_size(32)));
typedef uint32_t wide __attribute__((vector_size(64)));

static uint16_t *pack_b(const uint16_t *b, int n, int k, int strips, int steps)
{
    uint16_t *to = buffer((size_t)strips * steps);
    for (int p = 0; p < k; p += 2)
        for (int j = 0; j < n; j += 16) {
            const uint16_t *from = b + (size_t)p * n + j;
            narrow even = {0}, odd = {0};
            if (j + 16 <= n && p + 1 < k) {
                memcpy(&even, from, 32);
                memcpy(&odd, from + n, 32);
            } else {
                for (int e = 0; e < smaller(16, n - j); e++) {
                    even[e] = from[e];
                    odd[e] = p + 1 < k ? from[n + e] : 0;
                }
            }
            const wide pairs = __builtin_convertvector(even, wide) | __builtin_convertvector(odd, wide) << 16;
            memcpy(to + (size_t)(j / 16 * steps + p / 32) * TILE + p % 32 * 16, &pairs, 64);
        }
    return to;
}

static void products(const uint16_t *a, const uint16_t *b, size_t strip, int count)
{
    for (int s = 0; s < count; s++, a += TILE, b += TILE) {
        fk_tile_load(4, a, 64);
        fk_tile_stream(6, b, 64);
        fk_tile_multiply(0, 4, 6);
        fk_tile_stream(7, b + strip, 64);
        fk_tile_multiply(1, 4, 7);
        fk_tile_load(5, a + strip, 64);
        fk_tile_multiply(2, 5, 6);
        fk_tile_multiply(3, 5, 7);
    }
}

static void block(float to[32][32], const uint16_t *a, const uint16_t *b, size_t strip, int count)
{
    fk_tile_zero(0);
    fk_tile_zero(1);
    fk_tile_zero(2);
    fk_tile_zero(3);
    products(a, b, strip, count);
    fk_tile_store(0, &to[0][0], 128);
    fk_tile_store(1, &to[0][16], 128);
    fk_tile_store(2, &to[16][0], 128);
    fk_tile_store(3, &to[16][16], 128);
}

void multiply(const uint16_t *a, const uint16_t *b, float *c, int m, int n, int k)
{
    const int steps = (k + 31) / 32;
    const size_t strip = (size_t)steps * TILE;
    uint16_t *left = pack_a(a, m, k, (m + 31) / 32 * 2, steps);
    uint16_t *right = pack_b(b, n, k, (n + 31) / 32 * 2, steps);
    _Alignas(64) float sums[32][32];
    for (int first = 0; first < n; first += 256)
        for (int i = 0; i < m; i += 32)
            for (int j = first; j < smaller(first + 256, n); j += 32) {
                block(sums, left + i / 16 * strip, right + j / 16 * strip, strip, steps);
                for (int r = 0; r < smaller(32, m - i); r++)
                    memcpy(c + (size_t)(i + r) * n + j, sums[r], smaller(32, n - j) * sizeof *c);
            }
    free(left);
    free(right);
}
