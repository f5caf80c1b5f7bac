/* dadl fit: learn a classifier for the target, and save it. */
#include "cli/doubts.h"
#include "cli/files.h"
#include "cli/print.h"
#include "core/text.h"
#include "io/model_file.h"

#include <string.h>

typedef struct {
    const dadl_call *call;
    dadl_model *model;
    dadl_axis *axes;
    size_t axis_count;
} recipe;

static void require_new_key(dadl_context *cx, dadl_bundle *keys, const char *key)
{
    if (dadl_find(keys, key)) {
        dadl_fail(cx,
                  "the parameter '%s' is given twice; to try several values, write --search "
                  "%s=A,B",
                  key, key);
    }
    dadl_put_number(cx, keys, key, 0);
}

static void read_recipe(dadl_context *cx, void *argument)
{
    recipe *r = argument;
    size_t count = 0;
    const char **settings = dadl_option_texts(cx, r->call, "set", &count);
    r->model = dadl_configure(cx, dadl_option_text(r->call, "method"), settings, count);
    dadl_bundle *keys = dadl_bundle_new(cx);
    const char *values = NULL;
    for (size_t i = 0; i < count; i++) {
        require_new_key(cx, keys, dadl_split_setting(cx, settings[i], &values));
    }
    const char **searches = dadl_option_texts(cx, r->call, "search", &r->axis_count);
    r->axes = DADL_NEW(cx, dadl_axis, r->axis_count);
    for (size_t i = 0; i < r->axis_count; i++) {
        dadl_axis *axis = &r->axes[i];
        axis->name = dadl_split_setting(cx, searches[i], &values);
        const char separator = strcmp(axis->name, "preprocess") == 0 ? ':' : ',';
        axis->values = dadl_split(cx, values, separator, &axis->count);
        dadl_model *scratch = dadl_model_like(cx, r->model);
        for (size_t v = 0; v < axis->count; v++) {
            dadl_set(cx, scratch, axis->name, axis->values[v]);
        }
        require_new_key(cx, keys, axis->name);
    }
}

static void summarise(dadl_context *cx, const dadl_model *model, const dadl_inputs *inputs,
                      const char *output)
{
    for (size_t d = 0; d <= inputs->problem.sources; d++) {
        fprintf(stderr, "%s %s\n", d < inputs->problem.sources ? "source" : "target",
                dadl_describe_domain(cx, inputs, d));
    }
    for (size_t i = 0; i < model->parts->count; i++) {
        const dadl_entry *entry = model->parts->entries[i];
        if (strncmp(entry->name, "note_", 5) == 0) {
            fprintf(stderr, "%s: %s\n", entry->name + 5,
                    dadl_get_text(cx, model->parts, entry->name));
        }
    }
    fprintf(stderr, "saved %s: %s, %zu classes\n", dadl_shown(cx, output), model->method->name,
            inputs->classes.count);
}

static void run(dadl_context *cx, dadl_call *call)
{
    recipe r = {.call = call};
    if (!dadl_try(cx, read_recipe, &r)) {
        dadl_misuse(cx, call, dadl_message(cx));
    }
    const uint64_t seed = dadl_seed_of(cx, call);
    const char *output = dadl_option_text(call, "output");
    dadl_check_output(cx, call, output);
    const dadl_inputs inputs = dadl_read_inputs(cx, call);
    dadl_voice_doubts(cx, &inputs);
    dadl_search(cx, r.model, &inputs.problem, r.axes, r.axis_count, seed);
    dadl_learn(cx, r.model, &inputs, seed);
    dadl_save_bundle(cx, output, r.model->parts);
    summarise(cx, r.model, &inputs, output);
}

const dadl_command dadl_command_fit = {
    .name = "fit",
    .summary = "learn a classifier for the target, and save it",
    .description =
        "Learns to classify rows like the target's, with the help of the sources, and saves the "
        "model. Parameters that you do not set come from the data.\n"
        "Files are CSV, TSV, svmlight, .npy or MAT, with one sample a row. In a CSV file the "
        "column "
        "named 'label' holds the class, as any text, and an empty cell there means unlabelled. "
        "Columns are matched by name.",
    .example = "dadl fit --source studio.csv --target phone.csv -o model.mat\n"
               "dadl fit -m sddl --search atoms=2,4,8 -s a.csv -s b.csv -t c.csv -o model.mat",
    .options =
        (const dadl_option[]){
            DADL_DOMAIN_OPTIONS,
            {"output", "MODEL", "the file to write", DADL_REQUIRED, 'o'},
            {"method", "METHOD", "one of 'dadl methods' (default: " DADL_DEFAULT_METHOD ")",
             DADL_OPTIONAL, 'm'},
            {"set", "KEY=VALUE", "set a parameter from 'dadl methods METHOD'", DADL_REPEATS, 0},
            {"search", "KEY=A,B,...",
             "choose among values (those of preprocess separated by colons) by cross-validation on "
             "the target's labels or, with too few, by reverse validation",
             DADL_REPEATS, 0},
            {0},
        },
    .reads_tables = true,
    .run = run,
};
