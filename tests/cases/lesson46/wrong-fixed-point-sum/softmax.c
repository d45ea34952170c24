/* Lesson 46, the host's side. README.md has the task. */
#include <flopkit/lesson/softmax.h>

enum { GROUP = 256 };

cl_int enqueue_softmax(cl_command_queue queue, cl_kernel kernel, cl_mem in, cl_mem out, int rows,
                       int cols)
{
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &in);
    clSetKernelArg(kernel, 1, sizeof(cl_mem), &out);
    clSetKernelArg(kernel, 2, sizeof rows, &rows);
    clSetKernelArg(kernel, 3, sizeof cols, &cols);
    const size_t group = GROUP, global = (size_t)rows * group;
    return clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, &group, 0, NULL, NULL);
}
