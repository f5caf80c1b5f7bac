/* Linear support vector machines, one class against the rest. */
#ifndef DADL_SOLVERS_SVM_H
#define DADL_SOLVERS_SVM_H

#include "core/random.h"

/* Up to this many rows the solution is exact.  More are dealt at random into parts of at most
 * this size, whose solutions are averaged: time then grows linearly and memory not at all. */
enum { DADL_SVM_PART_ROWS = 2000 };

/* classes x (columns + 1): each class's weights and then its bias.  `cost` is the penalty C for
 * rows scaled to a total variance of 1, so the features' unit does not matter.  A class with no
 * rows gets the bias `absent`.  There must be a row. */
gsl_matrix *dadl_svm(dadl_context *cx, gsl_rng *rng, const gsl_matrix *x, const size_t *y,
                     size_t classes, double cost, double absent);

/* The cost, among 1/4, 1, 4, 16 and 64, that labels most rows rightly in stratified three-fold
 * cross-validation; the smallest of equals. */
double dadl_svm_choose_cost(dadl_context *cx, gsl_rng *rng, const gsl_matrix *x, const size_t *y,
                            size_t classes);

/* rows x classes decision values. */
gsl_matrix *dadl_svm_decide(dadl_context *cx, const gsl_matrix *planes, const gsl_matrix *x);

#endif
