#include "judge/solving.h"

#include "judge/control.h"
#include "judge/diagnosis.h"
#include "judge/hooks.h"
#include "judge/sparing.h"
#include "verdict/margins.h"

#include <string.h>

/* Returns the path of the image, or NULL if there is none. */
static const char *write_image(const struct trial *trial, const fk_case *c, const char *role,
                               bool (*write)(const fk_case *, const char *))
{
    const char *path = write ? trial_kept_path(trial, format("%s.png", role)) : NULL;
    if (!path)
        return NULL;
    hook_enter(trial->lesson->problem, format("write_%s", role));
    return hook_left_with(write(c, path)) ? path : NULL;
}

void student_keep_picture(struct trial *trial, const fk_case *c)
{
    trial_add_file(trial, "picture",
                   write_image(trial, c, "picture", trial->lesson->problem->write_picture));
}

struct fault student_wrong_output(struct trial *trial, fk_case *c)
{
    struct fault fault = student_refused(trial, c);
    fault.diff = write_image(trial, c, "diff", trial->lesson->problem->write_diff);
    return diagnose_wrong_output(trial, c, fault);
}

/* Once cases have finished, the problem's advice on a loop that never ends no longer fits. What
 * helps then is to know which sizes of this case are smaller than any before. */
static void advise_on_timeout(struct trial *trial, fk_case *c)
{
    const fk_domain *domain = trial->lesson->problem->domain;
    const char *smaller = "";
    for (int i = 0; domain && i < domain_size_count(domain); i++) {
        if (trial->has_run_a_case && c->dims[i] >= trial->least_sizes[i])
            continue;
        trial->least_sizes[i] = c->dims[i];
        smaller = format("%s%s%s", smaller, *smaller ? " or " : "", domain->sizes[i].name);
    }
    const char *advice = c->timeout_advice ? c->timeout_advice : "";
    if (*smaller && (!*advice || strstr(smaller, " or ")))
        advice =
            format("A step or a share that is worked out from a small size can round down to 0. %s",
                   advice);
    if (trial->has_run_a_case && domain)
        c->timeout_advice =
            format("Earlier cases finished%s%s. %s",
                   *smaller ? ", and none of them had so small a " : "", smaller, advice);
    trial->has_run_a_case = true;
}

struct fault student_solve(struct trial *trial, fk_case *c)
{
    const char *own_advice = c->timeout_advice;
    advise_on_timeout(trial, c);
    const struct fault fault = student_run(trial, c);
    c->timeout_advice = own_advice;
    TRY(diagnose_run(trial, c, fault));
    const bool right = case_verify(trial, c, trial->session->payload);
    if (c->keep_picture)
        student_keep_picture(trial, c);
    if (right && c->remark && trial->session->plan.program->watcher == WATCH_NOTHING)
        json_object_set_new(trial->verdict.evidence, "remark", text_or_null(c->remark));
    return right ? NO_FAULT : student_wrong_output(trial, c);
}

static struct fault go_on_unchecked(struct trial *trial, const char *reason)
{
    session_end(&trial->session);
    trial->unchecked = reason;
    return NO_FAULT;
}

/* A simulator is believed only about the faults that it logs, and those in the student's lines. It
 * may have caused any other fault itself, so that one is dropped, and the real device decides. */
static struct fault unless_simulated(struct trial *trial, const struct program *program,
                                     struct fault fault)
{
    if (!is_fault(fault) || !is_simulated(program) || fault.witness == SEEN_BY_CHECKER ||
        fault.witness == SEEN_BY_SANITIZER)
        return fault;
    const char *why = fault.status == STATUS_WRONG
                          ? "its result was wrong, so the real device decides"
                          : trimmed(fault.message);
    return go_on_unchecked(trial, format("%s could not simulate this code (%.*s)",
                                         words_of(program->runner).items[0],
                                         (int)strcspn(why, "\n"), why));
}

struct fault student_start_small(struct trial *trial, struct session_plan plan)
{
    const struct program *program = plan.program;
    session_end(&trial->session);
    if (!program->path || (program->watcher == WATCH_MEMORY && trial->unchecked))
        return NO_FAULT;
    plan.payload_bytes = MAX_CASE_BYTES;
    plan.small = true;
    plan.device = is_simulated(program) ? "" : NULL;
    const struct fault fault = student_start(trial, plan);
    if (is_fault(fault) && program->watcher == WATCH_MEMORY && !is_simulated(program) &&
        !control_works(trial, WATCH_MEMORY))
        return go_on_unchecked(trial, SANITIZERS_FAIL);
    return unless_simulated(trial, program, fault);
}

struct fault student_start_sanitized(struct trial *trial, const struct entry *entry, int threads)
{
    const bool checked = entry->checked.path && !trial->unchecked;
    return student_start_small(
        trial, (struct session_plan){checked ? &entry->checked : &entry->fast, .threads = threads});
}

struct fault student_first_failure(struct trial *trial, const struct program *program,
                                   const char *settings, struct series *series)
{
    TRY(student_start_small(trial, (struct session_plan){program, .settings = words_of(settings)}));
    for (fk_case *c; (c = series_next(series));) {
        TRY(student_run(trial, c));
        if (!case_verify(trial, c, trial->session->payload))
            return student_refused(trial, c);
    }
    return NO_FAULT;
}

static struct fault solve_small_cases(struct trial *trial, struct entry *entry,
                                      const struct program *program, int *count)
{
    entry->small = trial->on_device ? allocate(1, sizeof *entry->small) : NULL;
    TRY(student_start_small(trial, (struct session_plan){program, .evidence = entry->small}));
    if (!trial->session)
        return NO_FAULT;
    struct series *series =
        series_new(trial, entry->variant, is_simulated(program) ? FK_TINY : FK_SMALL,
                   program->watcher == WATCH_MEMORY ? "checked" : "small");
    /* The largest have just been verified under the sanitizers, and the limits are still to come.
     */
    if (program == &entry->fast && entry->checked.path && !trial->unchecked && !trial->on_device &&
        trial->lesson->problem->domain && entry == trial->entries)
        series->most_bytes = 20 << 20;
    bool has_told = false;
    for (fk_case *c; (c = series_next(series)); ++*count) {
        const double work = case_work(c, case_unit(c));
        TRY(student_solve(trial, c));
        has_told = has_told || spare_if_hopeless(trial, c, work);
    }
    const uint32_t local_bytes = entry->small ? entry->small->most_local_bytes : 0;
    if (local_bytes > entry->most_local_bytes &&
        (is_simulated(program) || local_bytes > DRIVERS_OWN_LOCAL_BYTES))
        entry->most_local_bytes = local_bytes;
    return program == &entry->fast ? NO_FAULT : student_close(trial);
}

struct fault student_solve_small_cases(struct trial *trial, struct entry *entry, int *count)
{
    TRY(unless_simulated(trial, &entry->checked,
                         solve_small_cases(trial, entry, &entry->checked, count)));
    return solve_small_cases(trial, entry, &entry->fast, count);
}
