#include "judge/checks/gpu_fit.h"

#include "common/files.h"
#include "evidence/warps.h"
#include "judge/student.h"

enum { MOST_LOG_BYTES = 1 << 25 };

/* Oclgrind lists only the accesses that miss their buffer. So the kernel gets a timed case whose
 * buffers have one byte each, and it lists all those of the first and the last work-group. Returns
 * the log, or NULL. */
static const char *log_of_accesses(struct trial *trial, const struct entry *entry)
{
    struct program *traced = allocate(1, sizeof *traced);
    *traced = entry->checked;
    traced->runner = trial->lesson->driver.tracer;
    fk_case c = *series_next(series_new(trial, entry->variant, FK_TIMED, "traced"));
    c.output_bytes = 1;
    for (int i = 0; i < FK_INPUTS; i++)
        c.input_bytes[i] = c.input_bytes[i] > 0;
    const struct session_plan plan = {traced, MAX_CASE_BYTES, .small = true, .device = "",
                                      .cores = 1};
    const bool ran = !is_fault(session_start(&trial->session, &trial->space, plan)) &&
                     !is_fault(session_run(trial->session, &c, trial->lesson->text.extra_seconds));
    session_end(&trial->session);
    const char *path = join_path(trial->space.folder, "accesses.log");
    return ran && is_file(path) ? read_file(path, MOST_LOG_BYTES, NULL) : NULL;
}

/* Returns a sentence on what it found. */
static const char *expect_coalescing(struct trial *trial, const struct entry *entry)
{
    static const char *const kinds[ACCESS_KIND_COUNT] = {"reads", "writes"};
    const char *log = trial->unchecked ? NULL : log_of_accesses(trial, entry);
    const struct words *files = &trial->space.sources.names;
    double shares[ACCESS_KIND_COUNT];
    for (enum access_kind kind = 0; kind < ACCESS_KIND_COUNT; kind++) {
        const struct coalescing found = coalescing_in(log ? log : "", kind);
        expect(found.wanted_bytes > 0, STATUS_UNMEASURABLE,
               "The work is right, but Oclgrind could not list the kernel's %s, so it is unknown "
               "whether they coalesce. Use the kit's buffers as they are, or judge it on a GPU.",
               kinds[kind]);
        shares[kind] = found.wanted_bytes < found.moved_bytes
                           ? found.wanted_bytes / found.moved_bytes
                           : 1; /* work-items that read one address share it */
        expect(
            shares[kind] >= entry->variant->coalesced, STATUS_TECHNIQUE,
            "The work is right, but its %s%s don't coalesce: a warp would use %.1f%% of the bytes "
            "that it moves, and the lesson needs %g%%. Work-items that are neighbours in "
            "dimension 0 have to touch neighbouring addresses at the same time.",
            kinds[kind],
            found.worst_line ? format(" at %s:%d", files->items[files->count - 1], found.worst_line)
                             : "",
            100 * shares[kind], 100 * entry->variant->coalesced);
    }
    return format(
        " A warp would use %.0f%% of the bytes that it reads, and %.0f%% of those that it "
        "writes.",
        100 * shares[ACCESS_READ], 100 * shares[ACCESS_WRITE]);
}

void expect_gpu_fit(void)
{
    struct trial *trial = current_trial();
    const struct entry *entry = trial->entries;
    const char *coalescing = entry->variant->coalesced > 0 ? expect_coalescing(trial, entry) : "";
    const struct evidence *evidence = &entry->timing->evidence;
    double work_items = 0;
    for (int i = 0; i < evidence->device_count; i++)
        work_items += evidence->devices[i].work_items / evidence->runs;
    const double each = (double)entry->timing->last_case.output_bytes / sizeof(float) / work_items;
    const double needed = entry->variant->values_each;
    expect(each >= needed, STATUS_TECHNIQUE,
           "The work is right, but the values of the output for each work-item come to %.3g, and "
           "the lesson needs %g. %s",
           each, needed, entry->variant->speed_advice);
    check_passes(1,
                 "Each work-item makes %.3g values, and the lesson needs %g.%s That is what this "
                 "device can show: the speed that it gains is judged only on a GPU.",
                 each, needed, coalescing);
}
