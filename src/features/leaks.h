/* Leaks: columns that give the class away in training and are worthless later. */
#ifndef DADL_FEATURES_LEAKS_H
#define DADL_FEATURES_LEAKS_H

#include "data/table.h"

/* The rows of some domains with like columns, one domain after another. */
typedef struct {
    const dadl_table *tables; /* the sources, then the targets */
    size_t count, sources;
    const size_t *starts; /* of each domain's rows, and then their number */
    size_t largest;       /* of the sources */
    const double *y;      /* the class of each source row, from 0; NaN if it has none */
    size_t classes;
    const char *const *labels; /* of the classes, or the distinct responses of a regression */
} dadl_pool;

/* One of their columns. */
typedef struct {
    const dadl_pool *pool;
    const char *name;  /* "" if it has none */
    double *cells;     /* numbers, or positions among `values`; NaN is a gap */
    dadl_texts values; /* none if it is numeric */
} dadl_column;

/* Each returns NULL, or what the column does, as in "dates the rows".  The first goes by its name
 * or its form, which leave no doubt.  The second goes by a pattern that chance would not make, but
 * that an experiment's design can; so it means nothing if many columns show it. */
const char *dadl_names_the_rows(dadl_context *cx, const dadl_column *column);
const char *dadl_leak_in(dadl_context *cx, const dadl_column *column);

/* Such a reason, and its remedy. */
const char *dadl_unless_used(dadl_context *cx, const char *reason);

#endif
