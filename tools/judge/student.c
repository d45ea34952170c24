#include "judge/student.h"

#include "child/reports.h"
#include "judge/control.h"
#include "judge/hooks.h"
#include "judge/probe.h"

#include <math.h>
#include <string.h>

/* A run may take this many times as long as slow scalar code would. */
static const double TIMES_SCALAR = 30, SLOW_GBS = 2, MOST_SECONDS_ON_GPU = 60;

static void note_output(struct trial *trial)
{
    static const char heading[] = "Your program printed:";
    struct verdict *verdict = &trial->verdict;
    if (*trial->session->process.output && !strstr(verdict->detail, heading))
        verdict->detail =
            format("%s%s\n%s", verdict->detail, heading, printed_excerpt(trial->session));
}

static bool accept(struct trial *trial, struct fault fault)
{
    const struct session *session = trial->session;
    trial->emulated |= session->emulated;
    if (is_fault(fault) && !fault.log)
        note_output(trial);
    if (fault.status == STATUS_TIMEOUT && !is_simulated(session->plan.program) &&
        gpu_is_shared(trial))
        fault = FAULT(STATUS_UNMEASURABLE,
                      "Your code was stopped after %.0f s %s, but another program has the GPU, "
                      "which may be why. Try again when it is free.",
                      session->limit, session->doing);
    return trial_accept(trial, fault);
}

bool student_start(struct trial *trial, struct session_plan plan)
{
    plan.cores = trial_cores(trial, plan.program->variant);
    plan.device = plan.device ? plan.device : trial->device.place;
    const struct fault fault = session_start(&trial->session, &trial->space, plan);
    return accept(trial, fault);
}

/* The rate of scalar code in which each operation waits for another, as a slow loop's does. */
static double chain_gflops(struct trial *trial)
{
    enum { STEPS = 1 << 18, FLOPS_PER_STEP = 8 };
    if (trial->chain_gflops == 0) {
        float chain = 0.25f;
        FK_OPAQUE(chain);
        const double start = fk_seconds();
        for (int i = 0; i < STEPS; i++)
            chain = chain * chain - 0.5f + 0.25f;
        FK_KEEP(chain);
        trial->chain_gflops = fk_gflops(STEPS * FLOPS_PER_STEP, fk_seconds() - start);
    }
    return trial->chain_gflops;
}

static double time_limit(struct trial *trial, const fk_case *c)
{
    double limit = TIMES_SCALAR * (c->flops / chain_gflops(trial) + c->bytes / SLOW_GBS) / 1e9;
    if (trial_on_gpu(trial) && !trial->options.run_only)
        limit = fmin(limit, MOST_SECONDS_ON_GPU);
    return limit + trial->lesson->text.extra_seconds;
}

bool student_run(struct trial *trial, const fk_case *c)
{
    trial->last_case = *c;
    trial->last_variant = trial->session->plan.program->variant;
    return accept(trial, session_run(trial->session, c, time_limit(trial, c)));
}

bool student_call(struct trial *trial, const char *name, const double *values, size_t count)
{
    return accept(trial, session_call(trial->session, name, values, count));
}

bool student_close(struct trial *trial)
{
    const struct session_plan *plan = &trial->session->plan;
    const bool closed = accept(trial, session_close(trial->session));
    if (closed && plan->small && plan->program->watcher == WATCH_NOTHING)
        note_output(trial);
    session_end(&trial->session);
    return closed;
}

static void keep_image(struct trial *trial, const fk_case *c, const char *role,
                       bool (*write)(const fk_case *, const char *))
{
    const char *path = write ? trial_keep(trial, role, format("%s.png", role)) : NULL;
    if (!path)
        return;
    hook_enter(trial->lesson->problem, format("write_%s", role));
    if (!hook_left_with(write(c, path)))
        json_object_del(trial->verdict.files, role);
}

void student_keep_picture(struct trial *trial, const fk_case *c)
{
    keep_image(trial, c, "picture", trial->lesson->problem->write_picture);
}

static bool differs_between_runs(struct trial *trial, const fk_case *c)
{
    const void *first = memcpy(allocate(c->output_bytes, 1), c->output, c->output_bytes);
    for (int again = 0; again < 2 && student_run(trial, c); again++)
        if (memcmp(trial->session->payload, first, c->output_bytes) != 0)
            return true;
    return false;
}

/* For a problem that names no cause of its own. */
static const char *unwritten_cause(const struct trial *trial, const fk_case *c)
{
    const uint32_t *words = c->output;
    size_t unwritten = 0;
    for (size_t i = 0; i < c->output_bytes / sizeof *words; i++)
        unwritten += words[i] == FK_POISON;
    if (unwritten == 0)
        return NULL;
    if (c->on_device && unwritten < c->output_bytes / sizeof *words)
        return format("Part of %s is unwritten: check that the grid covers all of it, and that the "
                      "host and the kernel agree on what a work-group does.",
                      trial->lesson->text.output);
    return format(unwritten == c->output_bytes / sizeof *words
                      ? "Nothing was written to %s."
                      : "Part of %s is unwritten: check that your loops reach all of it.",
                  trial->lesson->text.output);
}

bool student_reject(struct trial *trial, fk_case *c)
{
    if (c->wrong_end >= sizeof(uint32_t))
        json_object_set_new(trial->verdict.evidence, "wrong_at_byte",
                            json_integer((json_int_t)(c->wrong_end - sizeof(uint32_t))));
    const fk_problem *problem = trial->lesson->problem;
    const char *result = trial->lesson->text.result;
    keep_image(trial, c, "diff", problem->write_diff);
    note_output(trial);
    if (problem->explain)
        HOOK(problem, explain, c);
    else if (!c->cause)
        c->cause = unwritten_cause(trial, c);
    if (!c->cause_is_sure && *trial->session->reply.clue) {
        c->cause = format("%s", trial->session->reply.clue);
        c->cause_is_sure = true;
    }
    const char *build = trial_in_build(trial, trial->session->plan.program->variant);
    if (!c->cause_is_sure && differs_between_runs(trial, c))
        c->cause = format("The %s differs between runs on the same input: a value is never set, "
                          "is read from outside its array, or is kept from call to call%s.",
                          result,
                          trial->on_device || trial->last_variant->threads != THREADS_ONE
                              ? ", or threads or work-items write to the same place"
                              : "");
    const char *finding = c->finding ? c->finding : format("The %s is wrong.", result);
    const char *where = strstr(finding, c->label) ? "" : format(" This was on %s.", c->label);
    const char *advice = c->cause_is_sure ? "" : trial->last_variant->wrong_advice;
    return trial_fault(trial, STATUS_WRONG, "%s%s%s%s%s%s%s", build, c->cause ? c->cause : "",
                       c->cause ? " " : "", finding, where, *advice ? " " : "", advice);
}

bool student_solves(struct trial *trial, fk_case *c)
{
    if (!student_run(trial, c))
        return false;
    const bool right = case_verify(trial, c, trial->session->payload);
    if (c->keep_picture)
        student_keep_picture(trial, c);
    if (right && c->remark && trial->session->plan.program->watcher == WATCH_NOTHING)
        json_object_set_new(trial->verdict.evidence, "remark", text_or_null(c->remark));
    return right || student_reject(trial, c);
}

/* Goes on without the checked program. `detail` is the verdict's from before that ran. */
static bool go_on_unchecked(struct trial *trial, const char *reason, const char *detail)
{
    session_end(&trial->session);
    trial->unchecked = reason;
    trial->fault = NO_FAULT;
    trial->verdict.detail = detail;
    json_object_del(trial->verdict.files, "diff");
    return true;
}

/* A simulator's word counts only for the faults that it logs. Any other may be its own, so the
 * real device decides. */
static bool simulator_was_at_fault(struct trial *trial, const struct program *program,
                                   const char *detail)
{
    if (!is_simulated(program) || trial->fault.witness == SEEN_BY_CHECKER)
        return false;
    const char *why = trial->fault.status == STATUS_WRONG
                          ? "its result was wrong, so the real device decides"
                          : trimmed(trial->fault.message);
    return go_on_unchecked(trial,
                           format("%s could not simulate this code (%.*s)",
                                  words_of(program->runner).items[0], (int)strcspn(why, "\n"), why),
                           detail);
}

bool student_start_small(struct trial *trial, const struct program *program,
                         struct evidence *evidence)
{
    session_end(&trial->session);
    if (!program->path || (program->watcher == WATCH_MEMORY && trial->unchecked))
        return true;
    const char *detail = trial->verdict.detail;
    const struct session_plan plan = {program, MAX_CASE_BYTES, .small = true, .evidence = evidence,
                                      .device = is_simulated(program) ? "" : NULL};
    if (student_start(trial, plan) || simulator_was_at_fault(trial, program, detail))
        return true;
    return program->watcher == WATCH_MEMORY && !is_simulated(program) &&
           !control_works(trial, WATCH_MEMORY) && go_on_unchecked(trial, SANITIZERS_FAIL, detail);
}

static bool solves_small_cases(struct trial *trial, struct entry *entry,
                               const struct program *program, int *count)
{
    entry->small = trial->on_device ? allocate(1, sizeof *entry->small) : NULL;
    if (!student_start_small(trial, program, entry->small))
        return false;
    if (!trial->session)
        return true;
    const char *detail = trial->verdict.detail;
    struct series *series =
        series_new(trial, entry->variant, is_simulated(program) ? FK_TINY : FK_SMALL,
                   program->watcher == WATCH_MEMORY ? "checked" : "small");
    for (fk_case *c; (c = series_next(series)); ++*count)
        if (!student_solves(trial, c))
            return simulator_was_at_fault(trial, program, detail);
    if (entry->small && entry->small->most_local_bytes > entry->most_local_bytes)
        entry->most_local_bytes = entry->small->most_local_bytes;
    return program == &entry->fast || student_close(trial) ||
           simulator_was_at_fault(trial, program, detail);
}

bool student_solves_small_cases(struct trial *trial, struct entry *entry, int *count)
{
    return solves_small_cases(trial, entry, &entry->checked, count) &&
           solves_small_cases(trial, entry, &entry->fast, count);
}
