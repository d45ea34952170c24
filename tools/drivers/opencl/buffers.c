#include "drivers/opencl/buffers.h"

#include "drivers/opencl/kernel_text.h"
#include "drivers/opencl/opencl_setup.h"
#include "drivers/opencl/spy.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

static fk_cl_job job;
static struct device_case device;

/* One work-group may loop over the whole case, so a traced run ends when its log is long enough. */
static void limit_trace(void)
{
    const char *bytes = getenv("FLOPKIT_TRACE_BYTES");
    if (!bytes)
        return;
    const rlim_t most = strtoul(bytes, NULL, 10);
    signal(SIGXFSZ, _exit);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){most, most});
}

void fk_driver_open(const char *wish, struct reply *reply)
{
    limit_trace();
    fk_cl_device chosen;
    if (!fk_setup_device(wish, &chosen, reply))
        return;
    const bool ready =
        fk_cl_job_open(&job, chosen.id, fk_kernel_source(), NULL, fk_kernel_name, NULL);
    fk_spy_settle("fk_cl_job_open", ready ? CL_SUCCESS : RETURNED_NULL, reply);
    device.queue = job.queue;
    device.kernel = job.kernel;
}

/* Gives a buffer exactly that size, so that a checker sees a step past its end. A small case always
 * gets a new one, which holds poison. Timed cases keep theirs, as a real program would. */
static void fit(cl_mem *buffer, size_t bytes, cl_mem_flags flags)
{
    size_t has = 0;
    if (*buffer && !getenv("FLOPKIT_POISON"))
        clGetMemObjectInfo(*buffer, CL_MEM_SIZE, sizeof has, &has, NULL);
    if (*buffer && has == bytes && bytes > 0)
        return;
    if (*buffer)
        clReleaseMemObject(*buffer);
    *buffer = bytes ? clCreateBuffer(job.context, flags, bytes, NULL, NULL) : NULL;
}

void fk_call(const fk_case *c)
{
    fit(&device.output, c->output_bytes, CL_MEM_READ_WRITE);
    for (int i = 0; i < FK_INPUTS; i++) {
        fit(&device.input[i], c->input_bytes[i], CL_MEM_READ_ONLY);
        if (device.input[i])
            clEnqueueWriteBuffer(job.queue, device.input[i], CL_TRUE, 0, c->input_bytes[i],
                                 c->input[i], 0, NULL, NULL);
    }
    const cl_int status = fk_enqueue(c, &device);
    if (status == CL_SUCCESS)
        clEnqueueReadBuffer(job.queue, device.output, CL_TRUE, 0, c->output_bytes, c->output, 0,
                            NULL, NULL);
    fk_spy_settle(fk_enqueue_name, status, fk_driver_reply());
}

void fk_driver_close(void)
{
    fit(&device.output, 0, 0);
    for (int i = 0; i < FK_INPUTS; i++)
        fit(&device.input[i], 0, 0);
    fk_cl_job_close(&job);
}
