/* Telling a shared GPU from a free one, on a scripted GPU that goes round its programs in turns. */
#include "unit.h"

#include "drivers/time_share.h"

static struct {
    fk_random random;
    double step_seconds, launch_seconds, turn_seconds, spent_seconds;
    int others;
} gpu;

/* A kernel mostly starts with its program's turn, and now and then anywhere in it. */
static double spin(int steps)
{
    const double work = gpu.launch_seconds + steps * gpu.step_seconds;
    const double into_turn =
        fk_random_real(&gpu.random, 0, 1) < 0.1 ? fk_random_real(&gpu.random, 0, 1) : 0;
    gpu.spent_seconds += work;
    return work + floor(into_turn + work / gpu.turn_seconds) * gpu.others * gpu.turn_seconds;
}

START_TEST(a_shared_gpu_is_told_from_a_free_one)
{
    gpu.random = (fk_random){5};
    for (int trial = 0; trial < 2000; trial++) {
        gpu.step_seconds = fk_random_real(&gpu.random, 1e-9, 4e-8);
        gpu.launch_seconds = fk_random_real(&gpu.random, 0, 2e-5);
        gpu.turn_seconds = fk_random_real(&gpu.random, 0.001, 0.003);
        gpu.others = trial % 4;
        gpu.spent_seconds = 0;
        const double share = fk_time_share(spin);
        ck_assert_msg(gpu.others ? share < 0.7 : share > 0.99, "trial %d: %g", trial, share);
        ck_assert_double_lt(gpu.spent_seconds, 0.03);
    }
}
END_TEST

static double spin_fails(int steps)
{
    return steps * (double)NAN;
}

static double spin_on_a_dead_clock(int steps)
{
    return steps * 0.0;
}

START_TEST(a_gpu_that_cannot_be_timed_has_no_share)
{
    ck_assert_double_nan(fk_time_share(spin_fails));
    ck_assert_double_nan(fk_time_share(spin_on_a_dead_clock));
}
END_TEST

void add_time_share_tests(TCase *tests)
{
    tcase_add_test(tests, a_shared_gpu_is_told_from_a_free_one);
    tcase_add_test(tests, a_gpu_that_cannot_be_timed_has_no_share);
}
