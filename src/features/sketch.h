/* Rows of any width and units, brought to a few columns of like scale for measuring distances. */
#ifndef DADL_FEATURES_SKETCH_H
#define DADL_FEATURES_SKETCH_H

#include "data/rowset.h"

enum { DADL_NARROW_WIDTH = 4096 };

/* Rows written out in at most DADL_NARROW_WIDTH
 * columns.  More columns than that are words, genes or pixels, which share a unit, and are summed
 * as in dadl_sketch().  Dense rows that are narrow already are returned as they are. */
const gsl_matrix *dadl_narrowed(dadl_context *cx, dadl_rowset rows);

/* 2 x width: each column's centre, and one over its standard deviation within the groups (or 1 if
 * it has none).  The outer hundredths of a column are drawn in first, so that a wild row does not
 * flatten it.  The groups have one width, and one of them at least has rows. */
gsl_matrix *dadl_column_scale(dadl_context *cx, const gsl_matrix *const *groups, size_t count);

/* Standardised rows, and with `squashed` their inverse hyperbolic sines.  More than `most` columns
 * are summed into that many with random signs, which keeps distances on average: the count sketch
 * of Charikar, Chen and Farach-Colton (2002).  Model files rest on its choice of sums and signs. */
gsl_matrix *dadl_sketch(dadl_context *cx, const gsl_matrix *scale, const gsl_matrix *x, size_t most,
                        bool squashed);

/* The leading principal axes of sketched rows, at most `most`; the identity if that is enough. */
gsl_matrix *dadl_leading_axes(dadl_context *cx, const gsl_matrix *x, size_t most);

/* The width to sketch to, and then the axes to keep, where neighbours are sought.  Both trade the
 * time and the model's size against detail. */
enum { DADL_SKETCH_WIDTH = 512, DADL_SKETCH_AXES = 48 };

/* Both steps at once, learned from the rows themselves. */
gsl_matrix *dadl_condensed(dadl_context *cx, const gsl_matrix *x);

#endif
