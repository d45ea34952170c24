/* Did the result come from the technique that the lesson teaches? */
#include "judge/technique.h"

#include "child/symbols.h"
#include "judge/advice.h"
#include "judge/checks/checks.h"
#include "judge/crowd.h"
#include "judge/measure.h"
#include "judge/older_cpu.h"
#include "judge/probe_cases.h"

static const char *advice_on(const struct entry *entry)
{
    const struct evidence *evidence = &entry->timing->evidence;
    if (program_calls(&entry->fast, "GOMP_taskloop GOMP_taskloop_ull") &&
        evidence->most_threads > 1 &&
        evidence_working_threads(evidence, 8 * evidence->most_threads) == 1)
        return "Does your taskloop make a single task, or very many? GCC's library runs one on a "
               "single "
               "thread if it has more than 64 tasks for each thread. Set their number with "
               "num_tasks.";
    const char *seen =
        *entry->variant->instructions ? where_time_went(&entry->fast, evidence) : NULL;
    return trimmed(format("%s %s", seen ? seen : "", entry->variant->technique_advice));
}

/* The part of what ran that the variant asks for. */
static const char *what_was_asked(const struct trial *trial, const struct entry *entry)
{
    const struct evidence *evidence = &entry->timing->evidence;
    if (trial->on_device)
        return what_ran(trial, entry->variant, evidence);
    const char *asked = entry->variant->instructions;
    const char *kind = *asked ? evidence_commonest(evidence, traits_named(asked)) : NULL;
    const int threads = evidence_working_threads(evidence, 8 * trial_cores(trial, entry->variant));
    return format("%s%s%d thread%s", kind ? kind : "", kind ? ", " : "", threads,
                  threads == 1 ? "" : "s");
}

/* Timed together, one function's vectors or threads would pass for those of all. */
static void expect_technique_in_each_part(struct trial *trial, const struct entry *entry)
{
    const char *const *parts = trial->lesson->problem->parts;
    for (int i = 0; parts && parts[i] && !trial->emulated; i++) {
        struct timing *timing;
        must(measure_part(trial, entry, i + 1, &timing));
        const struct technique found = judge_technique(trial, entry->variant, timing);
        expect(found.status == STATUS_PASS, found.status, "%s That is with %s alone. %s",
               found.message, parts[i],
               found.status == STATUS_TECHNIQUE ? entry->variant->technique_advice : "");
    }
}

START_TEST(technique)
{
    struct trial *trial = current_trial();
    for (int i = 0; i < trial->entry_count; i++) {
        const struct variant *variant = trial->entries[i].variant;
        const char *probed = probe_cases_fault(&trial->entries[i], trial->entries[i].timing);
        expect(!probed, STATUS_TECHNIQUE, "%s%s, but %s", trial_in_build(trial, variant),
               trial_is_right(trial), probed);
        const struct technique found = judge_technique(trial, variant, trial->entries[i].timing);
        const char *advice = found.status == STATUS_TECHNIQUE ? advice_on(trial->entries + i) : "";
        expect(found.status == STATUS_PASS, found.status, "%s%s%s%s",
               trial_in_build(trial, variant), found.message, *advice ? " " : "", advice);
        const fk_case *crashed = crash_on_older_cpu(trial, &trial->entries[i]);
        expect(!crashed, STATUS_TECHNIQUE,
               "%s%s, but on %s it runs an instruction that such a CPU lacks. Look at every "
               "function that this path calls. %s",
               trial_in_build(trial, variant), trial_is_right(trial), crashed ? crashed->label : "",
               variant->technique_advice);
    }
    const struct entry *main = trial->entries;
    expect_technique_in_each_part(trial, main);
    const int working = threads_short_of_team(trial, main);
    expect(working == 0, STATUS_TECHNIQUE,
           "%s, but in a team of %g threads only %d did the work, so it would leave a larger "
           "machine idle. Share the work between as many threads as there are, and not between a "
           "fixed number of sections or threads.",
           trial_is_right(trial), main->variant->larger_team, working);
    if (!lesson_asks_for_technique(trial->lesson))
        check_passes(
            "The lesson sets neither `instructions` nor `threads`, so this has no points.");
    else if (trial->entry_count > 1)
        check_passes("What ran is what the lesson asks for, in all %d builds.", trial->entry_count);
    else
        check_passes("What ran is what the lesson asks for: %s.", what_was_asked(trial, main));
}
END_TEST
PUBLISH(technique, .order = CHECK_AFTER_CASES, .judges_technique = true);
