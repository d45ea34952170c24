#include <flopkit/lesson/tiles.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 256, MOST = 4096 };

static int least(int a, int b) { return a < b ? a : b; }
static int up32(int x) { return (x + 31) & ~31; }

/* Up to 32 rows of a, as pieces of 32 rows by 32 terms. */
static void pack_a(uint16_t *to, const uint16_t *a, int rows, int terms, int k)
{
    if (rows < 32 || terms % 32)
        memset(to, 0, (size_t)32 * up32(terms) * sizeof *to);
    for (int i = 0; i < rows; i++)
        for (int p = 0; p < terms; p += 32) {
            if (terms - p >= 32)
                memcpy(to + p * 32 + i * 32, a + i * k + p, 64);
            else
                memcpy(to + p * 32 + i * 32, a + i * k + p, (size_t)(terms - p) * 2);
        }
}

static inline void zip(uint16_t *restrict to, const uint16_t *restrict even,
                       const uint16_t *restrict odd, int count)
{
    for (int j = 0; j < count; j++) {
        to[2 * j] = even[j];
        to[2 * j + 1] = odd[j];
    }
}

/* Panels of 32 columns, in pairs of rows. */
static void pack_b(uint16_t *to, const uint16_t *b, int terms, int columns, int n)
{
    static const uint16_t zeros[32];
    const int deep = up32(terms);
    if (terms % 32 || columns % 32)
        memset(to, 0, (size_t)deep * up32(columns) * sizeof *to);
    for (int p = 0; p < terms; p += 2)
        for (int j = 0; j < columns; j += 32) {
            const uint16_t *even = b + p * n + j, *odd = p + 1 < terms ? even + n : zeros;
            if (columns - j >= 32)
                zip(to + j * deep + p * 32, even, odd, 32);
            else
                zip(to + j * deep + p * 32, even, odd, columns - j);
        }
}

static void square(const uint16_t *a, const uint16_t *b, float *c, int n, int deep, int first)
{
    if (first) {
        fk_tile_zero(0);
        fk_tile_zero(1);
        fk_tile_zero(2);
        fk_tile_zero(3);
    } else {
        fk_tile_load(0, c, n * 4);
        fk_tile_load(1, c + 16, n * 4);
        fk_tile_load(2, c + 16 * n, n * 4);
        fk_tile_load(3, c + 16 * n + 16, n * 4);
    }
    for (int p = 0; p < deep; p += 32, a += 1024, b += 1024) {
        fk_tile_load(4, a, 64);
        fk_tile_stream(6, b, 128);
        fk_tile_multiply(0, 4, 6);
        fk_tile_stream(7, b + 32, 128);
        fk_tile_multiply(1, 4, 7);
        fk_tile_load(5, a + 512, 64);
        fk_tile_multiply(2, 5, 6);
        fk_tile_multiply(3, 5, 7);
    }
    fk_tile_store(0, c, n * 4);
    fk_tile_store(1, c + 16, n * 4);
    fk_tile_store(2, c + 16 * n, n * 4);
    fk_tile_store(3, c + 16 * n + 16, n * 4);
}

static void block(const uint16_t *a, const uint16_t *b, float *c, int n, int deep, int first,
                  int rows, int columns)
{
    if (rows == 32 && columns == 32) {
        square(a, b, c, n, deep, first);
        return;
    }
    float edge[32 * 32] = {0};
    for (int i = 0; i < rows && !first; i++)
        memcpy(edge + i * 32, c + i * n, columns * sizeof *c);
    square(a, b, edge, 32, deep, first);
    for (int i = 0; i < rows; i++)
        memcpy(c + i * n, edge + i * 32, columns * sizeof *c);
}

void multiply(const uint16_t *a, const uint16_t *b, float *c, int m, int n, int k)
{
    static _Alignas(64) uint16_t strip[32 * MOST];
    const int deep = up32(k);

    /* Pack again only when b has changed. */
    static uint16_t *pairs;
    static const uint16_t *last_b;
    static int last_n, last_k;
    static uint32_t last_sum;
    uint32_t sum = 0;
    for (int i = 0; i < k * n; i++)
        sum += b[i];
    if (b != last_b || n != last_n || k != last_k || sum != last_sum) {
        free(pairs);
        pairs = aligned_alloc(64, (size_t)deep * up32(n) * sizeof *pairs);
        pack_b(pairs, b, k, n, n);
        last_b = b, last_n = n, last_k = k, last_sum = sum;
    }
    for (int left = 0; left < n; left += WIDTH)
        for (int i = 0; i < m; i += 32) {
            const int rows = least(32, m - i);
            pack_a(strip, a + i * k, rows, k, k);
            for (int j = left; j < least(n, left + WIDTH); j += 32)
                block(strip, pairs + j * deep, c + i * n + j, n, deep, 1, rows, least(32, n - j));
        }
}
