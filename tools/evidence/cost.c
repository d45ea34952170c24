#include "evidence/cost.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>

enum { LONGEST_MNEMONIC = 32, TILE_BITS = 8192 };

/* In place of a format: the mnemonic's ending gives it on x86, and the first operand on arm64. */
#define AS_WRITTEN FK_ELEMENT_COUNT

/* All the arithmetic that the kit knows. An x86 name has no leading v and, if it is AS_WRITTEN,
 * neither its ending nor the digits before that: vfmadd231ps is fmadd. */
static const struct mnemonics {
    enum { X86, ARM } cpu;
    fk_element format;
    const char *names;
    int flops_each; /* for each value that one operand can hold */
    bool fma, matrix, chooses_integers;
} table[] = {
    {X86, AS_WRITTEN, "add sub mul div sqrt hadd hsub addsub", .flops_each = 1},
    {X86, AS_WRITTEN, "min max", .flops_each = 0},
    {X86, FK_ELEMENT_FLOAT, "pminsd pmaxsd pminud pmaxud", .chooses_integers = true},
    {X86, AS_WRITTEN, "dp", .flops_each = 2},
    {X86, AS_WRITTEN, "fmadd fmsub fnmadd fnmsub fmaddsub fmsubadd", 2, .fma = true},
    {X86, FK_ELEMENT_DOUBLE, "cvtss2sd cvtsd2ss cvtps2pd cvtpd2ps", .flops_each = 0},
    {X86, FK_ELEMENT_BF16, "dpbf16ps", 2, .fma = true},
    {X86, FK_ELEMENT_INT8, "pmaddubsw pdpbusd pdpbusds pdpbssd pdpbsud pdpbuud", .fma = true},
    {X86, FK_ELEMENT_BF16, "tdpbf16ps", 32, .fma = true, .matrix = true},
    {X86, FK_ELEMENT_HALF, "tdpfp16ps", 32, .fma = true, .matrix = true},
    {X86, FK_ELEMENT_INT8, "tdpbssd tdpbsud tdpbusd tdpbuud", .fma = true, .matrix = true},

    {ARM, AS_WRITTEN, "fadd faddp fsub fsubr fmul fmulx fnmul fdiv fdivr fsqrt fabd",
     .flops_each = 1},
    {ARM, AS_WRITTEN, "fmin fmax fminnm fmaxnm", .flops_each = 0},
    {ARM, AS_WRITTEN, "fmla fmls fnmla fnmls fmadd fmsub fnmadd fnmsub fmad fmsb fnmad fnmsb", 2,
     .fma = true},
    {ARM, FK_ELEMENT_FLOAT, "smin smax umin umax", .chooses_integers = true},
    {ARM, FK_ELEMENT_DOUBLE, "fcvt", .flops_each = 0},
    {ARM, FK_ELEMENT_HALF, "fmlal fmlal2 fmlsl fmlsl2 fmlalb fmlalt", 1, .fma = true},
    {ARM, FK_ELEMENT_BF16, "bfmlalb bfmlalt", 1, .fma = true},
    {ARM, FK_ELEMENT_BF16, "bfdot", 2, .fma = true},
    {ARM, FK_ELEMENT_BF16, "bfmmla", 4, .fma = true},
    {ARM, FK_ELEMENT_INT8, "sdot udot usdot sudot smmla ummla usmmla", .fma = true},
    /* The size of SME's tiles can't be told from here, so their FLOPs are not counted. */
    {ARM, AS_WRITTEN, "fmopa fmops", .fma = true, .matrix = true},
    {ARM, FK_ELEMENT_BF16, "bfmopa bfmops", .fma = true, .matrix = true},
    {ARM, FK_ELEMENT_INT8, "smopa umopa sumopa usmopa", .fma = true, .matrix = true},
};

/* On x86, `bare` is the name without its ending. */
static const struct mnemonics *row_of(bool arm, const char *name, const char *bare)
{
    for (const struct mnemonics *row = table; row < table + COUNT_OF(table); row++)
        if ((row->cpu == ARM) == arm &&
            has_word(row->names, row->format == AS_WRITTEN ? bare : name))
            return row;
    return NULL;
}

/* `letter` is d, s or h, for the format of an instruction that is AS_WRITTEN. `bits` is 0 for an
 * instruction on one value. */
static struct arithmetic arithmetic_of(const struct mnemonics *row, char letter, int bits)
{
    const fk_element format = row->format != AS_WRITTEN ? row->format
                              : letter == 'd'           ? FK_ELEMENT_DOUBLE
                              : letter == 'h'           ? FK_ELEMENT_HALF
                                                        : FK_ELEMENT_FLOAT;
    const int values = (row->matrix ? TILE_BITS : bits) / fk_element_describe(format)->bits;
    return (struct arithmetic){.unit = row->matrix ? UNIT_MATRIX
                                       : bits      ? UNIT_VECTOR
                                                   : UNIT_SCALAR,
                               .format = format,
                               .bits = row->matrix ? 0 : bits,
                               .flops = row->flops_each * (values ? values : 1),
                               .fma = row->fma,
                               .chooses_integers = row->chooses_integers};
}

/* That of this CPU, or else the least that SVE allows. */
static int sve_bits(void)
{
    const int setting = prctl(PR_SVE_GET_VL);
    return setting > 0 ? 8 * (setting & PR_SVE_VL_LEN_MASK) : 128;
}

/* The first operand looks like s1, d2 or h3 for one value, v0.4s for NEON, and z0.s for SVE. */
static struct arithmetic classify_arm(const char *mnemonic, const char *operands)
{
    const struct mnemonics *row = row_of(true, mnemonic, mnemonic);
    const size_t length = strcspn(operands, ",");
    if (!row || (equal(mnemonic, "fcvt") && !strchr(operands, 'd')))
        return (struct arithmetic){0};
    const bool sve = *operands == 'z', neon = *operands == 'v';
    const char *shape = operands + strcspn(operands, ".");
    const bool half_width = starts_with(shape, ".2s") || starts_with(shape, ".4h");
    struct arithmetic kind = arithmetic_of(row, operands[sve || neon ? length - 1 : 0],
                                           sve          ? sve_bits()
                                           : !neon      ? 0
                                           : half_width ? 64
                                                        : 128);
    kind.family = sve ? FAMILY_SVE : FAMILY_NEON;
    return kind;
}

static bool came_with_avx2(const char *mnemonic, int bits)
{
    static const char *const at_any_width[] = {
        "vpbroadcast", "vpmaskmov", "vpgather",     "vgather",     "vpsllv",         "vpsrlv",
        "vpsrav",      "vpblendd",  "vextracti128", "vinserti128", "vbroadcasti128", NULL};
    return starts_with_any(mnemonic, at_any_width) ||
           (starts_with(mnemonic, "vp") && bits == 256 &&
            !has_word("vptest vperm2f128 vpermilps vpermilpd", mnemonic));
}

static struct arithmetic classify_x86(const char *mnemonic, const char *operands)
{
    static const char *const x87[] = {"fadd",  "fsub",  "fmul",  "fdiv", "fsqrt",
                                      "fiadd", "fisub", "fimul", "fidiv"};
    for (size_t i = 0; i < COUNT_OF(x87); i++)
        if (starts_with(mnemonic, x87[i]))
            return (struct arithmetic){.unit = UNIT_X87, .flops = 1};

    const char *name = mnemonic + (*mnemonic == 'v');
    const char *ending = name + (strlen(name) > 2 ? strlen(name) - 2 : 0);
    const bool typed = has_word("ss sd sh ps pd ph", ending);
    char bare[LONGEST_MNEMONIC] = "?";
    if (typed) {
        memcpy(bare, name, (size_t)(ending - name));
        bare[strcspn(bare, "123")] = '\0';
    }
    const struct mnemonics *row = strstr(operands, "mm") ? row_of(false, name, bare) : NULL;
    const int bits = strstr(operands, "%zmm") ? 512 : strstr(operands, "%ymm") ? 256 : 128;
    struct arithmetic kind = {0};
    if (row) {
        const bool one_value =
            *ending == 's' && row->format != FK_ELEMENT_INT8 && !row->chooses_integers;
        kind = arithmetic_of(row, ending[1], one_value ? 0 : bits);
        kind.needs_avx = name != mnemonic || row->matrix;
        kind.flops -= equal(bare, "dp") ? bits / 128 : 0; /* n products take n - 1 additions */
    }
    kind.needs_avx2 = (kind.fma && kind.needs_avx) || came_with_avx2(mnemonic, bits) || bits == 512;
    return kind;
}

/* Copies an instruction's mnemonic, without the prefixes before it. Returns its operands. */
static const char *read_mnemonic(const char *instruction, char mnemonic[LONGEST_MNEMONIC])
{
    static const char prefixes[] =
        "rep repz repnz lock notrack bnd data16 addr32 cs ds {evex} {vex}";
    do {
        const size_t length = strcspn(instruction, " \t");
        snprintf(mnemonic, LONGEST_MNEMONIC, "%.*s", (int)length, instruction);
        instruction += length + strspn(instruction + length, " \t");
    } while (*mnemonic && has_word(prefixes, mnemonic));
    return instruction;
}

struct arithmetic classify(const char *instruction)
{
    char mnemonic[LONGEST_MNEMONIC];
    const char *operands = read_mnemonic(instruction, mnemonic);
    const bool arm = *operands && strchr("vzsdh", *operands); /* x86's registers start with % */
    return arm ? classify_arm(mnemonic, operands) : classify_x86(mnemonic, operands);
}

const char *arithmetic_name(struct arithmetic kind)
{
    static const char *const vectors[] = {"packed", "NEON", "SVE"};
    const char *type =
        kind.chooses_integers ? "integer min and max" : fk_element_describe(kind.format)->name;
    const char *fma = kind.fma ? " FMA" : "";
    switch (kind.unit) {
    case UNIT_MATRIX:
        return format("matrix unit %s", type);
    case UNIT_VECTOR:
        return format("%s %d-bit%s %s", vectors[kind.family], kind.bits, fma, type);
    case UNIT_SCALAR:
        return format("scalar%s%s %s", kind.family == FAMILY_X86 ? " SSE" : "", fma, type);
    default:
        return kind.unit == UNIT_X87 ? "x87" : "no floating point";
    }
}

static bool starts_with_one_of(const char *text, const char *prefixes)
{
    const struct words each = words_of(prefixes);
    for (size_t i = 0; i < each.count; i++)
        if (starts_with(text, each.items[i]))
            return true;
    return false;
}

/* Commas inside brackets part nothing. */
static struct words operands_of(const char *text)
{
    struct words operands = {0};
    int depth = 0;
    const char *start = text, *end = text + strcspn(text, "<");
    for (const char *at = text; at <= end && *text; at++) {
        depth += at < end && strchr("([{", *at) ? 1 : at < end && strchr(")]}", *at) ? -1 : 0;
        if (at == end || (*at == ',' && depth == 0)) {
            words_add(&operands, trimmed(format("%.*s", (int)(at - start), start)));
            start = at + 1;
        }
    }
    return operands;
}

static bool is_x86_memory(const char *operand)
{
    return (strchr(operand, '(') && !starts_with(operand, "%st(")) || strstr(operand, "s:") ||
           starts_with(operand, "0x");
}

/* %xmm3, %ymm3 and %zmm3 are one register. NULL for any operand that holds no floating-point value.
 */
static const char *x86_place(const char *operand)
{
    const char *bare = split(operand, '{').items[0];
    return is_x86_memory(bare) ? bare : *bare == '%' ? strstr(bare, "mm") : NULL;
}

static void add_x86_memory(struct cost *cost, const char *stem, struct words operands)
{
    const bool only_writes = starts_with_one_of(
        stem, "mov set extract pextr fst fist fnst stos scatter pscatter compress pcompress pmov "
              "maskmov pmaskmov cvtps2ph stmxcsr kmov xsave fxsave pop");
    const bool only_reads =
        (starts_with(stem, "cmp") && !starts_with(stem, "cmpxchg")) ||
        has_word("bt btl btq btw", stem) ||
        starts_with_one_of(stem, "test f jmp call push mul imul div idiv ldmxcsr xrstor");
    const bool branches = starts_with_one_of(stem, "j call loop");
    for (size_t i = 0; i < operands.count; i++) {
        const char *operand = operands.items[i];
        if (!is_x86_memory(operand) || (branches && *operand != '*'))
            continue;
        const bool last = i + 1 == operands.count;
        cost->store |= last && (only_writes || !only_reads);
        cost->load |= !(last && only_writes);
        cost->on_stack |= strstr(operand, "%rsp") != NULL;
        cost->by_frame |= strstr(operand, "(%rbp") != NULL;
    }
    const bool pushes = starts_with_one_of(stem, "push call");
    const bool pops = starts_with_one_of(stem, "ret leave") || has_word("pop popq popf", stem);
    cost->store |= pushes;
    cost->load |= pops;
    cost->on_stack |= pushes || pops;
}

static struct cost x86_cost(const char *mnemonic, const char *text, struct arithmetic kind)
{
    const struct words operands = operands_of(split(text, '#').items[0]);
    const char *stem = mnemonic + (*mnemonic == 'v');
    struct cost cost = {.is_vector = strstr(text, "mm") != NULL};
    cost.compares = cost.is_vector && starts_with_one_of(stem, "cmp comis ucomis");
    if (!(starts_with(stem, "lea") && !starts_with(stem, "leave")) &&
        !starts_with_one_of(stem, "nop prefetch"))
        add_x86_memory(&cost, has_word("popcnt", stem) ? "count" : stem, operands);
    if (!cost.is_vector || operands.count < 2)
        return cost;
    /* SSE's arithmetic and every FMA read their last operand too, and so does a masked write. */
    const char *last = operands.items[operands.count - 1];
    const bool updates = (kind.flops && stem == mnemonic) || kind.fma || ends_with(last, "}") ||
                         (cost.compares && (stem == mnemonic || !starts_with(stem, "cmp")));
    cost.target = cost.compares ? NULL : x86_place(last);
    for (size_t i = 0; i + !updates < operands.count; i++)
        if (x86_place(operands.items[i]))
            words_add(&cost.sources, x86_place(operands.items[i]));
    return cost;
}

/* z3.s, v3.4s, q3, d3 and s3 are one register. */
static const char *arm_place(const char *operand)
{
    if (*operand == '[')
        return operand;
    operand += *operand == '{';
    const bool is_register =
        *operand && strchr("zvqdsh", *operand) && isdigit((unsigned char)operand[1]);
    return is_register ? format("%.*s", (int)strspn(operand + 1, "0123456789"), operand + 1) : NULL;
}

static struct cost arm_cost(const char *mnemonic, const char *text, struct arithmetic kind)
{
    const struct words operands = operands_of(split(text, '/').items[0]);
    const char *first = operands.count ? operands.items[0] : "";
    struct cost cost = {.load = starts_with(mnemonic, "ld"),
                        .store = starts_with(mnemonic, "st"),
                        .on_stack = strstr(text, "[sp") != NULL,
                        .by_frame = strstr(text, "[x29") != NULL,
                        .is_vector = arm_place(first) != NULL,
                        .compares = starts_with_one_of(mnemonic, "fcm fac fccmp")};
    if (!cost.is_vector)
        return cost;
    const size_t target = cost.store ? operands.count - 1 : 0;
    cost.target = cost.compares ? NULL : arm_place(operands.items[target]);
    for (size_t i = 0; i < operands.count; i++)
        if ((i != target || (kind.fma && kind.unit != UNIT_SCALAR) ||
             has_word("fcmp fcmpe", mnemonic)) &&
            arm_place(operands.items[i]))
            words_add(&cost.sources, arm_place(operands.items[i]));
    return cost;
}

struct cost cost_of(const char *instruction, bool arm)
{
    char mnemonic[LONGEST_MNEMONIC];
    const char *operands = read_mnemonic(instruction, mnemonic);
    const struct arithmetic kind = classify(instruction);
    struct cost cost = (arm ? arm_cost : x86_cost)(mnemonic, operands, kind);
    cost.arithmetic = kind;
    cost.flops = kind.flops;
    cost.repeats = !arm && starts_with(instruction, "rep");
    return cost;
}

bool runs_on(const char *instruction, const char *isa, bool with_fma)
{
    char mnemonic[LONGEST_MNEMONIC];
    const char *operands = read_mnemonic(instruction, mnemonic);
    if (mnemonic[0] != 'v' || has_word("verr verw", mnemonic))
        return true;
    if (equal(isa, "sse2") || strstr(operands, "%zmm") || strstr(operands, "%k"))
        return false;
    const bool from_register = starts_with(mnemonic, "vbroadcast") && !strchr(operands, '(');
    return equal(isa, "avx2") ||
           !(from_register || came_with_avx2(mnemonic, strstr(operands, "%ymm") ? 256 : 128) ||
             (!with_fma && classify(instruction).fma));
}
