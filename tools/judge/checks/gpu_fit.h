/* Would the kernel suit a GPU? On a CPU device a kernel that is tuned for a GPU is often no faster
 * than the plain one, so a lesson can ask this there in place of a speed. */
#ifndef JUDGE_CHECKS_GPU_FIT_H
#define JUDGE_CHECKS_GPU_FIT_H

#include "judge/checks/checks.h"

/* The body of the `speed` check, for a variant that has values_each. */
void expect_gpu_fit(void);

#endif
