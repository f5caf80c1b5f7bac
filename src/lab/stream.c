/* A trial on a stream.  A method meets the batches in their order, and each time answers the
 * batch's unlabelled rows.  It has these ways to follow them:
 *
 *     frozen          the fit to the source, as it is
 *     update          that fit, moved to each batch in turn by `dadl update`
 *     refit           a new fit for each batch, with the source
 *     self-training   a new fit for each batch, to its labels and the last fit's answers alone
 *
 * The result has `accuracy_by_round`, its mean as `accuracy`, and as `atoms` what the method shows
 * of those after each update, with the batch's number in front. */
#include "lab/trial.h"

#include "core/text.h"
#include "pipeline/update.h"

#include <math.h>
#include <string.h>
#include <xxhash.h>

/* A fit to one domain's rows, for a target of another's, or of none. */
static dadl_fitted fit(dadl_context *cx, const dadl_recipe *recipe, const dadl_trial *trial,
                       dadl_domain source, const dadl_domain *target)
{
    const gsl_matrix *none = dadl_rows(cx, source.x, 0, 0);
    const dadl_domain domains[] = {source, target ? *target : (dadl_domain){none, source.y, none}};
    const dadl_table kinds[] = {trial->kinds ? *trial->kinds : (dadl_table){0},
                                trial->kinds ? *trial->kinds : (dadl_table){0}};
    const dadl_trial pair = {{domains, 1, trial->problem.classes},
                             .kinds = trial->kinds ? kinds : NULL};
    const dadl_inputs inputs = dadl_trial_inputs(cx, &pair);
    return dadl_fit_inputs(cx, &inputs, recipe);
}

static dadl_routed route(dadl_context *cx, const dadl_fitted *fitted, const dadl_table *table)
{
    return dadl_route(cx, fitted, &(dadl_options){0}, table, fitted->sources);
}

static size_t *classify(dadl_context *cx, const dadl_fitted *fitted, const dadl_table *table)
{
    const dadl_routed routed = route(cx, fitted, table);
    return dadl_answer(cx, &routed).classes;
}

static dadl_fitted followed(dadl_context *cx, const dadl_recipe *recipe, const dadl_trial *trial,
                            const dadl_fitted *last, size_t number, const dadl_table *table)
{
    const dadl_domain *batch = &trial->problem.domains[number];
    if (strcmp(trial->follow, "update") == 0) {
        const dadl_routed routed = route(cx, last, table);
        return dadl_update_fitted(cx, &routed, recipe->seed, false);
    }
    if (strcmp(trial->follow, "refit") == 0) {
        return fit(cx, recipe, trial, *trial->problem.domains, batch);
    }
    if (strcmp(trial->follow, "self-training") == 0) {
        size_t *y = classify(cx, last, table);
        memcpy(y, batch->y, batch->x->size1 * sizeof *y);
        return fit(cx, recipe, trial, (dadl_domain){table->x, y, dadl_rows(cx, table->x, 0, 0)},
                   NULL);
    }
    return *last;
}

dadl_fitted dadl_run_stream(dadl_context *cx, const dadl_recipe *recipe, const dadl_trial *trial,
                            dadl_bundle *result)
{
    const dadl_problem *stream = &trial->problem;
    if (dadl_is_regression(stream->classes)) {
        dadl_fail(cx, "a stream needs classes; give the data set a `label`");
    }
    const dadl_fitted first = fit(cx, recipe, trial, *stream->domains, NULL);
    dadl_fitted fitted = first;
    gsl_matrix *accuracies = dadl_zeros(cx, stream->sources + 1, 1);
    unsigned long long digest = 0;
    for (size_t d = 1; d <= stream->sources; d++) {
        const dadl_table table = dadl_trial_table(cx, trial, d);
        fitted = followed(cx, recipe, trial, &fitted, d, &table);
        const size_t *answers = classify(cx, &fitted, &table) + stream->domains[d].x->size1;
        const size_t rows = stream->domains[d].unlabelled->size1;
        double scored = 0;
        for (size_t i = 0; i < rows; i++) {
            scored += trial->truths[d][i] < stream->classes;
            accuracies->data[d] += trial->truths[d][i] == answers[i];
        }
        accuracies->data[d] *= 100 / scored;
        digest = XXH3_64bits_withSeed(answers, rows * sizeof *answers, digest);
        const dadl_entry *atoms = dadl_find(fitted.adapted->model->details, "atoms");
        if (atoms && fitted.history) {
            gsl_matrix *number = dadl_zeros(cx, atoms->matrix->size1, 1);
            gsl_matrix_set_all(number, (double)d);
            dadl_append(cx, result, "atoms", dadl_beside(cx, number, atoms->matrix));
        }
    }
    dadl_put_number(cx, result, "accuracy", dadl_sum(accuracies) / (double)stream->sources);
    accuracies->data[0] = NAN; /* round 0 is the source */
    dadl_put(cx, result, "accuracy_by_round", accuracies);
    dadl_put_text(cx, result, "predictions", dadl_format(cx, "%016llx", digest));
    dadl_put_text(cx, result, "unlabelled", strcmp(trial->follow, "frozen") == 0 ? "no" : "yes");
    return first;
}
