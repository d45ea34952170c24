#include "judge/experiments.h"

#include "judge/domain.h"
#include "judge/student.h"

#include <string.h>

/* Each case has fresh values, so an outcome counts only if it comes this many times running. */
enum { REPEATS = 3 };
enum { WHOLE_TILES = 192 }; /* a multiple of 64, and of the 6 or 12 rows of a product's tile */
enum { LEAST_TILE = 8, LARGE_SIZE = 1000 };

static const double EXPERIMENT_SECONDS = 2.5; /* after which no new case starts */

enum result { RIGHT, WRONG, UNCLEAR };

struct sizes {
    int of[FK_SIZES];
};

struct lab {
    struct trial *trial;
    const fk_domain *domain;
    struct series *series;
    int size_count, values;
    struct sizes failing;
    double deadline;
};

static enum result try_sizes(struct lab *lab, struct sizes sizes, int repeats)
{
    int right = 0;
    for (int i = 0; i < repeats && (right == 0 || right == i); i++) {
        fk_case *c = unpaused_seconds() < lab->deadline
                         ? series_next_sized(lab->series, sizes.of, lab->values)
                         : NULL;
        if (!c)
            return UNCLEAR;
        if (is_fault(student_run(lab->trial, c))) {
            lab->deadline = 0; /* the program is gone */
            return UNCLEAR;
        }
        memset(c->memory, 0, FK_MEMORY_BYTES);
        right += case_verify(lab->trial, c, lab->trial->session->payload);
    }
    return right == repeats ? RIGHT : right == 0 ? WRONG : UNCLEAR;
}

static const char *size_name(const struct lab *lab, int index)
{
    return lab->domain->sizes[index].name;
}

/* Looks for the point at which a large size starts to fail. Its remainder stays as it is. */
static const char *try_smaller(struct lab *lab, int index)
{
    struct sizes sizes = lab->failing;
    int wrong = sizes.of[index], right = wrong % WHOLE_TILES + WHOLE_TILES;
    sizes.of[index] = right;
    if (wrong < LARGE_SIZE || try_sizes(lab, sizes, REPEATS) != RIGHT)
        return NULL;
    while (wrong - right > WHOLE_TILES) {
        sizes.of[index] = right + (wrong - right) / WHOLE_TILES / 2 * WHOLE_TILES;
        const enum result result = try_sizes(lab, sizes, 1);
        if (result == UNCLEAR)
            break;
        *(result == RIGHT ? &right : &wrong) = sizes.of[index];
    }
    /* A fault that depends on the values can pass a single case by chance. */
    for (int side = 0; side < 2; side++) {
        sizes.of[index] = side ? wrong : right;
        const enum result result = try_sizes(lab, sizes, REPEATS);
        if (result != (side ? WRONG : RIGHT) && unpaused_seconds() < lab->deadline)
            return NULL;
    }
    return format("It is right when %s is %s, and wrong when it is %s. Look for what changes as it "
                  "grows: a second block, a path for large inputs, a buffer of a fixed size, or a "
                  "type that is too small.",
                  size_name(lab, index), with_commas(right), with_commas(wrong));
}

/* Adds 1 to each size in the set that is a multiple of a tile. */
static const char *try_one_more(struct lab *lab, unsigned set)
{
    struct sizes sizes = lab->failing;
    const char *changes = NULL;
    for (int i = 0; i < lab->size_count; i++) {
        if (!(set >> i & 1) || sizes.of[i] % LEAST_TILE != 0)
            continue;
        sizes.of[i]++;
        changes = format("%s%s%s is %d in place of %d", changes ? changes : "",
                         changes ? " and " : "", size_name(lab, i), sizes.of[i], sizes.of[i] - 1);
    }
    return changes && try_sizes(lab, sizes, REPEATS) == RIGHT
               ? format("It is right when %s. Look at what happens when a size is an exact "
                        "multiple of your tile or vector, and the remainder is 0.",
                        changes)
               : NULL;
}

static const char *try_equal_sizes(struct lab *lab)
{
    for (int i = 0; i < lab->size_count; i++) {
        struct sizes sizes;
        for (int k = 0; k < FK_SIZES; k++)
            sizes.of[k] = lab->failing.of[i];
        /* Nearly any code is right when every size is 1 or 2. */
        if (sizes.of[0] <= 2 || sizes.of[0] > LARGE_SIZE || try_sizes(lab, sizes, REPEATS) != RIGHT)
            return NULL;
    }
    return format("It is right when %s and %s are equal, whichever of their values they take. Look "
                  "for a place that has one size in place of another.",
                  lab->size_count == 2 ? size_name(lab, 0)
                                       : format("%s, %s", size_name(lab, 0), size_name(lab, 1)),
                  size_name(lab, lab->size_count - 1));
}

/* Rounds each size in the set up to whole tiles. */
static const char *try_whole_tiles(struct lab *lab, unsigned set)
{
    struct sizes sizes = lab->failing;
    const char *changes = NULL;
    for (int i = 0; i < lab->size_count; i++) {
        if (!(set >> i & 1) || sizes.of[i] % WHOLE_TILES == 0)
            continue;
        sizes.of[i] += WHOLE_TILES - sizes.of[i] % WHOLE_TILES;
        changes = format("%s%s%s is %d", changes ? changes : "", changes ? " and " : "",
                         size_name(lab, i), sizes.of[i]);
    }
    return changes && try_sizes(lab, sizes, REPEATS) == RIGHT
               ? format(
                     "It is right when %s. Look at what is left over after the last whole "
                     "vector, block, tile or share of the work, and at a size below one of those.",
                     changes)
               : NULL;
}

/* Tries a change to each size alone, and then to all of them. */
static const char *try_each(struct lab *lab, const char *(*change)(struct lab *, unsigned))
{
    const char *found = NULL;
    for (int i = 0; i < lab->size_count && !found; i++)
        found = change(lab, 1u << i);
    return found || lab->size_count == 1 ? found : change(lab, ~0u);
}

static struct dependence dependence_on_sizes(struct lab *lab)
{
    const char *found = NULL;
    for (int i = 0; i < lab->size_count && !found; i++)
        found = try_smaller(lab, i);
    if (found)
        return (struct dependence){.on_growth = found};
    found = try_each(lab, try_one_more);
    found = found || lab->size_count == 1 ? found : try_equal_sizes(lab);
    return (struct dependence){.on_sizes = found ? found : try_each(lab, try_whole_tiles)};
}

/* A kind's hint names its usual fault. Where kinds with other hints fail too, the fault may be one
 * that they share, so the hint is given only as a suspicion. */
static struct dependence dependence_on_values(struct lab *lab)
{
    const fk_domain *domain = lab->domain;
    struct dependence found = {0};
    for (lab->values = 1; lab->values < domain_value_kinds(domain); lab->values++) {
        const char *name = domain->values[lab->values].name,
                   *hint = domain->values[lab->values].hint;
        if (found.on_values && (!hint || !found.hint || equal(hint, found.hint)))
            continue;
        if (try_sizes(lab, lab->failing, REPEATS) != WRONG)
            continue;
        if (found.on_values) {
            found.hint = format("It is also wrong on %s. The judge could not confirm why. On the "
                                "former, start here: %s",
                                name, found.hint);
            break;
        }
        found = (struct dependence){format("At the same size it is right on %s, and wrong on %s.",
                                           domain->values[0].name, name),
                                    hint, .may_be_precision = !domain->same_precision};
    }
    return found;
}

struct dependence find_dependence(struct trial *trial, const fk_case *c)
{
    const fk_domain *domain = trial->lesson->problem->domain;
    if (!domain)
        return (struct dependence){0};
    const struct variant *variant = trial->session->plan.program->variant;
    struct lab lab = {trial, domain, series_new(trial, variant, FK_LIMIT, "experiments"),
                      domain_size_count(domain),
                      .deadline = unpaused_seconds() + EXPERIMENT_SECONDS};
    memcpy(lab.failing.of, c->dims, sizeof lab.failing.of);
    const enum result simplest = try_sizes(&lab, lab.failing, REPEATS);
    if (simplest != RIGHT)
        return simplest == WRONG ? dependence_on_sizes(&lab) : (struct dependence){0};
    return dependence_on_values(&lab);
}
