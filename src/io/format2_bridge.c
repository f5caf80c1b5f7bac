/* Bridge's models of formats 1 and 2, as the entries of an ensemble: see adapt/ensemble.h. */
#include "io/migrations.h"

#include "core/text.h"

#include <math.h>

typedef struct {
    dadl_context *cx;
    dadl_bundle *model;
    dadl_bundle *used; /* the names of old entries, to remove in the end */
    size_t target, classes, scalers, learners;
} building;

static const char *numbered(const building *b, const char *name, size_t number)
{
    return dadl_format(b->cx, "%s_%zu", name, number);
}

static gsl_matrix *take(const building *b, const char *name)
{
    dadl_put_number(b->cx, b->used, name, 0);
    return dadl_copy(b->cx, dadl_get(b->cx, b->model, name));
}

static gsl_matrix *take_shaped(const building *b, const char *name, size_t rows, size_t columns)
{
    gsl_matrix *m = take(b, name);
    dadl_require_shape(b->cx, m, rows, columns);
    return m;
}

/* The name of an entry of the learner that is being made. */
static const char *part(const building *b, const char *name)
{
    return dadl_format(b->cx, "%s_learner%zu", name, b->learners);
}

static size_t add_scaler(building *b, const char *name)
{
    dadl_put(b->cx, b->model, numbered(b, "scaler", b->scalers), take(b, name));
    return b->scalers++;
}

static void add_member(const building *b, size_t domain, size_t scaler, size_t learner,
                       double weight)
{
    const double row[] = {(double)domain, (double)scaler, (double)learner, weight};
    dadl_append(b->cx, b->model, "members", dadl_matrix_of(b->cx, 1, 4, row));
}

/* An old kernel map, whose entries end in `owner`, with new weights. */
static void put_kernel_map(const building *b, const char *owner, const gsl_matrix *weights,
                           double pole)
{
    dadl_context *cx = b->cx;
    const char *anchors = dadl_format(cx, "anchors_%s", owner);
    const char *kernel = dadl_format(cx, "kernel_%s", owner);
    dadl_put_number(cx, b->model, part(b, "pole"), pole);
    dadl_put_number(cx, b->model, part(b, "slope"), 1);
    dadl_put(cx, b->model, part(b, "weights"), weights);
    if (dadl_find(b->model, anchors)) {
        dadl_put(cx, b->model, part(b, "anchors"), take(b, anchors));
        dadl_put(cx, b->model, part(b, "gamma"), take(b, dadl_format(cx, "gamma_%s", owner)));
        dadl_put_text(cx, b->model, part(b, "kernel"),
                      dadl_find(b->model, kernel) ? dadl_get_text(cx, b->model, kernel) : "rbf");
        dadl_put_number(cx, b->used, kernel, 0);
        dadl_put_number(cx, b->model, "holds_rows", 1);
    }
}

/* The first Bridge had a kernel map for each domain, a trust in each source, and a dictionary with
 * orthonormal columns.  A row's scores were the atoms times the trusted sum of its maps. */
static void from_dictionary(building *b)
{
    dadl_context *cx = b->cx;
    const gsl_matrix *dictionary = take(b, "dictionary");
    const double *trust = take_shaped(b, "trust", 1, b->target)->data;
    const double *widths = dadl_get(cx, b->model, "widths")->data;
    const size_t maps = b->target + (take_shaped(b, "target_projected", 1, 1)->data[0] != 0);
    for (size_t d = 0; d <= b->target; d++) {
        add_scaler(b, numbered(b, "scaling", d));
    }
    for (size_t d = 0; d < maps; d++, b->learners++) {
        put_kernel_map(b, dadl_format(cx, "%zu", d),
                       dadl_mul(cx, dictionary, take(b, numbered(b, "weights", d))), 2);
        add_member(b, d, d, d, 1);
        if (d < b->target && trust[d] > 0 && widths[d] == widths[b->target]) {
            add_member(b, b->target, b->target, d, trust[d]);
        }
    }
    dadl_put(cx, b->model, "embedding", dictionary);
    dadl_put(cx, b->model, "biases", dadl_zeros(cx, b->target + 1, b->classes));
    dadl_put_number(cx, b->model, "target_temperature", 1);
}

static gsl_matrix *logarithms(gsl_matrix *shares)
{
    for (size_t c = 0; c < shares->size2; c++) {
        shares->data[c] = log(fmax(shares->data[c], 1e-100));
    }
    return shares;
}

/* A domain's linear, kernel and forest learners, and their members for the target.  A forest's
 * scores had the priors taken off. */
static void add_panel(building *b, size_t d, size_t scaler)
{
    dadl_context *cx = b->cx;
    const gsl_matrix *priors = take_shaped(b, numbered(b, "shares", d), 1, b->classes);
    const gsl_matrix *votes = take_shaped(b, numbered(b, "votes", d), 2, 3);
    const double *slopes = take_shaped(b, numbered(b, "slopes", d), 1, 3)->data;
    const gsl_matrix *offsets = take_shaped(b, numbered(b, "offsets", d), 3, b->classes);
    const double rows = take_shaped(b, numbered(b, "rows", d), 1, 1)->data[0];
    const char *aligned = numbered(b, "aligned", d);
    const size_t views[] = {scaler, dadl_find(b->model, aligned) ? add_scaler(b, aligned) : scaler};
    for (size_t k = 0; k < 3; k++, b->learners++) {
        if (k == 0) {
            dadl_put(cx, b->model, part(b, "linear"), take(b, numbered(b, "linear", d)));
            dadl_put_number(cx, b->model, part(b, "pole"), 0);
        } else if (k == 1) {
            put_kernel_map(b, dadl_format(cx, "%zu", d), take(b, numbered(b, "weights", d)), 1);
        } else {
            dadl_put(cx, b->model, part(b, "trees"), take(b, numbered(b, "forest", d)));
            dadl_add(cx, dadl_rows(cx, offsets, k, 1), -slopes[k], priors);
        }
        dadl_put_number(cx, b->model, part(b, "slope"), slopes[k]);
        dadl_put(cx, b->model, part(b, "offsets"), dadl_rows(cx, offsets, k, 1));
        if (d < b->target) {
            dadl_put(cx, b->model, part(b, "priors"), priors);
            dadl_put_number(cx, b->model, part(b, "floor"), 1 / rows);
        }
        for (size_t view = 0; view < 2; view++) {
            add_member(b, b->target, views[view], b->learners, DADL_AT(votes, view, k));
        }
    }
}

/* The second had three learners for each source that led a group, and for the target. */
static void from_panels(building *b)
{
    dadl_context *cx = b->cx;
    const double *leaders = take_shaped(b, "leaders", 1, b->target)->data;
    gsl_matrix *biases = dadl_zeros(cx, b->target + 1, b->classes);
    size_t scaler = 0;
    for (size_t d = 0; d <= b->target; d++) {
        if (d < b->target && leaders[d] != (double)d) {
            continue;
        }
        scaler = add_scaler(b, numbered(b, "frame", d));
        for (size_t s = 0; s < b->target; s++) {
            for (size_t k = 0; k < 3 && leaders[s] == (double)d; k++) {
                add_member(b, s, scaler, b->learners + k, 1.0 / 3);
                dadl_assign(cx, dadl_rows(cx, biases, s, 1),
                            logarithms(take(b, numbered(b, "shares", d))));
            }
        }
        if (dadl_find(b->model, numbered(b, "votes", d))) {
            add_panel(b, d, scaler);
        }
    }
    if (dadl_find(b->model, "weights_rounds")) {
        put_kernel_map(b, "rounds", take(b, "weights_rounds"), 1);
        add_member(b, b->target, scaler, b->learners++, 1);
    }
    dadl_assign(cx, dadl_rows(cx, biases, b->target, 1),
                logarithms(dadl_copy(cx, dadl_get(cx, b->model, "shares"))));
    dadl_put(cx, b->model, "biases", biases);
    dadl_put_number(cx, b->model, "target_temperature",
                    1 / take_shaped(b, "sharpness", 1, 1)->data[0]);
}

void dadl_migrate_bridge(dadl_context *cx, dadl_bundle *model)
{
    static const char *const REMOVED[] = {"evidence",   "worth",    "selectivity", "reliance",
                                          "neighbours", "humility", "balance",     "learn_trust",
                                          "leave_out",  "kernel",   "learn_atoms"};
    const size_t domains = dadl_get(cx, model, "widths")->size2;
    building b = {cx, model, dadl_bundle_new(cx), DADL_MAX(domains, 1) - 1,
                  dadl_get_count(cx, model, "classes")};
    (dadl_find(model, "leaders") ? from_panels : from_dictionary)(&b);
    dadl_put_number(cx, model, "scalers", (double)b.scalers);
    dadl_put_number(cx, model, "learners", (double)b.learners);
    for (size_t k = 0; k < b.used->count; k++) {
        dadl_remove(model, b.used->entries[k]->name);
    }
    for (size_t k = 0; k < DADL_COUNT(REMOVED); k++) {
        dadl_remove(model, dadl_format(cx, "set_%s", REMOVED[k]));
    }
    dadl_put_text(cx, model, "set_averaged", "1");
}
