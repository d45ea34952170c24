/* Does the student's timing code give the right answers under a scripted clock, and does the work
 * that it times survive the optimiser? */
#include "judge/own_checks.h"

#include "mandelbrot/baselines.h"

#include <math.h>
#include <string.h>

enum { MOST_RUNS = 64, MOST_WARMUPS = 1000 }; /* as the lesson promises */
enum { PIXELS = 5000, SPIN_STEPS = 1000 };

static const char *stopwatch_mistake(double got, double *durations, int warmups, int runs)
{
    double sum = 0;
    for (int i = 0; i < runs; i++)
        sum += durations[warmups + i];
    const double unsorted_middle = durations[warmups + runs / 2];
    const fk_summary timed = fk_summarise(durations + warmups, (size_t)runs);
    const struct {
        double value;
        const char *meaning;
    } guesses[] = {
        {sum / runs, "That is the mean, which one slow run can drag anywhere."},
        {sum, "That is the total: time each run by itself."},
        {timed.min, "That is the fastest run."},
        {durations[warmups + runs / 2], "For an even count, take the mean of the middle two."},
        {unsorted_middle,
         "That is the middle run before sorting, so check your sort. A qsort comparison must "
         "return -1, 0 or 1: a small difference of doubles is cut to 0."},
    };
    for (size_t i = 0; i < COUNT_OF(guesses); i++)
        if (fabs(got - guesses[i].value) < 1e-9)
            return guesses[i].meaning;
    if (runs == 6)
        return "Most of these times were equal, and times that all differ were right.";
    return "Leave the warm-ups out, keep times in double, sort them, and take the middle.";
}

/* How long each call of the work takes. Warm-ups are slow, and so is one run. Returns the median.
 * From seven runs on, the middle one is neither that nor the fastest, so that each mistake gives a
 * number of its own. */
static double draw_durations(fk_random *random, int warmups, int runs, double *durations)
{
    for (;;) {
        double timed[MOST_RUNS];
        /* With many runs, they differ by less than a microsecond. With the most, by minutes. With
         * five, they take nanoseconds, and with six most are equal. */
        for (int i = 0; i < warmups + runs; i++)
            durations[i] = i <= warmups        ? fk_random_int(random, 1000, 9000) * 0x1p-14
                           : runs == MOST_RUNS ? fk_random_int(random, 1000, 9000) * 0x3p-3
                           : runs == 6         ? (i == warmups + 1 ? 0x1p-11 : 0x1p-10)
                           : runs == 5         ? fk_random_int(random, 2, 40) * 0x1p-28
                           : runs > 10         ? 0x1p-10 + fk_random_int(random, 1, 100) * 0x1p-27
                                               : fk_random_int(random, 1000, 9000) * 0x1p-20;
        for (int i = 0; i < runs; i++)
            timed[i] = durations[warmups + i];
        const fk_summary summary = fk_summarise(timed, (size_t)runs);
        const double middle = durations[warmups + runs / 2];
        if (runs < 7 || (middle != summary.median && middle != summary.min))
            return summary.median;
    }
}

static void expect_median(fk_random *random, int warmups, int runs)
{
    double durations[MOST_WARMUPS + MOST_RUNS];
    const double median = draw_durations(random, warmups, runs, durations);
    memcpy(program_payload(), durations, (size_t)(warmups + runs) * sizeof *durations);
    const double *values = program_call("median_seconds", (double[]){warmups, runs}, 2).values;
    const double got = values[0], calls = values[1];
    expect(calls == warmups + runs, STATUS_WRONG,
           "With %d warm-ups and %d runs, median_seconds called work %g times instead of %d.",
           warmups, runs, calls, warmups + runs);
    expect(fabs(got - median) < 1e-9, STATUS_WRONG,
           "With %d warm-ups and %d runs, median_seconds gave %g s, but the median is %g s. %s",
           warmups, runs, got, median, stopwatch_mistake(got, durations, warmups, runs));
}

/* Counts are up to `most`, but for the first and the last, which are `ends`. */
static void expect_flops(fk_random *random, int pixels, int most, uint32_t ends, double seconds,
                         const char *advice)
{
    uint32_t *counts = program_payload();
    for (int i = 0; i < pixels; i++)
        counts[i] = (uint32_t)fk_random_int(random, 1, most);
    counts[0] = counts[pixels - 1] = ends;
    const double iterations = (double)fk_iterations(counts, (size_t)pixels);
    const double gflops = fk_gflops(iterations * FK_FLOPS_PER_ITERATION, seconds);
    const double got = program_call("useful_gflops", (double[]){pixels, seconds}, 2).values[0];
    expect(fabs(got - gflops) < 1e-6 * gflops, STATUS_WRONG,
           "useful_gflops gave %.8g for %.0f iterations in %g s, and should give %.8g. %s", got,
           iterations, seconds, gflops, advice);
}

START_TEST(stopwatch)
{
    static const int plans[][2] = {{2, 7},         {3, 21},
                                   {0, 1},         {1, 8},
                                   {0, 2},         {2, 13},
                                   {5, 1},         {7, 3},
                                   {1, 4},         {2, 5},
                                   {1, 6},         {0, MOST_RUNS - 1},
                                   {0, MOST_RUNS}, {MOST_WARMUPS, MOST_RUNS}};
    fk_random random = check_random("stopwatch");
    for (int turn = 0; turn < 2; turn++) {
        if (!program_start((struct program_choice){.sanitized = turn == 0}))
            continue;
        for (size_t i = 0; i < COUNT_OF(plans); i++)
            expect_median(&random, plans[i][0], plans[i][1]);
        expect_flops(&random, PIXELS, 9, 1, 0.375, "An iteration is 8 FLOPs, and giga is 1e9.");
        for (int pixels = 1; pixels < 70; pixels += 17)
            expect_flops(&random, pixels, 9, 1, 0.375,
                         format("That was for %d pixel%s, and it was right for %d: look at what is "
                                "left over after your loop's last whole step.",
                                pixels, pixels == 1 ? "" : "s", PIXELS));
        for (int hour = 0; hour < 2; hour++)
            expect_flops(
                &random, 1, 9, 3, hour ? 3600 : 1.5e-9,
                "It was right for 0.375 s, and a run may take from nanoseconds to an hour.");
        expect_flops(&random, PIXELS, 30, FK_MAX_ITER, 0.375,
                     "Two of the counts were a billion. A float holds 24 bits, so it would drop "
                     "the small ones, "
                     "and 8 times a billion overflows 32 bits: do all of it in a uint64_t.");
        /* This comes last, since a float's rounding can fail it too. */
        expect_flops(&random, PIXELS, FK_MAX_ITER, 1, 0.375,
                     "The sum of counts needs more than 32 bits, and so does that of any five.");
        program_close();
    }
    check_passes("The median and the FLOP count are right under a scripted clock.");
}
END_TEST
PUBLISH(stopwatch, .function = "median_seconds");

/* CPU time can't be shortened by noise, and deleted work takes thousands of times less. */
START_TEST(survives)
{
    program_start((struct program_choice){.sampled = true});
    const double repeats = 20000, flops = repeats * (double)SPIN_STEPS * FK_FLOPS_PER_ITERATION;
    const fk_scene inside = {64, 64, SPIN_STEPS, -0.25, -0.25, 1.0 / 128};
    const double start = fk_thread_seconds();
    yardstick_lap((fk_yardstick){FK_ISA_SCALAR, false, 1}, &inside, LAP_FULL);
    const double expected =
        (fk_thread_seconds() - start) * repeats / (double)fk_scene_pixels(&inside);

    const struct call_result call = program_call("repeat_orbit", &repeats, 1);
    const double seconds = call.cpu_seconds;
    expect(seconds > expected / 8, STATUS_TECHNIQUE,
           "repeat_orbit(%.0f) took %.3f ms where the work needs about %.0f, which would be %.0f "
           "GFLOPS: the optimiser has deleted it or done it only once. In each repeat, hide the "
           "input with FK_OPAQUE and keep the result with FK_KEEP.",
           repeats, 1e3 * seconds, 1e3 * expected, fk_gflops(flops, seconds));
    expect(
        call.samples < 8 || 2 * call.arithmetic_samples >= call.samples, STATUS_TECHNIQUE,
        "repeat_orbit took time, but not in floating-point arithmetic: it has to run the orbit.");
    check_passes("The work survives -O3: %.0f orbits took %.1f ms, or %.1f useful GFLOPS.", repeats,
                 1e3 * seconds, fk_gflops(flops, seconds));
}
END_TEST
PUBLISH(survives, .function = "repeat_orbit");
