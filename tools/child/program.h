/* What is built from a student's files, and where. */
#ifndef CHILD_PROGRAM_H
#define CHILD_PROGRAM_H

#include "lesson/sources.h"

#include <flopkit/machine.h>

/* What all the children of one verdict have in common. */
struct workspace {
    const struct lesson *lesson;
    struct sources sources;
    fk_machine machine;
    const char *folder;      /* scratch space, where everything is built and run */
    const char *sandbox;     /* a program that confines the student's code; NULL for none */
    const char *written_for; /* the other architecture that the C file is for; NULL for this one */
    bool is_control; /* its sources are the kit's own, and need none of the lesson's driver */
};

/* The name of the student's file in C, or else of the one in another language; NULL if none. */
static inline const char *source_file(const struct workspace *space, bool in_c)
{
    for (size_t i = 0; i < space->sources.names.count; i++)
        if (ends_with(space->sources.names.items[i], ".c") == in_c)
            return space->sources.names.items[i];
    return NULL;
}

/* What watches a program. */
enum watcher {
    WATCH_NOTHING,
    WATCH_MEMORY,            /* ASan and UBSan or, on a device, the driver's checker */
    WATCH_THREADS,           /* ThreadSanitizer, with every variable in memory */
    WATCH_THREADS_OPTIMISED, /* the same, for code that only builds with the optimiser */
    WATCH_UNOPTIMISED,       /* nothing, but with every variable in memory a race can show */
    WATCH_TASKS,             /* drivers/task_spy.c, which chooses when tasks run */
    WATCH_DEBUGGER,          /* nothing, with all that a debugger needs to read the variables */
    WATCH_CACHES,            /* the model in drivers/cache_model.c */
    WATCHER_COUNT
};

/* With WATCH_TASKS, GCC lists what each task shares in this file of the scratch folder. */
#define TASK_DUMP "tasks.gimple"

static inline bool watches_threads(enum watcher watcher)
{
    return watcher == WATCH_THREADS || watcher == WATCH_THREADS_OPTIMISED;
}

/* How the student's object file would come by threads. */
enum threading { NO_THREADS, OPENMP_THREADS, OWN_THREADS };

struct program {
    const char *path;   /* NULL if it was not built */
    const char *runner; /* words that go before it */
    enum watcher watcher;
    enum threading threading;
    const struct variant *variant;
    struct words imports; /* the names that the student's C file takes from libraries */
    size_t static_bytes;  /* of its static variables */
};

/* Whether it runs on the checker's simulated device. */
static inline bool is_simulated(const struct program *program)
{
    return program->watcher == WATCH_MEMORY && *program->runner;
}

#endif
