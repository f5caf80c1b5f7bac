/* Comparing methods: choose the candidates, cross-validate them, and hand out their ranking. */
#include "core/text.h"
#include "core/wording.h"
#include "data/sample.h"
#include "eval/ranking.h"
#include "methods/registry.h"
#include "pipeline/advice.h"

#include <math.h>
#include <string.h>

/* With these, every method has its turn on a table of usual width. */
enum { USUAL_ROWS = 500, USUAL_SECONDS = 60 };

/* Of sparse rows written out: 160 MB, of which a fit makes several copies, on every thread. */
enum { MOST_CELLS = 20000000 };

/* Of the budget, what is kept for a fit to notice that it is late, and for the statistics. */
static const double RESERVE = 0.05;

struct dadl_comparison_plan {
    dadl_candidate *candidates;
    const char **settings; /* that each took */
    size_t count, rows;
    double seconds, deadline;
    bool named; /* whether the caller chose the methods */
};

unsigned dadl_traits_of(const dadl_method *method)
{
    const unsigned labels = DADL_NEEDS_TARGET_LABELS | DADL_NEEDS_PAIRS;
    return (strcmp(method->name, DADL_DEFAULT_METHOD) == 0 ? DADL_TRAIT_DEFAULT : 0U) |
           (method->role == DADL_CONTROL ? DADL_TRAIT_CONTROL : 0U) |
           (method->needs & labels ? DADL_TRAIT_TARGET_LABELS : 0U) |
           (method->needs & DADL_NEEDS_EQUAL_WIDTHS ? DADL_TRAIT_SAME_FEATURES : 0U) |
           (method->needs & DADL_NEEDS_PAIRS ? DADL_TRAIT_PAIRS : 0U) |
           (method->needs & DADL_USES_UNLABELLED ? DADL_TRAIT_UNLABELLED : 0U) |
           (method->embed ? DADL_TRAIT_SHARED_SPACE : 0U) |
           (method->correct || method->transfer ? DADL_TRAIT_CORRECTS : 0U) |
           (method->needs & DADL_USES_SHARES ? DADL_TRAIT_STATED_SHARES : 0U);
}

/* The default first, then the controls, which a verdict needs most. */
static size_t turn_of(const dadl_method *method)
{
    return strcmp(method->name, DADL_DEFAULT_METHOD) == 0 ? 0 : 2 - (method->role == DADL_CONTROL);
}

/* Within a turn the simpler come first: they tend to be quick, and should win a tie. */
static bool goes_before(const dadl_method *a, const dadl_method *b)
{
    return turn_of(a) != turn_of(b) ? turn_of(a) < turn_of(b)
                                    : dadl_parameter_count(a) < dadl_parameter_count(b);
}

static dadl_comparison_plan candidates_of(dadl_context *cx, bool regression, const char *list)
{
    size_t asked = 0;
    const char **names = list ? dadl_split(cx, list, ',', &asked) : NULL;
    size_t known = 0;
    while (dadl_method_among(regression, known)) {
        known++;
    }
    dadl_comparison_plan f = {DADL_NEW(cx, dadl_candidate, known),
                              DADL_NEW(cx, const char *, known), 0};
    for (size_t i = 0; i < known; i++) {
        const dadl_method *method = dadl_method_among(regression, i);
        bool wanted = !list;
        for (size_t k = 0; k < asked; k++) {
            wanted |= dadl_method_for(cx, regression, names[k]) == method;
        }
        if (wanted) {
            size_t at = f.count;
            for (; at > 0 && goes_before(method, f.candidates[at - 1].model->method); at--) {
                f.candidates[at] = f.candidates[at - 1];
            }
            f.candidates[at].model = dadl_model_new(cx, method);
            f.settings[f.count++] = "";
        }
    }
    return f;
}

/* KEY=VALUE, or METHOD.KEY=VALUE. */
static void apply(dadl_context *cx, dadl_comparison_plan *f, const char *setting)
{
    const char *value = NULL;
    const char *key = dadl_split_setting(cx, setting, &value);
    const char *dot = strchr(key, '.');
    const dadl_method *only =
        dot ? dadl_method_for(cx, f->candidates->model->method->needs & DADL_REGRESSES,
                              dadl_format(cx, "%.*s", (int)(dot - key), key))
            : NULL;
    key = dot ? dot + 1 : key;
    bool taken = false;
    for (size_t m = 0; m < f->count; m++) {
        dadl_model *model = f->candidates[m].model;
        if (only ? model->method == only : dadl_has_parameter(model->method, key)) {
            dadl_set(cx, model, key, value);
            f->settings[m] = dadl_format(cx, "%s%s%s=%s", f->settings[m],
                                         *f->settings[m] ? " " : "", key, value);
            taken = true;
        }
    }
    if (!taken) {
        dadl_fail(cx, "no method compared takes the setting '%s'; see 'dadl methods NAME'",
                  dadl_shown(cx, setting));
    }
}

static size_t total_rows(const dadl_problem *problem)
{
    size_t rows = 0;
    for (const dadl_domain *d = problem->domains; d <= dadl_target(problem); d++) {
        rows += dadl_row_count(d);
    }
    return rows;
}

/* Methods that were not named are left out where they would only use up the budget. */
static void spare(dadl_comparison_plan *f, const dadl_folds *cv)
{
    while (!cv->folds && f->count > 1 && turn_of(f->candidates[f->count - 1].model->method) == 2) {
        f->count--; /* they cannot be ranked, and are no controls */
    }
    const dadl_sparse *sparse = cv->problem->domains->sparse_x;
    const bool large = sparse && total_rows(cv->problem) * sparse->columns > MOST_CELLS;
    for (dadl_candidate *e = f->candidates + 1; large && e < f->candidates + f->count; e++) {
        if (!e->model->method->fit_sparse) {
            e->skipped = "would write out the zeros of these sparse rows; name it in " DADL_OPTION(
                "methods");
        }
    }
}

static const char *name_of(const dadl_ranked *c)
{
    return c ? c->candidate->model->method->name : NULL;
}

static const dadl_standing *standing_of(dadl_context *cx, const dadl_comparison_plan *f,
                                        const dadl_criterion *criterion, const dadl_ranked *c)
{
    const dadl_candidate *e = c->candidate;
    const char *reason = e->late ? "the time ran out; raise " DADL_OPTION("budget") : e->skipped;
    reason = reason ? dadl_spell(reason, DADL_NEW(cx, char, DADL_MESSAGE_SIZE)) : NULL;
    dadl_standing *s = DADL_NEW(cx, dadl_standing, 1);
    *s = (dadl_standing){name_of(c),
                         f->settings[e - f->candidates],
                         dadl_traits_of(e->model->method),
                         reason,
                         c->metrics[DADL_ACCURACY].mean,
                         c->metrics[DADL_ACCURACY].low,
                         c->metrics[DADL_ACCURACY].high,
                         c->metrics[DADL_BALANCED_ACCURACY].mean,
                         c->gain.mean,
                         c->gain.low,
                         c->gain.high,
                         c->gain.p,
                         c->agreement,
                         dadl_figure_of(cx, criterion, criterion->metric, c->score),
                         dadl_figures_of(cx, criterion, c->metrics)};
    return s;
}

static dadl_comparison *report_of(dadl_context *cx, const dadl_comparison_plan *f,
                                  const dadl_folds *cv, const dadl_ranking *r,
                                  const char *const *classes)
{
    const dadl_standing **standings = DADL_NEW(cx, const dadl_standing *, f->count + 1);
    dadl_comparison *c = DADL_NEW(cx, dadl_comparison, 1);
    *c = (dadl_comparison){.recommended = r->recommended->model->method->name,
                           .expected = r->expected.mean,
                           .expected_low = r->expected.low,
                           .expected_high = r->expected.high,
                           .baseline = name_of(r->baseline),
                           .rows = cv->rows,
                           .folds = cv->folds,
                           .by_class = cv->by_class,
                           .commonest = isnan(r->commonest_share) ? NULL : classes[r->commonest],
                           .commonest_share = r->commonest_share,
                           .adapter = name_of(r->adapter),
                           .control = name_of(r->control),
                           .adapting_p = r->adapting_chance,
                           .standings = standings,
                           .across_sources = cv->scheme == DADL_SOURCE_FOLDS,
                           .positive = cv->criterion.decision.has_positive
                                           ? classes[cv->criterion.decision.positive]
                                           : NULL};
    for (size_t m = 0; m < r->count; m++) {
        *standings++ = standing_of(cx, f, &cv->criterion, &r->ranked[m]);
    }
    for (const dadl_candidate *e = f->candidates; e < f->candidates + f->count; e++) {
        if (!e->answers) {
            const dadl_ranked unranked = dadl_unmeasured(e);
            *standings++ = standing_of(cx, f, &cv->criterion, &unranked);
            c->late |= e->late;
        }
    }
    return c;
}

dadl_comparison_plan *dadl_plan_comparison(dadl_context *cx, bool regression, const char *methods,
                                           const char *settings, size_t rows, double seconds)
{
    if (!(seconds >= 0)) {
        dadl_fail(cx, "the budget must be a positive number of seconds");
    }
    dadl_comparison_plan *plan = DADL_NEW(cx, dadl_comparison_plan, 1);
    *plan = candidates_of(cx, regression, methods);
    plan->named = methods != NULL;
    plan->rows = rows ? rows : USUAL_ROWS;
    plan->seconds = seconds > 0 ? seconds : USUAL_SECONDS;
    plan->deadline = dadl_clock() + (1 - RESERVE) * plan->seconds;
    size_t count = 0;
    const char **each = dadl_split(cx, settings ? settings : "", ' ', &count);
    for (size_t i = 0; i < count; i++) {
        if (*each[i]) {
            apply(cx, plan, each[i]);
        }
    }
    return plan;
}

const dadl_comparison *dadl_comparison_of(dadl_context *cx, const dadl_inputs *inputs,
                                          dadl_comparison_plan *plan, uint64_t seed)
{
    dadl_require_one_target(cx, inputs);
    const dadl_problem *whole = &inputs->data.problem;
    const dadl_problem problem = dadl_thinned(cx, dadl_rng(cx, seed), whole, plan->rows);
    const dadl_folds cv = dadl_plan_folds(cx, &problem, inputs->criterion, seed);
    if (!plan->named) {
        spare(plan, &cv);
    }
    dadl_cross_validate(cx, &cv, plan->candidates, plan->count, plan->deadline);
    const dadl_ranking ranking =
        dadl_rank(cx, &cv, plan->candidates, plan->count,
                  turn_of(plan->candidates->model->method) ? NULL : plan->candidates);
    dadl_comparison *c =
        report_of(cx, plan, &cv, &ranking, dadl_own_vocabulary(cx, inputs->data.classes).names);
    c->thinned = total_rows(&problem) < total_rows(whole);
    if (c->thinned) {
        dadl_note(cx, "sample", NULL,
                  "for speed, the methods saw %zu of the %zu rows; " DADL_OPTION(
                      "rows") ", now %zu, raises that",
                  total_rows(&problem), total_rows(whole), plan->rows);
    }
    if (c->late) {
        dadl_warn(cx, "budget", NULL,
                  "the budget of %g s was too short for some methods, so another run may advise "
                  "otherwise; raise " DADL_OPTION("budget"),
                  plan->seconds);
    }
    return c;
}
