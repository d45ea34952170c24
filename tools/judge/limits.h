/* Tries the student's code at the limits of the problem's domain. */
#ifndef JUDGE_LIMITS_H
#define JUDGE_LIMITS_H

#include "judge/trial.h"

/* Has the sanitizers watch the start of the cases at the limits. Only what they report is a fault.
 */
struct fault glance_at_limits(struct trial *trial, const struct entry *entry);

/* Runs the cases whole, and verifies them. It needs the entry's timing, to leave out any that would
 * take too long. Adds how many there were to `*count`. */
struct fault solve_limit_cases(struct trial *trial, const struct entry *entry, int *count);

#endif
