/* Landmarks: the source rows that are distributed most like the target, as a way across to it.
 *
 *   L    2 dim x features  the root of the geodesic flow kernel between the domains (gfk.c)
 *   K_q  source x source   exp(-|L x - L x'|^2 / sigma_q^2), where sigma_q is 2^q times the median
 *                          distance, for q from -octaves to octaves
 *   L_q  2 dim x features  the flow of the auxiliary task at scale q
 *   w    one for each q    weights that sum to 1
 *
 * 1. At each scale, weight the source's rows so that their mean under K_q is nearest the target's,
 *    with each class keeping its share (solvers/landmarks.c).  Rows that gain weight are landmarks.
 * 2. Move those landmarks from the source to the target, and find the flow L_q of that easier task.
 * 3. Learn w and a support vector machine with the kernel sum w_q x' L_q' L_q x, on the landmarks
 *    of all scales.  For fixed w that is a linear machine on the features sqrt(w_q) L_q x; for a
 *    fixed machine the best w_q is in proportion to the length of its weights on L_q x.
 *
 * Departures from the authors' program.  It has twice as many scales over the same range.  It lets
 * a class's share fall to half, takes any row of positive weight for a landmark, drops a scale that
 * takes over two thirds of the source, and tops each class up to a third of its rows; here a row
 * must pass the even weight, which needs neither repair.  It trains on a row once for each scale
 * that chose it, at a cost of 1024 or one validated on the other source rows; here each counts
 * once, and the cost is cross-validated on the landmarks.  Each L_q is scaled to give them unit
 * variance.  Labelled target rows join them in step 3.  Sources are pooled.
 *
 * Gong, Grauman and Sha, "Connecting the dots with landmarks: discriminatively learning
 * domain-invariant features for unsupervised domain adaptation", ICML, 2013.  The weights: Xu et
 * al., "Simple and efficient multiple kernel learning by group lasso", ICML, 2010. */
#include "solvers/landmarks.h"

#include "core/limits.h"
#include "core/progress.h"
#include "features/kernel.h"
#include "learners/mapped.h"
#include "solvers/grassmann.h"
#include "solvers/svm.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

enum { USUAL_DIM = 20 };    /* as for gfk on the authors' data */
enum { WEIGHT_ROUNDS = 5 }; /* each trains a machine; like kernels leave w little to settle */
#define TOLERANCE 1e-2      /* of a slope, beside the even weight that a landmark must pass */

static double median_distance2(dadl_context *cx, const gsl_matrix *a, const gsl_matrix *b)
{
    const dadl_mark mark = dadl_enter(cx);
    const double median = gsl_stats_median(dadl_distances2(cx, a, b)->data, 1, a->size1 * b->size1);
    dadl_leave(cx, mark);
    return median > 0 ? median : 1;
}

/* Step 1, on mapped rows.  A class's heaviest row is a landmark even if none has gained. */
static bool *select_landmarks(dadl_context *cx, const dadl_domain *source, size_t classes,
                              const gsl_matrix *target, double sigma2)
{
    const size_t n = source->x->size1;
    bool *chosen = DADL_NEW(cx, bool, n);
    const dadl_mark mark = dadl_enter(cx);
    const dadl_kernel kernel = {DADL_KERNEL_RBF, 1 / sigma2};
    const double *pulls =
        dadl_mean_row(cx, dadl_kernel_matrix(cx, kernel, target, source->x))->data;
    const double *b =
        dadl_landmark_weights(cx, dadl_kernel_matrix(cx, kernel, source->x, source->x), pulls,
                              source->y, classes, TOLERANCE / (double)n);
    double *heaviest = DADL_NEW(cx, double, classes);
    for (size_t i = 0; i < n; i++) {
        heaviest[source->y[i]] = fmax(heaviest[source->y[i]], b[i]);
    }
    for (size_t i = 0; i < n; i++) {
        chosen[i] = b[i] > 1 / (double)n || b[i] == heaviest[source->y[i]];
        if (chosen[i]) {
            heaviest[source->y[i]] = INFINITY;
        }
    }
    dadl_leave(cx, mark);
    return chosen;
}

/* The labelled rows whose mark is `wanted`. */
static dadl_domain marked(dadl_context *cx, const dadl_domain *all, const bool *marks, bool wanted)
{
    size_t *rows = DADL_NEW(cx, size_t, all->x->size1);
    size_t *y = DADL_NEW(cx, size_t, all->x->size1);
    size_t count = 0;
    for (size_t i = 0; i < all->x->size1; i++) {
        if (marks[i] == wanted) {
            y[count] = all->y[i];
            rows[count++] = i;
        }
    }
    return (dadl_domain){.x = dadl_pick_rows(cx, all->x, rows, count), .y = y};
}

/* Steps 1 and 2: fills `flows`, and marks in `used` the source rows that are ever landmarks. */
static void auxiliary_flows(dadl_context *cx, const dadl_problem *problem, size_t dim,
                            size_t octaves, gsl_matrix **flows, bool *used)
{
    const dadl_domain source = dadl_pool_sources(cx, problem);
    const gsl_matrix *target = dadl_all_rows(cx, dadl_target(problem));
    target = target->size1 > 0 ? target : source.x;
    const gsl_matrix *flow = dadl_flow_between(cx, source.x, target, dim);
    const dadl_domain from = {.x = dadl_mul_nt(cx, source.x, flow), .y = source.y};
    const gsl_matrix *to = dadl_mul_nt(cx, target, flow);
    const double median = median_distance2(cx, from.x, to);
    for (size_t q = 0; q <= 2 * octaves; q++) {
        dadl_advance(cx, "choosing landmarks", q, 2 * octaves + 1);
        const dadl_mark mark = dadl_enter(cx);
        const bool *chosen = select_landmarks(cx, &from, problem->classes, to,
                                              median * pow(4, (double)q - (double)octaves));
        for (size_t i = 0; i < source.x->size1; i++) {
            used[i] = used[i] || chosen[i];
        }
        const gsl_matrix *rest = marked(cx, &source, chosen, false).x;
        const gsl_matrix *grown = dadl_stack(cx, marked(cx, &source, chosen, true).x, target);
        flows[q] = dadl_keep(cx, mark, dadl_flow_between(cx, rest, grown, dim));
    }
}

/* Step 3: the flows, stacked, and each scaled by the root of its weight. */
static gsl_matrix *combine(dadl_context *cx, dadl_model *model, gsl_rng *rng, gsl_matrix **flows,
                           size_t count, const dadl_domain *train)
{
    const size_t classes = model->classes;
    gsl_matrix *map = dadl_zeros(cx, 0, train->x->size2);
    gsl_matrix *w = dadl_zeros(cx, 1, count);
    size_t *first = DADL_NEW(cx, size_t, count);
    for (size_t q = 0; q < count; q++) {
        const double scatter = dadl_norm2(dadl_centred(cx, dadl_mul_nt(cx, train->x, flows[q])));
        w->data[q] = 1 / (double)count;
        dadl_scale(flows[q],
                   scatter > 0 ? sqrt(w->data[q] * (double)train->x->size1 / scatter) : 0);
        first[q] = map->size1;
        map = dadl_stack(cx, map, flows[q]);
    }
    for (size_t round = 0; round < WEIGHT_ROUNDS; round++) {
        dadl_advance(cx, "weighting the scales", round, WEIGHT_ROUNDS);
        const dadl_mark mark = dadl_enter(cx);
        const gsl_matrix *z = dadl_mul_nt(cx, train->x, map);
        if (dadl_is(cx, model, "cost", "auto")) {
            dadl_decide_real(cx, model, "cost",
                             dadl_svm_choose_cost(cx, rng, z, train->y, classes));
        }
        const gsl_matrix *planes =
            dadl_svm(cx, rng, z, train->y, classes, dadl_real(cx, model, "cost"));
        double *lengths = DADL_NEW(cx, double, count);
        double sum = 0;
        for (size_t q = 0; q < count; q++) {
            const gsl_matrix *own = dadl_columns(cx, planes, first[q], flows[q]->size1);
            lengths[q] = sqrt(w->data[q] * dadl_norm2(own));
            sum += lengths[q];
        }
        for (size_t q = 0; q < count && sum > 0; q++) {
            const double gain = lengths[q] > 0 ? lengths[q] / sum / w->data[q] : 0;
            dadl_scale(dadl_rows(cx, map, first[q], flows[q]->size1), sqrt(gain));
            w->data[q] *= gain;
        }
        dadl_leave(cx, mark);
    }
    dadl_record_detail(cx, model, "scale_weights", w);
    return map;
}

static void fit(dadl_context *cx, dadl_model *model, const dadl_problem *problem, gsl_rng *rng)
{
    const dadl_domain labelled = dadl_pool_all(cx, problem);
    const size_t known = labelled.x->size1;
    const size_t sources = known - dadl_target(problem)->x->size1;
    dadl_require_room(cx, "a kernel matrix", sources,
                      known + dadl_target(problem)->unlabelled->size1, "use fewer rows, or gfk");
    const size_t dim =
        dadl_decide_integer(cx, model, "dim", DADL_MIN(USUAL_DIM, labelled.x->size2));
    const size_t octaves = dadl_integer(cx, model, "octaves");
    gsl_matrix **flows = DADL_NEW(cx, gsl_matrix *, 2 * octaves + 1);
    bool *used = DADL_NEW(cx, bool, known);
    for (size_t i = sources; i < known; i++) {
        used[i] = true;
    }
    auxiliary_flows(cx, problem, dim, octaves, flows, used);
    const dadl_domain train = marked(cx, &labelled, used, true);
    dadl_record(cx, model, "landmarks", (double)(train.x->size1 - (known - sources)));
    dadl_map *map = DADL_NEW(cx, dadl_map, 1);
    map->axes = combine(cx, model, rng, flows, 2 * octaves + 1, &train);
    const dadl_domain mapped = {dadl_apply_map(cx, map, train.x), train.y};
    dadl_end_with(model,
                  (dadl_mapped){map, 1, .learner = dadl_fit_learner(cx, model, rng, mapped)});
}

static const dadl_parameter parameters[] = {
    {"dim", DADL_INTEGER, "auto", 1, 10000, NULL,
     "dimension of the subspaces that a flow joins; auto: the features, at most 20"},
    {"octaves", DADL_INTEGER, "3", 0, 6, NULL,
     "scales on each side of the median distance; past 3 a kernel is all but diagonal or flat"},
    DADL_CLASSIFIER_PARAMETER("svm"),
    DADL_COST_PARAMETER,
    {0},
};

const dadl_method dadl_method_landmarks = {
    .name = "landmarks",
    .summary = "learns from the source rows most like the target, over several geodesic flows",
    .citation = "Gong, Grauman and Sha, ICML 2013",
    .needs = DADL_NEEDS_EQUAL_WIDTHS | DADL_USES_UNLABELLED,
    .parameters = parameters,
    .preprocess_histograms = "sum,zscore",
    .preprocess_others = "zscore",
    .fit = fit,
    DADL_MAPPED_METHOD,
};
