#include "judge/diagnosis.h"

#include "common/files.h"
#include "judge/experiments.h"
#include "judge/hooks.h"
#include "judge/student.h"
#include "judge/unset_local.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { REPEATS = 3 }; /* so that a fault which comes and goes is not taken for one that is cured */

static const double SECOND_LOOK_SECONDS = 2;
static const double MOST_PLAIN_FLOPS = 2e9;
/* The error, as a share of the largest value, up to which rounding is a possible cause. bf16 is off
 * by 1 in 512 at each step. */
static const double MOST_ROUNDING = 1.0 / 64;

/* Below this, rounding is more likely than a term that is left out. */
static const double SURELY_SLIGHT = 1.0 / 1000;

/* The run that went wrong. */
struct incident {
    struct trial *trial;
    struct session_plan plan;
    fk_case c;
    const void *output; /* a copy of the wrong output; NULL after a crash */
    bool had_earlier_calls;
};

static struct incident incident_of(struct trial *trial, const fk_case *c, const void *output)
{
    struct incident incident = {trial, trial->session->plan, *c, output, trial->session->cases > 1};
    incident.plan.evidence = trial->session->plan.evidence = NULL;
    return incident;
}

static const char *sentences(const char *first, const char *second)
{
    return trimmed(format("%s %s", first ? first : "", second ? second : ""));
}

/* Runs the case as the first call of a new process. */
static struct fault run_fresh(const struct incident *incident, struct session_plan plan)
{
    TRY(student_start(incident->trial, plan));
    return student_run(incident->trial, &incident->c);
}

static bool repeats_output(const struct incident *incident)
{
    return incident->output && memcmp(incident->trial->session->payload, incident->output,
                                      incident->c.output_bytes) == 0;
}

/* A problem may verify only a sample, so the same wrong output could pass at another try. */
static bool is_right_now(const struct incident *incident)
{
    fk_case c = incident->c;
    return !repeats_output(incident) &&
           case_verify(incident->trial, &c, incident->trial->session->payload);
}

static bool is_right_when_fresh(const struct incident *incident, struct session_plan plan)
{
    const int repeats = plan.program->watcher == WATCH_NOTHING ? REPEATS : 1;
    for (int i = 0; i < repeats; i++)
        if (is_fault(run_fresh(incident, plan)) || !is_right_now(incident))
            return false;
    return true;
}

/* A race can be right a few times running, whatever an experiment has changed. */
static bool is_wrong_when_fresh(const struct incident *incident)
{
    for (int i = 0; i < REPEATS; i++)
        if (!is_fault(run_fresh(incident, incident->plan)) && is_right_now(incident))
            return false;
    return true;
}

/* What the sanitizers report on a large case, which only the fast program has had. */
static struct fault second_look(const struct incident *incident)
{
    const struct trial *trial = incident->trial;
    if (incident->plan.program->watcher != WATCH_NOTHING || trial->unchecked)
        return NO_FAULT;
    for (const struct entry *entry = trial->entries; entry < trial->entries + trial->entry_count;
         entry++) {
        if (entry->variant != incident->plan.program->variant || !entry->checked.path ||
            is_simulated(&entry->checked))
            continue;
        const struct fault fault =
            run_fresh(incident, (struct session_plan){&entry->checked, incident->plan.payload_bytes,
                                                      .glance_seconds = SECOND_LOOK_SECONDS});
        return fault.witness == SEEN_BY_SANITIZER ? fault : NO_FAULT;
    }
    return NO_FAULT;
}

/* A simulator gets only tiny cases. So after a crash on a CPU device, the sanitized host code gets
 * the same case there. What the sanitizers say of the driver's own code is dropped. */
static struct fault second_look_at_host(const struct incident *incident)
{
    struct trial *trial = incident->trial;
    const char *file = source_file(&trial->space, true);
    for (const struct entry *entry = trial->entries; entry < trial->entries + trial->entry_count;
         entry++) {
        if (incident->plan.program != &entry->fast || !entry->checked.path ||
            !is_simulated(&entry->checked) || !file || trial_on_gpu(trial))
            continue;
        struct program *direct = allocate(1, sizeof *direct);
        *direct = entry->checked;
        direct->runner = "";
        const struct fault fault = run_fresh(
            incident, (struct session_plan){direct, incident->plan.payload_bytes, .small = true,
                                            .glance_seconds = SECOND_LOOK_SECONDS});
        if (fault.witness == SEEN_BY_SANITIZER && strstr(fault.message, format(" at %s:", file)))
            return fault;
    }
    return NO_FAULT;
}

#define RIGHT_WHEN_FRESH "The same case is right as the first call of a new process, so "

static const char *or_a_race(const struct incident *incident)
{
    return incident->plan.program->threading != NO_THREADS
               ? "either threads race in a way that shows only now and then, or "
               : "";
}

struct fault diagnose_run(struct trial *trial, const fk_case *c, struct fault fault)
{
    if (fault.status != STATUS_CRASH && fault.witness != SEEN_BY_CHECKER)
        return fault;
    const struct evidence *evidence = trial->session->plan.evidence;
    if (trial->session->process.excess)
        return evidence && evidence_leak(evidence) > 0
                   ? with_advice(fault, leak_text(evidence_leak(evidence)))
                   : fault;
    const struct incident incident = incident_of(trial, c, NULL);
    const bool simulated = is_simulated(incident.plan.program);
    if (simulated && fault.witness != SEEN_BY_CHECKER)
        return fault;
    if (simulated && fault.status == STATUS_WRONG) {
        struct session_plan fenced = incident.plan;
        fenced.settings = words_of("FLOPKIT_FULL_BARRIERS=1");
        return is_right_when_fresh(&incident, fenced)
                   ? with_advice(fault,
                                 "The race is gone when every barrier has both flags, so a barrier "
                                 "has the wrong flag. CLK_LOCAL_MEM_FENCE orders local memory, and "
                                 "CLK_GLOBAL_MEM_FENCE global memory.")
                   : fault;
    }
    TRY(second_look(&incident));
    TRY(second_look_at_host(&incident));
    if (!incident.had_earlier_calls || !is_right_when_fresh(&incident, incident.plan))
        return fault;
    const char *kept =
        fault.witness == SEEN_BY_JUDGE
            ? "the fault comes from an earlier call: a buffer that is kept although it is too "
              "small now, a kept value that is out of range, or damage to memory."
            : "something is kept from an earlier call. A buffer that was sized for a smaller call "
              "has to grow, and one that was freed may not be used again.";
    /* A crash can't be tried again in the same process, so a rare race looks just the same. */
    return with_advice(fault, format(RIGHT_WHEN_FRESH "%s%s", or_a_race(&incident), kept));
}

/* How the same process fares on the case when it gets it again. */
struct again {
    bool always_wrong, differs;
};

static struct again run_again(const struct incident *incident)
{
    struct again again = {.always_wrong = true};
    for (int i = 1; i < REPEATS; i++) {
        if (is_fault(student_run(incident->trial, &incident->c)))
            return (struct again){false, again.differs};
        again.differs |= !repeats_output(incident);
        again.always_wrong &= !is_right_now(incident);
    }
    return again;
}

static size_t count_poison(const fk_case *c)
{
    const uint32_t *words = c->output;
    size_t count = 0;
    for (size_t i = 0; i < c->output_bytes / sizeof *words; i++)
        count += words[i] == FK_POISON;
    return count;
}

/* The poison is so large a float that adding to it changes nothing, and it looks unwritten. */
static const char *dependence_on_old_output(const struct incident *incident, struct again again)
{
    struct session_plan zeroed = incident->plan;
    zeroed.filling = FILL_ZEROS;
    if (is_fault(run_fresh(incident, zeroed)))
        return NULL;
    const char *name = incident->trial->lesson->text.output;
    const uint32_t *before = incident->output, *now = incident->trial->session->payload;
    size_t added = 0;
    for (size_t i = 0; i < incident->c.output_bytes / sizeof *now; i++)
        added += before[i] == FK_POISON && now[i] != 0 && now[i] != FK_POISON;
    if (!again.differs && added > 0 && added >= count_poison(&incident->c) / 2)
        return format("Your code adds to %s, which holds rubbish before the call: set each value "
                      "first, or clear it.",
                      name);
    return is_right_now(incident) && is_right_when_fresh(incident, zeroed) &&
                   (!again.differs || is_wrong_when_fresh(incident))
               ? format("It is right if %s starts as zeros, but that holds rubbish before the "
                        "call: set each value before you add to it, and write the zeros too. "
                        "Multiplying it by 0 does not clear a NaN.",
                        name)
               : NULL;
}

/* The largest error as a share of the largest value, if the output is floats. Otherwise infinity.
 */
static double relative_error(const struct trial *trial, const fk_case *c)
{
    const fk_problem *problem = trial->lesson->problem;
    if (!problem->plain || c->flops > MOST_PLAIN_FLOPS)
        return INFINITY;
    fk_case right = *c;
    right.output = memset(fenced_alloc(c->output_bytes), 0, c->output_bytes);
    HOOK(problem, plain, &right);
    const float *got = c->output, *expected = right.output;
    double error = 0, largest = 0, mean = 0;
    uint64_t surplus = 0; /* 0 in the end if the output has the right values in another order */
    for (size_t i = 0; i < c->output_bytes / sizeof *got; i++) {
        const bool is_float = isfinite(got[i]) && (expected[i] == 0 || isnormal(expected[i]));
        error = is_float ? fmax(error, fabs((double)got[i] - expected[i])) : INFINITY;
        largest = fmax(largest, fabsf(expected[i]));
        surplus += hash_bytes(HASH_START, &got[i], sizeof *got) -
                   hash_bytes(HASH_START, &expected[i], sizeof *got);
        mean += fabsf(expected[i]) * sizeof *got / (double)c->output_bytes;
    }
    fenced_free(right.output, c->output_bytes);
    /* Beside a few huge values any error looks small, so it has to be small beside the mean too. */
    return surplus != 0 && error > 0 && error < mean / 8 ? error / largest : INFINITY;
}

static const char *unwritten_text(const struct trial *trial, const fk_case *c)
{
    const size_t unwritten = count_poison(c), all = c->output_bytes / sizeof(uint32_t);
    if (unwritten == 0)
        return NULL;
    if (unwritten == all)
        return format("Nothing was written to %s.", trial->lesson->text.output);
    return format("Part of %s is unwritten%s.", trial->lesson->text.output,
                  c->on_device ? ": check that the grid covers all of it, and that the host and "
                                 "the kernel agree on what a work-group does"
                               : "");
}

/* For a fault that is the same in every run. `c` has the problem's own idea of the cause, and
 * `of_threads` says if one thread cures it. */
static const char *steady_cause(const struct incident *incident, const fk_case *c,
                                const char *of_threads)
{
    struct trial *trial = incident->trial;
    const double error = relative_error(trial, c);
    const char *seen = c->cause ? c->cause : unwritten_text(trial, c);
    struct session_plan roomy = incident->plan;
    roomy.payload_bytes += MAX_CASE_BYTES;
    const struct dependence found =
        is_fault(student_start(trial, roomy)) ? (struct dependence){0} : find_dependence(trial, c);
    const char *closeness =
        error < MOST_ROUNDING && error > FLT_EPSILON
            ? format("no value is off by more than 1 part in %.0f of the largest", floor(1 / error))
            : NULL;
    if (found.on_values && found.may_be_precision && closeness)
        return sentences(
            format("%s That fits too little precision: %s.", found.on_values, closeness),
            found.hint);
    if (found.on_values)
        return sentences(found.on_values, found.hint);
    if (of_threads)
        return of_threads;
    if (found.on_growth) /* the problem's hints are for faults that show at any size */
        return found.on_growth;
    if (c->cause && closeness) /* an error near its bound passes at some sizes by chance */
        return c->cause;
    if (!seen && found.on_sizes && closeness && error < SURELY_SLIGHT)
        return format("The result is close: %s. Too little precision does that, and can stay "
                      "within the bound at other sizes. If it is not that: %s",
                      closeness, found.on_sizes);
    if (seen || found.on_sizes)
        return sentences(seen, found.on_sizes);
    /* A sum of many values is close even if a few of them are left out. */
    const bool is_one_sum = c->output_bytes == sizeof(float) && c->input_bytes[0] > sizeof(float);
    return closeness && !is_one_sum
               ? format("The result is close: %s. Too little precision does that, and so does a "
                        "constant that is slightly off.",
                        closeness)
               : NULL;
}

/* For a steady fault that another number of threads cures. The problem's own hints are for other
 * faults. */
static const char *dependence_on_threads(const struct incident *incident, const fk_case *c)
{
    struct session_plan other = incident->plan;
    other.threads = other.threads ? 0 : 1;
    if (other.program->threading != OPENMP_THREADS || incident->trial->on_device ||
        !is_right_when_fresh(incident, other))
        return NULL;
    const struct trial *trial = incident->trial;
    return sentences(
        format(
            "The same case is right with %s. So look at how the work is shared out: at the "
            "remainder, at a thread whose share is empty, and at anything that has room for a "
            "fixed number of threads. Look too at how the threads' parts are cleared and joined.",
            other.threads ? "one thread" : "the usual number of threads"),
        trial->lesson->problem->explain ? unwritten_text(trial, c) : c->cause);
}

static const char *cause_by_experiment(const struct incident *incident, const fk_case *c,
                                       struct again again)
{
    const struct trial *trial = incident->trial;
    struct session_plan cleared = incident->plan;
    cleared.unset_is_zero = true;
    if (again.always_wrong && cleared.program->watcher == WATCH_MEMORY && !trial->on_device &&
        is_right_when_fresh(incident, cleared) && is_wrong_when_fresh(incident))
        return "It is right if new memory holds zeros, so it reads memory of its own that it has "
               "not set. A block from malloc and a local array start with rubbish. That may be a "
               "NaN, and even 0 times a NaN is a NaN, so set the padding too.";
    if (again.always_wrong && incident->had_earlier_calls &&
        is_right_when_fresh(incident, incident->plan))
        return format(
            RIGHT_WHEN_FRESH "%ssomething is left from an earlier call: a static variable "
                             "that is not reset, a buffer that was made for another size, "
                             "or memory that is read before it is set.%s%s",
            again.differs ? or_a_race(incident) : "",
            c->cause_is_sure ? " This is what it does: " : "", c->cause_is_sure ? c->cause : "");
    if (c->cause_is_sure)
        return c->cause;
    const char *old_output = again.always_wrong ? dependence_on_old_output(incident, again) : NULL;
    if (old_output)
        return old_output;
    /* Sums in a free order differ in their last bits, so a small difference says nothing. */
    if (again.differs && !(again.always_wrong && relative_error(trial, c) < MOST_ROUNDING))
        return sentences(
            format("The %s differs between runs on the same input: a value is never set, is "
                   "read from outside its array, or is kept from call to call%s.",
                   trial->lesson->text.result,
                   trial->on_device || incident->plan.program->variant->threads != THREADS_ONE
                       ? ", or threads or work-items write to the same place"
                       : ""),
            trial->lesson->problem->explain ? NULL : c->cause);
    const char *of_threads = dependence_on_threads(incident, c);
    return of_threads && incident->plan.threads ? of_threads
                                                : steady_cause(incident, c, of_threads);
}

struct fault diagnose_wrong_output(struct trial *trial, fk_case *c, struct fault fault)
{
    const fk_problem *problem = trial->lesson->problem;
    const struct variant *variant = trial->session->plan.program->variant;
    if (problem->explain)
        HOOK(problem, explain, c);
    if (!c->cause_is_sure && *trial->session->reply.clue) {
        c->cause = format("%s", trial->session->reply.clue);
        c->cause_is_sure = true;
    }
    /* A wrong result on a simulator is dropped, so it needs no cause. */
    if ((!c->cause_is_sure || (c->cause && trial->session->cases > 1)) &&
        !is_simulated(trial->session->plan.program)) {
        c->output = memcpy(allocate(c->output_bytes, 1), c->output, c->output_bytes);
        const struct incident incident = incident_of(trial, c, c->output);
        const struct again again = run_again(&incident);
        TRY(c->cause_is_sure ? NO_FAULT : second_look(&incident));
        const char *unset =
            c->cause_is_sure ? NULL : unset_local_cause(trial, incident.plan.program, &incident.c);
        c->cause = unset ? unset : cause_by_experiment(&incident, c, again);
    }
    const char *finding =
        c->finding ? c->finding : format("The %s is wrong.", trial->lesson->text.result);
    if (!strstr(finding, c->label))
        finding = format("%s This was on %s.", finding, c->label);
    fault.message = format("%s%s", trial_in_build(trial, variant), sentences(c->cause, finding));
    return with_advice(fault, c->cause_is_sure ? "" : variant->wrong_advice);
}

const char *leak_text(double bytes)
{
    return format("Each timed call keeps %s more of the heap, and never frees it. Free what you "
                  "allocate, or keep one buffer from call to call.",
                  bytes >= 1e6   ? format("%.1f MB", bytes / 1e6)
                  : bytes >= 1e3 ? format("%.1f kB", bytes / 1e3)
                                 : format("%.0f bytes", bytes));
}
