/* The lasso by an active-set method.
 *
 * Problem: minimise 1/2 a G a' - a c' + lambda |a|_1, where G = D D' and c = x D'.  A code is
 * optimal when r = c - a G equals lambda sign(a) on its support and is within lambda elsewhere.
 *
 *   G   gram     K x K   positive semidefinite
 *   S   atom     k       the active atoms, always independent
 *   s   sign     k       the sign that each is held to
 *   a   weight   k       their coefficients
 *   L   factor   k x k   the Cholesky factor of G_SS
 *
 * Steps: (1) with S and s fixed the cost is quadratic, so solve G_SS z = c_S - lambda s; (2) move
 * from a toward z, and if a weight reaches zero on the way, drop its atom and return to (1);
 * (3) admit the atom that most violates |r| <= lambda, or stop if none does.  The cost falls at
 * every move, so no active set recurs and the end is exact, however ill-conditioned G is.
 *
 * Osborne, Presnell and Turlach, "A new approach to variable selection in least squares problems",
 * IMA J. Numer. Anal. 20, 2000.  Added here: an atom that depends on the active ones is exchanged
 * for one of them. */
#include "solvers/lasso.h"

#include "core/limits.h"
#include "core/parallel.h"
#include "solvers/vector.h"

enum { BLOCK = 128 }; /* signals a thread takes at a time */

/* A violation below this share of the largest correlation is rounding. */
static const double SLACK = 1e-11;

typedef struct {
    const gsl_matrix *gram;
    double lambda;
    size_t count;
    size_t *atom;
    const double **gram_row;
    double *sign, *weight, *step, *residual;
    gsl_matrix *factor;
} active_set;

/* x = L^-1 x. */
DADL_INLINE void solve_lower(const active_set *s, double *x)
{
    for (size_t i = 0; i < s->count; i++) {
        const double *row = dadl_row(s->factor, i);
        x[i] = (x[i] - dadl_dot(row, x, i)) / row[i];
    }
}

/* x = L'^-1 x. */
DADL_INLINE void solve_upper(const active_set *s, double *x)
{
    for (size_t i = s->count; i-- > 0;) {
        const double *row = dadl_row(s->factor, i);
        x[i] /= row[i];
        dadl_subtract(x, x[i], row, i);
    }
}

/* Makes an atom active, unless it depends on those that are.  Either way the next row of the
 * factor receives L^-1 G_S,atom. */
DADL_INLINE bool append(active_set *s, size_t atom, double sign, double weight)
{
    const size_t k = s->count;
    const double *g = dadl_row(s->gram, atom);
    double *row = dadl_row(s->factor, k);
    for (size_t i = 0; i < k; i++) {
        row[i] = g[s->atom[i]];
    }
    solve_lower(s, row);
    const double outside = g[atom] - dadl_dot(row, row, k);
    if (!(outside > DADL_DEPENDENT * g[atom])) {
        return false;
    }
    row[k] = sqrt(outside);
    s->atom[k] = atom;
    s->gram_row[k] = g;
    s->sign[k] = sign;
    s->weight[k] = weight;
    s->count++;
    return true;
}

/* Removes the atom at a position, and rotates the factor back to a triangle. */
DADL_INLINE void drop(active_set *s, size_t position)
{
    s->count--;
    for (size_t i = position; i < s->count; i++) {
        s->atom[i] = s->atom[i + 1];
        s->gram_row[i] = s->gram_row[i + 1];
        s->sign[i] = s->sign[i + 1];
        s->weight[i] = s->weight[i + 1];
        memcpy(dadl_row(s->factor, i), dadl_row(s->factor, i + 1), (i + 2) * sizeof(double));
    }
    for (size_t j = position; j < s->count; j++) {
        const double *pivot = &DADL_AT(s->factor, j, j);
        const double length = sqrt(pivot[0] * pivot[0] + pivot[1] * pivot[1]);
        const double cosine = pivot[0] / length;
        const double sine = pivot[1] / length;
        for (size_t i = j; i < s->count; i++) {
            double *pair = &DADL_AT(s->factor, i, j);
            const double first = cosine * pair[0] + sine * pair[1];
            pair[1] = cosine * pair[1] - sine * pair[0];
            pair[0] = first;
        }
    }
}

/* Moves the weights along s->step by *length, or until one reaches zero.  Returns the position of
 * that one, or the count, and leaves the length travelled. */
DADL_INLINE size_t advance(active_set *s, double *length)
{
    size_t blocking = s->count;
    for (size_t i = 0; i < s->count; i++) {
        const double approach = -s->sign[i] * s->step[i];
        const double room = fabs(s->weight[i]);
        if (approach * *length > room) {
            *length = room / approach;
            blocking = i;
        }
    }
    if (isfinite(*length)) {
        dadl_subtract(s->weight, -*length, s->step, s->count);
    }
    return blocking;
}

/* Steps (1) and (2). */
DADL_INLINE void settle(active_set *s, const double *c)
{
    for (;;) {
        for (size_t i = 0; i < s->count; i++) {
            s->step[i] = c[s->atom[i]] - s->lambda * s->sign[i];
        }
        solve_lower(s, s->step);
        solve_upper(s, s->step);
        dadl_subtract(s->step, 1, s->weight, s->count);
        double length = 1;
        const size_t blocking = advance(s, &length);
        if (blocking == s->count) {
            return;
        }
        drop(s, blocking);
    }
}

/* Step (3).  Weight moves to a dependent atom from those that span it, which leaves the fit alone
 * and lowers the penalty, until one of them drops out.  False if none ever would. */
DADL_INLINE bool admit(active_set *s, size_t atom, double sign)
{
    double weight = 0;
    while (!append(s, atom, sign, weight)) {
        for (size_t i = 0; i < s->count; i++) {
            s->step[i] = -sign * DADL_AT(s->factor, s->count, i);
        }
        solve_upper(s, s->step);
        double length = INFINITY;
        const size_t blocking = advance(s, &length);
        if (blocking == s->count) {
            return false;
        }
        drop(s, blocking);
        weight += sign * length;
    }
    return true;
}

DADL_VECTORISED
static void code_signal(active_set *s, const double *c, double *code)
{
    const size_t n = s->gram->size1;
    const double bound = s->lambda + SLACK * dadl_peak(c, n);
    double *r = s->residual;
    s->count = 0;
    for (size_t j = 0; j < n; j++) {
        if (code[j] != 0) {
            append(s, j, copysign(1, code[j]), code[j]);
        }
    }
    // [lasso-active-set]
    for (size_t round = 0; round < 20 * n + 100; round++) { /* rounding alone could cycle */
        settle(s, c);
        memcpy(r, c, n * sizeof(double));
        dadl_subtract_rows(r, s->weight, s->gram_row, s->count, n);
        for (size_t i = 0; i < s->count; i++) {
            r[s->atom[i]] = 0;
        }
        const double peak = dadl_peak(r, n);
        if (!(peak > bound)) {
            break;
        }
        const size_t atom = dadl_first_at(r, n, peak);
        if (!admit(s, atom, copysign(1, r[atom]))) {
            break;
        }
    }
    // [/lasso-active-set]
    memset(code, 0, n * sizeof(double));
    for (size_t i = 0; i < s->count; i++) {
        code[s->atom[i]] = s->weight[i];
    }
}

typedef struct {
    const gsl_matrix *gram;
    double lambda;
    const gsl_matrix *atoms; /* NULL if the inputs are correlations already */
    const gsl_matrix *inputs;
    gsl_matrix *codes;
} batch;

static void code_block(dadl_context *cx, size_t first, size_t count, void *argument)
{
    const batch *b = argument;
    const size_t n = b->gram->size1;
    active_set s = {.gram = b->gram,
                    .lambda = b->lambda,
                    .atom = DADL_NEW(cx, size_t, n),
                    .gram_row = DADL_NEW(cx, const double *, n),
                    .sign = DADL_NEW(cx, double, n),
                    .weight = DADL_NEW(cx, double, n),
                    .step = DADL_NEW(cx, double, n),
                    .residual = DADL_NEW(cx, double, n),
                    .factor = dadl_zeros(cx, n + 1, n)};
    const gsl_matrix *inputs = dadl_rows(cx, b->inputs, first, count);
    const gsl_matrix *c = b->atoms ? dadl_mul_nt(cx, inputs, b->atoms) : inputs;
    for (size_t i = 0; i < count; i++) {
        code_signal(&s, dadl_row(c, i), dadl_row(b->codes, first + i));
    }
}

static void code_all(dadl_context *cx, batch b)
{
    if (!(b.lambda >= 0)) {
        dadl_fail(cx, "the lasso's lambda is %g; it must be zero or more", b.lambda);
    }
    dadl_parallel(cx, b.inputs->size1, BLOCK, code_block, &b);
}

gsl_matrix *dadl_lasso(dadl_context *cx, const gsl_matrix *atoms, const gsl_matrix *signals,
                       double lambda)
{
    dadl_require_room(cx, "a Gram matrix", atoms->size1, atoms->size1, "use fewer atoms");
    const dadl_mark mark = dadl_enter(cx);
    gsl_matrix *codes = dadl_zeros(cx, signals->size1, atoms->size1);
    code_all(cx, (batch){dadl_gram(cx, atoms), lambda, atoms, signals, codes});
    return dadl_keep(cx, mark, codes);
}

void dadl_lasso_gram(dadl_context *cx, const gsl_matrix *gram, const gsl_matrix *correlations,
                     double lambda, gsl_matrix *codes)
{
    dadl_require_shape(cx, gram, codes->size2, codes->size2);
    dadl_require_shape(cx, correlations, codes->size1, codes->size2);
    code_all(cx, (batch){gram, lambda, NULL, correlations, codes});
}

double dadl_lasso_cost(dadl_context *cx, const gsl_matrix *atoms, const gsl_matrix *signals,
                       const gsl_matrix *codes, double lambda)
{
    const dadl_mark mark = dadl_enter(cx);
    gsl_matrix *residuals = dadl_copy(cx, signals);
    dadl_gemm(cx, "NN", -1, codes, atoms, 1, residuals);
    const double cost = dadl_norm2(residuals) / 2 + lambda * dadl_norm1(codes);
    dadl_leave(cx, mark);
    return cost / (double)DADL_MAX(signals->size1, 1);
}
