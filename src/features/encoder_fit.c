/* Fitting the encoder: which domains have like columns, a plan for each column, and its account. */
#include "core/text.h"
#include "data/names.h"
#include "features/encoder.h"
#include "features/encoder_column.h"
#include "features/encoder_entries.h"

#include <fnmatch.h>
#include <math.h>
#include <string.h>

/* A notice lists this many columns, and counts the rest. */
enum { MOST_LISTED = 8 };

/* Columns that were left out for one reason. */
typedef struct {
    const char *reason;
    const char *names[MOST_LISTED];
    size_t count;
} omission;

typedef struct {
    size_t numeric, categorical, indicators, gaps, left_out;
    omission omissions[MOST_LISTED];
    size_t reasons, remarks;
} account;

static bool has_categories(const dadl_table *table)
{
    return table->levels || table->categorical;
}

/* Tables of one width go by position, unless their names differ and some column is no number. */
static bool are_like(dadl_context *cx, const dadl_table *a, const dadl_table *b)
{
    const size_t width = dadl_table_width(a);
    if (width != dadl_table_width(b)) {
        return false;
    }
    if (!a->columns || !b->columns || (!has_categories(a) && !has_categories(b))) {
        return true;
    }
    return width == 0 || *dadl_match_names(cx, a->columns, 1, b->columns, 1) == 0;
}

/* For each column, its number of gaps in each table. */
static const size_t *count_gaps(dadl_context *cx, const dadl_like_tables *like)
{
    const size_t width = like->tables->x->size2;
    size_t *gaps = DADL_NEW(cx, size_t, width * like->count);
    for (size_t d = 0; d < like->count; d++) {
        const dadl_table *table = &like->tables[d];
        for (size_t i = 0; i < table->x->size1; i++) {
            const double *row = dadl_row(table->x, i);
            for (size_t j = 0; j < width; j++) {
                if (isinf(row[j])) {
                    dadl_fail(cx, "%s is infinite; correct it, or make it NaN",
                              dadl_cell_place(cx, table, i, j));
                }
                gaps[j * like->count + d] += isnan(row[j]) != 0;
            }
        }
    }
    return gaps;
}

static const char *column_name(dadl_context *cx, const dadl_like_tables *like, size_t j)
{
    size_t d = 0;
    while (d < like->count && !like->tables[d].columns) {
        d++;
    }
    return dadl_column_name(cx, &like->tables[d % like->count], j);
}

static void omit(account *a, const char *name, const char *reason)
{
    omission *o = a->omissions;
    while (o < a->omissions + a->reasons && strcmp(o->reason, reason) != 0) {
        o++;
    }
    if (o == a->omissions + MOST_LISTED) {
        (--o)->reason = "for several reasons";
    } else if (o == a->omissions + a->reasons) {
        a->omissions[a->reasons++].reason = reason;
    }
    if (o->count < MOST_LISTED) {
        o->names[o->count] = name;
    }
    o->count++;
    a->left_out++;
}

static const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

static const char *summary_of(dadl_context *cx, const account *a)
{
    const char *text = dadl_format(cx, "%zu numeric", a->numeric);
    if (a->categorical) {
        text = dadl_format(cx, "%s, %zu of categories (%zu indicator%s)", text, a->categorical,
                           a->indicators, plural(a->indicators));
    }
    if (a->left_out) {
        text = dadl_format(cx, "%s, %zu left out", text, a->left_out);
    }
    return a->gaps ? dadl_format(cx, "%s; %zu gap%s filled", text, a->gaps, plural(a->gaps)) : text;
}

static void tell(dadl_context *cx, const dadl_like_tables *like, bool all, const account *a)
{
    const char *why = "it has none";
    for (const omission *o = a->omissions; o < a->omissions + a->reasons; o++) {
        const char *more =
            o->count > MOST_LISTED ? dadl_format(cx, " and %zu more", o->count - MOST_LISTED) : "";
        why = dadl_format(cx, "left out %s%s: %s",
                          dadl_join(cx, o->names, DADL_MIN(o->count, (size_t)MOST_LISTED)), more,
                          o->reason);
        dadl_note(cx, "left-out", NULL, "%s", why);
    }
    if (a->numeric + a->categorical == 0) {
        dadl_fail(
            cx,
            "%s: no column can be a feature (%s); give each sample at least one number or category",
            like->tables->path, why);
    }
    if (a->categorical + a->left_out + a->gaps > 0) {
        dadl_note(cx, "columns", NULL, "columns%s%s: %s", all ? "" : " of ",
                  all ? "" : like->tables->path, summary_of(cx, a));
    }
}

static dadl_column_plan *plan_columns(dadl_context *cx, const dadl_like_tables *like, account *a)
{
    const size_t *gaps = count_gaps(cx, like);
    dadl_column_plan *plans = DADL_NEW(cx, dadl_column_plan, like->tables->x->size2);
    for (size_t j = 0; j < like->tables->x->size2; j++) {
        const dadl_column_plan plan = plans[j] =
            dadl_plan_column(cx, like, j, gaps + j * like->count);
        if (plan.left_out) {
            omit(a, column_name(cx, like, j), plan.left_out);
            continue;
        }
        a->numeric += plan.values.count == 0;
        a->categorical += plan.values.count > 0;
        a->indicators += plan.values.count;
        a->gaps += plan.gaps;
        if (plan.notice && a->remarks++ < MOST_LISTED) {
            dadl_note(cx, "categories", NULL, "%s %s", column_name(cx, like, j), plan.notice);
        }
    }
    if (a->remarks > MOST_LISTED) {
        dadl_note(cx, "categories", NULL, "%zu more columns have new, rare or twice-spelt values",
                  a->remarks - MOST_LISTED);
    }
    return plans;
}

/* The recipe of the `member`th of the like tables. */
static void fill_recipe(dadl_context *cx, const dadl_column_plan *plans, const account *a,
                        size_t member, dadl_recipe *recipe)
{
    const size_t width = recipe->layout.width;
    gsl_matrix *kinds = dadl_zeros(cx, 1, width);
    gsl_matrix *fills = dadl_zeros(cx, 1, a->numeric + a->indicators);
    const char **values = DADL_NEW(cx, const char *, a->indicators);
    for (size_t j = 0, feature = 0, value = 0; j < width; j++) {
        const dadl_column_plan *plan = &plans[j];
        kinds->data[j] = plan->left_out ? DADL_LEFT_OUT : (double)plan->values.count;
        for (size_t k = 0; !plan->left_out && k < plan->fills->size2; k++) {
            fills->data[feature++] = DADL_AT(plan->fills, member, k);
        }
        for (size_t k = 0; k < plan->values.count; k++) {
            values[value++] = plan->values.texts[k];
        }
    }
    *recipe = (dadl_recipe){recipe->layout, kinds, fills, {values, a->indicators}};
}

/* Compressed tables stay so, and need no recipe, unless a table beside them has gaps or text. */
static bool stay_compressed(const dadl_table *tables, size_t count)
{
    bool any = false;
    for (const dadl_table *t = tables; t < tables + count; t++) {
        if (has_categories(t) || (t->x && !dadl_is_finite(t->x))) {
            return false;
        }
        any = any || !t->x;
    }
    return any;
}

static void fit_like(dadl_context *cx, dadl_recipe *recipes, const dadl_table *tables, size_t count,
                     const size_t *members, size_t size)
{
    dadl_table *own = DADL_NEW(cx, dadl_table, size);
    for (size_t m = 0; m < size; m++) {
        own[m] = tables[members[m]];
    }
    if (stay_compressed(own, size)) {
        return;
    }
    for (size_t m = 0; m < size; m++) {
        own[m] = dadl_dense_table(cx, &own[m]);
    }
    const dadl_like_tables like = {own, size, members[size - 1] + 1 == count};
    account *a = DADL_NEW(cx, account, 1);
    const dadl_column_plan *plans = plan_columns(cx, &like, a);
    tell(cx, &like, size == count, a);
    for (size_t m = 0; m < size; m++) {
        fill_recipe(cx, plans, a, m, &recipes[members[m]]);
    }
}

/* Methods take features of one width for the same features, which here would be an accident. */
static void note_equal_widths(dadl_context *cx, const dadl_recipe *recipes,
                              const dadl_table *tables, size_t count)
{
    const dadl_table *target = &tables[count - 1];
    const gsl_matrix *theirs = recipes[count - 1].fills;
    for (size_t d = 0; theirs && d + 1 < count; d++) {
        const gsl_matrix *ours = recipes[d].fills;
        if (ours && ours->size2 == theirs->size2 && !are_like(cx, &tables[d], target)) {
            dadl_note(cx, "by-position", NULL,
                      "%s and %s have unlike columns that make equally many features, which "
                      "are taken by position; give like columns the same names",
                      tables[d].path, target->path);
            return;
        }
    }
}

/* A spreadsheet's last row may sum the others, and say so in a column of names. */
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

const dadl_encoder *dadl_fit_encoder(dadl_context *cx, const dadl_table *tables, size_t count)
{
    dadl_archive copy = {cx, dadl_bundle_new(cx)}; /* outlives the tables and the temporaries */
    const dadl_mark mark = dadl_enter(cx);
    dadl_recipe *recipes = DADL_NEW(cx, dadl_recipe, count);
    for (size_t d = 0; d < count; d++) {
        recipes[d].layout = dadl_layout_of(&tables[d]);
        recipes[d].layout.missing =
            tables[d].missing && *tables[d].missing ? tables[d].missing : NULL;
        if (dadl_table_rows(&tables[d]) > 1 && ends_in_totals(&tables[d])) {
            dadl_note(cx, "totals", tables[d].path,
                      "the last row looks like totals, but was read as a "
                      "sample; remove it if it is none");
        }
    }
    bool *done = DADL_NEW(cx, bool, count);
    size_t *members = DADL_NEW(cx, size_t, count);
    for (size_t first = 0; first < count; first++) {
        size_t size = 0;
        for (size_t d = first; d < count && (size > 0 || !done[first]); d++) {
            if (!done[d] && are_like(cx, &tables[first], &tables[d])) {
                done[d] = true;
                members[size++] = d;
            }
        }
        if (size > 0) {
            fit_like(cx, recipes, tables, count, members, size);
        }
    }
    note_equal_widths(cx, recipes, tables, count);
    const dadl_encoder *encoder = &(dadl_encoder){recipes, count};
    dadl_archive_encoder(&copy, &encoder, count);
    copy.reading = true;
    dadl_archive_encoder(&copy, &encoder, count);
    dadl_leave(cx, mark);
    return encoder;
}
