/* The calls that ask how a model will do, and why. */
#include "api/frame.h"
#include "pipeline/advice.h"

/* The arguments of whichever function was called. */
typedef struct {
    dadl_frame *frame;
    dadl_validation_plan plan;
    const dadl_validation **validation;
    const dadl_column_effect *const **columns;
    const dadl_linear_model **linear;
} request;

static void validate(dadl_context *cx, dadl_classifier *classifier, void *argument)
{
    request *r = argument;
    dadl_require_argument(cx, r->validation, "validation");
    const dadl_table table =
        dadl_table_of_frame(cx, &classifier->options, r->frame, (dadl_purpose){0});
    r->plan.chosen_columns = !r->frame->read;
    *r->validation = dadl_validation_of(cx, &table, &classifier->options, r->plan);
}

dadl_status dadl_validate(dadl_classifier *classifier, dadl_frame *frame, const char *methods,
                          size_t labels, int ordered, const dadl_validation **validation)
{
    return dadl_perform(classifier, validate,
                        &(request){frame, {methods, labels, ordered}, .validation = validation});
}

static void explain(dadl_context *cx, dadl_classifier *classifier, void *argument)
{
    const request *r = argument;
    dadl_require_argument(cx, r->columns, "columns");
    const dadl_routed routed =
        dadl_route_frame(cx, classifier, r->frame, dadl_model_of(cx, classifier)->sources);
    *r->columns = dadl_explanation_of(cx, &routed);
}

dadl_status dadl_explain(dadl_classifier *classifier, dadl_frame *frame,
                         const dadl_column_effect *const **columns)
{
    return dadl_perform(classifier, explain, &(request){frame, .columns = columns});
}

static void read_coefficients(dadl_context *cx, dadl_classifier *classifier, void *argument)
{
    const request *r = argument;
    dadl_require_argument(cx, r->linear, "linear");
    const dadl_fitted *fitted = dadl_model_of(cx, classifier);
    const size_t domain = dadl_usual_domain(cx, fitted, &classifier->options, "");
    const size_t target = DADL_MAX(domain, fitted->sources) - fitted->sources;
    const gsl_matrix *found = dadl_coefficients_of(cx, fitted->adapted[target].model);
    dadl_linear_model *linear = DADL_NEW(cx, dadl_linear_model, 1);
    *linear =
        (dadl_linear_model){found->size1, found->size2 - 1, found->data,
                            dadl_feature_names(cx, fitted->encoder, fitted->sources + target)};
    *r->linear = linear;
}

dadl_status dadl_coefficients(dadl_classifier *classifier, const dadl_linear_model **linear)
{
    return dadl_perform(classifier, read_coefficients, &(request){.linear = linear});
}
