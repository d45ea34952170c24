#include "evidence/disassembly.h"

#include "common/files.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* How far from a sample its arithmetic may be, in instructions. */
enum { REACH = 32, FMA_REACH = 12 };

struct disassembly disassembly_parse(const char *listing)
{
    const struct words lines = split(listing, '\n');
    struct disassembly code = {allocate(lines.count, sizeof *code.instructions), 0};
    const char *function = "", *place = "";
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i];
        char *rest;
        const uint64_t address = strtoull(line, &rest, 16);
        const bool in_order = !code.count || address > code.instructions[code.count - 1].address;
        if (rest != line && starts_with(rest, " <") && ends_with(rest, ">:")) {
            function = format("%.*s", (int)strlen(rest) - 4, rest + 2);
            place = "";
        } else if (rest != line && starts_with(rest, ":\t") && in_order) {
            code.instructions[code.count++] =
                (struct instruction){address, rest + 2, function, place, classify(rest + 2)};
        } else if ((line[0] == '/' ||
                    (starts_with(line, "inlined by /") && strstr(place, ".h:"))) &&
                   strchr(base_name(line), ':')) {
            const char *name = base_name(line), *remark = strstr(name, " (");
            place = remark ? format("%.*s", (int)(remark - name), name) : name;
        }
    }
    return code;
}

static int by_address(const void *address, const void *instruction)
{
    const uint64_t a = *(const uint64_t *)address;
    const uint64_t b = ((const struct instruction *)instruction)->address;
    return (a > b) - (a < b);
}

const struct instruction *instruction_at(const struct disassembly *code, uint64_t address)
{
    if (code->count == 0)
        return NULL;
    return bsearch(&address, code->instructions, code->count, sizeof *code->instructions,
                   by_address);
}

static const struct instruction *neighbour(const struct disassembly *code,
                                           const struct instruction *from, ptrdiff_t distance)
{
    const ptrdiff_t index = from - code->instructions + distance;
    const bool exists = index >= 0 && index < (ptrdiff_t)code->count;
    return exists && code->instructions[index].function == from->function ? from + distance : NULL;
}

uint64_t jump_target(const struct instruction *instruction)
{
    static const char *const jumps[] = {"j", "b.", "b\t", "cbz", "cbnz", "tbz", "tbnz", NULL};
    const char *end = strstr(instruction->text, " <");
    if (!end || !starts_with_any(instruction->text, jumps))
        return 0;
    while (end > instruction->text && isxdigit((unsigned char)end[-1]))
        end--;
    return strtoull(end, NULL, 16);
}

/* What runs before the first instruction of a loop is, nearly always, the loop's end. */
static const struct instruction *predecessor(const struct disassembly *code,
                                             const struct instruction *at)
{
    const struct instruction *later;
    for (int distance = 1; distance < 4 * REACH && (later = neighbour(code, at, distance));
         distance++)
        if (jump_target(later) == at->address)
            return later;
    return neighbour(code, at, -1);
}

/* A run of instructions, from `head` to `end`. It is empty if `head` is NULL. */
struct loop {
    const struct instruction *head, *end;
};

/* The innermost loop around an instruction, if that ends within `reach` instructions of it. A way
 * out of a loop may jump back too, and then goes further back than the loop's own jump. */
static struct loop loop_around(const struct disassembly *code, const struct instruction *inside,
                               int reach)
{
    struct loop loop = {0};
    const struct instruction *end;
    for (int distance = 0; distance < reach && (end = neighbour(code, inside, distance));
         distance++) {
        const struct instruction *head = instruction_at(code, jump_target(end));
        if (head && head <= inside && head->function == inside->function &&
            (!loop.head || head > loop.head))
            loop = (struct loop){head, end};
    }
    return loop;
}

bool loop_has_vectors(const struct disassembly *code, const struct instruction *inside)
{
    const struct loop loop = loop_around(code, inside, 16 * REACH);
    for (const struct instruction *at = loop.head; at && at <= loop.end; at++)
        if (at->arithmetic.unit == UNIT_VECTOR)
            return true;
    return false;
}

/* Scalar arithmetic of that kind, made as wide as any in the innermost loop around an instruction.
 */
static struct arithmetic widest_in_loop(const struct disassembly *code,
                                        const struct instruction *inside, struct arithmetic kind)
{
    const struct loop loop = loop_around(code, inside, 2 * REACH);
    for (const struct instruction *at = loop.head; at && at <= loop.end; at++) {
        if (at->arithmetic.unit == UNIT_X87)
            return at->arithmetic;
        if (at->arithmetic.format == FK_ELEMENT_DOUBLE)
            kind.format = FK_ELEMENT_DOUBLE;
    }
    return kind;
}

struct arithmetic credit_sample(const struct disassembly *code, const struct instruction *sampled)
{
    const struct instruction *at = sampled;
    struct arithmetic otherwise = sampled->arithmetic;
    for (int steps = 0; steps < REACH && (at = predecessor(code, at)); steps++) {
        struct arithmetic kind = at->arithmetic;
        /* Beside floating-point arithmetic, those only keep a count or an index in range. */
        otherwise = kind.chooses_integers && otherwise.unit == UNIT_NONE ? kind : otherwise;
        if (kind.unit == UNIT_NONE || kind.chooses_integers)
            continue;
        for (int distance = -FMA_REACH; distance <= FMA_REACH; distance++) {
            const struct instruction *near = neighbour(code, at, distance);
            kind.fma |= near && near->arithmetic.fma && near->arithmetic.bits == kind.bits;
            kind.needs_avx2 |= near && near->arithmetic.needs_avx2;
        }
        /* A promotion can sit beside the chain that the samples wait on, and never get one. */
        return kind.unit == UNIT_SCALAR ? widest_in_loop(code, at, kind) : kind;
    }
    return otherwise;
}
