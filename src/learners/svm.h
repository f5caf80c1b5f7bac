/* The linear support vector machine with which several baselines end. */
#ifndef DADL_LEARNERS_SVM_H
#define DADL_LEARNERS_SVM_H

#include "model/method.h"

/* The line that such a method puts in its table of parameters. */
#define DADL_COST_PARAMETER                                                                        \
    {                                                                                              \
        "cost", DADL_REAL, "auto", 1e-3, 1e3, NULL,                                                \
            "the SVM's penalty C, for rows of total variance 1; auto: by cross-validation on "     \
            "the labelled rows"                                                                    \
    }

/* Trains on labelled rows, and keeps the result in the model as `planes`. */
void dadl_svm_store(dadl_context *cx, dadl_model *model, gsl_rng *rng, const gsl_matrix *x,
                    const size_t *y);
gsl_matrix *dadl_svm_score(dadl_context *cx, const dadl_model *model, const gsl_matrix *x);

#endif
