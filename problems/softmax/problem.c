/* The softmax of each row of a matrix. In a flat row every term counts towards the sum. In a
 * peaked one only a few do, so its error bound is tight however long it is, and one term that is
 * lost or counted twice changes the whole row. In one with a tail, many equal terms round the same
 * way, so their errors add up. A ladder has a result of every size that a float can hold. */
#include "softmax/rows.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_ROWS = 20000, LARGEST_VALUE = 1000 };

enum values { NEAR_ZERO, LARGE, NEGATIVE, TAILS, LADDERS, MIXED };

static const fk_domain domain = {
    {{"rows", 1, MOST_ROWS}, {"cols", 1, MOST_COLS}},
    .most_bytes = 70e6,
    .values = {[NEAR_ZERO] = {"values near 0", NULL},
               [LARGE] = {"large values", "In float, exp overflows above 88.7. Is the row's "
                                          "largest value subtracted first?"},
               [NEGATIVE] = {"values far below 0",
                             "Does the search for the largest value start at 0, or does a place "
                             "past the row's end count as 0? Both need -INFINITY."},
               [TAILS] = {"rows with one large value and many equal smaller ones",
                          "Small terms count when there are many of them, so each part of the sum "
                          "needs a float's precision."},
               [LADDERS] = {"rows whose values go down to 90 below the largest",
                            "Every term needs a float's precision, and tiny results have to be "
                            "kept down to 2.4e-38."},
               [MIXED] = {"rows whose values lie far apart",
                          "Those need the largest value of the whole row to be subtracted, and "
                          "tiny results to be kept down to 2.4e-38."}}};

struct shape {
    int rows, cols;
    enum values values;
};

static void set_size(fk_case *c, struct shape shape)
{
    c->dims[ROWS] = shape.rows;
    c->dims[COLS] = shape.cols;
    c->dims[VALUES] = (int)shape.values;
    c->input_bytes[0] = c->output_bytes = (size_t)shape.rows * (size_t)shape.cols * sizeof(float);
    c->bytes = 2.0 * (double)c->output_bytes;
    c->label = fk_text("%d row%s of %d", shape.rows, shape.rows == 1 ? "" : "s", shape.cols);
}

/* The usual groups divide the first rows of the small cases, so that a mistake at a row's end is
 * not mixed up with others. */
static bool small_case(fk_case *c)
{
    static const struct shape tiny[] = {{2, 301, NEAR_ZERO}, {2, 1028, NEAR_ZERO}, {0}};
    static const struct shape small[] = {{32, 1024, NEAR_ZERO}, {16, 4096, NEAR_ZERO},
                                         {13, 301, NEAR_ZERO},  {1, 1, NEAR_ZERO},
                                         {70, 1, NEAR_ZERO},    {9, 3, NEAR_ZERO},
                                         {33, 31, NEAR_ZERO},   {31, 33, NEAR_ZERO},
                                         {11, 1028, NEAR_ZERO}, {8, 4095, NEAR_ZERO},
                                         {8, 1024, LARGE},      {96, 1024, LARGE},
                                         {9, 77, LARGE},        {8, 4096, NEGATIVE},
                                         {96, 77, NEGATIVE},    {9, 260, NEGATIVE},
                                         {200, 32, TAILS},      {200, 256, TAILS},
                                         {100, 1000, TAILS},    {50, 4096, TAILS},
                                         {4, 4096, LADDERS},    {500, 2, LADDERS},
                                         {64, 4096, MIXED},     {67, 515, MIXED},
                                         {70, 2, MIXED},        {0}};
    const struct shape shape = (c->kind == FK_TINY ? tiny : small)[c->index];
    set_size(c, shape);
    return shape.rows > 0;
}

static void sized_case(fk_case *c)
{
    set_size(c, (struct shape){c->dims[ROWS], c->dims[COLS], (enum values)c->values});
}

/* On a GPU the input and the output together are larger than its last cache. */
static void timed_case(fk_case *c)
{
    set_size(c, (struct shape){c->on_gpu ? 4096 : 256, MOST_COLS, MIXED});
}

/* The name is the number of rows. */
static bool named_case(fk_case *c, const char *name)
{
    const long rows = name ? strtol(name, NULL, 10) : 0;
    if (rows < 1 || rows > MOST_ROWS)
        return false;
    set_size(c, (struct shape){(int)rows, MOST_COLS, MIXED});
    return true;
}

static void fill_around(float *values, int count, float middle, float reach, fk_random *random)
{
    uint64_t bits = 0;
    for (int i = 0; i < count; i++, bits >>= 32) {
        if (i % 2 == 0)
            bits = fk_random_bits(random);
        values[i] = middle + reach * ((float)(bits & 0xffffff) * 0x1p-23f - 1);
    }
}

/* There is a peak anywhere, and often one at either end. */
static void fill_peaked(float *row, int cols, float middle, fk_random *random)
{
    const int places[] = {fk_random_int(random, 0, cols - 1), 0, cols - 1};
    fill_around(row, cols, middle - 30, 2, random);
    for (int i = 0; i < 3; i++)
        if (i == 0 || fk_random_int(random, 0, 1))
            fill_around(&row[places[i]], 1, middle, 2, random);
}

/* `share` goes from 0 to 1 over the rows of a case. At 0 all of the row's values are equal. The
 * largest is 0, where the bound is tightest. */
static void fill_tail(float *row, int cols, double share, fk_random *random)
{
    enum { DEEPEST = 20 }; /* below that, a sum in float may lose every term */
    for (int i = 0; i < cols; i++)
        row[i] = (float)(-share * (double)DEEPEST);
    row[fk_random_int(random, 0, cols - 1)] = 0;
}

/* Most steps lie at the foot, where results come close to the smallest that has to be kept. */
static void fill_ladder(float *row, int cols, double share, fk_random *random)
{
    enum { DEEPEST = 90 };
    for (int i = 0; i < cols; i++)
        row[i] = (float)(-sqrt(sqrt((i + share) / cols)) * (double)DEEPEST);
    row[fk_random_int(random, 0, cols - 1)] = 0;
}

/* Some rows reach the limit. Others lie where exp, or a sum of its results, leaves float's range.
 */
static float far_middle(int turn, fk_random *random)
{
    return turn % 6 == 0   ? LARGEST_VALUE - 4
           : turn % 3 == 2 ? (float)fk_random_real(random, 70, 105)
                           : (float)fk_random_real(random, 150, 0.95 * (double)LARGEST_VALUE);
}

/* The shapes take turns, and in a mixed case so do the kinds of value. */
static void fill(fk_case *c)
{
    static const int in_turn[] = {NEAR_ZERO, LARGE, NEGATIVE, MIXED};
    const int cols = c->dims[COLS], first_turn = fk_random_int(c->random, 0, 7);
    float *row = c->input[0];
    for (int turn = first_turn; turn < first_turn + c->dims[ROWS]; turn++, row += cols) {
        const int values = c->dims[VALUES] == MIXED ? in_turn[turn / 2 % 4] : c->dims[VALUES];
        const double share = (double)(turn - first_turn) / c->dims[ROWS];
        const float far = far_middle(turn, c->random);
        const float middle = values == LARGE ? far : values == NEGATIVE ? -far : 0;
        if (values == MIXED)
            fill_around(row, cols, 0, LARGEST_VALUE, c->random);
        else if (values == TAILS)
            fill_tail(row, cols, share, c->random);
        else if (values == LADDERS)
            fill_ladder(row, cols, share, c->random);
        else if (turn % 2)
            fill_peaked(row, cols, middle, c->random);
        else
            fill_around(row, cols, middle, 4, c->random);
    }
}

static void plain(const fk_case *c)
{
    const int cols = c->dims[COLS];
    const float *in = c->input[0];
    float *out = c->output;
    for (int row = 0; row < c->dims[ROWS]; row++, in += cols, out += cols) {
        float largest = -INFINITY, sum = 0;
        for (int i = 0; i < cols; i++)
            largest = in[i] > largest ? in[i] : largest;
        for (int i = 0; i < cols; i++) {
            out[i] = expf(in[i] - largest);
            sum += out[i];
        }
        for (int i = 0; i < cols; i++)
            out[i] /= sum;
    }
}

static void shorten(fk_case *c)
{
    const int rows = (1 << 20) / c->dims[COLS];
    if (rows < c->dims[ROWS])
        set_size(c, (struct shape){rows, c->dims[COLS], (enum values)c->dims[VALUES]});
}

FK_PROBLEM(.small_case = small_case, .timed_case = timed_case, .named_case = named_case,
           .fill = fill, .verify = softmax_verify, .plain = plain, .shorten = shorten,
           .domain = &domain, .sized_case = sized_case);
