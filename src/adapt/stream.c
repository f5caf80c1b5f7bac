/* Two learners follow a stream, and they fail in different ways.
 *
 *     the ensemble   is realigned to each batch from the fit (realignment.c).  It has no memory, so
 *                    it cannot be led astray, nor follow classes that move apart.
 *     the atoms      move on from the last batch (tracking.c).  They follow a long drift, but slide
 *                    off classes that overlap, and may land on the wrong ones after a leap.
 *
 * The answer is  w p_atoms + (1 - w) p_ensemble.  The weight w is at most the trust, which is low
 * if the atoms slid off the source's own classes, and which labels move.  It falls with their
 * footing:
 *
 *     footing = max(min(the footing before, steadiness), the share of answers that the two agree
 * on)
 *
 * A move is steady if it keeps an earlier batch's atoms' answers, or their classes' shares, or is
 * short beside the distance between classes.  So the footing is that of the worst step since the
 * two last agreed.  Labels restore it.  The fitted atoms' answers have no authority, so a first
 * move must keep the shares, or agree with the ensemble.
 *
 * A row is answered by whichever of the last two batches is likelier to have made it.  So a bad
 * batch does not spoil the answers for good rows. */
#include "adapt/stream.h"

#include "adapt/tracking.h"
#include "core/labels.h"
#include "core/message.h"
#include "data/sample.h"
#include "solvers/clusters.h"
#include "solvers/shares.h"

#include <math.h>

enum { SAMPLE = 1000 }; /* rows of the source that the atoms' skill is judged on */

/* The chance that the next rows are like the batch before the last, and that they have the usual
 * mix.  More survives a bad batch better, and makes less of a good one. */
static const double RELAPSE = 0.1;

/* The strength of the trust so far, in labels.  Less learns it sooner, and with more noise. */
static const double TRUST_STRENGTH = 20;

/* The ensemble's weight on the rows as realigned, beside them as given.  More gains under a drift
 * that the atoms cannot follow, and loses where a change of priors is taken for one. */
static const double REALIGNED = 0.4;

/* The footings at which the atoms have no weight, and all of their trust.  Smooth drifts stay above
 * the second, and a change of person in activity data falls to the first. */
static const double LOST = 0.6;
static const double FIRM = 0.75;

/* What a change of the classes' shares takes from a move's steadiness.  Atoms that land on the
 * wrong rows seldom keep their shares, and at this value a change of a twelfth is still firm. */
static const double SLIP = 3;

/* The share of its confidence that a row beyond the atoms' reach gives up, as in ensemble.c. */
static const double DOUBT = 0.9;

/* No probability is quite 0, so that evidence can raise it again. */
static const double FLOOR = 1e-3;

static size_t classes_of(const dadl_stream *s)
{
    return s->tracker.snapshots->priors->size2;
}

/* The ensemble's classes x C. */
static gsl_matrix *placing(dadl_context *cx, const dadl_stream *s)
{
    return dadl_one_hot(cx, s->places, s->known, classes_of(s));
}

/* (1 - share) a + share b. */
static gsl_matrix *mixed(dadl_context *cx, const gsl_matrix *a, double share, const gsl_matrix *b)
{
    gsl_matrix *sum = dadl_copy(cx, a);
    dadl_scale(sum, 1 - share);
    dadl_add(cx, sum, share, b);
    return sum;
}

dadl_stream dadl_begin_stream(dadl_context *cx, gsl_rng *rng, const dadl_stream_start *start)
{
    const dadl_source_learners *source = start->source;
    if (start->atoms.count == 0) {
        return (dadl_stream){0};
    }
    gsl_matrix *identity = dadl_zeros(cx, 2, source->rows.x->size2);
    gsl_matrix_set_all(dadl_rows(cx, identity, 1, 1), 1);
    const dadl_tracker at_home =
        dadl_tracker_of(cx, &source->judged[DADL_ATOMS].learner.atoms, start->most,
                        (dadl_alignment){identity, source->priors});
    const dadl_domain some = dadl_thinned_domain(cx, rng, &source->rows, SAMPLE);
    const double skill = dadl_settled_skill(cx, &at_home, &some);
    const size_t classes = source->priors->size2;
    size_t *places = DADL_NEW(cx, size_t, classes);
    for (size_t c = 0; c < classes; c++) {
        places[c] = c;
    }
    const dadl_alignment usual = {start->alignment.scaler,
                                  mixed(cx, start->alignment.priors, 0.5, source->priors)};
    return (dadl_stream){dadl_tracker_of(cx, &start->atoms, start->most, usual),
                         dadl_summarise_source(cx, rng, source, start->caution),
                         skill * dadl_standing(source, skill), classes, places};
}

/* ---- The two learners' answers ---- */

/* The ensemble's probabilities of its own classes, under some priors of all. */
static gsl_matrix *ensemble_probabilities(dadl_context *cx, const dadl_stream *s,
                                          const dadl_ensemble *e, const gsl_matrix *priors,
                                          const gsl_matrix *x)
{
    const size_t target = e->biases->size1 - 1;
    gsl_matrix *biases = dadl_copy(cx, e->biases);
    dadl_assign(cx, dadl_rows(cx, biases, target, 1),
                dadl_log_shares(cx, dadl_mul_nt(cx, priors, placing(cx, s))));
    dadl_ensemble reweighted = *e;
    reweighted.biases = biases;
    gsl_matrix *p = dadl_ensemble_logits(cx, &reweighted, target, x);
    dadl_softmax(p, 1);
    return p;
}

/* Its answers for the rows as given and as realigned, pooled.  The first loses its confidence
 * by itself once the rows are beyond the fitted atoms' reach. */
static gsl_matrix *ensemble_view(dadl_context *cx, const dadl_stream *s, const dadl_ensemble *e,
                                 dadl_alignment now, const gsl_matrix *x)
{
    const dadl_alignment then = s->tracker.snapshots[DADL_FITTED].alignment;
    const gsl_matrix *carried = dadl_carried_rows(cx, then.scaler, now.scaler, x);
    return dadl_mul(cx,
                    mixed(cx, ensemble_probabilities(cx, s, e, then.priors, x), REALIGNED,
                          ensemble_probabilities(cx, s, e, now.priors, carried)),
                    placing(cx, s));
}

/* 1 x C: 1 for each class that is listed, and else 0. */
static gsl_matrix *having(dadl_context *cx, const size_t *listed, size_t count, size_t classes)
{
    gsl_matrix *has = dadl_zeros(cx, 1, classes);
    for (size_t k = 0; k < count; k++) {
        has->data[listed[k]] = 1;
    }
    return has;
}

/* The log-likelihood ratios behind its view, with 0 for a class that it lacks. */
static gsl_matrix *hints_of(dadl_context *cx, const dadl_stream *s, const gsl_matrix *priors,
                            const gsl_matrix *view)
{
    const gsl_matrix *known = having(cx, s->places, s->known, view->size2);
    gsl_matrix *hints = dadl_copy(cx, view);
    for (size_t i = 0; i < view->size1; i++) {
        for (size_t c = 0; c < view->size2; c++) {
            DADL_AT(hints, i, c) =
                known->data[c] * log((DADL_AT(view, i, c) + FLOOR) / (priors->data[c] + FLOOR));
        }
    }
    return hints;
}

/* The probabilities of one learner, with another's for the classes that it lacks. */
static gsl_matrix *completed(dadl_context *cx, const gsl_matrix *p, const gsl_matrix *has,
                             const gsl_matrix *other)
{
    gsl_matrix *all = dadl_copy(cx, other);
    for (size_t i = 0; i < p->size1; i++) {
        const double left = dadl_dot(dadl_row(other, i), has->data, p->size2);
        for (size_t c = 0; c < p->size2; c++) {
            DADL_AT(all, i, c) = has->data[c] > 0 ? left * DADL_AT(p, i, c) : DADL_AT(other, i, c);
        }
    }
    return all;
}

typedef struct {
    gsl_matrix *atoms, *ensemble;
    dadl_coding coding;
} answers;

static answers answer(dadl_context *cx, const dadl_stream *s, const dadl_snapshot *at,
                      const gsl_matrix *x, const gsl_matrix *view)
{
    const dadl_tracker *t = &s->tracker;
    const dadl_coding coding =
        dadl_code_rows(cx, t, at, x, hints_of(cx, s, at->alignment.priors, view));
    const gsl_matrix *p = dadl_mul(cx, coding.codes, dadl_membership(cx, t));
    return (answers){completed(cx, p, having(cx, t->classes, t->count, p->size2), view),
                     completed(cx, view, having(cx, s->places, s->known, p->size2), p), coding};
}

/* ---- A batch ---- */

/* The most probable weight of the atoms, given some labels. */
static double trust_after(double before, answers a, const size_t *y, size_t labelled)
{
    double trust = 0.5;
    for (size_t step = 0; step < DADL_TRACKING_STEPS; step++) {
        double won = TRUST_STRENGTH * before;
        for (size_t i = 0; i < labelled; i++) {
            const double atoms = trust * (DADL_AT(a.atoms, i, y[i]) + FLOOR);
            won += atoms / (atoms + (1 - trust) * (DADL_AT(a.ensemble, i, y[i]) + FLOOR));
        }
        trust = won / (TRUST_STRENGTH + (double)labelled);
    }
    return trust;
}

/* Rows with the label of a new class take no part. */
static dadl_alignment realigned(dadl_context *cx, gsl_rng *rng, const dadl_stream *s,
                                const dadl_ensemble *e, const dadl_domain *batch)
{
    const gsl_matrix *to_all = placing(cx, s);
    const gsl_matrix *known = having(cx, s->places, s->known, classes_of(s));
    bool *old = DADL_NEW(cx, bool, batch->x->size1);
    for (size_t i = 0; i < batch->x->size1; i++) {
        old[i] = known->data[batch->y[i]] > 0;
    }
    dadl_domain rows = dadl_flagged(cx, batch, old, true);
    rows.unlabelled = batch->unlabelled;
    rows.y = dadl_best(
        cx, dadl_mul_nt(cx, dadl_one_hot(cx, rows.y, rows.x->size1, classes_of(s)), to_all));
    const dadl_alignment usual = s->tracker.snapshots[DADL_FITTED].alignment;
    dadl_alignment a = dadl_realign(cx, rng, &s->source, e, usual.scaler, &rows);
    a.priors = completed(cx, dadl_mul(cx, a.priors, to_all), known, usual.priors);
    a.priors = mixed(cx, a.priors, RELAPSE, usual.priors);
    return a;
}

static double agreement(dadl_context *cx, const gsl_matrix *a, const gsl_matrix *b)
{
    const size_t *first = dadl_best(cx, a);
    const size_t *second = dadl_best(cx, b);
    double same = 0;
    for (size_t i = 0; i < a->size1; i++) {
        same += first[i] == second[i];
    }
    return same / (double)a->size1;
}

/* Sets the footing of a move's end, and the trust. */
static void judge(dadl_context *cx, dadl_stream *s, dadl_move *move, const dadl_tracked_batch *rows,
                  const gsl_matrix *view)
{
    const answers after = answer(cx, s, &move->end, rows->x, view);
    const gsl_matrix *shares = dadl_mean_row(cx, after.atoms);
    double footing =
        fmax(agreement(cx, view, after.atoms), fmin(move->start.footing, 1 - move->stride));
    for (size_t k = DADL_LATEST; k <= DADL_PREVIOUS; k++) {
        const dadl_snapshot *old = &s->tracker.snapshots[k];
        const double kept = agreement(cx, answer(cx, s, old, rows->x, view).atoms, after.atoms);
        const double held =
            1 - SLIP * dadl_total_variation(shares->data, old->priors->data, shares->size2);
        footing = fmax(footing, s->tracker.moved ? fmin(old->footing, fmax(kept, held)) : held);
    }
    const double labelled = (double)rows->labelled;
    move->end.footing = footing + (1 - footing) * labelled / (labelled + 2 * (double)view->size2);
    if (rows->labelled > 0) { /* a few labels are no fair judge of atoms that they have moved */
        const bool many = rows->labelled >= 10 * s->tracker.count + move->end.means->size2;
        s->trust = trust_after(s->trust, many ? after : answer(cx, s, &move->start, rows->x, view),
                               rows->y, rows->labelled);
    }
}

void dadl_follow(dadl_context *cx, gsl_rng *rng, dadl_stream *s, const dadl_ensemble *e,
                 const dadl_domain *batch, const size_t *places, size_t classes)
{
    dadl_tracker *t = &s->tracker;
    dadl_renumber_tracker(cx, t, places, classes);
    size_t *numbers = DADL_NEW(cx, size_t, s->known);
    for (size_t c = 0; c < s->known; c++) {
        numbers[c] = places[s->places[c]];
    }
    s->places = numbers;
    if (dadl_row_count(batch) < DADL_LEAST_AVERAGED) {
        if (dadl_row_count(batch) > 0) {
            dadl_warn(cx, "few", NULL,
                      "the batch has under five rows, which the model would reveal, so its atoms "
                      "stay where they were; gather more rows, and update with them all");
        }
        return;
    }
    const dadl_alignment alignment = realigned(cx, rng, s, e, batch);
    const size_t labelled = batch->x->size1;
    gsl_matrix *has = having(cx, t->classes, t->count, classes);
    for (size_t i = 0; i < labelled; i++) {
        if (has->data[batch->y[i]]++ == 0) {
            dadl_add_atom(cx, t, batch, alignment.scaler, batch->y[i]);
        }
    }
    const gsl_matrix *x = dadl_all_rows(cx, batch);
    const gsl_matrix *view = ensemble_view(cx, s, e, alignment, x);
    const dadl_tracked_batch rows = {x, batch->y, labelled, hints_of(cx, s, alignment.priors, view),
                                     alignment};
    dadl_move move = dadl_track(cx, t, &rows);
    move.end.priors = mixed(cx, move.end.priors, RELAPSE, t->snapshots[DADL_FITTED].priors);
    judge(cx, s, &move, &rows, view);
    t->snapshots[DADL_PREVIOUS] = t->snapshots[DADL_LATEST];
    t->snapshots[DADL_LATEST] = move.end;
    t->moved = true;
}

/* ---- Answering ---- */

static double weight_of(const dadl_stream *s, const dadl_snapshot *at)
{
    return s->trust * fmin(fmax((at->footing - LOST) / (FIRM - LOST), 0), 1);
}

static gsl_matrix *pooled(dadl_context *cx, const dadl_stream *s, double w, answers a)
{
    gsl_matrix *p = dadl_copy(cx, a.ensemble);
    for (size_t i = 0; i < p->size1; i++) {
        const double nearest = gsl_matrix_min(dadl_rows(cx, a.coding.distances, i, 1));
        const double doubt = DOUBT / (1 + exp((s->tracker.reach - nearest) / 2));
        for (size_t c = 0; c < p->size2; c++) {
            const double atoms = (1 - doubt) * DADL_AT(a.atoms, i, c) + doubt / (double)p->size2;
            DADL_AT(p, i, c) += w * (atoms - DADL_AT(p, i, c));
        }
    }
    return p;
}

static bool has_moved(const dadl_stream *s, const dadl_ensemble *e, size_t domain)
{
    return s->tracker.moved && domain + 1 == e->biases->size1;
}

gsl_matrix *dadl_stream_logits(dadl_context *cx, const dadl_stream *s, const dadl_ensemble *e,
                               size_t domain, const gsl_matrix *x)
{
    if (s->tracker.count == 0) {
        return dadl_ensemble_logits(cx, e, domain, x);
    }
    gsl_matrix *logits = dadl_zeros(cx, x->size1, classes_of(s));
    if (!has_moved(s, e, domain)) {
        const gsl_matrix *known = dadl_ensemble_logits(cx, e, domain, x);
        gsl_matrix_set_all(logits, DADL_IMPOSSIBLE);
        for (size_t c = 0; c < s->known; c++) {
            dadl_assign(cx, dadl_columns(cx, logits, s->places[c], 1),
                        dadl_columns(cx, known, c, 1));
        }
        return logits;
    }
    const gsl_matrix *p[2];
    gsl_matrix *odds = dadl_zeros(cx, x->size1, 2);
    for (size_t k = 0; k < 2; k++) {
        const dadl_snapshot *at = &s->tracker.snapshots[DADL_LATEST + k];
        const answers a = answer(cx, s, at, x, ensemble_view(cx, s, e, at->alignment, x));
        p[k] = pooled(cx, s, weight_of(s, at), a);
        for (size_t i = 0; i < x->size1; i++) {
            DADL_AT(odds, i, k) = a.coding.likelihoods[i] + log(k ? RELAPSE : 1 - RELAPSE);
        }
    }
    dadl_softmax(odds, 1);
    for (size_t i = 0; i < x->size1; i++) {
        for (size_t c = 0; c < logits->size2; c++) {
            DADL_AT(logits, i, c) = log(DADL_AT(odds, i, 0) * DADL_AT(p[0], i, c) +
                                        DADL_AT(odds, i, 1) * DADL_AT(p[1], i, c) + 1e-12);
        }
    }
    return logits;
}

/* The atoms' version of a row is the row as their fitted scaler would give it, less its code times
 * their movement.  The ensemble's is the row realigned.  They are pooled as the answers are. */
const gsl_matrix *dadl_undrifted(dadl_context *cx, const dadl_stream *s, const dadl_ensemble *e,
                                 size_t domain, const gsl_matrix *x)
{
    if (!has_moved(s, e, domain)) {
        return NULL;
    }
    const dadl_tracker *t = &s->tracker;
    const dadl_snapshot *then = &t->snapshots[DADL_FITTED];
    const dadl_snapshot *now = &t->snapshots[DADL_LATEST];
    const answers a = answer(cx, s, now, x, ensemble_view(cx, s, e, now->alignment, x));
    const gsl_matrix *moved =
        dadl_carried_rows(cx, then->scaler, now->scaler, dadl_atoms_as_rows(cx, t, now));
    gsl_matrix *back = dadl_carried_rows(cx, then->scaler, now->scaler, x);
    dadl_gemm(cx, "NN", -1, a.coding.codes,
              dadl_difference(cx, moved, dadl_atoms_as_rows(cx, t, then)), 1, back);
    return mixed(cx, dadl_carried_rows(cx, then->alignment.scaler, now->alignment.scaler, x),
                 weight_of(s, now), back);
}

gsl_matrix *dadl_stream_atoms(dadl_context *cx, const dadl_stream *s)
{
    const dadl_tracker *t = &s->tracker;
    return dadl_beside(cx, dadl_transpose(cx, dadl_labels_to_matrix(cx, t->classes, t->count)),
                       dadl_atoms_as_rows(cx, t, &t->snapshots[DADL_LATEST]));
}

void dadl_archive_stream(const dadl_archive *a, dadl_stream *s, dadl_ensemble *e, size_t domains,
                         size_t classes)
{
    const dadl_archive own = dadl_section(a, "stream");
    if (!dadl_archive_has(&own, "places", s->tracker.count > 0)) {
        dadl_archive_ensemble(a, e, domains, classes);
        return;
    }
    dadl_archive_indices(&own, "places", &s->places, &s->known, classes);
    dadl_archive_ensemble(a, e, domains, s->known);
    dadl_archive_source_summary(&own, &s->source, e);
    dadl_archive_tracker(&own, &s->tracker, s->source.moments.scaler->size2, classes);
    dadl_archive_number(&own, "trust", &s->trust);
    if (!(s->trust >= 0 && s->trust <= 1)) {
        dadl_fail(a->cx, "the model's atoms are damaged; fit it again");
    }
}
