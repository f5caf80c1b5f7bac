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
 * The temperature and the biases are fitted in turn and not jointly.  Stated shares are taken as
 * they are.  Labelled target rows train the classifier, but say nothing of q, since they may have
 * been picked by class.
 *
 * Saerens, Latinne and Decaestecker, "Adjusting the outputs of a classifier to new a priori
 * probabilities: a simple procedure", Neural Computation, 2002.
 * Alexandari, Kundaje and Shrikumar, "Maximum likelihood with bias-corrected calibration is
 * hard-to-beat at label shift adaptation", ICML 2020. */
#include "core/labels.h"
#include "core/progress.h"
#include "data/sample.h"
#include "learners/mapped.h"
#include "model/calibration.h"

#include <math.h>
#include <string.h>

enum {
    FOLDS = 3,
    MOST_ROWS = 10000, /* held out, or unlabelled; a share's standard error is then 0.005 at most */
    MOST_ROUNDS = 1000,
};
static const double SETTLED = 1e-6; /* the change of a share in a round, at which rounds end */

/* The scores are the learner's, times the sharpness, plus the biases. */
typedef struct {
    dadl_learner learner;
    double sharpness; /* one over the temperature */
    const gsl_matrix *biases;
} state;

static void archive(const dadl_archive *a, dadl_model *model)
{
    state *s = model->state;
    dadl_archive_learner(a, &s->learner, model->classes);
    dadl_archive_number(a, "sharpness", &s->sharpness);
    dadl_archive_shaped(a, "biases", &s->biases, 1, model->classes);
}

/* The mean of the rows of P, each reweighted by `odds` and brought back to sum 1, and of `extra`
 * as one more row. */
static gsl_matrix *mean_posterior(dadl_context *cx, const gsl_matrix *p, const gsl_matrix *odds,
                                  const gsl_matrix *extra)
{
    gsl_matrix *inverse_sums = dadl_mul_nt(cx, odds, p);
    for (size_t i = 0; i < p->size1; i++) {
        inverse_sums->data[i] = inverse_sums->data[i] > 0 ? 1 / inverse_sums->data[i] : 0;
    }
    gsl_matrix *mean = dadl_mul(cx, inverse_sums, p);
    dadl_scale_columns(mean, odds->data);
    dadl_add(cx, mean, 1, extra);
    dadl_scale(mean, 1 / (double)(p->size1 + 1));
    return mean;
}

/* Odds to multiply P by.  To match, they make its mean equal `shares`.  Otherwise they make that
 * mean equal odds times `shares`, which is the fixed point of expectation-maximisation. */
static gsl_matrix *fit_odds(dadl_context *cx, const gsl_matrix *p, const gsl_matrix *shares,
                            bool match)
{
    gsl_matrix *odds = dadl_copy(cx, shares);
    gsl_matrix_set_all(odds, 1);
    double change = 1;
    for (size_t round = 0; round < MOST_ROUNDS && change > SETTLED; round++) {
        const dadl_mark mark = dadl_enter(cx);
        const double *mean = mean_posterior(cx, p, odds, shares)->data;
        change = 0;
        for (size_t c = 0; c < odds->size2; c++) {
            const double share = shares->data[c];
            if (share > 0) {
                change = fmax(change, fabs(mean[c] - share * (match ? 1 : odds->data[c])));
                odds->data[c] = match ? odds->data[c] * share / mean[c] : mean[c] / share;
            }
        }
        dadl_leave(cx, mark);
    }
    return odds;
}

static gsl_matrix *shares_of(dadl_context *cx, const dadl_domain *d, size_t rows, size_t classes)
{
    gsl_matrix *shares = dadl_zeros(cx, 1, classes);
    double total = 0;
    for (size_t i = 0; i < rows; i++) {
        shares->data[d->y[i]] += d->weights ? d->weights[i] : 1;
        total += d->weights ? d->weights[i] : 1;
    }
    dadl_scale(shares, total > 0 ? 1 / total : 0);
    return shares;
}

/* Sets the sharpness, and the biases to the logarithms of the odds. */
static void calibrate(dadl_context *cx, dadl_model *model, gsl_rng *rng,
                      const dadl_domain *labelled)
{
    const size_t classes = model->classes;
    const dadl_domain some = dadl_thinned_domain(cx, rng, labelled, MOST_ROWS);
    const uint64_t seed = gsl_rng_get(rng);
    gsl_matrix *p = dadl_zeros(cx, 0, classes);
    size_t *y = DADL_NEW(cx, size_t, some.x->size1);
    for (size_t fold = 0; fold < FOLDS; fold++) {
        dadl_advance(cx, "calibrating", fold, FOLDS);
        dadl_domain rest = some;
        const dadl_domain held =
            dadl_unweighted(cx, rng, dadl_hold_out(cx, dadl_rng(cx, seed), &rest, FOLDS, fold));
        const dadl_learner learner = dadl_fit_learner(cx, model, rng, rest);
        memcpy(y + p->size1, held.y, held.x->size1 * sizeof *y);
        p = dadl_stack(cx, p, dadl_learner_scores(cx, &learner, classes, held.x));
    }
    const double temperature = dadl_fit_temperature(cx, p, y);
    dadl_softmax(p, temperature);
    gsl_matrix *biases =
        fit_odds(cx, p, shares_of(cx, &(dadl_domain){.y = y}, p->size1, classes), true);
    for (size_t c = 0; c < classes; c++) {
        biases->data[c] = log(biases->data[c]);
    }
    *(state *)model->state = (state){.sharpness = 1 / temperature, .biases = biases};
}

static gsl_matrix *score(dadl_context *cx, const dadl_model *model, size_t domain,
                         const gsl_matrix *x)
{
    (void)domain;
    const state *s = model->state;
    gsl_matrix *scores = dadl_learner_scores(cx, &s->learner, model->classes, x);
    const gsl_matrix *biases = s->biases;
    for (size_t i = 0; i < scores->size1; i++) {
        double *row = dadl_row(scores, i);
        for (size_t c = 0; c < scores->size2; c++) {
            const bool possible = row[c] > DADL_IMPOSSIBLE && biases->data[c] > DADL_IMPOSSIBLE;
            row[c] = possible ? s->sharpness * row[c] + biases->data[c] : DADL_IMPOSSIBLE;
        }
    }
    return scores;
}

static void fit(dadl_context *cx, dadl_model *model, const dadl_problem *problem, gsl_rng *rng)
{
    const size_t classes = problem->classes;
    const dadl_domain labelled = dadl_pool_all(cx, problem);
    calibrate(cx, model, rng, &labelled);
    state *s = model->state;
    s->learner = dadl_fit_learner(cx, model, rng, labelled);
    model->holds_rows = dadl_learner_holds_rows(&s->learner);

    const gsl_matrix *before = shares_of(cx, &labelled, labelled.x->size1, classes);
    gsl_matrix *after = NULL;
    if (problem->shares) {
        after = dadl_matrix_of(cx, 1, classes, problem->shares);
    } else {
        gsl_matrix *p =
            score(cx, model, problem->sources,
                  dadl_sample_rows(cx, rng, dadl_target(problem)->unlabelled, MOST_ROWS));
        dadl_softmax(p, 1);
        after = fit_odds(cx, p, before, false);
        dadl_scale_columns(after, before->data);
    }
    gsl_matrix *biases = dadl_copy(cx, s->biases);
    for (size_t c = 0; c < classes; c++) {
        const bool occurs = before->data[c] > 0 && after->data[c] > 0;
        biases->data[c] =
            occurs ? biases->data[c] + log(after->data[c] / before->data[c]) : DADL_IMPOSSIBLE;
    }
    s->biases = biases;
    model->shares = after;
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
