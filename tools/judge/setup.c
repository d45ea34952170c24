#include "judge/setup.h"

#include "child/foreign.h"
#include "child/session.h"
#include "child/symbols.h"
#include "child/toolchain.h"
#include "common/files.h"
#include "judge/cases.h"
#include "judge/control.h"
#include "judge/probe.h"
#include "judge/turns.h"
#include "lesson/constants.h"
#include "verdict/margins.h"

static bool has_need(const struct trial *trial, const char *need)
{
    for (fk_isa isa = FK_ISA_SCALAR; isa < FK_ISA_COUNT; isa++)
        if (equal(need, fk_isa_describe(isa)->name))
            return trial->space.written_for ? foreign_has(isa) : fk_cpu_has(isa);
    for (fk_feature feature = 0; feature < FK_FEATURE_COUNT; feature++)
        if (equal(need, fk_feature_name(feature)))
            return fk_cpu_has_feature(feature);
    if (!trial->on_device) /* the work is still built, so that its errors are reported */
        return true;
    if (equal(need, "fp64"))
        return trial->device.fp64;
    return equal(need, "gpu") == trial_on_gpu(trial);
}

static void choose_variants(struct trial *trial)
{
    const char *names = "";
    for (int i = 0; i < trial->lesson->variant_count; i++) {
        struct variant *variant = allocate(1, sizeof *variant);
        *variant = trial->lesson->variants[i];
        if (trial->options.cflags)
            variant->cflags = trimmed(format("%s %s", variant->cflags, trial->options.cflags));
        if (trial->space.written_for)
            foreign_adapt(variant);
        const struct words needs = words_of(variant->needs);
        /* A translated answer can't be told that the CPU has less than it needs. */
        bool applies = !(trial->options.run_only && trial->entry_count > 0) &&
                       !(trial->space.written_for && *variant->isa);
        for (size_t k = 0; k < needs.count; k++)
            applies = applies && has_need(trial, needs.items[k]);
        names = applies ? format("%s '%s'", names, variant->name) : names;
        if (applies && (!trial->options.build || equal(trial->options.build, variant->name)))
            trial->entries[trial->entry_count++].variant = variant;
    }
    if (trial->options.build && trial->entry_count == 0)
        die("lesson %d has no build '%s' here%s", trial->lesson->number, trial->options.build,
            trial->lesson->variant_count > 1 ? format("; it has%s", names) : ": leave --build out");
}

/* Returns why this machine can't run the lesson, or NULL. */
static const char *find_variants(struct trial *trial)
{
    const char *lack = toolchain_lacks(trial->lesson);
    if (lack)
        return lack;
    if (lesson_has_device(trial->lesson))
        lack = probe_open(trial);
    trial->space.written_for = foreign_architecture(&trial->space);
    choose_variants(trial);
    if (lack || trial->entry_count > 0)
        return lack;
    return format("This machine (%s, with %s) can't run the lesson. %s", trial->space.machine.cpu,
                  fk_isa_describe(trial->space.machine.isa)->name, trial->lesson->unavailable);
}

static const char *missing_starter(const struct lesson *lesson, const char *name)
{
    if (is_file(join_path(lesson->folder, name)) ||
        is_file(format("%s/starter/%s", lesson->folder, name)))
        return "";
    return format(" The starter is missing too: does 'files' in %s spell its name right?",
                  lesson->ini);
}

const char *still_the_starter(const struct trial *trial)
{
    return format("%s is still the starter. Read %s, then fill in each TODO.",
                  join_path(trial->space.sources.folder, words_of(trial->lesson->files).items[0]),
                  lesson_text_path(trial->lesson));
}

static struct fault check_sources(const struct trial *trial, const char *lack)
{
    const struct sources *sources = &trial->space.sources;
    const char *first = words_of(trial->lesson->files).items[0],
               *text = lesson_text_path(trial->lesson);
    if (sources->unreadable)
        return FAULT(STATUS_BUILD_ERROR, "%s", sources->unreadable);
    if (sources->names.count == 0)
        return FAULT(STATUS_NOT_STARTED, "There is no %s in %s. The task is in %s.%s", first,
                     sources->folder, text, missing_starter(trial->lesson, first));
    if (sources->untouched && (lack || !trial->options.runs_starter))
        return FAULT(STATUS_NOT_STARTED, "%s%s%s", still_the_starter(trial),
                     lack ? " It would be unavailable here: " : "", lack ? lack : "");
    if (sources->missing)
        return FAULT(STATUS_BUILD_ERROR, "%s is missing: the lesson takes %s.", sources->missing,
                     replace_all(trial->lesson->files, " ", " and "));
    return NO_FAULT;
}

const char *trial_survey(struct trial *trial, const struct lesson *lesson,
                         struct trial_options options)
{
    *trial = (struct trial){.options = options,
                            .lesson = lesson,
                            .space = {.lesson = lesson,
                                      .sources = sources_collect(lesson, options.from),
                                      .folder = scratch_folder(),
                                      .sandbox = options.sandbox},
                            .verdict = verdict_new(lesson->number, lesson->title)};
    trial->verdict.seed = options.seed;
    trial->verdict.source_hash = trial->space.sources.hash;
    if (options.constant)
        sources_set_constant(&trial->space.sources, options.constant, options.value);
    fk_error error;
    if (!fk_machine_describe(&trial->space.machine, &error))
        die("%s", error.text);
    if (trial->space.machine.usable > MOST_PROMISED_THREADS)
        trial->space.machine.usable = MOST_PROMISED_THREADS;
    return find_variants(trial);
}

/* On a device the driver's checker watches the kernels. The sanitizers watch the host's code
 * meanwhile, if the driver has a build for them. */
static void use_checker(struct trial *trial)
{
    const char *command = trial->lesson->driver.checker;
    for (int i = 0; *command && !trial->unchecked && i < trial->entry_count; i++) {
        struct entry *entry = &trial->entries[i];
        entry->checked.path = entry->checked.path ? entry->checked.path : entry->fast.path;
        entry->checked.runner = command;
    }
}

static struct fault build_entries(struct trial *trial)
{
    if (*emulator())
        trial->unchecked = "the sanitizers don't work under an emulator";
    const char *lack = toolchain_lacks_checker(trial->lesson);
    trial->lacks_checker = lack != NULL;
    trial->unchecked = lack ? lack : trial->unchecked;
    const bool watched = !trial->options.run_only && !trial->unchecked;
    const bool sanitized =
        watched && (!lesson_has_device(trial->lesson) || trial->lesson->driver.sanitize > 0);
    struct program *programs[MAX_PROGRAMS];
    int count = 0;
    for (struct entry *entry = trial->entries; entry < trial->entries + trial->entry_count;
         entry++) {
        entry->fast = (struct program){.runner = emulator(), .variant = entry->variant};
        entry->checked =
            (struct program){.runner = "", .watcher = WATCH_MEMORY, .variant = entry->variant};
        programs[count++] = &entry->fast;
        if (sanitized)
            programs[count++] = &entry->checked;
    }
    trial->threaded = (struct program){
        .runner = "", .watcher = WATCH_THREADS, .variant = trial->entries[0].variant};
    if (watched && trial_has_threads(trial))
        programs[count++] = &trial->threaded;

    const struct build_result built = build_programs(&trial->space, programs, count);
    symbols_check_exports(&trial->space);
    if (is_fault(built.fault))
        symbols_check_driver(&trial->space);
    TRY(foreign_excuse(&trial->space, built.fault));
    trial_add_log(trial, built.fault.log); /* warnings */
    for (int i = 0; sanitized && !trial->unchecked && i < trial->entry_count; i++) {
        if (trial->entries[i].checked.path)
            continue;
        if (control_works(trial, WATCH_MEMORY))
            return foreign_excuse(&trial->space, built.watched_fault);
        if (!*trial->lesson->driver.checker) /* a checker needs no sanitizer */
            trial->unchecked = SANITIZERS_FAIL;
    }
    use_checker(trial);
    return NO_FAULT;
}

struct fault trial_begin(struct trial *trial, const struct lesson *lesson,
                         struct trial_options options)
{
    /* Opening a device is work too, so the queue comes first. */
    const struct sources sources = sources_collect(lesson, options.from);
    const bool queued = !options.interactive && (sources_started(&sources) || options.runs_starter);
    if (queued)
        queue_join(gpus_of_lesson(lesson, options.device));
    const char *lack = trial_survey(trial, lesson, options);
    trial->queued = queued;
    queue_set_gpus(gpus_of_lesson(lesson, trial_on_gpu(trial) ? trial->device.place : "cpu"));
    TRY(check_sources(trial, lack));
    if (trial->entry_count > 0)
        TRY(build_entries(trial));
    return lack ? FAULT(STATUS_UNAVAILABLE, "%s", lack) : NO_FAULT;
}

void trial_end(struct trial *trial)
{
    session_end(&trial->session);
    session_end(&trial->probe);
    shared_memory_release();
    for (int i = 0; i < FK_INPUTS; i++) {
        fenced_free(trial->inputs[i].memory, trial->inputs[i].room);
        trial->inputs[i].memory = NULL;
    }
    remove_tree(trial->space.folder);
    if (trial->queued)
        queue_leave();
    trial->queued = false;
}
