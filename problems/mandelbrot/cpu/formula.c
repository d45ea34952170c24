/* Adds the peak formula to the picture driver, and lets the judge try a fallback. */
#include "drivers/driver.h"
#include <stdlib.h>
#include <string.h>

double peak_gflops(int cores, int lanes, int flops_per_cycle, double ghz);

void fk_driver_call(const struct request *request, void *payload, struct reply *reply)
{
    (void)payload;
    const double *in = request->values;
    reply->values[0] = peak_gflops((int)in[0], (int)in[1], (int)in[2], in[3]);
}

#if defined(__x86_64__)
/* The table behind __builtin_cpu_supports, as GCC's and Clang's run-time libraries lay it out. */
extern struct {
    unsigned vendor, type, subtype, features;
} cpu_model __asm__("__cpu_model");

/* FLOPKIT_ISA hides wide vectors from fk_cpu_has(). This hides them from code that asks the
 * compiler instead, which is as right an answer. */
void fk_driver_open(const char *device, struct reply *reply)
{
    enum { FIRST_AVX_FEATURE = 9, FMA_FEATURE = 14 };
    (void)device;
    (void)reply;
    const char *defines = getenv("FLOPKIT_DEFINES");
    const unsigned fma = defines && strstr(defines, "WITH_FMA") ? 1u << FMA_FEATURE : 0;
    if (!fk_cpu_has(FK_ISA_AVX2))
        cpu_model.features &= ((1u << (FIRST_AVX_FEATURE + fk_cpu_has(FK_ISA_AVX))) - 1) | fma;
}
#endif
