/* The calls that enqueue a command. Each goes by way of the schedule, and into the record. */
#include "drivers/opencl/spy/parts.h"

#include "drivers/wrap.h"

/* For a command that is no kernel and moves no data, or too little to show. */
static const struct event UNRECORDED = {.kind = EVENT_KIND_COUNT};

static cl_int finish(const char *call, struct enqueue *enqueue, cl_int status, cl_event *wanted,
                     struct event event)
{
    fk_schedule_after(enqueue, status);
    if (status == CL_SUCCESS && wanted)
        clRetainEvent(*wanted = enqueue->handle);
    if (event.kind == UNRECORDED.kind) {
        if (status == CL_SUCCESS)
            clReleaseEvent(enqueue->handle);
    } else if (fk_spy_note(call, status) == CL_SUCCESS) {
        fk_spy_record(enqueue, event);
    }
    return status;
}

#define WAITS cl_uint waits, const cl_event *wait_list, cl_event *wanted

/* Begins a wrapper. The real call then gets `enqueue.blocks`, and ends with REAL_WAITS. */
#define BEGIN(command_kind, asks_to_block)                                                         \
    struct enqueue enqueue = {queue,          command_kind,                                        \
                              asks_to_block,  .blocks = (asks_to_block),                           \
                              .waits = waits, .wait_list = wait_list};                             \
    fk_schedule_before(&enqueue)

#define REAL_WAITS enqueue.waits, enqueue.wait_list, &enqueue.handle

/* The whole body of a wrapper for a call that returns a status. */
#define ENQUEUE(name, command_kind, asks_to_block, event, ...)                                     \
    BEGIN(command_kind, asks_to_block);                                                            \
    const cl_int status = real_##name(queue, ##__VA_ARGS__, REAL_WAITS);                           \
    return finish(#name, &enqueue, status, wanted, event)

static struct event transfer(size_t bytes)
{
    return (struct event){.kind = EVENT_TRANSFER, .amount = (double)bytes};
}

static uint32_t kernel_fact(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info name)
{
    cl_ulong value = 0; /* as large as a size_t */
    clGetKernelWorkGroupInfo(kernel, device, name, sizeof value, &value, NULL);
    return (uint32_t)value;
}

static struct event launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                           const size_t *global, const size_t *group)
{
    struct event event = {.kind = EVENT_KERNEL, .amount = 1, .group_size = group != NULL};
    for (cl_uint i = 0; global && i < dimensions; i++) {
        event.amount *= (double)global[i];
        event.group_size *= group ? (uint32_t)group[i] : 0;
    }
    cl_device_id device = queue_device(queue);
    event.local_bytes = kernel_fact(kernel, device, CL_KERNEL_LOCAL_MEM_SIZE);
    event.private_bytes = kernel_fact(kernel, device, CL_KERNEL_PRIVATE_MEM_SIZE);
    event.largest_group = kernel_fact(kernel, device, CL_KERNEL_WORK_GROUP_SIZE);
    event.group_multiple =
        kernel_fact(kernel, device, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE);
    return event;
}

WRAP(cl_int, clEnqueueNDRangeKernel, cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
     const size_t *offset, const size_t *global, const size_t *group, WAITS)
{
    /* Some drivers take a negative number for a vast grid, and crash on it or never end. */
    for (cl_uint i = 0; global && i < dimensions && i < 3; i++)
        if (global[i] > SIZE_MAX / 2)
            return fk_spy_note("clEnqueueNDRangeKernel", CL_INVALID_GLOBAL_WORK_SIZE);
    /* OpenCL 1.2 forbids this. Newer drivers may allow it, which must not change a verdict. */
    for (cl_uint i = 0; global && group && i < dimensions && i < 3; i++)
        if (group[i] == 0 || global[i] % group[i] != 0)
            return fk_spy_note("clEnqueueNDRangeKernel", CL_INVALID_WORK_GROUP_SIZE);
    fk_spy_fill_local_memory(queue);
    ENQUEUE(clEnqueueNDRangeKernel, COMMAND_KERNEL, false,
            status ? transfer(0) : launch(queue, kernel, dimensions, global, group), kernel,
            dimensions, offset, global, group);
}

WRAP(cl_int, clEnqueueReadBuffer, cl_command_queue queue, cl_mem buffer, cl_bool blocking,
     size_t offset, size_t bytes, void *to, WAITS)
{
    ENQUEUE(clEnqueueReadBuffer, COMMAND_TO_HOST, blocking, transfer(bytes), buffer, enqueue.blocks,
            offset, bytes, to);
}

WRAP(cl_int, clEnqueueWriteBuffer, cl_command_queue queue, cl_mem buffer, cl_bool blocking,
     size_t offset, size_t bytes, const void *from, WAITS)
{
    ENQUEUE(clEnqueueWriteBuffer, COMMAND_FROM_HOST, blocking, transfer(bytes), buffer,
            enqueue.blocks, offset, bytes, from);
}

WRAP(cl_int, clEnqueueCopyBuffer, cl_command_queue queue, cl_mem from, cl_mem to,
     size_t from_offset, size_t to_offset, size_t bytes, WAITS)
{
    ENQUEUE(clEnqueueCopyBuffer, COMMAND_ON_DEVICE, false, transfer(bytes), from, to, from_offset,
            to_offset, bytes);
}

WRAP(cl_int, clEnqueueCopyBufferRect, cl_command_queue queue, cl_mem from, cl_mem to,
     const size_t *from_origin, const size_t *to_origin, const size_t *region,
     size_t from_row_pitch, size_t from_slice_pitch, size_t to_row_pitch, size_t to_slice_pitch,
     WAITS)
{
    ENQUEUE(clEnqueueCopyBufferRect, COMMAND_ON_DEVICE, false,
            transfer(status ? 0 : region[0] * region[1] * region[2]), from, to, from_origin,
            to_origin, region, from_row_pitch, from_slice_pitch, to_row_pitch, to_slice_pitch);
}

WRAP(cl_int, clEnqueueReadBufferRect, cl_command_queue queue, cl_mem buffer, cl_bool blocking,
     const size_t *origin, const size_t *host_origin, const size_t *region, size_t row_pitch,
     size_t slice_pitch, size_t host_row_pitch, size_t host_slice_pitch, void *to, WAITS)
{
    ENQUEUE(clEnqueueReadBufferRect, COMMAND_TO_HOST, blocking,
            transfer(status ? 0 : region[0] * region[1] * region[2]), buffer, enqueue.blocks,
            origin, host_origin, region, row_pitch, slice_pitch, host_row_pitch, host_slice_pitch,
            to);
}

WRAP(cl_int, clEnqueueWriteBufferRect, cl_command_queue queue, cl_mem buffer, cl_bool blocking,
     const size_t *origin, const size_t *host_origin, const size_t *region, size_t row_pitch,
     size_t slice_pitch, size_t host_row_pitch, size_t host_slice_pitch, const void *from, WAITS)
{
    ENQUEUE(clEnqueueWriteBufferRect, COMMAND_FROM_HOST, blocking,
            transfer(status ? 0 : region[0] * region[1] * region[2]), buffer, enqueue.blocks,
            origin, host_origin, region, row_pitch, slice_pitch, host_row_pitch, host_slice_pitch,
            from);
}

static struct event image_transfer(cl_mem image, const size_t *region)
{
    size_t element = 0;
    clGetImageInfo(image, CL_IMAGE_ELEMENT_SIZE, sizeof element, &element, NULL);
    return transfer(element * region[0] * region[1] * region[2]);
}

WRAP(cl_int, clEnqueueReadImage, cl_command_queue queue, cl_mem image, cl_bool blocking,
     const size_t *origin, const size_t *region, size_t row_pitch, size_t slice_pitch, void *to,
     WAITS)
{
    ENQUEUE(clEnqueueReadImage, COMMAND_TO_HOST, blocking,
            status ? transfer(0) : image_transfer(image, region), image, enqueue.blocks, origin,
            region, row_pitch, slice_pitch, to);
}

WRAP(cl_int, clEnqueueWriteImage, cl_command_queue queue, cl_mem image, cl_bool blocking,
     const size_t *origin, const size_t *region, size_t row_pitch, size_t slice_pitch,
     const void *from, WAITS)
{
    ENQUEUE(clEnqueueWriteImage, COMMAND_FROM_HOST, blocking,
            status ? transfer(0) : image_transfer(image, region), image, enqueue.blocks, origin,
            region, row_pitch, slice_pitch, from);
}

WRAP(cl_int, clEnqueueCopyImageToBuffer, cl_command_queue queue, cl_mem image, cl_mem to,
     const size_t *origin, const size_t *region, size_t offset, WAITS)
{
    ENQUEUE(clEnqueueCopyImageToBuffer, COMMAND_ON_DEVICE, false,
            status ? transfer(0) : image_transfer(image, region), image, to, origin, region,
            offset);
}

WRAP(void *, clEnqueueMapImage, cl_command_queue queue, cl_mem image, cl_bool blocking,
     cl_map_flags flags, const size_t *origin, const size_t *region, size_t *row_pitch,
     size_t *slice_pitch, WAITS, cl_int *result)
{
    BEGIN(COMMAND_TO_HOST, blocking);
    cl_int status;
    void *mapped = real_clEnqueueMapImage(queue, image, enqueue.blocks, flags, origin, region,
                                          row_pitch, slice_pitch, REAL_WAITS, &status);
    finish("clEnqueueMapImage", &enqueue, status, wanted,
           status ? transfer(0) : image_transfer(image, region));
    if (result)
        *result = status;
    return mapped;
}

WRAP(void *, clEnqueueMapBuffer, cl_command_queue queue, cl_mem buffer, cl_bool blocking,
     cl_map_flags flags, size_t offset, size_t bytes, WAITS, cl_int *result)
{
    BEGIN(COMMAND_TO_HOST, blocking);
    cl_int status;
    void *mapped = real_clEnqueueMapBuffer(queue, buffer, enqueue.blocks, flags, offset, bytes,
                                           REAL_WAITS, &status);
    finish("clEnqueueMapBuffer", &enqueue, status, wanted, transfer(bytes));
    if (result)
        *result = status;
    return mapped;
}

WRAP(cl_int, clEnqueueUnmapMemObject, cl_command_queue queue, cl_mem object, void *mapped, WAITS)
{
    ENQUEUE(clEnqueueUnmapMemObject, COMMAND_ON_DEVICE, false, UNRECORDED, object, mapped);
}

WRAP(cl_int, clEnqueueFillBuffer, cl_command_queue queue, cl_mem buffer, const void *pattern,
     size_t pattern_bytes, size_t offset, size_t bytes, WAITS)
{
    ENQUEUE(clEnqueueFillBuffer, COMMAND_ON_DEVICE, false, UNRECORDED, buffer, pattern,
            pattern_bytes, offset, bytes);
}

WRAP(cl_int, clEnqueueMarkerWithWaitList, cl_command_queue queue, WAITS)
{
    ENQUEUE(clEnqueueMarkerWithWaitList, COMMAND_MARKER, false, UNRECORDED);
}

WRAP(cl_int, clEnqueueBarrierWithWaitList, cl_command_queue queue, WAITS)
{
    ENQUEUE(clEnqueueBarrierWithWaitList, COMMAND_BARRIER, false, UNRECORDED);
}
