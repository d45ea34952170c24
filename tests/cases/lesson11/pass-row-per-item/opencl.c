/* Lesson 11, the host's side. */
#include <flopkit/lesson/renderer.h>
#include <stdlib.h>
#include <string.h>

struct renderer {
    cl_context context;
    cl_command_queue queue;
    cl_program program;
    cl_kernel kernel;
};

struct renderer *render_open(cl_device_id device, const char *source)
{
    struct renderer *r = calloc(1, sizeof *r);
    if (!r)
        return NULL;
    cl_int status;
    r->context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    if (status == CL_SUCCESS)
        r->queue = clCreateCommandQueue(r->context, device, 0, &status);
    if (status == CL_SUCCESS)
        r->program = clCreateProgramWithSource(r->context, 1, &source, NULL, &status);
    if (status == CL_SUCCESS)
        status = clBuildProgram(r->program, 1, &device, "", NULL, NULL);
    if (status == CL_SUCCESS)
        r->kernel = clCreateKernel(r->program, "mandelbrot", &status);
    if (status == CL_SUCCESS)
        return r;
    render_close(r);
    return NULL;
}

cl_int render_frame(struct renderer *r, const fk_scene *scene, uint32_t *counts)
{
    const size_t bytes = fk_scene_pixels(scene) * sizeof *counts;
    const cl_float x0 = (cl_float)scene->x0, y0 = (cl_float)scene->y0, step = (cl_float)scene->step;
    cl_int status;
    cl_mem buffer = clCreateBuffer(r->context, CL_MEM_WRITE_ONLY, bytes, NULL, &status);
    if (status != CL_SUCCESS)
        return status;
    clSetKernelArg(r->kernel, 0, sizeof buffer, &buffer);
    clSetKernelArg(r->kernel, 1, sizeof(cl_int), &scene->width);
    clSetKernelArg(r->kernel, 2, sizeof(cl_int), &scene->height);
    clSetKernelArg(r->kernel, 3, sizeof(cl_uint), &scene->max_iter);
    clSetKernelArg(r->kernel, 4, sizeof x0, &x0);
    clSetKernelArg(r->kernel, 5, sizeof y0, &y0);
    clSetKernelArg(r->kernel, 6, sizeof step, &step);
    const size_t group = 4, global = ((size_t)scene->height + group - 1) / group * group;
    status = clEnqueueNDRangeKernel(r->queue, r->kernel, 1, NULL, &global, &group, 0, NULL, NULL);
    if (status == CL_SUCCESS)
        status = clEnqueueReadBuffer(r->queue, buffer, CL_TRUE, 0, bytes, counts, 0, NULL, NULL);
    clReleaseMemObject(buffer);
    return status;
}

void render_close(struct renderer *r)
{
    if (r->kernel)
        clReleaseKernel(r->kernel);
    if (r->program)
        clReleaseProgram(r->program);
    if (r->queue)
        clReleaseCommandQueue(r->queue);
    if (r->context)
        clReleaseContext(r->context);
    free(r);
}
