/* Curvilinear search on a product of Stiefel manifolds.
 *
 *     minimise f(X)  over stacks X of blocks, each with X'X = I (a wide one: X X' = I)
 *
 *     X  point     p x n   one block; a wide block is treated as its transpose
 *     G  gradient  p x n   the Euclidean gradient of f
 *     W            p x p   G X' - X G', which is skew and never formed
 *     R  tangent   p x n   W X = G - X G'X, which is zero at a stationary point
 *
 * The Cayley curve Y(tau) = (I + tau/2 W)^-1 (I - tau/2 W) X starts at X, leaves it along -R and
 * keeps the constraint for every tau.  Each iteration proposes one tau for all blocks by the
 * Barzilai-Borwein rule, and shortens it until f falls below a running average of its past values.
 *
 * Wen and Yin, "A feasible method for optimization with orthogonality constraints", Mathematical
 * Programming 142, 2013: Algorithm 2.
 *
 * Departures.  Their Lemma 4 evaluates the curve with a system of order 2n; cayley() needs one of
 * order n.  The first step and the tolerance are relative, so scaling f changes no iterate. */
#include "solvers/stiefel.h"

#include "core/linalg.h"

#include <math.h>

static const double SUFFICIENT_DECREASE = 1e-4;
static const double ROUNDING = 1e-14; /* a smaller relative decrease is none */
static const double BACKTRACK = 0.2;
static const double MEMORY = 0.85; /* of the running average */
enum { MAX_BACKTRACKS = 20 };

typedef struct {
    gsl_matrix *x, *gradient, *tangent;
    double value;
} point;

static point new_point(dadl_context *cx, const gsl_matrix *x)
{
    return (point){dadl_copy(cx, x), dadl_copy(cx, x), dadl_copy(cx, x), 0};
}

/* A block of a stack, transposed if it is wide; and the way back. */
static const gsl_matrix *tall_block(dadl_context *cx, const gsl_matrix *stack, size_t first,
                                    size_t height)
{
    const gsl_matrix *block = dadl_rows(cx, stack, first, height);
    return height < stack->size2 ? dadl_transpose(cx, block) : block;
}

static void put_block(dadl_context *cx, gsl_matrix *stack, size_t first, size_t height,
                      const gsl_matrix *tall)
{
    dadl_assign(cx, dadl_rows(cx, stack, first, height),
                height < stack->size2 ? dadl_transpose(cx, tall) : tall);
}

/* Y(tau) of one block, with h = tau/2.  Split G = X A + N, where A = X'G and so X'N = 0.  Then
 * W X = X (A - A') + N and W N = -X N'N: the curve stays in the span of X and N, where it is
 *
 *     Y = 2 (X - h N) (I + h (A - A') + h^2 N'N)^-1 - X.
 *
 * R gives the same W as G does, and is passed in its place: G's part across the manifold is large,
 * and would magnify any rounding error in X'X = I at every step. */
static gsl_matrix *cayley(dadl_context *cx, const gsl_matrix *x, const gsl_matrix *gradient,
                          double h)
{
    const gsl_matrix *a = dadl_mul_tn(cx, x, gradient);
    gsl_matrix *normal = dadl_copy(cx, gradient);
    dadl_gemm(cx, "NN", -h, x, a, h, normal); /* h N */

    gsl_matrix *system = dadl_scatter(cx, normal);
    dadl_add(cx, system, h, dadl_difference(cx, a, dadl_transpose(cx, a)));
    dadl_add_diagonal(system, 1);

    gsl_matrix *y = dadl_copy(cx, x);
    dadl_gemm(cx, "NN", 2, dadl_difference(cx, x, normal),
              dadl_solve(cx, system, dadl_identity(cx, x->size2)), -1, y);
    return y;
}

static void evaluate(dadl_context *cx, const dadl_stiefel_problem *problem, point *p)
{
    const dadl_mark mark = dadl_enter(cx);
    p->value = problem->function(cx, p->x, p->gradient, problem->argument);
    for (size_t b = 0, first = 0; b < problem->blocks; first += problem->heights[b++]) {
        const size_t height = problem->heights[b];
        const gsl_matrix *x = tall_block(cx, p->x, first, height);
        const gsl_matrix *gradient = tall_block(cx, p->gradient, first, height);
        gsl_matrix *tangent = dadl_copy(cx, gradient);
        dadl_gemm(cx, "NN", -1, x, dadl_mul_tn(cx, gradient, x), 1, tangent);
        put_block(cx, p->tangent, first, height, tangent);
    }
    dadl_leave(cx, mark);
}

static void move(dadl_context *cx, const dadl_stiefel_problem *problem, const point *from,
                 double tau, point *to)
{
    const dadl_mark mark = dadl_enter(cx);
    for (size_t b = 0, first = 0; b < problem->blocks; first += problem->heights[b++]) {
        const size_t height = problem->heights[b];
        const gsl_matrix *y = cayley(cx, tall_block(cx, from->x, first, height),
                                     tall_block(cx, from->tangent, first, height), tau / 2);
        put_block(cx, to->x, first, height, y);
    }
    dadl_leave(cx, mark);
    evaluate(cx, problem, to);
}

/* Shortens tau until f(Y(tau)) is enough below `reference`.  False if no step is. */
static bool search(dadl_context *cx, const dadl_stiefel_problem *problem, const point *from,
                   double reference, double tau, point *to)
{
    const double slope = dadl_norm2(from->tangent);
    for (int trial = 0; trial < MAX_BACKTRACKS; trial++) {
        move(cx, problem, from, tau, to);
        if (reference - to->value >
            SUFFICIENT_DECREASE * tau * slope + ROUNDING * fabs(reference)) {
            return true;
        }
        tau *= BACKTRACK;
    }
    return false;
}

/* The two Barzilai-Borwein estimates of the inverse curvature, in turn. */
static double next_step(dadl_context *cx, const point *before, const point *after, size_t iteration)
{
    const dadl_mark mark = dadl_enter(cx);
    const gsl_matrix *s = dadl_difference(cx, after->x, before->x);
    const gsl_matrix *y = dadl_difference(cx, after->tangent, before->tangent);
    const double sy = fabs(dadl_inner(cx, s, y));
    const double tau = iteration % 2 ? dadl_norm2(s) / sy : sy / dadl_norm2(y);
    dadl_leave(cx, mark);
    return tau;
}

dadl_stiefel_result dadl_stiefel(dadl_context *cx, const dadl_stiefel_problem *problem,
                                 gsl_matrix *x)
{
    const dadl_mark mark = dadl_enter(cx);
    point here = new_point(cx, x);
    point next = new_point(cx, x);
    evaluate(cx, problem, &here);
    dadl_stiefel_result result = {here.value, 0, DADL_STIEFEL_LIMIT};
    double reference = here.value;
    double weight = 1;
    double tau = 1 / sqrt(dadl_norm2(here.gradient));

    for (; result.iterations < problem->max_iterations; result.iterations++) {
        const double slope = sqrt(dadl_norm2(here.tangent));
        if (slope <= problem->tolerance * sqrt(dadl_norm2(here.gradient))) {
            result.stop = DADL_STIEFEL_STATIONARY;
            break;
        }
        if (!search(cx, problem, &here, reference, fmin(tau, 1 / slope), &next)) {
            result.stop = DADL_STIEFEL_NO_DESCENT;
            break;
        }
        if (next.value < result.value) {
            result.value = next.value;
            dadl_assign(cx, x, next.x);
        }
        tau = next_step(cx, &here, &next, result.iterations);
        weight = MEMORY * weight + 1;
        reference += (next.value - reference) / weight;

        const point spare = here;
        here = next;
        next = spare;
    }
    dadl_leave(cx, mark);
    return result;
}
