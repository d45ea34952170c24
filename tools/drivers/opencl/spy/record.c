/* The spy's record of what failed and of what each command took, and the calls that make objects.
 */
#include "drivers/opencl/spy.h"

#include "drivers/opencl/kernel_text.h"
#include "drivers/opencl/opencl_setup.h"
#include "drivers/opencl/spy/parts.h"
#include "drivers/poison.h"
#include "drivers/wrap.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Past this many commands in a frame, the oldest are finished and added up. */
enum { MAX_COMMANDS = MAX_EVENTS - 2 * MAX_DEVICES - 1 };

struct command {
    cl_event handle;
    cl_device_id device;
    struct event event;
    bool waited_for; /* some drivers mark a command as complete only after a wait has returned */
};

static struct {
    pthread_mutex_t lock;
    struct command commands[MAX_COMMANDS];
    int count;
    struct reply known; /* the devices met so far */
    struct event earlier[MAX_DEVICES][EVENT_KIND_COUNT];
    double build_seconds;
    size_t largest_buffer;
    bool lends_memory;              /* a buffer was made with CL_MEM_USE_HOST_PTR */
    bool has_launched, has_fetched; /* in the present call: a kernel; a read or a map */
    const char *failed_call;
    cl_int failure;
    char *log, argument[64];
} spy = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* A later success of the same call makes a failure good: code may try one thing, then another.
 * Not so for an argument, since the next call sets another. */
cl_int fk_spy_note(const char *call, cl_int status)
{
    pthread_mutex_lock(&spy.lock);
    if (status != CL_SUCCESS && !spy.failed_call) {
        spy.failed_call = call;
        spy.failure = status;
    } else if (status == CL_SUCCESS && spy.failed_call &&
               strcmp(call, strcmp(spy.failed_call, "clSetKernelArg")
                                ? spy.failed_call
                                : "clEnqueueNDRangeKernel") == 0) {
        spy.failed_call = NULL;
    }
    pthread_mutex_unlock(&spy.lock);
    return status;
}

static struct event close_command(const struct command *command)
{
    struct event event = command->event;
    cl_ulong start = 0;
    clWaitForEvents(1, &command->handle);
    clGetEventProfilingInfo(command->handle, CL_PROFILING_COMMAND_START, sizeof start, &start,
                            NULL);
    const double seconds = fk_cl_event_seconds(command->handle);
    event.start = 1e-9 * (double)(start % (1ull << 50)); /* keeps nanoseconds within a double */
    event.end = event.start + (seconds < 1e5 ? seconds : 0);
    event.device = fk_setup_list(command->device, &spy.known);
    clReleaseEvent(command->handle);
    return event;
}

static void fold_older_half(void)
{
    const int half = spy.count / 2;
    for (int i = 0; i < half; i++) {
        const struct event event = close_command(&spy.commands[i]);
        struct event *sum = &spy.earlier[event.device][event.kind];
        if (sum->amount == 0) {
            *sum = event;
        } else {
            sum->end += event.end - event.start;
            sum->amount += event.amount;
        }
    }
    spy.count -= half;
    memmove(spy.commands, spy.commands + half, (size_t)spy.count * sizeof *spy.commands);
}

void fk_spy_record(const struct enqueue *enqueue, struct event event)
{
    cl_command_queue queue = enqueue->queue;
    event.queue = queue_reorders(queue) ? 0 : (uintptr_t)queue;
    /* A write may return as soon as the driver has taken a copy. */
    const bool waited_for = enqueue->blocking && enqueue->kind == COMMAND_TO_HOST;
    pthread_mutex_lock(&spy.lock);
    if (spy.count == MAX_COMMANDS)
        fold_older_half();
    for (int i = 0; i < spy.count && waited_for && event.queue; i++)
        spy.commands[i].waited_for |= spy.commands[i].event.queue == event.queue;
    spy.commands[spy.count++] =
        (struct command){enqueue->handle, queue_device(queue), event, waited_for};
    spy.has_launched |= enqueue->kind == COMMAND_KERNEL;
    spy.has_fetched |= enqueue->kind == COMMAND_TO_HOST;
    pthread_mutex_unlock(&spy.lock);
}

static bool has_two_queues(void)
{
    for (int i = 1; i < spy.count; i++)
        if (spy.commands[i].event.queue != spy.commands[0].event.queue)
            return true;
    return false;
}

static bool is_at_work(void)
{
    for (int i = 0; i < spy.count; i++) {
        cl_int state = CL_COMPLETE;
        clGetEventInfo(spy.commands[i].handle, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state,
                       &state, NULL);
        if (state > CL_COMPLETE && !spy.commands[i].waited_for)
            return true;
    }
    return false;
}

bool fk_spy_settle(const char *function, cl_int status, struct reply *reply)
{
    const bool held_a_result = fk_schedule_finish(reply);
    const bool never_fetched = spy.lends_memory && spy.has_launched && !spy.has_fetched;
    spy.has_launched = spy.has_fetched = false;
    if (spy.failed_call && spy.failure == CL_BUILD_PROGRAM_FAILURE) {
        fk_kernel_log(spy.log ? spy.log : "", reply->log, sizeof reply->log);
        return fk_driver_fail(reply, OUTCOME_BUILD_ERROR, "%s does not build.",
                              fk_lesson_source_name);
    }
    if (spy.failed_call)
        return fk_driver_fail(reply, OUTCOME_FAILED, "%s returned %s%s: %s.", spy.failed_call,
                              fk_cl_error_name(spy.failure),
                              strcmp(spy.failed_call, "clSetKernelArg") ? "" : spy.argument,
                              fk_cl_error_cause(spy.failure));
    if (status != CL_SUCCESS)
        return fk_driver_fail(reply, OUTCOME_FAILED, "%s gave up with %s.", function,
                              status == RETURNED_NULL ? "NULL" : fk_cl_error_name(status));
    if (strstr(function, "_open"))
        return true;
    if (held_a_result || is_at_work())
        return fk_driver_fail(reply, OUTCOME_UNFINISHED,
                              "%s returned without waiting for the device. An enqueue only "
                              "queues work: end with a blocking read or clFinish.%s",
                              function,
                              has_two_queues()
                                  ? " And a copy in one queue waits for a kernel in another "
                                    "only if the kernel's event is in its wait list."
                                  : "");
    return !never_fetched ||
           fk_driver_fail(reply, OUTCOME_UNFINISHED,
                          "%s ran a kernel, but neither read nor mapped a buffer. With "
                          "CL_MEM_USE_HOST_PTR a device may still work on a copy, as most GPUs do, "
                          "so your array holds the result only after a map or a read.",
                          function);
}

size_t fk_spy_largest_buffer(void)
{
    return spy.largest_buffer;
}

void fk_driver_observe(struct reply *reply)
{
    for (int i = 0; i < spy.count; i++)
        reply->events[reply->event_count++] = close_command(&spy.commands[i]);
    for (int device = 0; device < MAX_DEVICES; device++)
        for (int kind = EVENT_KERNEL; kind < EVENT_KIND_COUNT; kind++)
            if (spy.earlier[device][kind].amount > 0)
                reply->events[reply->event_count++] = spy.earlier[device][kind];
    if (spy.build_seconds > 0 && spy.known.device_count > 0)
        reply->events[reply->event_count++] =
            (struct event){.kind = EVENT_BUILD, .end = spy.build_seconds};
    reply->device_count = spy.known.device_count;
    memcpy(reply->devices, spy.known.devices, sizeof reply->devices);
    memset(spy.earlier, 0, sizeof spy.earlier);
    spy.count = 0;
    spy.build_seconds = 0;
}

static void report(const char *call, cl_int status, cl_int *result)
{
    fk_spy_note(call, status);
    if (result)
        *result = status;
}

/* The body of a wrapper for a call that makes an object. */
#define CREATE(type, name, ...)                                                                    \
    cl_int status;                                                                                 \
    type made = real_##name(__VA_ARGS__, &status);                                                 \
    report(#name, status, result);                                                                 \
    return made

WRAP(cl_command_queue, clCreateCommandQueue, cl_context context, cl_device_id device,
     cl_command_queue_properties properties, cl_int *result)
{
    CREATE(cl_command_queue, clCreateCommandQueue, context, device,
           properties | CL_QUEUE_PROFILING_ENABLE);
}

/* OpenCL 2's form, for a student who has learnt that one. */
WRAP(cl_command_queue, clCreateCommandQueueWithProperties, cl_context context, cl_device_id device,
     const cl_ulong *list, cl_int *result)
{
    const bool given = list && list[0] == CL_QUEUE_PROPERTIES;
    return spy_clCreateCommandQueue(context, device, given ? list[1] : 0, result);
}

WRAP(cl_mem, clCreateBuffer, cl_context context, cl_mem_flags flags, size_t bytes, void *host,
     cl_int *result)
{
    const bool filled = host || flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR);
    uint32_t *poison = filled ? NULL : poison_for(bytes);
    cl_int status;
    /* Pinning is only a hint, and PoCL 1.6 corrupts its heap if a pinned buffer is also filled. */
    if (poison)
        flags = (flags & ~(cl_mem_flags)CL_MEM_ALLOC_HOST_PTR) | CL_MEM_COPY_HOST_PTR;
    cl_mem made = real_clCreateBuffer(context, flags, bytes, poison ? poison : host, &status);
    free(poison);
    report("clCreateBuffer", status, result);
    pthread_mutex_lock(&spy.lock);
    spy.largest_buffer = bytes > spy.largest_buffer ? bytes : spy.largest_buffer;
    spy.lends_memory |= (flags & CL_MEM_USE_HOST_PTR) != 0;
    pthread_mutex_unlock(&spy.lock);
    return made;
}

WRAP(cl_kernel, clCreateKernel, cl_program program, const char *name, cl_int *result)
{
    CREATE(cl_kernel, clCreateKernel, program, name);
}

WRAP(cl_int, clBuildProgram, cl_program program, cl_uint count, const cl_device_id *devices,
     const char *options, void (*notify)(cl_program, void *), void *argument)
{
    char *all;
    if (asprintf(&all, "%s %s", options ? options : "", fk_kernel_options()) < 0)
        return CL_OUT_OF_HOST_MEMORY;
    const double start = fk_seconds();
    const cl_int status = real_clBuildProgram(program, count, devices, all, notify, argument);
    free(all);
    cl_device_id built_for[FK_CL_MAX_DEVICES] = {NULL};
    clGetProgramInfo(program, CL_PROGRAM_DEVICES, sizeof built_for, built_for, NULL);
    pthread_mutex_lock(&spy.lock);
    spy.build_seconds += fk_seconds() - start;
    if (built_for[0])
        fk_setup_list(built_for[0], &spy.known);
    if (status != CL_SUCCESS && !spy.log)
        spy.log = fk_cl_build_log(program, count && devices ? devices[0] : built_for[0]);
    pthread_mutex_unlock(&spy.lock);
    return fk_spy_note("clBuildProgram", status);
}

WRAP(cl_int, clSetKernelArg, cl_kernel kernel, cl_uint index, size_t bytes, const void *value)
{
    const cl_int status = real_clSetKernelArg(kernel, index, bytes, value);
    if (status != CL_SUCCESS && !spy.failed_call)
        snprintf(spy.argument, sizeof spy.argument, " for argument %u, given %zu bytes", index,
                 bytes);
    return fk_spy_note("clSetKernelArg", status);
}
