#include "core/labels.h"
#include "solvers/svm.h"
#include "support/support.h"

#include <criterion/redirect.h>
#include <math.h>
#include <stdio.h>

CASE(svm, finds_the_widest_margin_and_an_absent_class_loses)
{
    const gsl_matrix *x = MATRIX(4, 2, 1, 5, 0, 4, 3, 5, 6, 7);
    const gsl_matrix *planes = dadl_svm(cx, rng, x, (const size_t[]){2, 2, 0, 0}, 3, 100);
    ASSERT_CLOSE(planes, MATRIX(3, 3, 0, 0, 1, 1, 0, -2, 0, 0, -1), 1e-3);
    const gsl_matrix *votes = dadl_svm_vote(cx, planes, 3, MATRIX(2, 2, 9, 0, -9, 0));
    ASSERT_CLOSE(votes, MATRIX(2, 3, 2, 0, 1, 1, 0, 2), 0.49);
}

/* Of a row, under the plane between classes 0 and 1. */
static double margin(const gsl_matrix *plane, const dadl_domain *d, size_t i)
{
    const size_t width = d->x->size2;
    const double value = dadl_dot(plane->data, dadl_row(d->x, i), width) + plane->data[width];
    return d->y[i] == 0 ? value : -value;
}

static double objective(dadl_context *cx, const gsl_matrix *plane, const dadl_domain *d,
                        double cost)
{
    const double variance = dadl_norm2(dadl_centred(cx, d->x)) / (double)d->x->size1;
    double total = dadl_norm2(dadl_columns(cx, plane, 0, d->x->size2)) / 2;
    for (size_t i = 0; i < d->x->size1; i++) {
        total += cost / variance * fmax(0, 1 - margin(plane, d, i));
    }
    return total;
}

CASE(svm, no_nearby_plane_has_a_lower_objective)
{
    toy_shape shape = easy_shape();
    shape.classes = 2;
    shape.noise = 2;
    shape.width = 3;
    const dadl_domain *d = make_toy(cx, rng, shape).problem.domains;
    const gsl_matrix *plane = dadl_svm(cx, rng, d->x, d->y, 2, 4);
    for (int trial = 0; trial < 200; trial++) {
        gsl_matrix *moved = dadl_copy(cx, plane);
        dadl_add(cx, moved, 0.01, dadl_gaussian(cx, rng, 1, 4));
        cr_assert_gt(objective(cx, moved, d, 4), objective(cx, plane, d, 4) * (1 - 1e-4));
    }
}

CASE(svm, cross_validation_raises_the_cost_when_a_faint_feature_decides)
{
    enum { ROWS = 90 };
    gsl_matrix *x = dadl_gaussian(cx, rng, ROWS, 2);
    size_t y[ROWS];
    for (size_t i = 0; i < ROWS; i++) {
        y[i] = i % 3 == 0;
        DADL_AT(x, i, 0) = 0.1 * (double)y[i];
    }
    cr_assert_geq(dadl_svm_choose_cost(cx, rng, x, y, 2), 16);
}

CASE(svm, averages_parts_of_many_rows)
{
    toy_shape shape = easy_shape();
    shape.classes = 2;
    shape.source_rows = DADL_SVM_PART_ROWS / 2 + 1;
    const dadl_domain *d = make_toy(cx, rng, shape).problem.domains;
    const gsl_matrix *plane = dadl_svm(cx, rng, d->x, d->y, 2, 16);
    double least = INFINITY;
    for (size_t i = 0; i < d->x->size1; i++) {
        least = fmin(least, margin(plane, d, i));
    }
    cr_assert(least > 0.2 && least < 1.1, "the least margin is %g", least);
}

CASE(svm, prints_nothing)
{
    cr_redirect_stdout();
    dadl_svm(cx, rng, MATRIX(2, 1, 0, 1), (const size_t[]){0, 1}, 2, 1);
    printf("end");
    fflush(stdout);
    cr_assert_stdout_eq_str("end");
}
