/* A variant with `isa` tells the program that the CPU is an older one. Samples show what its hot
 * loop uses, but not a helper that runs once a row. So the small cases run again, in a copy of the
 * program in which each instruction that the older CPU lacks is illegal. */
#ifndef JUDGE_OLDER_CPU_H
#define JUDGE_OLDER_CPU_H

#include "judge/trial.h"

/* Returns the case on which that copy crashes, or NULL. It needs the entry's timing. */
const fk_case *crash_on_older_cpu(struct trial *trial, const struct entry *entry);

#endif
