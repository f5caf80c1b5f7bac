/* Under squared error, one wild response outweighs all the others.  It is told from a long tail by
 * the gap before it, and from a change of units by being rare in its own domain. */
#include "pipeline/responses.h"

#include "core/text.h"
#include "core/wording.h"
#include "pipeline/fit.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>
#include <string.h>

/* A gap this many times as wide as all the ordinary responses span is no part of their tail.  Of 50
 * log-normal ones, at a deviation of 1, about one sample in a thousand has such a gap. */
static const double FAR = 10;

enum { RARE = 10 }; /* at most one response in this many, rounded up, is an outlier at either end */

typedef struct {
    double least, most, median;
    size_t count;
} extent;

/* Of a table's ordinary responses.  Few of them show little, so they span at least `span`. */
static extent ordinary(dadl_context *cx, const dadl_table *table, double span, bool keep_all)
{
    double *sorted = DADL_NEW(cx, double, dadl_table_rows(table));
    size_t n = 0;
    for (size_t i = 0; i < dadl_table_rows(table); i++) {
        sorted[n] = table->values[i];
        n += isnan(sorted[n]) ? 0 : 1;
    }
    if (n == 0) {
        return (extent){0};
    }
    gsl_sort(sorted, 1, n);
    const bool judged = !keep_all && n >= (span > 0 ? 3 : RARE);
    size_t low = judged ? (n + RARE - 1) / RARE : 0;
    size_t high = n - 1 - low;
    for (bool grown = true; grown;) {
        const double width = sorted[high] - sorted[low];
        const double reach = width > 0 || span > 0 ? FAR * fmax(width, span) : INFINITY;
        const bool down = low > 0 && sorted[low] - sorted[low - 1] <= reach;
        const bool up = high + 1 < n && sorted[high + 1] - sorted[high] <= reach;
        low -= down;
        high += up;
        grown = down || up;
    }
    return (extent){sorted[low], sorted[high], sorted[n / 2], n};
}

static extent take(dadl_context *cx, dadl_table *table, double span, bool keep_all)
{
    double *values = dadl_values_of(cx, table);
    table->values = values;
    const dadl_mark mark = dadl_enter(cx);
    const extent e = ordinary(cx, table, span, keep_all);
    bool *outliers = DADL_NEW(cx, bool, dadl_table_rows(table));
    for (size_t i = 0; i < dadl_table_rows(table); i++) {
        outliers[i] = values[i] < e.least || values[i] > e.most;
        values[i] = outliers[i] ? NAN : values[i];
    }
    dadl_name_outliers(cx, table, outliers, 0, NULL, "counts as having no response");
    dadl_leave(cx, mark);
    return e;
}

/* The same, with a warning if they are unlike the `known` ones of the sources. */
static extent take_beside(dadl_context *cx, dadl_table *table, extent known, bool target,
                          bool keep_all)
{
    const double span = known.most - known.least;
    const extent e = take(cx, table, span, keep_all);
    if (e.count > 0 && span > 0 &&
        (fabs(e.median - known.median) > FAR * span ||
         ((e.most < known.least || e.least > known.most) && e.count > 2 &&
          FAR * (e.most - e.least) < span && fabs(e.median - known.median) > span))) {
        dadl_warn(
            cx, "units", table->path,
            "its responses run from %g to %g, and the source's from about %g to %g; if they are "
            "in other units, convert them",
            e.least, e.most, known.least, known.most);
    }
    if (target && e.count >= RARE / 2 && e.least == e.most) {
        dadl_warn(cx, "constant", table->path,
                  "the response is %g in all its labelled rows, and so will the predictions be; "
                  "if that marks a row without one, name it with " DADL_OPTION("unlabelled"),
                  e.least);
    }
    return e;
}

void dadl_take_later_responses(dadl_context *cx, dadl_table *table, const dadl_model *model)
{
    const extent known = {model->centre - 2 * model->spread, model->centre + 2 * model->spread,
                          model->centre};
    take_beside(cx, table, known, true, !dadl_is(cx, model, "wild", "drop"));
}

const char *const *dadl_take_responses(dadl_context *cx, dadl_table *tables, size_t sources,
                                       size_t targets, const dadl_options *options)
{
    if (options->label || options->shares) {
        dadl_fail(cx,
                  DADL_OPTION("%s") " is for classes, and " DADL_OPTION(
                      "response") " for a number; give one of them",
                  options->label ? "label" : "shares");
    }
    const bool keep_all = !dadl_drops_outliers(cx, options);
    extent known = {0}; /* of the sources so far */
    for (size_t d = 0; d < sources + targets; d++) {
        const extent e = take_beside(cx, &tables[d], known, d >= sources, keep_all);
        if (d < sources && e.count > 0) {
            known = known.count ? (extent){fmin(e.least, known.least), fmax(e.most, known.most),
                                           known.median, known.count + e.count}
                                : e;
        }
    }
    if (known.count == 1) {
        dadl_fail(cx, "%s: only one sample has a response, so there is nothing to learn; give more",
                  tables->path);
    }
    if (known.count > 0 && known.least == known.most) {
        dadl_fail(
            cx,
            "%s: the response is %g in every row, so there is nothing to learn; check " DADL_OPTION(
                "response"),
            tables->path, known.least);
    }
    const char **name = DADL_NEW(cx, const char *, 1);
    *name = options->response;
    return name;
}
