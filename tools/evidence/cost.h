/* What one instruction does, from objdump's text for x86-64 or arm64. */
#ifndef EVIDENCE_COST_H
#define EVIDENCE_COST_H

#include "common/text.h"

#include <flopkit/isa.h>

enum unit { UNIT_NONE, UNIT_X87, UNIT_SCALAR, UNIT_VECTOR, UNIT_MATRIX };

struct arithmetic {
    enum unit unit;
    fk_element format; /* of the values that it takes; x87 has none */
    enum { FAMILY_X86, FAMILY_NEON, FAMILY_SVE } family;
    int bits; /* the width of a vector */
    /* Two for each lane of an FMA, and one for each lane of an addition, subtraction,
     * multiplication, division or square root. Lanes that a mask turns off count too, and so do the
     * unused rows of a tile. Integers have none. */
    int flops;
    bool fma;
    bool chooses_integers; /* a minimum or maximum of 32-bit integers, which can order floats too */
    bool needs_avx;        /* even for one value, if it is encoded that way */
    bool needs_avx2;       /* or FMA, or AVX-512. This is set for all other instructions too */
};

struct arithmetic classify(const char *instruction);
/* Whether an x86 CPU with nothing wider than `isa`, which is sse2, avx or avx2, can run it. */
bool runs_on(const char *instruction, const char *isa, bool with_fma);
/* "packed 256-bit FMA float" and the like. */
const char *arithmetic_name(struct arithmetic arithmetic);

struct cost {
    struct arithmetic arithmetic;
    int flops; /* those of its arithmetic */
    bool load, store;
    bool on_stack;        /* its memory operand goes by the stack pointer */
    bool by_frame;        /* or by the frame pointer, which may be in use for something else */
    bool is_vector;       /* it uses a floating-point or vector register */
    bool compares;        /* floating-point values */
    bool repeats;         /* it has a `rep` prefix */
    const char *target;   /* the register or place in memory that gets its result; or NULL */
    struct words sources; /* those that the result depends on */
};

struct cost cost_of(const char *instruction, bool arm);

#endif
