/* A change of shares and a shift of features both move the target away from the source, and only a
 * change of shares can be undone by reweighting the source's classes.  So let
 *
 *     Q(s) = |mean of k(., x) over the target - sum_c s_c mean over the source's class c|^2
 *
 * (Iyer, Nath and Sarawagi, ICML 2014), plus its sampling noise.  If what s leaves is a Gaussian
 * shift of unknown size in 2 nu effective dimensions, then integrating the size out gives s the
 * likelihood Q(s)^-nu.  A small shift makes that sharp, and a large one flat.
 *
 * Two witnesses give a Q each: the rows themselves, and the linear expert's scores, where the
 * classes stand apart.  The candidates lie on the line from the source's shares to those that the
 * first witness likes best.  The source's own shares have the prior odds C - 1, since more
 * classes can explain more of any shift by chance.
 *
 * The two uses of the shares risk different things.  Aligning under a change that did not happen
 * only leaves part of a shift in place, as not adapting would; favouring classes by it does harm.
 * So the second use multiplies those odds by `caution`, and between the two
 * Bridge adapts little.
 */
#include "methods/bridge/mix.h"

#include "core/labels.h"
#include "data/sample.h"
#include "solvers/shares.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sf_gamma.h>
#include <math.h>

enum { STEPS = 20 }; /* along the line */
static const double TINY = 1e-12;

typedef struct {
    gsl_matrix *gram;  /* C x C, such that Q(s) = s gram s' for shares that sum to 1 */
    gsl_matrix *noise; /* 1 x C: the sampling variance of each class's mean */
    double target_noise;
} witness;

static double mean_entry(dadl_context *cx, const gsl_matrix *a)
{
    return dadl_mean_row(cx, dadl_transpose(cx, dadl_mean_row(cx, a)))->data[0];
}

static witness witness_of(dadl_context *cx, const gsl_matrix *x, const size_t *y, size_t classes,
                          const gsl_matrix *target)
{
    witness w = {dadl_zeros(cx, classes, classes), dadl_zeros(cx, 1, classes), 0};
    const dadl_mark mark = dadl_enter(cx);
    const dadl_kernel k = {DADL_KERNEL_RBF, dadl_kernel_gamma(cx, DADL_KERNEL_RBF, x)};
    const gsl_matrix *by_class = dadl_class_means(cx, dadl_kernel_matrix(cx, k, x, x), y, classes);
    const gsl_matrix *within = dadl_class_means(cx, dadl_transpose(cx, by_class), y, classes);
    const gsl_matrix *toward = dadl_mean_row(cx, dadl_kernel_matrix(cx, k, target, x));
    const double *across = dadl_class_means(cx, dadl_transpose(cx, toward), y, classes)->data;
    const double among = mean_entry(cx, dadl_kernel_matrix(cx, k, target, target));
    const size_t *counts = dadl_class_counts(cx, y, x->size1, classes);
    for (size_t c = 0; c < classes; c++) {
        for (size_t d = 0; d < classes; d++) {
            DADL_AT(w.gram, c, d) = DADL_AT(within, c, d) - across[c] - across[d] + among;
        }
        w.noise->data[c] = (1 - DADL_AT(within, c, c)) / fmax((double)counts[c] - 1, 1);
    }
    w.target_noise = (1 - among) / fmax((double)target->size1 - 1, 1);
    dadl_leave(cx, mark);
    return w;
}

static double distance(dadl_context *cx, const witness *w, const gsl_matrix *shares)
{
    double q = dadl_inner(cx, dadl_mul(cx, shares, w->gram), shares) + w->target_noise;
    for (size_t c = 0; c < shares->size2; c++) {
        q += shares->data[c] * shares->data[c] * w->noise->data[c];
    }
    return fmax(q, TINY);
}

/* Of drawn labels, under a Dirichlet distribution about the shares. */
static double log_likelihood(const gsl_matrix *drawn, const gsl_matrix *shares, double worth)
{
    double sum = 0;
    for (size_t c = 0; c < shares->size2; c++) {
        sum +=
            gsl_sf_lnpoch(worth * (double)shares->size2 * shares->data[c] + TINY, drawn->data[c]);
    }
    return sum;
}

dadl_mix dadl_read_mix(dadl_context *cx, gsl_rng *rng, const dadl_domain *source,
                       const dadl_experts *experts, const gsl_matrix *unlabelled,
                       const gsl_matrix *drawn, const dadl_bridge_options *options)
{
    const gsl_matrix *usual = experts->shares;
    const size_t classes = usual->size2;
    dadl_mix mix = {dadl_copy(cx, usual), dadl_copy(cx, usual), 1, 1 / (double)source->x->size1};
    if (unlabelled->size1 == 0) {
        return mix;
    }
    const dadl_mark mark = dadl_enter(cx);
    const size_t width = source->x->size2;
    const dadl_domain both = {dadl_beside(cx, source->x, experts->left_out[DADL_LINEAR_EXPERT]),
                              source->y, dadl_zeros(cx, 0, width + classes)};
    const dadl_domain some = dadl_thinned_domain(cx, rng, &both, DADL_BRIDGE_SAMPLE);
    const gsl_matrix *target = dadl_sample_rows(cx, rng, unlabelled, DADL_BRIDGE_SAMPLE);
    const witness rows =
        witness_of(cx, dadl_columns(cx, some.x, 0, width), some.y, classes, target);
    const witness scores = witness_of(cx, dadl_columns(cx, some.x, width, classes), some.y, classes,
                                      dadl_expert_scores(cx, experts, DADL_LINEAR_EXPERT, target));

    const gsl_matrix *change = dadl_difference(cx, dadl_nearest_mix(cx, rows.gram, usual), usual);
    gsl_matrix *candidates = dadl_zeros(cx, STEPS + 1, classes);
    gsl_matrix *posterior = dadl_zeros(cx, 1, STEPS + 1);
    for (size_t k = 0; k <= STEPS; k++) {
        gsl_matrix *s = dadl_rows(cx, candidates, k, 1);
        dadl_assign(cx, s, usual);
        dadl_add(cx, s, (double)k / STEPS, change);
        const double q = distance(cx, &rows, s) * distance(cx, &scores, s);
        posterior->data[k] = log_likelihood(drawn, s, options->worth) - options->evidence * log(q);
    }
    posterior->data[0] += log(STEPS * (double)(classes - 1));
    gsl_matrix *cautious = dadl_copy(cx, posterior);
    cautious->data[0] += log(options->caution);
    dadl_softmax(posterior, 1);
    dadl_softmax(cautious, 1);
    dadl_assign(cx, mix.at_hand, dadl_mul(cx, posterior, candidates));
    /* A few rows say little of the rows to come, however clear their own classes are. */
    const double reach = (double)target->size1 / (double)(target->size1 + classes);
    dadl_gemm(cx, "NN", reach, cautious, candidates, 1 - reach, mix.shares);
    mix.kept = posterior->data[0];
    mix.distance = distance(cx, &rows, mix.at_hand);
    dadl_leave(cx, mark);
    return mix;
}

bool dadl_are_even(const gsl_matrix *counts)
{
    double total = 0;
    double present = 0;
    for (size_t c = 0; c < counts->size2; c++) {
        total += counts->data[c];
        present += counts->data[c] > 0;
    }
    return present > 1 && dadl_norm2(counts) * present / total - total < present - 1;
}

/* The statistic is a mean of chi-square variables, whose tail is at most that of one. */
bool dadl_stand_apart(dadl_context *cx, const gsl_matrix *labelled, const gsl_matrix *unlabelled)
{
    if (labelled->size1 == 0 || unlabelled->size1 == 0) {
        return false;
    }
    const gsl_matrix *all = dadl_stack(cx, labelled, unlabelled);
    const double variance = dadl_norm2(dadl_centred(cx, all)) / (double)all->size1;
    const double noise = variance * (1 / (double)labelled->size1 + 1 / (double)unlabelled->size1);
    const gsl_matrix *gap =
        dadl_difference(cx, dadl_mean_row(cx, labelled), dadl_mean_row(cx, unlabelled));
    return dadl_norm2(gap) > gsl_cdf_chisq_Qinv(0.01, 1) * noise + TINY;
}

gsl_matrix *dadl_shares_given_labels(dadl_context *cx, const gsl_matrix *shares,
                                     const gsl_matrix *counts, dadl_gathering how, double worth)
{
    const size_t classes = shares->size2;
    double fewest = INFINITY;
    for (size_t c = 0; c < classes; c++) {
        fewest = counts->data[c] > 0 ? fmin(fewest, counts->data[c]) : fewest;
    }
    gsl_matrix *given = dadl_copy(cx, shares);
    double total = 0;
    for (size_t c = 0; c < classes; c++) {
        double *share = &given->data[c];
        if (how == DADL_LABELS_DRAWN) {
            *share = worth * (double)shares->size2 * *share + counts->data[c];
        } else if (counts->data[c] == 0 && how == DADL_LABELS_EVEN) {
            *share /= fewest; /* whoever found so many of each other class found none of this */
        } else if (counts->data[c] > 0 && *share == 0) {
            *share = 1 / (double)classes;
        }
        total += *share;
    }
    dadl_scale(given, 1 / total);
    return given;
}
