/* Seeded random numbers.  There is no ambient generator: each use is handed its own. */
#ifndef DADL_CORE_RANDOM_H
#define DADL_CORE_RANDOM_H

#include "core/matrix.h"

#include <gsl/gsl_rng.h>
#include <stdint.h>

/* A Mersenne twister that the context owns. */
gsl_rng *dadl_rng(dadl_context *cx, uint64_t seed);

/* 0 .. count - 1 in random order. */
size_t *dadl_permutation(dadl_context *cx, gsl_rng *rng, size_t count);

/* `count` of 0 .. total - 1, which are no fewer, drawn without replacement; ascending. */
size_t *dadl_choose(dadl_context *cx, gsl_rng *rng, size_t total, size_t count);

/* `count` rows drawn without replacement, in their order; all rows if there are no more. */
gsl_matrix *dadl_sample_rows(dadl_context *cx, gsl_rng *rng, const gsl_matrix *a, size_t count);

/* The rows class by class, shuffled within each: every k-th of them is a stratified sample. */
size_t *dadl_stratified_order(dadl_context *cx, gsl_rng *rng, const size_t *y, size_t rows);

/* `count` of as many rows, ascending, each as often as its share of the weights says, rounded up or
 * down at random.  The weights must not all be zero. */
size_t *dadl_resample(dadl_context *cx, gsl_rng *rng, const double *weights, size_t count);

/* Independent standard normal entries. */
gsl_matrix *dadl_gaussian(dadl_context *cx, gsl_rng *rng, size_t rows, size_t columns);

#endif
