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
    size_t bytes;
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

static void drop_slots(struct renderer *r)
{
    for (struct slot *s = r->slots; s < r->slots + SLOTS; s++) {
        if (s->host)
            clEnqueueUnmapMemObject(r->copies, s->pinned, s->host, 0, NULL, NULL);
        clFinish(r->copies);
        if (s->pinned)
            clReleaseMemObject(s->pinned);
        if (s->device)
            clReleaseMemObject(s->device);
        *s = (struct slot){0};
    }
    r->bytes = 0;
}

static cl_int prepare(struct renderer *r, struct slot *s)
{
    cl_int e = CL_SUCCESS;
    if (s->host)
        return e;
    s->device = clCreateBuffer(r->job.context, CL_MEM_WRITE_ONLY, r->bytes, NULL, &e);
    if (!e)
        s->pinned = clCreateBuffer(r->job.context, CL_MEM_ALLOC_HOST_PTR, r->bytes, NULL, &e);
    if (!e)
        s->host = clEnqueueMapBuffer(r->copies, s->pinned, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                     r->bytes, 0, NULL, NULL, &e);
    return e;
}

static cl_int start(struct renderer *r, struct slot *s, const fk_scene *scene)
{
    const size_t group[] = {8, 8};
    const size_t global[] = {(scene->width + 7u) / 8 * 8, (scene->height + 7u) / 8 * 8};
    cl_event drawn;
    cl_int e = prepare(r, s);
    if (!e)
        e = fk_cl_set_scene(r->job.kernel, s->device, scene);
    if (!e)
        e = clEnqueueNDRangeKernel(r->job.queue, r->job.kernel, 2, NULL, global, group, 0, NULL, &drawn);
    if (e)
        return e;
    clFlush(r->job.queue);
    e = clEnqueueReadBuffer(r->copies, s->device, CL_FALSE, 0, fk_scene_pixels(scene) * sizeof(uint32_t),
                            s->host, 1, &drawn, &s->copied);
    clFlush(r->copies);
    clReleaseEvent(drawn);
    return e;
}

static cl_int collect(struct renderer *r, size_t frame, uint32_t *counts, size_t pixels)
{
    struct slot *s = &r->slots[frame % SLOTS];
    cl_int e = clWaitForEvents(1, &s->copied);
    clReleaseEvent(s->copied);
    hand_over(counts + frame * pixels, s->host, pixels);
    return e;
}

cl_int render_frames(struct renderer *r, const fk_scene *scenes, int frames, uint32_t *counts)
{
    const size_t pixels = fk_scene_pixels(scenes), bytes = pixels * sizeof *counts;
    if (bytes > r->bytes) {
        drop_slots(r);
        r->bytes = bytes;
    }
    cl_int e = CL_SUCCESS;
    const size_t total = frames;
    for (size_t i = 0; i < total && !e; i++) {
        e = start(r, &r->slots[i % SLOTS], &scenes[i]);
        if (!e && i >= SLOTS - 1)
            e = collect(r, i - (SLOTS - 1), counts, pixels);
    }
    for (size_t i = total - (SLOTS - 1); i < total && !e; i++)
        e = collect(r, i, counts, pixels);
    clFinish(r->copies);
    return e;
}

void render_close(struct renderer *r)
{
    drop_slots(r);
    clReleaseCommandQueue(r->copies);
    fk_cl_job_close(&r->job);
    free(r);
}
