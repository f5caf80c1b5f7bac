/* dadl predict: a label and a confidence for each row. */
#include "cli/figures.h"
#include "cli/files.h"
#include "cli/print.h"
#include "core/text.h"
#include "io/csv.h"

#include <string.h>

/* A kept column yields its name to an answer's. */
static void print_header(dadl_context *cx, const dadl_frame *block, const char *answers)
{
    size_t count = 0;
    const char **own = dadl_split(cx, answers, ',', &count);
    fputs(answers, stdout);
    const char *name = NULL;
    for (size_t k = 0; (name = dadl_frame_kept_name(block, k)); k++) {
        bool taken = false;
        for (size_t a = 0; a < count; a++) {
            taken |= strcmp(name, own[a]) == 0;
        }
        printf(",%s", dadl_csv_cell(cx, dadl_format(cx, "%s%s", taken ? "input_" : "", name)));
    }
}

/* Columns with a number for each class, if they were asked for. */
typedef struct {
    const char *option, *prefix;
    double *values;
} per_class;

static void print_block(dadl_context *cx, dadl_classifier *classifier, dadl_frame *block,
                        bool first, const void *call)
{
    const dadl_model_info *model = dadl_describe_model(classifier);
    const size_t rows = dadl_frame_rows(block);
    size_t *classes = DADL_NEW(cx, size_t, rows);
    double *values = DADL_NEW(cx, double, 3 * rows); /* then the lows, then the highs */
    double *confidences = DADL_NEW(cx, double, rows);
    per_class extras[] = {{"probabilities", "p_"}, {"scores", "score_"}};
    const per_class *const end = extras + DADL_COUNT(extras);
    for (per_class *e = extras; e < end; e++) {
        const bool wanted = dadl_option_text(call, e->option);
        e->values = wanted ? DADL_NEW(cx, double, rows * model->class_count) : NULL;
    }
    dadl_check(cx, classifier,
               model->response ? dadl_predict_values(classifier, block, values, values + rows,
                                                     values + 2 * rows)
                               : dadl_predict_frame(classifier, block, classes, confidences,
                                                    extras[0].values, extras[1].values));
    double *novelty = dadl_option_text(call, "novelty") ? DADL_NEW(cx, double, rows) : NULL;
    if (novelty && dadl_novelty(classifier, block, novelty) != DADL_OK) {
        dadl_fail(cx, "%s", dadl_error(classifier)); /* its warnings would repeat those above */
    }
    if (first) {
        print_header(cx, block,
                     dadl_format(cx, "%s%s",
                                 model->response ? "value,low,high" : "label,confidence",
                                 novelty ? ",novelty" : ""));
        for (const per_class *e = extras; e < end; e++) {
            for (size_t c = 0; e->values && c < model->class_count; c++) {
                printf(",%s",
                       dadl_csv_cell(cx, dadl_format(cx, "%s%s", e->prefix, model->classes[c])));
            }
        }
        putchar('\n');
    }
    for (size_t i = 0; i < rows; i++) {
        if (model->response) {
            printf("%.12g,%.12g,%.12g", values[i], values[rows + i], values[2 * rows + i]);
        } else {
            printf("%s,%.6f", dadl_csv_cell(cx, model->classes[classes[i]]), confidences[i]);
        }
        if (novelty) {
            printf(",%.6f", novelty[i]);
        }
        for (size_t k = 0; dadl_frame_kept(block, i, k); k++) {
            printf(",%s", dadl_csv_cell(cx, dadl_frame_kept(block, i, k)));
        }
        for (const per_class *e = extras; e < end; e++) {
            for (size_t c = 0; e->values && c < model->class_count; c++) {
                printf(",%.9g", e->values[i * model->class_count + c]);
            }
        }
        putchar('\n');
    }
}

static void run(dadl_context *cx, dadl_call *call)
{
    dadl_classifier *classifier = dadl_start_with_model(cx, call);
    const dadl_model_info *model = dadl_describe_model(classifier);
    if (model->response &&
        (dadl_option_text(call, "probabilities") || dadl_option_text(call, "scores"))) {
        dadl_misuse(cx, call,
                    "this model predicts a number, so it has no --probabilities or --scores");
    }
    if (dadl_option_text(call, "probabilities") && !model->calibrated) {
        dadl_print_warning(
            "this model is of format 1, whose probabilities are not calibrated; fit it again");
    }
    dadl_print_blocks(cx, call, classifier, model->source_count, print_block, call);
}

const dadl_command dadl_command_predict = {
    .name = "predict",
    .summary = "label the rows of a file",
    .operands = "MODEL FILE",
    .description =
        "Prints CSV: a header, then a label and a confidence for each row of FILE, in order. The "
        "rows' own labels, if any, are ignored. They should be like the target's, and a warning "
        "tells if the file as a whole is not.\n"
        "The confidence is the label's probability. It was calibrated on labelled rows that were "
        "held out in fitting; if the target had few labels those were the sources', and it may "
        "then be too high.\n"
        "For a model fitted with --response, the columns are a value and the low and high ends of "
        "its 90 % interval.",
    .example = "dadl predict model.mat new.csv > labels.csv\n"
               "dadl predict model.mat new.csv --keep id --probabilities",
    .options =
        (const dadl_option[]){
            DADL_AS_OPTION,
            DADL_DECISION_OPTIONS,
            {.name = "probabilities", .meaning = "add each class's probability, as p_CLASS"},
            {.name = "novelty",
             .meaning = "add how unlike every known class the row is, from 0 to 1; above 0.5, "
                        "doubt its label"},
            {.name = "scores", .meaning = "add each class's score, on the method's own scale"},
            {"keep", "NAMES", "copy these comma-separated columns, such as an id, to the output",
             DADL_REPEATS, 0},
            {0},
        },
    .reads_tables = true,
    .run = run,
};
