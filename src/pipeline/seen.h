/* Whether a model is being scored on rows that it learned from. */
#ifndef DADL_PIPELINE_SEEN_H
#define DADL_PIPELINE_SEEN_H

#include "data/table.h"

/* A short digest of each labelled row of an encoded table, from which no row can be found. */
const gsl_matrix *dadl_digests_of(dadl_context *cx, const dadl_table *table);

/* About how many of a table's labelled rows are among those; 0 if chance explains the matches. */
size_t dadl_rows_known(dadl_context *cx, const gsl_matrix *digests, const dadl_table *table);

#endif
