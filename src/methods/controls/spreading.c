/* Label spreading on the target alone: what its unlabelled rows are worth without any source.
 *
 *     Z = (1 - alpha) Y + alpha W Z
 *
 *     Y  N x classes  the target's labels, one-hot; zero for an unlabelled row
 *     W  N x N        a step of a random walk among nearest neighbours (solvers/graph.c)
 *
 * An unlabelled row takes the class of its largest entry in Z, and a row to be classified that of
 * the nearest target row.
 *
 * Departures: W is the random walk's matrix and not the symmetric one.  Neighbours are found by
 * angle, after adding a constant feature, which keeps the rows' lengths apart when features are
 * few.  A row that no label reaches takes the class of the nearest labelled row.
 *
 * Zhou, Bousquet, Lal, Weston and Scholkopf, "Learning with local and global consistency",
 * NIPS 2003. */
#include "core/labels.h"
#include "learners/nearest.h"
#include "solvers/graph.h"

#include <math.h>

/* Steps of the iteration, as in scikit-learn; a label travels one edge in each. */
enum { HOPS = 30 };

typedef struct {
    double constant; /* a feature that keeps a row's length from being lost */
    dadl_gallery rows;
} state;

static void archive(const dadl_archive *a, dadl_model *model)
{
    state *s = model->state;
    dadl_archive_number(a, "constant", &s->constant);
    dadl_archive_gallery(a, &s->rows, model->classes);
}

static gsl_matrix *directions(dadl_context *cx, const state *s, const gsl_matrix *x)
{
    gsl_matrix *constant = dadl_zeros(cx, x->size1, 1);
    gsl_matrix_set_all(constant, s->constant);
    gsl_matrix *z = dadl_beside(cx, x, constant);
    dadl_unit_rows(z);
    return z;
}

static void fit(dadl_context *cx, dadl_model *model, const dadl_problem *problem, gsl_rng *rng)
{
    dadl_domain target = *dadl_target(problem);
    const size_t labelled = target.x->size1;
    const size_t most = dadl_integer(cx, model, "rows");
    if (target.unlabelled->size1 > most) {
        dadl_note(cx, "rows", NULL,
                  "labels spread over %zu of the %zu unlabelled rows; `rows` sets it", most,
                  target.unlabelled->size1);
        target.unlabelled = dadl_sample_rows(cx, rng, target.unlabelled, most);
    }
    const gsl_matrix *x = dadl_all_rows(cx, &target);
    state *s = model->state;
    s->constant = sqrt(dadl_norm2(x) / (double)(x->size1 * x->size2));
    x = directions(cx, s, x);

    gsl_matrix *seeds = dadl_zeros(cx, x->size1, problem->classes);
    for (size_t i = 0; i < labelled; i++) {
        DADL_AT(seeds, i, target.y[i]) = target.weights ? target.weights[i] : 1;
    }
    const dadl_graph graph = dadl_graph_new(cx, x, dadl_integer(cx, model, "neighbours"), rng);
    const gsl_matrix *z = dadl_diffuse(cx, &graph, seeds, dadl_real(cx, model, "alpha"), HOPS);
    size_t *y = dadl_best(cx, z);
    const size_t *nearest = dadl_best(
        cx, dadl_nearest(cx, dadl_rows(cx, x, 0, labelled), target.y, problem->classes, x));
    for (size_t i = 0; i < x->size1; i++) {
        y[i] = i < labelled ? target.y[i] : DADL_AT(z, i, y[i]) > 0 ? y[i] : nearest[i];
    }
    s->rows = dadl_gallery_of(cx, x, y, problem->classes);
    model->holds_rows = true;
}

static gsl_matrix *score(dadl_context *cx, const dadl_model *model, size_t domain,
                         const gsl_matrix *x)
{
    (void)domain;
    const state *s = model->state;
    return dadl_gallery_scores(cx, &s->rows, model->classes, directions(cx, s, x));
}

static const dadl_parameter parameters[] = {
    {"neighbours", DADL_INTEGER, "7", 1, 100, NULL, "rows that each row is tied to"},
    {"alpha", DADL_REAL, "0.8", 0.01, 0.99, NULL,
     "share of a row's value that comes from its neighbours"},
    {"rows", DADL_INTEGER, "20000", 1, 1e6, NULL, "most unlabelled rows in the graph"},
    {0},
};

const dadl_method dadl_method_spreading = {
    .name = "spreading",
    .summary = "label spreading among the target's rows, with no source",
    .citation = "Zhou, Bousquet, Lal, Weston and Scholkopf, NIPS 2003",
    .role = DADL_CONTROL,
    .needs =
        DADL_NEEDS_TARGET_LABELS | DADL_USES_UNLABELLED | DADL_IGNORES_SOURCES | DADL_USES_WEIGHTS,
    .parameters = parameters,
    .preprocess_histograms = "sum,sqrt,center",
    .preprocess_others = "zscore",
    .fit = fit,
    .score = score,
    .state_size = sizeof(state),
    .archive = archive,
};
