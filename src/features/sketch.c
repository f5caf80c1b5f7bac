#include "features/sketch.h"

#include "solvers/pca.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdint.h>

/* GSL's running means take a division a value, which is most of the time on wide rows. */
static double variance_of(const double *values, size_t count, double *mean)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += values[i];
    }
    *mean = sum / (double)count;
    double squares = 0;
    for (size_t i = 0; i < count; i++) {
        squares += (values[i] - *mean) * (values[i] - *mean);
    }
    return squares / (double)count;
}

/* The mean and variance of a column with its outer hundredths drawn in, unless nothing else varies.
 * Reorders and changes the values. */
static double tamed_variance(double *values, size_t count, double *mean)
{
    const double whole = variance_of(values, count, mean);
    if (whole == 0) {
        return 0;
    }
    const size_t outer = count < 10 ? 0 : count / 100 + 1;
    const double low = gsl_stats_select(values, 1, count, outer);
    const double high = gsl_stats_select(values, 1, count, count - 1 - outer);
    if (low == high) {
        return whole;
    }
    for (size_t i = 0; i < count; i++) {
        values[i] = DADL_MIN(DADL_MAX(values[i], low), high);
    }
    return variance_of(values, count, mean);
}

gsl_matrix *dadl_column_scale(dadl_context *cx, const gsl_matrix *const *groups, size_t count)
{
    const size_t width = groups[0]->size2;
    gsl_matrix *scale = dadl_zeros(cx, 2, width);
    double *centres = dadl_row(scale, 0);
    double *factors = dadl_row(scale, 1);
    size_t total = 0;
    for (size_t g = 0; g < count; g++) {
        total += groups[g]->size1;
    }
    double *values = DADL_NEW(cx, double, total);
    for (size_t j = 0; j < width; j++) {
        double variance = 0;
        for (size_t g = 0; g < count; g++) {
            const size_t rows = groups[g]->size1;
            for (size_t i = 0; i < rows; i++) {
                values[i] = DADL_AT(groups[g], i, j);
            }
            double mean = 0;
            variance += rows ? tamed_variance(values, rows, &mean) * (double)rows : 0;
            centres[j] += mean * (double)rows / (double)total;
        }
        const double spread = sqrt(variance / (double)total);
        factors[j] = spread > 1e-12 * fabs(centres[j]) ? 1 / spread : 1; /* above rounding */
    }
    return scale;
}

/* The finaliser of SplitMix64. */
static uint64_t scrambled(uint64_t z)
{
    z = (z ^ (z >> 30U)) * 0xBF58476D1CE4E5B9U;
    z = (z ^ (z >> 27U)) * 0x94D049BB133111EBU;
    return z ^ (z >> 31U);
}

/* Adds column j's value to its place among `most` sums.  The first `most` columns stay as they are;
 * each later run of as many is turned by a random amount, and gets random signs. */
static void fold(double *sums, size_t most, size_t j, double value)
{
    if (j < most) {
        sums[j] += value;
    } else {
        sums[(j + (scrambled(j / most) >> 1U)) % most] += scrambled(j) & 1U ? -value : value;
    }
}

const gsl_matrix *dadl_narrowed(dadl_context *cx, dadl_rowset rows)
{
    const gsl_matrix *x = rows.dense;
    const dadl_sparse *sparse = rows.sparse;
    if (!sparse && x->size2 <= DADL_NARROW_WIDTH) {
        return x;
    }
    const size_t width = sparse ? sparse->columns : x->size2;
    gsl_matrix *narrow = dadl_zeros(cx, x->size1, DADL_MIN(width, DADL_NARROW_WIDTH));
    for (size_t i = 0; i < x->size1; i++) {
        const size_t *start = sparse ? &sparse->starts[i] : NULL;
        for (size_t k = start ? start[0] : 0; k < (start ? start[1] : width); k++) {
            fold(dadl_row(narrow, i), DADL_NARROW_WIDTH, start ? sparse->indices[k] : k,
                 start ? sparse->values[k] : DADL_AT(x, i, k));
        }
    }
    return narrow;
}

gsl_matrix *dadl_sketch(dadl_context *cx, const gsl_matrix *scale, const gsl_matrix *x, size_t most,
                        bool squashed)
{
    static const double far = 1e6; /* standard deviations; more would swamp the rest in rounding */
    dadl_require_shape(cx, scale, 2, x->size2);
    gsl_matrix *sketch = dadl_zeros(cx, x->size1, DADL_MIN(x->size2, most));
    for (size_t i = 0; i < x->size1; i++) {
        for (size_t j = 0; j < x->size2; j++) {
            double z = (DADL_AT(x, i, j) - DADL_AT(scale, 0, j)) * DADL_AT(scale, 1, j);
            z = squashed ? asinh(z) : z;
            fold(dadl_row(sketch, i), most, j, z > far ? far : DADL_MAX(z, -far));
        }
    }
    return sketch;
}

gsl_matrix *dadl_leading_axes(dadl_context *cx, const gsl_matrix *x, size_t most)
{
    gsl_matrix *axes = x->size2 > most ? dadl_pca(cx, x, most).vectors : NULL;
    return axes && axes->size1 ? axes
                               : dadl_copy(cx, dadl_rows(cx, dadl_identity(cx, x->size2), 0,
                                                         DADL_MIN(most, x->size2)));
}

gsl_matrix *dadl_condensed(dadl_context *cx, const gsl_matrix *x)
{
    static const double far =
        30; /* standard deviations, so that a wild row does not dwarf the rest */
    gsl_matrix *sketch = dadl_sketch(cx, dadl_column_scale(cx, &x, 1), x, DADL_SKETCH_WIDTH, false);
    for (size_t i = 0; i < sketch->size1 * sketch->size2; i++) {
        sketch->data[i] = fmax(fmin(sketch->data[i], far), -far);
    }
    return dadl_mul_nt(cx, sketch, dadl_leading_axes(cx, sketch, DADL_SKETCH_AXES));
}
