/* The classifiers with which methods end, behind one struct.
 *
 *   ridge     kernel ridge regression
 *   logistic  multinomial logistic regression; its scores are logits
 *   svm       a support vector machine for each pair of classes, linear or with an RBF kernel
 *   nearest   the nearest labelled row
 *   forest    a random forest; its scores are the logarithms of its votes
 *
 * In regression they are linear ridge regression, partial least squares and the forest, and the one
 * score is the predicted value.
 *
 * Weights count as repetitions of a row.  `svm` and `nearest` cannot take them directly, and are
 * given rows drawn in proportion to them. */
#ifndef DADL_LEARNERS_LEARNER_H
#define DADL_LEARNERS_LEARNER_H

#include "features/map.h"
#include "learners/nearest.h"
#include "solvers/forest.h"
#include "solvers/svm.h"

/* Rows for a method's table of parameters.  The default classifier is its authors' choice. */
#define DADL_CLASSIFIER_PARAMETER(preset)                                                          \
    {                                                                                              \
        "classifier", DADL_CHOICE, preset, 0, 0, "ridge|logistic|svm|nearest|forest",              \
            "what learns from the rows once they are mapped or weighted"                           \
    }
#define DADL_REGRESSOR_PARAMETER(preset)                                                           \
    {                                                                                              \
        "regressor", DADL_CHOICE, preset, 0, 0, "ridge|pls|forest",                                \
            "what learns from the rows once they are mapped or weighted"                           \
    }
#define DADL_COST_PARAMETER                                                                        \
    {                                                                                              \
        "cost", DADL_REAL, "auto", 1e-3, 1e3, NULL,                                                \
            "the SVM's penalty C, for rows of total variance 1; auto: by cross-validation on "     \
            "the labelled rows"                                                                    \
    }

/* The most rows that a tree draws unless told otherwise.  A tree can need 48 bytes a row, so this
 * keeps 100 trees under 250 MB. */
enum { DADL_FOREST_DRAWS = 50000 };

/* One of these is filled. */
typedef struct {
    dadl_map ridge;
    const gsl_matrix *coefficients; /* of solvers/logistic.h, or of linear.h */
    const gsl_matrix *planes;       /* of a linear SVM */
    dadl_kernel_svm svm;            /* with the RBF kernel's `gamma` */
    double gamma;
    dadl_gallery nearest;
    const gsl_matrix *trees;

    const gsl_matrix *class_counts; /* NULL, or those of its training rows */
} dadl_learner;

/* The one that the model's parameter `classifier` or `regressor` names, or without one `nearest`,
 * at its usual settings.  The mean of the weights should be about 1. */
dadl_learner dadl_fit_learner(dadl_context *cx, dadl_model *model, gsl_rng *rng,
                              dadl_domain training);

/* At the model's `cost` if it has that parameter, which is decided here. */
dadl_learner dadl_fit_linear_svm(dadl_context *cx, dadl_model *model, gsl_rng *rng,
                                 dadl_domain training);
dadl_learner dadl_fit_forest(dadl_context *cx, gsl_rng *rng, dadl_domain training, size_t classes,
                             dadl_forest_options options);

/* The rows may be sparse. */
dadl_learner dadl_fit_logistic(dadl_context *cx, dadl_domain training, size_t classes, double cost);

gsl_matrix *dadl_learner_scores(dadl_context *cx, const dadl_learner *learner, size_t classes,
                                const gsl_matrix *x);
void dadl_archive_learner(const dadl_archive *a, dadl_learner *learner, size_t classes);

/* Whether training rows can be read from it. */
bool dadl_learner_holds_rows(const dadl_learner *learner);

#endif
