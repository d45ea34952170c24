/* OpenCL leaves a device free to choose the order of commands that don't wait for each other, and
 * what local memory starts with. One driver nearly always makes the same choice, so code that
 * relies on it is right by luck. Here the small cases run again with the choices that show such
 * code. */
#ifndef JUDGE_LIBERTIES_H
#define JUDGE_LIBERTIES_H

#include "judge/trial.h"

/* Whether the commands of the program that is running could have run in another order. */
bool leaves_order_open(const struct trial *trial);

/* Runs those cases, in a process of their own. `in_any_order` is what leaves_order_open has said.
 */
struct fault solve_with_liberties(struct trial *trial, const struct entry *entry,
                                  bool in_any_order);

/* If the small cases have failed `so_far` by chance, for lack of a wait, returns a fault that says
 * so. Otherwise it returns `so_far`. */
struct fault look_for_missing_wait(struct trial *trial, const struct entry *entry,
                                   struct fault so_far);

#endif
