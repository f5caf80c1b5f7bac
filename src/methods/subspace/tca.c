/* Transfer component analysis.
 *
 * Finds directions in a kernel's feature space that keep the rows' variance, and along which the
 * domains' means agree:
 *
 *     minimise  trace(A K M K A') + lambda |A|^2   subject to  A K H K A' = I.
 *
 *   K  m x m    the kernel matrix of the source's and the target's rows
 *   M  m x m    the discrepancy matrix of solvers/discrepancy.h; H centres
 *   A  dim x m  the components; a row x becomes A k(x), for its kernel values k(x)
 *
 * No label enters A.  A classifier is trained on the labelled rows of all domains, so mapped.
 *
 * Departures, as in Long's program, from which the quoted figures come: M has unit norm, and the
 * components and the mapped rows have unit length.  A component's length is taken in the feature
 * space, as in the primal form: that of its coefficients would square each axis's variance, and the
 * first few would drown the rest.  `whiten` restores the constraint's scale, which lifts noise too.
 * Ours: only the leading 3 dim principal axes of K H K are searched.  A domain past `landmarks`
 * rows is sampled to learn A.  Sources are pooled.
 *
 * Pan, Tsang, Kwok and Yang, "Domain adaptation via transfer component analysis", IEEE Transactions
 * on Neural Networks, 2011. */
#include "methods/subspace/tca.h"

#include "core/limits.h"
#include "features/kernel.h"
#include "learners/mapped.h"
#include "solvers/discrepancy.h"
#include "solvers/pca.h"

#include <math.h>

enum { AXES_PER_DIM = 3 }; /* later axes have too little scatter to enter a leading component */

dadl_tca_problem dadl_tca_pose(dadl_context *cx, dadl_model *model, const dadl_problem *problem,
                               gsl_rng *rng)
{
    const size_t most = dadl_integer(cx, model, "landmarks");
    const gsl_matrix *sources = dadl_pool_sources(cx, problem).x;
    const gsl_matrix *target = dadl_all_rows(cx, dadl_target(problem));
    if (DADL_MAX(sources->size1, target->size1) > most) {
        dadl_note(cx, "sample", NULL, "the components are learned from %zu rows a domain", most);
    }
    sources = dadl_sample_rows(cx, rng, sources, most);
    const gsl_matrix *rows = dadl_stack(cx, sources, dadl_sample_rows(cx, rng, target, most));
    dadl_require_copies(cx, "a kernel matrix", 4, rows->size1, rows->size1, "lower `landmarks`");
    const dadl_kernel kernel = dadl_kernel_named(cx, dadl_setting(cx, model, "kernel"),
                                                 dadl_kernel_gamma(cx, DADL_KERNEL_RBF, rows));
    const gsl_matrix *k = dadl_kernel_matrix(cx, kernel, rows, rows);

    const dadl_spectrum axes = dadl_pca(cx, k, AXES_PER_DIM * dadl_integer(cx, model, "dim"));
    for (size_t i = 0; i < axes.vectors->size1; i++) {
        dadl_scale(dadl_rows(cx, axes.vectors, i, 1), sqrt(axes.values[i]));
    }
    double *penalties = DADL_NEW(cx, double, rows->size1);
    for (size_t j = 0; j < rows->size1; j++) {
        penalties[j] = dadl_real(cx, model, "lambda");
    }
    const dadl_discrepancy m = {.source_rows = sources->size1, .overall = 1};
    return (dadl_tca_problem){rows,      sources->size1, axes.vectors, dadl_mean_gaps(cx, &m, k),
                              penalties, kernel};
}

void dadl_tca_finish(dadl_context *cx, dadl_model *model, const dadl_problem *problem, gsl_rng *rng,
                     const dadl_tca_problem *p, gsl_matrix *components)
{
    for (size_t k = 0; k < components->size1 && dadl_flag(cx, model, "whiten"); k++) {
        gsl_matrix *a = dadl_rows(cx, components, k, 1);
        dadl_scale(a, 1 / sqrt(dadl_norm2(dadl_mul_nt(cx, a, p->factor))));
    }
    dadl_map map = {NULL, components, p->rows, p->kernel, .unit_length = true};
    if (p->kernel.type == DADL_KERNEL_LINEAR) { /* A k(x) = (A X) x, so X need not be kept */
        map = (dadl_map){.axes = dadl_mul(cx, components, p->rows), .unit_length = true};
    }
    dadl_note_dimension(cx, model, components->size1);
    dadl_end_with_maps(cx, model, problem, rng, &map, 1, DADL_BY_DISTANCE);
}

static void fit(dadl_context *cx, dadl_model *model, const dadl_problem *problem, gsl_rng *rng)
{
    const dadl_tca_problem p = dadl_tca_pose(cx, model, problem, rng);
    const size_t dim = dadl_integer(cx, model, "dim");
    gsl_matrix *a = dadl_transfer_components(cx, p.factor, p.gaps, p.penalties, dim);
    const dadl_mark mark = dadl_enter(cx);
    const gsl_matrix *ak = dadl_mul(cx, a, dadl_kernel_matrix(cx, p.kernel, p.rows, p.rows));
    for (size_t k = 0; k < a->size1; k++) {
        const double length2 = dadl_dot(dadl_row(ak, k), dadl_row(a, k), a->size2);
        dadl_scale(dadl_rows(cx, a, k, 1), length2 > 0 ? 1 / sqrt(length2) : 1);
    }
    dadl_leave(cx, mark);
    dadl_tca_finish(cx, model, problem, rng, &p, a);
}

static const dadl_parameter parameters[] = {
    DADL_TCA_PARAMETERS,
    DADL_CLASSIFIER_PARAMETER("nearest"),
    {0},
};

const dadl_method dadl_method_tca = {
    .name = "tca",
    .summary = "transfer component analysis: directions of much variance where the means agree",
    .citation = "Pan, Tsang, Kwok and Yang, IEEE TNN 2011",
    .needs = DADL_NEEDS_EQUAL_WIDTHS | DADL_USES_UNLABELLED,
    .parameters = parameters,
    .preprocess_histograms = "sum,zscore,unit",
    .preprocess_others = "zscore,unit",
    .fit = fit,
    DADL_MAPPED_METHOD,
};
