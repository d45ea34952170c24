#include "unit.h"

#include "evidence/warps.h"

/* Work-item (x, y) makes `turns` reads of `bytes`, at x * across + y * down + turn * onward. */
static const struct {
    int width, height, turns, bytes, across, down, onward;
    double share;
} patterns[] = {
    {32, 2, 2, 4, 4, 4096, 8192, 1},      /* along rows */
    {32, 2, 2, 4, 4096, 4, 8, 0.125},     /* down columns: other warps and turns don't help */
    {8, 8, 1, 4, 4, 4096, 0, 1},          /* a warp is four rows, of a whole piece each */
    {4, 8, 1, 4, 4, 4096, 0, 0.5},        /* or of half a piece */
    {1, 32, 1, 4, 0, 4, 0, 1},            /* a warp goes on in dimension 1 */
    {32, 1, 4, 4, 16, 0, 4, 0.25},        /* four neighbouring floats, one at a time */
    {32, 1, 1, 16, 16, 0, 0, 1},          /* the same as a float4 */
    {32, 1, 1, 64, 4096, 0, 0, 1},        /* a float16 fills two pieces wherever it is */
    {32, 1, 1, 4, 0, 0, 0, 32 * 4 / 32.}, /* all read one address */
};

static const char *entry(const char *kind, int bytes, int address, int x, int y, int line)
{
    return format("\nInvalid %s of size %d at global memory address 0x1%012x\n\tKernel: k\n"
                  "\tEntity: Global(%d,%d,0) Local(%d,%d,0) Group(0,0,0)\n"
                  "\tAt line %d (column 9) of input.cl:\n",
                  kind, bytes, address, x, y, x, y, line);
}

START_TEST(a_warp_moves_whole_pieces)
{
    const __typeof__(*patterns) p = patterns[_i];
    const char *log = "";
    for (int y = 0; y < p.height; y++)
        for (int x = 0; x < p.width; x++)
            for (int turn = 0; turn < p.turns; turn++) {
                const int address = x * p.across + y * p.down + turn * p.onward;
                log = format("%s%s", log, entry("read", p.bytes, address, x, y, 7));
            }
    const struct coalescing found = coalescing_in(log, ACCESS_READ);
    ck_assert_double_eq(found.wanted_bytes, p.width * p.height * p.turns * p.bytes);
    ck_assert_double_eq(found.wanted_bytes / found.moved_bytes, p.share);
    ck_assert_double_eq(coalescing_in(log, ACCESS_WRITE).wanted_bytes, 0);
}
END_TEST

START_TEST(the_line_that_wastes_most_is_named)
{
    const char *log = "";
    for (int x = 0; x < WARP_ITEMS; x++)
        log = format("%s%s%s%s", log, entry("write", 4, 4 * x, x, 0, 3),
                     entry("write", 4, 64 * x, x, 0, 5), entry("write", 4, 8 * x, x, 0, 9));
    ck_assert_int_eq(coalescing_in(log, ACCESS_WRITE).worst_line, 5);
}
END_TEST

void add_warp_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_warp_moves_whole_pieces, 0, COUNT_OF(patterns));
    tcase_add_test(tests, the_line_that_wastes_most_is_named);
}
