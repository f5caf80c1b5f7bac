/* Clusters that never have fewer than some number of rows, so that a mean reveals no one row. */
#ifndef DADL_SOLVERS_CLUSTERS_H
#define DADL_SOLVERS_CLUSTERS_H

#include "core/random.h"

/* The fewest rows that a mean in a model averages, unless its user says otherwise. */
enum { DADL_LEAST_AVERAGED = 5 };

typedef struct {
    size_t count;
    gsl_matrix *means;     /* count x columns */
    const size_t *classes; /* of each cluster */
    const size_t *of_row;  /* `count` for a row whose class has too few rows */
} dadl_clusters;

/* At most `most` clusters, or one for each class if that is more.  Each has at least `least` rows,
 * all of one class.  Without labels, y is NULL and `classes` is 1. */
dadl_clusters dadl_find_clusters(dadl_context *cx, gsl_rng *rng, const gsl_matrix *x,
                                 const size_t *y, size_t classes, size_t most, size_t least);

#endif
