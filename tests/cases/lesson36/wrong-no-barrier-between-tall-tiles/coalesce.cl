#define TILE 32
#define ROWS 8

__kernel void transpose(__global const float *in, __global float *out, int width, int height)
{
    __local float tile[TILE][TILE + 1];
    const int x = get_local_id(0), y = get_local_id(1);
    const int left = get_group_id(0) * TILE;
    for (int top = get_group_id(1) * TILE; top < height; top += get_num_groups(1) * TILE) {
#pragma unroll
        for (int i = 0; i < TILE; i += ROWS)
            tile[y + i][x] = in[min(top + y + i, height - 1) * width + min(left + x, width - 1)];
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
        for (int i = 0; i < TILE; i += ROWS)
            if (left + y + i < width && top + x < height)
                out[(left + y + i) * height + top + x] = tile[x][y + i];
    }
}
