/* Optimal transport for domain adaptation.
 *
 * Finds the plan G that carries a source's rows onto the target's, each of equal mass:
 *
 *     minimise  <G, C> + entropy sum G log G + class_weight Omega(G).
 *
 *   G      source x target rows  the plan
 *   C      source x target rows  squared distances
 *   Omega                        the l(1/2)-l(1) class regulariser of solvers/sinkhorn.h, which is
 *                                least when each target row receives from one class alone
 *
 * A labelled target row costs much more to reach from any class but its own.  Each source row then
 * moves to the mean of the target rows that receive its mass (the barycentric map), and a
 * classifier is trained on the moved rows and on the labelled target rows.
 *
 * Departures.
 *   - Omega is the regulariser that the paper calls OT-LpL1.  Its best rows, OT-GL, have a group
 *     lasso, which with three target labels a class is worth 0.8 points over none (its Table 5).
 *   - The paper picks both weights for each task, from seven values each, by accuracy on half of
 *     the target.  A method may not see those labels.  Here the weights are measured in the spread
 *     of C, so that they serve any scale and width, and the entropy follows the usual rule for the
 *     number of neighbours that smooth an estimate.
 *   - Under so sharp a plan a label steers only the few rows that it receives.  So with the paper's
 *     classifier, the nearest row, and more target labels than classes, three smoother plans are
 *     cross-validated against it on those labels.
 *   - A wrong class costs a finite amount, since the paper's infinite one leaves no plan when a
 *     class has more of the target's mass than of the source's.  The amount grows with the
 *     entropy, or a smooth plan would ignore the labels.
 *   - Several sources are each carried to the target, at the first one's entropy.
 *   - A target with fewer than two rows leaves the sources as they are.
 *
 * Courty, Flamary, Tuia and Rakotomamonjy, "Optimal transport for domain adaptation", IEEE TPAMI,
 * 2017. */
#include "core/labels.h"
#include "core/limits.h"
#include "learners/mapped.h"
#include "learners/nearest.h"
#include "solvers/sinkhorn.h"

#include <math.h>

#define WRONG_CLASS 20 /* spreads, or entropies if more: beyond all but far outliers' costs */
#define SHARPEST 0.02  /* entropy: less multiplies the steps, and cannot part rows that repeat */
#define TOLERANCE 0.01 /* of the mass: less than sampling misplaces; finer multiplies the steps */
#define DOUBTFUL 0.05  /* of the mass: so much misplaced earns a warning */
#define FOLDS 3        /* of the target's labels: each costs a plan for each entropy tried */

/* C, less the means of its rows and columns, which change no plan, and of unit mean square. */
static gsl_matrix *costs(dadl_context *cx, const gsl_matrix *source, const gsl_matrix *target)
{
    gsl_matrix *c = dadl_mul_nt(cx, dadl_centred(cx, source), dadl_centred(cx, target));
    const double spread = sqrt(dadl_norm2(c) / (double)(c->size1 * c->size2));
    dadl_scale(c, spread > 0 ? -1 / spread : 0);
    return c;
}

typedef struct {
    const dadl_model *model;
    const gsl_matrix *cost; /* C, which knows no label */
    const size_t *y;        /* of the source's rows */
    const dadl_domain *known;
    const gsl_matrix *target; /* all its rows, of which the labelled come first */
} journey;

/* The plan, with rows that sum to 1.  It heeds the target's labels that are `shown`, or all. */
static dadl_transport plan_at(dadl_context *cx, const journey *j, double entropy, const bool *shown)
{
    const double wrong = WRONG_CLASS * fmax(entropy, 1);
    gsl_matrix *c = dadl_copy(cx, j->cost);
    for (size_t i = 0; i < c->size1; i++) {
        for (size_t k = 0; k < j->known->x->size1; k++) {
            DADL_AT(c, i, k) += j->y[i] != j->known->y[k] && (!shown || shown[k]) ? wrong : 0;
        }
    }
    dadl_transport t = dadl_transport_new(cx, c->size1, c->size2);
    dadl_sinkhorn_classes(cx, &t, c, entropy, TOLERANCE, j->y, j->model->classes,
                          dadl_real(cx, j->model, "class_weight"),
                          dadl_integer(cx, j->model, "rounds"));
    dadl_scale(t.plan, (double)c->size1);
    return t;
}

/* How many of a fold's hidden labels the nearest row gets right.  Their rows stay in the plan, as
 * unlabelled ones do: each draws moved rows toward itself, which a row left out would not show. */
static size_t right_in_fold(dadl_context *cx, const journey *j, double entropy, size_t fold)
{
    const dadl_mark mark = dadl_enter(cx);
    const size_t classes = j->model->classes;
    size_t *seen = DADL_NEW(cx, size_t, classes);
    bool *shown = DADL_NEW(cx, bool, j->known->x->size1);
    for (size_t k = 0; k < j->known->x->size1; k++) {
        shown[k] = seen[j->known->y[k]]++ % FOLDS != fold;
    }
    const gsl_matrix *none = dadl_rows(cx, j->target, 0, 0);
    const dadl_domain both[] = {
        {dadl_mul(cx, plan_at(cx, j, entropy, shown).plan, j->target), j->y, none},
        dadl_flagged(cx, j->known, shown, true)};
    const dadl_domain gallery =
        dadl_pool_all(cx, &(dadl_problem){.domains = both, .sources = 1, .classes = classes});
    const dadl_domain hidden = dadl_flagged(cx, j->known, shown, false);
    const size_t *answers =
        dadl_best(cx, dadl_nearest(cx, gallery.x, gallery.y, classes, hidden.x));
    size_t right = 0;
    for (size_t k = 0; k < hidden.x->size1; k++) {
        right += answers[k] == hidden.y[k];
    }
    dadl_leave(cx, mark);
    return right;
}

/* The rule's entropy, or else the first smoother one that cross-validates best. */
static double choose_entropy(dadl_context *cx, const journey *j)
{
    double best = dadl_sinkhorn_entropy(cx, j->cost, sqrt((double)j->target->size1), SHARPEST, 1);
    if (j->known->x->size1 <= j->model->classes ||
        !dadl_is(cx, j->model, "classifier", "nearest")) {
        return best;
    }
    const double entropies[] = {best, 3, 10, 30}; /* each about three times the last */
    size_t most = 0;
    for (size_t k = 0; k < DADL_COUNT(entropies); k++) {
        size_t right = 0;
        for (size_t fold = 0; fold < FOLDS; fold++) {
            right += right_in_fold(cx, j, entropies[k], fold);
        }
        best = right > most ? entropies[k] : best;
        most = DADL_MAX(most, right);
    }
    return best;
}

/* Where a source's rows go. */
static gsl_matrix *carry(dadl_context *cx, dadl_model *model, const dadl_problem *problem,
                         const dadl_domain *source, const gsl_matrix *target)
{
    const journey j = {model, costs(cx, source->x, target), source->y, dadl_target(problem),
                       target};
    if (dadl_is(cx, model, "entropy", "auto")) {
        dadl_decide_real(cx, model, "entropy", choose_entropy(cx, &j));
    }
    const dadl_transport t = plan_at(cx, &j, dadl_real(cx, model, "entropy"), NULL);
    if (t.misplaced > DOUBTFUL) {
        dadl_warn(cx, "plan", NULL,
                  "the transport left %.0f %% of the mass misplaced; raise entropy",
                  100 * t.misplaced);
    }
    return dadl_mul(cx, t.plan, target);
}

static void fit(dadl_context *cx, dadl_model *model, const dadl_problem *problem, gsl_rng *rng)
{
    const size_t rows = dadl_target(problem)->x->size1 + dadl_target(problem)->unlabelled->size1;
    for (size_t d = 0; d < problem->sources; d++) {
        dadl_require_copies(cx, "a transport plan", 4, problem->domains[d].x->size1, rows,
                            "use fewer rows, or linear-ot");
    }
    const gsl_matrix *target = dadl_all_rows(cx, dadl_target(problem));
    const dadl_domain labelled = dadl_pool_all(cx, problem);
    const gsl_matrix *mapped = dadl_copy(cx, labelled.x);
    size_t first = 0;
    for (size_t d = 0; d < problem->sources && rows > 1; d++) {
        const dadl_mark mark = dadl_enter(cx);
        const gsl_matrix *moved = carry(cx, model, problem, &problem->domains[d], target);
        dadl_assign(cx, dadl_rows(cx, mapped, first, moved->size1), moved);
        first += moved->size1;
        dadl_leave(cx, mark);
    }
    dadl_end_with_learner(model,
                          dadl_fit_learner(cx, model, rng, (dadl_domain){mapped, labelled.y}));
}

static const dadl_parameter parameters[] = {
    {"entropy", DADL_REAL, "auto", 1e-3, 1e3, NULL,
     "weight of the plan's entropy, in spreads of the cost; auto: so that a source row reaches "
     "the square root of the number of target rows, or more if the target's labels favour it"},
    {"class_weight", DADL_REAL, "1", 0, 1e3, NULL,
     "weight of the class regulariser, in spreads of the cost; 0 for none"},
    {"rounds", DADL_INTEGER, "10", 1, 1000, NULL, "rounds of the class regulariser"},
    DADL_CLASSIFIER_PARAMETER("nearest"),
    {0},
};

const dadl_method dadl_method_ot = {
    .name = "ot",
    .summary = "entropic optimal transport of the source's rows, with a class regulariser",
    .citation = "Courty, Flamary, Tuia and Rakotomamonjy, TPAMI 2017",
    .needs = DADL_NEEDS_EQUAL_WIDTHS | DADL_USES_UNLABELLED,
    .parameters = parameters,
    .preprocess_histograms = "sum,zscore",
    .preprocess_others = "zscore",
    .fit = fit,
    DADL_LEARNER_METHOD,
};
