/* Robust domain adaptation with low-rank reconstruction: turn each source so that the labelled
 * target rows rebuild it with a code of low rank, outliers aside.
 *
 *   B    d x D   the leading principal directions of all labelled rows, turned among themselves
 *                to be the target's singular vectors, and scaled to give rows of length about 1
 *   S_i  N_i x d the labelled rows of source i along B
 *   W_i  d x d   its orthogonal turn (solvers/lowrank.c)
 *
 * A one-against-all support vector machine is trained on the rows S_i W_i and the labelled target
 * rows.  No label enters the turns.
 *
 * Departures: the paper turns all D features, at D^3 a round, and gives no alpha or beta.  The
 * machine here is linear.  The default `penalty` stops the solver short of a minimum: the objective
 * sees no labels, and the turns that minimise it mix up the classes.
 *
 * Jhuo, Liu, Lee and Chang, "Robust visual domain adaptation with low-rank reconstruction", CVPR
 * 2012. */
#include "learners/mapped.h"
#include "solvers/lowrank.h"
#include "solvers/pca.h"

#include <math.h>

/* B, with the target's singular values along it. */
static dadl_spectrum target_frame(dadl_context *cx, dadl_map reduce, const gsl_matrix *all,
                                  const gsl_matrix *target)
{
    const double length = sqrt(dadl_norm2(dadl_apply_map(cx, &reduce, all)) / (double)all->size1);
    dadl_spectrum frame = dadl_eigen(cx, dadl_scatter(cx, dadl_apply_map(cx, &reduce, target)));
    for (size_t k = 0; k < frame.vectors->size1; k++) {
        frame.values[k] = sqrt(fmax(frame.values[k], 0)) / length;
    }
    frame.vectors = dadl_mul(cx, frame.vectors, reduce.axes);
    dadl_scale(frame.vectors, 1 / length);
    return frame;
}

static void fit(dadl_context *cx, dadl_model *model, const dadl_problem *problem, gsl_rng *rng)
{
    const dadl_domain all = dadl_pool_all(cx, problem);
    const gsl_matrix *target = dadl_target(problem)->x;
    const size_t dim =
        dadl_decide_integer(cx, model, "dim", DADL_MIN(2 * problem->classes, target->size2));
    dadl_map reduce = {dadl_mean_row(cx, all.x), dadl_pca(cx, all.x, dim).vectors};
    const dadl_spectrum frame = target_frame(cx, reduce, all.x, target);
    const size_t d = frame.vectors->size1;
    reduce.axes = frame.vectors;
    gsl_matrix *rows = dadl_apply_map(cx, &reduce, all.x);

    size_t *first = DADL_NEW(cx, size_t, problem->sources + 1);
    for (size_t i = 0; i < problem->sources; i++) {
        first[i + 1] = first[i] + problem->domains[i].x->size1;
    }
    gsl_matrix *sources = dadl_rows(cx, rows, 0, first[problem->sources]);
    const dadl_lowrank_problem reconstruction = {
        .rows = sources,
        .first = first,
        .sources = problem->sources,
        .strengths = frame.values,
        .alpha = dadl_real(cx, model, "alpha"),
        .beta = dadl_real(cx, model, "beta"),
        .penalty = dadl_real(cx, model, "penalty"),
        .rounds = dadl_integer(cx, model, "rounds"),
    };
    const dadl_lowrank_solution found = dadl_lowrank(cx, &reconstruction);
    dadl_assign(cx, sources, found.turned);
    dadl_map *maps = DADL_NEW(cx, dadl_map, problem->sources + 1);
    for (size_t i = 0; i < problem->sources; i++) {
        maps[i] = (dadl_map){reduce.origin,
                             dadl_mul_tn(cx, dadl_rows(cx, found.turns, i * d, d), frame.vectors)};
    }
    maps[problem->sources] = reduce;
    dadl_end_with(model, (dadl_mapped){maps, problem->sources + 1,
                                       .learner = dadl_fit_learner(cx, model, rng,
                                                                   (dadl_domain){rows, all.y})});
    dadl_note_dimension(cx, model, d);
    dadl_record(cx, model, "steps", (double)found.rounds);
    dadl_record(cx, model, "residual", found.residual);
}

static const dadl_parameter parameters[] = {
    {"dim", DADL_INTEGER, "auto", 1, 10000, NULL,
     "principal directions in which the sources are turned; auto: twice the classes"},
    {"alpha", DADL_REAL, "1", 1e-4, 1e3, NULL, "cost of calling a source row an outlier"},
    {"beta", DADL_REAL, "1", 0, 1e3, NULL, "weight of the several sources' joint rank"},
    {"penalty", DADL_REAL, "1", 1e-7, 1e3, NULL,
     "the solver's first penalty; lower lets the sources turn further"},
    {"rounds", DADL_INTEGER, "200", 0, 1000, NULL,
     "most rounds of the solver; 0 leaves the sources unturned"},
    DADL_CLASSIFIER_PARAMETER("svm"),
    DADL_COST_PARAMETER,
    {0},
};

const dadl_method dadl_method_rdalr = {
    .name = "rdalr",
    .summary = "turns each source so that the target rebuilds it with a low-rank code",
    .citation = "Jhuo, Liu, Lee and Chang, CVPR 2012",
    .needs = DADL_NEEDS_EQUAL_WIDTHS | DADL_NEEDS_TARGET_LABELS,
    .parameters = parameters,
    .preprocess_histograms = "sum,zscore",
    .preprocess_others = "zscore",
    .fit = fit,
    DADL_MAPPED_METHOD,
};
