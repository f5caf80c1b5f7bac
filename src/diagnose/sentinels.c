#include "diagnose/sentinels.h"

#include "core/text.h"
#include "core/wording.h"

#include <math.h>

/* Round numbers, tuned on nothing. */
enum {
    GAP = 5,          /* a sentinel is this many times as large as any other value of its column */
    LEAST_SIZE = 9,   /* and as large as the smallest that people use */
    LEAST_CELLS = 3,  /* and recurs, which a tail's far values do not */
    ROWS_A_WILD = 10, /* up to one row in this many, they are left to the rule for wild rows */
};

/* A column's value of the largest size, and the next two sizes that differ from it. */
typedef struct {
    double far, second, third;
    double negative; /* its only value below 0; 0 if it has none, and NaN if several */
} extremes;

static void meet(extremes *e, double value)
{
    const double size = fabs(value);
    if (value < 0 && value != e->negative) {
        e->negative = e->negative == 0 ? value : NAN;
    }
    if (size > fabs(e->far)) {
        *e = (extremes){value, fabs(e->far), e->second, e->negative};
    } else if (value != e->far && size > e->second) {
        *e = (extremes){e->far, size, e->second, e->negative};
    } else if (size < e->second && size > e->third) {
        e->third = size;
    }
}

/* For each column of the tables of one width, the value that stands alone, by its size or its sign;
 * or 0.  The others must vary, since a column of 0 and 255 has no sentinel. */
static double *far_values(dadl_context *cx, const dadl_dataset *data, size_t width)
{
    extremes *columns = DADL_NEW(cx, extremes, width);
    for (const dadl_table *t = data->tables; t <= data->tables + data->problem.sources; t++) {
        for (size_t i = 0; t->x && t->x->size2 == width && i < t->x->size1; i++) {
            for (size_t j = 0; j < width; j++) {
                meet(&columns[j], DADL_AT(t->x, i, j));
            }
        }
    }
    double *far = DADL_NEW(cx, double, width);
    for (size_t j = 0; j < width; j++) {
        const extremes e = columns[j];
        if (e.third > 0 && fabs(e.far) >= fmax(LEAST_SIZE, GAP * e.second)) {
            far[j] = e.far;
        } else if (e.third > 0 && e.negative <= -LEAST_SIZE) {
            far[j] = e.negative;
        }
    }
    return far;
}

static const char *sentinel_in(dadl_context *cx, const dadl_table *table, const double *far)
{
    const gsl_matrix *x = table->x;
    size_t *cells = DADL_NEW(cx, size_t, x->size2);
    size_t worst = 0;
    for (size_t i = 0; i < x->size1; i++) {
        for (size_t j = 0; j < x->size2; j++) {
            cells[j] += far[j] != 0 && DADL_AT(x, i, j) == far[j];
            worst = cells[j] > cells[worst] ? j : worst;
        }
    }
    size_t same = 0;
    size_t rows = 0;
    for (size_t i = 0; cells[worst] > 1 && i < x->size1; i++) {
        const size_t before = same;
        for (size_t j = 0; j < x->size2; j++) {
            same += far[j] == far[worst] && DADL_AT(x, i, j) == far[j];
        }
        rows += same > before;
    }
    if (same < LEAST_CELLS || rows * ROWS_A_WILD <= x->size1) {
        return NULL;
    }
    const char *value = dadl_number_label(far[worst], DADL_NEW(cx, char, DADL_NUMBER_SIZE));
    return dadl_format(
        cx,
        "%s: %s fills %zu cells, as in feature %s, and lies far beyond the other values; it was "
        "taken as a number, which can spoil every answer; if it marks a gap, say " DADL_OPTION_AS(
            "missing", "%s"),
        dadl_shown(cx, table->path), value, same,
        table->columns ? dadl_listed(cx, &table->columns[worst], 1)
                       : dadl_format(cx, "%zu", worst + 1),
        value);
}

const char *dadl_sentinel_warning(dadl_context *cx, const dadl_dataset *data)
{
    const char *warning = NULL;
    double *far = NULL;
    size_t width = 0;
    for (size_t d = 0; d <= data->problem.sources && !warning; d++) {
        const dadl_table *table = &data->tables[d];
        if (!table->x || table->x->size1 == 0) {
            continue;
        }
        if (!far || table->x->size2 != width) {
            width = table->x->size2;
            far = far_values(cx, data, width);
        }
        warning = sentinel_in(cx, table, far);
    }
    return warning;
}
