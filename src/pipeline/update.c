#include "pipeline/update.h"

#include "core/labels.h"
#include "core/text.h"
#include "core/wording.h"
#include "data/groups.h"
#include "diagnose/draw.h"
#include "features/sketch.h"
#include "model/calibration.h"
#include "pipeline/responses.h"
#include "pipeline/seen.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

enum {
    MEASURED_ROWS = 1000, /* of a batch, which give a share to within three points */
    SUMMARISED_ROWS = 40, /* with fewer, the summaries of the batch before are the better ones */
    REMEMBERED = 20,      /* updates, so that the model does not grow */
};

/* The columns of a history. */
enum { NUMBER, ROWS, LABELLED, DISTANCE, CHANGED, HISTORY_COLUMNS };

/* Shares of the answers that an update would change.  Below the first it is not worth making.  Past
 * the second the batch is no small step from the last, and nothing but labels can check the move.
 */
static const double SLIGHT = 0.05;
static const double LEAP = 1.0 / 3;

/* Fewer changed answers than this may be chance. */
static const double FEW_ANSWERS = 10;

/* A share of novel rows that suggests a new class, or a long step. */
static const double NOTABLE = 0.1;

static const char *obstacle(dadl_context *cx, const dadl_model *model)
{
    if (!model->method->update) {
        return dadl_format(cx, "a model of %s cannot be updated; fit one by the default method",
                           model->method->name);
    }
    return model->updatable ? NULL
                            : "the model has no atoms to move: it is of an earlier release, or no "
                              "source with the target's features has five rows of a class; fit it "
                              "again, and update that";
}

/* The model's classes and the batch's. */
static dadl_vocabulary all_classes(dadl_context *cx, const dadl_routed *routed)
{
    const dadl_vocabulary old = routed->fitted->classes;
    if (dadl_is_regression(old.count)) {
        return old;
    }
    const dadl_table tables[] = {{dadl_zeros(cx, old.count, 0), .labels = (const char **)old.names},
                                 routed->table};
    const dadl_vocabulary all = dadl_vocabulary_of(cx, tables, DADL_COUNT(tables));
    for (size_t c = 0; c < all.count; c++) {
        if (dadl_class_of(&old, all.names[c]) == old.count) {
            dadl_warn(cx, "classes", routed->table.path,
                      "the label '%.80s' is new, and becomes a class; if it is misspelt, correct "
                      "it and update the old model again",
                      all.names[c]);
        }
    }
    return all;
}

/* The rows of a target, which may be none. */
static dadl_table rows_of(dadl_context *cx, const dadl_routed *routed, const dadl_adapted *adapted)
{
    const size_t sources = routed->fitted->sources;
    dadl_table rows = {dadl_zeros(cx, 0, adapted->model->widths[sources])};
    for (const dadl_batch *b = routed->batches; b < routed->batches + routed->count; b++) {
        if (b->domain < sources) {
            dadl_fail(cx,
                      "%s: has rows of a source, and a model follows only its targets; say which "
                      "target they are of with " DADL_OPTION("as"),
                      routed->table.path);
        }
        rows = b->adapted == adapted ? b->rows : rows;
    }
    if (dadl_is_regression(adapted->model->classes)) {
        dadl_take_later_responses(cx, &rows, adapted->model);
    }
    return rows;
}

static gsl_matrix *probabilities(dadl_context *cx, const dadl_model *model, dadl_rowset x)
{
    gsl_matrix *scores = dadl_score_rows(cx, model, model->sources, x);
    return dadl_is_regression(model->classes) ? scores : dadl_calibrated(cx, model, scores);
}

/* For some rows in random order.  Half stand for the target.  The other half stand for the known
 * classes, but for the quarter of them that the model is least sure of. */
static void summarise_batch(dadl_context *cx, dadl_adapted *adapted, dadl_rowset x,
                            const gsl_matrix *p, uint64_t seed)
{
    const size_t half = p->size1 / 2;
    const gsl_matrix *rows = dadl_narrowed(cx, x);
    const gsl_matrix *none = dadl_rows(cx, rows, 0, 0);
    const size_t *best = dadl_best(cx, p);
    double *confidences = DADL_NEW(cx, double, half);
    for (size_t i = 0; i < half && !dadl_is_regression(p->size2); i++) {
        confidences[i] = DADL_AT(p, i, best[i]);
    }
    dadl_domain domains[] = {{none, best, none}, {none, best, rows}};
    const dadl_problem problem = {domains, 1, p->size2};
    adapted->profile = dadl_profile_of_target(cx, &problem, seed);
    domains[0] = dadl_pick_labelled(cx, &(dadl_domain){rows, best, none},
                                    dadl_argsort(cx, confidences, half), half - half / 4);
    domains[1].unlabelled = dadl_rows(cx, rows, half, half);
    adapted->novelty = dadl_fit_novelty(cx, &problem, seed);
}

/* The columns that moved beyond chance.  A dead one has a single value, where it had many. */
static const dadl_drifted_column *const *drifted_columns(dadl_context *cx, const dadl_table *rows,
                                                         const dadl_profile *profile,
                                                         const gsl_matrix *x, dadl_profile_gap gap)
{
    const size_t count = gap.count == dadl_table_width(rows) ? gap.count : 0;
    const dadl_drifted_column **list = DADL_NEW(cx, const dadl_drifted_column *, count + 1);
    dadl_drifted_column *each = DADL_NEW(cx, dadl_drifted_column, count);
    const size_t *order = dadl_argsort(cx, gap.distances, count);
    for (size_t k = 0; k < count && gap.distances[order[k]] > gap.chance; k++) {
        const size_t j = order[k];
        const gsl_matrix *edges = profile->columns.edges;
        size_t steps = 0;
        for (size_t e = 1; e < edges->size1; e++) {
            steps += DADL_AT(edges, e, j) > DADL_AT(edges, e - 1, j);
        }
        const double *column = x->data + j;
        const bool dead = 2 * steps >= edges->size1 && gsl_stats_min(column, x->tda, x->size1) ==
                                                           gsl_stats_max(column, x->tda, x->size1);
        each[k] =
            (dadl_drifted_column){rows->columns ? rows->columns[j] : dadl_format(cx, "%zu", j + 1),
                                  gap.distances[j], dead};
        list[k] = &each[k];
    }
    return list;
}

/* Their names, or NULL if there are none. */
static const char *dead_ones(dadl_context *cx, const dadl_drifted_column *const *moved)
{
    size_t count = 0;
    while (moved[count]) {
        count++;
    }
    const char **names = DADL_NEW(cx, const char *, count + 1);
    size_t dead = 0;
    for (size_t k = 0; k < count; k++) {
        names[dead] = moved[k]->name;
        dead += moved[k]->dead != 0;
    }
    return dead > 0 ? dadl_listed(cx, names, dead) : NULL;
}

/* Moves one target's model, and adds what it did to a line of the history. */
static void follow(dadl_context *cx, dadl_adapted *adapted, const dadl_table *rows,
                   const dadl_vocabulary *classes, const size_t *places, uint64_t seed,
                   double *line)
{
    const dadl_model *old = adapted->model;
    dadl_domain batch = dadl_domain_of(cx, rows, classes);
    batch.groups = dadl_is_regression(classes->count) ? dadl_find_groups(cx, rows, 1) : NULL;
    adapted->model = dadl_updated(cx, old, &batch, places, classes->count, seed);
    const size_t count = dadl_row_count(&batch);
    if (count == 0 || !line) {
        return;
    }
    dadl_name_outliers(cx, rows,
                       dadl_outliers(cx, &adapted->model->outliers, dadl_table_rowset(cx, rows)), 0,
                       NULL, "took no part in the update");
    const dadl_rowset x = dadl_draw_rows(cx, dadl_rng(cx, seed), &batch, MEASURED_ROWS);
    const gsl_matrix *p = probabilities(cx, adapted->model, x);
    const size_t *before = dadl_best(cx, probabilities(cx, old, x));
    const size_t *after = dadl_best(cx, p);
    for (size_t i = 0; i < p->size1; i++) {
        line[CHANGED] += (places[before[i]] != after[i]) * (double)count / (double)p->size1;
    }
    line[ROWS] += (double)count;
    line[LABELLED] += (double)batch.x->size1;
    const gsl_matrix *narrow = dadl_narrowed(cx, x);
    const dadl_profile_gap gap = dadl_gap_from_profile(cx, &adapted->profile, narrow);
    line[DISTANCE] = fmax(line[DISTANCE], gap.furthest);
    const char *dead = dead_ones(cx, drifted_columns(cx, rows, &adapted->profile, narrow, gap));
    if (dead) {
        dadl_warn(cx, "dead", rows->path,
                  "every row has one value or none in %s, and the update took that as it is; "
                  "repair the sensor or the file",
                  dead);
    }
    if (batch.x->size1 > 0) {
        adapted->digests = dadl_digests_of(cx, rows);
    }
    if (count >= SUMMARISED_ROWS) {
        adapted->model->priors = old->priors ? dadl_mean_row(cx, p) : NULL;
        summarise_batch(cx, adapted, x, p, seed);
    }
}

static const gsl_matrix *with_line(dadl_context *cx, const gsl_matrix *history, gsl_matrix *line)
{
    history = history ? history : dadl_rows(cx, line, 0, 0);
    const size_t kept = DADL_MIN(history->size1, REMEMBERED - 1);
    line->data[NUMBER] = kept ? DADL_AT(history, history->size1 - 1, NUMBER) + 1 : 1;
    line->data[CHANGED] /= fmax(line->data[ROWS], 1);
    return dadl_stack(cx, dadl_rows(cx, history, history->size1 - kept, kept), line);
}

dadl_fitted dadl_update_fitted(dadl_context *cx, const dadl_routed *routed, uint64_t seed,
                               bool summarise)
{
    const dadl_fitted *old = routed->fitted;
    for (size_t t = 0; t < old->targets; t++) {
        if (obstacle(cx, old->adapted[t].model)) {
            dadl_fail(cx, "%s", obstacle(cx, old->adapted[t].model));
        }
    }
    dadl_fitted fitted = *old;
    fitted.classes = all_classes(cx, routed);
    size_t *places = DADL_NEW(cx, size_t, old->classes.count);
    for (size_t c = 0; c < old->classes.count; c++) {
        places[c] = dadl_class_of(&fitted.classes, old->classes.names[c]);
    }
    fitted.decision.positive = places[old->decision.positive];
    fitted.messages = dadl_log_new(cx);

    fitted.adapted = DADL_NEW(cx, dadl_adapted, old->targets);
    gsl_matrix *line = dadl_zeros(cx, 1, HISTORY_COLUMNS);
    for (size_t t = 0; t < old->targets; t++) {
        const dadl_table rows = rows_of(cx, routed, &old->adapted[t]);
        for (size_t k = 0; k < old->messages->count; k++) { /* the others were about earlier rows */
            const dadl_message *m = old->messages->messages[k];
            if (strcmp(m->code, "privacy") == 0 ||
                (dadl_table_rows(&rows) == 0 && old->names &&
                 strcmp(m->place, old->names[old->sources + t]) == 0)) {
                dadl_log_add(cx, fitted.messages, m);
            }
        }
        fitted.adapted[t] = old->adapted[t];
        follow(cx, &fitted.adapted[t], &rows, &fitted.classes, places, seed,
               summarise ? line->data : NULL);
    }
    fitted.history = with_line(cx, old->history, line);
    if (line->data[CHANGED] > LEAP && line->data[LABELLED] == 0) {
        dadl_warn(cx, "leap", routed->table.path,
                  "the update changed %.0f %% of the answers, and no labels confirm that; keep the "
                  "old model, label 20 rows drawn at random, and evaluate both on them",
                  100 * line->data[CHANGED]);
    }
    return fitted;
}

const dadl_update_info *const *dadl_updates_of(dadl_context *cx, const dadl_fitted *fitted)
{
    const size_t count = fitted->history ? fitted->history->size1 : 0;
    const dadl_update_info **list = DADL_NEW(cx, const dadl_update_info *, count + 1);
    dadl_update_info *each = DADL_NEW(cx, dadl_update_info, count);
    for (size_t k = 0; k < count; k++) {
        dadl_require_shape(cx, fitted->history, count, HISTORY_COLUMNS);
        const double *line = dadl_row(fitted->history, k);
        for (size_t j = 0; j < HISTORY_COLUMNS; j++) {
            if (!(line[j] >= 0 && line[j] < 0x1p53)) {
                dadl_fail(cx, "the model's history is damaged; fit it again");
            }
        }
        each[k] = (dadl_update_info){
            (size_t)line[NUMBER], (size_t)line[ROWS], (size_t)line[LABELLED], line[DISTANCE],
            dadl_is_regression(fitted->classes.count) ? (double)NAN : line[CHANGED]};
        list[k] = &each[k];
    }
    return list;
}

/* ---- Whether to update ---- */

static double novel_share(dadl_context *cx, const dadl_adapted *adapted, const gsl_matrix *x)
{
    if (!adapted->novelty.known) {
        return NAN;
    }
    const double *novelty = dadl_novelty_of(cx, &adapted->novelty, x);
    double novel = 0;
    for (size_t i = 0; i < x->size1; i++) {
        novel += novelty[i] > DADL_NOVEL;
    }
    return novel / (double)x->size1;
}

const dadl_drift *dadl_drift_of(dadl_context *cx, const dadl_routed *routed, uint64_t seed)
{
    const dadl_batch *batch = routed->batches;
    if (routed->count != 1 || batch->domain < routed->fitted->sources) {
        dadl_fail(cx, "%s: its rows are not all of one target; pick some with " DADL_OPTION("to"),
                  routed->table.path);
    }
    const dadl_adapted *adapted = batch->adapted;
    if (!adapted->profile.scale) {
        dadl_fail(cx, "the model keeps no summary of its rows to judge drift by, as it is of an "
                      "earlier release or had too few rows; fit it again");
    }
    const dadl_table rows = rows_of(cx, routed, adapted);
    const dadl_vocabulary classes = all_classes(cx, routed);
    const dadl_domain all = dadl_domain_of(cx, &rows, &classes);
    const gsl_matrix *x =
        dadl_narrowed(cx, dadl_draw_rows(cx, dadl_rng(cx, seed), &all, MEASURED_ROWS));
    const dadl_profile_gap gap = dadl_gap_from_profile(cx, &adapted->profile, x);
    dadl_drift *d = DADL_NEW(cx, dadl_drift, 1);
    *d = (dadl_drift){.rows = dadl_row_count(&all),
                      .labelled = all.x->size1,
                      .drifted = gap.drifted,
                      .distance = gap.furthest,
                      .chance = gap.chance,
                      .changed = NAN,
                      .novel_share = novel_share(cx, adapted, x),
                      .moved = drifted_columns(cx, &batch->rows, &adapted->profile, x, gap),
                      .updatable = !obstacle(cx, adapted->model)};
    if (d->updatable) {
        dadl_log *log = dadl_listen(cx, NULL);
        const dadl_fitted tried = dadl_update_fitted(cx, routed, seed, true);
        dadl_listen(cx, log);
        d->changed = dadl_updates_of(cx, &tried)[tried.history->size1 - 1]->changed;
    }
    const bool checked = d->updatable && d->labelled >= DADL_MAX(classes.count, 5);
    const bool sure = d->changed <= LEAP && !(d->novel_share > NOTABLE);
    const bool worthwhile =
        d->changed >= SLIGHT && (checked || d->changed * (double)d->rows >= FEW_ANSWERS);
    d->action = dead_ones(cx, d->moved)      ? "repair"
                : !d->drifted && !worthwhile ? "keep"
                : !sure && !checked          ? "label"
                                             : "update";
    return d;
}
