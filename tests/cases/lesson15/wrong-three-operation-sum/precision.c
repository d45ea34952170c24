/* Lesson 15, the host's side. README.md has the task. */
#include <flopkit/lesson/renderer.h>
#include <stdlib.h>

/* Each build of this file defines PRECISION as one of these. */
enum { TWO_FLOATS, HALF, RELAXED, FLOAT, DOUBLE };
static const char *const options[] = {
    [TWO_FLOATS] = "-DTWO_FLOATS",
    [HALF] = "-DHALF",
    [RELAXED] = "-cl-fast-relaxed-math",
    [FLOAT] = "",
    [DOUBLE] = "-DDOUBLE",
};

/* Two floats whose sum is as near to `value` as can be. */
static cl_float2 split(double value)
{
    const float high = (float)value;
    return (cl_float2){{high, (float)(value - high)}};
}

struct renderer {
    fk_cl_job job;
};

struct renderer *render_open(cl_device_id device, const char *source)
{
    struct renderer *r = malloc(sizeof *r);
    if (r && fk_cl_job_open(&r->job, device, source, options[PRECISION], "mandelbrot", NULL))
        return r;
    free(r);
    return NULL;
}

cl_int render_frame(struct renderer *r, const fk_scene *scene, uint32_t *counts)
{
    fk_cl_job *job = &r->job;
    const size_t bytes = fk_scene_pixels(scene) * sizeof *counts, group[] = {8, 8};
    const size_t global[] = {((size_t)scene->width + 7) / 8 * 8,
                             ((size_t)scene->height + 7) / 8 * 8};
    const cl_float2 view[] = {split(scene->x0), split(scene->y0), split(scene->step)};
    cl_int status = fk_cl_job_reserve(job, bytes);
    clSetKernelArg(job->kernel, 0, sizeof(cl_mem), &job->buffer);
    clSetKernelArg(job->kernel, 1, sizeof(cl_int), &scene->width);
    clSetKernelArg(job->kernel, 2, sizeof(cl_int), &scene->height);
    clSetKernelArg(job->kernel, 3, sizeof(cl_uint), &scene->max_iter);
    for (cl_uint i = 0; i < 3; i++)
        clSetKernelArg(job->kernel, 4 + i, sizeof *view, &view[i]);
    if (status == CL_SUCCESS)
        status =
            clEnqueueNDRangeKernel(job->queue, job->kernel, 2, NULL, global, group, 0, NULL, NULL);
    if (status == CL_SUCCESS)
        status =
            clEnqueueReadBuffer(job->queue, job->buffer, CL_TRUE, 0, bytes, counts, 0, NULL, NULL);
    return status;
}

void render_close(struct renderer *r)
{
    fk_cl_job_close(&r->job);
    free(r);
}
