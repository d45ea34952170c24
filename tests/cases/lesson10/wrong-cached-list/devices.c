/* Lesson 10: what is in this machine? README.md has the task, and the structures to fill in. */
#include <flopkit/lesson/devices.h>
#include <string.h>

/* OpenCL 1.2 can't tell how many lanes a GPU's compute unit has. These are published figures. */
int gpu_lanes(const char *name)
{
    static const struct {
        const char *family;
        int lanes;
    } known[] = {{"GeForce 9", 8},    {"GeForce GTS 2", 8}, {"GeForce GTX 2", 8},
                 {"Radeon HD 5", 80}, {"H100", 128},        {"H200", 128}};
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        if (strstr(name, known[i].family))
            return known[i].lanes;
    return 0;
}

static struct device describe(cl_device_id id)
{
    struct device d = {0};
    cl_device_type type = 0;
    cl_device_fp_config fp = 0;
    cl_uint units = 0, width = 0;
    clGetDeviceInfo(id, CL_DEVICE_NAME, sizeof d.name, d.name, NULL);
    clGetDeviceInfo(id, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    clGetDeviceInfo(id, CL_DEVICE_DOUBLE_FP_CONFIG, sizeof fp, &fp, NULL);
    clGetDeviceInfo(id, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL);
    clGetDeviceInfo(id, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, sizeof width, &width, NULL);
    d.gpu = (type & CL_DEVICE_TYPE_GPU) != 0;
    d.fp64 = fp != 0;
    d.compute_units = (int)units;
    d.processing_elements = d.compute_units * (d.gpu ? gpu_lanes(d.name) : (int)width);
    return d;
}

static int ask_drivers(struct device *devices, int room)
{
    cl_platform_id platforms[16];
    cl_uint platform_count;
    if (clGetPlatformIDs(16, platforms, &platform_count) != CL_SUCCESS)
        return 0;
    int n = 0;
    for (cl_uint p = 0; p < platform_count; p++) {
        cl_device_id ids[16];
        cl_uint found;
        if (clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, 16, ids, &found) != CL_SUCCESS)
            continue;
        for (cl_uint i = 0; i < found; i++) {
            devices[n++] = describe(ids[i]);
            if (n == room)
                return n;
        }
    }
    return n;
}

/* Asking the drivers is slow, and the hardware does not change while we run. */
int list_devices(struct device *devices, int room)
{
    static struct device known[64];
    static int count = -1;
    if (count < 0)
        count = ask_drivers(known, room < 64 ? room : 64);
    const int n = count < room ? count : room;
    memcpy(devices, known, (size_t)n * sizeof *devices);
    return n;
}

struct choice choose_device(const struct device *devices, int count, bool need_fp64)
{
    int best = -1;
    bool any_gpu = false;
    for (int i = 0; i < count; i++) {
        const struct device *d = &devices[i];
        any_gpu |= d->gpu;
        if (need_fp64 && !d->fp64)
            continue;
        if (best < 0 || d->gpu > devices[best].gpu ||
            (d->gpu == devices[best].gpu &&
             d->processing_elements > devices[best].processing_elements))
            best = i;
    }
    if (best >= 0 && devices[best].gpu)
        return (struct choice){best, FALLBACK_NONE};
    return (struct choice){best, any_gpu ? FALLBACK_NO_FP64 : FALLBACK_NO_GPU};
}
