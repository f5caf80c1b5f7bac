/* The calls that correct rows. */
#include "pipeline/correct.h"
#include "api/frame.h"

#include <string.h>

typedef struct {
    dadl_domain_frames frames;
    const dadl_overlap **overlap;
    dadl_frame *frame;
    const dadl_corrected **corrected;
} request;

static const dadl_point *sheltered(dadl_context *cx, dadl_bundle *shelter, const char *name,
                                   const dadl_point *points, size_t count)
{
    const size_t size = count * sizeof *points;
    dadl_put(cx, shelter, name, dadl_zeros(cx, 1, size / sizeof(double) + 1));
    return memcpy(dadl_get(cx, shelter, name)->data, points, size);
}

static void fit(dadl_context *cx, dadl_classifier *classifier, void *argument)
{
    const request *r = argument;
    dadl_bundle *file = dadl_bundle_new(cx);
    dadl_bundle *shelter = dadl_bundle_new(cx);
    dadl_overlap *overlap = DADL_NEW(cx, dadl_overlap, 1);
    const dadl_mark mark = dadl_enter(cx);
    dadl_options options = classifier->options;
    options.response = dadl_corrects_by_regression(&options) ? options.response : NULL;
    const dadl_recipe recipe = dadl_recipe_of(cx, &options);
    dadl_inputs inputs = dadl_inputs_of(cx, &classifier->options, r->frames);
    dadl_fitted fitted = dadl_fit_for_correction(cx, &inputs, &recipe);
    if (r->overlap) {
        const dadl_overlap *o = dadl_overlap_of(cx, &inputs, &fitted);
        *overlap = (dadl_overlap){
            o->point_count, sheltered(cx, shelter, "given", o->given, o->point_count),
            sheltered(cx, shelter, "corrected", o->corrected, o->point_count)};
        *r->overlap = overlap;
    }
    dadl_archive_fitted(&(dadl_archive){cx, file, .reading = false}, &fitted);
    dadl_leave(cx, mark);
    dadl_adopt(cx, classifier, file);
    classifier->withheld = inputs.withheld;
}

dadl_status dadl_fit_correction(dadl_classifier *classifier, dadl_frame *const *sources,
                                size_t source_count, dadl_frame *const *targets,
                                size_t target_count, const dadl_overlap **overlap)
{
    return dadl_perform(classifier, fit,
                        &(request){{sources, source_count, targets, target_count, true}, overlap});
}

/* Gaps and new categories are passed through, so nothing need be said of them. */
static void correct(dadl_context *cx, dadl_classifier *classifier, void *argument)
{
    static const dadl_corrected none = {0};
    const request *r = argument;
    const dadl_fitted *fitted = dadl_model_of(cx, classifier);
    dadl_require_argument(cx, r->corrected, "corrected");
    *r->corrected = &none;
    if (!dadl_holds_rows(cx, r->frame)) {
        return;
    }
    dadl_log *said = dadl_log_new(cx);
    dadl_log *outer = dadl_listen(cx, NULL);
    const dadl_routed routed = dadl_route_frame(cx, classifier, r->frame, fitted->sources);
    dadl_listen(cx, said);
    *r->corrected = dadl_corrected_table(cx, &routed);
    dadl_listen(cx, outer);
    for (size_t k = 0; k < said->count; k++) {
        if (!r->frame->reader || dadl_log_add(cx, &r->frame->told, said->messages[k])) {
            dadl_say(cx, said->messages[k]);
        }
    }
    dadl_mind_drift(cx, r->frame, &routed);
}

dadl_status dadl_correct_frame(dadl_classifier *classifier, dadl_frame *frame,
                               const dadl_corrected **corrected)
{
    return dadl_perform(classifier, correct, &(request){.frame = frame, .corrected = corrected});
}
