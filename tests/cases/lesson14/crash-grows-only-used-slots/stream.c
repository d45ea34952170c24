/* Lesson 14, the host's side. README.md has the task. */
#include <flopkit/lesson/renderer.h>
#include <stdlib.h>
#include <string.h>

enum { SLOTS = 3 };

struct slot {
    cl_mem device, pinned;
    uint32_t *host;
    cl_event copied;
};

struct renderer {
    fk_cl_job job;
    cl_command_queue copies;
    struct slot slots[SLOTS];
    size_t capacity;
};

struct renderer *render_open(cl_device_id device, const char *source)
{
    struct renderer *r = calloc(1, sizeof *r);
    if (r && fk_cl_job_open(&r->job, device, source, NULL, "mandelbrot", NULL)) {
        r->copies = clCreateCommandQueue(r->job.context, device, 0, NULL);
        if (r->copies)
            return r;
        fk_cl_job_close(&r->job);
    }
    free(r);
    return NULL;
}

/* For the last step, from pinned memory to `counts`. One core copies more slowly than the
 * bus delivers, so several share the work. */
void hand_over(uint32_t *to, const uint32_t *from, size_t pixels)
{
    enum { PARTS = 4 };
#pragma omp parallel for num_threads(PARTS)
    for (size_t part = 0; part < PARTS; part++) {
        const size_t first = pixels * part / PARTS, end = pixels * (part + 1) / PARTS;
        memcpy(to + first, from + first, (end - first) * sizeof *to);
    }
}

static void drop(struct renderer *r, struct slot *s)
{
    if (s->host) {
        clEnqueueUnmapMemObject(r->copies, s->pinned, s->host, 0, NULL, NULL);
        clFinish(r->copies);
    }
    if (s->pinned)
        clReleaseMemObject(s->pinned);
    if (s->device)
        clReleaseMemObject(s->device);
    memset(s, 0, sizeof *s);
}

static cl_int make(struct renderer *r, struct slot *s, size_t bytes)
{
    cl_int e;
    drop(r, s);
    s->device = clCreateBuffer(r->job.context, CL_MEM_WRITE_ONLY, bytes, NULL, &e);
    if (!e)
        s->pinned = clCreateBuffer(r->job.context, CL_MEM_ALLOC_HOST_PTR, bytes, NULL, &e);
    if (!e)
        s->host = clEnqueueMapBuffer(r->copies, s->pinned, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                     bytes, 0, NULL, NULL, &e);
    return e;
}

static cl_int start(struct renderer *r, struct slot *s, const fk_scene *scene, size_t bytes)
{
    const size_t group[] = {8, 16};
    const size_t global[] = {((size_t)scene->width + 7) / 8 * 8,
                             ((size_t)scene->height + 15) / 16 * 16};
    cl_event drawn;
    cl_int e = fk_cl_set_scene(r->job.kernel, s->device, scene);
    if (!e)
        e = clEnqueueNDRangeKernel(r->job.queue, r->job.kernel, 2, NULL, global, group, 0, NULL,
                                   &drawn);
    if (e)
        return e;
    clFlush(r->job.queue);
    e = clEnqueueReadBuffer(r->copies, s->device, CL_FALSE, 0, bytes, s->host, 1, &drawn,
                            &s->copied);
    clFlush(r->copies);
    clReleaseEvent(drawn);
    return e;
}

static cl_int finish(struct slot *s, uint32_t *to, size_t pixels)
{
    const cl_int e = clWaitForEvents(1, &s->copied);
    clReleaseEvent(s->copied);
    hand_over(to, s->host, pixels);
    return e;
}

cl_int render_frames(struct renderer *r, const fk_scene *scenes, int frames, uint32_t *counts)
{
    const size_t pixels = fk_scene_pixels(scenes), bytes = pixels * sizeof *counts;
    cl_int e = CL_SUCCESS;
    if (bytes > r->capacity) {
        for (int i = 0; i < SLOTS && !e; i++)
            if (i < frames || !r->slots[i].host)
                e = make(r, &r->slots[i], bytes);
        r->capacity = e ? 0 : bytes;
    }
    int started = 0;
    for (int done = 0; done < frames && !e; done++) {
        for (; started < frames && started < done + SLOTS && !e; started++)
            e = start(r, &r->slots[started % SLOTS], &scenes[started], bytes);
        if (!e)
            e = finish(&r->slots[done % SLOTS], counts + done * pixels, pixels);
    }
    return e;
}

void render_close(struct renderer *r)
{
    for (int i = 0; i < SLOTS; i++)
        drop(r, &r->slots[i]);
    clReleaseCommandQueue(r->copies);
    fk_cl_job_close(&r->job);
    free(r);
}
