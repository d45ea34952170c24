/* Lesson 13, the host's side. README.md has the task. */
#include <flopkit/lesson/histogram.h>
#include <stdlib.h>

enum { GROUP = 256, GROUPS_PER_UNIT = 8 };

struct histogram {
    cl_command_queue queue;
    cl_program program;
    cl_kernel kernel;
    cl_mem bins;
    cl_uint compute_units;
};

struct histogram *histogram_open(cl_context context, cl_device_id device, const char *source)
{
    struct histogram *h = calloc(1, sizeof *h);
    if (!h)
        return NULL;
    clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof(cl_uint), &h->compute_units, NULL);
    h->queue = clCreateCommandQueue(context, device, 0, NULL);
    h->bins = clCreateBuffer(context, CL_MEM_READ_WRITE, BINS * sizeof(cl_uint), NULL, NULL);
    h->program = fk_cl_build(context, device, source, NULL, NULL);
    h->kernel = h->program ? clCreateKernel(h->program, "histogram", NULL) : NULL;
    if (h->queue && h->bins && h->kernel)
        return h;
    histogram_close(h);
    return NULL;
}

cl_int histogram_run(struct histogram *h, cl_mem counts, cl_uint pixels, cl_uint bins[BINS])
{
    static const cl_uint zeros[BINS];
    const size_t group = GROUP, global = group * GROUPS_PER_UNIT * h->compute_units;

    clSetKernelArg(h->kernel, 0, sizeof(cl_mem), &counts);
    clSetKernelArg(h->kernel, 1, sizeof pixels, &pixels);
    clSetKernelArg(h->kernel, 2, sizeof(cl_mem), &h->bins);
    cl_int status =
        clEnqueueWriteBuffer(h->queue, h->bins, CL_FALSE, 0, sizeof zeros, zeros, 0, NULL, NULL);
    if (status == CL_SUCCESS)
        status =
            clEnqueueNDRangeKernel(h->queue, h->kernel, 1, NULL, &global, &group, 0, NULL, NULL);
    if (status == CL_SUCCESS)
        status =
            clEnqueueReadBuffer(h->queue, h->bins, CL_TRUE, 0, sizeof zeros, bins, 0, NULL, NULL);
    return status;
}

void histogram_close(struct histogram *h)
{
    if (h->kernel)
        clReleaseKernel(h->kernel);
    if (h->program)
        clReleaseProgram(h->program);
    if (h->bins)
        clReleaseMemObject(h->bins);
    if (h->queue)
        clReleaseCommandQueue(h->queue);
    free(h);
}
