/* The state of a program that runs as the judge's child. session.h has what can be done with it. */
#ifndef CHILD_CONNECTION_H
#define CHILD_CONNECTION_H

#include "child/fault.h"
#include "child/program.h"
#include "child/shared_memory.h"
#include "common/process.h"
#include "evidence/evidence.h"

struct session_plan {
    const struct program *program;
    size_t payload_bytes;    /* pages that are never touched cost nothing */
    bool small;              /* it will get small cases only */
    enum filling filling;    /* what an output holds before a run */
    bool unset_is_zero;      /* under the sanitizers, new memory holds zeros and not rubbish */
    double glance_seconds;   /* if not 0, all the time that a case gets; it is not copied either */
    double most_cpu_seconds; /* if not 0, a request is stopped once it has used this much */
    int threads;             /* of OpenMP, in place of the usual number; or 0 */
    struct evidence *evidence;  /* gathers what runs, unless NULL */
    struct words settings;      /* more NAME=VALUE for its environment */
    const char *device;         /* the one to ask its driver for */
    int cores;                  /* how many its work is meant to run on */
    bool trusted;               /* it is the kit's own program, and holds no student's code */
    struct liberties liberties; /* that its device takes in a run */
};

struct session {
    const struct workspace *space;
    struct session_plan plan;
    struct process process;
    int channel;
    struct shared_memory memory;
    void *payload;
    struct counters counters;
    unsigned turn;            /* which thread is sampled next */
    fk_random random;         /* for the gaps between samples */
    double usual_seconds;     /* of the last run that gave evidence; 0 before the first */
    bool emulated;            /* its instructions are not the CPU's own */
    int cases;                /* that it has been given so far */
    const char *prepared_for; /* the label of a case that it has yet to release; or NULL */
    double prepare_seconds;   /* that the last untimed step took */

    /* About the last request: */
    const char *doing;          /* completes "it crashed ..." */
    const char *timeout_advice; /* in place of the problem's usual one; may be NULL */
    double limit;               /* the seconds that it was allowed */
    struct reply reply;
    double seconds;         /* by the judge's clock */
    double cpu_seconds;     /* of all its threads */
    double busiest_seconds; /* the CPU time of the thread that had the most */
    double kernel_seconds;
    bool asleep;    /* it ran out of time, and none of its threads was running any more */
    bool suspended; /* the judge itself was stopped meanwhile */
    bool quiet;     /* nothing else kept it from a CPU */
};

#endif
