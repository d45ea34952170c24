/* Do the depth and the shading of the student's Julia set match the reference, and how many
 * frames a second does each device draw? */
#include "julia_reference.h"
#include "suites.h"

#include "judge/measure.h"
#include "judge/picture.h"
#include "judge/probe.h"
#include "judge/record.h"

#include <math.h>
#include <string.h>

enum {
    WIDTH = 960,
    HEIGHT = 720,
    PAYLOAD_BYTES = WIDTH * HEIGHT * 2 * sizeof(float),
    SAMPLES = 2500
};

/* A march stops anywhere within a step of the surface, so depth is known to a few times HIT. */
static const double DEPTH_TOLERANCE = 0.004, SHADE_TOLERANCE = 0.04;
/* Most marches end at the very step that the reference's does, and then only rounding is left. */
static const double USUAL_SHADE_ERROR = 0.002, MOST_UNUSUAL = 0.25;
static const double MOST_STRAYS = 0.005; /* of decided pixels: see docs/trust.md */

static const struct julia_view showpiece = {WIDTH, HEIGHT, {-0.45, 0.52, 0.22, 0.18}, 0.55};

static struct julia_view random_view(fk_random *random, int width, int height)
{
    struct julia_view view = showpiece;
    view.width = width;
    view.height = height;
    for (int i = 0; i < 4; i++)
        view.c[i] = (float)(view.c[i] + fk_random_real(random, -0.06, 0.06));
    view.angle = (float)fk_random_real(random, -0.9, 0.9);
    return view;
}

static bool draw(struct trial *trial, const struct julia_view *view)
{
    const double values[] = {view->width, view->height, view->c[0], view->c[1],
                             view->c[2],  view->c[3],   view->angle};
    memset(trial->session->payload, 0xff, (size_t)(view->width * view->height) * 2 * sizeof(float));
    return session_call(trial->session, "julia", values, COUNT_OF(values));
}

/* A pixel is decided if rays that are nudged by far more than rounding would all agree on it. */
static bool decide(const struct julia_view *view, int col, int row, struct julia_pixel *pixel)
{
    const double nudge = 5e-5 * view->height;
    *pixel = julia_reference(view, col, row);
    for (int i = 0; i < 4; i++) {
        const struct julia_pixel near =
            julia_reference(view, col + (i & 1 ? nudge : -nudge), row + (i & 2 ? nudge : -nudge));
        if (!(fabs(near.depth - pixel->depth) < DEPTH_TOLERANCE / 4 &&
              fabs(near.shade - pixel->shade) < SHADE_TOLERANCE / 4))
            return false;
    }
    return true;
}

static void expect_picture(struct trial *trial, const struct julia_view *view, fk_random *random)
{
    static const char *const advice[] = {
        "Your rays hit where the reference's miss, or the other way round: check the square of a "
        "quaternion, the distance estimate and the march.",
        "The outline is right and the depth is not: return how far the ray had gone when the "
        "estimate fell below HIT.",
        "Depth is right and shading is not: the normal is the normalised gradient of the "
        "distance."};
    const float *got = trial->session->payload;
    int decided = 0, hits = 0, unusual = 0, strays[3] = {0};
    const char *examples[3] = {NULL};
    for (int i = 0; i < SAMPLES; i++) {
        const int col = fk_random_int(random, 0, view->width - 1);
        const int row = fk_random_int(random, 0, view->height - 1);
        struct julia_pixel right;
        if (!decide(view, col, row, &right))
            continue;
        decided++;
        const float *own = got + 2 * (size_t)(row * view->width + col);
        hits += right.depth >= 0;
        unusual += !(fabs(own[1] - right.shade) <= USUAL_SHADE_ERROR);
        const bool faults[] = {(own[0] < 0) != (right.depth < 0),
                               !(fabs(own[0] - right.depth) <= DEPTH_TOLERANCE),
                               !(fabs(own[1] - right.shade) <= SHADE_TOLERANCE)};
        for (int kind = 0; kind < 3; kind++)
            if (faults[kind] && strays[kind]++ == 0)
                examples[kind] =
                    format("column %d of row %d has depth %.4f and shade %.3f, and should "
                           "have %.4f and %.3f",
                           col, row, own[0], own[1], right.depth, right.shade);
    }
    for (int kind = 0; kind < 3; kind++)
        expect(strays[kind] <= MOST_STRAYS * decided, STATUS_WRONG,
               "%s %d of %d pixels checked differ on a %dx%d view: %s.", advice[kind], strays[kind],
               decided, view->width, view->height, examples[kind]);
    expect(unusual <= MOST_UNUSUAL * hits, STATUS_WRONG,
           "The picture is close, but %d of %d lit pixels differ in shade by more than rounding: "
           "check each constant against the text.",
           unusual, hits);
}

/* Shades run from plum through copper to cream, on a dark blue that fades upward. */
static void keep_picture(struct trial *trial)
{
    enum { SKY = 32 };
    const char *path = trial_keep(trial, "picture", "picture.png");
    uint8_t palette[256][3], *indices = allocate(WIDTH, HEIGHT);
    for (int i = 0; i < 256; i++) {
        const double t = i < SKY ? i / (SKY - 1.0) : (i - SKY) / (255.0 - SKY);
        palette[i][0] = (uint8_t)(i < SKY ? 6 + 14 * t : 255 * pow(t, 0.62));
        palette[i][1] = (uint8_t)(i < SKY ? 8 + 20 * t : 240 * pow(t, 1.35));
        palette[i][2] = (uint8_t)(i < SKY ? 20 + 31 * t : 40 + 165 * pow(t, 3.2));
    }
    const float *pixels = trial->session->payload;
    for (size_t i = 0; i < (size_t)WIDTH * HEIGHT; i++) {
        const double shade = fmin(fmax(pixels[2 * i + 1], 0), 1);
        indices[i] = pixels[2 * i] >= 0 ? (uint8_t)(SKY + (255 - SKY) * shade)
                                        : (uint8_t)(i / WIDTH * SKY / HEIGHT);
    }
    if (path && !fk_write_indexed_png(path, WIDTH, HEIGHT, indices, palette[0], NULL))
        json_object_del(trial->verdict.files, "picture");
}

START_TEST(julia)
{
    struct trial *trial = current_trial();
    struct entry *entry = trial->entries;
    fk_random random = trial_random(trial, "julia");
    const char *detail = trial->verdict.detail;
    const struct julia_view tiny = random_view(&random, 5, 3);
    must(start_small(trial, &entry->checked, PAYLOAD_BYTES, NULL));
    must(!trial->session || draw(trial, &tiny) || excuse_simulator(trial, detail));

    struct timing *timing = timing_new(trial, &entry->fast, false);
    must(start_small(trial, &entry->fast, PAYLOAD_BYTES, &timing->evidence));
    const struct julia_view views[] = {showpiece, random_view(&random, 131, 77),
                                       random_view(&random, 90, 121)};
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        must(draw(trial, &views[i]));
        if (i == 0)
            keep_picture(trial);
        expect_picture(trial, &views[i], &random);
    }
    must(session_close(&trial->session));
    entry->timing = timing;
    check_passes(1, "Depth and shading match the reference in %zu views.", COUNT_OF(views));
}
END_TEST
PUBLISH(julia);

START_TEST(frame_rates)
{
    enum { FRAMES = 3 };
    struct trial *trial = current_trial();
    fk_random random = trial_random(trial, "frame rates");
    probe_call(trial, "list", NULL, 0);
    expect(trial->probe, STATUS_UNAVAILABLE,
           "This machine's OpenCL driver can't list its devices.");
    const char *summary = "";
    for (uint32_t i = 0; i < trial->probe->reply.device_count; i++) {
        const struct device_facts *device = &trial->probe->reply.devices[i];
        const struct session_plan plan = {&trial->entries[0].fast, PAYLOAD_BYTES,
                                          .device = device->place};
        const struct julia_view view = random_view(&random, 640, 480);
        double seconds[1 + FRAMES];
        must(session_start(&trial->session, trial, plan));
        for (int frame = 0; frame <= FRAMES; frame++) {
            must(draw(trial, &view));
            seconds[frame] = trial->session->seconds;
        }
        expect_picture(trial, &view, &random);
        const double rate = 1 / fk_summarise(seconds + 1, FRAMES).median;
        const char *name = format("%s", device->name);
        verdict_measure(&trial->verdict,
                        (struct measurement){"frame rate", "frames/s", "", name, rate, NAN});
        summary = format("%s%s%.1f on %s (%s)", summary, i ? ", " : "", rate, name,
                         device_kind_name(device->kind));
    }
    check_passes(1, "The picture is right. Frames a second at 640x480, read-back included: %s.",
                 summary);
}
END_TEST
PUBLISH(frame_rates);
