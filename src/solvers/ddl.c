/* Discriminative dictionary learning, by alternating minimisation of
 *
 *     |Z - X D|^2 + mu |Z - X_in D|^2 + nu leak(X, D) + 2 l1 |X|_1 + fisher f(X)
 *
 *     Z      signals  N x n
 *     D      atoms    K x n   K / classes for each class; D_c are those of class c
 *     X      codes    N x K   X_in keeps each signal's entries on its own class, X_out the rest
 *     M_c, M          N x K   each row is the mean code of its class; of all signals
 *
 * The two variants differ in the leak, which is what other classes add to a signal:
 *
 *     Shekhar   |X_out D|^2, the norm of their sum;       atoms have length at most 1;
 *     Yang      the sum over c of |X_out,c D_c|^2;        atoms have length 1.
 *
 * Yang et al. also use the Fisher term f(X) = |X - M_c|^2 - |M_c - M|^2 + |X|^2.
 *
 * Codes.  For a signal of class c the squared errors are a quadratic in its code, whose matrix is
 * D D' with entries reweighted according to c.  So each class is one lasso with its own Gram
 * matrix. Atoms.  The cost is a quadratic in D, lowered by the sweep of online dictionary learning.
 *
 * Yang, Zhang, Feng and Zhang, "Fisher discrimination dictionary learning for sparse
 * representation", ICCV 2011; Shekhar, Patel, Nguyen and Chellappa, "Generalized domain-adaptive
 * dictionaries", CVPR 2013, equation (5).
 *
 * Departures.  Yang et al. find the codes by iterative shrinkage; here each lasso is exact and the
 * Fisher term is majorised.  The start is deterministic. */
#include "solvers/ddl.h"

#include "core/labels.h"
#include "core/limits.h"
#include "core/linalg.h"
#include "core/parallel.h"
#include "core/progress.h"
#include "solvers/lasso.h"
#include "solvers/odl.h"
#include "solvers/vector.h"

/* Many classes are shared among threads, each range with one copy of the Gram matrix.  A few make
 * a single range, within which the lasso shares out the signals. */
enum { CLASSES_PER_RANGE = 10 };

dadl_dictionary dadl_ddl_start(dadl_context *cx, const dadl_ddl_problem *problem, size_t per_class)
{
    const gsl_matrix *z = problem->signals;
    const size_t count = problem->classes * per_class;
    dadl_require_room(cx, "a matrix of codes", z->size1, count, "use fewer atoms");
    dadl_require_copies(cx, "a Gram matrix of atoms", 5, count, count, "use fewer atoms");
    const dadl_dictionary d = {dadl_zeros(cx, count, z->size2), dadl_zeros(cx, z->size1, count)};
    for (size_t c = 0; c < problem->classes; c++) {
        const dadl_mark mark = dadl_enter(cx);
        const gsl_matrix *directions =
            dadl_principal(cx, dadl_class_rows(cx, z, problem->y, c), per_class).vectors;
        dadl_assign(cx, dadl_rows(cx, d.atoms, c * per_class, directions->size1), directions);
        dadl_leave(cx, mark);
    }
    return d;
}

/* The square block that pairs the atoms of class c with each other. */
static gsl_matrix *own_block(dadl_context *cx, const gsl_matrix *a, size_t c, size_t per_class)
{
    return dadl_columns(cx, dadl_rows(cx, a, c * per_class, per_class), c * per_class, per_class);
}

/* The Gram matrix, with the weights that it has for a signal to which every atom is foreign. */
static gsl_matrix *with_leak(dadl_context *cx, const dadl_ddl_problem *problem,
                             const gsl_matrix *gram)
{
    gsl_matrix *leaky = dadl_copy(cx, gram);
    if (problem->variant == DADL_DDL_SHEKHAR) {
        dadl_scale(leaky, 1 + problem->nu);
        return leaky;
    }
    for (size_t c = 0; c < problem->classes; c++) {
        dadl_scale(own_block(cx, leaky, c, gram->size1 / problem->classes), 1 + problem->nu);
    }
    return leaky;
}

/* A + mu A_in, in place, for A of shape N x K. */
static gsl_matrix *stress_own_class(const dadl_ddl_problem *problem, gsl_matrix *a)
{
    const size_t own = a->size2 / problem->classes;
    for (size_t i = 0; i < a->size1; i++) {
        for (size_t k = 0; k < own; k++) {
            DADL_AT(a, i, problem->y[i] * own + k) *= 1 + problem->mu;
        }
    }
    return a;
}

/* The Fisher term is 2 |X|^2 - trace(X' (2 M_c - M)), and its second part is concave.  Replacing
 * that by its tangent gives an upper bound that touches at the present codes, and in which each
 * code is merely drawn toward its row of 2 M_c - M.  This returns those rows. */
static gsl_matrix *fisher_pull(dadl_context *cx, const dadl_ddl_problem *problem,
                               const gsl_matrix *codes)
{
    gsl_matrix *means = dadl_class_means(cx, codes, problem->y, problem->classes);
    dadl_scale(means, 2);
    dadl_add_row(cx, means, -1, dadl_mean_row(cx, codes));
    return dadl_pick_rows(cx, means, problem->y, codes->size1);
}

/* Copies the rows and the columns of the atoms of class c. */
static void copy_cross(dadl_context *cx, gsl_matrix *to, const gsl_matrix *from, size_t c,
                       size_t own)
{
    dadl_assign(cx, dadl_rows(cx, to, c * own, own), dadl_rows(cx, from, c * own, own));
    dadl_assign(cx, dadl_columns(cx, to, c * own, own), dadl_columns(cx, from, c * own, own));
}

typedef struct {
    const dadl_ddl_problem *problem;
    const gsl_matrix *gram, *leaky, *correlations;
    gsl_matrix *codes;
} coding;

/* Codes the signals of some classes.  `leaky` is the matrix of a signal to which every atom is
 * foreign; a class's own atoms lose the weight nu, and among themselves gain mu.  Only those rows
 * and columns are rewritten from one class to the next. */
static void code_classes(dadl_context *cx, size_t first, size_t count, void *argument)
{
    const coding *k = argument;
    const dadl_ddl_problem *problem = k->problem;
    const size_t own = k->gram->size1 / problem->classes;
    gsl_matrix *q = dadl_copy(cx, k->leaky);
    for (size_t c = first; c < first + count; c++) {
        dadl_advance_within(cx, c, problem->classes);
        const dadl_mark mark = dadl_enter(cx);
        copy_cross(cx, q, k->gram, c, own);
        dadl_scale(own_block(cx, q, c, own), 1 + problem->mu);
        dadl_add_diagonal(own_block(cx, q, c, own), 2 * problem->fisher);
        gsl_matrix *x = dadl_class_rows(cx, k->codes, problem->y, c);
        dadl_lasso_gram(cx, q, dadl_class_rows(cx, k->correlations, problem->y, c), problem->l1, x);
        for (size_t i = 0, next = 0; i < k->codes->size1; i++) {
            if (problem->y[i] == c) {
                memcpy(dadl_row(k->codes, i), dadl_row(x, next++), x->size2 * sizeof(double));
            }
        }
        copy_cross(cx, q, k->leaky, c, own);
        dadl_leave(cx, mark);
    }
}

void dadl_ddl_code(dadl_context *cx, const dadl_ddl_problem *problem, dadl_dictionary d)
{
    const dadl_mark mark = dadl_enter(cx);
    const gsl_matrix *gram = dadl_gram(cx, d.atoms);
    gsl_matrix *leaky = with_leak(cx, problem, gram);
    dadl_add_diagonal(leaky, 2 * problem->fisher);
    gsl_matrix *correlations =
        stress_own_class(problem, dadl_mul_nt(cx, problem->signals, d.atoms));
    if (problem->fisher > 0) {
        dadl_add(cx, correlations, problem->fisher, fisher_pull(cx, problem, d.codes));
    }
    coding k = {problem, gram, leaky, correlations, d.codes};
    dadl_parallel(cx, problem->classes, CLASSES_PER_RANGE, code_classes, &k);
    dadl_leave(cx, mark);
}

/* How often the cost counts the product of two atoms, of classes a and b, for a signal of class c.
 */
static double pair_weight(const dadl_ddl_problem *problem, size_t c, size_t a, size_t b)
{
    if (a == c || b == c) {
        return a == b ? 1 + problem->mu : 1;
    }
    return a == b || problem->variant == DADL_DDL_SHEKHAR ? 1 + problem->nu : 1;
}

/* V = X + mu X_in and, in Shekhar's variant, W = X'X + mu X_in'X_in + nu X_out'X_out.  The sums run
 * over each code's support, which is a small part of the atoms. */
dadl_ddl_moments dadl_ddl_moments_of(dadl_context *cx, const dadl_ddl_problem *problem,
                                     const gsl_matrix *codes)
{
    const gsl_matrix *z = problem->signals;
    const size_t count = codes->size2;
    const dadl_ddl_moments m = {stress_own_class(problem, dadl_copy(cx, codes)),
                                dadl_zeros(cx, count, z->size2), dadl_zeros(cx, count, count)};
    size_t *atom = DADL_NEW(cx, size_t, count);
    size_t *owner = DADL_NEW(cx, size_t, count);
    for (size_t i = 0; i < codes->size1; i++) {
        const double *x = dadl_row(codes, i);
        size_t used = 0;
        for (size_t k = 0; k < count; k++) {
            if (x[k] != 0) {
                atom[used] = k;
                owner[used++] = k * problem->classes / count;
            }
        }
        for (size_t a = 0; a < used; a++) {
            cblas_daxpy((int)z->size2, DADL_AT(m.v, i, atom[a]), dadl_row(z, i), 1,
                        dadl_row(m.vz, atom[a]), 1);
            for (size_t b = a; b < used; b++) {
                DADL_AT(m.w, atom[a], atom[b]) +=
                    x[atom[a]] * x[atom[b]] *
                    pair_weight(problem, problem->y[i], owner[a], owner[b]);
            }
        }
    }
    for (size_t a = 0; a < count; a++) {
        for (size_t b = 0; b < a; b++) {
            DADL_AT(m.w, a, b) = DADL_AT(m.w, b, a);
        }
    }
    return m;
}

void dadl_ddl(dadl_context *cx, const dadl_ddl_problem *problem, dadl_dictionary d, size_t sweeps)
{
    const bool yang = problem->variant == DADL_DDL_YANG;
    for (size_t sweep = 0; sweep < sweeps; sweep++) {
        dadl_advance(cx, "learning a dictionary", sweep, sweeps);
        const dadl_mark mark = dadl_enter(cx);
        dadl_ddl_code(cx, problem, d);
        const dadl_ddl_moments m = dadl_ddl_moments_of(cx, problem, d.codes);
        dadl_update_atoms(cx, d.atoms, m.w, m.vz, yang ? DADL_ATOMS_ON_SPHERE : DADL_ATOMS_IN_BALL);
        dadl_leave(cx, mark);
    }
}

double dadl_ddl_cost(dadl_context *cx, const dadl_ddl_problem *problem, dadl_dictionary d)
{
    const dadl_mark mark = dadl_enter(cx);
    const dadl_ddl_moments m = dadl_ddl_moments_of(cx, problem, d.codes);
    const double errors = (1 + problem->mu) * dadl_norm2(problem->signals) -
                          2 * dadl_inner(cx, m.vz, d.atoms) +
                          dadl_inner(cx, m.w, dadl_gram(cx, d.atoms));
    const double scatter =
        2 * dadl_norm2(d.codes) - dadl_inner(cx, d.codes, fisher_pull(cx, problem, d.codes));
    dadl_leave(cx, mark);
    return errors + 2 * problem->l1 * dadl_norm1(d.codes) + problem->fisher * scatter;
}

/* |z - x_c D_c|^2 = |z|^2 + x_c (D_c D_c' x_c' - 2 D_c z'), which rebuilds nothing. */
gsl_matrix *dadl_class_residuals(dadl_context *cx, const gsl_matrix *signals,
                                 const gsl_matrix *atoms, const gsl_matrix *codes, size_t classes)
{
    const size_t own = atoms->size1 / DADL_MAX(classes, 1);
    dadl_require_shape(cx, codes, signals->size1, own * classes);
    gsl_matrix *residuals = dadl_zeros(cx, signals->size1, classes);
    const dadl_mark mark = dadl_enter(cx);
    gsl_matrix *terms = dadl_mul_nt(cx, signals, atoms);
    for (size_t c = 0; c < classes; c++) {
        dadl_gemm(cx, "NN", 1, dadl_columns(cx, codes, c * own, own),
                  dadl_gram(cx, dadl_rows(cx, atoms, c * own, own)), -2,
                  dadl_columns(cx, terms, c * own, own));
    }
    for (size_t i = 0; i < signals->size1; i++) {
        const double energy = dadl_dot(dadl_row(signals, i), dadl_row(signals, i), signals->size2);
        for (size_t c = 0; c < classes; c++) {
            DADL_AT(residuals, i, c) =
                energy + dadl_dot(&DADL_AT(codes, i, c * own), &DADL_AT(terms, i, c * own), own);
        }
    }
    dadl_leave(cx, mark);
    return residuals;
}
