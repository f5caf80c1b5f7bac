/* Bridge for a numeric response.  Its model is that of methods/bridge.c, with the response's mean
 * in place of the class priors: the target's rows are the source's, at responses that are higher by
 * D, and then moved and stretched column by column by a scaler A.  The prediction is
 *
 *     f(x) = mean + D + sum_e u_e (F_e(x) less its mean in the target) + g(x)
 *
 *     F_e  a base learner, of x as it is or of A x
 *
 * The steps find these in turn:
 *
 *     1. Fit linear, kernel and forest learners to the sources.                adapt/regressors.c
 *     2. Find D and A from the target's rows, and u from the learners' errors  adapt/mean_shift.c
 *        in the sources and their disagreement in the target.
 *     3. Correct D and u, and find g, from its labels.  With enough of those,  adapt/residuals.c
 *        it gets learners of its own.
 *     4. Set the intervals by the rows that were left out.                     model/intervals.c
 *
 * Only step 1 sees the sources, so an update repeats the others.  The constants are the same for
 * all data, and were chosen on the sets of `make regression`. */
#include "adapt/alignment.h"
#include "adapt/mean_shift.h"
#include "adapt/residuals.h"
#include "data/groups.h"
#include "data/sample.h"
#include "model/intervals.h"
#include "solvers/clusters.h"

#include <math.h>

enum {
    HELD_ROWS = 20000, /* of the target, and of the sources together, that are learned from */
    SAMPLE = 2000,     /* target rows that give a mean, to 0.02 deviations */
    JUDGED_ROWS = 300, /* labels that correct the ensemble; the cost grows with their cube */
    OWN_ROWS = 20,     /* labels from which slopes are learned; from five, that did harm */
};

/* The sources have the rows for a narrower kernel than the usual one, which a target's labels get.
 */
static const double NARROWER = 2;

static const dadl_parameter parameters[] = {
    {"change", DADL_REAL, "1", 0, 1e6, NULL,
     "how far the mean response may have moved, in its deviations in the source; 0 takes any "
     "shift for the instrument's, and 1000 takes it for real"},
    {0},
};

typedef struct {
    dadl_ensemble ensemble;

    /* The sources' part of that comes first, and an update keeps it. */
    size_t scalers, learners, members;

    /* Of the pool, whose scaler and learners are the first.  With no source like the target, there
     * are no `errors`. */
    dadl_response_moments moments;
    const gsl_matrix *errors, *own_variances; /* see regressors.h */
    double noise;                             /* the variance of its error */

    size_t aligned; /* the number of the target's scaler */
    size_t labels;  /* of the target, on which its members rest */
    double revised; /* what they added to the D of that scaler */
} state;

static double mean_square(const gsl_matrix *a)
{
    return fmax(dadl_norm2(a) / (double)a->size1, 1e-12);
}

static void add_members(dadl_context *cx, dadl_ensemble *e, dadl_member first,
                        const gsl_matrix *weights)
{
    for (size_t k = 0; k < DADL_REGRESSORS; k++) {
        dadl_add_member(cx, e,
                        (dadl_member){first.domain, first.scaler, first.learner + k,
                                      first.weight * weights->data[k]});
    }
}

/* Step 1.  Adds a scaler, which it applies to `d`, and learners. */
static dadl_regressors learn(dadl_context *cx, gsl_rng *rng, dadl_ensemble *e, dadl_domain *d)
{
    const gsl_matrix *scaler = dadl_regressor_scaler(cx, d->x);
    dadl_add_scaler(cx, e, scaler);
    d->x = dadl_scaled(cx, scaler, d->x);
    dadl_map landmarks = dadl_regressor_landmarks(cx, rng, d->x);
    landmarks.kernel.gamma *= NARROWER;
    return dadl_add_regressors(cx, rng, e, d, &landmarks);
}

/* The sources with the target's features, as they are: their differences then teach the learners
 * what to ignore. */
static dadl_domain pooled(dadl_context *cx, gsl_rng *rng, const dadl_problem *whole)
{
    const size_t width = dadl_target(whole)->x->size2;
    dadl_domain *like = DADL_NEW(cx, dadl_domain, whole->sources);
    dadl_problem those = {like, 0, 1};
    size_t rows = 0;
    for (const dadl_domain *d = whole->domains; d < dadl_target(whole); d++) {
        if (d->x->size2 == width) {
            like[those.sources++] = *d;
            rows += d->x->size1;
        }
    }
    if (rows == 0) {
        return (dadl_domain){0};
    }
    for (dadl_domain *d = like; d < like + those.sources; d++) {
        *d = dadl_thinned_domain(cx, rng, d, d->x->size1 * HELD_ROWS / rows);
    }
    if (rows > HELD_ROWS) {
        dadl_note(cx, "sources", NULL, "Bridge learns from a sample of %d of their %zu rows",
                  HELD_ROWS, rows);
    }
    return dadl_pool_sources(cx, &those);
}

/* A source outside the pool has learners only for rows like its own. */
static void fit_sources(dadl_context *cx, gsl_rng *rng, dadl_model *model,
                        const dadl_problem *whole)
{
    state *s = model->state;
    dadl_ensemble *e = &s->ensemble;
    dadl_domain d = pooled(cx, rng, whole);
    dadl_regressors pool = {0};
    if (d.x) {
        pool = learn(cx, rng, e, &d);
        s->moments = dadl_response_moments_of(cx, rng, e->scalers[0], &d, e, &pool);
        s->errors = pool.errors;
        s->own_variances = dadl_own_variances(cx, pool.left_out);
        s->noise = mean_square(pool.residuals);
    }
    const gsl_matrix *residuals = pool.residuals;
    for (size_t k = 0; k < whole->sources; k++) {
        if (pool.weights && dadl_width(whole, k) == dadl_width(whole, whole->sources)) {
            add_members(cx, e, (dadl_member){k, 0, 0, 1}, pool.weights);
            continue;
        }
        d = dadl_thinned_domain(cx, rng, &whole->domains[k], HELD_ROWS);
        const dadl_regressors own = learn(cx, rng, e, &d);
        add_members(cx, e, (dadl_member){k, e->scaler_count - 1, own.first, 1}, own.weights);
        residuals = residuals ? residuals : own.residuals;
    }
    dadl_set_source_margin(cx, model, residuals);
    s->scalers = e->scaler_count;
    s->learners = e->learner_count;
    s->members = e->member_count;
}

/* rows x the target's members. */
static gsl_matrix *outputs_of(dadl_context *cx, const state *s, const gsl_matrix *x)
{
    const dadl_ensemble *e = &s->ensemble;
    gsl_matrix *outputs = dadl_zeros(cx, x->size1, e->member_count - s->members);
    const dadl_mark mark = dadl_enter(cx);
    for (size_t k = 0; k < outputs->size2 && x->size1 > 0; k++, dadl_leave(cx, mark)) {
        const dadl_member *m = &e->members[s->members + k];
        dadl_assign(cx, dadl_columns(cx, outputs, k, 1),
                    dadl_base_output(cx, &e->learners[m->learner], 1,
                                     dadl_scaled(cx, e->scalers[m->scaler], x)));
    }
    return outputs;
}

static gsl_matrix *weights_of(dadl_context *cx, const state *s)
{
    gsl_matrix *weights = dadl_zeros(cx, 1, s->ensemble.member_count - s->members);
    for (size_t k = 0; k < weights->size2; k++) {
        weights->data[k] = s->ensemble.members[s->members + k].weight;
    }
    return weights;
}

/* Gives the target's members these weights, and the bias under which their outputs, whose means
 * are `means`, have a weighted mean of `mean`. */
static void settle(dadl_context *cx, dadl_model *model, const gsl_matrix *weights,
                   const gsl_matrix *means, double mean)
{
    state *s = model->state;
    for (size_t k = 0; k < weights->size2; k++) {
        s->ensemble.members[s->members + k].weight = weights->data[k];
    }
    DADL_AT(s->ensemble.biases, model->sources, 0) = mean - dadl_inner(cx, means, weights);
}

/* What the target adds to the variance of the error: see model/intervals.h. */
typedef struct {
    double shift, discord;
} doubt;

/* Step 2.  The target's members are the pool's learners, of its rows as they are and aligned. */
static doubt align(dadl_context *cx, dadl_model *model, const gsl_matrix *rows)
{
    state *s = model->state;
    dadl_ensemble *e = &s->ensemble;
    const gsl_matrix *usual = s->moments.weights;
    add_members(cx, e, (dadl_member){model->sources, 0, 0, 1}, usual);
    /* Standards have undone the shift, and need be no sample of the target. */
    if (model->transfer) {
        return (doubt){0};
    }
    const dadl_mean_shift found = dadl_estimate_mean_shift(cx, &s->moments, e->learners, rows,
                                                           dadl_real(cx, model, "change"));
    if (!found.scaler) {
        return (doubt){0};
    }
    s->aligned = dadl_add_scaler(cx, e, found.scaler);
    add_members(cx, e, (dadl_member){model->sources, s->aligned, 0, 1}, usual);
    const gsl_matrix *outputs = outputs_of(cx, s, rows);
    const gsl_matrix *as_given = dadl_columns(cx, outputs, 0, DADL_REGRESSORS);
    const gsl_matrix *aligned = dadl_columns(cx, outputs, DADL_REGRESSORS, DADL_REGRESSORS);
    const gsl_matrix *excess =
        dadl_beside(cx, dadl_excess_variances(cx, as_given, s->own_variances),
                    dadl_excess_variances(cx, aligned, s->own_variances));
    gsl_matrix *weights = dadl_weights_by_error(cx, dadl_beside(cx, s->errors, s->errors), excess);
    dadl_scale(dadl_columns(cx, weights, 0, DADL_REGRESSORS), found.trust);
    dadl_scale(weights, found.slope / dadl_sum(weights));
    settle(cx, model, weights, dadl_mean_row(cx, outputs), found.mean);
    if (s->labels == 0) {
        dadl_note(
            cx, "mean", NULL,
            "the target's mean response is taken for %.4g; the source's is %.4g, and its rows "
            "as they are give %.4g; if both hold the same kind of samples, say " DADL_OPTION_AS(
                "set", "change=0"),
            model->centre + model->spread * found.mean, model->centre,
            model->centre + model->spread * found.unadapted);
    }
    return (doubt){found.shift, dadl_inner(cx, weights, excess) / found.slope};
}

/* Adds to the target a member of weight 1 that is this function of its scaled rows. */
static void add_term(dadl_context *cx, dadl_model *model, size_t scaler, dadl_regression f)
{
    dadl_ensemble *e = &((state *)model->state)->ensemble;
    const dadl_base_learner term = {.regression = f, .calibration = {1}};
    dadl_add_member(cx, e, (dadl_member){model->sources, scaler, dadl_add_learner(cx, e, term), 1});
}

/* Step 3 with terms of its own: a smooth one, on landmarks among all the target's rows, and a
 * change of the linear learner's slopes.  `c` is about `x`, which are some labelled rows. */
static const gsl_matrix *fit_terms(dadl_context *cx, dadl_model *model, dadl_combination *c,
                                   const gsl_matrix *x, const gsl_matrix *rows, size_t scaler,
                                   const dadl_map *landmarks)
{
    const state *s = model->state;
    const gsl_matrix *const *scalers = s->ensemble.scalers;
    const dadl_design local =
        dadl_kernel_design(cx, dadl_scaled(cx, scalers[scaler], x), NULL, landmarks, 1);
    c->local = dadl_gram(cx, local.ridge.features);
    const gsl_matrix *centre = NULL;
    gsl_matrix *leverage = NULL;
    if (s->errors && x->size1 >= OWN_ROWS) {
        centre = dadl_scaled(cx, scalers[s->aligned], dadl_mean_row(cx, rows));
        gsl_matrix *z = dadl_scaled(cx, scalers[s->aligned], x);
        dadl_add_row(cx, z, -1, centre);
        leverage = dadl_times_slope_covariance(cx, &s->moments, z);
        dadl_scale(leverage, *s->moments.weights->data);
        c->linear = dadl_mul_nt(cx, leverage, z);
    }
    const dadl_residual_terms found = dadl_fit_residuals(cx, c);
    add_term(cx, model, scaler,
             dadl_regression_of(cx, &local, dadl_mul_tn(cx, found.local, local.ridge.features)));
    if (leverage) {
        const gsl_matrix *slopes = dadl_mul_tn(cx, found.linear, leverage);
        const double intercept = -dadl_inner(cx, slopes, centre);
        add_term(cx, model, s->aligned,
                 (dadl_regression){
                     .linear = dadl_beside(cx, slopes, dadl_matrix_of(cx, 1, 1, &intercept))});
    }
    return found.left_out;
}

/* Of the target's labelled rows.  One that fits those few may go wild on `all` the others. */
static dadl_regressors own_learners(dadl_context *cx, gsl_rng *rng, dadl_ensemble *e,
                                    const dadl_domain *scaled, const dadl_map *landmarks,
                                    const gsl_matrix *all)
{
    dadl_regressors own = dadl_add_regressors(cx, rng, e, scaled, landmarks);
    const gsl_matrix *outputs = dadl_regressor_outputs(cx, &e->learners[own.first], all);
    own.weights = dadl_weights_by_error(
        cx, own.errors, dadl_excess_variances(cx, outputs, dadl_own_variances(cx, own.left_out)));
    return own;
}

/* Step 3.  Unless `afresh`, no learner is added, so that updates do not make the model grow.
 * Returns the residuals of the labelled rows, left out. */
static const gsl_matrix *learn_from_labels(dadl_context *cx, gsl_rng *rng, dadl_model *model,
                                           dadl_domain target, const gsl_matrix *rows, bool afresh)
{
    state *s = model->state;
    dadl_ensemble *e = &s->ensemble;
    const size_t labels = target.x->size1;
    const size_t count = DADL_MIN(labels, JUDGED_ROWS);
    const size_t *judged = dadl_choose(cx, rng, labels, count);
    const dadl_domain some = dadl_pick_labelled(cx, &target, judged, count);
    gsl_matrix *outputs = outputs_of(cx, s, some.x);
    gsl_matrix *shares = weights_of(cx, s);
    /* Terms of fewer rows would give those away. */
    const bool terms = afresh && labels >= DADL_LEAST_AVERAGED;
    const size_t scaler = terms ? dadl_add_scaler(cx, e, dadl_regressor_scaler(cx, rows)) : 0;
    const dadl_map landmarks =
        terms ? dadl_regressor_landmarks(cx, rng, dadl_scaled(cx, e->scalers[scaler], rows))
              : (dadl_map){0};
    if (terms && (labels >= OWN_ROWS || !s->errors)) {
        target.x = dadl_scaled(cx, e->scalers[scaler], target.x);
        const dadl_regressors own = own_learners(cx, rng, e, &target, &landmarks,
                                                 dadl_scaled(cx, e->scalers[scaler], rows));
        add_members(cx, e, (dadl_member){model->sources, scaler, own.first, s->errors ? 0 : 1},
                    own.weights);
        outputs = dadl_beside(cx, outputs, dadl_pick_rows(cx, own.left_out, judged, count));
        shares = dadl_beside(cx, shares, own.weights);
        s->noise = s->errors ? s->noise : mean_square(own.residuals);
    }
    const gsl_matrix *means = dadl_mean_row(cx, outputs_of(cx, s, rows));
    dadl_add_row(cx, outputs, -1, means);
    for (size_t k = 0; k < shares->size2; k++) {
        shares->data[k] = fabs(shares->data[k]);
    }
    dadl_combination c = {
        dadl_responses(cx, &some, 1), some.weights, outputs, shares->data, s->noise,
        .weights = weights_of(cx, s)};
    c.mean = DADL_AT(e->biases, model->sources, 0) + dadl_inner(cx, means, c.weights);
    const double before = c.mean;
    const gsl_matrix *residuals = terms ? fit_terms(cx, model, &c, some.x, rows, scaler, &landmarks)
                                        : dadl_fit_residuals(cx, &c).left_out;
    settle(cx, model, c.weights, means, c.mean);
    s->revised = afresh ? c.mean - before : s->revised;
    return residuals;
}

/* Steps 2 to 4.  Unless `afresh`, the target's members stay, and only labels move them.  The margin
 * is `provisional` if model/calibration.c will find it again, by groups. */
static void fit_target(dadl_context *cx, gsl_rng *rng, dadl_model *model, const dadl_domain *whole,
                       bool afresh, bool provisional)
{
    state *s = model->state;
    const dadl_domain target = dadl_thinned_domain(cx, rng, whole, HELD_ROWS);
    const gsl_matrix *rows = dadl_sample_rows(cx, rng, dadl_all_rows(cx, &target), SAMPLE);
    s->labels = afresh ? target.x->size1 : s->labels;
    const doubt d = afresh && s->errors ? align(cx, model, rows) : (doubt){0};
    const gsl_matrix *residuals = target.x->size1 > 0
                                      ? learn_from_labels(cx, rng, model, target, rows, afresh)
                                      : dadl_zeros(cx, 0, 1);
    dadl_log *log = dadl_listen(cx, NULL);
    dadl_listen(cx, provisional ? NULL : log);
    dadl_set_target_margin(cx, model, residuals, d.shift, d.discord);
    dadl_listen(cx, log);
}

static void fit(dadl_context *cx, dadl_model *model, const dadl_problem *problem, gsl_rng *rng)
{
    state *s = model->state;
    s->ensemble.biases = dadl_zeros(cx, problem->sources + 1, 1);
    s->ensemble.temperature = 1;
    fit_sources(cx, rng, model, problem);
    if (!s->errors && dadl_target(problem)->x->size1 < DADL_LEAST_AVERAGED) {
        dadl_fail(cx, "no source has the target's %zu features; label %d or more target rows",
                  dadl_target(problem)->x->size2, DADL_LEAST_AVERAGED);
    }
    fit_target(cx, rng, model, dadl_target(problem), true, dadl_has_replicates(cx, problem));
    model->updatable = true;
}

/* An update cannot fit again by folds, so each group keeps one label. */
static const dadl_domain *without_replicates(dadl_context *cx, const dadl_domain *batch)
{
    const dadl_grouping groups = dadl_grouping_of(cx, batch);
    bool *seen = DADL_NEW(cx, bool, groups.count);
    bool *repeats = DADL_NEW(cx, bool, batch->x->size1);
    for (size_t i = 0; i < batch->x->size1; i++) {
        repeats[i] = seen[groups.of[i]];
        seen[groups.of[i]] = true;
    }
    dadl_domain *rest = DADL_NEW(cx, dadl_domain, 1);
    *rest = *batch;
    const dadl_domain others = dadl_take_labelled(cx, rest, repeats);
    dadl_add_unlabelled(cx, rest, &others);
    return rest;
}

/* A batch starts afresh from the sources, unless that would trade earlier labels for fewer. */
static void update(dadl_context *cx, dadl_model *model, const dadl_domain *batch,
                   const size_t *places, size_t former, gsl_rng *rng)
{
    (void)places, (void)former;
    state *s = model->state;
    batch = batch->groups ? without_replicates(cx, batch) : batch;
    const bool afresh = batch->x->size1 >= DADL_MIN(s->labels, OWN_ROWS);
    if (dadl_row_count(batch) == 0) {
        return;
    }
    if (!afresh && batch->x->size1 == 0) {
        dadl_warn(cx, "update", NULL,
                  "the model rests on the target's labels and this batch has none, so no "
                  "prediction changes; label five or more of its rows");
        return;
    }
    const dadl_ensemble old = s->ensemble;
    dadl_ensemble *e = &s->ensemble;
    *e = (dadl_ensemble){.biases = dadl_copy(cx, old.biases), .temperature = 1};
    dadl_add_scaler(cx, e, old.scalers[0]); /* there is always a source's */
    for (size_t k = 1; k < (afresh ? s->scalers : old.scaler_count); k++) {
        dadl_add_scaler(cx, e, old.scalers[k]);
    }
    for (size_t k = 0; k < (afresh ? s->learners : old.learner_count); k++) {
        dadl_add_learner(cx, e, old.learners[k]);
    }
    for (size_t k = 0; k < (afresh ? s->members : old.member_count); k++) {
        dadl_add_member(cx, e, old.members[k]);
    }
    if (afresh) {
        s->aligned = 0;
        s->revised = 0;
        DADL_AT(e->biases, model->sources, 0) = 0;
    }
    fit_target(cx, rng, model, batch, afresh, false);
}

static gsl_matrix *score(dadl_context *cx, const dadl_model *model, size_t domain,
                         const gsl_matrix *x)
{
    const dadl_ensemble *e = &((const state *)model->state)->ensemble;
    gsl_matrix *f = dadl_ensemble_sum(cx, e, domain, x);
    dadl_add_row(cx, f, 1, dadl_rows(cx, e->biases, domain, 1));
    return f;
}

/* Through the aligned scaler, and back through the sources'. */
static gsl_matrix *correct(dadl_context *cx, const dadl_model *model, size_t domain,
                           const gsl_matrix *x)
{
    const state *s = model->state;
    gsl_matrix *y = dadl_copy(cx, x);
    if (domain < model->sources || !s->errors || !s->aligned) {
        return y;
    }
    const gsl_matrix *source = s->moments.scaler;
    gsl_matrix *z = dadl_scaled(cx, s->ensemble.scalers[s->aligned], x);
    dadl_raise_responses(cx, &s->moments, z, s->revised);
    for (size_t j = 0; j < x->size2; j++) {
        for (size_t i = 0; DADL_AT(source, 1, j) > 0 && i < x->size1; i++) {
            DADL_AT(y, i, j) = DADL_AT(source, 0, j) + DADL_AT(z, i, j) / DADL_AT(source, 1, j);
        }
    }
    return y;
}

static void archive(const dadl_archive *a, dadl_model *model)
{
    state *s = model->state;
    const dadl_ensemble *e = &s->ensemble;
    dadl_archive_ensemble(a, &s->ensemble, model->sources + 1, 1);
    dadl_archive_count(a, "source_scalers", &s->scalers);
    dadl_archive_count(a, "source_learners", &s->learners);
    dadl_archive_count(a, "source_members", &s->members);
    dadl_archive_count(a, "aligned", &s->aligned);
    dadl_archive_count(a, "target_labels", &s->labels);
    dadl_archive_number(a, "revised", &s->revised);
    dadl_archive_number(a, "noise", &s->noise);
    if (dadl_archive_has(a, "errors", s->errors)) {
        dadl_archive_shaped(a, "errors", &s->errors, 1, DADL_REGRESSORS);
        dadl_archive_shaped(a, "own_variances", &s->own_variances, 1, DADL_REGRESSORS);
        dadl_archive_response_moments(a, &s->moments);
    }
    bool sound = s->scalers > 0 && s->scalers <= e->scaler_count && s->aligned < e->scaler_count &&
                 s->learners >= DADL_REGRESSORS && s->learners <= e->learner_count &&
                 s->members <= e->member_count;
    for (size_t k = 0; sound && k < s->members; k++) {
        sound = e->members[k].scaler < s->scalers && e->members[k].learner < s->learners;
    }
    if (!sound) {
        dadl_fail(a->cx, "the model's ensemble is damaged; fit it again");
    }
}

const dadl_method dadl_regressor_bridge = {
    .name = "bridge",
    .summary = "an ensemble, aligned under the target's estimated mean response",
    .needs = DADL_REGRESSES | DADL_USES_UNLABELLED | DADL_GIVES_PROBABILITIES | DADL_USES_WEIGHTS,
    .parameters = parameters,
    .preprocess_histograms = "sum",
    .preprocess_others = "none",
    .state_size = sizeof(state),
    .archive = archive,
    .fit = fit,
    .score = score,
    .correct = correct,
    .update = update,
};
