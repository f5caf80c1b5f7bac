/* dadl evaluate: how a model does on labelled rows. */
#include "cli/chart.h"
#include "cli/figures.h"
#include "cli/files.h"
#include "cli/json.h"
#include "cli/page.h"
#include "cli/print.h"
#include "core/labels.h"
#include "core/text.h"

#include <math.h>
#include <string.h>

enum { WIDEST_MATRIX = 40, MOST_CONFUSIONS = 20 };

/* What the rows of one class were taken for. */
static const size_t *taken_for(const dadl_evaluation *e, size_t class)
{
    return e->confusion + class * e->class_count;
}

/* Of one class.  A share of no rows is NaN. */
typedef struct {
    size_t rows;
    double recall, precision, f1;
} figures;

static double share(size_t part, size_t whole)
{
    return whole ? (double)part / (double)whole : NAN;
}

static figures figures_of(const dadl_evaluation *e, size_t class)
{
    size_t actual = 0;
    size_t predicted = 0;
    for (size_t k = 0; k < e->class_count; k++) {
        actual += taken_for(e, class)[k];
        predicted += taken_for(e, k)[class];
    }
    const size_t right = taken_for(e, class)[class];
    return (figures){actual, share(right, actual), share(right, predicted),
                     share(2 * right, actual + predicted)};
}

static const char *percent(dadl_context *cx, double value)
{
    return isnan(value) ? "-" : dadl_format(cx, "%.1f", 100 * value);
}

static void print_accuracy(dadl_context *cx, const dadl_evaluation *e)
{
    printf("accuracy: %.1f %% (%zu of %zu right; 95 %% interval %.1f to %.1f)\n", 100 * e->accuracy,
           e->right, e->rows, 100 * e->low, 100 * e->high);
    printf("mean recall of the classes: %.1f %%\n", 100 * e->balanced_accuracy);
    printf("%s against the rest, with 95 %% intervals:\n",
           e->positive ? dadl_listed(cx, &e->positive, 1) : "each class");
    for (const char *const *name = dadl_probability_metrics; *name; name++) {
        const dadl_figure *f = dadl_figure_named(e->figures, *name);
        printf("  %s: %s\n", f->title,
               isnan(f->value) ? "none, as the rows are of one class" : dadl_figure_text(cx, f));
    }
    if (e->unlabelled) {
        printf("not scored: %s\n", dadl_counted(cx, e->unlabelled, "unlabelled row"));
    }
}

static void print_classes(dadl_context *cx, const dadl_evaluation *e)
{
    dadl_sheet sheet = {.sides = "lrrrr"};
    dadl_cells(cx, &sheet, "class|rows|recall|precision|F1");
    for (size_t c = 0; c < e->class_count; c++) {
        const figures f = figures_of(e, c);
        dadl_cell(cx, &sheet, e->classes[c]);
        dadl_cell(cx, &sheet, dadl_format(cx, "%zu", f.rows));
        dadl_cell(cx, &sheet, percent(cx, f.recall));
        dadl_cell(cx, &sheet, percent(cx, f.precision));
        dadl_cell(cx, &sheet, percent(cx, f.f1));
    }
    puts("\nBy class, in percent:");
    dadl_print_sheet(cx, &sheet);
}

/* Columns are headed by the labels if those are short, and else numbered like the rows. */
static void print_matrix(dadl_context *cx, const dadl_evaluation *e)
{
    const size_t count = e->class_count;
    size_t width = 0;
    for (size_t c = 0; c < count; c++) {
        width += 2 + strlen(e->classes[c]);
    }
    const bool numbered = width > 64 && width > 5 * count;
    char *sides = memset(DADL_NEW(cx, char, count + 2), 'r', count + 1);
    sides[0] = 'l';
    dadl_sheet sheet = {.sides = sides};
    dadl_cell(cx, &sheet, "");
    for (size_t c = 0; c < count; c++) {
        dadl_cell(cx, &sheet, numbered ? dadl_format(cx, "%zu", c + 1) : e->classes[c]);
    }
    for (size_t c = 0; c < count; c++) {
        const char *name = e->classes[c];
        dadl_cell(cx, &sheet, numbered ? dadl_format(cx, "%2zu %s", c + 1, name) : name);
        for (size_t k = 0; k < count; k++) {
            dadl_cell(cx, &sheet, dadl_format(cx, "%zu", taken_for(e, c)[k]));
        }
    }
    puts("\nConfusion matrix (rows: true class; columns: predicted class):");
    dadl_print_sheet(cx, &sheet);
}

static void print_confusions(dadl_context *cx, const dadl_evaluation *e)
{
    size_t *rival = DADL_NEW(cx, size_t, e->class_count);
    double *counts = DADL_NEW(cx, double, e->class_count);
    for (size_t c = 0; c < e->class_count; c++) {
        for (size_t k = 0; k < e->class_count; k++) {
            if (k != c && (double)taken_for(e, c)[k] > counts[c]) {
                counts[c] = (double)taken_for(e, c)[k];
                rival[c] = k;
            }
        }
    }
    const size_t *order = dadl_argsort(cx, counts, e->class_count);
    dadl_sheet sheet = {.sides = "llr"};
    dadl_cells(cx, &sheet, "class|most often taken for|rows");
    for (size_t k = 0; k < MOST_CONFUSIONS && counts[order[k]] > 0; k++) {
        dadl_cell(cx, &sheet, e->classes[order[k]]);
        dadl_cell(cx, &sheet, e->classes[rival[order[k]]]);
        dadl_cell(cx, &sheet, dadl_format(cx, "%.0f", counts[order[k]]));
    }
    puts("\nCommonest confusions (there are too many classes for the matrix):");
    dadl_print_sheet(cx, &sheet);
}

static json_t *as_json(dadl_context *cx, const dadl_classifier *classifier,
                       const dadl_evaluation *e)
{
    json_t *classes = json_array();
    json_t *confusion = json_array();
    for (size_t c = 0; c < e->class_count; c++) {
        const figures f = figures_of(e, c);
        json_array_append_new(classes, DADL_JSON({"class", dadl_json_text(e->classes[c])},
                                                 {"rows", dadl_json_count(f.rows)},
                                                 {"recall", dadl_json_number(f.recall)},
                                                 {"precision", dadl_json_number(f.precision)},
                                                 {"f1", dadl_json_number(f.f1)}));
        json_t *row = json_array();
        for (size_t k = 0; k < e->class_count; k++) {
            json_array_append_new(row, dadl_json_count(taken_for(e, c)[k]));
        }
        json_array_append_new(confusion, row);
    }
    const char **warnings = dadl_remarks(cx, classifier, dadl_warning_at, &(size_t){0});
    return DADL_JSON({"accuracy", dadl_json_number(e->accuracy)}, {"low", dadl_json_number(e->low)},
                     {"high", dadl_json_number(e->high)}, {"positive", dadl_json_text(e->positive)},
                     {"rows", dadl_json_count(e->rows)}, {"right", dadl_json_count(e->right)},
                     {"unlabelled", dadl_json_count(e->unlabelled)}, {"classes", classes},
                     {"confusion", confusion}, {"warnings", dadl_json_list(warnings)});
}

static void tell_values(dadl_context *cx, FILE *page, const void *argument)
{
    const dadl_evaluation *e = argument;
    dadl_tell_paragraph(
        page, dadl_format(cx,
                          "On %s%s. Bias is the mean of predicted less true. Coverage is the share "
                          "of rows within their 90 %% intervals.",
                          dadl_counted(cx, e->rows, "row"),
                          e->unlabelled ? dadl_format(cx, ", leaving out %zu without a response",
                                                      e->unlabelled)
                                        : ""));
    dadl_sheet sheet = {.sides = "lrr"};
    dadl_cells(cx, &sheet, "|value|95 % interval");
    for (const dadl_figure *const *f = e->figures; *f; f++) {
        dadl_cell(cx, &sheet, dadl_figure_heading(cx, *f));
        dadl_cell(cx, &sheet, dadl_number_text(cx, *f, (*f)->value));
        dadl_cell(cx, &sheet, dadl_interval_text(cx, *f));
    }
    dadl_tell_sheet(cx, page, &sheet);
    if (page) {
        fputs("<figure>\n", page);
        dadl_draw_agreement(page, e->truth, e->predicted, e->rows, e->width / 2);
        dadl_element(
            page, "figcaption",
            "A row on the solid line is predicted exactly, and one between the dashed lines lies "
            "within an interval of the mean width. Of many rows, 2000 are shown.");
        fputs("</figure>\n", page);
    }
}

static void report_values(dadl_context *cx, const dadl_call *call,
                          const dadl_classifier *classifier, const dadl_evaluation *e)
{
    if (dadl_option_text(call, "json")) {
        const char **warnings = dadl_remarks(cx, classifier, dadl_warning_at, &(size_t){0});
        dadl_print_json(
            cx, dadl_json_with_figures(cx,
                                       DADL_JSON({"rows", dadl_json_count(e->rows)},
                                                 {"unlabelled", dadl_json_count(e->unlabelled)},
                                                 {"warnings", dadl_json_list(warnings)}),
                                       e->figures));
        return;
    }
    tell_values(cx, NULL, e);
}

static void run(dadl_context *cx, dadl_call *call)
{
    dadl_classifier *classifier = dadl_start_with_model(cx, call);
    if (dadl_option_text(call, "report") && !dadl_describe_model(classifier)->response) {
        dadl_misuse(cx, call,
                    "--report plots a regression; for classes, see 'dadl validate --report'");
    }
    const char *page = dadl_page_path(cx, call);
    const dadl_evaluation *e = NULL;
    dadl_check(cx, classifier, dadl_evaluate(classifier, dadl_open_operand(cx, call), &e));
    if (e->truth) {
        report_values(cx, call, classifier, e);
        if (page) {
            dadl_write_page(cx, page, "Predicted against true", tell_values, e);
        }
        return;
    }
    if (dadl_option_text(call, "json")) {
        dadl_print_json(cx, dadl_json_with_figures(cx, as_json(cx, classifier, e), e->figures));
        return;
    }
    print_accuracy(cx, e);
    print_classes(cx, e);
    (e->class_count <= WIDEST_MATRIX ? print_matrix : print_confusions)(cx, e);
}

const dadl_command dadl_command_evaluate = {
    .name = "evaluate",
    .summary = "score a model on labelled rows",
    .operands = "MODEL FILE",
    .description = "Prints the model's accuracy on the labelled rows of FILE, with Wilson's 95 % "
                   "interval, and its balanced accuracy, which is the mean recall of the classes. "
                   "The AUC, average precision, recall at a stated specificity and Brier score "
                   "judge its probabilities. "
                   "Then come each class's figures and the confusion matrix. Use rows whose labels "
                   "the model has not seen.\n"
                   "For a regression it prints the RMSE, MAE, bias and R2, and how often the 90 % "
                   "intervals hold the response.",
    .example = "dadl evaluate model.mat test.csv",
    .options =
        (const dadl_option[]){
            DADL_AS_OPTION,
            DADL_DECISION_OPTIONS,
            DADL_SPECIFICITY_OPTION,
            {.name = "label-file", .value = "FILE", .meaning = "the labels, one a row"},
            {.name = "report",
             .value = "DIR",
             .meaning = "for a regression, also write DIR/index.html, with a plot"},
            {.name = "json", .meaning = "print the same as JSON, with shares from 0 to 1"},
            {0},
        },
    .reads_tables = true,
    .run = run,
};
