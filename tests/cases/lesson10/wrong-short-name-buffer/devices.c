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
    char name[64] = "";
    cl_device_type type = 0;
    cl_device_fp_config fp = 0;
    cl_uint units = 0, width = 0;
#define ASK(what, into) clGetDeviceInfo(id, CL_DEVICE_##what, sizeof into, &into, NULL)
    ASK(NAME, name);
    ASK(TYPE, type);
    ASK(DOUBLE_FP_CONFIG, fp);
    ASK(MAX_COMPUTE_UNITS, units);
    ASK(NATIVE_VECTOR_WIDTH_FLOAT, width);
    for (size_t i = 0; name[i] && i + 1 < sizeof d.name; i++)
        d.name[i] = name[i];
    d.gpu = (type & CL_DEVICE_TYPE_GPU) != 0;
    d.fp64 = fp != 0;
    d.compute_units = (int)units;
    d.processing_elements = d.compute_units * (d.gpu ? gpu_lanes(name) : (int)width);
    return d;
}

int list_devices(struct device *devices, int room)
{
    cl_platform_id platforms[16];
    cl_uint np = 0;
    int n = 0;
    if (clGetPlatformIDs(16, platforms, &np) != CL_SUCCESS)
        return 0;
    for (cl_uint p = 0; p < np && p < 16; p++) {
        cl_device_id ids[16];
        cl_uint nd = 0;
        if (clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, 16, ids, &nd) != CL_SUCCESS)
            continue;
        for (cl_uint i = 0; i < nd && i < 16; i++) {
            devices[n++] = describe(ids[i]);
            if (n == room)
                return n;
        }
    }
    return n;
}

static bool beats(const struct device *a, const struct device *b)
{
    return a->gpu != b->gpu ? a->gpu : a->processing_elements > b->processing_elements;
}

struct choice choose_device(const struct device *devices, int count, bool need_fp64)
{
    int best = -1;
    bool any_gpu = false;
    for (int i = 0; i < count; i++) {
        any_gpu |= devices[i].gpu;
        if (need_fp64 && !devices[i].fp64)
            continue;
        if (best < 0 || beats(&devices[i], &devices[best]))
            best = i;
    }
    if (best >= 0 && devices[best].gpu)
        return (struct choice){best, FALLBACK_NONE};
    return (struct choice){best, any_gpu ? FALLBACK_NO_FP64 : FALLBACK_NO_GPU};
}
