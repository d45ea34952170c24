/* Looks at a stopped process from outside, through /proc, where it can't dress anything up. */
#ifndef EVIDENCE_SAMPLER_H
#define EVIDENCE_SAMPLER_H

#include "common/text.h"

#include <sys/types.h>

enum { MAX_THREADS = 1024 };

struct thread_time {
    pid_t id;
    double running, waiting; /* seconds on a CPU, and ready but kept from one */
    double turns;            /* how often it was given a CPU */
};

struct thread_times {
    struct thread_time threads[MAX_THREADS];
    int count;
    double total; /* of the whole process, ended threads included */
};

void read_thread_times(pid_t pid, struct thread_times *times);
/* Their total alone, which is far quicker to read. 0 if the system does not tell. */
double read_cpu_seconds(pid_t pid);
/* The main thread's waiting time alone. */
double read_waiting_time(pid_t pid);

/* Reads the instruction pointers of up to `room` threads that were in user code, taking turns by
 * `turn`. Returns how many, or -1 where the kernel won't tell. */
int sample_threads(pid_t pid, unsigned *turn, uint64_t *addresses, int room, int *thread_count);

/* The instruction pointer in a line of /proc/PID/syscall, or 0 if the thread is in a system call.
 * Outside one the line is "-1 STACK ADDRESS", and before Linux 5.8 any negative number may start
 * it. */
uint64_t address_outside_call(const char *line);
/* Why sample_threads gives -1 here. */
const char *why_unsampled(void);

/* Whether the process is that program itself, and not an emulator running it. */
bool runs_natively(pid_t pid, const char *program);

/* Hardware counters, on the kernels and machines that have them. */
struct counters {
    int descriptors[2]; /* -1 where there is none */
};
enum counter_set { COUNT_INSTRUCTIONS_AND_CYCLES, COUNT_TASK_CLOCK_TWICE };
struct counters counters_open(pid_t pid, enum counter_set set);
bool counters_read(const struct counters *counters, double values[2]);
void counters_close(struct counters *counters);

#endif
