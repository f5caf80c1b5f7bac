/* dadl fit: learn a classifier for the target, and save it. */
#include "cli/figures.h"
#include "cli/files.h"
#include "cli/print.h"

static void run(dadl_context *cx, dadl_call *call)
{
    dadl_classifier *classifier = dadl_start(cx, call);
    const dadl_domain_files files = dadl_open_domains(cx, call);
    const char *output = dadl_option_text(call, "output");
    dadl_check_output(cx, call, output, DADL_MODEL_OUTPUT);
    dadl_check(cx, classifier,
               dadl_fit_domains(classifier, files.sources, files.source_count, files.targets,
                                files.target_count));
    for (size_t i = 0; dadl_note_at(classifier, i); i++) {
        fprintf(stderr, "%s\n", dadl_note_at(classifier, i));
    }
    dadl_check(cx, classifier, dadl_save(classifier, output));
    const dadl_model_info *model = dadl_describe_model(classifier);
    fprintf(stderr, "saved %s: %s, %s\n", dadl_shown(cx, output), model->method,
            dadl_what_it_predicts(cx, model));
}

const dadl_command dadl_command_fit = {
    .name = "fit",
    .summary = "learn a classifier for the target, and save it",
    .description =
        "Learns to classify rows like the target's, with the help of the sources, and saves the "
        "model. Parameters that you do not set come from the data.\n"
        "Files are CSV, TSV, Excel, ARFF, svmlight, Matrix Market, .npy or MAT, with one sample a "
        "row; '-' is standard input. The column named 'label' holds the class, as any text, and an "
        "empty cell there means unlabelled. Columns are matched by name. Text columns are "
        "categories, and gaps are filled. The model remembers how its files were read.",
    .example = "dadl fit --source studio.csv --target phone.csv -o model.mat\n"
               "dadl fit --data penguins.csv --label species --domain year --to 2009 -o model.mat\n"
               "dadl fit -m sddl --search atoms=2,4,8 -s a.csv -s b.csv -t c.csv -o model.mat",
    .options =
        (const dadl_option[]){
            DADL_DOMAIN_OPTIONS,
            {"output", "MODEL", "the file to write", DADL_REQUIRED, 'o'},
            {"method", "METHOD", "one of 'dadl methods' (default: bridge)", DADL_OPTIONAL, 'm'},
            {"set", "KEY=VALUE", "set a parameter from 'dadl methods METHOD'", DADL_REPEATS, 0},
            {"search", "KEY=A,B,...",
             "choose among values (those of preprocess separated by colons) by cross-validation on "
             "the target's labels; with none, by leaving each of several sources out; or else by "
             "reverse validation",
             DADL_REPEATS, 0},
            {"scorer", "NAME",
             "what --search goes by instead, with no need of target labels: reverse, weighted, "
             "agreement or density; none is reliable on every shift",
             DADL_OPTIONAL, 0},
            {"shares", "SHARES",
             "the target's class shares, if you know them: as in a=0.9,b=0.1, where classes left "
             "out do not occur; or 'source', or 'even'",
             DADL_OPTIONAL, 0},
            DADL_DECISION_OPTIONS,
            DADL_METRIC_OPTIONS("what --search goes by"),
            {0},
        },
    .reads_tables = true,
    .run = run,
};
