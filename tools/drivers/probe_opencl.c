/* The probe of OpenCL lessons: it finds devices and runs their yardsticks. Each measurement
 * answers with a rate in values[0], which stays 0 if it fails. */
#include "drivers/opencl_setup.h"
#include "drivers/time_share.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char source[] = {
#include "probe_opencl.cl.inc"
};

static struct {
    fk_cl_device devices[MAX_DEVICES]; /* the first is the chosen one */
    fk_cl_job jobs[MAX_DEVICES], spinner;
    double gflops[MAX_DEVICES]; /* as last measured */
    int count;
    fk_cl_meter *meter;
} probe;

void fk_driver_open(const char *device, struct reply *reply)
{
    probe.count = getenv("FLOPKIT_ALL_DEVICES") ? fk_setup_all_devices(probe.devices, reply)
                                                : fk_setup_device(device, probe.devices, reply);
}

static fk_cl_job *prepared(fk_cl_job *job, int device, const char *kernel, size_t bytes)
{
    const bool ready =
        job->kernel || fk_cl_job_open(job, probe.devices[device].id, source, NULL, kernel, NULL);
    return ready && fk_cl_job_reserve(job, bytes) == CL_SUCCESS ? job : NULL;
}

static fk_scene scene_of(const double *in)
{
    return (fk_scene){(int)in[0], (int)in[1], (uint32_t)in[2], in[3], in[4], in[5]};
}

/* One frame with the plain kernel and a blocking read: GFLOPS, and the seconds of each part. */
static void draw_plain(int device, const fk_scene *scene, uint32_t *counts, double *results)
{
    const size_t pixels = fk_scene_pixels(scene), bytes = pixels * sizeof *counts;
    const size_t group[] = {64, 1},
                 global[] = {((size_t)scene->width + 63) / 64 * 64, (size_t)scene->height};
    fk_cl_job *job = prepared(&probe.jobs[device], device, "plain", bytes);
    cl_event kernel;
    const double start = fk_seconds();
    if (!job || fk_cl_set_scene(job->kernel, job->buffer, scene) ||
        clEnqueueNDRangeKernel(job->queue, job->kernel, 2, NULL, global, group, 0, NULL, &kernel))
        return;
    if (!clEnqueueReadBuffer(job->queue, job->buffer, CL_TRUE, 0, bytes, counts, 0, NULL, NULL)) {
        const double seconds = fk_seconds() - start;
        results[0] =
            fk_gflops((double)fk_iterations(counts, pixels) * FK_FLOPS_PER_ITERATION, seconds);
        results[1] = fk_cl_event_seconds(kernel);
        results[2] = seconds - results[1];
    }
    clReleaseEvent(kernel);
}

static void measure_blocking(const double *in, void *payload, struct reply *reply)
{
    const fk_scene scene = scene_of(in);
    draw_plain(0, &scene, payload, reply->values);
}

/* Each device draws the area at a resolution that takes it about 15 ms. CPU devices share their
 * cores, so only the fastest of them counts. */
static void measure_devices(const double *in, void *payload, struct reply *reply)
{
    double gpus = 0, cpus = 0;
    for (int i = 0; i < probe.count; i++) {
        fk_scene scene = scene_of(in);
        const double flops =
            (double)fk_scene_pixels(&scene) * scene.max_iter * FK_FLOPS_PER_ITERATION;
        const double thinning = fmax(1, sqrt(flops / (2.5e7 * fmax(probe.gflops[i], 1))));
        const int width = 64 * (int)ceil(scene.width / thinning / 64);
        scene.step *= (double)scene.width / width;
        scene.height = (int)ceil((double)scene.height * width / scene.width);
        scene.width = width;
        double results[3] = {0};
        draw_plain(i, &scene, payload, results);
        probe.gflops[i] = results[0];
        if (strcmp(probe.devices[i].kind, "gpu") == 0)
            gpus += results[0];
        else
            cpus = fmax(cpus, results[0]);
    }
    reply->values[0] = gpus + cpus;
}

/* GB a second for a histogram of the payload's counts, each below 256. */
static void measure_global_atomics(const double *in, void *payload, struct reply *reply)
{
    const size_t pixels = (size_t)in[0], bytes = pixels * sizeof(cl_uint);
    fk_cl_job *job = prepared(&probe.jobs[0], 0, "global_atomics", bytes + 256 * sizeof(cl_uint));
    cl_event event;
    if (!job ||
        clEnqueueWriteBuffer(job->queue, job->buffer, CL_TRUE, 0, bytes, payload, 0, NULL, NULL) ||
        clSetKernelArg(job->kernel, 0, sizeof(cl_mem), &job->buffer) ||
        clEnqueueNDRangeKernel(job->queue, job->kernel, 1, NULL, &pixels, NULL, 0, NULL, &event))
        return;
    clWaitForEvents(1, &event);
    reply->values[0] = (double)bytes / fk_cl_event_seconds(event) / 1e9;
    clReleaseEvent(event);
}

static double spin(int steps)
{
    const cl_float half = 0.5f;
    fk_cl_job *job = prepared(&probe.spinner, 0, "spin", sizeof half);
    const size_t one = 1;
    cl_event event;
    if (!job || clSetKernelArg(job->kernel, 0, sizeof(cl_mem), &job->buffer) ||
        clSetKernelArg(job->kernel, 1, sizeof half, &half) ||
        clSetKernelArg(job->kernel, 2, sizeof steps, &steps) ||
        clEnqueueNDRangeKernel(job->queue, job->kernel, 1, NULL, &one, &one, 0, NULL, &event))
        return NAN;
    const double seconds = clWaitForEvents(1, &event) ? NAN : fk_cl_event_seconds(event);
    clReleaseEvent(event);
    return seconds;
}

static void list_all(struct reply *reply)
{
    fk_cl_device all[MAX_DEVICES];
    const int count = fk_cl_devices(all, MAX_DEVICES);
    for (int i = 0; i < count; i++)
        fk_setup_list(all[i].id, reply);
}

void fk_driver_call(const struct request *request, void *payload, struct reply *reply)
{
    const bool peak = strcmp(request->text, "peak") == 0;
    if (strcmp(request->text, "list") == 0)
        list_all(reply);
    else if (strcmp(request->text, "team") == 0)
        for (int i = 0; i < probe.count; i++)
            fk_setup_list(probe.devices[i].id, reply);
    else if (strcmp(request->text, "blocking") == 0)
        measure_blocking(request->values, payload, reply);
    else if (strcmp(request->text, "devices") == 0)
        measure_devices(request->values, payload, reply);
    else if (strcmp(request->text, "global atomics") == 0)
        measure_global_atomics(request->values, payload, reply);
    else if (strcmp(request->text, "time share") == 0)
        reply->values[0] = fk_time_share(spin);
    else if (probe.meter || (probe.meter = fk_cl_meter_open(probe.devices[0].id, NULL)))
        reply->values[0] =
            peak ? fk_cl_peak_gflops(probe.meter, NULL) : fk_cl_bandwidth_gbs(probe.meter, NULL);
}
