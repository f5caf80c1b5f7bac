/* Leave-one-domain-out validation.  A fold is what a user would do at a new site:
 *
 *     other domains + this one without its labels -> inputs -> fit -> this one's rows -> metrics
 *
 * It starts from the table, since even the encoder reads labels.  Those to be scored are gone from
 * what it is given, and so are the rows of their groups in other domains, but for the features of
 * paired samples. */
#include "core/labels.h"
#include "core/progress.h"
#include "core/text.h"
#include "core/wording.h"
#include "eval/folds.h"
#include "methods/registry.h"
#include "pipeline/advice.h"
#include "pipeline/responses.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* Each is a fit of every method. */
enum { MOST_DOMAINS = 1000 };

#define DIGITS "0123456789"

/* What a row is to a fold. */
typedef enum { UNUSED, SHOWN, UNLABELLED, SCORED } part;

typedef struct {
    dadl_table table;
    dadl_options options; /* of a fit to separate tables */
    dadl_vocabulary classes;
    dadl_criterion criterion;
    dadl_validation_plan plan;
    uint64_t seed;
    dadl_texts names;        /* of the domains, */
    size_t *order;           /* their order, */
    const size_t *domain_of; /* and each row's; past their count if it has none */
    const size_t *groups;    /* of data/groups.h */
    dadl_log *heard; /* of the inputs: the messages of each code from the first fold that had any */
} study;

/* One method on one domain. */
typedef struct {
    size_t rows, labels;
    dadl_interval metrics[DADL_METRICS];
    dadl_curves curves;
    char excuse[DADL_MESSAGE_SIZE]; /* why it has no figures, or "" */
    bool failed;                    /* whether that is the method's doing */
} result;

typedef struct {
    dadl_recipe recipe;
    bool adapted;
    result *results;      /* for each domain, in their order */
    const char **classes; /* for each row */
    double *values;
} entrant;

/* ---- The domains ---- */

/* Whether two names differ in their digits alone, and those are one number or a date from its year
 * down: "week9" and "week10", "2020-01" and "2019-12". */
static bool count_alike(const char *a, const char *b)
{
    const size_t leading = strspn(a, DIGITS);
    size_t numbers = 0;
    while (*a && *b && (*a == *b || (strchr(DIGITS, *a) && strchr(DIGITS, *b)))) {
        const size_t digits = strspn(a, DIGITS);
        numbers += digits > 0;
        a += DADL_MAX(digits, 1);
        b += digits ? strspn(b, DIGITS) : 1;
    }
    return !*a && !*b && (numbers == 1 || leading == 4);
}

/* Numbers by value, numbered names and dates by their numbers, and others as they appear. */
static size_t *order_of(dadl_context *cx, dadl_texts names, bool sorted)
{
    double *values = DADL_NEW(cx, double, names.count);
    bool numeric = sorted;
    bool numbered = sorted;
    for (size_t d = 0; d < names.count; d++) {
        numeric &= dadl_parse_number(names.texts[d], &values[d]);
        numbered &= count_alike(names.texts[d], *names.texts);
    }
    for (size_t d = 0; d < names.count; d++) {
        values[d] = numeric ? -values[d] : 0;
        for (size_t e = 0; !numeric && numbered && e < names.count; e++) {
            values[d] += strverscmp(names.texts[d], names.texts[e]) < 0;
        }
    }
    return dadl_argsort(cx, values, names.count);
}

static void find_domains(dadl_context *cx, study *s)
{
    const dadl_table *table = &s->table;
    const size_t rows = dadl_table_rows(table);
    if (!table->domains) {
        dadl_fail(cx, "%s: has no column of domains; name it with " DADL_OPTION("domain"),
                  table->path);
    }
    s->domain_of = dadl_numbered_texts(cx, table->domains, rows, &s->names);
    if (s->names.count < 2 || s->names.count > MOST_DOMAINS) {
        dadl_fail(cx,
                  "%s: has %s, and leaving one out takes from 2 to %d; name another column "
                  "with " DADL_OPTION("domain"),
                  table->path, dadl_counted(cx, s->names.count, "domain"), MOST_DOMAINS);
    }
    s->order = order_of(cx, s->names, s->plan.ordered);
    const char **names = DADL_NEW(cx, const char *, s->names.count);
    for (size_t k = 0; k < s->names.count; k++) {
        names[k] = s->names.texts[s->order[k]];
    }
    if (s->plan.ordered) {
        dadl_note(cx, "order", NULL, "each domain is fitted on those before it, in the order %s",
                  dadl_listed(cx, names, s->names.count));
    }
    size_t homeless = 0;
    for (size_t i = 0; i < rows; i++) {
        homeless += s->domain_of[i] >= s->names.count;
    }
    if (homeless) {
        dadl_note(cx, "no-domain", table->path, "left out %s without a domain",
                  dadl_counted(cx, homeless, "row"));
    }
}

/* The positive class is settled once, so that no fold guesses another. */
static void find_classes(dadl_context *cx, study *s)
{
    const dadl_table *table = &s->table;
    if (s->options.response) {
        s->classes = (dadl_vocabulary){dadl_take_responses(cx, &s->table, 1, 0, &s->options), 1};
    } else {
        s->classes = dadl_own_vocabulary(cx, dadl_vocabulary_of(cx, table, 1));
    }
    if (s->classes.count < 2 && !s->options.response) {
        dadl_fail(cx, "%s: has labels of fewer than two classes; check " DADL_OPTION("label"),
                  table->path);
    }
    double *sizes = DADL_NEW(cx, double, s->classes.count);
    for (size_t i = 0; !s->options.response && i < dadl_table_rows(table); i++) {
        if (dadl_is_labelled(table, i)) {
            sizes[dadl_class_of(&s->classes, table->labels[i])]++;
        }
    }
    s->criterion = dadl_criterion_of(cx, &s->options, &s->classes, sizes, NULL);
    if (s->criterion.decision.has_positive) {
        s->options.positive = s->classes.names[s->criterion.decision.positive];
    }
    if (!s->options.metric && !s->options.response) {
        s->criterion.metric = s->options.positive ? DADL_AUC : DADL_BALANCED_ACCURACY;
    }
}

/* ---- A fold ---- */

static size_t group_of(const study *s, size_t row)
{
    return s->groups ? s->groups[row] : row;
}

/* Whole groups are drawn until there are enough labels, with no look at their classes. */
static part *parts_for(dadl_context *cx, const study *s, size_t turn, result *counts)
{
    const size_t rows = dadl_table_rows(&s->table);
    const size_t target = s->order[turn];
    size_t *sizes = DADL_NEW(cx, size_t, rows);
    for (size_t i = 0; i < rows; i++) {
        sizes[group_of(s, i)] += s->domain_of[i] == target && dadl_is_labelled(&s->table, i);
    }
    bool *scored = DADL_NEW(cx, bool, rows);
    const size_t *groups = dadl_permutation(cx, dadl_rng(cx, s->seed), rows);
    for (const size_t *g = groups; g < groups + rows; g++) {
        scored[*g] = sizes[*g] > 0 && counts->labels >= s->plan.labels;
        *(scored[*g] ? &counts->rows : &counts->labels) += sizes[*g];
    }
    bool *known = DADL_NEW(cx, bool, rows + 1);
    for (size_t k = 0; k < (s->plan.ordered ? turn + 1 : s->names.count); k++) {
        known[s->order[k]] = true;
    }
    part *parts = DADL_NEW(cx, part, rows);
    for (size_t i = 0; i < rows; i++) {
        const bool labelled = dadl_is_labelled(&s->table, i);
        if (scored[group_of(s, i)] && labelled) {
            const bool paired =
                s->table.pairs && s->table.pairs[i] && *s->table.pairs[i] && known[s->domain_of[i]];
            parts[i] = s->domain_of[i] == target ? SCORED : paired ? UNLABELLED : UNUSED;
        } else if (known[s->domain_of[i]]) {
            parts[i] = labelled ? SHOWN : UNLABELLED;
        }
    }
    return parts;
}

typedef struct {
    const study *s;
    const part *parts;
    size_t turn;
    entrant *e;
    dadl_recipe recipe;
    dadl_log *said;
    dadl_model *searched; /* gets the values that the search chose */
} fold;

/* The rows that play one of some parts, given as bits, in a domain or for SIZE_MAX in any. */
static size_t *rows_of(dadl_context *cx, const fold *f, size_t domain, unsigned parts,
                       size_t *count)
{
    const size_t rows = dadl_table_rows(&f->s->table);
    const dadl_mark mark = dadl_enter(cx);
    size_t *found = DADL_NEW(cx, size_t, rows);
    *count = 0;
    for (size_t i = 0; i < rows; i++) {
        found[*count] = i;
        *count += (domain == SIZE_MAX || f->s->domain_of[i] == domain) && parts >> f->parts[i] & 1U;
    }
    return dadl_keep(cx, mark, memcpy(DADL_NEW(cx, size_t, *count), found, *count * sizeof *found));
}

/* A domain as a fit may see it.  Without adapting, all labelled rows are one source. */
static dadl_table visible(dadl_context *cx, const fold *f, size_t domain, size_t *labelled)
{
    size_t count = 0;
    const size_t *rows =
        rows_of(cx, f, domain, domain == SIZE_MAX ? 1U << SHOWN : ~(1U << UNUSED), &count);
    dadl_table table = dadl_table_pick_rows(cx, &f->s->table, rows, count);
    const char **labels = DADL_NEW(cx, const char *, count);
    double *values = DADL_NEW(cx, double, count);
    for (size_t k = 0; k < count; k++) {
        const bool shown = f->parts[rows[k]] == SHOWN;
        labels[k] = shown && table.labels ? table.labels[k] : "";
        values[k] = shown && table.values ? table.values[k] : NAN;
        *labelled += shown;
    }
    table.labels = labels;
    table.values = table.values ? values : NULL;
    table.domains = NULL;
    table.path = domain == SIZE_MAX
                     ? table.path
                     : dadl_format(cx, "%s (%.80s)", table.path, f->s->names.texts[domain]);
    return table;
}

static dadl_inputs inputs_for(dadl_context *cx, const fold *f)
{
    const study *s = f->s;
    dadl_given given = {DADL_NEW(cx, dadl_table, s->names.count), 0, f->e->adapted, &s->classes,
                        s->plan.chosen_columns};
    for (size_t k = 0; k < (f->e->adapted ? s->names.count : 1); k++) {
        size_t labelled = 0;
        if (!f->e->adapted || k != f->turn) {
            given.tables[given.sources] =
                visible(cx, f, f->e->adapted ? s->order[k] : SIZE_MAX, &labelled);
        }
        given.sources += labelled > 0;
    }
    if (given.sources == 0) {
        dadl_fail(cx,
                  "no other domain has labelled rows to learn from, but those of its own groups");
    }
    if (f->e->adapted) {
        given.tables[given.sources] = visible(cx, f, s->order[f->turn], &(size_t){0});
    }
    dadl_options options = s->options;
    options.shares =
        f->recipe.model->method->needs & DADL_USES_SHARES && f->e->adapted ? options.shares : NULL;
    dadl_listen(cx, f->said);
    const dadl_inputs inputs = dadl_prepare_inputs(cx, given, &options);
    dadl_listen(cx, NULL);
    return inputs;
}

static void run_fold(dadl_context *cx, void *argument)
{
    const fold *f = argument;
    const study *s = f->s;
    const dadl_inputs inputs = inputs_for(cx, f);
    const dadl_fitted fitted = dadl_fit_inputs(cx, &inputs, &f->recipe);
    for (const dadl_axis *a = f->recipe.axes; a < f->recipe.axes + f->recipe.axis_count; a++) {
        dadl_set(cx, f->searched, a->name, dadl_setting(cx, fitted.adapted->model, a->name));
    }
    size_t count = 0;
    const size_t *rows = rows_of(cx, f, SIZE_MAX, 1U << SCORED, &count);
    dadl_table test = dadl_table_pick_rows(cx, &s->table, rows, count);
    test.domains = NULL;
    const dadl_routed routed = dadl_route(cx, &fitted, &s->options, &test, fitted.sources);
    const dadl_outcomes o = dadl_outcomes_of(cx, &routed, &(dadl_vocabulary){0});
    result *r = &f->e->results[f->turn];
    memcpy(r->metrics, dadl_measure_with_intervals(cx, &o), sizeof r->metrics);
    r->curves = o.values ? r->curves : dadl_curves_of(cx, &o);
    const dadl_decision *d = &s->criterion.decision;
    for (size_t k = 0; k < count; k++) {
        f->e->classes[rows[k]] = o.values ? NULL : s->classes.names[o.predicted[k]];
        f->e->values[rows[k]] =
            o.values ? o.estimates[k]
                     : DADL_AT(o.probabilities, k, d->has_positive ? d->positive : o.predicted[k]);
    }
}

/* Every fold says much the same of its inputs. */
static void pass_on(dadl_context *cx, const study *s, const dadl_log *said, const char *domain)
{
    const size_t earlier = s->heard->count;
    for (size_t k = 0; k < said->count; k++) {
        dadl_message m = *said->messages[k];
        bool news = strcmp(m.code, "rows") != 0 && strcmp(m.code, "groups") != 0 &&
                    strcmp(m.code, "copies") != 0;
        for (size_t j = 0; j < earlier; j++) {
            news &= strcmp(s->heard->messages[j]->code, m.code) != 0;
        }
        m.place = !*m.place && strstr(m.text, "target")
                      ? dadl_format(cx, "with '%.80s' as the target", domain)
                      : m.place;
        if (news && dadl_log_add(cx, s->heard, &m)) {
            dadl_say(cx, &m);
        }
    }
}

static const char *label_of(dadl_context *cx, const entrant *e)
{
    return dadl_format(cx, "%s%s", e->recipe.model->method->name, e->adapted ? "" : " unadapted");
}

static void leave_out(dadl_context *cx, const study *s, size_t turn, entrant *entrants,
                      size_t count)
{
    const char *name = s->names.texts[s->order[turn]];
    result blank = {0};
    for (size_t m = 0; m < DADL_METRICS; m++) {
        blank.metrics[m] = (dadl_interval){NAN, NAN, NAN, NAN};
    }
    const part *parts = parts_for(cx, s, turn, &blank);
    if (s->plan.ordered && turn == 0) {
        strcpy(blank.excuse, "no domain comes before it");
    } else if (blank.rows < DADL_LEAST_LABELS) {
        snprintf(blank.excuse, sizeof blank.excuse, "it has %s to score%s, and %d are needed",
                 dadl_counted(cx, blank.rows, "labelled row"),
                 blank.labels ? " after those drawn" : "", DADL_LEAST_LABELS);
        dadl_warn(cx, "unscored", NULL, "'%.80s' is not scored: %s", name, blank.excuse);
    }
    dadl_model *searched = dadl_model_like(cx, entrants->recipe.model);
    const dadl_mark mark = dadl_enter(cx);
    for (size_t m = 0; m < count; m++, dadl_leave(cx, mark)) {
        entrant *e = &entrants[m];
        result *r = &e->results[turn];
        *r = blank;
        if (*blank.excuse) {
            continue;
        }
        dadl_advance(cx, "leaving each domain out", turn * count + m, s->names.count * count);
        fold f = {s, parts, turn, e, e->recipe, m == 0 ? dadl_log_new(cx) : NULL, searched};
        f.recipe.model = e->adapted ? f.recipe.model : searched;
        const char *failure = dadl_attempt(cx, INFINITY, run_fold, &f);
        r->failed = failure;
        snprintf(r->excuse, sizeof r->excuse, "%s", failure ? failure : "");
        if (f.said) {
            pass_on(cx, s, f.said, name);
        }
        if (!failure && isnan(r->metrics[s->options.response ? DADL_R2 : DADL_AUC].mean)) {
            dadl_warn(cx, "one_class", NULL,
                      "the scored rows of '%.80s' have only one %s, so it has no %s; the mean of "
                      "such a figure is over the other domains",
                      name, s->options.response ? "response" : "class",
                      s->options.response ? "R2" : "AUC");
        }
    }
}

/* ---- Over the domains ---- */

/* Of a metric, less that of another entrant if one is given.  The domains are the sample, since the
 * question is about the next one. */
static dadl_interval mean_of(dadl_context *cx, const study *s, const entrant *e,
                             const entrant *less, dadl_metric metric)
{
    double *values = DADL_NEW(cx, double, s->names.count);
    size_t count = 0;
    for (size_t k = 0; k < s->names.count; k++) {
        values[count] =
            e->results[k].metrics[metric].mean - (less ? less->results[k].metrics[metric].mean : 0);
        count += isnan(values[count]) ? 0 : 1;
    }
    if (count < 2) {
        return (dadl_interval){count ? *values : NAN, NAN, NAN, NAN};
    }
    const dadl_interval mean = dadl_paired_interval(values, count, 0);
    return less ? dadl_bounded_gain(metric, mean) : dadl_bounded(metric, mean);
}

static result mean_result(dadl_context *cx, const study *s, const entrant *e)
{
    result mean = {0};
    for (dadl_metric m = 0; m < DADL_METRICS; m++) {
        mean.metrics[m] = mean_of(cx, s, e, NULL, m);
    }
    double curved = 0;
    for (const result *r = e->results; r < e->results + s->names.count; r++) {
        mean.rows += *r->excuse ? 0 : r->rows;
        mean.labels += *r->excuse ? 0 : r->labels;
        curved += !isnan(r->metrics[DADL_AUC].mean);
        for (size_t k = 0; !isnan(r->metrics[DADL_AUC].mean) && k < DADL_ROC_POINTS; k++) {
            mean.curves.recall[k] += (r->curves.recall[k] - mean.curves.recall[k]) / curved;
            if (k < DADL_CALIBRATION_POINTS) {
                mean.curves.stated[k] += (r->curves.stated[k] - mean.curves.stated[k]) / curved;
                mean.curves.observed[k] +=
                    (r->curves.observed[k] - mean.curves.observed[k]) / curved;
            }
        }
    }
    return mean;
}

static const char *spelt(dadl_context *cx, const char *text)
{
    return *text ? dadl_spell(text, DADL_NEW(cx, char, DADL_MESSAGE_SIZE)) : NULL;
}

static const dadl_domain_result *report_result(dadl_context *cx, const study *s, const char *name,
                                               const result *r)
{
    dadl_domain_result *d = DADL_NEW(cx, dadl_domain_result, 1);
    const bool curved = !isnan(r->metrics[DADL_AUC].mean);
    const dadl_metric metric = s->criterion.metric;
    *d = (dadl_domain_result){name,
                              r->rows,
                              r->labels,
                              spelt(cx, r->excuse),
                              dadl_figure_of(cx, &s->criterion, metric, r->metrics[metric]),
                              dadl_figures_of(cx, &s->criterion, r->metrics),
                              curved ? DADL_ROC_POINTS : 0,
                              curved ? DADL_CALIBRATION_POINTS : 0,
                              r->curves.recall,
                              r->curves.stated,
                              r->curves.observed};
    return d;
}

static const dadl_method_result *report_entrant(dadl_context *cx, const study *s, const entrant *e,
                                                const entrant *first)
{
    result *mean = DADL_NEW(cx, result, 1);
    *mean = mean_result(cx, s, e);
    const dadl_domain_result **domains =
        DADL_NEW(cx, const dadl_domain_result *, s->names.count + 1);
    const char **failed = DADL_NEW(cx, const char *, s->names.count);
    size_t failures = 0;
    const char *reason = NULL;
    for (size_t k = 0; k < s->names.count; k++) {
        const result *r = &e->results[k];
        domains[k] = report_result(cx, s, s->names.texts[s->order[k]], r);
        if (r->failed) {
            failed[failures++] = domains[k]->domain;
            reason = reason ? reason : r->excuse;
        }
    }
    if (e == first && mean->rows == 0) {
        dadl_fail(cx, "no domain could be scored: %s",
                  reason ? reason : e->results[s->names.count - 1].excuse);
    }
    if (failures) {
        dadl_warn(cx, "failed", NULL, "%s has no figures for %s: %s", label_of(cx, e),
                  dadl_listed(cx, failed, failures), reason);
    }
    const dadl_metric metric = s->criterion.metric;
    dadl_method_result *m = DADL_NEW(cx, dadl_method_result, 1);
    *m = (dadl_method_result){
        e->recipe.model->method->name,
        e->adapted,
        domains,
        report_result(cx, s, NULL, mean),
        dadl_figure_of(cx, &s->criterion, metric, mean_of(cx, s, first, e, metric)),
        e->classes,
        e->values};
    return m;
}

/* ---- The whole ---- */

/* The method of the options, the same unadapted, and the others. */
static entrant *entrants_of(dadl_context *cx, const study *s, dadl_recipe recipe, size_t *count)
{
    *count = 0;
    const char **others = s->plan.methods ? dadl_split(cx, s->plan.methods, ',', count) : NULL;
    *count += 2;
    recipe.summarise = false;
    recipe.model->scores_only = true;
    entrant *entrants = DADL_NEW(cx, entrant, *count);
    const size_t rows = dadl_table_rows(&s->table);
    for (size_t m = 0; m < *count; m++) {
        if (m >= 2) {
            recipe.model =
                dadl_model_new(cx, dadl_method_for(cx, s->options.response, others[m - 2]));
        }
        entrants[m] = (entrant){recipe, m != 1, DADL_NEW(cx, result, s->names.count),
                                DADL_NEW(cx, const char *, rows), DADL_NEW(cx, double, rows)};
        for (size_t i = 0; i < rows; i++) {
            entrants[m].values[i] = NAN;
        }
        recipe.axis_count = 0;
    }
    return entrants;
}

const dadl_validation *dadl_validation_of(dadl_context *cx, const dadl_table *table,
                                          const dadl_options *options, dadl_validation_plan plan)
{
    if (options->to) {
        dadl_fail(cx, "every domain is the target in turn; leave out " DADL_OPTION("to"));
    }
    const dadl_recipe recipe = dadl_recipe_of(cx, options);
    study s = {*table, dadl_options_over(cx, options, NULL), .plan = plan, .seed = recipe.seed,
               .heard = dadl_log_new(cx)};
    dadl_unlabel(cx, &s.table, options->unlabelled);
    s.options.domain = s.options.as = s.options.unlabelled = NULL;
    find_domains(cx, &s);
    find_classes(cx, &s);
    s.groups = dadl_find_groups(cx, &s.table, 1);
    size_t count = 0;
    entrant *entrants = entrants_of(cx, &s, recipe, &count);
    const dadl_mark mark = dadl_enter(cx);
    for (size_t turn = 0; turn < s.names.count; turn++, dadl_leave(cx, mark)) {
        leave_out(cx, &s, turn, entrants, count);
    }
    const dadl_method_result **methods = DADL_NEW(cx, const dadl_method_result *, count + 1);
    for (size_t m = 0; m < count; m++) {
        methods[m] = report_entrant(cx, &s, &entrants[m], entrants);
    }
    dadl_validation *v = DADL_NEW(cx, dadl_validation, 1);
    *v = (dadl_validation){dadl_table_rows(table), s.options.positive, methods};
    return v;
}
