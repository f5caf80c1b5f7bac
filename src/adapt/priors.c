/* Under label shift alone, the priors s maximise sum_i log sum_c s_c p(x_i | c), and
 * expectation-maximisation finds them.  But that takes any shift of the features for label shift.
 * So it only gives one end of a line of candidates, whose other end is the source's priors.
 *
 * Only label shift can be undone by reweighting the source's classes.  So, with k an RBF kernel on
 * a classifier's scores, let
 *
 *     Q(s) = |mean of k(., x) over the target - sum_c s_c mean over the source's class c|^2
 *
 * plus its sampling noise.  If what s leaves is a Gaussian shift of unknown size in 2 EVIDENCE
 * effective dimensions, integrating the size out gives s the likelihood Q(s)^-EVIDENCE.  A small
 * shift makes that sharp, and a large one flat.  Each free prior can explain one of those
 * dimensions by chance, so the source's own priors have the odds caution^min(C - 1, 2 EVIDENCE)
 * against all other candidates.  The estimate is the posterior mean.  Labels that were drawn at
 * random then update it as they would a Dirichlet distribution.
 *
 * A shift along the very direction that separates the classes is not told from label shift by any
 * statistic of the rows.  So the interval is wider than the posterior: see interval_of().
 *
 * Saerens, Latinne and Decaestecker, "Adjusting the outputs of a classifier to new a priori
 * probabilities: a simple procedure", Neural Computation, 2002.
 * Iyer, Nath and Sarawagi, "Maximum mean discrepancy for class ratio estimation", ICML 2014. */
#include "adapt/priors.h"

#include "core/labels.h"
#include "data/sample.h"
#include "features/kernel.h"
#include "solvers/shares.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

enum {
    STEPS = 20,         /* along the line */
    MOST_ROUNDS = 1000, /* of expectation-maximisation */
    SOURCE_ROWS = 1000, /* in Q, whose cost grows with their square */
};
static const double SETTLED = 1e-6; /* the share of rows that a round moves, at which rounds end */
static const double TINY = 1e-12;

/* From 3 to 5, more finds more label shift on the field suite, and little that is not there. */
static const double EVIDENCE = 5;

/* The strength of the estimate beside drawn labels, in labels per class. */
static const double STRENGTH = 3;

/* The interval allows for a shift along the classes' own direction of this many times the size of
 * what the estimate leaves unexplained. */
static const double HIDDEN = 1.5;

gsl_matrix *dadl_likeliest_priors(dadl_context *cx, const gsl_matrix *ratios,
                                  const gsl_matrix *usual)
{
    gsl_matrix *s = dadl_copy(cx, usual);
    const dadl_mark mark = dadl_enter(cx);
    gsl_matrix *p = dadl_copy(cx, ratios);
    dadl_softmax(p, 1);
    double change = 1;
    for (size_t round = 0; round < MOST_ROUNDS && change > SETTLED * (double)s->size2; round++) {
        const dadl_mark each = dadl_enter(cx);
        gsl_matrix *inverse_sums = dadl_mul_nt(cx, s, p);
        for (size_t i = 0; i < p->size1; i++) {
            inverse_sums->data[i] = inverse_sums->data[i] > 0 ? 1 / inverse_sums->data[i] : 0;
        }
        gsl_matrix *next = dadl_mul(cx, inverse_sums, p);
        dadl_scale_columns(next, s->data);
        dadl_add(cx, next, 1, usual);
        dadl_scale(next, 1 / dadl_sum(next));
        change = dadl_total_variation(next->data, s->data, s->size2);
        dadl_assign(cx, s, next);
        dadl_leave(cx, each);
    }
    dadl_leave(cx, mark);
    return s;
}

/* Q(s) = among + s (within s' - 2 across'), with the sampling noise in the first two. */
typedef struct {
    gsl_matrix *within, *across;
    double among;
} discrepancy;

static discrepancy discrepancy_of(dadl_context *cx, const dadl_domain *source,
                                  const gsl_matrix *target, size_t classes)
{
    const gsl_matrix *x = source->x;
    const size_t *y = source->y;
    const double *v = source->weights;
    const dadl_kernel k = {DADL_KERNEL_RBF, dadl_kernel_gamma(cx, DADL_KERNEL_RBF, x)};
    const gsl_matrix *by_class =
        dadl_weighted_class_means(cx, dadl_kernel_matrix(cx, k, x, x), y, v, classes);
    const gsl_matrix *toward = dadl_mean_row(cx, dadl_kernel_matrix(cx, k, target, x));
    const double n = (double)target->size1;
    const double among = dadl_sum(dadl_kernel_matrix(cx, k, target, target)) / (n * n);
    const discrepancy q = {
        dadl_weighted_class_means(cx, dadl_transpose(cx, by_class), y, v, classes),
        dadl_transpose(cx,
                       dadl_weighted_class_means(cx, dadl_transpose(cx, toward), y, v, classes)),
        among + (1 - among) / fmax(n - 1, 1)};
    const size_t *counts = dadl_class_counts(cx, y, x->size1, classes);
    for (size_t c = 0; c < classes; c++) {
        DADL_AT(q.within, c, c) += (1 - DADL_AT(q.within, c, c)) / fmax((double)counts[c] - 1, 1);
    }
    return q;
}

static double discrepancy_at(dadl_context *cx, const discrepancy *q, const gsl_matrix *s)
{
    gsl_matrix *slopes = dadl_mul(cx, s, q->within);
    dadl_add(cx, slopes, -2, q->across);
    return fmax(q->among + dadl_inner(cx, slopes, s), TINY);
}

/* Whether the mean scores of the labelled and the unlabelled rows are further apart than chance
 * takes them once in a hundred times.  The statistic is a mean of chi-square variables, whose tail
 * is at most that of one. */
static bool stand_apart(dadl_context *cx, const dadl_domain *target)
{
    if (target->x->size1 == 0 || target->unlabelled->size1 == 0) {
        return false;
    }
    const gsl_matrix *all = dadl_all_rows(cx, target);
    const double variance = dadl_norm2(dadl_centred(cx, all)) / (double)all->size1;
    const double noise =
        variance * (1 / (double)target->x->size1 + 1 / (double)target->unlabelled->size1);
    const gsl_matrix *gap =
        dadl_difference(cx, dadl_mean_row(cx, target->x), dadl_mean_row(cx, target->unlabelled));
    return dadl_norm2(gap) > gsl_cdf_chisq_Qinv(0.01, 1) * noise + TINY;
}

/* Labels are even if the classes that have any are more so than a draw from even classes is on
 * average. */
static dadl_gathering gathering_of(dadl_context *cx, const dadl_domain *target,
                                   const gsl_matrix *counts)
{
    const double total = dadl_sum(counts);
    double present = 0;
    for (size_t c = 0; c < counts->size2; c++) {
        present += counts->data[c] > 0;
    }
    if (present > 1 && dadl_norm2(counts) * present / total - total < present - 1) {
        return DADL_LABELS_EVEN;
    }
    return present == 1 || stand_apart(cx, target) ? DADL_LABELS_APART : DADL_LABELS_DRAWN;
}

static gsl_matrix *given_labels(dadl_context *cx, const gsl_matrix *priors,
                                const gsl_matrix *counts, dadl_gathering how)
{
    const size_t classes = priors->size2;
    double fewest = INFINITY;
    for (size_t c = 0; c < classes; c++) {
        fewest = counts->data[c] > 0 ? fmin(fewest, counts->data[c]) : fewest;
    }
    gsl_matrix *given = dadl_copy(cx, priors);
    for (size_t c = 0; c < classes; c++) {
        double *prior = &given->data[c];
        if (how == DADL_LABELS_DRAWN) {
            *prior = STRENGTH * (double)classes * *prior + counts->data[c];
        } else if (counts->data[c] == 0 && how == DADL_LABELS_EVEN) {
            *prior /= fewest; /* whoever found so many of each other class found none of this */
        } else if (counts->data[c] > 0 && *prior == 0) {
            *prior = 1 / (double)classes;
        }
    }
    dadl_scale(given, 1 / dadl_sum(given));
    return given;
}

/* By bisection: GSL's own inverse aborts on some counts of a few hundred. */
static double beta_quantile(double share, double a, double b)
{
    double below = 0;
    for (int halving = 1; halving <= 40; halving++) {
        const double tried = below + ldexp(1, -halving);
        below = gsl_cdf_beta_P(tried, a, b) < share ? tried : below;
    }
    return below;
}

/* A shift of size d along the line from the other classes to class c, whose length is D, passes for
 * a change of d / D in its prior.  Enough drawn labels give their own 95 % interval (Jeffreys's) if
 * that is the narrower, since it rests on no model of the shift. */
static gsl_matrix *interval_of(dadl_context *cx, const discrepancy *q, const gsl_matrix *usual,
                               const gsl_matrix *priors, const gsl_matrix *drawn)
{
    const double labels = dadl_sum(drawn);
    const double left = q->within ? discrepancy_at(cx, q, priors) : 0;
    const gsl_matrix *products = q->within ? dadl_mul(cx, usual, q->within) : NULL;
    const double centre = products ? dadl_inner(cx, products, usual) : 0;
    gsl_matrix *interval = dadl_zeros(cx, 2, priors->size2);
    for (size_t c = 0; c < priors->size2; c++) {
        const double s = priors->data[c];
        const double length =
            products ? DADL_AT(q->within, c, c) - 2 * products->data[c] + centre : 0;
        const double error =
            length > TINY ? HIDDEN * sqrt(left / length) * (1 - usual->data[c]) : 1;
        const double found = drawn->data[c];
        const double other = labels - found;
        const double modelled[] = {fmax(s - error, 0), s > 0 ? fmin(s + error, 1) : 0};
        const double counted[] = {
            found > 0 ? fmin(beta_quantile(0.025, found + 0.5, other + 0.5), s) : 0,
            other > 0 ? fmax(beta_quantile(0.975, found + 0.5, other + 0.5), s) : 1};
        const double *ends =
            counted[1] - counted[0] < modelled[1] - modelled[0] ? counted : modelled;
        DADL_AT(interval, 0, c) = ends[0];
        DADL_AT(interval, 1, c) = ends[1];
    }
    return interval;
}

/* The posterior mean on the line.  A few rows say little of the rows to come, however clear their
 * own classes are, so they shorten it. */
static gsl_matrix *posterior_mean(dadl_context *cx, const discrepancy *q, const gsl_matrix *ratios,
                                  const gsl_matrix *usual, double caution)
{
    const size_t classes = usual->size2;
    const double reach = (double)ratios->size1 / (double)(ratios->size1 + classes);
    const gsl_matrix *change = dadl_difference(cx, dadl_likeliest_priors(cx, ratios, usual), usual);
    gsl_matrix *candidates = dadl_zeros(cx, STEPS + 1, classes);
    gsl_matrix *posterior = dadl_zeros(cx, 1, STEPS + 1);
    dadl_add_row(cx, candidates, 1, usual);
    for (size_t t = 0; t <= STEPS; t++) {
        gsl_matrix *s = dadl_rows(cx, candidates, t, 1);
        dadl_add(cx, s, reach * (double)t / STEPS, change);
        posterior->data[t] = -EVIDENCE * log(discrepancy_at(cx, q, s));
    }
    posterior->data[0] += log(STEPS) + log(caution) * fmin((double)(classes - 1), 2 * EVIDENCE);
    dadl_softmax(posterior, 1);
    return dadl_mul(cx, posterior, candidates);
}

dadl_prior_estimate dadl_estimate_priors(dadl_context *cx, gsl_rng *rng, const dadl_domain *source,
                                         const dadl_domain *target, const gsl_matrix *ratios,
                                         double caution)
{
    const size_t classes = ratios->size2;
    const gsl_matrix *counts = dadl_class_weights(cx, target->y, NULL, target->x->size1, classes);
    const dadl_gathering how = gathering_of(cx, target, counts);

    /* Without a source, the classes that have labels are taken for even. */
    gsl_matrix *usual =
        dadl_class_weights(cx, source->y, source->weights, source->x->size1, classes);
    for (size_t c = 0; c < classes && source->x->size1 == 0; c++) {
        usual->data[c] = counts->data[c] > 0;
    }
    dadl_scale(usual, 1 / dadl_sum(usual));
    const gsl_matrix *priors = usual;
    discrepancy q = {0};
    if (source->x->size1 > 0 && ratios->size1 > 0) {
        const dadl_domain some = dadl_thinned_domain(cx, rng, source, SOURCE_ROWS);
        q = discrepancy_of(cx, &some, target->unlabelled, classes);
        priors = posterior_mean(cx, &q, ratios, usual, caution);
    }
    priors = given_labels(cx, priors, counts, how);
    const gsl_matrix *drawn = how == DADL_LABELS_DRAWN ? counts : dadl_zeros(cx, 1, classes);
    return (dadl_prior_estimate){priors, interval_of(cx, &q, usual, priors, drawn), how};
}

gsl_matrix *dadl_shares_of_all_rows(dadl_context *cx, const dadl_domain *target,
                                    const gsl_matrix *priors, const gsl_matrix *interval)
{
    if (dadl_row_count(target) == 0) {
        return NULL;
    }
    gsl_matrix *shares = dadl_stack(cx, priors, interval);
    dadl_scale(shares, (double)target->unlabelled->size1);
    dadl_add_row(cx, shares, 1,
                 dadl_class_weights(cx, target->y, NULL, target->x->size1, priors->size2));
    dadl_scale(shares, 1 / (double)dadl_row_count(target));
    return shares;
}
