/* Lesson 36, the host's side. README.md has the task. */
#include <flopkit/lesson/coalesce.h>

enum { TILE = 32, ROWS = 8 }; /* the side of the square that a work-group moves */

/* How many tiles it takes to cover that many values. */
static size_t tiles(int count)
{
    return ((size_t)count + TILE - 1) / TILE;
}

cl_int enqueue_transpose(cl_command_queue queue, cl_kernel kernel, cl_mem in, cl_mem out, int width,
                         int height)
{
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &in);
    clSetKernelArg(kernel, 1, sizeof(cl_mem), &out);
    clSetKernelArg(kernel, 2, sizeof width, &width);
    clSetKernelArg(kernel, 3, sizeof height, &height);
    /* That many rows of groups fill any GPU. The kernel loops over the rest. */
    const size_t down = tiles(height) < 256 ? tiles(height) : 256;
    const size_t group[] = {TILE, ROWS}, global[] = {tiles(width) * TILE, down * ROWS};
    return clEnqueueNDRangeKernel(queue, kernel, 2, NULL, global, group, 0, NULL, NULL);
}
