/* The judge's side of a problem: it has cases made and filled, and outputs verified. */
#ifndef JUDGE_CASES_H
#define JUDGE_CASES_H

#include "judge/domain.h"
#include "judge/trial.h"

/* The most that the buffers of a small case or a sweep's case may take together. */
enum { MAX_CASE_BYTES = 256 << 20 };

/* The cases of one kind, for one variant. */
struct series {
    struct trial *trial;
    const struct variant *variant;
    fk_case_kind kind;
    const char *name; /* of an FK_NAMED case */
    int scale;        /* see fk_case */
    int part;
    bool for_races;
    size_t most_bytes;          /* if not 0, a case whose buffers take more is left out */
    bool spares_nothing;        /* see sparing.h */
    struct listed_sizes listed; /* that FK_LIMIT cases have in place of the limits, if any */
    int lanes;
    int units; /* that its cases are sized for */
    fk_random random;
    void *memory;
    int count;     /* made so far */
    int own_count; /* the problem's own small cases, once they have ended; drawn ones follow */
    fk_case current;
};

/* `stream` names the series' own stream of random numbers. */
struct series *series_new(struct trial *trial, const struct variant *variant, fk_case_kind kind,
                          const char *stream);

/* Gives its timed cases up to 8 times the work, so that one that takes `seconds` takes `wanted`. */
void series_grow(struct series *series, double seconds, double wanted);

/* Makes and fills the next case, in place of the trial's last. NULL when there are no more. */
fk_case *series_next(struct series *series);

/* The same for a case of the problem's domain, with those sizes and that kind of value. NULL if
 * it lies outside the domain. */
fk_case *series_next_sized(struct series *series, const int *sizes, int values);

/* The same for the case with size number `large` at its limit, and the others some hundreds. */
fk_case *series_next_lopsided(struct series *series, int large);

/* Whether `output` is right for the case. It becomes the case's output. */
bool case_verify(const struct trial *trial, fk_case *c, void *output);

/* The case's work, in billions of a unit; NaN if the problem does not count that. */
double case_work(const fk_case *c, enum work_unit unit);
/* The first unit that it does count. */
enum work_unit case_unit(const fk_case *c);

/* Memory that ends where a page begins that may not be touched, so that a problem's function which
 * overruns it by more than its padding to 64 bytes crashes at once. */
void *fenced_alloc(size_t bytes);
void fenced_free(void *buffer, size_t bytes);

#endif
