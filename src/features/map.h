/* A learned map of rows into another space:
 *
 *     x -> (L(x) - origin) axes'
 *
 * L(x) is a row's kernel values against some anchors or, if there are none, the row itself. */
#ifndef DADL_FEATURES_MAP_H
#define DADL_FEATURES_MAP_H

#include "core/archive.h"
#include "features/kernel.h"

typedef struct {
    const gsl_matrix *origin;  /* 1 x m, or NULL for zero */
    const gsl_matrix *axes;    /* k x m */
    const gsl_matrix *anchors; /* m x features, or NULL */
    dadl_kernel kernel;
    bool unit_length; /* whether each result is then scaled to length 1 */
} dadl_map;

gsl_matrix *dadl_apply_map(dadl_context *cx, const dadl_map *map, const gsl_matrix *x);
void dadl_archive_map(const dadl_archive *a, dadl_map *map);

#endif
