/* Lesson 17, the host's side. README.md has the task. This file is built with OpenMP. */
#include <flopkit/lesson/renderer.h>
#include <flopkit/timer.h>
#include <omp.h>
#include <stdlib.h>

enum { MOST_DEVICES = 8, GROUP = 64 };

struct renderer {
    fk_cl_job jobs[MOST_DEVICES]; /* devices of different platforms can't share a context */
    int count;
    double speed[MOST_DEVICES]; /* rows a second in the last frame */
    bool measured;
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

cl_int render_frame(struct renderer *r, const fk_scene *scene, uint32_t *counts)
{
    double total = 0;
    for (int d = 0; d < r->count; d++)
        total += r->speed[d];
    int next_row = 0;
    cl_int result = CL_SUCCESS;
#pragma omp parallel num_threads(r->count)
    {
        const int me = omp_get_thread_num();
        const double share = r->measured ? r->speed[me] / total : 0.05;
        int drawn = 0;
        double busy = 0;
        for (;;) {
            int first, rows = 0;
#pragma omp critical
            {
                first = next_row;
                const int left = scene->height - first;
                if (left != 0) {
                    double wish = 0.4 * share * left;
                    if (wish < 1)
                        wish = 1;
                    if (wish > left)
                        wish = left;
                    rows = (int)wish;
                    next_row += rows;
                }
            }
            if (rows == 0)
                break;
            fk_scene band = *scene;
            band.y0 += first * scene->step;
            band.height = rows;
            const double start = fk_seconds();
            const cl_int status = draw(&r->jobs[me], &band, counts + (size_t)first * scene->width);
            busy += fk_seconds() - start;
            drawn += rows;
            if (status != CL_SUCCESS) {
#pragma omp critical
                result = status;
                break;
            }
        }
        r->speed[me] = drawn / busy;
    }
    r->measured = true;
    return result;
}

void render_close(struct renderer *r)
{
    for (int i = 0; i < r->count; i++)
        fk_cl_job_close(&r->jobs[i]);
    free(r);
}
