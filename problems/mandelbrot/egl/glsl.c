/* The host of the fragment shader lesson: it draws one triangle into a target of integers. */
#include "drivers/egl/egl_devices.h"
#include "drivers/egl/rounding.h"
#include "mandelbrot/draw.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char vertex_source[] = {
#include "problems/mandelbrot/egl/glsl.vert.inc"
};

enum { MOST_ROUNDED_PIXELS = 1 << 14 };

static struct {
    GLuint program;
    /* The same shader with its mediump values rounded, and with none rounded. Both may be 0. */
    GLuint rounded, unrounded;
    int width, height; /* of the target */
} gl;

/* Compilers begin a line with "0:12(5)" or "0(12)", since they know nothing of files. */
static void name_the_file(char *log, char *named, size_t room)
{
    size_t used = 0;
    for (char *line; (line = strsep(&log, "\n")) && used < room;) {
        line += strncmp(line, "ERROR: ", 7) == 0 ? 7 : 0;
        if (line[0] == '0' && (line[1] == ':' || line[1] == '(') &&
            isdigit((unsigned char)line[2])) {
            const long number = strtol(line + 2, &line, 10);
            line += strcspn(line, ":");
            used += (size_t)snprintf(named + used, room - used, "%s:%ld%s\n", fk_lesson_source_name,
                                     number, line);
        } else {
            used += (size_t)snprintf(named + used, room - used, "%s\n", line);
        }
    }
}

static bool refuse(char *log, struct reply *reply)
{
    name_the_file(log, reply->log, sizeof reply->log);
    return fk_driver_fail(reply, OUTCOME_BUILD_ERROR, "%s does not build.", fk_lesson_source_name);
}

static bool attach(GLuint program, GLenum stage, const char *source, struct reply *reply)
{
    char log[sizeof reply->log] = "";
    GLint compiled = 0;
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    glAttachShader(program, shader);
    return compiled || refuse(log, reply);
}

/* Returns 0 if it does not build. */
static GLuint build(const char *source, struct reply *reply)
{
    const GLuint program = glCreateProgram();
    if (!attach(program, GL_VERTEX_SHADER, vertex_source, reply) ||
        !attach(program, GL_FRAGMENT_SHADER, source, reply))
        return 0;
    char log[sizeof reply->log] = "";
    GLint linked = 0;
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    return linked || refuse(log, reply) ? program : 0;
}

static GLuint build_times_one(const char *precision)
{
    static struct reply dropped; /* that it does not build is no fault of the student's */
    char *source = fk_shader_times_one(fk_lesson_source, precision);
    const GLuint program = build(source, &dropped);
    free(source);
    return program;
}

void fk_driver_open(const char *device, struct reply *reply)
{
    const int chosen = fk_listed_choose(device, reply);
    if (chosen < 0)
        return;
    fk_egl_use(chosen);
    const double start = fk_seconds();
    if (!(gl.program = build(fk_lesson_source, reply)))
        return;
    fk_listed_note(EVENT_BUILD, start, fk_seconds(), 0);
    if (getenv("FLOPKIT_ROUNDING") && (gl.unrounded = build_times_one("highp")))
        gl.rounded = build_times_one("lowp");

    GLuint frame, target;
    glGenFramebuffers(1, &frame);
    glBindFramebuffer(GL_FRAMEBUFFER, frame);
    glGenRenderbuffers(1, &target);
    glBindRenderbuffer(GL_RENDERBUFFER, target);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, target);
}

/* A pixel that the shader discards keeps the judge's mark for "unwritten". */
static void prepare(GLuint program, const fk_scene *scene)
{
    glUseProgram(program);
    if (scene->width != gl.width || scene->height != gl.height) {
        gl.width = scene->width;
        gl.height = scene->height;
        glRenderbufferStorage(GL_RENDERBUFFER, GL_R32UI, gl.width, gl.height);
        glViewport(0, 0, gl.width, gl.height);
    }
    glClearBufferuiv(GL_COLOR, 0, (const GLuint[4]){FK_POISON});
    glUniform2f(glGetUniformLocation(program, "origin"), (float)scene->x0, (float)scene->y0);
    glUniform1f(glGetUniformLocation(program, "spacing"), (float)scene->step);
    glUniform1ui(glGetUniformLocation(program, "max_iter"), scene->max_iter);
    glUniform1f(glGetUniformLocation(program, ROUNDING_UNIFORM), 1);
    glFinish();
}

/* OpenGL ES promises only to read all four channels. Most drivers can read one. */
static void read_back(uint32_t *counts)
{
    static GLuint line[FK_MAX_SIDE][4];
    GLint format = 0;
    glGetIntegerv(GL_IMPLEMENTATION_COLOR_READ_FORMAT, &format);
    if (format == GL_RED_INTEGER) {
        glReadPixels(0, 0, gl.width, gl.height, GL_RED_INTEGER, GL_UNSIGNED_INT, counts);
        return;
    }
    for (int row = 0; row < gl.height; row++) {
        glReadPixels(0, row, gl.width, 1, GL_RGBA_INTEGER, GL_UNSIGNED_INT, line);
        for (int col = 0; col < gl.width; col++)
            *counts++ = line[col][0];
    }
}

static void note_rounding(const fk_scene *scene, const uint32_t *rounded, struct reply *reply)
{
    static uint32_t counts[MOST_ROUNDED_PIXELS];
    prepare(gl.unrounded, scene);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    read_back(counts);
    if (memcmp(counts, rounded, fk_scene_pixels(scene) * sizeof *counts) != 0)
        snprintf(reply->clue, sizeof reply->clue,
                 "A float in your shader is mediump or lowp, and the picture changes when that is "
                 "rounded to 11 bits, as it may be on a phone. Every uniform, variable, parameter "
                 "and returned value that c or z passes through has to be highp.");
}

void fk_driver_draw(const fk_scene *scenes, int frames, uint32_t *counts, struct reply *reply)
{
    (void)frames;
    const double pixels = (double)fk_scene_pixels(scenes);
    const bool rounds = gl.rounded && pixels <= (double)MOST_ROUNDED_PIXELS;
    prepare(rounds ? gl.rounded : gl.program, scenes);
    const double start = fk_seconds();
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glFinish();
    const double drawn = fk_seconds();
    read_back(counts);
    fk_listed_note(EVENT_KERNEL, start, drawn, pixels);
    fk_listed_note(EVENT_TRANSFER, drawn, fk_seconds(), pixels * sizeof *counts);
    if (rounds)
        note_rounding(scenes, counts, reply);
    const GLenum error = glGetError();
    if (error != GL_NO_ERROR)
        fk_driver_fail(reply, OUTCOME_FAILED, "OpenGL reports error 0x%x: %s.", error,
                       error == GL_INVALID_OPERATION
                           ? "the uniforms and the output must keep the starter's types"
                           : "the picture may be too large for this device");
}
