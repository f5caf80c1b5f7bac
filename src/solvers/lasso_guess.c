/* Coordinate descent on the lasso, in the symbols of lasso.c, until the support almost settles.
 *
 * Each step sets one weight to its best value, by soft thresholding, and subtracts a row of G from
 * r.  Reading those rows is nearly all of the work, and only the support has to come out right, so
 * this is the one place that computes in single precision.  To stay within its range, the atoms
 * are scaled to unit length and each signal to a largest correlation of 1.
 *
 * Friedman, Hastie, Hoefling and Tibshirani, "Pathwise coordinate optimization", Ann. Appl. Stat.
 * 1, 2007. */
#include "solvers/lasso_guess.h"

#include "solvers/vector.h"

enum { FLOATS = 32, SWEEPS = 20 };

struct dadl_rough_lasso {
    size_t count, stride;
    float *gram;
    const double *scales;
    double lambda;
};

typedef struct {
    float *code, *residual, *threshold;
    double *scaled;
} descent;

dadl_rough_lasso *dadl_rough_lasso_of(dadl_context *cx, const gsl_matrix *gram, double lambda)
{
    const size_t n = gram->size1;
    const size_t stride = (n + FLOATS - 1) / FLOATS * FLOATS;
    dadl_rough_lasso *p = DADL_NEW(cx, dadl_rough_lasso, 1);
    *p = (dadl_rough_lasso){n, stride, DADL_NEW(cx, float, n *stride),
                            dadl_inverse_lengths(cx, gram), lambda};
    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j < n; j++) {
            p->gram[i * stride + j] = (float)(DADL_AT(gram, i, j) * p->scales[i] * p->scales[j]);
        }
    }
    return p;
}

DADL_INLINE void move(const dadl_rough_lasso *p, const descent *d, size_t atom, float step)
{
    const float *g = p->gram + atom * p->stride;
    float *r = d->residual;
    for (size_t v = 0; v < p->stride; v += FLOATS) {
#pragma omp simd
        for (size_t j = 0; j < FLOATS; j++) {
            r[v + j] -= step * g[v + j];
        }
    }
}

/* A bit for each of 32 atoms: whether its weight could move. */
DADL_INLINE uint32_t unsettled(const descent *d, size_t first)
{
    const float *code = d->code + first;
    const float *r = d->residual + first;
    const float *t = d->threshold + first;
    uint32_t bits = 0;
#pragma omp simd reduction(| : bits)
    for (uint32_t j = 0; j < FLOATS; j++) {
        bits |= ((uint32_t)(code[j] != 0) | (uint32_t)(fabsf(r[j]) > t[j])) << j;
    }
    return bits;
}

/* Returns how many atoms entered or left the support. */
DADL_INLINE size_t sweep(const dadl_rough_lasso *p, const descent *d)
{
    size_t changes = 0;
    for (size_t first = 0; first < p->stride; first += FLOATS) {
        for (uint32_t bits = unsettled(d, first); bits; bits &= bits - 1) {
            const size_t j = first + (size_t)__builtin_ctz(bits);
            const float old = d->code[j];
            const float pull = old + d->residual[j];
            const float capped = DADL_MIN(pull, d->threshold[j]);
            const float best = pull - DADL_MAX(capped, -d->threshold[j]);
            move(p, d, j, best - old);
            changes += (best == 0) != (old == 0);
            d->code[j] = best;
        }
    }
    return changes;
}

DADL_VECTORISED
static void guess_code(const dadl_rough_lasso *p, const descent *d, const double *c, double *code)
{
    const size_t n = p->count;
    for (size_t j = 0; j < n; j++) {
        d->scaled[j] = c[j] * p->scales[j];
    }
    const double unit = dadl_peak(d->scaled, n);
    const double shrink = 1 / unit;
    for (size_t j = 0; j < n; j++) {
        d->residual[j] = (float)(d->scaled[j] * shrink);
        d->threshold[j] = (float)(p->lambda * p->scales[j] * shrink);
        d->code[j] = 0;
    }
    for (int round = 0; round < SWEEPS && sweep(p, d) > 1; round++) {
    }
    for (size_t j = 0; j < n; j++) {
        const double weight = d->code[j] * unit * p->scales[j];
        code[j] = fabs(weight) < INFINITY ? weight : 0;
    }
}

void dadl_guess_codes(dadl_context *cx, const dadl_rough_lasso *problem,
                      const gsl_matrix *correlations, gsl_matrix *codes)
{
    const size_t n = problem->stride;
    const descent d = {DADL_NEW(cx, float, n), DADL_NEW(cx, float, n), DADL_NEW(cx, float, n),
                       DADL_NEW(cx, double, n)};
    for (size_t i = 0; i < codes->size1; i++) {
        const double *c = dadl_row(correlations, i);
        double *code = dadl_row(codes, i);
        if (dadl_peak(code, problem->count) == 0) {
            guess_code(problem, &d, c, code);
        }
    }
}
