#include "cli/session.h"

#include "cli/meter.h"
#include "cli/print.h"
#include "core/text.h"

#include <string.h>

/* Options of the command that are the library's too, and how the values of a repeated one join. */
enum { LIST = 1, LINES = 2, ADDS_UP = 4, OF_A_FILE = 8, REMEMBERED = 0 };
static const struct {
    const char *name;
    unsigned rules;
} PASSED_ON[] = {
#define OPTION(name, rules) {#name, (unsigned)(rules)},
#define TABLE_OPTION(name, rules, value, meaning) OPTION(name, rules)
#include "pipeline/options.def"
};

static void release(void *classifier)
{
    dadl_free(classifier);
}

static dadl_classifier *new_classifier(dadl_context *cx)
{
    dadl_classifier *classifier = dadl_new();
    if (!classifier) {
        dadl_fail(cx, "out of memory");
    }
    dadl_defer(cx, release, classifier);
    return classifier;
}

static void pass_on(dadl_context *cx, dadl_call *call, dadl_classifier *classifier,
                    const char *name, const char *value)
{
    if (dadl_set_option(classifier, name, value) != DADL_OK) {
        dadl_misuse(cx, call, dadl_error(classifier));
    }
}

static bool has_option(const dadl_command *command, const char *name)
{
    size_t i = 0;
    while (dadl_option_at(command, i) && strcmp(dadl_option_at(command, i)->name, name) != 0) {
        i++;
    }
    return dadl_option_at(command, i) != NULL;
}

bool dadl_is_of_a_file(const char *option)
{
    for (size_t k = 0; k < DADL_COUNT(PASSED_ON); k++) {
        if (strcmp(PASSED_ON[k].name, option) == 0) {
            return PASSED_ON[k].rules & OF_A_FILE;
        }
    }
    return false;
}

dadl_classifier *dadl_start(dadl_context *cx, dadl_call *call)
{
    dadl_classifier *classifier = new_classifier(cx);
    dadl_on_progress(classifier, dadl_show_progress, NULL);
    for (size_t k = 0; k < DADL_COUNT(PASSED_ON); k++) {
        if (PASSED_ON[k].rules & OF_A_FILE) {
            continue;
        }
        size_t count = 0;
        const char **texts = dadl_option_texts(cx, call, PASSED_ON[k].name, &count);
        for (size_t i = 1; i < count; i++) {
            texts[0] = dadl_format(cx, "%s%c%s", texts[0], PASSED_ON[k].rules & LIST ? ',' : '\n',
                                   texts[i]);
        }
        /* Where there is no --method, a setting is for several methods, and not the library's. */
        if (count && (!(PASSED_ON[k].rules & ADDS_UP) || has_option(call->command, "method"))) {
            pass_on(cx, call, classifier, PASSED_ON[k].name, texts[0]);
        }
    }
    return classifier;
}

dadl_classifier *dadl_start_with_model(dadl_context *cx, dadl_call *call)
{
    dadl_classifier *classifier = dadl_start(cx, call);
    if (dadl_load(classifier, call->operands[0]) != DADL_OK) {
        dadl_fail(cx, "%s", dadl_error(classifier));
    }
    return classifier;
}

void dadl_check(dadl_context *cx, const dadl_classifier *classifier, dadl_status status)
{
    dadl_end_progress();
    for (size_t i = 0; dadl_warning_at(classifier, i); i++) {
        dadl_print_warning(dadl_warning_at(classifier, i));
    }
    if (status != DADL_OK) {
        dadl_fail(cx, "%s", dadl_error(classifier));
    }
}

const char **dadl_remarks(dadl_context *cx, const dadl_classifier *classifier,
                          const char *(*at)(const dadl_classifier *, size_t), size_t *count)
{
    for (*count = 0; at(classifier, *count);) {
        ++*count;
    }
    const char **texts = DADL_NEW(cx, const char *, *count + 1);
    for (size_t i = 0; i < *count; i++) {
        texts[i] = dadl_format(cx, "%s", at(classifier, i));
    }
    return texts;
}

const dadl_method_info *const *dadl_all_methods(dadl_context *cx, bool regression)
{
    dadl_classifier *classifier = new_classifier(cx);
    const dadl_method_info *const *methods = NULL;
    dadl_check(cx, classifier, dadl_set_option(classifier, "response", regression ? "any" : NULL));
    dadl_check(cx, classifier, dadl_list_methods(classifier, &methods));
    return methods;
}

const dadl_method_info *dadl_method_called(dadl_context *cx, dadl_call *call, bool regression,
                                           const char *name)
{
    dadl_classifier *classifier = new_classifier(cx);
    pass_on(cx, call, classifier, "response", regression ? "any" : NULL);
    pass_on(cx, call, classifier, "method", name);
    const dadl_method_info *const *method = dadl_all_methods(cx, regression);
    while (strcmp((*method)->name, name) != 0) {
        method++;
    }
    return *method;
}

const char *dadl_what_it_predicts(dadl_context *cx, const dadl_model_info *model)
{
    return model->response ? dadl_format(cx, "predicting %s", dadl_listed(cx, &model->response, 1))
                           : dadl_counted(cx, model->class_count, "class");
}
