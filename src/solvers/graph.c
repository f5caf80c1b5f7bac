/* In many dimensions a few rows, the hubs, are near to everything, and would spread their class
 * everywhere.  Two measures stop them.  A candidate's cosine is reduced by its mean cosine to its
 * own ten nearest rows (Conneau et al., "Word translation without parallel data", ICLR 2018), and
 * two rows that choose each other are tied far more strongly than the rest.
 *
 * The diffusion is that of Zhou et al., "Learning with local and global consistency", NIPS 2003,
 * with a random walk's weights. */
#include "solvers/graph.h"

#include "core/parallel.h"

#include <math.h>

enum { HUB_ROWS = 10 };
static const double ONE_WAY = 0.15;
static const double MUTUAL = 0.65; /* from each side */

/* Adding this rounds to 1e-8, so that equal cosines tie in whatever order their terms were summed.
 */
static const double COARSE = 0x1p26;

/* The positions of the `wanted` highest values, best first; the first of equals. */
static void highest(const double *values, size_t count, size_t wanted, size_t *best)
{
    for (size_t j = 0; j < count; j++) {
        size_t place = DADL_MIN(j, wanted);
        for (; place > 0 && values[j] > values[best[place - 1]]; place--) {
            if (place < wanted) {
                best[place] = best[place - 1];
            }
        }
        if (place < wanted) {
            best[place] = j;
        }
    }
}

typedef struct {
    const gsl_matrix *x;
    const size_t *order; /* the rows, group after group */
    size_t groups;
    dadl_graph *graph;
} search;

static void search_group(dadl_context *cx, size_t group, size_t one, void *argument)
{
    const search *s = argument;
    const size_t first = group * s->x->size1 / s->groups;
    const size_t n = (group + one) * s->x->size1 / s->groups - first;
    const size_t *rows = s->order + first;
    gsl_matrix *cosines = dadl_gram(cx, dadl_pick_rows(cx, s->x, rows, n));
    gsl_matrix *hubness = dadl_zeros(cx, 1, n);
    const size_t near = DADL_MIN(HUB_ROWS, n - 1);
    for (size_t i = 0; i < n; i++) {
        size_t nearest[HUB_ROWS] = {0};
        DADL_AT(cosines, i, i) = -INFINITY;
        highest(dadl_row(cosines, i), n, near, nearest);
        for (size_t k = 0; k < near; k++) {
            hubness->data[i] += DADL_AT(cosines, i, nearest[k]) / (double)near;
        }
    }
    dadl_add_row(cx, cosines, -1, hubness);
    for (size_t k = 0; k < n * n; k++) {
        cosines->data[k] = (cosines->data[k] + COARSE) - COARSE;
    }
    for (size_t i = 0; i < n; i++) {
        size_t *chosen = s->graph->chosen + rows[i] * s->graph->neighbours;
        highest(dadl_row(cosines, i), n, s->graph->neighbours, chosen);
        for (size_t k = 0; k < s->graph->neighbours; k++) {
            chosen[k] = rows[chosen[k]];
        }
    }
}

static bool chose(const dadl_graph *graph, size_t row, size_t other)
{
    for (size_t k = 0; k < graph->neighbours; k++) {
        if (graph->chosen[row * graph->neighbours + k] == other) {
            return true;
        }
    }
    return false;
}

dadl_graph dadl_graph_new(dadl_context *cx, const gsl_matrix *x, size_t neighbours, gsl_rng *rng)
{
    const size_t n = x->size1;
    const size_t groups = (n + DADL_GRAPH_GROUP - 1) / DADL_GRAPH_GROUP;
    const size_t k = n > 0 ? DADL_MIN(neighbours, n / groups - 1) : 0;
    dadl_graph graph = {n, k, DADL_NEW(cx, size_t, n * k), DADL_NEW(cx, double, n *k),
                        DADL_NEW(cx, double, n)};
    if (k == 0) {
        return graph;
    }
    search task = {x, dadl_permutation(cx, rng, n), groups, &graph};
    dadl_parallel(cx, groups, 1, search_group, &task);
    for (size_t edge = 0; edge < n * k; edge++) {
        graph.weights[edge] = chose(&graph, graph.chosen[edge], edge / k) ? MUTUAL : ONE_WAY;
        graph.degrees[edge / k] += graph.weights[edge];
        graph.degrees[graph.chosen[edge]] += graph.weights[edge];
    }
    return graph;
}

gsl_matrix *dadl_neighbour_mean(dadl_context *cx, const dadl_graph *graph, const gsl_matrix *f)
{
    dadl_require_shape(cx, f, graph->rows, f->size2);
    if (graph->neighbours == 0) {
        return dadl_copy(cx, f);
    }
    gsl_matrix *mean = dadl_zeros(cx, f->size1, f->size2);
    for (size_t edge = 0; edge < graph->rows * graph->neighbours; edge++) {
        const size_t i = edge / graph->neighbours;
        const size_t j = graph->chosen[edge];
        const double to_i = graph->weights[edge] / graph->degrees[i];
        const double to_j = graph->weights[edge] / graph->degrees[j];
        for (size_t c = 0; c < f->size2; c++) {
            DADL_AT(mean, i, c) += to_i * DADL_AT(f, j, c);
            DADL_AT(mean, j, c) += to_j * DADL_AT(f, i, c);
        }
    }
    return mean;
}

gsl_matrix *dadl_diffuse(dadl_context *cx, const dadl_graph *graph, const gsl_matrix *f,
                         double share, size_t hops)
{
    const dadl_mark mark = dadl_enter(cx);
    gsl_matrix *z = dadl_copy(cx, f);
    for (size_t hop = 0; hop < hops; hop++) {
        z = dadl_keep(cx, mark, dadl_neighbour_mean(cx, graph, z));
        dadl_scale(z, share);
        dadl_add(cx, z, 1 - share, f);
    }
    return z;
}
