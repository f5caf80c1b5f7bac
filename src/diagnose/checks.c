#include "diagnose/checks.h"

#include "core/labels.h"
#include "core/text.h"
#include "core/wording.h"

#include <ctype.h>
#include <fnmatch.h>
#include <math.h>
#include <string.h>

/* Each of these returns its warning, or NULL. */
typedef const char *check(dadl_context *cx, const dadl_dataset *data);

/* The classes that have labelled rows in one of the domains first .. end - 1. */
static bool *present(dadl_context *cx, const dadl_problem *problem, size_t first, size_t end)
{
    bool *has = DADL_NEW(cx, bool, problem->classes);
    for (size_t d = first; d < end; d++) {
        for (size_t i = 0; i < problem->domains[d].x->size1; i++) {
            has[problem->domains[d].y[i]] = true;
        }
    }
    return has;
}

static const char *absent(dadl_context *cx, const dadl_dataset *data, size_t first, size_t end)
{
    const bool *has = present(cx, &data->problem, first, end);
    const char **names = DADL_NEW(cx, const char *, data->classes.count);
    size_t count = 0;
    for (size_t c = 0; c < data->classes.count; c++) {
        if (!has[c]) {
            names[count++] = data->classes.names[c];
        }
    }
    return count ? dadl_listed(cx, names, count) : NULL;
}

static const char *classes_of_no_source(dadl_context *cx, const dadl_dataset *data)
{
    const char *names = absent(cx, data, 0, data->problem.sources);
    return names
               ? dadl_format(cx,
                             "the target has labels that no source has: %s; check their spelling, "
                             "and name a mark of unlabelled rows with " DADL_OPTION("unlabelled"),
                             names)
               : NULL;
}

static size_t *target_counts(dadl_context *cx, const dadl_problem *problem)
{
    const dadl_domain *target = dadl_target(problem);
    return dadl_class_counts(cx, target->y, target->x->size1, problem->classes);
}

/* 0 and -1 often stand for "no label", and nothing else would tell if a source has that class.  The
 * sign is that it fills three quarters of the target, and under half of the sources. */
static const char *class_like_placeholder(dadl_context *cx, const dadl_dataset *data)
{
    static const char *const MARKS[] = {"0", "-1"};
    const dadl_problem *problem = &data->problem;
    const size_t rows = dadl_table_rows(&data->tables[problem->sources]);
    for (size_t k = 0; k < DADL_COUNT(MARKS); k++) {
        const size_t c = dadl_class_of(&data->classes, MARKS[k]);
        const size_t marked = c < problem->classes ? target_counts(cx, problem)[c] : 0;
        size_t all = 0;
        size_t same = 0;
        for (const dadl_domain *s = problem->domains; s < dadl_target(problem); s++) {
            for (size_t i = 0; i < s->x->size1; i++, all++) {
                same += s->y[i] == c;
            }
        }
        if (4 * marked > 3 * rows && marked < rows && same > 0 && 2 * same <= all) {
            return dadl_format(
                cx,
                "%zu of the target's %zu rows are labelled '%s', far more than in the sources; if "
                "that marks a row without a label, say " DADL_OPTION_AS("unlabelled", "%s"),
                marked, rows, MARKS[k], MARKS[k]);
        }
    }
    return NULL;
}

static const char *classes_without_target_labels(dadl_context *cx, const dadl_dataset *data)
{
    const dadl_problem *problem = &data->problem;
    const dadl_domain *target = dadl_target(problem);
    const size_t rows = target->x->size1 + target->unlabelled->size1;
    if (target->x->size1 > 1 && target_counts(cx, problem)[target->y[0]] == rows) {
        const char *name = dadl_shown(cx, data->classes.names[target->y[0]]);
        return dadl_format(cx,
                           "every target row is labelled '%s'; if that only holds the label's "
                           "place, say " DADL_OPTION_AS("unlabelled", "%s"),
                           name, name);
    }
    const char *names = absent(cx, data, problem->sources, problem->sources + 1);
    return names && dadl_target(problem)->x->size1
               ? dadl_format(
                     cx, "no target row is labelled %s; if you know of any such rows, label a few",
                     names)
               : NULL;
}

/* A label without its case and spaces; a number in one spelling. */
static const char *essence(dadl_context *cx, const char *label)
{
    char *text = DADL_NEW(cx, char, strlen(label) + 1);
    for (char *end = text; *label; label++) {
        if (strncmp(label, "\xC2\xA0", 2) == 0) { /* a no-break space */
            label++;
        } else if (!isspace((unsigned char)*label)) {
            *end++ = (char)tolower((unsigned char)*label);
        }
    }
    double number = 0;
    const bool exact = dadl_parse_number(text, &number) && fabs(number) < 0x1p53;
    return exact ? dadl_format(cx, "%.17g", number) : text;
}

static const char *twin_labels(dadl_context *cx, const dadl_dataset *data)
{
    const char *const *names = data->classes.names;
    const char **essences = DADL_NEW(cx, const char *, data->classes.count);
    for (size_t b = 0; b < data->classes.count; b++) {
        essences[b] = essence(cx, names[b]);
        for (size_t a = 0; a < b; a++) {
            if (strcmp(essences[a], essences[b]) == 0) {
                return dadl_format(
                    cx,
                    "the labels '%s' and '%s' differ only in case, spaces or notation, yet count "
                    "as two classes; if they are one, spell them alike",
                    dadl_shown(cx, names[a]), dadl_shown(cx, names[b]));
            }
        }
    }
    return NULL;
}

/* Numbers are taken for measurements if there are more than a rating has half steps and some have
 * fractions; or if there are dozens, and they thin out as a distribution's tails do. */
enum { MOST_FRACTIONAL_CLASSES = 5, MOST_UNEVEN_CLASSES = 20, TAIL_ROWS = 2, PEAK_ROWS = 10 };

static const char *labels_like_measurements(dadl_context *cx, const dadl_dataset *data)
{
    const dadl_vocabulary *classes = &data->classes;
    size_t *counts = DADL_NEW(cx, size_t, classes->count);
    size_t rows = 0;
    for (size_t d = 0; d <= data->problem.sources; d++) {
        const dadl_domain *domain = &data->problem.domains[d];
        for (size_t i = 0; i < domain->x->size1; i++, rows++) {
            counts[domain->y[i]]++;
        }
    }
    bool numbers = true;
    bool fractions = false;
    bool tail = false;
    bool peak = false;
    for (size_t c = 0; c < classes->count; c++) {
        double value = 0;
        numbers = numbers && dadl_parse_number(classes->names[c], &value);
        fractions |= value != floor(value);
        tail |= counts[c] <= TAIL_ROWS;
        peak |= counts[c] >= PEAK_ROWS;
    }
    const bool scattered = rows >= 20 && 3 * classes->count > 2 * rows;
    if (numbers && (scattered || (fractions && classes->count > MOST_FRACTIONAL_CLASSES) ||
                    (tail && peak && classes->count > MOST_UNEVEN_CLASSES))) {
        return dadl_format(
            cx,
            "the labels look like a continuous measurement (%zu values from %s to "
            "%s); to predict the number, name its column with " DADL_OPTION("response"),
            classes->count, classes->names[0], classes->names[classes->count - 1]);
    }
    return NULL;
}

static const char *labels_like_identifiers(dadl_context *cx, const dadl_dataset *data)
{
    const dadl_vocabulary *classes = &data->classes;
    size_t rows = 0;
    for (size_t d = 0; d <= data->problem.sources; d++) {
        rows += data->problem.domains[d].x->size1;
    }
    return rows >= 20 && 3 * classes->count > 2 * rows
               ? dadl_format(cx,
                             "%zu labelled rows have %zu different labels; check that those are "
                             "classes, not ids or measurements",
                             rows, classes->count)
               : NULL;
}

/* A row of totals, or a slip of the keyboard: no source has the label twice. */
static const char *lone_label(dadl_context *cx, const dadl_dataset *data)
{
    const size_t classes = data->classes.count;
    bool *repeated = DADL_NEW(cx, bool, classes);
    const char **where = DADL_NEW(cx, const char *, classes);
    for (size_t s = 0; s < data->problem.sources; s++) {
        const dadl_domain *source = &data->problem.domains[s];
        const size_t *counts = dadl_class_counts(cx, source->y, source->x->size1, classes);
        for (size_t c = 0; c < classes; c++) {
            repeated[c] |= counts[c] > 1;
            if (counts[c] == 1 && source->x->size1 >= 4 * classes) {
                where[c] = data->tables[s].path;
            }
        }
    }
    for (size_t c = 0; c < classes; c++) {
        if (where[c] && !repeated[c]) {
            return dadl_format(cx,
                               "%s: only one row is labelled '%s'; correct it if it is misspelt, "
                               "and remove it if it is a total or a note",
                               dadl_shown(cx, where[c]), dadl_shown(cx, data->classes.names[c]));
        }
    }
    return NULL;
}

/* After dadl_reconcile(), first names differ only if all do. */
static const char *unrelated_columns(dadl_context *cx, const dadl_dataset *data)
{
    const dadl_table *target = &data->tables[data->problem.sources];
    for (const dadl_table *t = data->tables; t < target; t++) {
        if (t->columns && target->columns && dadl_table_width(t) == dadl_table_width(target) &&
            strcmp(t->columns[0], target->columns[0]) != 0) {
            return dadl_format(cx,
                               "%s and %s share no column name; a method that needs the same "
                               "features in both matches them by position",
                               dadl_shown(cx, t->path), dadl_shown(cx, target->path));
        }
    }
    return NULL;
}

/* Learning would go through, and give nearly every row that label. */
static void refuse_placeholder(dadl_context *cx, const dadl_dataset *data)
{
    const dadl_problem *problem = &data->problem;
    const dadl_table *target = &data->tables[problem->sources];
    const bool *in_sources = present(cx, problem, 0, problem->sources);
    const size_t *counts = target_counts(cx, problem);
    for (size_t c = 0; c < problem->classes; c++) {
        if (!in_sources[c] && 2 * counts[c] > dadl_table_rows(target)) {
            const char *name = dadl_shown(cx, data->classes.names[c]);
            dadl_fail(cx,
                      "%s: %zu of %s are labelled '%s', which no source has; if that marks a row "
                      "without a label, say " DADL_OPTION_AS(
                          "unlabelled", "%s") "; if it is a class, name another mark, as "
                                              "in " DADL_OPTION_AS("unlabelled", "NA"),
                      target->path, counts[c], dadl_counted(cx, dadl_table_rows(target), "row"),
                      name, name);
        }
    }
}

/* A spreadsheet's last row may sum up the others, and say so in a column of names.  The reader
 * passes over it only if it holds their sums. */
static bool ends_in_totals(const dadl_table *table)
{
    static const char TOTALS[] = "?(grand )@(total?(s)|sum|mean|average)?(:)";
    const size_t last = dadl_table_rows(table) - 1;
    if (table->ids && fnmatch(TOTALS, table->ids[last], FNM_EXTMATCH | FNM_CASEFOLD) == 0) {
        return true;
    }
    for (size_t j = 0; table->levels && j < table->x->size2; j++) {
        const double cell = DADL_AT(table->x, last, j);
        if (table->levels[j].count && !isnan(cell) &&
            fnmatch(TOTALS, table->levels[j].texts[(size_t)cell], FNM_EXTMATCH | FNM_CASEFOLD) ==
                0) {
            size_t i = 0;
            while (DADL_AT(table->x, i, j) != cell) {
                i++;
            }
            return i == last;
        }
    }
    return false;
}

void dadl_check_table(dadl_context *cx, const dadl_table *table)
{
    if (dadl_table_rows(table) > 1 && ends_in_totals(table)) {
        dadl_note(
            cx, "totals", table->path,
            "the last row looks like totals, but was read as a sample; remove it if it is none");
    }
}

void dadl_refuse_measurements(dadl_context *cx, const dadl_dataset *data)
{
    const char *text = labels_like_measurements(cx, data);
    if (text) {
        dadl_fail(cx, "%s: %s, or if each value is a class, say " DADL_OPTION("classes"),
                  data->tables->path, text);
    }
}

void dadl_check_dataset(dadl_context *cx, const dadl_dataset *data, bool marks_stated)
{
    static const struct {
        const char *code;
        check *run;
        bool of_features;
    } checks[] = {{"twin_labels", twin_labels},
                  {"target_classes", classes_of_no_source},
                  {"placeholder", class_like_placeholder},
                  {"few_labels", classes_without_target_labels},
                  {"continuous", labels_like_measurements},
                  {"identifiers", labels_like_identifiers},
                  {"lone_label", lone_label},
                  {"unrelated", unrelated_columns, true}};
    const dadl_mark mark = dadl_enter(cx);
    const bool classes = !dadl_is_regression(data->problem.classes);
    if (!marks_stated && classes) {
        refuse_placeholder(cx, data);
    }
    for (size_t i = 0; i < DADL_COUNT(checks); i++) {
        const char *text = classes || checks[i].of_features ? checks[i].run(cx, data) : NULL;
        if (text) {
            dadl_warn(cx, checks[i].code, NULL, "%s", text);
        }
    }
    dadl_leave(cx, mark);
}
