#include "pipeline/seen.h"
#include "support/support.h"

/* Labelled rows of one feature: first, first + 1, ... */
static dadl_table counting(dadl_context *cx, size_t first, size_t rows)
{
    dadl_table table = {dadl_zeros(cx, rows, 1), .labels = DADL_NEW(cx, const char *, rows)};
    for (size_t i = 0; i < rows; i++) {
        table.x->data[i] = (double)(first + i);
        table.labels[i] = "a";
    }
    return table;
}

CASE(seen, an_overlap_is_counted_and_chance_is_not)
{
    const dadl_table fitted = counting(cx, 0, 100);
    const gsl_matrix *digests = dadl_digests_of(cx, &fitted);
    const dadl_table more = counting(cx, 0, 400);
    const dadl_table fresh = counting(cx, 100, 400);
    cr_assert_eq(dadl_rows_known(cx, digests, &fitted), 100);
    cr_assert_float_eq((double)dadl_rows_known(cx, digests, &more), 100, 15);
    cr_assert_eq(dadl_rows_known(cx, digests, &fresh), 0);
}

CASE(seen, trying_every_row_does_not_find_the_true_ones)
{
    const dadl_table fitted = counting(cx, 0, 20);
    const gsl_matrix *digests = dadl_digests_of(cx, &fitted);
    cr_assert_lt(gsl_matrix_max(digests), 20 * 16, "one row in 16 must match by chance");
}
