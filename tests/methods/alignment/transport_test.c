/* linear-ot and ot.  With the nearest row as classifier, the gallery holds the mapped rows. */
#include "core/labels.h"
#include "core/linalg.h"
#include "support/support.h"

#include <math.h>

static toy stretched(dadl_context *cx, gsl_rng *rng, size_t width)
{
    const toy_shape shape = {.classes = 3,
                             .sources = 1,
                             .width = width,
                             .source_rows = 12,
                             .test_rows = 9,
                             .shift = 2,
                             .noise = 1};
    const toy t = make_toy(cx, rng, shape);
    dadl_scale(dadl_columns(cx, t.test, 0, width / 2), 3);
    return t;
}

static gsl_matrix *covariance(dadl_context *cx, const gsl_matrix *x, double ridge)
{
    gsl_matrix *c = dadl_scatter(cx, dadl_centred(cx, x));
    dadl_scale(c, 1 / (double)x->size1);
    dadl_add_diagonal(c, ridge);
    return c;
}

/* A^power, with no eigenvalue taken for zero. */
static gsl_matrix *power(dadl_context *cx, const gsl_matrix *a, double exponent)
{
    const dadl_spectrum s = dadl_eigen(cx, a);
    for (size_t k = 0; k < a->size1; k++) {
        s.values[k] = pow(fmax(s.values[k], 0), exponent / 2);
    }
    dadl_scale_rows(s.vectors, s.values);
    return dadl_scatter(cx, s.vectors);
}

static gsl_matrix *monge(dadl_context *cx, const gsl_matrix *source, const gsl_matrix *target,
                         double ridge)
{
    const gsl_matrix *root = power(cx, covariance(cx, source, ridge), 0.5);
    const gsl_matrix *inverse = power(cx, covariance(cx, source, ridge), -0.5);
    const gsl_matrix *middle =
        power(cx, dadl_mul(cx, root, dadl_mul(cx, covariance(cx, target, ridge), root)), 0.5);
    gsl_matrix *moved = dadl_mul(cx, dadl_centred(cx, source),
                                 dadl_mul(cx, inverse, dadl_mul(cx, middle, inverse)));
    dadl_add_row(cx, moved, 1, dadl_mean_row(cx, target));
    return moved;
}

static const gsl_matrix *mapped(dadl_context *cx, const char *method, const char *settings,
                                const toy *t)
{
    return dadl_get(cx, parts_of(cx, trained(cx, method, settings, &t->problem)), "gallery");
}

CASE(transport, linear_ot_is_the_monge_map_between_gaussians)
{
    const toy t = stretched(cx, rng, 6);
    const gsl_matrix *moved = mapped(cx, "linear-ot", "preprocess=none classifier=nearest", &t);
    ASSERT_CLOSE(moved, monge(cx, t.problem.domains[0].x, t.test, 0), 1e-8);
    ASSERT_CLOSE(covariance(cx, moved, 0), covariance(cx, t.test, 0), 1e-9);
}

CASE(transport, linear_ot_on_wide_rows_is_the_limit_of_a_vanishing_ridge)
{
    const toy t = stretched(cx, rng, 60);
    const gsl_matrix *moved = mapped(cx, "linear-ot", "preprocess=none classifier=nearest", &t);
    const double coarse = gap(moved, monge(cx, t.problem.domains[0].x, t.test, 1e-5));
    const double fine = gap(moved, monge(cx, t.problem.domains[0].x, t.test, 1e-7));
    cr_assert(fine < 0.01 && fine < coarse / 5, "%g, %g", coarse, fine);
}

CASE(transport, ot_undoes_a_stretch_and_a_translation)
{
    const toy t = stretched(cx, rng, 6);
    gsl_matrix *target = dadl_copy(cx, t.problem.domains[0].x);
    dadl_scale_columns(target, (const double[]){1, 2, 1, 3, 1, 2});
    dadl_add_row(cx, target, 50, MATRIX(1, 6, 1, -1, 2, 0, 3, 1));
    ((dadl_domain *)dadl_target(&t.problem))->unlabelled =
        dadl_pick_rows(cx, target, dadl_permutation(cx, rng, 36), 36);
    ASSERT_CLOSE(mapped(cx, "ot", "preprocess=none entropy=0.001 class_weight=0", &t), target, 0.1);
}

/* The target's labels contradict the geometry, and win. */
CASE(transport, ot_sends_a_labelled_target_row_only_its_own_class)
{
    const gsl_matrix *x = MATRIX(4, 1, -1.1, -0.9, 0.9, 1.1);
    const gsl_matrix *none = dadl_zeros(cx, 0, 1);
    const dadl_domain domains[] = {{x, (const size_t[]){0, 0, 1, 1}, none},
                                   {MATRIX(2, 1, -5, 5), (const size_t[]){1, 0}, none}};
    const toy t = {.problem = {.domains = domains, .sources = 1, .classes = 2}};
    const gsl_matrix *obeying = MATRIX(6, 1, 5, 5, -5, -5, -5, 5);
    ASSERT_CLOSE(mapped(cx, "ot", "preprocess=none", &t), obeying, 1e-6);
    ASSERT_CLOSE(mapped(cx, "ot", "preprocess=none entropy=30", &t), obeying, 1e-6);
}

/* The classes trade places, so the cheapest plan is wrong but for the labelled rows. */
CASE(transport, ot_smooths_its_plan_when_the_labels_call_for_it)
{
    toy_shape shape = easy_shape();
    shape.target_labels = 4;
    shape.source_rows = shape.test_rows = 40;
    const toy t = make_toy(cx, rng, shape);
    const dadl_model *agreeing = trained(cx, "ot", "", &t.problem);
    cr_assert_leq(dadl_real(cx, agreeing, "entropy"), 1);

    size_t *y = (size_t *)t.problem.domains[0].y;
    for (size_t i = 0; i < t.problem.domains[0].x->size1; i++) {
        y[i] = (y[i] + 1) % shape.classes;
    }
    cr_assert_lt(accuracy(cx, trained(cx, "ot", "entropy=0.2", &t.problem), &t), 0.5);
    cr_assert_gt(accuracy(cx, trained(cx, "ot", "", &t.problem), &t), 0.9);
}

REFUSAL(transport, ot_refuses_a_plan_past_the_limit, "use fewer rows, or linear-ot")
{
    toy_shape shape = easy_shape();
    shape.width = 2;
    shape.source_rows = shape.test_rows = 5000;
    const toy t = make_toy(cx, rng, shape);
    trained(cx, "ot", "", &t.problem);
}
