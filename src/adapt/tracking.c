/* Following drift with a dictionary, and without the source.
 *
 * Rows go to the coordinates u of atoms.c, where each lies near one atom.  Given the atoms m0 and
 * the covariance S0 that an earlier batch left, a batch of N rows moves them to the maximum of
 *
 *     sum_i w_i log sum_k pi_c r_k g_ic^SAY t(u_i | m0_k + d + d_c + d_k, S)         c: k's class
 *       - CLASS_INERTIA / 2 sum_c |d_c|^2  -  ATOM_INERTIA / 2 sum_k |d_k|^2
 *       - N KL(S0, S)  +  sum_c q_c log pi_c
 *
 *     d, d_c, d_k   the move of all atoms, of a class's, and of one; lengths are in the metric of S
 *     t             Student's density, so that a stray row pulls little
 *     pi, q         the classes' priors, and what realignment.c estimates of them, in rows
 *     r_k           an atom's share of its class
 *     g_ic          the ensemble's likelihood ratio; for a labelled row, 1 for its class and else 0
 *     w_i           1, or more for a row that is one of few with labels
 *
 * Expectation-maximisation finds it: the codes are the atoms' posteriors, and given them all else
 * has a closed form.  The priors are free, so a batch may have any mix of classes, and a class that
 * is absent moves with the others.
 *
 * There are several starts, and it goes on from the one that is best after two steps.  They are the
 * last two batches' atoms and the fitted ones, each as it is, recentred on the batch, and stretched
 * to it; the ensemble's answers; and the labels.  So it gets past a bad batch, and over a jump.
 *
 * The constants are the same for all data; docs/update.md says how they were chosen.
 *
 * A dictionary for each class that the domains share is SDDL's idea, and its paper names adapting
 * it online as future work.  Moving it by the target's own rows is IDL's.  That small steps can be
 * followed where one large step cannot is from Kumar, Ma and Liang, "Understanding self-training
 * for gradual domain adaptation", ICML 2020.  Souza, Silva, Gama and Batista follow unlabelled
 * streams by clusters in "Data stream classification guided by clustering on nonstationary
 * environments and extreme verification latency", SDM 2015.  The steps for Student's density are
 * those of Peel and McLachlan, "Robust mixture modelling using the t distribution", 2000. */
#include "adapt/tracking.h"

#include "core/labels.h"
#include "solvers/clusters.h"
#include "solvers/ridge.h"
#include "solvers/shares.h"

#include <math.h>

enum { TRIAL_STEPS = 2 };

/* The rows that the old place of a class, and of an atom within it, counts as.  Less follows a
 * quick drift further, and lets an atom slide onto another class sooner. */
static const double CLASS_INERTIA = 15;
static const double ATOM_INERTIA = 30;

/* Of Student's density.  With many, a new class or a stray row drags the atoms. */
static const double FREEDOM = 10;

/* More holds the atoms to the ensemble under a change of priors, and holds them back in a drift. */
static const double SAY = 0.3;

/* The estimated priors' strength, as a share of the batch.  With less, the atom of an absent class
 * takes half of another; with more, a wrong estimate forces the same. */
static const double PRIOR_STRENGTH = 0.5;

/* The fitted covariance's share of S0, which keeps S from collapsing over a long stream. */
static const double MEMORY = 0.3;

/* S0 of k coordinates is then shrunk toward a sphere, by k / (k + SPHERE).  Without that, a wide S
 * takes the shape of a batch's wrong codes, and confirms them; much more blurs the classes. */
static const double SPHERE = 250;

/* What a start must gain, in log-likelihood a row: if it is of the batch before the last, and twice
 * that if of the fit; and for each coordinate, if it is stretched or has forgotten its places.
 * Without them, chance would undo what has been followed. */
static const double STALE = 0.3;
static const double FREED = 0.1;

/* A label counts as up to this many rows, while labels are fewer than one in so many.  More lets a
 * few labels choose among the starts, and a wrong one do more harm. */
static const double LABEL_WEIGHT = 5;

/* ---- Rows under a snapshot ---- */

typedef struct {
    const gsl_matrix *u;
    double *stretch; /* the log of the Jacobian at each row, by which scalers can be compared */
} placed;

static placed place(dadl_context *cx, const dadl_tracker *t, const gsl_matrix *scaler,
                    const gsl_matrix *x)
{
    double *stretch = DADL_NEW(cx, double, x->size1);
    const dadl_mark mark = dadl_enter(cx);
    const gsl_matrix *z = dadl_scaled(cx, scaler, x);
    const double kept = (double)t->snapshots->means->size2 / (double)x->size2;
    for (size_t i = 0; i < z->size1; i++) {
        for (size_t j = 0; j < z->size2; j++) {
            const double factor = DADL_AT(scaler, 1, j);
            const double square = fmin(DADL_AT(z, i, j) * DADL_AT(z, i, j), 1e300);
            stretch[i] += factor > 0 ? kept * log(factor / sqrt(1 + square)) : 0;
        }
    }
    const dadl_atoms atoms = {.axes = t->axes};
    return (placed){dadl_keep(cx, mark, dadl_atom_coordinates(cx, &atoms, z)), stretch};
}

static dadl_coding expect(dadl_context *cx, const dadl_tracker *t, const dadl_snapshot *s,
                          placed rows, const gsl_matrix *hints)
{
    const size_t n = rows.u->size1;
    dadl_coding e = {dadl_zeros(cx, n, t->count), NULL, DADL_NEW(cx, double, n)};
    const dadl_mark mark = dadl_enter(cx);
    gsl_matrix *both = dadl_stack(cx, rows.u, s->means);
    const double log_determinant = dadl_whiten(cx, both, s->covariance);
    e.distances = dadl_keep(
        cx, mark, dadl_distances2(cx, dadl_rows(cx, both, 0, n), dadl_rows(cx, both, n, t->count)));
    const double power = (FREEDOM + (double)rows.u->size2) / 2;
    for (size_t k = 0; k < t->count; k++) {
        const size_t c = t->classes[k];
        const double prior = log(fmax(s->priors->data[c] * t->shares->data[k], 1e-300));
        for (size_t i = 0; i < n; i++) {
            DADL_AT(e.codes, i, k) = prior + DADL_AT(hints, i, c) -
                                     power * log(1 + DADL_AT(e.distances, i, k) / FREEDOM);
        }
    }
    const size_t *best = dadl_best(cx, e.codes);
    for (size_t i = 0; i < n; i++) {
        e.likelihoods[i] = DADL_AT(e.codes, i, best[i]) - log_determinant / 2 + rows.stretch[i];
    }
    dadl_softmax(e.codes, 1);
    for (size_t i = 0; i < n; i++) {
        e.likelihoods[i] -= log(DADL_AT(e.codes, i, best[i]));
    }
    return e;
}

dadl_coding dadl_code_rows(dadl_context *cx, const dadl_tracker *t, const dadl_snapshot *s,
                           const gsl_matrix *x, const gsl_matrix *hints)
{
    gsl_matrix *heeded = dadl_copy(cx, hints);
    dadl_scale(heeded, SAY);
    return expect(cx, t, s, place(cx, t, s->scaler, x), heeded);
}

/* ---- Moving ---- */

/* What is known of a batch before the atoms see it: SAY log g, w and q. */
typedef struct {
    const gsl_matrix *hints;
    double *weights;
    const gsl_matrix *counts;
} evidence;

typedef struct {
    dadl_snapshot from, now;
    placed rows;
    const gsl_matrix *strain; /* CLASS_INERTIA sum d_c' d_c + ATOM_INERTIA sum d_k' d_k */
    dadl_coding expected;
} run;

static gsl_matrix *column_sums(dadl_context *cx, const gsl_matrix *a)
{
    gsl_matrix *sums = dadl_mean_row(cx, a);
    dadl_scale(sums, (double)a->size1);
    return sums;
}

/* The atoms, or the classes: what each one's rows say of the move that it shares with others. */
typedef struct {
    gsl_matrix *precisions, *pulls; /* the weight of that, and the move times its weight */
    double *yields;                 /* 1 / inertia, if it has a move of its own */
} level;

/* One of under five `rows` has no move of its own, which would show them. */
static level level_of(dadl_context *cx, gsl_matrix *precisions, gsl_matrix *pulls,
                      const gsl_matrix *rows, double inertia)
{
    double *yields = DADL_NEW(cx, double, rows->size2);
    double *left = DADL_NEW(cx, double, rows->size2);
    for (size_t k = 0; k < rows->size2; k++) {
        yields[k] = rows->data[k] >= DADL_LEAST_AVERAGED ? 1 / inertia : 0;
        left[k] = 1 / (1 + yields[k] * precisions->data[k]);
    }
    dadl_scale_columns(precisions, left);
    dadl_scale_rows(pulls, left);
    return (level){precisions, pulls, yields};
}

/* Each one's own move, given the move that it shares. */
static gsl_matrix *own_moves(dadl_context *cx, level l, const gsl_matrix *shared)
{
    gsl_matrix *explained = dadl_copy(cx, shared);
    dadl_scale_rows(explained, l.precisions->data);
    gsl_matrix *moves = dadl_difference(cx, l.pulls, explained);
    dadl_scale_rows(moves, l.yields);
    return moves;
}

/* From each atom's weight of rows, and their weighted sum: up the levels to d, and down again. */
static void move_means(dadl_context *cx, const dadl_tracker *t, run *r, const gsl_matrix *sizes,
                       const gsl_matrix *sums)
{
    const gsl_matrix *member = dadl_membership(cx, t);
    const gsl_matrix *rows = column_sums(cx, r->expected.codes);
    gsl_matrix *unmoved = dadl_copy(cx, r->from.means);
    dadl_scale_rows(unmoved, sizes->data);
    const level atoms =
        level_of(cx, dadl_copy(cx, sizes), dadl_difference(cx, sums, unmoved), rows, ATOM_INERTIA);
    const level classes =
        level_of(cx, dadl_mul(cx, atoms.precisions, member), dadl_mul_tn(cx, member, atoms.pulls),
                 dadl_mul(cx, rows, member), CLASS_INERTIA);

    gsl_matrix *moves = dadl_zeros(cx, member->size2, sums->size2);
    dadl_add_row(cx, moves, 1 / fmax(dadl_sum(classes.precisions), 1e-100),
                 column_sums(cx, classes.pulls));
    const gsl_matrix *by_class = own_moves(cx, classes, moves);
    dadl_add(cx, moves, 1, by_class);
    gsl_matrix *means = dadl_mul(cx, member, moves);
    const gsl_matrix *by_atom = own_moves(cx, atoms, means);
    dadl_add(cx, means, 1, by_atom);
    dadl_add(cx, means, 1, r->from.means);
    gsl_matrix *strain = dadl_scatter(cx, by_class);
    dadl_gemm(cx, "TN", ATOM_INERTIA, by_atom, by_atom, CLASS_INERTIA, strain);
    r->now.means = means;
    r->strain = strain;
}

/* Of S0, in rows: N, or in a small batch what a covariance takes to estimate. */
static double strength(const run *r)
{
    return fmax((double)r->rows.u->size1, 2 * (double)r->rows.u->size2);
}

static void maximise(dadl_context *cx, const dadl_tracker *t, run *r, const evidence *known)
{
    const gsl_matrix *u = r->rows.u;
    gsl_matrix *pulling = dadl_copy(cx, r->expected.codes);
    dadl_scale_rows(pulling, known->weights);
    const double total = dadl_sum(pulling);
    gsl_matrix *priors = dadl_mul(cx, column_sums(cx, pulling), dadl_membership(cx, t));
    dadl_add(cx, priors, 1, known->counts);
    dadl_scale(priors, 1 / dadl_sum(priors));
    double *roots = DADL_NEW(cx, double, u->size1);
    for (size_t i = 0; i < u->size1; i++) {
        for (size_t k = 0; k < t->count; k++) {
            DADL_AT(pulling, i, k) *=
                (FREEDOM + (double)u->size2) / (FREEDOM + DADL_AT(r->expected.distances, i, k));
            roots[i] += DADL_AT(pulling, i, k);
        }
        roots[i] = sqrt(roots[i]);
    }
    const gsl_matrix *sizes = column_sums(cx, pulling);
    const gsl_matrix *sums = dadl_mul_tn(cx, pulling, u);
    move_means(cx, t, r, sizes, sums);

    /* sum_ik pulling_ik (u_i - m_k)' (u_i - m_k), from sums over rows and over atoms. */
    const dadl_mark mark = dadl_enter(cx);
    gsl_matrix *rooted = dadl_copy(cx, u);
    dadl_scale_rows(rooted, roots);
    gsl_matrix *s = dadl_scatter(cx, rooted);
    gsl_matrix *weighted = dadl_copy(cx, r->now.means);
    dadl_scale_rows(weighted, sizes->data);
    dadl_gemm(cx, "TN", 1, dadl_difference(cx, weighted, sums), r->now.means, 1, s);
    dadl_gemm(cx, "TN", -1, r->now.means, sums, 1, s);
    dadl_add(cx, s, 1, r->strain);
    dadl_add(cx, s, strength(r), r->from.covariance);
    dadl_scale(s, 1 / (total + strength(r)));
    r->now.covariance = dadl_keep(cx, mark, s);
    r->now.priors = priors;
}

/* Over N. */
static double objective_of(dadl_context *cx, const run *r, const evidence *known)
{
    const size_t width = r->rows.u->size2;
    gsl_matrix *root = dadl_identity(cx, width);
    const double widening = dadl_whiten(cx, root, r->now.covariance) -
                            dadl_whiten(cx, dadl_identity(cx, width), r->from.covariance);
    const gsl_matrix *inverse = dadl_gram(cx, root);
    const double divergence =
        (widening + dadl_inner(cx, r->from.covariance, inverse) - (double)width) / 2;
    return (dadl_dot(r->expected.likelihoods, known->weights, r->rows.u->size1) -
            dadl_inner(cx, r->strain, inverse) / 2 - strength(r) * divergence +
            dadl_inner(cx, known->counts, dadl_log_shares(cx, r->now.priors))) /
           (double)r->rows.u->size1;
}

static run begin(dadl_context *cx, const dadl_tracker *t, dadl_snapshot from, const gsl_matrix *x,
                 const evidence *known)
{
    gsl_matrix *covariance = dadl_copy(cx, from.covariance);
    dadl_scale(covariance, 1 - MEMORY);
    dadl_add(cx, covariance, MEMORY, t->snapshots->covariance);
    const double width = (double)covariance->size1;
    dadl_add_diagonal(covariance, dadl_trace(covariance) / SPHERE);
    dadl_scale(covariance, SPHERE / (width + SPHERE));
    from.covariance = covariance;
    from.priors = t->snapshots[DADL_FITTED].priors;
    run r = {from, from, place(cx, t, from.scaler, x)};
    r.expected = expect(cx, t, &from, r.rows, known->hints);
    return r;
}

/* `trace` may be NULL.  With many classes a step's work is large, so only its result is kept. */
static void climb(dadl_context *cx, const dadl_tracker *t, run *r, const evidence *known,
                  size_t steps, double *trace)
{
    gsl_matrix *codes = dadl_copy(cx, r->expected.codes);
    gsl_matrix *distances = dadl_copy(cx, r->expected.distances);
    r->expected.codes = codes;
    r->expected.distances = distances;
    for (size_t step = 0; step < steps; step++) {
        const bool last = step + 1 == steps;
        const dadl_mark mark = dadl_enter(cx);
        run next = *r;
        maximise(cx, t, &next, known);
        next.expected = expect(cx, t, &next.now, next.rows, known->hints);
        if (trace) {
            trace[step] = objective_of(cx, &next, known);
        }
        if (last) {
            *r = next;
        } else { /* the next step reads nothing else of this one */
            dadl_assign(cx, codes, next.expected.codes);
            dadl_assign(cx, distances, next.expected.distances);
            dadl_leave(cx, mark);
        }
    }
}

/* ---- Starting ---- */

/* Unless `guided`, the ensemble has no say, and its priors count as one row. */
static evidence evidence_of(dadl_context *cx, const dadl_tracked_batch *batch, bool guided)
{
    const size_t rows = batch->x->size1;
    const double weight = (double)rows / LABEL_WEIGHT / (double)DADL_MAX(batch->labelled, 1);
    gsl_matrix *hints = dadl_copy(cx, batch->hints);
    dadl_scale(hints, guided ? SAY : 0);
    gsl_matrix *counts = dadl_copy(cx, batch->alignment.priors);
    dadl_scale(counts, guided ? 1 + PRIOR_STRENGTH * (double)rows : 1);
    const evidence known = {hints, DADL_NEW(cx, double, rows), counts};
    for (size_t i = 0; i < rows; i++) {
        known.weights[i] = i < batch->labelled ? fmax(fmin(weight, LABEL_WEIGHT), 1) : 1;
        for (size_t c = 0; i < batch->labelled && c < hints->size2; c++) {
            DADL_AT(hints, i, c) = c == batch->y[i] ? 0 : DADL_IMPOSSIBLE;
        }
    }
    return known;
}

typedef struct {
    size_t snapshot;
    enum { AS_IT_IS, RECENTRED, STRETCHED } way;
    enum { BY_ATOMS, BY_ENSEMBLE, BY_LABELS } codes; /* the first ones */
} start;

static const start STARTS[] = {{DADL_FITTED, AS_IT_IS},
                               {DADL_FITTED, RECENTRED},
                               {DADL_FITTED, STRETCHED},
                               {DADL_FITTED, RECENTRED, BY_ENSEMBLE},
                               {DADL_LATEST, RECENTRED, BY_LABELS},
                               {DADL_LATEST, AS_IT_IS},
                               {DADL_LATEST, RECENTRED},
                               {DADL_LATEST, STRETCHED},
                               {DADL_PREVIOUS, AS_IT_IS},
                               {DADL_PREVIOUS, RECENTRED},
                               {DADL_PREVIOUS, STRETCHED}};

/* By the squares of its ratios, since it is timid under a shift. */
static void lead_by_ensemble(dadl_context *cx, const dadl_tracker *t, run *r,
                             const dadl_tracked_batch *batch)
{
    gsl_matrix *logits = dadl_copy(cx, evidence_of(cx, batch, true).hints);
    dadl_scale(logits, 2 / SAY);
    dadl_add_row(cx, logits, 1, dadl_log_shares(cx, batch->alignment.priors));
    r->expected.codes = dadl_mul_nt(cx, logits, dadl_membership(cx, t));
    dadl_add_row(cx, r->expected.codes, 1, dadl_log_shares(cx, t->shares));
    dadl_softmax(r->expected.codes, 1);
}

/* Codes the rows by atoms that are centred on their class's labelled rows, and then lets the atoms
 * forget their old places. */
static void lead_by_labels(dadl_context *cx, const dadl_tracker *t, run *r, const evidence *known,
                           const dadl_tracked_batch *batch)
{
    const gsl_matrix *member = dadl_membership(cx, t);
    const gsl_matrix *centres =
        dadl_weighted_class_means(cx, r->from.means, t->classes, t->shares->data, member->size2);
    const gsl_matrix *misses =
        dadl_difference(cx, dadl_rows(cx, r->rows.u, 0, batch->labelled),
                        dadl_pick_rows(cx, centres, batch->y, batch->labelled));
    gsl_matrix *means = dadl_mul(cx, member, dadl_class_means(cx, misses, batch->y, member->size2));
    dadl_add(cx, means, 1, r->from.means);
    r->now.means = means;
    r->expected = expect(cx, t, &r->now, r->rows, known->hints);
    for (size_t step = 0; step < TRIAL_STEPS; step++) {
        maximise(cx, t, r, known);
        r->from.means = r->now.means;
    }
}

static run tried(dadl_context *cx, const dadl_tracker *t, start how,
                 const dadl_tracked_batch *batch, const evidence *known, double *merit)
{
    dadl_snapshot from = t->snapshots[how.snapshot];
    if (how.way != AS_IT_IS) {
        from.scaler = dadl_carried_scaler(cx, from.scaler, from.alignment.scaler,
                                          batch->alignment.scaler, how.way == STRETCHED);
    }
    from.alignment = batch->alignment;
    run r = begin(cx, t, from, batch->x, known);
    if (how.codes == BY_ENSEMBLE) {
        lead_by_ensemble(cx, t, &r, batch);
    } else if (how.codes == BY_LABELS) {
        lead_by_labels(cx, t, &r, known, batch);
    }
    climb(cx, t, &r, known, TRIAL_STEPS, NULL);
    const double age = how.snapshot == DADL_FITTED ? 2 : how.snapshot == DADL_PREVIOUS;
    const bool freed = how.way == STRETCHED || how.codes == BY_LABELS;
    *merit = objective_of(cx, &r, known) - STALE * age * t->moved -
             FREED * (double)r.rows.u->size2 * freed;
    return r;
}

/* The mean length of the atoms' moves, each over its distance from the nearest other class. */
static double stride_of(dadl_context *cx, const dadl_tracker *t, const run *r)
{
    const gsl_matrix *use = dadl_mean_row(cx, r->expected.codes);
    gsl_matrix *both = dadl_stack(cx, r->from.means, r->now.means);
    dadl_whiten(cx, both, r->from.covariance);
    const gsl_matrix *d = dadl_distances2(cx, dadl_rows(cx, both, 0, t->count), both);
    double stride = 0;
    for (size_t k = 0; k < t->count; k++) {
        double nearest = INFINITY;
        for (size_t other = 0; other < t->count; other++) {
            nearest =
                t->classes[other] == t->classes[k] ? nearest : fmin(nearest, DADL_AT(d, k, other));
        }
        stride += use->data[k] * sqrt(DADL_AT(d, k, t->count + k) / fmax(nearest, 1e-12));
    }
    return stride;
}

dadl_move dadl_track(dadl_context *cx, const dadl_tracker *t, const dadl_tracked_batch *batch)
{
    /* The ensemble has no say among the starts, since it would always favour the fitted atoms. */
    const evidence known = evidence_of(cx, batch, false);
    const start *best = STARTS;
    double highest = -INFINITY;
    for (const start *how = STARTS; how < STARTS + DADL_COUNT(STARTS); how++) {
        double merit = -INFINITY;
        const dadl_mark mark = dadl_enter(cx);
        if (how->codes == BY_LABELS ? batch->labelled > 0
                                    : t->moved || how->snapshot == DADL_FITTED) {
            tried(cx, t, *how, batch, &known, &merit);
        }
        dadl_leave(cx, mark);
        best = merit > highest ? how : best;
        highest = fmax(merit, highest);
    }
    run r = tried(cx, t, *best, batch, &known, &highest);
    const evidence guided = evidence_of(cx, batch, true);
    climb(cx, t, &r, &guided, DADL_TRACKING_STEPS, batch->objective);
    return (dadl_move){r.from, r.now, stride_of(cx, t, &r)};
}

double dadl_settled_skill(dadl_context *cx, const dadl_tracker *t, const dadl_domain *domain)
{
    const dadl_mark mark = dadl_enter(cx);
    const dadl_snapshot *fitted = &t->snapshots[DADL_FITTED];
    const gsl_matrix *truth = dadl_one_hot(cx, domain->y, domain->x->size1, fitted->priors->size2);
    const evidence none = evidence_of(
        cx,
        &(dadl_tracked_batch){domain->x, .hints = dadl_zeros(cx, truth->size1, truth->size2),
                              .alignment = fitted->alignment},
        true);
    run r = begin(cx, t, *fitted, domain->x, &none);
    climb(cx, t, &r, &none, DADL_TRACKING_STEPS, NULL);
    const gsl_matrix *p = dadl_mul(cx, r.expected.codes, dadl_membership(cx, t));
    const double skill = 1 - dadl_norm2(dadl_difference(cx, p, truth)) /
                                 fmax(dadl_norm2(dadl_centred(cx, truth)), 1e-3);
    dadl_leave(cx, mark);
    return fmax(skill, 0);
}
