/* The step after calibration: from a row's probabilities to its class. */
#ifndef DADL_MODEL_DECISION_H
#define DADL_MODEL_DECISION_H

#include "model/model.h"

/* Zero gives each row its likeliest class. */
typedef struct {
    bool has_positive;
    size_t positive;  /* the class that is looked for */
    double threshold; /* if above 0, a row is positive from this probability on */
    bool balanced;    /* whether all classes' recalls count alike */
} dadl_decision;

/* Sets `priors` on a calibrated model: the mean probabilities of the target's rows or, if it has
 * none, of the first source's.  Reads no label. */
void dadl_fit_priors(dadl_context *cx, dadl_model *model, const dadl_problem *problem,
                     uint64_t seed);

/* Each row's class, from the model's scores and their probabilities.  An outlier, whose scores are
 * all 0, gets the first. */
size_t *dadl_classify(dadl_context *cx, const dadl_decision *decision, const dadl_model *model,
                      const gsl_matrix *scores, const gsl_matrix *probabilities);

/* The decision of a model of so many classes. */
void dadl_archive_decision(const dadl_archive *a, dadl_decision *decision, size_t classes);

#endif
