#include "pipeline/fit.h"

#include "core/labels.h"
#include "core/limits.h"
#include "core/text.h"
#include "model/calibration.h"
#include "pipeline/seen.h"

enum { MOST_NAMED = 8 };

/* ---- Outliers ---- */

/* Rows that were picked out of a file by their domain are known by their lines alone. */
static const char *row_name(dadl_context *cx, const dadl_table *table, size_t i, size_t number)
{
    if (!table->lines) {
        return dadl_format(cx, "row %zu", number);
    }
    return table->domains ? dadl_format(cx, "line %zu", table->lines[i])
                          : dadl_format(cx, "row %zu (line %zu)", number, table->lines[i]);
}

void dadl_name_outliers(dadl_context *cx, const dadl_table *table, const bool *flags, size_t passed,
                        const size_t *places, const char *fate)
{
    const char *names[MOST_NAMED];
    size_t count = 0;
    for (size_t i = 0; i < dadl_table_rows(table); i++) {
        if (flags[i] && count++ < MOST_NAMED) {
            names[count - 1] = row_name(cx, table, i, passed + (places ? places[i] : i) + 1);
        }
    }
    if (count > 0) {
        dadl_warn(
            cx, "outliers", table->path,
            "%s%s %s far beyond the other rows, and %s; if a value such as -9999 marks a gap, name "
            "it with " DADL_OPTION(
                "missing") ", and if the values are real, fit with " DADL_OPTION_AS("set",
                                                                                    "wild=keep"),
            dadl_join(cx, names, DADL_MIN(count, MOST_NAMED)),
            count > MOST_NAMED ? dadl_format(cx, " and %zu more", count - MOST_NAMED) : "",
            count == 1 ? "lies" : "lie", fate);
    }
}

static void name_rows_left_out(dadl_context *cx, const dadl_model *model, const dadl_dataset *data)
{
    for (size_t d = 0; d <= model->sources; d++) {
        const dadl_mark mark = dadl_enter(cx);
        const dadl_table *table = &data->tables[d];
        dadl_name_outliers(cx, table,
                           dadl_outliers(cx, &model->outliers, dadl_table_rowset(cx, table)), 0,
                           NULL, "took no part in fitting");
        dadl_leave(cx, mark);
    }
}

/* ---- Fitting ---- */

/* With no target, a method that cannot do without one is given the last source for it. */
static dadl_problem suited(dadl_context *cx, const dadl_method *method, dadl_problem problem)
{
    if (dadl_row_count(dadl_target(&problem)) == 0 &&
        method->needs & (DADL_NEEDS_TARGET_LABELS | DADL_NEEDS_PAIRS | DADL_IGNORES_SOURCES)) {
        dadl_domain *domains = dadl_own_domains(cx, &problem);
        domains[problem.sources] = domains[problem.sources - 1];
    }
    return problem;
}

/* The largest estimated shares, each with its interval. */
static void tell_shares(dadl_context *cx, const dadl_vocabulary *classes, const gsl_matrix *shares)
{
    enum { MOST = 6 };
    const size_t *order = dadl_argsort(cx, shares->data, classes->count);
    if (classes->count > MOST &&
        DADL_AT(shares, 2, order[0]) - DADL_AT(shares, 1, order[0]) > DADL_WIDEST_SHARE) {
        dadl_note(cx, "shares", NULL,
                  "the rows cannot show which classes are commonest in the target");
        return;
    }
    const char *parts[MOST];
    const size_t count = DADL_MIN(classes->count, MOST);
    for (size_t k = 0; k < count; k++) {
        const size_t c = order[k];
        const double low = DADL_AT(shares, 1, c);
        const double high = DADL_AT(shares, 2, c);
        const char *range = dadl_format(cx, "%.0f to %.0f", 100 * low, 100 * high);
        parts[k] = high - low > DADL_WIDEST_SHARE
                       ? dadl_format(cx, "'%s' %s %%", classes->names[c], range)
                       : dadl_format(cx, "'%s' %.0f %% (%s)", classes->names[c],
                                     100 * shares->data[c], range);
    }
    dadl_note(cx, "shares", NULL, "the target's %s seem to be %s",
              count < classes->count ? "commonest classes" : "classes",
              dadl_join(cx, parts, count));
}

static dadl_adapted adapt(dadl_context *cx, const dadl_dataset *data, const dadl_recipe *recipe,
                          const dadl_criterion *criterion)
{
    dadl_adapted adapted = {dadl_model_like(cx, recipe->model)};
    dadl_model *model = adapted.model;
    const dadl_problem problem = suited(cx, model->method, data->problem);
    dadl_search(cx, model, &problem, recipe->axes, recipe->axis_count, *criterion, recipe->scorer,
                recipe->seed);
    dadl_train(cx, model, &problem, recipe->seed);
    if (model->share_estimate && !problem.shares) {
        tell_shares(cx, &data->classes, model->share_estimate);
    }
    if (recipe->calibrate) {
        dadl_calibrate(cx, model, &problem, recipe->seed);
    }
    if (criterion->decision.balanced ||
        (recipe->summarise && !dadl_is_regression(problem.classes))) {
        dadl_fit_priors(cx, model, &problem, recipe->seed);
    }
    if (recipe->summarise) {
        adapted.novelty = dadl_fit_novelty(cx, &data->problem, recipe->seed);
        adapted.source_profile = dadl_profile_of_sources(cx, &data->problem, recipe->seed);
        adapted.profile = dadl_profile_of_target(cx, &data->problem, recipe->seed);
        adapted.digests = dadl_digests_of(cx, &data->tables[problem.sources]);
    }
    if (recipe->summarise && model->holds_rows) {
        dadl_note(cx, "privacy", NULL,
                  "%s needs training rows to predict, so they can be read from this model; guard "
                  "it as you do the data",
                  model->method->name);
    }
    return adapted;
}

dadl_fitted dadl_fit_inputs(dadl_context *cx, const dadl_inputs *inputs, const dadl_recipe *recipe)
{
    const size_t sources = inputs->data.problem.sources;
    const size_t targets = inputs->data.problem.more_targets + 1;
    const dadl_fitted fitted = {sources,
                                targets,
                                inputs->names,
                                inputs->reading,
                                inputs->encoder,
                                inputs->data.classes,
                                DADL_NEW(cx, dadl_adapted, targets),
                                dadl_log_new(cx),
                                inputs->criterion.decision};
    for (size_t t = 0; t < targets; t++) {
        const dadl_dataset data = dadl_dataset_for(cx, &inputs->data, t);
        dadl_log *said = dadl_log_new(cx);
        dadl_log *outer = dadl_listen(cx, said);
        fitted.adapted[t] = adapt(cx, &data, recipe, &inputs->criterion);
        dadl_listen(cx, outer);
        for (size_t k = 0; k < said->count; k++) {
            dadl_message m = *said->messages[k];
            m.place = targets > 1 ? inputs->names[sources + t] : m.place;
            dadl_log_add(cx, fitted.messages, &m);
        }
        if (outer) {
            name_rows_left_out(cx, fitted.adapted[t].model, &data);
        }
    }
    return fitted;
}

void dadl_repeat_messages(dadl_context *cx, const dadl_fitted *fitted)
{
    for (size_t k = 0; k < fitted->messages->count; k++) {
        dadl_message m = *fitted->messages->messages[k];
        m.text = m.level == DADL_NOTE ? dadl_format(cx, "%s: %s", m.code, m.text) : m.text;
        dadl_say(cx, &m);
    }
}
