/* dadl update: move a model to a new batch, and save it. */
#include "cli/drift.h"
#include "cli/files.h"
#include "cli/print.h"

static void run(dadl_context *cx, dadl_call *call)
{
    dadl_classifier *classifier = dadl_start_with_model(cx, call);
    const char *output = dadl_option_text(call, "output");
    dadl_check_output(cx, call, output, DADL_MODEL_OUTPUT);
    dadl_check(cx, classifier, dadl_update(classifier, dadl_open_operand(cx, call)));
    for (size_t i = 0; dadl_note_at(classifier, i); i++) {
        fprintf(stderr, "%s\n", dadl_note_at(classifier, i));
    }
    dadl_check(cx, classifier, dadl_save(classifier, output));
    const dadl_update_info *const *last = dadl_describe_model(classifier)->updates;
    while (last[1]) {
        last++;
    }
    fprintf(stderr, "saved %s: update %zu, %s\n", dadl_shown(cx, output), (*last)->number,
            dadl_update_in_words(cx, *last));
}

const dadl_command dadl_command_update = {
    .name = "update",
    .summary = "move a model to a new batch of rows",
    .operands = "MODEL FILE",
    .description =
        "Saves a model for rows like those of FILE, which may have labels on all, some or none of "
        "its rows. A label that the model lacks becomes a new class. It needs no earlier file, and "
        "the model does not grow with the batches.\n"
        "Give the batches in their order: small steps are followed best. The output may be MODEL "
        "itself, which is left whole if the update fails. Only a model of the default method can "
        "be updated.",
    .example = "dadl update model.mat march.csv -o march.mat\n"
               "dadl predict march.mat march.csv",
    .options =
        (const dadl_option[]){
            {"output", "FILE", "the file to write", DADL_REQUIRED, 'o'},
            {"label-file", "FILE", "the labels, one a row, if FILE does not hold them",
             DADL_OPTIONAL, 0},
            {"seed", "N", "the seed of all random choices (default: 1)", DADL_OPTIONAL, 0},
            DADL_AS_OPTION,
            {0},
        },
    .reads_tables = true,
    .run = run,
};
