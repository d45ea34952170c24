/* Lesson 14, the host's side. */
#include <flopkit/lesson/renderer.h>
#include <stdlib.h>
#include <string.h>

enum { SLOTS = 3 };

struct renderer {
    fk_cl_job job;
    cl_command_queue second;
    cl_mem on_device[SLOTS], pinned[SLOTS];
    uint32_t *on_host[SLOTS];
    size_t bytes;
};

struct renderer *render_open(cl_device_id device, const char *source)
{
    struct renderer *r = calloc(1, sizeof *r);
    if (r && fk_cl_job_open(&r->job, device, source, NULL, "mandelbrot", NULL)) {
        r->second = clCreateCommandQueue(r->job.context, device, 0, NULL);
        if (r->second)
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

static void drop_memory(struct renderer *r)
{
    for (int s = 0; s < SLOTS; s++) {
        if (r->on_host[s])
            clEnqueueUnmapMemObject(r->job.queue, r->pinned[s], r->on_host[s], 0, NULL, NULL);
        clFinish(r->job.queue);
        if (r->pinned[s])
            clReleaseMemObject(r->pinned[s]);
        r->pinned[s] = NULL;
        r->on_host[s] = NULL;
    }
    for (int s = 0; s < SLOTS; s++) {
        if (r->on_device[s])
            clReleaseMemObject(r->on_device[s]);
        r->on_device[s] = NULL;
    }
    r->bytes = 0;
}

static cl_int reserve(struct renderer *r, size_t bytes)
{
    cl_int status = CL_SUCCESS;
    if (bytes <= r->bytes)
        return status;
    drop_memory(r);
    for (int s = 0; s < SLOTS && status == CL_SUCCESS; s++)
        r->on_device[s] = clCreateBuffer(r->job.context, CL_MEM_WRITE_ONLY, bytes, NULL, &status);
    for (int s = 0; s < SLOTS && status == CL_SUCCESS; s++) {
        r->pinned[s] = clCreateBuffer(r->job.context, CL_MEM_ALLOC_HOST_PTR, bytes, NULL, &status);
        if (status == CL_SUCCESS)
            r->on_host[s] = clEnqueueMapBuffer(r->job.queue, r->pinned[s], CL_TRUE,
                                               CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0, NULL, NULL,
                                               &status);
    }
    if (status == CL_SUCCESS)
        r->bytes = bytes;
    return status;
}

cl_int render_frames(struct renderer *r, const fk_scene *scenes, int frames, uint32_t *counts)
{
    fk_cl_job *job = &r->job;
    const size_t pixels = fk_scene_pixels(scenes), bytes = pixels * sizeof *counts;
    const size_t group[] = {8, 8};
    const size_t global[] = {((size_t)scenes->width + 7) / 8 * 8,
                             ((size_t)scenes->height + 7) / 8 * 8};
    cl_int status = reserve(r, bytes);
    if (status != CL_SUCCESS)
        return status;
    cl_event copied[SLOTS] = {0};
    for (int i = 0; i < frames; i++) {
        const int s = i % SLOTS;
        if (i >= SLOTS) {
            clWaitForEvents(1, &copied[s]);
            clReleaseEvent(copied[s]);
            hand_over(counts + (i - SLOTS) * pixels, r->on_host[s], pixels);
        }
        cl_event drawn;
        fk_cl_set_scene(job->kernel, r->on_device[s], &scenes[i]);
        status =
            clEnqueueNDRangeKernel(job->queue, job->kernel, 2, NULL, global, group, 0, NULL, &drawn);
        if (status != CL_SUCCESS)
            return status;
        status = clEnqueueReadBuffer(r->second, r->on_device[s], CL_FALSE, 0, bytes, r->on_host[s],
                                     1, &drawn, &copied[s]);
        clReleaseEvent(drawn);
        if (status != CL_SUCCESS)
            return status;
        clFlush(job->queue);
        clFlush(r->second);
    }
    for (int i = frames - SLOTS; i < frames; i++) {
        const int s = i % SLOTS;
        clWaitForEvents(1, &copied[s]);
        clReleaseEvent(copied[s]);
        hand_over(counts + i * pixels, r->on_host[s], pixels);
    }
    return status;
}

void render_close(struct renderer *r)
{
    drop_memory(r);
    clReleaseCommandQueue(r->second);
    fk_cl_job_close(&r->job);
    free(r);
}
