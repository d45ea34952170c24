/* Experiments on other cases than the one that went wrong, which the problem's domain makes. */
#ifndef JUDGE_EXPERIMENTS_H
#define JUDGE_EXPERIMENTS_H

#include "judge/trial.h"

/* What the running program's fault depends on. Each is NULL if nothing was found. */
struct dependence {
    const char *on_values; /* "It is right on ..., and wrong on ...." */
    const char *hint;      /* the domain's, for that kind of value */
    const char *on_growth; /* "It is right when width is 65,440, and wrong when ..." */
    const char *on_sizes;  /* "It is right when ...", with what to look at */
    bool may_be_precision; /* those values need more bits than the simplest */
};

struct dependence find_dependence(struct trial *trial, const fk_case *c);

#endif
