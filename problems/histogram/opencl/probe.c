/* The histogram's yardstick: one global atomic for each count. */
#include "drivers/opencl/probe.h"

#include <flopkit/lesson/histogram.h>

static const char source[] = {
#include "problems/histogram/opencl/probe.cl.inc"
};

/* GB a second, by the kernel's own time. */
static void measure(const fk_cl_device *devices, int count, const fk_case *c, double *results)
{
    static fk_cl_job counting;
    (void)count;
    const size_t bytes = c->input_bytes[0], pixels = bytes / sizeof(cl_uint);
    fk_cl_job *job =
        fk_probe_job(&counting, devices, source, "global_atomics", bytes + BINS * sizeof(cl_uint));
    cl_event event;
    if (!job ||
        clEnqueueWriteBuffer(job->queue, job->buffer, CL_TRUE, 0, bytes, c->input[0], 0, NULL,
                             NULL) ||
        clSetKernelArg(job->kernel, 0, sizeof(cl_mem), &job->buffer) ||
        clEnqueueNDRangeKernel(job->queue, job->kernel, 1, NULL, &pixels, NULL, 0, NULL, &event))
        return;
    results[0] = (double)bytes / fk_probe_finish(event) / 1e9;
}

static const struct probe_yardstick global_atomics = {"global-atomics", measure};
FK_REGISTER(probe_yardsticks, global_atomics);
