/* dadl diagnose: how the target differs from the sources, and what to do about it. */
#include "cli/advice.h"
#include "cli/chart.h"
#include "cli/drift.h"
#include "cli/files.h"
#include "cli/page.h"
#include "core/labels.h"
#include "core/limits.h"
#include "core/text.h"
#include "core/wording.h"

#include <math.h>
#include <string.h>

/* Lines of a table or a plot; --json has them all. */
enum { MOST_COLUMNS = 10, MOST_CLASSES = 20 };

/* With fewer labels, `compare` can tell only gross differences. */
enum { ENOUGH_LABELS = 20 };

/* A share of novel rows below this is common where the target has no new class. */
static const double NOTABLE = 0.05;

/* Small samples of one population now and then reach a separability just below this. */
static const double SLIGHT = 0.6;

typedef struct {
    const dadl_diagnosis *diagnosis;
    dadl_said remarks;
    const char *verdict, *next;
    const char *const *steps;
} advice;

static bool is(const dadl_diagnosis *d, const char *shift)
{
    return strcmp(d->shift, shift) == 0;
}

static bool mostly_labelled(const dadl_diagnosis *d)
{
    return d->labelled >= ENOUGH_LABELS && 2 * d->labelled > d->rows;
}

static const char *verdict_of(const dadl_diagnosis *d)
{
    if (is(d, "features") && d->separability < SLIGHT) {
        return "The features have shifted slightly at most, so adapting has little to mend.";
    }
    if (is(d, "both") && mostly_labelled(d)) {
        return d->class_count ? "The features have shifted, and the class mix has changed too."
                              : "The features have shifted, and the responses have moved too.";
    }
    static const char *const verdicts[][3] = {
        /* for classes, and for a number */
        {"none",
         "The target looks like the source, so adapting has little to mend. Only labels "
         "can show whether like rows still have like classes.",
         "The target looks like the source, so adapting has little to mend. Only labels can show "
         "whether like rows still have like responses."},
        {"mix",
         "The class mix has changed, and that explains most of the difference. Methods that "
         "align the domains would do harm; correcting for the mix is enough.",
         "The responses have moved, and that explains most of the difference. Methods that centre "
         "the domains would erase the change."},
        {"features",
         "The features have shifted, with no firm sign that the class mix has. This is "
         "the kind of shift that adapting can mend.",
         "The features have shifted, with no firm sign that the responses have. This is the kind "
         "of shift that adapting can mend."},
        {"both",
         "The features have shifted, and the class mix seems to have changed too. Without "
         "labels the two are hard to tell apart, so doubt the estimated shares.",
         "The features have shifted, and the responses seem to have moved too. Without labels the "
         "two are hard to tell apart, so doubt the estimated mean."},
        {"unlike", "The domains have different columns, so their rows cannot be compared. Only the "
                   "target's labels tie them together."}};
    for (size_t k = 0; k < DADL_COUNT(verdicts); k++) {
        if (is(d, verdicts[k][0])) {
            return verdicts[k][!d->class_count && verdicts[k][2] ? 2 : 1];
        }
    }
    return "These rows are too few, or the signs too faint, to say how the domains differ.";
}

/* One column that all but names the domain, among others that do not. */
static bool has_telltale(const dadl_diagnosis *d)
{
    static const double apart = 0.9;
    return d->moved[0] && d->moved[0]->distance > apart &&
           !(d->moved[1] && d->moved[1]->distance > apart / 2) && !is(d, "mix");
}

/* The moved column whose spread changed as with a new unit, if any.  That of an indicator only
 * follows its mean. */
static const dadl_moved_column *rescaled(const dadl_diagnosis *d)
{
    static const double factor = 8; /* so that a factor of 10 is seldom missed */
    for (const dadl_moved_column *const *each = d->moved; *each; each++) {
        const dadl_moved_column *m = *each;
        const double less = fmin(m->source_sd, m->target_sd);
        const bool indicator = fabs(m->source_sd * m->source_sd -
                                    m->source_mean * (1 - m->source_mean)) < 1e-9 * m->source_mean;
        if (!indicator && less > 0 && fmax(m->source_sd, m->target_sd) > factor * less) {
            return m;
        }
    }
    return NULL;
}

static bool is_unknown(const dadl_diagnosis *d, size_t label)
{
    return d->most_shares[label] - d->least_shares[label] > DADL_WIDEST_SHARE;
}

static bool shares_in_doubt(const dadl_diagnosis *d)
{
    bool any = false;
    for (size_t c = 0; c < d->class_count; c++) {
        any = any || is_unknown(d, c);
    }
    return any;
}

static const char *const *steps_of(dadl_context *cx, const dadl_diagnosis *d)
{
    enum { MOST_STEPS = 4 };
    const char **steps = DADL_NEW(cx, const char *, MOST_STEPS + 1);
    const char **step = steps;
    const dadl_moved_column *odd = rescaled(d);
    if (odd) {
        *step++ = dadl_format(cx,
                              "The column '%s' has an sd of %.3g in the source and %.3g in the "
                              "target. Check its unit, and look for wild values.",
                              dadl_shown(cx, odd->name), odd->source_sd, odd->target_sd);
    } else if (has_telltale(d)) {
        *step++ =
            dadl_format(cx,
                        "The column '%s' hardly overlaps between the domains. Check its unit; "
                        "if it is a date or a batch number, leave it out with --ignore.",
                        dadl_shown(cx, d->moved[0]->name));
    }
    if (d->novel_share >= NOTABLE) {
        *step++ = "Look at the novel rows, which 'dadl predict --novelty' marks with more than "
                  "0.5. If they are a new kind of sample, label some of them.";
    }
    if (shares_in_doubt(d)) {
        *step++ =
            "The rows cannot tell the class shares apart from a shift. Labels on rows "
            "drawn at random would settle them; or, if you know them, give them to 'dadl fit' "
            "with --shares.";
    } else if ((is(d, "mix") || is(d, "both")) && !mostly_labelled(d)) {
        *step++ =
            d->class_count
                ? "If you know the target's class shares, give them to 'dadl fit' with --shares."
                : "Five labels on rows drawn at random would settle the mean. If the domains hold "
                  "the same kind of samples, fit with --set change=0.";
    }
    *step =
        d->labelled >= ENOUGH_LABELS
            ? "Let 'dadl compare' test the methods on the target's labels."
            : "Fit the default method. To improve it, label the rows that 'dadl suggest' names; "
              "to measure it, label 20 or more at random and run 'dadl compare'.";
    return steps;
}

static void tell_separability(dadl_context *cx, FILE *page, const dadl_diagnosis *d)
{
    if (!isnan(d->separability)) {
        const bool reweighted = (is(d, "mix") || is(d, "both")) && !isnan(d->residual);
        dadl_tell_paragraph(
            page,
            dadl_format(
                cx,
                "A classifier tells target rows from source rows %.0f %% of the time (%.0f "
                "to %.0f), where 50 %% is guessing.%s",
                100 * d->separability, 100 * d->low, 100 * d->high,
                reweighted
                    ? dadl_format(cx, " With the source drawn in the target's %s, that is %.0f %%.",
                                  d->class_count ? "class mix" : "range of responses",
                                  100 * d->residual)
                    : ""));
    }
    dadl_tell_paragraph(
        page, dadl_format(
                  cx, "%.1f %% of the target's rows are novel: far from %s.", 100 * d->novel_share,
                  d->class_count
                      ? "every known class. A new class that lies near an old one is not counted"
                      : "the labelled rows"));
}

static void draw_maps(FILE *page, const dadl_diagnosis *d)
{
    if (!d->given && !d->adapted) {
        return;
    }
    fputs("<figure>\n", page);
    if (d->given) {
        dadl_draw_map(page, "As given", d->given, d->point_count);
    }
    if (d->adapted) {
        dadl_draw_map(page, "After adapting", d->adapted, d->point_count);
    }
    dadl_element(
        page, "figcaption",
        !d->class_count
            ? "Rows of the first source (grey rings) and the target (blue dots; orange crosses if "
              "novel) on their two principal axes."
            : "Rows of the first source (grey rings) and the target (blue dots; orange crosses "
              "if novel) on their two principal axes. After adapting, a row lies toward the "
              "class that it is taken for, and further out the surer that is. Neither plot "
              "shows that the answers are right.");
    fputs("</figure>\n", page);
}

static void draw_figure(dadl_context *cx, FILE *page, const char *title, const dadl_dot_line *lines,
                        size_t count, const char *caption)
{
    if (page) {
        fputs("<figure>\n", page);
        dadl_draw_dots(cx, page, title, lines, count);
        dadl_element(page, "figcaption", caption);
        fputs("</figure>\n", page);
    }
}

static void tell_columns(dadl_context *cx, FILE *page, const dadl_diagnosis *d)
{
    size_t moved = 0;
    while (d->moved[moved]) {
        moved++;
    }
    dadl_tell_heading(page, "Columns");
    if (!moved) {
        dadl_tell_paragraph(page, "No single column has moved beyond chance.");
        return;
    }
    dadl_tell_paragraph(
        page, dadl_format(cx,
                          "%zu of %s moved beyond chance%s. The gap is 0 for like columns, and 100 "
                          "for columns that do not overlap.",
                          moved, dadl_counted(cx, d->column_count, "column"),
                          moved > MOST_COLUMNS ? "; these moved most" : ""));
    dadl_sheet sheet = {.sides = "lrrrrr"};
    dadl_cells(cx, &sheet, "column|gap|source mean|sd|target mean|sd");
    dadl_dot_line lines[MOST_COLUMNS];
    for (size_t k = 0; k < DADL_MIN(moved, MOST_COLUMNS); k++) {
        const dadl_moved_column *m = d->moved[k];
        lines[k] = (dadl_dot_line){m->name, 100 * m->distance, 0, 100 * m->distance};
        dadl_cell(cx, &sheet, m->name);
        dadl_cells(cx, &sheet,
                   dadl_format(cx, "%.0f|%.4g|%.4g|%.4g|%.4g", 100 * m->distance, m->source_mean,
                               m->source_sd, m->target_mean, m->target_sd));
    }
    draw_figure(cx, page, "Gap between the domains", lines, DADL_MIN(moved, MOST_COLUMNS),
                "The Kolmogorov-Smirnov distance, in percent.");
    dadl_tell_sheet(cx, page, &sheet);
}

static void tell_shares(dadl_context *cx, FILE *page, const dadl_diagnosis *d)
{
    const bool many = d->class_count > MOST_CLASSES;
    double *changes = DADL_NEW(cx, double, d->class_count);
    for (size_t c = 0; many && c < d->class_count; c++) {
        changes[c] = fabs(d->shares[c] - d->source_shares[c]);
    }
    const size_t *order = dadl_argsort(cx, changes, d->class_count);
    dadl_tell_heading(page, "Classes");
    dadl_tell_paragraph(
        page, dadl_format(cx, "%s, in percent. The target's are %s.",
                          many ? "The class shares that changed most" : "The class shares",
                          d->labelled < d->rows
                              ? "estimated, with the least and the most that its rows allow"
                              : "its labels'"));
    dadl_sheet sheet = {.sides = "lrrr"};
    dadl_cells(cx, &sheet, "class|source|target|interval");
    dadl_dot_line lines[MOST_CLASSES];
    const size_t shown = DADL_MIN(d->class_count, MOST_CLASSES);
    for (size_t k = 0; k < shown; k++) {
        const double from = 100 * d->source_shares[order[k]];
        const double to = 100 * d->shares[order[k]];
        const double low = 100 * d->least_shares[order[k]];
        const double high = 100 * d->most_shares[order[k]];
        lines[k] = (dadl_dot_line){d->classes[order[k]], to, low, high};
        dadl_cell(cx, &sheet, lines[k].name);
        dadl_cells(cx, &sheet,
                   dadl_format(cx, "%.1f|%s|%.0f to %.0f", from,
                               is_unknown(d, order[k]) ? "unknown" : dadl_format(cx, "%.1f", to),
                               low, high));
    }
    draw_figure(cx, page, "Class shares (%)", lines, shown, "The target's, with their intervals.");
    dadl_tell_sheet(cx, page, &sheet);
}

static void tell_means(dadl_context *cx, FILE *page, const dadl_diagnosis *d)
{
    dadl_tell_heading(page, "Response");
    dadl_tell_paragraph(
        page,
        dadl_format(cx, "Its mean is %.4g in the source. In the target it is estimated at %.4g%s.",
                    d->source_mean, d->mean,
                    isnan(d->unadapted_mean)
                        ? ""
                        : dadl_format(cx, ", and would be %.4g if the shift were all real",
                                      d->unadapted_mean)));
}

static void tell_outcome(dadl_context *cx, FILE *page, const advice *a)
{
    dadl_tell_verdict(cx, page, a->verdict);
    dadl_tell_list(page, "What to do", a->steps);
    dadl_tell_command(page, a->next);
}

static void tell(dadl_context *cx, FILE *page, const void *argument)
{
    const advice *a = argument;
    if (page) {
        tell_outcome(cx, page, a);
    }
    dadl_tell_remarks(page, &a->remarks);
    dadl_tell_heading(page, "Rows");
    tell_separability(cx, page, a->diagnosis);
    if (page) {
        draw_maps(page, a->diagnosis);
    }
    if (!is(a->diagnosis, "unlike")) {
        tell_columns(cx, page, a->diagnosis);
    }
    (a->diagnosis->class_count ? tell_shares : tell_means)(cx, page, a->diagnosis);
    if (!page) {
        tell_outcome(cx, page, a);
    }
}

static json_t *json_shares(const dadl_diagnosis *d, const double *shares)
{
    json_t *object = json_object();
    for (size_t c = 0; c < d->class_count; c++) {
        json_object_set_new_nocheck(object, d->classes[c], dadl_json_number(shares[c]));
    }
    return object;
}

static json_t *json_moved(const dadl_moved_column *m)
{
    return DADL_JSON({"name", dadl_json_text(m->name)}, {"distance", dadl_json_number(m->distance)},
                     {"source_mean", dadl_json_number(m->source_mean)},
                     {"source_sd", dadl_json_number(m->source_sd)},
                     {"target_mean", dadl_json_number(m->target_mean)},
                     {"target_sd", dadl_json_number(m->target_sd)});
}

static json_t *as_json(const advice *a)
{
    const dadl_diagnosis *d = a->diagnosis;
    json_t *moved = json_array();
    for (const dadl_moved_column *const *m = d->moved; *m; m++) {
        json_array_append_new(moved, json_moved(*m));
    }
    return DADL_JSON(
        {"shift", dadl_json_text(d->shift)}, {"verdict", dadl_json_text(a->verdict)},
        {"steps", dadl_json_list(a->steps)}, {"next", dadl_json_text(a->next)},
        {"separability", dadl_json_number(d->separability)}, {"low", dadl_json_number(d->low)},
        {"high", dadl_json_number(d->high)}, {"residual", dadl_json_number(d->residual)},
        {"novel_share", dadl_json_number(d->novel_share)}, {"rows", dadl_json_count(d->rows)},
        {"labelled", dadl_json_count(d->labelled)}, {"shares", json_shares(d, d->shares)},
        {"least_shares", json_shares(d, d->least_shares)},
        {"most_shares", json_shares(d, d->most_shares)},
        {"source_shares", json_shares(d, d->source_shares)},
        {"source_mean", dadl_json_number(d->source_mean)}, {"mean", dadl_json_number(d->mean)},
        {"unadapted_mean", dadl_json_number(d->unadapted_mean)},
        {"column_count", dadl_json_count(d->column_count)}, {"moved", moved},
        {"notes", dadl_json_list(a->remarks.notes)},
        {"warnings", dadl_json_list(a->remarks.warnings)});
}

static void run(dadl_context *cx, dadl_call *call)
{
    if (call->count > 0) {
        dadl_diagnose_batch(cx, call);
        return;
    }
    dadl_classifier *classifier = dadl_start(cx, call);
    const dadl_domain_files files = dadl_open_domains(cx, call);
    const char *page = dadl_page_path(cx, call);
    advice a = {0};
    dadl_check(cx, classifier,
               dadl_diagnose(classifier, files.sources, files.source_count,
                             dadl_only_target(cx, call, &files), &a.diagnosis));
    a.remarks = dadl_remarks_of(cx, classifier);
    a.verdict = verdict_of(a.diagnosis);
    a.steps = steps_of(cx, a.diagnosis);
    a.next = a.diagnosis->labelled >= ENOUGH_LABELS
                 ? dadl_command_on_same_files(cx, call, "dadl compare", false)
                 : dadl_format(cx, "%s -o model.mat",
                               dadl_command_on_same_files(cx, call, "dadl fit", false));
    if (dadl_option_text(call, "json")) {
        dadl_print_json(cx, as_json(&a));
    } else {
        tell(cx, NULL, &a);
    }
    if (page) {
        dadl_write_page(cx, page, "How do the domains differ?", tell, &a);
    }
}

const dadl_command dadl_command_diagnose = {
    .name = "diagnose",
    .summary = "see how the target differs from the source, or a batch from a model",
    .operands = "[MODEL] [FILE]",
    .description =
        "Says how well the domains can be told apart, which columns moved most, what the target's "
        "class shares seem to be, how many of its rows are unlike every known class, and what to "
        "do next. It needs no target labels.\n"
        "Several sources count as one. Large files are sampled. Files are read as by 'dadl fit'.\n"
        "With MODEL and FILE in place of the domains, it says how far FILE has drifted from the "
        "rows that the model last saw, in which columns, and whether to update or to label rows.",
    .example = "dadl diagnose --source studio.csv --target phone.csv --report diagnosis\n"
               "dadl diagnose model.mat march.csv",
    .options = (const dadl_option[]){DADL_DOMAIN_OPTIONS, DADL_ADVICE_OPTIONS, DADL_AS_OPTION, {0}},
    .reads_tables = true,
    .run = run,
};
