/* The last step of a method that only maps or weights rows: a classifier that the user may change.
 *
 *   ridge     kernel ridge regression with an RBF kernel
 *   logistic  multinomial logistic regression at C = 1; its scores are logits
 *   svm       a linear support vector machine, at the method's `cost` if it has that parameter
 *   nearest   the nearest labelled row
 *   forest    a random forest of 100 trees; its scores are log-probabilities
 *
 * Weights count as repetitions of a row.  `svm` and `nearest` cannot take them directly, and are
 * given rows drawn in proportion to them. */
#ifndef DADL_LEARNERS_FINAL_H
#define DADL_LEARNERS_FINAL_H

#include "model/method.h"

/* A row for the method's table of parameters, with its authors' choice as the default. */
#define DADL_CLASSIFIER_PARAMETER(preset)                                                          \
    {                                                                                              \
        "classifier", DADL_CHOICE, preset, 0, 0, "ridge|logistic|svm|nearest|forest",              \
            "what learns from the rows once they are mapped or weighted"                           \
    }

/* Trains the chosen classifier on labelled rows, and keeps it in the model.  `weights` may be
 * NULL; their mean should be about 1. */
void dadl_final_fit(dadl_context *cx, dadl_model *model, gsl_rng *rng, const gsl_matrix *x,
                    const size_t *y, const double *weights);

/* Its scores of rows mapped in the same way. */
gsl_matrix *dadl_final_score(dadl_context *cx, const dadl_model *model, const gsl_matrix *x);

#endif
