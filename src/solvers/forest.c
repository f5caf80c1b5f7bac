/* Forests of classification and regression trees.
 *
 * A tree is grown on rows drawn with replacement, until its leaves are pure.  Each node tries a few
 * columns at random and takes the split of least Gini impurity, which is the one that maximises
 *
 *     sum_c L_c^2 / sum_c L_c  +  sum_c R_c^2 / sum_c R_c,
 *
 * with L_c and R_c the weights of class c on the left and on the right.  A random forest tries each
 * threshold of a column; extremely randomised trees try one, uniform over the node's range.
 *
 * In regression, a row whose value lies the share v of the way through the range counts as v of a
 * row of one class and 1 - v of another.  Their Gini impurity is then the variance of the values.
 *
 * Departure: to try each threshold without sorting, a column's values are put once into at most 256
 * bins of like counts, and thresholds lie between bins.  With no more distinct values, it is exact.
 *
 * Breiman, "Random forests", Machine Learning, 2001.
 * Geurts, Ernst and Wehenkel, "Extremely randomized trees", Machine Learning, 2006. */
#include "solvers/forest.h"

#include "core/labels.h"
#include "core/limits.h"
#include "core/parallel.h"
#include "core/progress.h"

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

enum {
    BINS = 256,
    WORD = 64,
    EDGE_ROWS = 16 * BINS, /* most rows that place the bins' edges */
    BATCH = 10,            /* trees grown by one thread at a time */
};

/* One column in bins. */
typedef struct {
    uint8_t *bin;                 /* of each row */
    double low[BINS], high[BINS]; /* the extreme values in each bin */
} binned;

typedef struct {
    const gsl_matrix *x;
    const size_t *y;
    const double *weights;
    size_t classes;
    dadl_forest_options options;
    binned *bins;                 /* for a random forest */
    const gsl_matrix *columns;    /* x', for extreme trees */
    size_t *usable, usable_count; /* the rows that have any weight */
    const size_t *order;          /* of the columns, by their values */
    uint64_t seed;
    gsl_matrix **trees;
    double low, span; /* in regression, of a range that holds the values well inside */
} plantation;

typedef struct {
    uint32_t row, label;
    double weight;
} sample;

/* The growing of one tree. */
typedef struct {
    const plantation *p;
    gsl_rng *rng;
    size_t *order;        /* the columns, reshuffled as they are drawn */
    uint32_t *next;       /* links the samples of a bin */
    double *total, *left; /* class weights of the node, and left of a threshold */
    uint32_t *present;    /* the classes in the node */
    size_t present_count;
    double weight, squares; /* the sums of `total` and of its squares */
} grower;

typedef struct {
    size_t column;
    double threshold, merit;
} split;

static void bin_column(dadl_context *cx, size_t column, size_t count, void *argument)
{
    (void)count;
    const plantation *p = argument;
    const size_t rows = p->x->size1;
    const size_t n = DADL_MIN(rows, EDGE_ROWS);
    double *sorted = DADL_NEW(cx, double, n);
    for (size_t i = 0; i < n; i++) {
        sorted[i] = DADL_AT(p->x, i * rows / n, column);
    }
    gsl_sort(sorted, 1, n);
    size_t distinct = 1;
    for (size_t i = 1; i < n; i++) {
        distinct += sorted[i] > sorted[i - 1];
    }
    double edges[BINS]; /* the highest value that each bin takes */
    binned *b = &p->bins[column];
    for (size_t k = 0, i = 0; k < BINS; k++) {
        const size_t share = distinct > BINS ? (n - i) / (BINS - k) : 0; /* of the rows left */
        edges[k] = i < n && k + 1 < BINS ? sorted[i + DADL_MAX(share, 1) - 1] : INFINITY;
        while (i < n && sorted[i] <= edges[k]) {
            i++;
        }
        b->low[k] = INFINITY;
        b->high[k] = -INFINITY;
    }
    for (size_t row = 0; row < rows; row++) {
        const double value = DADL_AT(p->x, row, column);
        size_t k = 0;
        for (size_t step = BINS / 2; step > 0; step /= 2) {
            k += value > edges[k + step - 1] ? step : 0;
        }
        b->bin[row] = (uint8_t)k;
        b->low[k] = DADL_MIN(b->low[k], value);
        b->high[k] = DADL_MAX(b->high[k], value);
    }
}

static void clear_left(const grower *g)
{
    for (size_t k = 0; k < g->present_count; k++) {
        g->left[g->present[k]] = 0;
    }
}

/* Each of these improves `best` if it can, and returns false if the column is constant. */
static bool try_every_threshold(const grower *g, const sample *s, size_t n, size_t column,
                                split *best)
{
    const binned *b = &g->p->bins[column];
    const size_t leaf = g->p->options.leaf;
    size_t alike = 1;
    while (alike < n && b->bin[s[alike].row] == b->bin[s[0].row]) {
        alike++;
    }
    if (alike == n) {
        return false;
    }
    uint32_t heads[BINS] = {0}; /* samples are numbered from 1 here */
    uint64_t filled[BINS / WORD] = {0};
    for (uint32_t i = 0; i < n; i++) {
        const unsigned k = b->bin[s[i].row];
        g->next[i] = heads[k];
        heads[k] = i + 1;
        filled[k / WORD] |= (uint64_t)1 << (k % WORD);
    }
    clear_left(g);
    double weight = 0;
    double squares = 0; /* sum L_c^2 */
    double overlap = 0; /* sum L_c (L_c + R_c) */
    size_t moved = 0;
    size_t last = 0;
    for (size_t word = 0; word < BINS / WORD; word++) {
        for (uint64_t bits = filled[word]; bits; bits &= bits - 1) {
            const size_t k = word * WORD + (size_t)__builtin_ctzll(bits);
            const double rest = g->weight - weight;
            const double merit = squares * rest + (g->squares - 2 * overlap + squares) * weight;
            if (merit > best->merit * weight * rest && moved >= leaf && n - moved >= leaf &&
                rest > 0) {
                const double middle = b->high[last] / 2 + b->low[k] / 2;
                *best = (split){column, middle < b->low[k] ? middle : b->high[last],
                                merit / (weight * rest)};
            }
            for (uint32_t i = heads[k]; i; i = g->next[i - 1], moved++) {
                const sample *one = &s[i - 1];
                squares += one->weight * (2 * g->left[one->label] + one->weight);
                overlap += one->weight * g->total[one->label];
                g->left[one->label] += one->weight;
                weight += one->weight;
            }
            last = k;
        }
    }
    return true;
}

static bool try_one_threshold(const grower *g, const sample *s, size_t n, size_t column,
                              split *best)
{
    const double *values = dadl_row(g->p->columns, column);
    double low = INFINITY;
    double high = -INFINITY;
    for (size_t i = 0; i < n; i++) {
        low = DADL_MIN(low, values[s[i].row]);
        high = DADL_MAX(high, values[s[i].row]);
    }
    if (!(low < high)) {
        return false;
    }
    const double drawn = low + gsl_rng_uniform(g->rng) * (high - low);
    const double threshold = drawn < high ? drawn : low;
    clear_left(g);
    size_t moved = 0;
    for (size_t i = 0; i < n; i++) {
        const int goes_left = values[s[i].row] <= threshold;
        g->left[s[i].label] += s[i].weight * goes_left;
        moved += (size_t)goes_left;
    }
    double weight[2] = {0};
    double squares[2] = {0};
    for (size_t k = 0; k < g->present_count; k++) {
        const double left = g->left[g->present[k]];
        const double right = g->total[g->present[k]] - left;
        weight[0] += left;
        weight[1] += right;
        squares[0] += left * left;
        squares[1] += right * right;
    }
    const double merit = squares[0] / weight[0] + squares[1] / weight[1];
    if (merit > best->merit && DADL_MIN(moved, n - moved) >= g->p->options.leaf) {
        *best = (split){column, threshold, merit};
    }
    return true;
}

static void count_classes(grower *g, const sample *s, size_t n)
{
    for (size_t k = 0; k < g->present_count; k++) {
        g->total[g->present[k]] = 0;
    }
    g->present_count = 0;
    g->weight = g->squares = 0;
    for (size_t i = 0; i < n; i++) {
        g->present[g->present_count] = s[i].label;
        g->present_count += g->total[s[i].label] == 0;
        g->total[s[i].label] += s[i].weight;
    }
    for (size_t k = 0; k < g->present_count; k++) {
        g->weight += g->total[g->present[k]];
        g->squares += g->total[g->present[k]] * g->total[g->present[k]];
    }
}

/* A merit of 0 means none.  As in scikit-learn, constant columns count as tried, but the search
 * goes on until it has met one that is not. */
static split choose_split(grower *g, const sample *s, size_t n)
{
    const dadl_forest_options *options = &g->p->options;
    const size_t width = g->p->x->size2;
    split best = {0};
    count_classes(g, s, n);
    const bool divisible = g->present_count > 1 && n >= 2 * options->leaf;
    bool met = false;
    for (size_t k = 0; divisible && k < width && (k < options->tries || !met); k++) {
        const size_t pick = k + (size_t)(gsl_rng_uniform(g->rng) * (double)(width - k));
        const size_t column = g->order[pick];
        g->order[pick] = g->order[k];
        g->order[k] = column;
        met |= (options->extreme ? try_one_threshold : try_every_threshold)(g, s, n, column, &best);
    }
    return best;
}

/* Puts the samples of the left child first, and counts them. */
static size_t partition(const gsl_matrix *x, sample *s, size_t n, split by)
{
    size_t left = 0;
    for (size_t i = 0; i < n; i++) {
        const sample one = s[i];
        s[i] = s[left];
        s[left] = one;
        left += DADL_AT(x, one.row, by.column) <= by.threshold;
    }
    return left;
}

static void add_node(gsl_matrix *tree, double what, double value, double link)
{
    memcpy(dadl_row(tree, tree->size1++), (double[]){what, value, link}, 3 * sizeof(double));
}

static void grow(dadl_context *cx, grower *g, sample *samples, size_t n, gsl_matrix *tree)
{
    typedef struct {
        size_t first, count;
        size_t parent; /* 0 for a left child */
    } pending;
    pending *stack = DADL_NEW(cx, pending, n + 1);
    size_t depth = 0;
    stack[depth++] = (pending){0, n, 0};
    tree->size1 = 1;
    while (depth > 0) {
        const pending node = stack[--depth];
        if (node.parent) {
            DADL_AT(tree, node.parent, 2) = (double)(tree->size1 - node.parent);
        }
        const split by = choose_split(g, samples + node.first, node.count);
        if (by.merit > 0) {
            const size_t left = partition(g->p->x, samples + node.first, node.count, by);
            stack[depth++] = (pending){node.first + left, node.count - left, tree->size1};
            stack[depth++] = (pending){node.first, left, 0};
            add_node(tree, (double)by.column, by.threshold, 0);
            continue;
        }
        if (g->p->options.values) {
            add_node(tree, -1, g->p->low + g->p->span * g->total[1] / g->weight, 0);
        }
        for (size_t k = 0; !g->p->options.values && k < g->present_count; k++) {
            add_node(tree, -1.0 - g->present[k], g->total[g->present[k]] / g->weight,
                     k + 1 < g->present_count);
        }
    }
    tree->data[0] = (double)tree->size1;
}

/* How often a tree draws each row, with the first numbers of its generator. */
static uint32_t *draw(dadl_context *cx, const plantation *p, gsl_rng *rng)
{
    uint32_t *times = DADL_NEW(cx, uint32_t, p->x->size1);
    for (size_t i = 0; i < p->options.draws; i++) {
        times[p->usable[p->options.all_rows ? i : gsl_rng_uniform_int(rng, p->usable_count)]]++;
    }
    return times;
}

static void grow_trees(dadl_context *cx, size_t first, size_t count, void *argument)
{
    const plantation *p = argument;
    dadl_advance(cx, "growing trees", first, p->options.trees);
    const double *values = p->options.values;
    const size_t most = DADL_MIN(p->options.draws, p->usable_count) * (values ? 2 : 1);
    sample *samples = DADL_NEW(cx, sample, most);
    grower g = {.p = p,
                .order = DADL_NEW(cx, size_t, p->x->size2),
                .next = DADL_NEW(cx, uint32_t, most),
                .total = DADL_NEW(cx, double, p->classes + 1),
                .left = DADL_NEW(cx, double, p->classes + 1),
                .present = DADL_NEW(cx, uint32_t, p->classes + 2)};
    memcpy(g.order, p->order, p->x->size2 * sizeof *g.order);
    for (size_t t = first; t < first + count; t++) {
        const dadl_mark mark = dadl_enter(cx);
        g.rng = dadl_rng(cx, p->seed + t);
        const uint32_t *times = draw(cx, p, g.rng);
        size_t n = 0;
        for (uint32_t i = 0; i < p->x->size1; i++) {
            if (times[i] > 0) {
                samples[n++] =
                    (sample){i, (uint32_t)p->y[i], times[i] * (p->weights ? p->weights[i] : 1)};
            }
            if (times[i] > 0 && values) {
                samples[n] = (sample){i, 1, samples[n - 1].weight * (values[i] - p->low) / p->span};
                samples[n - 1].weight -= samples[n].weight;
                n++;
            }
        }
        grow(cx, &g, samples, n, p->trees[t]);
        dadl_leave(cx, mark);
    }
}

static gsl_matrix *out_of_bag(dadl_context *cx, const plantation *p)
{
    gsl_matrix *sums = dadl_zeros(cx, p->x->size1, p->classes);
    size_t *votes = DADL_NEW(cx, size_t, p->x->size1);
    for (size_t t = 0; t < p->options.trees; t++) {
        const dadl_mark mark = dadl_enter(cx);
        const uint32_t *times = draw(cx, p, dadl_rng(cx, p->seed + t));
        size_t *rows = DADL_NEW(cx, size_t, sums->size1);
        size_t count = 0;
        for (size_t i = 0; i < sums->size1; i++) {
            rows[count] = i;
            count += times[i] == 0;
            votes[i] += times[i] == 0;
        }
        dadl_add_leaves(cx, p->trees[t], p->x, rows, count, sums);
        dadl_leave(cx, mark);
    }
    double *shares = DADL_NEW(cx, double, p->classes);
    double total = 0;
    for (size_t i = 0; i < sums->size1; i++) {
        shares[p->y[i]] +=
            (p->weights ? p->weights[i] : 1) * (p->options.values ? p->options.values[i] : 1);
        total += p->weights ? p->weights[i] : 1;
    }
    for (size_t i = 0; i < sums->size1; i++) {
        double *row = dadl_row(sums, i);
        for (size_t c = 0; c < p->classes; c++) {
            row[c] = votes[i] ? row[c] / (double)votes[i] : shares[c] / total;
        }
    }
    return sums;
}

/* Columns are drawn from a list that is sorted by a random sum of their values, so that a forest
 * does not depend on the order in which they came. */
static size_t *columns_by_value(dadl_context *cx, const gsl_matrix *x, const gsl_matrix *others)
{
    gsl_rng *rng = dadl_rng(cx, 1);
    gsl_matrix *sums = dadl_mul(cx, dadl_gaussian(cx, rng, 1, x->size1), x);
    if (others) {
        dadl_gemm(cx, "NN", 1, dadl_gaussian(cx, rng, 1, others->size1), others, 1, sums);
    }
    return dadl_argsort(cx, sums->data, x->size2);
}

static void settle(dadl_context *cx, plantation *p)
{
    p->usable = DADL_NEW(cx, size_t, p->x->size1);
    for (size_t i = 0; i < p->x->size1; i++) {
        p->usable[p->usable_count] = i;
        p->usable_count += !p->weights || p->weights[i] > 0;
    }
    if (p->usable_count == 0) {
        dadl_fail(cx, "a forest has no labelled row of any weight to learn from");
    }
    p->order = columns_by_value(cx, p->x, p->options.others);
    dadl_forest_options *o = &p->options;
    o->trees = o->trees ? o->trees : 100;
    o->tries = o->tries ? o->tries : (size_t)sqrt((double)p->x->size2);
    o->leaf = (o->leaf ? o->leaf : 1) * (o->values ? 2 : 1);
    if (o->values) {
        double high = 0;
        gsl_stats_minmax(&p->low, &high, o->values, 1, p->x->size1);
        p->span = high > p->low ? 3 * (high - p->low) : 1;
        p->low -= p->span / 3;
    }
    o->draws = o->draws && !o->all_rows ? o->draws : p->usable_count;
}

dadl_forest dadl_grow_forest(dadl_context *cx, gsl_rng *rng, const gsl_matrix *x, const size_t *y,
                             const double *weights, size_t classes, dadl_forest_options options)
{
    dadl_forest forest = {NULL, options.out_of_bag ? dadl_zeros(cx, x->size1, classes) : NULL};
    const dadl_mark mark = dadl_enter(cx);
    plantation p = {x, y, weights, classes, options, .seed = gsl_rng_get(rng)};
    settle(cx, &p);
    const size_t trees = p.options.trees;
    const size_t most_nodes = 2 * DADL_MIN(p.options.draws, p.usable_count);
    dadl_require_room(cx, "a table of the trees' nodes", trees * most_nodes, 3,
                      "grow fewer trees, or draw fewer rows for each");
    p.trees = DADL_NEW(cx, gsl_matrix *, trees);
    for (size_t t = 0; t < trees; t++) {
        p.trees[t] = dadl_zeros(cx, most_nodes, 3);
    }
    if (options.extreme) {
        p.columns = dadl_transpose(cx, x);
    } else {
        p.bins = DADL_NEW(cx, binned, x->size2);
        for (size_t j = 0; j < x->size2; j++) {
            p.bins[j].bin = DADL_NEW(cx, uint8_t, x->size1);
        }
        dadl_parallel(cx, x->size2, 1, bin_column, &p);
    }
    dadl_parallel(cx, trees, BATCH, grow_trees, &p);
    if (forest.out_of_bag) {
        dadl_assign(cx, forest.out_of_bag, out_of_bag(cx, &p));
    }

    size_t count = 0;
    for (size_t t = 0; t < trees; t++) {
        count += p.trees[t]->size1;
    }
    forest.nodes = dadl_zeros(cx, count, 3);
    for (size_t t = 0, at = 0; t < trees; at += p.trees[t++]->size1) {
        dadl_assign(cx, dadl_rows(cx, forest.nodes, at, p.trees[t]->size1), p.trees[t]);
    }
    dadl_keep(cx, mark, forest.nodes);
    return forest;
}
