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
 * Algorithms 1 and 2, in the mini-batches of section 3.4.  Departures: the past is forgotten
 * faster; a batch that holds all the signals replaces A and B, which makes the method alternating
 * minimisation; and any smaller batch, being only a sample, is read in 16 bits (rounded.h) if
 * lambda is far above that precision. */
#include "solvers/odl.h"

#include "core/limits.h"
#include "core/parallel.h"
#include "solvers/lasso.h"
#include "solvers/screen.h"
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

/* Atoms whose gradients come from one matrix product, and that a thread takes at a time.  A larger
 * group leaves more to the loop within it, which is slower than BLAS. */
enum { GROUP = 12 };

typedef struct {
    const gsl_matrix *atoms, *a;
    gsl_matrix *descent; /* padded; B, on its way to B - A D */
} sweep;

/* The part of A D that a group owes to itself and to later atoms, which will not have moved. */
static void subtract_unmoved(dadl_context *cx, size_t first, size_t size, void *argument)
{
    const sweep *s = argument;
    const size_t rest = s->atoms->size1 - first;
    dadl_gemm(cx, "NN", -1, dadl_columns(cx, dadl_rows(cx, s->a, first, size), first, rest),
              dadl_rows(cx, s->atoms, first, rest), 1, dadl_rows(cx, s->descent, first, size));
}

DADL_VECTORISED
static void move_group(const sweep *s, size_t first, size_t size, dadl_atom_length length)
{
    const size_t d = s->atoms->size2;
    const double *moves[GROUP];
    for (size_t i = 0, k = first; i < size; i++, k++) {
        double *restrict atom = dadl_row(s->atoms, k);
        double *restrict u = dadl_row(s->descent, k);
        const double weight = DADL_AT(s->a, k, k);
        dadl_subtract_rows(u, &DADL_AT(s->a, k, first), moves, i, 0, d);
        for (size_t f = 0; f < d; f++) {
            u[f] += weight * atom[f]; /* A_kk times the free minimiser (10) */
        }
        const double norm = sqrt(dadl_sum_products(u, u, d));
        const double divisor = length == DADL_ATOMS_IN_BALL ? fmax(norm, weight) : norm;
        moves[i] = u;
        if (!(weight > 0 && divisor > 0)) {
            memset(u, 0, d * sizeof(double));
            continue;
        }
        for (size_t f = 0; f < d; f++) {
            const double moved = u[f] * (1 / divisor);
            u[f] = moved - atom[f];
            atom[f] = moved;
        }
    }
}

/* The rest of the sweep, in which each group waits for those before it. */
static void move_atoms(dadl_context *cx, const sweep *s, dadl_atom_length length)
{
    const size_t count = s->atoms->size1;
    for (size_t first = 0; first < count; first += GROUP) {
        const size_t size = DADL_MIN(GROUP, count - first);
        const dadl_mark mark = dadl_enter(cx);
        dadl_gemm(cx, "NN", -1, dadl_columns(cx, dadl_rows(cx, s->a, first, size), 0, first),
                  dadl_rows(cx, s->atoms, 0, first), 1, dadl_rows(cx, s->descent, first, size));
        move_group(s, first, size, length);
        dadl_leave(cx, mark);
    }
}

void dadl_update_atoms(dadl_context *cx, gsl_matrix *atoms, const gsl_matrix *a,
                       const gsl_matrix *b, dadl_atom_length length)
{
    const size_t count = atoms->size1;
    dadl_require_shape(cx, a, count, count);
    const dadl_mark mark = dadl_enter(cx);
    sweep s = {atoms, a, dadl_padded_zeros(cx, count, atoms->size2)};
    dadl_assign(cx, s.descent, b);
    dadl_parallel(cx, count, GROUP, subtract_unmoved, &s);
    move_atoms(cx, &s, length);
    dadl_leave(cx, mark);
}

/* The codes of the first m signals of M weigh (m / M)^FORGETTING, since they were found with worse
 * atoms.  The paper has 1.  More leaves fewer signals to average over.  Of 1, 2, 3, 4 and 8, on
 * histograms, digits and planted dictionaries, 4 and 8 gave the lowest costs; in a single pass over
 * only 300 signals, 4 lost 3 % to the paper's rule and 8 lost 7 %. */
static const double FORGETTING = 4;

/* Rounding moves a correlation by about one step of its signal.  It is used if that is less than
 * this share of lambda, which shrinks every code by far more. */
static const double NEGLIGIBLE = 0.01;

typedef struct {
    const gsl_matrix *signals;
    dadl_rounded rounded; /* the signals; no rows if they are read as they are */
    gsl_matrix *atoms, *a, *b;
    gsl_matrix *descent; /* room for a sweep */
    gsl_matrix *codes;   /* of the latest batch; padded */
    bool *used;          /* by some signal in this pass */
    double lambda;
    size_t seen; /* signals, in all passes */
} learner;

typedef struct {
    const learner *l;
    double keep; /* the weight of the past */
    dadl_rounded rounded;
    const gsl_matrix *gram, *correlations, *codes;
    double *costs; /* each atom's part of the cost of the codes, less the constant 1/2 |X|^2 */
    sweep sweep;
} batch;

/* The signals of a batch that use an atom. */
typedef struct {
    size_t *rows;
    double *weights;
    const double **codes;
    double *products; /* minus the atom's row of C'C */
} users;

/* Folds the batch into an atom's rows of A and, if it is rounded, of B. */
DADL_VECTORISED
static void fold_atom(const batch *b, const users *u, size_t k)
{
    const size_t atoms = b->codes->size2;
    size_t count = 0;
    for (size_t i = 0; i < b->codes->size1; i++) {
        u->rows[count] = i;
        count += DADL_AT(b->codes, i, k) != 0;
    }
    double cost = 0;
    for (size_t i = 0; i < count; i++) {
        u->codes[i] = dadl_row(b->codes, u->rows[i]);
        u->weights[i] = u->codes[i][k];
        cost += b->l->lambda * fabs(u->weights[i]) -
                u->weights[i] * DADL_AT(b->correlations, u->rows[i], k);
    }
    memset(u->products, 0, atoms * sizeof(double));
    dadl_subtract_rows(u->products, u->weights, u->codes, count, 0, atoms);
    b->costs[k] = cost - dadl_sum_products(u->products, dadl_row(b->gram, k), atoms) / 2;
    b->l->used[k] = b->l->used[k] || count > 0;
    dadl_multiply(dadl_row(b->l->a, k), b->keep, 0, atoms);
    dadl_subtract(dadl_row(b->l->a, k), 1, u->products, 0, atoms);
    if (b->rounded.count) {
        dadl_multiply(dadl_row(b->l->b, k), b->keep, 0, b->l->b->size2);
        dadl_add_rounded_rows(dadl_row(b->l->b, k), b->rounded, u->rows, u->weights, count);
    }
}

/* All that a group of atoms can do without waiting for another. */
static void fold_group(dadl_context *cx, size_t first, size_t size, void *argument)
{
    batch *b = argument;
    const size_t h = b->codes->size1;
    const users u = {DADL_NEW(cx, size_t, h), DADL_NEW(cx, double, h),
                     DADL_NEW(cx, const double *, h),
                     DADL_NEW(cx, double, dadl_padded(b->codes->size2))};
    for (size_t k = first; k < first + size; k++) {
        fold_atom(b, &u, k);
    }
    dadl_assign(cx, dadl_rows(cx, b->sweep.descent, first, size),
                dadl_rows(cx, b->l->b, first, size));
    subtract_unmoved(cx, first, size, &b->sweep);
}

/* Learns from the listed signals, or from all, starting from the codes in l->codes.  Returns the
 * cost of their codes, less the constant 1/2 |X|^2. */
static double learn_batch(dadl_context *cx, const learner *l, const size_t *rows, size_t count,
                          double keep)
{
    const dadl_mark mark = dadl_enter(cx);
    gsl_matrix *codes = dadl_rows(cx, l->codes, 0, count);
    batch b = {.l = l,
               .keep = keep,
               .codes = codes,
               .costs = DADL_NEW(cx, double, codes->size2),
               .sweep = {l->atoms, l->a, l->descent}};
    if (l->rounded.count) {
        const dadl_rounded atoms = dadl_round_rows(cx, l->atoms);
        b.rounded = dadl_pick_rounded(cx, l->rounded, rows, count);
        b.gram = dadl_rounded_gram(cx, atoms);
        b.correlations = dadl_rounded_products(cx, b.rounded, atoms);
        dadl_lasso_gram(cx, b.gram, b.correlations, l->lambda, codes);
    } else {
        const gsl_matrix *x = rows ? dadl_pick_rows(cx, l->signals, rows, count) : l->signals;
        b.gram = dadl_gram(cx, l->atoms);
        b.correlations = dadl_mul_nt(cx, x, l->atoms);
        dadl_lasso_gram(cx, b.gram, b.correlations, l->lambda, codes);
        dadl_gemm(cx, "TN", 1, codes, x, keep, l->b);
    }
    dadl_parallel(cx, codes->size2, GROUP, fold_group, &b);
    move_atoms(cx, &b.sweep, DADL_ATOMS_IN_BALL);
    double cost = 0;
    for (size_t k = 0; k < codes->size2; k++) {
        cost += b.costs[k];
    }
    dadl_leave(cx, mark);
    return cost;
}

static double learn_pass(dadl_context *cx, gsl_rng *rng, learner *l)
{
    const size_t n = l->signals->size1;
    const size_t h = l->codes->size1;
    memset(l->used, 0, l->atoms->size1 * sizeof(bool));
    if (h == n) {
        return learn_batch(cx, l, NULL, n, 0);
    }
    const dadl_mark mark = dadl_enter(cx);
    const size_t *order = dadl_permutation(cx, rng, n);
    double cost = 0;
    for (size_t first = 0; first < n; first += h) {
        const size_t count = DADL_MIN(h, n - first);
        const double keep = pow((double)l->seen / (double)(l->seen + count), FORGETTING);
        l->seen += count;
        memset(l->codes->data, 0, h * l->codes->tda * sizeof(double));
        cost += learn_batch(cx, l, order + first, count, keep);
    }
    dadl_leave(cx, mark);
    return cost;
}

/* The signals in 16 bits, or none of them if lambda is too fine for that. */
static dadl_rounded round_signals(dadl_context *cx, const gsl_matrix *signals, double lambda)
{
    const dadl_mark mark = dadl_enter(cx);
    const dadl_rounded rounded = dadl_round_rows(cx, signals);
    const double step = dadl_peak(rounded.steps, rounded.count);
    if (step > 0 && step < NEGLIGIBLE * lambda) {
        return rounded;
    }
    dadl_leave(cx, mark);
    return (dadl_rounded){0};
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
    const size_t d = atoms->size2;
    const size_t h = options.batch ? DADL_MIN(options.batch, n) : n;
    dadl_keep_threads(cx, DADL_MAX(h / DADL_SCREENED_BLOCK, count / GROUP));
    const dadl_rounded rounded =
        h < n ? round_signals(cx, signals, options.lambda) : (dadl_rounded){0};
    learner l = {.signals = signals,
                 .rounded = rounded,
                 .atoms = atoms,
                 .a = dadl_padded_zeros(cx, count, count),
                 .b = dadl_columns(cx, dadl_zeros(cx, count, DADL_MAX(d, rounded.width)), 0, d),
                 .descent = dadl_padded_zeros(cx, count, d),
                 .codes = dadl_padded_zeros(cx, h, count),
                 .used = DADL_NEW(cx, bool, count),
                 .lambda = options.lambda};
    const double energy = dadl_norm2(signals) / 2;
    dadl_odl_report report = {0};
    while (n > 0 && report.epochs < options.epochs && !report.converged) {
        const double previous = report.cost;
        report.cost = (energy + learn_pass(cx, rng, &l)) / (double)n;
        report.converged = report.epochs++ > 0 && options.tolerance > 0 &&
                           previous - report.cost <= options.tolerance * previous;
        const size_t replaced = replace_unused(cx, rng, &l, signals);
        report.replaced += replaced;
        report.all_zero = replaced == count;
    }
    dadl_leave(cx, mark);
    return report;
}
