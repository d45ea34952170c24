/* What every OpenCL driver and probe does before a lesson starts. */
#ifndef DRIVERS_OPENCL_SETUP_H
#define DRIVERS_OPENCL_SETUP_H

#include "drivers/driver.h"

#include <flopkit/opencl.h>

/* Chooses a device, and makes it the reply's first. */
bool fk_setup_device(const char *wish, fk_cl_device *device, struct reply *reply);

/* The devices that a picture can be shared between, GPUs first. Call it before any other OpenCL
 * function: where there is no GPU it asks PoCL for a second CPU device. With FLOPKIT_LARGEST_TEAM
 * set, they are repeated until there are LARGEST_TEAM. */
int fk_setup_all_devices(fk_cl_device *devices, struct reply *reply);

/* Finds a device in a reply's list, or appends it. Returns its index. */
uint32_t fk_setup_list(cl_device_id id, struct reply *reply);

#endif
