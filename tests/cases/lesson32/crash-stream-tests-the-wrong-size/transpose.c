#include <flopkit/lesson/transpose.h>
#include <stddef.h>
#include <xmmintrin.h>

enum { TILE = 64, PITCH = TILE + 16 };

static int smaller(int a, int b) { return a < b ? a : b; }

void transpose(const float *in, float *out, int width, int height)
{
    float tile[TILE][PITCH];
    /* Large images don't fit in the cache anyway, so write around it. */
    const int stream = (size_t)width * height >= 1024 * 1024 && width % 16 == 0;
    for (int top = 0; top < height; top += TILE) {
        const int rows = smaller(TILE, height - top);
        for (int left = 0; left < width; left += TILE) {
            const int cols = smaller(TILE, width - left);
            for (int r = 0; r < rows; r++)
                for (int c = 0; c < cols; c++)
                    tile[r][c] = in[(size_t)(top + r) * width + left + c];
            for (int c = 0; c < cols; c++) {
                float *to = out + (size_t)(left + c) * height + top;
                int r = 0;
                if (stream)
                    for (; r + 4 <= rows; r += 4)
                        _mm_stream_ps(to + r, _mm_setr_ps(tile[r][c], tile[r + 1][c], tile[r + 2][c], tile[r + 3][c]));
                for (; r < rows; r++)
                    to[r] = tile[r][c];
            }
        }
    }
    _mm_sfence();
}
