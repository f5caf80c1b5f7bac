/* Fitting the encoder: which domains have like columns, a plan for each column, and its account. */
#include "core/text.h"
#include "core/wording.h"
#include "data/names.h"
#include "features/encoder.h"
#include "features/encoder_column.h"
#include "features/encoder_entries.h"

#include <math.h>
#include <string.h>

enum {
    /* A note lists this many columns, and counts the rest. */
    MOST_LISTED = 8,
    /* A table has a few ids, dates and recodings.  More columns of one pattern are measurements, as
       of markers that are fixed in each species, or of ranks.  But a label may be spread over a
       column for each class. */
    MOST_LEAKS = 4,
    MOST_SPREAD = 20,
    /* Columns are copied out this many at a time, so that a row's cache line is read once. */
    BLOCK = 8,
};

/* The plans for some domains with like columns. */
typedef struct {
    dadl_pool pool;
    const dadl_table *named; /* a table that has the columns' names, if any does */
    size_t width;
    dadl_column_plan *plans;
    size_t numeric, categorical, indicators, gaps;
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

static dadl_pool pool_of(dadl_context *cx, const dadl_table *tables, size_t count, size_t sources)
{
    size_t *starts = DADL_NEW(cx, size_t, count + 1);
    dadl_pool pool = {tables, count, sources, starts};
    for (size_t d = 0; d < count; d++) {
        starts[d + 1] = starts[d] + tables[d].x->size1;
        pool.largest =
            d < sources && tables[d].x->size1 > tables[pool.largest].x->size1 ? d : pool.largest;
    }
    const char **labels = DADL_NEW(cx, const char *, starts[sources]);
    for (size_t d = 0; d < sources; d++) {
        if (tables[d].labels) {
            memcpy(labels + starts[d], tables[d].labels, tables[d].x->size1 * sizeof *labels);
        }
    }
    dadl_table y = {.x = dadl_zeros(cx, starts[sources], 1)};
    dadl_set_texts(cx, &y, 0, labels);
    pool.y = y.x->data;
    pool.classes = y.levels->count;
    pool.labels = y.levels->texts;
    return pool;
}

/* Makes the rows of `block` the columns from `first` on. */
static void copy_columns(dadl_context *cx, const dadl_pool *p, size_t first, gsl_matrix *block)
{
    const size_t count = DADL_MIN(block->size1, p->tables->x->size2 - first);
    for (size_t d = 0; d < p->count; d++) {
        for (size_t i = 0; i < p->tables[d].x->size1; i++) {
            const double *row = dadl_row(p->tables[d].x, i) + first;
            for (size_t k = 0; k < count; k++) {
                if (isinf(row[k])) {
                    dadl_fail(cx, "%s is infinite; correct it, or make it NaN",
                              dadl_cell_place(cx, &p->tables[d], i, first + k));
                }
                DADL_AT(block, k, p->starts[d] + i) = row[k];
            }
        }
    }
}

static void plan_columns(dadl_context *cx, account *a, bool sentinels)
{
    gsl_matrix *block =
        dadl_zeros(cx, DADL_MIN(a->width, (size_t)BLOCK), a->pool.starts[a->pool.count]);
    size_t sound = 0;
    const char **leaks = DADL_NEW(cx, const char *, a->width);
    size_t count = 0;
    for (size_t j = 0; j < a->width; j++) {
        if (j % BLOCK == 0) {
            copy_columns(cx, &a->pool, j, block);
        }
        dadl_column column = {&a->pool, a->named->columns ? a->named->columns[j] : "",
                              dadl_row(block, j % BLOCK)};
        dadl_plan_column(cx, &column, j, sentinels, &a->plans[j]);
        sound += !a->plans[j].left_out && !a->plans[j].leak;
        leaks[count] = a->plans[j].leak;
        count += leaks[count] != NULL;
    }
    const size_t most = DADL_MAX(MOST_LEAKS, a->pool.classes <= MOST_SPREAD ? a->pool.classes : 0);
    /* Columns that are all there is were chosen as features. */
    for (dadl_column_plan *plan = a->plans; plan < a->plans + a->width; plan++) {
        size_t alike = 0;
        for (size_t k = 0; plan->leak && k < count && alike <= most; k++) {
            alike += leaks[k] == plan->leak;
        }
        if (plan->leak && sound && alike <= most) {
            plan->left_out = dadl_unless_used(cx, plan->leak);
        }
        a->numeric += !plan->left_out && plan->values.count == 0;
        a->categorical += !plan->left_out && plan->values.count > 0;
        a->indicators += plan->left_out ? 0 : plan->values.count;
        a->gaps += plan->left_out ? 0 : plan->gaps;
    }
}

/* A note for each reason.  Returns the last. */
static const char *tell_omissions(dadl_context *cx, const account *a)
{
    const char *text = "it has none";
    bool *told = DADL_NEW(cx, bool, a->width);
    for (size_t first = 0; first < a->width; first++) {
        const char *reason = told[first] ? NULL : a->plans[first].left_out;
        const char *names[MOST_LISTED];
        size_t count = 0;
        for (size_t j = first; reason && j < a->width; j++) {
            if (a->plans[j].left_out && strcmp(a->plans[j].left_out, reason) == 0) {
                told[j] = true;
                if (count++ < MOST_LISTED) {
                    names[count - 1] = dadl_column_name(cx, a->named, j);
                }
            }
        }
        if (reason) {
            text = dadl_format(
                cx, "left out %s%s: %s", dadl_join(cx, names, DADL_MIN(count, (size_t)MOST_LISTED)),
                count > MOST_LISTED ? dadl_format(cx, " and %zu more", count - MOST_LISTED) : "",
                reason);
            dadl_note(cx, "left-out", NULL, "%s", text);
        }
    }
    return text;
}

static void tell(dadl_context *cx, const account *a, bool all)
{
    size_t notices = 0;
    for (size_t j = 0; j < a->width; j++) {
        if (!a->plans[j].left_out && a->plans[j].notice && notices++ < MOST_LISTED) {
            dadl_note(cx, "categories", NULL, "%s %s", dadl_column_name(cx, a->named, j),
                      a->plans[j].notice);
        }
    }
    if (notices > MOST_LISTED) {
        dadl_note(cx, "categories", NULL, "%zu more columns have new, rare or twice-spelt values",
                  notices - MOST_LISTED);
    }
    const char *why = tell_omissions(cx, a);
    const size_t left_out = a->width - a->numeric - a->categorical;
    if (left_out == a->width) {
        dadl_fail(
            cx,
            "%s: no column can be a feature (%s); give each sample at least one number or category",
            a->pool.tables->path, why);
    }
    if (a->categorical + left_out + a->gaps > 0) {
        dadl_note(cx, "columns", NULL, "columns%s%s: %zu numeric%s%s%s", all ? "" : " of ",
                  all ? "" : a->pool.tables->path, a->numeric,
                  a->categorical ? dadl_format(cx, ", %zu of categories (%s)", a->categorical,
                                               dadl_counted(cx, a->indicators, "indicator"))
                                 : "",
                  left_out ? dadl_format(cx, ", %zu left out", left_out) : "",
                  a->gaps ? dadl_format(cx, "; %s filled", dadl_counted(cx, a->gaps, "gap")) : "");
    }
}

/* The recipe of the `member`th of the like tables. */
static void fill_recipe(dadl_context *cx, const account *a, size_t member, dadl_recipe *recipe)
{
    gsl_matrix *kinds = dadl_zeros(cx, 1, a->width);
    gsl_matrix *fills = dadl_zeros(cx, 1, a->numeric + a->indicators);
    gsl_matrix *limits = dadl_zeros(cx, a->width, DADL_LIMITS);
    const char **values = DADL_NEW(cx, const char *, a->indicators);
    for (size_t j = 0, feature = 0, value = 0; j < a->width; j++) {
        const dadl_column_plan *plan = &a->plans[j];
        kinds->data[j] = plan->left_out ? DADL_LEFT_OUT : (double)plan->values.count;
        memcpy(dadl_row(limits, j), plan->limits, sizeof plan->limits);
        for (size_t k = 0; !plan->left_out && k < plan->fills->size2; k++) {
            fills->data[feature++] = DADL_AT(plan->fills, member, k);
        }
        for (size_t k = 0; !plan->left_out && k < plan->values.count; k++) {
            values[value++] = plan->values.texts[k];
        }
    }
    *recipe = (dadl_recipe){recipe->layout, kinds, fills, limits, {values, a->indicators}};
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

/* A sparse column has too few values to judge by, so all the entries count as one column. */
static const gsl_matrix *sparse_limits(dadl_context *cx, const dadl_table *tables, size_t count)
{
    gsl_matrix *limits = dadl_zeros(cx, 1, DADL_LIMITS);
    const dadl_mark mark = dadl_enter(cx);
    const dadl_sparse **rows = DADL_NEW(cx, const dadl_sparse *, count);
    size_t entries = 0;
    for (size_t d = 0; d < count; d++) {
        rows[d] = tables[d].x ? dadl_sparse_of(cx, tables[d].x) : tables[d].compressed;
        entries += rows[d]->starts[rows[d]->rows];
    }
    double *cells = DADL_NEW(cx, double, entries + 1); /* the last stands for the zeros */
    for (size_t d = 0, at = 0; d < count; at += rows[d]->starts[rows[d]->rows], d++) {
        memcpy(cells + at, rows[d]->values, rows[d]->starts[rows[d]->rows] * sizeof *cells);
    }
    dadl_find_sentinels(cx, cells, entries + 1, true, limits->data);
    dadl_leave(cx, mark);
    return limits;
}

/* The state of one fit. */
typedef struct {
    const dadl_table *tables;
    size_t count;
    dadl_encoder_options options;
    dadl_texts used; /* the columns of the option */
    bool *found;     /* for each of those */
    dadl_recipe *recipes;
} fitting;

static void fit_like(dadl_context *cx, const fitting *job, const size_t *members, size_t size)
{
    dadl_table *own = DADL_NEW(cx, dadl_table, size);
    size_t sources = 0;
    for (size_t m = 0; m < size; m++) {
        own[m] = job->tables[members[m]];
        sources += members[m] < job->options.sources;
    }
    if (stay_compressed(own, size)) {
        const gsl_matrix *limits = job->options.sentinels ? sparse_limits(cx, own, size) : NULL;
        for (size_t m = 0; m < size; m++) {
            job->recipes[members[m]].limits = limits;
        }
        memset(job->found, true, job->used.count); /* as all their columns are used */
        return;
    }
    account a = {.named = own, .width = dadl_table_width(own)};
    for (size_t m = size; m-- > 0;) {
        own[m] = dadl_dense_table(cx, &own[m]);
        a.named = own[m].columns ? &own[m] : a.named;
    }
    /* A target with columns of its own is judged by itself, and without its labels. */
    own->labels = sources ? own->labels : NULL;
    a.pool = pool_of(cx, own, size, DADL_MAX(sources, 1));
    a.plans = DADL_NEW(cx, dadl_column_plan, a.width);
    for (size_t k = 0; k < job->used.count; k++) {
        const size_t j =
            dadl_find_column(a.named->columns, own->positions, a.width, job->used.texts[k]);
        if (j != DADL_NOWHERE) {
            a.plans[j].as_it_is = job->found[k] = true;
        }
    }
    plan_columns(cx, &a, job->options.sentinels);
    tell(cx, &a, size == job->count);
    for (size_t m = 0; m < size; m++) {
        fill_recipe(cx, &a, m, &job->recipes[members[m]]);
    }
}

const dadl_encoder *dadl_fit_encoder(dadl_context *cx, const dadl_table *tables, size_t count,
                                     dadl_encoder_options options)
{
    dadl_archive copy = {cx, dadl_bundle_new(cx)}; /* outlives the tables and the temporaries */
    const dadl_mark mark = dadl_enter(cx);
    dadl_recipe *recipes = DADL_NEW(cx, dadl_recipe, count);
    for (size_t d = 0; d < count; d++) {
        recipes[d].layout = dadl_layout_of(&tables[d]);
        recipes[d].layout.missing =
            tables[d].missing && *tables[d].missing ? tables[d].missing : NULL;
    }
    fitting job = {tables, count, options, .recipes = recipes};
    job.used.texts = options.use ? dadl_split(cx, options.use, ',', &job.used.count) : NULL;
    job.found = DADL_NEW(cx, bool, job.used.count);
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
            fit_like(cx, &job, members, size);
        }
    }
    for (size_t k = 0; k < job.used.count; k++) {
        if (!job.found[k]) {
            dadl_fail(cx,
                      "%s: has no feature '%.80s' for " DADL_OPTION("use") "; check its spelling",
                      tables->path, job.used.texts[k]);
        }
    }
    const dadl_encoder *encoder = &(dadl_encoder){recipes, count};
    dadl_archive_encoder(&copy, &encoder, count);
    copy.reading = true;
    dadl_archive_encoder(&copy, &encoder, count);
    dadl_leave(cx, mark);
    return encoder;
}
