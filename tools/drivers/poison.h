/* A new buffer on a device holds whatever was there before. On small scenes it holds poison, so
 * that a pixel which the kernel misses looks the same on every device and in every run. */
#ifndef DRIVERS_POISON_H
#define DRIVERS_POISON_H

#include "drivers/protocol.h"

#include <stdlib.h>

/* What to fill a new buffer with, for the caller to free. NULL leaves the buffer as it is. */
static inline uint32_t *poison_for(size_t bytes)
{
    enum { MOST_BYTES = 1 << 24 };
    if (bytes > MOST_BYTES || !getenv("FLOPKIT_POISON"))
        return NULL;
    const size_t words = bytes / sizeof(uint32_t) + 1;
    uint32_t *poison = malloc(words * sizeof *poison);
    for (size_t i = 0; poison && i < words; i++)
        poison[i] = POISON;
    return poison;
}

#endif
