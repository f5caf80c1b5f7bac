/* Sentinels: numbers such as -9999 that stand for a gap. */
#ifndef DADL_DATA_SENTINELS_H
#define DADL_DATA_SENTINELS_H

#include "core/context.h"

/* What lies this many times as far out as everything ordinary is an outlier, be it a cell or a row.
 * A tail that falls as x^-a has such a gap in about one sample of 20^a: one in 400 where the
 * variance only just fails to exist.  -999 among standardised values is some 100 times out. */
enum { DADL_FAR = 20 };

/* The four limits of a column.  A value is a sentinel if it is at or beyond one that training
 * found, or if it is a code and outside the range in which a code could be a measurement. */
enum { DADL_FOUND_BELOW, DADL_FOUND_ABOVE, DADL_CODES_BELOW, DADL_CODES_ABOVE, DADL_LIMITS };

/* Whether a number is one of those that people and programs write for a gap: 999, -99.9, 8888,
 * -32768, 1e30. */
bool dadl_is_code(double value);

/* Limits under which nothing is a sentinel. */
void dadl_no_sentinels(double limits[DADL_LIMITS]);

/* Finds the limits of a column, in which NaN is a gap.  With `sparse`, its zeros were left out. */
void dadl_find_sentinels(dadl_context *cx, const double *cells, size_t count, bool sparse,
                         double limits[DADL_LIMITS]);

static inline bool dadl_is_sentinel(const double limits[DADL_LIMITS], double value)
{
    return value <= limits[DADL_FOUND_BELOW] || value >= limits[DADL_FOUND_ABOVE] ||
           ((value < limits[DADL_CODES_BELOW] || value > limits[DADL_CODES_ABOVE]) &&
            dadl_is_code(value));
}

#endif
