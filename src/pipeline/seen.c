/* A whole hash would give a row away to anyone who can list the possible rows.  So a digest is a
 * hash modulo SLOTS times the number of rows, and about one in SLOTS of all other rows matches one
 * too.  A match then shows little, while many matches show that two tables overlap. */
#include "pipeline/seen.h"

#include "data/dataset.h"

#include <gsl/gsl_randist.h>
#include <gsl/gsl_sort_double.h>
#include <math.h>
#include <xxhash.h>

enum { SLOTS = 16 };

/* Matches count if chance gives just so many less often than this. */
static const double UNLIKELY = 1e-5;

/* Of each labelled row, with its zeros written out: 53 bits, which a double holds exactly. */
static gsl_matrix *hashes_of(dadl_context *cx, const dadl_table *table)
{
    double *hashes = DADL_NEW(cx, double, dadl_table_rows(table));
    size_t count = 0;
    const dadl_mark mark = dadl_enter(cx);
    for (size_t i = 0; i < dadl_table_rows(table); i++, dadl_leave(cx, mark)) {
        if (dadl_is_labelled(table, i)) {
            const double *row = table->x ? dadl_row(table->x, i)
                                         : dadl_dense_rows(cx, table->compressed, i, 1)->data;
            hashes[count++] =
                (double)(XXH3_64bits(row, dadl_table_width(table) * sizeof *row) >> 11U);
        }
    }
    return dadl_matrix_of(cx, 1, count, hashes);
}

static size_t slot_of(double hash, size_t rows)
{
    return hash >= 0 && hash < 0x1p53 ? (size_t)hash % (SLOTS * rows) : 0;
}

const gsl_matrix *dadl_digests_of(dadl_context *cx, const dadl_table *table)
{
    gsl_matrix *digests = hashes_of(cx, table);
    for (size_t k = 0; k < digests->size2; k++) {
        digests->data[k] = (double)slot_of(digests->data[k], digests->size2);
    }
    gsl_sort(digests->data, 1, digests->size2);
    return digests;
}

size_t dadl_rows_known(dadl_context *cx, const gsl_matrix *digests, const dadl_table *table)
{
    const size_t count = digests->size1 * digests->size2;
    if (count == 0) {
        return 0;
    }
    bool *taken = DADL_NEW(cx, bool, SLOTS *count);
    double chance = 0;
    for (size_t k = 0; k < count; k++) {
        bool *slot = &taken[slot_of(digests->data[k], count)];
        chance += !*slot / (double)(SLOTS * count);
        *slot = true;
    }
    const gsl_matrix *hashes = hashes_of(cx, table);
    unsigned matches = 0;
    for (size_t i = 0; i < hashes->size2; i++) {
        matches += taken[slot_of(hashes->data[i], count)];
    }
    const double known = (matches - chance * (double)hashes->size2) / (1 - chance);
    const bool overlap =
        known > 0 && gsl_ran_binomial_pdf(matches, chance, (unsigned)hashes->size2) < UNLIKELY;
    return overlap ? (size_t)round(known) : 0;
}
