/* Makes cases from a problem's domain, so that what a task promises is also tried. */
#ifndef JUDGE_DOMAIN_H
#define JUDGE_DOMAIN_H

#include "problem.h"

#include <stdbool.h>

int domain_size_count(const fk_domain *domain);
int domain_value_kinds(const fk_domain *domain);

/* "Limits: `width` is from 1 to 100,000, ...", as a lesson's text has it. */
const char *domain_text(const fk_domain *domain);
/* A number with commas between its thousands. */
const char *with_commas(long long number);

/* What about the case lies outside the domain, or NULL. */
const char *domain_breach(const fk_domain *domain, const fk_case *c);

struct listed_sizes {
    const int *sizes; /* it ends in 0 */
    int beside; /* what the other sizes are; with 0, enough for a vector's loop and its tail */
    int tried;  /* starts at 0, and keeps the place */
};

/* Each of these completes `c`, which holds only what the kit sets. */

/* The case with these sizes, and that kind of value. */
void domain_sized_case(const fk_problem *problem, fk_case *c, const int *sizes, int values);
/* Case number `index` of those whose sizes are drawn from the seed: a small one and a larger one
 * for each kind of value. Returns false when there are no more. */
bool domain_drawn_case(const fk_problem *problem, fk_case *c, int index);
/* The next case in which one size is from the list, and the others are small. Returns false when
 * there are no more. */
bool domain_listed_case(const fk_problem *problem, fk_case *c, struct listed_sizes *listed);
/* The case with size number `large` at its limit, and the others as large as a block may be. */
void domain_lopsided_case(const fk_problem *problem, fk_case *c, int large);
/* Case number `index` at the limits. There is one for each set of sizes, in which those are as
 * large as they can be together, and the others small. Then come each size at one more than a power
 * of two, and a few that are just larger than the timed case. Returns false when there are no more.
 */
bool domain_limit_case(const fk_problem *problem, fk_case *c, int index);
/* The number of the case in which every size is large. */
int domain_all_large(const fk_domain *domain);
/* How many sizes are large in case number `index`. */
int domain_large_sizes(int index);

#endif
