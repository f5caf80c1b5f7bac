#include "adapt/pair.h"
#include "adapt/tracking.h"
#include "core/labels.h"

#include <math.h>

/* The pair's units are shrunk by this, so that asinh is nearly the identity. */
static const double SMALL = 0.02;

static dadl_alignment unaligned(dadl_context *cx)
{
    gsl_matrix *scaler = dadl_zeros(cx, 2, 6);
    gsl_matrix_set_all(dadl_rows(cx, scaler, 1, 1), SMALL);
    return (dadl_alignment){scaler, MATRIX(1, 2, 0.5, 0.5)};
}

static dadl_tracker tracker_for(dadl_context *cx, gsl_rng *rng, dadl_domain source, size_t most)
{
    source.x = dadl_scaled(cx, unaligned(cx).scaler, source.x);
    const dadl_atoms atoms = dadl_fit_atoms(cx, rng, &source, 2, NULL);
    return dadl_tracker_of(cx, &atoms, most, unaligned(cx));
}

CASE(tracking, merging_atoms_keeps_each_class_mean)
{
    const dadl_domain source = pair(cx, rng, 300, 300, 6);
    const dadl_tracker t = tracker_for(cx, rng, source, 1);
    cr_assert_eq(t.count, 2);
    ASSERT_CLOSE(dadl_mul_tn(cx, dadl_membership(cx, &t), dadl_atoms_as_rows(cx, &t, t.snapshots)),
                 dadl_class_means(cx, source.x, source.y, 2), 0.01);
}

CASE(tracking, no_step_lowers_the_objective)
{
    const dadl_tracker t = tracker_for(cx, rng, pair(cx, rng, 300, 200, 2), 3);
    cr_assert_gt(t.count, 2);
    const dadl_domain batch = pair(cx, rng, 60, 180, 4);
    gsl_matrix *x = dadl_copy(cx, batch.x);
    gsl_matrix_add_constant(x, 0.5);
    gsl_matrix_set_all(dadl_rows(cx, x, 235, 5), 20);
    for (size_t labelled = 0; labelled <= 8; labelled += 8) {
        double objective[DADL_TRACKING_STEPS];
        dadl_track(cx, &t,
                   &(dadl_tracked_batch){x, batch.y, labelled, dadl_gaussian(cx, rng, 240, 2),
                                         unaligned(cx), objective});
        for (size_t k = 1; k < DADL_TRACKING_STEPS; k++) {
            cr_assert_geq(objective[k], objective[k - 1] - 1e-10);
        }
        cr_assert_gt(objective[DADL_TRACKING_STEPS - 1], objective[0] + 1e-3);
    }
}

/* The second class goes half way round the first, so it ends on the other side of it. */
CASE(tracking, atoms_recover_a_planted_drift_and_its_priors)
{
    dadl_tracker t = tracker_for(cx, rng, pair(cx, rng, 200, 200, 6), 1);
    for (size_t step = 1; step <= 8; step++) {
        const dadl_domain batch = pair(cx, rng, 400, 200, 0);
        gsl_matrix *planted = dadl_zeros(cx, 2, 6);
        DADL_AT(planted, 1, 0) = 6 * cos(M_PI * (double)step / 8);
        DADL_AT(planted, 1, 1) = 6 * sin(M_PI * (double)step / 8);
        gsl_matrix_set_all(dadl_columns(cx, planted, 2, 1), 0.5 * (double)step);
        gsl_matrix *x = dadl_pick_rows(cx, planted, batch.y, 600);
        dadl_add(cx, x, 1, batch.x);
        const dadl_tracked_batch rows = {x, .hints = dadl_zeros(cx, 600, 2),
                                         .alignment = unaligned(cx)};
        const dadl_snapshot now = dadl_track(cx, &t, &rows).end;
        t.snapshots[DADL_LATEST] = now;
        t.moved = true;
        ASSERT_CLOSE(dadl_mul_tn(cx, dadl_membership(cx, &t), dadl_atoms_as_rows(cx, &t, &now)),
                     planted, 0.35);
        cr_assert(now.priors->data[0] > 0.58 && now.priors->data[0] < 0.68);
    }
}

CASE(tracking, atoms_keep_their_skill_only_where_classes_are_apart)
{
    const dadl_domain apart = pair(cx, rng, 200, 200, 6);
    const dadl_domain mingled = pair(cx, rng, 200, 200, 0.5);
    const dadl_tracker sure = tracker_for(cx, rng, apart, 3);
    const dadl_tracker unsure = tracker_for(cx, rng, mingled, 3);
    cr_assert_gt(dadl_settled_skill(cx, &sure, &apart), 0.97);
    cr_assert_lt(dadl_settled_skill(cx, &unsure, &mingled), 0.1);
}
