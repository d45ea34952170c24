#include <flopkit/isa.h>
#include <stdlib.h>
#include <string.h>

static const fk_isa_info sets[FK_ISA_COUNT] = {
    [FK_ISA_SCALAR] = {"scalar", 1, false, ""},
    [FK_ISA_SSE2] = {"sse2", 4, false, ""},
    [FK_ISA_AVX] = {"avx", 8, false, "-mavx"},
    [FK_ISA_AVX2] = {"avx2", 8, true, "-mavx2 -mfma -mf16c"},
    [FK_ISA_AVX512] = {"avx512", 16, true,
                       "-mavx512f -mavx512dq -mavx512vl -mavx512bw -mfma -mf16c"},
    [FK_ISA_NEON] = {"neon", 4, true, ""},
};

const fk_isa_info *fk_isa_describe(fk_isa isa)
{
    return &sets[isa];
}

#if defined(__x86_64__)
static fk_isa widest_in_hardware(void)
{
    if (!__builtin_cpu_supports("avx"))
        return FK_ISA_SSE2;
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma"))
        return FK_ISA_AVX;
    if (!__builtin_cpu_supports("avx512f") || !__builtin_cpu_supports("avx512dq") ||
        !__builtin_cpu_supports("avx512vl") || !__builtin_cpu_supports("avx512bw"))
        return FK_ISA_AVX2;
    return FK_ISA_AVX512;
}
#elif defined(__aarch64__)
static fk_isa widest_in_hardware(void)
{
    return FK_ISA_NEON;
}
#else
#error "Flopkit runs on x86-64 and arm64"
#endif

fk_isa fk_cpu_isa(void)
{
    const fk_isa widest = widest_in_hardware();
    const char *cap = getenv("FLOPKIT_ISA");
    for (fk_isa isa = FK_ISA_SSE2; cap && widest != FK_ISA_NEON && isa < widest; isa++)
        if (strcmp(cap, sets[isa].name) == 0)
            return isa;
    return widest;
}

bool fk_cpu_has(fk_isa isa)
{
    const fk_isa widest = fk_cpu_isa();
    return isa == FK_ISA_SCALAR || isa == widest || (widest != FK_ISA_NEON && isa < widest);
}
