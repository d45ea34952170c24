/* A task may share a variable that it only reads, while the loop that makes the tasks goes on
 * changing it. That is a race. GCC hides it, since it gives such a task a copy, and Clang does not.
 * But GCC makes no copy of a variable whose address is taken, and an `affinity` clause takes it. */
#ifndef JUDGE_SHARED_SCALARS_H
#define JUDGE_SHARED_SCALARS_H

/* The C file with such a clause on each task, for all that it shares according to GCC's dump. Lines
 * keep their numbers. */
const char *with_true_sharing(const char *text, const char *dump);

#endif
