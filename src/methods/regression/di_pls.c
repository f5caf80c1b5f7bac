/* Domain-invariant partial least squares.  Each factor's weights w solve
 *
 *     minimise  |X - y w'|^2 + lambda w' |Cs - Ct| w
 *
 *     X, y    the labelled rows and their responses, less what the earlier factors explain
 *     Cs, Ct  the covariances of the sources and of the target, likewise deflated
 *     |A|     A with the magnitudes of its eigenvalues, which makes the problem convex
 *
 * The second term bounds the gap between the variances of the scores X w in the two domains.  By
 * the authors' rule, lambda makes the two terms equal at the weights of plain PLS.  Each domain is
 * centred by itself.
 *
 * Departures: several sources are pooled.  Wide rows are first turned into their own span, which
 * changes no result.
 *
 * Nikzad-Langerodi, Zellinger, Lughofer and Saminger-Platz, "Domain-invariant partial-least-squares
 * regression", Analytical Chemistry, 2018. */
#include "core/linalg.h"
#include "core/progress.h"
#include "learners/linear.h"
#include "learners/mapped.h"

#include <math.h>

enum { LABELLED, SOURCE, TARGET, SETS };

/* Of unit length; NULL if nothing is left to explain. */
static gsl_matrix *weights_of(dadl_context *cx, gsl_matrix *const x[SETS], const gsl_matrix *y,
                              double lambda, double least)
{
    gsl_matrix *w = dadl_mul_tn(cx, y, x[LABELLED]);
    if (!(dadl_norm2(w) > least)) {
        return NULL;
    }
    dadl_unit_rows(w);
    gsl_matrix *gap = dadl_scatter(cx, x[SOURCE]);
    dadl_scale(gap, 1 / (double)x[SOURCE]->size1);
    dadl_add(cx, gap, -1 / (double)x[TARGET]->size1, dadl_scatter(cx, x[TARGET]));
    const dadl_spectrum s = dadl_eigen(cx, gap);
    gsl_matrix *along = dadl_mul_nt(cx, w, s.vectors);
    if (isnan(lambda)) {
        gsl_matrix *rest = dadl_copy(cx, x[LABELLED]);
        dadl_gemm(cx, "NN", -1, y, w, 1, rest);
        double discrepancy = 0;
        for (size_t k = 0; k < along->size2; k++) {
            discrepancy += fabs(s.values[k]) * along->data[k] * along->data[k];
        }
        lambda = discrepancy > 0 ? dadl_norm2(rest) / discrepancy : 0;
    }
    for (size_t k = 0; k < along->size2; k++) {
        along->data[k] /= 1 + lambda * fabs(s.values[k]) / dadl_norm2(y);
    }
    w = dadl_mul(cx, along, s.vectors);
    dadl_unit_rows(w);
    return w;
}

/* Takes the regression on the scores t off the columns of x, and returns its loadings. */
static gsl_matrix *deflate(dadl_context *cx, gsl_matrix *x, const gsl_matrix *t)
{
    gsl_matrix *loadings = dadl_mul_tn(cx, t, x);
    dadl_scale(loadings, dadl_norm2(t) > 0 ? 1 / dadl_norm2(t) : 0);
    dadl_gemm(cx, "NN", -1, t, loadings, 1, x);
    return loadings;
}

/* 1 x columns.  The arguments are centred, and are used up. */
static gsl_matrix *slopes_of(dadl_context *cx, gsl_matrix *const x[SETS], gsl_matrix *y,
                             size_t factors, double lambda)
{
    const size_t width = x[LABELLED]->size2;
    gsl_matrix *slopes = dadl_zeros(cx, 1, width);
    gsl_matrix *rotations = dadl_zeros(cx, factors, width); /* as in solvers/pls.h */
    gsl_matrix *loadings = dadl_zeros(cx, factors, width);
    const double least = 1e-18 * dadl_norm2(y) * dadl_norm2(x[LABELLED]);
    const dadl_mark mark = dadl_enter(cx);
    const gsl_matrix *w = NULL;
    for (size_t k = 0; k < factors && (w = weights_of(cx, x, y, lambda, least)); k++) {
        dadl_advance(cx, "factors", k, factors);
        gsl_matrix *r = dadl_copy(cx, w);
        dadl_gemm(cx, "NN", -1, dadl_mul_nt(cx, w, loadings), rotations, 1, r);
        dadl_assign(cx, dadl_rows(cx, rotations, k, 1), r);
        const gsl_matrix *t = dadl_mul_nt(cx, x[LABELLED], w);
        dadl_add(cx, slopes, *deflate(cx, y, t)->data, r);
        dadl_assign(cx, dadl_rows(cx, loadings, k, 1), deflate(cx, x[LABELLED], t));
        deflate(cx, x[SOURCE], dadl_mul_nt(cx, x[SOURCE], w));
        deflate(cx, x[TARGET], dadl_mul_nt(cx, x[TARGET], w));
        dadl_leave(cx, mark);
    }
    return slopes;
}

static void fit(dadl_context *cx, dadl_model *model, const dadl_problem *problem, gsl_rng *rng)
{
    const dadl_domain labelled = dadl_pool_all(cx, problem);
    const dadl_domain sources = dadl_pool_sources(cx, problem);
    const gsl_matrix *y = dadl_responses(cx, &labelled, 1);
    size_t factors = 0;
    if (dadl_is(cx, model, "factors", "auto")) {
        dadl_fit_pls(cx, rng, labelled, &factors);
    }
    factors = dadl_decide_integer(cx, model, "factors", factors);
    const dadl_domain *target =
        dadl_row_count(dadl_target(problem)) > 1 ? dadl_target(problem) : &sources;
    gsl_matrix *x[SETS] = {dadl_centred(cx, labelled.x),
                           dadl_centred(cx, dadl_all_rows(cx, &sources)),
                           dadl_centred(cx, dadl_all_rows(cx, target))};
    const gsl_matrix *span = NULL;
    if (x[LABELLED]->size1 + x[SOURCE]->size1 + x[TARGET]->size1 < labelled.x->size2) {
        const gsl_matrix *all = dadl_stack(cx, x[LABELLED], dadl_stack(cx, x[SOURCE], x[TARGET]));
        const dadl_singular s = dadl_svd(cx, all);
        size_t rank = 0;
        while (rank < all->size1 && s.values[rank] > DADL_RANK_TOLERANCE * s.values[0]) {
            rank++;
        }
        span = dadl_rows(cx, s.right, 0, rank);
        for (size_t k = 0; k < SETS; k++) {
            x[k] = dadl_mul_nt(cx, x[k], span);
        }
    }
    const double lambda =
        dadl_is(cx, model, "lambda", "auto") ? NAN : dadl_real(cx, model, "lambda");
    const gsl_matrix *slopes = slopes_of(cx, x, dadl_centred(cx, y), factors, lambda);
    slopes = span ? dadl_mul(cx, slopes, span) : slopes;
    dadl_end_with_learner(
        model, (dadl_learner){.coefficients = dadl_through_means(cx, slopes, labelled.x, y)});
}

static const dadl_parameter parameters[] = {
    {"factors", DADL_INTEGER, "auto", 1, 1000, NULL,
     "latent variables; auto: as many as plain PLS chooses by cross-validation"},
    {"lambda", DADL_REAL, "auto", 0, 1e30, NULL,
     "penalty on unlike variances of the scores; auto: the authors' rule, for each factor"},
    {0},
};

const dadl_method dadl_regressor_di_pls = {
    .name = "di-pls",
    .summary = "domain-invariant PLS: factors whose variance is alike in both domains",
    .citation =
        "Nikzad-Langerodi, Zellinger, Lughofer and Saminger-Platz, Analytical Chemistry 2018",
    .needs = DADL_REGRESSES | DADL_NEEDS_EQUAL_WIDTHS | DADL_USES_UNLABELLED,
    .parameters = parameters,
    .preprocess_histograms = "sum,center",
    .preprocess_others = "center",
    .fit = fit,
    DADL_LEARNER_METHOD,
};
