#include "judge/work.h"

#include "judge/measure.h"
#include "judge/plan.h"
#include "judge/score.h"
#include "judge/setup.h"
#include "judge/student.h"
#include "lesson/bare_code.h"
#include "lesson/starter.h"
#include "verdict/margins.h"

#include <math.h>
#include <string.h>

enum { LEAST_ROUNDS = 2, MOST_ROUNDS = 9 };

static const double TURNS_SECONDS = 1.5; /* after which three rounds will do */

static struct trial_options options_for(const struct trial *trial, const struct sources *starter)
{
    return (struct trial_options){.from = starter->folder,
                                  .device = trial->options.device,
                                  .seed = trial->options.seed,
                                  .correctness_only = true,
                                  .runs_starter = true};
}

/* The first check that the starter fails, for a lesson that does not say. */
static const char *judge_starter(const struct trial *trial, const struct sources *starter,
                                 judge_function *judge)
{
    struct verdict verdict = judge(trial->lesson, options_for(trial, starter));
    verdict_free(&verdict);
    for (int i = 0; i < verdict.check_count; i++)
        if (verdict.checks[i].status != STATUS_PASS)
            return verdict.checks[i].name;
    return "speed";
}

/* A course may lower the threshold as far as it likes, so speed goes by the lesson's own. */
static bool has_passed(const struct trial *trial, const char *name)
{
    const struct verdict *verdict = &trial->verdict;
    const struct lesson_check *kind = lesson_check_named(trial->lesson, name);
    const bool is_speed = kind && kind->judges_speed;
    struct variant own = *trial->entries[0].variant;
    own.threshold = own.own_threshold;
    if (is_speed && verdict->speed.variant)
        return decide_speed(trial->lesson, &own, &verdict->speed).status == STATUS_PASS;
    for (int i = 0; i < verdict->check_count; i++)
        if (equal(verdict->checks[i].name, is_speed ? "gpu_fit" : name))
            return verdict->checks[i].status == STATUS_PASS;
    return false;
}

/* Whether two programs differ only in their names. A kernel is not among these instructions. */
static bool is_same_code(const struct disassembly *a, const struct disassembly *b)
{
    for (size_t i = 0; i < a->count && a->count == b->count; i++)
        if (strncmp(a->instructions[i].text, b->instructions[i].text,
                    strcspn(a->instructions[i].text, "<#") + 1) != 0)
            return false;
    return a->count > 0 && a->count == b->count;
}

/* One of the two programs that take turns. */
struct side {
    struct trial *trial;
    struct timing *timing;
    fk_case *c;
};

static struct fault start_side(struct side *side)
{
    const struct entry *entry = side->trial->entries;
    side->c = series_next(series_new(side->trial, entry->variant, FK_TIMED, "starter"));
    const struct task task = task_of(side->c);
    return student_start(side->trial, (struct session_plan){&entry->fast, task_bytes(&task),
                                                            .evidence = &side->timing->evidence});
}

/* A time that other programs don't change: the busiest thread's, a CPU device's, or a GPU's own. */
static double seconds_of(const struct trial *trial)
{
    const struct session *session = trial->session;
    return !trial->on_device     ? session->busiest_seconds
           : trial_on_gpu(trial) ? session->kernel_seconds
                                 : session->cpu_seconds;
}

/* The starter's time over the answer's, or NaN if either failed. Noise may favour the answer in
 * most rounds, or in the best one, so this is the lower of those two ratios. */
static double gain_over(struct side *own, struct side *starter)
{
    if (is_fault(start_side(own)) || is_fault(start_side(starter)))
        return NAN;
    double gains[MOST_ROUNDS], least = INFINITY, most = 0;
    double own_best = INFINITY, starters_best = INFINITY;
    size_t count = 0;
    const double deadline = fk_seconds() + TURNS_SECONDS;
    for (int round = own->trial->on_device ? -1 : 0; round < MOST_ROUNDS; round++) {
        if (is_fault(student_run(own->trial, own->c)) ||
            is_fault(student_run(starter->trial, starter->c)))
            return NAN;
        if (round < 0) /* a device compiles in its first run */
            continue;
        own_best = fmin(own_best, seconds_of(own->trial));
        starters_best = fmin(starters_best, seconds_of(starter->trial));
        gains[count] = seconds_of(starter->trial) / seconds_of(own->trial);
        least = fmin(least, gains[count]);
        most = fmax(most, gains[count++]);
        if (count > LEAST_ROUNDS && fk_seconds() > deadline)
            break;
        if (count >= LEAST_ROUNDS &&
            (least > 1.5 * CLEARLY_FASTER || (count > LEAST_ROUNDS && most < CLEARLY_FASTER)))
            break;
    }
    return fmin(fk_summarise(gains, count).median, starters_best / own_best);
}

static bool shows_technique(const struct trial *trial, const struct evidence *starter,
                            const char *starter_fails)
{
    const struct entry *entry = trial->entries;
    const struct evidence *own = &entry->timing->evidence;
    const unsigned asked = traits_named(entry->variant->instructions);
    const unsigned traits =
        asked & (TRAIT_PACKED | TRAIT_WIDE | TRAIT_MATRIX) ? TRAIT_PACKED : asked;
    const int team = 8 * trial_cores(trial, entry->variant);
    if (trial->on_device)
        return equal(starter_fails, "races") && entry->most_local_bytes > 0;
    return (asked && evidence_share(own, traits) >= SOME_TECHNIQUE &&
            evidence_share(starter, traits) < SOME_TECHNIQUE / 4) ||
           (entry->variant->threads == THREADS_ALL && evidence_working_threads(own, team) > 1 &&
            starter->most_threads == 1);
}

#define NO_POINTS_YET                                                                              \
    "The starter's result is right too, so points come once an answer shows some of the "          \
    "technique, or is clearly faster."

static const char *compare_with(struct trial *trial, struct trial *starter,
                                const char *starter_fails)
{
    struct side own = {trial, timing_new(trial, &trial->entries[0].fast), NULL};
    struct side other = {starter, timing_new(starter, &starter->entries[0].fast), NULL};
    if (!trial->on_device && is_same_code(&own.timing->evidence.code, &other.timing->evidence.code))
        return "This compiles to the starter's code. " NO_POINTS_YET;
    if (trial->emulated)
        return NULL; /* neither its speed nor its instructions can be seen */
    /* A CPU device's threads cost each other time only while they happen to run side by side. */
    stay_on_one_cpu(trial->on_device ? !trial_on_gpu(trial)
                                     : trial->entries[0].variant->threads != THREADS_ALL);
    double gain = gain_over(&own, &other);
    /* Beside other programs, work that is handed out on demand goes to whichever thread has a CPU,
     * and looks unbalanced. On one CPU, all threads are held up alike. */
    if (gain < CLEARLY_FASTER && !trial->on_device &&
        trial_cores(trial, trial->entries[0].variant) > 1 &&
        evidence_was_busy(&own.timing->evidence)) {
        stay_on_one_cpu(true);
        gain = fmax(gain, gain_over(&own, &other));
    }
    stay_on_one_cpu(false);
    if (!(gain < CLEARLY_FASTER) || shows_technique(trial, &other.timing->evidence, starter_fails))
        return NULL;
    return format("This runs at %.2fx the starter's speed. " NO_POINTS_YET, gain);
}

const char *likeness_to_starter(struct trial *trial, judge_function *judge)
{
    const struct lesson *lesson = trial->lesson;
    const struct verdict *verdict = &trial->verdict;
    if (!trial->entries[0].timing || verdict->checks[0].status != STATUS_PASS ||
        trial->options.cflags || has_passed(trial, lesson->starter_fails) ||
        (!*lesson->starter_fails && has_passed(trial, "speed")))
        return NULL;
    const struct sources sources = starter_of(lesson);
    if (!sources.untouched)
        return NULL;
    const char *fails =
        *lesson->starter_fails ? lesson->starter_fails : judge_starter(trial, &sources, judge);
    if (has_passed(trial, fails))
        return NULL;
    if (equal(bare_code_of_all(&trial->space.sources), bare_code_of_all(&sources)))
        return "This differs from the starter only in comments and spacing. " NO_POINTS_YET;
    struct trial *starter = allocate(1, sizeof *starter);
    struct trial_options options = options_for(trial, &sources);
    options.run_only = true;
    const char *found = is_fault(trial_begin(starter, lesson, options))
                            ? NULL
                            : compare_with(trial, starter, fails);
    session_end(&trial->session);
    trial_end(starter);
    return found;
}
