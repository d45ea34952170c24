/* The race loop: timed cases, each run between two laps of a yardstick, sampled, and verified. */
#ifndef JUDGE_ROUNDS_H
#define JUDGE_ROUNDS_H

#include "judge/baseline.h"
#include "judge/cases.h"

#define GAUGE_SECONDS 0.1 /* after which no new lap of the plain code starts */

/* One program on its way through one series of cases. */
struct rounds {
    struct trial *trial;
    const struct entry *entry;
    const struct variant *variant;
    struct series *series;
    struct timing *timing;
    const struct baseline *baseline; /* NULL while there is no race */
    double seconds[FK_MAX_ROUNDS], kernel_seconds[FK_MAX_ROUNDS];
    double rates[UNIT_COUNT][FK_MAX_ROUNDS], kernel_rates[UNIT_COUNT][FK_MAX_ROUNDS];
    bool is_hopeless; /* a long round has borne out what a small case showed: see sparing.h */
};

/* Starts the program, and runs rounds until they have shown what they can. It is left running. */
struct fault run_race(struct rounds *rounds, const struct program *program, const char *device);
/* One round on the current case: the yardstick, the student's code, and the yardstick again. */
struct fault run_round(struct rounds *rounds);
void forget_rounds(struct timing *timing);

/* One lap on the current case, in the buffers that the student's code gets. */
fk_lap run_lap(const struct rounds *rounds, const struct baseline *baseline,
               enum lap_length length);
/* The best of up to that many brief laps of the plain code. It is NaN if the problem has none, or
 * if a lap would take many seconds. */
double gauge_plain(const struct rounds *rounds, int laps);

#endif
