/* priors.c reads a source only through the mean of a wide kernel over each class's scores, which a
 * few cluster means give nearly as well as the rows.  alignment.c reads only its class moments.  So
 * a model can keep both, and take those steps again for any batch.  They start from the fit each
 * time, so that no mistake is handed on. */
#include "adapt/realignment.h"

#include "adapt/priors.h"
#include "core/labels.h"
#include "data/sample.h"
#include "solvers/clusters.h"

#include <math.h>

enum {
    SAMPLE = 1000, /* rows of the source, as in priors.c */
    MEMBERS = 10,  /* of a cluster, on average; fewer make the model larger */
};

dadl_source_summary dadl_summarise_source(dadl_context *cx, gsl_rng *rng,
                                          const dadl_source_learners *source, double caution)
{
    const dadl_domain *rows = &source->rows;
    const size_t classes = source->priors->size2;
    const size_t *sizes = dadl_class_counts(cx, rows->y, rows->x->size1, classes);
    gsl_matrix *counts = dadl_copy(cx, source->moments.counts);
    gsl_matrix *means = dadl_copy(cx, source->moments.means);
    gsl_matrix *squares = dadl_copy(cx, source->moments.squares);
    for (size_t c = 0; c < classes; c++) {
        if (sizes[c] < DADL_LEAST_AVERAGED) { /* its moments would show its rows */
            gsl_matrix_set_all(dadl_rows(cx, means, c, 1), 0);
            gsl_matrix_set_all(dadl_rows(cx, squares, c, 1), 1);
        }
    }
    const size_t kind = source->judged[DADL_KERNEL].skill > source->judged[DADL_LINEAR].skill
                            ? DADL_KERNEL
                            : DADL_LINEAR;
    const dadl_domain all = {source->judged[kind].left_out, rows->y, dadl_zeros(cx, 0, classes),
                             rows->weights};
    const dadl_domain some = dadl_thinned_domain(cx, rng, &all, SAMPLE);
    const size_t n = some.x->size1;
    const dadl_clusters found =
        dadl_find_clusters(cx, rng, some.x, some.y, classes, n / MEMBERS, DADL_LEAST_AVERAGED);
    const gsl_matrix *weights =
        dadl_class_weights(cx, found.of_row, some.weights, n, found.count + 1);
    return (dadl_source_summary){{source->moments.scaler, counts, means, squares},
                                 source->numbers[kind],
                                 found.count,
                                 found.means,
                                 found.classes,
                                 dadl_columns(cx, weights, 0, found.count),
                                 caution};
}

/* Each cluster stands as many times as it had rows on average, so that the sampling noise is that
 * of the rows. */
static dadl_domain stand_in(dadl_context *cx, const dadl_source_summary *s)
{
    const size_t n = s->count * MEMBERS;
    size_t *clusters = DADL_NEW(cx, size_t, n);
    for (size_t i = 0; i < n; i++) {
        clusters[i] = i / MEMBERS;
    }
    const dadl_domain d = {s->scores, s->classes, dadl_rows(cx, s->scores, 0, 0), s->weights->data};
    return dadl_pick_labelled(cx, &d, clusters, n);
}

dadl_alignment dadl_realign(dadl_context *cx, gsl_rng *rng, const dadl_source_summary *source,
                            const dadl_ensemble *e, const gsl_matrix *fitted,
                            const dadl_domain *batch)
{
    const size_t classes = e->biases->size2;
    gsl_matrix *sizes = dadl_class_weights(cx, batch->y, NULL, batch->x->size1, classes);
    gsl_matrix *priors = dadl_copy(cx, source->moments.counts);
    dadl_scale(priors, 1 / dadl_sum(priors));
    if (source->count > 0) { /* labelled rows show the shift, whatever the priors are */
        const gsl_matrix *anchored =
            batch->x->size1 < DADL_LEAST_AVERAGED
                ? fitted
                : dadl_aligned_scaler(cx, &source->moments, sizes, batch->x);
        const dadl_base_learner *judge = &e->learners[source->learner];
        const dadl_domain known = stand_in(cx, source);
        const dadl_domain scores = {
            dadl_base_scores(cx, judge, classes, dadl_scaled(cx, anchored, batch->x)), batch->y,
            dadl_base_scores(cx, judge, classes, dadl_scaled(cx, anchored, batch->unlabelled))};
        const gsl_matrix *ratios =
            dadl_ensemble_sum(cx, e, e->biases->size1 - 1,
                              dadl_carried_rows(cx, fitted, anchored, batch->unlabelled));
        dadl_assign(cx, priors,
                    dadl_estimate_priors(cx, rng, &known, &scores, ratios, source->caution).priors);
    }
    dadl_add(cx, sizes, (double)batch->unlabelled->size1, priors);
    return (dadl_alignment){
        dadl_aligned_scaler(cx, &source->moments, sizes, dadl_all_rows(cx, batch)), priors};
}

gsl_matrix *dadl_carried_scaler(dadl_context *cx, const gsl_matrix *scaler, const gsl_matrix *then,
                                const gsl_matrix *now, bool stretches)
{
    gsl_matrix *next = dadl_copy(cx, scaler);
    for (size_t j = 0; j < next->size2; j++) {
        const double ratio = DADL_AT(now, 1, j) / DADL_AT(then, 1, j);
        const double gain = stretches && isnormal(ratio) ? ratio : 1;
        next->data[j] = now->data[j] - (then->data[j] - scaler->data[j]) / gain;
        DADL_AT(next, 1, j) *= gain;
    }
    return next;
}

gsl_matrix *dadl_unscaled(dadl_context *cx, const gsl_matrix *scaler, const gsl_matrix *z)
{
    dadl_require_shape(cx, scaler, 2, z->size2);
    gsl_matrix *x = dadl_copy(cx, z);
    for (size_t i = 0; i < x->size1; i++) {
        for (size_t j = 0; j < x->size2; j++) {
            const double factor = DADL_AT(scaler, 1, j);
            DADL_AT(x, i, j) = scaler->data[j] + (factor > 0 ? DADL_AT(z, i, j) / factor : 0);
        }
    }
    return x;
}

gsl_matrix *dadl_carried_rows(dadl_context *cx, const gsl_matrix *then, const gsl_matrix *now,
                              const gsl_matrix *x)
{
    gsl_matrix *identity = dadl_zeros(cx, 2, then->size2);
    gsl_matrix_set_all(dadl_rows(cx, identity, 1, 1), 1);
    return dadl_scaled(cx, dadl_carried_scaler(cx, identity, then, now, true), x);
}

void dadl_archive_source_summary(const dadl_archive *a, dadl_source_summary *s,
                                 const dadl_ensemble *e)
{
    const size_t classes = e->biases->size2;
    dadl_moments *m = &s->moments;
    dadl_archive_matrix(a, "source_scaler", &m->scaler);
    dadl_require_shape(a->cx, m->scaler, 2, m->scaler->size2);
    dadl_archive_shaped(a, "source_counts", &m->counts, 1, classes);
    dadl_archive_shaped(a, "source_means", &m->means, classes, m->scaler->size2);
    dadl_archive_shaped(a, "source_squares", &m->squares, classes, m->scaler->size2);
    dadl_archive_number(a, "caution", &s->caution);
    dadl_archive_count(a, "judge", &s->learner);
    if (dadl_archive_has(a, "cluster_scores", s->count > 0)) {
        dadl_archive_indices(a, "cluster_classes", &s->classes, &s->count, classes);
        dadl_archive_shaped(a, "cluster_scores", &s->scores, s->count, classes);
        dadl_archive_shaped(a, "cluster_weights", &s->weights, 1, s->count);
    }
    if (s->learner >= e->learner_count) {
        dadl_fail(a->cx, "the model's ensemble is damaged; fit it again");
    }
}
