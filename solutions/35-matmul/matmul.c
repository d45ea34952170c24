/* Each level of memory holds one piece of the work, and every value in it is used many times:
 *   the registers hold a tile of c, ROWS by COLS;
 *   the first-level cache holds a strip of a, ROWS by DEPTH;
 *   the outer caches hold a block of b, DEPTH by WIDTH.
 * The strip and the block are copies, filled up with zeros to whole tiles. So the innermost loop
 * reads memory in order, and never meets an edge. */
#include <flopkit/lesson/matmul.h>
#include <flopkit/simd.h>
#include <math.h>
#include <omp.h>
#include <stddef.h>

enum {
    ROWS = FK_LANES == 16 ? 12 : 6, /* AVX-512 has 32 registers, and AVX2 has 16 */
    VECTORS = 2,
    COLS = VECTORS * FK_LANES,
    DEPTH = 256,
    WIDTH = 1024,
    LINE = 16, /* floats in a cache line */
    AHEAD = 8, /* rows of a panel that are asked for before they are needed */
};

#define EACH(i, count)                                                                             \
    FK_UNROLL                                                                                      \
    for (int(i) = 0; (i) < (count); (i)++)

typedef float strip[ROWS][DEPTH + LINE]; /* so that its rows are not a power of two apart */
typedef fk_floats panel[DEPTH][VECTORS];

static int smaller(int a, int b)
{
    return a < b ? a : b;
}

/* Reads a vector of which only `count` floats may exist. The other lanes are 0. */
static inline fk_floats load_some(const float *from, int count)
{
    if (count >= FK_LANES)
        return fk_load(from);
    float some[FK_LANES] = {0};
    for (int i = 0; i < count; i++)
        some[i] = from[i];
    return fk_load(some);
}

static void pack_block(panel *block, const float *b, size_t n, int depth, int width)
{
    for (int p = 0; p < depth; p++)
        for (int col = 0; col < width; col += COLS)
            EACH(v, VECTORS)
                block[col / COLS][p][v] =
                    load_some(b + p * n + col + v * FK_LANES, width - col - v * FK_LANES);
}

static void pack_strip(strip to, const float *a, size_t k, int rows, int depth)
{
    for (int p = 0; p < depth; p += FK_LANES)
        for (int row = 0; row < ROWS; row++)
            fk_store(&to[row][p], row < rows ? load_some(a + row * k + p, depth - p) : fk_splat(0));
}

/* Asks for one line of each row of a strip. */
static void prefetch_lines(const float *a, size_t k)
{
    for (int row = 0; row < ROWS; row++)
        __builtin_prefetch(a + row * k, 0, 2);
}

/* Multiplies a strip by a panel, and puts the product in a tile of c, or adds it to one. */
static void multiply_tile(strip a, panel b, int depth, float *c, size_t n, int rows, int cols,
                          int adding)
{
    fk_floats sums[ROWS][VECTORS] = {{{0}}};
    for (int row = 0; row < rows; row++) /* it will have arrived when the sums are ready */
        for (int col = 0; col < COLS; col += LINE)
            __builtin_prefetch(c + row * n + col, 0, 2);
#pragma GCC unroll 4
    for (int p = 0; p < depth; p++) {
        for (int col = 0; col < COLS; col += LINE)
            __builtin_prefetch((const float *)b[p] + AHEAD * COLS + col);
        EACH(row, ROWS)
            EACH(v, VECTORS)
                sums[row][v] = fk_fma(fk_splat(a[row][p]), b[p][v], sums[row][v]);
    }

    if (rows == ROWS && cols == COLS) {
        EACH(row, ROWS) {
            EACH(v, VECTORS) {
                float *to = c + row * n + v * FK_LANES;
                fk_store(to, adding ? fk_load(to) + sums[row][v] : sums[row][v]);
            }
        }
        return;
    }
    float tile[ROWS][COLS];
    EACH(row, ROWS)
        EACH(v, VECTORS)
            fk_store(&tile[row][v * FK_LANES], sums[row][v]);
    for (int row = 0; row < rows; row++)
        for (int col = 0; col < cols; col++)
            c[row * n + col] = tile[row][col] + (adding ? c[row * n + col] : 0);
}

/* Computes `height` rows and `width` columns of c, where width is at most WIDTH. */
static void multiply_part(const float *a, const float *b, float *c, int height, int width, size_t n,
                          size_t k)
{
    _Alignas(64) strip packed_a;
    panel packed_b[WIDTH / COLS];
    for (size_t first = 0; first < k; first += DEPTH) {
        const int depth = smaller(DEPTH, (int)(k - first));
        pack_block(packed_b, b + first * n, n, depth, width);
        for (int top = 0; top < height; top += ROWS) {
            const int rows = smaller(ROWS, height - top);
            pack_strip(packed_a, a + top * k + first, k, rows, depth);
            for (int left = 0; left < width; left += COLS) {
                /* During the last tiles the next strip arrives, a line of each row at a time. */
                const int p = (width - 1 - left) / COLS * LINE;
                if (p < depth && top + ROWS < height)
                    prefetch_lines(a + (top + ROWS) * k + first + p, k);
                multiply_tile(packed_a, packed_b[left / COLS], depth, c + top * n + left, n, rows,
                              smaller(COLS, width - left), first > 0);
            }
        }
    }
}

/* c is cut into bands of equal width, and those into strips. Each thread takes an equal run of the
 * strips, so it shares nothing that is written. It packs least if its part is about square. */
void matmul(const float *a, const float *b, float *c, int m, int n, int k)
{
    const int side = (int)fmin(WIDTH, COLS + sqrt((double)m * n / omp_get_max_threads()));
    const int pieces = (n + side - 1) / side;
    const int width = ((n + pieces - 1) / pieces + COLS - 1) / COLS * COLS;
    const int bands = (n + width - 1) / width, strips = (m + ROWS - 1) / ROWS;
#pragma omp parallel
    {
        const long all = (long)bands * strips, threads = omp_get_num_threads();
        const long end = all * (omp_get_thread_num() + 1) / threads;
        for (long at = all * omp_get_thread_num() / threads; at < end;) {
            const int left = (int)(at / strips) * width, top = (int)(at % strips) * ROWS;
            const int taken = smaller((int)(end - at), strips - top / ROWS);
            multiply_part(a + (size_t)top * k, b + left, c + (size_t)top * n + left,
                          smaller(taken * ROWS, m - top), smaller(width, n - left), (size_t)n,
                          (size_t)k);
            at += taken;
        }
    }
}
