/* tca, tjm, meda and landmarks, each against its definition written the slow way. */
#include "core/labels.h"
#include "core/linalg.h"
#include "core/text.h"
#include "features/kernel.h"
#include "support/support.h"

#include <math.h>

enum { SOURCE = 12, TARGET = 9, ALL = SOURCE + TARGET };

static toy small(dadl_context *cx, gsl_rng *rng)
{
    const toy_shape shape = {.classes = 3,
                             .sources = 1,
                             .width = 8,
                             .source_rows = SOURCE / 3,
                             .test_rows = TARGET / 3,
                             .shift = 0.5,
                             .noise = 0.5};
    return make_toy(cx, rng, shape);
}

/* Adds weight e e', for the rows of class c, or for all rows if y is NULL. */
static void add_discrepancy(dadl_context *cx, gsl_matrix *m, double weight, const size_t *y,
                            size_t c)
{
    gsl_matrix *e = dadl_zeros(cx, ALL, 1);
    for (size_t i = 0; i < ALL; i++) {
        e->data[i] = !y || y[i] == c;
    }
    gsl_matrix *source = dadl_rows(cx, e, 0, SOURCE);
    gsl_matrix *target = dadl_rows(cx, e, SOURCE, TARGET);
    dadl_scale(source, 1 / dadl_norm2(source));
    dadl_scale(target, -1 / dadl_norm2(target));
    dadl_add(cx, m, weight, dadl_gram(cx, e));
}

static gsl_matrix *components(dadl_context *cx, const gsl_matrix *k, const double *penalties)
{
    gsl_matrix *m = dadl_zeros(cx, ALL, ALL);
    add_discrepancy(cx, m, 1, NULL, 0);
    dadl_scale(m, 1 / sqrt(dadl_norm2(m)));
    gsl_matrix *cost = dadl_mul(cx, k, dadl_mul(cx, m, k));
    for (size_t i = 0; i < ALL; i++) {
        DADL_AT(cost, i, i) += penalties[i];
    }
    gsl_matrix *a = dadl_eigen_general(cx, dadl_scatter(cx, dadl_centred(cx, k)), cost, 7).vectors;
    dadl_unit_rows(a);
    return a;
}

CASE(transfer, tca_and_each_round_of_tjm_solve_their_eigenproblems)
{
    const toy t = small(cx, rng);
    const gsl_matrix *x = dadl_stack(cx, t.problem.domains[0].x, t.test);
    for (int rbf = 0; rbf < 2; rbf++) {
        const char *name = rbf ? "rbf" : "linear";
        const dadl_kernel kernel =
            dadl_kernel_named(cx, name, dadl_kernel_gamma(cx, DADL_KERNEL_RBF, x));
        const gsl_matrix *k = dadl_kernel_matrix(cx, kernel, x, x);
        const char *common = dadl_format(cx, "dim=7 lambda=0.5 preprocess=none kernel=%s", name);
        double penalties[ALL];
        for (size_t i = 0; i < ALL; i++) {
            penalties[i] = 0.5;
        }
        for (int round = 1; round <= 3; round++) {
            const gsl_matrix *a = components(cx, k, penalties);
            gsl_matrix *z = dadl_mul_nt(cx, k, a);
            const gsl_matrix *lengths2 = dadl_mul(cx, a, z); /* in the feature space */
            for (size_t c = 0; c < a->size1 && round == 1; c++) {
                dadl_scale(dadl_columns(cx, z, c, 1), 1 / sqrt(DADL_AT(lengths2, c, c)));
            }
            dadl_unit_rows(z);
            const dadl_model *model =
                round == 1 ? trained(cx, "tca", common, &t.problem)
                           : trained(cx, "tjm", dadl_format(cx, "%s rounds=%d", common, round),
                                     &t.problem);
            ASSERT_CLOSE(dadl_gram(cx, dadl_embed_rows(cx, model, 0, x)), dadl_gram(cx, z), 1e-6);
            for (size_t i = 0; i < SOURCE; i++) {
                penalties[i] = 0.5 / (2 * sqrt(dadl_norm2(dadl_columns(cx, a, i, 1))));
            }
        }
    }
}

CASE(transfer, whitened_components_meet_the_constraint)
{
    const toy t = small(cx, rng);
    const dadl_model *model = trained(cx, "tca", "dim=4 whiten=true preprocess=none", &t.problem);
    const gsl_matrix *x = dadl_centred(cx, dadl_stack(cx, t.problem.domains[0].x, t.test));
    const gsl_matrix *z = dadl_mul_nt(cx, x, dadl_get(cx, parts_of(cx, model), "weights_0"));
    ASSERT_CLOSE(dadl_scatter(cx, z), dadl_identity(cx, 4), 1e-8);
}

/* An edge joins two rows if fewer than three others are nearer to one of them. */
static gsl_matrix *laplacian(dadl_context *cx, const gsl_matrix *z)
{
    const gsl_matrix *cosines = dadl_gram(cx, z);
    gsl_matrix *w = dadl_zeros(cx, ALL, ALL);
    for (size_t i = 0; i < ALL; i++) {
        const size_t *order = dadl_argsort(cx, dadl_row(cosines, i), ALL);
        for (size_t k = 1; k <= 3; k++) {
            DADL_AT(w, i, order[k]) = DADL_AT(w, order[k], i) = DADL_AT(cosines, i, order[k]);
        }
    }
    const double *means = dadl_mean_row(cx, w)->data;
    for (size_t i = 0; i < ALL; i++) {
        for (size_t j = 0; j < ALL; j++) {
            DADL_AT(w, i, j) = (i == j) - DADL_AT(w, i, j) / (ALL * sqrt(means[i] * means[j]));
        }
    }
    return w;
}

/* The classes are so far apart that the first guesses are the truth. */
CASE(transfer, meda_solves_its_normal_equations)
{
    const toy t = small(cx, rng);
    const dadl_model *model =
        trained(cx, "meda", "dim=3 neighbours=3 rho=0.7 rounds=1 preprocess=none", &t.problem);
    const gsl_matrix *z =
        dadl_embed_rows(cx, model, 0, dadl_stack(cx, t.problem.domains[0].x, t.test));
    size_t y[ALL];
    memcpy(y, t.problem.domains[0].y, SOURCE * sizeof *y);
    memcpy(y + SOURCE, t.truth, TARGET * sizeof *y);
    const double mu = dadl_get_number(cx, parts_of(cx, model), "trace_mu");
    cr_assert(mu > 0 && mu < 1);
    gsl_matrix *p = dadl_zeros(cx, ALL, ALL);
    add_discrepancy(cx, p, 3 * (1 - mu), NULL, 0);
    for (size_t c = 0; c < 3; c++) {
        add_discrepancy(cx, p, mu, y, c);
    }
    dadl_scale(p, 10 / sqrt(dadl_norm2(p)));
    dadl_add(cx, p, 0.7, laplacian(cx, z));
    dadl_add_diagonal(dadl_columns(cx, dadl_rows(cx, p, 0, SOURCE), 0, SOURCE), 1);
    gsl_matrix *system =
        dadl_mul(cx, p, dadl_kernel_matrix(cx, (dadl_kernel){DADL_KERNEL_RBF, 0.5}, z, z));
    dadl_add_diagonal(system, 0.1);
    gsl_matrix *labels = dadl_one_hot(cx, y, ALL, 3);
    dadl_scale(dadl_rows(cx, labels, SOURCE, TARGET), 0);
    ASSERT_CLOSE(dadl_mul(cx, system,
                          dadl_transpose(cx, dadl_get(cx, parts_of(cx, model), "weights_ridge"))),
                 labels, 1e-10);
}

/* Two thirds of the source lie far from the target, and on the wrong sides of its boundary. */
CASE(transfer, landmarks_learns_from_the_source_rows_that_are_like_the_target)
{
    gsl_matrix *x = dadl_gaussian(cx, rng, 120, 2);
    size_t y[120];
    dadl_scale(x, 0.2);
    for (size_t i = 0; i < 120; i++) {
        y[i] = i % 2;
        DADL_AT(x, i, 0) += (y[i] ? 1 : -1) * (i < 60 ? -1 : 1);
        DADL_AT(x, i, 1) += i < 60 ? (i % 4 < 2 ? 8 : -8) : 0;
    }
    const gsl_matrix *none = dadl_zeros(cx, 0, 2);
    const gsl_matrix *test = dadl_rows(cx, x, 90, 30);
    const dadl_domain domains[] = {{dadl_rows(cx, x, 0, 90), y, none}, {none, y, test}};
    const toy t = {{.domains = domains, .sources = 1, .classes = 2}, test, y + 90};
    cr_assert_lt(accuracy(cx, trained(cx, "svm", "preprocess=none", &t.problem), &t), 0.5);
    const dadl_model *model = trained(cx, "landmarks", "preprocess=none", &t.problem);
    cr_assert_eq(accuracy(cx, model, &t), 1);
    cr_assert_leq(dadl_get_number(cx, parts_of(cx, model), "trace_landmarks"), 30);

    const gsl_matrix *w = dadl_get(cx, parts_of(cx, model), "scale_weights");
    cr_assert(gsl_matrix_min(w) >= 0 && gsl_matrix_max(w) > gsl_matrix_min(w));
    cr_assert_float_eq(dadl_mean_row(cx, dadl_transpose(cx, w))->data[0], 1.0 / 7, 1e-12);
}

CASE(transfer, a_large_target_is_sampled_with_a_note_and_no_loss)
{
    toy_shape shape = easy_shape();
    shape.test_rows = 1500;
    const toy t = make_toy(cx, rng, shape);
    const dadl_model *sampled[] = {trained(cx, "jda", "", &t.problem),
                                   trained(cx, "tjm", "landmarks=50 kernel=rbf", &t.problem)};
    ((dadl_domain *)dadl_target(&t.problem))->unlabelled = dadl_rows(cx, t.test, 0, 4000);
    const dadl_model *whole = trained(cx, "jda", "", &t.problem);
    cr_assert(dadl_find(parts_of(cx, sampled[0]), "note_sample") &&
              !dadl_find(parts_of(cx, whole), "note_sample"));
    cr_assert_float_eq(accuracy(cx, sampled[0], &t), accuracy(cx, whole, &t), 0.03);
    cr_assert(dadl_find(parts_of(cx, sampled[1]), "note_sample") &&
              accuracy(cx, sampled[1], &t) > 0.95);
}

REFUSAL(transfer, meda_refuses_rows_past_its_room, "use fewer rows, or jda")
{
    toy_shape shape = easy_shape();
    shape.test_rows = 3000;
    const toy t = make_toy(cx, rng, shape);
    trained(cx, "meda", "", &t.problem);
}
