/* The Mandelbrot loop, with room for a mistake in each of its parts. */
#ifndef MANDELBROT_MODEL_H
#define MANDELBROT_MODEL_H

#include <flopkit/scene.h>

/* Those before GROUP decide a pixel's orbit. */
enum part { PLACE, LANES, POINT, STEP, TEST, GROUP, ROUNDING, OFFSET, INSIDE, STORE, PART_COUNT };

/* The ways in which each part can go wrong. 0 is the right way. */
enum { TRANSPOSED = 1, SWAPPED, FLIPPED, DESCENDING };
enum { REVERSED = 1, ALL_THE_FIRST, NOT_SCALED, NOT_ADVANCED };
enum { SHIFT_X = 1, SHIFT_Y, SHIFT_BOTH, WHOLE_NUMBERS, NO_X0, NO_Y0, X0_FOR_Y0, SPAN };
enum {
    NEW_X = 1,
    NEW_Y,
    NO_TWO,
    TWO_TIMES_CY,
    PLUS_YY,
    FMSUB,
    FMSUB_INNER,
    NEGATED,
    MINUS_CX,
    MINUS_XY,
    NO_CY,
    CX_FOR_CY,
    CS_SWAPPED,
    X_PLUS_Y
};
enum { STRICT = 1, RADIUS, SQUARE, DIFFERENCE, REAL_ONLY };
enum { ANY_LANE_ENDS = 1, UNMASKED, FIRST_VECTOR_ENDS, LAST_VECTOR_ENDS, ANY_VECTOR_ENDS };
enum { DOWN = 1, UP, LAST_STEP_LOST };
enum { ADDED = 1 };
enum { ZERO_INSIDE = 1, BELOW_LIMIT, ABOVE_LIMIT };
enum { NEGATIVE = 1, FLOAT_BITS };

struct flaw {
    int way;
    double amount; /* a shift, a squared radius, an offset, a block of steps, or the lanes of a
                      vector */
    int vectors;   /* of a group */
    bool stacked;  /* those are from one row each, and not side by side */
};

struct model {
    struct flaw flaws[PART_COUNT];
    uint32_t
        *known; /* one more than each pixel's escape time, or 0 until it is needed; may be NULL */
};

/* Without `known`, the pixel may lie outside the picture. The time may pass max_iter by a little.
 */
int64_t model_escape_time(const struct model *model, const fk_scene *scene, int col, int row);

enum fit { FITS, DIFFERS, UNKNOWN };

/* Whether code like that could give the pixel this count. It is unknown at the end of a row, where
 * the lanes past the edge may hold anything. */
enum fit model_fit(const struct model *model, const fk_scene *scene, size_t pixel, uint32_t count);

#endif
