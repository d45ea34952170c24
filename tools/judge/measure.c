#include "judge/measure.h"

#include "judge/baseline.h"
#include "judge/build.h"
#include "judge/confine.h"
#include "judge/picture.h"
#include "judge/probe.h"
#include "judge/scenes.h"
#include "judge/technique.h"

#include <math.h>

enum { ROUNDS_WITHOUT_THRESHOLD = 3, GAUGE_LAPS = 3 };
enum { USUAL_GPU_UNITS = 32 }; /* for APIs that don't tell */

static const double RACE_SECONDS = 8;          /* after which no new round starts */
static const double VERIFIED_ITERATIONS = 6e7; /* in each round */
static const double NEEDS_NO_WARM_UP = 0.25;   /* seconds of a frame */

struct course {
    struct trial *trial;
    const struct variant *variant;
    struct timing *timing;
    const fk_scene *fixed; /* the one scene to draw; NULL for fresh viewports */
    fk_scene shape;
    fk_random random;
    size_t late, expected_late;
    double gflops[MAX_ROUNDS], kernel_gflops[MAX_ROUNDS], seconds[MAX_ROUNDS];
};

struct timing *timing_new(struct trial *trial, const struct program *program, bool with_lines)
{
    struct timing *timing = allocate(1, sizeof *timing);
    timing->gflops = timing->seconds = timing->kernel_gflops = timing->lane_use = NAN;
    timing->scalar_gflops = timing->peak_gflops = timing->speedup = timing->peak_fraction = NAN;
    struct launch launch = confined_launch(trial);
    launch.output_limit = 1 << 25;
    words_add_all(&launch.command, format("%s -d --no-show-raw-insn %s", binutil("objdump"),
                                          with_lines ? "-l --inlines" : ""));
    words_add(&launch.command, program->path);
    struct process objdump;
    process_run(&objdump, &launch, 30);
    timing->evidence.code = disassembly_parse(objdump.output);
    return timing;
}

static double lane_use(const fk_scene *scene, const uint32_t *counts, int lanes)
{
    double needed = 0, paid = 0;
    for (int row = 0; row < scene->height; row += 1 + scene->height / 128) {
        const uint32_t *line = counts + (size_t)row * (size_t)scene->width;
        const double load = (double)fk_iterations(line, (size_t)scene->width);
        needed += load;
        paid += load / fk_lane_use(line, scene->width, lanes);
    }
    return needed / paid;
}

/* Returns the verified FLOPs, or 0 for a wrong picture. */
static double verify_frames(struct course *course, const fk_scene *scenes)
{
    const int frames = (int)course->variant->frames;
    const uint32_t *counts = course->trial->session->payload;
    double iterations = 0;
    for (int i = 0; i < frames; i++, counts += fk_scene_pixels(scenes)) {
        const struct findings findings =
            verify_sample(&scenes[i], counts, VERIFIED_ITERATIONS / frames, &course->random);
        if (findings.wrong && !equal(course->variant->role, "shown")) {
            reject_picture(course->trial, findings, &course->timing->scene);
            return 0;
        }
        iterations += (double)fk_iterations(counts, fk_scene_pixels(scenes));
        course->late += findings.late;
        course->expected_late += findings.expected_late;
    }
    if (stops_early(course->late, course->expected_late) && !equal(course->variant->role, "shown"))
        return trial_fault(course->trial, STATUS_WRONG,
                           "The loop stops early on large scenes: about %zu of the pixels checked "
                           "escape shortly before max_iter, and in your pictures %zu do.",
                           course->expected_late, course->late);
    return iterations * FK_FLOPS_PER_ITERATION;
}

static struct lap yardstick_for(const struct course *course, const fk_scene *scene)
{
    if (course->trial->options.correctness_only || course->timing->race.threshold == 0)
        return (struct lap){NAN, false};
    return baseline_run(course->trial, course->variant, scene, course->timing->lanes);
}

static bool run_round(struct course *course)
{
    struct timing *timing = course->timing;
    struct session *session = course->trial->session;
    fk_scene scenes[MAX_FRAMES] = {
        course->fixed ? *course->fixed
                      : timed_viewport(&course->random, course->variant, course->shape)};
    for (int i = 1; i < course->variant->frames; i++)
        scenes[i] = zoomed(scenes, i);

    struct round round = {.before = yardstick_for(course, scenes)};
    if (!session_draw(session, scenes, (int)course->variant->frames))
        return false;
    const double flops = verify_frames(course, scenes);
    if (flops == 0)
        return false;
    timing->lanes = (int)fmax(timing->lanes, evidence_lanes(&timing->evidence));
    round.after = yardstick_for(course, scenes);

    const int at = timing->race.count;
    course->seconds[at] = session->seconds;
    course->gflops[at] = fk_gflops(flops, session->seconds);
    course->kernel_gflops[at] = fk_gflops(flops, session->kernel_seconds);
    round.student = equal(course->variant->clock, "kernel")
                        ? (struct lap){course->kernel_gflops[at], true}
                        : (struct lap){course->gflops[at], session->quiet};
    if (isfinite(round.after.rate) && gpu_is_shared(course->trial))
        round.student.quiet = false;
    race_add(&timing->race, round);
    timing->flops += flops;
    timing->scene = scenes[0];
    timing->lane_use = lane_use(scenes, session->payload, timing->lanes);
    return true;
}

/* The first frame pays for page faults, new threads and a device's compiler. */
static bool warm_up(struct course *course)
{
    struct timing *timing = course->timing;
    const double threshold = timing->race.threshold;
    timing->race.threshold = 0;
    if (!run_round(course))
        return false;
    const bool keep = !course->trial->on_device && course->seconds[0] > NEEDS_NO_WARM_UP;
    timing->race.threshold = threshold;
    if (keep)
        return true;
    evidence_restart(&timing->evidence);
    timing->race.count = 0;
    timing->flops = 0;
    return true;
}

static bool needs_more(struct course *course, bool last)
{
    struct timing *timing = course->timing;
    const struct technique technique = judge_technique(course->trial, course->variant, timing);
    const bool racing = timing->race.threshold > 0 && !course->trial->options.correctness_only;
    timing->outcome = race_state(&timing->race, last);
    if (last || (technique.settled && technique.status == STATUS_TECHNIQUE && timing->race.count))
        return false;
    if (timing->race.count < ROUNDS_WITHOUT_THRESHOLD)
        return true;
    return !course->fixed && (!technique.settled || (racing && timing->outcome == RACE_OPEN));
}

/* Sets the student's rate beside the scalar loop and the peak. Where one of them was the
 * threshold's baseline, the ratio from the alternating runs stands. */
static void gauge(struct course *course)
{
    struct timing *timing = course->timing;
    const struct variant *variant = course->variant;
    const bool timed = !course->trial->options.correctness_only;
    /* Builds that are set side by side share the first one's yardsticks. */
    const struct entry *first = course->trial->entries;
    const struct timing *known = course->fixed ? first->benchmark : first->timing;
    if (known) {
        timing->peak_gflops = known->peak_gflops;
        timing->peak_is_quiet = known->peak_is_quiet;
        timing->scalar_gflops = known->scalar_gflops;
    }
    for (int i = 0; i < GAUGE_LAPS && !known; i++) {
        const struct lap peak = peak_lap(course->trial, variant);
        timing->peak_gflops = fmax(timing->peak_gflops, peak.rate);
        timing->peak_is_quiet |= peak.quiet;
        if (timed)
            timing->scalar_gflops =
                fmax(timing->scalar_gflops,
                     yardstick_lap((fk_yardstick){FK_ISA_SCALAR, false, 1}, &timing->scene).rate);
    }
    if (!timed)
        return;
    const double ratio = race_ratio(&timing->race, NULL);
    const double own = equal(variant->clock, "kernel") ? timing->kernel_gflops : timing->gflops;
    if (isfinite(ratio) && equal(variant->baseline, "scalar"))
        timing->scalar_gflops = own / ratio;
    if (isfinite(ratio) && equal(variant->baseline, "peak"))
        timing->peak_gflops = own / ratio;
    timing->speedup = timing->gflops / timing->scalar_gflops;
    timing->peak_fraction = own / timing->peak_gflops;
}

static bool run_course(struct course *course, const struct program *program, const char *picture)
{
    struct trial *trial = course->trial;
    struct timing *timing = course->timing;
    const size_t bytes =
        fk_scene_pixels(&course->shape) * (size_t)course->variant->frames * sizeof(uint32_t);
    const struct session_plan plan = {program, bytes, .evidence = &timing->evidence};
    if (!session_start(&trial->session, trial, plan) || !warm_up(course))
        return false;
    const double deadline = fk_seconds() + RACE_SECONDS;
    while (needs_more(course, timing->race.count == MAX_ROUNDS ||
                                  (fk_seconds() > deadline && timing->race.count > 3)))
        if (!run_round(course))
            return false;

    const size_t rounds = (size_t)timing->race.count;
    timing->seconds = fk_summarise(course->seconds, rounds).median;
    timing->gflops = fk_summarise(course->gflops, rounds).median;
    if (timing->evidence.kernel_seconds > 0)
        timing->kernel_gflops = fk_summarise(course->kernel_gflops, rounds).median;
    if (picture && !fk_write_png(picture, &timing->scene, trial->session->payload, NULL))
        json_object_del(trial->verdict.files, "picture");
    if (!session_close(&trial->session))
        return false;
    gauge(course);
    return true;
}

static bool run_in_place(struct course *course, const struct program *program, const char *picture)
{
    stay_on_one_cpu(!course->trial->on_device && !equal(course->variant->threads, "all"));
    const bool done = run_course(course, program, picture);
    stay_on_one_cpu(false);
    return done;
}

bool measure_entry(struct trial *trial, struct entry *entry)
{
    const struct variant *variant = entry->variant;
    const int gpu_units =
        trial->device.compute_units ? (int)trial->device.compute_units : USUAL_GPU_UNITS;
    const int units = trial_on_gpu(trial) ? gpu_units : trial_cores(trial, variant);
    struct course course = {.trial = trial,
                            .variant = variant,
                            .timing = timing_new(trial, &entry->fast, false),
                            .shape = timed_shape(variant, units),
                            .random = trial_random(trial, "timed")};
    course.timing->race.threshold = variant->threshold;
    if (!run_in_place(&course, &entry->fast, NULL))
        return false;
    entry->timing = course.timing;
    return true;
}

bool benchmark_entry(struct trial *trial, struct entry *entry, const fk_scene *scene)
{
    struct course course = {.trial = trial,
                            .variant = entry->variant,
                            .timing = timing_new(trial, &entry->fast, false),
                            .fixed = scene,
                            .shape = *scene,
                            .random = trial_random(trial, "benchmark")};
    const bool first = entry == trial->entries;
    if (!run_in_place(&course, &entry->fast,
                      first ? trial_keep(trial, "picture", "picture.png") : NULL))
        return false;
    entry->benchmark = course.timing;
    return true;
}
