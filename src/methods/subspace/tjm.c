/* Transfer joint matching: transfer components that also drop the source rows unlike the target.
 *
 *     minimise  trace(A K M K A') + lambda (|As|_2,1 + |At|^2)   subject to  A K H K A' = I.
 *
 *   K, M, H, A   as in tca.c
 *   As, At       the columns of A for the source's rows and for the target's
 *   |As|_2,1     the sum of the lengths of those columns, which drives whole columns to zero
 *
 * Each round solves tca's eigenproblem with the penalty lambda G, where G is diagonal: 1 for a
 * target row, and 1 / (2 |a_i|) for a source row, from the last round's column a_i.  The first
 * round has G = I, and so finds tca's directions.
 *
 * Departures: those of tca.c, but a component's length is that of its coefficients, since the
 * quoted figures are of the kernel form.
 *
 * Long, Wang, Ding, Sun and Yu, "Transfer joint matching for unsupervised domain adaptation", CVPR,
 * 2014. */
#include "core/progress.h"
#include "learners/mapped.h"
#include "methods/subspace/tca.h"
#include "solvers/discrepancy.h"

#include <math.h>

#define LEAST_LENGTH 1e-8 /* of a column: keeps the penalty of a dropped row finite */

static void fit(dadl_context *cx, dadl_model *model, const dadl_problem *problem, gsl_rng *rng)
{
    const dadl_tca_problem p = dadl_tca_pose(cx, model, problem, rng);
    const double lambda = dadl_real(cx, model, "lambda");
    const size_t dim = dadl_integer(cx, model, "dim");
    const size_t rounds = dadl_integer(cx, model, "rounds");
    gsl_matrix *a = dadl_transfer_components(cx, p.factor, p.gaps, p.penalties, dim);
    for (size_t round = 1; round < rounds; round++) {
        dadl_advance(cx, "reweighting the source", round, rounds);
        const dadl_mark mark = dadl_enter(cx);
        for (size_t i = 0; i < p.source_rows; i++) {
            const double length = sqrt(dadl_norm2(dadl_columns(cx, a, i, 1)));
            p.penalties[i] = lambda / (2 * fmax(length, LEAST_LENGTH));
        }
        dadl_assign(cx, a, dadl_transfer_components(cx, p.factor, p.gaps, p.penalties, dim));
        dadl_leave(cx, mark);
    }
    dadl_tca_finish(cx, model, problem, rng, &p, a);
}

static const dadl_parameter parameters[] = {
    DADL_TCA_PARAMETERS,
    {"rounds", DADL_INTEGER, "10", 1, 1000, NULL, "rounds of reweighting the source's rows"},
    DADL_CLASSIFIER_PARAMETER("nearest"),
    {0},
};

const dadl_method dadl_method_tjm = {
    .name = "tjm",
    .summary = "transfer joint matching: transfer components, with the source's rows reweighted",
    .citation = "Long, Wang, Ding, Sun and Yu, CVPR 2014",
    .needs = DADL_NEEDS_EQUAL_WIDTHS | DADL_USES_UNLABELLED,
    .parameters = parameters,
    .preprocess_histograms = "sum,zscore,unit",
    .preprocess_others = "zscore,unit",
    .fit = fit,
    DADL_MAPPED_METHOD,
};
