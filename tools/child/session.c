#include "child/session.h"

#include "child/autopsy.h"
#include "child/confine.h"
#include "common/files.h"
#include "verdict/margins.h"

#include <errno.h>
#include <flopkit/flopkit.h>
#include <math.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { GUARD_VALUE = 0xa5, PAGE_BYTES = 4096, WATCHED_THREADS = 3 };

static bool has_device(const struct session *session)
{
    return lesson_has_device(session->space->lesson);
}

static double memory_budget(const struct session *session, size_t case_bytes)
{
    const double own = has_device(session) ? DEVICE_MEMORY + DEVICE_COPIES * (double)case_bytes
                                           : CPU_MEMORY + CPU_COPIES * (double)case_bytes;
    /* Pages that earlier programs used are counted against this one, but are none of its doing. */
    return own + fmax((double)session->memory.inherited_bytes - (double)case_bytes, 0);
}

static void set_all(struct launch *launch, struct words settings)
{
    for (size_t i = 0; i < settings.count; i++)
        launch_set(launch, settings.items[i]);
}

static void set_environment(const struct session *session, struct launch *launch)
{
    const struct workspace *space = session->space;
    const struct driver *driver = &space->lesson->driver;
    const struct variant *variant = session->plan.program->variant;
    const int usable = space->machine.usable;
    /* Two threads even on one core, where races and shares still show. A waiting thread sleeps,
     * so that CPU time means work. */
    launch_set(launch, format("OMP_NUM_THREADS=%d", usable > 1 ? usable : 2));
    launch_set(launch, "OMP_WAIT_POLICY=passive");
    /* Not beside a CPU device or the student's own threads, which would inherit the main thread's
     * one CPU. */
    if (usable == space->machine.allowed && !has_device(session) &&
        session->plan.program->threading != OWN_THREADS)
        launch_set(launch, "OMP_PROC_BIND=true");
    /* Under the sanitizers, memory that is not set holds NaNs, which even a factor of 0 does not
     * hide. */
    const int rubbish = session->plan.unset_is_zero ? 0 : UINT8_MAX;
    launch_set(launch, format("FLOPKIT_RUBBISH=%d", rubbish));
    launch_set(launch, format("ASAN_OPTIONS=new_delete_type_mismatch=0:alloc_dealloc_mismatch=0:"
                              "detect_leaks=0:print_legend=0:allow_addr2line=1:"
                              "verify_asan_link_order=0:malloc_context_size=4:quarantine_size_mb="
                              "32:max_malloc_fill_size=4194304:malloc_fill_byte=%d",
                              rubbish));
    launch_set(launch, "UBSAN_OPTIONS=print_stacktrace=1:allow_addr2line=1");
    /* Memory that OpenMP's library and drivers copy is ordered by locks that the sanitizer misses.
     */
    const bool brief = session->plan.glance_seconds > 0 && session->plan.glance_seconds < 1;
    launch_set(
        launch,
        format("TSAN_OPTIONS=symbolize=%d:halt_on_error=1:atexit_sleep_ms=0:allow_addr2line=1:"
               "ignore_interceptors_accesses=1:report_thread_leaks=0:detect_deadlocks=0:"
               "report_mutex_bugs=0:report_signal_unsafe=0",
               !brief));
    if (watches_threads(session->plan.program->watcher))
        set_all(launch, words_of(format("OMP_NUM_THREADS=%d OMP_PROC_BIND=false OMP_TOOL=disabled "
                                        "KMP_FORCE_REDUCTION=critical",
                                        usable > 2 ? WATCHED_THREADS : 2)));
    if (*variant->isa)
        launch_set(launch, format("FLOPKIT_ISA=%s", variant->isa));
    launch_set(launch, format("FLOPKIT_DEFINES=%s", variant->defines));
    set_all(launch, words_of(replace_all(driver->environment, "$cores", format("%d", usable))));
    if (session->plan.small)
        set_all(launch, words_of(driver->small_environment));
    if (session->plan.filling == FILL_ZEROS) /* a device's buffers are filled only with this */
        launch_set(launch, "FLOPKIT_POISON=1");
    if (session->plan.threads)
        set_all(launch, words_of(format("OMP_NUM_THREADS=%d OMP_PROC_BIND=false GOMP_SPINCOUNT=0",
                                        session->plan.threads)));
    set_all(launch, session->plan.settings);
}

static void spawn(struct session *session)
{
    struct workspace space = *session->space;
    space.sandbox = session->plan.trusted ? NULL : space.sandbox;
    struct launch launch = confined_launch(&space);
    /* Older sanitizers can't cope with the wide randomisation of newer kernels. */
    launch.fixed_addresses = session->plan.program->watcher != WATCH_NOTHING;
    /* The kit's own program must not load anything that a student's code could have written. */
    if (session->plan.trusted)
        launch.folder = scratch_folder();
    session->memory = shared_memory_take(session->plan.payload_bytes + 2 * (size_t)GUARD_BYTES);
    session->payload = session->memory.start + GUARD_BYTES;
    launch.budget.memory = memory_budget(session, 0);
    set_environment(session, &launch);
    remove_tree(join_path(space.folder, "checker.log")); /* that of an earlier program */
    words_add_all(&launch.command, session->plan.program->runner);
    words_add(&launch.command, session->plan.program->path);
    words_add(&launch.command, "--serve");

    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        die("can't make a socket pair: %s", strerror(errno));
    session->channel = ends[0];
    launch.shared[0] = ends[1];
    launch.shared[1] = session->memory.file;
    process_start(&session->process, &launch);
    close(launch.shared[0]);
}

static struct fault ask(struct session *session, const struct request *request, double limit,
                        struct evidence *evidence)
{
    return explain_exchange(session, exchange(session, request, limit, evidence));
}

/* Asks what a device's driver saw, and how large the heap is. This is a request of its own, outside
 * the timed one, whose reply and times stay as they were. */
static struct fault observe(struct session *session)
{
    if (!session->plan.evidence)
        return NO_FAULT;
    struct session aside = *session;
    const struct fault fault =
        ask(&aside, &(struct request){.operation = OP_OBSERVE}, DEVICE_PATIENCE, NULL);
    session->process = aside.process;
    TRY(fault);
    session->kernel_seconds = evidence_add_events(session->plan.evidence, &aside.reply);
    evidence_add_heap(session->plan.evidence, aside.reply.heap_bytes);
    return NO_FAULT;
}

static struct request request_for(enum operation operation, const char *text)
{
    struct request request = {.operation = operation};
    if (text)
        memcpy(request.text, text, strnlen(text, sizeof request.text - 1));
    return request;
}

struct fault session_start(struct session **slot, const struct workspace *space,
                           struct session_plan plan)
{
    session_end(slot);
    struct session *session = *slot = allocate(1, sizeof *session);
    *session = (struct session){.space = space,
                                .plan = plan,
                                .counters = {{-1, -1}},
                                .random = {(uint64_t)(1e9 * fk_seconds())},
                                .doing = "while it was starting"};
    spawn(session);
    if (plan.evidence)
        session->counters = counters_open(session->process.pid, COUNT_INSTRUCTIONS_AND_CYCLES);
    struct request request = request_for(OP_OPEN, plan.device);
    request.filling = plan.filling;
    TRY(ask(session, &request, has_device(session) ? SET_UP_PATIENCE : CPU_PATIENCE, NULL));
    session->emulated = plan.program->watcher == WATCH_NOTHING &&
                        !runs_natively(session->process.pid, plan.program->path);
    return observe(session);
}

/* The output comes first, then a guard, and then the inputs, each on a page of its own. */
struct task task_of(const fk_case *c)
{
    struct task task = {.output_bytes = c->output_bytes};
    memcpy(task.dims, c->dims, sizeof task.dims);
    memcpy(task.reals, c->reals, sizeof task.reals);
    size_t end = c->output_bytes + GUARD_BYTES;
    for (int i = 0; i < FK_INPUTS; i++) {
        task.input_offsets[i] = (end + PAGE_BYTES - 1) / PAGE_BYTES * PAGE_BYTES;
        task.input_bytes[i] = c->input_bytes[i];
        end = task.input_offsets[i] + task.input_bytes[i];
    }
    return task;
}

static fk_case load(char *payload, const fk_case *c)
{
    const struct task task = task_of(c);
    fk_case loaded = *c;
    loaded.output = payload;
    for (int i = 0; i < FK_INPUTS; i++) {
        loaded.input[i] = payload + task.input_offsets[i];
        if (c->input_bytes[i])
            memcpy(loaded.input[i], c->input[i], c->input_bytes[i]);
        /* So that a read past an input's end finds the same in every process. */
        const size_t end = task.input_offsets[i] + c->input_bytes[i];
        if (i + 1 < FK_INPUTS && task.input_offsets[i + 1] > end)
            fill_with_poison(payload + end, task.input_offsets[i + 1] - end);
    }
    return loaded;
}

fk_case session_load(struct session *session, const fk_case *c)
{
    const struct task task = task_of(c);
    if (task_bytes(&task) > session->plan.payload_bytes)
        die("problems/%s: a case has %zu MB of input_bytes and output_bytes, and the limit is %zu",
            session->space->lesson->problem->name, task_bytes(&task) >> 20,
            session->plan.payload_bytes >> 20);
    const double budget = memory_budget(session, task_bytes(&task));
    if (budget > session->process.budget.memory)
        session->process.budget.memory = budget;
    return load(session->payload, c);
}

static bool is_guard(const char *bytes)
{
    return bytes[0] == (char)GUARD_VALUE && memcmp(bytes, bytes + 1, GUARD_BYTES - 1) == 0;
}

/* Whether the program kept to its output. */
static struct fault check_bounds(const struct session *session, const fk_case *c,
                                 const fk_case *loaded)
{
    const struct lesson *lesson = session->space->lesson;
    const bool before = !is_guard(session->memory.start);
    if (before || !is_guard((char *)session->payload + c->output_bytes))
        return with_advice(FAULT(STATUS_CRASH, "Your code wrote %s of %s %s.",
                                 before ? "before the start" : "past the end", lesson->text.output,
                                 session->doing),
                           lesson->text.bounds_advice);
    for (int i = 0; i < FK_INPUTS && !lesson->driver.uploads; i++)
        if (c->input_bytes[i] && memcmp(loaded->input[i], c->input[i], c->input_bytes[i]) != 0)
            return FAULT(STATUS_WRONG,
                         "Your code changed its input %s. That is const, and its caller still "
                         "needs it: work in memory of your own.",
                         session->doing);
    return NO_FAULT;
}

/* The step that is not timed. It sees only the inputs that it is meant for, so that it can't
 * compute the output. The others hold poison meanwhile. */
static struct fault prepare(struct session *session, struct request request, const fk_case *c,
                            const fk_case *loaded, double limit)
{
    const int seen = session->space->lesson->problem->prepared_inputs;
    for (int i = seen; i < FK_INPUTS; i++)
        fill_with_poison(loaded->input[i], loaded->input_bytes[i]);
    session->doing = format("in the untimed step for %s", c->label);
    request.operation = OP_PREPARE;
    TRY(ask(session, &request, limit, NULL));
    session->prepare_seconds = session->seconds;
    session->prepared_for = c->label;
    for (int i = seen; i < FK_INPUTS; i++)
        memcpy(loaded->input[i], c->input[i], c->input_bytes[i]);
    return NO_FAULT;
}

/* This waits until the next case or the end, when the output has been verified and can't be
 * changed. */
static struct fault release(struct session *session)
{
    if (!session->prepared_for)
        return NO_FAULT;
    session->doing = format("while it released what it had prepared for %s", session->prepared_for);
    session->prepared_for = NULL;
    return ask(session, &(struct request){.operation = OP_RELEASE}, CPU_PATIENCE, NULL);
}

struct fault session_run(struct session *session, const fk_case *c, double seconds)
{
    const struct lesson *lesson = session->space->lesson;
    const double glance = session->plan.glance_seconds;
    const double limit =
        glance > 0 ? glance : seconds + (has_device(session) ? DEVICE_PATIENCE : CPU_PATIENCE);
    TRY(release(session));
    session->cases++;
    const fk_case loaded = session_load(session, c);
    struct request request = {.operation = OP_UPLOAD,
                              .filling = session->plan.filling,
                              .liberties = session->plan.liberties,
                              .own_buffers = session->plan.program->watcher == WATCH_MEMORY &&
                                             !has_device(session) && glance == 0,
                              .task = task_of(c)};
    session->timeout_advice = c->timeout_advice;
    if (lesson_prepares(lesson))
        TRY(prepare(session, request, c, &loaded, limit));
    session->doing = format("on %s", c->label);
    if (lesson->driver.uploads) {
        TRY(ask(session, &request, limit, NULL));
        for (int i = 0; i < FK_INPUTS; i++) /* so that only the device has them */
            fill_with_poison(loaded.input[i], loaded.input_bytes[i]);
    }
    fill_with(session->plan.filling, loaded.output, c->output_bytes);
    memset(session->memory.start, GUARD_VALUE, GUARD_BYTES);
    memset((char *)loaded.output + c->output_bytes, GUARD_VALUE, GUARD_BYTES);

    request.operation = OP_RUN;
    TRY(ask(session, &request, limit, session->plan.evidence));
    TRY(check_bounds(session, c, &loaded));
    return observe(session);
}

struct fault session_call(struct session *session, const char *name, const double *values,
                          size_t count)
{
    struct request request = request_for(OP_CALL, name);
    for (size_t i = 0; i < count; i++)
        request.values[i] = values[i];
    session->doing = format("in %s", name);
    const double limit = has_device(session) ? 2 * DEVICE_PATIENCE : CPU_PATIENCE;
    TRY(ask(session, &request, limit, session->plan.evidence));
    return observe(session);
}

struct fault session_probe(struct session *session, enum probe_question question, const char *name,
                           const fk_case *c)
{
    struct request request = request_for(OP_PROBE, name);
    request.question = question;
    if (c) {
        session_load(session, c);
        request.task = task_of(c);
    }
    return ask(session, &request, 2 * DEVICE_PATIENCE, NULL);
}

struct fault session_close(struct session *session)
{
    TRY(release(session));
    session->doing = "while it was cleaning up";
    const struct fault fault =
        ask(session, &(struct request){.operation = OP_CLOSE}, DEVICE_PATIENCE, NULL);
    process_end(&session->process);
    return fault;
}

bool session_save_case(const fk_case *c, const char *path)
{
    const struct task task = task_of(c);
    char *bytes = allocate(1, sizeof task + task_bytes(&task));
    memcpy(bytes, &task, sizeof task);
    fill_with_poison(load(bytes + sizeof task, c).output, c->output_bytes);
    return write_file(path, bytes, sizeof task + task_bytes(&task));
}

void session_end(struct session **slot)
{
    struct session *session = *slot;
    if (!session)
        return;
    process_end(&session->process);
    counters_close(&session->counters);
    close(session->channel);
    shared_memory_give_back(session->memory);
    *slot = NULL;
}
