/* Linked into a copy of flopkit with ld --wrap, this takes the machine's load out of a verdict. All
 * code still runs and is verified, and no run counts as disturbed. With SCRIPTED_RATE it also
 * replaces every measured speed. The yardsticks then run at 10 and the peak at 100, in GFLOPS or
 * GB/s.
 *
 * - SCRIPTED_RATE is that of the student's code. A build may have its own: -DSCRIPTED_RATE=8.
 *   So may a file, if it holds SCRIPTED_RATE=8.
 * - SCRIPTED_ALONE is its rate on one thread. The default is the same rate.
 * - SCRIPTED_SMALL is its rate on small cases, in the same way.
 * - SCRIPTED_AT_ONCE is the number of cores that its threads keep busy. The default is all.
 * - SCRIPTED_WORK is the CPU time of all its threads over that of one. The default is 1.
 * - SCRIPTED_BUSIEST is its busiest thread's share of the CPU time. The default is an even one.
 * - SCRIPTED_GAIN is its speed over the starter's. The default is 10.
 * - SCRIPTED_RIVAL is the rate of a device's yardsticks.
 * - SCRIPTED_BUSY, if it is set, makes each run of the student's code a disturbed one. */
#include "child/session.h"
#include "drivers/wrap.h"

#include <flopkit/flopkit.h>
#include <stdlib.h>

static double scripted(const char *name, double fallback)
{
    const char *text = getenv(name);
    return text ? strtod(text, NULL) : fallback;
}

static bool has_scripted_rates(void)
{
    return getenv("SCRIPTED_RATE") != NULL;
}

WRAP(void, read_thread_times, pid_t pid, struct thread_times *times)
{
    real_read_thread_times(pid, times);
    for (int i = 0; i < times->count; i++)
        times->threads[i].waiting = 0;
}

WRAP(void, evidence_add_times, struct evidence *evidence, const struct thread_times *spent,
     bool sampled)
{
    struct thread_times shared = *spent;
    const double busiest = scripted("SCRIPTED_BUSIEST", 1.0 / shared.count);
    for (int i = 0; i < shared.count && shared.count > 1 && has_scripted_rates(); i++)
        shared.threads[i].running =
            shared.total * (i == 0 ? busiest : (1 - busiest) / (shared.count - 1));
    real_evidence_add_times(evidence, &shared, sampled);
}

static bool has_setting(const struct session *session, const char *setting)
{
    return session->plan.settings.count && equal(session->plan.settings.items[0], setting);
}

static double rate_of(const struct session *session)
{
    const char *own = strstr(session->plan.program->variant->cflags, "-DSCRIPTED_RATE=");
    own = own || !session->space->sources.texts.count
              ? own
              : strstr(session->space->sources.texts.items[0], "SCRIPTED_RATE=");
    const double rate = own ? strtod(strchr(own, '=') + 1, NULL) : scripted("SCRIPTED_RATE", 1);
    if (session->space->sources.untouched)
        return rate / scripted("SCRIPTED_GAIN", 10);
    if (has_setting(session, "OMP_PROC_BIND=false"))
        return scripted("SCRIPTED_ALONE", rate) / scripted("SCRIPTED_WORK", 1);
    return has_setting(session, "OMP_NUM_THREADS=1") ? scripted("SCRIPTED_ALONE", rate) : rate;
}

WRAP(struct fault, session_run, struct session *session, const fk_case *c, double seconds)
{
    const struct fault fault = real_session_run(session, c, seconds);
    const size_t pixels = c->output_bytes / sizeof(uint32_t);
    const double work = c->bytes > 0        ? c->bytes
                        : c->input_bytes[0] ? c->flops
                                            : (double)fk_iterations(session->payload, pixels) *
                                                  FK_FLOPS_PER_ITERATION;
    /* A probe case is held against real hardware and real CPU time, so it keeps its real times. */
    if (has_scripted_rates() && c->kind != FK_PROBE) {
        const bool on_one_cpu = session->plan.settings.count > 0;
        const double rate =
            c->kind == FK_SMALL ? scripted("SCRIPTED_SMALL", rate_of(session)) : rate_of(session);
        session->seconds = session->busiest_seconds = work / (1e9 * rate);
        session->cpu_seconds =
            session->seconds * (on_one_cpu ? 1 : scripted("SCRIPTED_AT_ONCE", session->plan.cores));
        if (session->kernel_seconds > 0)
            session->kernel_seconds = session->seconds;
    }
    const bool quiet = !getenv("SCRIPTED_BUSY");
    if (session->plan.evidence)
        session->plan.evidence->disturbed_runs += session->quiet - quiet;
    session->quiet = quiet;
    return fault;
}

WRAP(struct fault, session_probe, struct session *session, enum probe_question question,
     const char *name, const fk_case *c)
{
    const struct fault fault = real_session_probe(session, question, name, c);
    if (has_scripted_rates() && question == PROBE_YARDSTICK)
        session->reply.values[0] = scripted("SCRIPTED_RIVAL", 10);
    return fault;
}

/* A problem's plain code keeps its real rate, but is never disturbed either. */
WRAP(void, fk_race_add, fk_race *race, fk_round round)
{
    round.before.quiet = round.after.quiet = true;
    real_fk_race_add(race, round);
}

WRAP(bool, fk_yardstick_run, fk_yardstick yardstick, const fk_scene *scene, uint32_t *counts,
     fk_rate *rate, fk_error *error)
{
    const bool ran = real_fk_yardstick_run(yardstick, scene, counts, rate, error);
    if (has_scripted_rates())
        *rate = (fk_rate){10, rate->seconds, 1};
    return ran;
}

WRAP(bool, fk_peak_element_run, fk_element element, int threads, double seconds, fk_rate *rate,
     fk_error *error)
{
    const bool ran = real_fk_peak_element_run(element, threads, seconds, rate, error);
    if (has_scripted_rates())
        *rate = (fk_rate){100, seconds, 1};
    return ran;
}

WRAP(bool, fk_bandwidth_run, int threads, const void *from, void *to, size_t bytes, double seconds,
     fk_bandwidth *bandwidth, fk_error *error)
{
    const bool ran = real_fk_bandwidth_run(threads, from, to, bytes, seconds, bandwidth, error);
    if (has_scripted_rates())
        *bandwidth = (fk_bandwidth){10, seconds, 1};
    return ran;
}
