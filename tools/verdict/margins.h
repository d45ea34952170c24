/* The numbers that can change a status, other than a lesson's own, each with the reason for it.
 * Those of the race itself are in the library, in lib/src/race.c. docs/measuring.md gives the
 * methods. */
#ifndef VERDICT_MARGINS_H
#define VERDICT_MARGINS_H

#include <stdbool.h>

/* ---- Was the machine busy? ---- */

/* A run is disturbed if a thread waited for a CPU for more than WAITING_SHARE of it. Beside one
 * busy program on its core, a thread waits for half of the time. A program that had its cores for
 * FULL_SHARE of the time is not disturbed, since its threads only waited for each other. */
static const double WAITING_SHARE = 0.12, FULL_SHARE = 0.9;
/* The wait of a thread that is woken at a lock. A wait for another program is ten times as long. */
static const double WAKING_SECONDS = 50e-6;
/* A yardstick's threads have to have a CPU for FULL_SHARE of a lap. They count as running together
 * if they do so for this share of the time from the first start to the last end. Two that run one
 * after the other have 0.5. */
static const double LEAST_TEAM_OVERLAP = 0.65;
/* The judge's share of a GPU. On an H200 it is 1.0 when that is free, and 0.5 beside one program.
 */
static const double LEAST_GPU_SHARE = 0.75;

/* The one rule for "busy". What was missed on a busy machine is undecided, and never a fault. */
static inline bool was_busy(int disturbed_runs, int runs)
{
    return 4 * disturbed_runs > runs;
}

/* The lessons ask for code that is right with this many threads, so no more cores are used. */
enum { MOST_PROMISED_THREADS = 64 };

/* ---- Time and memory ---- */

/* Seconds for any request. A device may compile its kernel when it first meets it. */
static const double CPU_PATIENCE = 3, DEVICE_PATIENCE = 10, SET_UP_PATIENCE = 40;
/* On top of that, a case may take this many times as long as slow scalar code would. */
static const double TIMES_SCALAR = 30, SLOW_GBS = 2, MOST_SECONDS_ON_GPU = 60;
/* Bytes that a program may hold, and copies of its case. A device's driver holds a compiler too. */
static const double CPU_MEMORY = 5e8, DEVICE_MEMORY = 2e9, CPU_COPIES = 2, DEVICE_COPIES = 5;

/* Code that has not reached its threshold is spared a case at the limits if the timed runs say that
 * it would take longer than this. The verdict says so. */
static const double MOST_LIMIT_SECONDS = 0.6;
/* Code is spared larger cases from the start if a small one takes it this much CPU time, and this
 * many times as long as the plain code. The sanitizers cost a factor of about three. */
static const double HOPELESS_SECONDS = 0.05, HOPELESS_TIMES_PLAIN = 12;
/* More time for a case at the limits, whose odd shape can cost far more than its FLOPs and bytes
 * say. */
static const double LIMIT_PATIENCE = 15;
/* The sanitizers watch only the start of such a case. An array that is too short, or a product of
 * sizes that overflows, shows there. */
static const double GLANCE_SECONDS = 0.06;
/* The bytes that every call has to keep for a leak to be named. malloc keeps a few small blocks
 * that were freed, and a device's driver keeps more. */
static const double LEAST_LEAK = 4096, LEAST_DEVICE_LEAK = 65536;

/* ---- Technique ---- */

/* With 24 samples, a share of 0.75 has a standard error of 0.09. */
enum { LEAST_SAMPLES = 24 };
/* Fewer samples than this say nothing, and are not shown. */
enum { LEAST_SAMPLES_SHOWN = 8 };
/* A device lesson's host code is refused if both this share and this many samples do arithmetic. */
static const double MOST_HOST_SHARE = 0.25;
enum { LEAST_HOST_SAMPLES = 6 };
/* A thread that is woken, and finds no work, may use this much CPU time in a run. */
static const double IDLE_THREAD_SECONDS = 0.001;
/* Undisturbed runs after which a thread that had no work is not going to get any. */
enum { QUIET_RUNS = 4 };
/* Scalar arithmetic may take this share of the time that the plain code needs for all the work. */
static const double MOST_SCALAR_TIME = 0.25;
/* Vectors between integer instructions pass with this little of the time, if scalar arithmetic
 * takes no more than MOST_TAIL_WORK of the plain code's. */
static const double LEAST_VECTOR_TIME = 0.1, MOST_TAIL_WORK = 0.1;
/* Useful FLOPs can pass the peak. Lesson 9's record has reached 1.45 times that of a Zen 3. */
static const double MOST_OF_PEAK = 2.5;
/* What a probe case may take beyond its bound, for waking threads and starting a kernel. */
static const double SLACK_SECONDS = 0.002;
/* The share of the time in which each device has to run kernels, where they share the work. */
static const double LEAST_DEVICE_WORK = 0.15;
/* A real driver may report a few bytes of local memory for a kernel that has none. */
enum { DRIVERS_OWN_LOCAL_BYTES = 8 };

/* ---- Is it more than the starter? ---- */

/* The share of the samples that has to be in the lesson's kind of arithmetic, where the starter has
 * next to none. */
static const double SOME_TECHNIQUE = 0.12;
/* Or else its speed over the starter's, both as the median and at best, of up to nine turns. */
static const double CLEARLY_FASTER = 1.2;

/* ---- Speed ---- */

/* The share of its threshold below which code on a CPU device is slow, even in a disturbed run, if
 * that is all that its CPU time would allow on free cores. */
static const double FAR_TOO_SLOW = 0.5;
/* The part of the other cores' gain that threads have to show. The race has judged the speed, so
 * this only has to tell shared work from none, which gains nothing. */
static const double LEAST_SCALING_GAIN = 0.3;
/* Below this, threads have gained nothing at all. Two hyper-threads of one core usually gain more.
 */
static const double NO_GAIN = 1.1;
/* Threads repeat each other's work if, on one CPU, each further one adds this share of the time
 * that a single thread takes. Threads that share the work add next to nothing. */
static const double REPEATED_SHARE = 0.6;
/* Scalar code that does less than this many times the yardstick's work in a second of CPU time, and
 * more than that in a second of the clock, has shared the work. So its scaling is not measured.
 * That holds only for a problem without inputs: one with loads has scalar loops that are twice as
 * fast as the yardstick. */
static const double LIKE_THE_YARDSTICK = 1.15;
/* Devices take turns if, in every run, one of them has this share of the kernels' time. */
static const double NEARLY_ALL_ON_ONE_DEVICE = 0.95;
/* The share of the peak that Mandelbrot code can reach with an escape test at every step. */
static const double REACHABLE_SHARE = 0.25;

#endif
