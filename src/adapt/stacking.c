/* No one learner suits all data: spectra need a linear one, images a kernel, tables trees, and
 * clusters atoms.  Each scores its own rows as if they had been left out, at no further fit.
 *
 * Stacking gives the members' weights a Gaussian prior, cut off at zero, and solvers/pooling.h
 * finds the most probable.  The prior depends on e, the error that the sources' learners expect to
 * make on the target's labels at their first weights.  The worse they do, the more is open:
 *
 *     a source's learner     mean as at first, variance e mean, so that their sum is 1 +- sqrt(e)
 *     the target's learners  a sum of RELIANCE n^2 log C, give or take as much
 *
 * The need n is e or, if that is more, the part of e that the sources do not make at home, which is
 * the part that labels can mend.  So a few labels count for little against a source that is as
 * right as the classes' overlap allows.
 *
 * Wolpert, "Stacked generalization", Neural Networks, 1992. */
#include "adapt/stacking.h"

#include "core/labels.h"
#include "core/progress.h"
#include "data/sample.h"
#include "solvers/forest.h"
#include "solvers/pooling.h"
#include "solvers/shares.h"

#include <float.h>
#include <math.h>

enum {
    JUDGED_SCORES = 1000000, /* most that calibrate a learner, if that leaves two rows a class */
    TREES = 50,              /* twice as many gain nothing in the ensemble */
    TREE_ROWS = 5000,        /* most rows drawn for a tree, and ... */
    TREE_LEAVES = 500,       /* ... leaves grow with them, which keeps a forest under 2 MB */
    CENTRING_ROWS = 1000,
};

/* How strongly skill on the source favours a learner.  Half as much loses a point on the field
 * suite, and twice as much gains nothing. */
static const double SELECTIVITY = 5;

/* The atoms' axes and covariance have seen the rows that judge them, so their skill is too high.
 * This factor on their weight keeps what they gain on clusters, and loses nothing on tables. */
static const double ATOMS_SHARE = 0.15;

static const double RELIANCE = 10; /* half and twice as much do as well */

static gsl_matrix *priors_of(dadl_context *cx, const dadl_domain *d, size_t classes)
{
    gsl_matrix *priors = dadl_class_weights(cx, d->y, d->weights, d->x->size1, classes);
    dadl_scale(priors, 1 / dadl_sum(priors));
    return priors;
}

static dadl_judged fitted(dadl_context *cx, gsl_rng *rng, size_t kind, const dadl_domain *domain,
                          const dadl_map *landmarks, const dadl_base_options *options)
{
    const gsl_matrix *z = domain->x;
    const size_t classes = options->classes;
    dadl_judged j = {{.calibration = {1}}};
    if (kind == DADL_ATOMS) {
        j.learner.atoms = dadl_fit_atoms(cx, rng, domain, classes, &j.left_out);
    } else if (kind == DADL_FOREST) {
        const size_t draws = DADL_MIN(z->size1, TREE_ROWS);
        const dadl_forest_options growth = {TREES,
                                            .leaf = 1 + (draws - 1) / TREE_LEAVES,
                                            .draws = draws,
                                            .extreme = true,
                                            .out_of_bag = true,
                                            .others = domain->unlabelled};
        const dadl_forest forest =
            dadl_grow_forest(cx, rng, z, domain->y, domain->weights, classes, growth);
        j.learner.trees = forest.nodes;
        j.left_out = forest.out_of_bag;
    } else {
        gsl_matrix *y = dadl_one_hot(cx, domain->y, z->size1, classes);
        dadl_add_row(cx, y, -1, priors_of(cx, domain, classes));
        dadl_design design =
            kind == DADL_LINEAR
                ? dadl_tuned_design(cx, z, domain->weights, NULL, y)
                : dadl_kernel_design(cx, z, domain->weights, landmarks, options->penalty);
        j.learner.regression = dadl_regress(cx, &design, y);
        j.left_out = dadl_ridge_left_out(cx, &design.ridge, y);
    }
    return j;
}

/* An uncalibrated learner of scaled rows.  Its work is large, so only a copy of it is kept. */
static dadl_judged fit_learner(dadl_context *cx, gsl_rng *rng, size_t kind,
                               const dadl_domain *domain, const dadl_map *landmarks,
                               const dadl_base_options *options)
{
    dadl_archive kept = {cx, dadl_bundle_new(cx)};
    const dadl_mark mark = dadl_enter(cx);
    dadl_judged j = fitted(cx, rng, kind, domain, landmarks, options);
    for (size_t pass = 0; pass < 2 && j.left_out; pass++, kept.reading = true) {
        dadl_archive_base_learner(&kept, &j.learner, options->classes);
        dadl_archive_matrix(&kept, "left_out", &j.left_out);
    }
    dadl_leave(cx, mark);
    return j;
}

/* A row that is alone in its class cannot be predicted from the others, so it has no say.  No
 * sample can show that a class is rarer than one row in it, so that is the floor of a probability.
 */
void dadl_judge(dadl_context *cx, dadl_judged *judged, const dadl_domain *domain)
{
    const size_t classes = judged->left_out->size2;
    const size_t n = domain->x->size1;
    dadl_base_learner *learner = &judged->learner;
    learner->priors = priors_of(cx, domain, classes);
    learner->floor = 1 / (double)n;
    const dadl_mark mark = dadl_enter(cx);
    const size_t *counts = dadl_class_counts(cx, domain->y, n, classes);
    bool *has_say = DADL_NEW(cx, bool, n);
    for (size_t i = 0; i < n; i++) {
        has_say[i] = counts[domain->y[i]] > 1;
    }
    dadl_domain rows = {judged->left_out, domain->y, dadl_zeros(cx, 0, classes), domain->weights};
    rows = dadl_flagged(cx, &rows, has_say, true);
    rows = dadl_thinned_domain(cx, dadl_rng(cx, 1), &rows, JUDGED_SCORES / classes);
    learner->calibration = dadl_fit_calibration(cx, rows.x, rows.y, rows.weights, learner->priors);

    gsl_matrix *p = dadl_calibrated_logits(cx, learner->calibration, dadl_copy(cx, rows.x));
    dadl_softmax(p, 1);
    double error = 0;
    double chance = 0;
    for (size_t i = 0; i < p->size1; i++) {
        const double weight = rows.weights ? rows.weights[i] : 1;
        for (size_t c = 0; c < classes; c++) {
            error += weight * pow(DADL_AT(p, i, c) - (c == rows.y[i]), 2);
            chance += weight * pow(learner->priors->data[c] - (c == rows.y[i]), 2);
        }
    }
    judged->skill = chance > 0 ? 1 - error / chance : 0;
    learner->calibration.offsets = dadl_keep(cx, mark, dadl_copy(cx, learner->calibration.offsets));
}

double dadl_standing(const dadl_source_learners *source, double skill)
{
    double best = skill;
    for (size_t k = 0; k < DADL_ATOMS; k++) {
        best = fmax(best, source->judged[k].skill);
    }
    return exp(-SELECTIVITY * (best - skill));
}

dadl_source_learners dadl_fit_source(dadl_context *cx, gsl_rng *rng, dadl_ensemble *e,
                                     const gsl_matrix *scaler, const dadl_domain *scaled,
                                     const dadl_base_options *options)
{
    dadl_source_learners s = {*scaled, dadl_class_moments(cx, scaler, scaled, options->classes),
                              priors_of(cx, scaled, options->classes)};
    const dadl_map landmarks =
        dadl_find_landmarks(cx, rng, scaled->x, options->landmarks, options->averaged);
    for (size_t k = 0; k < DADL_BASE_KINDS; k++) {
        dadl_advance(cx, "base learners", k, DADL_BASE_KINDS);
        s.judged[k] = fit_learner(cx, rng, k, scaled, &landmarks, options);
        if (s.judged[k].left_out) {
            dadl_judge(cx, &s.judged[k], scaled);
            s.numbers[k] = dadl_add_learner(cx, e, s.judged[k].learner);
        }
    }
    double total = 0;
    for (size_t k = 0; k < DADL_BASE_KINDS; k++) {
        if (s.judged[k].left_out && k != options->without) {
            s.weights[k] =
                dadl_standing(&s, s.judged[k].skill) * (k == DADL_ATOMS ? ATOMS_SHARE : 1);
            total += s.weights[k];
        }
    }
    for (size_t k = 0; k < DADL_BASE_KINDS; k++) {
        s.weights[k] /= total;
        s.skill += s.weights[k] * s.judged[k].skill;
    }
    return s;
}

gsl_matrix *dadl_source_ratios(dadl_context *cx, const dadl_source_learners *source,
                               const gsl_matrix *z)
{
    gsl_matrix *sum = dadl_zeros(cx, z->size1, source->priors->size2);
    for (size_t k = 0; k < DADL_BASE_KINDS; k++) {
        if (source->weights[k] > 0) {
            dadl_add(cx, sum, source->weights[k],
                     dadl_base_output(cx, &source->judged[k].learner, sum->size2, z));
        }
    }
    return sum;
}

void dadl_add_members(dadl_context *cx, dadl_ensemble *e, size_t domain,
                      const dadl_source_learners *source, const gsl_matrix *scaler, double weight)
{
    const size_t number = dadl_add_scaler(cx, e, scaler);
    for (size_t k = 0; k < DADL_BASE_KINDS; k++) {
        if (source->judged[k].left_out) {
            dadl_add_member(
                cx, e,
                (dadl_member){domain, number, source->numbers[k], weight * source->weights[k]});
        }
    }
}

/* A few labels cannot calibrate a learner.  It favours some classes on all rows alike, by chance,
 * so its mean score on the unlabelled rows is taken off.  Returns its left-out outputs. */
static gsl_matrix *centre_scores(dadl_context *cx, dadl_judged *judged, const dadl_domain *domain)
{
    const size_t classes = judged->left_out->size2;
    const double n = (double)domain->x->size1;
    const gsl_matrix *priors = priors_of(cx, domain, classes);
    const gsl_matrix *z = domain->unlabelled;
    gsl_matrix *offsets = dadl_zeros(cx, 1, classes);
    if (z->size1 > 0) { /* few unlabelled rows have a mean that is chance too */
        dadl_add(cx, offsets, -(double)z->size1 / ((double)z->size1 + n),
                 dadl_mean_row(cx, dadl_base_scores(cx, &judged->learner, classes, z)));
    }
    judged->learner.calibration.offsets = offsets;

    /* Leaving a row out makes its own class rarer among the rest.  With few labels that would
     * outweigh what a weak learner knows, so it is put back. */
    const double lost = 1 / fmax(n - 1, 1);
    gsl_matrix *outputs = dadl_copy(cx, judged->left_out);
    dadl_add(cx, outputs, lost, dadl_one_hot(cx, domain->y, domain->x->size1, classes));
    dadl_add_row(cx, outputs, -lost, priors);
    dadl_add_row(cx, outputs, 1, offsets);
    return outputs;
}

/* At the prior's means; 1 if there is no member. */
static double expected_error(dadl_context *cx, const dadl_pool *pool)
{
    if (pool->count == 0) {
        return 1;
    }
    gsl_matrix *p = dadl_pool_logits(cx, pool, pool->means);
    dadl_softmax(p, 1);
    for (size_t i = 0; i < p->size1; i++) {
        DADL_AT(p, i, 0) = 1 - DADL_AT(p, i, pool->y[i]);
    }
    return dadl_weighted_mean_row(cx, p, pool->row_weights)->data[0];
}

void dadl_stack_members(dadl_context *cx, gsl_rng *rng, dadl_ensemble *e, const dadl_stacking *s)
{
    const size_t classes = s->options->classes;
    const size_t target = e->biases->size1 - 1;
    const size_t most = e->member_count + DADL_BASE_KINDS;
    const gsl_matrix **outputs = DADL_NEW(cx, const gsl_matrix *, most);
    size_t *members = DADL_NEW(cx, size_t, most);
    double *means = DADL_NEW(cx, double, most);
    double *variances = DADL_NEW(cx, double, most);
    dadl_pool pool = {outputs,           0,     dadl_log_shares(cx, s->priors),
                      s->target->y,      means, variances,
                      s->target->weights};
    for (size_t k = 0; k < e->member_count; k++) {
        const dadl_member *m = &e->members[k];
        if (m->domain == target && m->weight > 0) {
            const gsl_matrix *z = dadl_scaled(cx, e->scalers[m->scaler], s->target->x);
            outputs[pool.count] = dadl_base_output(cx, &e->learners[m->learner], classes, z);
            means[pool.count] = m->weight;
            members[pool.count++] = k;
        }
    }
    const double error = expected_error(cx, &pool);
    for (size_t k = 0; k < pool.count; k++) {
        variances[k] = error * means[k];
    }
    /* For calibrated probabilities, the error at home is the Brier score. */
    const double at_home =
        (1 - s->skill) * (1 - dadl_norm2(s->priors) / pow(dadl_sum(s->priors), 2));
    const double need = fmax(error, 1 - at_home / fmax(error, DBL_MIN));
    const double usual = RELIANCE * need * need * log((double)classes);

    dadl_domain own = *s->target;
    own.x = dadl_scaled(cx, s->scaler, own.x);
    own.unlabelled =
        dadl_scaled(cx, s->scaler, dadl_sample_rows(cx, rng, own.unlabelled, CENTRING_ROWS));
    const size_t scaler = dadl_add_scaler(cx, e, s->scaler);
    for (size_t k = 0; k < DADL_ATOMS; k++) {
        if (k != s->options->without) {
            dadl_judged j = fit_learner(cx, rng, k, &own, s->landmarks, s->options);
            outputs[pool.count] = centre_scores(cx, &j, &own);
            means[pool.count] = usual / DADL_ATOMS;
            variances[pool.count] = usual * usual / DADL_ATOMS;
            members[pool.count++] = dadl_add_member(
                cx, e, (dadl_member){target, scaler, dadl_add_learner(cx, e, j.learner)});
        }
    }
    const double *weights = dadl_pool_weights(cx, &pool);
    for (size_t k = 0; k < pool.count; k++) {
        e->members[members[k]].weight = weights[k];
    }
}
