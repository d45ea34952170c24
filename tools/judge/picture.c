#include "judge/picture.h"

#include "judge/autopsy.h"
#include "judge/build.h"
#include "judge/diagnose.h"
#include "judge/scenes.h"

#include <string.h>

static bool differs_between_runs(struct trial *trial, const struct findings *findings)
{
    const size_t bytes = fk_scene_pixels(findings->scene) * sizeof *findings->counts;
    for (int again = 0; again < 2 && trial->session; again++)
        if (!session_draw(trial->session, findings->scene, 1))
            return false;
        else if (memcmp(trial->session->payload, findings->counts, bytes) != 0)
            return true;
    return false;
}

bool reject_picture(struct trial *trial, struct findings findings, const fk_scene *previous)
{
    const size_t bytes = fk_scene_pixels(findings.scene) * sizeof *findings.counts;
    findings.counts = memcpy(allocate(bytes, 1), findings.counts, bytes);
    const char *diff = trial_keep(trial, "diff", "diff.png");
    if (diff && !write_diff(diff, &findings))
        json_object_del(trial->verdict.files, "diff");

    note_output(trial->session);
    const struct variant *variant = trial->session->plan.program->variant;
    struct cause cause = likely_cause(&findings, previous);
    if (variant->frames == 1 && !cause.sure && differs_between_runs(trial, &findings))
        cause.text = "The picture differs between runs of one scene: threads share a variable that "
                     "each needs for itself, a value is never set or is kept from call to call, or "
                     "a count depends on which pixels were drawn together.";
    const char *build = trial->entry_count > 1 ? format("In the %s build: ", variant->name) : "";
    return trial_fault(trial, STATUS_WRONG, "%s%s%s%s", build, cause.text ? cause.text : "",
                       cause.text ? " " : "", describe_findings(&findings));
}

static bool excuse(struct trial *trial, const char *detail)
{
    session_end(&trial->session);
    trial->fault = (struct fault){STATUS_PASS, NULL};
    trial->verdict.detail = detail;
    json_object_del(trial->verdict.files, "diff");
    return true;
}

bool excuse_simulator(struct trial *trial, const char *detail)
{
    if (trial->checker_objected)
        return false;
    const char *reason = trial->fault.status == STATUS_WRONG
                             ? "its result was wrong, so the real device decides"
                             : trimmed(trial->fault.message);
    trial->unchecked = format("%s could not simulate this code (%.*s)",
                              words_of(trial->lesson->driver.checker).items[0],
                              (int)strcspn(reason, "\n"), reason);
    return excuse(trial, detail);
}

bool start_small(struct trial *trial, const struct program *program, size_t payload_bytes,
                 struct evidence *evidence)
{
    session_end(&trial->session);
    if (!program->path || (program->checked && trial->unchecked))
        return true;
    const char *detail = trial->verdict.detail;
    const struct session_plan plan = {program, payload_bytes, .small = true, .evidence = evidence,
                                      .device = is_simulated(program) ? "" : NULL};
    if (session_start(&trial->session, trial, plan))
        return true;
    if (is_simulated(program))
        return excuse_simulator(trial, detail);
    return program->checked && !sanitizers_work(trial) && excuse(trial, detail);
}

/* Lessons that draw several frames at a call get one to five, each a pixel further along. */
static bool draws_scene(struct trial *trial, const struct small_scene *small, int frames,
                        const fk_scene *previous)
{
    fk_scene scenes[MAX_FRAMES];
    for (int i = 0; i < frames; i++) {
        scenes[i] = small->scene;
        scenes[i].x0 += i * scenes[i].step;
    }
    if (!session_draw(trial->session, scenes, frames))
        return false;
    const uint32_t *counts = trial->session->payload;
    for (int i = 0; i < frames; i++, counts += fk_scene_pixels(scenes)) {
        const struct findings findings = verify_whole(&scenes[i], counts, small->bits);
        if (findings.wrong)
            return reject_picture(trial, findings, i ? &scenes[i - 1] : previous);
    }
    return true;
}

bool draws_small_scenes(struct trial *trial, const struct program *program, size_t *pixels)
{
    const size_t bytes = (size_t)MAX_SMALL_PIXELS * MAX_FRAMES * sizeof(uint32_t);
    if (!start_small(trial, program, bytes, NULL))
        return false;
    if (!trial->session)
        return true;
    fk_random random = trial_random(trial, program->checked ? "checked" : "small");
    struct small_scene scenes[MAX_SMALL_SCENES];
    const bool simulated = is_simulated(program);
    const char *detail = trial->verdict.detail;
    const int count = small_scenes(&random, (int)program->variant->bits, simulated, scenes);
    const double most_iter = trial->lesson->driver.most_iter;
    for (int i = 0; i < count; i++) {
        if (most_iter > 0 && scenes[i].scene.max_iter > most_iter)
            scenes[i].scene.max_iter = (uint32_t)most_iter;
        const int frames = program->variant->frames > 1 ? 1 + (i + 2) % 5 : 1;
        if (!draws_scene(trial, &scenes[i], frames, i ? &scenes[i - 1].scene : NULL))
            return simulated && excuse_simulator(trial, detail);
        *pixels += fk_scene_pixels(&scenes[i].scene) * (size_t)frames;
    }
    return session_close(&trial->session) || (simulated && excuse_simulator(trial, detail));
}
