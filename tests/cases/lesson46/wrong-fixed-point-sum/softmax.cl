#define GROUP 256
#define EACH 16
#define ONE 524288.0f /* 4096 terms of at most 1 fit in a uint */

__kernel void softmax(__global const float *in, __global float *out, int rows, int cols)
{
    __local float tops[GROUP];
    __local uint total;
    const int me = get_local_id(0);
    in += get_group_id(0) * cols;
    out += get_group_id(0) * cols;

    float v[EACH], top = -INFINITY;
#pragma unroll
    for (int i = 0; i < EACH; i++) {
        const int col = me + i * GROUP;
        v[i] = col < cols ? in[col] : -INFINITY;
        top = fmax(top, v[i]);
    }
    if (me == 0)
        total = 0;
    tops[me] = top;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int active = GROUP / 2; active > 0; active /= 2) {
        if (me < active)
            tops[me] = fmax(tops[me], tops[me + active]);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    top = tops[0];

    float sum = 0;
#pragma unroll
    for (int i = 0; i < EACH; i++) {
        v[i] = exp(v[i] - top);
        sum += v[i];
    }
    atomic_add(&total, convert_uint_rte(sum * ONE));
    barrier(CLK_LOCAL_MEM_FENCE);
    const float scale = ONE / (float)total;

#pragma unroll
    for (int i = 0; i < EACH; i++) {
        const int col = me + i * GROUP;
        if (col < cols)
            out[col] = v[i] * scale;
    }
}
