__kernel void mandelbrot(__global uint *counts, int width, int height, uint max_iter, float x0,
                         float y0, float step)
{
    const int col = get_global_id(0), row = get_global_id(1);
    if (col >= width || row >= height)
        return;
    const float cx = x0 + col * step, cy = y0 + row * step;
    float x = 0.0f, y = 0.0f;
    uint n = 0;
    while (n < max_iter && x * x + y * y <= 4.0f) {
        const float next_x = x * x - y * y + cx;
        y = 2.0f * x * y + cy;
        x = next_x;
        n++;
    }
    counts[row * width + col] = n;
}
