/* The driver of the histogram lesson. It uploads the counts itself, in a call that is not timed. */
#include "drivers/kernel_text.h"
#include "drivers/opencl_setup.h"
#include "drivers/spy.h"

#include <flopkit/lesson/histogram.h>
#include <string.h>

static struct {
    cl_context context;
    cl_mem counts;
    cl_uint pixels;
    struct histogram *histogram;
} state;

void fk_driver_open(const char *device, struct reply *reply)
{
    fk_cl_device chosen;
    if (!fk_setup_device(device, &chosen, reply))
        return;
    state.context = clCreateContext(NULL, 1, &chosen.id, NULL, NULL, NULL);
    state.histogram = histogram_open(state.context, chosen.id, fk_kernel_source());
    fk_spy_settle("histogram_open", state.histogram ? CL_SUCCESS : RETURNED_NULL, reply);
}

/* "upload" takes the counts from the payload. "histogram_run" leaves the bins there. */
void fk_driver_call(const struct request *request, void *payload, struct reply *reply)
{
    if (strcmp(request->text, "upload") == 0) {
        if (state.counts)
            clReleaseMemObject(state.counts);
        state.pixels = (cl_uint)request->values[0];
        state.counts = clCreateBuffer(state.context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                                      state.pixels * sizeof(cl_uint), payload, NULL);
        fk_spy_settle("the upload", CL_SUCCESS, reply);
    } else {
        fk_spy_settle("histogram_run",
                      histogram_run(state.histogram, state.counts, state.pixels, payload), reply);
    }
}

void fk_driver_close(void)
{
    histogram_close(state.histogram);
}
