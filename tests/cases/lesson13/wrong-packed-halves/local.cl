#define BINS 256

__kernel void histogram(__global const uint *counts, uint pixels, __global uint *bins)
{
    __local uint pairs[BINS / 2];
    const uint me = get_local_id(0), size = get_local_size(0);
    for (uint b = me; b < BINS / 2; b += size)
        pairs[b] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = get_global_id(0); i < pixels; i += get_global_size(0)) {
        const uint v = counts[i];
        atomic_add(&pairs[v / 2], 1u << (16 * (v & 1)));
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint b = me; b < BINS; b += size)
        atomic_add(&bins[b], (pairs[b / 2] >> (16 * (b & 1))) & 0xffff);
}
