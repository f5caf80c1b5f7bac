#include "adapt/ensemble.h"

#include "adapt/alignment.h"
#include "core/labels.h"
#include "core/parallel.h"
#include "core/text.h"
#include "solvers/trees.h"

#include <math.h>
#include <string.h>

enum { BLOCK = 512 };

/* The share of an outlier's probability that goes to all classes alike.  Below 1, the rest still
 * says which known class it is most like. */
static const double DOUBT = 0.9;

/* An array of `count` items with room for one more.  The room doubles at each power of two. */
static void *grown(dadl_context *cx, void *items, size_t count, size_t size)
{
    if (count & (count - 1)) {
        return items;
    }
    void *room = dadl_alloc(cx, 2 * count + 1, size);
    return count ? memcpy(room, items, count * size) : room;
}

size_t dadl_add_scaler(dadl_context *cx, dadl_ensemble *e, const gsl_matrix *scaler)
{
    e->scalers = grown(cx, e->scalers, e->scaler_count, sizeof(const gsl_matrix *));
    e->scalers[e->scaler_count] = scaler;
    return e->scaler_count++;
}

size_t dadl_add_learner(dadl_context *cx, dadl_ensemble *e, dadl_base_learner learner)
{
    e->learners = grown(cx, e->learners, e->learner_count, sizeof learner);
    e->learners[e->learner_count] = learner;
    return e->learner_count++;
}

size_t dadl_add_member(dadl_context *cx, dadl_ensemble *e, dadl_member member)
{
    e->members = grown(cx, e->members, e->member_count, sizeof member);
    e->members[e->member_count] = member;
    return e->member_count++;
}

gsl_matrix *dadl_base_scores(dadl_context *cx, const dadl_base_learner *learner, size_t classes,
                             const gsl_matrix *z)
{
    if (learner->trees) {
        return dadl_forest_probabilities(cx, learner->trees, classes, z);
    }
    gsl_matrix *scores = learner->atoms.count
                             ? dadl_atom_probabilities(cx, &learner->atoms, classes, z)
                             : dadl_regression_at(cx, &learner->regression, z);
    dadl_require_shape(cx, scores, z->size1, classes);
    return scores;
}

gsl_matrix *dadl_base_output(dadl_context *cx, const dadl_base_learner *learner, size_t classes,
                             const gsl_matrix *z)
{
    gsl_matrix *f =
        dadl_calibrated_logits(cx, learner->calibration, dadl_base_scores(cx, learner, classes, z));
    if (learner->priors) {
        dadl_softmax(f, 1);
        for (size_t i = 0; i < f->size1; i++) {
            double *row = dadl_row(f, i);
            for (size_t c = 0; c < classes; c++) {
                const double prior = learner->priors->data[c];
                row[c] = prior > 0 ? log((row[c] + learner->floor) / prior) : 0;
            }
        }
    }
    return f;
}

typedef struct {
    const dadl_ensemble *e;
    size_t domain;
    const gsl_matrix *x;
    gsl_matrix *sum;
} summing;

static void sum_block(dadl_context *cx, size_t first, size_t count, void *argument)
{
    const summing *s = argument;
    const dadl_ensemble *e = s->e;
    for (const dadl_member *m = e->members; m < e->members + e->member_count; m++) {
        if (m->domain == s->domain && m->weight != 0) {
            const dadl_mark mark = dadl_enter(cx);
            const gsl_matrix *z =
                dadl_scaled(cx, e->scalers[m->scaler], dadl_rows(cx, s->x, first, count));
            dadl_add(cx, dadl_rows(cx, s->sum, first, count), m->weight,
                     dadl_base_output(cx, &e->learners[m->learner], s->sum->size2, z));
            dadl_leave(cx, mark);
        }
    }
}

gsl_matrix *dadl_ensemble_sum(dadl_context *cx, const dadl_ensemble *e, size_t domain,
                              const gsl_matrix *x)
{
    summing s = {e, domain, x, dadl_zeros(cx, x->size1, e->biases->size2)};
    dadl_parallel(cx, x->size1, BLOCK, sum_block, &s);
    return s.sum;
}

static void doubt_outliers(dadl_context *cx, gsl_matrix *logits, const double *outlying)
{
    gsl_matrix *p = dadl_copy(cx, logits);
    dadl_softmax(p, 1);
    for (size_t i = 0; i < p->size1; i++) {
        double *row = dadl_row(logits, i);
        double possible = 0;
        for (size_t c = 0; c < p->size2; c++) {
            possible += row[c] > DADL_IMPOSSIBLE;
        }
        const double share = DOUBT * outlying[i];
        for (size_t c = 0; c < p->size2 && share > 1e-12; c++) {
            const double mixed = (1 - share) * DADL_AT(p, i, c) + share / possible;
            row[c] = row[c] > DADL_IMPOSSIBLE ? log(mixed) : DADL_IMPOSSIBLE;
        }
    }
}

gsl_matrix *dadl_ensemble_logits(dadl_context *cx, const dadl_ensemble *e, size_t domain,
                                 const gsl_matrix *x)
{
    const dadl_calibration bias = {1, dadl_rows(cx, e->biases, domain, 1)};
    const dadl_calibration cooling = {domain + 1 == e->biases->size1 ? 1 / e->temperature : 1};
    gsl_matrix *logits = dadl_calibrated_logits(
        cx, cooling, dadl_calibrated_logits(cx, bias, dadl_ensemble_sum(cx, e, domain, x)));
    for (size_t k = e->member_count; k-- > 0;) {
        const dadl_member *m = &e->members[k];
        const dadl_atoms *atoms = &e->learners[m->learner].atoms;
        if (m->domain == domain && atoms->count) {
            const gsl_matrix *z = dadl_scaled(cx, e->scalers[m->scaler], x);
            doubt_outliers(cx, logits, dadl_outlier_probabilities(cx, atoms, z));
            break;
        }
    }
    return logits;
}

gsl_matrix *dadl_contrasts(dadl_context *cx, const gsl_matrix *f)
{
    gsl_matrix *g = dadl_copy(cx, f);
    for (size_t i = 0; i < g->size1; i++) {
        gsl_matrix row = {1, g->size2, g->size2, dadl_row(g, i)};
        gsl_matrix_add_constant(&row, -dadl_sum(&row) / (double)g->size2);
    }
    return g;
}

gsl_matrix *dadl_ensemble_embed(dadl_context *cx, const dadl_ensemble *e, size_t domain,
                                const gsl_matrix *x)
{
    const gsl_matrix *sum = dadl_ensemble_sum(cx, e, domain, x);
    return e->axes ? dadl_mul(cx, sum, e->axes) : dadl_contrasts(cx, sum);
}

void dadl_archive_base_learner(const dadl_archive *a, dadl_base_learner *learner, size_t classes)
{
    dadl_archive_optional(a, "trees", &learner->trees);
    if (dadl_archive_has(a, "means", learner->atoms.count)) {
        dadl_archive_atoms(a, &learner->atoms, classes);
    } else if (!learner->trees) {
        dadl_archive_regression(a, &learner->regression);
    }
    dadl_archive_number(a, "slope", &learner->calibration.slope);
    dadl_archive_optional(a, "offsets", &learner->calibration.offsets);
    if (dadl_archive_has(a, "priors", learner->priors)) {
        dadl_archive_shaped(a, "priors", &learner->priors, 1, classes);
        dadl_archive_number(a, "floor", &learner->floor);
    }
}

/* The members are one table, since there may be thousands. */
static void archive_members(const dadl_archive *a, dadl_ensemble *e, size_t domains)
{
    gsl_matrix *written = dadl_zeros(a->cx, e->member_count, 4);
    for (size_t k = 0; k < e->member_count; k++) {
        const dadl_member m = e->members[k];
        const double row[] = {(double)m.domain, (double)m.scaler, (double)m.learner, m.weight};
        memcpy(dadl_row(written, k), row, sizeof row);
    }
    const gsl_matrix *table = written;
    dadl_archive_matrix(a, "members", &table);
    dadl_require_shape(a->cx, table, table->size1, 4);
    e->member_count = table->size1;
    DADL_ARCHIVE_ROOM(a, e->members, e->member_count);
    for (size_t k = 0; a->reading && k < e->member_count; k++) {
        const double *row = dadl_row(table, k);
        const size_t limits[] = {domains, e->scaler_count, e->learner_count};
        for (size_t j = 0; j < DADL_COUNT(limits); j++) {
            if (!(row[j] >= 0 && row[j] < (double)limits[j])) {
                dadl_fail(a->cx, "the model's ensemble is damaged; fit it again");
            }
        }
        e->members[k] = (dadl_member){(size_t)row[0], (size_t)row[1], (size_t)row[2], row[3]};
    }
}

void dadl_archive_ensemble(const dadl_archive *a, dadl_ensemble *e, size_t domains, size_t classes)
{
    dadl_archive_count(a, "scalers", &e->scaler_count);
    dadl_archive_count(a, "learners", &e->learner_count);
    if (a->reading && DADL_MAX(e->scaler_count, e->learner_count) > a->bundle->count) {
        dadl_fail(a->cx, "the model's ensemble is damaged; fit it again");
    }
    e->scalers = dadl_archive_room(a, e->scalers, e->scaler_count, sizeof(const gsl_matrix *));
    DADL_ARCHIVE_ROOM(a, e->learners, e->learner_count);
    for (size_t k = 0; k < e->scaler_count; k++) {
        const dadl_archive section = dadl_numbered_section(a, k);
        dadl_archive_matrix(&section, "scaler", &e->scalers[k]);
    }
    for (size_t k = 0; k < e->learner_count; k++) {
        const dadl_archive section = dadl_section(a, dadl_format(a->cx, "learner%zu", k));
        dadl_archive_base_learner(&section, &e->learners[k], classes);
    }
    archive_members(a, e, domains);
    dadl_archive_shaped(a, "biases", &e->biases, domains, classes);
    dadl_archive_number(a, "target_temperature", &e->temperature);
    dadl_archive_optional(a, "embedding", &e->axes);
}
