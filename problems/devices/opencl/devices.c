/* The driver of the lesson on platforms and devices. */
#include "devices/listing.h"

#include "drivers/driver.h"

#include <flopkit/lesson/devices.h>
#include <string.h>

static void choose(struct device_listing *listing, const struct device *devices)
{
    for (int need_fp64 = 0; need_fp64 < 2; need_fp64++) {
        const struct choice choice = choose_device(devices, listing->count, need_fp64);
        listing->choices[need_fp64].index = choice.index;
        listing->choices[need_fp64].fallback = (int32_t)choice.fallback;
    }
}

static void list_and_choose(struct device_listing *listing, int room)
{
    /* The list starts with rubbish, so that a field which is set only for some devices shows. */
    static const struct device rubbish = {"(this name was never set)", true, true, -1, -1};
    struct device devices[2 * MOST_LISTED];
    for (int i = 0; i < 2 * MOST_LISTED; i++)
        memcpy(&devices[i], &rubbish, sizeof rubbish);
    listing->count = list_devices(devices, room);
    listing->overran = false;
    for (int i = room; i < 2 * MOST_LISTED; i++)
        listing->overran |=
            memcmp((const char *)&devices[i], (const char *)&rubbish, sizeof rubbish) != 0;
    if (listing->count < 0 || listing->count > room)
        return;
    for (int i = 0; i < listing->count; i++) {
        memcpy(listing->devices[i].name, devices[i].name, sizeof devices[i].name);
        listing->devices[i].gpu = devices[i].gpu;
        listing->devices[i].fp64 = devices[i].fp64;
        listing->devices[i].compute_units = devices[i].compute_units;
        listing->devices[i].processing_elements = devices[i].processing_elements;
    }
    choose(listing, devices);
}

static void choose_from_listing(struct device_listing *listing)
{
    struct device devices[MOST_LISTED] = {0};
    for (int i = 0; i < listing->count; i++) {
        memcpy(devices[i].name, listing->devices[i].name, sizeof devices[i].name);
        devices[i].gpu = listing->devices[i].gpu;
        devices[i].fp64 = listing->devices[i].fp64;
        devices[i].compute_units = listing->devices[i].compute_units;
        devices[i].processing_elements = listing->devices[i].processing_elements;
    }
    choose(listing, devices);
}

/* For list_devices, the one value is the room that the student's list gets. */
void fk_driver_call(const struct request *request, void *payload, struct reply *reply)
{
    (void)reply;
    if (strcmp(request->text, "list_devices") == 0)
        list_and_choose(payload, (int)request->values[0]);
    else
        choose_from_listing(payload);
}
