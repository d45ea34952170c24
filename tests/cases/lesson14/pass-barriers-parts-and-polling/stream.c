/* One out-of-order queue, with barriers between its stages, and sub-buffers of one buffer. */
#include <flopkit/lesson/renderer.h>
#include <stdlib.h>

struct renderer {
    fk_cl_job job;
    cl_command_queue second;
};

struct renderer *render_open(cl_device_id device, const char *source)
{
    struct renderer *r = calloc(1, sizeof *r);
    fk_cl_job_open(&r->job, device, source, NULL, "mandelbrot", NULL);
    r->second = clCreateCommandQueue(r->job.context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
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
    const size_t stride = (bytes + 4095) / 4096 * 4096;
    fk_cl_job_reserve(&r->job, 2 * stride);
    cl_mem parts[2];
    for (int i = 0; i < 2; i++)
        parts[i] = clCreateSubBuffer(r->job.buffer, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                     &(cl_buffer_region){i * stride, bytes}, NULL);
    for (int i = 0; i <= frames; i++) {
        if (i < frames)
            draw(r, r->second, parts[i % 2], &scenes[i], NULL, NULL);
        if (i > 0)
            clEnqueueReadBuffer(r->second, parts[(i - 1) % 2], CL_FALSE, 0, bytes,
                                counts + (i - 1) * pixels, 0, NULL, NULL);
        clEnqueueBarrierWithWaitList(r->second, 0, NULL, NULL);
    }
    cl_event all;
    clEnqueueMarkerWithWaitList(r->second, 0, NULL, &all);
    for (cl_int state = CL_QUEUED; state > CL_COMPLETE;) {
        clFlush(r->second);
        clGetEventInfo(all, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    }
    clReleaseEvent(all);
    clReleaseMemObject(parts[0]);
    clReleaseMemObject(parts[1]);
    return CL_SUCCESS;
}

void render_close(struct renderer *r)
{
    clReleaseCommandQueue(r->second);
    fk_cl_job_close(&r->job);
    free(r);
}
