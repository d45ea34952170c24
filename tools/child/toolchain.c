#include "child/toolchain.h"

#include "common/files.h"
#include "common/kit.h"
#include "common/process.h"

#include <flopkit/isa.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

enum { LEAST_OPEN_FILES = 64 };

static const char LANGUAGE_FLAGS[] = "-std=gnu11 -g -Wall -Wextra";
static const char BASE_FLAGS[] = "-ffp-contract=fast -fopenmp-simd";
/* For a lesson that names no level. With the vectorisers off, what runs is what the student wrote.
 */
static const char DEFAULT_LEVEL[] = "-O2 -fno-tree-vectorize -fno-tree-slp-vectorize";

/* Two checks are off, so that GCC and Clang agree, and so that a bf16 may be shifted into an int's
 * sign bit, which both compilers allow. */
static const char SANITIZERS[] = "-O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all "
                                 "-fno-sanitize=shift-base,float-cast-overflow";

/* The command may be a launcher or a script, so the compiler is asked what it is. */
static bool is_clang(void)
{
    static int known = -1;
    if (known < 0) {
        const struct launch launch = {.command = words_of(format("%s --version", compiler()))};
        struct process asked;
        known = process_run(&asked, &launch, 30) && strstr(asked.output, "clang version");
    }
    return known;
}

const char *watcher_flags(enum watcher watcher, const struct variant *variant)
{
    /* The wrappers of thread_order.c refer only weakly
     * to OpenMP's library, which must stay linked.
     */
    static const char *const flags[WATCHER_COUNT] = {
        [WATCH_NOTHING] = "",
        [WATCH_MEMORY] = SANITIZERS,
        [WATCH_THREADS] = "-O0 -g1 -w -fsanitize=thread -Wl,--no-as-needed",
        [WATCH_THREADS_OPTIMISED] = "-O1 -g1 -w -fsanitize=thread -Wl,--no-as-needed",
        [WATCH_UNOPTIMISED] = "-O0 -g1 -w",
        [WATCH_TASKS] = "-O1 -g1 -w",
        [WATCH_DEBUGGER] = "-O0 -g3 -w"};
    /* Clang 14 misaligns an array that it copies into an OpenMP task, and then reports that. */
    if (watcher == WATCH_MEMORY && has_word(variant->cflags, "-fopenmp") && is_clang())
        return format("%s -fno-sanitize=alignment", flags[watcher]);
    if (watcher == WATCH_TASKS && !is_clang())
        return format("%s -fdump-tree-gimple-lineno=" TASK_DUMP, flags[watcher]);
    /* The sanitizer for kernels calls a hook before each access, and needs no library. */
    if (watcher == WATCH_CACHES)
        return replace_all("-w -U_FORTIFY_SOURCE -fsanitize=kernel-address @asan-stack=0 "
                           "@asan-globals=0 @asan-instrumentation-with-call-threshold=0",
                           "@", is_clang() ? "-mllvm -" : "--param ");
    return flags[watcher];
}

const char *compiler(void)
{
    const char *chosen = getenv("FLOPKIT_CC");
    return chosen && *chosen ? chosen : KIT_CC;
}

const char *emulator(void)
{
    const char *command = getenv("FLOPKIT_EMULATOR");
    return command ? command : "";
}

const char *binutil(const char *name)
{
    return format("%s%s", KIT_BINUTILS_PREFIX, name);
}

const char *driver_file(const struct lesson *lesson, const char *name)
{
    const char *own = kit_path(format("lib/flopkit/%s/%s", lesson->problem->name, name));
    return is_file(own) ? own : kit_path(format("lib/flopkit/%s", name));
}

struct words driver_objects(const struct lesson *lesson)
{
    const bool has_call = is_file(driver_file(lesson, "call.o"));
    if (!has_call && !*lesson->driver.objects)
        die("problems/%s/call.c is missing: it defines fk_call%s", lesson->problem->name,
            ends_with(lesson->files, ".c") ? "" : ". A lesson on a device names a driver instead");
    const char *call = has_call && !lesson->driver.replaces_call ? "call.o" : "";
    struct words paths = words_of(format("serve.o %s %s", call, lesson->driver.objects));
    for (size_t i = 0; i < paths.count; i++)
        paths.items[i] = driver_file(lesson, paths.items[i]);
    return paths;
}

const char *toolchain_lacks(const struct lesson *lesson)
{
    const struct driver *driver = &lesson->driver;
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0 && files.rlim_cur < LEAST_OPEN_FILES)
        return format(
            "Only %d files may be open at once here, and the judge needs %d: raise `ulimit -n`.",
            (int)files.rlim_cur, LEAST_OPEN_FILES);
    const char *const tools[] = {compiler(), binutil("nm"), binutil("objcopy"), binutil("objdump")};
    for (size_t i = 0; i < COUNT_OF(tools); i++)
        if (!find_program(words_of(tools[i]).items[0]))
            return format("%s is not installed. `make deps` brings it.", tools[i]);
    const struct words step = words_of(*driver->compile ? driver->compile : driver->translate);
    if (step.count && !find_program(step.items[0]))
        return format("%s is not installed. %s", step.items[0], driver->package);
    const struct words objects = driver_objects(lesson);
    for (size_t i = 0; i < objects.count; i++) {
        if (is_file(objects.items[i]))
            continue;
        /* The probe is built wherever the API is installed, and so are all the API's objects. */
        if (*driver->probe && !is_file(kit_path(format("lib/flopkit/%s", driver->probe))))
            return format("The kit was built without this lesson's driver. %s", driver->package);
        die("%s: its driver needs %s, which problems/%s does not have", lesson->ini,
            replace_all(base_name(objects.items[i]), ".o", ".c"), lesson->problem->name);
    }
    return NULL;
}

const char *toolchain_lacks_checker(const struct lesson *lesson)
{
    const struct words checker = words_of(lesson->driver.checker);
    if (checker.count == 0 || find_program(checker.items[0]))
        return NULL;
    return format("%s is not installed%s%s", checker.items[0],
                  *lesson->driver.checker_source ? ": " : "", lesson->driver.checker_source);
}

/* Clang uses x87 only where it may not use SSE at all. */
static const char *x87_flags(void)
{
    return is_clang() ? "-mfpmath=387 -mno-sse" : "-mfpmath=387";
}

const char *variant_flags(const struct variant *variant)
{
    const char *widest = fk_isa_describe(fk_cpu_isa())->cflags;
    const char *own = replace_all(variant->cflags, "$widest", widest);
    own = strstr(own, "$x87") ? replace_all(own, "$x87", x87_flags()) : own;
    const bool names_level = strstr(format(" %s", own), " -O") != NULL;
    return trimmed(format("%s %s%s%s", BASE_FLAGS, names_level ? "" : DEFAULT_LEVEL,
                          names_level ? "" : " ", own));
}

struct words compile_command(const struct variant *variant)
{
    struct words command =
        words_of(format("%s %s %s", compiler(), LANGUAGE_FLAGS, variant_flags(variant)));
    words_add(&command, format("-I%s", kit_path("include")));
    return command;
}
