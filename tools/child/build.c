#include "child/build.h"

#include "child/build_log.h"
#include "child/confine.h"
#include "child/foreign.h"
#include "child/symbols.h"
#include "child/toolchain.h"
#include "common/files.h"
#include "common/kit.h"
#include "common/queue.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>

static const double TOOL_SECONDS = 30;

/* One program on its way: at most one C file, and at most one file in another language. */
struct job {
    struct program *program;
    const char *stem; /* names its files in the scratch folder */
    bool failed;
    const struct job *twin; /* an earlier job with the same flags, whose program it shares */
    struct process tool;
};

struct build {
    const struct workspace *space;
    struct job jobs[MAX_PROGRAMS];
    int job_count;
    struct fault fault, watched_fault;
    const char *log;
};

static struct launch compiler_launch(const struct workspace *space, const struct job *job)
{
    struct launch launch = confined_launch(space);
    const struct words command = compile_command(job->program->variant);
    for (size_t i = 0; i < command.count; i++)
        words_add(&launch.command, command.items[i]);
    words_add_all(&launch.command, watcher_flags(job->program->watcher, job->program->variant));
    for (size_t i = 0; i < command.count; i++) /* these work only after the watcher's flags */
        if (starts_with(command.items[i], "-fno-sanitize="))
            words_add(&launch.command, command.items[i]);
    words_add(&launch.command,
              format("-fdebug-prefix-map=%s=%s", space->folder, full_path(space->sources.folder)));
    return launch;
}

/* A full disk is no fault of the student's. */
static void require_space(const struct workspace *space)
{
    struct statvfs disk;
    if (statvfs(space->folder, &disk) != 0)
        return;
    if (disk.f_blocks && disk.f_bavail * disk.f_frsize < 1 << 22)
        die("the disk that holds %s is full: free some space, or set TMPDIR", space->folder);
    if (disk.f_flag & ST_NOEXEC)
        die("programs may not run in %s: set TMPDIR to another folder", space->folder);
}

/* Records how a step ended. Returns whether it worked. */
static bool note(struct build *build, struct fault fault)
{
    build->fault = fault;
    return !is_fault(fault);
}

static bool tool_worked(struct build *build, struct process *tool)
{
    const bool worked = process_finish(tool, TOOL_SECONDS);
    if (*tool->output && (!worked || !*build->log))
        build->log = replace_all(tool->output, format("%s/", build->space->folder), "");
    if (worked)
        return true;
    if (tool->excess)
        return note(build,
                    FAULT(STATUS_BUILD_ERROR,
                          "The compiler was stopped, since %s. Look at what the file includes.",
                          tool->excess));
    require_space(build->space);
    if (tool->timed_out)
        return note(build,
                    FAULT(STATUS_BUILD_ERROR,
                          "The compiler did not finish in %.0f s. Look at what the file includes.",
                          TOOL_SECONDS));
    return note(build, explain_build_log(build->space->lesson, build->log));
}

static bool run_tool(struct build *build, const struct launch *launch)
{
    struct process tool;
    process_start(&tool, launch);
    return tool_worked(build, &tool);
}

/* Runs a command from the driver's file, with its $in, $out and $include filled in. */
static bool run_step(struct build *build, const char *step, const char *in, const char *out)
{
    struct launch launch = confined_launch(build->space);
    const struct words words = words_of(step);
    for (size_t i = 0; i < words.count; i++) {
        const char *word = replace_all(replace_all(words.items[i], "$out", out), "$include", "\n");
        word = replace_all(replace_all(word, "$in", in), "\n", kit_path("include"));
        words_add(&launch.command, word);
    }
    return run_tool(build, &launch);
}

/* A kernel or shader is compiled to an object, or translated and embedded, or embedded as it is. */
static bool build_kernel(struct build *build, const char *name)
{
    const struct driver *driver = &build->space->lesson->driver;
    if (*driver->compile)
        return run_step(build, driver->compile, name, "kernel.o") &&
               note(build, symbols_seal(build->space, "kernel.o", &(struct program){0}));
    if (*driver->translate && !run_step(build, driver->translate, name, "kernel.bin"))
        return false;
    struct launch launch = confined_launch(build->space);
    words_add_all(&launch.command,
                  format("%s -c -o kernel.o -DNAME=\"%s\" -DDATA=\"%s\"", compiler(), name,
                         *driver->translate ? "kernel.bin" : name));
    words_add(&launch.command, kit_path("share/flopkit/drivers/embed.S"));
    return run_tool(build, &launch);
}

static void start_link(const struct workspace *space, struct job *job)
{
    struct launch launch = compiler_launch(space, job);
    /* At fixed addresses, a sampled instruction pointer can be looked up in the disassembly. */
    words_add_all(&launch.command, format("-no-pie -o %s", job->stem));
    /* Looking through the libraries that the sanitizers' own need would double the link's time. */
    words_add(&launch.command, "-Wl,--allow-shlib-undefined");
    words_add_all(&launch.command, source_file(space, true) ? format("%s.o", job->stem) : "");
    words_add_all(&launch.command, source_file(space, false) ? "kernel.o" : "");
    struct words objects = {0};
    if (space->is_control)
        words_add(&objects, kit_path("lib/flopkit/serve.o"));
    else
        objects = driver_objects(space->lesson);
    if (watches_threads(job->program->watcher)) {
        words_add(&objects, kit_path("lib/flopkit/thread_order.o"));
        words_add(&objects, format("@%s", kit_path("lib/flopkit/thread_order.wrap")));
    }
    if (job->program->watcher == WATCH_CACHES) {
        words_add(&objects, kit_path("lib/flopkit/cache_model.o"));
        words_add(&objects, "-Wl,--wrap=fk_call,--wrap=memcpy,--wrap=memmove,--wrap=memset");
    }
    for (size_t i = 0; i < objects.count; i++)
        words_add(&launch.command, objects.items[i]);
    words_add(&launch.command, kit_path("lib/libflopkit.a"));
    const struct words libs = words_of(format("%s -lm -pthread", space->lesson->driver.libs));
    for (size_t i = 0; i < libs.count; i++) {
        const char *item = libs.items[i];
        if (space->is_control && strstr(item, ".wrap"))
            continue; /* the wrappers are in the driver's objects, which it does not have */
        words_add(&launch.command,
                  item[0] == '@' ? format("@%s", driver_file(space->lesson, item + 1)) : item);
    }
    process_start(&job->tool, &launch);
}

static void start_compiler(const struct workspace *space, struct job *job, bool lean)
{
    const char *name = source_file(space, true);
    if (!name)
        return;
    struct launch launch = compiler_launch(space, job);
    if (space->written_for)
        foreign_add_flags(space, &launch.command);
    if (lean) { /* see tools/drivers/lean/immintrin.h */
        words_add(&launch.command, "-isystem");
        words_add(&launch.command, kit_path("share/flopkit/drivers"));
    }
    words_add_all(&launch.command, format("-c %s -o %s.o", name, job->stem));
    process_start(&job->tool, &launch);
}

static bool finish_compiler(struct build *build, struct job *job)
{
    if (job->tool.pid &&
        !(tool_worked(build, &job->tool) &&
          note(build, symbols_seal(build->space, format("%s.o", job->stem), job->program))))
        return false;
    start_link(build->space, job);
    return true;
}

static bool finish_link(struct build *build, struct job *job)
{
    if (!tool_worked(build, &job->tool))
        return false;
    job->program->path = join_path(build->space->folder, job->stem);
    make_executable(job->program->path); /* a sandbox keeps the linker from doing so */
    return true;
}

static void plan_job(struct build *build, struct program *program)
{
    static const char *const stems[WATCHER_COUNT] = {
        "fast", "checked", "threads", "threads-O1-", "unoptimised", "tasks", "debugged", "caches"};
    int number = 0;
    struct job *job = &build->jobs[build->job_count++];
    *job = (struct job){.program = program};
    *program = (struct program){
        .runner = program->runner, .watcher = program->watcher, .variant = program->variant};
    for (const struct job *other = build->jobs; other < job; other++) {
        if (other->program->watcher != program->watcher)
            continue;
        number++;
        if (!job->twin && equal(other->program->variant->cflags, program->variant->cflags))
            job->twin = other;
    }
    job->stem = format("%s%d", stems[program->watcher], number);
}

static void copy_sources(const struct workspace *space)
{
    require_space(space);
    for (size_t i = 0; i < space->sources.names.count; i++) {
        const char *path = join_path(space->folder, space->sources.names.items[i]);
        remove_tree(path); /* code that has run here may have left anything in its place */
        if (!write_text(path, space->sources.texts.items[i]))
            die("can't write %s: %s", path, strerror(errno));
    }
}

/* Takes each job through a step. Returns false if a program with no watcher failed. */
static bool finish_all(struct build *build, bool (*finish)(struct build *, struct job *))
{
    for (struct job *job = build->jobs; job < build->jobs + build->job_count; job++) {
        const char *log = build->log;
        if (job->twin || job->failed || finish(build, job))
            continue;
        if (job->program->watcher == WATCH_NOTHING)
            return false;
        job->failed = true;
        if (!is_fault(build->watched_fault)) {
            build->watched_fault = build->fault;
            build->watched_fault.log = build->log;
        }
        build->fault = NO_FAULT;
        build->log = log;
    }
    return true;
}

static struct build_result try_building(const struct workspace *space,
                                        struct program *const *programs, int count, bool lean)
{
    struct build build = {.space = space, .log = ""};
    for (int i = 0; i < count; i++)
        plan_job(&build, programs[i]);
    copy_sources(space);
    struct job *const end = build.jobs + build.job_count;
    for (struct job *job = build.jobs; job < end; job++)
        if (!job->twin)
            start_compiler(space, job, lean);

    const char *kernel = source_file(space, false);
    if ((!kernel || build_kernel(&build, kernel)) && finish_all(&build, finish_compiler))
        finish_all(&build, finish_link);
    for (struct job *job = build.jobs; job < end; job++) {
        process_end(&job->tool);
        if (job->twin) {
            job->program->path = job->twin->program->path;
            job->program->threading = job->twin->program->threading;
            job->program->imports = job->twin->program->imports;
            job->program->static_bytes = job->twin->program->static_bytes;
        }
    }
    build.fault.log = build.log;
    return (struct build_result){build.fault, build.watched_fault};
}

static bool was_refused(struct fault fault)
{
    return fault.status == STATUS_BUILD_ERROR && fault.log && *fault.log;
}

struct build_result build_programs(const struct workspace *space, struct program *const *programs,
                                   int count)
{
    queue_end_turn();
    const bool lean = source_file(space, true) && !space->written_for;
    const struct build_result built = try_building(space, programs, count, lean);
    return lean && (was_refused(built.fault) || was_refused(built.watched_fault))
               ? try_building(space, programs, count, false)
               : built;
}
