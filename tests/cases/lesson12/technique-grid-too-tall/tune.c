/* Lesson 12, the host's side. README.md has the task. From here on the library does the set-up. */
#include <flopkit/lesson/renderer.h>
#include <stdio.h>
#include <stdlib.h>

#define LANES 8
#define ROWS 4

struct renderer {
    fk_cl_job job;
};

struct renderer *render_open(cl_device_id device, const char *source)
{
    char options[32];
    snprintf(options, sizeof options, "-DROWS=%d", ROWS);
    struct renderer *r = malloc(sizeof *r);
    if (r && fk_cl_job_open(&r->job, device, source, options, "mandelbrot", NULL))
        return r;
    free(r);
    return NULL;
}

cl_int render_frame(struct renderer *r, const fk_scene *scene, uint32_t *counts)
{
    fk_cl_job *job = &r->job;
    const size_t bytes = fk_scene_pixels(scene) * sizeof *counts;
    const size_t global[] = {((size_t)scene->width + LANES - 1) / LANES,
                             (size_t)scene->height};
    const size_t group[] = {1, 1};
    cl_int status = fk_cl_job_reserve(job, bytes);
    if (status == CL_SUCCESS)
        status = fk_cl_set_scene(job->kernel, job->buffer, scene);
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
