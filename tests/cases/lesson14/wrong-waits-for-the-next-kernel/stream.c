/* A copy is taken to have ended once the next kernel, in the other queue, has. */
#include <flopkit/lesson/renderer.h>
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

cl_int render_frames(struct renderer *r, const fk_scene *scenes, int frames, uint32_t *counts)
{
    const size_t pixels = fk_scene_pixels(scenes), bytes = pixels * sizeof *counts;
    cl_mem buffers[8];
    cl_event drawn[8];
    uint32_t *staged = calloc(frames, bytes);
    for (int i = 0; i < frames; i++) {
        buffers[i] = clCreateBuffer(r->job.context, CL_MEM_WRITE_ONLY, bytes, NULL, NULL);
        draw(r, r->job.queue, buffers[i], &scenes[i], NULL, &drawn[i]);
        clEnqueueReadBuffer(r->second, buffers[i], CL_FALSE, 0, bytes, staged + i * pixels, 1,
                            &drawn[i], NULL);
        clFlush(r->second);
    }
    for (int i = 0; i < frames; i++) {
        if (i + 1 < frames)
            clWaitForEvents(1, &drawn[i + 1]);
        else
            clFinish(r->second);
        memcpy(counts + i * pixels, staged + i * pixels, bytes);
        clReleaseEvent(drawn[i]);
        clReleaseMemObject(buffers[i]);
    }
    free(staged);
    return CL_SUCCESS;
}

void render_close(struct renderer *r)
{
    clReleaseCommandQueue(r->second);
    fk_cl_job_close(&r->job);
    free(r);
}
