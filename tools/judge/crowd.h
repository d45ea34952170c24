/* Tries threaded code with more threads than this machine may have cores. Code that shares out its
 * work wrongly, or has room for only a few threads, is often right on a laptop. */
#ifndef JUDGE_CROWD_H
#define JUDGE_CROWD_H

#include "judge/trial.h"

/* How many threads a crowd has. It is 0 if the entry has no use for one. */
int crowd_size(const struct trial *trial, const struct entry *entry);

/* Adds to a fault's message how many threads its run had, unless that is 0. */
struct fault crowd_mention(int threads, struct fault fault);

/* Runs small cases with a crowd, with the most threads that a lesson promises, and with one, and
 * verifies them. Adds how many there were to `*count`. */
struct fault solve_in_a_crowd(struct trial *trial, const struct entry *entry, int *count);

/* Runs a large case again with a crowd, and verifies it. The trial's session then starts afresh. */
struct fault repeat_in_a_crowd(struct trial *trial, const struct entry *entry, fk_case *c);

/* In a variant with `larger_team`: how many of that team work, if that is only about as many as
 * this machine has cores. Otherwise 0. */
int threads_short_of_team(struct trial *trial, const struct entry *entry);

#endif
