/* Tries sizes at which code is likely to change its ways: every small one, round ones, and those
 * beside the numbers that stand in the code itself. */
#ifndef JUDGE_SIZES_H
#define JUDGE_SIZES_H

#include "judge/trial.h"

/* One more than each block size or threshold that the student's code may have. The list ends in 0.
 */
const int *sizes_past_constants(const struct trial *trial);

/* Runs small cases of all those sizes under the sanitizers, and verifies them. Adds how many there
 * were to `*count`. It does nothing on a device, which may compile its kernel again for each size.
 */
struct fault solve_likely_sizes(struct trial *trial, const struct entry *entry, int *count);

/* Runs the cases in which one size is from the list, in the program that is running. */
struct fault solve_listed_sizes(struct trial *trial, const struct entry *entry, const int *sizes,
                                int *count);

#endif
