/* The child's side of a lesson. serve.c holds main(); a driver defines the hooks that it needs,
 * and the problem defines fk_call. Every shared name starts with fk_, which puts it out of reach of
 * a student's code. */
#ifndef DRIVERS_DRIVER_H
#define DRIVERS_DRIVER_H

#include "drivers/protocol.h"

#include <flopkit/flopkit.h>

void fk_driver_open(const char *device, struct reply *reply);
void fk_driver_upload(const fk_case *c, struct reply *reply);
void fk_driver_call(const struct request *request, void *payload, struct reply *reply);
void fk_driver_probe(const struct request *request, void *payload, struct reply *reply);
void fk_driver_observe(struct reply *reply);
void fk_driver_close(void);

/* The number format that a PROBE_PEAK asks about. */
static inline fk_element request_format(const struct request *request)
{
    for (fk_element format = FK_ELEMENT_FLOAT; format < FK_ELEMENT_COUNT; format++)
        if (strcmp(request->text, fk_element_describe(format)->name) == 0)
            return format;
    return FK_ELEMENT_FLOAT;
}

/* What the present request wants a new buffer to hold. */
extern enum filling fk_driver_filling;
/* The liberties that it wants the device to take. */
extern struct liberties fk_driver_liberties;

/* The reply that is being put together, for fk_call, which is not given it. */
struct reply *fk_driver_reply(void);

/* Records the first thing that went wrong. Returns false. */
__attribute__((format(printf, 3, 4))) bool fk_driver_fail(struct reply *reply, enum outcome outcome,
                                                          const char *format, ...);

/* The lesson's kernel or shader, which the judge links in through embed.S. A NUL follows it. */
extern const char fk_lesson_source[], fk_lesson_source_end[], fk_lesson_source_name[];

#endif
