/* Matrices of several shapes, made from the seed. */
#ifndef SPARSE_SHAPES_H
#define SPARSE_SHAPES_H

#include "sparse/case.h"

/* A case's `values`. The domain has all but the last four. */
enum shape {
    BANDED,
    FRACTIONS,
    GAPS,
    SHUFFLED,
    SHUFFLED_AND_LONG,
    BANDED_AND_LONG,
    ROUND_LENGTHS,
    SCRAMBLED,
    FROM_A_FILE
};

/* Writes all four inputs, for the case's sizes and shape. */
void fill_shape(fk_case *c);

#endif
