/* Frames are mapped in a second queue, and a callback says when each is there. */
#include <flopkit/lesson/renderer.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>

struct renderer {
    fk_cl_job job;
    cl_command_queue second;
};

struct renderer *render_open(cl_device_id device, const char *source)
{
    struct renderer *r = calloc(1, sizeof *r);
    fk_cl_job_open(&r->job, device, source, NULL, "mandelbrot", NULL);
    r->second = clCreateCommandQueue(r->job.context, device, 0, NULL);
    return r;
}

static void draw(struct renderer *r, cl_command_queue queue, cl_mem to, const fk_scene *scene,
                 const cl_event *after, cl_event *drawn)
{
    const size_t global[] = {scene->width, scene->height};
    fk_cl_set_scene(r->job.kernel, to, scene);
    clEnqueueNDRangeKernel(queue, r->job.kernel, 2, NULL, global, NULL, after != NULL, after, drawn);
    clFlush(queue);
}

static void post(cl_event event, cl_int state, void *semaphore)
{
    (void)event;
    (void)state;
    sem_post(semaphore);
}

cl_int render_frames(struct renderer *r, const fk_scene *scenes, int frames, uint32_t *counts)
{
    const size_t pixels = fk_scene_pixels(scenes), bytes = pixels * sizeof *counts;
    cl_mem buffers[8];
    cl_event mapped[8];
    void *on_host[8];
    static sem_t arrived[8];
    for (int i = 0; i < frames; i++) {
        cl_event drawn;
        buffers[i] = clCreateBuffer(r->job.context, CL_MEM_ALLOC_HOST_PTR, bytes, NULL, NULL);
        draw(r, r->job.queue, buffers[i], &scenes[i], NULL, &drawn);
        on_host[i] = clEnqueueMapBuffer(r->second, buffers[i], CL_FALSE, CL_MAP_READ, 0, bytes, 1,
                                        &drawn, &mapped[i], NULL);
        clReleaseEvent(drawn);
        sem_init(&arrived[i], 0, 0);
        clSetEventCallback(mapped[i], CL_COMPLETE, post, &arrived[i]);
    }
    clFlush(r->second);
    for (int i = 0; i < frames; i++) {
        while (sem_wait(&arrived[i]) != 0)
            continue;
        memcpy(counts + i * pixels, on_host[i], bytes);
        clEnqueueUnmapMemObject(r->second, buffers[i], on_host[i], 0, NULL, NULL);
        clReleaseEvent(mapped[i]);
        clReleaseMemObject(buffers[i]);
    }
    clFinish(r->second);
    return CL_SUCCESS;
}

void render_close(struct renderer *r)
{
    clReleaseCommandQueue(r->second);
    fk_cl_job_close(&r->job);
    free(r);
}
