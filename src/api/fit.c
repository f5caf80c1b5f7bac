/* The calls that take sources and targets: fitting, comparing and diagnosing. */
#include "api/frame.h"
#include "core/text.h"
#include "pipeline/advice.h"

/* The arguments of whichever function was called. */
typedef struct {
    dadl_domain_frames frames;
    const dadl_data *source_data, *target_data;
    const char *methods, *settings;
    unsigned long seed;
    size_t rows;
    double seconds;
    const dadl_comparison **comparison;
    const dadl_diagnosis **diagnosis;
} request;

/* The model passes through the form of its file, so that a fitted one is just like a loaded one. */
static void fit(dadl_context *cx, dadl_classifier *classifier, void *argument)
{
    const request *r = argument;
    dadl_bundle *file = dadl_bundle_new(cx);
    const dadl_mark mark = dadl_enter(cx);
    const dadl_recipe recipe = dadl_recipe_of(cx, &classifier->options);
    const dadl_inputs inputs = dadl_inputs_of(cx, &classifier->options, r->frames);
    dadl_fitted fitted = dadl_fit_inputs(cx, &inputs, &recipe);
    dadl_archive_fitted(&(dadl_archive){cx, file, .reading = false}, &fitted);
    dadl_leave(cx, mark);
    dadl_adopt(cx, classifier, file);
    classifier->withheld = inputs.withheld;
}

dadl_status dadl_fit_domains(dadl_classifier *classifier, dadl_frame *const *sources,
                             size_t source_count, dadl_frame *const *targets, size_t target_count)
{
    return dadl_perform(classifier, fit,
                        &(request){{sources, source_count, targets, target_count}});
}

dadl_status dadl_fit_frames(dadl_classifier *classifier, dadl_frame *const *sources,
                            size_t source_count, dadl_frame *target)
{
    return dadl_fit_domains(classifier, sources, source_count, &target, target != NULL);
}

/* Plain arrays are lent to frames, and the arguments stand in for the options. */
static void fit_data(dadl_context *cx, dadl_classifier *classifier, void *argument)
{
    const request *r = argument;
    const size_t count = r->source_data ? r->frames.source_count : 0;
    dadl_frame **frames = DADL_NEW(cx, dadl_frame *, count + 1);
    for (size_t d = 0; d < count; d++) {
        frames[d] = dadl_frame_of_data(cx, &r->source_data[d], dadl_format(cx, "sources[%zu]", d));
    }
    frames[count] = count ? dadl_frame_of_data(cx, r->target_data, "target") : NULL;
    dadl_classifier plain = {
        .options = {.method = r->methods, .seed = dadl_format(cx, "%lu", r->seed & UINT32_MAX)}};
    size_t pieces = 0;
    const char **settings = dadl_split(cx, r->settings ? r->settings : "", ' ', &pieces);
    for (size_t i = 0; i < pieces; i++) {
        plain.options =
            *settings[i] ? dadl_with_option(cx, &plain.options, "set", settings[i]) : plain.options;
    }
    fit(cx, &plain, &(request){{frames, count, frames + count, 1}});
    classifier->fitted = plain.fitted;
    classifier->file = plain.file;
    classifier->info = plain.info;
    classifier->withheld = 0;
}

dadl_status dadl_fit(dadl_classifier *classifier, const char *method, const char *settings,
                     const dadl_data *sources, size_t source_count, const dadl_data *target,
                     unsigned long seed)
{
    return dadl_perform(classifier, fit_data,
                        &(request){{NULL, source_count}, sources, target, method, settings, seed});
}

static void compare(dadl_context *cx, dadl_classifier *classifier, void *argument)
{
    const request *r = argument;
    dadl_require_argument(cx, r->comparison, "comparison");
    dadl_comparison_plan *plan = dadl_plan_comparison(cx, classifier->options.response, r->methods,
                                                      r->settings, r->rows, r->seconds);
    const uint64_t seed = dadl_recipe_of(cx, &classifier->options).seed;
    const dadl_inputs inputs = dadl_inputs_of(cx, &classifier->options, r->frames);
    *r->comparison = dadl_comparison_of(cx, &inputs, plan, seed);
}

dadl_status dadl_compare(dadl_classifier *classifier, dadl_frame *const *sources,
                         size_t source_count, dadl_frame *target, const char *methods,
                         const char *settings, size_t rows, double seconds,
                         const dadl_comparison **comparison)
{
    return dadl_perform(classifier, compare,
                        &(request){{sources, source_count, &target, target != NULL},
                                   .methods = methods,
                                   .settings = settings,
                                   .rows = rows,
                                   .seconds = seconds,
                                   .comparison = comparison});
}

static void diagnose(dadl_context *cx, dadl_classifier *classifier, void *argument)
{
    const request *r = argument;
    dadl_require_argument(cx, r->diagnosis, "diagnosis");
    const dadl_recipe recipe = dadl_recipe_of(cx, &classifier->options);
    const dadl_inputs inputs = dadl_inputs_of(cx, &classifier->options, r->frames);
    *r->diagnosis = dadl_diagnosis_of(cx, &inputs, &recipe);
}

dadl_status dadl_diagnose(dadl_classifier *classifier, dadl_frame *const *sources,
                          size_t source_count, dadl_frame *target, const dadl_diagnosis **diagnosis)
{
    return dadl_perform(
        classifier, diagnose,
        &(request){{sources, source_count, &target, target != NULL}, .diagnosis = diagnosis});
}
