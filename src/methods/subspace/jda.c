/* Joint distribution adaptation.
 *
 * Finds directions along which the domains' means agree, overall and class by class:
 *
 *     minimise  |A E'|^2 + lambda |A|^2   subject to  A S A' = I.
 *
 *   A  dim x features            the projection
 *   S  features x features       the scatter of all rows, source and target
 *   E  (classes + 1) x features  source mean minus target mean, of everything and of each class;
 *                                E'E is the paper's X M X', with M of unit Frobenius norm
 *
 * The target's classes are guessed by the nearest labelled row, after projection and scaling to
 * unit length.  The first round has no guesses, and so matches the overall means alone.
 *
 * All rows are turned once to the principal axes, where S is a diagonal matrix L.  A round is then
 * the small eigenproblem of solvers/discrepancy.c.
 *
 * In the paper's kernel form a row is replaced by its products with all rows.  On the principal
 * axes that only stretches each axis by the root of its scatter, so no kernel matrix is needed.
 *
 * Departures: the rows of A are rescaled to unit length, since the constraint as printed whitens
 * the rows and falls far short of the published accuracy.  The kernel is of centred rows.  Only
 * the leading 3 dim axes are searched.  Labelled target rows keep their labels and join the
 * neighbours.  The rounds end early once the guesses repeat, as later ones would change nothing.
 * The guesses serve only to place the classes' means, so a large target is sampled for the rounds,
 * which makes their time linear in the rows.
 *
 * Long, Wang, Ding, Sun and Yu, "Transfer feature learning with joint distribution adaptation",
 * ICCV, 2013. */
#include "core/labels.h"
#include "core/progress.h"
#include "learners/mapped.h"
#include "learners/nearest.h"
#include "solvers/discrepancy.h"
#include "solvers/pca.h"

#include <math.h>
#include <string.h>

enum { USUAL_DIM = 100, AXES_PER_DIM = 3 };

/* Rows that are guessed.  A hundred a class place its mean within a tenth of its spread. */
enum { LEAST_GUESSES = 4000, GUESSES_PER_CLASS = 100 };

/* All rows on the principal axes: the source's, the target's labelled ones, then the rest. */
typedef struct {
    const gsl_matrix *x;
    size_t *y; /* known or guessed */
    size_t source_rows, labelled_rows, classes;
    const double *scatter; /* the diagonal of L */
} sample;

/* A, on the principal axes. */
static gsl_matrix *projection(dadl_context *cx, const sample *s, bool by_class, double lambda,
                              size_t dim)
{
    const size_t rank = s->x->size2;
    gsl_matrix *roots = dadl_zeros(cx, rank, rank);
    double *penalties = DADL_NEW(cx, double, rank);
    for (size_t k = 0; k < rank; k++) {
        DADL_AT(roots, k, k) = sqrt(s->scatter[k]);
        penalties[k] = lambda;
    }
    const dadl_discrepancy m = {s->source_rows, 1, by_class, s->y, s->classes};
    return dadl_transfer_components(cx, roots, dadl_mean_gaps(cx, &m, s->x), penalties, dim);
}

static gsl_matrix *project(dadl_context *cx, const gsl_matrix *x, const gsl_matrix *a)
{
    gsl_matrix *z = dadl_mul_nt(cx, x, a);
    dadl_unit_rows(z);
    return z;
}

/* Guesses the unlabelled rows' classes anew, and says whether any changed. */
static bool guess(dadl_context *cx, const sample *s, const gsl_matrix *a)
{
    const size_t known = s->labelled_rows;
    const size_t unknown = s->x->size1 - known;
    const gsl_matrix *z = project(cx, s->x, a);
    const size_t *y = dadl_best(cx, dadl_nearest(cx, dadl_rows(cx, z, 0, known), s->y, s->classes,
                                                 dadl_rows(cx, z, known, unknown)));
    const bool changed = memcmp(s->y + known, y, unknown * sizeof *y) != 0;
    memcpy(s->y + known, y, unknown * sizeof *y);
    return changed;
}

static void fit(dadl_context *cx, dadl_model *model, const dadl_problem *problem, gsl_rng *rng)
{
    const dadl_domain labelled = dadl_pool_all(cx, problem);
    const size_t most = DADL_MAX(LEAST_GUESSES, GUESSES_PER_CLASS * problem->classes);
    const gsl_matrix *unlabelled = dadl_target(problem)->unlabelled;
    if (unlabelled->size1 > most) {
        dadl_note(cx, "sample", NULL, "the projection is learned from %zu of the unlabelled rows",
                  most);
    }
    const gsl_matrix *x = dadl_stack(cx, labelled.x, dadl_sample_rows(cx, rng, unlabelled, most));
    const size_t few = DADL_MAX(problem->classes, DADL_MIN(x->size1, x->size2) / 4);
    const size_t dim = dadl_decide_integer(cx, model, "dim", DADL_MIN(few, USUAL_DIM));
    const dadl_spectrum axes = dadl_pca(cx, x, AXES_PER_DIM * dim);
    for (size_t k = 0; k < axes.vectors->size1 && dadl_flag(cx, model, "dual"); k++) {
        dadl_scale(dadl_rows(cx, axes.vectors, k, 1), sqrt(axes.values[k]));
        axes.values[k] *= axes.values[k];
    }
    const sample s = {.x = dadl_mul_nt(cx, x, axes.vectors),
                      .y = DADL_NEW(cx, size_t, x->size1),
                      .source_rows = labelled.x->size1 - dadl_target(problem)->x->size1,
                      .labelled_rows = labelled.x->size1,
                      .classes = problem->classes,
                      .scatter = axes.values};
    memcpy(s.y, labelled.y, s.labelled_rows * sizeof *s.y);
    const double lambda = dadl_real(cx, model, "lambda");
    const size_t rounds = dadl_integer(cx, model, "rounds");
    gsl_matrix *found = NULL;
    const dadl_mark mark = dadl_enter(cx);
    bool moving = true;
    for (size_t round = 0; round < rounds && moving; round++) {
        dadl_advance(cx, "projecting and guessing", round, rounds);
        const gsl_matrix *a = projection(cx, &s, round > 0, lambda, dim);
        moving = guess(cx, &s, a) || round == 0;
        found = dadl_keep(cx, mark, dadl_mul(cx, a, axes.vectors));
    }
    const dadl_map map = {.axes = found, .unit_length = true};
    dadl_end_with_maps(cx, model, problem, rng, &map, 1, DADL_BY_DISTANCE);
}

static const dadl_parameter parameters[] = {
    {"dim", DADL_INTEGER, "auto", 1, 10000, NULL,
     "most directions kept; auto: a quarter of the features or rows, from one a class up to 100"},
    {"dual", DADL_FLAG, "true", 0, 0, NULL, "use the linear-kernel form, not the primal one"},
    {"lambda", DADL_REAL, "1", 1e-6, 1e6, NULL, "weight of the projection's squared norm"},
    {"rounds", DADL_INTEGER, "10", 1, 1000, NULL, "most rounds of projecting and guessing"},
    DADL_CLASSIFIER_PARAMETER("nearest"),
    {0},
};

const dadl_method dadl_method_jda = {
    .name = "jda",
    .summary = "joint distribution adaptation: matches the domains' overall and class means",
    .citation = "Long, Wang, Ding, Sun and Yu, ICCV 2013",
    .needs = DADL_NEEDS_EQUAL_WIDTHS | DADL_USES_UNLABELLED,
    .parameters = parameters,
    .preprocess_histograms = "sum,zscore,unit",
    .preprocess_others = "zscore,unit",
    .fit = fit,
    DADL_MAPPED_METHOD,
};
