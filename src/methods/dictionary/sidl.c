/* SIDL: subspace interpolation via dictionary learning.
 *
 * A path of dictionaries leads from one that fits the source to one that fits the target.
 *
 *   Y    N x features      the target's rows
 *   D_k  atoms x features  the dictionary after k steps; D_0 is the source's, by K-SVD
 *   G_k  N x atoms         the codes of Y on D_k, by matching pursuit
 *   J_k  N x features      their residue, Y - G_k D_k
 *
 * 1. The step S that minimises |J_k - G_k S|^2 + lambda |S|^2 is (lambda I + G_k' G_k)^-1 G_k' J_k,
 *    and never raises the residue.  D_(k+1) is D_k + S, with its atoms brought to unit length.
 * 2. Stop when a step is small, at D_K.
 * 3. A source row is coded on D_0 and a target row on D_K.  The code g stands for the row in every
 *    domain on the path, as the features (g D_0, ..., g D_K), on which a classifier is trained.
 *
 * Those features have the products g (sum D_k D_k') g', so we keep the root of that sum, and a row
 * has one feature for each atom however long the path.
 *
 * Departures: the paper reduces the features by PCA, and we keep them all.  Its settings are tuned
 * to each data set; ours follow from the data's size.  Labelled target rows join the training rows.
 * Sources are pooled.
 *
 * Ni, Qiu and Chellappa, "Subspace interpolation via dictionary learning for unsupervised domain
 * adaptation", CVPR, 2013. */
#include "core/limits.h"
#include "core/linalg.h"
#include "core/progress.h"
#include "learners/mapped.h"
#include "solvers/ksvd.h"
#include "solvers/omp.h"

#include <math.h>

enum { KSVD_ROUNDS = 10 };                     /* the path refits the atoms anyway */
enum { ROWS_PER_ATOM = 4, USUAL_ATOMS = 128 }; /* fewer rows, and an atom is a copy of one */
enum { USUAL_SPARSITY = 10 };

typedef struct {
    const gsl_matrix *source_atoms, *target_atoms; /* D_0 and D_K */
    const gsl_matrix *path;                        /* the root of the mean of D_k D_k' */
    dadl_learner learner;
} state;

static void archive(const dadl_archive *a, dadl_model *model)
{
    state *s = model->state;
    dadl_archive_matrix(a, "source_atoms", &s->source_atoms);
    dadl_archive_matrix(a, "target_atoms", &s->target_atoms);
    dadl_archive_matrix(a, "path", &s->path);
    dadl_archive_learner(a, &s->learner, model->classes);
}

/* Steps 1 and 2.  Takes `atoms` from D_0 to D_K, and returns the mean of D_k D_k'. */
static gsl_matrix *walk(dadl_context *cx, dadl_model *model, gsl_matrix *atoms,
                        const gsl_matrix *target)
{
    const size_t most = dadl_integer(cx, model, "steps");
    const double count = (double)atoms->size1;
    gsl_matrix *products = dadl_gram(cx, atoms);
    size_t steps = 0;
    for (bool moving = dadl_norm2(target) > 0; moving && steps < most; steps++) {
        dadl_advance(cx, "interpolating", steps, most);
        const dadl_mark mark = dadl_enter(cx);
        const gsl_matrix *codes = dadl_omp(cx, atoms, target, dadl_integer(cx, model, "sparsity"));
        gsl_matrix *residue = dadl_copy(cx, target);
        dadl_gemm(cx, "NN", -1, codes, atoms, 1, residue);
        dadl_record(cx, model, "residue", dadl_norm2(residue) / dadl_norm2(target));
        gsl_matrix *system = dadl_scatter(cx, codes);
        dadl_add_diagonal(system, dadl_real(cx, model, "lambda") * dadl_norm2(target) / count);
        const gsl_matrix *step = dadl_solve_definite(cx, system, dadl_mul_tn(cx, codes, residue));
        dadl_add(cx, atoms, 1, step);
        dadl_unit_rows(atoms);
        dadl_add(cx, products, 1, dadl_gram(cx, atoms));
        moving = sqrt(dadl_norm2(step) / count) > dadl_real(cx, model, "delta");
        dadl_leave(cx, mark);
    }
    dadl_scale(products, 1 / (double)(steps + 1));
    return products;
}

static gsl_matrix *embed(dadl_context *cx, const dadl_model *model, size_t domain,
                         const gsl_matrix *x)
{
    const state *s = model->state;
    const gsl_matrix *atoms = domain == model->sources ? s->target_atoms : s->source_atoms;
    return dadl_mul(cx, dadl_omp(cx, atoms, x, dadl_integer(cx, model, "sparsity")), s->path);
}

static void fit(dadl_context *cx, dadl_model *model, const dadl_problem *problem, gsl_rng *rng)
{
    const dadl_domain sources = dadl_pool_sources(cx, problem);
    const dadl_domain *target = dadl_target(problem);
    const size_t n = sources.x->size1;
    const size_t width = sources.x->size2;
    const size_t usual = DADL_MIN(DADL_MIN(n / ROWS_PER_ATOM, width), USUAL_ATOMS);
    const size_t count = dadl_decide_integer(cx, model, "atoms", DADL_MAX(usual, problem->classes));
    dadl_require_copies(cx, "a matrix of codes", 3,
                        DADL_MAX(n, target->x->size1 + target->unlabelled->size1),
                        DADL_MIN(count, n), "use fewer rows or atoms");
    const size_t sparsity = dadl_decide_integer(
        cx, model, "sparsity", DADL_MIN((DADL_MIN(count, width) + 1) / 2, USUAL_SPARSITY));
    gsl_matrix *atoms = dadl_ksvd_start(cx, rng, sources.x, count);
    dadl_ksvd(cx, sources.x, atoms, sparsity, KSVD_ROUNDS);
    state *s = model->state;
    s->source_atoms = dadl_copy(cx, atoms);
    s->path = dadl_power(cx, walk(cx, model, atoms, dadl_all_rows(cx, target)), 0.5);
    s->target_atoms = atoms;
    const gsl_matrix *features = dadl_stack(cx, embed(cx, model, 0, sources.x),
                                            embed(cx, model, problem->sources, target->x));
    s->learner =
        dadl_fit_learner(cx, model, rng, (dadl_domain){features, dadl_pool_all(cx, problem).y});
    model->holds_rows = dadl_learner_holds_rows(&s->learner);
}

static gsl_matrix *score(dadl_context *cx, const dadl_model *model, size_t domain,
                         const gsl_matrix *x)
{
    const state *s = model->state;
    return dadl_learner_scores(cx, &s->learner, model->classes, embed(cx, model, domain, x));
}

static const dadl_parameter parameters[] = {
    {"atoms", DADL_INTEGER, "auto", 1, 10000, NULL,
     "in a dictionary; auto: a quarter of the source's rows, from one a class up to the features "
     "or 128"},
    {"sparsity", DADL_INTEGER, "auto", 1, 1000, NULL,
     "most atoms in a code; auto: half the atoms or features, at most 10"},
    {"lambda", DADL_REAL, "1", 1e-6, 1e6, NULL,
     "penalty on a step, beside the target's squared norm for each atom; more gives shorter steps"},
    {"delta", DADL_REAL, "0.05", 0, 10, NULL,
     "stop when a step moves the atoms by less than this, in root mean square"},
    {"steps", DADL_INTEGER, "30", 0, 1000, NULL, "most steps; 0 keeps the source's dictionary"},
    DADL_CLASSIFIER_PARAMETER("svm"),
    DADL_COST_PARAMETER,
    {0},
};

const dadl_method dadl_method_sidl = {
    .name = "sidl",
    .summary = "subspace interpolation: a path of dictionaries from the source's to the target's",
    .citation = "Ni, Qiu and Chellappa, CVPR 2013",
    .needs = DADL_NEEDS_EQUAL_WIDTHS | DADL_USES_UNLABELLED,
    .parameters = parameters,
    .preprocess_histograms = "sum,zscore",
    .preprocess_others = "zscore",
    .fit = fit,
    .score = score,
    .state_size = sizeof(state),
    .archive = archive,
    .embed = embed,
};
