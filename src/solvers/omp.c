/* Batch orthogonal matching pursuit.
 *
 * Problem: minimise |x - a D|^2 over codes a with at most T atoms, greedily, for many signals x.
 *
 *   G   gram      K x K   products of the atoms, scaled here to unit length
 *   r   residual  K       products of the atoms with what is left of x
 *   S   chosen    k <= T  the atoms taken so far
 *   Q   basis     k x K   products of the atoms with an orthonormal basis of those in S
 *   z   along     k       the coordinates of x in that basis
 *
 * Steps: take the atom with the largest |r|; orthogonalise it against the basis, which adds a row
 * to Q; remove that direction from r.  The columns S of Q are the Cholesky factor of G_SS, so one
 * back substitution at the end turns z into the code.
 *
 * Rubinstein, Zibulevsky and Elad, "Efficient implementation of the K-SVD algorithm using batch
 * orthogonal matching pursuit", Technion CS-2008-08.  They solve two triangular systems for every
 * atom taken; keeping Q selects the same atoms without them. */
#include "solvers/omp.h"

#include "core/limits.h"
#include "core/parallel.h"
#include "solvers/vector.h"

/* A correlation below this share of the signal's first is rounding. */
static const double EXHAUSTED = 1e-10;

typedef struct {
    const gsl_matrix *gram;
    const double *scales; /* 1 / length of each atom; 0 for a zero atom */
    size_t sparsity;
    const gsl_matrix *atoms, *signals;
    gsl_matrix *codes;
} batch;

typedef struct {
    double *residual, *along, *overlaps;
    double **basis;
    size_t *chosen;
} pursuit;

/* Takes atoms for the signal whose correlations are in p->residual; returns how many. */
DADL_INLINE size_t choose_atoms(const gsl_matrix *gram, size_t sparsity, const pursuit *p)
{
    const size_t n = dadl_padded(gram->size1);
    double *restrict r = p->residual;
    const double negligible = EXHAUSTED * dadl_peak(r, n);
    size_t k = 0;
    for (; k < sparsity; k++) {
        const double peak = dadl_peak(r, n);
        if (!(peak > negligible)) {
            break;
        }
        const size_t atom = dadl_first_at(r, n, peak);
        double *restrict q = p->basis[k];
        for (size_t i = 0; i < k; i++) {
            p->overlaps[i] = p->basis[i][atom];
        }
        memcpy(q, dadl_row(gram, atom), n * sizeof(double));
        dadl_subtract_rows(q, p->overlaps, (const double *const *)p->basis, k, 0, n);
        if (!(q[atom] > DADL_DEPENDENT)) {
            break;
        }
        const double scale = 1 / sqrt(q[atom]);
        const double z = r[atom] * scale;
        for (size_t j = 0; j < n; j++) {
            q[j] *= scale;
            r[j] -= z * q[j];
        }
        p->chosen[k] = atom;
        p->along[k] = z;
    }
    return k;
}

/* Replaces a signal's correlations by its code. */
DADL_VECTORISED
static void pursue_signal(const batch *b, const pursuit *p, double *code)
{
    for (size_t j = 0; j < b->gram->size1; j++) {
        p->residual[j] = code[j] * b->scales[j];
        code[j] = 0;
    }
    for (size_t k = choose_atoms(b->gram, b->sparsity, p); k-- > 0;) {
        const size_t atom = p->chosen[k];
        const double weight = p->along[k] / p->basis[k][atom];
        for (size_t i = 0; i < k; i++) {
            p->along[i] -= weight * p->basis[i][atom];
        }
        code[atom] = weight * b->scales[atom];
    }
}

static void code_block(dadl_context *cx, size_t first, size_t count, void *argument)
{
    const batch *b = argument;
    const size_t n = dadl_padded(b->gram->size1);
    const size_t most = b->sparsity;
    const pursuit p = {DADL_NEW(cx, double, n), DADL_NEW(cx, double, most),
                       DADL_NEW(cx, double, most), DADL_NEW(cx, double *, most),
                       DADL_NEW(cx, size_t, most)};
    for (size_t k = 0; k < most; k++) {
        p.basis[k] = DADL_NEW(cx, double, n);
    }
    gsl_matrix *codes = dadl_rows(cx, b->codes, first, count);
    dadl_gemm(cx, "NT", 1, dadl_rows(cx, b->signals, first, count), b->atoms, 1, codes);
    for (size_t i = 0; i < count; i++) {
        pursue_signal(b, &p, dadl_row(codes, i));
    }
}

gsl_matrix *dadl_omp(dadl_context *cx, const gsl_matrix *atoms, const gsl_matrix *signals,
                     size_t sparsity)
{
    const size_t n = atoms->size1;
    dadl_require_room(cx, "a Gram matrix", n, n, "use fewer atoms");
    const dadl_mark mark = dadl_enter(cx);
    gsl_matrix *gram = dadl_padded_zeros(cx, n, n);
    dadl_assign(cx, gram, dadl_gram(cx, atoms));
    const double *scales = dadl_inverse_lengths(cx, gram);
    dadl_scale_rows(gram, scales);
    dadl_scale_columns(gram, scales);
    batch b = {gram,  scales,  DADL_MIN(sparsity, n),
               atoms, signals, dadl_zeros(cx, signals->size1, n)};
    dadl_parallel(cx, signals->size1, dadl_signals_per_block(signals->size1), code_block, &b);
    return dadl_keep(cx, mark, b.codes);
}
