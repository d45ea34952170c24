/* The 5x5 blur is separated into a pass down and a pass across, which takes 18 FLOPs a pixel in
 * place of 49. The passes are fused: between them is a buffer of one row, which stays in the cache,
 * so each image crosses from or to memory only once. Neither pass knows of the edges, and so the
 * compiler vectorises both.
 *
 * It also takes the lesson's optional step. The passes take turns every few pixels, and ask for
 * both images' lines ahead of time, so reads and writes are under way at once, as in a copy. */
#include <flopkit/lesson/blur.h>
#include <stddef.h>
#include <stdlib.h>

enum { TAPS = 5, REACH = 2 };

/* In floats: a cache line, the piece of a row that a pass does in one turn, and how far ahead lines
 * are asked for. */
enum { LINE = 16, PIECE = 4 * LINE, AHEAD = 32 * LINE };

static int smaller(int a, int b)
{
    return a < b ? a : b;
}

/* A row above or below the image is the nearest one inside. */
static const float *row_of(const float *in, int row, int width, int height)
{
    return in + (size_t)(row < 0 ? 0 : smaller(row, height - 1)) * (size_t)width;
}

/* 16 times the weighted mean. Values with the same weight share a multiplication. */
static float weigh(float a, float b, float c, float d, float e)
{
    return (a + e) + 4 * (b + d) + 6 * c;
}

static inline void blur_down(const float *const rows[TAPS], float *restrict sums, int from,
                             int count)
{
    for (ptrdiff_t col = from; col < (ptrdiff_t)from + count; col++)
        sums[col] = weigh(rows[0][col], rows[1][col], rows[2][col], rows[3][col], rows[4][col]);
}

/* Reads REACH values beyond each end, and divides by 16 for both passes. */
static inline void blur_across(const float *sums, float *restrict out, int from, int count)
{
    for (ptrdiff_t col = from; col < (ptrdiff_t)from + count; col++)
        out[col] =
            weigh(sums[col - 2], sums[col - 1], sums[col], sums[col + 1], sums[col + 2]) / 256;
}

/* A prefetch never faults, so it may run past the end of an image. */
static void prefetch_piece(const float *from)
{
    for (int col = 0; col < PIECE; col += LINE)
        __builtin_prefetch(from + col);
}

/* The pass across stays a piece behind, where the sums on both sides are ready. Whole pieces have a
 * constant length, so their loops need no code for a tail. */
static void blur_row(const float *const rows[TAPS], float *sums, float *out, int width)
{
    int from = 0;
    for (; from + PIECE <= width; from += PIECE) {
        prefetch_piece(rows[TAPS - 1] + from + AHEAD);
        prefetch_piece(out + from + AHEAD);
        blur_down(rows, sums, from, PIECE);
        if (from == 0)
            sums[-2] = sums[-1] = sums[0];
        else
            blur_across(sums, out, from - PIECE, PIECE);
    }
    blur_down(rows, sums, from, width - from);
    sums[-2] = sums[-1] = sums[0];
    sums[width + 1] = sums[width] = sums[width - 1];
    const int done = from - smaller(from, PIECE);
    blur_across(sums, out, done, width - done);
}

void blur(const float *in, float *out, int width, int height)
{
    /* The sums start on a cache line, with room for REACH more at each end. */
    const size_t line_bytes = LINE * sizeof(float);
    float *buffer = aligned_alloc(line_bytes, ((size_t)width / LINE + 3) * line_bytes);
    if (!buffer)
        abort();
    for (int row = 0; row < height; row++, out += width) {
        const float *rows[TAPS];
        for (int i = 0; i < TAPS; i++)
            rows[i] = row_of(in, row + i - REACH, width, height);
        blur_row(rows, buffer + LINE, out, width);
    }
    free(buffer);
}
