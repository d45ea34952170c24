/* What the two files of the matrix product share. */
#ifndef PROBLEMS_MATMUL_PRODUCT_H
#define PROBLEMS_MATMUL_PRODUCT_H

#include "problem.h"

/* A case's dims. VALUES holds an `enum values`. Its reals[0] and reals[1] are the units of a and b:
 * powers of two, of which each value is a whole multiple. */
enum { M, N, K, CALLS, VALUES };

enum values {
    WHOLE,      /* small whole numbers */
    MANY_ZEROS, /* the same, but most are 0, and so are whole rows */
    ROUNDED,    /* any floats from -1 to 1. These alone have no unit, and are rounded in a sum */
    FINE_B,     /* fractions, with as many digits in b as an exact sum has room for */
    FINE_A,     /* the same in a */
};

struct product {
    const float *a, *b, *c;
    size_t m, n, k;
    float unit_a, unit_b;
};

static inline struct product product_of(const fk_case *c)
{
    return (struct product){c->input[0],        c->input[1],        c->output,
                            (size_t)c->dims[M], (size_t)c->dims[N], (size_t)c->dims[K],
                            (float)c->reals[0], (float)c->reals[1]};
}

/* The problem's `verify`. */
bool matmul_verify(fk_case *c);

#endif
