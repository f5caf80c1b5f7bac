/* Dictionary learning classification, with no adaptation: round 0 of IDL.
 *
 *   X_j  rows x features   the labelled rows of class j, source and target
 *   D_j  atoms x features  its dictionary, with atoms of length at most 1
 *
 * Each D_j minimises |X_j - Z D_j|^2 + lambda |Z|_1 by online dictionary learning.  This is
 * equation (3), which has no factor 1/2, so the solvers get lambda / 2.  A row is coded on each
 * dictionary by the lasso, and takes the class that leaves the least squared residual.
 *
 * Departure: a dictionary codes -x as well as x, and centring puts classes opposite each other.  So
 * each row is lifted: it gains a constant feature, `offset`, and is scaled to unit length.  A
 * lifted row still tells its sign and its length.  With `offset` 0 this is the plain classifier.
 *
 * Lu, Chellappa and Nasrabadi, "Incremental dictionary learning for unsupervised domain
 * adaptation", BMVC, 2015. */
#include "methods/dictionary/dlc.h"

#include "core/labels.h"
#include "core/limits.h"
#include "core/parallel.h"
#include "features/preprocess.h"
#include "model/method.h"
#include "solvers/lasso.h"
#include "solvers/odl.h"

#include <math.h>

enum { USUAL_ATOMS = 20, BATCH = 256, BLOCK = 512 };

const gsl_matrix *dadl_dlc_lift(dadl_context *cx, const dadl_model *model, const gsl_matrix *x)
{
    gsl_matrix *constant = dadl_zeros(cx, x->size1, 1);
    gsl_matrix_set_all(constant, dadl_real(cx, model, "offset"));
    gsl_matrix *lifted = dadl_beside(cx, x, constant);
    dadl_unit_rows(lifted);
    return lifted;
}

static gsl_matrix *dictionary(dadl_context *cx, const dadl_dlc *dlc, size_t label)
{
    const size_t atoms = dlc->atoms->size1 / dlc->classes;
    return dadl_rows(cx, dlc->atoms, label * atoms, atoms);
}

void dadl_dlc_learn(dadl_context *cx, dadl_model *model, gsl_rng *rng, const dadl_dlc *dlc,
                    size_t label, const gsl_matrix *more)
{
    const dadl_mark mark = dadl_enter(cx);
    const size_t epochs = dadl_integer(cx, model, "epochs");
    const dadl_odl_options options = {.lambda = dadl_real(cx, model, "lambda") / 2,
                                      .batch = BATCH,
                                      .epochs = more->size1 ? (epochs + 1) / 2 : epochs};
    const gsl_matrix *rows = dadl_stack(cx, dlc->rows[label], more);
    if (dadl_odl(cx, rng, dictionary(cx, dlc, label), rows, options).all_zero) {
        dadl_note(cx, "codes", NULL, "every code of a class is zero; lower lambda");
    }
    dadl_leave(cx, mark);
}

dadl_dlc dadl_dlc_start(dadl_context *cx, dadl_model *model, const dadl_problem *problem,
                        gsl_rng *rng)
{
    const size_t classes = problem->classes;
    const size_t features = dadl_target(problem)->x->size2;
    const size_t atoms =
        dadl_decide_integer(cx, model, "atoms", DADL_MIN(features / classes, USUAL_ATOMS));
    dadl_require_room(cx, "a table of atoms", classes * atoms, features, "lower `atoms`");
    const dadl_mark pooling = dadl_enter(cx);
    const dadl_domain labelled = dadl_pool_all(cx, problem);

    dadl_decide_real(cx, model, "offset", sqrt(dadl_norm2(labelled.x) / (double)labelled.x->size1));
    dadl_leave(cx, pooling);
    const gsl_matrix *none = dadl_dlc_lift(cx, model, dadl_zeros(cx, 0, features));
    const dadl_dlc dlc = {DADL_NEW(cx, const gsl_matrix *, classes),
                          dadl_zeros(cx, classes * atoms, none->size2), classes};
    for (size_t c = 0; c < classes; c++) {
        const dadl_mark mark = dadl_enter(cx);
        const gsl_matrix *rows = dadl_zeros(cx, 0, features);
        for (size_t d = 0; d <= problem->sources; d++) {
            const dadl_domain *domain = &problem->domains[d];
            rows = dadl_stack(cx, rows, dadl_class_rows(cx, domain->x, domain->y, c));
        }
        dlc.rows[c] = dadl_keep(cx, mark, (void *)dadl_dlc_lift(cx, model, rows));
        if (dlc.rows[c]->size1 > 0) {
            dadl_assign(cx, dictionary(cx, &dlc, c), dadl_odl_start(cx, rng, dlc.rows[c], atoms));
            dadl_dlc_learn(cx, model, rng, &dlc, c, none);
        }
    }
    return dlc;
}

typedef struct {
    const dadl_dlc *dlc;
    double lambda;
    const gsl_matrix *x;
    gsl_matrix *fits;
} coding;

/* With c = D x and G = D D', the squared residual of the code z is x'x - 2 z'c + z'G z. */
static void code_block(dadl_context *cx, size_t first, size_t count, void *argument)
{
    const coding *job = argument;
    const gsl_matrix *x = dadl_rows(cx, job->x, first, count);
    const gsl_matrix *products = dadl_mul_nt(cx, x, job->dlc->atoms);
    double *lengths2 = DADL_NEW(cx, double, count);
    for (size_t i = 0; i < count; i++) {
        lengths2[i] = dadl_dot(dadl_row(x, i), dadl_row(x, i), x->size2);
    }
    for (size_t label = 0; label < job->fits->size2; label++) {
        const dadl_mark mark = dadl_enter(cx);
        const gsl_matrix *gram = dadl_gram(cx, dictionary(cx, job->dlc, label));
        const size_t atoms = gram->size1;
        gsl_matrix *c = dadl_columns(cx, products, label * atoms, atoms);
        gsl_matrix *z = dadl_zeros(cx, count, atoms);
        dadl_lasso_gram(cx, gram, c, job->lambda / 2, z);
        dadl_gemm(cx, "NN", -1, z, gram, 2, c);
        for (size_t i = 0; i < count; i++) {
            DADL_AT(job->fits, first + i, label) =
                dadl_dot(dadl_row(z, i), dadl_row(c, i), atoms) - lengths2[i];
        }
        dadl_leave(cx, mark);
    }
}

gsl_matrix *dadl_dlc_fits(dadl_context *cx, const dadl_model *model, const dadl_dlc *dlc,
                          const gsl_matrix *x)
{
    coding job = {dlc, dadl_real(cx, model, "lambda"), x, dadl_zeros(cx, x->size1, dlc->classes)};
    dadl_parallel(cx, x->size1, BLOCK, code_block, &job);
    return dadl_rule_out_unseen(cx, model->class_counts, job.fits);
}

gsl_matrix *dadl_dlc_score(dadl_context *cx, const dadl_model *model, size_t domain,
                           const gsl_matrix *x)
{
    (void)domain;
    return dadl_dlc_fits(cx, model, model->state, dadl_dlc_lift(cx, model, x));
}

void dadl_dlc_archive(const dadl_archive *a, dadl_model *model)
{
    dadl_dlc *dlc = model->state;
    dlc->classes = model->classes;
    const size_t kept = model->variable ? DADL_VARIABLE_COLUMNS : model->widths[0];
    dadl_archive_shaped(a, "atoms", &dlc->atoms,
                        model->classes * dadl_integer(a->cx, model, "atoms"),
                        (model->axes ? model->axes->size1 - 2 : kept) + 1);
}

static void fit(dadl_context *cx, dadl_model *model, const dadl_problem *problem, gsl_rng *rng)
{
    *(dadl_dlc *)model->state = dadl_dlc_start(cx, model, problem, rng);
}

static const dadl_parameter parameters[] = {DADL_DLC_PARAMETERS, {0}};

const dadl_method dadl_method_dlc = {
    .name = "dlc",
    .summary = "a dictionary for each class, with no adaptation: where idl starts",
    .citation = "Lu, Chellappa and Nasrabadi, BMVC 2015",
    .role = DADL_CONTROL,
    .needs = DADL_NEEDS_EQUAL_WIDTHS,
    .parameters = parameters,
    .preprocess_histograms = "sum,zscore,unit",
    .preprocess_others = "zscore",
    .fit = fit,
    DADL_DLC_METHOD,
};
