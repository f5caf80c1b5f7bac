/* Preprocessing: a comma-separated list of steps, applied in order.
 *
 *   sum     scale each row so that its magnitudes sum to 1
 *   unit    scale each row to length 1
 *   sqrt    take signed square roots
 *   log     take log(1 + |x|), with the sign of x
 *   cp10k   as sum, but to 10,000: counts per ten thousand
 *   snv     give each row a mean of 0 and a standard deviation of 1: the standard normal variate
 *   savgol0, savgol1, savgol2  replace each row by the value, slope or curvature of a parabola that
 *           is fitted to the 11 columns about each (Savitzky and Golay, 1964)
 *   variable  mark the place at which dadl_variable_columns() measures; it changes nothing itself
 *   axes    ask for model/axes.h after all other steps; it too changes nothing itself
 *   center  subtract each column's mean
 *   zscore  subtract each column's mean and divide by its standard deviation (divisor N)
 *   spread  as zscore, but divide by the root of variance + (range / 10)^2, so that a column that
 *           is rarely active is not blown up
 *   none    do nothing
 *
 * Zero rows stay zero under `sum` and `unit`; constant columns become zero under `zscore`
 * and `spread`. */
#ifndef DADL_FEATURES_PREPROCESS_H
#define DADL_FEATURES_PREPROCESS_H

#include "core/sparse.h"

/* Whether any step learns from the rows.  Fails on an unknown step. */
bool dadl_preprocess_learns(dadl_context *cx, const char *steps);

/* Transforms x in place and returns what was learned: an offset row and a factor row for each
 * `center`, `zscore` or `spread`. */
gsl_matrix *dadl_preprocess_fit(dadl_context *cx, const char *steps, gsl_matrix *x);

/* Transforms later rows in place in the same way. */
void dadl_preprocess(dadl_context *cx, const char *steps, const gsl_matrix *learned, gsl_matrix *x);

/* The way back: rows that `learned` takes to z.  What the steps divide out of a row, or lose of a
 * constant column, is taken from the same row of `raw`, under its own `raw_learned`; NULL means the
 * same.  Counts stay at 0 or above.  The steps must be reversible.  If none learns, `learned` may
 * be NULL. */
gsl_matrix *dadl_unpreprocessed(dadl_context *cx, const char *steps, const gsl_matrix *learned,
                                const gsl_matrix *z, const gsl_matrix *raw,
                                const gsl_matrix *raw_learned);

/* Whether no step loses a row's baseline, as `snv` and the derivatives do. */
bool dadl_preprocess_reversible(dadl_context *cx, const char *steps);

bool dadl_preprocess_takes_axes(dadl_context *cx, const char *steps);

/* The `wanted` columns, or all if there are fewer, with the largest sum of variances within some
 * sets of rows; in their order. */
size_t *dadl_most_variable(dadl_context *cx, gsl_matrix *const *sets, size_t count, size_t wanted);

/* Those columns after the steps that come before `variable`; NULL if that keeps all, or is absent.
 */
enum { DADL_VARIABLE_COLUMNS = 2000 };
size_t *dadl_variable_columns(dadl_context *cx, const char *steps, gsl_matrix *const *sets,
                              size_t count);

/* Gives each column that was constant a scale after all, so that later rows keep it: the one that
 * the same steps learned from `other` rows or, for NULL, that of the widest column. */
void dadl_preprocess_revive(gsl_matrix *learned, const gsl_matrix *other);

/* Whether the steps can work on a sparse row's entries alone; and that work, in place. */
bool dadl_preprocess_keeps_zeros(dadl_context *cx, const char *steps);
void dadl_preprocess_sparse(dadl_context *cx, const char *steps, dadl_sparse *x);

/* Whether a row and any multiple of it come out the same. */
bool dadl_preprocess_ignores_size(dadl_context *cx, const char *steps);

/* Whether rows could be histograms: at least 32 bins, none negative, and either
 * whole counts or equal sums. */
bool dadl_are_histograms(const gsl_matrix *x);

#endif
