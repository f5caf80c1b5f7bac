/* Tables whose columns are not quite the same. */
#include "core/text.h"
#include "data/columns.h"
#include "features/encoder.h"
#include "support/support.h"

#include <math.h>

/* One row, of twice the number in each column's name. */
static dadl_table line(dadl_context *cx, const char *before, double first, double step,
                       size_t count)
{
    dadl_table t = {dadl_zeros(cx, 1, count), .columns = DADL_NEW(cx, const char *, count),
                    .path = "t"};
    for (size_t j = 0; j < count; j++) {
        t.columns[j] = dadl_format(cx, "%s%g", before, first + step * (double)j);
        t.x->data[j] = 2 * (first + step * (double)j);
    }
    return t;
}

static const dadl_encoder *fit(dadl_context *cx, dadl_table *pair)
{
    dadl_reconcile(cx, pair, 2);
    return dadl_fit_encoder(cx, pair, 2, (dadl_encoder_options){1});
}

CASE(columns, another_grid_is_interpolated_in_fitting_and_later)
{
    dadl_table pair[] = {line(cx, "", 900, 4, 20), line(cx, "X", 980.5, -3, 27)};
    const dadl_encoder *encoder = fit(cx, pair);
    const dadl_table shared = line(cx, "", 904, 4, 19);
    ASSERT_CLOSE(pair[0].x, shared.x, 0);
    ASSERT_CLOSE(pair[1].x, shared.x, 1e-9);
    dadl_table later = line(cx, "", 890, 7.5, 14);
    ASSERT_CLOSE(dadl_encode(cx, encoder, 1, &later).x, shared.x, 1e-9);
}

REFUSAL(columns, interpolated_rows_need_their_wavelengths, "give it a header")
{
    dadl_table pair[] = {line(cx, "", 900, 4, 20), line(cx, "", 899, 4.5, 20)};
    dadl_encode(cx, fit(cx, pair), 1, &(dadl_table){dadl_zeros(cx, 1, 20), .path = "bare"});
}

REFUSAL(columns, spectra_in_other_units_are_not_taken_by_position, "one unit")
{
    fit(cx, (dadl_table[]){line(cx, "", 900, 4, 20), line(cx, "", 11000, -40, 20)});
}

CASE(columns, a_few_absent_genes_are_filled_and_never_interpolated)
{
    dadl_table pair[] = {line(cx, "g", 200, 1, 40), line(cx, "g", 200, 1, 40)};
    pair[0].x->data[7] = pair[1].x->data[7] = 5;
    const dadl_encoder *encoder = fit(cx, pair);
    dadl_table later = line(cx, "g", 200, 1, 40);
    later.columns[7] = "other";
    const dadl_log *log = listening(cx);
    ASSERT_CLOSE(dadl_encode(cx, encoder, 1, &later).x, pair[0].x, 0);
    cr_expect(says(log, "lacks 1 of the 40 features") && says(log, "'g207'"));
}

REFUSAL(columns, many_absent_genes_are_refused, "has no column 'g35'")
{
    const dadl_table later = line(cx, "g", 0, 1, 35);
    dadl_encode(cx, fit(cx, (dadl_table[]){line(cx, "g", 0, 1, 40), line(cx, "g", 0, 1, 40)}), 1,
                &later);
}

CASE(columns, spare_remarks_are_left_out_and_names_match_across_accents)
{
    dadl_table pair[] = {line(cx, "f", 1, 1, 3), line(cx, "f", 3, -1, 3)};
    pair[0].columns[1] = "Gr\u00F6\u00DFe";
    pair[1].columns[1] = "gro\u0308\u00DFe";
    pair[0].columns[2] = "remarks";
    pair[1].columns[0] = "comment";
    dadl_set_texts(cx, &pair[1], 0, (const char *[]){"smudged"});
    const dadl_log *log = listening(cx);
    fit(cx, pair);
    ASSERT_CLOSE(pair[0].x, MATRIX(1, 2, 2, 4), 0);
    ASSERT_CLOSE(pair[1].x, MATRIX(1, 2, 2, 4), 0);
    cr_expect(says(log, "'remarks'") && says(log, "'comment'"));
}

REFUSAL(columns, a_renamed_column_is_refused, "has no column 'f1', which t has, and has 'f4'")
{
    fit(cx, (dadl_table[]){line(cx, "f", 1, 1, 3), line(cx, "f", 2, 1, 3)});
}
