/* What the tests of the sparse coders and kernels share. */
#ifndef DADL_TESTS_SPARSE_H
#define DADL_TESTS_SPARSE_H

#include "support/support.h"

/* Rows with `count` entries each of either sign, between 1 and 2 in magnitude. */
gsl_matrix *sparse_rows(dadl_context *cx, gsl_rng *rng, size_t rows, size_t columns, size_t count);

size_t nonzeros(const gsl_matrix *a);

/* Asserts that compute(cx, x) is the same on one thread and on three. */
void assert_same_on_any_threads(dadl_context *cx,
                                gsl_matrix *(*compute)(dadl_context *, const gsl_matrix *),
                                const gsl_matrix *x);

#endif
