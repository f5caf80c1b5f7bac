#include "adapt/atoms.h"
#include "adapt/pair.h"
#include "core/labels.h"

#include <math.h>

/* Small enough for asinh to be nearly the identity. */
static dadl_domain small_pair(dadl_context *cx, gsl_rng *rng, size_t rows, double apart,
                              double shift)
{
    dadl_domain d = pair(cx, rng, rows, rows, apart);
    gsl_matrix *x = dadl_copy(cx, d.x);
    gsl_matrix_add_constant(dadl_columns(cx, x, 1, 1), shift);
    dadl_scale(x, 0.03);
    d.x = x;
    return d;
}

CASE(atoms, each_is_the_mean_of_five_rows_or_more_of_one_class)
{
    const dadl_domain d = pair(cx, rng, 200, 4, 5);
    const dadl_atoms atoms = dadl_fit_atoms(cx, rng, &d, 2, NULL);
    cr_assert_geq(atoms.count, 2);
    cr_assert_geq(gsl_matrix_min(atoms.counts), 5);
    cr_assert_eq(dadl_class_counts(cx, atoms.classes, atoms.count, 2)[1], 0);
    ASSERT_CLOSE(dadl_weighted_mean_row(cx, atoms.means, atoms.counts->data),
                 dadl_mean_row(cx, dadl_atom_coordinates(cx, &atoms, dadl_rows(cx, d.x, 0, 200))),
                 1e-12);
    const dadl_domain tiny = pair(cx, rng, 4, 4, 5);
    cr_assert_eq(dadl_fit_atoms(cx, rng, &tiny, 2, NULL).count, 0);
}

CASE(atoms, moving_never_lowers_the_objective)
{
    const dadl_domain source = pair(cx, rng, 100, 60, 2);
    const dadl_atoms atoms = dadl_fit_atoms(cx, rng, &source, 2, NULL);
    const dadl_domain batch = pair(cx, rng, 30, 90, 4);
    gsl_matrix *z = dadl_copy(cx, batch.x);
    gsl_matrix_add_constant(z, 0.5);
    gsl_matrix_set_all(dadl_rows(cx, z, 110, 10), 50);
    double objective[20];
    dadl_move_atoms(cx, &atoms, z,
                    (dadl_move_options){MATRIX(1, 2, 0.25, 0.75), batch.y, 8, 20, objective});
    for (size_t k = 1; k < DADL_COUNT(objective); k++) {
        cr_assert_geq(objective[k], objective[k - 1] - 1e-8);
    }
    cr_assert_gt(objective[19], objective[0] + 10);
}

CASE(atoms, stored_ones_recover_a_planted_drift_despite_outliers)
{
    const dadl_domain source = small_pair(cx, rng, 300, 6, 0);
    dadl_atoms fitted = dadl_fit_atoms(cx, rng, &source, 2, NULL);
    dadl_archive file = {cx, dadl_bundle_new(cx)};
    dadl_archive_atoms(&file, &fitted, 2);
    dadl_atoms atoms = {0};
    file.reading = true;
    dadl_archive_atoms(&file, &atoms, 2);

    const gsl_matrix *batch = small_pair(cx, rng, 300, 8, 2).x;
    const gsl_matrix *far = small_pair(cx, rng, 50, 0, -30).x;
    const dadl_atoms moved =
        dadl_move_atoms(cx, &atoms, dadl_stack(cx, batch, far), (dadl_move_options){0});
    gsl_matrix *movement = dadl_mul(cx, dadl_atom_codes(cx, &moved, batch),
                                    dadl_difference(cx, moved.means, atoms.means));
    dadl_scale(movement, 1 / 0.03);
    ASSERT_CLOSE(dadl_class_means(cx, movement, source.y, 2),
                 MATRIX(2, 6, 0, 2, 0, 0, 0, 0, 2, 2, 0, 0, 0, 0), 0.35);
    cr_assert_gt(dadl_outlier_probabilities(cx, &moved, far)[0], 0.99);
    cr_assert_lt(dadl_outlier_probabilities(cx, &moved, batch)[0], 0.01);
}

CASE(atoms, a_near_cluster_is_novel_only_if_every_class_is_there_and_it_has_no_label)
{
    const dadl_domain source = small_pair(cx, rng, 200, 8, 0);
    const dadl_atoms atoms = dadl_fit_atoms(cx, rng, &source, 2, NULL);
    const gsl_matrix *known = small_pair(cx, rng, 60, 8, 0).x;
    const gsl_matrix *other = small_pair(cx, rng, 20, 0, 6).x;
    const gsl_matrix *all = dadl_stack(cx, other, known);
    cr_assert_null(dadl_atoms_reaching(cx, &atoms, known, 0).novel);
    const dadl_atoms seen = dadl_atoms_reaching(cx, &atoms, all, 0);
    cr_assert_gt(dadl_outlier_probabilities(cx, &seen, dadl_mean_row(cx, other))[0], 0.99);
    cr_assert_null(dadl_atoms_reaching(cx, &atoms, dadl_rows(cx, all, 0, 100), 0).novel);
    cr_assert_null(dadl_atoms_reaching(cx, &atoms, all, 15).novel);
}
