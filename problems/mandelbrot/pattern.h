/* Where the wrong pixels of a picture are, and which way they err. */
#ifndef MANDELBROT_PATTERN_H
#define MANDELBROT_PATTERN_H

#include "mandelbrot/verify.h"

struct pattern {
    /* How many of the wrong pixels... */
    size_t unwritten, partly_written; /* still hold the poison, or its last bytes */
    size_t near_poison;               /* hold the poison plus a count */
    size_t zero, not_a_count;         /* are 0; are 0 or 2^31 */
    size_t at_limit, past_limit,
        far_past_limit; /* are max_iter, above it, and more than a block above */
    size_t too_high,
        overflowed;         /* are above their bracket; and have an orbit that soon overflows */
    size_t like_corner;     /* have the count of the first pixel */
    size_t like_neighbours; /* have the count of the four beside them */

    int first_col, first_row, last_col, last_row; /* the box around them */
    uint32_t least_true;                          /* the lowest count that one should have */
    uint32_t most_excess, most_lack;              /* the furthest that one is from its bracket */

    /* Of the whole picture: */
    uint32_t highest;
    size_t past_written; /* the index after the last pixel that was written */
    bool rising;         /* no count is below the one on its left */
    bool uniform;        /* all have one count */
};

struct pattern find_pattern(const struct findings *findings);

#endif
