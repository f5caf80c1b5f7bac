/* The inner loops that the sparse coders share, written so that the compiler vectorises them. */
#ifndef DADL_SOLVERS_VECTOR_H
#define DADL_SOLVERS_VECTOR_H

#include "core/matrix.h"
#include "core/simd.h"

#include <gsl/gsl_cblas.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

/* Values this close, as a share of their size, are a tie, which position then breaks. */
#define DADL_TIE 1e-9

/* An atom depends on others when less than this share of its squared length lies outside them. */
#define DADL_DEPENDENT 1e-11

/* How many signals a thread takes at a time: a quarter of them, within bounds.  BLAS repacks the
 * atoms for every block, so small blocks are slow. */
static inline size_t dadl_signals_per_block(size_t signals)
{
    return DADL_MIN(DADL_MAX((signals + 3) / 4, 128), 640);
}

/* The sum of the entries' magnitudes. */
static inline double dadl_norm1(const gsl_matrix *a)
{
    double sum = 0;
    for (size_t i = 0; i < a->size1; i++) {
        sum += cblas_dasum((int)a->size2, dadl_row(a, i), 1);
    }
    return sum;
}

/* One over the length of each atom, from their Gram matrix; 0 for a zero atom. */
static inline double *dadl_inverse_lengths(dadl_context *cx, const gsl_matrix *gram)
{
    double *scales = DADL_NEW(cx, double, gram->size1);
    for (size_t j = 0; j < gram->size1; j++) {
        scales[j] = DADL_AT(gram, j, j) > 0 ? 1 / sqrt(DADL_AT(gram, j, j)) : 0;
    }
    return scales;
}

/* A length rounded up to whole vectors.  Loops over such lengths need no remainder. */
DADL_INLINE size_t dadl_padded(size_t n)
{
    return (n + DADL_LANES - 1) & ~(size_t)(DADL_LANES - 1);
}

/* A zero matrix whose rows are aligned and may be used to their padded length.  The stride is an
 * odd number of cache lines, so that a column spreads over the cache. */
static inline gsl_matrix *dadl_padded_zeros(dadl_context *cx, size_t rows, size_t columns)
{
    return dadl_columns(cx, dadl_zeros(cx, rows, dadl_padded(columns) | DADL_LANES), 0, columns);
}

/* y -= alpha x, from the vector that holds position `first` to the padded length. */
DADL_INLINE void dadl_subtract(double *y, double alpha, const double *x, size_t first, size_t n)
{
    for (size_t v = first - first % DADL_LANES; v < n; v += DADL_LANES) {
#pragma omp simd
        for (size_t j = 0; j < DADL_LANES; j++) {
            y[v + j] -= alpha * x[v + j];
        }
    }
}

/* Likewise y *= alpha. */
DADL_INLINE void dadl_multiply(double *y, double alpha, size_t first, size_t n)
{
    for (size_t v = first - first % DADL_LANES; v < n; v += DADL_LANES) {
#pragma omp simd
        for (size_t j = 0; j < DADL_LANES; j++) {
            y[v + j] *= alpha;
        }
    }
}

/* Likewise y -= sum_i weights[i] rows[i].  Four rows a pass save loads and stores of y. */
DADL_INLINE void dadl_subtract_rows(double *y, const double *weights, const double *const *rows,
                                    size_t count, size_t first, size_t n)
{
    size_t i = 0;
    for (; i + 4 <= count; i += 4) {
        const double w[] = {weights[i], weights[i + 1], weights[i + 2], weights[i + 3]};
        const double *x[] = {rows[i], rows[i + 1], rows[i + 2], rows[i + 3]};
        for (size_t v = first - first % DADL_LANES; v < n; v += DADL_LANES) {
#pragma omp simd
            for (size_t j = 0; j < DADL_LANES; j++) {
                y[v + j] -= (w[0] * x[0][v + j] + w[1] * x[1][v + j]) +
                            (w[2] * x[2][v + j] + w[3] * x[3][v + j]);
            }
        }
    }
    for (; i < count; i++) {
        dadl_subtract(y, weights[i], rows[i], first, n);
    }
}

/* The largest magnitude; NaN is passed over. */
DADL_INLINE double dadl_peak(const double *x, size_t n)
{
    enum { WIDE = 2 * DADL_LANES };
    double most[WIDE] = {0};
    size_t v = 0;
    for (; v + WIDE <= n; v += WIDE) {
#pragma omp simd
        for (size_t j = 0; j < WIDE; j++) {
            most[j] = DADL_MAX(fabs(x[v + j]), most[j]);
        }
    }
    double peak = 0;
    for (; v < n; v++) {
        peak = DADL_MAX(fabs(x[v]), peak);
    }
    for (size_t j = 0; j < WIDE; j++) {
        peak = DADL_MAX(most[j], peak);
    }
    return peak;
}

/* The first position whose magnitude ties with `peak`; n if there is none. */
DADL_INLINE size_t dadl_first_at(const double *x, size_t n, double peak)
{
    enum { WIDE = 4 * DADL_LANES };
    const double level = (1 - DADL_TIE) * peak;
    size_t first = 0;
    for (; first + WIDE <= n; first += WIDE) {
        uint64_t found = 0;
#pragma GCC unroll 1
        for (size_t j = 0; j < WIDE; j++) {
            found |= fabs(x[first + j]) >= level;
        }
        if (found) {
            break;
        }
    }
    while (first < n && !(fabs(x[first]) >= level)) {
        first++;
    }
    return first;
}

#endif
