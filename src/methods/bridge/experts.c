/* No one classifier suits all data: spectra need a linear one, images a kernel, and tables trees.
 * Each of the three gives its own rows scores as if they had been left out, at no further fit.
 * Those calibrate it, by the slope and offsets that make the labels likeliest, and measure it. */
#include "methods/bridge/experts.h"

#include "core/bundle.h"
#include "core/labels.h"
#include "data/sample.h"
#include "methods/bridge/frame.h"
#include "solvers/forest.h"
#include "solvers/pca.h"
#include "solvers/pooling.h"
#include "solvers/shares.h"

#include <math.h>

enum {
    JUDGED_SCORES = 2000000, /* most that calibrate an expert, if that leaves two rows a class */
    TURNS = 3,               /* between the slope and the offsets */
    TREE_ROWS = 5000,        /* most rows drawn for a tree, which bounds the size of a model */
    AXES_A_CLASS = 3,        /* neighbours are sought on the leading principal axes, */
    FEWEST_AXES = 30,        /* which leaves noise out */
};

static gsl_matrix *less_shares(dadl_context *cx, gsl_matrix *p, const gsl_matrix *shares)
{
    dadl_add_row(cx, p, -1, shares);
    return p;
}

static const gsl_matrix *kept_as(dadl_context *cx, dadl_bundle *kept, const char *name,
                                 const gsl_matrix *m)
{
    dadl_put(cx, kept, name, m);
    return dadl_get(cx, kept, name);
}

dadl_experts dadl_fit_experts(dadl_context *cx, gsl_rng *rng, const dadl_domain *domain,
                              size_t classes, const dadl_bridge_options *options)
{
    const gsl_matrix *z = domain->x;
    gsl_matrix *y = dadl_one_hot(cx, domain->y, z->size1, classes);
    dadl_experts experts = {.shares = dadl_mean_row(cx, y),
                            .slopes = dadl_zeros(cx, 1, DADL_EXPERTS),
                            .offsets = dadl_zeros(cx, DADL_EXPERTS, classes)};
    gsl_matrix_set_all(experts.slopes, 1);
    experts.rows = (double)z->size1;
    less_shares(cx, y, experts.shares);

    /* The lifted rows are large, so only what is put in this bundle outlives them. */
    dadl_bundle *kept = dadl_bundle_new(cx);
    const dadl_mark mark = dadl_enter(cx);
    const dadl_linear_fit linear = dadl_best_linear_ridge(cx, z, y);
    experts.penalty = linear.penalty;
    experts.linear = kept_as(cx, kept, "linear", linear.weights);
    experts.left_out[DADL_LINEAR_EXPERT] = kept_as(cx, kept, "linear_fit", linear.left_out);
    dadl_leave(cx, mark);

    const dadl_regression r = dadl_regression_on(cx, rng, dadl_on_sphere(cx, z), options);
    const dadl_kernel_function f = dadl_regress(cx, &r, y);
    experts.kernel =
        (dadl_kernel_function){f.kernel, f.anchors ? kept_as(cx, kept, "anchors", f.anchors) : NULL,
                               kept_as(cx, kept, "weights", f.weights)};
    experts.left_out[DADL_KERNEL_EXPERT] =
        kept_as(cx, kept, "kernel_fit", dadl_left_out_fit(cx, &r.ridge, r.leverages, y));
    dadl_leave(cx, mark);

    const dadl_forest_options growth = {
        .draws = DADL_MIN(z->size1, TREE_ROWS), .extreme = true, .out_of_bag = true};
    const dadl_forest forest = dadl_grow_forest(cx, rng, z, domain->y, NULL, classes, growth);
    experts.forest = forest.nodes;
    experts.left_out[DADL_FOREST_EXPERT] = less_shares(cx, forest.out_of_bag, experts.shares);
    return experts;
}

dadl_graph dadl_neighbours_of(dadl_context *cx, gsl_rng *rng, const gsl_matrix *rows,
                              size_t classes, size_t neighbours)
{
    const size_t count = DADL_MIN(neighbours, rows->size1 / (2 * classes));
    const size_t axes = DADL_MAX(AXES_A_CLASS * classes, FEWEST_AXES);
    if (count == 0 || rows->size2 <= axes) {
        return dadl_graph_new(cx, rows, count, rng);
    }
    const dadl_mark mark = dadl_enter(cx);
    const gsl_matrix *sample = dadl_sample_rows(cx, rng, rows, DADL_GRAPH_GROUP);
    gsl_matrix *x = dadl_centred(cx, dadl_mul_nt(cx, rows, dadl_pca(cx, sample, axes).vectors));
    dadl_unit_rows(x);
    return dadl_graph_new(cx, dadl_keep(cx, mark, x), count, rng);
}

/* Fits a slope and offsets to left-out scores, and returns their skill.  A row that is alone in
 * its class cannot be predicted from the others, so it has no say. */
static double calibrate(dadl_context *cx, const gsl_matrix *scores, const size_t *y,
                        const gsl_matrix *shares, double *slope, gsl_matrix *offsets)
{
    const size_t classes = shares->size2;
    const dadl_mark mark = dadl_enter(cx);
    const size_t *counts = dadl_class_counts(cx, y, scores->size1, classes);
    bool *has_say = DADL_NEW(cx, bool, scores->size1);
    for (size_t i = 0; i < scores->size1; i++) {
        has_say[i] = counts[y[i]] > 1;
    }
    dadl_domain rows =
        dadl_flagged(cx, &(dadl_domain){scores, y, dadl_rows(cx, scores, 0, 0)}, has_say, true);
    rows = dadl_thinned_domain(cx, dadl_rng(cx, 1), &rows, JUDGED_SCORES / classes);
    /* The prior matters only for a handful of rows: a perfect score gives odds of C^4 to 1. */
    const double mean = 4 * log((double)classes);
    const double variance = mean * mean;
    *slope = mean;
    dadl_assign(cx, offsets, dadl_log_shares(cx, shares));
    const dadl_pool pool = {&rows.x, 1, offsets, rows.y, &mean, &variance};
    double skill = 0;
    for (size_t turn = 0; turn < TURNS && rows.x->size1 > 0; turn++) {
        const dadl_mark each = dadl_enter(cx);
        *slope = dadl_pool_weights(cx, &pool)[0];
        gsl_matrix *p = dadl_pool_logits(cx, &pool, slope);
        dadl_softmax(p, 1);
        dadl_add(cx, offsets, 1, dadl_balance(cx, p, shares, 1));
        gsl_matrix *truth = dadl_one_hot(cx, rows.y, p->size1, classes);
        const double error = dadl_norm2(dadl_difference(cx, p, truth));
        const double chance = dadl_norm2(less_shares(cx, truth, shares));
        skill = chance > 0 ? 1 - error / chance : 0;
        dadl_leave(cx, each);
    }
    dadl_leave(cx, mark);
    return skill;
}

/* Neighbours need not share a class: among faces they share their lighting. */
static double neighbours_skill(dadl_context *cx, gsl_rng *rng, const dadl_domain *domain,
                               size_t classes, size_t neighbours)
{
    const dadl_mark mark = dadl_enter(cx);
    const dadl_domain some = dadl_thinned_domain(cx, rng, domain, DADL_GRAPH_GROUP);
    const dadl_graph graph =
        dadl_neighbours_of(cx, rng, dadl_on_sphere(cx, some.x), classes, neighbours);
    const gsl_matrix *y = dadl_one_hot(cx, some.y, some.x->size1, classes);
    const gsl_matrix *shares = dadl_mean_row(cx, y);
    const gsl_matrix *votes = less_shares(cx, dadl_neighbour_mean(cx, &graph, y), shares);
    double slope = 0;
    const double skill = graph.neighbours == 0
                             ? 0
                             : calibrate(cx, votes, some.y, shares, &slope, dadl_copy(cx, shares));
    dadl_leave(cx, mark);
    return skill;
}

void dadl_judge_experts(dadl_context *cx, gsl_rng *rng, dadl_experts *experts,
                        const dadl_domain *domain, const dadl_bridge_options *options)
{
    for (size_t e = 0; e < DADL_EXPERTS; e++) {
        experts->skills[e] =
            calibrate(cx, experts->left_out[e], domain->y, experts->shares,
                      &experts->slopes->data[e], dadl_rows(cx, experts->offsets, e, 1));
    }
    experts->neighbours_skill =
        neighbours_skill(cx, rng, domain, experts->shares->size2, options->neighbours);
}

double dadl_standing(const dadl_experts *experts, double skill, double selectivity)
{
    double best = skill;
    for (size_t e = 0; e < DADL_EXPERTS; e++) {
        best = fmax(best, experts->skills[e]);
    }
    return exp(-selectivity * (best - skill));
}

gsl_matrix *dadl_expert_scores(dadl_context *cx, const dadl_experts *experts, size_t expert,
                               const gsl_matrix *z)
{
    const size_t classes = experts->shares->size2;
    gsl_matrix *scores = NULL;
    if (expert == DADL_LINEAR_EXPERT) {
        scores = dadl_linear_at(cx, experts->linear, z);
    } else if (expert == DADL_KERNEL_EXPERT) {
        scores = dadl_function_at(cx, &experts->kernel, dadl_on_sphere(cx, z));
    } else {
        scores = less_shares(cx, dadl_forest_probabilities(cx, experts->forest, classes, z),
                             experts->shares);
    }
    dadl_require_shape(cx, scores, z->size1, classes);
    return scores;
}

gsl_matrix *dadl_expert_opinion(dadl_context *cx, const dadl_experts *experts, size_t expert,
                                const gsl_matrix *z)
{
    gsl_matrix *f = dadl_expert_scores(cx, experts, expert, z);
    dadl_scale(f, experts->slopes->data[expert]);
    dadl_add_row(cx, f, 1, dadl_rows(cx, experts->offsets, expert, 1));
    dadl_softmax(f, 1);
    for (size_t i = 0; i < f->size1; i++) {
        for (size_t c = 0; c < f->size2; c++) {
            const double share = experts->shares->data[c];
            DADL_AT(f, i, c) = share > 0 ? log((DADL_AT(f, i, c) + 1 / experts->rows) / share) : 0;
        }
    }
    return f;
}
