#define BLOCK 16
#define EACH_ROW _Pragma("unroll") for (int r = 0; r < ROWS; r++)
#define ADVANCE(x, y, cy)                                                                          \
    do {                                                                                           \
        const float8 twice = x + x;                                                                \
        x = fma(x, x, fma(-y, y, cx));                                                             \
        y = fma(twice, y, cy);                                                                     \
    } while (0)

__kernel void mandelbrot(__global uint *counts, int width, int height, uint max_iter, float x0,
                         float y0, float step)
{
    const int col = 8 * get_global_id(0), row = ROWS * get_global_id(1);
    const float8 cx = x0 + ((float)col + (float8)(0, 1, 2, 3, 4, 5, 6, 7)) * step;
    float8 cy[ROWS], x[ROWS], y[ROWS];
    int8 n[ROWS];
    EACH_ROW {
        cy[r] = y0 + (row + r) * step;
        x[r] = y[r] = 0.0f;
        n[r] = 0;
    }
    for (uint b = 0; b < max_iter / BLOCK; b++) {
        float8 ax[ROWS], ay[ROWS];
        EACH_ROW {
            ax[r] = x[r];
            ay[r] = y[r];
        }
#pragma unroll
        for (int k = 0; k < BLOCK; k++) {
            EACH_ROW ADVANCE(ax[r], ay[r], cy[r]);
        }
        int8 alive = 0;
        EACH_ROW {
            const int8 inside = fma(ax[r], ax[r], ay[r] * ay[r]) <= 4.0f;
            x[r] = inside ? ax[r] : x[r];
            y[r] = inside ? ay[r] : y[r];
            n[r] += inside & BLOCK;
            alive |= inside;
        }
        if (!any(alive))
            break;
    }
    for (int k = 0; k < BLOCK; k++) {
        int8 alive = 0;
        EACH_ROW {
            const int8 going = (fma(x[r], x[r], y[r] * y[r]) <= 4.0f) & (n[r] < (int)max_iter);
            n[r] -= going;
            alive |= going;
            ADVANCE(x[r], y[r], cy[r]);
        }
        if (!any(alive))
            break;
    }
    EACH_ROW {
        int lanes[8];
        vstore8(n[r], 0, lanes);
        if (row + r < height)
            for (int i = 0; i < 8 && col + i < width; i++)
                counts[(row + r) * width + col + i] = lanes[i];
    }
}
