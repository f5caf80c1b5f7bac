/* From options to how a job decides, and what it judges by. */
#include "core/text.h"
#include "pipeline/options.h"

#include <string.h>
#include <strings.h>

/* Screening tests are most often compared at this one. */
static const double USUAL_SPECIFICITY = 0.9;

static double probability(dadl_context *cx, const char *option, const char *text, double preset)
{
    if (text && !(dadl_parse_number(text, &preset) && preset > 0 && preset < 1)) {
        dadl_fail(cx, DADL_OPTION("%s") " is '%.80s', but must lie between 0 and 1", option, text);
    }
    return preset;
}

static dadl_metric metric_named(dadl_context *cx, const char *name)
{
    const char *names[DADL_METRICS];
    dadl_metric metrics[DADL_METRICS];
    size_t count = 0;
    for (dadl_metric m = 0; m < DADL_METRICS; m++) {
        names[count] = dadl_metrics[m].name;
        metrics[count] = m;
        count += dadl_metrics[m].direction != 0;
    }
    return metrics[dadl_lookup(cx, "metric", name, names, count)];
}

dadl_criterion dadl_parse_criterion(dadl_context *cx, const dadl_options *options)
{
    if (options->threshold && options->balanced) {
        dadl_fail(cx, DADL_OPTION("threshold") " and " DADL_OPTION(
                          "balanced") " each set the decision; give one of them");
    }
    return (dadl_criterion){
        {.threshold = probability(cx, "threshold", options->threshold, 0),
         .balanced = options->balanced != NULL},
        options->metric ? metric_named(cx, options->metric) : DADL_ACCURACY,
        probability(cx, "specificity", options->specificity, USUAL_SPECIFICITY)};
}

/* Of two classes: the higher number, or "yes" or "true"; and else the rarer. */
static size_t usual_positive(const dadl_vocabulary *classes, const double *sizes)
{
    const char *last = classes->names[1];
    const bool marked = dadl_parse_number(last, &(double){0}) || strcasecmp(last, "yes") == 0 ||
                        strcasecmp(last, "true") == 0;
    return marked || !sizes || sizes[1] <= sizes[0];
}

dadl_criterion dadl_criterion_of(dadl_context *cx, const dadl_options *options,
                                 const dadl_vocabulary *classes, const double *sizes,
                                 const dadl_decision *kept)
{
    dadl_criterion c = dadl_parse_criterion(cx, options);
    const bool regression = dadl_is_regression(classes->count);
    c.metric = regression && !options->metric ? DADL_RMSE : c.metric;
    const unsigned needs = dadl_metrics[c.metric].needs;
    if (regression != (needs == DADL_OF_VALUES)) {
        dadl_fail(cx, DADL_OPTION_AS("metric", "%s") " is for %s; choose another, such as %s",
                  options->metric, regression ? "classes" : "a regression",
                  regression ? "rmse" : "auc");
    }
    if (regression && (options->positive || options->threshold || options->balanced)) {
        dadl_fail(cx, "a regression has no classes; leave out " DADL_OPTION("%s"),
                  options->positive ? "positive" : (options->balanced ? "balanced" : "threshold"));
    }
    dadl_decision *d = &c.decision;
    d->has_positive = true;
    if (options->positive) {
        const char *name =
            dadl_plain_label(options->positive, DADL_NEW(cx, char, DADL_NUMBER_SIZE));
        d->positive = dadl_lookup(cx, "class in " DADL_OPTION("positive"), name, classes->names,
                                  classes->count);
    } else if (kept && kept->has_positive) {
        d->positive = kept->positive;
    } else if (classes->count == 2) {
        d->positive = usual_positive(classes, sizes);
        if (options->threshold || needs & (DADL_OF_POSITIVE | DADL_OF_PROBABILITIES)) {
            dadl_note(cx, "positive", NULL,
                      "the positive class is taken to be '%.80s'; " DADL_OPTION(
                          "positive") " names another",
                      classes->names[d->positive]);
        }
    } else if (options->threshold || needs & DADL_OF_POSITIVE) {
        dadl_fail(cx, "%s is for one of the %zu classes; name it with " DADL_OPTION("positive"),
                  options->threshold ? "a threshold" : options->metric, classes->count);
    } else {
        d->has_positive = false;
    }
    return c;
}
