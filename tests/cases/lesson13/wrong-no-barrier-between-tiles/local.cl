#define BINS 256
#define TILE 8192

__kernel void histogram(__global const uint *counts, uint pixels, __global uint *bins)
{
    __local uint own[BINS];
    const uint me = get_local_id(0); /* a group has one work-item for each bin */
    own[me] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint first = get_group_id(0) * TILE; first < pixels; first += get_num_groups(0) * TILE) {
        const uint end = min(first + TILE, pixels);
        for (uint i = first + me; i < end; i += get_local_size(0))
            atomic_inc(&own[counts[i]]);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (own[me])
            atomic_add(&bins[me], own[me]);
        own[me] = 0;
    }
}
