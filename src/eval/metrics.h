/* How good some answers are, in percent.  There is at least one row, and classes are below
 * `classes`. */
#ifndef DADL_EVAL_METRICS_H
#define DADL_EVAL_METRICS_H

#include "core/matrix.h"

typedef struct {
    double accuracy;
    double balanced_accuracy; /* the mean recall of the classes that occur */
    double macro_f1;          /* the mean F1 of the classes that occur or are predicted */
} dadl_label_scores;

dadl_label_scores dadl_score_labels(dadl_context *cx, const size_t *truth, const size_t *predicted,
                                    size_t rows, size_t classes);

typedef struct {
    /* The distance from confidence to accuracy within ten equal ranges of confidence, averaged over
     * the rows (Naeini, Cooper and Hauskrecht, AAAI 2015). */
    double calibration_error;
    double confidence_gap; /* the distance from the mean confidence to the accuracy */
} dadl_confidence_scores;

/* A row's confidence is the probability that was given to its predicted class. */
dadl_confidence_scores dadl_score_confidence(const size_t *truth, const size_t *predicted,
                                             const double *confidence, size_t rows);

/* Of predicted numbers, in their own units. */
typedef struct {
    double rmse, mae;
    double bias; /* the mean of predicted less true */
    double r2;   /* 1 - squared error / that of the true values' mean; NaN if they are all alike */
} dadl_value_scores;

dadl_value_scores dadl_score_values(const double *truth, const double *predicted, size_t rows);

#endif
