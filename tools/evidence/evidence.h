/* What really ran: instructions, threads and devices, gathered over a program's timed runs. */
#ifndef EVIDENCE_EVIDENCE_H
#define EVIDENCE_EVIDENCE_H

#include "drivers/protocol.h"
#include "evidence/disassembly.h"
#include "evidence/modules.h"
#include "evidence/sampler.h"

enum { MAX_SAMPLES = 8192 };

struct sample {
    uint64_t address;
    const struct instruction *instruction; /* NULL in a shared library or in generated code */
    struct arithmetic arithmetic;
    const char *library; /* the file name of that library; NULL if it is not known */
};

struct device_use {
    struct device_facts facts;
    double kernels, work_items, kernel_seconds;
};

/* The CPU time of some runs, by rank: each run's busiest thread, its second busiest, and so on.
 * Which thread has which rank may change from run to run. */
struct thread_load {
    double ranked[MAX_THREADS];
    double total; /* of the whole process, ended threads included */
    int runs;
    int count; /* the most threads that outlived a run */
};

struct evidence {
    struct disassembly code;
    struct modules *modules; /* NULL until a sample falls in a library */
    struct sample samples[MAX_SAMPLES];
    int sample_count;
    bool unsampled;         /* this machine does not let the judge sample */
    const char *unreadable; /* why there is no `code`, if objdump failed; or NULL */

    /* A sample stops and wakes every thread, which costs an idle one CPU time too. So whether a
     * thread had work is judged on runs without samples, where there are any. */
    struct thread_load load, unsampled_load;
    int most_threads; /* seen at once */
    double wall_seconds;
    int runs, disturbed_runs;
    int one_device_runs;         /* in which one device had next to all of the kernels' time */
    double instructions, cycles; /* 0 without counters */

    uint32_t heap_bytes;
    int heap_readings;
    double leak_bytes; /* the least that the heap grew by from one run to the next */

    struct device_use devices[MAX_DEVICES];
    int device_count;
    double build_seconds, kernel_seconds, transfer_seconds, transfer_bytes;
    double most_transfer_bytes;        /* in one run */
    uint32_t most_local_bytes;         /* that one kernel had */
    struct event timeline[MAX_EVENTS]; /* of the last run */
    int timeline_count;
};

/* Forgets the runs so far, as after a warm-up. The code and the build time stay. */
void evidence_restart(struct evidence *evidence);
/* `pid` is the process, whose libraries are looked up; 0 for none. */
void evidence_add_sample(struct evidence *evidence, uint64_t address, pid_t pid);
void evidence_add_times(struct evidence *evidence, const struct thread_times *spent, bool sampled);
void evidence_add_heap(struct evidence *evidence, uint32_t bytes);
/* Returns the seconds that kernels ran in this report, on the busiest device. */
double evidence_add_events(struct evidence *evidence, const struct reply *reply);

/* The bytes that every run kept for good; 0 if some run kept none, or if there were too few runs.
 */
double evidence_leak(const struct evidence *evidence);

/* The work-items of all runs, on all devices. */
double evidence_work_items(const struct evidence *evidence);

/* Whether other work disturbed so many of the runs that a miss says nothing of the code. */
bool evidence_was_busy(const struct evidence *evidence);

/* What arithmetic can be asked to be. With none of these, any floating-point arithmetic fits. */
enum trait {
    TRAIT_FLOAT = 1 << FK_ELEMENT_FLOAT,
    TRAIT_DOUBLE = 1 << FK_ELEMENT_DOUBLE,
    TRAIT_HALF = 1 << FK_ELEMENT_HALF,
    TRAIT_BF16 = 1 << FK_ELEMENT_BF16,
    TRAIT_INT8 = 1 << FK_ELEMENT_INT8, /* integers fit only where this is asked for */
    TRAIT_X87 = 1 << 5,
    TRAIT_SCALAR = 1 << 6,
    TRAIT_PACKED = 1 << 7,
    TRAIT_WIDE = 1 << 8,
    TRAIT_MATRIX = 1 << 9,
    TRAIT_FMA = 1 << 10,
    TRAIT_SSE2 = 1 << 11, /* it needs no more than SSE2 */
    TRAIT_AVX = 1 << 12,  /* it needs no more than AVX */
};
/* Their names, in that order. */
#define TRAIT_NAMES "float double half bf16 int8 x87 scalar packed wide matrix fma sse2 avx"

/* The set of traits that a lesson's `instructions` words name. */
unsigned traits_named(const char *words);
/* Whether any instruction can have all of them. */
bool traits_are_possible(unsigned traits);

/* The share of samples that have all of these traits. */
double evidence_share(const struct evidence *evidence, unsigned traits);

/* The same, of those in a loop that has no vector arithmetic. */
double evidence_share_beside_vectors(const struct evidence *evidence, unsigned traits);
/* The library with the most samples, and their share; NULL if no sample fell in one. */
const char *evidence_top_library(const struct evidence *evidence, double *share);
/* The name of the commonest arithmetic that has all of these traits; NULL if none has. */
const char *evidence_commonest(const struct evidence *evidence, unsigned traits);

struct instruction_share {
    const char *name;
    struct arithmetic arithmetic;
    double share;
};
/* Where the samples went, largest first. */
int evidence_shares(const struct evidence *evidence, struct instruction_share *shares, int room);
/* The floats, or the doubles, that a vector of the commonest instructions holds: 1 for scalar code.
 */
int evidence_lanes(const struct evidence *evidence);

/* The shares of the CPU time that a run's threads have, largest first. */
int evidence_thread_shares(const struct evidence *evidence, double *shares);
/* How many threads did at least a quarter of a fair share of a team's work. */
int evidence_working_threads(const struct evidence *evidence, int team);

#endif
