/* Each column's distribution function at a few points, from which no row can be read. */
#ifndef DADL_DATA_QUANTILES_H
#define DADL_DATA_QUANTILES_H

#include "core/archive.h"

typedef struct {
    const gsl_matrix *edges; /* up to 9 x columns, each the mean of five neighbouring values */
    const gsl_matrix *below; /* the share of the rows below each edge */
    size_t rows;
} dadl_quantiles;

/* Of five rows or more. */
dadl_quantiles dadl_quantiles_of(dadl_context *cx, const gsl_matrix *x);

/* For each column of other rows, the widest gap between the two distribution functions at the
 * edges.  It is Kolmogorov and Smirnov's distance, or up to about a tenth less. */
double *dadl_quantile_distances(dadl_context *cx, const dadl_quantiles *q, const gsl_matrix *x);

void dadl_archive_quantiles(const dadl_archive *a, dadl_quantiles *q);

#endif
