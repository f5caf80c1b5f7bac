/* Judging methods without test labels: how labelled rows are held out, and then answered. */
#ifndef DADL_EVAL_FOLDS_H
#define DADL_EVAL_FOLDS_H

#include "data/groups.h"
#include "eval/metrics.h"

/* Fewer labelled rows than this measure nothing. */
enum { DADL_LEAST_LABELS = 6 };

typedef enum {
    DADL_NO_FOLDS,     /* one fit answers for all the target's rows, and nothing can be measured */
    DADL_TARGET_FOLDS, /* the target's labelled rows, each answered by a fit that saw it unlabelled
                        */
    DADL_SOURCE_FOLDS, /* each source in turn stands in for the target, without its labels */

    /* Reverse validation (Zhong et al., ECML PKDD 2010) holds out source rows, trains, labels the
     * target with the result, trains the same method back from that target to each source, and
     * answers the held-out rows.  That is no estimate of the target's accuracy: a method that swaps
     * two classes both ways does well. */
    DADL_REVERSE_FOLDS
} dadl_scheme;

/* They depend on no method, so all share them.  No group is on both sides of one. */
typedef struct {
    const dadl_problem *problem;
    dadl_criterion criterion;
    uint64_t seed;
    dadl_scheme scheme;
    size_t folds;
    bool by_class;  /* the target's labels look picked, so many of each class, and not drawn */
    size_t **dealt; /* for each domain, NULL or each labelled row's fold; `folds` if it has none */

    /* The judged rows, domain after domain. */
    size_t rows;
    const size_t *fold_of, *y;
    const double *values;
    dadl_grouping groups;
} dadl_folds;

/* Folds of the target, if it has enough labels; of the sources, if it has none and they are
 * several; or else none. */
dadl_folds dadl_plan_folds(dadl_context *cx, const dadl_problem *problem, dadl_criterion criterion,
                           uint64_t seed);

/* Fails if there are too few rows. */
dadl_folds dadl_plan_reverse(dadl_context *cx, const dadl_problem *problem,
                             dadl_criterion criterion, uint64_t seed);

/* "5-fold cross-validation on 40 labelled target rows". */
const char *dadl_folds_text(dadl_context *cx, const dadl_folds *cv);

typedef struct {
    dadl_model *model;     /* untrained, with its settings */
    const size_t *answers; /* a class for each judged row; NULL if it has none */
    const gsl_matrix *scores, *probabilities;
    bool constant;       /* whether each of its fits gave one answer to all its rows */
    bool late;           /* why it has none: its time ran out, */
    const char *skipped; /* or it cannot take the problem, or failed */
} dadl_candidate;

/* Gives a candidate its answers, in the first `folds` folds.  Unless the criterion rests on
 * probabilities, one temperature is fitted to the held-out scores, which saves most of the fits. */
void dadl_run_folds(dadl_context *cx, const dadl_folds *cv, size_t folds,
                    dadl_candidate *candidate);

/* Its answers beside the truth; and every metric of them, in a row for each source that was left
 * out, or else in one row.  The second fails if the criterion's metric is undefined in all. */
dadl_outcomes dadl_fold_outcomes(const dadl_folds *cv, const dadl_candidate *candidate);
gsl_matrix *dadl_measure_folds(dadl_context *cx, const dadl_folds *cv,
                               const dadl_candidate *candidate);

/* The values of a metric in such rows, less those that are NAN. */
double *dadl_defined(dadl_context *cx, const gsl_matrix *measured, dadl_metric metric,
                     size_t *count);

/* Seconds on a clock that only goes forward. */
double dadl_clock(void);

/* Runs body(own, argument) in a context that lasts as long as the present scope, and has no say in
 * messages or progress.  Returns NULL, or why it failed: "" if the deadline passed. */
const char *dadl_attempt(dadl_context *cx, double deadline, void (*body)(dadl_context *, void *),
                         void *argument);

/* Runs the candidates that are not skipped, in order, until `deadline`, reporting each as a stage.
 * The first may take two thirds of the time, and any other a quarter of what is left unless fewer
 * wait, so that no slow one starves the rest.  If none is late, the answers do not depend on the
 * clock. */
void dadl_cross_validate(dadl_context *cx, const dadl_folds *cv, dadl_candidate *candidates,
                         size_t count, double deadline);

#endif
