/* The calls that give a model a later batch. */
#include "pipeline/update.h"
#include "api/frame.h"
#include "core/text.h"

typedef struct {
    dadl_frame *frame;
    const dadl_drift **drift;
} request;

/* With one target, every row is of that, whatever its file or its domain is called. */
static dadl_routed routed_batch(dadl_context *cx, const dadl_classifier *classifier,
                                dadl_frame *frame)
{
    const dadl_fitted *fitted = dadl_model_of(cx, classifier);
    dadl_classifier told = *classifier;
    if (fitted->targets == 1 && !told.options.as) {
        const char *name = fitted->names ? fitted->names[fitted->sources] : "";
        told.options.as = *name ? name : dadl_format(cx, "%zu", fitted->sources + 1);
    }
    const dadl_routed routed = dadl_route_frame(cx, &told, frame, fitted->sources);
    if (routed.count == 0) {
        dadl_fail(cx, "%s: has no rows; give a batch of some", frame->name);
    }
    return routed;
}

static uint64_t seed_of(dadl_context *cx, const dadl_classifier *classifier)
{
    return dadl_recipe_of(cx, &(dadl_options){.seed = classifier->options.seed}).seed;
}

static void update(dadl_context *cx, dadl_classifier *classifier, void *argument)
{
    dadl_bundle *file = dadl_bundle_new(cx);
    const dadl_mark mark = dadl_enter(cx);
    const dadl_routed routed = routed_batch(cx, classifier, argument);
    dadl_fitted fitted = dadl_update_fitted(cx, &routed, seed_of(cx, classifier), true);
    dadl_archive_fitted(&(dadl_archive){cx, file, .reading = false}, &fitted);
    const unsigned withheld = routed.table.withheld;
    dadl_leave(cx, mark);
    dadl_adopt(cx, classifier, file);
    classifier->withheld |= withheld;
}

dadl_status dadl_update(dadl_classifier *classifier, dadl_frame *frame)
{
    return dadl_perform(classifier, update, frame);
}

static void diagnose_drift(dadl_context *cx, dadl_classifier *classifier, void *argument)
{
    const request *r = argument;
    dadl_require_argument(cx, r->drift, "drift");
    const dadl_routed routed = routed_batch(cx, classifier, r->frame);
    *r->drift = dadl_drift_of(cx, &routed, seed_of(cx, classifier));
}

dadl_status dadl_diagnose_drift(dadl_classifier *classifier, dadl_frame *frame,
                                const dadl_drift **drift)
{
    return dadl_perform(classifier, diagnose_drift, &(request){frame, drift});
}
