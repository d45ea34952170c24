/* The yardsticks that draw on an OpenCL device. */
#include "drivers/opencl/probe.h"

#include "mandelbrot/case.h"

#include <math.h>

static const char source[] = {
#include "problems/mandelbrot/opencl/probe.cl.inc"
};

static fk_cl_job jobs[MAX_DEVICES];

/* One frame with the plain kernel and a blocking read: GFLOPS, and the seconds of each part. */
static void draw_plain(const fk_cl_device *devices, int device, const fk_scene *scene,
                       uint32_t *counts, double *results)
{
    const size_t pixels = fk_scene_pixels(scene), bytes = pixels * sizeof *counts;
    const size_t group[] = {64, 1},
                 global[] = {((size_t)scene->width + 63) / 64 * 64, (size_t)scene->height};
    fk_cl_job *job = fk_probe_job(&jobs[device], &devices[device], source, "plain", bytes);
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

static void measure_blocking(const fk_cl_device *devices, int count, const fk_case *c,
                             double *results)
{
    (void)count;
    const fk_scene scene = case_scene(c, 0);
    draw_plain(devices, 0, &scene, c->output, results);
}

/* Each device draws the area at a resolution that takes it about 15 ms. CPU devices share their
 * cores, so only the fastest of them counts, and one that stays far behind is no longer run. */
static void measure_devices(const fk_cl_device *devices, int count, const fk_case *c,
                            double *results)
{
    enum { LAPS_FOR_ALL = 3 };
    static double last_gflops[MAX_DEVICES], best_gflops[MAX_DEVICES], best_cpu;
    static int laps;
    laps++;
    double gpus = 0, cpus = 0;
    for (int i = 0; i < count; i++) {
        const bool is_gpu = strcmp(devices[i].kind, "gpu") == 0;
        if (!is_gpu && laps > LAPS_FOR_ALL && best_gflops[i] < 0.7 * best_cpu)
            continue;
        fk_scene scene = case_scene(c, 0);
        const double flops =
            (double)fk_scene_pixels(&scene) * scene.max_iter * FK_FLOPS_PER_ITERATION;
        const double thinning = fmax(1, sqrt(flops / (2.5e7 * fmax(last_gflops[i], 1))));
        const int width = 64 * (int)ceil(scene.width / thinning / 64);
        scene.step *= (double)scene.width / width;
        scene.height = (int)ceil((double)scene.height * width / scene.width);
        scene.width = width;
        double own[3] = {0};
        draw_plain(devices, i, &scene, c->output, own);
        last_gflops[i] = own[0];
        best_gflops[i] = fmax(best_gflops[i], own[0]);
        if (is_gpu)
            gpus += own[0];
        else
            cpus = fmax(cpus, own[0]);
    }
    best_cpu = fmax(best_cpu, cpus);
    results[0] = gpus + cpus;
}

static const struct probe_yardstick blocking = {"blocking", measure_blocking};
static const struct probe_yardstick all_devices = {"devices", measure_devices};
FK_REGISTER(probe_yardsticks, blocking);
FK_REGISTER(probe_yardsticks, all_devices);
