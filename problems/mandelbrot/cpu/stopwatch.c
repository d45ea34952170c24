/* The driver of the timing lesson: its clock moves only when the work runs, as a script says. */
#include "drivers/driver.h"

#include <stdlib.h>
#include <string.h>

double median_seconds(double (*now)(void), void (*work)(void), int warmups, int runs);
double useful_gflops(const uint32_t *counts, size_t pixels, double seconds);
void repeat_orbit(int repeats);

static struct {
    const double *durations;
    int length, calls;
    double time;
} script;

static double scripted_now(void)
{
    return script.time;
}

static void scripted_work(void)
{
    script.time += script.calls < script.length ? script.durations[script.calls] : 1;
    script.calls++;
}

void fk_driver_call(const struct request *request, void *payload, struct reply *reply)
{
    const double *in = request->values;
    if (strcmp(request->text, "median_seconds") == 0) {
        script.durations = payload;
        script.length = (int)(in[0] + in[1]);
        script.calls = 0;
        script.time =
            1 << 20; /* twelve days after boot, too late for a float to see milliseconds */
        reply->values[0] = median_seconds(scripted_now, scripted_work, (int)in[0], (int)in[1]);
        reply->values[1] = script.calls;
    } else if (strcmp(request->text, "useful_gflops") == 0) {
        /* A heap block of the exact size, which a sanitizer can watch. */
        const size_t pixels = (size_t)in[0];
        uint32_t *counts = malloc(pixels * sizeof *counts);
        if (counts)
            reply->values[0] =
                useful_gflops(memcpy(counts, payload, pixels * sizeof *counts), pixels, in[1]);
        free(counts);
    } else {
        repeat_orbit((int)in[0]);
    }
}
