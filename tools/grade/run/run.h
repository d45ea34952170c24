/* Step 4: judges the answers that count, and stores each verdict as soon as it has it. */
#ifndef GRADE_RUN_RUN_H
#define GRADE_RUN_RUN_H

#include "grade/settle/settle.h"

struct run_options {
    const char *submissions;
    const char *solutions; /* judged first; NULL to go without */
    const char *device;
    const struct student *only; /* NULL to judge everyone */
    bool hosted; /* nobody will run it again, so it judges what this machine can show */
    bool correctness_only, allow_unconfined, regrade, keep_best;
    bool may_drop_timing; /* a verdict without timing may replace one that had it */
    /* Called before the first verdict and after each, unless NULL. */
    void (*on_progress)(const void *context);
    const void *context;
};

/* Stores the attempts that have an upload, and judges their students' answers. If this machine
 * can't pass the solutions, it exits before it stores any. */
void run_class(const struct term *term, const struct run_options *options);

/* Judges the stored answers again whose verdicts lack a fact that today's thresholds ask for. It
 * takes only those that were judged on a machine like this one, and the others stay undecided. */
void run_for_missing_facts(const struct term *term, const struct run_options *options);

#endif
