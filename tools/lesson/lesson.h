/* A lesson as its files describe it: first its problem's problem.ini, then its driver's files, and
 * last its own lesson.ini. docs/lesson-reference.md explains each key. */
#ifndef LESSON_LESSON_H
#define LESSON_LESSON_H

#include "common/text.h"
#include "problem.h"
#include "verdict/verdict.h"

#include <flopkit/isa.h>

enum { LESSON_FORMAT = 1, MAX_VARIANTS = 8, MAX_LESSON = 99, MAX_TIERS = 8 };

enum threads { THREADS_ANY, THREADS_ONE, THREADS_ALL };
enum clock_source { CLOCK_WALL, CLOCK_KERNEL };
enum role { ROLE_JUDGED, ROLE_SHOWN };

/* What can hold CPU code back: see judge/advice.h. */
enum cause {
    CAUSE_NO_BUFFER,
    CAUSE_NARROW,
    CAUSE_WAITING,
    CAUSE_SPILLING,
    CAUSE_TESTING,
    CAUSE_SHORT_BLOCKS,
    CAUSE_IDLE_LANES,
    CAUSE_IMBALANCE,
    CAUSE_OVERHEAD,
    CAUSE_OUTSIDE,
    CAUSE_COUNT
};

/* One way to build and judge the student's files. Text that is not given is "". */
struct variant {
    const char *name, *needs, *cflags, *isa, *defines, *instructions;
    const char *baseline, *rival, *tiers, *ladder, *published;
    const char *instead_of_speed; /* a check, for a build whose speed says nothing */
    const char *wrong_advice, *technique_advice, *speed_advice, *remedies[CAUSE_COUNT];
    enum threads threads;
    enum clock_source clock;
    enum role role;
    fk_element arithmetic; /* what its peak is measured in */
    double instruction_share, rival_threshold;
    double threshold;             /* the one in force, which a course may set */
    double own_threshold;         /* the lesson's */
    bool has_course_tiers;        /* a course has replaced the lesson's */
    double local_bytes;           /* the least local memory that the check `races` asks for */
    double larger_team;           /* threads that have to find work even on fewer cores; or 0 */
    double least_seconds;         /* a timed call that is shorter gets a larger case */
    double values_each;           /* this and the next are what the check `gpu_fit` asks for */
    double coalesced;             /* the share of the bytes that a warp moves which it uses */
    double settings[FK_SETTINGS]; /* the problem's own keys */
};

/* How the student's program is built and run. */
struct driver {
    const char *objects, *libs, *exports, *calls, *api, *probe, *package, *deps;
    const char *compile, *translate, *checker, *checker_source, *tracer, *environment,
        *small_environment;
    double sanitize;   /* not 0 if it gets a sanitized build although it has a device */
    int runs_cases;    /* 0 if its checks only call functions */
    int uploads;       /* the inputs go to the device before the clock starts */
    int replaces_call; /* its objects define fk_call, so the problem's call.c is left out */
};

/* The [problem] section of problem.ini: the words that verdicts use. */
struct problem_text {
    const char *result, *output; /* "picture", and the name of its buffer, "counts" */
    const char *bounds_advice, *timeout_advice, *work_note, *above_peak_note, *error_unit;
    double format, extra_seconds, flops_a_step;
};

/* The points that a course gives one of a lesson's checks. */
struct check_points {
    bool is_set;
    double points;
};

struct lesson {
    int number;
    const char *name;   /* "04-sse" */
    const char *folder; /* the kit's own copy */
    const char *ini;    /* the path of its lesson.ini, for messages */
    const char *title, *files, *builds_on, *starter, *checks, *driver_name, *unavailable;
    const char *problem_name;
    const char
        *starter_fails; /* the first check that the starter fails; "" if that is not stated */
    double format, beside, cpu_lesson;
    int in_demo;           /* although it is no step of the ladder */
    double points;         /* what the course scales its checks to; 0 if it does not */
    double unjudged_speed; /* the percentage of the points for speed that a hosted grader gives if
                              it can't judge it */
    const char *worth;     /* its place in the course's grade, in words; or NULL */
    struct check_points check_points[MAX_CHECKS]; /* in the order of `checks` */
    const fk_problem *problem;
    struct problem_text text;
    struct driver driver;
    struct variant defaults, variants[MAX_VARIANTS];
    int variant_count;
};

/* Exits, with one line that names the file and the key, on a value that no lesson could have. What
 * depends on the judge's checks and baselines is left to judge/plan.h. */
struct lesson *lesson_read(const char *folder);

/* The number at the start of a folder's name, like "04-sse"; 0 if there is none. */
int lesson_number(const char *name);

static inline bool lesson_has_device(const struct lesson *lesson)
{
    return *lesson->driver.probe;
}

/* Whether each call has an untimed step before it, which is in the problem's call.c. */
static inline bool lesson_prepares(const struct lesson *lesson)
{
    return lesson->problem->prepared_inputs > 0 && !lesson->driver.replaces_call;
}

static inline bool variant_asks_for_gpu_fit(const struct variant *variant)
{
    return variant->values_each > 0 || variant->coalesced > 0;
}

/* The check that takes the place of `speed` for a variant, or NULL. */
static inline const char *variant_speed_substitute(const struct variant *variant)
{
    return *variant->instead_of_speed ? variant->instead_of_speed
           : variant->threshold == 0 && variant_asks_for_gpu_fit(variant) ? "gpu_fit"
                                                                          : NULL;
}

/* The words of its `checks`, like "speed:3". */
struct words lesson_checks(const struct lesson *lesson);

/* Whether it has a device, or a variant sets `instructions` or `threads`. */
bool lesson_asks_for_technique(const struct lesson *lesson);

/* The variant of that name, in either letter case; NULL if there is none. */
const struct variant *lesson_variant(const struct lesson *lesson, const char *name);

/* Where to read its text: in the course that we stand in, or else in the kit. */
const char *lesson_text_path(const struct lesson *lesson);

/* Reads a variant's tiers, and returns how many there are. */
int variant_tiers(const struct variant *variant, double tiers[MAX_TIERS]);

#endif
