/* dadl_compare(): choose the entrants, hold the contest, and hand out its ranking. */
#include "api/advice.h"
#include "api/options.h"
#include "core/text.h"
#include "core/wording.h"
#include "data/sample.h"
#include "eval/ranking.h"
#include "methods/registry.h"

#include <math.h>
#include <string.h>

/* With these, every method has its turn on a table of usual width. */
enum { USUAL_ROWS = 500, USUAL_SECONDS = 60 };

/* Of sparse rows written out: 160 MB, of which a fit makes several copies, on every thread. */
enum { MOST_CELLS = 20000000 };

/* Of the budget, what is kept for a fit to notice that it is late, and for the statistics. */
static const double RESERVE = 0.05;

typedef struct {
    dadl_frame *const *sources;
    size_t source_count;
    dadl_frame *target;
    const char *methods, *settings;
    size_t rows;
    double seconds;
    const dadl_comparison **comparison;
} request;

typedef struct {
    dadl_entrant *entrants;
    const char **settings; /* that each took */
    size_t count;
} field;

/* The default first, then the controls, which a verdict needs most. */
static size_t turn_of(const dadl_method *method)
{
    return strcmp(method->name, DADL_DEFAULT_METHOD) == 0 ? 0 : 2 - (method->role == DADL_CONTROL);
}

static size_t parameter_count(const dadl_method *method)
{
    size_t count = 0;
    while (dadl_parameter_at(method, count)) {
        count++;
    }
    return count;
}

/* Within a turn the simpler come first: they tend to be quick, and should win a tie. */
static bool goes_before(const dadl_method *a, const dadl_method *b)
{
    return turn_of(a) != turn_of(b) ? turn_of(a) < turn_of(b)
                                    : parameter_count(a) < parameter_count(b);
}

static field field_of(dadl_context *cx, const char *list)
{
    size_t asked = 0;
    const char **names = list ? dadl_split(cx, list, ',', &asked) : NULL;
    size_t known = 0;
    while (dadl_method_at(known)) {
        known++;
    }
    field f = {DADL_NEW(cx, dadl_entrant, known), DADL_NEW(cx, const char *, known), 0};
    for (size_t i = 0; i < known; i++) {
        const dadl_method *method = dadl_method_at(i);
        bool wanted = !list;
        for (size_t k = 0; k < asked; k++) {
            wanted |= dadl_method_named(cx, names[k]) == method;
        }
        if (wanted) {
            size_t at = f.count;
            for (; at > 0 && goes_before(method, f.entrants[at - 1].model->method); at--) {
                f.entrants[at] = f.entrants[at - 1];
            }
            f.entrants[at].model = dadl_model_new(cx, method);
            f.settings[f.count++] = "";
        }
    }
    return f;
}

static bool has_parameter(const dadl_method *method, const char *key)
{
    const dadl_parameter *p = NULL;
    for (size_t i = 0; (p = dadl_parameter_at(method, i)) && strcmp(p->name, key) != 0; i++) {
    }
    return p;
}

/* KEY=VALUE, or METHOD.KEY=VALUE. */
static void apply(dadl_context *cx, field *f, const char *setting)
{
    const char *value = NULL;
    const char *key = dadl_split_setting(cx, setting, &value);
    const char *dot = strchr(key, '.');
    const dadl_method *only =
        dot ? dadl_method_named(cx, dadl_format(cx, "%.*s", (int)(dot - key), key)) : NULL;
    key = dot ? dot + 1 : key;
    bool taken = false;
    for (size_t m = 0; m < f->count; m++) {
        dadl_model *model = f->entrants[m].model;
        if (only ? model->method == only : has_parameter(model->method, key)) {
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
        rows += d->x->size1 + d->unlabelled->size1;
    }
    return rows;
}

/* Methods that were not named are left out where they would only use up the budget. */
static void spare(field *f, const dadl_contest *contest)
{
    while (!contest->folds && turn_of(f->entrants[f->count - 1].model->method) == 2) {
        f->count--; /* they cannot be ranked, and are no controls */
    }
    const dadl_sparse *sparse = contest->problem->sparse;
    const bool large = sparse && total_rows(contest->problem) * sparse->columns > MOST_CELLS;
    for (dadl_entrant *e = f->entrants + 1; large && e < f->entrants + f->count; e++) {
        if (!e->model->method->fit_sparse) {
            e->excuse = "would write out the zeros of these sparse rows; name it in --methods";
        }
    }
}

static const char *name_of(const dadl_contender *c)
{
    return c ? c->entrant->model->method->name : NULL;
}

static const dadl_standing *standing_of(dadl_context *cx, const field *f, const dadl_contender *c)
{
    const dadl_entrant *e = c->entrant;
    dadl_standing *s = DADL_NEW(cx, dadl_standing, 1);
    *s = (dadl_standing){name_of(c),
                         f->settings[e - f->entrants],
                         dadl_traits_of(e->model->method),
                         e->late ? "the time ran out; raise --budget" : e->excuse,
                         c->accuracy.mean,
                         c->accuracy.low,
                         c->accuracy.high,
                         c->balanced_accuracy,
                         c->gain.mean,
                         c->gain.low,
                         c->gain.high,
                         c->gain.p,
                         c->agreement};
    return s;
}

static dadl_comparison *comparison_of(dadl_context *cx, const field *f, const dadl_contest *contest,
                                      const dadl_ranking *r, const char *const *classes)
{
    const dadl_standing **standings = DADL_NEW(cx, const dadl_standing *, f->count + 1);
    dadl_comparison *c = DADL_NEW(cx, dadl_comparison, 1);
    *c = (dadl_comparison){.recommended = r->recommended->model->method->name,
                           .expected = r->expected.mean,
                           .expected_low = r->expected.low,
                           .expected_high = r->expected.high,
                           .baseline = name_of(r->baseline),
                           .rows = contest->rows,
                           .folds = contest->folds,
                           .by_class = contest->by_class,
                           .commonest = isnan(r->commonest_share) ? NULL : classes[r->commonest],
                           .commonest_share = r->commonest_share,
                           .adapter = name_of(r->adapter),
                           .control = name_of(r->control),
                           .adapting_p = r->adapting_chance,
                           .standings = standings};
    for (size_t m = 0; m < r->count; m++) {
        *standings++ = standing_of(cx, f, &r->contenders[m]);
    }
    for (const dadl_entrant *e = f->entrants; e < f->entrants + f->count; e++) {
        if (!e->answers) {
            const dadl_contender unranked = dadl_unmeasured(e);
            *standings++ = standing_of(cx, f, &unranked);
            c->late |= e->late;
        }
    }
    return c;
}

static void compare(dadl_context *cx, dadl_classifier *classifier, void *argument)
{
    const request *r = argument;
    dadl_require_argument(cx, r->comparison, "comparison");
    if (!(r->seconds >= 0)) {
        dadl_fail(cx, "the budget must be a positive number of seconds");
    }
    const double seconds = r->seconds > 0 ? r->seconds : USUAL_SECONDS;
    const double deadline = dadl_clock() + (1 - RESERVE) * seconds;
    field f = field_of(cx, r->methods);
    size_t count = 0;
    const char **settings = dadl_split(cx, r->settings ? r->settings : "", ' ', &count);
    for (size_t i = 0; i < count; i++) {
        if (*settings[i]) {
            apply(cx, &f, settings[i]);
        }
    }
    const uint64_t seed = dadl_recipe_of(cx, classifier).seed;
    const dadl_inputs inputs = dadl_gather_both(cx, classifier, r->sources, r->source_count,
                                                r->target, dadl_bundle_new(cx));
    const size_t rows = r->rows ? r->rows : USUAL_ROWS;
    const dadl_problem problem = dadl_thinned(cx, dadl_rng(cx, seed), &inputs.problem, rows);
    const dadl_contest contest = dadl_plan_contest(cx, &problem, seed);
    if (!r->methods) {
        spare(&f, &contest);
    }
    dadl_run_contest(cx, &contest, f.entrants, f.count, deadline);
    const dadl_ranking ranking = dadl_rank(cx, &contest, f.entrants, f.count,
                                           turn_of(f.entrants->model->method) ? NULL : f.entrants);
    dadl_comparison *c = comparison_of(cx, &f, &contest, &ranking, inputs.classes.names);
    c->thinned = total_rows(&problem) < total_rows(&inputs.problem);
    if (c->thinned) {
        dadl_add_note(cx, classifier,
                      dadl_format(cx,
                                  "for speed, the methods saw %zu of the %zu rows; --rows, now "
                                  "%zu, raises that",
                                  total_rows(&problem), total_rows(&inputs.problem), rows));
    }
    if (c->late) {
        dadl_add_warning(cx, classifier,
                         dadl_format(cx,
                                     "the budget of %g s was too short for some methods, so "
                                     "another run may advise otherwise; raise --budget",
                                     seconds));
    }
    *r->comparison = c;
}

dadl_status dadl_compare(dadl_classifier *classifier, dadl_frame *const *sources,
                         size_t source_count, dadl_frame *target, const char *methods,
                         const char *settings, size_t rows, double seconds,
                         const dadl_comparison **comparison)
{
    return dadl_perform(
        classifier, compare,
        &(request){sources, source_count, target, methods, settings, rows, seconds, comparison});
}
