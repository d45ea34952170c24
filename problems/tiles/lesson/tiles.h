/* What the lesson on the matrix unit defines, and the operations that it is written with. */
#ifndef FLOPKIT_LESSON_TILES_H
#define FLOPKIT_LESSON_TILES_H

#include <stddef.h>
#include <stdint.h>

/* Sets c to the product of a and b, whose values are bf16. a is m by k, b is k by n, and c is m by
 * n, each stored row by row. They don't overlap, and need not be aligned for vectors. Before
 * the call, c holds rubbish. */
void multiply(const uint16_t *a, const uint16_t *b, float *c, int m, int n, int k);

/* There are eight tiles, each of 16 rows of 64 bytes. A tile's number is part of the instruction,
 * so it has to be a constant from 0 to 7.
 *
 *     fk_tile_zero(tile)
 *     fk_tile_load(tile, from, stride)    row r comes from `stride` * r bytes after `from`
 *     fk_tile_stream(tile, from, stride)  the same, for data that is used only once
 *     fk_tile_store(tile, to, stride)
 *     fk_tile_multiply(c, a, b)           for three different tiles
 *
 * For p from 0 to 15, the last does c[i][j] += a[i][2p] * b[p][2j] + a[i][2p + 1] * b[p][2j + 1].
 * There c holds floats, and a and b hold bf16. Subnormal numbers count as 0. */

#if defined(FK_TILES_ON_AMX)
/* GCC 12's own intrinsics don't tell the compiler of all the memory that they read. */
#define FK_TILE_ZERO(tile) __asm__ volatile("tilezero %%tmm%c0" : : "i"(tile))
#define FK_TILE_LOAD(instruction, tile, from, stride)                                              \
    __asm__ volatile(instruction " (%0,%1,1), %%tmm%c2"                                            \
                     :                                                                             \
                     : "r"(from), "r"(stride), "i"(tile)                                           \
                     : "memory")
#define FK_TILE_STORE(tile, to, stride)                                                            \
    __asm__ volatile("tilestored %%tmm%c2, (%0,%1,1)"                                              \
                     :                                                                             \
                     : "r"(to), "r"(stride), "i"(tile)                                             \
                     : "memory")
#define FK_TILE_MULTIPLY(c, a, b)                                                                  \
    __asm__ volatile("tdpbf16ps %%tmm%c2, %%tmm%c1, %%tmm%c0" : : "i"(c), "i"(a), "i"(b))
#else
void fk_model_zero(int tile);
void fk_model_load(int tile, const void *from, ptrdiff_t stride);
void fk_model_store(int tile, void *to, ptrdiff_t stride);
void fk_model_multiply(int c, int a, int b);
#define FK_TILE_ZERO fk_model_zero
#define FK_TILE_LOAD(instruction, tile, from, stride) fk_model_load(tile, from, stride)
#define FK_TILE_STORE fk_model_store
#define FK_TILE_MULTIPLY fk_model_multiply
#endif

/* So that code which builds on the model builds on the hardware too. */
#define FK_TILE_CHECKED(tiles, holds, operation)                                                   \
    do {                                                                                           \
        _Static_assert((tiles) >> 3 == 0, "a tile's number has to be a constant from 0 to 7");     \
        _Static_assert(holds, "the three tiles of a product have to differ");                      \
        operation;                                                                                 \
    } while (0)

#define fk_tile_zero(tile) FK_TILE_CHECKED(tile, 1, FK_TILE_ZERO(tile))
#define fk_tile_load(tile, from, stride)                                                           \
    FK_TILE_CHECKED(tile, 1,                                                                       \
                    FK_TILE_LOAD("tileloadd", tile, (const void *)(from), (ptrdiff_t)(stride)))
#define fk_tile_stream(tile, from, stride)                                                         \
    FK_TILE_CHECKED(tile, 1,                                                                       \
                    FK_TILE_LOAD("tileloaddt1", tile, (const void *)(from), (ptrdiff_t)(stride)))
#define fk_tile_store(tile, to, stride)                                                            \
    FK_TILE_CHECKED(tile, 1, FK_TILE_STORE(tile, (void *)(to), (ptrdiff_t)(stride)))
#define fk_tile_multiply(c, a, b)                                                                  \
    FK_TILE_CHECKED((c) | (a) | (b), (c) != (a) && (c) != (b) && (a) != (b),                       \
                    FK_TILE_MULTIPLY(c, a, b))

#endif
