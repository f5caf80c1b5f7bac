#include "features/encoder_column.h"

#include "core/text.h"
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
    /* Rows that must all differ for a column such as `id` to be numbering them. */
    NUMBERED_ROWS = 64,
    /* The target's new values get a notice if they fill more than one row of this many. */
    ROWS_A_NOVELTY = 20,
};

static const char MIXED[] = "correct it, make it a gap with --missing, pass over its line with "
                            "--skip, or name the column with --categorical, --ignore or --label";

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
                dadl_fail(cx, "%s: '%.40s' %s%s", dadl_cell_place(cx, table, i, j), level,
                          problem ? problem : "is not a number; ", problem ? "" : remedy);
            }
        }
    }
    return numbers;
}

static bool is_named_as_id(const dadl_like_tables *like, size_t j)
{
    for (const dadl_table *t = like->tables; t < like->tables + like->count; t++) {
        if (t->columns && (fnmatch("@(?(*[-_. ])id|index|idx|row|sample|no?(.)|[#])", t->columns[j],
                                   FNM_EXTMATCH | FNM_CASEFOLD) == 0 ||
                           fnmatch("*[a-z]I[dD]", t->columns[j], 0) == 0)) {
            return true;
        }
    }
    return false;
}

/* Numbers that only tell rows apart would be learnt from, if they were taken as a feature. */
static bool numbers_the_rows(const dadl_table *table, size_t j)
{
    const size_t rows = DADL_MIN(table->x->size1, (size_t)NUMBERED_ROWS);
    for (size_t i = 0; i < rows; i++) {
        const double value = DADL_AT(table->x, i, j);
        if (!(value >= 0) || value != floor(value)) {
            return false;
        }
        for (size_t k = 0; k < i; k++) {
            if (DADL_AT(table->x, k, j) == value) {
                return false;
            }
        }
    }
    return true;
}

static const dadl_table *largest(const dadl_like_tables *like)
{
    const dadl_table *best = like->tables;
    for (const dadl_table *t = like->tables; t < like->tables + like->count; t++) {
        best = t->x->size1 > best->x->size1 ? t : best;
    }
    return best;
}

/* Filling such a column would mark the domain's rows, and so stand for its mix of classes.  A tiny
 * source cannot do that harm, and must not cost the others a column.  `ticks` is for a column that
 * is blank wherever it does not apply. */
static const char *lacked(dadl_context *cx, const dadl_like_tables *like, const size_t *gaps,
                          bool ticks)
{
    size_t in_sources = 0;
    for (size_t d = 0; d < like->count; d++) {
        const size_t rows = like->tables[d].x->size1;
        const size_t values = rows - gaps[d];
        const bool target = like->with_target && d + 1 == like->count;
        const bool scarce = !ticks && values < ENOUGH_VALUES && values * ROWS_A_VALUE < rows;
        in_sources += target ? 0 : values;
        const bool last_source = d + 1 + like->with_target == like->count;
        if (((values == 0 || scarce) && ((target && rows > 0) || rows >= ENOUGH_VALUES)) ||
            (last_source && in_sources == 0)) {
            return dadl_format(cx, "%s in %s", values ? "nearly empty" : "empty",
                               like->tables[d].path);
        }
    }
    return NULL;
}

/* Writes the column's values, or for one without gaps a sample of them, and returns how many. */
static size_t take_values(dadl_context *cx, const dadl_table *table, size_t j, size_t step,
                          double *values)
{
    const double *parsed = has_levels(table, j) ? dadl_numbers_of(cx, table, j, MIXED) : NULL;
    size_t count = 0;
    for (size_t i = 0; i < table->x->size1; i += step) {
        const double value = parsed ? parsed[i] : DADL_AT(table->x, i, j);
        if (!isnan(value)) {
            values[count++] = value;
        }
    }
    return count;
}

/* The median, which a wild value cannot move, of each domain's own values. */
static gsl_matrix *medians(dadl_context *cx, const dadl_like_tables *like, size_t j, bool gaps)
{
    const size_t step = gaps ? 1 : largest(like)->x->size1 / MEDIAN_ROWS + 1;
    size_t total = 0;
    for (size_t d = 0; d < like->count; d++) {
        total += like->tables[d].x->size1 / step + 1;
    }
    gsl_matrix *fills = dadl_zeros(cx, like->count, 1);
    const dadl_mark mark = dadl_enter(cx);
    double *values = DADL_NEW(cx, double, total);
    total = 0;
    for (size_t d = 0; d < like->count; d++) {
        const size_t count = take_values(cx, &like->tables[d], j, step, values + total);
        fills->data[d] = count >= ENOUGH_VALUES ? gsl_stats_median(values + total, 1, count) : NAN;
        total += count;
    }
    double pooled = NAN;
    for (size_t d = 0; d < like->count; d++) {
        if (isnan(fills->data[d])) {
            pooled = isnan(pooled) ? gsl_stats_median(values, 1, total) : pooled;
            fills->data[d] = pooled;
        }
    }
    dadl_leave(cx, mark);
    return fills;
}

/* How often a domain has a value. */
typedef struct {
    const char *text;
    size_t domain, count;
} sighting;

/* A value of the column, and its sightings. */
typedef struct {
    const sighting *first;
    size_t domains, count;
} category;

typedef struct {
    category *categories; /* by text */
    size_t count;
    size_t *distinct, *values; /* in each domain */
    size_t numbers, number_cells, cells;
} census;

static int by_text(const void *left, const void *right)
{
    const sighting *a = left;
    const sighting *b = right;
    const int order = strcmp(a->text, b->text);
    return order ? order : (a->domain > b->domain) - (a->domain < b->domain);
}

static int by_value(const void *left, const void *right)
{
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

/* A sighting for each of a table's values, and their number. */
static sighting *sight(dadl_context *cx, const dadl_table *table, size_t j, size_t domain,
                       size_t *found)
{
    const dadl_mark mark = dadl_enter(cx);
    double *cells = DADL_NEW(cx, double, table->x->size1);
    size_t count = 0;
    for (size_t i = 0; i < table->x->size1; i++) {
        cells[count] = DADL_AT(table->x, i, j);
        count += isnan(cells[count]) == 0;
    }
    qsort(cells, count, sizeof(double), by_value);
    size_t room = 0;
    for (size_t i = 0; i < count; i++) {
        room += i == 0 || cells[i] != cells[i - 1];
    }
    sighting *sightings = dadl_alloc(cx, room, sizeof(sighting) + DADL_NUMBER_SIZE);
    char *numbers = (char *)(sightings + room);
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || cells[i] != cells[i - 1]) {
            char *number = numbers + *found * DADL_NUMBER_SIZE;
            sightings[(*found)++] =
                (sighting){dadl_category_of(table, j, cells[i], number), domain};
        }
        sightings[*found - 1].count++;
    }
    return dadl_keep(cx, mark, sightings);
}

static census take_census(dadl_context *cx, const dadl_like_tables *like, size_t j)
{
    census c = {.distinct = DADL_NEW(cx, size_t, like->count),
                .values = DADL_NEW(cx, size_t, like->count)};
    const sighting **own = DADL_NEW(cx, const sighting *, like->count);
    size_t count = 0;
    for (size_t d = 0; d < like->count; d++) {
        own[d] = sight(cx, &like->tables[d], j, d, &c.distinct[d]);
        count += c.distinct[d];
    }
    sighting *sightings = DADL_NEW(cx, sighting, count);
    for (size_t d = 0, at = 0; d < like->count; at += c.distinct[d++]) {
        memcpy(sightings + at, own[d], c.distinct[d] * sizeof(sighting));
    }
    qsort(sightings, count, sizeof(sighting), by_text);
    c.categories = DADL_NEW(cx, category, count);
    for (const sighting *s = sightings; s < sightings + count; s++) {
        double value = 0;
        const bool number = is_number(s->text, &value);
        if (s == sightings || strcmp(s->text, s[-1].text) != 0) {
            c.categories[c.count++].first = s;
            c.numbers += number;
        }
        c.categories[c.count - 1].domains++;
        c.categories[c.count - 1].count += s->count;
        c.values[s->domain] += s->count;
        c.cells += s->count;
        c.number_cells += number ? s->count : 0;
    }
    return c;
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
        if (unit_of(v->first->text) && !is_number(v->first->text, &value) &&
            (!commonest || v->count > commonest->count)) {
            commonest = v;
        }
    }
    const char *common = commonest ? unit_of(commonest->first->text) : NULL;
    size_t cells = 0;
    size_t values = 0;
    for (const category *v = c->categories; common && v < c->categories + c->count; v++) {
        const char *unit = unit_of(v->first->text);
        if (is_number(v->first->text, &value) || (unit && strcmp(unit, common) == 0)) {
            cells += v->count;
            values++;
        }
    }
    return values > 1 && 2 * cells > c->cells;
}

/* Numbers with some text among them are still numbers, and must not turn into categories. */
static void refuse_numbers_as_text(dadl_context *cx, const dadl_like_tables *like, size_t j,
                                   const census *c)
{
    const bool quantities = are_quantities(c);
    if (!quantities && 2 * c->number_cells < c->cells && 2 * c->numbers <= c->count) {
        return;
    }
    for (size_t d = 0; d < like->count; d++) {
        dadl_numbers_of(cx, &like->tables[d], j,
                        quantities ? "write numbers without units, or name "
                                     "the column with --categorical or --ignore"
                                   : MIXED);
    }
}

static bool is_constant_in_each(const dadl_like_tables *like, const census *c)
{
    size_t d = 0;
    while (d < like->count && c->distinct[d] <= 1) {
        d++;
    }
    return d == like->count;
}

static bool are_names(const dadl_like_tables *like, const census *c)
{
    const size_t d = (size_t)(largest(like) - like->tables);
    return c->count > MOST_CATEGORIES ||
           (c->distinct[d] == c->values[d] && c->values[d] >= LEAST_NAMES) ||
           (c->distinct[d] > ENOUGH_VALUES && 2 * c->distinct[d] > c->values[d]);
}

/* Values that only the target has teach nothing, and are often another spelling. */
static void check_target_values(dadl_context *cx, const dadl_like_tables *like, const census *c,
                                dadl_column_plan *plan)
{
    const size_t target = like->count - 1;
    const category *commonest = NULL;
    size_t novel = 0;
    for (const category *v = c->categories; v < c->categories + c->count; v++) {
        if (v->first->domain == target) {
            novel += v->count;
            commonest = !commonest || v->count > commonest->count ? v : commonest;
        }
    }
    if (commonest && novel == c->values[target] && novel >= ENOUGH_VALUES) {
        plan->left_out = "no source has any of the target's values";
    } else if (commonest && novel * ROWS_A_NOVELTY > c->values[target]) {
        plan->notice = dadl_format(
            cx, "has values that no source has, such as '%.40s', in %zu of the target's rows",
            commonest->first->text, novel);
    }
}

static const char *spelt_twice(dadl_context *cx, dadl_texts values)
{
    for (size_t k = 0; k < values.count; k++) {
        for (size_t m = 0; m < k; m++) {
            if (strcasecmp(values.texts[m], values.texts[k]) == 0) {
                return dadl_format(cx,
                                   "has both '%.40s' and '%.40s', which count as two categories",
                                   values.texts[m], values.texts[k]);
            }
        }
    }
    return NULL;
}

static int by_count(const void *left, const void *right)
{
    const category *a = left;
    const category *b = right;
    return a->count != b->count ? (a->count < b->count) - (a->count > b->count)
                                : by_text(a->first, b->first);
}

static int by_first_text(const void *left, const void *right)
{
    return by_text(((const category *)left)->first, ((const category *)right)->first);
}

/* A gap gets each category's share of its domain, which favours none.  Among ticks it means no. */
static void make_indicators(dadl_context *cx, const dadl_like_tables *like, const census *c,
                            dadl_column_plan *plan)
{
    const char **values = DADL_NEW(cx, const char *, c->count);
    plan->values = (dadl_texts){values, c->count};
    plan->fills = dadl_zeros(cx, like->count, c->count);
    for (size_t k = 0; k < c->count; k++) {
        const category *v = &c->categories[k];
        values[k] = v->first->text;
        for (const sighting *s = v->first; c->count > 1 && s < v->first + v->domains; s++) {
            DADL_AT(plan->fills, s->domain, k) += (double)s->count / (double)c->values[s->domain];
        }
        for (size_t d = 0; c->count > 1 && d < like->count; d++) {
            if (c->values[d] < ENOUGH_VALUES) {
                DADL_AT(plan->fills, d, k) = (double)v->count / (double)c->cells;
            }
        }
    }
}

/* False if the column proves to hold numbers alone. */
static bool plan_categories(dadl_context *cx, const dadl_like_tables *like, size_t j,
                            const size_t *gaps, bool declared, dadl_column_plan *plan)
{
    census c = take_census(cx, like, j);
    if (!declared && c.numbers == c.count) {
        return false;
    }
    const bool ticks = c.count == 1 && plan->gaps > 0;
    if (!ticks && c.count > 0 && is_constant_in_each(like, &c)) {
        plan->left_out = c.count == 1 ? "the same in every row" : "only tells the domains apart";
        return true;
    }
    if (!declared && !(is_named_as_id(like, j) && are_names(like, &c))) {
        refuse_numbers_as_text(cx, like, j, &c);
    }
    plan->left_out = lacked(cx, like, gaps, ticks);
    if (!plan->left_out && !declared && are_names(like, &c)) {
        plan->left_out = "names or free text, unless named with --categorical";
    }
    if (!plan->left_out && like->with_target && like->count > 1) {
        check_target_values(cx, like, &c, plan);
    }
    const size_t most = declared ? MOST_CATEGORIES : MOST_INDICATORS;
    if (!plan->left_out && c.count > most) {
        plan->notice = dadl_format(
            cx, "has %zu values, of which only the commonest %zu are told apart", c.count, most);
        qsort(c.categories, c.count, sizeof(category), by_count);
        c.count = most;
        qsort(c.categories, c.count, sizeof(category), by_first_text);
    }
    if (!plan->left_out) {
        make_indicators(cx, like, &c, plan);
        plan->notice = plan->notice ? plan->notice : spelt_twice(cx, plan->values);
    }
    return true;
}

dadl_column_plan dadl_plan_column(dadl_context *cx, const dadl_like_tables *like, size_t j,
                                  const size_t *gaps)
{
    dadl_column_plan plan = {0};
    bool text = false;
    bool declared = false;
    for (size_t d = 0; d < like->count; d++) {
        const dadl_table *table = &like->tables[d];
        plan.gaps += gaps[d];
        text = text || has_levels(table, j);
        declared = declared || (table->categorical && table->categorical[j]);
    }
    if ((text || declared) && plan_categories(cx, like, j, gaps, declared, &plan)) {
        return plan;
    }
    if (is_named_as_id(like, j) && largest(like)->x->size1 > 1 &&
        numbers_the_rows(largest(like), j)) {
        plan.left_out = "numbers the rows; rename it if it is a feature";
    } else {
        plan.left_out = lacked(cx, like, gaps, false);
    }
    plan.fills = plan.left_out ? NULL : medians(cx, like, j, plan.gaps > 0);
    return plan;
}
