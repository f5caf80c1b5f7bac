/* Label shift: the classes look the same in the target, and only their shares differ.
 *
 *   p_c      the share of class c among the labelled rows
 *   P_c(x)   a classifier's calibrated probability of that class, learned from those rows
 *   q_c      its share in the target
 *
 * By Bayes's rule the target's probabilities are Q_c(x), proportional to P_c(x) q_c / p_c.  The
 * shares maximise the likelihood of the N unlabelled rows,
 *
 *     sum_i log sum_c P_c(x_i) q_c / p_c,
 *
 * which is concave in q.  Expectation-maximisation repeats q_c = mean_i Q_c(x_i).
 *
 * That is right only if P is calibrated, so the classifier's scores get a temperature, and then a
 * bias for each class that makes the mean of P equal to p, both from held-out rows.
 *
 * Departures: one more row, of the shares p, is counted in the mean, so that no estimate is zero.
 * Stated shares are taken as
 * they are.  Labelled target rows train the classifier, but say nothing of q, since they may have
 * been picked by class.
 *
 * Saerens, Latinne and Decaestecker, "Adjusting the outputs of a classifier to new a priori
 * probabilities: a simple procedure", Neural Computation, 2002.
 * Alexandari, Kundaje and Shrikumar, "Maximum likelihood with bias-corrected calibration is
 * hard-to-beat at label shift adaptation", ICML 2020. */
#include "adapt/priors.h"
#include "core/labels.h"
#include "core/progress.h"
#include "data/sample.h"
#include "learners/mapped.h"
#include "solvers/shares.h"

#include <string.h>

enum {
    FOLDS = 3,
    MOST_ROWS = 10000, /* held out, or unlabelled; a share's standard error is then 0.005 at most */
};

typedef struct {
    dadl_learner learner;
    dadl_calibration calibration; /* whose offsets end with the correction added */
} state;

static void archive(const dadl_archive *a, dadl_model *model)
{
    state *s = model->state;
    dadl_archive_learner(a, &s->learner, model->classes);
    dadl_archive_number(a, "sharpness", &s->calibration.slope);
    dadl_archive_shaped(a, "biases", &s->calibration.offsets, 1, model->classes);
}

static dadl_calibration calibration_of(dadl_context *cx, dadl_model *model, gsl_rng *rng,
                                       const dadl_domain *labelled, const gsl_matrix *priors)
{
    const dadl_domain some = dadl_thinned_domain(cx, rng, labelled, MOST_ROWS);
    const uint64_t seed = gsl_rng_get(rng);
    gsl_matrix *scores = dadl_zeros(cx, 0, model->classes);
    size_t *y = DADL_NEW(cx, size_t, some.x->size1);
    for (size_t fold = 0; fold < FOLDS; fold++) {
        dadl_advance(cx, "calibrating", fold, FOLDS);
        dadl_domain rest = some;
        const dadl_domain held =
            dadl_unweighted(cx, rng, dadl_hold_out(cx, dadl_rng(cx, seed), &rest, FOLDS, fold));
        const dadl_learner learner = dadl_fit_learner(cx, model, rng, rest);
        memcpy(y + scores->size1, held.y, held.x->size1 * sizeof *y);
        scores = dadl_stack(cx, scores, dadl_learner_scores(cx, &learner, model->classes, held.x));
    }
    return dadl_fit_calibration(cx, scores, y, NULL, priors);
}

static gsl_matrix *score(dadl_context *cx, const dadl_model *model, size_t domain,
                         const gsl_matrix *x)
{
    (void)domain;
    const state *s = model->state;
    return dadl_calibrated_logits(cx, s->calibration,
                                  dadl_learner_scores(cx, &s->learner, model->classes, x));
}

static void fit(dadl_context *cx, dadl_model *model, const dadl_problem *problem, gsl_rng *rng)
{
    const dadl_domain all = dadl_pool_all(cx, problem);
    gsl_matrix *before = dadl_class_weights(cx, all.y, all.weights, all.x->size1, problem->classes);
    dadl_scale(before, 1 / dadl_sum(before));
    state *s = model->state;
    s->calibration = calibration_of(cx, model, rng, &all, before);
    s->learner = dadl_fit_learner(cx, model, rng, all);
    model->holds_rows = dadl_learner_holds_rows(&s->learner);

    /* Without the labelled rows' priors, the scores are log-likelihood ratios. */
    gsl_matrix *offsets = dadl_difference(cx, s->calibration.offsets, dadl_log_shares(cx, before));
    s->calibration.offsets = offsets;
    if (problem->shares) {
        model->shares = dadl_matrix_of(cx, 1, problem->classes, problem->shares);
    } else {
        const gsl_matrix *x =
            dadl_sample_rows(cx, rng, dadl_target(problem)->unlabelled, MOST_ROWS);
        model->shares = dadl_likeliest_priors(cx, score(cx, model, problem->sources, x), before);
    }
    dadl_add(cx, offsets, 1, dadl_log_shares(cx, model->shares));
    dadl_rule_out_unseen(cx, model->shares, offsets);
}

static const dadl_parameter parameters[] = {DADL_CLASSIFIER_PARAMETER("logistic"), {0}};

const dadl_method dadl_method_label_shift = {
    .name = "label-shift",
    .summary = "estimates the target's class shares, and corrects a classifier by them",
    .citation = "Saerens, Latinne and Decaestecker, Neural Computation 2002",
    .needs = DADL_NEEDS_EQUAL_WIDTHS | DADL_USES_UNLABELLED | DADL_USES_SHARES |
             DADL_GIVES_PROBABILITIES | DADL_SHARES_SCALING | DADL_USES_WEIGHTS,
    .parameters = parameters,
    .preprocess_histograms = "sum,zscore",
    .preprocess_others = "zscore",
    .fit = fit,
    .score = score,
    .state_size = sizeof(state),
    .archive = archive,
};
