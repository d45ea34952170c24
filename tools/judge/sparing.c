#include "judge/sparing.h"

#include "judge/cases.h"
#include "judge/hooks.h"
#include "verdict/margins.h"

static double plain_cpu_seconds(const struct trial *trial, const fk_case *c)
{
    fk_case own = *c;
    own.output = fenced_alloc(c->output_bytes);
    const double start = fk_thread_seconds();
    HOOK(trial->lesson->problem, plain, &own);
    const double seconds = fk_thread_seconds() - start;
    fenced_free(own.output, c->output_bytes);
    return seconds;
}

bool spare_if_hopeless(struct trial *trial, const fk_case *c, double work)
{
    const double seconds = trial->session->cpu_seconds;
    const bool will_race = !trial->options.correctness_only && !trial->on_device &&
                           trial->entries[0].variant->threshold > 0;
    /* The first call may set something up, once and for all. */
    if (!will_race || trial->session->cases == 1 || trial->spares_nothing || trial->most_work > 0 ||
        !trial->lesson->problem->plain || seconds < HOPELESS_SECONDS)
        return false;
    if (seconds > HOPELESS_TIMES_PLAIN * plain_cpu_seconds(trial, c))
        trial->most_work = work;
    return true;
}

bool was_spared_wrongly(struct trial *trial)
{
    if (!(trial->most_work > 0) || trial->entries[0].timing->has_missed)
        return false;
    trial->most_work = 0;
    trial->spares_nothing = true;
    trial->untried = NULL;
    return true;
}
