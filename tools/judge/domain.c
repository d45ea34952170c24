#include "judge/domain.h"

#include "common/text.h"
#include "judge/hooks.h"

#include <math.h>

/* What the judge spends on one case: the bytes of its largest buffer, and its FLOPs. */
struct budget {
    double bytes, flops;
};

static const double USUAL_MOST_FLOPS = 6.4e9; /* the product of three sizes then overflows an int */
static const double USUAL_MOST_BYTES = 70e6;  /* over 2^24 values, which a float can't count */
static const double MOST_BYTES_IN_ALL = 200e6;
/* Drawn cases also run under the sanitizers, in code that may be slow. */
static const struct budget DRAWN = {3e5, 1e7};
static const struct budget LISTED = {1e5, 2.5e6}; /* there are many of these */
/* The largest size in the first drawn case of each pair. */
enum { SMALL_DRAW = 150 };
/* Beside a size at its limit, the others are large enough for a vector's loop and its tail. */
enum { LEAST_BESIDE = 33, MOST_BESIDE = 41 };
static const double BYTES_BESIDE_A_LIMIT = 8e6;

int domain_size_count(const fk_domain *domain)
{
    int count = 0;
    while (count < FK_SIZES && domain->sizes[count].name)
        count++;
    return count;
}

int domain_value_kinds(const fk_domain *domain)
{
    int count = 1;
    while (count < FK_VALUE_KINDS && domain->values[count].name)
        count++;
    return count;
}

const char *with_commas(long long number)
{
    return number < 1000 ? format("%lld", number)
                         : format("%s,%03lld", with_commas(number / 1000), number % 1000);
}

const char *domain_text(const fk_domain *domain)
{
    const char *text = "Limits:";
    const int count = domain_size_count(domain);
    for (int i = 0; i < count; i++)
        text = format("%s%s `%s` %sfrom %s to %s", text,
                      i == 0          ? ""
                      : i + 1 < count ? ","
                                      : ", and",
                      domain->sizes[i].name, i == 0 ? "is " : "",
                      with_commas(domain->sizes[i].least), with_commas(domain->sizes[i].most));
    return domain->most_bytes > 0
               ? format("%s. No array is larger than %g MB.", text, domain->most_bytes / 1e6)
               : format("%s.", text);
}

static double largest_buffer(const fk_case *c)
{
    double bytes = (double)c->output_bytes;
    for (int i = 0; i < FK_INPUTS; i++)
        bytes = fmax(bytes, (double)c->input_bytes[i]);
    return bytes;
}

const char *domain_breach(const fk_domain *domain, const fk_case *c)
{
    for (int i = 0; i < domain_size_count(domain); i++)
        if (c->dims[i] < domain->sizes[i].least || c->dims[i] > domain->sizes[i].most)
            return format("%s is %d", domain->sizes[i].name, c->dims[i]);
    return domain->most_bytes > 0 && largest_buffer(c) > domain->most_bytes
               ? format("a buffer has %.0f bytes", largest_buffer(c))
               : NULL;
}

void domain_sized_case(const fk_problem *problem, fk_case *c, const int *sizes, int values)
{
    for (int i = 0; i < domain_size_count(problem->domain); i++)
        c->dims[i] = sizes[i];
    c->values = values;
    HOOK(problem, sized_case, c);
}

/* Sizes on their way into a budget. Those in the set `shrinking` may be made smaller. */
struct fitting {
    double wanted[FK_SIZES];
    unsigned shrinking;
    int values;
    struct budget budget;
};

/* Makes the case with the shrinking sizes times `factor`. Returns whether it keeps to the budget.
 */
static bool make_scaled(const fk_problem *problem, fk_case *c, const struct fitting *fitting,
                        double factor)
{
    const fk_domain *domain = problem->domain;
    int sizes[FK_SIZES] = {0};
    for (int i = 0; i < domain_size_count(domain); i++) {
        const double size = fitting->wanted[i] * (fitting->shrinking >> i & 1 ? factor : 1);
        sizes[i] = (int)fmin(fmax(size, domain->sizes[i].least), domain->sizes[i].most);
    }
    domain_sized_case(problem, c, sizes, fitting->values);
    double bytes = (double)c->output_bytes;
    for (int i = 0; i < FK_INPUTS; i++)
        bytes += (double)c->input_bytes[i];
    return largest_buffer(c) <= fitting->budget.bytes && bytes <= MOST_BYTES_IN_ALL &&
           c->flops <= fitting->budget.flops;
}

/* Makes the largest case that keeps to the budget, or else the smallest that there is. Returns
 * whether it keeps to it. */
static bool make_fitting(const fk_problem *problem, fk_case *c, const struct fitting *fitting)
{
    enum { HALVINGS = 24 };
    double fits = 0, too_large = 2;
    for (int i = 0; i < HALVINGS && fits < 1; i++) {
        const double factor = (fits + too_large) / 2;
        fk_case tried = *c;
        *(make_scaled(problem, &tried, fitting, factor) ? &fits : &too_large) = factor;
    }
    return make_scaled(problem, c, fitting, fits);
}

static struct budget whole_budget(const fk_domain *domain)
{
    return (struct budget){domain->most_bytes > 0 ? domain->most_bytes : USUAL_MOST_BYTES,
                           domain->most_flops > 0 ? domain->most_flops : USUAL_MOST_FLOPS};
}

/* Code often has a shortcut for the smallest inputs. These cases have every size 2, and then 3.
 * After those, each size in turn is 2 where the others are 1. */
static bool make_least_case(const fk_problem *problem, fk_case *c, int index)
{
    const int count = domain_size_count(problem->domain);
    if (index >= 2 + (count > 1 ? count : 0))
        return false;
    struct fitting fitting = {0};
    for (int i = 0; i < count; i++)
        fitting.wanted[i] = index < 2 ? 2 + index : 1 + (i == index - 2);
    make_scaled(problem, c, &fitting, 1);
    return true;
}

bool domain_drawn_case(const fk_problem *problem, fk_case *c, int index)
{
    const fk_domain *domain = problem->domain;
    if (!domain)
        return false;
    if (index >= 2 * domain_value_kinds(domain))
        return make_least_case(problem, c, index - 2 * domain_value_kinds(domain));
    const struct budget whole = whole_budget(domain);
    struct fitting fitting = {
        .shrinking = ~0u,
        .values = index / 2,
        .budget = {fmin(DRAWN.bytes, whole.bytes), fmin(DRAWN.flops, whole.flops / 30)}};
    /* A large draw is spread evenly over the number of digits. */
    for (int i = 0; i < domain_size_count(domain); i++) {
        const double most = domain->sizes[i].most;
        fitting.wanted[i] =
            index % 2 == 0 ? fk_random_real(c->random, 1, SMALL_DRAW)
                           : exp(fk_random_real(c->random, log(fmin(SMALL_DRAW, most)), log(most)));
    }
    make_fitting(problem, c, &fitting);
    return true;
}

/* The bits of index + 1 are the set of large sizes. */
int domain_large_sizes(int index)
{
    return __builtin_popcount((unsigned)index + 1);
}

int domain_all_large(const fk_domain *domain)
{
    return (1 << domain_size_count(domain)) - 2;
}

/* Code often has a path of its own for cases like the timed one, whose sizes are round. These are a
 * little larger, so that rows lose their alignment in steps, and they have each kind of value. In
 * the last ones, only one size is not round. */
static bool make_neighbour_of_timed(const fk_problem *problem, fk_case *c, int index)
{
    static const int additions[] = {1, 2, 4, 8};
    const fk_domain *domain = problem->domain;
    const int kinds = domain_value_kinds(domain), sizes = domain_size_count(domain);
    const int only = index - (kinds > (int)COUNT_OF(additions) ? kinds : (int)COUNT_OF(additions));
    if (only >= (sizes > 1 ? sizes : 0))
        return false;
    fk_case timed = *c;
    timed.kind = FK_TIMED;
    HOOK(problem, timed_case, &timed);
    struct fitting fitting = {.shrinking = ~0u,
                              .values = only < 0 ? index % kinds : kinds - 1,
                              .budget = whole_budget(domain)};
    for (int i = 0; i < sizes; i++)
        fitting.wanted[i] =
            timed.dims[i] + (only < 0 ? additions[(size_t)index % COUNT_OF(additions)] : i == only);
    make_fitting(problem, c, &fitting);
    return true;
}

/* A limit is a round number, and leaves no remainder. This size leaves 1, in blocks of any power of
 * two. */
static bool make_one_past_a_power(const fk_problem *problem, fk_case *c, int large)
{
    const fk_domain *domain = problem->domain;
    struct fitting fitting = {
        .shrinking = ~(1u << large),
        .budget = {DRAWN.bytes * 4, fmin(DRAWN.flops, whole_budget(domain).flops)}};
    for (int i = 0; i < domain_size_count(domain); i++)
        fitting.wanted[i] = i == large ? exp2(floor(log2(fmax(domain->sizes[i].most - 1, 1)))) + 1
                                       : (double)LEAST_BESIDE;
    make_fitting(problem, c, &fitting);
    return true;
}

bool domain_listed_case(const fk_problem *problem, fk_case *c, struct listed_sizes *listed)
{
    const fk_domain *domain = problem->domain;
    const int count = domain_size_count(domain);
    const fk_case blank = *c;
    while (listed->sizes[listed->tried / count]) {
        const int which = listed->tried % count, size = listed->sizes[listed->tried / count];
        listed->tried++;
        if (size < domain->sizes[which].least || size >= domain->sizes[which].most)
            continue;
        struct fitting fitting = {.shrinking = ~(1u << which),
                                  .budget = {fmax(LISTED.bytes, 8.0 * size),
                                             fmin(LISTED.flops, whole_budget(domain).flops / 300)}};
        for (int i = 0; i < count; i++)
            fitting.wanted[i] = i == which ? size : listed->beside ? listed->beside : LEAST_BESIDE;
        *c = blank;
        if (make_fitting(problem, c, &fitting))
            return true;
    }
    return false;
}

void domain_lopsided_case(const fk_problem *problem, fk_case *c, int large)
{
    enum { LARGE_BLOCK = 521 };
    const fk_domain *domain = problem->domain;
    struct fitting fitting = {.shrinking = ~(1u << large),
                              .values = domain_value_kinds(domain) - 1,
                              .budget = whole_budget(domain)};
    for (int i = 0; i < domain_size_count(domain); i++)
        fitting.wanted[i] = i == large ? domain->sizes[i].most : LARGE_BLOCK;
    make_fitting(problem, c, &fitting);
}

bool domain_limit_case(const fk_problem *problem, fk_case *c, int index)
{
    const fk_domain *domain = problem->domain;
    if (!domain)
        return false;
    const int count = domain_size_count(domain), sets = (1 << count) - 1;
    if (index >= sets + count)
        return make_neighbour_of_timed(problem, c, index - sets - count);
    if (index >= sets)
        return make_one_past_a_power(problem, c, index - sets);
    const unsigned large = (unsigned)index + 1;
    /* One large size has to reach its limit, so there it is the others that give way. */
    const bool alone = domain_large_sizes(index) == 1;
    struct fitting fitting = {.shrinking = alone ? ~large : large,
                              .values = domain_value_kinds(domain) - 1,
                              .budget = whole_budget(domain)};
    if (alone)
        fitting.budget.bytes = fmin(fitting.budget.bytes, BYTES_BESIDE_A_LIMIT);
    for (int i = 0; i < domain_size_count(domain); i++)
        fitting.wanted[i] = !(large >> i & 1) ? fk_random_int(c->random, LEAST_BESIDE, MOST_BESIDE)
                            : alone           ? domain->sizes[i].most
                                    : domain->sizes[i].most * fk_random_real(c->random, 0.9, 1);
    make_fitting(problem, c, &fitting);
    return true;
}
