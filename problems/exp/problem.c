/* The exponential of each float of an array. The reference is exp in double, whose own error is
 * under a hundred-millionth of a float's ulp. */
#include "problem.h"

#include <math.h>
#include <string.h>

enum { COUNT, CALLS, VALUES }; /* a case's dims */
enum values {
    NEAR_ZERO,
    ORDINARY,
    NEAR_OVERFLOW,
    SUBNORMAL,
    HUGE_VALUES,
    NOT_NUMBERS,
    ANY,
    HARDEST
};
/* The floats from -87 down to -104, and from 88 up to 89. */
enum { AT_THE_BOTTOM = 17 << 17, AT_THE_TOP = 1 << 17 };

static const double MOST_ULPS = 2;
static const double CHART_FROM = -104, CHART_TO = 89;

static const fk_domain domain = {
    {{"count", 0, 3000000}},
    .values = {
        [NEAR_ZERO] = {"values from -0.2 to 0.2", NULL},
        [ORDINARY] = {"values from -87 to 88",
                      "If the error grows with x, look at the reduction. If it is as large near "
                      "0.35, look at the polynomial."},
        [NEAR_OVERFLOW] = {"values from 88 to 89",
                           "The result is finite up to x = 88.7228317, although 2 to the power of "
                           "n is too large for a float from 88.38 on."},
        [SUBNORMAL] =
            {"values from -104 to -87",
             "Their results are subnormal, and 2 to the power of n may be too small for a float."},
        [HUGE_VALUES] = {"values of either sign from 89 to infinity",
                         "Look at your limits on x. Those values have to give infinity or next to "
                         "0, and minus infinity exactly 0."},
        [NOT_NUMBERS] =
            {"values with NaNs among them",
             "A minimum or a maximum can drop a NaN, and it fails every test of its size."},
        [ANY] = {"floats of every kind", NULL}}};

static void set_size(fk_case *c, int count, int calls, enum values values)
{
    memcpy(c->dims, (int[]){count, calls, (int)values}, 3 * sizeof(int));
    c->input_bytes[0] = (size_t)count * sizeof(float);
    c->output_bytes = (size_t)(count ? count : 1) * sizeof(float);
    c->bytes = 2.0 * (double)c->input_bytes[0] * calls;
    c->label = fk_text("%d %s", count,
                       values == HARDEST ? "of the hardest values" : domain.values[values].name);
}

static bool small_case(fk_case *c)
{
    static const struct {
        int count;
        enum values values;
    } cases[] = {{19, NEAR_ZERO},       {3072, NEAR_ZERO},  {98304, ORDINARY},
                 {3072, NEAR_OVERFLOW}, {12288, SUBNORMAL}, {3072, HUGE_VALUES},
                 {3072, NOT_NUMBERS},   {3000000, HARDEST}, {0, ORDINARY},
                 {1, ORDINARY},         {3, ANY},           {15, ANY},
                 {31, HUGE_VALUES},     {47, NOT_NUMBERS},  {63, SUBNORMAL},
                 {127, NEAR_OVERFLOW},  {1023, ANY}};
    const size_t count = c->kind == FK_TINY ? 1 : sizeof cases / sizeof *cases;
    if ((size_t)c->index < count)
        set_size(c, cases[c->index].count, 1, cases[c->index].values);
    return (size_t)c->index < count;
}

static void sized_case(fk_case *c)
{
    set_size(c, c->dims[COUNT], 1, (enum values)c->values);
}

/* Both arrays stay in the second-level cache, so the arithmetic sets the pace. No result is
 * subnormal, since some CPUs take a hundred cycles over one. */
static void timed_case(fk_case *c)
{
    set_size(c, 16384, 600 * c->scale, ORDINARY);
}

static void shorten(fk_case *c)
{
    set_size(c, c->dims[COUNT], c->dims[CALLS] < 200 ? c->dims[CALLS] : 200,
             (enum values)c->dims[VALUES]);
}

static float with_bits(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static float draw(fk_random *random, enum values values)
{
    /* The last float whose exp is finite, its neighbour, and the ends of the other ranges. */
    static const float edges[] = {0x1.62e42ep6f, 0x1.62e430p6f, 88, 89};
    static const float far[] = {INFINITY, -INFINITY, 0x1.fffffep127f, -0x1.fffffep127f};
    const uint64_t bits = fk_random_bits(random);
    const bool special = bits >> 62 == 0, negative = bits >> 61 & 1;
    switch (values) {
    case NEAR_ZERO:
        return (float)ldexp(fk_random_real(random, -0.2, 0.2), special ? -(int)(bits % 160) : 0);
    case ORDINARY:
        return (float)(special ? fk_random_real(random, -2, 2) : fk_random_real(random, -87, 88));
    case NEAR_OVERFLOW:
        return special ? edges[bits % 4] : (float)fk_random_real(random, 88, 89);
    case SUBNORMAL:
        return (float)fk_random_real(random, -104, -87);
    case HUGE_VALUES: /* half of them are below 1000, where an exponent first wraps round */
        return special ? far[bits % 4]
                       : (float)((negative ? -104 : 89) *
                                 exp2(fk_random_real(random, 0, bits & 1 ? 3 : 121)));
    case NOT_NUMBERS:
        return special ? with_bits((uint32_t)bits | 0x7fc00000) : draw(random, ORDINARY);
    default: /* a special value is rare, so that code can't count on a vector that is full of them
              */
        return bits >> 58 == 0   ? draw(random, (enum values)(bits % ANY))
               : bits >> 58 == 1 ? with_bits((uint32_t)bits)
                                 : draw(random, ORDINARY);
    }
}

/* Every float at the two ends of the range, where code changes its method at some threshold. The
 * rest lie half-way between multiples of ln 2, where a polynomial is least accurate. */
static float hardest(fk_random *random, int i)
{
    if (i < AT_THE_BOTTOM + AT_THE_TOP)
        return i < AT_THE_BOTTOM ? -87 - (float)i * 0x1p-17f
                                 : 88 + (float)(i - AT_THE_BOTTOM) * 0x1p-17f;
    return (float)(M_LN2 * (fk_random_int(random, -125, 125) + fk_random_real(random, 0.48, 0.52)));
}

static void fill(fk_case *c)
{
    float *in = c->input[0];
    for (int i = 0; i < c->dims[COUNT]; i++)
        in[i] = c->dims[VALUES] == HARDEST ? hardest(c->random, i)
                                           : draw(c->random, (enum values)c->dims[VALUES]);
}

/* An ulp is the gap between the two floats around the exact result. Infinity counts as the float
 * after the largest, and is the only right result from there on. */
static double ulps_off(float x, float got)
{
    const double exact = exp((double)x);
    if (isnan(x) || isnan(got))
        return isnan(x) && isnan(got) ? 0 : INFINITY;
    if (got < 0 || exact >= 0x1p128 || x == -INFINITY)
        return got == (float)exact ? 0 : INFINITY;
    uint64_t bits;
    memcpy(&bits, &exact, sizeof bits);
    bits &= 0x7ffull << 52;
    double power; /* of two, just below the exact result */
    memcpy(&power, &bits, sizeof power);
    return fabs((isinf(got) ? 0x1p128 : got) - exact) /
           (power > 0x1p-126 ? power * 0x1p-23 : 0x1p-149);
}

static void add_to_chart(fk_error_chart *chart, float x, double ulps)
{
    const double bar = (x - CHART_FROM) / (CHART_TO - CHART_FROM) * (double)FK_CHART_BARS;
    if (bar >= 0 && bar < (double)FK_CHART_BARS && ulps > chart->bars[(int)bar])
        chart->bars[(int)bar] = ulps;
}

static bool verify(fk_case *c)
{
    const float *in = c->input[0], *out = c->output;
    const int count = c->dims[COUNT];
    if (count == 0)
        return *(const uint32_t *)c->output == FK_POISON ||
               fk_wrong(c, "With a count of 0, your code wrote to out[0].");
    fk_error_chart *chart = c->memory;
    chart->of = "x";
    chart->from = CHART_FROM;
    chart->to = CHART_TO;
    c->chart = chart;
    int wrong = 0, worst = 0;
    double most = 0;
    for (int i = 0; i < count; i++) {
        const double ulps = ulps_off(in[i], out[i]);
        add_to_chart(chart, in[i], ulps);
        if (!fk_note_error(c, ulps, MOST_ULPS) && wrong++ == 0)
            c->wrong_end = sizeof(float) * (size_t)(i + 1);
        if (ulps > most) {
            most = ulps;
            worst = i;
        }
    }
    return wrong == 0 ||
           fk_wrong(c, "On %s, %d %s wrong. The worst is out[%d], the exp of %.9g: it is %.9g%s.",
                    c->label, wrong, wrong == 1 ? "result is" : "results are", worst, in[worst],
                    out[worst],
                    most < 1e6
                        ? fk_text(", which is %.3g ulps from %.9g", most, exp((double)in[worst]))
                        : fk_text(", and should be %.9g", (float)exp((double)in[worst])));
}

/* The mean error of the results whose x has a size in the range, and whose remainder r does. */
static double mean_ulps(const fk_case *c, double least_x, double most_x, double least_r,
                        double most_r)
{
    const float *in = c->input[0], *out = c->output;
    double sum = 0, count = 0;
    for (int i = 0; i < c->dims[COUNT]; i++) {
        const double x = fabsf(in[i]), r = fabs(remainder(x, M_LN2));
        if (x >= least_x && x <= most_x && r >= least_r && r <= most_r) {
            sum += ulps_off(in[i], out[i]);
            count++;
        }
    }
    return count >= 50 ? sum / count : NAN;
}

/* Says where the error is, which tells a short polynomial from a rough reduction. A result that is
 * only rounded is off by a quarter of an ulp on average. */
/* Says so if several results are wrong, and all their x lie close together. */
static const char *narrow_range_of_faults(const fk_case *c)
{
    const float *in = c->input[0], *out = c->output;
    double least = INFINITY, most = -INFINITY;
    int wrong = 0;
    for (int i = 0; i < c->dims[COUNT]; i++) {
        if (ulps_off(in[i], out[i]) <= MOST_ULPS)
            continue;
        wrong++;
        least = isnan(in[i]) ? -INFINITY : fmin(least, in[i]);
        most = fmax(most, in[i]);
    }
    return c->dims[COUNT] > 1000 && wrong > 1 && most - least < 1 && least > -105 && most < -87
               ? fk_text("Only results for x from %.9g to %.9g are wrong, so look at a threshold "
                         "there. Results are subnormal from -87.3365479 down.",
                         least, most)
               : NULL;
}

static void explain(fk_case *c)
{
    c->cause = narrow_range_of_faults(c);
    c->cause_is_sure = c->cause != NULL;
    const double middle = mean_ulps(c, 0, 2, 0, 0.1), ends = mean_ulps(c, 0, 2, 0.32, 1);
    const double far = mean_ulps(c, 40, 87, 0, 0.1);
    if (c->cause || c->dims[VALUES] != ORDINARY || !(middle < 0.6 && ends + far < 1e6))
        return;
    if (ends > 0.8)
        c->cause = fk_text(
            "Even for small x, the error is %.2g ulps on average half-way between two multiples "
            "of ln 2, and %.2g close to one. So the polynomial is not accurate enough where r is "
            "largest.",
            ends, middle);
    else if (far > 0.8)
        c->cause = fk_text(
            "The error grows with x, from %.2g ulps on average near 0 to %.2g beyond 40. So the "
            "reduction loses bits: r has to be x - n ln 2 with ln 2 to more digits than one float "
            "has.",
            middle, far);
    c->cause_is_sure = c->cause != NULL;
}

static void plain(const fk_case *c)
{
    const float *in = c->input[0];
    float *out = c->output;
    for (int call = 0; call < c->dims[CALLS]; call++)
        for (int i = 0; i < c->dims[COUNT]; i++)
            out[i] = expf(in[i]);
}

FK_PROBLEM(.small_case = small_case, .timed_case = timed_case, .fill = fill, .verify = verify,
           .explain = explain, .plain = plain, .shorten = shorten, .domain = &domain,
           .sized_case = sized_case);
