/* The calls that give a model some rows. */
#include "api/frame.h"
#include "pipeline/advice.h"

#include <string.h>

/* The arguments of whichever function was called. */
typedef struct {
    dadl_frame *frame;
    const dadl_data *data;
    const char **labels;
    size_t *classes;
    double *confidences, *probabilities, *scores, *novelty;
    size_t domain, most;
    const double **coordinates;
    const size_t **rows;
    size_t *count;
    const dadl_evaluation **evaluation;
    bool numeric;
    double *lows, *highs;
} request;

static void deliver(double *to, const gsl_matrix *from)
{
    if (to) {
        memcpy(to, from->data, from->size1 * from->size2 * sizeof *to);
    }
}

static void predict(dadl_context *cx, dadl_classifier *classifier, void *argument)
{
    const request *r = argument;
    const dadl_fitted *fitted = dadl_model_of(cx, classifier);
    if (r->numeric != dadl_is_regression(fitted->classes.count)) {
        dadl_fail(cx, r->numeric ? "the model predicts classes; call dadl_predict_frame()"
                                 : "the model predicts a number; call dadl_predict_values()");
    }
    if (r->data ? r->data->rows == 0 : !dadl_holds_rows(cx, r->frame)) {
        return;
    }
    const dadl_mark mark = dadl_enter(cx);
    dadl_frame *frame = r->data ? dadl_frame_of_data(cx, r->data, "data") : r->frame;
    const dadl_routed routed = dadl_route_frame(cx, classifier, frame, fitted->sources);
    const dadl_answers answers = dadl_answer(cx, &routed);
    for (size_t i = 0; i < answers.scores->size1; i++) {
        if (r->labels) {
            r->labels[i] = fitted->classes.names[answers.classes[i]];
        }
        if (r->classes) {
            r->classes[i] = answers.classes[i];
        }
        if (r->confidences) {
            r->confidences[i] = DADL_AT(answers.probabilities, i, answers.classes[i]);
        }
    }
    deliver(r->probabilities, answers.probabilities);
    deliver(r->scores, answers.scores);
    deliver(r->lows, answers.lows);
    deliver(r->highs, answers.highs);
    dadl_mind_drift(cx, frame, &routed);
    dadl_leave(cx, mark);
}

dadl_status dadl_predict(dadl_classifier *classifier, const dadl_data *data, const char **labels,
                         double *confidences)
{
    static const dadl_data absent = {.rows = 1, .columns = 1}; /* refused for its NULL values */
    const dadl_data rows = data ? (dadl_data){data->values, data->rows, data->columns} : absent;
    return dadl_perform(classifier, predict,
                        &(request){.data = &rows, .labels = labels, .confidences = confidences});
}

dadl_status dadl_predict_frame(dadl_classifier *classifier, dadl_frame *frame, size_t *classes,
                               double *confidences, double *probabilities, double *scores)
{
    return dadl_perform(classifier, predict,
                        &(request){frame, .classes = classes, .confidences = confidences,
                                   .probabilities = probabilities, .scores = scores});
}

dadl_status dadl_predict_values(dadl_classifier *classifier, dadl_frame *frame, double *values,
                                double *lows, double *highs)
{
    return dadl_perform(
        classifier, predict,
        &(request){frame, .scores = values, .numeric = true, .lows = lows, .highs = highs});
}

static void embed(dadl_context *cx, dadl_classifier *classifier, void *argument)
{
    const request *r = argument;
    dadl_require_argument(cx, r->coordinates, "coordinates");
    dadl_require_argument(cx, r->count, "width");
    dadl_model_with(cx, classifier, r->domain);
    *r->coordinates = NULL;
    *r->count = 0;
    if (dadl_holds_rows(cx, r->frame)) {
        const dadl_mark mark = dadl_enter(cx);
        const dadl_routed routed = dadl_route_frame(cx, classifier, r->frame, r->domain);
        const gsl_matrix *z = dadl_keep(cx, mark, dadl_copy(cx, dadl_embed(cx, &routed)));
        *r->coordinates = z->data;
        *r->count = z->size2;
    }
}

dadl_status dadl_embed_frame(dadl_classifier *classifier, dadl_frame *frame, size_t domain,
                             const double **coordinates, size_t *width)
{
    return dadl_perform(
        classifier, embed,
        &(request){frame, .domain = domain, .coordinates = coordinates, .count = width});
}

static void judge_novelty(dadl_context *cx, dadl_classifier *classifier, void *argument)
{
    const request *r = argument;
    const dadl_fitted *fitted = dadl_model_of(cx, classifier);
    if (dadl_holds_rows(cx, r->frame)) {
        dadl_require_argument(cx, r->novelty, "novelty");
        const dadl_mark mark = dadl_enter(cx);
        const dadl_routed routed = dadl_route_frame(cx, classifier, r->frame, fitted->sources);
        memcpy(r->novelty, dadl_judge_novelty(cx, &routed), r->frame->rows * sizeof(double));
        dadl_leave(cx, mark);
    }
}

dadl_status dadl_novelty(dadl_classifier *classifier, dadl_frame *frame, double *novelty)
{
    return dadl_perform(classifier, judge_novelty, &(request){frame, .novelty = novelty});
}

static void evaluate(dadl_context *cx, dadl_classifier *classifier, void *argument)
{
    const request *r = argument;
    dadl_require_argument(cx, r->evaluation, "evaluation");
    const dadl_routed routed =
        dadl_route_frame(cx, classifier, r->frame, dadl_model_of(cx, classifier)->sources);
    const dadl_evaluation *evaluation = dadl_evaluation_of(cx, &routed);
    dadl_mind_drift(cx, r->frame, &routed);
    *r->evaluation = evaluation;
}

dadl_status dadl_evaluate(dadl_classifier *classifier, dadl_frame *frame,
                          const dadl_evaluation **evaluation)
{
    return dadl_perform(classifier, evaluate, &(request){frame, .evaluation = evaluation});
}

static void suggest(dadl_context *cx, dadl_classifier *classifier, void *argument)
{
    const request *r = argument;
    dadl_require_argument(cx, r->rows, "rows");
    dadl_require_argument(cx, r->count, "count");
    const size_t target = dadl_model_of(cx, classifier)->sources;
    dadl_require_frame(cx, r->frame);
    const size_t *picked = NULL;
    dadl_frame telling = *r->frame;
    telling.picked = &picked;
    const dadl_routed routed =
        dadl_route_frame(cx, classifier, telling.reader ? r->frame : &telling, target);
    *r->count = r->most;
    size_t *rows = dadl_suggestions_of(cx, &routed, r->count);
    for (size_t k = 0; picked && k < *r->count; k++) {
        rows[k] = picked[rows[k]];
    }
    *r->rows = rows;
}

dadl_status dadl_suggest_rows(dadl_classifier *classifier, dadl_frame *frame, size_t most,
                              const size_t **rows, size_t *count)
{
    return dadl_perform(classifier, suggest,
                        &(request){frame, .most = most, .rows = rows, .count = count});
}
