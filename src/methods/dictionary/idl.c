/* Incremental dictionary learning: adaptation with no target labels.
 *
 *   X_j  rows x features     the training rows of class j: labelled ones, then supportive ones
 *   D_j  atoms x features    its dictionary
 *   T    targets x features  the unlabelled target rows
 *   E    targets x classes   squared residuals of T on each D_j (`fits` is -E)
 *   P    targets x classes   confidences: the softmax of -E / (2 sigma^2) along each row
 *   Q                        supportive rows for each class in each round (`supportive`)
 *
 * Round 0 learns each D_j from labelled rows alone (see dlc.c).  Each further round
 *
 *   1. selects for each class the Q most confident rows of T that were not selected before;  (1)
 *   2. adds them to X_j, each multiplied by its confidence;                                  (2)
 *   3. stops, undoing step 2, unless the similarity rho of all X_j to T has risen;           (4)
 *   4. learns each D_j again, starting from the last.                                        (3)
 *
 * It also stops when a class has no candidate left.
 *
 * The extended abstract gives no formula for P and no parameters; these are our reading.  A row is
 * a candidate for its likeliest class alone, and a class with fewer than Q candidates takes those
 * it has.  Labelled target rows count as source rows.  rho is taken of unit rows without the
 * constant feature of dlc.c, which would swamp it.
 *
 * Departures.
 *   - rho rises exactly when the joining rows have a higher rho than the rows before them, and we
 *     ask for a margin.  A round that barely raises rho can cost much accuracy, as on
 *     blurred faces.
 *   - Among faces in another pose rho falls in rounds that gain 5 points, since it mostly measures
 *     lighting.  A shift there makes a few classes attract the others' rows.  So a round that the
 *     paper would refuse is kept if it spreads the answers more nearly as the labelled rows
 *     are spread.  Like the selection of Q rows a class, that assumes the target has all classes.
 *
 * The model holds `selection`, with a row for each row of T: the round that selected it (0 for
 * none), its class (-1 for none) and its weight.
 *
 * Lu, Chellappa and Nasrabadi, "Incremental dictionary learning for unsupervised domain
 * adaptation", BMVC, 2015. */
#include "core/labels.h"
#include "methods/dictionary/dlc.h"
#include "solvers/similarity.h"

#include <math.h>

enum { LEAST_Q = 8 };
/* The rise in the answers' spread that keeps a round.  Good first rounds on PIE raise it by 10 to
 * 15 %, and bad ones on blurred faces lower it; chosen with those tasks in view. */
static const double LEAST_SPREADING = 1.01;

enum { ROUND, CLASS, WEIGHT, SELECTION_COLUMNS };

typedef struct {
    dadl_model *model;
    dadl_dlc dlc;
    const gsl_matrix *target;     /* lifted, for the dictionaries */
    const gsl_matrix *directions; /* the same rows, for rho */
    gsl_matrix *fits;
    gsl_matrix *selection;
    dadl_similarity similarity;
    size_t rounds; /* that have been run */
} state;

/* Rows of T, with the class and the confidence of each. */
typedef struct {
    size_t *rows, *y;
    double *weights;
    size_t count;
    bool lacking; /* a class has none of them */
} choice;

/* How far a row's best fit is ahead of the next. */
static double lead(const double *fits, size_t classes, size_t best)
{
    double next = DADL_IMPOSSIBLE;
    for (size_t c = 0; c < classes; c++) {
        next = c == best ? next : fmax(next, fits[c]);
    }
    return fits[best] - next;
}

/* Residuals have no natural scale, so sigma comes from the median lead: a row with that lead is
 * e^2 = 7.4 times as confident of its best class as of the next. */
static double natural_sigma(dadl_context *cx, const gsl_matrix *fits)
{
    const size_t *best = dadl_best(cx, fits);
    double *leads = DADL_NEW(cx, double, fits->size1);
    for (size_t i = 0; i < fits->size1; i++) {
        leads[i] = lead(dadl_row(fits, i), fits->size2, best[i]);
    }
    return fits->size1 ? sqrt(leads[dadl_argsort(cx, leads, fits->size1)[fits->size1 / 2]]) / 2 : 1;
}

/* log(p / (1 - p)) of each row's likeliest class.  It ranks rows as p does, but does not round to
 * a tie when p is nearly 1. */
static double *log_odds(dadl_context *cx, const gsl_matrix *fits, const size_t *best, double sigma)
{
    const double temperature = 2 * sigma * sigma;
    double *odds = DADL_NEW(cx, double, fits->size1);
    for (size_t i = 0; i < fits->size1; i++) {
        const double *fit = dadl_row(fits, i);
        const double ahead = lead(fit, fits->size2, best[i]);
        double rivals = 0;
        for (size_t c = 0; c < fits->size2; c++) {
            rivals += c == best[i] ? 0 : exp((ahead - (fit[best[i]] - fit[c])) / temperature);
        }
        odds[i] = ahead / temperature - log(rivals);
    }
    return odds;
}

// [idl-select]
/* (1): going down the rows in order of confidence maximises each class's total. */
static choice select_supportive(dadl_context *cx, const state *s)
{
    const size_t targets = s->fits->size1;
    const size_t classes = s->fits->size2;
    const size_t q = dadl_integer(cx, s->model, "supportive");
    const bool balance = dadl_flag(cx, s->model, "balance");
    const bool weighting = dadl_flag(cx, s->model, "weighting");
    const size_t *best = dadl_best(cx, s->fits);
    const double *odds = log_odds(cx, s->fits, best, dadl_real(cx, s->model, "sigma"));
    const size_t *order = dadl_argsort(cx, odds, targets);
    size_t *taken = DADL_NEW(cx, size_t, classes);
    choice chosen = {DADL_NEW(cx, size_t, targets), DADL_NEW(cx, size_t, targets),
                     DADL_NEW(cx, double, targets), 0, false};
    for (size_t k = 0; k < targets && chosen.count < q * classes; k++) {
        const size_t i = order[k];
        if (DADL_AT(s->selection, i, ROUND) == 0 && (taken[best[i]] < q || !balance)) {
            taken[best[i]]++;
            chosen.rows[chosen.count] = i;
            chosen.y[chosen.count] = best[i];
            chosen.weights[chosen.count++] = weighting ? 1 / (1 + exp(-odds[i])) : 1;
        }
    }
    for (size_t c = 0; c < classes && balance; c++) {
        chosen.lacking |= taken[c] == 0 && s->dlc.rows[c]->size1 > 0;
    }
    return chosen;
}
// [/idl-select]

/* (2): the chosen rows, each times its confidence. */
static gsl_matrix *weighted(dadl_context *cx, const gsl_matrix *target, const choice *chosen)
{
    gsl_matrix *rows = dadl_pick_rows(cx, target, chosen->rows, chosen->count);
    dadl_scale_rows(rows, chosen->weights);
    return rows;
}

/* All that a class has selected so far. */
static choice selected_for(dadl_context *cx, const state *s, size_t label)
{
    const size_t targets = s->target->size1;
    choice all = {.rows = DADL_NEW(cx, size_t, targets), .weights = DADL_NEW(cx, double, targets)};
    for (size_t i = 0; i < targets; i++) {
        if (DADL_AT(s->selection, i, CLASS) == (double)label) {
            all.rows[all.count] = i;
            all.weights[all.count++] = DADL_AT(s->selection, i, WEIGHT);
        }
    }
    return all;
}

/* Marks the chosen rows, and learns again the dictionaries that gain by them. */
static void adopt(dadl_context *cx, gsl_rng *rng, const state *s, const choice *chosen,
                  size_t round)
{
    for (size_t k = 0; k < chosen->count; k++) {
        double *entry = dadl_row(s->selection, chosen->rows[k]);
        entry[ROUND] = (double)round;
        entry[CLASS] = (double)chosen->y[k];
        entry[WEIGHT] = chosen->weights[k];
    }
    const size_t *gains = dadl_class_counts(cx, chosen->y, chosen->count, s->fits->size2);
    for (size_t c = 0; c < s->fits->size2; c++) {
        if (gains[c] > 0) {
            const dadl_mark mark = dadl_enter(cx);
            const choice all = selected_for(cx, s, c);
            dadl_dlc_learn(cx, s->model, rng, &s->dlc, c, weighted(cx, s->target, &all));
            dadl_leave(cx, mark);
        }
    }
}

/* How nearly the answers spread over the classes as the labelled rows do: exp(-KL), at most 1.
 * Among even classes it is the exponential of the answers' entropy, over the number of classes. */
static double spread_of(dadl_context *cx, const state *s)
{
    const size_t targets = s->fits->size1;
    const size_t *counts = dadl_class_counts(cx, dadl_best(cx, s->fits), targets, s->fits->size2);
    double labelled = 0;
    for (size_t c = 0; c < s->fits->size2; c++) {
        labelled += (double)s->dlc.rows[c]->size1;
    }
    double divergence = 0;
    for (size_t c = 0; c < s->fits->size2; c++) {
        const double share = (double)counts[c] / (double)DADL_MAX(targets, 1);
        const double expected = (double)s->dlc.rows[c]->size1 / labelled;
        divergence += share > 0 ? share * log(share / expected) : 0;
    }
    return exp(-divergence);
}

static void record(dadl_context *cx, const state *s)
{
    dadl_record(cx, s->model, "rho", dadl_rho(s->similarity));
    dadl_record(cx, s->model, "spread", spread_of(cx, s));
    dadl_record_guesses(cx, s->model, "accuracy",
                        dadl_labels_to_matrix(cx, dadl_best(cx, s->fits), s->fits->size1));
    dadl_record_guesses(cx, s->model, "supportive",
                        dadl_transpose(cx, dadl_columns(cx, s->selection, CLASS, 1)));
}

/* A round is tried on a copy, and may then be accepted. */
static state copy_of(dadl_context *cx, const state *s)
{
    state copy = *s;
    copy.dlc.atoms = dadl_copy(cx, s->dlc.atoms);
    copy.selection = dadl_copy(cx, s->selection);
    return copy;
}

static void take_on(dadl_context *cx, state *s, const state *tried, dadl_similarity similarity)
{
    dadl_assign(cx, dadl_rows(cx, s->dlc.atoms, 0, s->dlc.atoms->size1), tried->dlc.atoms);
    dadl_assign(cx, s->selection, tried->selection);
    dadl_assign(cx, s->fits, tried->fits);
    s->similarity = similarity;
    s->rounds++;
}

// [idl-rounds]
/* Runs the rounds and says why they ended.  `kept` is the last round before a rule objected. */
static const char *adapt(dadl_context *cx, gsl_rng *rng, state *s, size_t *kept)
{
    const bool obey = dadl_flag(cx, s->model, "stopping");
    const bool spreading = dadl_flag(cx, s->model, "spreading");
    const double factor = 1 + dadl_real(cx, s->model, "margin");
    for (size_t round = 1; round <= dadl_integer(cx, s->model, "rounds"); round++) {
        const dadl_mark mark = dadl_enter(cx);
        const choice chosen = select_supportive(cx, s);                                /* (1) */
        const gsl_matrix *joining = weighted(cx, s->directions, &chosen);              /* (2) */
        const dadl_similarity next = dadl_similarity_with(cx, s->similarity, joining); /* (4) */
        const char *objection = NULL;
        if (chosen.count == 0 || chosen.lacking) {
            objection = "a class has no candidate left";
        } else if (dadl_rho_of_joined(s->similarity, next) <= factor * dadl_rho(s->similarity)) {
            objection = "another round would not raise rho by the margin";
        }
        if (chosen.count == 0 || (objection && obey && !spreading)) {
            return objection;
        }
        state after = copy_of(cx, s);
        adopt(cx, rng, &after, &chosen, round); /* (3) */
        after.fits = dadl_dlc_fits(cx, s->model, &after.dlc, s->target);
        if (spreading && spread_of(cx, &after) > LEAST_SPREADING * spread_of(cx, s)) {
            objection = NULL;
        }
        if (objection && obey) {
            return objection;
        }
        *kept += !objection && *kept == round - 1;
        take_on(cx, s, &after, next);
        record(cx, s);
        dadl_leave(cx, mark);
    }
    return "the limit on rounds was reached";
}
// [/idl-rounds]

static gsl_matrix *directions(dadl_context *cx, const gsl_matrix *lifted)
{
    gsl_matrix *x = dadl_copy(cx, dadl_columns(cx, lifted, 0, lifted->size2 - 1));
    dadl_unit_rows(x);
    return x;
}

static void fit(dadl_context *cx, dadl_model *model, const dadl_problem *problem, gsl_rng *rng)
{
    state s = {.model = model, .dlc = dadl_dlc_start(cx, model, problem, rng)};
    s.target = dadl_dlc_lift(cx, model, dadl_target(problem)->unlabelled);
    const size_t targets = s.target->size1;
    s.fits = dadl_dlc_fits(cx, model, &s.dlc, s.target);
    dadl_decide_real(cx, model, "sigma", natural_sigma(cx, s.fits));
    dadl_decide_integer(cx, model, "supportive",
                        DADL_MAX(targets / problem->classes / 10, LEAST_Q));
    s.selection = dadl_zeros(cx, targets, SELECTION_COLUMNS);
    gsl_matrix_set_all(dadl_columns(cx, s.selection, CLASS, 1), -1);
    s.directions = directions(cx, s.target);
    s.similarity = dadl_similarity_to(cx, s.directions);
    for (size_t c = 0; c < problem->classes; c++) {
        const dadl_mark mark = dadl_enter(cx);
        s.similarity = dadl_similarity_with(cx, s.similarity, directions(cx, s.dlc.rows[c]));
        dadl_leave(cx, mark);
    }
    record(cx, &s);

    size_t kept = 0;
    const char *reason =
        targets ? adapt(cx, rng, &s, &kept) : "there are no unlabelled target rows";

    dadl_note(cx, "stop", NULL, "stopped after round %zu: %s", s.rounds, reason);
    dadl_record(cx, model, "kept", (double)kept);
    dadl_record_detail(cx, model, "selection", s.selection);
    *(dadl_dlc *)model->state = s.dlc;
}

static const dadl_parameter parameters[] = {
    DADL_DLC_PARAMETERS,
    {"supportive", DADL_INTEGER, "auto", 1, 1e7, NULL,
     "Q, the rows that a class selects in a round; auto: a tenth of the target's rows per class, "
     "and at least 8"},
    {"sigma", DADL_REAL, "auto", 1e-6, 1e6, NULL,
     "scale of the confidences; auto: 4 sigma^2 is the median gap between a target row's two least "
     "residuals"},
    {"rounds", DADL_INTEGER, "20", 0, 1000, NULL, "most rounds of adaptation"},
    {"margin", DADL_REAL, "0.05", 0, 10, NULL,
     "share by which the joining rows' rho must exceed the source's; 0 is the paper's rule"},
    {"spreading", DADL_FLAG, "true", 0, 0, NULL,
     "keep a round that the paper would refuse, if its answers come nearer the class shares"},
    {"weighting", DADL_FLAG, "true", 0, 0, NULL, "multiply supportive rows by their confidence"},
    {"balance", DADL_FLAG, "true", 0, 0, NULL,
     "select Q rows for each class, not Q x classes from any"},
    {"stopping", DADL_FLAG, "true", 0, 0, NULL,
     "stop when rho would not rise or a class has no candidate, not when the rows run out"},
    {0},
};

const dadl_method dadl_method_idl = {
    .name = "idl",
    .summary = "incremental dictionary learning: adds confident target rows, round by round",
    .citation = "Lu, Chellappa and Nasrabadi, BMVC 2015",
    .needs = DADL_NEEDS_EQUAL_WIDTHS | DADL_USES_UNLABELLED,
    .parameters = parameters,
    .preprocess_histograms = "sum,zscore,unit",
    .preprocess_others = "zscore",
    .fit = fit,
    DADL_DLC_METHOD,
};
