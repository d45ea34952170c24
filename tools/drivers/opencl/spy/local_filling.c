/* Local memory starts with whatever the last work-group has left there. On a CPU device with one
 * thread, a kernel of ours can therefore choose what the first group of the next kernel finds. */
#include "drivers/opencl/spy/parts.h"

/* The spy's record is of the student's kernels alone. */
__typeof__(clEnqueueNDRangeKernel) real_enqueue __asm__("__real_clEnqueueNDRangeKernel");

enum { MOST_BYTES = 128 << 10, DRIVERS_BYTES = 1024 };

static const char source[] = {
#include "tools/drivers/opencl/local_filling.cl.inc"
};

/* Each host thread has its own for each device, so no other sets its arguments. May be NULL. */
static cl_kernel kernel_for(cl_context context, cl_device_id device)
{
    static __thread struct built {
        cl_context context;
        cl_device_id device;
        cl_kernel kernel;
    } all[MAX_DEVICES];
    for (struct built *built = all; built < all + MAX_DEVICES; built++) {
        if (!built->context) {
            cl_program program = fk_cl_build(context, device, source, NULL, NULL);
            *built = (struct built){context, device,
                                    program ? clCreateKernel(program, "fill", NULL) : NULL};
        }
        if (built->context == context && built->device == device)
            return built->kernel;
    }
    return NULL;
}

void fk_spy_fill_local_memory(cl_command_queue queue)
{
    if (fk_driver_liberties.local_filling == LOCAL_AS_IT_IS || !queue_is_on_cpu(queue))
        return;
    cl_device_id device = queue_device(queue);
    cl_kernel kernel = kernel_for(queue_context(queue), device);
    cl_ulong room = 0;
    clGetDeviceInfo(device, CL_DEVICE_LOCAL_MEM_SIZE, sizeof room, &room, NULL);
    if (!kernel || room <= DRIVERS_BYTES)
        return;
    const size_t bytes = room - DRIVERS_BYTES < MOST_BYTES ? room - DRIVERS_BYTES : MOST_BYTES;
    const cl_uint count = (cl_uint)(bytes / sizeof(cl_float));
    const cl_float value = fk_driver_liberties.local_filling == LOCAL_ZEROS ? 0 : CL_INFINITY;
    const size_t one = 1;
    clSetKernelArg(kernel, 0, bytes, NULL);
    clSetKernelArg(kernel, 1, sizeof count, &count);
    clSetKernelArg(kernel, 2, sizeof value, &value);
    real_enqueue(queue, kernel, 1, NULL, &one, &one, 0, NULL, NULL);
}
