/* Lesson 37, the host's side. README.md has the task. */
#include <flopkit/lesson/gemm.h>

enum { TILE = 64 }; /* the side of the square of c that a work-group computes */

/* How many tiles it takes to cover that many values. */
static size_t tiles(int count)
{
    return ((size_t)count + TILE - 1) / TILE;
}

cl_int enqueue_matmul(cl_command_queue queue, cl_kernel kernel, cl_mem a, cl_mem b, cl_mem c, int m,
                      int n, int k)
{
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &a);
    clSetKernelArg(kernel, 1, sizeof(cl_mem), &b);
    clSetKernelArg(kernel, 2, sizeof(cl_mem), &c);
    clSetKernelArg(kernel, 3, sizeof m, &m);
    clSetKernelArg(kernel, 4, sizeof n, &n);
    clSetKernelArg(kernel, 5, sizeof k, &k);
    const size_t group[] = {16, 16}, global[] = {tiles(n) * 16, tiles(m) * 16};
    return clEnqueueNDRangeKernel(queue, kernel, 2, NULL, global, group, 0, NULL, NULL);
}
