#include "core/labels.h"
#include "solvers/graph.h"
#include "solvers/shares.h"
#include "support/support.h"

CASE(graph, neighbours_stay_in_their_cluster_and_diffusion_reaches_its_fixed_point)
{
    const toy t = make_toy(cx, rng, easy_shape());
    gsl_matrix *x = dadl_copy(cx, t.test);
    dadl_unit_rows(x);
    const dadl_graph graph = dadl_graph_new(cx, x, 4, rng);
    const gsl_matrix *hot = dadl_one_hot(cx, t.truth, x->size1, 3);
    ASSERT_CLOSE(dadl_neighbour_mean(cx, &graph, hot), hot, 1e-12);

    const gsl_matrix *f = dadl_gaussian(cx, rng, x->size1, 3);
    const gsl_matrix *z = dadl_diffuse(cx, &graph, f, 0.5, 50);
    gsl_matrix *again = dadl_neighbour_mean(cx, &graph, z);
    dadl_add(cx, again, 1, f);
    dadl_scale(again, 0.5);
    ASSERT_CLOSE(z, again, 1e-12);
}

CASE(shares, full_balancing_meets_the_shares_and_none_changes_nothing)
{
    gsl_matrix *p = dadl_gaussian(cx, rng, 50, 3);
    dadl_softmax(p, 1);
    const gsl_matrix *before = dadl_copy(cx, p);
    const gsl_matrix *shares = MATRIX(1, 3, 0.6, 0.3, 0.1);
    dadl_balance(cx, p, NULL, shares, 0);
    ASSERT_CLOSE(p, before, 1e-12);
    dadl_balance(cx, p, NULL, shares, 1);
    ASSERT_CLOSE(dadl_mean_row(cx, p), shares, 1e-6);
    ASSERT_CLOSE(dadl_mul_nt(cx, dadl_rows(cx, p, 7, 1), MATRIX(1, 3, 1, 1, 1)), MATRIX(1, 1, 1),
                 1e-12);
}
