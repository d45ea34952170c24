/* Oclgrind's log, which quotes lines of a student's kernel. */
#include "fuzz.h"

#include "evidence/warps.h"

static void try_input(const char *bytes, size_t size)
{
    (void)size;
    const struct coalescing found = coalescing_in(bytes, ACCESS_READ);
    if (found.wanted_bytes > 0 && !(found.moved_bytes >= PIECE_BYTES))
        abort();
}
