/* Lesson 12: a tile of 8 x ROWS pixels for each work-item. */
#define BLOCK 16

__kernel void mandelbrot(__global uint *counts, int width, int height, uint max_iter, float x0,
                         float y0, float step)
{
    const int col = 8 * get_global_id(0), row = ROWS * get_global_id(1);
    if (col >= width || row >= height)
        return;
    const float8 cx = x0 + ((float8)(0, 1, 2, 3, 4, 5, 6, 7) + (float)col) * step;
    float8 cy[ROWS], x[ROWS], y[ROWS];
    int8 n[ROWS];
#pragma unroll
    for (int r = 0; r < ROWS; r++) {
        cy[r] = y0 + (row + r) * step;
        x[r] = y[r] = 0.0f;
        n[r] = 0;
    }
    for (uint b = 0; b < max_iter / BLOCK; b++) {
        float8 ax[ROWS], ay[ROWS];
#pragma unroll
        for (int r = 0; r < ROWS; r++) {
            ax[r] = x[r];
            ay[r] = y[r];
        }
#pragma unroll
        for (int k = 0; k < BLOCK; k++) {
#pragma unroll
            for (int r = 0; r < ROWS; r++) {
                const float8 t = fma(-ay[r], ay[r], cx);
                ay[r] = fma(ax[r] + ax[r], ay[r], cy[r]);
                ax[r] = fma(ax[r], ax[r], t);
            }
        }
        int8 alive = 0;
#pragma unroll
        for (int r = 0; r < ROWS; r++) {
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
#pragma unroll
        for (int r = 0; r < ROWS; r++) {
            const int8 going = (fma(x[r], x[r], y[r] * y[r]) <= 4.0f) & (n[r] < (int)max_iter);
            const float8 t = fma(-y[r], y[r], cx);
            y[r] = fma(x[r] + x[r], y[r], cy[r]);
            x[r] = fma(x[r], x[r], t);
            n[r] -= going;
            alive |= going;
        }
        if (!any(alive))
            break;
    }
#pragma unroll
    for (int r = 0; r < ROWS; r++) {
        int lanes[8];
        vstore8(n[r], 0, lanes);
        if (row + r < height)
            for (int i = 0; i < 8 && col + i < width; i++)
                counts[(row + r) * width + col + i] = lanes[i];
    }
}
