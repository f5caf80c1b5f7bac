/* Online dictionary learning.
 *
 * Problem: minimise the mean of 1/2 |x - a D|^2 + lambda |a|_1 over the codes a and over atoms of
 * length at most 1.
 *
 *   D   atoms   K x d
 *   X   batch   h x d   the signals of one step
 *   C   codes   h x K
 *   A   a       K x K   the sum of C'C over past steps, older ones weighing less
 *   B   b       K x d   likewise of C'X
 *
 * Steps, for each batch: code it by the lasso; fold it into A and B; improve each atom in turn on
 * the quadratic that A and B define.  After each pass, atoms that no signal used are replaced.
 *
 * Mairal, Bach, Ponce and Sapiro, "Online dictionary learning for sparse coding", ICML 2009:
 * Algorithms 1 and 2, with the mini-batch weights of section 3.4.  Departure: a batch that holds
 * all the signals replaces A and B, which makes the method alternating minimisation. */
#include "solvers/odl.h"

#include "core/limits.h"
#include "solvers/lasso.h"
#include "solvers/vector.h"

gsl_matrix *dadl_odl_start(dadl_context *cx, gsl_rng *rng, const gsl_matrix *signals, size_t count)
{
    const dadl_mark mark = dadl_enter(cx);
    const size_t d = signals->size2;
    gsl_matrix *atoms = dadl_zeros(cx, count, d);
    const gsl_matrix *drawn = dadl_sample_rows(cx, rng, signals, count);
    dadl_assign(cx, dadl_rows(cx, atoms, 0, drawn->size1), drawn);
    for (size_t k = 0; k < count; k++) {
        if (dadl_peak(dadl_row(atoms, k), d) == 0) {
            dadl_assign(cx, dadl_rows(cx, atoms, k, 1), dadl_gaussian(cx, rng, 1, d));
        }
    }
    dadl_unit_rows(atoms);
    return dadl_keep(cx, mark, atoms);
}

void dadl_update_atoms(dadl_context *cx, gsl_matrix *atoms, const gsl_matrix *a,
                       const gsl_matrix *b, dadl_atom_length length)
{
    enum { GROUP = 16 }; /* atoms whose gradients come from one matrix product */
    const size_t count = atoms->size1;
    const size_t d = atoms->size2;
    dadl_require_shape(cx, a, count, count);
    dadl_require_shape(cx, b, count, d);
    for (size_t first = 0; first < count; first += GROUP) {
        const size_t size = DADL_MIN(GROUP, count - first);
        const dadl_mark mark = dadl_enter(cx);
        gsl_matrix *descent = dadl_copy(cx, dadl_rows(cx, b, first, size));
        dadl_gemm(cx, "NN", -1, dadl_rows(cx, a, first, size), atoms, 1, descent); /* B - A D */
        for (size_t i = 0, k = first; i < size; i++, k++) {
            double *atom = dadl_row(atoms, k);
            double *u = dadl_row(descent, i);
            const double weight = DADL_AT(a, k, k);
            cblas_daxpy((int)d, weight, atom, 1, u, 1); /* A_kk times the free minimiser (10) */
            const double norm = sqrt(dadl_dot(u, u, d));
            const double divisor = length == DADL_ATOMS_IN_BALL ? fmax(norm, weight) : norm;
            if (!(weight > 0 && divisor > 0)) {
                continue;
            }
            for (size_t f = 0; f < d; f++) {
                const double moved = u[f] * (1 / divisor);
                u[f] = moved - atom[f];
                atom[f] = moved;
            }
            for (size_t later = i + 1; later < size; later++) {
                cblas_daxpy((int)d, -DADL_AT(a, k, first + later), u, 1, dadl_row(descent, later),
                            1);
            }
        }
        dadl_leave(cx, mark);
    }
}

typedef struct {
    gsl_matrix *atoms, *a, *b;
    gsl_matrix *codes; /* of the latest batch */
    bool *used;        /* by some signal in this pass */
    double lambda;
    size_t steps;
} learner;

/* The weight that the past keeps at step t = 1, 2, ... with batches of h. */
static double memory(double t, double h)
{
    const double theta = t < h ? t * h : h * h + t - h;
    return (theta + 1 - h) / (theta + 1);
}

/* Learns from one batch, starting from the codes in l->codes.  Returns the cost of its codes, less
 * the constant 1/2 |X|^2. */
static double learn_batch(dadl_context *cx, learner *l, const gsl_matrix *batch, double keep)
{
    const dadl_mark mark = dadl_enter(cx);
    gsl_matrix *codes = dadl_rows(cx, l->codes, 0, batch->size1);
    const gsl_matrix *gram = dadl_gram(cx, l->atoms);
    const gsl_matrix *correlations = dadl_mul_nt(cx, batch, l->atoms);
    dadl_lasso_gram(cx, gram, correlations, l->lambda, codes);

    const gsl_matrix *scatter = dadl_scatter(cx, codes);
    dadl_scale(l->a, keep);
    dadl_add(cx, l->a, 1, scatter);
    dadl_gemm(cx, "TN", 1, codes, batch, keep, l->b);
    dadl_update_atoms(cx, l->atoms, l->a, l->b, DADL_ATOMS_IN_BALL);
    for (size_t k = 0; k < scatter->size1; k++) {
        l->used[k] = l->used[k] || DADL_AT(scatter, k, k) > 0;
    }
    const double cost = dadl_inner(cx, gram, scatter) / 2 - dadl_inner(cx, codes, correlations) +
                        l->lambda * dadl_norm1(codes);
    dadl_leave(cx, mark);
    return cost;
}

static double learn_pass(dadl_context *cx, gsl_rng *rng, learner *l, const gsl_matrix *signals)
{
    const size_t n = signals->size1;
    const size_t h = l->codes->size1;
    memset(l->used, 0, l->atoms->size1 * sizeof(bool));
    if (h == n) {
        return learn_batch(cx, l, signals, 0);
    }
    const dadl_mark pass = dadl_enter(cx);
    const size_t *order = dadl_permutation(cx, rng, n);
    double cost = 0;
    for (size_t first = 0; first < n; first += h) {
        const dadl_mark step = dadl_enter(cx);
        const gsl_matrix *batch =
            dadl_pick_rows(cx, signals, order + first, DADL_MIN(h, n - first));
        gsl_matrix_set_zero(l->codes);
        cost += learn_batch(cx, l, batch, memory((double)++l->steps, (double)h));
        dadl_leave(cx, step);
    }
    dadl_leave(cx, pass);
    return cost;
}

/* Puts fresh atoms in place of the unused ones and forgets their past; returns how many. */
static size_t replace_unused(dadl_context *cx, gsl_rng *rng, learner *l, const gsl_matrix *signals)
{
    size_t unused = 0;
    for (size_t k = 0; k < l->atoms->size1; k++) {
        unused += !l->used[k];
    }
    if (unused == 0) {
        return 0;
    }
    const dadl_mark mark = dadl_enter(cx);
    const gsl_matrix *fresh = dadl_odl_start(cx, rng, signals, unused);
    for (size_t k = 0, next = 0; k < l->atoms->size1; k++) {
        if (!l->used[k]) {
            dadl_assign(cx, dadl_rows(cx, l->atoms, k, 1), dadl_rows(cx, fresh, next++, 1));
            gsl_matrix_set_zero(dadl_rows(cx, l->a, k, 1));
            gsl_matrix_set_zero(dadl_columns(cx, l->a, k, 1));
            gsl_matrix_set_zero(dadl_rows(cx, l->b, k, 1));
        }
    }
    dadl_leave(cx, mark);
    return unused;
}

dadl_odl_report dadl_odl(dadl_context *cx, gsl_rng *rng, gsl_matrix *atoms,
                         const gsl_matrix *signals, dadl_odl_options options)
{
    const size_t count = atoms->size1;
    const size_t n = signals->size1;
    dadl_require_shape(cx, signals, n, atoms->size2);
    dadl_require_room(cx, "a Gram matrix", count, count, "use fewer atoms");
    const dadl_mark mark = dadl_enter(cx);
    learner l = {.atoms = atoms,
                 .a = dadl_zeros(cx, count, count),
                 .b = dadl_zeros(cx, count, atoms->size2),
                 .codes = dadl_zeros(cx, options.batch ? DADL_MIN(options.batch, n) : n, count),
                 .used = DADL_NEW(cx, bool, count),
                 .lambda = options.lambda};
    const double energy = dadl_norm2(signals) / 2;
    dadl_odl_report report = {0};
    while (n > 0 && report.epochs < options.epochs && !report.converged) {
        const double previous = report.cost;
        report.cost = (energy + learn_pass(cx, rng, &l, signals)) / (double)n;
        report.converged = report.epochs++ > 0 && options.tolerance > 0 &&
                           previous - report.cost <= options.tolerance * previous;
        const size_t replaced = replace_unused(cx, rng, &l, signals);
        report.replaced += replaced;
        report.all_zero = replaced == count;
    }
    dadl_leave(cx, mark);
    return report;
}
