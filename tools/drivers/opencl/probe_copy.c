/* The yardstick `copy` on a GPU: a case's first input goes from one buffer to another. */
#include "drivers/opencl/probe.h"

#include <math.h>

static const char source[] = {
#include "tools/drivers/opencl/probe_copy.cl.inc"
};

/* The seconds of one copy, by a kernel or by the driver. As for a student's kernel, the input has
 * just been uploaded. */
static double time_copy(const fk_cl_job *job, cl_mem from, const fk_case *c, size_t bytes,
                        bool by_kernel)
{
    const size_t items = bytes / sizeof(cl_float4);
    cl_event event;
    if (clEnqueueWriteBuffer(job->queue, from, CL_TRUE, 0, bytes, c->input[0], 0, NULL, NULL) ||
        clSetKernelArg(job->kernel, 0, sizeof(cl_mem), &from) ||
        clSetKernelArg(job->kernel, 1, sizeof(cl_mem), &job->buffer) ||
        (by_kernel
             ? clEnqueueNDRangeKernel(job->queue, job->kernel, 1, NULL, &items, NULL, 0, NULL,
                                      &event)
             : clEnqueueCopyBuffer(job->queue, from, job->buffer, 0, 0, bytes, 0, NULL, &event)))
        return NAN;
    return fk_probe_finish(event);
}

/* GB a second, read plus written, of the faster way. */
static void measure(const fk_cl_device *devices, int count, const fk_case *c, double *results)
{
    static fk_cl_job copying;
    static cl_mem from;
    (void)count;
    const size_t bytes = c->input_bytes[0] / 4096 * 4096, had = copying.bytes;
    const fk_cl_job *job = fk_probe_job(&copying, devices, source, "copy", bytes);
    if (!job)
        return;
    if (job->bytes != had) {
        if (from)
            clReleaseMemObject(from);
        from = clCreateBuffer(job->context, CL_MEM_READ_ONLY, job->bytes, NULL, NULL);
    }
    const double seconds =
        fmin(time_copy(job, from, c, bytes, true), time_copy(job, from, c, bytes, false));
    results[0] = 2 * (double)bytes / seconds / 1e9;
}

static const struct probe_yardstick copy = {"copy", measure};
FK_REGISTER(probe_yardsticks, copy);
