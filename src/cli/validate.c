/* dadl validate: how will it do at a site that it has not seen? */
#include "cli/advice.h"
#include "cli/chart.h"
#include "cli/figures.h"
#include "cli/files.h"
#include "cli/page.h"
#include "core/limits.h"
#include "core/text.h"
#include "io/csv.h"

#include <math.h>
#include <string.h>

/* A loss of accuracy in one domain that the verdict names. */
static const double HARM = 0.1;

typedef struct {
    const dadl_validation *v;
    const dadl_method_result *own, *unadapted;
    size_t domains, scored; /* all, and those that have the score */
    bool ordered;
    dadl_said remarks;
    const char *verdict;
} study;

static const char *label_of(dadl_context *cx, const dadl_method_result *m)
{
    return m->adapted ? m->method : dadl_format(cx, "%s unadapted", m->method);
}

/* A domain's result, or past the last the mean. */
static const dadl_domain_result *row_of(const dadl_method_result *m, size_t k)
{
    return m->domains[k] ? m->domains[k] : m->mean;
}

static const char *name_of(const dadl_domain_result *d)
{
    return d->domain ? d->domain : "mean";
}

static const char *value_of(dadl_context *cx, const dadl_figure *figure)
{
    return dadl_number_text(cx, figure, figure->value);
}

/* ---- In words ---- */

static const char *how_it_does(dadl_context *cx, const study *s)
{
    const dadl_domain_result *mean = s->own->mean;
    const dadl_domain_result *worst = NULL;
    const dadl_domain_result *best = NULL;
    for (const dadl_domain_result *const *d = s->own->domains; *d; d++) {
        const int sign = mean->score->direction;
        const double merit = sign * (*d)->score->value;
        worst = !isnan(merit) && (!worst || merit < sign * worst->score->value) ? *d : worst;
        best = !isnan(merit) && (!best || merit > sign * best->score->value) ? *d : best;
    }
    if (!worst || !best) {
        return dadl_format(cx, "No domain gives %s an %s; choose another --metric.", s->own->method,
                           mean->score->title);
    }
    if (s->scored == 1) {
        return dadl_format(cx,
                           "Only %s could be scored, where %s has %s %s. One domain does not show "
                           "how others will differ.",
                           dadl_listed(cx, &best->domain, 1), s->own->method, best->score->title,
                           dadl_figure_text(cx, best->score));
    }
    return dadl_format(
        cx,
        "In a domain that it was not trained on, %s has a mean %s of %s. It does worst "
        "in %s (%s) and best in %s (%s), and a new domain may fall outside that range.",
        s->own->method, mean->score->title, dadl_figure_text(cx, mean->score),
        dadl_listed(cx, &worst->domain, 1), value_of(cx, worst->score),
        dadl_listed(cx, &best->domain, 1), value_of(cx, best->score));
}

static const char *what_it_misses(dadl_context *cx, const study *s)
{
    const dadl_figure *recall = dadl_figure_named(s->own->mean->figures, "recall");
    const dadl_figure *specificity = dadl_figure_named(s->own->mean->figures, "specificity");
    if (!recall || isnan(recall->value + specificity->value)) {
        return "";
    }
    return dadl_format(
        cx,
        "\nOn average it finds %.0f %% of the rows of class %s and misses %.0f %%, and raises "
        "a false alarm on %.0f %% of the others.%s",
        100 * recall->value, dadl_listed(cx, &s->v->positive, 1), 100 - 100 * recall->value,
        100 - 100 * specificity->value,
        recall->value < 0.5 ? " To find more, use --balanced, or a lower --threshold." : "");
}

static const char *lead_text(dadl_context *cx, const dadl_figure *lead)
{
    return dadl_format(cx, isfinite(lead->low) ? "%s (%s to %s)" : "%s",
                       dadl_difference_text(cx, lead, lead->value),
                       dadl_difference_text(cx, lead, lead->low),
                       dadl_difference_text(cx, lead, lead->high));
}

static const char *whether_adapting_helps(dadl_context *cx, const study *s)
{
    const dadl_figure *lead = s->unadapted->lead;
    if (isnan(lead->value)) {
        return "";
    }
    const bool clear = lead->low > 0 || lead->high < 0;
    const char *sure = lead->direction * lead->value > 0 ? "so it helps" : "so it harms here";
    return dadl_format(cx, "\nAdapting changes the %s by %s%s, %s.", lead->title,
                       lead_text(cx, lead), lead->percent ? " points" : "",
                       clear ? sure : "which these domains cannot tell from no change");
}

/* A mean can hide the one domain where adapting went wrong. */
static const char *where_adapting_harms(dadl_context *cx, const study *s)
{
    const char *text = "";
    double worst = HARM;
    for (size_t k = 0; k < s->domains; k++) {
        const dadl_figure *own = dadl_figure_named(s->own->domains[k]->figures, "accuracy");
        const dadl_figure *plain = dadl_figure_named(s->unadapted->domains[k]->figures, "accuracy");
        if (own && plain && plain->value - own->value > worst) {
            worst = plain->value - own->value;
            text = dadl_format(cx, " In %s it takes the accuracy from %.0f %% down to %.0f %%.",
                               dadl_listed(cx, &s->own->domains[k]->domain, 1), 100 * plain->value,
                               100 * own->value);
        }
    }
    return text;
}

static const char *protocol(dadl_context *cx, const study *s)
{
    return dadl_format(
        cx,
        "Each domain is left out in turn. The model learns from %s, adapts to its rows %s, and "
        "is scored on %s. Unadapted, the same method learns from all labelled rows as one, and "
        "sees no other. "
        "A domain's interval allows for its rows being a sample, and the mean's for the domains "
        "being one.",
        s->ordered ? "those before it" : "the others",
        s->own->mean->labels ? "with a few drawn labels" : "without their labels",
        s->own->mean->labels ? "the rest" : "them");
}

/* ---- Tables ---- */

static void tell_domains(dadl_context *cx, FILE *page, const study *s)
{
    static const char *const extras[] = {"accuracy", "recall", "specificity",
                                         "bias",     "r2",     "coverage"};
    char sides[DADL_COUNT(extras) + 6] = "lrrrr";
    dadl_sheet sheet = {.sides = sides};
    dadl_cells(cx, &sheet,
               dadl_format(cx, "domain|rows|%s|95 %% interval|unadapted",
                           dadl_figure_heading(cx, s->own->mean->score)));
    const char *shown[DADL_COUNT(extras)];
    size_t count = 0;
    for (size_t e = 0; e < DADL_COUNT(extras); e++) {
        const dadl_figure *f = dadl_figure_named(s->own->mean->figures, extras[e]);
        if (f && strcmp(f->name, s->own->mean->score->name) != 0) {
            sides[strlen(sides)] = 'r';
            shown[count++] = f->name;
            dadl_cell(cx, &sheet, f->title);
        }
    }
    for (size_t k = 0; k <= s->domains; k++) {
        const dadl_domain_result *d = row_of(s->own, k);
        dadl_cell(cx, &sheet, name_of(d));
        dadl_cells(cx, &sheet,
                   dadl_format(cx, "%zu|%s|%s|%s", d->rows, value_of(cx, d->score),
                               dadl_interval_text(cx, d->score),
                               value_of(cx, row_of(s->unadapted, k)->score)));
        for (size_t e = 0; e < count; e++) {
            dadl_cell(cx, &sheet, value_of(cx, dadl_figure_named(d->figures, shown[e])));
        }
    }
    dadl_tell_sheet(cx, page, &sheet);
}

static void tell_means(dadl_context *cx, FILE *page, const study *s)
{
    const dadl_method_result *const *methods = s->v->methods;
    dadl_sheet sheet = {.sides = "lrr"};
    dadl_cells(cx, &sheet,
               dadl_format(cx, "mean over the domains|%s|95 %% interval", s->own->method));
    for (size_t m = 1; methods[m]; m++) {
        sheet.sides = dadl_format(cx, "%sr", sheet.sides);
        dadl_cell(cx, &sheet, m == 1 ? "unadapted" : methods[m]->method);
    }
    for (size_t k = 0; s->own->mean->figures[k]; k++) {
        const dadl_figure *f = s->own->mean->figures[k];
        dadl_cells(cx, &sheet,
                   dadl_format(cx, "%s|%s|%s", dadl_figure_heading(cx, f), value_of(cx, f),
                               dadl_interval_text(cx, f)));
        for (size_t m = 1; methods[m]; m++) {
            dadl_cell(cx, &sheet, value_of(cx, methods[m]->mean->figures[k]));
        }
    }
    dadl_tell_sheet(cx, page, &sheet);
    if (methods[2]) {
        dadl_sheet leads = {.sides = "lr"};
        dadl_cells(cx, &leads,
                   dadl_format(cx, "%s of %s, less that of|mean (95 %% interval)",
                               s->own->lead->title, s->own->method));
        for (size_t m = 1; methods[m]; m++) {
            dadl_cells(cx, &leads,
                       dadl_format(cx, "%s|%s", label_of(cx, methods[m]),
                                   lead_text(cx, methods[m]->lead)));
        }
        dadl_tell_sheet(cx, page, &leads);
    }
}

/* ---- Plots ---- */

static void draw_forest(dadl_context *cx, FILE *page, const study *s)
{
    dadl_dot_line *lines = DADL_NEW(cx, dadl_dot_line, 2 * s->domains + 2);
    for (size_t k = 0; k < 2 * s->domains + 2; k++) {
        const dadl_domain_result *d = row_of(s->v->methods[k % 2], k / 2);
        const dadl_figure *f = d->score;
        lines[k] = (dadl_dot_line){k % 2 ? NULL : name_of(d),
                                   dadl_in_units(f, f->value),
                                   dadl_in_units(f, f->low),
                                   dadl_in_units(f, f->high),
                                   k % 2,
                                   .bold = !d->domain};
    }
    fputs("<figure>\n", page);
    dadl_draw_dots(cx, page, dadl_figure_heading(cx, s->own->mean->score), lines,
                   2 * s->domains + 2);
    dadl_element(
        page, "figcaption",
        dadl_format(
            cx, "Blue dots are %s, and grey rings the same unadapted. Lines are 95 %% intervals.",
            s->own->method));
    fputs("</figure>\n", page);
}

static void draw_curves(dadl_context *cx, FILE *page, const study *s)
{
    const size_t points = s->own->mean->roc_points;
    double *rates = DADL_NEW(cx, double, points);
    for (size_t k = 0; k < points; k++) {
        rates[k] = (double)k / (double)(points - 1);
    }
    dadl_curve *roc = DADL_NEW(cx, dadl_curve, s->domains + 2);
    dadl_curve *calibration = DADL_NEW(cx, dadl_curve, s->domains + 2);
    for (size_t k = 0; k < s->domains + 2; k++) {
        const dadl_domain_result *d =
            k == s->domains ? s->unadapted->mean : row_of(s->own, DADL_MIN(k, s->domains));
        const dadl_stroke stroke =
            d->domain ? DADL_FAINT : (k == s->domains ? DADL_DASHED : DADL_BOLD);
        roc[k] = (dadl_curve){name_of(d), stroke, d->roc_points, rates, d->recalls};
        calibration[k] =
            (dadl_curve){name_of(d), stroke, d->calibration_points, d->stated, d->observed};
    }
    fputs("<figure>\n", page);
    dadl_draw_curves(cx, page, "ROC curve", "false positive rate", "recall", roc, s->domains + 2);
    dadl_draw_curves(cx, page, "Calibration", "stated probability", "observed share", calibration,
                     s->domains + 2);
    dadl_element(
        page, "figcaption",
        dadl_format(
            cx,
            "For %s. Thin lines are the domains, the thick one is their mean, and the dashed "
            "one is the mean unadapted. The ROC curve shows how many rows are found for each rate "
            "of "
            "false alarms; its diagonal is guessing. Calibration has a point for each fifth of the "
            "rows; "
            "probabilities that can be taken at their word lie on its diagonal.",
            s->v->positive ? dadl_format(cx, "class %s", dadl_listed(cx, &s->v->positive, 1))
                           : "each class against the rest, and the predicted class's probability"));
    fputs("</figure>\n", page);
}

static void tell(dadl_context *cx, FILE *page, const void *argument)
{
    const study *s = argument;
    if (page) {
        dadl_tell_verdict(cx, page, s->verdict);
    } else if (*s->remarks.notes) {
        dadl_tell_remarks(page, &s->remarks);
    }
    dadl_tell_heading(page, "Domain by domain");
    dadl_tell_paragraph(page, protocol(cx, s));
    if (page && s->scored) {
        draw_forest(cx, page, s);
    }
    tell_domains(cx, page, s);
    if (page && s->own->mean->roc_points) {
        dadl_tell_heading(page, "Ranking and probabilities");
        draw_curves(cx, page, s);
    }
    dadl_tell_heading(page, "All metrics");
    tell_means(cx, page, s);
    if (page) {
        dadl_tell_remarks(page, &s->remarks);
    } else {
        dadl_tell_verdict(cx, page, s->verdict);
    }
}

/* ---- For programs ---- */

static json_t *json_result(dadl_context *cx, const dadl_domain_result *d)
{
    return dadl_json_with_figures(
        cx,
        DADL_JSON({"domain", dadl_json_text(d->domain)}, {"rows", dadl_json_count(d->rows)},
                  {"labels", dadl_json_count(d->labels)}, {"excuse", dadl_json_text(d->excuse)}),
        d->figures);
}

static json_t *json_method(dadl_context *cx, const dadl_method_result *m)
{
    json_t *domains = json_array();
    for (const dadl_domain_result *const *d = m->domains; *d; d++) {
        json_array_append_new(domains, json_result(cx, *d));
    }
    return DADL_JSON({"method", dadl_json_text(m->method)}, {"domains", domains},
                     {"mean", json_result(cx, m->mean)});
}

static json_t *json_rival(dadl_context *cx, const dadl_method_result *m)
{
    const dadl_figure lead = {"lead", NULL, m->lead->value, m->lead->low, m->lead->high};
    return dadl_json_with_figures(cx, json_method(cx, m), (const dadl_figure *[]){&lead, NULL});
}

static json_t *as_json(dadl_context *cx, const study *s)
{
    json_t *others = json_array();
    for (const dadl_method_result *const *m = s->v->methods + 2; *m; m++) {
        json_array_append_new(others, json_rival(cx, *m));
    }
    json_t *all = json_method(cx, s->own);
    json_object_update_new(all, DADL_JSON({"unadapted", json_rival(cx, s->unadapted)},
                                          {"others", others},
                                          {"metric", dadl_json_text(s->own->lead->name)},
                                          {"positive", dadl_json_text(s->v->positive)},
                                          {"verdict", dadl_json_text(s->verdict)},
                                          {"notes", dadl_json_list(s->remarks.notes)},
                                          {"warnings", dadl_json_list(s->remarks.warnings)}));
    return all;
}

static void print_predictions(dadl_context *cx, const study *s, bool regression)
{
    puts(regression ? "row,value"
                    : (s->v->positive ? "row,label,probability" : "row,label,confidence"));
    for (size_t i = 0; i < s->v->rows; i++) {
        if (!isnan(s->own->values[i])) {
            printf("%zu,%s%s%.9g\n", i + 1, regression ? "" : dadl_csv_cell(cx, s->own->classes[i]),
                   regression ? "" : ",", s->own->values[i]);
        }
    }
}

static void run(dadl_context *cx, dadl_call *call)
{
    if (!dadl_option_text(call, "domain") || dadl_option_text(call, "to")) {
        dadl_misuse(cx, call,
                    "give --domain COLUMN and no --to, as every domain is the target in turn");
    }
    if (dadl_option_text(call, "json") && dadl_option_text(call, "predictions")) {
        dadl_misuse(cx, call, "give --json or --predictions, but not both");
    }
    const size_t labels = dadl_option_count(cx, call, "labels", 0, DADL_MAX_ROWS, 0);
    dadl_classifier *classifier = dadl_start(cx, call);
    dadl_frame *data = dadl_open_data(cx, call);
    const char *page = dadl_page_path(cx, call);
    study s = {.ordered = dadl_option_text(call, "ordered")};
    dadl_check(cx, classifier,
               dadl_validate(classifier, data, dadl_option_text(call, "methods"), labels, s.ordered,
                             &s.v));
    s.own = s.v->methods[0];
    s.unadapted = s.v->methods[1];
    for (; s.own->domains[s.domains]; s.domains++) {
        s.scored += isnan(s.own->domains[s.domains]->score->value) ? 0 : 1;
    }
    s.remarks = dadl_remarks_of(cx, classifier);
    s.verdict = dadl_format(cx, "%s%s%s%s", how_it_does(cx, &s), what_it_misses(cx, &s),
                            whether_adapting_helps(cx, &s), where_adapting_harms(cx, &s));
    if (dadl_option_text(call, "json")) {
        dadl_print_json(cx, as_json(cx, &s));
    } else if (dadl_option_text(call, "predictions")) {
        print_predictions(cx, &s, dadl_option_text(call, "response"));
    } else {
        tell(cx, NULL, &s);
    }
    if (page) {
        dadl_write_page(cx, page, "Will it work in a new domain?", tell, &s);
    }
}

const dadl_command dadl_command_validate = {
    .name = "validate",
    .summary = "find out how it will do in a domain that it has not seen",
    .description =
        "Leaves each domain out in turn, fits on the others as 'dadl fit' would, adapts to the "
        "domain's rows without their labels, and scores it. Prints each domain's figures and their "
        "mean, with 95 % intervals, beside the same method unadapted.\n"
        "The figure that leads is the AUC for two classes, balanced accuracy for more, and the "
        "RMSE "
        "for a --response. No row of a --group that is scored takes part in the fit with its "
        "label.",
    .example = "dadl validate --data heart.csv --domain hospital --label disease --report report\n"
               "dadl validate --data sales.csv --domain year --response price --ordered --json",
    .options =
        (const dadl_option[]){
            {"data", "FILE", "one table of all domains, with their column named by --domain",
             DADL_REQUIRED, 0},
            {.name = "label-file", .value = "FILE", .meaning = "the labels, one a row"},
            {.name = "labels",
             .value = "N",
             .meaning = "show the fit N drawn labels of the domain, and score the rest"},
            {.name = "ordered",
             .meaning =
                 "fit only on earlier domains: by their numbers or dates, or else as they appear"},
            {"method", "METHOD", "one of 'dadl methods' (default: bridge)", DADL_OPTIONAL, 'm'},
            {"set", "KEY=VALUE", "set a parameter of that method", DADL_REPEATS, 0},
            {"search", "KEY=A,B,...", "choose among values within each fit, as 'dadl fit' does",
             DADL_REPEATS, 0},
            {"scorer", "NAME", "what --search goes by, as in 'dadl fit'", DADL_OPTIONAL, 0},
            {.name = "methods",
             .value = "METHODS",
             .meaning = "also run these, at their defaults, as in logistic,forest"},
            {.name = "seed",
             .value = "N",
             .meaning = "the seed of all random choices (default: 1)"},
            DADL_DECISION_OPTIONS,
            DADL_METRIC_OPTIONS("the figure that leads"),
            DADL_ADVICE_OPTIONS,
            {.name = "predictions",
             .meaning = "print instead, as CSV, the answer for each row that was scored"},
            {0},
        },
    .reads_tables = true,
    .run = run,
};
