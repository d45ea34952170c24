#include "fail.h"

#include <flopkit/opencl.h>

#include <CL/cl_ext.h>

struct named_error {
    cl_int code;
    const char *name, *cause;
};

#define NAMED(code, cause)                                                                         \
    {                                                                                              \
        code, #code, cause                                                                         \
    }

static const struct named_error errors[] = {
    NAMED(CL_SUCCESS, "nothing is wrong"),
    NAMED(CL_DEVICE_NOT_FOUND, "the platform has no device of that type"),
    NAMED(CL_DEVICE_NOT_AVAILABLE, "another program holds the device"),
    NAMED(CL_COMPILER_NOT_AVAILABLE, "the driver was installed without its compiler"),
    NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE, "the device's memory is full: release old buffers"),
    NAMED(CL_OUT_OF_RESOURCES, "an earlier kernel went outside its buffer, or a work-group needs "
                               "more registers or local memory than there are"),
    NAMED(CL_OUT_OF_HOST_MEMORY, "the host's memory is full"),
    NAMED(CL_PROFILING_INFO_NOT_AVAILABLE,
          "the command has not finished, or its queue lacks CL_QUEUE_PROFILING_ENABLE"),
    NAMED(CL_MEM_COPY_OVERLAP, "source and destination overlap"),
    NAMED(CL_BUILD_PROGRAM_FAILURE, "the kernel does not compile: read the build log"),
    NAMED(CL_MAP_FAILURE, "the buffer can't be mapped into host memory"),
    NAMED(CL_MISALIGNED_SUB_BUFFER_OFFSET, "the offset breaks CL_DEVICE_MEM_BASE_ADDR_ALIGN"),
    NAMED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "a command that this one waits for failed"),
    NAMED(CL_INVALID_VALUE,
          "an argument is NULL or out of range, such as a size past a buffer's end"),
    NAMED(CL_INVALID_DEVICE_TYPE, "that is no CL_DEVICE_TYPE_ value"),
    NAMED(CL_INVALID_PLATFORM, "the platform handle was never set"),
    NAMED(CL_INVALID_DEVICE, "the device does not belong to this context or platform"),
    NAMED(CL_INVALID_CONTEXT, "the context was never made, or the objects come from two contexts"),
    NAMED(CL_INVALID_QUEUE_PROPERTIES, "the device does not support these queue properties"),
    NAMED(CL_INVALID_COMMAND_QUEUE, "the queue was never made, or an earlier kernel crashed"),
    NAMED(CL_INVALID_HOST_PTR, "a host pointer and CL_MEM_USE_HOST_PTR or CL_MEM_COPY_HOST_PTR "
                               "must be given together"),
    NAMED(CL_INVALID_MEM_OBJECT, "the buffer was never made or is released; clSetKernelArg takes "
                                 "the address of a cl_mem"),
    NAMED(CL_INVALID_BINARY, "the binary was built for another device"),
    NAMED(CL_INVALID_BUILD_OPTIONS, "the compiler does not know one of the options"),
    NAMED(CL_INVALID_PROGRAM, "the program was never made"),
    NAMED(CL_INVALID_PROGRAM_EXECUTABLE, "clBuildProgram has not succeeded for this device"),
    NAMED(CL_INVALID_KERNEL_NAME, "the source has no __kernel function of that name"),
    NAMED(CL_INVALID_KERNEL_DEFINITION, "the kernel differs between devices"),
    NAMED(CL_INVALID_KERNEL, "the kernel was never made"),
    NAMED(CL_INVALID_ARG_INDEX, "the kernel has fewer arguments; they count from 0"),
    NAMED(CL_INVALID_ARG_VALUE, "only a __local argument takes NULL, and it takes nothing else"),
    NAMED(CL_INVALID_ARG_SIZE, "the size is not that of the kernel's parameter, as when a double "
                               "is passed for a float"),
    NAMED(CL_INVALID_KERNEL_ARGS, "an argument of the kernel was never set"),
    NAMED(CL_INVALID_WORK_DIMENSION, "an NDRange has 1, 2 or 3 dimensions"),
    NAMED(CL_INVALID_WORK_GROUP_SIZE, "the global size is not a multiple of the work-group size, "
                                      "or the group is larger than the device allows"),
    NAMED(CL_INVALID_WORK_ITEM_SIZE, "one side of the work-group is longer than the device allows"),
    NAMED(CL_INVALID_GLOBAL_OFFSET, "offset plus size is out of range"),
    NAMED(CL_INVALID_EVENT_WAIT_LIST,
          "the wait list and its length disagree, or an event is unset"),
    NAMED(CL_INVALID_EVENT, "the event was never set or is released"),
    NAMED(CL_INVALID_OPERATION, "the object's flags or state forbid this"),
    NAMED(CL_INVALID_BUFFER_SIZE, "the size is 0, or past CL_DEVICE_MAX_MEM_ALLOC_SIZE"),
    NAMED(CL_INVALID_GLOBAL_WORK_SIZE,
          "a global size is 0, as when a division rounds down, or was negative"),
    NAMED(CL_INVALID_PROPERTY, "the context's property list is malformed"),
    NAMED(CL_PLATFORM_NOT_FOUND_KHR,
          "no OpenCL driver is installed: pocl-opencl-icd runs on any CPU"),
};

static const struct named_error *look_up(cl_int code)
{
    static const struct named_error unknown = {
        0, "an unlisted error", "look the code up in CL/cl.h or the vendor's manual"};
    for (size_t i = 0; i < COUNT_OF(errors); i++)
        if (errors[i].code == code)
            return &errors[i];
    return &unknown;
}

const char *fk_cl_error_name(cl_int code)
{
    return look_up(code)->name;
}

const char *fk_cl_error_cause(cl_int code)
{
    return look_up(code)->cause;
}
