/* LC-KSVD: label consistent K-SVD, on the labelled rows of all domains, with no adaptation.
 *
 *     minimise  |Y - X D|^2 + alpha |Q - X A|^2 + beta |H - X W|^2,  with few atoms in a code.
 *
 *   Y  N x features  rows       D  K x features  atoms, each of which starts in one class
 *   X  N x K         codes      Q  N x K         1 where a row and an atom share a class
 *   H  N x classes   one-hot    A, W             linear maps from codes to Q and to H
 *
 * 1. Start D by K-SVD within each class, and A and W by ridge regression from its codes.
 * 2. The cost is that of K-SVD for the signals (Y, sqrt(alpha) Q, sqrt(beta) H) and the atoms
 *    (D, sqrt(alpha) A, sqrt(beta) W).  Run it.
 * 3. Divide each atom, and its row of W, by the length of its part in D.  A new row's scores are
 *    its code on D times W.
 *
 * Q only repeats the column of H for class c once for each of its k_c atoms, and A comes to repeat
 * W likewise.  So we keep one column for each class, with the weight alpha k_c + beta: the same
 * cost and the same steps, on far shorter signals.
 *
 * Departures: rows have unit length, so the weights are not the authors' 16 and 4, which go with
 * their unscaled features.  There are fewer rounds than their 20 and 50.
 *
 * Jiang, Lin and Davis, "Label consistent K-SVD: learning a discriminative dictionary for
 * recognition", IEEE TPAMI, 2013; this is their LC-KSVD2. */
#include "core/labels.h"
#include "core/limits.h"
#include "core/linalg.h"
#include "core/progress.h"
#include "model/method.h"
#include "solvers/ksvd.h"
#include "solvers/omp.h"

#include <math.h>

enum { USUAL_ATOMS = 15, USUAL_SPARSITY = 30 }; /* the authors', for faces */
enum { START_ROUNDS = 5 };                      /* a start need only be near each class's rows */
#define START_RIDGE 1e-3 /* beside rows of unit length: only makes the regression well posed */

typedef struct {
    const gsl_matrix *atoms, *weights; /* D and W, an atom a row */
} state;

static void archive(const dadl_archive *a, dadl_model *model)
{
    state *s = model->state;
    dadl_archive_matrix(a, "atoms", &s->atoms);
    dadl_archive_matrix(a, "weights", &s->weights);
}

/* Step 1 for D.  Sets the weight of each class's column. */
static gsl_matrix *start(dadl_context *cx, const dadl_model *model, const dadl_domain *all,
                         gsl_rng *rng, double *weights)
{
    const size_t own = dadl_integer(cx, model, "atoms");
    const size_t classes = model->classes;
    gsl_matrix *atoms = dadl_zeros(cx, DADL_MIN(own * classes, all->x->size1), all->x->size2);
    size_t count = 0;
    for (size_t c = 0; c < classes; c++) {
        dadl_advance(cx, "starting each class's atoms", c, classes);
        const dadl_mark mark = dadl_enter(cx);
        const gsl_matrix *rows = dadl_class_rows(cx, all->x, all->y, c);
        gsl_matrix *part = dadl_ksvd_start(cx, rng, rows, own);
        for (size_t round = 0; round < START_ROUNDS && rows->size1 > 0; round++) {
            dadl_ksvd_sweep(cx, rows, part,
                            dadl_omp(cx, part, rows, dadl_integer(cx, model, "sparsity")));
        }
        dadl_assign(cx, dadl_rows(cx, atoms, count, part->size1), part);
        count += part->size1;
        weights[c] = sqrt(dadl_real(cx, model, "alpha") * (double)part->size1 +
                          dadl_real(cx, model, "beta"));
        dadl_leave(cx, mark);
    }
    return dadl_rows(cx, atoms, 0, count);
}

static void fit(dadl_context *cx, dadl_model *model, const dadl_problem *problem, gsl_rng *rng)
{
    const dadl_domain all = dadl_pool_all(cx, problem);
    const size_t n = all.x->size1;
    const size_t width = all.x->size2;
    const size_t classes = problem->classes;
    const size_t own = dadl_decide_integer(
        cx, model, "atoms", DADL_MIN(DADL_MIN(n / classes / 2, width / 4), USUAL_ATOMS));
    dadl_require_copies(cx, "a matrix of codes", 6, n, DADL_MIN(own * classes, n),
                        "use fewer rows or atoms");
    const size_t sparsity = dadl_decide_integer(
        cx, model, "sparsity", DADL_MIN(DADL_MIN(2 * own, width / 2), USUAL_SPARSITY));

    double *weights = DADL_NEW(cx, double, classes);
    const gsl_matrix *first = start(cx, model, &all, rng, weights);
    dadl_advance(cx, "starting the classifier", 0, 0);
    gsl_matrix *labels = dadl_one_hot(cx, all.y, n, classes);
    dadl_scale_columns(labels, weights);
    const gsl_matrix *codes = dadl_omp(cx, first, all.x, sparsity);
    gsl_matrix *system = dadl_scatter(cx, codes);
    dadl_add_diagonal(system, START_RIDGE);
    gsl_matrix *joint =
        dadl_beside(cx, first, dadl_solve_definite(cx, system, dadl_mul_tn(cx, codes, labels)));
    dadl_unit_rows(joint);

    dadl_ksvd(cx, dadl_beside(cx, all.x, labels), joint, sparsity,
              dadl_integer(cx, model, "rounds"));

    const gsl_matrix *atoms = dadl_columns(cx, joint, 0, width);
    for (size_t k = 0; k < joint->size1; k++) {
        const double length = sqrt(dadl_dot(dadl_row(atoms, k), dadl_row(atoms, k), width));
        dadl_scale(dadl_rows(cx, joint, k, 1), length > 0 ? 1 / length : 0);
    }
    for (size_t c = 0; c < classes; c++) {
        dadl_scale(dadl_columns(cx, joint, width + c, 1), 1 / weights[c]);
    }
    *(state *)model->state = (state){atoms, dadl_columns(cx, joint, width, classes)};
}

static gsl_matrix *score(dadl_context *cx, const dadl_model *model, size_t domain,
                         const gsl_matrix *x)
{
    (void)domain;
    const state *s = model->state;
    return dadl_mul(cx, dadl_omp(cx, s->atoms, x, dadl_integer(cx, model, "sparsity")), s->weights);
}

static const dadl_parameter parameters[] = {
    {"atoms", DADL_INTEGER, "auto", 1, 1000, NULL,
     "most atoms for each class; auto: half a class's rows, at most 15 and features / 4"},
    {"sparsity", DADL_INTEGER, "auto", 1, 1000, NULL,
     "most atoms in a code; auto: twice a class's, at most 30 and half the features"},
    {"alpha", DADL_REAL, "0.001", 0, 1e6, NULL, "weight of a code's use of its class's atoms"},
    {"beta", DADL_REAL, "0.001", 1e-12, 1e6, NULL, "weight of the classifier's error"},
    {"rounds", DADL_INTEGER, "15", 0, 1000, NULL, "rounds of K-SVD on rows and labels together"},
    {0},
};

const dadl_method dadl_method_lc_ksvd = {
    .name = "lc-ksvd",
    .summary = "label consistent K-SVD: a dictionary and a classifier at once, with no adaptation",
    .citation = "Jiang, Lin and Davis, TPAMI 2013",
    .role = DADL_CONTROL,
    .needs = DADL_NEEDS_EQUAL_WIDTHS,
    .parameters = parameters,
    .preprocess_histograms = "unit",
    .preprocess_others = "unit",
    .fit = fit,
    .score = score,
    .state_size = sizeof(state),
    .archive = archive,
};
