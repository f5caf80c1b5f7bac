/* dadl embed: rows in the space that the domains share. */
#include "cli/files.h"
#include "io/csv.h"

#include <stdio.h>

static void print_block(dadl_context *cx, dadl_classifier *classifier, dadl_frame *block,
                        bool first, const void *domain)
{
    const double *z = NULL;
    size_t width = 0;
    dadl_check(cx, classifier,
               dadl_embed_frame(classifier, block, *(const size_t *)domain, &z, &width));
    if (first) {
        fputs("label", stdout);
        for (size_t j = 0; j < width; j++) {
            printf(",z%zu", j + 1);
        }
        putchar('\n');
    }
    for (size_t i = 0; i < dadl_frame_rows(block); i++) {
        fputs(dadl_csv_cell(cx, dadl_frame_label(block, i)), stdout);
        for (size_t j = 0; j < width; j++) {
            printf(",%.9g", z[i * width + j]);
        }
        putchar('\n');
    }
}

static void run(dadl_context *cx, dadl_call *call)
{
    dadl_classifier *classifier = dadl_start_with_model(cx, call);
    const size_t sources = dadl_describe_model(classifier)->source_count;
    const size_t domain = dadl_option_count(cx, call, "as-source", 1, sources, sources + 1) - 1;
    dadl_print_blocks(cx, call, classifier, domain, print_block, &domain);
}

const dadl_command dadl_command_embed = {
    .name = "embed",
    .summary = "map rows into the space that the domains share",
    .operands = "MODEL FILE",
    .description = "Prints CSV: each row's own label, if it has one, then its coordinates in the "
                   "space that the model learned, for a plot or another classifier. 'dadl methods' "
                   "shows which methods learn such a space.",
    .example = "dadl embed model.mat phone.csv > phone-shared.csv\n"
               "dadl embed model.mat studio.csv --as-source 1 > studio-shared.csv",
    .options =
        (const dadl_option[]){
            DADL_AS_OPTION,
            {.name = "as-source",
             .value = "N",
             .meaning = "the rows are like the Nth source's, not the target's"},
            {.name = "label-file", .value = "FILE", .meaning = "the labels, one a row"},
            {0},
        },
    .reads_tables = true,
    .run = run,
};
