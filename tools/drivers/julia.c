/* The host code of the Julia lesson, whose student writes only the kernel. */
#include "drivers/kernel_text.h"
#include "drivers/opencl_setup.h"
#include "drivers/spy.h"

static fk_cl_job job;

void fk_driver_open(const char *device, struct reply *reply)
{
    fk_cl_device chosen;
    if (!fk_setup_device(device, &chosen, reply))
        return;
    const bool ready = fk_cl_job_open(&job, chosen.id, fk_kernel_source(), NULL, "julia", NULL);
    fk_spy_settle("render_open", ready ? CL_SUCCESS : RETURNED_NULL, reply);
}

static cl_int draw(const double *in, void *pixels)
{
    const cl_int size[] = {(cl_int)in[0], (cl_int)in[1]};
    const cl_float4 c = {{(float)in[2], (float)in[3], (float)in[4], (float)in[5]}};
    const cl_float angle = (float)in[6];
    const size_t bytes = (size_t)size[0] * (size_t)size[1] * sizeof(cl_float2);
    const size_t group[] = {8, 8},
                 global[] = {((size_t)size[0] + 7) / 8 * 8, ((size_t)size[1] + 7) / 8 * 8};
    /* The spy keeps the first failure, so one check at the end is enough. */
    fk_cl_job_reserve(&job, bytes);
    clSetKernelArg(job.kernel, 0, sizeof(cl_mem), &job.buffer);
    clSetKernelArg(job.kernel, 1, sizeof size[0], &size[0]);
    clSetKernelArg(job.kernel, 2, sizeof size[1], &size[1]);
    clSetKernelArg(job.kernel, 3, sizeof c, &c);
    clSetKernelArg(job.kernel, 4, sizeof angle, &angle);
    clEnqueueNDRangeKernel(job.queue, job.kernel, 2, NULL, global, group, 0, NULL, NULL);
    return clEnqueueReadBuffer(job.queue, job.buffer, CL_TRUE, 0, bytes, pixels, 0, NULL, NULL);
}

/* The values are width, height, the four parts of c, and the camera's angle. */
void fk_driver_call(const struct request *request, void *payload, struct reply *reply)
{
    fk_spy_settle("the julia kernel", draw(request->values, payload), reply);
}

void fk_driver_close(void)
{
    fk_cl_job_close(&job);
}
