uint escape_time(float cx, float cy, uint max_iter)
{
    float x = 0.0f, y = 0.0f;
    for (uint n = 0; n < max_iter; n++) {
        const float xx = x * x, yy = y * y;
        if (xx + yy > 4.0f)
            return n;
        y = (x + x) * y + cy;
        x = xx - yy + cx;
    }
    return max_iter;
}

__kernel void mandelbrot(__global uint *counts, int width, int height, uint max_iter, float x0,
                         float y0, float step)
{
    const int row = get_global_id(0);
    if (row >= height)
        return;
    for (int col = 0; col < width; col++)
        counts[row * width + col] = escape_time(x0 + col * step, y0 + row * step, max_iter);
}
