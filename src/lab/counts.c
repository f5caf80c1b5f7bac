#include "lab/counts.h"

#include "features/preprocess.h"

#include <math.h>

void dadl_log_counts(dadl_context *cx, dadl_table *table, double total)
{
    dadl_require_numbers(cx, table);
    for (size_t i = 0; i < table->x->size1; i++) {
        double *row = dadl_row(table->x, i);
        double sum = 0;
        for (size_t j = 0; j < table->x->size2; j++) {
            if (row[j] < 0) {
                dadl_fail(cx, "%s: is negative, so it is no count; remove `counts_per`",
                          dadl_cell_place(cx, table, i, j));
            }
            sum += row[j];
        }
        for (size_t j = 0; sum > 0 && j < table->x->size2; j++) {
            row[j] = log1p(row[j] * total / sum);
        }
    }
}

void dadl_keep_most_variable(dadl_context *cx, dadl_table *tables, size_t count, size_t wanted)
{
    const size_t width = tables[0].x->size2;
    gsl_matrix **sets = DADL_NEW(cx, gsl_matrix *, count);
    for (size_t t = 0; t < count; t++) {
        dadl_require_numbers(cx, &tables[t]);
        if (tables[t].x->size2 != width) {
            dadl_fail(cx, "%s has %zu columns and %s has %zu; `most_variable` needs the same",
                      tables[0].path, width, tables[t].path, tables[t].x->size2);
        }
        sets[t] = tables[t].x;
    }
    const size_t *columns = dadl_most_variable(cx, sets, count, wanted);
    for (size_t t = 0; t < count; t++) {
        tables[t] = dadl_table_pick_columns(cx, &tables[t], columns, DADL_MIN(wanted, width));
    }
}
