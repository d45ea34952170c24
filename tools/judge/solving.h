/* Has the student's program compute cases, and verifies what it makes of them. */
#ifndef JUDGE_SOLVING_H
#define JUDGE_SOLVING_H

#include "judge/student.h"

/* Starts the plan's program for small work. Where that program does not exist, or the sanitizers
 * turn out not to work, there is no fault and no session. */
struct fault student_start_small(struct trial *trial, struct session_plan plan);

/* Has it compute a case, verifies the output, and looks for the cause of any fault. */
struct fault student_solve(struct trial *trial, fk_case *c);
/* The fault of an output that `verify` has just refused, with its cause and a picture of it. */
struct fault student_wrong_output(struct trial *trial, fk_case *c);

/* Keeps a picture of the case's output, if the problem can draw one. */
void student_keep_picture(struct trial *trial, const fk_case *c);

/* Runs an entry's checked program and then its fast one on the small cases. Adds how many there
 * were to `*count`. The fast one is left running. */
struct fault student_solve_small_cases(struct trial *trial, struct entry *entry, int *count);

/* Starts the entry's sanitized program for small cases, or its fast one where the sanitizers don't
 * work. `threads` is as in struct session_plan. */
struct fault student_start_sanitized(struct trial *trial, const struct entry *entry, int threads);

/* Starts the program with `settings` in its environment, and verifies the series' cases up to the
 * first that fails. It looks for no cause. */
struct fault student_first_failure(struct trial *trial, const struct program *program,
                                   const char *settings, struct series *series);

#endif
