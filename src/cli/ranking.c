#include "cli/ranking.h"

#include "cli/chart.h"
#include "cli/figures.h"
#include "cli/page.h"
#include "core/text.h"
#include "core/wording.h"

#include <math.h>
#include <string.h>

/* "Helps" is said at the usual two-sided 5 %. */
static const double BEYOND_CHANCE = 0.025;

/* What luck gives this often or less, it gives seldom. */
static const double SELDOM = 0.05;

enum { MOST_DETAILED = 10 };

static bool is_by(const dadl_comparison *c, const char *metric)
{
    return strcmp(c->standings[0]->score->name, metric) == 0;
}

static bool regresses(const dadl_comparison *c)
{
    return is_by(c, "rmse") || is_by(c, "mae") || is_by(c, "r2");
}

/* "3.5 points", or "0.035 in AUC". */
static const char *margin(dadl_context *cx, const dadl_comparison *c, double lead)
{
    const dadl_figure *f = c->standings[0]->score;
    return dadl_format(cx, "%s%s%s%s", dadl_number_text(cx, f, lead), f->percent ? " points" : "",
                       is_by(c, "accuracy") ? "" : " in ", is_by(c, "accuracy") ? "" : f->title);
}

const dadl_standing *dadl_standing_of(const dadl_comparison *c, const char *method)
{
    const dadl_standing *const *s = c->standings;
    while (s[1] && strcmp((*s)->method, method) != 0) {
        s++;
    }
    return *s;
}

static size_t measured(const dadl_comparison *c)
{
    size_t count = 0;
    while (c->standings[count] && !c->standings[count]->excuse) {
        count++;
    }
    return count;
}

static const char *kind(const dadl_standing *s)
{
    if (s->traits & DADL_TRAIT_DEFAULT) {
        return "default";
    }
    return s->traits & DADL_TRAIT_CONTROL ? "control" : "";
}

const char *dadl_ranking_protocol(dadl_context *cx, const dadl_comparison *c)
{
    if (!c->folds) {
        return dadl_format(cx,
                           "This is no ranking. It shows on what percentage of %s a method "
                           "answers as %s does%s. A control does not adapt.",
                           dadl_counted(cx, c->rows, "target row"), c->baseline,
                           regresses(c) ? ", to a quarter of the response's deviation" : "");
    }
    const char *folds =
        dadl_format(cx,
                    c->across_sources ? "when each of %zu sources, with %zu labelled rows in all, "
                                        "stands in for the target without its labels"
                                      : "in %zu-fold cross-validation on %zu labelled target rows",
                    c->folds, c->rows);
    return dadl_format(
        cx, "%s %s, with the same folds for all. %sGains are over %s. A control does not adapt.%s",
        is_by(c, "accuracy") ? "Percent right"
                             : dadl_format(cx, "The %s", c->standings[0]->score->title),
        folds, c->commonest ? "Balanced accuracy counts each class alike. " : "", c->baseline,
        c->by_class && is_by(c, "accuracy")
            ? " The labels are even among the classes; the target may not be, so the "
              "intervals also allow for the source's class mix."
            : "");
}

dadl_sheet dadl_ranking_sheet(dadl_context *cx, const dadl_comparison *c)
{
    const char *second = c->commonest ? "balanced_accuracy" : "r2";
    dadl_sheet sheet = {.sides = c->folds ? "llrrrrr" : "llr"};
    dadl_cells(cx, &sheet,
               c->folds
                   ? dadl_format(cx, "method||%s|95 %% interval|%s|gain|95 %% interval",
                                 c->standings[0]->score->title, c->commonest ? "balanced" : "R2")
                   : "method||agreement");
    for (size_t m = 0; m < measured(c); m++) {
        const dadl_standing *s = c->standings[m];
        const dadl_figure *f = s->score;
        dadl_cells(cx, &sheet, dadl_format(cx, "%s|%s", s->method, kind(s)));
        if (!c->folds) {
            dadl_cell(
                cx, &sheet,
                dadl_number_text(cx, &(dadl_figure){.percent = true, .decimals = 1}, s->agreement));
            continue;
        }
        const dadl_figure *other = dadl_figure_named(s->figures, second);
        dadl_cells(cx, &sheet,
                   dadl_format(cx, "%s|%s|%s", dadl_number_text(cx, f, f->value),
                               dadl_interval_text(cx, f),
                               dadl_number_text(cx, other, other->value)));
        dadl_cells(cx, &sheet,
                   strcmp(s->method, c->baseline) == 0
                       ? "|"
                       : dadl_format(cx, "%s|%s to %s", dadl_difference_text(cx, f, s->gain),
                                     dadl_difference_text(cx, f, s->gain_low),
                                     dadl_difference_text(cx, f, s->gain_high)));
    }
    return sheet;
}

dadl_sheet dadl_probability_sheet(dadl_context *cx, const dadl_comparison *c)
{
    dadl_sheet sheet = {.sides = "lrrrr"};
    dadl_cell(cx, &sheet,
              c->positive ? dadl_format(cx, "for %s", dadl_listed(cx, &c->positive, 1))
                          : "for each class");
    for (size_t m = 0; m <= DADL_MIN(measured(c), MOST_DETAILED); m++) {
        const dadl_standing *s = c->standings[m ? m - 1 : 0];
        if (m) {
            dadl_cell(cx, &sheet, s->method);
        }
        for (const char *const *name = dadl_probability_metrics; *name; name++) {
            const dadl_figure *f = dadl_figure_named(s->figures, *name);
            dadl_cell(cx, &sheet, m ? dadl_number_text(cx, f, f->value) : f->title);
        }
    }
    return sheet;
}

static const char *chance(dadl_context *cx, double p)
{
    return p < 0.001 ? "p < 0.001" : dadl_format(cx, "p = %.2g", p);
}

static const char *whether_adapting_helps(dadl_context *cx, const dadl_comparison *c)
{
    if (!c->adapter) {
        return "To learn whether adapting helps, compare both controls and methods that adapt.";
    }
    const double lead =
        dadl_standing_of(c, c->adapter)->gain - dadl_standing_of(c, c->control)->gain;
    if (lead <= 1e-12) {
        return dadl_format(cx,
                           "No sign that adapting helps: %s does no better than the control %s.",
                           c->adapter, c->control);
    }
    if (c->adapting_p <= BEYOND_CHANCE) {
        return dadl_format(cx,
                           "Adapting helps: %s beats %s, the best control, by %s, which "
                           "is beyond chance (%s).",
                           c->adapter, c->control, margin(cx, c, lead), chance(cx, c->adapting_p));
    }
    return dadl_format(cx,
                       "Adapting may help: %s leads %s, the best control, by %s, but on "
                       "%s that could be luck. %s labels would tell.",
                       c->adapter, c->control, margin(cx, c, lead),
                       dadl_counted(cx, c->across_sources ? c->folds : c->rows,
                                    c->across_sources ? "source" : "row"),
                       c->across_sources ? "Target" : "More target");
}

static const char *why_recommended(dadl_context *cx, const dadl_comparison *c,
                                   const dadl_standing *chosen)
{
    const dadl_standing *top = c->standings[0];
    if (strcmp(chosen->method, c->baseline) != 0) {
        return dadl_format(cx,
                           chosen->p <= SELDOM
                               ? "Use %s. It beats the default, %s, by %s, which luck would seldom "
                                 "give even the best of %zu (%s)."
                               : "Use %s. It leads the default, %s, by %s. The best of %zu could "
                                 "do that by luck (%s), but it is the better bet.",
                           chosen->method, c->baseline, margin(cx, c, chosen->gain),
                           measured(c) - 1, chance(cx, chosen->p));
    }
    if (!(chosen->traits & DADL_TRAIT_DEFAULT)) {
        return dadl_format(cx, "Of these, use %s.", chosen->method);
    }
    if (top->gain <= 0) {
        return dadl_format(cx, "Use the default, %s: none of the others does better.",
                           chosen->method);
    }
    if (strcmp(top->method, "majority") == 0) {
        return dadl_format(cx,
                           "Use the default, %s. majority leads it by %s, but gives one "
                           "answer for all rows.",
                           chosen->method, margin(cx, c, top->gain));
    }
    if (is_by(c, "accuracy") && top->balanced_accuracy < chosen->balanced_accuracy) {
        return dadl_format(cx,
                           "Use the default, %s. %s leads it by %s, but at the cost of "
                           "the rarer classes.",
                           chosen->method, top->method, margin(cx, c, top->gain));
    }
    return dadl_format(cx,
                       "Use the default, %s. %s leads it by %s, but the best of %zu "
                       "could do that by luck.",
                       chosen->method, top->method, margin(cx, c, top->gain), measured(c) - 1);
}

/* Names the best by balanced accuracy, if it is well ahead. */
static const char *fairest(dadl_context *cx, const dadl_comparison *c, const dadl_standing *chosen)
{
    static const double notable = 0.1;
    const dadl_standing *best = chosen;
    for (size_t m = 0; m < measured(c); m++) {
        best =
            c->standings[m]->balanced_accuracy > best->balanced_accuracy ? c->standings[m] : best;
    }
    return best->balanced_accuracy < chosen->balanced_accuracy + notable
               ? ""
               : dadl_format(cx, " If those matter most, %s does best so far: %.1f against %.1f.",
                             best->method, 100 * best->balanced_accuracy,
                             100 * chosen->balanced_accuracy);
}

static const char *what_to_expect(dadl_context *cx, const dadl_comparison *c,
                                  const dadl_standing *chosen)
{
    dadl_figure expected = *chosen->score;
    expected.value = c->expected;
    expected.low = c->expected_low;
    expected.high = c->expected_high;
    const char *text = dadl_format(
        cx, "%s about %s%s.", c->across_sources ? "In a domain like the sources, expect" : "Expect",
        is_by(c, "accuracy")
            ? dadl_format(cx, "%.0f %% right (%.0f to %.0f)", 100 * c->expected,
                          100 * c->expected_low, 100 * c->expected_high)
            : dadl_format(cx, "%s in %s", dadl_figure_text(cx, &expected), expected.title),
        fabs(chosen->score->value - c->expected) >= 0.005
            ? ", worse than its score, as winning takes some luck"
            : "");
    if (!is_by(c, "accuracy") || c->commonest_share < chosen->accuracy) {
        return text;
    }
    return dadl_format(cx,
                       "%s\nBeware: always answering '%s' would get %.1f %% of these rows right. "
                       "Judge with --metric balanced_accuracy or auc%s.%s",
                       text, dadl_shown(cx, c->commonest), 100 * c->commonest_share,
                       c->across_sources ? "" : ", and label more rows of the other classes",
                       fairest(cx, c, chosen));
}

/* Without labels, this is the one sign that the choice matters. */
static const char *dissent(dadl_context *cx, const dadl_comparison *c)
{
    static const double notable = 0.2;
    double differing = 0;
    double controls = 0;
    for (size_t m = 0; m < measured(c); m++) {
        if (c->standings[m]->traits & DADL_TRAIT_CONTROL) {
            differing += 1 - c->standings[m]->agreement;
            controls++;
        }
    }
    if (!controls || !(differing >= notable * controls) ||
        dadl_standing_of(c, c->baseline)->traits & DADL_TRAIT_CONTROL) {
        return "";
    }
    return dadl_format(cx,
                       " The choice matters: on average a control answers %.0f %% of the rows "
                       "otherwise. %s",
                       100 * differing / controls,
                       regresses(c)
                           ? "If the instrument is the same, and only the samples differ, the "
                             "controls may be the better."
                           : "If the target's class mix is far from the source's, the controls may "
                             "be the better; give the mix with --shares if you know it.");
}

const char *dadl_ranking_verdict(dadl_context *cx, const dadl_comparison *c)
{
    const dadl_standing *chosen = dadl_standing_of(c, c->recommended);
    const char *which =
        chosen->traits & DADL_TRAIT_DEFAULT ? "the default" : "the simplest of these";
    if (!c->folds) {
        return dadl_format(
            cx,
            "The methods cannot be ranked with so few target labels, so use %s, %s.%s\nFor a real "
            "test, label 20 or more target rows at random%s and compare again.",
            which, chosen->method, dissent(cx, c),
            regresses(c) ? "," : ", or three of each class,");
    }
    if (chosen->excuse) {
        return dadl_format(cx,
                           "Use %s, %s. Its time ran out, so nothing was shown to beat it; raise "
                           "--budget, or lower --rows.",
                           which, chosen->method);
    }
    return dadl_format(cx, "%s\n%s %s", whether_adapting_helps(cx, c),
                       why_recommended(cx, c, chosen), what_to_expect(cx, c, chosen));
}

/* An excuse without the method's name, with which it often starts. */
static const char *reason(const dadl_standing *s)
{
    const size_t length = strlen(s->method);
    const bool named = strncmp(s->excuse, s->method, length) == 0 && s->excuse[length] == ' ';
    return s->excuse + (named ? length + 1 : 0);
}

const char *const *dadl_ranking_excuses(dadl_context *cx, const dadl_comparison *c)
{
    const dadl_standing *const *rest = c->standings + measured(c);
    size_t count = 0;
    while (rest[count]) {
        count++;
    }
    const char **lines = DADL_NEW(cx, const char *, count + 1);
    const char **names = DADL_NEW(cx, const char *, count);
    bool *told = DADL_NEW(cx, bool, count);
    for (size_t i = 0, line = 0; i < count; i++) {
        size_t alike = 0;
        for (size_t k = i; k < count; k++) {
            if (!told[k] && strcmp(reason(rest[k]), reason(rest[i])) == 0) {
                told[k] = true;
                names[alike++] = rest[k]->method;
            }
        }
        if (alike) {
            lines[line++] = dadl_format(cx, "%s: %s", dadl_join(cx, names, alike), reason(rest[i]));
        }
    }
    return lines;
}

void dadl_draw_ranking(dadl_context *cx, FILE *page, const dadl_comparison *c)
{
    const size_t count = measured(c);
    dadl_dot_line *scores = DADL_NEW(cx, dadl_dot_line, count);
    dadl_dot_line *gains = DADL_NEW(cx, dadl_dot_line, count);
    for (size_t m = 0; m < count; m++) {
        const dadl_standing *s = c->standings[m];
        const bool open = s->traits & DADL_TRAIT_CONTROL;
        const dadl_figure *f = s->score;
        const double unit = dadl_in_units(f, 1);
        const double points = strcmp(s->method, c->baseline) == 0 ? 0 : unit;
        scores[m] =
            c->folds
                ? (dadl_dot_line){s->method, unit * f->value, unit * f->low, unit * f->high, open}
                : (dadl_dot_line){s->method, 100 * s->agreement, 0, 100 * s->agreement, open};
        gains[m] = (dadl_dot_line){s->method, points * s->gain, points * s->gain_low,
                                   points * s->gain_high, open};
    }
    fputs("<figure>\n", page);
    dadl_draw_dots(cx, page,
                   c->folds ? dadl_figure_heading(cx, c->standings[0]->score)
                            : dadl_format(cx, "Agreement with %s (%%)", c->baseline),
                   scores, count);
    if (c->folds) {
        dadl_draw_dots(cx, page,
                       dadl_format(cx, "Gain over %s%s", c->baseline,
                                   c->standings[0]->score->percent ? " (points)" : ""),
                       gains, count);
    }
    dadl_element(page, "figcaption",
                 dadl_format(cx, "%sFilled blue dots adapt; open grey dots are controls.",
                             c->folds ? "Lines are 95 % intervals. " : ""));
    fputs("</figure>\n", page);
}
