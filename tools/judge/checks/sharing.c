/* Does every device have a real part in the work? */
#include "judge/checks/checks.h"

#include "judge/probe.h"
#include "judge/solving.h"
#include "verdict/margins.h"

#include <string.h>

/* A machine without a GPU has a team of two, which hides code that has room for no more. */
static struct fault solve_in_largest_team(struct trial *trial, const struct program *program)
{
    TRY(student_start(trial,
                      (struct session_plan){program, MAX_CASE_BYTES, .small = true,
                                            .settings = words_of("FLOPKIT_LARGEST_TEAM=1")}));
    /* First a few in which every worker has a part, and then some with too few rows for a band
     * each. */
    static const int few_rows[] = {2, 5, 9, 17, 33, 65, 129, 0};
    for (int turn = 0; turn < 2; turn++) {
        struct series *series =
            series_new(trial, program->variant, turn ? FK_LIMIT : FK_SMALL, "largest team");
        series->for_races = turn == 0;
        series->listed.sizes = few_rows;
        for (fk_case *c; (c = series_next(series));) {
            TRY(student_run(trial, c));
            if (!case_verify(trial, c, trial->session->payload))
                return FAULT(STATUS_WRONG, "%s", c->finding);
        }
    }
    return student_close(trial);
}

static void expect_right_in_largest_team(struct trial *trial)
{
    const struct entry *entry = trial->entries;
    struct program *sanitized = allocate(1, sizeof *sanitized);
    *sanitized = entry->checked;
    sanitized->runner = "";
    struct fault fault = sanitized->path ? solve_in_largest_team(trial, sanitized) : NO_FAULT;
    /* Not every driver bears the sanitizers, so they are believed only about the student's lines.
     */
    const bool is_students =
        fault.witness == SEEN_BY_SANITIZER &&
        strstr(fault.message, format(" at %s:", source_file(&trial->space, true)));
    if (!sanitized->path || (is_fault(fault) && !is_students))
        fault = solve_in_largest_team(trial, &entry->fast);
    session_end(&trial->session);
    if (is_fault(fault))
        fault.message = format("With %d devices: %s", LARGEST_TEAM, fault.message);
    must(fault);
}

START_TEST(sharing)
{
    struct trial *trial = current_trial();
    const struct evidence *evidence = &trial->entries[0].timing->evidence;
    const char *right = trial_is_right(trial);
    if (!trial_on_gpu(trial))
        expect_right_in_largest_team(trial);
    const bool shared = gpu_is_shared(trial);
    probe_ask(trial, PROBE_TEAM);
    expect(trial->probe && trial->probe->reply.device_count > 1, STATUS_UNMEASURABLE,
           "%s, but there is only one device to share it between. With "
           "pocl-opencl-icd installed, and POCL_DEVICES unset, there are two.",
           right);
    const struct reply *team = &trial->probe->reply;
    /* Without a core for each, it is the scheduler that decides which device gets to work. */
    const bool crowded = trial->space.machine.usable < (int)team->device_count ||
                         (!trial_on_gpu(trial) && evidence_was_busy(evidence));
    for (uint32_t i = 0; i < team->device_count; i++) {
        double working = 0;
        for (int k = 0; k < evidence->device_count; k++)
            if (equal(evidence->devices[k].facts.place, team->devices[i].place))
                working = evidence->devices[k].kernel_seconds / evidence->wall_seconds;
        expect(working >= LEAST_DEVICE_WORK || !shared, STATUS_UNMEASURABLE,
               "%s, but another program has the GPU, so the devices can't show "
               "that they share the work.",
               right);
        expect(working >= LEAST_DEVICE_WORK || !crowded, STATUS_UNMEASURABLE,
               "%s, but the devices had too few free cores to show that they "
               "share it.",
               right);
        expect(working >= LEAST_DEVICE_WORK, STATUS_TECHNIQUE,
               "%s, but %s ran kernels for only %.0f%% of the time. Every device "
               "has to work, for %.0f%% or more.",
               right, team->devices[i].name, 100 * working, 100 * LEAST_DEVICE_WORK);
    }
    /* Devices that take turns from frame to frame have their shares too, but never work together.
     */
    const bool take_turns = evidence->one_device_runs == evidence->runs;
    expect(!take_turns, shared || crowded ? STATUS_UNMEASURABLE : STATUS_TECHNIQUE,
           "%s, but in every frame one device did next to all of the work. %s", right,
           shared || crowded
               ? "Other programs may be the cause: try again when the machine is quiet."
               : "They have to share each frame.");
    check_passes("Each of the %u devices worked on the %s.", team->device_count,
                 trial->lesson->text.result);
}
END_TEST
PUBLISH(sharing, .order = CHECK_AFTER_CASES, .needs_device = true);
