#include "features/encoder_column.h"

#include "core/text.h"
#include "data/names.h"
#include "data/typed.h"

#include <ctype.h>
#include <fnmatch.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* These are round numbers, chosen by judgement and tuned on nothing. */
enum {
    /* Fewer values say too little of a domain: its gaps are filled from all domains together. */
    ENOUGH_VALUES = 10,
    /* A domain lacks a column if it has too few values, and in under one row of this many. */
    ROWS_A_VALUE = 20,
    /* A column without gaps needs its median only for later files, so a sample will do. */
    MEDIAN_ROWS = 501,
    /* Each category costs a dense feature.  Only the commonest get one, unless the user asked... */
    MOST_INDICATORS = 100,
    /* ...and past this many, a column holds names or free text. */
    MOST_CATEGORIES = 1000,
    /* Text that differs in every one of this many rows names the rows. */
    LEAST_NAMES = 5,
    /* The target's new values get a notice if they fill more than one row of this many. */
    ROWS_A_NOVELTY = 20,
};

static const char MIXED[] = "correct it, make it a gap with " DADL_OPTION(
    "missing") ", or name the column "
               "with " DADL_OPTION("categorical") ", " DADL_OPTION("ignore") " or " DADL_OPTION(
                   "label");

static bool has_levels(const dadl_table *table, size_t j)
{
    return table->levels && table->levels[j].count;
}

static bool is_number(const char *text, double *value)
{
    return dadl_typed_number(text, 0, value);
}

const char *dadl_category_of(const dadl_table *table, size_t j, double cell,
                             char text[DADL_NUMBER_SIZE])
{
    if (!has_levels(table, j)) {
        return dadl_number_label(cell, text);
    }
    const char *level = table->levels[j].texts[(size_t)cell];
    const bool truth = isalpha((unsigned char)*level) && dadl_typed_number(level, '.', &cell);
    return truth ? dadl_number_label(cell, text) : dadl_plain_label(level, text);
}

double *dadl_numbers_of(dadl_context *cx, const dadl_table *table, size_t j, const char *remedy)
{
    dadl_notation notation = {0};
    dadl_column_notation column = {0};
    for (size_t k = 0; has_levels(table, j) && k < table->levels[j].count; k++) {
        dadl_preview_typed(&notation, table->levels[j].texts[k]);
    }
    double *numbers = DADL_NEW(cx, double, table->x->size1);
    for (size_t i = 0; i < table->x->size1; i++) {
        numbers[i] = DADL_AT(table->x, i, j);
        if (has_levels(table, j) && !isnan(numbers[i])) {
            const char *level = table->levels[j].texts[(size_t)numbers[i]];
            const char *problem = dadl_read_typed(&notation, &column, level, &numbers[i]);
            if (problem || isnan(numbers[i])) {
                dadl_fail(cx, "%s: '%.40s' %s%s%s", dadl_cell_place(cx, table, i, j), level,
                          problem ? problem : "is not a number; ", problem ? "" : remedy,
                          table->lines ? "; " DADL_OPTION("skip") " passes over a line" : "");
            }
        }
    }
    return numbers;
}

/* Writes a domain's values to `values`, unless that is NULL, from one row in `step`; and counts
 * them. */
static size_t values_in(const dadl_column *c, size_t d, size_t step, double *values)
{
    size_t count = 0;
    for (size_t i = c->pool->starts[d]; i < c->pool->starts[d + 1]; i += step) {
        if (values) {
            values[count] = c->cells[i];
        }
        count += isnan(c->cells[i]) == 0;
    }
    return count;
}

/* Filling such a column would mark the domain's rows, and so stand for its mix of classes.  A tiny
 * source cannot do that harm, and must not cost the others a column.  `ticks` is for a column that
 * is blank wherever it does not apply. */
static const char *lacked(dadl_context *cx, const dadl_column *c, bool ticks)
{
    const dadl_pool *p = c->pool;
    for (size_t d = 0, so_far = 0; d < p->count; d++) {
        const size_t rows = p->starts[d + 1] - p->starts[d];
        const size_t values = values_in(c, d, 1, NULL);
        const bool scarce = !ticks && values < ENOUGH_VALUES && values * ROWS_A_VALUE < rows;
        so_far += values;
        if (((values == 0 || scarce) && rows >= (d < p->sources ? ENOUGH_VALUES : 1)) ||
            (d + 1 == p->sources && so_far == 0)) {
            return dadl_format(cx, "%s in %s", values ? "nearly empty" : "empty",
                               p->tables[d].path);
        }
    }
    return NULL;
}

/* The median, which an outlier cannot move, of each domain's own values. */
static gsl_matrix *medians(dadl_context *cx, const dadl_column *c, bool gaps)
{
    const dadl_pool *p = c->pool;
    const size_t step = gaps ? 1 : p->starts[p->count] / MEDIAN_ROWS + 1;
    gsl_matrix *fills = dadl_zeros(cx, p->count, 1);
    const dadl_mark mark = dadl_enter(cx);
    double *values = DADL_NEW(cx, double, p->starts[p->count] / step + p->count + 1);
    size_t total = 0;
    for (size_t d = 0; d < p->count; d++) {
        const size_t count = values_in(c, d, step, values + total);
        fills->data[d] = count >= ENOUGH_VALUES ? gsl_stats_median(values + total, 1, count) : NAN;
        total += count;
    }
    double pooled = NAN;
    for (size_t d = 0; d < p->count; d++) {
        if (isnan(fills->data[d])) {
            pooled = isnan(pooled) ? gsl_stats_median(values, 1, total) : pooled;
            fills->data[d] = pooled;
        }
    }
    dadl_leave(cx, mark);
    return fills;
}

typedef struct {
    const char *text;
    size_t count, in_sources; /* of its cells */
} category;

typedef struct {
    category *categories; /* by text */
    size_t count, numbers, number_cells, cells;
} census;

static int by_text(const void *left, const void *right)
{
    return strcmp(((const category *)left)->text, ((const category *)right)->text);
}

/* Makes each cell the position of its text among those that it returns, in their order of
 * appearance. */
static dadl_texts gather_texts(dadl_context *cx, dadl_column *c, size_t j)
{
    const dadl_pool *p = c->pool;
    const dadl_mark mark = dadl_enter(cx);
    const char **texts = DADL_NEW(cx, const char *, p->starts[p->count]);
    for (size_t d = 0; d < p->count; d++) {
        char *numbers = dadl_alloc(cx, p->starts[d + 1] - p->starts[d], DADL_NUMBER_SIZE);
        for (size_t i = p->starts[d]; i < p->starts[d + 1]; i++, numbers += DADL_NUMBER_SIZE) {
            texts[i] = isnan(c->cells[i])
                           ? NULL
                           : dadl_category_of(&p->tables[d], j, c->cells[i], numbers);
        }
    }
    dadl_table all = {.x = &(gsl_matrix){p->starts[p->count], 1, 1, c->cells}};
    dadl_set_texts(cx, &all, 0, texts);
    const dadl_texts found = *all.levels;
    return (dadl_texts){dadl_keep(cx, mark, (void *)found.texts), found.count};
}

/* Gives the column its values, each in its first spelling, and makes its cells their positions. */
static census take_census(dadl_context *cx, dadl_column *c, size_t j, dadl_column_plan *plan)
{
    const dadl_texts texts = gather_texts(cx, c, j);
    size_t *place = dadl_first_spellings(cx, texts.texts, texts.count);
    census all = {DADL_NEW(cx, category, texts.count)};
    for (size_t k = 0; k < texts.count; k++) {
        place[k] = plan->as_it_is ? k : place[k];
        if (place[k] == k) {
            all.categories[all.count++].text = texts.texts[k];
        } else if (!plan->notice) {
            plan->notice = dadl_format(cx,
                                       "has both '%.40s' and '%.40s', and such spellings count as "
                                       "one; to keep them apart, name it with " DADL_OPTION("use"),
                                       texts.texts[place[k]], texts.texts[k]);
        }
    }
    qsort(all.categories, all.count, sizeof(category), by_text);
    for (size_t k = 0; k < texts.count; k++) {
        const category *v = bsearch(&(category){texts.texts[place[k]]}, all.categories, all.count,
                                    sizeof(category), by_text);
        place[k] = (size_t)(v - all.categories);
    }
    for (size_t i = 0; i < c->pool->starts[c->pool->count]; i++) {
        if (!isnan(c->cells[i])) {
            const size_t k = place[(size_t)c->cells[i]];
            c->cells[i] = (double)k;
            all.categories[k].count++;
            all.categories[k].in_sources += i < c->pool->starts[c->pool->sources];
            all.cells++;
        }
    }
    const char **values = DADL_NEW(cx, const char *, all.count);
    for (size_t k = 0; k < all.count; k++) {
        const bool number = is_number(values[k] = all.categories[k].text, &(double){0});
        all.numbers += number;
        all.number_cells += number ? all.categories[k].count : 0;
    }
    c->values = (dadl_texts){values, all.count};
    return all;
}

/* What follows the number in "12 kg", "$1,200.50" or "45%"; NULL if the text is not of that kind.
 */
static const char *unit_of(const char *text)
{
    text += strspn(text, "+-$€£¥ ");
    const char *unit = text;
    for (const char *c = text; *c && strchr("0123456789.,'’ \u00A0\u202F", *c); c++) {
        unit = isdigit((unsigned char)*c) ? c + 1 : unit;
    }
    const bool date =
        fnmatch("?([0-9])[0-9].?([0-9])[0-9].[0-9][0-9]?([0-9][0-9])", text, FNM_EXTMATCH) == 0;
    return isdigit((unsigned char)*text) && !strpbrk(unit, "0123456789") && !date ? unit : NULL;
}

/* Whether most cells are numbers, bare or with the commonest unit, and some are not bare. */
static bool are_quantities(const census *c)
{
    const category *commonest = NULL;
    double value = 0;
    for (const category *v = c->categories; v < c->categories + c->count; v++) {
        if (unit_of(v->text) && !is_number(v->text, &value) &&
            (!commonest || v->count > commonest->count)) {
            commonest = v;
        }
    }
    const char *common = commonest ? unit_of(commonest->text) : NULL;
    size_t cells = 0;
    size_t values = 0;
    for (const category *v = c->categories; common && v < c->categories + c->count; v++) {
        const char *unit = unit_of(v->text);
        if (is_number(v->text, &value) || (unit && strcmp(unit, common) == 0)) {
            cells += v->count;
            values++;
        }
    }
    return values > 1 && 2 * cells > c->cells;
}

/* Makes the cells numbers.  Fails at a text. */
static void read_numbers(dadl_context *cx, dadl_column *c, size_t j, const char *remedy)
{
    const dadl_pool *p = c->pool;
    const dadl_mark mark = dadl_enter(cx);
    for (size_t d = 0; d < p->count; d++, dadl_leave(cx, mark)) {
        memcpy(c->cells + p->starts[d], dadl_numbers_of(cx, &p->tables[d], j, remedy),
               (p->starts[d + 1] - p->starts[d]) * sizeof(double));
    }
    c->values = (dadl_texts){0};
}

/* Why a column of categories teaches nothing, or NULL. */
static const char *idle(dadl_context *cx, const dadl_column *c, const census *all, bool declared)
{
    const dadl_pool *p = c->pool;
    size_t *last_in = DADL_NEW(cx, size_t, all->count); /* the domain, from 1 */
    bool constant = true;
    bool names = all->count > MOST_CATEGORIES;
    for (size_t d = 0; d < p->count; d++) {
        size_t distinct = 0;
        for (size_t i = p->starts[d]; i < p->starts[d + 1]; i++) {
            if (!isnan(c->cells[i]) && last_in[(size_t)c->cells[i]] <= d) {
                last_in[(size_t)c->cells[i]] = d + 1;
                distinct++;
            }
        }
        const size_t values = values_in(c, d, 1, NULL);
        constant = constant && distinct <= 1;
        names |= d == p->largest && ((distinct == values && values >= LEAST_NAMES) ||
                                     (distinct > ENOUGH_VALUES && 2 * distinct > values));
    }
    if (constant) {
        return all->count == 1 ? "the same in every row" : "only tells the domains apart";
    }
    return names && !declared ? "names or free text, unless named with " DADL_OPTION("categorical")
                              : NULL;
}

/* Values that only the target has teach nothing, and are often another spelling. */
static void check_target_values(dadl_context *cx, const census *all, dadl_column_plan *plan)
{
    const category *commonest = NULL;
    size_t novel = 0;
    size_t in_targets = 0;
    for (const category *v = all->categories; v < all->categories + all->count; v++) {
        in_targets += v->count - v->in_sources;
        if (v->in_sources == 0) {
            novel += v->count;
            commonest = !commonest || v->count > commonest->count ? v : commonest;
        }
    }
    if (novel == in_targets && novel >= ENOUGH_VALUES && !plan->as_it_is) {
        plan->left_out = "no source has any of the target's values";
    } else if (commonest && novel * ROWS_A_NOVELTY > in_targets) {
        plan->notice = dadl_format(
            cx, "has values that no source has, such as '%.40s', in %zu of the target's rows",
            commonest->text, novel);
    }
}

static int by_count(const void *left, const void *right)
{
    const category *a = left;
    const category *b = right;
    return a->count != b->count ? (a->count < b->count) - (a->count > b->count) : by_text(a, b);
}

/* Of the `most` commonest values.  A gap gets each one's share of its domain, which favours none.
 * Among ticks it means no. */
static void make_indicators(dadl_context *cx, const dadl_column *c, const census *all, size_t most,
                            dadl_column_plan *plan)
{
    const dadl_pool *p = c->pool;
    category *ranked =
        memcpy(DADL_NEW(cx, category, all->count), all->categories, all->count * sizeof(category));
    qsort(ranked, all->count, sizeof(category), by_count);
    const char **values = DADL_NEW(cx, const char *, most);
    size_t *place = DADL_NEW(cx, size_t, all->count);
    for (size_t k = 0, kept = 0; k < all->count; k++) {
        place[k] = by_count(&all->categories[k], &ranked[most - 1]) <= 0 ? kept++ : DADL_NOWHERE;
        if (place[k] != DADL_NOWHERE) {
            values[place[k]] = all->categories[k].text;
        }
    }
    plan->values = (dadl_texts){values, most};
    plan->fills = dadl_zeros(cx, p->count, most);
    for (size_t d = 0; most > 1 && d < p->count; d++) {
        double *shares = dadl_row(plan->fills, d);
        const size_t own = values_in(c, d, 1, NULL);
        for (size_t i = p->starts[d]; own >= ENOUGH_VALUES && i < p->starts[d + 1]; i++) {
            if (!isnan(c->cells[i]) && place[(size_t)c->cells[i]] != DADL_NOWHERE) {
                shares[place[(size_t)c->cells[i]]]++;
            }
        }
        for (size_t k = 0; k < all->count; k++) {
            if (place[k] != DADL_NOWHERE) {
                shares[place[k]] = own >= ENOUGH_VALUES
                                       ? shares[place[k]] / (double)own
                                       : (double)all->categories[k].count / (double)all->cells;
            }
        }
    }
}

static void plan_categories(dadl_context *cx, dadl_column *c, size_t j, const census *all,
                            bool declared, dadl_column_plan *plan)
{
    plan->gaps = c->pool->starts[c->pool->count] - all->cells;
    const bool ticks = all->count <= 1 && plan->gaps > 0;
    const char *names = declared || plan->as_it_is ? NULL : dadl_names_the_rows(cx, c);
    const char *useless = ticks ? NULL : idle(cx, c, all, declared || plan->as_it_is);
    /* Numbers with some text among them are still numbers, and must not turn into categories. */
    if (!declared && !names && all->count > 1 && are_quantities(all)) {
        read_numbers(cx, c, j,
                     "write numbers without units, or name the column with " DADL_OPTION(
                         "categorical") " or " DADL_OPTION("ignore"));
    } else if (!declared && !names &&
               (2 * all->number_cells >= all->cells || 2 * all->numbers > all->count)) {
        read_numbers(cx, c, j, MIXED);
    }
    plan->left_out = names ? dadl_unless_used(cx, names) : lacked(cx, c, ticks);
    plan->left_out = plan->left_out ? plan->left_out : useless;
    if (!plan->left_out) {
        check_target_values(cx, all, plan);
    }
    const size_t most = DADL_MIN(all->count, declared ? (size_t)MOST_CATEGORIES : MOST_INDICATORS);
    if (most < all->count) {
        plan->notice = dadl_format(
            cx, "has %zu values, of which only the commonest %zu are told apart", all->count, most);
    }
    if (!plan->left_out) {
        make_indicators(cx, c, all, most, plan);
    }
}

static void plan_numbers(dadl_context *cx, const dadl_column *c, bool sentinels,
                         dadl_column_plan *plan)
{
    const size_t rows = c->pool->starts[c->pool->count];
    if (sentinels && !plan->as_it_is) {
        dadl_find_sentinels(cx, c->cells, rows, false, plan->limits);
    }
    for (size_t i = 0; i < rows; i++) {
        if (isnan(c->cells[i]) || dadl_is_sentinel(plan->limits, c->cells[i])) {
            c->cells[i] = NAN;
            plan->gaps++;
        }
    }
    plan->left_out = plan->gaps ? lacked(cx, c, false) : NULL;
    const char *names = plan->left_out || plan->as_it_is ? NULL : dadl_names_the_rows(cx, c);
    plan->left_out = names ? dadl_unless_used(cx, names) : plan->left_out;
    plan->fills = plan->left_out ? NULL : medians(cx, c, plan->gaps > 0);
}

void dadl_plan_column(dadl_context *cx, dadl_column *c, size_t j, bool sentinels,
                      dadl_column_plan *plan)
{
    bool text = false;
    bool declared = false;
    for (const dadl_table *t = c->pool->tables; t < c->pool->tables + c->pool->count; t++) {
        text = text || has_levels(t, j);
        declared = declared || (t->categorical && t->categorical[j]);
    }
    dadl_no_sentinels(plan->limits);
    const census all = text || declared ? take_census(cx, c, j, plan) : (census){0};
    if (declared || all.numbers < all.count) {
        plan_categories(cx, c, j, &all, declared, plan);
    } else {
        if (text) {
            read_numbers(cx, c, j, MIXED);
        }
        plan_numbers(cx, c, sentinels, plan);
    }
    plan->leak = plan->left_out || plan->as_it_is ? NULL : dadl_leak_in(cx, c);
}
