/* Files are often sorted or collected by class, so whatever names, counts or dates their rows
 * predicts the class there and nowhere else.  A recoded label does so too.  How well a column
 * predicts is no sign of a leak, since a good feature does the same.  The signs used here are what
 * a measurement does not do:
 *
 *     it is one value for each class, without exception;
 *     it tells a class of the sources by itself, and is the same throughout a target;
 *     it follows the order of the rows, in equal steps, in every file, or on into the target;
 *     its whole numbers avoid each other, where random ones would collide.
 *
 * Each must hold on more rows the more columns there are, so that chance picks out none of them. */
#include "features/leaks.h"

#include "core/text.h"

#include <fnmatch.h>
#include <gsl/gsl_sf_gamma.h>
#include <gsl/gsl_sort_double.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Round numbers, chosen by judgement and checked on the field suite. */
enum {
    ODDS = 1000,      /* against chance making a pattern in any column of a table */
    ENOUGH_ROWS = 10, /* for a table to show an order, or that a column is constant in it */
    ROWS_A_SLIP = 20, /* one row in so many may be an exception, or out of order */
    FEWER = 3,        /* to tell something is to make this many times fewer errors than a guess */
    ROWS_AN_ID =
        20, /* with more rows for each, the values under a name such as type_id are kinds */
    RISING_ROWS = 30, /* of whole numbers in unequal steps, which a small sorted table has too */
};

/* A merely strong feature is taken to agree with the class in this share of the rows. */
static const double STRONG = 0.75;

typedef struct {
    const double *cells;
    size_t rows;
} stretch;

static stretch rows_of(const dadl_column *c, size_t first, size_t end)
{
    const size_t *starts = c->pool->starts;
    return (stretch){c->cells + starts[first], starts[end] - starts[first]};
}

static stretch largest_source(const dadl_column *c)
{
    return rows_of(c, c->pool->largest, c->pool->largest + 1);
}

/* The log of the odds that a pattern must beat. */
static double evidence_needed(const dadl_column *c)
{
    return log(ODDS * (double)dadl_table_width(c->pool->tables));
}

typedef struct {
    double low, high;
    size_t values;
} span;

static span span_of(stretch s)
{
    span all = {INFINITY, -INFINITY};
    for (const double *cell = s.cells; cell < s.cells + s.rows; cell++) {
        all.low = *cell < all.low ? *cell : all.low;
        all.high = *cell > all.high ? *cell : all.high;
        all.values += isnan(*cell) == 0;
    }
    return all;
}

static bool are_whole(stretch s)
{
    size_t i = 0;
    while (i < s.rows && !(s.cells[i] != floor(s.cells[i]) && !isnan(s.cells[i]))) {
        i++;
    }
    return i == s.rows;
}

static bool target_lies_beyond(const dadl_column *c)
{
    const span source = span_of(largest_source(c));
    const span target = span_of(rows_of(c, c->pool->sources, c->pool->count));
    return target.values && source.low < source.high &&
           (target.low >= source.high || target.high <= source.low);
}

/* ---- By name or form ---- */

static bool is_like(const char *pattern, const char *text)
{
    return fnmatch(pattern, text, FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

/* "patient_id", "Patient ID" and "PatientId" all end in the word "id". */
static const char *last_word(const char *name)
{
    const char *word = name;
    for (const char *c = name; *c && c[1]; c++) {
        word = strchr("-_. ", *c) || (*c >= 'a' && *c <= 'z' && c[1] >= 'A' && c[1] <= 'Z') ? c + 1
                                                                                            : word;
    }
    return word;
}

static size_t count_distinct(dadl_context *cx, stretch s)
{
    double *sorted = DADL_NEW(cx, double, s.rows);
    size_t values = 0;
    for (size_t i = 0; i < s.rows; i++) {
        sorted[values] = s.cells[i];
        values += isnan(s.cells[i]) == 0;
    }
    gsl_sort(sorted, 1, values);
    size_t distinct = 0;
    for (size_t i = 0; i < values; i++) {
        distinct += i == 0 || sorted[i] != sorted[i - 1];
    }
    return distinct;
}

/* 2024-01-31, 31.1.24 or 31 Jan 2024, with any time after it; among numbers, 20240131. */
static bool are_dates(const dadl_column *c)
{
    static const char DATE[] =
        "@([12][0-9][0-9][0-9][-/.]?([01])[0-9][-/.]?([0-3])[0-9]|"
        "?([0-3])[0-9][-/. ]@(?([0-3])[0-9]|[a-z][a-z][a-z])[-/. ]?(19|20)[0-9][0-9])?([T ]*)";
    for (size_t k = 0; k < c->values.count; k++) {
        if (!is_like(DATE, c->values.texts[k])) {
            return false;
        }
    }
    const stretch s = rows_of(c, 0, c->pool->count);
    for (const double *v = s.cells; !c->values.count && v < s.cells + s.rows; v++) {
        if (*v < 19000101 || *v > 20991231 || fmod(*v, 100) > 31 || fmod(*v, 10000) > 1231) {
            return false;
        }
    }
    return c->values.count || span_of(s).values >= ENOUGH_ROWS;
}

const char *dadl_names_the_rows(dadl_context *cx, const dadl_column *c)
{
    const char *word = last_word(c->name);
    if (are_dates(c) ||
        (!c->values.count &&
         ((is_like("@(date|datetime|timestamp)", word) && !strcasestr(c->name, "to_date")) ||
          (is_like("@(time|day|week|month|year)", c->name) && target_lies_beyond(c))))) {
        return "dates the rows";
    }
    const bool person = is_like("@(patient|subject|participant|person|donor|animal|mouse|mrn|pid)?("
                                "?([-_. ])@(id|no|nr|num|number|code))",
                                c->name);
    const bool id = person || strcasecmp(word, "id") == 0 ||
                    is_like("@(case|record|sample)?([-_. ])@(id|no|nr|num|number)", c->name);
    const stretch s = largest_source(c);
    if (!(id || is_like("@(index|idx|row|sample|no?(.)|[#])", c->name)) || !are_whole(s)) {
        return NULL;
    }
    const size_t values = span_of(s).values;
    const size_t distinct = count_distinct(cx, s);
    if (distinct == values && values > 1 && (!c->values.count || values >= ENOUGH_ROWS)) {
        return "names the rows";
    }
    const stretch targets = rows_of(c, c->pool->sources, c->pool->count);
    const size_t theirs = count_distinct(cx, targets);
    const bool strangers =
        theirs && count_distinct(cx, rows_of(c, 0, c->pool->count)) ==
                      theirs + count_distinct(cx, rows_of(c, 0, c->pool->sources));
    const bool many = distinct > ENOUGH_ROWS && distinct * ROWS_AN_ID > values;
    return id && distinct > 2 && (many || strangers || (person && !c->values.count))
               ? "names a patient or the like, whose rows " DADL_OPTION(
                     "group") " would keep in one fold"
               : NULL;
}

/* ---- Copies of the label ---- */

static bool copies_label(dadl_context *cx, const dadl_column *c)
{
    const dadl_pool *p = c->pool;
    double *value = DADL_NEW(cx, double, p->classes);
    size_t *rows = DADL_NEW(cx, size_t, p->classes);
    size_t repeats = 0;
    size_t most = 0;
    for (size_t i = 0; i < p->starts[p->sources]; i++) {
        if (isnan(p->y[i]) || isnan(c->cells[i])) {
            continue;
        }
        const size_t y = (size_t)p->y[i];
        if (rows[y] && value[y] != c->cells[i]) {
            return false;
        }
        value[y] = c->cells[i];
        most = DADL_MAX(most, rows[y]);
        repeats += rows[y]++ > 0;
    }
    /* Any column that is mostly one value agrees with the largest class, so that counts only for as
     * much as the others do. */
    return -2 * (double)(repeats - most) * log(STRONG) > evidence_needed(c) &&
           count_distinct(cx, (stretch){value, p->classes}) == p->classes;
}

/* Responses seldom recur, so there the sign is that the numbers are the same. */
static bool equals_response(const dadl_column *c)
{
    const dadl_pool *p = c->pool;
    size_t equal = 0;
    for (size_t i = 0; p->classes >= ENOUGH_ROWS && i < p->starts[p->sources]; i++) {
        double response = 0;
        if (isnan(p->y[i]) || isnan(c->cells[i])) {
            continue;
        }
        if (!dadl_parse_number(p->labels[(size_t)p->y[i]], &response) || response != c->cells[i]) {
            return false;
        }
        equal++;
    }
    return equal >= ENOUGH_ROWS;
}

/* The errors of telling each row's class from the commonest among its equals, or if it has none
 * from the row before it in value. */
static size_t errors_by_value(dadl_context *cx, const dadl_pool *p, double *x, double *y,
                              size_t rows)
{
    gsl_sort2(x, 1, y, 1, rows);
    size_t *votes = DADL_NEW(cx, size_t, p->classes);
    size_t errors = 0;
    for (size_t first = 0, end = 0; first < rows; first = end) {
        size_t most = 0;
        for (; end < rows && x[end] == x[first]; end++) {
            votes[(size_t)y[end]]++;
            most = DADL_MAX(most, votes[(size_t)y[end]]);
        }
        errors += end - first > 1 ? end - first - most : first > 0 && y[first] != y[first - 1];
        for (size_t i = first; i < end; i++) {
            votes[(size_t)y[i]] = 0;
        }
    }
    return errors;
}

/* As an outcome is that nobody has filled in yet.  Being constant, it tells no target rows apart,
 * so little is lost if it was a feature after all. */
static bool awaits_outcome(dadl_context *cx, const dadl_column *c)
{
    const dadl_pool *p = c->pool;
    double constant = NAN;
    for (size_t d = p->sources; d < p->count; d++) {
        const span s = span_of(rows_of(c, d, d + 1));
        constant = s.low == s.high && s.values >= ENOUGH_ROWS ? s.low : constant;
    }
    if (isnan(constant)) {
        return false;
    }
    double *x = DADL_NEW(cx, double, p->starts[p->sources]);
    double *y = DADL_NEW(cx, double, p->starts[p->sources]);
    size_t *counts = DADL_NEW(cx, size_t, p->classes);
    size_t *differ = DADL_NEW(cx, size_t, p->classes);
    size_t rows = 0;
    size_t most = 0;
    size_t others = 0;
    for (size_t i = 0; i < p->starts[p->sources]; i++) {
        if (!isnan(p->y[i]) && !isnan(c->cells[i])) {
            x[rows] = c->cells[i];
            y[rows++] = p->y[i];
            others += c->cells[i] != constant;
            differ[(size_t)p->y[i]] += c->cells[i] != constant;
            counts[(size_t)p->y[i]]++;
            most = DADL_MAX(most, counts[(size_t)p->y[i]]);
        }
    }
    /* Either the class tells whether a row has another value, or the value tells the class. */
    size_t exceptions = 0;
    for (size_t k = 0; k < p->classes; k++) {
        exceptions += DADL_MIN(differ[k], counts[k] - differ[k]);
    }
    const size_t rarer = DADL_MIN(others, rows - others);
    if (rows >= ENOUGH_ROWS * p->classes && (double)rarer > evidence_needed(c) &&
        ROWS_A_SLIP * exceptions <= rarer) {
        return true;
    }
    const size_t blind = rows - most; /* the errors of always naming the largest class */
    return (double)blind > evidence_needed(c) && others + blind / FEWER >= blind &&
           errors_by_value(cx, p, x, y, rows) <= blind / FEWER;
}

/* ---- Counters ---- */

typedef enum { UNORDERED, ORDERED, STRICTLY, EVENLY } order;

static order order_of(const dadl_column *c, stretch s)
{
    size_t moves[2] = {0};
    bool even = true;
    size_t run = 1; /* rows with each number, as a patient has */
    while (run < s.rows && s.cells[run] == s.cells[0]) {
        run++;
    }
    const double first = run == 1 && s.rows > 1 ? s.cells[1] - s.cells[0] : 1;
    for (size_t i = 1; i < s.rows; i++) {
        const double step = s.cells[i] - s.cells[i - 1];
        moves[step > 0] += step > 0 || step < 0;
        even = even && fabs(step - (i % run ? 0 : first)) < 1e-6 * fabs(first);
        if (DADL_MIN(moves[0], moves[1]) * ROWS_A_SLIP > s.rows) {
            return UNORDERED;
        }
    }
    const size_t most = DADL_MAX(moves[0], moves[1]);
    if (DADL_MIN(moves[0], moves[1]) * ROWS_A_SLIP > most ||
        gsl_sf_lnfact((unsigned)most) < evidence_needed(c)) {
        return UNORDERED;
    }
    return even ? EVENLY : most + 1 == s.rows ? STRICTLY : ORDERED;
}

/* A file that is sorted by a real feature is in order too, but then the target's values lie among
 * the source's, in an order of their own. */
static bool follows_the_rows(const dadl_column *c)
{
    const stretch s = largest_source(c);
    const order in_source = order_of(c, s);
    bool everywhere = in_source == STRICTLY && s.rows >= RISING_ROWS && are_whole(s);
    for (size_t d = 0; everywhere && d < c->pool->count; d++) {
        const stretch other = rows_of(c, d, d + 1);
        everywhere = other.rows < RISING_ROWS || order_of(c, other) >= STRICTLY;
    }
    return in_source == EVENLY || everywhere || (in_source != UNORDERED && target_lies_beyond(c));
}

/* Of n draws among R whole numbers, no distribution leaves fewer numbers unused than the uniform
 * one: on average R q with q = exp(-n / R), and with a variance of R q (1 - q - q n / R).  Numbers
 * that were handed out in turn leave fewer, in whatever order the rows are. */
static bool were_handed_out(dadl_context *cx, const dadl_column *c)
{
    const stretch s = largest_source(c);
    const span all = are_whole(s) ? span_of(s) : (span){0};
    const double numbers = all.high - all.low + 1;
    const double n = (double)all.values;
    const double q = exp(-n / numbers);
    const double least =
        numbers * (1 - q) + sqrt(2 * evidence_needed(c) * numbers * q * (1 - q - q * n / numbers));
    if (!(least < fmin(n, numbers)) || numbers > n * n) {
        return false;
    }
    /* They would spread evenly, so that half lie in the middle half. */
    size_t middle = 0;
    for (size_t i = 0; i < s.rows; i++) {
        middle += 4 * fabs(s.cells[i] - (all.low + all.high) / 2) < numbers;
    }
    return 4 * middle > all.values && 4 * middle < 3 * all.values &&
           (double)count_distinct(cx, s) > least;
}

const char *dadl_unless_used(dadl_context *cx, const char *reason)
{
    return dadl_format(cx, "%s; if it is a feature, name it with " DADL_OPTION("use"), reason);
}

const char *dadl_leak_in(dadl_context *cx, const dadl_column *c)
{
    const dadl_mark mark = dadl_enter(cx);
    const char *leak = NULL;
    if (equals_response(c) || copies_label(cx, c)) {
        leak = "copies the label";
    } else if (awaits_outcome(cx, c)) {
        leak = "gives the label away in the source, and is constant in the target";
    } else if (!c->values.count && (follows_the_rows(c) || were_handed_out(cx, c))) {
        leak = "counts the rows";
    }
    dadl_leave(cx, mark);
    return leak;
}
