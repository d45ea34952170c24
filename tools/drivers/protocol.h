/* What the judge and a driver say to each other: one packet each way for each request.
 * The judge believes nothing in a reply that it can observe for itself. */
#ifndef DRIVERS_PROTOCOL_H
#define DRIVERS_PROTOCOL_H

#include "problem.h"

#include <string.h>

enum {
    CHANNEL_FD = 3,
    MEMORY_FD = 4,
    GUARD_BYTES = 1 << 17, /* on each side of the payload in the shared memory */
    REPLY_MAGIC = 0x464b3031,
    MAX_VALUES = 64,
    MAX_EVENTS = 384,
    MAX_DEVICES = 8,
    LARGEST_TEAM = 7, /* of devices that share one piece of work */
};

enum operation {
    OP_OPEN,    /* set up; `text` is the device wished for */
    OP_UPLOAD,  /* copy the inputs of `task` to the device, which is not timed */
    OP_PREPARE, /* call fk_prepare on `task`, which is not timed either */
    OP_RELEASE, /* call fk_release */
    OP_RUN,     /* compute the output of `task` */
    OP_CALL,    /* call the function that `text` names, with `values` and the payload */
    OP_PROBE,   /* have a probe answer `question` */
    OP_OBSERVE, /* report the heap's size, and the device's events since the last report */
    OP_CLOSE,
};

/* What a probe can be asked. A measurement comes back in values[0], which is 0 if it failed. */
enum probe_question {
    PROBE_LIST,        /* every device of the API */
    PROBE_TEAM,        /* the devices that the lesson's work is shared between */
    PROBE_PEAK,        /* GFLOPS, in the number format that `text` names */
    PROBE_BANDWIDTH,   /* GB a second */
    PROBE_TIME_SHARE,  /* how much of the device's time other programs leave to this one */
    PROBE_LOCAL_BYTES, /* the local memory that the driver reports for a kernel which has some */
    PROBE_CONTROL,     /* whether a kernel that is known to be good works: a fault if not */
    PROBE_YARDSTICK,   /* the rate on `task` of the problem's yardstick that `text` names */
};

/* The part of a case that a child may know. Its output is at the start of the payload. */
struct task {
    int dims[FK_DIMS];
    double reals[FK_REALS];
    size_t input_offsets[FK_INPUTS], input_bytes[FK_INPUTS], output_bytes;
};

/* The task as a case whose buffers lie in `payload`. */
static inline fk_case task_case(const struct task *task, char *payload)
{
    fk_case c = {.output_bytes = task->output_bytes, .output = payload};
    memcpy(c.dims, task->dims, sizeof c.dims);
    memcpy(c.reals, task->reals, sizeof c.reals);
    for (int i = 0; i < FK_INPUTS; i++) {
        c.input[i] = payload + task->input_offsets[i];
        c.input_bytes[i] = task->input_bytes[i];
    }
    return c;
}

/* The size of the payload that the task needs. */
static inline size_t task_bytes(const struct task *task)
{
    return task->input_offsets[FK_INPUTS - 1] + task->input_bytes[FK_INPUTS - 1];
}

/* What an output holds before a run. Poison vanishes if it is multiplied by 0, and a NaN does not.
 */
enum filling { FILL_POISON, FILL_ZEROS, FILL_NANS };

static inline void fill_with(enum filling filling, void *buffer, size_t bytes)
{
    const uint32_t word = filling == FILL_POISON ? FK_POISON
                          : filling == FILL_NANS ? UINT32_MAX
                                                 : 0;
    size_t done = bytes < sizeof word ? bytes : sizeof word;
    memcpy(buffer, &word, done);
    for (size_t more; done < bytes; done += more) {
        more = done < 16384 ? done : 16384; /* from a part that stays in the cache */
        more = more < bytes - done ? more : bytes - done;
        memcpy((char *)buffer + done, buffer, more);
    }
}

static inline void fill_with_poison(void *buffer, size_t bytes)
{
    fill_with(FILL_POISON, buffer, bytes);
}

/* Which of the orders that OpenCL allows its commands run in: see opencl/spy/schedule.c. */
enum schedule {
    SCHEDULE_USUAL, /* the device's own choice */
    SCHEDULE_EARLY, /* each as soon as it is enqueued */
    SCHEDULE_LATE,  /* each only once the host waits for it, or for one that needs it */
    /* In these, nothing runs until the host waits. */
    SCHEDULE_KERNELS_FIRST,
    SCHEDULE_COPIES_FIRST,
    SCHEDULE_NEWEST_FIRST,
    SCHEDULE_COUNT
};

enum local_filling { LOCAL_AS_IT_IS, LOCAL_ZEROS, LOCAL_INFINITIES };

/* What a device is free to choose, and the judge chooses for it: see judge/liberties.h. */
struct liberties {
    enum schedule schedule;
    enum local_filling local_filling;
};

struct request {
    uint32_t operation, question, filling;
    uint32_t own_buffers; /* run in heap blocks of the exact sizes, which a sanitizer can watch */
    struct liberties liberties;
    struct task task;
    char text[32];
    double values[MAX_VALUES];
};

enum outcome {
    OUTCOME_OK,
    OUTCOME_UNAVAILABLE, /* no such device */
    OUTCOME_BUILD_ERROR, /* code compiled at run time did not compile; `log` says why */
    OUTCOME_FAILED,      /* a call to the device failed */
    OUTCOME_UNFINISHED,  /* it returned while the device was still at work */
    OUTCOME_COUNT
};

enum device_kind { DEVICE_OTHER, DEVICE_CPU, DEVICE_GPU, DEVICE_KIND_COUNT };

struct device_facts {
    char name[128], platform[128];
    char place[16]; /* the wish that chooses it */
    uint32_t kind, compute_units, clock_mhz, fp64;
};

enum event_kind { EVENT_BUILD, EVENT_KERNEL, EVENT_TRANSFER, EVENT_KIND_COUNT };

struct event {
    uint32_t kind;
    uint32_t device;      /* an index into the reply's devices */
    uint32_t group_size;  /* a kernel's work-items in a group; 0 if the driver chose */
    uint32_t local_bytes; /* local memory that a kernel used */
    uint32_t private_bytes, registers, largest_group,
        group_multiple; /* as its driver reports, or 0 */
    uint64_t queue;     /* tells queues apart; 0 for one that may reorder its commands */
    double start, end;  /* seconds on the device's clock */
    double amount;      /* work-items, or bytes */
};

struct reply {
    uint32_t magic, outcome;
    char message[512], log[4096];
    char clue[256]; /* something odd that the driver saw, to be told only if the case then fails */
    double values[MAX_VALUES];
    uint32_t heap_bytes;        /* that malloc has handed out, modulo 2^32 */
    uint32_t leaves_order_open; /* the commands so far could have run in another schedule */
    uint32_t device_count, event_count;
    struct device_facts devices[MAX_DEVICES];
    struct event events[MAX_EVENTS];
};

#endif
