// Lesson 20: the loop as an HLSL compute shader. README.md has the task.
RWStructuredBuffer<uint> counts : register(u0);

cbuffer Scene : register(b1)
{
    uint width, height, max_iter;
    float x0, y0, spacing;
};

float2 advance(float2 z, float2 c)
{
    return float2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + c;
}

[numthreads(8, 8, 1)]
void main(uint3 pixel : SV_DispatchThreadID)
{
    if (pixel.x >= width || pixel.y >= height)
        return;
    float2 c = float2(x0, y0) + float2(pixel.xy) * spacing;
    float2 z = float2(0, 0);
    uint n = 0;
    // Four steps for each test, as in lesson 12.
    while (n + 4 <= max_iter) {
        float2 ahead = advance(advance(advance(advance(z, c), c), c), c);
        if (dot(ahead, ahead) > 4.0)
            break;
        z = ahead;
        n += 4;
    }
    while (n < max_iter && dot(z, z) <= 4.0) {
        z = advance(z, c);
        n++;
    }
    counts[pixel.y * width + pixel.x] = n;
}
