/* The direction comes from the two-loop recursion over the last few moves s and changes of
 * gradient y, and the step from backtracking until Armijo's condition holds.  For a convex function
 * s'y is never negative, so no curvature condition need be searched for.
 *
 * Nocedal and Wright, "Numerical Optimization", 2nd edition, 2006, algorithms 3.1, 7.4 and 7.5. */
#include "solvers/lbfgs.h"

#include "core/progress.h"

#include <gsl/gsl_cblas.h>
#include <math.h>

enum {
    MEMORY = 6,    /* pairs kept: each costs two copies of the point, and more save few steps */
    HALVINGS = 40, /* of a step, after which what is left is rounding */
};
static const double ARMIJO = 1e-4; /* the book's value */

typedef struct {
    gsl_matrix *s, *y; /* MEMORY rows each, used as a ring */
    double rho[MEMORY];
    size_t count; /* of pairs ever kept */
    int size;
    const gsl_matrix *stiff;
} history;

/* q = H_0 q, where H_0 is I - A'A at the scale of the last move (7.20). */
static void precondition(dadl_context *cx, const history *h, gsl_matrix *q)
{
    const dadl_mark mark = dadl_enter(cx);
    dadl_gemm(cx, "TN", -1, h->stiff, dadl_mul(cx, h->stiff, q), 1, q);
    if (h->count > 0) {
        const size_t at = (h->count - 1) % MEMORY;
        const gsl_matrix y = {q->size1, q->size2, q->size2, dadl_row(h->y, at), NULL, 0};
        const double length =
            cblas_ddot(h->size, y.data, 1, y.data, 1) - dadl_norm2(dadl_mul(cx, h->stiff, &y));
        cblas_dscal(h->size, 1 / (h->rho[at] * length), q->data, 1);
    }
    dadl_leave(cx, mark);
}

/* q = -H gradient. */
static void two_loops(dadl_context *cx, const history *h, const double *gradient, gsl_matrix *q)
{
    double *direction = q->data;
    const int n = h->size;
    const size_t oldest = h->count - DADL_MIN(h->count, MEMORY);
    double alpha[MEMORY] = {0};
    cblas_dcopy(n, gradient, 1, direction, 1);
    for (size_t k = h->count; k-- > oldest;) {
        const size_t at = k % MEMORY;
        alpha[at] = h->rho[at] * cblas_ddot(n, dadl_row(h->s, at), 1, direction, 1);
        cblas_daxpy(n, -alpha[at], dadl_row(h->y, at), 1, direction, 1);
    }
    precondition(cx, h, q);
    for (size_t k = oldest; k < h->count; k++) {
        const size_t at = k % MEMORY;
        const double beta = h->rho[at] * cblas_ddot(n, dadl_row(h->y, at), 1, direction, 1);
        cblas_daxpy(n, alpha[at] - beta, dadl_row(h->s, at), 1, direction, 1);
    }
    cblas_dscal(n, -1, direction, 1);
}

/* Keeps a move, unless the gradient did not change along it; then all are forgotten. */
static void remember(history *h, const double *from, const double *to, const double *old_gradient,
                     const double *new_gradient)
{
    const size_t at = h->count % MEMORY;
    double *s = dadl_row(h->s, at);
    double *y = dadl_row(h->y, at);
    for (int j = 0; j < h->size; j++) {
        s[j] = to[j] - from[j];
        y[j] = new_gradient[j] - old_gradient[j];
    }
    const double curvature = cblas_ddot(h->size, s, 1, y, 1);
    h->rho[at] = 1 / curvature;
    h->count = curvature > 0 ? h->count + 1 : 0;
}

static double evaluate(dadl_context *cx, dadl_smooth_function *f, void *argument,
                       const gsl_matrix *point, gsl_matrix *gradient)
{
    const dadl_mark mark = dadl_enter(cx);
    const double value = f(cx, point, gradient, argument);
    dadl_leave(cx, mark);
    return value;
}

static bool is_level(const gsl_matrix *gradient, int size, double tolerance)
{
    return fabs(gradient->data[cblas_idamax(size, gradient->data, 1)]) <= tolerance;
}

bool dadl_lbfgs(dadl_context *cx, dadl_smooth_function *f, void *argument, gsl_matrix *point,
                const gsl_matrix *stiff, double tolerance, size_t iterations)
{
    const dadl_mark mark = dadl_enter(cx);
    const size_t size = point->size1 * point->size2;
    history h = {dadl_zeros(cx, MEMORY, size), dadl_zeros(cx, MEMORY, size), .size = (int)size,
                 .stiff = stiff};
    gsl_matrix *gradient = dadl_zeros(cx, point->size1, point->size2);
    gsl_matrix *direction = dadl_copy(cx, gradient);
    gsl_matrix *trial = dadl_copy(cx, gradient);
    gsl_matrix *trial_gradient = dadl_copy(cx, gradient);
    dadl_require_shape(cx, point, point->size1, point->tda);
    double value = evaluate(cx, f, argument, point, gradient);
    bool done = is_level(gradient, h.size, tolerance);
    for (size_t k = 0; k < iterations && !done; k++) {
        dadl_advance(cx, "minimising", k, 0);
        two_loops(cx, &h, gradient->data, direction);
        const double slope = dadl_dot(gradient->data, direction->data, size);
        bool descends = false;
        for (int halvings = 0; halvings < HALVINGS && !descends; halvings++) {
            const double step = ldexp(1, -halvings);
            for (size_t j = 0; j < size; j++) {
                trial->data[j] = point->data[j] + step * direction->data[j];
            }
            const double reached = evaluate(cx, f, argument, trial, trial_gradient);
            descends = reached < value + ARMIJO * step * slope;
            value = descends ? reached : value;
        }
        if (descends) {
            remember(&h, point->data, trial->data, gradient->data, trial_gradient->data);
            cblas_dcopy(h.size, trial->data, 1, point->data, 1);
            cblas_dcopy(h.size, trial_gradient->data, 1, gradient->data, 1);
        }
        done = !descends || is_level(gradient, h.size, tolerance);
    }
    dadl_leave(cx, mark);
    return done;
}
