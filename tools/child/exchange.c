#include "child/exchange.h"

#include "child/reports.h"
#include "verdict/margins.h"

#include <flopkit/flopkit.h>
#include <math.h>
#include <sys/socket.h>

enum { SAMPLES_AT_ONCE = 4, ENOUGH_SAMPLES = 48, SAMPLES_IN_SHORT_RUN = 16 };
enum { UNSAMPLED_EVERY = 4 }; /* runs of a team, so that idle threads show as idle */

/* Seconds between samples. */
static const double CPU_GAP = 0.001, DEVICE_GAP = 0.004, SHORTEST_GAP = 0.0002;

static const double LONGEST_NAP = 0.05, STOP_SECONDS = 5, MOST_TIMES_LIMIT = 5;
/* A thread that is ready to run gets a CPU in this time, even on a busy machine. */
static const double ASLEEP_SECONDS = 0.5;

#define END_STRING(array) ((array)[sizeof(array) - 1] = '\0')

bool reply_is_sound(struct reply *reply, size_t size)
{
    if (size != sizeof *reply || reply->magic != REPLY_MAGIC || reply->outcome >= OUTCOME_COUNT ||
        reply->device_count > MAX_DEVICES || reply->event_count > MAX_EVENTS)
        return false;
    END_STRING(reply->message);
    END_STRING(reply->log);
    END_STRING(reply->clue);
    for (uint32_t i = 0; i < reply->device_count; i++) {
        END_STRING(reply->devices[i].name);
        END_STRING(reply->devices[i].platform);
        END_STRING(reply->devices[i].place);
        if (reply->devices[i].kind >= DEVICE_KIND_COUNT ||
            reply->devices[i].compute_units > 1 << 20)
            return false;
    }
    for (uint32_t i = 0; i < reply->event_count; i++) {
        const struct event *event = &reply->events[i];
        const double seconds = event->end - event->start;
        if (event->kind >= EVENT_KIND_COUNT || event->device >= reply->device_count ||
            !(seconds >= 0 && seconds < 1e6) || !(event->amount >= 0 && event->amount < 1e18))
            return false;
    }
    return true;
}

/* Returns how long the child stood still, which is not counted against it. A device goes on
 * working while its host is stopped, so there the clock runs on. */
static double take_sample(struct session *session, struct evidence *evidence)
{
    double stopped = 0;
    if (process_stop(&session->process, 0.1) && !process_exited(&session->process)) {
        const double start = fk_seconds();
        uint64_t addresses[SAMPLES_AT_ONCE];
        int threads;
        const int count = sample_threads(session->process.pid, &session->turn, addresses,
                                         SAMPLES_AT_ONCE, &threads);
        evidence->unsampled = count < 0 || session->emulated;
        for (int i = 0; i < count && !evidence->unsampled; i++)
            evidence_add_sample(evidence, addresses[i],
                                lesson_has_device(session->space->lesson) ? 0
                                                                          : session->process.pid);
        if (threads > evidence->most_threads)
            evidence->most_threads = threads;
        stopped = fk_seconds() - start;
    }
    process_resume(&session->process);
    return lesson_has_device(session->space->lesson) ? 0 : stopped;
}

/* Gaps are random, so that no code can fall into step with them. They grow with the team, which
 * takes longer to stop, and once there are samples to spare. They shrink where runs are so short
 * that there would be too few. */
static double sample_gap(struct session *session, const struct evidence *evidence)
{
    if (!evidence)
        return INFINITY;
    const int cores = session->plan.cores;
    double gap = CPU_GAP * (cores > 1 ? 2 + log2(cores) : 1);
    if (lesson_has_device(session->space->lesson))
        gap *= DEVICE_GAP / CPU_GAP;
    else if (session->usual_seconds > 0 && evidence->sample_count < ENOUGH_SAMPLES)
        gap = fmax(SHORTEST_GAP, fmin(gap, session->usual_seconds / (double)SAMPLES_IN_SHORT_RUN));
    if (evidence->sample_count > MAX_SAMPLES / 2)
        gap *= 100;
    return gap * fk_random_real(&session->random, 0.1, 1.9);
}

static bool wants_samples(const struct session *session, const struct evidence *evidence)
{
    const bool team = session->plan.program->variant->threads == THREADS_ALL;
    return evidence && evidence->code.count > 0 && !(team && evidence->runs % UNSAMPLED_EVERY == 1);
}

/* Whether the child, which is not stopped, neither uses a CPU nor waits for one. */
static bool is_asleep(struct session *session)
{
    const pid_t pid = session->process.pid;
    const double before = read_cpu_seconds(pid) + read_waiting_time(pid);
    return before > 0 && !process_poll(&session->process, session->channel, ASLEEP_SECONDS) &&
           read_cpu_seconds(pid) + read_waiting_time(pid) == before;
}

/* Runs the child until it has something to say, has died, or has had its time. It is sampled into
 * `samples`, unless that is NULL. */
static bool await_reply(struct session *session, double limit, struct evidence *samples)
{
    struct process *child = &session->process;
    const double waited_before = read_waiting_time(child->pid);
    const double most_cpu = session->plan.most_cpu_seconds;
    const double cpu_before = most_cpu > 0 ? read_cpu_seconds(child->pid) : 0;
    const double start = fk_seconds();
    double paused = 0, next_look = 1, next_sample = start + sample_gap(session, samples);
    struct awake_clock awake = awake_start();
    process_resume(child);
    while (!process_poll(child, session->channel, fmin(next_sample - fk_seconds(), LONGEST_NAP)) &&
           !process_exited(child)) {
        const double elapsed = awake_seconds(&awake) - paused;
        if (elapsed > limit &&
            (elapsed > MOST_TIMES_LIMIT * limit ||
             elapsed - (read_waiting_time(child->pid) - waited_before) > limit)) {
            session->asleep = session->plan.glance_seconds == 0 &&
                              !lesson_has_device(session->space->lesson) && is_asleep(session);
            return false;
        }
        if (most_cpu > 0 && read_cpu_seconds(child->pid) - cpu_before > most_cpu)
            return false;
        /* A checker that has found one fault may take minutes to list the others. */
        if (elapsed > next_look) {
            next_look = elapsed + 1;
            if (read_checker_log(session).witness == SEEN_BY_CHECKER)
                return false;
        }
        if (samples && fk_seconds() >= next_sample) {
            paused += take_sample(session, samples);
            next_sample = fk_seconds() + sample_gap(session, samples);
        }
    }
    const bool stopped = process_stop(child, STOP_SECONDS);
    session->seconds = fk_seconds() - start - paused;
    session->suspended = fk_seconds() - start > awake_seconds(&awake) + LONGEST_NAP;
    return stopped;
}

static void subtract(struct thread_times *after, const struct thread_times *before)
{
    after->total -= before->total;
    for (int i = 0; i < after->count; i++) {
        for (int k = 0; k < before->count; k++) {
            if (before->threads[k].id == after->threads[i].id) {
                after->threads[i].running -= before->threads[k].running;
                after->threads[i].waiting -= before->threads[k].waiting;
                after->threads[i].turns -= before->threads[k].turns;
            }
        }
    }
}

/* What is read on both sides of a request. */
struct gauges {
    struct thread_times times;
    uint64_t throttled;
    double counts[2];
};

static void read_gauges(const struct session *session, struct gauges *gauges)
{
    /* A crowd is not timed, and reading each of its threads would take longer than most cases. */
    if (session->plan.threads && !session->plan.evidence)
        gauges->times = (struct thread_times){.total = read_cpu_seconds(session->process.pid)};
    else
        read_thread_times(session->process.pid, &gauges->times);
    gauges->throttled = session->space->machine.quota > 0 ? fk_quota_read("").throttled : 0;
    if (!counters_read(&session->counters, gauges->counts))
        gauges->counts[0] = gauges->counts[1] = 0;
}

/* Threads also wait for each other: if there are more of them than cores, and each time that one is
 * woken at a lock. Such waiting says nothing of other programs. The race then goes by its
 * yardsticks, which run on the same cores just before and after. */
static bool waited_for_others(const struct session *session, const struct thread_times *spent)
{
    const int cores = session->plan.cores;
    const bool team = cores > 1 && !lesson_has_device(session->space->lesson);
    if (spent->total >= FULL_SHARE * cores * session->seconds || (team && spent->count > cores))
        return false;
    for (const struct thread_time *each = spent->threads; each < spent->threads + spent->count;
         each++)
        if (each->waiting > WAITING_SHARE * session->seconds &&
            !(team && each->waiting < WAKING_SECONDS * each->turns))
            return true;
    return false;
}

static void account(struct session *session, const struct gauges *before, struct evidence *evidence,
                    bool sampled)
{
    struct gauges after;
    read_gauges(session, &after);
    subtract(&after.times, &before->times);
    session->cpu_seconds = after.times.total;
    /* Threads that have ended are not listed, but the evidence has seen how many there were. */
    const int threads = evidence && evidence->most_threads > 1 ? evidence->most_threads : 1;
    session->busiest_seconds = after.times.total / threads;
    for (int i = 0; i < after.times.count; i++)
        session->busiest_seconds = fmax(session->busiest_seconds, after.times.threads[i].running);
    session->quiet = after.throttled == before->throttled && !session->suspended &&
                     !waited_for_others(session, &after.times);

    if (!evidence)
        return;
    evidence_add_times(evidence, &after.times, sampled);
    session->usual_seconds = session->seconds;
    evidence->wall_seconds += session->seconds;
    evidence->runs++;
    evidence->disturbed_runs += !session->quiet;
    evidence->instructions += after.counts[0] - before->counts[0];
    evidence->cycles += after.counts[1] - before->counts[1];
}

enum exchange_end exchange(struct session *session, const struct request *request, double limit,
                           struct evidence *evidence)
{
    const bool sampled = wants_samples(session, evidence);
    struct gauges before;
    read_gauges(session, &before);
    session->limit = limit;
    send(session->channel, request, sizeof *request, MSG_NOSIGNAL | MSG_DONTWAIT);
    if (!await_reply(session, limit, sampled ? evidence : NULL))
        return EXCHANGE_TIMED_OUT;

    const ssize_t size =
        recv(session->channel, &session->reply, sizeof session->reply, MSG_DONTWAIT | MSG_TRUNC);
    if (size <= 0)
        return EXCHANGE_DIED;
    if (!reply_is_sound(&session->reply, (size_t)size))
        return EXCHANGE_GARBLED;
    /* A checker may run the program as its own child. What a crowd leaves is found after it. */
    if (!is_simulated(session->plan.program) && !session->plan.threads &&
        process_offspring(&session->process) > 0)
        return EXCHANGE_LEFT_PROCESS;
    account(session, &before, evidence, sampled);
    return EXCHANGE_ANSWERED;
}
