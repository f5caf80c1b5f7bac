#include "methods/bridge/pool.h"

#include "core/labels.h"
#include "core/parallel.h"
#include "core/text.h"
#include "methods/bridge/frame.h"

enum { BLOCK = 512 };

gsl_matrix *dadl_opinion_of(dadl_context *cx, const dadl_bridge *b, size_t domain, size_t expert,
                            const gsl_matrix *z)
{
    const dadl_experts *experts = &b->panels[domain].experts;
    if (domain < b->sources) {
        return dadl_expert_opinion(cx, experts, expert, z);
    }
    gsl_matrix *scores = dadl_expert_scores(cx, experts, expert, z);
    dadl_add_row(cx, scores, 1, dadl_rows(cx, experts->offsets, expert, 1));
    return scores;
}

typedef struct {
    const dadl_bridge *b;
    const gsl_matrix *x;
    const gsl_matrix *plain; /* may be NULL */
    dadl_opinions sums;
} pooling;

static void add_view(dadl_context *cx, const pooling *task, size_t domain, size_t view,
                     size_t first, size_t count)
{
    const dadl_panel *panel = &task->b->panels[domain];
    const bool in_plain = task->plain && view == DADL_AS_IT_IS && domain < task->b->sources;
    const dadl_mark mark = dadl_enter(cx);
    const gsl_matrix *z = NULL;
    for (size_t e = 0; e < DADL_EXPERTS; e++) {
        const double weight = DADL_AT(panel->weights, view, e);
        const double plain = in_plain ? DADL_AT(task->plain, domain, e) : 0;
        if (weight > 0 || plain > 0) {
            z = z ? z
                  : dadl_in_frame(cx, panel->frames[view], dadl_rows(cx, task->x, first, count));
            const gsl_matrix *opinion = dadl_opinion_of(cx, task->b, domain, e, z);
            dadl_add(cx, dadl_rows(cx, task->sums.adapted, first, count), weight, opinion);
            if (plain > 0) {
                dadl_add(cx, dadl_rows(cx, task->sums.plain, first, count), plain, opinion);
            }
        }
    }
    dadl_leave(cx, mark);
}

static void pool_block(dadl_context *cx, size_t first, size_t count, void *argument)
{
    const pooling *task = argument;
    const dadl_bridge *b = task->b;
    for (size_t d = 0; d <= b->sources; d++) {
        for (size_t view = 0; b->panels[d].present && view < DADL_VIEWS; view++) {
            add_view(cx, task, d, view, first, count);
        }
    }
    if (b->correction.weights) {
        const gsl_matrix *z = dadl_in_frame(cx, b->panels[b->sources].frames[DADL_AS_IT_IS],
                                            dadl_rows(cx, task->x, first, count));
        dadl_add(cx, dadl_rows(cx, task->sums.adapted, first, count), 1,
                 dadl_function_at(cx, &b->correction, dadl_on_sphere(cx, z)));
    }
}

dadl_opinions dadl_both_opinions(dadl_context *cx, const dadl_bridge *b, const gsl_matrix *plain,
                                 const gsl_matrix *x)
{
    const size_t classes = b->shares->size2;
    pooling task = {
        b,
        x,
        plain,
        {dadl_zeros(cx, x->size1, classes), dadl_zeros(cx, plain ? x->size1 : 0, classes)}};
    dadl_parallel(cx, x->size1, BLOCK, pool_block, &task);
    return task.sums;
}

gsl_matrix *dadl_pooled_opinion(dadl_context *cx, const dadl_bridge *b, const gsl_matrix *x)
{
    return dadl_both_opinions(cx, b, NULL, x).adapted;
}

gsl_matrix *dadl_opinion_at_home(dadl_context *cx, const dadl_bridge *b, size_t source,
                                 const gsl_matrix *x)
{
    const size_t leader = b->leaders[source];
    if (!b->panels[leader].present) {
        dadl_fail(cx, "the model has no experts for source %zu; fit it again", source + 1);
    }
    const gsl_matrix *z = dadl_in_frame(cx, b->panels[leader].frames[DADL_AS_IT_IS], x);
    gsl_matrix *mean = dadl_zeros(cx, x->size1, b->shares->size2);
    for (size_t e = 0; e < DADL_EXPERTS; e++) {
        dadl_add(cx, mean, 1.0 / DADL_EXPERTS, dadl_opinion_of(cx, b, leader, e, z));
    }
    return mean;
}

gsl_matrix *dadl_contrasts(dadl_context *cx, const gsl_matrix *f)
{
    const dadl_mark mark = dadl_enter(cx);
    return dadl_keep(cx, mark, dadl_transpose(cx, dadl_centred(cx, dadl_transpose(cx, f))));
}

/* The saved parts.  Those of a domain end in its number. */

static const char *part(dadl_context *cx, const char *name, const char *owner)
{
    return dadl_format(cx, "%s_%s", name, owner);
}

static void put_function(dadl_context *cx, dadl_bundle *parts, const char *owner,
                         const dadl_kernel_function *f)
{
    dadl_put(cx, parts, part(cx, "weights", owner), f->weights);
    if (f->anchors) {
        dadl_put(cx, parts, part(cx, "anchors", owner), f->anchors);
        dadl_put_number(cx, parts, part(cx, "gamma", owner), f->kernel.gamma);
    }
}

static dadl_kernel_function get_function(dadl_context *cx, const dadl_bundle *parts,
                                         const char *owner)
{
    dadl_kernel_function f = {.weights = dadl_get(cx, parts, part(cx, "weights", owner))};
    if (dadl_find(parts, part(cx, "anchors", owner))) {
        f.anchors = dadl_get(cx, parts, part(cx, "anchors", owner));
        f.kernel =
            (dadl_kernel){DADL_KERNEL_RBF, dadl_get_number(cx, parts, part(cx, "gamma", owner))};
    }
    return f;
}

void dadl_put_bridge(dadl_context *cx, dadl_bundle *parts, const dadl_bridge *b)
{
    dadl_put(cx, parts, "shares", b->shares);
    dadl_put(cx, parts, "leaders", dadl_labels_to_matrix(cx, b->leaders, b->sources));
    dadl_put_number(cx, parts, "sharpness", b->sharpness);
    if (b->correction.weights) {
        put_function(cx, parts, "rounds", &b->correction);
    }
    for (size_t d = 0; d <= b->sources; d++) {
        const dadl_panel *panel = &b->panels[d];
        const char *owner = dadl_format(cx, "%zu", d);
        for (size_t view = 0; view < DADL_VIEWS && panel->frames[view]; view++) {
            dadl_put(cx, parts, part(cx, view ? "aligned" : "frame", owner), panel->frames[view]);
        }
        if (panel->present) {
            dadl_put(cx, parts, part(cx, "votes", owner), panel->weights);
            dadl_put(cx, parts, part(cx, "shares", owner), panel->experts.shares);
            dadl_put(cx, parts, part(cx, "linear", owner), panel->experts.linear);
            dadl_put_number(cx, parts, part(cx, "rows", owner), panel->experts.rows);
            dadl_put(cx, parts, part(cx, "forest", owner), panel->experts.forest);
            dadl_put(cx, parts, part(cx, "slopes", owner), panel->experts.slopes);
            dadl_put(cx, parts, part(cx, "offsets", owner), panel->experts.offsets);
            put_function(cx, parts, owner, &panel->experts.kernel);
        }
    }
}

static gsl_matrix *get_shaped(dadl_context *cx, const dadl_bundle *parts, const char *name,
                              size_t rows, size_t columns)
{
    const gsl_matrix *m = dadl_get(cx, parts, name);
    dadl_require_shape(cx, m, rows, columns);
    return dadl_rows(cx, m, 0, rows);
}

static dadl_panel get_panel(dadl_context *cx, const dadl_bundle *parts, size_t domain,
                            size_t classes)
{
    const char *owner = dadl_format(cx, "%zu", domain);
    dadl_panel panel = {.present = dadl_find(parts, part(cx, "votes", owner))};
    const bool aligned = dadl_find(parts, part(cx, "aligned", owner));
    panel.frames[DADL_AS_IT_IS] = dadl_get(cx, parts, part(cx, "frame", owner));
    panel.frames[DADL_ALIGNED] =
        dadl_get(cx, parts, part(cx, aligned ? "aligned" : "frame", owner));
    if (panel.present) {
        panel.weights = get_shaped(cx, parts, part(cx, "votes", owner), DADL_VIEWS, DADL_EXPERTS);
        panel.experts = (dadl_experts){
            .shares = get_shaped(cx, parts, part(cx, "shares", owner), 1, classes),
            .rows = dadl_get_number(cx, parts, part(cx, "rows", owner)),
            .linear = dadl_get(cx, parts, part(cx, "linear", owner)),
            .kernel = get_function(cx, parts, owner),
            .forest = dadl_get(cx, parts, part(cx, "forest", owner)),
            .slopes = get_shaped(cx, parts, part(cx, "slopes", owner), 1, DADL_EXPERTS),
            .offsets = get_shaped(cx, parts, part(cx, "offsets", owner), DADL_EXPERTS, classes)};
    }
    return panel;
}

dadl_bridge dadl_get_bridge(dadl_context *cx, const dadl_bundle *parts, size_t sources,
                            size_t classes)
{
    dadl_bridge b = {.sources = sources,
                     .panels = DADL_NEW(cx, dadl_panel, sources + 1),
                     .leaders = dadl_labels_from_matrix(
                         cx, get_shaped(cx, parts, "leaders", 1, sources), sources),
                     .shares = get_shaped(cx, parts, "shares", 1, classes),
                     .sharpness = dadl_get_number(cx, parts, "sharpness")};
    if (dadl_find(parts, "weights_rounds")) {
        b.correction = get_function(cx, parts, "rounds");
    }
    for (size_t d = 0; d <= sources; d++) {
        if (d == sources || b.leaders[d] == d) {
            b.panels[d] = get_panel(cx, parts, d, classes);
        }
    }
    return b;
}
