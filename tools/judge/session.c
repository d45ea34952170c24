#include "judge/session.h"

#include "common/files.h"
#include "judge/autopsy.h"
#include "judge/baseline.h"
#include "judge/confine.h"
#include "judge/exchange.h"
#include "judge/verify.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

enum { GUARD_VALUE = 0xa5 };

/* Time limits, in seconds. A device may compile its kernel when it first meets it. */
static const double CPU_PATIENCE = 3, DEVICE_PATIENCE = 10, SET_UP_PATIENCE = 40;
static const double TIMES_SCALAR = 30, MOST_ON_GPU = 60;

static const double CPU_MEMORY = 5e8;

static size_t memory_bytes(const struct session *session)
{
    return session->plan.payload_bytes + 2 * (size_t)GUARD_BYTES;
}

static int share_memory(struct session *session)
{
    const int file = memfd_create("flopkit", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (file < 0 || ftruncate(file, (off_t)memory_bytes(session)) != 0)
        die("can't make %zu bytes of shared memory: %s", memory_bytes(session), strerror(errno));
    fcntl(file, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW);
    session->memory =
        mmap(NULL, memory_bytes(session), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (session->memory == MAP_FAILED)
        die("can't map %zu bytes of shared memory: %s", memory_bytes(session), strerror(errno));
    session->payload = session->memory + GUARD_BYTES;
    return file;
}

static void set_all(struct launch *launch, struct words settings)
{
    for (size_t i = 0; i < settings.count; i++)
        launch_set(launch, settings.items[i]);
}

static void set_environment(const struct session *session, struct launch *launch)
{
    const struct trial *trial = session->trial;
    const struct driver *driver = &trial->lesson->driver;
    const struct variant *variant = session->plan.program->variant;
    const int usable = trial->machine.usable;
    /* Two threads even on one core, where races and shares still show. A waiting thread sleeps,
     * so that CPU time means work. */
    launch_set(launch, format("OMP_NUM_THREADS=%d", usable > 1 ? usable : 2));
    launch_set(launch, "OMP_WAIT_POLICY=passive");
    /* Not beside a CPU device, whose threads would inherit the main thread's one CPU. */
    if (usable == trial->machine.allowed && !*driver->probe)
        launch_set(launch, "OMP_PROC_BIND=true");
    launch_set(launch, "ASAN_OPTIONS=detect_leaks=0:print_legend=0:allow_addr2line=1");
    if (*variant->isa)
        launch_set(launch, format("FLOPKIT_ISA=%s", variant->isa));
    launch_set(launch, format("FLOPKIT_DEFINES=%s", variant->defines));
    set_all(launch, words_of(replace_all(driver->environment, "$cores", format("%d", usable))));
    if (session->plan.small)
        set_all(launch, words_of(driver->small_environment));
    set_all(launch, session->plan.settings);
}

static void spawn(struct session *session, bool students)
{
    struct trial trusted = *session->trial;
    trusted.options.sandbox = NULL;
    struct launch launch = confined_launch(students ? session->trial : &trusted);
    if (!students) /* it must not load anything that a student's code could have written */
        launch.folder = scratch_folder();
    /* A device's driver holds a compiler, and buffers of its own. */
    const double payload = (double)session->plan.payload_bytes;
    launch.budget.memory = *session->trial->lesson->driver.probe
                               ? launch.budget.memory + 4 * payload
                               : CPU_MEMORY + payload;
    set_environment(session, &launch);
    words_add_all(&launch.command, session->plan.program->runner);
    words_add(&launch.command, session->plan.program->path);
    words_add(&launch.command, "--serve");

    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        die("can't make a socket pair: %s", strerror(errno));
    session->channel = ends[0];
    launch.shared[0] = ends[1];
    launch.shared[1] = share_memory(session);
    process_start(&session->process, &launch);
    close(launch.shared[0]);
    close(launch.shared[1]);
}

/* Asks a device's driver what it saw. This is a request of its own, outside the timed one. */
static bool observe(struct session *session)
{
    if (!session->trial->on_device || !session->plan.evidence)
        return true;
    struct session *aside = allocate(1, sizeof *aside);
    *aside = *session;
    aside->plan.evidence = NULL;
    const bool answered =
        exchange(aside, &(struct request){.operation = OP_OBSERVE}, DEVICE_PATIENCE);
    session->process = aside->process;
    if (answered)
        session->kernel_seconds = evidence_add_events(session->plan.evidence, &aside->reply);
    return answered;
}

bool session_start(struct session **slot, struct trial *trial, struct session_plan plan)
{
    session_end(slot);
    struct session *session = *slot = allocate(1, sizeof *session);
    *session = (struct session){.trial = trial,
                                .plan = plan,
                                .counters = {{-1, -1}},
                                .sample_period = trial->on_device ? 0.004 : 0.001,
                                .random = {(uint64_t)(1e9 * fk_seconds())},
                                .doing = "while it was starting"};
    session->plan.evidence = NULL;
    spawn(session, slot != &trial->probe);
    if (plan.evidence)
        session->counters = counters_open(session->process.pid, COUNT_INSTRUCTIONS_AND_CYCLES);

    struct request request = {.operation = OP_OPEN};
    const char *device = plan.device ? plan.device : trial->device.place;
    memcpy(request.text, device, strnlen(device, sizeof request.text - 1));
    const bool device_lesson = *trial->lesson->driver.probe;
    if (!exchange(session, &request, device_lesson ? SET_UP_PATIENCE : CPU_PATIENCE))
        return false;
    session->plan.evidence = plan.evidence;
    if (!plan.program->checked && !runs_natively(session->process.pid, plan.program->path))
        trial->emulated = true;
    return observe(session);
}

static double time_limit(struct session *session, const fk_scene *scenes, int frames)
{
    struct trial *trial = session->trial;
    const double flops =
        (double)fk_scene_pixels(scenes) * scenes->max_iter * frames * FK_FLOPS_PER_ITERATION;
    double limit = flops / (1e9 * scalar_gflops(trial)) * TIMES_SCALAR;
    if (session->plan.program->variant->bits > 53) /* some CPUs do long double in software */
        limit *= 10;
    if (trial_on_gpu(trial) && !trial->options.draw_only)
        limit = fmin(limit, MOST_ON_GPU);
    return limit + (trial->on_device ? DEVICE_PATIENCE : CPU_PATIENCE);
}

static bool is_guard(const char *bytes)
{
    return bytes[0] == (char)GUARD_VALUE && memcmp(bytes, bytes + 1, GUARD_BYTES - 1) == 0;
}

bool session_draw(struct session *session, const fk_scene *scenes, int frames)
{
    const size_t pixels = fk_scene_pixels(scenes) * (size_t)frames;
    uint32_t *counts = session->payload;
    for (size_t i = 0; i < pixels; i++)
        counts[i] = POISON;
    memset(session->memory, GUARD_VALUE, GUARD_BYTES);
    memset(counts + pixels, GUARD_VALUE, GUARD_BYTES);

    struct request request = {.operation = OP_DRAW,
                              .own_buffer = session->plan.program->checked &&
                                            !is_simulated(session->plan.program),
                              .frames = (uint32_t)frames};
    memcpy(request.scenes, scenes, (size_t)frames * sizeof *scenes);
    session->doing = format("on a %dx%d scene with max_iter %u", scenes->width, scenes->height,
                            scenes->max_iter);
    note_scene(session->trial, scenes);
    session->trial->drawing = session->plan.program->variant;
    if (!exchange(session, &request, time_limit(session, scenes, frames)))
        return false;
    if (!is_guard(session->memory) || !is_guard((char *)(counts + pixels)))
        return trial_fault(session->trial, STATUS_CRASH,
                           "Your code wrote %s of counts %s. It has exactly width * height "
                           "entries: check the loop bounds and the end of each row.",
                           is_guard(session->memory) ? "past the end" : "before the start",
                           session->doing);
    return checker_is_content(session) && observe(session);
}

bool session_call(struct session *session, const char *name, const double *values, size_t count)
{
    struct request request = {.operation = OP_CALL};
    memcpy(request.text, name, strnlen(name, sizeof request.text - 1));
    for (size_t i = 0; i < count; i++)
        request.values[i] = values[i];
    session->doing = format("in %s", name);
    const bool device_lesson = *session->trial->lesson->driver.probe;
    return exchange(session, &request, device_lesson ? 2 * DEVICE_PATIENCE : CPU_PATIENCE) &&
           checker_is_content(session) && observe(session);
}

bool session_close(struct session **slot)
{
    struct session *session = *slot;
    session->doing = "while it was cleaning up";
    session->plan.evidence = NULL;
    const bool closed =
        exchange(session, &(struct request){.operation = OP_CLOSE}, DEVICE_PATIENCE);
    process_end(&session->process);
    if (closed && session->plan.small && !session->plan.program->checked)
        note_output(session);
    session_end(slot);
    return closed;
}

void session_end(struct session **slot)
{
    struct session *session = *slot;
    if (!session)
        return;
    process_end(&session->process);
    counters_close(&session->counters);
    close(session->channel);
    munmap(session->memory, memory_bytes(session));
    *slot = NULL;
}
