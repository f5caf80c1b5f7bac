/* FDDL: Fisher discrimination dictionary learning, with no adaptation.
 *
 * One dictionary is learned on the labelled rows of all domains, as the SDDL paper does for its
 * comparison.  The cost is the Yang variant of solvers/ddl.c: each class
 * has its own atoms, and the codes of a class gather around their mean.
 *
 *     D    atoms  K x features  D_c are those of class c
 *     m_c  means  classes x K   the mean training code of class c; m_cc is its part on D_c
 *
 * A row y takes the class with the least error e_c, by one of two classifiers:
 *
 *     global  x = argmin |y - x D|^2 + 2 l1 |x|_1,  e_c = |y - x_c D_c|^2 + pull |x - m_c|^2
 *     local   e_c = min |y - x D_c|^2 + 2 l1 |x|_1 + pull |x - m_cc|^2
 *
 * The first suits classes with few samples, and the second those with many.
 *
 * Yang, Zhang, Feng and Zhang, "Fisher discrimination dictionary learning for sparse
 * representation", ICCV 2011.
 *
 * Departures.  The paper has mu = nu = 1, which are the defaults; the SDDL paper sets them.  Its
 * lambda_1 and gamma are both 2 l1 here, its lambda_2 is `fisher`, and its w or gamma_2 is `pull`.
 * Rows should have unit length, which the default preprocessing gives. */
#include "core/labels.h"
#include "model/method.h"
#include "solvers/ddl.h"
#include "solvers/lasso.h"
#include "solvers/vector.h"

static const dadl_parameter parameters[] = {
    {"atoms", DADL_INTEGER, "auto", 1, 1000, NULL,
     "atoms for each class; a class's rows, at most 10 and features / 4"},
    {"mu", DADL_REAL, "1", 0, 1e6, NULL, "weight of the error left by a row's own class"},
    {"nu", DADL_REAL, "1", 0, 1e6, NULL, "weight of what each other class adds to a row"},
    {"l1", DADL_REAL, "0.05", 0, 100, NULL, "penalty on codes, beside half the errors"},
    {"fisher", DADL_REAL, "0.05", 0, 1e6, NULL, "weight of the codes' Fisher term"},
    {"rounds", DADL_INTEGER, "15", 1, 1000, NULL, "updates of the codes and the atoms"},
    {"classifier", DADL_CHOICE, "global", 0, 0, "global|local",
     "code a new row on all atoms at once, or on each class's"},
    {"pull", DADL_REAL, "auto", 0, 1e6, NULL,
     "weight of a code's distance from its class's mean; 0.5 if global, 0.005 if local"},
    {0},
};

typedef struct {
    const gsl_matrix *atoms, *means; /* of each class's codes */
    double l1, pull;
} classifier;

static void archive(const dadl_archive *a, dadl_model *model)
{
    classifier *k = model->state;
    dadl_archive_matrix(a, "atoms", &k->atoms);
    dadl_archive_shaped(a, "means", &k->means, model->classes, k->atoms->size1);
    k->l1 = dadl_real(a->cx, model, "l1");
    k->pull = dadl_real(a->cx, model, "pull");
}

static void fit(dadl_context *cx, dadl_model *model, const dadl_problem *problem, gsl_rng *rng)
{
    (void)rng;
    const dadl_domain all = dadl_pool_all(cx, problem);
    const dadl_ddl_problem cost = {.signals = all.x,
                                   .y = all.y,
                                   .classes = problem->classes,
                                   .variant = DADL_DDL_YANG,
                                   .mu = dadl_real(cx, model, "mu"),
                                   .nu = dadl_real(cx, model, "nu"),
                                   .l1 = dadl_real(cx, model, "l1"),
                                   .fisher = dadl_real(cx, model, "fisher")};
    const size_t most = DADL_MIN(all.x->size2 / 4, 10);
    const size_t atoms = DADL_MIN(all.x->size1 / problem->classes, most);
    const dadl_dictionary d =
        dadl_ddl_start(cx, &cost, dadl_decide_integer(cx, model, "atoms", atoms));
    dadl_ddl(cx, &cost, d, dadl_integer(cx, model, "rounds"));

    dadl_decide_real(cx, model, "pull", dadl_is(cx, model, "classifier", "global") ? 0.5 : 0.005);
    *(classifier *)model->state =
        (classifier){d.atoms, dadl_class_means(cx, d.codes, all.y, problem->classes)};
    if (dadl_norm2(d.codes) == 0) {
        dadl_note(cx, "codes", NULL, "every training code is zero; lower l1");
    }
}

static gsl_matrix *global_errors(dadl_context *cx, classifier k, const gsl_matrix *x)
{
    const gsl_matrix *codes = dadl_lasso(cx, k.atoms, x, k.l1);
    gsl_matrix *errors = dadl_class_residuals(cx, x, k.atoms, codes, k.means->size1);
    dadl_add(cx, errors, k.pull, dadl_distances2(cx, codes, k.means));
    return errors;
}

/* The pull is a further squared error, so it joins the Gram matrix and the correlations. */
static gsl_matrix *local_error(dadl_context *cx, classifier k, const gsl_matrix *x, size_t c)
{
    const size_t own = k.atoms->size1 / k.means->size1;
    const gsl_matrix *atoms = dadl_rows(cx, k.atoms, c * own, own);
    const gsl_matrix *mean = dadl_columns(cx, dadl_rows(cx, k.means, c, 1), c * own, own);
    gsl_matrix *gram = dadl_gram(cx, atoms);
    dadl_add_diagonal(gram, k.pull);
    gsl_matrix *correlations = dadl_mul_nt(cx, x, atoms);
    dadl_add_row(cx, correlations, k.pull, mean);
    gsl_matrix *codes = dadl_zeros(cx, x->size1, own);
    dadl_lasso_gram(cx, gram, correlations, k.l1, codes);

    gsl_matrix *error = dadl_class_residuals(cx, x, atoms, codes, 1);
    dadl_add(cx, error, k.pull, dadl_distances2(cx, codes, mean));
    for (size_t i = 0; i < x->size1; i++) {
        error->data[i] += 2 * k.l1 * dadl_norm1(dadl_rows(cx, codes, i, 1));
    }
    return error;
}

static gsl_matrix *local_errors(dadl_context *cx, classifier k, const gsl_matrix *x)
{
    gsl_matrix *errors = dadl_zeros(cx, x->size1, k.means->size1);
    for (size_t c = 0; c < errors->size2; c++) {
        const dadl_mark mark = dadl_enter(cx);
        dadl_assign(cx, dadl_columns(cx, errors, c, 1), local_error(cx, k, x, c));
        dadl_leave(cx, mark);
    }
    return errors;
}

static gsl_matrix *score(dadl_context *cx, const dadl_model *model, size_t domain,
                         const gsl_matrix *x)
{
    (void)domain;
    const classifier k = *(const classifier *)model->state;
    const bool global = dadl_is(cx, model, "classifier", "global");
    gsl_matrix *errors = global ? global_errors(cx, k, x) : local_errors(cx, k, x);
    dadl_scale(errors, -1);
    return errors;
}

const dadl_method dadl_method_fddl = {
    .name = "fddl",
    .summary = "class dictionaries with a Fisher term, on all labels, with no adaptation",
    .citation = "Yang, Zhang, Feng and Zhang, ICCV 2011",
    .role = DADL_CONTROL,
    .needs = DADL_NEEDS_EQUAL_WIDTHS,
    .parameters = parameters,
    .preprocess_histograms = "unit",
    .preprocess_others = "unit",
    .fit = fit,
    .score = score,
    .state_size = sizeof(classifier),
    .archive = archive,
};
