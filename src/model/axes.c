/* In a few hundred cells of thousands of genes, most directions are noise, and every learner does
 * better without them.  The axes are those of all domains together, in common z-scores, so they
 * hold a shift and a new class as well as the source's classes.
 *
 * Methods standardise their columns, which makes an axis of noise as loud as the first.  So their
 * number is that under which a source's classes are best predicted, as in histograms.c. */
#include "model/axes.h"

#include "data/sample.h"
#include "features/preprocess.h"
#include "model/histograms.h"
#include "solvers/clusters.h"
#include "solvers/pca.h"

#include <math.h>

enum { ROWS = 2000 }; /* labelled ones of a domain, and as many others, that give the axes */
static const size_t COUNTS[] = {4, 6, 9, 14, 20, 30, 50};

/* Without classes to judge by, the usual number for single cells. */
enum { USUAL = 30 };

static gsl_matrix *scaled(dadl_context *cx, const gsl_matrix *map, const gsl_matrix *x)
{
    gsl_matrix *z = dadl_copy(cx, x);
    dadl_preprocess(cx, "zscore", dadl_rows(cx, map, 0, 2), z);
    return z;
}

static const gsl_matrix *axes_of(dadl_context *cx, const gsl_matrix *map)
{
    if (map->size1 < 3) {
        dadl_fail(cx, "the model's axes are damaged; fit it again");
    }
    return dadl_rows(cx, map, 2, map->size1 - 2);
}

static size_t best_count(dadl_context *cx, const gsl_matrix *map, const dadl_problem *problem)
{
    dadl_domain sample = dadl_evidence_sample(cx, problem);
    const gsl_matrix *u = dadl_along_axes(cx, map, dadl_copy(cx, sample.x));
    size_t best = u->size2;
    double least = INFINITY;
    for (size_t k = 0; k < DADL_COUNT(COUNTS); k++) {
        sample.x = dadl_columns(cx, u, 0, DADL_MIN(COUNTS[k], u->size2));
        const double error = dadl_left_out_error(cx, &sample, problem->classes, "zscore");
        best = error < least ? sample.x->size2 : best;
        least = fmin(least, error);
    }
    return best;
}

const gsl_matrix *dadl_fit_axes(dadl_context *cx, const dadl_problem *problem)
{
    const dadl_mark mark = dadl_enter(cx);
    gsl_rng *rng = dadl_rng(cx, 1);
    gsl_matrix *z = dadl_zeros(cx, 0, dadl_width(problem, 0));
    for (size_t d = 0; d <= problem->sources; d++) {
        if (dadl_width(problem, d) != z->size2) {
            dadl_fail(cx, "domains with unlike features have no common axes; leave out that step");
        }
        const dadl_domain some = dadl_thinned_domain(cx, rng, &problem->domains[d], ROWS);
        z = dadl_stack(cx, z, dadl_all_rows(cx, &some));
    }
    const gsl_matrix *scaler = dadl_preprocess_fit(cx, "zscore", z);

    /* As many axes as rows would give those away. */
    const bool judged = !dadl_is_regression(problem->classes);
    const size_t most = DADL_MIN(judged ? COUNTS[DADL_COUNT(COUNTS) - 1] : USUAL,
                                 z->size1 / DADL_LEAST_AVERAGED + 1);
    const gsl_matrix *map = dadl_stack(cx, scaler, dadl_rough_pca(cx, rng, z, most));
    if (map->size1 == 2) {
        dadl_fail(cx, "the rows are all the same, so they have no axes; leave out that step");
    }
    const size_t count = judged ? best_count(cx, map, problem) : map->size1 - 2;
    return dadl_keep(cx, mark, dadl_copy(cx, dadl_rows(cx, map, 0, count + 2)));
}

gsl_matrix *dadl_along_axes(dadl_context *cx, const gsl_matrix *map, gsl_matrix *x)
{
    const gsl_matrix *axes = map ? axes_of(cx, map) : NULL;
    return axes ? dadl_mul_nt(cx, scaled(cx, map, x), axes) : x;
}

void dadl_place_on_axes(dadl_context *cx, const gsl_matrix *map, const gsl_matrix *coordinates,
                        gsl_matrix *x)
{
    const gsl_matrix *moves = dadl_difference(cx, coordinates, dadl_along_axes(cx, map, x));
    gsl_matrix *z = scaled(cx, map, x);
    dadl_gemm(cx, "NN", 1, moves, axes_of(cx, map), 1, z);
    dadl_assign(cx, x, dadl_unpreprocessed(cx, "zscore", dadl_rows(cx, map, 0, 2), z, x, NULL));
}
