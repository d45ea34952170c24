#include "judge/liberties.h"

#include "judge/unset_local.h"

/* The first few small cases have nearly every number of frames. */
enum { CASES_FOR_A_SCHEDULE = 8 };

static const double MOST_CASE_BYTES = 1e6;

static const struct {
    const char *when, *advice;
} schedules[SCHEDULE_COUNT] = {
    [SCHEDULE_EARLY] = {"each command runs as soon as it is enqueued",
                        "Does the host still need memory that it has already given to the next "
                        "copy, or fill it only after the enqueue?"},
    [SCHEDULE_LATE] = {"each command runs only once something waits for it",
                       "A copy has to wait for its kernel's event. And until the host has waited "
                       "for a copy that does not block, it may not read, change or give up the "
                       "memory of that copy."},
    [SCHEDULE_KERNELS_FIRST] = {"kernels run before all copies that they don't wait for",
                                "A kernel may write to a buffer only once the last copy from or to "
                                "it has ended: wait for that copy's event, or give each frame "
                                "under way a buffer of its own."},
    [SCHEDULE_COPIES_FIRST] = {"copies run before all kernels that they don't wait for",
                               "A copy has to wait for the event of any kernel in another queue "
                               "that uses its buffer."},
    [SCHEDULE_NEWEST_FIRST] = {"commands run before earlier ones that they don't wait for",
                               "Two commands that use the same memory need the same ordinary "
                               "queue, an event or a wait on the host between them."},
};

/* Runs small cases up to the first that fails. No two calls have the same input, so a result that
 * is left over from one can't pass for that of the next. */
static struct fault first_failure(struct trial *trial, struct liberties liberties, int stream)
{
    trial->session->plan.liberties = liberties;
    struct series *series = series_new(trial, trial->session->plan.program->variant, FK_SMALL,
                                       format("liberties %d", stream));
    for (fk_case *c; !(liberties.schedule && series->count == CASES_FOR_A_SCHEDULE) &&
                     (c = series_next(series));) {
        if ((double)c->output_bytes > MOST_CASE_BYTES ||
            (double)c->input_bytes[0] > MOST_CASE_BYTES)
            continue;
        TRY(student_run(trial, c));
        if (!case_verify(trial, c, trial->session->payload))
            return student_refused(trial, c);
    }
    return NO_FAULT;
}

/* Whether a new process gets through the same calls, up to those of `last`, all in one schedule. */
static bool is_right_in(struct trial *trial, const struct entry *entry, enum schedule schedule,
                        enum schedule last)
{
    struct fault fault = start_for_liberties(trial, &entry->fast);
    for (int stream = SCHEDULE_EARLY; stream <= (int)last && !is_fault(fault); stream++)
        fault = first_failure(trial, (struct liberties){.schedule = schedule}, stream);
    return !is_fault(fault);
}

static const char *order_cause(struct trial *trial, const struct entry *entry, enum schedule failed)
{
    const enum schedule other = failed == SCHEDULE_EARLY ? SCHEDULE_LATE : SCHEDULE_EARLY;
    if (!is_right_in(trial, entry, other, failed))
        return NULL;
    return format("A wait is missing. The %s is right if %s, but wrong if %s, which OpenCL allows "
                  "too. %s",
                  trial->lesson->text.result, schedules[other].when, schedules[failed].when,
                  schedules[failed].advice);
}

/* A crash or a timeout may be the driver's, since few programs ask this much of it. */
static struct fault left_untried(struct trial *trial)
{
    if (!trial->untried)
        trial->untried =
            "the result with commands in other orders, or with garbage in local memory";
    return NO_FAULT;
}

/* An output that `verify` has refused has no message yet. */
static const char *what_was_seen(struct fault fault)
{
    return fault.message ? fault.message : fault.on_case->finding;
}

static struct fault with_cause(struct fault fault, const char *cause)
{
    fault.message = format("%s %s", cause, what_was_seen(fault));
    return fault;
}

/* A failure that no experiment has explained. `when` says which liberty the device had taken. Where
 * a CPU only stands in for the lesson's GPU, that proves nothing. */
static struct fault unexplained(struct trial *trial, struct fault fault, const char *when)
{
    if (fault.status != STATUS_WRONG || trial_on_gpu(trial))
        return left_untried(trial);
    fault.message = format("%s There %s, which OpenCL allows.", what_was_seen(fault), when);
    return fault;
}

/* Goes through the schedules. If one fails, that is `*schedule`. */
static struct fault first_failure_in_any(struct trial *trial, enum schedule *schedule)
{
    for (*schedule = SCHEDULE_EARLY; *schedule < SCHEDULE_COUNT; ++*schedule)
        TRY(first_failure(trial, (struct liberties){.schedule = *schedule}, (int)*schedule));
    return NO_FAULT;
}

static struct fault solve_in_every_schedule(struct trial *trial, const struct entry *entry)
{
    enum schedule failed;
    const struct fault fault = first_failure_in_any(trial, &failed);
    if (!is_fault(fault))
        return NO_FAULT;
    const char *cause = fault.status == STATUS_WRONG ? order_cause(trial, entry, failed) : NULL;
    return cause ? with_cause(fault, cause) : unexplained(trial, fault, schedules[failed].when);
}

/* An infinity spoils a sum, a product with 0, a count and a maximum, which would ignore a NaN. */
static struct fault solve_on_garbage(struct trial *trial, const struct entry *entry)
{
    const struct fault fault =
        first_failure(trial, (struct liberties){.local_filling = LOCAL_INFINITIES}, 0);
    if (!is_fault(fault))
        return NO_FAULT;
    const char *cause =
        fault.status == STATUS_WRONG ? unset_local_cause(trial, &entry->fast, fault.on_case) : NULL;
    return cause ? with_cause(fault, cause)
                 : unexplained(trial, fault,
                               "the device has one compute unit, and garbage in local memory");
}

struct fault solve_with_liberties(struct trial *trial, const struct entry *entry, bool in_any_order)
{
    const bool on_garbage = has_local_memory(trial, &entry->fast);
    if (!in_any_order && !on_garbage)
        return NO_FAULT;
    struct fault fault = NO_FAULT;
    const bool started = !is_fault(start_for_liberties(trial, &entry->fast));
    if (started && in_any_order)
        fault = solve_in_every_schedule(trial, entry);
    if (started && on_garbage && !is_fault(fault))
        fault = solve_on_garbage(trial, entry);
    session_end(&trial->session);
    return started ? fault : left_untried(trial);
}

bool leaves_order_open(const struct trial *trial)
{
    return trial->on_device && trial->session && trial->session->reply.leaves_order_open;
}

struct fault look_for_missing_wait(struct trial *trial, const struct entry *entry,
                                   struct fault so_far)
{
    if (so_far.status != STATUS_WRONG || so_far.witness != SEEN_BY_JUDGE ||
        !leaves_order_open(trial) || is_fault(start_for_liberties(trial, &entry->fast)))
        return so_far;
    enum schedule failed;
    const struct fault fault = first_failure_in_any(trial, &failed);
    const char *cause = fault.status == STATUS_WRONG ? order_cause(trial, entry, failed) : NULL;
    return cause ? with_cause(fault, cause) : so_far;
}
