/* Lesson 17, the host's side. README.md has the task. This file is built with OpenMP. */
#include <flopkit/lesson/renderer.h>
#include <flopkit/timer.h>
#include <omp.h>
#include <stdlib.h>

enum { MOST_DEVICES = 8, GROUP = 64 };

struct renderer {
    fk_cl_job jobs[MOST_DEVICES]; /* devices of different platforms can't share a context */
    int count;
};

struct renderer *render_open_all(const cl_device_id *devices, int count, const char *source)
{
    struct renderer *r = calloc(1, sizeof *r);
    for (; r && r->count < count && r->count < MOST_DEVICES; r->count++) {
        if (!fk_cl_job_open(&r->jobs[r->count], devices[r->count], source, NULL, "mandelbrot",
                            NULL)) {
            render_close(r);
            return NULL;
        }
    }
    return r;
}

/* Draws a scene on one device, and waits for it. */
static cl_int draw(fk_cl_job *job, const fk_scene *scene, uint32_t *counts)
{
    const size_t bytes = fk_scene_pixels(scene) * sizeof *counts, group[] = {GROUP, 1};
    const size_t global[] = {((size_t)scene->width + GROUP - 1) / GROUP * GROUP,
                             (size_t)scene->height};
    fk_cl_job_reserve(job, bytes);
    fk_cl_set_scene(job->kernel, job->buffer, scene);
    clEnqueueNDRangeKernel(job->queue, job->kernel, 2, NULL, global, group, 0, NULL, NULL);
    return clEnqueueReadBuffer(job->queue, job->buffer, CL_TRUE, 0, bytes, counts, 0, NULL, NULL);
}

static cl_int draw_band(fk_cl_job *job, const fk_scene *scene, int first, int rows, uint32_t *counts)
{
    fk_scene band = *scene;
    band.y0 += first * scene->step;
    band.height = rows;
    return draw(job, &band, counts + (size_t)first * scene->width);
}

enum { FIRST_BAND = 4, WORTH_SHARING = 16 };

cl_int render_frame(struct renderer *r, const fk_scene *scene, uint32_t *counts)
{
    if (scene->height < WORTH_SHARING)
        return draw(&r->jobs[0], scene, counts);

    /* Every device gets a first band, so that each is sure to take part. */
    int next = r->count * FIRST_BAND;
    cl_int result = CL_SUCCESS;
#pragma omp parallel num_threads(r->count)
    {
        const int me = omp_get_thread_num();
        int first = me * FIRST_BAND, rows = FIRST_BAND;
        while (rows > 0) {
            const cl_int status = draw_band(&r->jobs[me], scene, first, rows, counts);
#pragma omp critical
            {
                if (status != CL_SUCCESS)
                    result = status;
                const int left = scene->height - next;
                rows = left > 0 ? left / (6 * r->count) + 1 : 0;
                first = next;
                next += rows;
            }
        }
    }
    return result;
}

void render_close(struct renderer *r)
{
    for (int i = 0; i < r->count; i++)
        fk_cl_job_close(&r->jobs[i]);
    free(r);
}
