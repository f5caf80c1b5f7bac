#include "core/random.h"

#include "core/labels.h"

#include <gsl/gsl_randist.h>

gsl_rng *dadl_rng(dadl_context *cx, uint64_t seed)
{
    /* Not gsl_rng_alloc(), which aborts when memory is short. */
    gsl_rng *rng = DADL_NEW(cx, gsl_rng, 1);
    *rng = (gsl_rng){gsl_rng_mt19937, dadl_alloc(cx, 1, gsl_rng_mt19937->size)};
    gsl_rng_set(rng, (uint32_t)(seed ^ (seed >> 32U)));
    return rng;
}

size_t *dadl_permutation(dadl_context *cx, gsl_rng *rng, size_t count)
{
    size_t *order = DADL_NEW(cx, size_t, count);
    for (size_t i = 0; i < count; i++) {
        const size_t j = gsl_rng_uniform_int(rng, i + 1);
        order[i] = order[j];
        order[j] = i;
    }
    return order;
}

size_t *dadl_choose(dadl_context *cx, gsl_rng *rng, size_t total, size_t count)
{
    size_t *chosen = DADL_NEW(cx, size_t, count);
    for (size_t i = 0, taken = 0; i < total && taken < count; i++) {
        if (gsl_rng_uniform_int(rng, total - i) < count - taken) {
            chosen[taken++] = i;
        }
    }
    return chosen;
}

gsl_matrix *dadl_sample_rows(dadl_context *cx, gsl_rng *rng, const gsl_matrix *a, size_t count)
{
    count = DADL_MIN(count, a->size1);
    return dadl_pick_rows(cx, a, dadl_choose(cx, rng, a->size1, count), count);
}

size_t *dadl_stratified_order(dadl_context *cx, gsl_rng *rng, const size_t *y, size_t rows)
{
    double *keys = DADL_NEW(cx, double, rows);
    for (size_t i = 0; i < rows; i++) {
        keys[i] = -(double)y[i] - gsl_rng_uniform(rng);
    }
    return dadl_argsort(cx, keys, rows);
}

size_t *dadl_resample(dadl_context *cx, gsl_rng *rng, const double *weights, size_t count)
{
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        total += weights[i];
    }
    size_t *rows = DADL_NEW(cx, size_t, count);
    const double offset = gsl_rng_uniform(rng);
    double passed = 0; /* the weight of the rows before `row` */
    for (size_t k = 0, row = 0; k < count; k++) {
        const double position = ((double)k + offset) * total / (double)count;
        while (row + 1 < count && passed + weights[row] <= position) {
            passed += weights[row++];
        }
        rows[k] = row;
    }
    return rows;
}

gsl_matrix *dadl_gaussian(dadl_context *cx, gsl_rng *rng, size_t rows, size_t columns)
{
    gsl_matrix *a = dadl_zeros(cx, rows, columns);
    for (size_t i = 0; i < rows * columns; i++) {
        a->data[i] = gsl_ran_gaussian_ziggurat(rng, 1);
    }
    return a;
}
