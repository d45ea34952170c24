/* Watches a student's OpenCL calls. The linker sends each through the files in spy/ (ld --wrap),
 * which note what failed and ask for a profiling event for every kernel and copy. */
#ifndef DRIVERS_SPY_H
#define DRIVERS_SPY_H

#include "drivers/driver.h"

#include <flopkit/opencl.h>

/* Call when the student's `function` has returned `status`. Reports a failed call that was never
 * made good, and work that is still under way. */
bool fk_spy_settle(const char *function, cl_int status, struct reply *reply);

/* The `status` of a function that returned NULL. */
enum { RETURNED_NULL = 1 };

/* The bytes of the largest buffer that has been made. */
size_t fk_spy_largest_buffer(void);

#endif
