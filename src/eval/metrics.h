/* How good some answers are.  Every job and every experiment measures through this one table. */
#ifndef DADL_EVAL_METRICS_H
#define DADL_EVAL_METRICS_H

#include "eval/stats.h"
#include "model/decision.h"

typedef enum {
    DADL_ACCURACY,
    DADL_BALANCED_ACCURACY, /* the mean recall of the classes that occur */
    DADL_MACRO_F1,          /* the mean F1 of the classes that occur or are predicted */
    DADL_RECALL,            /* of the positive class, */
    DADL_SPECIFICITY,       /* and of all the others as one */

    /* Of the positive class against the rest; without one, the mean over the classes that occur. */
    DADL_AUC,
    DADL_AVERAGE_PRECISION,
    DADL_RECALL_AT_SPECIFICITY, /* the most that any threshold of that specificity gives */

    DADL_BRIER, /* of the positive class's probability; without one, summed over the classes */

    /* The distance from confidence to accuracy within ten equal ranges of confidence, averaged over
     * the rows (Naeini, Cooper and Hauskrecht, AAAI 2015); and the same for all rows as one. */
    DADL_CALIBRATION_ERROR,
    DADL_CONFIDENCE_GAP,

    DADL_RMSE,
    DADL_MAE,
    DADL_BIAS, /* the mean of predicted less true */
    DADL_R2,
    DADL_COVERAGE_OF_INTERVALS,
    DADL_WIDTH_OF_INTERVALS,
    DADL_METRICS
} dadl_metric;

/* What a metric is found from. */
enum {
    DADL_OF_CLASSES = 1U << 0U,
    DADL_OF_POSITIVE = 1U << 1U,
    DADL_OF_PROBABILITIES = 1U << 2U,
    DADL_OF_CONFIDENCES = 1U << 3U,
    DADL_OF_VALUES = 1U << 4U,
    DADL_OF_INTERVALS = 1U << 5U
};

typedef struct {
    const char *name, *title; /* for programs; for people */
    unsigned needs;
    int direction;      /* 1 if more is better, -1 if less is, and 0 if neither */
    bool percent;       /* a share, from 0 to 1, that people read in percent */
    double least, most; /* of its values */
} dadl_metric_info;

extern const dadl_metric_info dadl_metrics[DADL_METRICS];

/* How a job decides, and what it judges by.  Zero is the likeliest class, judged by accuracy. */
typedef struct {
    dadl_decision decision;
    dadl_metric metric;
    double specificity;
} dadl_criterion;

/* One or more rows' answers beside the truth.  Any list may be NULL. */
typedef struct {
    size_t rows, classes;
    dadl_criterion criterion;
    const size_t *truth, *predicted;
    const gsl_matrix *probabilities;                 /* rows x classes */
    const double *confidences;                       /* the probability of each predicted class */
    const double *values, *estimates, *lows, *highs; /* in regression */
    const size_t *groups; /* numbered below `rows`; the rows of one are not independent */
} dadl_outcomes;

/* Whether the outcomes have all that a metric needs. */
bool dadl_can_measure(const dadl_outcomes *outcomes, dadl_metric metric);

/* Every metric, by its number.  NAN is one that cannot be measured, or that these rows leave
 * undefined, as one class does the AUC.  `weights` is NULL, or says how often each row counts. */
double *dadl_measure(dadl_context *cx, const dadl_outcomes *outcomes, const double *weights);

/* The same, each with a 95 % interval for new rows or groups like these.  p is not set. */
dadl_interval *dadl_measure_with_intervals(dadl_context *cx, const dadl_outcomes *outcomes);

/* An interval cut to the values that a metric can take, or that a difference of two can. */
dadl_interval dadl_bounded(dadl_metric metric, dadl_interval interval);
dadl_interval dadl_bounded_gain(dadl_metric metric, dadl_interval interval);

/* Tukey's pseudo-values of a metric, for `parts` parts of the rows that keep groups whole.  Their
 * mean is the metric, and they spread as independent measurements of it would. */
double *dadl_pseudo_values(dadl_context *cx, const dadl_outcomes *outcomes, dadl_metric metric,
                           size_t parts);

enum { DADL_ROC_POINTS = 101, DADL_CALIBRATION_POINTS = 5 };

/* Of the positive class.  Without one, `recall` is the mean over the classes, and the others are of
 * the predicted class.  The recalls are NAN where the AUC is. */
typedef struct {
    double recall[DADL_ROC_POINTS]; /* at a false positive rate of 0, 0.01, ... 1 */

    /* For each fifth of the rows by probability: its mean, and how often the class was right. */
    double stated[DADL_CALIBRATION_POINTS], observed[DADL_CALIBRATION_POINTS];
} dadl_curves;

dadl_curves dadl_curves_of(dadl_context *cx, const dadl_outcomes *outcomes);

#endif
