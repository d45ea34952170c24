/* Every shape starts as a band: each row's entries lie side by side around the diagonal.
 *   Shuffling gives the rows and the columns new numbers, the same for both, as if a mesh's points
 *   had been listed in no order.
 *   A few long rows near the top take 40% of the entries, spread over all the columns.
 *   With gaps, most rows are empty, and one has 80% of the entries.
 *   Scrambling repeats and swaps columns within each row, the long ones too, but for its two ends.
 *   With round lengths, rows are as long as the numbers at which code changes its method. */
#include "sparse/shapes.h"

#include "common/text.h"

#include <math.h>
#include <stdlib.h>

enum { EXACT_UP_TO = 1 << 24, LARGEST = 1000, LONG_ROWS = 3 };

static int below(uint32_t bits, int limit)
{
    return (int)((uint64_t)bits * (uint32_t)limit >> 32);
}

static bool has_long_rows(const fk_case *c)
{
    return c->values == SHUFFLED_AND_LONG || c->values == BANDED_AND_LONG || c->values == SCRAMBLED;
}

/* Rows of 2^k - 1, 2^k and 2^k + 1 entries, and of 10^k, for as long as the entries last. The other
 * rows share what is left. */
static void fill_round_starts(const fk_case *c, int *starts)
{
    enum { POWERS_OF_TWO = 17, OF_TWO = 3 * POWERS_OF_TWO };
    static const int decimal[] = {10, 50, 100, 200, 500, 1000, 2000, 5000, 10000, 20000, 50000};
    const int rows = c->dims[DIM_ROWS], entries = c->dims[DIM_ENTRIES];
    starts[0] = 0;
    for (int row = 0; row < rows; row++) {
        const int left = entries - starts[row];
        const int length = row < OF_TWO                            ? (1 << row / 3) + row % 3 - 1
                           : row < OF_TWO + (int)COUNT_OF(decimal) ? decimal[row - OF_TWO]
                                                                   : left / (rows - row);
        starts[row + 1] = starts[row] + (length < left && row + 1 < rows ? length : left);
    }
}

/* The ordinary rows get from half to one and a half times their mean length. */
static void fill_starts(const fk_case *c, int *starts)
{
    const int rows = c->dims[DIM_ROWS], entries = c->dims[DIM_ENTRIES];
    const int long_rows = c->values == GAPS ? 1 : has_long_rows(c) ? LONG_ROWS : 0;
    const int long_length = c->values == GAPS ? entries / 5 * 4 : entries / 5 * 2 / LONG_ROWS;
    int total = starts[0] = 0;
    for (int row = 0; row < rows; row++) {
        const uint64_t bits = fk_random_bits(c->random);
        const bool is_gap =
            c->values == GAPS && row != rows / 2 && (bits >> 8 & 3 || row == 0 || row == rows - 1);
        starts[row + 1] = total += is_gap ? 0 : 32 + (int)(bits & 63);
    }
    const int ordinary = entries - long_rows * long_length;
    const double scale = (double)ordinary / total;
    for (int row = 1; row <= rows; row++)
        starts[row] = starts[row] == total ? ordinary : (int)(starts[row] * scale);
    for (int i = 0; i < long_rows; i++) {
        const int place = c->values == GAPS ? rows / 2 : fk_random_int(c->random, 0, rows / 16);
        for (int row = place + 1; row <= rows; row++)
            starts[row] += long_length;
    }
}

/* The first `rows` numbers are each point's new number, and the next give each new number's point.
 */
static int *shuffle(int rows, fk_random *random)
{
    int *numbers = calloc(2 * (size_t)rows, sizeof *numbers);
    if (!numbers)
        abort();
    for (int i = 0; i < rows; i++) {
        const int other = below((uint32_t)fk_random_bits(random), i + 1);
        numbers[i] = numbers[other];
        numbers[other] = i;
    }
    for (int i = 0; i < rows; i++)
        numbers[rows + numbers[i]] = i;
    return numbers;
}

/* Returns the length of the longest row. */
static int fill_columns(const fk_case *c, const int *starts, int *columns)
{
    enum { AHEAD = 16, AT_LEAST = 8 };
    const int rows = c->dims[DIM_ROWS];
    const bool shuffled = c->values == SHUFFLED || c->values == SHUFFLED_AND_LONG;
    int *numbers = shuffled ? shuffle(rows, c->random) : NULL, longest = 1;
    for (int row = 0; row < rows; row++) {
        const int length = starts[row + 1] - starts[row];
        int *own = columns + starts[row];
        longest = length > longest ? length : longest;
        if (length > rows / 8) {
            const double step = (double)rows / length;
            for (int k = 0; k < length; k++)
                own[k] = (int)((k + 0.5) * step);
            continue;
        }
        if (numbers && row + AHEAD < rows)
            __builtin_prefetch(&numbers[numbers[rows + row + AHEAD]]);
        int first = (numbers ? numbers[rows + row] : row) - length / 2;
        first = first < 0 ? 0 : first > rows - length ? rows - length : first;
        /* A loop of one length is quicker, and the next rows overwrite what is too much. */
        const bool has_room = starts[row] + AT_LEAST <= starts[rows] && first + AT_LEAST <= rows;
        const int written = has_room && length < AT_LEAST ? AT_LEAST : length;
        for (int k = 0; k < written; k++)
            own[k] = numbers ? numbers[first + k] : first + k;
    }
    free(numbers);
    return longest;
}

static void scramble(const fk_case *c, const int *starts, int *columns)
{
    for (int row = 0; row < c->dims[DIM_ROWS]; row++) {
        const int first = starts[row] + 1, last = starts[row + 1] - 2;
        for (int k = first; k < last; k++) {
            const int other = fk_random_int(c->random, k, last), column = columns[other];
            if (fk_random_int(c->random, 0, 7) > 0)
                columns[other] = columns[k];
            columns[k] = column;
        }
    }
}

/* Whole numbers from 1 to `largest`, or, if that is 0, fractions of either sign and some zeros. */
static void fill_floats(float *values, size_t count, int largest, fk_random *random)
{
    for (size_t i = 0; i < count && largest == 0; i++)
        values[i] = fk_random_int(random, 0, 7) ? (float)fk_random_real(random, -1, 1) : 0;
    uint64_t bits = 0;
    for (size_t i = 0; i < count && largest > 0; i++, bits >>= 16) {
        bits = i % 4 == 0 ? fk_random_bits(random) : bits;
        values[i] = (float)(1 + below((uint32_t)bits << 16, largest));
    }
}

void fill_shape(fk_case *c)
{
    (c->values == ROUND_LENGTHS ? fill_round_starts : fill_starts)(c, c->input[STARTS]);
    const int longest = fill_columns(c, c->input[STARTS], c->input[COLUMNS]);
    if (c->values == SCRAMBLED)
        scramble(c, c->input[STARTS], c->input[COLUMNS]);
    /* No row's sum passes 2^24, so a float holds every part of it exactly. */
    const int most_product = EXACT_UP_TO / longest;
    const int value = c->values == FRACTIONS ? 0 : (int)fmin(LARGEST, sqrt(most_product));
    const int x = value ? (int)fmin(LARGEST, floor((double)most_product / value)) : 0;
    fill_floats(c->input[VALUES], c->input_bytes[VALUES] / sizeof(float), value, c->random);
    fill_floats(c->input[X], c->input_bytes[X] / sizeof(float), x, c->random);
}
