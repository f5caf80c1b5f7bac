/* The rows whose labels would help most. */
#ifndef DADL_DIAGNOSE_SUGGEST_H
#define DADL_DIAGNOSE_SUGGEST_H

#include "core/random.h"

/* More labels than this are better asked for in turns, with a fit between. */
enum { DADL_MOST_SUGGESTED = 1000 };

/* The rows that are weighed at once, drawn at random from a larger file; time and memory grow with
 * the square of it. */
enum { DADL_SUGGESTION_POOL = 2000 };

/* The positions of `count` rows of x, most useful first, given a model's probabilities for them,
 * or the one column of a regression's values.  The last `labelled` rows have labels already, and at
 * least `count` do not. */
size_t *dadl_rows_to_label(dadl_context *cx, const gsl_matrix *x, const gsl_matrix *probabilities,
                           size_t labelled, size_t count);

#endif
