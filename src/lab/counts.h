/* The usual first steps with counts of genes or words.  They read no label. */
#ifndef DADL_LAB_COUNTS_H
#define DADL_LAB_COUNTS_H

#include "data/table.h"

/* Replaces each count c by log(1 + c * total / the sum of its row).  Fails on a negative count. */
void dadl_log_counts(dadl_context *cx, dadl_table *table, double total);

/* Cuts tables of the same columns to the `wanted` of greatest variance, which keep their order.
 * The variance is summed within the tables, so a difference between them earns a column nothing. */
void dadl_keep_most_variable(dadl_context *cx, dadl_table *tables, size_t count, size_t wanted);

#endif
