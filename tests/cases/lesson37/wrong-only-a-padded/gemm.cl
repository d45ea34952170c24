#define TILE 64
#define DEPTH 16

__kernel void matmul(__global const float *a, __global const float *b, __global float *c, int m,
                     int n, int k)
{
    __local float sa[TILE][DEPTH], sb[DEPTH][TILE];
    const int x = get_local_id(0), y = get_local_id(1);
    const int left = get_group_id(0) * TILE, top = get_group_id(1) * TILE;
    float sums[4][4] = {{0}};
    for (int from = 0; from < k; from += DEPTH) {
        for (int at = 16 * y + x; at < TILE * DEPTH; at += 256) {
            const int i = top + at / DEPTH, pa = from + at % DEPTH;
            sa[at / DEPTH][at % DEPTH] = i < m && pa < k ? a[i * k + pa] : 0;
            const int pb = from + at / TILE, j = left + at % TILE;
            if (pb < k && j < n)
                sb[at / TILE][at % TILE] = b[pb * n + j];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int p = 0; p < DEPTH; p++) {
#pragma unroll
            for (int r = 0; r < 4; r++)
#pragma unroll
                for (int s = 0; s < 4; s++)
                    sums[r][s] += sa[y + 16 * r][p] * sb[p][x + 16 * s];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
#pragma unroll
    for (int r = 0; r < 4; r++)
#pragma unroll
        for (int s = 0; s < 4; s++)
            if (top + y + 16 * r < m && left + x + 16 * s < n)
                c[(top + y + 16 * r) * n + left + x + 16 * s] = sums[r][s];
}
