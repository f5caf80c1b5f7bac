/* Metrics as text and as JSON, and the options that choose them. */
#ifndef DADL_CLI_FIGURES_H
#define DADL_CLI_FIGURES_H

#include "cli/json.h"
#include "dadl.h"

/* clang-format off */
#define DADL_DECISION_OPTIONS                                                                      \
    {.name = "positive", .value = "CLASS",                                                         \
     .meaning = "the class that is looked for (of two, by default: 1, yes or true, or the rarer)"}, \
    {.name = "balanced", .meaning = "decide so that every class's recall counts alike"},           \
    {.name = "threshold", .value = "P", .meaning = "call a row positive from this probability on"}
#define DADL_SPECIFICITY_OPTION                                                                    \
    {.name = "specificity", .value = "P", .meaning = "that of recall_at_specificity (default: 0.9)"}
#define DADL_METRIC_OPTIONS(use)                                                                   \
    {.name = "metric", .value = "NAME",                                                            \
     .meaning = use ": accuracy, balanced_accuracy, auc, average_precision, "                      \
                "recall_at_specificity, brier, rmse, ..."},                                        \
    DADL_SPECIFICITY_OPTION
/* clang-format on */

/* The names of the metrics that are shown beside accuracy; ended by NULL. */
extern const char *const dadl_probability_metrics[];

/* The one of this name in a list, or NULL. */
const dadl_figure *dadl_figure_named(const dadl_figure *const *figures, const char *name);

/* A number in a figure's units, as people read it: "84.2" for a percentage, "0.842", or "-" for
 * NaN.  A difference has its sign. */
double dadl_in_units(const dadl_figure *figure, double value);
const char *dadl_number_text(dadl_context *cx, const dadl_figure *figure, double value);
const char *dadl_difference_text(dadl_context *cx, const dadl_figure *figure, double value);

/* "0.801 to 0.883", or "" if there is none; "0.842 (0.801 to 0.883)"; "accuracy (%)". */
const char *dadl_interval_text(dadl_context *cx, const dadl_figure *figure);
const char *dadl_figure_text(dadl_context *cx, const dadl_figure *figure);
const char *dadl_figure_heading(dadl_context *cx, const dadl_figure *figure);

/* Gives an object the members NAME, NAME_low and NAME_high of each figure, and returns it. */
json_t *dadl_json_with_figures(dadl_context *cx, json_t *object, const dadl_figure *const *figures);

#endif
