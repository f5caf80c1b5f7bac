/* dadl compare: does adapting help on these files, and with which method? */
#include "cli/advice.h"
#include "cli/figures.h"
#include "cli/files.h"
#include "cli/page.h"
#include "cli/ranking.h"
#include "core/limits.h"
#include "core/text.h"

#include <string.h>

enum { MOST_SECONDS = 1000000 };

typedef struct {
    const dadl_comparison *comparison;
    dadl_said remarks;
    const char *verdict, *next;
} advice;

static const char *fit_command(dadl_context *cx, const dadl_call *call, const dadl_standing *chosen)
{
    const char *command = dadl_format(cx, "dadl fit --method %s", chosen->method);
    size_t count = 0;
    const char **settings = dadl_split(cx, chosen->settings, ' ', &count);
    for (size_t i = 0; i < count && *settings[i]; i++) {
        command = dadl_format(cx, "%s --set %s", command, dadl_shell_word(cx, settings[i]));
    }
    const bool shares = chosen->traits & DADL_TRAIT_STATED_SHARES;
    return dadl_format(cx, "%s -o model.mat",
                       dadl_command_on_same_files(cx, call, command, shares));
}

static void tell(dadl_context *cx, FILE *page, const void *argument)
{
    const advice *a = argument;
    const dadl_comparison *c = a->comparison;
    if (page) {
        dadl_tell_verdict(cx, page, a->verdict);
        dadl_tell_command(page, a->next);
    }
    dadl_tell_remarks(page, &a->remarks);
    if (c->baseline) {
        dadl_tell_heading(page, c->folds ? "Ranking" : "Agreement");
        dadl_tell_paragraph(page, dadl_ranking_protocol(cx, c));
        if (page) {
            dadl_draw_ranking(cx, page, c);
        }
        const dadl_sheet sheet = dadl_ranking_sheet(cx, c);
        dadl_tell_sheet(cx, page, &sheet);
    }
    if (c->baseline && c->commonest) {
        const dadl_sheet sheet = dadl_probability_sheet(cx, c);
        dadl_tell_sheet(cx, page, &sheet);
    }
    dadl_tell_list(page, "Skipped", dadl_ranking_excuses(cx, c));
    if (!page) {
        dadl_tell_verdict(cx, page, a->verdict);
        dadl_tell_command(page, a->next);
    }
}

static json_t *json_standing(const dadl_standing *s)
{
    return DADL_JSON(
        {"method", dadl_json_text(s->method)}, {"settings", dadl_json_text(s->settings)},
        {"control", json_boolean(s->traits & DADL_TRAIT_CONTROL)},
        {"excuse", dadl_json_text(s->excuse)}, {"accuracy", dadl_json_number(s->accuracy)},
        {"low", dadl_json_number(s->low)}, {"high", dadl_json_number(s->high)},
        {"balanced_accuracy", dadl_json_number(s->balanced_accuracy)},
        {"gain", dadl_json_number(s->gain)}, {"gain_low", dadl_json_number(s->gain_low)},
        {"gain_high", dadl_json_number(s->gain_high)}, {"p", dadl_json_number(s->p)},
        {"agreement", dadl_json_number(s->agreement)});
}

static json_t *as_json(dadl_context *cx, const advice *a)
{
    const dadl_comparison *c = a->comparison;
    const char *metric = c->standings[0]->score->name;
    json_t *standings = json_array();
    for (const dadl_standing *const *s = c->standings; *s; s++) {
        json_array_append_new(standings,
                              dadl_json_with_figures(cx, json_standing(*s), (*s)->figures));
    }
    return DADL_JSON(
        {"recommended", dadl_json_text(c->recommended)},
        {"expected", dadl_json_number(c->expected)},
        {"expected_low", dadl_json_number(c->expected_low)},
        {"expected_high", dadl_json_number(c->expected_high)},
        {"verdict", dadl_json_text(a->verdict)}, {"next", dadl_json_text(a->next)},
        {"baseline", dadl_json_text(c->baseline)}, {"rows", dadl_json_count(c->rows)},
        {"folds", dadl_json_count(c->folds)}, {"by_class", json_boolean(c->by_class)},
        {"across_sources", json_boolean(c->across_sources)}, {"metric", dadl_json_text(metric)},
        {"positive", dadl_json_text(c->positive)}, {"thinned", json_boolean(c->thinned)},
        {"late", json_boolean(c->late)}, {"commonest", dadl_json_text(c->commonest)},
        {"commonest_share", dadl_json_number(c->commonest_share)},
        {"adapter", dadl_json_text(c->adapter)}, {"control", dadl_json_text(c->control)},
        {"adapting_p", dadl_json_number(c->adapting_p)}, {"standings", standings},
        {"notes", dadl_json_list(a->remarks.notes)},
        {"warnings", dadl_json_list(a->remarks.warnings)});
}

static const char *settings_of(dadl_context *cx, const dadl_call *call)
{
    size_t count = 0;
    const char **texts = dadl_option_texts(cx, call, "set", &count);
    const char *settings = "";
    for (size_t i = 0; i < count; i++) {
        settings = dadl_format(cx, "%s %s", settings, texts[i]);
    }
    return settings;
}

static void run(dadl_context *cx, dadl_call *call)
{
    const char *methods = dadl_option_text(call, "methods");
    size_t count = 0;
    const char **names = methods ? dadl_split(cx, methods, ',', &count) : NULL;
    for (size_t k = 0; k < count; k++) {
        dadl_method_called(cx, call, dadl_option_text(call, "response"), names[k]);
    }
    const size_t rows = dadl_option_count(cx, call, "rows", 10, DADL_MAX_ROWS, 0);
    const size_t seconds = dadl_option_count(cx, call, "budget", 1, MOST_SECONDS, 0);
    dadl_classifier *classifier = dadl_start(cx, call);
    const dadl_domain_files files = dadl_open_domains(cx, call);
    const char *page = dadl_page_path(cx, call);

    advice a = {0};
    dadl_check(cx, classifier,
               dadl_compare(classifier, files.sources, files.source_count,
                            dadl_only_target(cx, call, &files), methods, settings_of(cx, call),
                            rows, (double)seconds, &a.comparison));
    a.remarks = dadl_remarks_of(cx, classifier);
    a.verdict = dadl_ranking_verdict(cx, a.comparison);
    a.next = fit_command(cx, call, dadl_standing_of(a.comparison, a.comparison->recommended));
    if (dadl_option_text(call, "json")) {
        dadl_print_json(cx, as_json(cx, &a));
    } else {
        tell(cx, NULL, &a);
    }
    if (page) {
        dadl_write_page(cx, page, "Does adapting help?", tell, &a);
    }
}

const dadl_command dadl_command_compare = {
    .name = "compare",
    .summary = "find out whether adapting helps, and with which method",
    .description =
        "Runs the default method, then controls that do not adapt, then every other method that "
        "applies, on the same folds of the target's labelled rows. Prints a ranking with 95 % "
        "intervals, and recommends a method: the default, unless another leads it by more than "
        "the best of so many would by luck.\n"
        "If the target has no labels and there are several sources, each of those is left out in "
        "its place. Otherwise, with fewer than six target labels, or one of each class, it cannot "
        "rank, and says so. "
        "The same files and seed give the same advice, unless the budget runs out. Files are read "
        "as by 'dadl fit'.",
    .example = "dadl compare --source studio.csv --target phone.csv --report comparison\n"
               "dadl compare -s a.csv -t b.csv --methods bridge,sddl --set sddl.atoms=4 --json",
    .options =
        (const dadl_option[]){
            DADL_DOMAIN_OPTIONS,
            {.name = "methods",
             .value = "METHODS",
             .meaning = "compare only these, as in sddl,svm"},
            {"set", "KEY=VALUE", "set a parameter wherever it exists; METHOD.KEY sets one method's",
             DADL_REPEATS, 0},
            {.name = "shares",
             .value = "SHARES",
             .meaning = "the target's class shares, as for 'dadl fit', for methods that use them"},
            {.name = "rows",
             .value = "N",
             .meaning = "draw at most N labelled and N unlabelled rows from a file (default: 500)"},
            {.name = "budget",
             .value = "SECONDS",
             .meaning = "skip the methods that do not fit into this time (default: 60)"},
            DADL_DECISION_OPTIONS,
            DADL_METRIC_OPTIONS("what to rank by"),
            DADL_ADVICE_OPTIONS,
            {0},
        },
    .reads_tables = true,
    .run = run,
};
