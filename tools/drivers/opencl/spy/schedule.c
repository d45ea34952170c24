/* Runs commands in an order that the judge chooses, out of those that OpenCL allows.
 *
 * Each command is enqueued at once, with one more event in its wait list: a user event, its gate.
 * When the host waits, gates are opened one at a time, and each command ends before the next one
 * starts. The driver still keeps every order that the program has asked for, so no schedule can
 * make right code wrong. Where the program does something that is not followed here, all gates are
 * opened, and the driver chooses the order as usual.
 *
 * Only CPU devices have their commands held back. A GPU's driver may block in a read that was not
 * asked to, and would then wait for a gate for ever. */
#include "drivers/opencl/spy/parts.h"

#include "drivers/wrap.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

typedef uint64_t command_set; /* bit i stands for schedule.held[i] */
enum { MOST_HELD = 64 };

/* A command that takes longer than this may be waiting for a gate in a way that is unknown here. */
static const double STALL_SECONDS = 2;

struct held {
    cl_event gate; /* NULL for a marker or a barrier, whose meaning a wait list would change */
    cl_event handle;
    cl_command_queue queue;
    enum command_kind kind;
    command_set earlier; /* all that have to end before it starts */
};

static struct {
    pthread_mutex_t lock;
    struct held held[MOST_HELD];
    int count;
    command_set waiting; /* their gates are closed */
    bool has_given_up;
    atomic_bool leaves_order_open;
} schedule = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void host_waits(cl_uint count, const cl_event *events, cl_command_queue queue);

/* A host that asks for a command's status may be waiting for it in a loop. */
WRAP(cl_int, clGetEventInfo, cl_event event, cl_event_info question, size_t room, void *to,
     size_t *needed)
{
    if (question == CL_EVENT_COMMAND_EXECUTION_STATUS)
        host_waits(1, &event, NULL);
    return real_clGetEventInfo(event, question, room, to, needed);
}

static command_set only(int index)
{
    return (command_set)1 << index;
}

static command_set with_earlier(int index)
{
    return only(index) | schedule.held[index].earlier;
}

static bool does_no_work(enum command_kind kind)
{
    return kind == COMMAND_MARKER || kind == COMMAND_BARRIER;
}

static bool has_ended(cl_event event)
{
    cl_int state = CL_COMPLETE;
    real_clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    return state <= CL_COMPLETE;
}

static void open_gate(int index)
{
    schedule.waiting &= ~only(index);
    if (schedule.held[index].gate)
        clSetUserEventStatus(schedule.held[index].gate, CL_COMPLETE);
}

static void give_up(void)
{
    schedule.has_given_up = true;
    while (schedule.waiting)
        open_gate(__builtin_ctzll(schedule.waiting));
}

/* Among the commands that could start, the one of the highest rank does. */
static int rank(int index, command_set needed)
{
    const enum command_kind kind = schedule.held[index].kind;
    const int oldest_first = 2 * MOST_HELD - index, newest_first = index;
    if (fk_driver_liberties.schedule == SCHEDULE_LATE)
        return needed & only(index) ? oldest_first : -1;
    if (does_no_work(kind))
        return 3 * MOST_HELD; /* it would only hold the others up */
    if (fk_driver_liberties.schedule == SCHEDULE_KERNELS_FIRST)
        return kind == COMMAND_KERNEL ? oldest_first : newest_first;
    if (fk_driver_liberties.schedule == SCHEDULE_COPIES_FIRST)
        return kind == COMMAND_KERNEL ? newest_first : oldest_first;
    return newest_first;
}

/* `needed` has to include all that its commands wait for. */
static void run_until_ended(command_set needed)
{
    while (schedule.waiting & needed) {
        int next = __builtin_ctzll(schedule.waiting); /* the oldest, which can always start */
        for (int i = 0; i < schedule.count; i++)
            if (schedule.waiting & only(i) && !(schedule.held[i].earlier & schedule.waiting) &&
                rank(i, needed) > rank(next, needed))
                next = i;
        open_gate(next);
        const double deadline = fk_seconds() + STALL_SECONDS;
        while (!has_ended(schedule.held[next].handle) && fk_seconds() < deadline)
            usleep(10);
        if (!has_ended(schedule.held[next].handle))
            give_up();
    }
}

static void run_all_and_forget(void)
{
    run_until_ended(schedule.waiting);
    for (int i = 0; i < schedule.count; i++) {
        if (schedule.held[i].gate)
            clReleaseEvent(schedule.held[i].gate);
        clReleaseEvent(schedule.held[i].handle);
    }
    schedule.count = 0;
}

/* The commands that those events stand for, and all before them. */
static command_set commands_behind(cl_uint count, const cl_event *events)
{
    command_set set = 0;
    for (cl_uint k = 0; events && k < count; k++) {
        int i = 0;
        while (i < schedule.count && schedule.held[i].handle != events[k])
            i++;
        if (i < schedule.count)
            set |= with_earlier(i);
        else if (!has_ended(events[k])) /* such as a user event of the student's own */
            give_up();
    }
    return set;
}

/* What a new command has to wait for in its own queue. */
static command_set commands_ahead(const struct enqueue *enqueue)
{
    const bool waits_for_all =
        !queue_reorders(enqueue->queue) || (does_no_work(enqueue->kind) && enqueue->waits == 0);
    command_set set = 0;
    for (int i = 0; i < schedule.count; i++)
        if (schedule.held[i].queue == enqueue->queue &&
            (waits_for_all || schedule.held[i].kind == COMMAND_BARRIER))
            set |= with_earlier(i);
    return set;
}

/* A thread that keeps to one ordinary queue, and blocks in every transfer, leaves no choice. */
static bool opens_order(const struct enqueue *enqueue)
{
    static __thread cl_command_queue first_queue;
    first_queue = first_queue ? first_queue : enqueue->queue;
    const bool is_transfer = enqueue->kind == COMMAND_TO_HOST || enqueue->kind == COMMAND_FROM_HOST;
    return (is_transfer && !enqueue->blocking) || enqueue->queue != first_queue ||
           queue_reorders(enqueue->queue);
}

/* A command that is held keeps the lock until fk_schedule_after, so that the list here has the
 * order of the queues. */
void fk_schedule_before(struct enqueue *enqueue)
{
    if (!schedule.leaves_order_open && opens_order(enqueue))
        schedule.leaves_order_open = true;
    if (fk_driver_liberties.schedule == SCHEDULE_USUAL)
        return;
    pthread_mutex_lock(&schedule.lock);
    if (schedule.count == MOST_HELD || !schedule.waiting)
        run_all_and_forget();
    struct held *held = &schedule.held[schedule.count];
    *held = (struct held){.queue = enqueue->queue, .kind = enqueue->kind};
    held->earlier = commands_ahead(enqueue) | commands_behind(enqueue->waits, enqueue->wait_list);
    const bool has_valid_list = (enqueue->waits > 0) == (enqueue->wait_list != NULL);
    if (!has_valid_list || enqueue->waits > MOST_HELD_WAITS || !queue_is_on_cpu(enqueue->queue))
        give_up();
    if (!schedule.has_given_up && !does_no_work(enqueue->kind) &&
        !(held->gate = clCreateUserEvent(queue_context(enqueue->queue), NULL)))
        give_up();
    enqueue->is_held = !schedule.has_given_up;
    if (!enqueue->is_held)
        pthread_mutex_unlock(&schedule.lock);
    if (!enqueue->is_held || !held->gate)
        return;
    for (cl_uint i = 0; enqueue->wait_list && i < enqueue->waits; i++)
        enqueue->gated_list[i] = enqueue->wait_list[i];
    enqueue->gated_list[enqueue->waits++] = held->gate;
    enqueue->wait_list = enqueue->gated_list;
    enqueue->blocks = false;
}

void fk_schedule_after(const struct enqueue *enqueue, cl_int status)
{
    if (!enqueue->is_held)
        return;
    const int index = schedule.count;
    struct held *held = &schedule.held[index];
    if (status == CL_SUCCESS) {
        clRetainEvent(held->handle = enqueue->handle);
        clFlush(enqueue->queue);
        schedule.waiting |= only(schedule.count++);
        if (fk_driver_liberties.schedule == SCHEDULE_EARLY)
            run_until_ended(with_earlier(index));
    } else if (held->gate) {
        clReleaseEvent(held->gate);
    }
    pthread_mutex_unlock(&schedule.lock);
    if (status == CL_SUCCESS && enqueue->blocking)
        clWaitForEvents(1, &enqueue->handle);
}

bool fk_schedule_finish(struct reply *reply)
{
    pthread_mutex_lock(&schedule.lock);
    bool held_a_result = false;
    for (int i = 0; i < schedule.count; i++)
        held_a_result |= schedule.waiting & only(i) && schedule.held[i].kind == COMMAND_TO_HOST;
    run_all_and_forget();
    pthread_mutex_unlock(&schedule.lock);
    reply->leaves_order_open = schedule.leaves_order_open;
    return held_a_result;
}

/* The host waits for those events and, unless it is NULL, for all that is in the queue. */
static void host_waits(cl_uint count, const cl_event *events, cl_command_queue queue)
{
    if (fk_driver_liberties.schedule == SCHEDULE_USUAL)
        return;
    pthread_mutex_lock(&schedule.lock);
    command_set needed = commands_behind(count, events);
    for (int i = 0; i < schedule.count; i++)
        if (schedule.held[i].queue == queue)
            needed |= with_earlier(i);
    run_until_ended(needed);
    pthread_mutex_unlock(&schedule.lock);
}

WRAP(cl_int, clWaitForEvents, cl_uint count, const cl_event *events)
{
    host_waits(count, events, NULL);
    return real_clWaitForEvents(count, events);
}

WRAP(cl_int, clFinish, cl_command_queue queue)
{
    host_waits(0, NULL, queue);
    return real_clFinish(queue);
}

/* The host may wait for this in a way of its own, such as a semaphore. */
WRAP(cl_int, clSetEventCallback, cl_event event, cl_int state,
     void (*notify)(cl_event, cl_int, void *), void *argument)
{
    host_waits(1, &event, NULL);
    return real_clSetEventCallback(event, state, notify, argument);
}
