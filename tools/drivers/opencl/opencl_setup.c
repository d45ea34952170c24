#include "drivers/opencl/opencl_setup.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct device_facts facts_of(const fk_cl_device *device)
{
    struct device_facts facts = {.kind = DEVICE_OTHER,
                                 .compute_units = (uint32_t)device->compute_units,
                                 .clock_mhz = (uint32_t)device->clock_mhz,
                                 .fp64 = device->fp64};
    if (strcmp(device->kind, "other") != 0)
        facts.kind = strcmp(device->kind, "gpu") == 0 ? DEVICE_GPU : DEVICE_CPU;
    snprintf(facts.name, sizeof facts.name, "%s", device->name);
    snprintf(facts.platform, sizeof facts.platform, "%s", device->platform);
    snprintf(facts.place, sizeof facts.place, "%hu:%hu", (unsigned short)device->platform_index,
             (unsigned short)device->device_index);
    return facts;
}

uint32_t fk_setup_list(cl_device_id id, struct reply *reply)
{
    cl_device_id parent = NULL;
    if (!clGetDeviceInfo(id, CL_DEVICE_PARENT_DEVICE, sizeof(cl_device_id), &parent, NULL) &&
        parent)
        id = parent;
    /* Asked once: every command comes through here, and a driver may be slow to answer. */
    static fk_cl_device devices[FK_CL_MAX_DEVICES];
    static int count;
    if (count == 0)
        count = fk_cl_devices(devices, FK_CL_MAX_DEVICES);
    struct device_facts facts = {.name = "an unlisted device"};
    for (int i = 0; i < count; i++)
        if (devices[i].id == id)
            facts = facts_of(&devices[i]);
    for (uint32_t i = 0; i < reply->device_count; i++)
        if (strcmp(reply->devices[i].place, facts.place) == 0)
            return i;
    reply->device_count += reply->device_count < MAX_DEVICES;
    reply->devices[reply->device_count - 1] = facts;
    return reply->device_count - 1;
}

bool fk_setup_device(const char *wish, fk_cl_device *device, struct reply *reply)
{
    fk_error error;
    if (!fk_cl_choose(wish, device, &error))
        return fk_driver_fail(reply, OUTCOME_UNAVAILABLE, "%s", error.text);
    fk_setup_list(device->id, reply);
    return true;
}

int fk_setup_all_devices(fk_cl_device *devices, struct reply *reply)
{
    setenv("POCL_DEVICES", "pthread basic", 0);
    fk_cl_device all[FK_CL_MAX_DEVICES];
    const int found = fk_cl_devices(all, FK_CL_MAX_DEVICES);
    if (found == 0)
        return fk_setup_device(NULL, devices, reply);
    int count = 0, widest = -1;
    for (int i = 0; i < found; i++) {
        if (strcmp(all[i].kind, "gpu") == 0 && count < LARGEST_TEAM - 1)
            devices[count++] = all[i];
        else if (widest < 0 || all[i].compute_units > all[widest].compute_units)
            widest = i;
    }
    const bool gpus = count > 0;
    if (widest >= 0)
        devices[count++] = all[widest];
    for (int i = 0; i < found && !gpus && count < 2; i++)
        if (i != widest)
            devices[count++] = all[i];
    for (int i = 0; i < count; i++)
        fk_setup_list(devices[i].id, reply);
    for (const int real = count; getenv("FLOPKIT_LARGEST_TEAM") && count < LARGEST_TEAM; count++)
        devices[count] = devices[count - real];
    return count;
}
