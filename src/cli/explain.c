/* dadl explain: what does a model rely on, and has that moved? */
#include "cli/advice.h"
#include "cli/chart.h"
#include "cli/files.h"
#include "cli/page.h"
#include "core/text.h"
#include "io/csv.h"

#include <math.h>

/* As many as a reader will go through; as many as a plot can tell apart. */
enum { MOST_LISTED = 40, MOST_PLOTTED = 2000 };

typedef struct {
    const dadl_column_effect *const *columns;
    size_t count;
    bool regression;
    dadl_said remarks;
    const char *verdict;
} explanation;

/* The columns that matter, or of those the ones that have moved; "" if there are none. */
static const char *named(dadl_context *cx, const explanation *e, bool moved)
{
    const char **names = DADL_NEW(cx, const char *, e->count);
    size_t count = 0;
    for (const dadl_column_effect *const *c = e->columns; *c; c++) {
        names[count] = (*c)->name;
        count += (*c)->matters && (!moved || (*c)->moved);
    }
    return count ? dadl_listed(cx, names, count) : "";
}

static const char *verdict_of(dadl_context *cx, const explanation *e)
{
    if (!*named(cx, e, false)) {
        return "No column changes the model's answers for these rows.";
    }
    const char *moved = named(cx, e, true);
    const char *rest =
        isnan(e->columns[0]->shift) ? "" : "\nNone of these has moved much from the sources.";
    return dadl_format(cx, "The model relies most on %s.%s", named(cx, e, false),
                       *moved ? dadl_format(cx,
                                            "\nWhat both matters and has moved from the sources: "
                                            "%s. Check that it is measured and coded as it was.",
                                            moved)
                              : rest);
}

static void tell(dadl_context *cx, FILE *page, const void *argument)
{
    const explanation *e = argument;
    dadl_tell_verdict(cx, page, e->verdict);
    dadl_named_point *points = DADL_NEW(cx, dadl_named_point, e->count);
    size_t plotted = 0;
    dadl_sheet sheet = {.sides = "lrrl"};
    dadl_cells(cx, &sheet, "column|importance|shift|");
    for (size_t k = 0; k < e->count; k++) {
        const dadl_column_effect *c = e->columns[k];
        if (!isnan(c->shift) && plotted < MOST_PLOTTED) {
            points[plotted++] =
                (dadl_named_point){c->name, c->shift, c->importance, c->matters && c->moved,
                                   c->matters || c->moved || e->count <= MOST_LISTED};
        }
        if (k < MOST_LISTED) {
            dadl_cell(cx, &sheet, c->name);
            dadl_cell(cx, &sheet, dadl_format(cx, "%.3f", c->importance));
            dadl_cell(cx, &sheet, isnan(c->shift) ? "-" : dadl_format(cx, "%.2f", c->shift));
            dadl_cell(cx, &sheet,
                      dadl_format(cx, "%s%s%s", c->matters ? "matters" : "",
                                  c->matters && c->moved ? " and " : "", c->moved ? "moved" : ""));
        }
    }
    fputs("<figure>\n", page);
    if (plotted) {
        dadl_draw_points(cx, page, "Importance against shift", "shift", "importance", points,
                         plotted);
    }
    dadl_element(
        page, "figcaption",
        dadl_format(cx,
                    "Importance is how far %s on average when a row takes that column from another "
                    "row. It shows what the model uses, and not what causes what. "
                    "Shift is 0 for a column that is distributed as in the sources, and 1 for one "
                    "that does not overlap with them. "
                    "Orange columns both matter and have moved.",
                    e->regression ? "the value moves, in standard deviations of the response,"
                                  : "the probabilities move"));
    fputs("</figure>\n", page);
    dadl_tell_heading(page, e->count > MOST_LISTED ? "The columns that matter most" : "Columns");
    dadl_tell_sheet(cx, page, &sheet);
    dadl_tell_remarks(page, &e->remarks);
}

static json_t *as_json(const explanation *e)
{
    json_t *columns = json_array();
    for (const dadl_column_effect *const *c = e->columns; *c; c++) {
        json_array_append_new(columns, DADL_JSON({"column", dadl_json_text((*c)->name)},
                                                 {"importance", dadl_json_number((*c)->importance)},
                                                 {"shift", dadl_json_number((*c)->shift)},
                                                 {"matters", json_boolean((*c)->matters)},
                                                 {"moved", json_boolean((*c)->moved)}));
    }
    return DADL_JSON({"columns", columns}, {"verdict", dadl_json_text(e->verdict)},
                     {"notes", dadl_json_list(e->remarks.notes)},
                     {"warnings", dadl_json_list(e->remarks.warnings)});
}

static void print_csv(dadl_context *cx, const explanation *e)
{
    puts("column,importance,shift");
    for (const dadl_column_effect *const *c = e->columns; *c; c++) {
        printf("%s,%.6f,%s\n", dadl_csv_cell(cx, (*c)->name), (*c)->importance,
               isnan((*c)->shift) ? "" : dadl_format(cx, "%.4f", (*c)->shift));
    }
    dadl_flush(cx);
    for (const char *const *note = e->remarks.notes; *note; note++) {
        fprintf(stderr, "%s\n", *note);
    }
    dadl_print_folded(stderr, "", 0, e->verdict);
}

static void run(dadl_context *cx, dadl_call *call)
{
    dadl_classifier *classifier = dadl_start_with_model(cx, call);
    dadl_frame *rows = dadl_open_operand(cx, call);
    const char *page = dadl_page_path(cx, call);
    explanation e = {.regression = dadl_describe_model(classifier)->response};
    dadl_check(cx, classifier, dadl_explain(classifier, rows, &e.columns));
    while (e.columns[e.count]) {
        e.count++;
    }
    e.remarks = dadl_remarks_of(cx, classifier);
    e.verdict = verdict_of(cx, &e);
    if (dadl_option_text(call, "json")) {
        dadl_print_json(cx, as_json(&e));
    } else {
        print_csv(cx, &e);
    }
    if (page) {
        dadl_write_page(cx, page, "What does the model rely on?", tell, &e);
    }
}

const dadl_command dadl_command_explain = {
    .name = "explain",
    .summary = "show which columns a model relies on, and which have moved",
    .operands = "MODEL FILE",
    .description =
        "Prints CSV: each column of FILE with its importance and its shift, the most important "
        "first. It needs no labels, and works for every method.\n"
        "Importance is how far the probabilities move, from 0 to 1, when a row takes that column "
        "from another row. Shift is the Kolmogorov-Smirnov distance from the sources, from 0 to 1, "
        "and is empty for a column that the model leaves out.",
    .example = "dadl explain model.mat new.csv --report explanation",
    .options = (const dadl_option[]){DADL_AS_OPTION, DADL_ADVICE_OPTIONS, {0}},
    .reads_tables = true,
    .run = run,
};
