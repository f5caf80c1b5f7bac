#include "features/transfer.h"
#include "support/support.h"

#include <gsl/gsl_randist.h>

static gsl_matrix *noise(dadl_context *cx, gsl_rng *rng, size_t rows, size_t columns)
{
    gsl_matrix *x = dadl_zeros(cx, rows, columns);
    for (size_t k = 0; k < rows * columns; k++) {
        x->data[k] = gsl_ran_gaussian(rng, 1);
    }
    return x;
}

/* The first `count` rows are the standards, and the rest test the map. */
static double error_of(dadl_context *cx, const gsl_matrix *source, const gsl_matrix *target,
                       size_t count, size_t reach)
{
    const gsl_matrix *transfer = dadl_fit_transfer(
        cx, (dadl_standards){dadl_rows(cx, source, 0, count), dadl_rows(cx, target, 0, count)});
    cr_expect_eq(transfer->size2, 2 * reach + 2);
    return gap(dadl_transferred(cx, transfer, target), source);
}

CASE(transfer, recovers_each_columns_unit_and_offset)
{
    const gsl_matrix *source = noise(cx, rng, 40, 4);
    gsl_matrix *target = dadl_copy(cx, source);
    dadl_scale_columns(target, (double[]){1, 1000, 0.5, -2});
    dadl_add_row(cx, target, 1, MATRIX(1, 4, 3, 0, -7, 100));
    cr_expect_lt(error_of(cx, source, target, 5, 0), 1e-2);
}

CASE(transfer, one_standard_gives_an_offset)
{
    const gsl_matrix *source = noise(cx, rng, 10, 3);
    gsl_matrix *target = dadl_copy(cx, source);
    dadl_add_row(cx, target, 1, MATRIX(1, 3, 3, 0, -7));
    cr_expect_lt(error_of(cx, source, target, 1, 0), 1e-9);
}

CASE(transfer, undoes_a_shift_of_the_wavelengths)
{
    const gsl_matrix *target = noise(cx, rng, 60, 30);
    const gsl_matrix *source =
        dadl_beside(cx, dadl_columns(cx, target, 1, 29), dadl_columns(cx, target, 29, 1));
    cr_expect_lt(error_of(cx, source, target, 15, 2), 1e-3);
}

CASE(transfer, pds_with_all_factors_is_least_squares)
{
    toy t = make_toy(cx, rng, easy_shape());
    const gsl_matrix *target = noise(cx, rng, 30, 12);
    gsl_matrix *source =
        dadl_beside(cx, dadl_columns(cx, target, 1, 11), dadl_columns(cx, target, 11, 1));
    dadl_add(cx, source, 0.5, target);
    t.problem.standards =
        &(dadl_standards){dadl_rows(cx, source, 0, 10), dadl_rows(cx, target, 0, 10)};
    const dadl_model *model = trained(cx, "pds", "reach=1 factors=3", &t.problem);
    ASSERT_CLOSE(dadl_correct_rows(cx, model, 1, target), source, 1e-8);
}

CASE(transfer, pairs_let_a_control_classify_a_target_in_other_units)
{
    toy_shape shape = easy_shape();
    shape.shift = 0;
    shape.target_labels = 0;
    toy t = make_toy(cx, rng, shape);
    const gsl_matrix *before = dadl_copy(cx, dadl_rows(cx, t.test, 0, 4));
    dadl_scale((gsl_matrix *)t.test, -3);
    cr_expect_lt(accuracy(cx, trained(cx, "logistic", "", &t.problem), &t), 0.3);
    t.problem.standards = &(dadl_standards){before, dadl_rows(cx, t.test, 0, 4)};
    cr_expect_geq(accuracy(cx, trained(cx, "logistic", "", &t.problem), &t), 0.95);
}
