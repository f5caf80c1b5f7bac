#include "pipeline/correct.h"

#include "core/text.h"
#include "core/wording.h"
#include "data/names.h"
#include "diagnose/draw.h"
#include "diagnose/shift.h"
#include "features/decoder.h"
#include "features/encoder_column.h"
#include "features/preprocess.h"
#include "features/sketch.h"
#include "methods/registry.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>
#include <string.h>

enum {
    /* Labelled rows of a domain, and as many others, that a map is learned from.  They give a mean
     * to 0.015 standard deviations. */
    SAMPLE = 5000,
    PLOTTED = 300, /* rows of each side */
};

/* ---- Fitting ---- */

/* A table whose one column is each row's domain, as text. */
static dadl_table domain_column(dadl_context *cx, const dadl_table *table)
{
    dadl_table column = {dadl_zeros(cx, dadl_table_rows(table), 1)};
    if (table->domains) {
        dadl_set_texts(cx, &column, 0, table->domains);
    }
    return column;
}

/* A number for each domain's unlabelled rows, and the next for its labelled ones. */
static size_t stratum(const dadl_table *table, const dadl_table *domains, size_t i)
{
    const double domain = domains->x->data[i];
    return 2 * (isnan(domain) ? 0 : (size_t)domain + 1) + dadl_is_labelled(table, i);
}

static size_t *strata_sizes(dadl_context *cx, const dadl_table *table, const dadl_table *domains)
{
    size_t *sizes = DADL_NEW(cx, size_t, 2 * (domains->levels ? domains->levels->count : 1) + 2);
    for (size_t i = 0; i < dadl_table_rows(table); i++) {
        sizes[stratum(table, domains, i)]++;
    }
    return sizes;
}

/* Every paired row, and about SAMPLE of each stratum. */
static dadl_table sample_of(dadl_context *cx, gsl_rng *rng, const dadl_table *table)
{
    const dadl_table domains = domain_column(cx, table);
    const size_t *sizes = strata_sizes(cx, table, &domains);
    size_t *rows = DADL_NEW(cx, size_t, dadl_table_rows(table));
    size_t count = 0;
    for (size_t i = 0; i < dadl_table_rows(table); i++) {
        rows[count] = i;
        count += gsl_rng_uniform(rng) * (double)sizes[stratum(table, &domains, i)] < SAMPLE ||
                 (table->pairs && table->pairs[i] && *table->pairs[i]);
    }
    if (count == dadl_table_rows(table)) {
        return dadl_dense_table(cx, table);
    }
    dadl_note(cx, "sample", table->path, "the map is learned from %zu of its %zu rows", count,
              dadl_table_rows(table));
    const dadl_table sample = dadl_table_pick_rows(cx, table, rows, count);
    return dadl_dense_table(cx, &sample);
}

/* The option "to" that names every domain but the reference: the one that is asked for, or else the
 * one with most labels, and then most rows. */
static const char *all_but_reference(dadl_context *cx, const dadl_table *table, const char *asked)
{
    const dadl_table domains = domain_column(cx, table);
    const dadl_texts names = domains.levels ? *domains.levels : (dadl_texts){0};
    if (names.count < 2) {
        dadl_fail(cx, "%s: has fewer than two domains; check " DADL_OPTION("domain"), table->path);
    }
    const size_t *sizes = strata_sizes(cx, table, &domains) + 2;
    size_t best = 0;
    for (size_t d = 1; d < names.count; d++) {
        const size_t tie = sizes[2 * d + 1] == sizes[2 * best + 1];
        best = sizes[2 * d + 1 - tie] > sizes[2 * best + 1 - tie] ? d : best;
    }
    char plain[DADL_NUMBER_SIZE];
    if (asked) {
        best = dadl_lookup(cx, "domain in " DADL_OPTION("reference"),
                           dadl_plain_label(asked, plain), names.texts, names.count);
    } else {
        dadl_note(
            cx, "reference", NULL,
            "every domain is corrected to '%.80s'; " DADL_OPTION("reference") " names another",
            names.texts[best]);
    }
    const char *to = NULL;
    for (size_t d = 0; d < names.count; d++) {
        if (d != best) {
            to = to ? dadl_format(cx, "%s\n%s", to, names.texts[d]) : names.texts[d];
        }
    }
    return to;
}

/* Responses become the classes low, middle and high, cut where the first table's thirds are. */
static void label_by_thirds(dadl_context *cx, dadl_table *tables, size_t count, const char *marks)
{
    double cuts[2] = {0};
    for (dadl_table *t = tables; t < tables + count; t++) {
        dadl_unlabel(cx, t, marks);
        const double *values = dadl_values_of(cx, t);
        double *known = DADL_NEW(cx, double, dadl_table_rows(t) + 1);
        size_t n = 0;
        for (size_t i = 0; t == tables && i < dadl_table_rows(t); i++) {
            known[n] = values[i];
            n += isnan(values[i]) == 0;
        }
        gsl_sort(known, 1, n);
        for (size_t k = 0; n > 0 && k < 2; k++) {
            cuts[k] = known[(k + 1) * (n - 1) / 3];
        }
        t->values = NULL;
        t->labels = DADL_NEW(cx, const char *, dadl_table_rows(t));
        for (size_t i = 0; i < dadl_table_rows(t); i++) {
            const size_t third = (size_t)(values[i] > cuts[0]) + (values[i] > cuts[1]);
            t->labels[i] = isnan(values[i]) ? "" : (const char *[]){"low", "middle", "high"}[third];
        }
    }
}

/* The sources' unlabelled rows are labelled by their quadrant of the two principal axes, within
 * which a method can then place atoms. */
static void label_by_quadrant(dadl_context *cx, dadl_table *tables, size_t sources)
{
    static const char *const NAMES[] = {"quadrant 1", "quadrant 2", "quadrant 3", "quadrant 4"};
    const gsl_matrix **parts = DADL_NEW(cx, const gsl_matrix *, sources);
    for (size_t d = 0; d < sources; d++) {
        if (tables[d].x->size2 != tables->x->size2) {
            dadl_fail(cx, "%s: has other features than the first source", tables[d].path);
        }
        parts[d] = tables[d].x;
    }
    gsl_matrix *x = dadl_stack_all(cx, parts, sources);
    const gsl_matrix *rows = dadl_narrowed(cx, dadl_dense_rowset(x));
    const double *point = dadl_flat_map(cx, rows, dadl_rows(cx, rows, 0, 0), true)->data;
    for (dadl_table *t = tables; t < tables + sources; t++) {
        const char **labels = DADL_NEW(cx, const char *, t->x->size1);
        for (size_t i = 0; i < t->x->size1; i++, point += 2) {
            labels[i] =
                dadl_is_labelled(t, i) ? t->labels[i] : NAMES[2 * (point[0] > 0) + (point[1] > 0)];
        }
        t->labels = labels;
    }
}

bool dadl_corrects_by_regression(const dadl_options *options)
{
    return options->response &&
           (!options->method || strcmp(options->method, DADL_DEFAULT_METHOD) == 0);
}

dadl_inputs dadl_prepare_correction(dadl_context *cx, dadl_given given, const dadl_options *options)
{
    const size_t count = given.sources + given.targets;
    dadl_options own = *options;
    if (own.reference && (own.to || !own.domain)) {
        dadl_fail(cx, DADL_OPTION("reference") " goes with " DADL_OPTION(
                          "domain") ", in place of " DADL_OPTION("to"));
    }
    if (own.domain && !own.to) {
        own.to = all_but_reference(cx, given.tables, own.reference);
    }
    gsl_rng *rng = dadl_rng(cx, 1);
    for (size_t d = 0; d < count; d++) {
        given.tables[d] = sample_of(cx, rng, &given.tables[d]);
    }
    if (dadl_corrects_by_regression(&own)) {
        return dadl_prepare_inputs(cx, given, &own);
    }
    if (own.response) {
        label_by_thirds(cx, given.tables, count, own.unlabelled);
        own.response = NULL;
    }
    given.stand_in = label_by_quadrant;
    return dadl_prepare_inputs(cx, given, &own);
}

/* What labels would have decided. */
static void assume(dadl_context *cx, dadl_problem *problem, dadl_model *model)
{
    bool anchored = problem->shares != NULL;
    for (size_t t = 0; t <= problem->more_targets; t++) {
        anchored |= dadl_target(problem)[t].x->size1 > 0;
    }
    if (!anchored && model->method->needs & DADL_USES_SHARES) {
        problem->shares = dadl_labelled_shares(cx, problem, 0, problem->sources);
    }
    if (!anchored && !problem->standards) {
        dadl_note(cx, "unlabelled", NULL,
                  "the source has no classes, so every domain is taken to hold the same mix of "
                  "samples, and a real change of mix is erased; to keep one, give the source's "
                  "classes with " DADL_OPTION("label"));
    }
    const gsl_matrix *x = problem->domains->x;
    if (dadl_is(cx, model, "histograms", "auto") && dadl_is(cx, model, "preprocess", "auto")) {
        dadl_set(cx, model, "histograms", "false");
        if (x->size2 > DADL_VARIABLE_COLUMNS && !problem->categories && dadl_are_histograms(x)) {
            dadl_set(cx, model, "preprocess", "cp10k,log,variable");
            dadl_note(cx, "preprocess", NULL,
                      "the rows are taken for counts of genes; setting preprocess overrules this");
        }
    }
}

dadl_fitted dadl_fit_for_correction(dadl_context *cx, dadl_inputs *inputs,
                                    const dadl_recipe *recipe)
{
    dadl_problem *problem = &inputs->data.problem;
    const dadl_method *method = recipe->model->method;
    if (!method->correct && !method->transfer && !problem->standards) {
        dadl_fail(cx,
                  "%s maps no rows to the source's; choose a method that does, such as bridge or "
                  "combat, or use " DADL_OPTION("pairs"),
                  method->name);
    }
    for (size_t d = 1; d <= problem->sources + problem->more_targets; d++) {
        if (dadl_width(problem, d) != dadl_width(problem, 0)) {
            dadl_fail(cx,
                      "%s: has other features than the source, so it cannot be corrected to "
                      "them; use dadl embed",
                      inputs->data.tables[d].path);
        }
    }
    problem->reversible = true;
    if (inputs->stood_in) {
        assume(cx, problem, recipe->model);
    }
    const dadl_fitted fitted = dadl_fit_inputs(cx, inputs, recipe);
    if (fitted.adapted->model->variable && !problem->standards) {
        dadl_note(cx, "variable", NULL, "the map is that of the %s",
                  dadl_counted(cx, DADL_VARIABLE_COLUMNS, "most variable column"));
    }
    return fitted;
}

/* ---- Correcting ---- */

static void correct_batch(dadl_context *cx, const dadl_routed *routed, const dadl_batch *batch,
                          gsl_matrix *cells, int *corrected)
{
    const dadl_model *model = batch->adapted->model;
    const gsl_matrix *x = dadl_dense_table(cx, &batch->rows).x;
    const bool *outliers = dadl_outliers(cx, &model->outliers, dadl_dense_rowset(x));
    dadl_name_outliers(cx, &batch->rows, outliers, routed->passed, batch->places,
                       "got no correction");
    const gsl_matrix *y =
        dadl_correct_rows(cx, model, batch->within, dadl_flagged_rows(cx, x, outliers, false));
    if (!dadl_is_finite(y)) {
        dadl_fail(cx, "%s: a corrected value is not finite; bring the features to a moderate scale",
                  routed->table.path);
    }
    const size_t *features =
        dadl_numeric_features(cx, routed->fitted->encoder, batch->domain, &routed->table);
    for (size_t j = 0; j < cells->size2; j++) {
        if (features[j] != DADL_NOWHERE && !corrected[j] && routed->table.levels) {
            const double *numbers = dadl_numbers_of(cx, &routed->table, j, "correct it");
            dadl_assign(cx, dadl_columns(cx, cells, j, 1),
                        dadl_matrix_of(cx, cells->size1, 1, numbers));
        }
        corrected[j] |= features[j] != DADL_NOWHERE;
    }
    for (size_t i = 0, at = 0; i < x->size1; at += !outliers[i++]) {
        double *row = dadl_row(cells, batch->places[i]);
        for (size_t j = 0; j < cells->size2 && !outliers[i]; j++) {
            if (features[j] != DADL_NOWHERE && row[j] == DADL_AT(x, i, features[j])) {
                row[j] = DADL_AT(y, at, features[j]);
            }
        }
    }
}

dadl_corrected *dadl_corrected_table(dadl_context *cx, const dadl_routed *routed)
{
    const dadl_table *table = &routed->table;
    gsl_matrix *cells = dadl_copy(cx, dadl_dense_table(cx, table).x);
    int *corrected = DADL_NEW(cx, int, cells->size2);
    size_t *positions = DADL_NEW(cx, size_t, cells->size2);
    for (size_t j = 0; j < cells->size2; j++) {
        positions[j] = table->positions ? table->positions[j] : j;
        if (table->levels && table->levels[j].count > 0) {
            gsl_matrix_set_all(dadl_columns(cx, cells, j, 1), NAN);
        }
    }
    const dadl_mark mark = dadl_enter(cx);
    for (size_t b = 0; b < routed->count; b++, dadl_leave(cx, mark)) {
        correct_batch(cx, routed, &routed->batches[b], cells, corrected);
    }
    dadl_corrected *result = DADL_NEW(cx, dadl_corrected, 1);
    *result = (dadl_corrected){cells->size1,   cells->size2, cells->data,
                               table->columns, positions,    corrected};
    return result;
}

/* ---- Before and after ---- */

static const dadl_point *points_of(dadl_context *cx, const dadl_model *model,
                                   const gsl_matrix *source, const gsl_matrix *targets)
{
    const gsl_matrix *both = dadl_prepare(cx, model, 0, dadl_stack(cx, source, targets));
    both = dadl_narrowed(cx, dadl_dense_rowset(both));
    const gsl_matrix *map = dadl_flat_map(cx, both, dadl_rows(cx, both, 0, 0), true);
    dadl_point *points = DADL_NEW(cx, dadl_point, map->size1);
    for (size_t i = 0; i < map->size1; i++) {
        points[i] = (dadl_point){DADL_AT(map, i, 0), DADL_AT(map, i, 1), i >= source->size1};
    }
    return points;
}

/* Some rows of a domain, without outliers. */
static const gsl_matrix *drawn_for_plot(dadl_context *cx, gsl_rng *rng, const dadl_model *model,
                                        const dadl_domain *domain, size_t count)
{
    const gsl_matrix *x = dadl_draw_rows(cx, rng, domain, count).dense;
    return dadl_flagged_rows(cx, x, dadl_outliers(cx, &model->outliers, dadl_dense_rowset(x)),
                             false);
}

dadl_overlap *dadl_overlap_of(dadl_context *cx, const dadl_inputs *inputs,
                              const dadl_fitted *fitted)
{
    gsl_rng *rng = dadl_rng(cx, 1);
    const dadl_domain *domains = inputs->data.problem.domains;
    const dadl_model *first = fitted->adapted->model;
    const gsl_matrix *source = drawn_for_plot(cx, rng, first, domains, PLOTTED);
    const gsl_matrix **given = DADL_NEW(cx, const gsl_matrix *, fitted->targets);
    const gsl_matrix **corrected = DADL_NEW(cx, const gsl_matrix *, fitted->targets);
    for (size_t t = 0; t < fitted->targets; t++) {
        const dadl_model *model = fitted->adapted[t].model;
        given[t] = drawn_for_plot(cx, rng, model, &domains[fitted->sources + t],
                                  PLOTTED / fitted->targets + 1);
        corrected[t] = dadl_correct_rows(cx, model, fitted->sources, given[t]);
    }
    const gsl_matrix *targets = dadl_stack_all(cx, given, fitted->targets);
    dadl_overlap *overlap = DADL_NEW(cx, dadl_overlap, 1);
    *overlap = (dadl_overlap){source->size1 + targets->size1, points_of(cx, first, source, targets),
                              points_of(cx, first, dadl_correct_rows(cx, first, 0, source),
                                        dadl_stack_all(cx, corrected, fitted->targets))};
    return overlap;
}
