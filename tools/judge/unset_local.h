/* Does a kernel's result depend on local memory that it has never set? */
#ifndef JUDGE_UNSET_LOCAL_H
#define JUDGE_UNSET_LOCAL_H

#include "judge/student.h"

/* Starts the program on a CPU device with one thread, where the driver can take its liberties. */
struct fault start_for_liberties(struct trial *trial, const struct program *program);

/* Whether the program's kernels were seen to have local memory that the driver can fill. */
bool has_local_memory(const struct trial *trial, const struct program *program);

/* The cause of a wrong output on a small case, if what local memory starts with changes that
 * output. Otherwise NULL. It may start the program anew. */
const char *unset_local_cause(struct trial *trial, const struct program *program, const fk_case *c);

#endif
