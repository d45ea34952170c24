/* One lesson being judged: what was asked, what has been built, and what has been measured. A fault
 * is never kept here. Each step returns its own: see child/fault.h. */
#ifndef JUDGE_TRIAL_H
#define JUDGE_TRIAL_H

#include "child/build.h"
#include "child/connection.h"
#include "judge/own_checks.h"
#include "verdict/roofline.h"
#include <flopkit/race.h>

#include <flopkit/flopkit.h>

struct trial_options {
    const char *from;      /* the student's folder; NULL for the default */
    const char *device;    /* cpu, gpu or P:D; NULL for the best */
    const char *build;     /* with run_only, the variant to build; NULL for the main one */
    const char *keep;      /* where the picture, the diff and the program go; NULL for nowhere */
    const char *sandbox;   /* a program that confines the student's code; NULL for none */
    const char *benchmark; /* a standard case to time as well; NULL for none */
    const char *best_cpu;  /* a stored verdict to compare a device with; NULL for none */
    const char *beside;    /* the stored verdict of the lesson that this one is a port of */
    const char *cflags;    /* the student's own, for a run that is not graded; or NULL */
    const char *constant, *value; /* one that is changed in their code, likewise */
    uint32_t seed;
    bool correctness_only;
    bool cpu_time; /* times code on one core by its CPU time, and decides a close race by the median
                    */
    bool portrait; /* keeps a picture of the problem's standard case, if the code gets it right */
    bool keep_case;    /* keeps the last case, and a build that a debugger can read */
    bool runs_starter; /* an untouched starter is built and run too, although it earns nothing */
    bool run_only;     /* builds the main variant alone, and no checked program */
    bool interactive;  /* it runs for as long as the user likes, so it stays out of the queue */
};

/* What the timed runs of one variant showed. */
struct timing {
    fk_race race;
    struct evidence evidence;
    fk_case last_case;                 /* its buffers are gone; its error is the worst of all */
    enum work_unit unit;               /* the first one that the problem counts */
    double work;                       /* of all runs, in billions of that unit */
    double seconds, rates[UNIT_COUNT]; /* medians, by the judge's clock; NaN if not counted */
    double kernel_seconds;             /* the median by the device's clock */
    double kernel_rates[UNIT_COUNT];   /* the same by the device's clock; NaN without one */
    int lanes;                         /* of the widest vectors that most of its time has gone to */
    double lane_use; /* its speed over that on the problem's steady case; NaN if not measured */
    double prepare_seconds; /* of the last untimed step; 0 if the problem has none */
    double ghz;             /* the clock of a CPU lesson's core; NaN if not measured */

    /* Set beside the yardsticks; NaN where they were not measured. */
    fk_race_outcome outcome;
    bool has_missed;   /* it is certain to lack the technique or the speed */
    double plain_rate; /* in `unit` */
    double peak_gflops, device_gbs, speedup, peak_fraction;
    double over_rival; /* see struct speed_facts */
    bool peak_is_quiet;
    struct roofline roofline; /* all zeros unless roofs.c has placed it */
    const char *remark;       /* what a check has to add about this build; may be NULL */
};

enum { MAX_PROBE_CASES = 8 };

/* How long one probe case took: see probe_cases.h. */
struct probe_case_time {
    fk_case c;            /* its buffers are gone */
    double seconds, busy; /* the shortest by the judge's clock, and in CPU or kernel time */
    double work_items;    /* of one run on a device */
};

/* One variant that applies to this machine, with its programs and what they did. */
struct entry {
    const struct variant *variant;
    struct program fast, checked;
    struct evidence *small;    /* what a device did on the small cases */
    uint32_t most_local_bytes; /* that a kernel had on them */
    struct probe_case_time probe_cases[MAX_PROBE_CASES];
    int probe_case_count;
    struct timing *timing, *benchmark; /* on the seed's cases, and on a standard one */
};

struct trial {
    /* What set-up found and built. Later steps only add their measurements to the entries. */
    struct trial_options options;
    const struct lesson *lesson;
    struct workspace space;
    struct entry entries[MAX_VARIANTS]; /* the first is the main one */
    int entry_count;
    struct program threaded; /* the main variant under ThreadSanitizer, in a lesson with threads */
    bool judges_technique, on_device;
    struct device_facts device;

    /* What is running now. */
    bool queued;             /* it has joined the machine's queue */
    struct session *probe;   /* holds the device's yardsticks, and no student's code */
    struct session *session; /* the student's program */
    /* The judge's own copy of the current case's inputs. Each lies at the end of its memory. */
    struct input_space {
        char *memory;
        size_t room, bytes;
    } inputs[FK_INPUTS];

    double most_work;    /* of an untimed case, in billions of its unit; 0 for any. See sparing.h */
    bool spares_nothing; /* it was spared cases, and then did not miss its threshold */
    const char *untried; /* the large cases that were left out, if any were */

    /* What has been learnt on the way. None of it is ever taken back. */
    const char *unchecked;            /* why it ran without a sanitizer or checker, if it did */
    const char *data_races_unchecked; /* why ThreadSanitizer could not be used, if it could not */
    bool lacks_checker;               /* the driver's checker is not installed */
    bool slow_in_a_crowd; /* its threads spin, and take long if they outnumber the cores */
    bool emulated, has_portrait;
    bool has_run_a_case;
    int least_sizes[FK_SIZES]; /* of all cases so far */
    double chain_gflops;       /* for time limits; 0 until measured */
    struct verdict verdict;
};

/* Adds what a compiler or a program printed to the verdict. `log` may be NULL. */
void trial_add_log(struct trial *trial, const char *log);

/* "The picture is right", with the problem's word for its result. */
const char *trial_is_right(const struct trial *trial);
/* "In the AVX2 build: " if there are several builds, and otherwise "". */
const char *trial_in_build(const struct trial *trial, const struct variant *variant);

/* How many threads a variant's work runs on. */
int trial_cores(const struct trial *trial, const struct variant *variant);
/* Whether the lesson lets its C code start threads. */
bool trial_has_threads(const struct trial *trial);
/* Whether a variant is set beside yardsticks, and its speed shown. */
bool trial_shows_speed(const struct trial *trial, const struct variant *variant);
bool trial_uses_cpu_time(const struct trial *trial, const struct variant *variant);
bool trial_on_gpu(const struct trial *trial);
/* A stream of its own for each use, so that one part's draws never shift another's. */
fk_random trial_random(const struct trial *trial, const char *use);

/* A path in the folder of kept files; NULL if nothing is kept. */
const char *trial_kept_path(const struct trial *trial, const char *name);
/* Lists a kept file in the verdict, unless `path` is NULL. */
void trial_add_file(struct trial *trial, const char *role, const char *path);

#endif
