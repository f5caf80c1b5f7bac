#include "adapt/tracker.h"

#include "core/labels.h"
#include "solvers/clusters.h"

#include <math.h>
#include <string.h>

/* Joins the two atoms of class c that cost least to join, by Ward's measure.  One is left with no
 * weight, and the spread between them goes to the covariance. */
static void merge_two(dadl_context *cx, const dadl_atoms *atoms, size_t c, gsl_matrix *means,
                      gsl_matrix *counts, gsl_matrix *covariance)
{
    const dadl_mark mark = dadl_enter(cx);
    double *n = counts->data;
    size_t into = 0;
    size_t from = 0;
    double least = INFINITY;
    for (size_t a = 0; a < atoms->count; a++) {
        for (size_t b = 0; b < a && atoms->classes[a] == c && n[a] > 0; b++) {
            if (atoms->classes[b] != c || n[b] == 0) {
                continue;
            }
            const double cost = n[a] * n[b] / (n[a] + n[b]) *
                                dadl_norm2(dadl_difference(cx, dadl_rows(cx, means, a, 1),
                                                           dadl_rows(cx, means, b, 1)));
            into = cost < least ? a : into;
            from = cost < least ? b : from;
            least = fmin(cost, least);
        }
    }
    gsl_matrix *kept = dadl_rows(cx, means, into, 1);
    const gsl_matrix *gap = dadl_difference(cx, dadl_rows(cx, means, from, 1), kept);
    const double share = n[from] / (n[into] + n[from]);
    dadl_gemm(cx, "TN", n[into] * share / dadl_sum(counts), gap, gap, 1, covariance);
    dadl_add(cx, kept, share, gap);
    n[into] += n[from];
    n[from] = 0;
    dadl_leave(cx, mark);
}

/* An atom that moves needs more rows than one that stays, so a class keeps half of its atoms. */
dadl_tracker dadl_tracker_of(dadl_context *cx, const dadl_atoms *atoms, size_t most,
                             dadl_alignment alignment)
{
    dadl_snapshot fitted = {alignment, alignment.scaler, .priors = alignment.priors};
    const size_t classes = fitted.priors->size2;
    gsl_matrix *means = dadl_copy(cx, atoms->means);
    gsl_matrix *counts = dadl_copy(cx, atoms->counts);
    gsl_matrix *covariance = dadl_copy(cx, atoms->covariance);
    size_t *numbers = DADL_NEW(cx, size_t, classes);
    double *totals = DADL_NEW(cx, double, classes);
    for (size_t k = 0; k < atoms->count; k++) {
        numbers[atoms->classes[k]] += counts->data[k] > 0;
        totals[atoms->classes[k]] += counts->data[k];
    }
    for (size_t c = 0; c < classes; c++) {
        for (size_t k = DADL_MIN(DADL_MAX(numbers[c] / 2, 1), most); k < numbers[c]; k++) {
            merge_two(cx, atoms, c, means, counts, covariance);
        }
    }
    size_t *kept = DADL_NEW(cx, size_t, atoms->count);
    size_t *of_class = DADL_NEW(cx, size_t, atoms->count);
    size_t count = 0;
    for (size_t k = 0; k < atoms->count; k++) {
        if (counts->data[k] > 0) {
            kept[count] = k;
            of_class[count] = atoms->classes[k];
            counts->data[count++] = counts->data[k] / totals[atoms->classes[k]];
        }
    }
    fitted.means = dadl_pick_rows(cx, means, kept, count);
    fitted.covariance = covariance;
    return (dadl_tracker){.count = count,
                          .classes = of_class,
                          .shares = dadl_matrix_of(cx, 1, count, counts->data),
                          .axes = atoms->axes,
                          .reach = atoms->reach,
                          .snapshots = {fitted, fitted, fitted}};
}

gsl_matrix *dadl_membership(dadl_context *cx, const dadl_tracker *t)
{
    return dadl_one_hot(cx, t->classes, t->count, t->snapshots->priors->size2);
}

/* Each new class gets an even share. */
static gsl_matrix *widened(dadl_context *cx, const gsl_matrix *old, const size_t *places,
                           size_t classes)
{
    gsl_matrix *priors = dadl_zeros(cx, 1, classes);
    gsl_matrix_set_all(priors, 1 / (double)classes);
    for (size_t c = 0; c < old->size2; c++) {
        priors->data[places[c]] = old->data[c] * ((double)old->size2 / (double)classes);
    }
    return priors;
}

void dadl_renumber_tracker(dadl_context *cx, dadl_tracker *t, const size_t *places, size_t classes)
{
    size_t *numbers = DADL_NEW(cx, size_t, t->count);
    for (size_t k = 0; k < t->count; k++) {
        numbers[k] = places[t->classes[k]];
    }
    t->classes = numbers;
    for (dadl_snapshot *s = t->snapshots; s < t->snapshots + DADL_SNAPSHOTS; s++) {
        s->priors = widened(cx, s->priors, places, classes);
        s->alignment.priors = widened(cx, s->alignment.priors, places, classes);
    }
}

void dadl_add_atom(dadl_context *cx, dadl_tracker *t, const dadl_domain *batch,
                   const gsl_matrix *aligned, size_t c)
{
    for (dadl_snapshot *s = t->snapshots; s < t->snapshots + DADL_SNAPSHOTS; s++) {
        const dadl_mark mark = dadl_enter(cx);
        const gsl_matrix *scaler =
            s == &t->snapshots[DADL_LATEST]
                ? s->scaler
                : dadl_carried_scaler(cx, s->scaler, s->alignment.scaler, aligned, false);
        const gsl_matrix *u = dadl_atom_coordinates(
            cx, &(dadl_atoms){.axes = t->axes}, dadl_scaled(cx, scaler, dadl_all_rows(cx, batch)));
        const gsl_matrix *own =
            dadl_class_rows(cx, dadl_rows(cx, u, 0, batch->x->size1), batch->y, c);
        if (own->size1 < DADL_LEAST_AVERAGED) {
            gsl_matrix *nearness = dadl_distances2(cx, dadl_mean_row(cx, own), u);
            dadl_scale(nearness, -1);
            own = dadl_pick_rows(cx, u, dadl_argsort(cx, nearness->data, u->size1),
                                 DADL_LEAST_AVERAGED);
        }
        s->means = dadl_keep(cx, mark, dadl_stack(cx, s->means, dadl_mean_row(cx, own)));
    }
    size_t *classes = DADL_NEW(cx, size_t, t->count + 1);
    memcpy(classes, t->classes, t->count * sizeof *classes);
    classes[t->count++] = c;
    t->classes = classes;
    t->shares = dadl_beside(cx, t->shares, dadl_identity(cx, 1));
}

gsl_matrix *dadl_atoms_as_rows(dadl_context *cx, const dadl_tracker *t, const dadl_snapshot *s)
{
    gsl_matrix *z = t->axes ? dadl_mul(cx, s->means, t->axes) : dadl_copy(cx, s->means);
    for (size_t k = 0; k < z->size1 * z->size2; k++) {
        z->data[k] = sinh(z->data[k]);
    }
    return dadl_unscaled(cx, s->scaler, z);
}

void dadl_archive_tracker(const dadl_archive *a, dadl_tracker *t, size_t columns, size_t classes)
{
    dadl_archive_indices(a, "classes", &t->classes, &t->count, classes);
    dadl_archive_shaped(a, "shares", &t->shares, 1, t->count);
    dadl_archive_optional(a, "axes", &t->axes);
    dadl_archive_number(a, "reach", &t->reach);
    dadl_archive_marker(a, "moved", &t->moved);
    const size_t width = t->axes ? t->axes->size1 : columns;
    for (size_t k = 0; k < DADL_SNAPSHOTS; k++) {
        const dadl_archive own = dadl_numbered_section(a, t->moved ? k : DADL_FITTED);
        dadl_snapshot *s = &t->snapshots[k];
        dadl_archive_shaped(&own, "aligned", &s->alignment.scaler, 2, columns);
        dadl_archive_shaped(&own, "estimate", &s->alignment.priors, 1, classes);
        dadl_archive_shaped(&own, "scaler", &s->scaler, 2, columns);
        dadl_archive_shaped(&own, "means", &s->means, t->count, width);
        dadl_archive_shaped(&own, "covariance", &s->covariance, width, width);
        dadl_archive_shaped(&own, "priors", &s->priors, 1, classes);
        dadl_archive_number(&own, "footing", &s->footing);
    }
    if (t->count == 0 || width == 0) {
        dadl_fail(a->cx, "the model's atoms are damaged; fit it again");
    }
}
