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
#include "learners/final.h"
#include "learners/projection.h"
#include "solvers/itml.h"

#include <gsl/gsl_statistics_double.h>
#include <string.h>

/* A group has this part of `rows` from each domain.  Small groups cost least for each row. */
enum { GROUP_DIVISOR = 3 };
#define LEAST_BOUND 1e-6 /* for when most rows coincide */

static gsl_matrix *kernel_values(dadl_context *cx, const dadl_model *model, const gsl_matrix *x)
{
    const gsl_matrix *rows = dadl_get(cx, model->parts, "rows");
    return dadl_kernel_matrix(cx, (dadl_kernel){DADL_KERNEL_RBF, 0.5}, x, rows);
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

/* Returns whether the solver converged. */
static bool learn(dadl_context *cx, dadl_model *model, const dadl_problem *problem)
{
    const dadl_domain all = dadl_pool_all(cx, problem);
    const size_t n = all.x->size1;
    dadl_require_copies(cx, "a kernel matrix", 8, n, n,
                        "lower `rows`, or use a linear method such as gfk");
    dadl_put(cx, model->parts, "rows", all.x);
    dadl_itml_problem pairs = {
        .kernel = kernel_values(cx, model, dadl_get(cx, model->parts, "rows")),
        .y = all.y,
        .sources = n - dadl_target(problem)->x->size1,
        .slack = dadl_real(cx, model, "slack"),
    };
    set_bounds(cx, &pairs);
    const dadl_itml_solution learned = dadl_itml(cx, &pairs);
    dadl_record(cx, model, "steps", (double)learned.steps);

    dadl_problem in_kernel = *problem; /* each row replaced by its kernel values */
    dadl_domain *domains = DADL_NEW(cx, dadl_domain, problem->sources + 1);
    for (size_t d = 0, first = 0; d <= problem->sources; first += domains[d++].x->size1) {
        domains[d] = problem->domains[d];
        domains[d].x = dadl_rows(cx, pairs.kernel, first, domains[d].x->size1);
    }
    in_kernel.domains = domains;
    const dadl_projection map = {dadl_zeros(cx, 1, n), learned.axes};
    dadl_projection_store(cx, model, &in_kernel, map, map, DADL_BY_DISTANCE);
    return learned.converged;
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

static const char *prefix_of(dadl_context *cx, size_t group)
{
    return dadl_format(cx, "group%zu_", group);
}

/* Groups that are learned side by side.  Few are held at once, as the model copies each. */
enum { WAVE = 16 };
typedef struct {
    const deck *decks;
    size_t classes, first, groups;
    dadl_model members[WAVE];
    bool converged[WAVE];
} wave;

static void learn_group(dadl_context *cx, size_t k, size_t one, void *argument)
{
    (void)one;
    wave *w = argument;
    const size_t g = w->first + k;
    dadl_advance(cx, "learning metrics", g, w->groups);
    const dadl_domain hands[2] = {deal(cx, &w->decks[0], g), deal(cx, &w->decks[1], g)};
    const dadl_problem part = {.domains = hands, .sources = 1, .classes = w->classes};
    w->converged[k] = learn(cx, &w->members[k], &part);
}

/* Learns each group as a model of its own, and keeps its parts under the group's prefix. */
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
    const size_t common = model->parts->count;
    bool converged = true;
    for (wave w = {decks, problem->classes, 0, groups}; w.first < groups; w.first += WAVE) {
        const dadl_mark mark = dadl_enter(cx);
        const size_t count = DADL_MIN(WAVE, groups - w.first);
        for (size_t k = 0; k < count; k++) {
            w.members[k] = (dadl_model){model->method, dadl_bundle_new(cx)};
            for (size_t i = 0; i < common; i++) {
                dadl_put_entry(cx, w.members[k].parts, model->parts->entries[i]);
            }
        }
        dadl_parallel(cx, count, 1, learn_group, &w);
        for (size_t k = 0; k < count; k++) {
            converged = converged && w.converged[k];
            for (size_t i = common; i < w.members[k].parts->count; i++) {
                dadl_entry entry = *w.members[k].parts->entries[i];
                entry.name = dadl_format(cx, "%s%s", prefix_of(cx, w.first + k), entry.name);
                dadl_put_entry(cx, model->parts, &entry);
            }
        }
        dadl_leave(cx, mark);
    }
    dadl_put_number(cx, model->parts, "groups", (double)groups);
    dadl_model_note(
        cx, model, "groups",
        dadl_format(cx, "the scores are the mean of %zu metrics, each of %zu rows", groups, size));
    return converged;
}

static void fit(dadl_context *cx, dadl_model *model, const dadl_problem *problem, gsl_rng *rng)
{
    const bool few = dadl_pool_all(cx, problem).x->size1 <= dadl_integer(cx, model, "rows");
    if (!(few ? learn(cx, model, problem) : learn_in_groups(cx, model, problem, rng))) {
        dadl_model_note(cx, model, "stop", "the solver ran out of steps; lower `slack`");
    }
}

static size_t count_groups(dadl_context *cx, const dadl_model *model)
{
    return dadl_find(model->parts, "groups") ? dadl_get_count(cx, model->parts, "groups") : 1;
}

/* A view of the model in which a group's parts have no prefix. */
static dadl_model member_of(dadl_context *cx, const dadl_model *model, size_t group)
{
    const char *prefix = prefix_of(cx, group);
    const size_t length = strlen(prefix);
    dadl_bundle *view = DADL_NEW(cx, dadl_bundle, 1);
    *view = (dadl_bundle){DADL_NEW(cx, dadl_entry *, model->parts->count), model->parts->count};
    dadl_entry *entries = DADL_NEW(cx, dadl_entry, view->count);
    for (size_t i = 0; i < view->count; i++) {
        entries[i] = *model->parts->entries[i];
        entries[i].name += strncmp(entries[i].name, prefix, length) == 0 ? length : 0;
        view->entries[i] = &entries[i];
    }
    return (dadl_model){model->method, view};
}

/* The groups' coordinates, side by side. */
static gsl_matrix *embed(dadl_context *cx, const dadl_model *model, size_t domain,
                         const gsl_matrix *x)
{
    const dadl_mark mark = dadl_enter(cx);
    gsl_matrix *z = dadl_zeros(cx, x->size1, 0);
    for (size_t g = 0; g < count_groups(cx, model); g++) {
        const dadl_model member = member_of(cx, model, g);
        const gsl_matrix *own =
            dadl_projection_embed(cx, &member, domain, kernel_values(cx, &member, x));
        z = dadl_keep(cx, mark, dadl_beside(cx, z, own));
    }
    return z;
}

static gsl_matrix *score(dadl_context *cx, const dadl_model *model, const gsl_matrix *x)
{
    const size_t groups = count_groups(cx, model);
    gsl_matrix *scores = dadl_zeros(cx, x->size1, dadl_classes(cx, model));
    for (size_t g = 0; g < groups; g++) {
        const dadl_mark mark = dadl_enter(cx);
        const dadl_model member = member_of(cx, model, g);
        dadl_add(cx, scores, 1 / (double)groups,
                 dadl_projection_score(cx, &member, kernel_values(cx, &member, x)));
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
    .embed = embed,
};
