#include "core/labels.h"
#include "solvers/forest.h"
#include "support/support.h"

#include <math.h>

/* The sign of the product of the first two columns, which no plane separates. */
static dadl_domain quadrants(dadl_context *cx, gsl_rng *rng, size_t rows)
{
    const gsl_matrix *x = dadl_gaussian(cx, rng, rows, 4);
    size_t *y = DADL_NEW(cx, size_t, rows);
    for (size_t i = 0; i < rows; i++) {
        y[i] = DADL_AT(x, i, 0) * DADL_AT(x, i, 1) > 0;
    }
    return (dadl_domain){x, y};
}

static double share_right(dadl_context *cx, const gsl_matrix *p, const size_t *y)
{
    const size_t *best = dadl_best(cx, p);
    double right = 0;
    for (size_t i = 0; i < p->size1; i++) {
        right += best[i] == y[i];
        cr_assert(fabs(DADL_AT(p, i, 0) + DADL_AT(p, i, 1) - 1) < 1e-12);
    }
    return right / (double)p->size1;
}

CASE(forest, learns_quadrants_and_knows_its_error_out_of_bag)
{
    const dadl_domain d = quadrants(cx, rng, 800);
    const dadl_domain test = quadrants(cx, rng, 800);
    for (int extreme = 0; extreme <= 1; extreme++) {
        const dadl_forest f = dadl_grow_forest(
            cx, rng, d.x, d.y, NULL, 2, (dadl_forest_options){.extreme = extreme, .out_of_bag = 1});
        const double right =
            share_right(cx, dadl_forest_probabilities(cx, f.nodes, 2, test.x), test.y);
        cr_expect(right > 0.93, "%g", right);
        cr_expect(fabs(share_right(cx, f.out_of_bag, d.y) - right) < 0.04);
    }
}

CASE(forest, out_of_bag_is_at_chance_on_labels_that_it_knows_by_heart)
{
    const dadl_domain d = quadrants(cx, rng, 400);
    const gsl_matrix *noise = dadl_gaussian(cx, rng, 400, 4);
    const dadl_forest f =
        dadl_grow_forest(cx, rng, noise, d.y, NULL, 2, (dadl_forest_options){.out_of_bag = true});
    cr_expect(share_right(cx, dadl_forest_probabilities(cx, f.nodes, 2, noise), d.y) > 0.99);
    cr_expect(share_right(cx, f.out_of_bag, d.y) < 0.6);
}

CASE(forest, a_tree_takes_the_split_of_least_weighted_impurity)
{
    const gsl_matrix *x = MATRIX(4, 1, 1, 2, 4, 8);
    const size_t y[] = {0, 1, 1, 2};
    const dadl_forest_options one = {.trees = 1, .all_rows = true};
    const dadl_forest low = dadl_grow_forest(cx, rng, x, y, (double[]){3, 1, 1, 1}, 3, one);
    const dadl_forest high = dadl_grow_forest(cx, rng, x, y, (double[]){1, 1, 1, 3}, 3, one);
    cr_expect_eq(DADL_AT(low.nodes, 1, 1), 1.5);
    cr_expect_eq(DADL_AT(high.nodes, 1, 1), 6);
}

CASE(forest, equal_rows_share_a_leaf_by_weight)
{
    const gsl_matrix *x = MATRIX(3, 1, 5, 5, 5);
    const dadl_forest f = dadl_grow_forest(cx, rng, x, (size_t[]){0, 1, 2}, (double[]){1, 3, 0}, 3,
                                           (dadl_forest_options){.all_rows = true});
    ASSERT_CLOSE(dadl_forest_probabilities(cx, f.nodes, 3, MATRIX(1, 1, 0)),
                 MATRIX(1, 3, 0.25, 0.75, 0), 1e-12);
}

static void walk(dadl_context *cx, void *nodes)
{
    dadl_forest_probabilities(cx, nodes, 2, MATRIX(2, 1, -1, 1));
}

CASE(forest, a_damaged_node_is_refused)
{
    gsl_matrix *sound = MATRIX(4, 3, 4, 0, 0, 0, 0, 2, -1, 1, 0, -2, 1, 0);
    cr_assert(dadl_try(cx, walk, sound));
    const struct {
        size_t at;
        double value;
    } faults[] = {{0, 5}, {0, 0}, {3, 1}, {3, NAN}, {5, 0}, {5, 3}, {6, -3}, {7, 2}, {11, 1}};
    for (size_t k = 0; k < DADL_COUNT(faults); k++) {
        gsl_matrix *nodes = dadl_copy(cx, sound);
        nodes->data[faults[k].at] = faults[k].value;
        cr_expect(!dadl_try(cx, walk, nodes), "fault %zu", k);
    }
}
