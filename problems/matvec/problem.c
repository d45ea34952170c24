/* A matrix of narrow weights times a vector of floats.
 *
 * The bound: with u = 2^-24, each product and each sum is off by at most u of its size, and a term
 * of 0 adds no error. So in any order, a row with t other terms is within (t + 2) u of the sum of
 * their sizes. That is loose for a long row, so some rows have only a few weights that are not 0.
 * There a narrower x, or a narrower sum, is far outside it at any size. */
#include "matvec/case.h"

#include <math.h>
#include <string.h>

enum values { WHOLE, FAR_APART, FRACTIONS, FROM_FLOATS };
enum {
    THIN_ROW_EVERY = 5,
    THIN_ROW_WEIGHTS = 6,
    TIMED_ROWS_CHECKED = 40,
    TIMED_COLUMNS = 4096,
    MOST_ROWS = 50000
};

static const fk_domain domain = {
    {{"rows", 1, MOST_ROWS}, {"columns", 1, 50000}},
    .most_bytes = 70e6,
    .most_flops = 4e7,
    .values = {
        [WHOLE] = {"small whole numbers", NULL},
        [FAR_APART] = {"real numbers of very different sizes",
                       "Only the weights are narrow. x and every sum have to stay floats, and a "
                       "bf16 has all of a float's range."},
        [FRACTIONS] = {"real numbers",
                       "Only the weights are narrow. x and every sum have to stay floats."}}};

static void set_size(fk_case *c, int rows, int columns, int calls, int formats, enum values values)
{
    const size_t weights = (size_t)rows * (size_t)columns, products = formats == IN_BOTH ? 2 : 1;
    memcpy(c->dims, (int[]){rows, columns, calls, formats, (int)values}, 5 * sizeof(int));
    c->input_bytes[BF16_WEIGHTS] = formats & IN_BF16 ? weights * sizeof(uint16_t) : 0;
    c->input_bytes[INT8_WEIGHTS] = formats & IN_INT8 ? weights : 0;
    c->input_bytes[SCALES] = (size_t)rows * sizeof(float);
    c->input_bytes[VECTORS] = (size_t)calls * (size_t)columns * sizeof(float);
    c->input_bytes[ORIGINALS] = values == FROM_FLOATS ? weights * sizeof(float) : 0;
    c->output_bytes = products * (size_t)calls * (size_t)rows * sizeof(float);
    c->flops = 2.0 * (double)(products * weights) * calls;
    c->bytes = (double)(c->input_bytes[BF16_WEIGHTS] + c->input_bytes[INT8_WEIGHTS]) * calls;
    c->label = fk_text("%d row%s of %d column%s", rows, rows == 1 ? "" : "s", columns,
                       columns == 1 ? "" : "s");
}

static bool small_case(fk_case *c)
{
    static const struct {
        int rows, columns;
        enum values values;
    } cases[] = {{5, 70, WHOLE},        {48, 192, WHOLE},     {37, 135, FRACTIONS},
                 {192, 192, FRACTIONS}, {1, 1, WHOLE},        {1, 1000, FRACTIONS},
                 {1003, 1, FRACTIONS},  {3, 15, WHOLE},       {67, 63, WHOLE},
                 {11, 4099, WHOLE},     {41, 200, FAR_APART}, {256, 1024, FROM_FLOATS}};
    const size_t count = c->kind == FK_TINY ? 1 : c->for_races ? 4 : sizeof cases / sizeof *cases;
    if ((size_t)c->index < count)
        set_size(c, cases[c->index].rows, cases[c->index].columns, 1, IN_BOTH,
                 cases[c->index].values);
    return (size_t)c->index < count;
}

static void sized_case(fk_case *c)
{
    set_size(c, c->dims[ROWS], c->dims[COLUMNS], 1, IN_BOTH, (enum values)c->values);
}

/* The two matrices have 75 MB, which is more than a laptop's last cache. */
static void timed_case(fk_case *c)
{
    if (c->part)
        set_size(c, 2048, TIMED_COLUMNS, 12 * c->scale, c->part == 1 ? IN_BF16 : IN_INT8,
                 FRACTIONS);
    else
        set_size(c, 6144, TIMED_COLUMNS, 4 * c->scale, IN_BOTH, FRACTIONS);
}

static const char *const parts[] = {"product_bf16", "product_int8", NULL};

/* Each format alone, on the same number of bytes. */
static bool sweep_case(fk_case *c)
{
    set_size(c, c->index == 0 ? 8192 : 16384, TIMED_COLUMNS, 4, c->index == 0 ? IN_BF16 : IN_INT8,
             FRACTIONS);
    c->label = c->index == 0 ? "bf16 alone" : "int8 alone";
    return c->index < 2;
}

/* Each of these has 200 MB. */
static bool named_case(fk_case *c, const char *name)
{
    const bool bf16 = name && strcmp(name, "bf16") == 0;
    set_size(c, bf16 ? 24576 : 49152, TIMED_COLUMNS, 8, bf16 ? IN_BF16 : IN_INT8, FRACTIONS);
    c->label = fk_text("%s in %s", c->label, bf16 ? "bf16" : "int8");
    return bf16 || (name && strcmp(name, "int8") == 0);
}

static void shorten(fk_case *c)
{
    if (c->dims[ROWS] > 1024)
        set_size(c, 1024, c->dims[COLUMNS], 1, c->dims[FORMATS], (enum values)c->dims[VALUES]);
}

static float from_bf16(uint16_t narrow)
{
    const uint32_t bits = (uint32_t)narrow << 16;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* To the nearest, and a tie to the even one. */
static uint16_t to_bf16(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (uint16_t)((bits + 0x7fff + (bits >> 16 & 1)) >> 16);
}

static void fill_bits(void *buffer, size_t bytes, uint64_t kept, uint64_t set, fk_random *random)
{
    uint64_t bits = fk_random_bits(random) | 1;
    for (size_t at = 0; at < bytes; at += sizeof bits) { /* a buffer ends on a multiple of 64 */
        bits = bits * 6364136223846793005u + 1442695040888963407u;
        const uint64_t word = ((bits ^ bits >> 32) & kept) | set;
        memcpy((char *)buffer + at, &word, sizeof word);
    }
}

/* Keeps the first and the last weight of a row, and a few others. */
static void thin_out(char *row, size_t columns, size_t bytes_each, fk_random *random)
{
    size_t kept = 0;
    for (size_t left = THIN_ROW_WEIGHTS - 1; left > 0 && kept + 1 < columns; left--) {
        const size_t last = columns - 1;
        const size_t next = left == 1
                                ? last
                                : (size_t)fk_random_int(random, (int)kept + 1,
                                                        (int)(kept + 1 + (last - kept - 1) / 2));
        memset(row + (kept + 1) * bytes_each, 0, (next - kept - 1) * bytes_each);
        kept = next;
    }
}

/* Weights of a bell-shaped spread, as training leaves them, and both of their narrow forms. */
static void round_from_floats(fk_case *c, size_t row)
{
    const size_t columns = (size_t)c->dims[COLUMNS], first = row * columns;
    float *original = (float *)c->input[ORIGINALS] + first, largest = 0;
    for (size_t j = 0; j < columns; j++) {
        original[j] = (float)(sqrt(-2 * log(fk_random_real(c->random, 1e-9, 1))) *
                              cos(fk_random_real(c->random, 0, M_PI)));
        largest = fmaxf(largest, fabsf(original[j]));
    }
    const float scale = ((float *)c->input[SCALES])[row] = largest / 127;
    for (size_t j = 0; j < columns; j++) {
        ((uint16_t *)c->input[BF16_WEIGHTS])[first + j] = to_bf16(original[j]);
        ((int8_t *)c->input[INT8_WEIGHTS])[first + j] = (int8_t)lrintf(original[j] / scale);
    }
}

static void fill(fk_case *c)
{
    const bool whole = c->dims[VALUES] == WHOLE;
    const size_t columns = (size_t)c->dims[COLUMNS];
    uint16_t *bf16 = c->input[BF16_WEIGHTS];
    /* Of either sign, and up to 2 in size. The least is 1/8, or 2^-31 where they are far apart. */
    const bool apart = c->dims[VALUES] == FAR_APART;
    fill_bits(bf16, c->input_bytes[BF16_WEIGHTS], apart ? 0x8fff8fff8fff8fff : 0x81ff81ff81ff81ff,
              apart ? 0x3000300030003000 : 0x3e003e003e003e00, c->random);
    fill_bits(c->input[INT8_WEIGHTS], c->input_bytes[INT8_WEIGHTS], ~0ull, 0, c->random);
    for (size_t i = 0; whole && i < c->input_bytes[BF16_WEIGHTS] / sizeof *bf16; i++)
        bf16[i] = to_bf16((float)((int)(bf16[i] & 0x7f) - 64));
    float *x = c->input[VECTORS], *scales = c->input[SCALES];
    for (size_t j = 0; j < c->input_bytes[VECTORS] / sizeof *x; j++)
        x[j] = (float)((fk_random_int(c->random, 0, 1) ? 1 : -1) *
                       (whole ? fk_random_int(c->random, 1, 2)
                              : exp2(fk_random_real(c->random, apart ? -30 : -3, apart ? 30 : 1))));
    for (size_t i = 0; i < (size_t)c->dims[ROWS]; i++) {
        scales[i] = (float)(whole ? 1 << fk_random_int(c->random, 1, 3)
                                  : fk_random_real(c->random, 0.004, 0.02));
        if (apart) /* a scale may be negative, or 0 */
            scales[i] *= (float)fk_random_int(c->random, -3, 3);
        if (c->dims[VALUES] == FROM_FLOATS)
            round_from_floats(c, i);
        for (int input = BF16_WEIGHTS;
             input <= INT8_WEIGHTS && (apart || c->dims[VALUES] == FRACTIONS) &&
             i % THIN_ROW_EVERY == 0;
             input++) {
            const size_t each = input == BF16_WEIGHTS ? sizeof *bf16 : 1;
            if (c->input_bytes[input])
                thin_out((char *)c->input[input] + i * columns * each, columns, each, c->random);
        }
    }
}

/* The mistakes that are tried on a wrong value. */
enum reading { AS_MEANT, UNSCALED, UNSIGNED, AS_INTEGERS };

struct sum {
    double value, size, terms;
};

static struct sum sum_row(const fk_case *c, int format, int call, int row, int columns,
                          enum reading reading)
{
    const size_t first = (size_t)row * (size_t)c->dims[COLUMNS];
    const uint16_t *bf16 = c->input[BF16_WEIGHTS];
    const int8_t *int8 = c->input[INT8_WEIGHTS];
    const float *x = x_of(c, call);
    struct sum sum = {0};
    int terms = 0;
    for (size_t j = 0; j < (size_t)columns; j++) {
        const double weight =
            format == IN_BF16
                ? (reading == AS_INTEGERS ? (float)bf16[first + j] : from_bf16(bf16[first + j]))
                : (float)(reading == UNSIGNED ? (uint8_t)int8[first + j] : int8[first + j]);
        sum.value += weight * x[j];
        sum.size += fabs(weight * x[j]);
        terms += weight != 0;
    }
    const double scale =
        format == IN_INT8 && reading != UNSCALED ? ((const float *)c->input[SCALES])[row] : 1;
    return (struct sum){scale * sum.value, fabs(scale) * sum.size, terms};
}

/* Small whole numbers add up exactly. */
static double allowed_share(const fk_case *c, struct sum sum)
{
    return c->dims[VALUES] == WHOLE && sum.size < 0x1p24 ? 0 : (sum.terms + 2) * 0x1p-24;
}

static bool gives_every_row(const fk_case *c, int format, int call, int columns,
                            enum reading reading)
{
    for (int row = 0; row < c->dims[ROWS] && row < TIMED_ROWS_CHECKED; row++) {
        const struct sum sum = sum_row(c, format, call, row, columns, reading);
        if (!(fabs(y_of(c, format, call)[row] - sum.value) <= allowed_share(c, sum) * sum.size))
            return false;
    }
    return true;
}

/* Whether each odd one of the first `paired` weights has its neighbour's bits below its own. */
static bool pairs_are_unmasked(const fk_case *c, int call, int paired)
{
    const uint16_t *weights = c->input[BF16_WEIGHTS];
    const int columns = c->dims[COLUMNS];
    for (int row = 0; row < c->dims[ROWS] && row < TIMED_ROWS_CHECKED; row++, weights += columns) {
        struct sum sum = sum_row(c, IN_BF16, call, row, columns, AS_MEANT);
        for (int j = 1; j < paired; j += 2) {
            float pair;
            memcpy(&pair, weights + j - 1, sizeof pair);
            sum.value += ((double)pair - from_bf16(weights[j])) * x_of(c, call)[j];
        }
        if (!(fabs(y_of(c, IN_BF16, call)[row] - sum.value) <= 8 * 0x1p-24 * sum.size))
            return false;
    }
    return true;
}

static const char *find_cause(const fk_case *c, int format, int call)
{
    const int columns = c->dims[COLUMNS];
    if (gives_every_row(c, format, call, columns, AS_MEANT))
        return NULL;
    if (gives_every_row(c, format, call, columns, UNSCALED))
        return "The sums are not multiplied by their rows' scales.";
    if (gives_every_row(c, format, call, columns, UNSIGNED))
        return "The bytes are read as unsigned, from 0 to 255. Widen them with their sign.";
    if (gives_every_row(c, format, call, columns, AS_INTEGERS))
        return "The 16 bits are converted as an integer. Shift them into the upper half of a "
               "float, and keep the bits.";
    for (int step = 8; step <= columns && step <= 256 && format == IN_BF16; step *= 2)
        if (pairs_are_unmasked(c, call, columns - columns % step))
            return "Two weights are read as one float, and the lower 16 bits are not cleared, so "
                   "each odd weight has its neighbour as extra digits.";
    for (int step = 4; step <= 256; step *= 2)
        if (columns % step && gives_every_row(c, format, call, columns - columns % step, AS_MEANT))
            return fk_text("The last %d of the %d columns are left out.", columns % step, columns);
    return NULL;
}

static bool verify_product(fk_case *c, int format, int call)
{
    const int rows = c->dims[ROWS];
    const bool timed = c->dims[CALLS] > 1;
    const float *y = y_of(c, format, call);
    for (int row = 0; row < rows; row++) {
        const bool suspect = !(fabsf(y[row]) < 1e9f); /* as the poison is */
        if (timed && !suspect && row != 0 && row != rows - 1 &&
            fk_random_int(c->random, 1, rows) > TIMED_ROWS_CHECKED)
            continue;
        const struct sum sum = sum_row(c, format, call, row, c->dims[COLUMNS], AS_MEANT);
        const double error = fabs(y[row] - sum.value);
        if (fk_note_error(c, error == 0 ? 0 : 1e6 * error / sum.size, 1e6 * allowed_share(c, sum)))
            continue;
        c->wrong_end = (size_t)((const char *)(y + row + 1) - (const char *)c->output);
        c->cause = find_cause(c, format, call);
        c->cause_is_sure = c->cause != NULL;
        return fk_wrong(c, "On %s, product_%s sets y[%d] to %.9g, and it should be %.9g.", c->label,
                        format == IN_BF16 ? "bf16" : "int8", row, y[row], sum.value);
    }
    return true;
}

/* How far a format's results are from those of the floats that its weights were rounded from. */
static double percent_from_originals(const fk_case *c, int format)
{
    const float *weights = c->input[ORIGINALS], *x = x_of(c, 0);
    double errors = 0, sizes = 0;
    for (int row = 0; row < c->dims[ROWS]; row++) {
        double exact = 0;
        for (int j = 0; j < c->dims[COLUMNS]; j++)
            exact += (double)*weights++ * x[j];
        errors += pow(y_of(c, format, 0)[row] - exact, 2);
        sizes += exact * exact;
    }
    return 100 * sqrt(errors / sizes);
}

static bool verify(fk_case *c)
{
    for (int format = IN_BF16; format <= IN_INT8; format++)
        for (int call = 0; call < c->dims[CALLS] && c->dims[FORMATS] & format; call++)
            if (!verify_product(c, format, call))
                return false;
    if (c->dims[VALUES] == FROM_FLOATS)
        c->remark = fk_text("Beside the float weights that they were rounded from, bf16 weights "
                            "move y by %.2g%%, and int8 weights by %.2g%%.",
                            percent_from_originals(c, IN_BF16), percent_from_originals(c, IN_INT8));
    return true;
}

static void plain(const fk_case *c)
{
    const size_t columns = (size_t)c->dims[COLUMNS];
    const uint16_t *bf16 = c->input[BF16_WEIGHTS];
    const int8_t *int8 = c->input[INT8_WEIGHTS];
    for (int call = 0; call < c->dims[CALLS]; call++) {
        const float *x = x_of(c, call);
        for (size_t i = 0; i < (size_t)c->dims[ROWS] && c->dims[FORMATS] & IN_BF16; i++) {
            float sum = 0;
            for (size_t j = 0; j < columns; j++)
                sum += from_bf16(bf16[i * columns + j]) * x[j];
            y_of(c, IN_BF16, call)[i] = sum;
        }
        for (size_t i = 0; i < (size_t)c->dims[ROWS] && c->dims[FORMATS] & IN_INT8; i++) {
            float sum = 0;
            for (size_t j = 0; j < columns; j++)
                sum += (float)int8[i * columns + j] * x[j];
            y_of(c, IN_INT8, call)[i] = sum * ((const float *)c->input[SCALES])[i];
        }
    }
}

FK_PROBLEM(.small_case = small_case, .timed_case = timed_case, .sweep_case = sweep_case,
           .parts = parts, .named_case = named_case, .fill = fill, .verify = verify, .plain = plain,
           .shorten = shorten, .domain = &domain, .sized_case = sized_case);
