#include "judge/probe.h"

#include "common/files.h"
#include "common/kit.h"
#include "judge/session.h"

#include <math.h>

enum { PROBE_PAYLOAD_BYTES = 1 << 27 };      /* untouched pages cost nothing */
static const double LEAST_TIME_SHARE = 0.75; /* beside one busy program it is a half */

const char *probe_open(struct trial *trial)
{
    const struct lesson *lesson = trial->lesson;
    struct program *program = allocate(1, sizeof *program);
    *program = (struct program){.path = kit_path(format("lib/flopkit/%s", lesson->driver.probe)),
                                .runner = "",
                                .variant = &lesson->defaults};
    if (!is_file(program->path))
        return format("The kit was built without this lesson's driver. %s", lesson->driver.package);
    const struct session_plan plan = {.program = program,
                                      .payload_bytes = PROBE_PAYLOAD_BYTES,
                                      .device = trial->options.device ? trial->options.device : ""};
    if (session_start(&trial->probe, trial, plan) && trial->probe->reply.device_count > 0) {
        trial->on_device = true;
        trial->device = trial->probe->reply.devices[0];
        return NULL;
    }
    const struct fault fault = trial->fault;
    trial->fault = (struct fault){STATUS_PASS, NULL};
    session_end(&trial->probe);
    if (fault.status == STATUS_UNAVAILABLE)
        return fault.message;
    return format("The device's driver failed before any of your code ran. %s",
                  lesson->driver.package);
}

double probe_call(struct trial *trial, const char *name, const double *values, size_t count)
{
    if (!trial->probe)
        return NAN;
    const struct fault before = trial->fault;
    if (session_call(trial->probe, name, values, count))
        return trial->probe->reply.values[0] > 0 ? trial->probe->reply.values[0] : NAN;
    trial->fault = before; /* whatever happened there is no fault of the student's */
    session_end(&trial->probe);
    return NAN;
}

bool gpu_is_shared(struct trial *trial)
{
    const double share = trial_on_gpu(trial) ? probe_call(trial, "time share", NULL, 0) : NAN;
    return share < LEAST_TIME_SHARE;
}

struct lap probe_measure(struct trial *trial, const char *name, const double *values, size_t count)
{
    const bool shared = gpu_is_shared(trial);
    const double rate = probe_call(trial, name, values, count);
    if (!trial->probe)
        return (struct lap){NAN, false};
    return (struct lap){rate, trial_on_gpu(trial) ? !shared : trial->probe->quiet};
}

const char *device_kind_name(uint32_t kind)
{
    static const char *const names[DEVICE_KIND_COUNT] = {"other", "cpu", "gpu"};
    return names[kind];
}

json_t *device_to_json(const struct device_facts *device)
{
    return json_pack("{so ss so so si si sb}", "name", text_or_null(device->name), "kind",
                     device_kind_name(device->kind), "platform", text_or_null(device->platform),
                     "place", text_or_null(device->place), "compute_units",
                     (int)device->compute_units, "clock_mhz", (int)device->clock_mhz, "fp64",
                     device->fp64 != 0);
}
