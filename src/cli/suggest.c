/* dadl suggest: the rows whose labels would help most. */
#include "cli/files.h"
#include "cli/json.h"
#include "cli/print.h"
#include "core/limits.h"
#include "core/text.h"
#include "core/wording.h"

enum { USUAL_COUNT = 20 };

static void run(dadl_context *cx, dadl_call *call)
{
    const size_t most = dadl_option_count(cx, call, "count", 1, DADL_MAX_ROWS, USUAL_COUNT);
    dadl_classifier *classifier = dadl_start_with_model(cx, call);
    const size_t *rows = NULL;
    size_t count = 0;
    dadl_check(cx, classifier,
               dadl_suggest_rows(classifier, dadl_open_operand(cx, call), most, &rows, &count));
    if (count < most) {
        dadl_print_warning(
            dadl_format(cx, "the file has only %s", dadl_counted(cx, count, "unlabelled row")));
    }
    if (dadl_option_text(call, "json")) {
        json_t *numbers = json_array();
        for (size_t k = 0; k < count; k++) {
            json_array_append_new(numbers, dadl_json_count(rows[k] + 1));
        }
        dadl_print_json(cx, DADL_JSON({"rows", numbers}));
        return;
    }
    puts("row");
    for (size_t k = 0; k < count; k++) {
        printf("%zu\n", rows[k] + 1);
    }
}

const dadl_command dadl_command_suggest = {
    .name = "suggest",
    .summary = "name the rows whose labels would help most",
    .operands = "MODEL FILE",
    .description =
        "Prints CSV with the column 'row': the unlabelled rows of FILE to label next, counted from "
        "1 without the header, most useful first. With the labelled rows, they stand for the whole "
        "file, and lean toward what the model doubts. Label them, and fit again.\n"
        "They are no random sample, so measure accuracy on other rows.",
    .example = "dadl suggest model.mat phone.csv -n 20",
    .options =
        (const dadl_option[]){
            DADL_AS_OPTION,
            {"count", "N", "how many rows (default: 20)", DADL_OPTIONAL, 'n'},
            {"label-file", "FILE", "the labels so far, one a row, if FILE does not hold them",
             DADL_OPTIONAL, 0},
            {.name = "json", .meaning = "print the rows as JSON"},
            {0},
        },
    .reads_tables = true,
    .run = run,
};
