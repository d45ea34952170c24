/* An OpenCL driver that has whatever devices FLOPKIT_PLATFORMS describes, and can run nothing.
 * The real ICD loader loads it, so a student's code meets it as it would meet any vendor's.
 *
 * Platforms are parted by '/', devices by ';', and a device is NAME,cpu|gpu,UNITS,WIDTH,FP64. */
#include <flopkit/opencl.h>

#include <CL/cl_icd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST = 8 };

/* The loader finds its way to a driver through the first member of each handle. */
struct device {
    const cl_icd_dispatch *dispatch;
    cl_platform_id platform;
    char name[128];
    cl_device_type type;
    cl_uint units, width;
    cl_device_fp_config doubles;
};

struct platform {
    const cl_icd_dispatch *dispatch;
    struct device devices[MOST];
    cl_uint count;
};

static struct platform platforms[MOST];
static cl_uint platform_count;

struct question {
    size_t room;
    void *to;
    size_t *needed;
};

static cl_int answer(struct question question, const void *value, size_t bytes)
{
    if (question.to && question.room < bytes)
        return CL_INVALID_VALUE;
    if (question.to)
        memcpy(question.to, value, bytes);
    if (question.needed)
        *question.needed = bytes;
    return CL_SUCCESS;
}

static cl_int answer_text(struct question question, const char *text)
{
    return answer(question, text, strlen(text) + 1);
}

static cl_int platform_info(cl_platform_id platform, cl_platform_info what, size_t room, void *to,
                            size_t *needed)
{
    (void)platform;
    struct question question = {room, to, NULL};
    question.needed = needed;
    switch (what) {
    case CL_PLATFORM_EXTENSIONS:
        return answer_text(question, "cl_khr_icd");
    case CL_PLATFORM_VERSION:
        return answer_text(question, "OpenCL 1.2 scripted");
    case CL_PLATFORM_PROFILE:
        return answer_text(question, "FULL_PROFILE");
    default:
        return answer_text(question, "Scripted");
    }
}

static cl_int device_ids(cl_platform_id handle, cl_device_type type, cl_uint room, cl_device_id *to,
                         cl_uint *count)
{
    struct platform *platform = (struct platform *)handle;
    if ((to && room == 0) || (!to && !count))
        return CL_INVALID_VALUE;
    cl_uint found = 0;
    for (cl_uint i = 0; i < platform->count; i++) {
        if (!(platform->devices[i].type & type) && !(type == CL_DEVICE_TYPE_DEFAULT && i == 0))
            continue;
        if (to && found < room)
            to[found] = (cl_device_id)&platform->devices[i];
        found++;
    }
    if (count && found)
        *count = found;
    return found ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

static cl_int device_info(cl_device_id handle, cl_device_info what, size_t room, void *to,
                          size_t *needed)
{
    const struct device *device = (const struct device *)handle;
    struct question question = {room, to, NULL};
    question.needed = needed;
    const cl_uint double_width = device->doubles ? (device->width + 1) / 2 : 0, mhz = 1000, yes = 1;
    const cl_uint scalar = 1;
    switch (what) {
    case CL_DEVICE_NAME:
    case CL_DEVICE_VENDOR:
        return answer_text(question, device->name);
    case CL_DEVICE_VERSION:
    case CL_DRIVER_VERSION:
        return answer_text(question, "OpenCL 1.2 scripted");
    case CL_DEVICE_EXTENSIONS:
        return answer_text(question, device->doubles ? "cl_khr_icd cl_khr_fp64" : "cl_khr_icd");
    case CL_DEVICE_PLATFORM:
        return answer(question, &device->platform, sizeof(cl_platform_id));
    case CL_DEVICE_TYPE:
        return answer(question, &device->type, sizeof device->type);
    case CL_DEVICE_MAX_COMPUTE_UNITS:
        return answer(question, &device->units, sizeof device->units);
    case CL_DEVICE_MAX_CLOCK_FREQUENCY:
        return answer(question, &mhz, sizeof mhz);
    case CL_DEVICE_AVAILABLE:
    case CL_DEVICE_COMPILER_AVAILABLE:
        return answer(question, &yes, sizeof yes);
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT:
        return answer(question, &device->width, sizeof device->width);
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT: /* Intel's CPU driver prefers scalars too */
        return answer(question, &scalar, sizeof scalar);
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE:
        return answer(question, &double_width, sizeof double_width);
    case CL_DEVICE_DOUBLE_FP_CONFIG:
        return answer(question, &device->doubles, sizeof device->doubles);
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_int keep_device(cl_device_id device)
{
    return device ? CL_SUCCESS : CL_INVALID_DEVICE;
}

static const cl_icd_dispatch dispatch = {.clGetPlatformInfo = platform_info,
                                         .clGetDeviceIDs = device_ids,
                                         .clGetDeviceInfo = device_info,
                                         .clRetainDevice = keep_device,
                                         .clReleaseDevice = keep_device};

static void add_device(struct platform *platform, char *text)
{
    const char *fields[5];
    for (int i = 0; i < 5; i++)
        if (!(fields[i] = strsep(&text, ",")))
            return;
    struct device *device = &platform->devices[platform->count];
    const cl_device_type kind = strcmp(fields[1], "gpu") == 0
                                    ? CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_DEFAULT
                                : strcmp(fields[1], "cpu") == 0 ? CL_DEVICE_TYPE_CPU
                                                                : CL_DEVICE_TYPE_ACCELERATOR;
    *device = (struct device){.dispatch = &dispatch,
                              .platform = (cl_platform_id)platform,
                              .type = kind,
                              .units = (cl_uint)strtoul(fields[2], NULL, 10),
                              .width = (cl_uint)strtoul(fields[3], NULL, 10),
                              .doubles = fields[4][0] == '1' ? CL_FP_FMA | CL_FP_INF_NAN : 0};
    snprintf(device->name, sizeof device->name, "%s", fields[0]);
    platform->count++;
}

static cl_int platform_ids(cl_uint room, cl_platform_id *to, cl_uint *count)
{
    char script[4096], *rest = script;
    const char *setting = getenv("FLOPKIT_PLATFORMS");
    snprintf(script, sizeof script, "%s", setting ? setting : "");
    for (platform_count = 0; rest && platform_count < MOST; platform_count++) {
        struct platform *platform = &platforms[platform_count];
        *platform = (struct platform){.dispatch = &dispatch};
        for (char *devices = strsep(&rest, "/"); devices && platform->count < MOST;)
            add_device(platform, strsep(&devices, ";"));
        if (to && platform_count < room)
            to[platform_count] = (cl_platform_id)platform;
    }
    if (count)
        *count = platform_count;
    return CL_SUCCESS;
}

/* The one function that a loader looks up by name. */
void *find_function(const char *name) __asm__("clGetExtensionFunctionAddress");
void *find_function(const char *name)
{
    if (strcmp(name, "clIcdGetPlatformIDsKHR") == 0)
        return (void *)platform_ids;
    return strcmp(name, "clGetPlatformInfo") == 0 ? (void *)platform_info : NULL;
}
