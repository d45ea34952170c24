/* For a problem's opencl/probe.c, which adds yardsticks to the probe of OpenCL lessons. */
#ifndef DRIVERS_OPENCL_PROBE_H
#define DRIVERS_OPENCL_PROBE_H

#include "drivers/opencl/opencl_setup.h"

/* Add one with FK_REGISTER(probe_yardsticks, ...). It has the name of the baseline that asks for
 * it. The first device is the chosen one. `run` puts the rate in results[0], unless it fails. */
struct probe_yardstick {
    const char *name;
    void (*run)(const fk_cl_device *devices, int count, const fk_case *c, double *results);
};

/* Builds the kernel on the first call, and sizes the job's buffer. Returns the job, or NULL. */
fk_cl_job *fk_probe_job(fk_cl_job *job, const fk_cl_device *device, const char *text,
                        const char *kernel, size_t bytes);

/* Waits for a command, and releases its event. Returns its seconds, or NaN if it failed. */
double fk_probe_finish(cl_event event);

#endif
