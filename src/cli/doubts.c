#include "cli/doubts.h"

#include "cli/print.h"
#include "core/labels.h"
#include "core/text.h"

#include <ctype.h>
#include <string.h>

/* Each of these returns its warning, or NULL. */
typedef const char *doubt(dadl_context *cx, const dadl_inputs *inputs);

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

static const char *absent(dadl_context *cx, const dadl_inputs *inputs, size_t first, size_t end)
{
    const bool *has = present(cx, &inputs->problem, first, end);
    const char **names = DADL_NEW(cx, const char *, inputs->classes.count);
    size_t count = 0;
    for (size_t c = 0; c < inputs->classes.count; c++) {
        if (!has[c]) {
            names[count++] = inputs->classes.names[c];
        }
    }
    return count ? dadl_listed(cx, names, count) : NULL;
}

static const char *classes_of_no_source(dadl_context *cx, const dadl_inputs *inputs)
{
    const char *names = absent(cx, inputs, 0, inputs->problem.sources);
    return names ? dadl_format(cx,
                               "the target has labels that no source has: %s; check their "
                               "spelling, and leave the label of an unlabelled row empty",
                               names)
                 : NULL;
}

static const char *classes_without_target_labels(dadl_context *cx, const dadl_inputs *inputs)
{
    const dadl_problem *problem = &inputs->problem;
    const char *names = absent(cx, inputs, problem->sources, problem->sources + 1);
    return names && dadl_target(problem)->x->size1
               ? dadl_format(cx,
                             "no target row is labelled %s; methods that learn from target labels "
                             "will seldom predict those, so label a few if the target has any",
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
    return dadl_parse_number(text, &number) ? dadl_format(cx, "%.17g", number) : text;
}

static const char *twin_labels(dadl_context *cx, const dadl_inputs *inputs)
{
    const char *const *names = inputs->classes.names;
    const char **essences = DADL_NEW(cx, const char *, inputs->classes.count);
    for (size_t b = 0; b < inputs->classes.count; b++) {
        essences[b] = essence(cx, names[b]);
        for (size_t a = 0; a < b; a++) {
            if (strcmp(essences[a], essences[b]) == 0) {
                return dadl_format(cx,
                                   "the labels '%s' and '%s' differ only in case, spaces or "
                                   "notation, yet count as two classes; if they are one, spell "
                                   "them alike",
                                   dadl_shown(cx, names[a]), dadl_shown(cx, names[b]));
            }
        }
    }
    return NULL;
}

static const char *labels_like_ids(dadl_context *cx, const dadl_inputs *inputs)
{
    size_t rows = 0;
    for (size_t d = 0; d <= inputs->problem.sources; d++) {
        rows += inputs->problem.domains[d].x->size1;
    }
    return rows >= 20 && 3 * inputs->classes.count > 2 * rows
               ? dadl_format(cx,
                             "%zu labelled rows have %zu different labels; check that those are "
                             "classes, not ids or measurements",
                             rows, inputs->classes.count)
               : NULL;
}

/* A row of totals, or a slip of the keyboard. */
static const char *lone_label(dadl_context *cx, const dadl_inputs *inputs)
{
    const size_t classes = inputs->classes.count;
    for (size_t s = 0; s < inputs->problem.sources; s++) {
        const dadl_domain *source = &inputs->problem.domains[s];
        const size_t *counts = dadl_class_counts(cx, source->y, source->x->size1, classes);
        for (size_t c = 0; c < classes && source->x->size1 >= 4 * classes; c++) {
            if (counts[c] == 1) {
                return dadl_format(cx,
                                   "%s: only one row is labelled '%s'; correct it if it is "
                                   "misspelt, and remove it if it is a total or a note",
                                   dadl_shown(cx, inputs->tables[s].path),
                                   dadl_shown(cx, inputs->classes.names[c]));
            }
        }
    }
    return NULL;
}

static bool counts_rows(const gsl_matrix *x, size_t column)
{
    size_t i = 1;
    while (i < x->size1 && DADL_AT(x, i, column) == DADL_AT(x, i - 1, column) + 1) {
        i++;
    }
    return i == x->size1 && i >= 8;
}

static const char *id_as_feature(dadl_context *cx, const dadl_inputs *inputs)
{
    for (const dadl_table *t = inputs->tables; t <= inputs->tables + inputs->problem.sources; t++) {
        for (size_t j = 0; j < t->x->size2; j++) {
            if (counts_rows(t->x, j)) {
                return dadl_format(
                    cx,
                    "%s: feature %s counts the rows, like an id; if it is one, leave it out with "
                    "--ignore",
                    dadl_shown(cx, t->path),
                    t->columns ? dadl_listed(cx, &t->columns[j], 1)
                               : dadl_format(cx, "%zu", j + 1));
            }
        }
    }
    return NULL;
}

/* After dadl_reconcile(), first names differ only if all do. */
static const char *unrelated_columns(dadl_context *cx, const dadl_inputs *inputs)
{
    const dadl_table *target = &inputs->tables[inputs->problem.sources];
    for (const dadl_table *t = inputs->tables; t < target; t++) {
        if (t->columns && target->columns && t->x->size2 == target->x->size2 &&
            strcmp(t->columns[0], target->columns[0]) != 0) {
            return dadl_format(cx,
                               "%s and %s share no column name; a method that needs the same "
                               "features in both matches them by position",
                               dadl_shown(cx, t->path), dadl_shown(cx, target->path));
        }
    }
    return NULL;
}

const char *const *dadl_voice_doubts(dadl_context *cx, const dadl_inputs *inputs)
{
    static doubt *const doubts[] = {
        twin_labels,      classes_of_no_source, classes_without_target_labels,
        labels_like_ids,  lone_label,           id_as_feature,
        unrelated_columns};
    const char **texts = DADL_NEW(cx, const char *, DADL_COUNT(doubts) + 1);
    for (size_t i = 0, count = 0; i < DADL_COUNT(doubts); i++) {
        texts[count] = doubts[i](cx, inputs);
        if (texts[count]) {
            dadl_warn(texts[count++]);
        }
    }
    return texts;
}
