/* The Mandelbrot set: each pixel counts the steps that its orbit takes to escape. */
#include "mandelbrot/mandelbrot.h"

#include "mandelbrot/diagnose.h"
#include "mandelbrot/mistakes.h"
#include "mandelbrot/scenes.h"

#include <math.h>

enum { LEAST_TELLING = 8 }; /* wrong pixels, for another frame to be recognised in them */
enum { LARGE_BLOCK = 32 };  /* steps between escape tests */
static const double VERIFIED_ITERATIONS = 6e7; /* in each timed round */

static const fk_setting settings[] = {
    [SET_BITS] = {"bits", FK_FLOAT_BITS, 11, 64, NULL},
    [SET_VIEW] = {"view", VIEW_RIM, .choices = "rim even lopsided"},
    [SET_MAX_ITER] = {"max_iter", 250, 100, 4000, NULL},
    [SET_WORK] = {"work", 12, 1, 1e9, NULL},
    [SET_FRAMES] = {"frames", 1, 1, MAX_FRAMES, NULL},
    [SET_MOST_ITER] = {"most_iter", 0, 0, FK_MAX_ITER, NULL},
    [SET_ANY_GROUP] = {"any_group", 0, .choices = "no yes"},
    {0},
};

/* What lasts from one case to the next. */
struct memory {
    struct small_scene small[MAX_SMALL_SCENES];
    int small_count;
    fk_scene scene, previous; /* the last frame that was verified, and the one before it */
    int frame;
    struct findings findings;
    size_t late, expected_late; /* in all timed frames so far */
};
_Static_assert(sizeof(struct memory) <= FK_MEMORY_BYTES, "it has to fit in a case's memory");

void make_scene_case(fk_case *c, const fk_scene *scenes, int frames, int bits)
{
    for (int i = 0; i < frames; i++)
        case_add_scene(c, scenes[i]);
    c->dims[DIM_BITS] = bits;
    c->label =
        fk_text("a %dx%d scene with max_iter %u", scenes->width, scenes->height, scenes->max_iter);
    /* The time limit comes from this count, and some CPUs do long double in software. */
    if (c->settings && c->settings[SET_BITS] > 53)
        c->flops *= 10;
}

/* Lessons that draw several frames at a call get one to eight. A scene that is larger than all
 * before it gets one, so that code which keeps a buffer for each frame has to grow the others
 * later. */
static int small_frames(const fk_case *c, const struct small_scene *scenes)
{
    static const int frames[] = {3, 8, 2, 5, 7, 1, 4, 6};
    bool grows = c->index > 0;
    for (int i = 0; i < c->index; i++)
        grows &= fk_scene_pixels(&scenes[i].scene) < fk_scene_pixels(&scenes[c->index].scene);
    return c->settings[SET_FRAMES] > 1 && !grows ? frames[c->index % 8] : 1;
}

/* Each frame is a pixel further along. */
static bool small_case(fk_case *c)
{
    struct memory *memory = c->memory;
    if (c->index == 0)
        memory->small_count = c->for_races ? data_race_scenes(c->random, memory->small)
                                           : small_scenes(c->random, (int)c->settings[SET_BITS],
                                                          c->kind == FK_TINY, memory->small);
    /* Where the load is uneven, one scene has rows that cost under 2^-25 of the whole. */
    if (c->index == 0 && c->kind == FK_SMALL && !c->for_races &&
        (enum view)c->settings[SET_VIEW] == VIEW_LOPSIDED)
        memory->small[memory->small_count++] =
            (struct small_scene){{1, 1200, 100000, -0.125, 0, 0x1p-9}, FK_FLOAT_BITS, NULL, NULL};
    if (c->index == memory->small_count)
        return false;
    const struct small_scene *small = &memory->small[c->index];
    const uint32_t most_iter = (uint32_t)c->settings[SET_MOST_ITER];
    const int frames = small_frames(c, memory->small);
    fk_scene scenes[MAX_FRAMES];
    for (int i = 0; i < frames; i++) {
        scenes[i] = small->scene;
        scenes[i].x0 += i * scenes[i].step;
        if (most_iter > 0 && scenes[i].max_iter > most_iter)
            scenes[i].max_iter = most_iter;
    }
    make_scene_case(c, scenes, frames, small->bits);
    if (small->scene.max_iter < LARGE_BLOCK)
        c->timeout_advice = fk_text(
            "%sIf you take steps in blocks, max_iter may be smaller than one. It is unsigned, so a "
            "bound like max_iter - BLOCK then wraps round to billions: test i + BLOCK <= max_iter.",
            c->index > 0
                ? ""
                : "It has to stop at max_iter, since points inside the set never escape. ");
    return true;
}

static const fk_domain domain = {
    {{"width", 1, FK_MAX_SIDE}, {"height", 1, FK_MAX_SIDE}, {"max_iter", 1, 100000}},
    .most_flops = 6e7};

/* A large picture shows the set from afar, so that nearly all of its pixels escape at once. */
static void sized_case(fk_case *c)
{
    enum { MOST_NEAR_PIXELS = 100000, LEAST_FAR_SIDE = 200, PIXELS_FOR_EACH_INSIDE = 400 };
    const int width = c->dims[DIM_WIDTH], height = c->dims[DIM_HEIGHT];
    const int most_iter = (int)c->settings[SET_MOST_ITER], max_iter = c->dims[DIM_MAX_ITER];
    const bool afar =
        width * height > MOST_NEAR_PIXELS && fmin(width, height) > (double)LEAST_FAR_SIDE;
    const fk_scene scene = (afar ? from_afar : coast)(
        c->random, width, height, most_iter > 0 && max_iter > most_iter ? most_iter : max_iter);
    make_scene_case(c, &scene, 1, FK_FLOAT_BITS);
    if (afar) {
        c->flops /= (double)PIXELS_FOR_EACH_INSIDE;
        c->bytes = (double)c->output_bytes; /* the time that the other pixels take */
    }
}

static void make_zoom_case(fk_case *c, fk_scene first)
{
    fk_scene scenes[MAX_FRAMES] = {first};
    for (int i = 1; i < (int)c->settings[SET_FRAMES]; i++)
        scenes[i] = zoomed(&first, i);
    make_scene_case(c, scenes, (int)c->settings[SET_FRAMES], FK_FLOAT_BITS);
}

fk_scene timed_scene_shape(const fk_case *c)
{
    const double millions = c->emulated ? 1 : c->settings[SET_WORK] * c->units;
    return timed_shape((enum view)c->settings[SET_VIEW], (uint32_t)c->settings[SET_MAX_ITER],
                       1e6 * millions, c->settings[SET_ANY_GROUP] > 0);
}

static void timed_case(fk_case *c)
{
    const enum view view = (enum view)c->settings[SET_VIEW];
    make_zoom_case(c, timed_viewport(c->random, view, timed_scene_shape(c)));
    c->even_load = view == VIEW_EVEN;
}

fk_scene enlarged(fk_scene scene, int scale)
{
    scene.width *= scale;
    scene.height *= scale;
    scene.step /= scale;
    scene.max_iter *= (uint32_t)scale;
    return scene;
}

static bool named_case(fk_case *c, const char *name)
{
    fk_scene scene;
    if (!fk_scene_named(name ? name : "full", &scene, NULL))
        return false;
    if (name) {
        make_zoom_case(c, c->scale > 1 ? enlarged(scene, c->scale) : scene);
    } else {
        scene.max_iter = 100; /* quick, even for a first attempt */
        make_scene_case(c, &scene, 1, FK_FLOAT_BITS);
    }
    return true;
}

static uint32_t *frame_counts(const fk_case *c, int frame)
{
    return (uint32_t *)c->output +
           (size_t)frame * (size_t)c->dims[DIM_WIDTH] * (size_t)c->dims[DIM_HEIGHT];
}

/* Small scenes are bracketed whole, and large ones in a sample of their rows. */
static bool verify(fk_case *c)
{
    struct memory *memory = c->memory;
    struct findings *findings = &memory->findings;
    const int frames = c->dims[DIM_FRAMES];
    /* The cores that the student's code had are idle now. */
    const int threads = c->on_gpu || c->units < 2 ? 1 : c->units;
    /* A CPU's first timed frame is checked whole. A GPU's would take the CPU many seconds. */
    const bool whole = c->kind == FK_TIMED && c->index == 0 && !c->on_gpu;
    c->flops = (double)fk_iterations(c->output, c->output_bytes / sizeof(uint32_t)) *
               FK_FLOPS_PER_ITERATION;
    for (int i = 0; i < frames; i++) {
        memory->frame = i;
        memory->previous = memory->scene;
        memory->scene = case_scene(c, i);
        *findings = c->kind == FK_TINY || c->kind == FK_SMALL
                        ? verify_whole(&memory->scene, frame_counts(c, i), c->dims[DIM_BITS])
                        : verify_sample(&memory->scene, frame_counts(c, i),
                                        whole ? INFINITY : VERIFIED_ITERATIONS / frames, threads,
                                        c->random);
        c->wrong_end = findings->wrong && i == 0 ? (findings->first + 1) * sizeof(uint32_t) : 0;
        if (findings->wrong)
            return fk_wrong(c, "%s", describe_findings(findings));
        memory->late += findings->late;
        memory->expected_late += findings->expected_late;
    }
    if (stops_early(memory->late, memory->expected_late))
        return fk_wrong(c,
                        "The loop stops early on large scenes: about %zu of the pixels checked "
                        "escape shortly before max_iter, and in your pictures %zu do.",
                        memory->expected_late, memory->late);
    return true;
}

struct findings case_findings(const fk_case *c)
{
    return ((const struct memory *)c->memory)->findings;
}

static void explain(fk_case *c)
{
    const struct memory *memory = c->memory;
    /* The common mistakes show on earlier scenes. On the ones that follow, many fit by chance. */
    if (c->kind == FK_LIMIT)
        return;
    if (c->kind == FK_SMALL && c->index < memory->small_count) {
        const struct small_scene *small = &memory->small[c->index];
        const bool is_inside =
            memory->findings.counts[memory->findings.first] == memory->scene.max_iter;
        c->cause = is_inside ? small->if_taken_as_inside : small->if_cut_short;
        if (c->cause)
            return;
    }
    for (int i = memory->frame + 1;
         i < c->dims[DIM_FRAMES] && memory->findings.wrong >= LEAST_TELLING; i++) {
        const fk_scene later = case_scene(c, i);
        c->cause_is_sure = is_picture_of(&later, &memory->findings, true);
        c->cause = fk_text("Frame %d holds the picture of frame %d, in whole or in part. Frames "
                           "that are under way together "
                           "each need their own buffer and their own scene, and a buffer is free "
                           "only once its copy has ended.",
                           memory->frame, i);
        if (c->cause_is_sure)
            return;
    }
    const struct cause cause =
        memory->findings.wrong
            ? likely_cause(&memory->findings, &memory->previous, c->on_device, memory->frame > 0)
            : (struct cause){NULL, true};
    c->cause = cause.text;
    const bool has_frames = c->on_device && c->settings && c->settings[SET_FRAMES] > 1;
    if (!cause.sure && has_frames && c->dims[DIM_FRAMES] == 1)
        c->cause = fk_text(
            "%s This call had only one frame, and earlier ones with more were right.", cause.text);
    else if (!cause.sure && has_frames)
        c->cause = fk_text(
            "%s With several queues, a frame may also be copied before it is drawn: each copy "
            "needs its kernel's event in its wait list, and has to end before the host reads it.",
            cause.text);
    c->cause_is_sure = cause.sure || (c->settings && c->settings[SET_FRAMES] > 1);
}

static void plain(const fk_case *c)
{
    for (int i = 0; i < c->dims[DIM_FRAMES]; i++) {
        const fk_scene scene = case_scene(c, i);
        fk_rate rate;
        fk_yardstick_run((fk_yardstick){FK_ISA_SCALAR, false, 1}, &scene, frame_counts(c, i), &rate,
                         NULL);
    }
}

void draw_whole_set(uint32_t *counts, int side, uint32_t max_iter)
{
    const fk_scene scene = {side, side, max_iter, -2, -1.25, 2.5 / side};
    fk_rate rate;
    fk_yardstick_run((fk_yardstick){fk_cpu_isa(), false, 1}, &scene, counts, &rate, NULL);
}

static bool write_picture(const fk_case *c, const char *path)
{
    const fk_scene scene = case_scene(c, 0);
    return fk_write_png(path, &scene, c->output, NULL);
}

static bool mark_wrong_pixels(const fk_case *c, const char *path)
{
    const struct findings findings = case_findings(c);
    return findings.wrong && write_diff(path, &findings);
}

/* Well inside the main cardioid, where no orbit escapes. */
static void make_interior_case(fk_case *c, int width, int height, uint32_t max_iter)
{
    make_scene_case(c, &(fk_scene){width, height, max_iter, -0.3125, 0.0625, 0x1p-16}, 1,
                    FK_FLOAT_BITS);
}

static void steady_case(fk_case *c)
{
    enum { ROWS_AT_ONCE = 24 };
    const fk_scene timed = timed_scene_shape(c);
    make_interior_case(c, timed.width, ROWS_AT_ONCE * (1 + timed.height / 2 / ROWS_AT_ONCE),
                       timed.max_iter);
}

/* 24 vectors, in rows that suit groups along a row, down a column, or both. */
static bool counted_case(fk_case *c)
{
    enum { VECTORS = 24, STEPS = 256 };
    static const int rows[] = {1, 24, 4, 6};
    if (c->index == sizeof rows / sizeof *rows)
        return false;
    make_interior_case(c, VECTORS / rows[c->index] * c->lanes, rows[c->index], STEPS);
    return true;
}

static const char *arguments(const fk_case *c)
{
    const fk_scene scene = case_scene(c, 0);
    return fk_text("%.17g,%.17g,%.17g %dx%d %u", scene.x0, scene.y0, scene.step, scene.width,
                   scene.height, scene.max_iter);
}

FK_PROBLEM(.small_case = small_case, .timed_case = timed_case, .verify = verify, .plain = plain,
           .settings = settings, .probe_case = make_probe_case, .named_case = named_case,
           .explain = explain, .write_picture = write_picture, .write_diff = mark_wrong_pixels,
           .steady_case = steady_case, .counted_case = counted_case, .arguments = arguments,
           .domain = &domain, .sized_case = sized_case);
