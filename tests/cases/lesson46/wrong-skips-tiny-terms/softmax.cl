#define GROUP 256
#define EACH 16

__kernel void softmax(__global const float *in, __global float *out, int rows, int cols)
{
    __local float tops[GROUP], sums[GROUP];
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
        const float d = v[i] - top;
        v[i] = d > -86.0f ? exp(d) : 0.0f;
        sum += v[i];
    }
    sums[me] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int active = GROUP / 2; active > 0; active /= 2) {
        if (me < active)
            sums[me] += sums[me + active];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    const float scale = 1.0f / sums[0];

#pragma unroll
    for (int i = 0; i < EACH; i++) {
        const int col = me + i * GROUP;
        if (col < cols)
            out[col] = v[i] * scale;
    }
}
