/* A sparse matrix times a vector. shapes.c makes the matrices, and market.c reads a student's own.
 *
 * Most cases are positive whole numbers whose sums a float holds exactly, in any order. The others
 * are held to the error bound of the worst order. */
#include "common/text.h"
#include "sparse/market.h"
#include "sparse/shapes.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* The timed x takes 2.4 MB, which is more than a core's own caches hold. */
enum { TIMED_ROWS = 600000, TIMED_ENTRIES = 3000000, TIMED_CALLS = 2 };

static const fk_domain domain = {
    {{"rows", 1, MOST_ROWS}, {"entries", 0, MOST_ENTRIES}},
    .values = {{"a band of whole numbers", NULL},
               {"fractions of either sign",
                "Does a value or a sum pass through an integer, or a type with fewer bits?"},
               {"a matrix with empty rows and one very long row",
                "An empty row's y is 0, and one row may be longer than a thread's whole share."},
               {"a shuffled band", "A row's columns may be far apart, and in any order."},
               {"a shuffled band with a few very long rows",
                "One row may be longer than a thread's whole share."}}};

static const char *const SHAPE_NAMES[] = {
    [BANDED] = "a band",
    [FRACTIONS] = "a band of fractions",
    [GAPS] = "a matrix with empty rows",
    [SHUFFLED] = "a shuffled band",
    [SHUFFLED_AND_LONG] = "a shuffled band with long rows",
    [BANDED_AND_LONG] = "a band with long rows",
    [ROUND_LENGTHS] = "a matrix with rows of round lengths, such as 1000 and 2048",
    [SCRAMBLED] = "a matrix whose rows have their columns out of order, and some twice",
    [FROM_A_FILE] = "your matrix"};

static void set_size(fk_case *c, int rows, int entries, int calls)
{
    c->dims[DIM_ROWS] = rows;
    c->dims[DIM_ENTRIES] = entries;
    c->dims[DIM_CALLS] = calls;
    c->dims[DIM_SEED] = fk_random_int(c->random, 0, INT32_MAX);
    c->input_bytes[STARTS] = (size_t)(rows + 1) * sizeof(int);
    c->input_bytes[COLUMNS] = (size_t)entries * sizeof(int);
    c->input_bytes[VALUES] = (size_t)entries * sizeof(float);
    c->input_bytes[X] = (size_t)(rows + (calls - 1) * X_STEP) * sizeof(float);
    c->output_bytes = (size_t)(case_witnesses(c) + rows) * sizeof(float);
    c->flops = 2.0 * entries * calls;
    c->bytes = (8.0 * entries + 12.0 * rows) * calls;
    c->label = fk_text("%s (%d row%s, %d %s)", SHAPE_NAMES[c->values], rows, rows == 1 ? "" : "s",
                       entries, entries == 1 ? "entry" : "entries");
}

static bool small_case(fk_case *c)
{
    static const struct {
        int rows, entries, shape, calls;
    } cases[] = {{384, 3456, BANDED, 1},
                 {1001, 7001, BANDED, 1},
                 {1, 1, BANDED, 1},
                 {1, 0, BANDED, 1},
                 {2, 3, BANDED, 1},
                 {100, 0, BANDED, 1},
                 {17, 289, BANDED, 1},
                 {300, 1000, GAPS, 1},
                 {65, 20, GAPS, 1},
                 {257, 2000, FRACTIONS, 1},
                 {999, 6000, SHUFFLED, 1},
                 {500, 9001, SHUFFLED_AND_LONG, 3},
                 {3, 40001, GAPS, 2},
                 {600, 9000, SCRAMBLED, 1},
                 {90001, 200003, SCRAMBLED, 1},
                 {70001, 300007, SHUFFLED_AND_LONG, 2},
                 {140000, 100000, GAPS, 2},
                 {200, 500000, ROUND_LENGTHS, 1},
                 {120, 3000000, BANDED, 1},
                 {1300, MOST_ENTRIES, BANDED, 1}};
    enum { LARGE_ONES = 6 };
    const int total = (int)COUNT_OF(cases);
    if (c->index == (c->kind == FK_TINY || c->for_races ? total - LARGE_ONES : total))
        return false;
    c->values = cases[c->index].shape;
    set_size(c, cases[c->index].rows, cases[c->index].entries, cases[c->index].calls);
    return true;
}

static void sized_case(fk_case *c)
{
    /* With the most rows and only a few entries, no strip of rows would have enough to be long. */
    enum { FEWEST_IN_MOST_ROWS = 20000 };
    if (c->dims[DIM_ROWS] == MOST_ROWS && c->dims[DIM_ENTRIES] < FEWEST_IN_MOST_ROWS) {
        c->dims[DIM_ENTRIES] = FEWEST_IN_MOST_ROWS;
        c->values = BANDED;
    }
    set_size(c, c->dims[DIM_ROWS], c->dims[DIM_ENTRIES], 1);
}

static void timed_case(fk_case *c)
{
    c->values = SHUFFLED_AND_LONG;
    set_size(c, TIMED_ROWS, TIMED_ENTRIES, TIMED_CALLS * c->scale);
}

/* Several products, so that the first, which finds the caches cold, is not all that is timed. */
static void set_shown_size(fk_case *c, int rows, int entries)
{
    static const double ENTRIES_FOR_EACH_CORE = 1.8e6;
    const double calls = ceil(c->units * ENTRIES_FOR_EACH_CORE / (entries + rows));
    set_size(c, rows, entries, (int)fmin(calls, MOST_CALLS));
}

static const struct {
    const char *name;
    int shape;
} SHOWN[] = {{"banded", BANDED}, {"shuffled", SHUFFLED}, {"long-rows", BANDED_AND_LONG}};

static bool sweep_case(fk_case *c)
{
    if (c->index == COUNT_OF(SHOWN))
        return false;
    c->values = SHOWN[c->index].shape;
    set_shown_size(c, TIMED_ROWS, TIMED_ENTRIES);
    c->label = SHAPE_NAMES[c->values];
    return true;
}

/* One of the shapes that a verdict shows, or file:PATH. A file is read once for all its cases. */
static bool named_case(fk_case *c, const char *name)
{
    if (name && starts_with(name, "file:")) {
        struct csr *matrix = c->memory;
        if (!matrix->starts)
            *matrix = market_read(name + strlen("file:"));
        c->values = FROM_A_FILE;
        set_shown_size(c, matrix->rows, matrix->starts[matrix->rows]);
        if (c->dims[DIM_CALLS] > 1)
            c->label = fk_text("%s, with %d products in a call", c->label, c->dims[DIM_CALLS]);
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(SHOWN); i++) {
        if (equal(name, SHOWN[i].name)) {
            c->values = SHOWN[i].shape;
            set_size(c, TIMED_ROWS, TIMED_ENTRIES, MOST_CALLS);
            return true;
        }
    }
    return false;
}

static void fill(fk_case *c)
{
    if (c->values != FROM_A_FILE) {
        fill_shape(c);
        return;
    }
    const struct csr *matrix = c->memory;
    memcpy(c->input[STARTS], matrix->starts, c->input_bytes[STARTS]);
    memcpy(c->input[COLUMNS], matrix->columns, c->input_bytes[COLUMNS]);
    memcpy(c->input[VALUES], matrix->values, c->input_bytes[VALUES]);
    for (size_t i = 0; i < c->input_bytes[X] / sizeof(float); i++)
        ((float *)c->input[X])[i] = (float)fk_random_real(c->random, -1, 1);
}

static void plain_product(const fk_case *c, const float *x)
{
    const struct csr a = case_matrix(c);
    float *y = case_y(c);
    for (int row = 0; row < a.rows; row++) {
        float sum = 0;
        for (int k = a.starts[row]; k < a.starts[row + 1]; k++)
            sum += a.values[k] * x[a.columns[k]];
        y[row] = sum;
    }
}

static void plain(const fk_case *c)
{
    make_calls(c, plain_product);
}

static void shorten(fk_case *c)
{
    if (c->dims[DIM_CALLS] > 1)
        sized_case(c);
}

/* ---- Verifying ---- */

struct expected {
    double sum, bound;
};

static bool is_exact(const fk_case *c)
{
    return c->values != FRACTIONS && c->values != FROM_A_FILE;
}

/* Each of a row's k terms is rounded at most k times, by u = 2^-24 of the result. So in any order
 * the sum is within ku / (1 - ku) of the sum of the terms' sizes. A term that underflows is off by
 * less than FLT_MIN. */
static struct expected expected_of(const fk_case *c, int call, int row)
{
    const struct csr a = case_matrix(c);
    const float *x = case_x(c, call);
    double sum = 0, sizes = 0;
    for (int k = a.starts[row]; k < a.starts[row + 1]; k++) {
        const double term = (double)a.values[k] * x[a.columns[k]];
        sum += term;
        sizes += fabs(term);
    }
    if (is_exact(c))
        return (struct expected){sum, 0};
    const double terms = a.starts[row + 1] - a.starts[row], steps = terms * FLT_EPSILON / 2;
    return (struct expected){sum, steps / (1 - steps) * sizes + terms * FLT_MIN};
}

static bool fits(float got, struct expected expected)
{
    return fabs(got - expected.sum) <= expected.bound;
}

/* How many entries at one end of the row add up to its y; 0 if no number of them does. */
static int entries_summed(const fk_case *c, int row, bool from_the_end)
{
    const struct csr a = case_matrix(c);
    const float *x = case_x(c, c->dims[DIM_CALLS] - 1);
    const int length = a.starts[row + 1] - a.starts[row];
    double sum = 0;
    for (int taken = 1; taken < length; taken++) {
        const int k = from_the_end ? a.starts[row + 1] - taken : a.starts[row] + taken - 1;
        sum += (double)a.values[k] * x[a.columns[k]];
        if (sum == case_y(c)[row])
            return taken;
    }
    return 0;
}

/* The mistake that gives every wrong row, or NULL. */
/* Says so if the row's y is what it would be with only the last value of each column. */
static const char *repeats_are_dropped(const fk_case *c, int row)
{
    const struct csr a = case_matrix(c);
    const float *x = case_x(c, c->dims[DIM_CALLS] - 1);
    float *dense = allocate((size_t)a.rows, sizeof *dense);
    for (int k = a.starts[row]; k < a.starts[row + 1]; k++)
        dense[a.columns[k]] = a.values[k];
    double sum = 0;
    for (int column = 0; column < a.rows; column++)
        sum += (double)dense[column] * x[column];
    return sum == case_y(c)[row] ? "A column comes more than once in this row, and only its last "
                                   "value counts. All of them have to be added."
                                 : NULL;
}

/* Says so if a wrong y holds the sum of the row that comes 65,536 rows later. */
static const char *row_number_wraps(const fk_case *c, int row)
{
    enum { WRAP = 1 << 16 };
    double sum = 0;
    for (int later = row; later < c->dims[DIM_ROWS]; later += WRAP) {
        sum += expected_of(c, c->dims[DIM_CALLS] - 1, later).sum;
        if (later > row && sum == case_y(c)[row])
            return "This y also holds the sum of a row that comes a multiple of 65,536 rows later. "
                   "Is a row's number kept in 16 bits? Empty rows can make a strip longer than its "
                   "entries suggest.";
    }
    return NULL;
}

static const char *cause_of(const fk_case *c, int first_wrong)
{
    const struct csr a = case_matrix(c);
    const uint32_t *words = (const uint32_t *)c->output + case_witnesses(c);
    bool skips_empty = true, has_part = is_exact(c);
    int wrong = 0;
    for (int row = first_wrong; row < a.rows && (skips_empty || has_part); row++) {
        if (fits(case_y(c)[row], expected_of(c, c->dims[DIM_CALLS] - 1, row)))
            continue;
        wrong++;
        skips_empty &= a.starts[row] == a.starts[row + 1] && words[row] == FK_POISON;
        has_part &= entries_summed(c, row, false) || entries_summed(c, row, true);
    }
    if (skips_empty)
        return "An empty row's y is never written. It has to be set to 0.";
    if (!has_part && !is_exact(c))
        return NULL;
    if (!has_part) {
        const char *wraps = row_number_wraps(c, first_wrong);
        return wraps ? wraps : repeats_are_dropped(c, first_wrong);
    }
    const int head = entries_summed(c, first_wrong, false);
    return fk_text("Part of a row is lost, in %d row%s: y[%d] is the sum of only the %s %d of its "
                   "%d entries. Where a row is cut, between threads or after its last whole "
                   "vector, every piece has to be added.",
                   wrong, wrong == 1 ? "" : "s", first_wrong, head ? "first" : "last",
                   head ? head : entries_summed(c, first_wrong, true),
                   a.starts[first_wrong + 1] - a.starts[first_wrong]);
}

static bool refuse(fk_case *c, int call, int row, float got)
{
    const struct expected right = expected_of(c, call, row);
    return fk_wrong(c, "On %s, y[%d] is %.9g and should be %.9g%s%s.", c->label, row, got,
                    right.sum, right.bound > 0 ? fk_text(", give or take %.2g", right.bound) : "",
                    c->dims[DIM_CALLS] > 1
                        ? fk_text(", after product number %d with one prepared matrix", call + 1)
                        : "");
}

/* How many rows of whole numbers are right, from the first on. A row's sum is the difference of two
 * running totals, modulo 2^32. With no loop over a row, this is several times as quick. */
static int exact_rows(const fk_case *c)
{
    enum { CHUNK = 4096 };
    const struct csr a = case_matrix(c);
    const float *x = case_x(c, c->dims[DIM_CALLS] - 1), *y = case_y(c);
    uint32_t totals[CHUNK + 1] = {0}, before = 0;
    int row = 0;
    for (int first = 0; row < a.rows; first += CHUNK) {
        const int count = a.starts[a.rows] - first < CHUNK ? a.starts[a.rows] - first : CHUNK;
        totals[0] = totals[CHUNK];
        for (int k = 0; k < count; k++)
            totals[k + 1] = totals[k] + (uint32_t)(a.values[first + k] * x[a.columns[first + k]]);
        for (; row < a.rows && a.starts[row + 1] <= first + count; row++) {
            const uint32_t after = totals[a.starts[row + 1] - first];
            if (y[row] != (float)(after - before))
                return row;
            before = after;
        }
    }
    return row;
}

static bool verify(fk_case *c)
{
    const float *y = case_y(c), *witnesses = c->output;
    const int last = c->dims[DIM_CALLS] - 1;
    for (int row = is_exact(c) ? exact_rows(c) : 0; row < c->dims[DIM_ROWS]; row++) {
        if (fits(y[row], expected_of(c, last, row)))
            continue;
        c->cause = cause_of(c, row);
        c->cause_is_sure = c->cause != NULL;
        c->wrong_end = (size_t)(case_witnesses(c) + row + 1) * sizeof *y;
        return refuse(c, last, row, y[row]);
    }
    for (int call = 0; call < case_witnesses(c); call++) {
        if (call > last && witnesses[call] != 0)
            return fk_wrong(c, "Your code wrote to y[%d].", call - case_witnesses(c));
        if (call <= last && !fits(witnesses[call], expected_of(c, call, witness_row(c, call))))
            return refuse(c, call, witness_row(c, call), witnesses[call]);
    }
    return true;
}

FK_PROBLEM(.small_case = small_case, .timed_case = timed_case, .sweep_case = sweep_case,
           .named_case = named_case, .fill = fill, .verify = verify, .plain = plain,
           .shorten = shorten, .domain = &domain, .sized_case = sized_case, .prepared_inputs = X);
