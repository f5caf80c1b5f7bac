/* A metric learned from pairs across the domains, and the nearest labelled source row under it.
 *
 *   X   N x D   the labelled source rows, then the labelled target rows
 *   K0  N x N   exp(-|x - y|^2 / 2), which on rows of unit length is the authors' exp(x'y - 1)
 *
 * 1. `near` and `far` are the 5th and 95th percentiles of the squared distances under K0.
 * 2. Learn the kernel closest to K0 in which each (source, target) pair of one class is near and
 *    each other such pair is far (solvers/itml.c).  Pairs within a domain are free.
 * 3. Any row's kernel values against X then give its coordinates under the metric.  They omit its
 *    part outside the span of X, which adds the same amount to its distance from every row of X.
 *
 * Departures: several sources are pooled.  Step 2 takes hundreds of factorisations of an N x N
 * matrix, so past `rows` labelled rows they are dealt into groups.  Each group learns a metric of
 * its own, and their scores are averaged; time is then linear in the rows.
 *
 * Saenko, Kulis, Fritz and Darrell, "Adapting visual category models to new domains", ECCV 2010. */
#include "core/labels.h"
#include "core/limits.h"
#include "core/parallel.h"
#include "core/progress.h"
#include "core/text.h"
#include "features/kernel.h"
#include "learners/mapped.h"
#include "solvers/itml.h"

#include <gsl/gsl_statistics_double.h>
#include <string.h>

/* A group has this part of `rows` from each domain.  Small groups cost least for each row. */
enum { GROUP_DIVISOR = 3 };
#define LEAST_BOUND 1e-6 /* for when most rows coincide */

static const dadl_kernel gaussian = {DADL_KERNEL_RBF, 0.5};

/* A metric for each group of rows, whose scores are averaged. */
typedef struct {
    dadl_mapped *groups;
    size_t count;
} state;

static void archive(const dadl_archive *a, dadl_model *model)
{
    state *s = model->state;
    dadl_archive_count(a, "groups", &s->count);
    DADL_ARCHIVE_ROOM(a, s->groups, DADL_MIN(s->count, a->bundle->count));
    for (size_t g = 0; g < s->count; g++) {
        const dadl_archive group = dadl_section(a, dadl_format(a->cx, "group%zu", g));
        dadl_archive_mapped(&group, model, &s->groups[g]);
    }
}

static void set_bounds(dadl_context *cx, dadl_itml_problem *p)
{
    const size_t n = p->kernel->size1;
    double *distances = DADL_NEW(cx, double, (n - 1) * n / 2);
    size_t count = 0;
    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j < i; j++) {
            distances[count++] = DADL_MAX(2 - 2 * DADL_AT(p->kernel, i, j), LEAST_BOUND);
        }
    }
    p->near = gsl_stats_select(distances, 1, count, count / 20);
    p->far = gsl_stats_select(distances, 1, count, count - 1 - count / 20);
}

static dadl_itml_solution learn(dadl_context *cx, dadl_model *model, const dadl_problem *problem,
                                dadl_mapped *result)
{
    const dadl_domain all = dadl_pool_all(cx, problem);
    const size_t n = all.x->size1;
    dadl_require_copies(cx, "a kernel matrix", 8, n, n,
                        "lower `rows`, or use a linear method such as gfk");
    dadl_itml_problem pairs = {
        .kernel = dadl_kernel_matrix(cx, gaussian, all.x, all.x),
        .y = all.y,
        .sources = n - dadl_target(problem)->x->size1,
        .slack = dadl_real(cx, model, "slack"),
    };
    set_bounds(cx, &pairs);
    const dadl_itml_solution learned = dadl_itml(cx, &pairs);
    const dadl_map map = {.axes = learned.axes, .anchors = all.x, .kernel = gaussian};
    *result = dadl_fit_mapped(cx, model, problem, dadl_rng(cx, 1), &map, 1, DADL_BY_DISTANCE);
    return learned;
}

/* A domain's rows, dealt so that every group has every class; a small class is dealt again. */
typedef struct {
    dadl_domain domain;
    const size_t *order; /* by class, and at random within each */
    size_t hand;         /* about this many rows a group */
} deck;

static dadl_domain deal(dadl_context *cx, const deck *d, size_t group)
{
    const size_t n = d->domain.x->size1;
    const size_t *y = d->domain.y;
    size_t *rows = DADL_NEW(cx, size_t, n);
    size_t dealt = 0;
    for (size_t first = 0, count = 0; first < n; first += count) {
        for (count = 1; first + count < n && y[d->order[first + count]] == y[d->order[first]];) {
            count++;
        }
        /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): the domain has rows */
        const size_t share = DADL_MIN(1 + (count * d->hand - 1) / n, count);
        for (size_t k = 0; k < share; k++) {
            rows[dealt++] = d->order[first + (group * share + k) % count];
        }
    }
    return dadl_pick_labelled(cx, &d->domain, rows, dealt);
}

/* Groups that are learned side by side.  Each has memory of its own, which outlives its thread. */
typedef struct {
    dadl_model *model;
    const deck *decks;
    dadl_bundle **memory;
    bool *converged;
} dealing;

static void learn_group(dadl_context *cx, size_t g, size_t one, void *argument)
{
    (void)one;
    const dealing *d = argument;
    const state *s = d->model->state;
    dadl_advance(cx, "learning metrics", g, s->count);
    const dadl_domain hands[2] = {deal(cx, &d->decks[0], g), deal(cx, &d->decks[1], g)};
    const dadl_problem part = {.domains = hands, .sources = 1, .classes = d->model->classes};
    dadl_mapped found;
    d->converged[g] = learn(cx, d->model, &part, &found).converged;
    dadl_archive_mapped(&(dadl_archive){cx, d->memory[g], .reading = false}, d->model, &found);
    dadl_archive_mapped(&(dadl_archive){cx, d->memory[g], .reading = true}, d->model,
                        &s->groups[g]);
}

/* Returns whether every solver converged. */
static bool learn_in_groups(dadl_context *cx, dadl_model *model, const dadl_problem *problem,
                            gsl_rng *rng)
{
    const size_t hand = dadl_integer(cx, model, "rows") / GROUP_DIVISOR;
    deck decks[2] = {{dadl_pool_sources(cx, problem), NULL, hand},
                     {*dadl_target(problem), NULL, hand}};
    size_t groups = 0;
    size_t size = 0;
    for (deck *d = decks; d < decks + 2; d++) {
        d->order = dadl_stratified_order(cx, rng, d->domain.y, d->domain.x->size1);
        groups = DADL_MAX(groups, (d->domain.x->size1 + hand - 1) / hand);
        size += deal(cx, d, 0).x->size1;
    }
    dadl_require_room(cx, "metric's model", groups * size, 3 * size + decks[0].domain.x->size2,
                      "label fewer rows, or use a linear method such as gfk");
    *(state *)model->state = (state){DADL_NEW(cx, dadl_mapped, groups), groups};
    dealing d = {model, decks, DADL_NEW(cx, dadl_bundle *, groups), DADL_NEW(cx, bool, groups)};
    for (size_t g = 0; g < groups; g++) {
        d.memory[g] = dadl_bundle_new(cx);
    }
    dadl_parallel(cx, groups, 1, learn_group, &d);
    dadl_note(cx, "groups", NULL, "the scores are the mean of %zu metrics, each of %zu rows",
              groups, size);
    return !memchr(d.converged, false, groups);
}

static void fit(dadl_context *cx, dadl_model *model, const dadl_problem *problem, gsl_rng *rng)
{
    state *s = model->state;
    bool converged = false;
    if (dadl_pool_all(cx, problem).x->size1 <= dadl_integer(cx, model, "rows")) {
        *s = (state){DADL_NEW(cx, dadl_mapped, 1), 1};
        const dadl_itml_solution learned = learn(cx, model, problem, s->groups);
        dadl_record(cx, model, "steps", (double)learned.steps);
        converged = learned.converged;
    } else {
        converged = learn_in_groups(cx, model, problem, rng);
    }
    model->holds_rows = true;
    if (!converged) {
        dadl_note(cx, "stop", NULL, "the solver ran out of steps; lower `slack`");
    }
}

/* The groups' coordinates, side by side. */
static gsl_matrix *embed(dadl_context *cx, const dadl_model *model, size_t domain,
                         const gsl_matrix *x)
{
    const state *s = model->state;
    const dadl_mark mark = dadl_enter(cx);
    gsl_matrix *z = dadl_zeros(cx, x->size1, 0);
    for (size_t g = 0; g < s->count; g++) {
        z = dadl_keep(cx, mark,
                      dadl_beside(cx, z, dadl_mapped_rows(cx, model, &s->groups[g], domain, x)));
    }
    return z;
}

static gsl_matrix *score(dadl_context *cx, const dadl_model *model, size_t domain,
                         const gsl_matrix *x)
{
    const state *s = model->state;
    gsl_matrix *scores = dadl_zeros(cx, x->size1, model->classes);
    for (size_t g = 0; g < s->count; g++) {
        const dadl_mark mark = dadl_enter(cx);
        dadl_add(cx, scores, 1 / (double)s->count,
                 dadl_mapped_scores(cx, model, &s->groups[g], domain, x));
        dadl_leave(cx, mark);
    }
    for (size_t k = 0; k < scores->size1 * scores->size2; k++) { /* a mean may round upward */
        scores->data[k] = scores->data[k] < DADL_IMPOSSIBLE / 2 ? DADL_IMPOSSIBLE : scores->data[k];
    }
    return scores;
}

static const dadl_parameter parameters[] = {
    {"slack", DADL_REAL, "100", 1e-3, 1e4, NULL,
     "weight of the pairs' constraints against staying near the given metric"},
    {"rows", DADL_INTEGER, "600", 6, 1e7, NULL,
     "most labelled rows for one metric; more are dealt into groups, whose scores are averaged"},
    DADL_GALLERY_PARAMETER("source"),
    DADL_CLASSIFIER_PARAMETER("nearest"),
    {0},
};

const dadl_method dadl_method_metric = {
    .name = "metric",
    .summary = "a kernel metric that brings each class's source and target rows together",
    .citation = "Saenko, Kulis, Fritz and Darrell, ECCV 2010",
    .needs = DADL_NEEDS_EQUAL_WIDTHS | DADL_NEEDS_TARGET_LABELS,
    .parameters = parameters,
    .preprocess_histograms = "unit",
    .preprocess_others = "zscore,unit",
    .fit = fit,
    .score = score,
    .state_size = sizeof(state),
    .archive = archive,
    .embed = embed,
};
