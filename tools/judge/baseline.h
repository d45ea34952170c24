/* The yardsticks that a student's rate is divided by. The kit has some for any problem, and a
 * problem may add its own with FK_REGISTER(baselines, ...). */
#ifndef JUDGE_BASELINE_H
#define JUDGE_BASELINE_H

#include "judge/trial.h"

/* What a baseline stands for. A problem's own takes the place of the kit's with the same role. */
enum baseline_role {
    BASELINE_OTHER,
    BASELINE_PLAIN,       /* the plain code on one core: speedups are over this */
    BASELINE_ALL_CORES,   /* the plain code on every core */
    BASELINE_ONE_VECTOR,  /* the plain code, a vector at a time */
    BASELINE_PEAK,        /* the most arithmetic that the hardware can do */
    BASELINE_MEMORY,      /* a bare pass over the same bytes */
    BASELINE_ALL_DEVICES, /* every device at once, so the student may use them all */
};

/* A lap that no race goes by may be brief, so that the verdict comes sooner. */
enum lap_length { LAP_FULL, LAP_BRIEF };

/* What one lap of a baseline is run on. */
struct lap_plan {
    struct trial *trial;
    const fk_case *c; /* with the buffers that the student's code gets */
    int threads;      /* that the student's code has */
    int lanes;        /* in the student's vectors */
    bool fma;
    enum lap_length length;
};

struct baseline {
    const char *name;    /* in lesson.ini */
    const char *title;   /* in messages: "the measured peak" */
    const char *problem; /* NULL if it is for any */
    enum baseline_role role;
    enum work_unit unit; /* of its rate. IN_CASES is turned into the problem's own unit */
    fk_lap (*run)(const struct lap_plan *plan); /* for about 10 ms */
    bool needs_device;
    const char *gpu_effect; /* what a race against it shows, if only a GPU can; else NULL */
};

/* These give NULL where the lesson's problem has none. A variant that names none gets the plain. */
const struct baseline *baseline_of(const struct lesson *lesson, const struct variant *variant);
const struct baseline *baseline_named(const struct lesson *lesson, const char *name);
const struct baseline *baseline_with_role(const struct lesson *lesson, enum baseline_role role);
/* The role of a variant's baseline, or BASELINE_OTHER. */
enum baseline_role baseline_role_of(const struct lesson *lesson, const struct variant *variant);
/* The names that the lesson could choose from. */
const char *baseline_names(const struct lesson *lesson);

/* The unit in which the baseline is compared on a case, and a lap's rate in that unit. A case's
 * work is only sure once it has been verified. */
enum work_unit baseline_unit(const struct baseline *baseline, const fk_case *c);
fk_lap baseline_rate(const struct baseline *baseline, const fk_case *c, fk_lap lap);

#endif
