#include "core/linalg.h"
#include "core/text.h"
#include "methods/dictionary/sddl.h"
#include "methods/dictionary/sddl_space.h"
#include "solvers/omp.h"
#include "solvers/vector.h"
#include "support/support.h"

#include <math.h>

/* 45 source rows of 30 features; 12 target rows of 20. */
static toy unlike(dadl_context *cx, gsl_rng *rng)
{
    toy_shape shape = easy_shape();
    shape.width = 30;
    shape.target_width = 20;
    return make_toy(cx, rng, shape);
}

/* A_i' K_i A_i = I (10) or, if the domain has fewer rows than `dim`, a projector of that rank. */
CASE(sddl, the_projections_meet_the_constraint_or_its_wide_form)
{
    const toy t = unlike(cx, rng);
    const char *settings[] = {"kernel=rbf dim=16 start=paper", "kernel=rbf dim=16"};
    for (size_t k = 0; k < DADL_COUNT(settings); k++) {
        const dadl_model *model = trained(cx, "sddl", settings[k], &t.problem);
        for (size_t d = 0; d < 2; d++) {
            const gsl_matrix *a =
                dadl_get(cx, parts_of(cx, model), dadl_format(cx, "weights_%zu", d));
            const gsl_matrix *ka = dadl_embed_rows(cx, model, d, t.problem.domains[d].x);
            const gsl_matrix *product = dadl_mul(cx, a, ka);
            ASSERT_CLOSE(dadl_gram(cx, product), product, 1e-8);
            cr_assert_float_eq(dadl_trace(product), d ? 12 : 16, 1e-8);
        }
    }
}

static dadl_space space_of(dadl_context *cx, gsl_rng *rng, const toy *t, bool as_kernel, size_t dim)
{
    dadl_axes *axes = DADL_NEW(cx, dadl_axes, 2);
    for (size_t d = 0; d < 2; d++) {
        const gsl_matrix *x = t->problem.domains[d].x;
        axes[d] = dadl_principal_axes(cx, (dadl_lift){.anchors = as_kernel ? x : NULL,
                                                      .rows = as_kernel ? dadl_gram(cx, x) : x,
                                                      .complete = as_kernel,
                                                      .unit = 30});
    }
    const size_t rank = axes[0].basis->size1 + axes[1].basis->size1;
    return (dadl_space){t->problem.domains, axes, 2,
                        rng ? dadl_gaussian(cx, rng, rank, dim) : dadl_zeros(cx, rank, dim)};
}

static dadl_ddl_problem cost_of(dadl_context *cx, const dadl_space *space)
{
    const gsl_matrix *z = dadl_space_rows(cx, space);
    const size_t sources = space->domains[0].x->size1;
    size_t *y = DADL_NEW(cx, size_t, z->size1);
    for (size_t i = 0; i < z->size1; i++) {
        y[i] = i < sources ? space->domains[0].y[i] : space->domains[1].y[i - sources];
    }
    return (dadl_ddl_problem){.signals = z,
                              .y = y,
                              .classes = 3,
                              .variant = DADL_DDL_SHEKHAR,
                              .mu = 4,
                              .nu = 30,
                              .l1 = 0.01};
}

/* (5) and (2), term by term, with the atoms D = B Z. */
static double direct_cost(dadl_context *cx, const dadl_ddl_problem *p, const gsl_matrix *z,
                          const gsl_matrix *b, const gsl_matrix *codes, double lambda)
{
    gsl_matrix *in = dadl_copy(cx, codes);
    for (size_t i = 0; i < in->size1; i++) {
        for (size_t k = 0; k < in->size2; k++) {
            DADL_AT(in, i, k) *= k * p->classes / in->size2 == p->y[i];
        }
    }
    const gsl_matrix *d = dadl_mul(cx, b, z);
    return dadl_norm2(dadl_difference(cx, z, dadl_mul(cx, codes, d))) +
           p->mu * dadl_norm2(dadl_difference(cx, z, dadl_mul(cx, in, d))) +
           p->nu * dadl_norm2(dadl_mul(cx, dadl_difference(cx, codes, in), d)) -
           lambda * dadl_norm2(z);
}

CASE(sddl, the_trace_form_is_the_cost_and_its_gradient_matches_differences)
{
    const toy t = unlike(cx, rng);
    dadl_space space = space_of(cx, rng, &t, false, 8);
    const dadl_ddl_problem p = cost_of(cx, &space);
    const dadl_dictionary d = {dadl_gaussian(cx, rng, 6, 8), dadl_gaussian(cx, rng, 57, 6)};
    const gsl_matrix *b = dadl_mul(cx, d.atoms, dadl_pseudo_inverse(cx, p.signals)); /* (15) */
    const dadl_trace_form h = dadl_space_form(cx, &space, &p, d, 20);

    space.g = dadl_gaussian(cx, rng, space.g->size1, 8); /* not where H was formed */
    gsl_matrix *gradient = dadl_copy(cx, space.g);
    const double value = dadl_trace_form_at(cx, space.g, gradient, &h);
    const double direct = direct_cost(cx, &p, dadl_space_rows(cx, &space), b, d.codes, 20);
    cr_assert_float_eq(value, direct, 1e-9 * fabs(direct));

    const gsl_matrix *direction = dadl_gaussian(cx, rng, space.g->size1, 8);
    double ends[2];
    for (int side = 0; side < 2; side++) {
        dadl_add(cx, space.g, side ? -2e-4 : 1e-4, direction);
        ends[side] = direct_cost(cx, &p, dadl_space_rows(cx, &space), b, d.codes, 20);
    }
    cr_assert_float_eq((ends[0] - ends[1]) / 2e-4, dadl_inner(cx, gradient, direction),
                       1e-7 * fabs(direct));
}

/* With a dimension for each class and no more, the start does not depend on the signs of axes. */
CASE(sddl, the_kernel_form_with_a_linear_kernel_is_the_primal_form)
{
    const toy t = unlike(cx, rng);
    const gsl_matrix *geometry[2];
    for (int as_kernel = 0; as_kernel < 2; as_kernel++) {
        const dadl_space space = space_of(cx, NULL, &t, as_kernel, 3);
        dadl_start_aligned(cx, &space, 3);
        const dadl_ddl_problem p = cost_of(cx, &space);
        const dadl_dictionary d = dadl_ddl_start(cx, &p, 2);
        dadl_ddl(cx, &p, d, 2);
        dadl_space_update(cx, &space, &p, d, 20);
        geometry[as_kernel] = dadl_gram(cx, dadl_space_rows(cx, &space));
    }
    ASSERT_CLOSE(geometry[0], geometry[1], 1e-6);
}

CASE(sddl, the_projection_step_lowers_the_cost_and_the_atoms_follow_the_samples)
{
    const toy t = unlike(cx, rng);
    const dadl_space space = space_of(cx, NULL, &t, false, 8);
    dadl_start_principal(cx, &space);
    const dadl_ddl_problem p = cost_of(cx, &space);
    const dadl_dictionary d = dadl_ddl_start(cx, &p, 2);
    dadl_ddl(cx, &p, d, 2);
    const gsl_matrix *b = dadl_mul(cx, d.atoms, dadl_pseudo_inverse(cx, p.signals)); /* (15) */
    dadl_space_update(cx, &space, &p, d, 20);
    const gsl_matrix *z = dadl_space_rows(cx, &space);
    cr_assert_lt(direct_cost(cx, &p, z, b, d.codes, 20),
                 direct_cost(cx, &p, p.signals, b, d.codes, 20) - 1e-3);
    ASSERT_CLOSE(d.atoms, dadl_mul(cx, b, z), 1e-9);
}

/* The steps have tests of their own.  This one holds the fit to their order and to its settings. */
CASE(sddl, a_fit_is_algorithm_1_with_the_weights_that_were_asked_for)
{
    const toy t = unlike(cx, rng);
    for (int aligned = 0; aligned < 2; aligned++) {
        dadl_axes axes[2];
        for (size_t i = 0; i < 2; i++) {
            axes[i] = dadl_principal_axes(
                cx, dadl_lift_with(cx, DADL_KERNEL_LINEAR, 100, t.problem.domains[i].x, rng));
        }
        const dadl_space space = {t.problem.domains, axes, 2, dadl_zeros(cx, 30 + 12, 8)};
        if (aligned) {
            dadl_start_aligned(cx, &space, 3);
        } else {
            dadl_start_principal(cx, &space);
        }
        dadl_ddl_problem p = cost_of(cx, &space);
        p.mu = 2;
        p.nu = 7;
        const dadl_dictionary d = dadl_ddl_start(cx, &p, 2);
        dadl_ddl(cx, &p, d, 3);
        dadl_space_update(cx, &space, &p, d, 12); /* lambda = 4 (1 + mu) */
        p.signals = dadl_space_rows(cx, &space);
        dadl_ddl(cx, &p, d, 3);

        const char *settings = "kernel=linear preprocess=none dim=8 atoms=2 mu=2 nu=7 l1=0.01";
        const dadl_model *model = trained(
            cx, "sddl",
            dadl_format(cx, "%s rounds=1 start=%s", settings, aligned ? "aligned" : "paper"),
            &t.problem);
        ASSERT_CLOSE(dadl_get(cx, parts_of(cx, model), "atoms"), d.atoms, 1e-8);
        const gsl_matrix *b = dadl_mul(cx, d.atoms, dadl_pseudo_inverse(cx, p.signals));
        cr_assert_float_eq(
            dadl_get(cx, parts_of(cx, model), "trace_objective")->data[1],
            direct_cost(cx, &p, p.signals, b, d.codes, 12) + 0.02 * dadl_norm1(d.codes), 1e-7);
    }
}

CASE(sddl, a_code_may_hold_half_of_the_atoms_or_of_the_dimensions)
{
    const toy t = unlike(cx, rng);
    cr_assert_eq(dadl_integer(cx, trained(cx, "sddl", "dim=16 atoms=2", &t.problem), "sparsity"),
                 3);
    cr_assert_eq(dadl_integer(cx, trained(cx, "sddl", "dim=8 atoms=6", &t.problem), "sparsity"), 4);
}

CASE(sddl, the_control_without_sources_does_not_see_them)
{
    const toy t = unlike(cx, rng);
    dadl_domain domains[] = {t.problem.domains[0], t.problem.domains[1]};
    domains[0].x = dadl_gaussian(cx, rng, 45, 30);
    dadl_problem noisy = t.problem;
    noisy.domains = domains;
    ASSERT_CLOSE(dadl_score(cx, trained(cx, "sddl", "sources=false", &t.problem), t.test),
                 dadl_score(cx, trained(cx, "sddl", "sources=false", &noisy), t.test), 0);
}

/* Section 5, term by term: |x - x_c D_c P|^2 for each row and each of three classes of two atoms.
 */
static gsl_matrix *class_errors(dadl_context *cx, const gsl_matrix *x, const gsl_matrix *codes,
                                const gsl_matrix *atoms, const gsl_matrix *p)
{
    gsl_matrix *errors = dadl_zeros(cx, x->size1, 3);
    for (size_t c = 0; c < 3; c++) {
        const gsl_matrix *part =
            dadl_mul(cx, dadl_columns(cx, codes, 2 * c, 2), dadl_rows(cx, atoms, 2 * c, 2));
        const gsl_matrix *left = dadl_difference(cx, x, dadl_mul(cx, part, p));
        for (size_t i = 0; i < x->size1; i++) {
            DADL_AT(errors, i, c) = dadl_norm2(dadl_rows(cx, left, i, 1));
        }
    }
    return errors;
}

/* The target's 12 rows cannot fill 16 dimensions, so the rules differ. */
CASE(sddl, each_rule_measures_the_error_in_its_own_space)
{
    const toy t = unlike(cx, rng);
    const char *settings = "kernel=linear dim=16 atoms=2 sparsity=3 start=paper rounds=0";
    const dadl_model *model = trained(cx, "sddl", settings, &t.problem);
    const gsl_matrix *atoms = dadl_get(cx, parts_of(cx, model), "atoms");
    const gsl_matrix *z = dadl_embed_rows(cx, model, 1, t.test);
    const gsl_matrix *codes = dadl_omp(cx, atoms, z, 3);

    gsl_matrix *shared = class_errors(cx, z, codes, atoms, dadl_identity(cx, 16));
    dadl_scale(shared, -1);
    const dadl_model *other =
        trained(cx, "sddl", dadl_format(cx, "%s rule=shared", settings), &t.problem);
    ASSERT_CLOSE(dadl_score(cx, other, t.test), shared, 1e-10);

    /* z P is the part of a row that the projection keeps; the rest adds alike to every class. */
    const gsl_matrix *p = dadl_sddl_projection(cx, model, 1);
    gsl_matrix *feature = class_errors(cx, dadl_mul(cx, z, p), codes, atoms, p);
    dadl_scale(feature, -1);
    ASSERT_CLOSE(dadl_score(cx, model, t.test), feature, 1e-10);
    cr_assert_gt(gap(feature, shared), 1e-6, "they differ by %g", gap(feature, shared));
}

CASE(sddl, the_relative_error_of_a_ridge_code_is_over_the_size_of_its_part)
{
    const toy t = unlike(cx, rng);
    const dadl_model *model =
        trained(cx, "sddl", "dim=8 atoms=2 coding=ridge error=relative", &t.problem);
    const gsl_matrix *atoms = dadl_get(cx, parts_of(cx, model), "atoms");
    const gsl_matrix *z = dadl_embed_rows(cx, model, 1, t.test);
    gsl_matrix *penalty = dadl_identity(cx, 6); /* ridge regression as plain least squares */
    dadl_scale(penalty, sqrt(0.1));
    const gsl_matrix *codes = dadl_mul(
        cx, z, dadl_rows(cx, dadl_pseudo_inverse(cx, dadl_beside(cx, atoms, penalty)), 0, 8));
    const gsl_matrix *errors = class_errors(cx, z, codes, atoms, dadl_identity(cx, 8));
    const gsl_matrix *scores = dadl_score(cx, model, t.test);
    for (size_t i = 0; i < z->size1; i++) {
        for (size_t c = 0; c < 3; c++) {
            const double size = dadl_norm2(dadl_columns(cx, dadl_rows(cx, codes, i, 1), 2 * c, 2));
            const double error = DADL_AT(errors, i, c);
            cr_assert_float_eq(DADL_AT(scores, i, c), -error / (error + size), 1e-9);
        }
    }
}

CASE(sddl, the_objective_falls_every_round_from_either_start)
{
    const toy t = unlike(cx, rng);
    const char *settings[] = {"dim=10 rounds=6 start=paper", "dim=16 rounds=6"};
    for (size_t k = 0; k < DADL_COUNT(settings); k++) {
        const gsl_matrix *objective = dadl_get(
            cx, parts_of(cx, trained(cx, "sddl", settings[k], &t.problem)), "trace_objective");
        cr_assert_eq(objective->size1, 7);
        for (size_t round = 1; round < 7; round++) {
            cr_assert_lt(objective->data[round], objective->data[round - 1]);
        }
    }
}

CASE(sddl, the_two_rules_agree_when_the_target_has_room)
{
    const toy t = unlike(cx, rng);
    ASSERT_CLOSE(dadl_score(cx, trained(cx, "sddl", "dim=8", &t.problem), t.test),
                 dadl_score(cx, trained(cx, "sddl", "dim=8 rule=shared", &t.problem), t.test),
                 1e-9);
}

CASE(sddl, a_target_row_projected_back_lands_in_its_class_of_the_source)
{
    const toy t = unlike(cx, rng);
    const dadl_model *model = trained(cx, "sddl", "kernel=linear dim=8", &t.problem);
    ASSERT_CLOSE(dadl_gram(cx, dadl_sddl_projection(cx, model, 0)), dadl_identity(cx, 8), 1e-9);
    const dadl_domain *source = &t.problem.domains[0];
    const gsl_matrix *distances = dadl_distances2(cx, dadl_sddl_transfer(cx, model, 1, t.test, 0),
                                                  dadl_prepare(cx, model, 0, source->x));
    for (size_t i = 0; i < distances->size1; i++) {
        size_t zero = 0;
        size_t nearest = 0;
        gsl_matrix_min_index(dadl_rows(cx, distances, i, 1), &zero, &nearest);
        cr_assert_eq(source->y[nearest], t.truth[i]);
    }
}

static dadl_domain repeated(dadl_context *cx, const dadl_domain *domain, size_t times)
{
    const size_t count = times * domain->x->size1;
    size_t *rows = DADL_NEW(cx, size_t, count);
    for (size_t i = 0; i < count; i++) {
        rows[i] = i % domain->x->size1;
    }
    return dadl_pick_labelled(cx, domain, rows, count);
}

/* Copies of the source's rows say nothing new.  They do add weight, but only up to the limit. */
CASE(sddl, a_source_cannot_swamp_the_target)
{
    toy t = unlike(cx, rng);
    dadl_domain *source = dadl_own_domains(cx, &t.problem);
    const dadl_domain once = *source;
    const size_t times[] = {1, 5, 50};
    const gsl_matrix *scores[DADL_COUNT(times)];
    for (size_t k = 0; k < DADL_COUNT(times); k++) {
        *source = repeated(cx, &once, times[k]);
        const dadl_model *model =
            trained(cx, "sddl", "kernel=linear dim=8 atoms=2 l1=0 coding=ridge", &t.problem);
        ASSERT_CLOSE(dadl_gram(cx, dadl_sddl_projection(cx, model, 1)), dadl_identity(cx, 8), 1e-9);
        scores[k] = dadl_score(cx, model, t.test);
    }
    cr_assert_gt(gap(scores[0], scores[1]), 1e-2);
    ASSERT_CLOSE(scores[1], scores[2], 1e-4);
}

CASE(sddl, unlabelled_rows_help_the_semi_supervised_form)
{
    toy_shape shape = easy_shape();
    shape.width = 40;
    shape.noise = 2;
    shape.target_labels = 2;
    shape.test_rows = 40;
    double gain = 0;
    for (size_t draw = 0; draw < 4; draw++) {
        const toy t = make_toy(cx, rng, shape);
        gain += accuracy(cx, trained(cx, "sddl-semi", "", &t.problem), &t) / 4;
        gain -= accuracy(cx, trained(cx, "sddl", "", &t.problem), &t) / 4;
    }
    cr_assert_gt(gain, 0.03, "it gains %g", gain);
}

CASE(sddl, without_unlabelled_rows_the_semi_supervised_form_is_the_papers)
{
    toy t = unlike(cx, rng);
    dadl_own_domains(cx, &t.problem)[1].unlabelled = dadl_rows(cx, t.test, 0, 0);
    ASSERT_CLOSE(dadl_score(cx, trained(cx, "sddl-semi", "", &t.problem), t.test),
                 dadl_score(cx, trained(cx, "sddl", "", &t.problem), t.test), 0);
}
