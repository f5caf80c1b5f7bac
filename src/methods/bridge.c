/* Bridge: an ensemble for generalised target shift.
 *
 * The model.  The target's class c is the source's, moved and stretched column by column.  The
 * classes have other priors, and some rows belong to none of them:
 *
 *     p_t(x) = (1 - o) sum_c s_c p_source(A x | c) |A|  +  o p_outlier(x)
 *
 *     A  the aligned scaler, A x = (x - offset) factor
 *     s  the target's class priors
 *     o  its share of outliers, such as rows of a new class
 *
 * A change of s alone also moves the target's mean and spread, and so do outliers, so A must not be
 * read off those before the rest is known.  By Bayes's rule, a learner that was calibrated under
 * the source's priors r then gives p_t(c | x) in proportion to s_c p(c | A x) / r_c.  Which learner
 * is right is not known, so their log-likelihood ratios F_e are pooled:
 *
 *     p_t(c | x) = softmax_c of  (log s_c + sum_e u_e F_e(x)_c + g(x)_c) / TEMPERATURE
 *
 * The steps, each a file of adapt/, find these in turn:
 *
 *     1. Align the sources with one another, and pool them.                  alignment.c
 *     2. Fit and calibrate linear, kernel, forest and atom learners.         stacking.c
 *     3. Find s, by how much of the difference a change of it explains.      priors.c
 *     4. Set aside the target's rows that no atom reaches.                   atoms.c
 *     5. Find A from what is left, and move the atoms the rest of the way.   alignment.c, atoms.c
 *     6. Find u: from skill on the source, then from the target's labels,    stacking.c
 *        which also get learners of their own.
 *     7. Let rows that are alike agree, and fit g to the change.             self_training.c
 *
 * The constants are the same for all data.  They were chosen on the field suite and the image sets,
 * and experiments/bridge-ablation.lua measures each step.
 *
 * Zhang, Schoelkopf, Muandet and Wang, "Domain adaptation under target and conditional shift",
 * ICML 2013. */
#include "adapt/alignment.h"
#include "adapt/correction.h"
#include "adapt/priors.h"
#include "adapt/self_training.h"
#include "adapt/stream.h"
#include "core/labels.h"
#include "core/limits.h"
#include "core/text.h"
#include "data/sample.h"
#include "features/preprocess.h"
#include "features/tf_idf.h"
#include "model/method.h"
#include "solvers/clusters.h"
#include "solvers/shares.h"

#include <math.h>

enum {
    SAMPLE = 1000,          /* rows that the priors are judged by; it trades time for noise */
    UNLABELLED_ROWS = 5000, /* that are adapted to; twice as many gain nothing on clusters */
    HELD_ROWS = 20000,      /* with labels, of the target and of all sources, unless ... */
    HELD_VALUES = 16000000, /* ... their features are fewer than this, which is 128 MB, ... */
    HELD_SCORES = 10000000, /* ... or their scores more */
    LANDMARKS = 300,        /* the time for each row grows with their square */
    MOST_SEPARATE = 4,      /* sources among which a target's labels choose; each costs a fit */
    ROWS_A_CLASS = 4,       /* without which self-training is mostly noise */
};

/* Under a shift, probabilities that are calibrated on the source are too sure.  This leaves the
 * least gap between confidence and accuracy on the field suite, and changes no label. */
static const double TEMPERATURE = 1.25;

/* How far stated priors are imposed on the mean probabilities.  At 1, a sample's chance departure
 * from them would move the boundary between classes that do not even overlap. */
static const double INSISTENCE = 0.9;

/* The share of answers, or of rows, that is worth a warning. */
static const double NOTABLE = 0.1;

static const dadl_parameter parameters[] = {
    {"caution", DADL_REAL, "2", 0.01, 1e30, NULL,
     "prior odds, for each class past the first, that the class shares have not changed"},
    {"unaligned", DADL_REAL, "0", 0, 1, NULL,
     "weight of the target's rows as they are, beside the aligned ones"},
    {"rounds", DADL_INTEGER, "6", 0, 100, NULL, "of self-training on the unlabelled rows"},
    {"ridge", DADL_REAL, "0.1", 1e-6, 1e6, NULL,
     "penalty of the kernel regressions; more is smoother"},
    {"landmarks", DADL_INTEGER, "auto", 1, 1e7, NULL,
     "most points that span a kernel regression; 300"},
    {"averaged", DADL_INTEGER, "5", 1, 1e6, NULL,
     "fewest rows that a landmark averages; at 1 the model holds training rows"},
    {"root", DADL_FLAG, "auto", 0, 0, NULL, "take square roots; true if no feature is negative"},
    {"without", DADL_CHOICE, "nothing", 0, 0, "nothing|linear|kernel|forest|atoms",
     "a learner to give no weight, in updates too"},
    {"tracked", DADL_INTEGER, "3", 1, 1000, NULL, "most atoms of a class that an update moves"},
    {0},
};

typedef struct {
    dadl_ensemble ensemble;
    dadl_stream stream;
    dadl_correction correction;
    dadl_tf_idf words; /* for sparse rows */
} state;

typedef struct {
    dadl_problem problem;
    dadl_model *model;
    gsl_rng *rng;
    dadl_ensemble *ensemble;
    gsl_matrix *biases;
    dadl_base_options options;

    dadl_source_learners pool;  /* it has no rows if no source has the target's features */
    dadl_domain target;         /* without its outliers */
    const gsl_matrix *rows;     /* of that, labelled ones first */
    const gsl_matrix *all_rows; /* and with them */
    const gsl_matrix *counts;   /* of its labels */
    dadl_prior_estimate estimate;
    const gsl_matrix *priors; /* the estimate, or those stated */
    gsl_matrix *sizes;        /* of the classes, among all its rows */

    const gsl_matrix *sample; /* some of the unlabelled rows */
    dadl_stream_start start;  /* the pool, as it was aligned with the target */
} fitting;

static dadl_source_learners fit_alone(dadl_context *cx, fitting *f, size_t source)
{
    dadl_domain d = f->problem.domains[source];
    const gsl_matrix *scaler = dadl_own_scaler(cx, d.x);
    d.x = dadl_scaled(cx, scaler, d.x);
    return dadl_fit_source(cx, f->rng, f->ensemble, scaler, &d, &f->options);
}

/* Steps 1 and 2.  A source with other features has learners only for rows like its own. */
static void fit_sources(dadl_context *cx, fitting *f)
{
    const size_t classes = f->problem.classes;
    const gsl_matrix **scalers = DADL_NEW(cx, const gsl_matrix *, f->problem.sources + 1);
    const dadl_domain pool = dadl_pool_aligned(cx, &f->problem, scalers);
    if (pool.x->size1 > 0) {
        f->pool = dadl_fit_source(cx, f->rng, f->ensemble, scalers[f->problem.sources], &pool,
                                  &f->options);
    } else if (f->target.x->size1 == 0) {
        dadl_fail(cx,
                  "no source has the target's %zu features, and the target has no labels; "
                  "label a few target rows of each class",
                  f->rows->size2);
    }
    for (size_t s = 0; s < f->problem.sources; s++) {
        const dadl_domain *d = &f->problem.domains[s];
        const dadl_source_learners own = scalers[s] ? f->pool : fit_alone(cx, f, s);
        dadl_add_members(cx, f->ensemble, s, &own, scalers[s] ? scalers[s] : own.moments.scaler, 1);
        gsl_matrix *priors = dadl_class_weights(cx, d->y, d->weights, d->x->size1, classes);
        dadl_add(cx, priors, (double)classes, own.priors);
        dadl_scale(priors, 1 / dadl_sum(priors));
        dadl_assign(cx, dadl_rows(cx, f->biases, s, 1), dadl_log_shares(cx, priors));
    }
}

/* Step 3.  The classes of labelled rows are known, so they show the shift whatever the priors are,
 * even if they are all of one class.  The other rows are judged with that shift undone, and any
 * other that is evident. */
static void find_priors(dadl_context *cx, fitting *f)
{
    const size_t classes = f->problem.classes;
    f->sample = dadl_sample_rows(cx, f->rng, f->target.unlabelled, SAMPLE);
    const gsl_matrix *ratios = dadl_zeros(cx, f->sample->size1, classes);
    dadl_domain source = {dadl_zeros(cx, 0, classes), f->pool.rows.y, dadl_zeros(cx, 0, classes),
                          f->pool.rows.weights};
    dadl_domain target = {dadl_zeros(cx, f->target.x->size1, classes), f->target.y, ratios};
    if (f->pool.priors) {
        const gsl_matrix *anchored = dadl_without_evident_shifts(
            cx, &f->pool.moments, dadl_aligned_scaler(cx, &f->pool.moments, f->counts, f->target.x),
            f->rows);
        const gsl_matrix *z = dadl_scaled(cx, anchored, f->sample);
        const dadl_judged *linear = &f->pool.judged[DADL_LINEAR];
        const dadl_judged *kernel = &f->pool.judged[DADL_KERNEL];
        const dadl_judged *better = kernel->skill > linear->skill ? kernel : linear;
        ratios = dadl_source_ratios(cx, &f->pool, z);
        source.x = better->left_out;
        target.unlabelled = dadl_base_scores(cx, &better->learner, classes, z);
        target.x =
            dadl_base_scores(cx, &better->learner, classes, dadl_scaled(cx, anchored, f->target.x));
    }
    f->estimate = dadl_estimate_priors(cx, f->rng, &source, &target, ratios,
                                       dadl_real(cx, f->model, "caution"));
    f->priors =
        f->problem.shares ? dadl_matrix_of(cx, 1, classes, f->problem.shares) : f->estimate.priors;
    f->sizes = dadl_copy(cx, f->counts);
    dadl_add(cx, f->sizes, (double)f->target.unlabelled->size1, f->priors);
}

/* Step 4.  The priors are then found again, without them. */
static void set_outliers_aside(dadl_context *cx, fitting *f)
{
    const size_t all = f->all_rows->size1;
    const size_t labelled = f->target.x->size1;
    f->rows = dadl_inliers(cx, &f->pool.judged[DADL_ATOMS].learner.atoms, &f->pool.moments,
                           f->sizes, f->rows, labelled);
    f->target.unlabelled = dadl_rows(cx, f->rows, labelled, f->rows->size1 - labelled);
    if (f->rows->size1 < all) {
        find_priors(cx, f);
    }
    if ((double)(all - f->rows->size1) > NOTABLE * (double)all) {
        dadl_warn(
            cx, "outliers", NULL,
            "%.0f %% of the target's rows are unlike every class of the source, so they get a "
            "low confidence; if they are of new classes, label some rows of each class",
            100 * (1 - (double)f->rows->size1 / (double)all));
    }
}

/* Step 5.  The atoms move without the labels, which would else flatter them in step 6. */
static void align(dadl_context *cx, fitting *f, dadl_source_learners source, double weight)
{
    const size_t target = f->problem.sources;
    const size_t labelled = f->target.x->size1;
    const double unaligned = dadl_real(cx, f->model, "unaligned");
    const gsl_matrix *scaler = source.moments.scaler;
    if (unaligned < 1) {
        if (unaligned > 0) {
            dadl_add_members(cx, f->ensemble, target, &source, scaler, weight * unaligned);
        }
        scaler = dadl_aligned_scaler(cx, &source.moments, f->sizes, f->rows);
        weight *= 1 - unaligned;
    }
    dadl_base_learner moved = source.judged[DADL_ATOMS].learner;
    if (moved.atoms.count) {
        const gsl_matrix *z = dadl_scaled(cx, scaler, f->rows);
        moved.atoms = dadl_move_atoms(cx, &moved.atoms, z, (dadl_move_options){f->sizes});
        moved.atoms =
            dadl_atoms_reaching(cx, &moved.atoms, dadl_scaled(cx, scaler, f->all_rows), labelled);
        source.numbers[DADL_ATOMS] = dadl_add_learner(cx, f->ensemble, moved);
    }
    dadl_add_members(cx, f->ensemble, target, &source, scaler, weight);
    f->start = (dadl_stream_start){&f->pool,
                                   {scaler, f->priors},
                                   moved.atoms,
                                   dadl_integer(cx, f->model, "tracked"),
                                   dadl_real(cx, f->model, "caution")};
}

/* Labels can tell which of a few sources suits the target, so with labels those that have every
 * class of the pool vote beside it. */
static void align_sources(dadl_context *cx, fitting *f)
{
    const size_t sources = f->problem.sources;
    const bool several = sources > 1 && sources <= MOST_SEPARATE && f->target.x->size1 > 0;
    bool separate[MOST_SEPARATE] = {0};
    double voters = 1;
    for (size_t s = 0; several && s < sources; s++) {
        const dadl_domain *d = &f->problem.domains[s];
        const size_t *counts = dadl_class_counts(cx, d->y, d->x->size1, f->problem.classes);
        separate[s] = d->x->size2 == f->rows->size2 && d->x->size1 < f->pool.rows.x->size1;
        for (size_t c = 0; c < f->problem.classes; c++) {
            separate[s] = separate[s] && (counts[c] > 1 || f->pool.priors->data[c] == 0);
        }
        voters += separate[s];
    }
    for (size_t s = 0; several && s < sources; s++) {
        if (separate[s]) {
            align(cx, f, fit_alone(cx, f, s), 1 / voters);
        }
    }
    align(cx, f, f->pool, 1 / voters);
}

/* Steps 6 and 7, which see the target's rows under their own scaler. */
static void learn_from_target(dadl_context *cx, fitting *f)
{
    dadl_ensemble *e = f->ensemble;
    const size_t target = f->problem.sources;
    const size_t labelled = f->target.x->size1;
    const size_t rounds = dadl_integer(cx, f->model, "rounds");
    const bool trains =
        rounds > 0 && f->target.unlabelled->size1 >= ROWS_A_CLASS * f->problem.classes;
    if (labelled == 0 && !trains) {
        return;
    }
    const bool few = f->rows->size1 < DADL_LEAST_AVERAGED && f->pool.priors;
    const gsl_matrix *scaler = few ? f->pool.moments.scaler : dadl_own_scaler(cx, f->rows);
    const gsl_matrix *z = dadl_scaled(cx, scaler, f->rows);
    const dadl_map landmarks =
        dadl_find_landmarks(cx, f->rng, z, f->options.landmarks, f->options.averaged);
    if (labelled > 0) {
        const bool drawn = f->estimate.labels == DADL_LABELS_DRAWN && !f->problem.shares;
        dadl_stack_members(cx, f->rng, e,
                           &(dadl_stacking){&f->target, scaler, &landmarks, &f->options,
                                            drawn ? f->priors : f->counts, f->pool.skill});
    }
    if (trains) {
        dadl_self_training s = {z,
                                dadl_ensemble_sum(cx, e, target, f->rows),
                                f->target.y,
                                labelled,
                                f->priors,
                                &landmarks,
                                f->options.penalty,
                                0.5,
                                0.5,
                                rounds};
        if (f->pool.priors) { /* half the say, if no learner did better on the source */
            const dadl_domain some =
                dadl_thinned_domain(cx, f->rng, &f->pool.rows, 2 * (size_t)SAMPLE);
            dadl_judged neighbours = {
                .left_out = dadl_neighbour_votes(cx, f->rng, &some, f->problem.classes)};
            dadl_judge(cx, &neighbours, &some);
            s.vote = 1 - 1 / (1 + dadl_standing(&f->pool, f->pool.judged[DADL_KERNEL].skill));
            s.smoothing = 1 - 1 / (1 + dadl_standing(&f->pool, neighbours.skill));
        }
        const dadl_base_learner g = {.regression = dadl_self_train(cx, f->rng, &s),
                                     .calibration = {1}};
        dadl_add_member(
            cx, e,
            (dadl_member){target, dadl_add_scaler(cx, e, scaler), dadl_add_learner(cx, e, g), 1});
    }
}

/* A weak learner's ratios can favour one class on every row.  Stated priors are known, so the bias
 * takes that out. */
static void set_bias(dadl_context *cx, fitting *f)
{
    const size_t target = f->problem.sources;
    gsl_matrix *bias = dadl_rows(cx, f->biases, target, 1);
    dadl_assign(cx, bias, dadl_log_shares(cx, f->priors));
    const double rows = (double)f->sample->size1;
    if (f->problem.shares && rows > 0) {
        gsl_matrix *p = dadl_ensemble_sum(cx, f->ensemble, target, f->sample);
        dadl_add_row(cx, p, 1, bias);
        dadl_softmax(p, 1);
        dadl_add(
            cx, bias, 1,
            dadl_balance(cx, p, NULL, f->priors, INSISTENCE * rows / (rows + (double)p->size2)));
    }
    dadl_rule_out_unseen(cx, f->priors, bias);
    f->ensemble->temperature = f->rows->size1 > 0 ? TEMPERATURE : 1;
}

/* The share of the answers that adapting changed. */
static double changed_share(dadl_context *cx, const fitting *f)
{
    gsl_matrix *plain =
        dadl_source_ratios(cx, &f->pool, dadl_scaled(cx, f->pool.moments.scaler, f->sample));
    dadl_add_row(cx, plain, 1, dadl_log_shares(cx, f->pool.priors));
    const size_t *before = dadl_best(cx, plain);
    const size_t *after =
        dadl_best(cx, dadl_ensemble_logits(cx, f->ensemble, f->problem.sources, f->sample));
    double changed = 0;
    for (size_t i = 0; i < plain->size1; i++) {
        changed += (before[i] != after[i]) / (double)plain->size1;
    }
    return changed;
}

static void warn_of_priors(dadl_context *cx, const fitting *f)
{
    const size_t classes = f->problem.classes;
    size_t scarce = 0;
    double disputed = 0;
    for (size_t c = 0; c < classes; c++) {
        const double prior = f->priors->data[c];
        scarce += 4 * f->sizes->data[c] < (double)f->rows->size1 * f->pool.priors->data[c];
        disputed += fmax(prior - DADL_AT(f->estimate.interval, 1, c), 0);
    }
    if (f->problem.shares && disputed >= NOTABLE) {
        dadl_warn(
            cx, "shares", NULL,
            "the rows dispute the stated class shares, and following those changed %.0f %% of "
            "the answers; state shares only if you know them",
            100 * changed_share(cx, f));
    }
    const bool unconfirmed = !f->problem.shares && f->target.x->size1 < DADL_LEAST_AVERAGED;
    const double changed = unconfirmed ? changed_share(cx, f) : 0;
    if (changed >= NOTABLE) {
        dadl_warn(cx, "shares", NULL,
                  "adapting changed %.0f %% of the answers, on an estimate of the target's class "
                  "shares that no labels confirm, so they may be worse than unadapted ones; label "
                  "20 rows drawn at random, or if you know the shares say " DADL_OPTION("shares"),
                  100 * changed);
    }
    if (!f->problem.shares && scarce > 0) {
        dadl_warn(cx, "scarce", NULL,
                  "%zu of the %zu classes may be rare or absent in the target, so the model will "
                  "seldom give them, even to later rows that have them; for rows of another mix, "
                  "fit again",
                  scarce, classes);
    }
}

static void report(dadl_context *cx, const fitting *f, const dadl_domain *whole)
{
    static const char *const READINGS[] = {
        [DADL_LABELS_DRAWN] = "are taken as drawn at random, and so as a sample of its classes",
        [DADL_LABELS_EVEN] = "are about even, so they are taken as picked by class",
        [DADL_LABELS_APART] =
            "are of one class, or unlike its other rows, so they are taken as picked"};
    if (whole->x->size1 > 0 && !f->problem.shares) {
        dadl_note(cx, "labels", NULL, "the target's labels %s", READINGS[f->estimate.labels]);
    }
    if (f->pool.priors) {
        warn_of_priors(cx, f);
    }
    double trust = 0;
    for (size_t k = 0; k < f->ensemble->member_count; k++) {
        const dadl_member *m = &f->ensemble->members[k];
        const bool sources = f->ensemble->learners[m->learner].priors;
        trust += m->domain == f->problem.sources && sources ? m->weight : 0;
    }
    dadl_record(cx, f->model, "trust", trust);
    f->model->shares = f->priors;
    f->model->share_estimate = dadl_shares_of_all_rows(
        cx, whole, f->priors,
        f->problem.shares ? dadl_stack(cx, f->priors, f->priors) : f->estimate.interval);
}

static const gsl_matrix *rooted(dadl_context *cx, const dadl_model *model, const gsl_matrix *x)
{
    if (!dadl_flag(cx, model, "root")) {
        return x;
    }
    gsl_matrix *roots = dadl_copy(cx, x);
    dadl_preprocess_fit(cx, "sqrt", roots);
    return roots;
}

/* The rows that are learned from, with their roots taken. */
static dadl_problem prepared(dadl_context *cx, const fitting *f, const dadl_problem *whole)
{
    dadl_problem problem = *whole;
    dadl_domain *domains = dadl_own_domains(cx, &problem);
    const dadl_domain *target = dadl_target(&problem);
    bool negative = false;
    size_t rows = 0;
    for (const dadl_domain *d = domains; d <= target; d++) {
        negative = negative || (d->x->size1 && gsl_matrix_min(d->x) < 0) ||
                   (d->unlabelled->size1 && gsl_matrix_min(d->unlabelled) < 0);
        rows += d < target ? d->x->size1 : 0;
    }
    dadl_decide(cx, f->model, "root", negative ? "false" : "true");
    const size_t scored = DADL_MAX(HELD_SCORES / problem.classes, 2 * problem.classes);
    const size_t fit = DADL_MAX(HELD_ROWS, HELD_VALUES / (target->x->size2 + f->options.landmarks));
    const size_t most = DADL_MIN(fit, scored);
    const size_t held = DADL_MIN(most, rows);
    dadl_require_copies(cx, "a table of the learners' scores", 10, held, problem.classes,
                        "use fewer classes, or logistic");
    if (held < rows) {
        dadl_note(cx, "sources", NULL, "Bridge learns from a sample of %zu of their %zu rows", held,
                  rows);
    }
    for (dadl_domain *d = domains; d <= target; d++) {
        d->unlabelled = d < target ? dadl_rows(cx, d->x, 0, 0)
                                   : dadl_sample_rows(cx, f->rng, d->unlabelled, UNLABELLED_ROWS);
        *d = dadl_thinned_domain(cx, f->rng, d,
                                 d < target ? d->x->size1 * held / DADL_MAX(rows, 1) : most);
        d->x = rooted(cx, f->model, d->x);
        d->unlabelled = rooted(cx, f->model, d->unlabelled);
    }
    return problem;
}

static void fit(dadl_context *cx, dadl_model *model, const dadl_problem *whole, gsl_rng *rng)
{
    static const char *const KINDS[] = {"linear", "kernel", "forest", "atoms", "nothing"};
    state *s = model->state;
    dadl_decide_integer(cx, model, "landmarks", LANDMARKS);
    fitting f = {.model = model,
                 .rng = rng,
                 .ensemble = &s->ensemble,
                 .biases = dadl_zeros(cx, whole->sources + 1, whole->classes),
                 .options = {whole->classes, dadl_integer(cx, model, "landmarks"),
                             dadl_integer(cx, model, "averaged"), dadl_real(cx, model, "ridge"),
                             dadl_lookup(cx, "learner", dadl_setting(cx, model, "without"), KINDS,
                                         DADL_COUNT(KINDS))}};
    model->holds_rows = f.options.averaged < DADL_LEAST_AVERAGED;
    s->ensemble.biases = f.biases;
    f.problem = prepared(cx, &f, whole);
    f.target = *dadl_target(&f.problem);
    f.rows = f.all_rows = dadl_all_rows(cx, &f.target);
    f.counts = dadl_class_weights(cx, f.target.y, NULL, f.target.x->size1, whole->classes);
    // [bridge-steps]
    fit_sources(cx, &f);
    find_priors(cx, &f);
    set_outliers_aside(cx, &f);
    if (f.pool.priors) {
        align_sources(cx, &f);
    }
    learn_from_target(cx, &f);
    set_bias(cx, &f);
    // [/bridge-steps]
    report(cx, &f, dadl_target(whole));
    if (model->scores_only) {
        return;
    }
    s->stream = dadl_begin_stream(cx, rng, &f.start);
    model->updatable = s->stream.tracker.count > 0;
    if (!model->sparse) {
        s->correction =
            dadl_find_correction(cx, whole, &f.target, f.ensemble, dadl_flag(cx, model, "root"));
    }
}

static gsl_matrix *score(dadl_context *cx, const dadl_model *model, size_t domain,
                         const gsl_matrix *x)
{
    const state *s = model->state;
    return dadl_stream_logits(cx, &s->stream, &s->ensemble, domain, rooted(cx, model, x));
}

static void update(dadl_context *cx, dadl_model *model, const dadl_domain *batch,
                   const size_t *places, size_t former, gsl_rng *rng)
{
    (void)former;
    state *s = model->state;
    dadl_domain some = dadl_thinned_domain(cx, rng, batch, SAMPLE);
    if (model->sparse) {
        some = (dadl_domain){dadl_tf_idf_features(cx, &s->words, some.sparse_x), some.y,
                             dadl_tf_idf_features(cx, &s->words, some.sparse_unlabelled)};
    }
    some.x = rooted(cx, model, some.x);
    some.unlabelled = rooted(cx, model, some.unlabelled);
    dadl_follow(cx, rng, &s->stream, &s->ensemble, &some, places, model->classes);
    s->stream.trust = dadl_is(cx, model, "without", "atoms") ? 0 : s->stream.trust;
    dadl_record_detail(cx, model, "atoms", dadl_stream_atoms(cx, &s->stream));
}

static const gsl_matrix *undrifted(dadl_context *cx, const dadl_model *model, size_t domain,
                                   const gsl_matrix *x)
{
    const state *s = model->state;
    const gsl_matrix *z =
        dadl_undrifted(cx, &s->stream, &s->ensemble, domain, rooted(cx, model, x));
    return z && dadl_flag(cx, model, "root") ? dadl_unpreprocessed(cx, "sqrt", NULL, z, x, NULL)
           : z                               ? z
                                             : x;
}

static gsl_matrix *correct(dadl_context *cx, const dadl_model *model, size_t domain,
                           const gsl_matrix *x)
{
    const state *s = model->state;
    dadl_require_map(cx, s->correction.reference);
    return dadl_corrected_rows(cx, &s->correction, domain, undrifted(cx, model, domain, x));
}

/* Without a correction, the shared space is that of the log-likelihood ratios. */
static gsl_matrix *embed(dadl_context *cx, const dadl_model *model, size_t domain,
                         const gsl_matrix *x)
{
    const state *s = model->state;
    x = undrifted(cx, model, domain, x);
    return s->correction.reference
               ? dadl_corrected_coordinates(cx, &s->correction, domain, x)
               : dadl_ensemble_embed(cx, &s->ensemble, domain, rooted(cx, model, x));
}

static void fit_sparse(dadl_context *cx, dadl_model *model, const dadl_problem *problem,
                       gsl_rng *rng)
{
    state *s = model->state;
    const dadl_problem dense = dadl_fit_tf_idf(cx, rng, problem, &s->words);
    fit(cx, model, &dense, rng);
}

static gsl_matrix *score_sparse(dadl_context *cx, const dadl_model *model, size_t domain,
                                const dadl_sparse *x)
{
    const state *s = model->state;
    return score(cx, model, domain, dadl_tf_idf_features(cx, &s->words, x));
}

static void archive(const dadl_archive *a, dadl_model *model)
{
    state *s = model->state;
    dadl_archive_stream(a, &s->stream, &s->ensemble, model->sources + 1, model->classes);
    dadl_archive_correction(a, &s->correction, model->sources, model->classes);
    if (model->sparse) {
        dadl_archive_tf_idf(a, &s->words);
    }
}

const dadl_method dadl_method_bridge = {
    .name = "bridge",
    .summary = "an ensemble, aligned under the target's estimated class shares",
    .needs = DADL_USES_UNLABELLED | DADL_USES_SHARES | DADL_GIVES_PROBABILITIES |
             DADL_USES_WEIGHTS | DADL_PREFERS_AXES,
    .parameters = parameters,
    .preprocess_histograms = "sum",
    .preprocess_others = "none",
    .state_size = sizeof(state),
    .archive = archive,
    .fit = fit,
    .score = score,
    .embed = embed,
    .correct = correct,
    .fit_sparse = fit_sparse,
    .score_sparse = score_sparse,
    .update = update,
};
