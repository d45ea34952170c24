/* What the devices lesson's driver leaves in the payload. */
#ifndef DEVICES_LISTING_H
#define DEVICES_LISTING_H

#include <stdint.h>

enum {
    MOST_PLATFORMS = 8,
    MOST_ON_A_PLATFORM = 8,
    MOST_LISTED = MOST_PLATFORMS * MOST_ON_A_PLATFORM
};

/* The student's structures with fixed types, since the judge can't trust a bool to be 0 or 1. */
struct device_listing {
    int32_t count, overran;
    struct {
        char name[128];
        int32_t gpu, fp64, compute_units, processing_elements;
    } devices[MOST_LISTED];
    struct {
        int32_t index, fallback;
    } choices[2]; /* without and with the need for fp64 */
};

#endif
