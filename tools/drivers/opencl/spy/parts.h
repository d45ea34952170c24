/* What the spy's files share. The build joins them into one object, spy.o. */
#ifndef DRIVERS_OPENCL_SPY_PARTS_H
#define DRIVERS_OPENCL_SPY_PARTS_H

#include "drivers/driver.h"

#include <flopkit/opencl.h>

enum command_kind {
    COMMAND_KERNEL,
    COMMAND_TO_HOST,   /* a read or a map */
    COMMAND_FROM_HOST, /* a write */
    COMMAND_ON_DEVICE, /* a copy between buffers, a fill or an unmap */
    COMMAND_MARKER,
    COMMAND_BARRIER,
};

enum { MOST_HELD_WAITS = 64 };

/* One call that enqueues a command. */
struct enqueue {
    cl_command_queue queue;
    enum command_kind kind;
    bool blocking; /* as the student's code asks */

    /* For the real call. The schedule changes these if it holds the command back. */
    bool blocks;
    cl_uint waits;
    const cl_event *wait_list;
    cl_event handle; /* which the real call sets */

    bool is_held;
    cl_event gated_list[MOST_HELD_WAITS + 1];
};

static inline cl_device_id queue_device(cl_command_queue queue)
{
    cl_device_id device = NULL;
    clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, NULL);
    return device;
}

static inline cl_context queue_context(cl_command_queue queue)
{
    cl_context context = NULL;
    clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL);
    return context;
}

static inline bool queue_reorders(cl_command_queue queue)
{
    cl_command_queue_properties properties = 0;
    clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL);
    return properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
}

static inline bool queue_is_on_cpu(cl_command_queue queue)
{
    cl_device_type type = 0;
    clGetDeviceInfo(queue_device(queue), CL_DEVICE_TYPE, sizeof type, &type, NULL);
    return type & CL_DEVICE_TYPE_CPU;
}

/* ---- record.c ---- */

/* Notes how a call ended, and returns `status`. */
cl_int fk_spy_note(const char *call, cl_int status);
/* Keeps a command that was enqueued, and takes over its handle. */
void fk_spy_record(const struct enqueue *enqueue, struct event event);

/* ---- schedule.c ---- */

/* These two go round each real call that enqueues. `status` is what that returned. */
void fk_schedule_before(struct enqueue *enqueue);
void fk_schedule_after(const struct enqueue *enqueue, cl_int status);
/* For when the student's function has returned. Runs all that is still held back, and returns
 * whether a read or a map was among it. Sets the reply's `leaves_order_open`. */
bool fk_schedule_finish(struct reply *reply);

/* ---- local_filling.c ---- */

/* Enqueues a kernel that fills local memory for the next one, if the judge has asked for that. */
void fk_spy_fill_local_memory(cl_command_queue queue);

#endif
