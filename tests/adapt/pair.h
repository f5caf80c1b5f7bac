#ifndef DADL_TESTS_ADAPT_PAIR_H
#define DADL_TESTS_ADAPT_PAIR_H

#include "support/support.h"

/* Two classes of unit noise in six columns, the second `apart` along the first. */
static inline dadl_domain pair(dadl_context *cx, gsl_rng *rng, size_t first, size_t second,
                               double apart)
{
    gsl_matrix *x = dadl_gaussian(cx, rng, first + second, 6);
    size_t *y = DADL_NEW(cx, size_t, first + second);
    for (size_t i = first; i < first + second; i++) {
        y[i] = 1;
        DADL_AT(x, i, 0) += apart;
    }
    return (dadl_domain){x, y, dadl_zeros(cx, 0, 6)};
}

#endif
