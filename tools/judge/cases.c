#include "judge/cases.h"

#include "child/session.h"
#include "common/process.h"
#include "judge/domain.h"
#include "judge/hooks.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_CASES = 200, MOST_SCALE = 8, MOST_BUFFER_BYTES = 1 << 30 };
enum { USUAL_GPU_UNITS = 32 }; /* for APIs that don't tell */

static size_t rounded_up(size_t bytes, size_t unit)
{
    return (bytes + unit - 1) / unit * unit;
}

void *fenced_alloc(size_t bytes)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE), room = rounded_up(bytes, page);
    char *memory =
        mmap(NULL, room + page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED || mprotect(memory + room, page, PROT_NONE) != 0)
        die("can't get %zu bytes of memory: %s", bytes, strerror(errno));
    return memory + room - rounded_up(bytes, 64);
}

void fenced_free(void *buffer, size_t bytes)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE), room = rounded_up(bytes, page);
    if (buffer)
        munmap((char *)buffer + rounded_up(bytes, 64) - room, room + page);
}

static int units_for(const struct trial *trial, const struct variant *variant)
{
    if (!trial_on_gpu(trial))
        return trial_cores(trial, variant);
    return trial->device.compute_units ? (int)trial->device.compute_units : USUAL_GPU_UNITS;
}

struct series *series_new(struct trial *trial, const struct variant *variant, fk_case_kind kind,
                          const char *stream)
{
    struct series *series = allocate(1, sizeof *series);
    *series = (struct series){trial,
                              variant,
                              kind,
                              .scale = 1,
                              .units = units_for(trial, variant),
                              .random = trial_random(trial, stream),
                              .memory = allocate(1, FK_MEMORY_BYTES)};
    return series;
}

void series_grow(struct series *series, double seconds, double wanted)
{
    while (series->scale < MOST_SCALE && series->scale * seconds < wanted)
        series->scale *= 2;
}

static bool make_small_case(struct series *series, fk_case *c)
{
    const fk_problem *problem = series->trial->lesson->problem;
    const fk_case blank = *c;
    if (series->own_count == 0 && HOOK_SAYS(problem, small_case, c))
        return true;
    series->own_count = series->own_count ? series->own_count : c->index;
    *c = blank;
    return c->kind == FK_SMALL && !c->for_races &&
           domain_drawn_case(problem, c, c->index - series->own_count);
}

static bool make_case(struct series *series, fk_case *c)
{
    const fk_problem *problem = series->trial->lesson->problem;
    switch (c->kind) {
    case FK_TIMED:
        HOOK(problem, timed_case, c);
        return true;
    case FK_PROBE:
        return problem->probe_case && HOOK_SAYS(problem, probe_case, c);
    case FK_STEADY:
        HOOK(problem, steady_case, c);
        return true;
    case FK_COUNTED:
        return problem->counted_case && HOOK_SAYS(problem, counted_case, c);
    case FK_SWEEP:
        return problem->sweep_case && HOOK_SAYS(problem, sweep_case, c);
    case FK_NAMED:
        return problem->named_case && HOOK_SAYS(problem, named_case, c, series->name);
    case FK_LIMIT:
        return series->listed.sizes ? domain_listed_case(problem, c, &series->listed)
                                    : domain_limit_case(problem, c, c->index);
    default:
        return make_small_case(series, c);
    }
}

static void check_case(const fk_problem *problem, const fk_case *c)
{
    const char *maker = c->kind == FK_TIMED   ? "timed_case"
                        : c->kind == FK_PROBE ? "probe_case"
                        : c->kind == FK_SWEEP ? "sweep_case"
                        : c->kind == FK_LIMIT ? "sized_case"
                                              : "small_case";
    /* A standard case is not graded, and a probe case is extreme on purpose. */
    const char *breach = problem->domain && c->kind != FK_NAMED && c->kind != FK_PROBE
                             ? domain_breach(problem->domain, c)
                             : NULL;
    if (breach)
        die("problems/%s: %s makes a case outside the domain: %s", problem->name, maker, breach);
    if (c->index == MOST_CASES && c->kind != FK_TIMED)
        die("problems/%s: %s has to return false after at most %d cases", problem->name, maker,
            MOST_CASES);
    if (c->output_bytes == 0 || c->output_bytes > MOST_BUFFER_BYTES)
        die("problems/%s: %s has to set output_bytes, to 1 GB at most", problem->name, maker);
    for (int i = 0; i < FK_INPUTS; i++)
        if (c->input_bytes[i] > (problem->fill ? MOST_BUFFER_BYTES : 0))
            die("problems/%s: %s sets input_bytes[%d] %s", problem->name, maker, i,
                problem->fill ? "above 1 GB" : "but FK_PROBLEM has no fill");
    if (!(c->flops >= 0 && c->flops < 1e18 && c->bytes >= 0 && c->bytes < 1e18))
        die("problems/%s: %s gives %g flops and %g bytes", problem->name, maker, c->flops,
            c->bytes);
}

/* Fresh pages are slow to come by, so a buffer only ever grows. An input starts as zeros, unless it
 * has the size of the one before, as in timed rounds. */
static void place_inputs(struct trial *trial, fk_case *c)
{
    for (int i = 0; i < FK_INPUTS; i++) {
        struct input_space *space = &trial->inputs[i];
        const size_t padded = rounded_up(c->input_bytes[i], 64);
        if (!space->memory || padded > space->room) {
            fenced_free(space->memory, space->room);
            *space = (struct input_space){fenced_alloc(padded), padded, c->input_bytes[i]};
        }
        c->input[i] = space->memory + space->room - padded;
        if (space->bytes != c->input_bytes[i])
            memset(c->input[i], 0, padded);
        space->bytes = c->input_bytes[i];
    }
}

static const char *label_of(const fk_case *c)
{
    const char *dims = format("%d", c->dims[0]);
    int used = FK_DIMS;
    while (used > 1 && c->dims[used - 1] == 0)
        used--;
    for (int i = 1; i < used; i++)
        dims = format("%s, %d", dims, c->dims[i]);
    return format("the case of size %s", dims);
}

static fk_case *start_case(struct series *series)
{
    heed_interrupt();
    series->current = (fk_case){.kind = series->kind,
                                .index = series->count++,
                                .units = series->units,
                                .lanes = series->lanes,
                                .scale = series->scale,
                                .part = series->part,
                                .for_races = series->for_races,
                                .on_device = series->trial->on_device,
                                .on_gpu = trial_on_gpu(series->trial),
                                .emulated = series->trial->emulated,
                                .random = &series->random,
                                .settings = series->variant->settings,
                                .memory = series->memory};
    return &series->current;
}

static fk_case *finish_case(struct series *series, fk_case *c)
{
    const fk_problem *problem = series->trial->lesson->problem;
    check_case(problem, c);
    c->label = c->label ? c->label : label_of(c);
    place_inputs(series->trial, c);
    if (problem->fill)
        HOOK(problem, fill, c);
    return c;
}

/* See sparing.h. */
static bool is_spared(struct trial *trial, const fk_case *c)
{
    if (!(trial->most_work > 0 && case_work(c, case_unit(c)) > trial->most_work))
        return false;
    trial->untried = "the result on large cases, for which your code is too slow";
    return true;
}

static bool is_too_large(const struct series *series, const fk_case *c)
{
    const struct task task = task_of(c);
    return series->most_bytes > 0 && task_bytes(&task) > series->most_bytes;
}

fk_case *series_next(struct series *series)
{
    const bool may_spare =
        !series->spares_nothing && (series->kind == FK_SMALL || series->kind == FK_LIMIT);
    for (fk_case *c; make_case(series, c = start_case(series));)
        if (!is_too_large(series, c) && !(may_spare && is_spared(series->trial, c)))
            return finish_case(series, c);
    return NULL;
}

fk_case *series_next_sized(struct series *series, const int *sizes, int values)
{
    const fk_problem *problem = series->trial->lesson->problem;
    fk_case *c = start_case(series);
    domain_sized_case(problem, c, sizes, values);
    return domain_breach(problem->domain, c) ? NULL : finish_case(series, c);
}

fk_case *series_next_lopsided(struct series *series, int large)
{
    fk_case *c = start_case(series);
    domain_lopsided_case(series->trial->lesson->problem, c, large);
    return finish_case(series, c);
}

bool case_verify(const struct trial *trial, fk_case *c, void *output)
{
    c->output = output;
    c->finding = c->cause = c->remark = NULL;
    c->error.size = c->error.allowed = 0;
    return HOOK_SAYS(trial->lesson->problem, verify, c);
}

double case_work(const fk_case *c, enum work_unit unit)
{
    const double amount = unit == IN_FLOPS ? c->flops : unit == IN_BYTES ? c->bytes : 1;
    return amount > 0 ? amount / 1e9 : NAN;
}

enum work_unit case_unit(const fk_case *c)
{
    return c->flops > 0 ? IN_FLOPS : c->bytes > 0 ? IN_BYTES : IN_CASES;
}
