/* Class labels, numbered 0 .. classes - 1 in any order of rows.  A class may have no rows. */
#ifndef DADL_CORE_LABELS_H
#define DADL_CORE_LABELS_H

#include "core/matrix.h"

size_t *dadl_class_counts(dadl_context *cx, const size_t *y, size_t rows, size_t classes);
gsl_matrix *dadl_class_rows(dadl_context *cx, const gsl_matrix *x, const size_t *y, size_t label);

/* rows x classes, with one 1 a row. */
gsl_matrix *dadl_one_hot(dadl_context *cx, const size_t *y, size_t rows, size_t classes);

/* classes x columns; zero for a class with no rows. */
gsl_matrix *dadl_class_means(dadl_context *cx, const gsl_matrix *x, const size_t *y,
                             size_t classes);

/* The same with weights of rows, which may be NULL; and each class's total weight, as one row. */
gsl_matrix *dadl_weighted_class_means(dadl_context *cx, const gsl_matrix *x, const size_t *y,
                                      const double *weights, size_t classes);
gsl_matrix *dadl_class_weights(dadl_context *cx, const size_t *y, const double *weights,
                               size_t rows, size_t classes);

/* The column of each row's highest score; the first of equals. */
size_t *dadl_best(dadl_context *cx, const gsl_matrix *scores);

/* The positions of `values` from highest to lowest; equals stay in order. */
size_t *dadl_argsort(dadl_context *cx, const double *values, size_t count);

/* Labels as a matrix of one row, the form a model stores, and back.  The way back fails unless
 * every entry is a whole number below `classes`. */
gsl_matrix *dadl_labels_to_matrix(dadl_context *cx, const size_t *y, size_t rows);
size_t *dadl_labels_from_matrix(dadl_context *cx, const gsl_matrix *row, size_t classes);

/* Replaces each row of scores by softmax(scores / temperature). */
void dadl_softmax(gsl_matrix *scores, double temperature);

#endif
