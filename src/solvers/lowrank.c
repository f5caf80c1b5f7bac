/* The inexact augmented Lagrangian method for the problem in lowrank.h.
 *
 *   A, Z, E  N x d   the turned sources, their codes and their errors
 *   F, J     N x d   copies of Z and of A, which carry the nuclear norms
 *   Y, U, V  N x d   multipliers, divided by mu, of Z = F, of A = J and of A = Z T + E
 *   T        d x d   the target; diagonal, as the caller works along its singular vectors
 *
 * Each round minimises exactly over F and J (shrink singular values), W (a polar factor), Z (least
 * squares) and E (shrink rows), then moves the multipliers and raises the penalty mu.
 *
 * The problem is not convex in W, so the start matters.  It is feasible, with W = I.  A step is
 * of the order 1 / mu and mu grows geometrically, so the first mu bounds the whole journey: the
 * method ends at a feasible point, which need not be stationary.  A first mu near 1 keeps W near I;
 * a tenth of that reaches a lower objective, at a W that has forgotten its start.
 *
 * Jhuo, Liu, Lee and Chang, "Robust visual domain adaptation with low-rank reconstruction", CVPR
 * 2012, who find W by least squares and orthogonalise it afterwards. */
#include "solvers/lowrank.h"

#include "core/linalg.h"

#include <math.h>

#define GROWTH 1.2
#define TOLERANCE 1e-6
#define INERTIA 1e-6 /* holds W still in directions that the rows do not span */

typedef struct {
    const dadl_lowrank_problem *problem;
    gsl_matrix *w, *a, *z, *e, *f, *j, *y, *u, *v;
    double mu;
} state;

static gsl_matrix *rows_of(dadl_context *cx, const state *s, const gsl_matrix *m, size_t source)
{
    const size_t *first = s->problem->first;
    return dadl_rows(cx, m, first[source], first[source + 1] - first[source]);
}

static gsl_matrix *sum(dadl_context *cx, const gsl_matrix *a, const gsl_matrix *b)
{
    gsl_matrix *total = dadl_copy(cx, a);
    dadl_add(cx, total, 1, b);
    return total;
}

/* Z T. */
static gsl_matrix *rebuilt(dadl_context *cx, const state *s)
{
    gsl_matrix *zt = dadl_copy(cx, s->z);
    dadl_scale_columns(zt, s->problem->strengths);
    return zt;
}

static double shrunk_share(double length, double by)
{
    return length > by ? 1 - by / length : 0;
}

/* out = m with its singular values lowered, to no less than zero. */
static void shrink_spectrum(dadl_context *cx, const gsl_matrix *m, double by, gsl_matrix *out)
{
    const dadl_spectrum right = dadl_eigen(cx, dadl_scatter(cx, m));
    for (size_t k = 0; k < m->size2; k++) {
        right.values[k] = sqrt(shrunk_share(sqrt(fmax(right.values[k], 0)), by));
    }
    dadl_scale_rows(right.vectors, right.values);
    dadl_gemm(cx, "NN", 1, m, dadl_scatter(cx, right.vectors), 0, out);
}

static void update_copies(dadl_context *cx, const state *s)
{
    const gsl_matrix *codes = sum(cx, s->z, s->y);
    for (size_t i = 0; i < s->problem->sources; i++) {
        shrink_spectrum(cx, rows_of(cx, s, codes, i), 1 / s->mu, rows_of(cx, s, s->f, i));
    }
    if (s->problem->sources > 1) {
        shrink_spectrum(cx, sum(cx, s->a, s->u), s->problem->beta / s->mu, s->j);
    }
}

static void update_turns(dadl_context *cx, const state *s)
{
    const size_t d = s->a->size2;
    gsl_matrix *aim = rebuilt(cx, s);
    dadl_add(cx, aim, 1, s->e);
    dadl_add(cx, aim, -1, s->v);
    if (s->problem->sources > 1) {
        dadl_add(cx, aim, 1, s->j);
        dadl_add(cx, aim, -1, s->u);
    }
    for (size_t i = 0; i < s->problem->sources; i++) {
        const gsl_matrix *source = rows_of(cx, s, s->problem->rows, i);
        gsl_matrix *w = dadl_rows(cx, s->w, i * d, d);
        dadl_gemm(cx, "TN", 1, source, rows_of(cx, s, aim, i), INERTIA, w);
        dadl_assign(cx, w, dadl_polar(cx, w));
        dadl_gemm(cx, "NN", 1, source, w, 0, rows_of(cx, s, s->a, i));
    }
}

static void update_codes_and_errors(const state *s)
{
    const size_t d = s->a->size2;
    const double *t = s->problem->strengths;
    for (size_t i = 0; i < s->a->size1; i++) {
        double *e = dadl_row(s->e, i);
        for (size_t k = 0; k < d; k++) {
            const double aim = DADL_AT(s->a, i, k) + DADL_AT(s->v, i, k);
            const double copy = DADL_AT(s->f, i, k) - DADL_AT(s->y, i, k);
            DADL_AT(s->z, i, k) = (t[k] * (aim - e[k]) + copy) / (1 + t[k] * t[k]);
            e[k] = aim - t[k] * DADL_AT(s->z, i, k);
        }
        const double share = shrunk_share(sqrt(dadl_dot(e, e, d)), s->problem->alpha / s->mu);
        for (size_t k = 0; k < d; k++) {
            e[k] *= share;
        }
    }
}

/* Moves a multiplier by the gap in left = right, and returns the gap's largest entry. */
static double ascend(gsl_matrix *multiplier, const gsl_matrix *left, const gsl_matrix *right)
{
    double largest = 0;
    for (size_t c = 0; c < left->size1 * left->size2; c++) {
        const double gap = left->data[c] - right->data[c];
        multiplier->data[c] = (multiplier->data[c] + gap) / GROWTH;
        largest = DADL_MAX(largest, fabs(gap));
    }
    return largest;
}

static state feasible_start(dadl_context *cx, const dadl_lowrank_problem *p)
{
    const size_t d = p->rows->size2;
    state s = {.problem = p, .a = dadl_copy(cx, p->rows), .mu = p->penalty * fmax(1, p->beta)};
    gsl_matrix **blank[] = {&s.z, &s.e, &s.f, &s.j, &s.y, &s.u, &s.v};
    for (size_t i = 0; i < DADL_COUNT(blank); i++) {
        *blank[i] = dadl_zeros(cx, p->rows->size1, d);
    }
    s.w = dadl_zeros(cx, p->sources * d, d);
    for (size_t i = 0; i < s.w->size1; i++) {
        DADL_AT(s.w, i, i % d) = 1;
    }
    for (size_t k = 0; k < d; k++) { /* a direction goes to the term that is cheaper for it */
        const bool coded = p->alpha * p->strengths[k] * sqrt((double)s.a->size1) > 1;
        dadl_add(cx, dadl_columns(cx, coded ? s.z : s.e, k, 1), coded ? 1 / p->strengths[k] : 1,
                 dadl_columns(cx, s.a, k, 1));
    }
    return s;
}

dadl_lowrank_solution dadl_lowrank(dadl_context *cx, const dadl_lowrank_problem *problem)
{
    state s = feasible_start(cx, problem);
    double residual = 0;
    size_t round = 0;
    for (; round < problem->rounds && (round == 0 || residual > TOLERANCE); round++) {
        const dadl_mark mark = dadl_enter(cx);
        update_copies(cx, &s);
        update_turns(cx, &s);
        update_codes_and_errors(&s);
        residual = ascend(s.y, s.z, s.f);
        residual = fmax(residual, ascend(s.v, s.a, sum(cx, rebuilt(cx, &s), s.e)));
        if (problem->sources > 1) {
            residual = fmax(residual, ascend(s.u, s.a, s.j));
        }
        s.mu *= GROWTH;
        dadl_leave(cx, mark);
    }
    return (dadl_lowrank_solution){s.w, s.a, s.z, s.e, residual, round};
}
