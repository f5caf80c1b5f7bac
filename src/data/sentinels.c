/* A sentinel is an outlier that no measurement would hit: a tail's far values neither recur exactly
 * nor spell a code.  So the few outermost values of a column that do either are set aside, and the
 * rest give its ordinary range.  From the inside out, each then widens that range, or lies so far
 * beyond it that it is a sentinel.  The more a value looks like one, the less far it must lie:
 *
 *     a code that recurs       1 range
 *     a code, once or twice    5 ranges
 *     any value that recurs    DADL_FAR ranges, as for any outlier
 *
 * It must also be twice the size of the ordinary values, so that 999 is a pressure beside 1010.  A
 * column of mostly zeros has a long tail by nature, and there all three need DADL_FAR.  Where
 * nothing ordinary is negative the sign is enough, for a code, or for a whole number that recurs
 * and stands well apart.  How often a sentinel occurs plays no other part.
 *
 * The small numbers here were chosen by judgement, and checked on the field suite. */
#include "data/sentinels.h"

#include <float.h>
#include <fnmatch.h>
#include <gsl/gsl_sort_double.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    MOST_A_SIDE = 4,     /* sentinels above a column's values, and below */
    RECURS = 3,          /* cells */
    LONE_RANGES = 5,     /* for a code that does not recur */
    LEAST_DISTINCT = 10, /* values; in a column of fewer, such as doses, all recur and lie apart */
    APART = 5,           /* in average steps between the ordinary values */
};

bool dadl_is_code(double value)
{
    /* Their significant digits.  The last are the fill values of netCDF and of 32-bit floats. */
    static const char WHOLE[] =
        "@(99*(9)[6-9]|88+(8)|77+(7)|3276[78]|65535|214748364[78]|4294967295)";
    static const char FRACTION[] = "@(99+(9)|99925)";
    static const char HUGE_ONE[] = "@(1|9+(9)|996921|3402823)";
    const double size = fabs(value);
    if (!(size > 99 && size <= DBL_MAX)) {
        return value == -99;
    }
    char text[32];
    if (size == floor(size) && size < 1e15) {
        snprintf(text, sizeof text, "%.0f", size);
        return fnmatch(WHOLE, text, FNM_EXTMATCH) == 0;
    }
    snprintf(text, sizeof text, "%.6e", size); /* as many digits as a 32-bit float keeps */
    char *end = strchr(text, 'e');
    while (end[-1] == '0') {
        end--;
    }
    *end = '\0';
    text[1] = text[0];
    return size < 1e15 ? (double)strlen(text + 1) > log10(size) &&
                             fnmatch(FRACTION, text + 1, FNM_EXTMATCH) == 0
                       : size >= 1e20 && fnmatch(HUGE_ONE, text + 1, FNM_EXTMATCH) == 0;
}

/* Those of questionnaires, which are too like counts to be believed unless they recur. */
static bool is_short_code(double value)
{
    const double size = fabs(value);
    return size == floor(size) &&
           ((value >= -9 && value <= -7) || size == 77 || size == 88 || (size >= 96 && size <= 99));
}

typedef struct {
    double low, high;
    size_t distinct;
    bool mostly_zeros;
} range;

static double ceiling_of(const range *r, double ranges)
{
    ranges = r->mostly_zeros ? DADL_FAR : ranges;
    return fmin(fmax(r->high + ranges * (r->high - r->low), 2 * fabs(r->high)), DBL_MAX);
}

static double floor_of(const range *r, double ranges, bool by_sign)
{
    return by_sign && r->low >= 0
               ? 0
               : fmax(fmin(r->low - ranges * (r->high - r->low), -2 * fabs(r->low)), -DBL_MAX);
}

/* A value, and how many cells have it. */
typedef struct {
    double value;
    size_t cells;
} tally;

static bool looks_like_code(tally t)
{
    return dadl_is_code(t.value) || (t.cells >= RECURS && is_short_code(t.value));
}

static bool is_beyond(const range *r, tally t)
{
    const bool code = dadl_is_code(t.value) || (is_short_code(t.value) && r->distinct > 1);
    if (!code && r->distinct < LEAST_DISTINCT) {
        return false;
    }
    const double ranges = !code ? DADL_FAR : t.cells >= RECURS ? 1 : LONE_RANGES;
    const bool apart = t.value == floor(t.value) &&
                       (r->low - t.value) * (double)r->distinct > APART * (r->high - r->low);
    return t.value < floor_of(r, ranges, code || apart) || t.value > ceiling_of(r, ranges);
}

/* Sorts the cells, and narrows `r` to their ordinary values. */
static void peel(dadl_context *cx, const double *cells, size_t count, range *r, double *limits)
{
    double *sorted = DADL_NEW(cx, double, count);
    size_t values = 0;
    for (size_t i = 0; i < count; i++) {
        sorted[values] = cells[i];
        values += isnan(cells[i]) == 0;
    }
    gsl_sort(sorted, 1, values);
    tally *t = DADL_NEW(cx, tally, values);
    size_t distinct = 0;
    for (size_t i = 0; i < values; i++) {
        distinct += i == 0 || sorted[i] != sorted[i - 1];
        t[distinct - 1] = (tally){sorted[i], t[distinct - 1].cells + 1};
    }
    /* The ordinary values are t[first] to t[last].  Codes go aside first, then what only recurs. */
    size_t first = 0;
    size_t last = distinct - 1;
    for (size_t k = 0; k < 2 * (size_t)MOST_A_SIDE && first < last; k++) {
        const tally end = t[k % 2 ? last : first];
        if (looks_like_code(end) || (end.cells >= RECURS && last - first >= LEAST_DISTINCT)) {
            last -= k % 2;
            first += 1 - k % 2;
        }
    }
    for (bool grew = true; grew;) {
        *r = (range){t[first].value, t[last].value, last - first + 1, r->mostly_zeros};
        const bool down = first > 0 && !is_beyond(r, t[first - 1]);
        const bool up = last + 1 < distinct && !is_beyond(r, t[last + 1]);
        first -= down;
        last += up;
        grew = down || up;
    }
    limits[DADL_FOUND_BELOW] = first > 0 ? t[first - 1].value : -DBL_MAX;
    limits[DADL_FOUND_ABOVE] = last + 1 < distinct ? t[last + 1].value : DBL_MAX;
}

/* The greatest of some values, and the next that differs. */
typedef struct {
    tally top;
    double next;
} extreme;

static inline void meet(extreme *e, double value)
{
    if (value > e->next) {
        if (value > e->top.value) {
            *e = (extreme){{value}, e->top.value};
        }
        e->top.cells += value == e->top.value;
        e->next = value == e->top.value ? e->next : value;
    }
}

void dadl_no_sentinels(double limits[DADL_LIMITS])
{
    limits[DADL_FOUND_BELOW] = limits[DADL_CODES_BELOW] = -DBL_MAX;
    limits[DADL_FOUND_ABOVE] = limits[DADL_CODES_ABOVE] = DBL_MAX;
}

void dadl_find_sentinels(dadl_context *cx, const double *cells, size_t count, bool sparse,
                         double limits[DADL_LIMITS])
{
    extreme high = {{-INFINITY}, -INFINITY};
    extreme low = high; /* of the negated values */
    size_t zeros = 0;
    size_t values = 0;
    for (size_t i = 0; i < count; i++) {
        meet(&high, cells[i]);
        meet(&low, -cells[i]);
        zeros += cells[i] == 0;
        values += isnan(cells[i]) == 0;
    }
    dadl_no_sentinels(limits);
    range r = {-low.top.value, high.top.value, .mostly_zeros = sparse || 2 * zeros > values};
    if (values == 0 || (r.low == r.high && dadl_is_code(r.low))) {
        return;
    }
    /* Most columns end in nothing suspect, and need no sorting. */
    const double step = (r.high - r.low) / (2 * MOST_A_SIDE);
    const bool few_counts = high.next == floor(high.next) && r.high < DADL_FAR * LEAST_DISTINCT;
    if (looks_like_code(high.top) || looks_like_code((tally){r.low, low.top.cells}) ||
        (high.top.cells >= RECURS && !few_counts && r.high - high.next > step) ||
        (low.top.cells >= RECURS && r.low != 0 &&
         (-low.next - r.low > step || (r.low < 0 && low.next <= 0)))) {
        const dadl_mark mark = dadl_enter(cx);
        peel(cx, cells, count, &r, limits);
        dadl_leave(cx, mark);
    }
    limits[DADL_CODES_BELOW] = floor_of(&r, LONE_RANGES, true);
    limits[DADL_CODES_ABOVE] = ceiling_of(&r, LONE_RANGES);
}
