#include "cli/figures.h"

#include "core/text.h"

#include <math.h>
#include <string.h>

const char *const dadl_probability_metrics[] = {"auc", "average_precision", "recall_at_specificity",
                                                "brier", NULL};

const dadl_figure *dadl_figure_named(const dadl_figure *const *figures, const char *name)
{
    while (*figures && strcmp((*figures)->name, name) != 0) {
        figures++;
    }
    return *figures;
}

double dadl_in_units(const dadl_figure *figure, double value)
{
    return figure->percent ? 100 * value : value;
}

const char *dadl_number_text(dadl_context *cx, const dadl_figure *figure, double value)
{
    return isfinite(value) ? dadl_format(cx, "%.*f", figure->decimals, dadl_in_units(figure, value))
                           : "-";
}

const char *dadl_difference_text(dadl_context *cx, const dadl_figure *figure, double value)
{
    return dadl_format(cx, "%s%s", value >= 0 && isfinite(value) ? "+" : "",
                       dadl_number_text(cx, figure, value + 0.0));
}

const char *dadl_interval_text(dadl_context *cx, const dadl_figure *figure)
{
    return isfinite(figure->low) && isfinite(figure->high)
               ? dadl_format(cx, "%s to %s", dadl_number_text(cx, figure, figure->low),
                             dadl_number_text(cx, figure, figure->high))
               : "";
}

const char *dadl_figure_text(dadl_context *cx, const dadl_figure *figure)
{
    const char *interval = dadl_interval_text(cx, figure);
    return dadl_format(cx, "%s%s%s%s%s", dadl_number_text(cx, figure, figure->value),
                       figure->percent && !isnan(figure->value) ? " %" : "", *interval ? " (" : "",
                       interval, *interval ? ")" : "");
}

const char *dadl_figure_heading(dadl_context *cx, const dadl_figure *figure)
{
    return dadl_format(cx, "%s%s", figure->title, figure->percent ? " (%)" : "");
}

json_t *dadl_json_with_figures(dadl_context *cx, json_t *object, const dadl_figure *const *figures)
{
    for (const dadl_figure *f; (f = *figures); figures++) {
        json_object_set_new(object, f->name, dadl_json_number(f->value));
        json_object_set_new(object, dadl_format(cx, "%s_low", f->name), dadl_json_number(f->low));
        json_object_set_new(object, dadl_format(cx, "%s_high", f->name), dadl_json_number(f->high));
    }
    return object;
}
