/* Code that is many times slower than the plain code would take over ten seconds for all the cases.
 * It is going to miss its threshold anyway, so it is spared the large ones, and the verdict says
 * so. */
#ifndef JUDGE_SPARING_H
#define JUDGE_SPARING_H

#include "judge/trial.h"

/* Looks at the small case that the session has just got right. `work` is what it counted before it
 * was verified. If the code was far too slow, no later series has a larger case. Returns whether
 * the case was long enough to tell. */
bool spare_if_hopeless(struct trial *trial, const fk_case *c, double work);

/* After the race: whether code that was spared a case has not missed after all. If so, it is spared
 * nothing from now on, and has to be given those cases. */
bool was_spared_wrongly(struct trial *trial);

#endif
