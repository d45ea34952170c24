/* The record for lesson 33. Read ../blur.c first: this has the same two passes, which take turns.
 *
 * An ordinary store first reads the line that it changes, so a blur moves 12 bytes for a pixel's 8.
 * A streaming store fills a whole line without reading it, and leaves it in no cache. On one core
 * that pays on AMD's CPUs, and costs a little on Intel's, so the CPU decides. It would also be the
 * wrong choice for an image that fits in a cache. */
#include <flopkit/lesson/blur.h>
#include <flopkit/simd.h>
#include <stdbool.h>
#include <stdlib.h>

enum { TAPS = 5, LINE = 16, PIECE = 4 * LINE, AHEAD = 32 * LINE, LARGE_IMAGE = 1 << 21 };

#define WEIGH(a, b, c, d, e) (((a) + (e)) + 4 * ((b) + (d)) + 6 * (c))

#ifdef __AVX__
#define STREAMING_PAYS __builtin_cpu_is("amd")
#define END_STREAMING _mm_sfence /* streaming stores keep no order with others until then */
#if FK_LANES == 16
#define STREAM _mm512_stream_ps
#else
#define STREAM _mm256_stream_ps
#endif
#else
#define STREAMING_PAYS false
#define END_STREAMING() (void)0
#define STREAM fk_store
#endif

static inline void piece_down(const float *const rows[TAPS], float *sums, int from)
{
    for (int i = 0; i < PIECE; i += FK_LANES) {
        fk_floats v[TAPS];
        for (int tap = 0; tap < TAPS; tap++)
            v[tap] = fk_load(rows[tap] + from + i);
        fk_store(sums + from + i, WEIGH(v[0], v[1], v[2], v[3], v[4]));
        if (i % LINE == 0)
            __builtin_prefetch(rows[TAPS - 1] + from + i + AHEAD);
    }
}

static inline void piece_across(const float *sums, float *out, bool streams)
{
    for (int i = 0; i < PIECE; i += FK_LANES) {
        const float *s = sums + i;
        const fk_floats mean =
            WEIGH(fk_load(s - 2), fk_load(s - 1), fk_load(s), fk_load(s + 1), fk_load(s + 2)) / 256;
        if (streams) {
            STREAM(out + i, mean);
            continue;
        }
        fk_store(out + i, mean);
        if (i % LINE == 0)
            __builtin_prefetch(out + i + AHEAD);
    }
}

static inline void one_row(const float *const rows[TAPS], float *s, float *restrict out, int width,
                           bool streams)
{
    int down = 0, across = 0; /* the columns that each pass has done */
    for (; down + PIECE <= width; across = down, down += PIECE) {
        piece_down(rows, s, down);
        if (down == 0)
            s[-2] = s[-1] = s[0];
        else
            piece_across(s + across, out + across, streams);
    }
    for (int i = down; i < width; i++)
        s[i] = WEIGH(rows[0][i], rows[1][i], rows[2][i], rows[3][i], rows[4][i]);
    s[-2] = s[-1] = s[0];
    s[width + 1] = s[width] = s[width - 1];
    if (across < down) {
        piece_across(s + across, out + across, streams);
        across = down;
    }
    for (int i = across; i < width; i++)
        out[i] = WEIGH(s[i - 2], s[i - 1], s[i], s[i + 1], s[i + 2]) / 256;
}

void blur(const float *in, float *out, int width, int height)
{
    const size_t stride = (size_t)width, line_bytes = LINE * sizeof(float);
    const bool worth_streaming = STREAMING_PAYS && stride * (size_t)height >= LARGE_IMAGE;
    float *lines = aligned_alloc(line_bytes, (stride / LINE + 3) * line_bytes);
    if (!lines)
        abort();
    for (int row = 0; row < height; row++, out += stride) {
        const float *rows[TAPS];
        for (int tap = 0, at = row - TAPS / 2; tap < TAPS; tap++, at++)
            rows[tap] = in + stride * (size_t)(at < 0 ? 0 : at < height ? at : height - 1);
        if (worth_streaming && (uintptr_t)out % line_bytes == 0)
            one_row(rows, lines + LINE, out, width, true);
        else
            one_row(rows, lines + LINE, out, width, false);
    }
    END_STREAMING();
    free(lines);
}
