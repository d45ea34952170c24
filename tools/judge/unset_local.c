#include "judge/unset_local.h"

#include "common/files.h"

struct fault start_for_liberties(struct trial *trial, const struct program *program)
{
    return student_start(trial,
                         (struct session_plan){program, MAX_CASE_BYTES, .small = true,
                                               .settings = words_of("POCL_MAX_PTHREAD_COUNT=1"),
                                               .device = trial_on_gpu(trial) ? "cpu" : NULL});
}

bool has_local_memory(const struct trial *trial, const struct program *program)
{
    for (int i = 0; i < trial->entry_count; i++)
        if (program == &trial->entries[i].fast && trial->entries[i].most_local_bytes > 0)
            return equal(trial->lesson->driver.api, "OpenCL");
    return false;
}

const char *unset_local_cause(struct trial *trial, const struct program *program, const fk_case *c)
{
    /* Each comes twice, so that an output which changes from run to run is not blamed on them. */
    static const enum local_filling fillings[] = {LOCAL_INFINITIES, LOCAL_ZEROS, LOCAL_ZEROS,
                                                  LOCAL_INFINITIES};
    if (c->kind != FK_SMALL || !has_local_memory(trial, program) ||
        is_fault(start_for_liberties(trial, program)))
        return NULL;
    uint64_t outputs[COUNT_OF(fillings)];
    for (size_t i = 0; i < COUNT_OF(fillings); i++) {
        trial->session->plan.liberties.local_filling = fillings[i];
        if (is_fault(student_run(trial, c)))
            return NULL;
        outputs[i] = hash_bytes(HASH_START, trial->session->payload, c->output_bytes);
    }
    if (outputs[0] == outputs[1] || outputs[0] != outputs[3] || outputs[1] != outputs[2])
        return NULL;
    return format("The kernel uses local memory that it has not set: the %s changes with what that "
                  "memory starts with. It starts with garbage, which may be an infinity or a NaN, "
                  "and even 0 times one of those is a NaN. Set every place that a work-item reads.",
                  trial->lesson->text.result);
}
