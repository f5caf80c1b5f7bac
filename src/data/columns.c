#include "data/columns.h"

#include "core/text.h"
#include "core/wording.h"
#include "data/names.h"
#include "data/sentinels.h"

#include <gsl/gsl_interp.h>
#include <gsl/gsl_sort_double.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Round numbers, chosen by judgement. */
enum {
    LEAST_WAVELENGTHS = 6,
    /* Four steps in five must be like the one before.  Among numbers that only name things, under
     * half are. */
    STEPS_AN_UNEVEN = 5,
    /* A later file may lack one feature in ten, if there are so many that none decides alone. */
    FEATURES_A_LACKED = 10,
    MANY_FEATURES = 30,
};

/* Steps are alike within this factor, which allows for rounding.  A longer one is a band cut out.
 */
static const double EVEN = 1.55;

/* The number in a name; NaN unless the words around it are those in `like`. */
static double number_in(const char *name, const char *like)
{
    const size_t before = strcspn(like, "0123456789");
    if (!like[before] || strncmp(name, like, before) != 0 || !strspn(name + before, "0123456789")) {
        return NAN;
    }
    char *after = NULL;
    char *after_like = NULL;
    const double value = strtod(name + before, &after);
    (void)strtod(like + before, &after_like);
    return strcmp(after, after_like) == 0 && isfinite(value) ? value : NAN;
}

typedef struct {
    double *of;            /* each column's wavelength, or NaN */
    double *sorted, *from; /* the wavelengths, and their columns */
    size_t count;          /* 0 if the names are no wavelengths */
    const char *like;      /* one of those names */
} grid;

static double step_at(const grid *g, size_t k)
{
    return k < g->count - 1 ? g->sorted[k + 1] - g->sorted[k] : 0;
}

static grid grid_of(dadl_context *cx, dadl_texts names)
{
    grid g = {DADL_NEW(cx, double, names.count), DADL_NEW(cx, double, names.count),
              DADL_NEW(cx, double, names.count), .like = names.texts[names.count / 2]};
    for (size_t j = 0; j < names.count; j++) {
        g.sorted[g.count] = g.of[j] = number_in(names.texts[j], g.like);
        g.from[g.count] = (double)j;
        g.count += isnan(g.of[j]) == 0;
    }
    if (g.count < LEAST_WAVELENGTHS) {
        return (grid){0};
    }
    gsl_sort2(g.sorted, 1, g.from, 1, g.count);
    size_t uneven = 0;
    size_t ones = 0;
    for (size_t k = 2; k < g.count; k++) {
        const double ratio = step_at(&g, k - 1) / step_at(&g, k - 2);
        uneven += !(ratio < EVEN && ratio > 1 / EVEN);
        ones += step_at(&g, k - 1) == 1;
    }
    /* Genes and channels are numbered too, and any of them may be absent. */
    const bool numbering = 2 * ones > g.count &&
                           (g.sorted[0] < 100 || strcspn(g.like, "0123456789") > (*g.like == 'X'));
    return !numbering && uneven * STEPS_AN_UNEVEN < g.count ? g : (grid){0};
}

static dadl_blend blend_at(const grid *g, double wavelength)
{
    if (wavelength >= g->sorted[0] && wavelength <= g->sorted[g->count - 1]) {
        const size_t k = gsl_interp_bsearch(g->sorted, wavelength, 0, g->count - 1);
        const double step = step_at(g, k);
        if (step > 0 && step < EVEN * fmax(step_at(g, k - 1), step_at(g, k + 1))) {
            return (dadl_blend){(size_t)g->from[k], (size_t)g->from[k + 1],
                                (wavelength - g->sorted[k]) / step};
        }
    }
    return (dadl_blend){DADL_NOWHERE, DADL_NOWHERE};
}

dadl_column_match dadl_match_columns(dadl_context *cx, dadl_texts wanted, dadl_texts names)
{
    dadl_column_match match = {DADL_NEW(cx, dadl_blend, wanted.count)};
    const dadl_mark mark = dadl_enter(cx);
    const size_t *at = dadl_match_names(cx, wanted.texts, wanted.count, names.texts, names.count);
    for (size_t j = 0; j < wanted.count; j++) {
        match.blends[j] = (dadl_blend){at[j], at[j]};
        match.found += at[j] != DADL_NOWHERE;
    }
    const grid ours = match.found < wanted.count ? grid_of(cx, wanted) : (grid){0};
    const grid theirs = ours.count && names.count ? grid_of(cx, names) : (grid){0};
    /* R writes an X before a number.  Other words must agree, for they may name the unit. */
    match.spectra = theirs.count && !isnan(number_in(ours.like + (*ours.like == 'X'),
                                                     theirs.like + (*theirs.like == 'X')));
    for (size_t j = 0; match.spectra && j < wanted.count; j++) {
        if (at[j] == DADL_NOWHERE) {
            match.blends[j] = blend_at(&theirs, ours.of[j]);
            match.interpolated += match.blends[j].left != DADL_NOWHERE;
        }
    }
    match.found += match.interpolated;
    dadl_leave(cx, mark);
    return match;
}

dadl_column_match dadl_find_features(dadl_context *cx, const char *path, const dadl_layout *layout,
                                     dadl_texts names)
{
    const dadl_column_match match =
        dadl_match_columns(cx, (dadl_texts){layout->columns, layout->width}, names);
    const char **lacked = DADL_NEW(cx, const char *, layout->width - match.found);
    size_t count = 0;
    size_t features = 0;
    for (size_t j = 0; j < layout->width; j++) {
        const bool used = !layout->unused || !layout->unused[j];
        features += used;
        if (used && match.blends[j].left == DADL_NOWHERE) {
            lacked[count++] = layout->columns[j];
        }
    }
    if (count &&
        (!layout->fills_gaps || features < MANY_FEATURES || count * FEATURES_A_LACKED > features)) {
        dadl_fail(cx, "%s: has no column %s, which %s in training; add it, or correct the header",
                  path, dadl_listed(cx, lacked, count),
                  count == 1 ? "was a feature" : "were features");
    }
    if (count) {
        dadl_warn(cx, "lacked-columns", path,
                  "lacks %zu of the %zu features, which were filled with values from training: %s",
                  count, features, dadl_listed(cx, lacked, count));
    }
    return match;
}

/* A sentinel must stay one. */
static double blended(const double *row, dadl_blend b)
{
    if (b.left == DADL_NOWHERE) {
        return NAN;
    }
    const double left = row[b.left];
    const double right = row[b.right];
    if (b.share == 0 || dadl_is_code(left)) {
        return left;
    }
    return dadl_is_code(right) ? right : (1 - b.share) * left + b.share * right;
}

dadl_table dadl_with_columns(dadl_context *cx, const dadl_table *table, dadl_texts wanted,
                             const dadl_column_match *match)
{
    size_t *left = DADL_NEW(cx, size_t, wanted.count);
    bool same = wanted.count == dadl_table_width(table) && !match->interpolated;
    for (size_t j = 0; j < wanted.count; j++) {
        same = same && match->blends[j].left == j;
        left[j] = match->blends[j].left == DADL_NOWHERE ? 0 : match->blends[j].left;
    }
    const dadl_table whole = same ? *table : dadl_dense_table(cx, table);
    dadl_table part = same ? whole : dadl_table_pick_columns(cx, &whole, left, wanted.count);
    part.columns = (const char **)wanted.texts;
    for (size_t j = 0; !same && j < wanted.count; j++) {
        const dadl_blend b = match->blends[j];
        if (b.left != b.right && whole.levels &&
            whole.levels[b.left].count + whole.levels[b.right].count) {
            const size_t both[] = {b.left, b.right};
            const dadl_table pair = dadl_table_pick_columns(cx, &whole, both, 2);
            dadl_require_numbers(cx, &pair); /* names the text */
        }
        for (size_t i = 0; (b.left != b.right || b.left == DADL_NOWHERE) && i < part.x->size1;
             i++) {
            DADL_AT(part.x, i, j) = blended(dadl_row(whole.x, i), b);
        }
    }
    if (match->interpolated) {
        part.resampled = true;
        dadl_note(
            cx, "wavelengths", table->path,
            "has other wavelengths than the source, so %zu of those were interpolated from its own",
            match->interpolated);
    }
    return part;
}
