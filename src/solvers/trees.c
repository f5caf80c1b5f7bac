/* One row's walk is a chain of loads and of turns that cannot be foreseen.  So a block of rows goes
 * down a tree together, a level at a time and with no branch on a turn, and the chains overlap. */
#include "solvers/trees.h"

#include <stdint.h>

enum {
    BLOCK = 512,
    NODES_A_ROW = 30 /* that take as long to check as a row saves; fewer rows walk one by one */
};

static _Noreturn void damaged(dadl_context *cx)
{
    dadl_fail(cx, "the model's trees are damaged; fit it again");
}

/* Steps of 0 stand for any node that is not a sound split. */
typedef struct {
    double threshold;
    uint32_t column, steps[2]; /* to the left and to the right */
} fork;

static fork fork_at(const gsl_matrix *tree, size_t at, size_t width)
{
    const double *node = dadl_row(tree, at);
    const bool sound = node[0] >= 0 && node[0] < (double)width && node[2] >= 1 &&
                       node[2] < (double)(tree->size1 - at);
    return sound ? (fork){node[1], (uint32_t)node[0], {1, (uint32_t)node[2]}} : (fork){0};
}

static size_t step(const fork *f, const double *row)
{
    return f->steps[!(row[f->column] <= f->threshold)];
}

static void add_leaf(dadl_context *cx, const gsl_matrix *tree, size_t at, double *sums,
                     size_t classes)
{
    for (; at < tree->size1; at++) {
        const double *node = dadl_row(tree, at);
        if (!(node[0] <= -1 && node[0] >= -(double)classes &&
              (classes == 1 || (node[1] >= 0 && node[1] <= 1)))) {
            break;
        }
        sums[(int)(-1 - node[0])] += node[1];
        if (node[2] == 0) {
            return;
        }
    }
    damaged(cx);
}

static void walk_block(dadl_context *cx, const gsl_matrix *tree, const fork *forks,
                       const gsl_matrix *x, const size_t *rows, size_t count, gsl_matrix *sums)
{
    const double *values[BLOCK] = {0};
    size_t at[BLOCK] = {0};
    size_t walking[BLOCK] = {0};
    for (size_t i = 0; i < count; i++) {
        values[i] = dadl_row(x, rows[i]);
        at[i] = 1;
        walking[i] = i;
    }
    for (size_t left = count, kept = 0; left > 0; left = kept, kept = 0) {
        for (size_t k = 0; k < left; k++) {
            const size_t i = walking[k];
            const fork *f = &forks[at[i]];
            at[i] += step(f, values[i]);
            walking[kept] = i;
            kept += f->steps[0];
        }
    }
    for (size_t i = 0; i < count; i++) {
        add_leaf(cx, tree, at[i], dadl_row(sums, rows[i]), sums->size2);
    }
}

/* Every step goes forward and stays in the tree, so the walks end. */
void dadl_add_leaves(dadl_context *cx, const gsl_matrix *tree, const gsl_matrix *x,
                     const size_t *rows, size_t count, gsl_matrix *sums)
{
    if (count * NODES_A_ROW < tree->size1 || x->size2 == 0) {
        for (size_t i = 0; i < count; i++) {
            size_t at = 1;
            for (fork f = fork_at(tree, at, x->size2); f.steps[0];
                 f = fork_at(tree, at, x->size2)) {
                at += step(&f, dadl_row(x, rows[i]));
            }
            add_leaf(cx, tree, at, dadl_row(sums, rows[i]), sums->size2);
        }
        return;
    }
    const dadl_mark mark = dadl_enter(cx);
    fork *forks = DADL_NEW(cx, fork, tree->size1);
    for (size_t at = 1; at < tree->size1; at++) {
        forks[at] = fork_at(tree, at, x->size2);
    }
    for (size_t first = 0; first < count; first += BLOCK) {
        walk_block(cx, tree, forks, x, rows + first, DADL_MIN(BLOCK, count - first), sums);
    }
    dadl_leave(cx, mark);
}

gsl_matrix *dadl_forest_probabilities(dadl_context *cx, const gsl_matrix *nodes, size_t classes,
                                      const gsl_matrix *x)
{
    dadl_require_shape(cx, nodes, DADL_MAX(nodes->size1, 1), 3);
    gsl_matrix *sums = dadl_zeros(cx, x->size1, classes);
    const dadl_mark mark = dadl_enter(cx);
    size_t *rows = DADL_NEW(cx, size_t, x->size1);
    for (size_t i = 0; i < x->size1; i++) {
        rows[i] = i;
    }
    size_t trees = 0;
    for (size_t at = 0; at < nodes->size1; trees++) {
        const double size = DADL_AT(nodes, at, 0);
        if (!(size >= 2 && size <= (double)(nodes->size1 - at))) {
            damaged(cx);
        }
        const gsl_matrix tree = {(size_t)size, 3, nodes->tda, dadl_row(nodes, at), NULL, 0};
        dadl_add_leaves(cx, &tree, x, rows, x->size1, sums);
        at += tree.size1;
    }
    dadl_scale(sums, 1 / (double)trees);
    dadl_leave(cx, mark);
    return sums;
}
