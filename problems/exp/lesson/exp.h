/* What the lesson on a vector exp defines. */
#ifndef FLOPKIT_LESSON_EXP_H
#define FLOPKIT_LESSON_EXP_H

#include <stddef.h>

/* Sets out[i] to e to the power of in[i], within 2 ulps, for i from 0 to count - 1. The arrays
 * don't overlap, and need not be aligned for vectors. */
void exps(const float *in, float *out, size_t count);

#endif
