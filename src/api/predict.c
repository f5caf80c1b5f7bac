/* Using a model: classes, probabilities, scores, and the shared space. */
#include "api/advice.h"
#include "api/wild.h"
#include "core/labels.h"
#include "features/encoder.h"
#include "model/calibration.h"

#include <string.h>

/* The arguments of whichever function was called. */
typedef struct {
    const dadl_data *data;
    dadl_frame *frame;
    const char **labels;
    size_t *classes;
    double *confidences, *probabilities, *scores;
    size_t domain;
    const double **coordinates;
    size_t *width;
} request;

static void deliver(double *to, const gsl_matrix *from)
{
    if (to) {
        memcpy(to, from->data, from->size1 * from->size2 * sizeof *to);
    }
}

static void answer(dadl_context *cx, dadl_classifier *classifier, const dadl_table *rows,
                   const request *r)
{
    const gsl_matrix *scores =
        dadl_scores_of(cx, classifier, rows, r->frame ? r->frame->passed : 0);
    const gsl_matrix *probabilities = dadl_calibrated(cx, classifier->model, scores);
    const size_t *best = dadl_best(cx, scores);
    for (size_t i = 0; i < scores->size1; i++) {
        if (r->labels) {
            r->labels[i] = classifier->info->classes[best[i]];
        }
        if (r->classes) {
            r->classes[i] = best[i];
        }
        if (r->confidences) {
            r->confidences[i] = DADL_AT(probabilities, i, best[i]);
        }
    }
    deliver(r->probabilities, probabilities);
    deliver(r->scores, scores);
    dadl_mind_drift(cx, classifier, r->frame, rows);
}

static void predict_data(dadl_context *cx, dadl_classifier *classifier, void *argument)
{
    const request *r = argument;
    const dadl_model *model = dadl_model_of(cx, classifier);
    if (r->data && r->data->rows == 0) {
        return;
    }
    const dadl_mark mark = dadl_enter(cx);
    const dadl_table given = {.x = dadl_view_data(cx, r->data, "data"), .path = "data"};
    const dadl_table rows = dadl_encode(cx, model->encoder, dadl_sources(cx, model), &given);
    answer(cx, classifier, &rows, r);
    dadl_leave(cx, mark);
}

dadl_status dadl_predict(dadl_classifier *classifier, const dadl_data *data, const char **labels,
                         double *confidences)
{
    return dadl_perform(classifier, predict_data,
                        &(request){.data = data, .labels = labels, .confidences = confidences});
}

static void predict_frame(dadl_context *cx, dadl_classifier *classifier, void *argument)
{
    const request *r = argument;
    const dadl_model *model = dadl_model_of(cx, classifier);
    if (!dadl_holds_rows(cx, r->frame)) {
        return;
    }
    const dadl_mark mark = dadl_enter(cx);
    const dadl_table rows = dadl_rows_for(cx, classifier, r->frame, dadl_sources(cx, model));
    answer(cx, classifier, &rows, r);
    dadl_leave(cx, mark);
}

dadl_status dadl_predict_frame(dadl_classifier *classifier, dadl_frame *frame, size_t *classes,
                               double *confidences, double *probabilities, double *scores)
{
    return dadl_perform(classifier, predict_frame,
                        &(request){.frame = frame,
                                   .classes = classes,
                                   .confidences = confidences,
                                   .probabilities = probabilities,
                                   .scores = scores});
}

static void embed(dadl_context *cx, dadl_classifier *classifier, void *argument)
{
    const request *r = argument;
    dadl_require_argument(cx, r->coordinates, "coordinates");
    dadl_require_argument(cx, r->width, "width");
    const dadl_model *model = dadl_model_with(cx, classifier, r->domain);
    if (!dadl_holds_rows(cx, r->frame)) {
        *r->coordinates = NULL;
        *r->width = 0;
        return;
    }
    const dadl_mark mark = dadl_enter(cx);
    const dadl_table rows = dadl_rows_for(cx, classifier, r->frame, r->domain);
    const gsl_matrix *z = dadl_embed_rows(cx, model, r->domain, dadl_dense_table(cx, &rows).x);
    z = dadl_keep(cx, mark, dadl_copy(cx, z));
    *r->coordinates = z->data;
    *r->width = z->size2;
}

dadl_status dadl_embed_frame(dadl_classifier *classifier, dadl_frame *frame, size_t domain,
                             const double **coordinates, size_t *width)
{
    return dadl_perform(
        classifier, embed,
        &(request){.frame = frame, .domain = domain, .coordinates = coordinates, .width = width});
}
