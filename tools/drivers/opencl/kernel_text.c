#include "drivers/opencl/kernel_text.h"

#include "drivers/driver.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool hides_double(void)
{
    const char *defines = getenv("FLOPKIT_DEFINES");
    return defines && strstr(defines, "NO_FP64");
}

/* A traced run has only the grid's first and last work-group, which lie in corners, where code
 * often takes another path. With these numbers they do the work of two groups in the interior. */
static const char INNER_GROUPS[] =
    "size_t fk_group_id(uint d) { size_t n = get_num_groups(d);\n"
    "    return (get_group_id(d) + n * (d == 0 ? 39 : 61) / 100) % n; }\n"
    "size_t fk_global_id(uint d) {\n"
    "    return get_global_offset(d) + fk_group_id(d) * get_local_size(d) + get_local_id(d); }\n"
    "#define get_group_id fk_group_id\n#define get_global_id fk_global_id\n";

/* With this, an atomic addition to global memory adds no more than `most`. */
#define CAPPED_ATOMICS(most)                                                                       \
    "#define FK_ADD(space, type, cap) type __attribute__((overloadable)) \\\n"                     \
    "    fk_add(volatile space type *p, type v) { return atomic_add(p, min(v, (type)cap)); }\n"    \
    "FK_ADD(__global, int, " most ") FK_ADD(__global, uint, " most ")\n"                           \
    "FK_ADD(__local, int, INT_MAX) FK_ADD(__local, uint, UINT_MAX)\n"                              \
    "#undef atomic_add\n#undef atom_add\n#undef atomic_inc\n#undef atom_inc\n"                     \
    "#define atomic_add fk_add\n#define atom_add fk_add\n"                                         \
    "#define atomic_inc(p) fk_add(p, 1)\n#define atom_inc(p) fk_add(p, 1)\n"

/* What the judge changes in a kernel to learn something about it. */
static const char *experiment(void)
{
    if (getenv("FLOPKIT_TRACE_BYTES"))
        return INNER_GROUPS;
    if (getenv("FLOPKIT_NO_BARRIERS")) /* the judge tries whether work-items need each other */
        return "#define barrier(flags) ((void)0)\n#define wait_group_events(count, events) "
               "((void)0)\n";
    if (getenv("FLOPKIT_FULL_BARRIERS")) /* the judge tries whether that mends a race */
        return "#define barrier(flags) barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)\n";
    if (getenv("FLOPKIT_ADD_ONES")) /* the judge tries whether groups add up anything themselves */
        return CAPPED_ATOMICS("1");
    if (getenv("FLOPKIT_ADD_NOTHING"))
        return CAPPED_ATOMICS("0");
    return "";
}

static const char *preamble(void)
{
    static const char no_double[] =
        "#undef convert_double\n#undef convert_double2\n"
        "#pragma GCC poison double double2 double3 double4 double8 double16 "
        "convert_double convert_double2 __typeof__ __auto_type\n";
    static char *text;
    if (!text && asprintf(&text, "%s%s", experiment(), hides_double() ? no_double : "") < 0)
        abort();
    return text;
}

const char *fk_kernel_source(void)
{
    static char *source;
    if (!source && asprintf(&source, "%s#line 1 \"%s\"\n%s", preamble(), fk_lesson_source_name,
                            fk_lesson_source) < 0)
        abort();
    return source;
}

const char *fk_kernel_options(void)
{
    return hides_double() ? "-cl-single-precision-constant" : "";
}

/* NVIDIA's compiler ignores #line: it calls the file <kernel>, and counts our lines too. */
void fk_kernel_log(const char *log, char *named, size_t room)
{
    static const char nameless[] = "<kernel>:";
    long own_lines = 1;
    for (const char *at = preamble(); *at; at++)
        own_lines += *at == '\n';
    size_t used = 0;
    for (const char *at; (at = strstr(log, nameless)) && used < room;) {
        char *rest;
        const long line = strtol(at + strlen(nameless), &rest, 10);
        used += (size_t)snprintf(named + used, room - used, "%.*s%s:%ld", (int)(at - log), log,
                                 fk_lesson_source_name, line > own_lines ? line - own_lines : 1);
        log = rest;
    }
    if (used < room)
        snprintf(named + used, room - used, "%s", log);
}
