/* Dense matrices of doubles, one sample or atom per row, owned by a context.
 *
 * A function that returns a matrix allocates it.  Either size may be zero.  Shapes that do not
 * fit are a failure, not an abort.  A vector is a matrix of one row. */
#ifndef DADL_CORE_MATRIX_H
#define DADL_CORE_MATRIX_H

#include "core/context.h"

#include <gsl/gsl_matrix_double.h>

#define DADL_AT(m, i, j) ((m)->data[(size_t)(i) * (m)->tda + (size_t)(j)])

static inline double *dadl_row(const gsl_matrix *m, size_t i)
{
    return m->data + i * m->tda;
}

/* Making and arranging */
gsl_matrix *dadl_zeros(dadl_context *cx, size_t rows, size_t columns);
gsl_matrix *dadl_identity(dadl_context *cx, size_t size);
gsl_matrix *dadl_matrix_of(dadl_context *cx, size_t rows, size_t columns, const double *values);
gsl_matrix *dadl_copy(dadl_context *cx, const gsl_matrix *a);
gsl_matrix *dadl_transpose(dadl_context *cx, const gsl_matrix *a);
gsl_matrix *dadl_pick_rows(dadl_context *cx, const gsl_matrix *a, const size_t *rows, size_t count);
gsl_matrix *dadl_stack(dadl_context *cx, const gsl_matrix *top, const gsl_matrix *bottom);
gsl_matrix *dadl_stack_all(dadl_context *cx, const gsl_matrix *const *parts, size_t count);
gsl_matrix *dadl_beside(dadl_context *cx, const gsl_matrix *left, const gsl_matrix *right);
void dadl_assign(dadl_context *cx, gsl_matrix *to, const gsl_matrix *from);
void dadl_require_shape(dadl_context *cx, const gsl_matrix *a, size_t rows, size_t columns);

/* Views share the memory of `a`. */
gsl_matrix *dadl_rows(dadl_context *cx, const gsl_matrix *a, size_t first, size_t count);
gsl_matrix *dadl_columns(dadl_context *cx, const gsl_matrix *a, size_t first, size_t count);

/* Products: A B, A B', A' B, A A', A' A, and C = alpha op(A) op(B) + beta C with `form` one of
 * "NN", "NT", "TN", "TT". */
gsl_matrix *dadl_mul(dadl_context *cx, const gsl_matrix *a, const gsl_matrix *b);
gsl_matrix *dadl_mul_nt(dadl_context *cx, const gsl_matrix *a, const gsl_matrix *b);
gsl_matrix *dadl_mul_tn(dadl_context *cx, const gsl_matrix *a, const gsl_matrix *b);
gsl_matrix *dadl_gram(dadl_context *cx, const gsl_matrix *a);
gsl_matrix *dadl_scatter(dadl_context *cx, const gsl_matrix *a);
void dadl_gemm(dadl_context *cx, const char *form, double alpha, const gsl_matrix *a,
               const gsl_matrix *b, double beta, gsl_matrix *c);

/* Arithmetic in place: A += alpha B; every row += alpha * row; A *= alpha; A += alpha I. */
void dadl_add(dadl_context *cx, gsl_matrix *a, double alpha, const gsl_matrix *b);
void dadl_add_row(dadl_context *cx, gsl_matrix *a, double alpha, const gsl_matrix *row);
void dadl_scale(gsl_matrix *a, double alpha);
void dadl_add_diagonal(gsl_matrix *a, double alpha);
void dadl_scale_rows(gsl_matrix *a, const double *factors);
void dadl_scale_columns(gsl_matrix *a, const double *factors);
void dadl_unit_rows(gsl_matrix *a); /* a zero row stays zero */

/* A - B. */
gsl_matrix *dadl_difference(dadl_context *cx, const gsl_matrix *a, const gsl_matrix *b);

/* Summaries.  dadl_inner() is trace(A'B) and dadl_norm2() the squared Frobenius norm. */
double dadl_dot(const double *a, const double *b, size_t count);
double dadl_inner(dadl_context *cx, const gsl_matrix *a, const gsl_matrix *b);
double dadl_norm2(const gsl_matrix *a);
double dadl_sum(const gsl_matrix *a);
double dadl_trace(const gsl_matrix *a);
bool dadl_is_finite(const gsl_matrix *a);
gsl_matrix *dadl_mean_row(dadl_context *cx, const gsl_matrix *a);
gsl_matrix *dadl_weighted_mean_row(dadl_context *cx, const gsl_matrix *a,
                                   const double *weights); /* which may be NULL */
gsl_matrix *dadl_centred(dadl_context *cx, const gsl_matrix *a);

/* |a_i - b_j|^2 for every pair of rows. */
gsl_matrix *dadl_distances2(dadl_context *cx, const gsl_matrix *a, const gsl_matrix *b);

#endif
