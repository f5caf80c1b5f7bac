#include "core/labels.h"
#include "core/text.h"
#include "features/kernel.h"
#include "methods/registry.h"
#include "support/support.h"

#include <math.h>

static toy unlabelled_toy(dadl_context *cx, gsl_rng *rng)
{
    toy_shape shape = easy_shape();
    shape.target_labels = 0;
    return make_toy(cx, rng, shape);
}

static dadl_domain *target_of(const toy *t)
{
    return (dadl_domain *)dadl_target(&t->problem);
}

CASE(controls, unlabelled_rows_change_nothing_unless_scaling_is_per_domain)
{
    const toy t = make_toy(cx, rng, easy_shape());
    const gsl_matrix *other = dadl_gaussian(cx, rng, 9, t.test->size2);
    const char *names[] = {"source-only", "target-only", "pooled", "nn",
                           "svm",         "logistic",    "forest", "dlc"};
    const char *settings[] = {"", "preprocess=zscore scaling=shared", "scaling=per-domain",
                              "preprocess=zscore"};
    for (size_t k = 0; k < DADL_COUNT(names) * 4; k++) {
        const char *name = names[k / 4];
        target_of(&t)->unlabelled = t.test;
        const dadl_model *model = trained(cx, name, settings[k % 4], &t.problem);
        target_of(&t)->unlabelled = other;
        const double change =
            gap(dadl_score(cx, model, t.test),
                dadl_score(cx, trained(cx, name, settings[k % 4], &t.problem), t.test));
        cr_expect((change == 0) == (k % 4 < 2), "%s %s", name, settings[k % 4]);
        cr_expect(dadl_sees_unlabelled(cx, model) == (k % 4 >= 2));
    }
}

CASE(controls, source_only_learns_nothing_from_labelled_target_rows)
{
    const toy t = make_toy(cx, rng, easy_shape());
    const gsl_matrix *before = dadl_score(cx, trained(cx, "source-only", "", &t.problem), t.test);
    dadl_scale((gsl_matrix *)target_of(&t)->x, 2);
    ASSERT_CLOSE(dadl_score(cx, trained(cx, "source-only", "", &t.problem), t.test), before, 0);
}

CASE(controls, a_target_of_one_class_does_no_harm)
{
    const toy t = unlabelled_toy(cx, rng);
    target_of(&t)->unlabelled = dadl_class_rows(cx, t.test, t.truth, 1);
    cr_expect(accuracy(cx, trained(cx, "logistic", "", &t.problem), &t) > 0.95);
}

CASE(controls, majority_gives_the_shares_of_the_labels)
{
    const gsl_matrix *x = MATRIX(4, 1, 1, 2, 3, 4);
    const gsl_matrix *none = dadl_rows(cx, x, 0, 0);
    const dadl_domain domains[] = {{x, (size_t[]){1, 0, 1, 1}, none}, {none, NULL, x}};
    const dadl_problem problem = {domains, 1, 3};
    gsl_matrix *p = dadl_score(cx, trained(cx, "majority", "", &problem), MATRIX(1, 1, 2));
    dadl_softmax(p, 1);
    ASSERT_CLOSE(p, MATRIX(1, 3, 0.25, 0.75, 0), 1e-12);
}

/* Two rings about the origin; rows 0 and 1 are on opposite sides. */
static toy rings(dadl_context *cx, gsl_rng *rng, size_t rows)
{
    gsl_matrix *x = dadl_gaussian(cx, rng, rows, 2);
    dadl_scale(x, 0.01);
    size_t *y = DADL_NEW(cx, size_t, rows);
    for (size_t i = 0; i < rows; i++) {
        y[i] = i % 2;
        const double angle = 2 * M_PI * (double)i / (double)rows;
        DADL_AT(x, i, 0) += (y[i] ? -3 : 1) * cos(angle);
        DADL_AT(x, i, 1) += (y[i] ? -3 : 1) * sin(angle);
    }
    dadl_domain *domains = DADL_NEW(cx, dadl_domain, 2);
    domains[0] = (dadl_domain){x, y, dadl_rows(cx, x, 0, 0)};
    domains[1] = (dadl_domain){dadl_rows(cx, x, 0, 2), y, dadl_rows(cx, x, 2, rows - 2)};
    return (toy){{domains, 1, 2}, x, y};
}

CASE(controls, spreading_follows_rings_from_one_label_each)
{
    const toy t = rings(cx, rng, 200);
    cr_expect_eq(accuracy(cx, trained(cx, "spreading", "", &t.problem), &t), 1);
    cr_expect(accuracy(cx, trained(cx, "target-only", "", &t.problem), &t) < 0.8);
}

CASE(controls, the_rbf_svm_separates_rings_in_one_part_or_several)
{
    for (size_t rows = 200; rows <= 2200; rows += 2000) {
        const toy t = rings(cx, rng, rows);
        cr_expect_eq(accuracy(cx, trained(cx, "svm", "kernel=rbf", &t.problem), &t), 1);
    }
}

/* Under the machine for classes 0 and 1, rows inside the box lie on the margin. */
CASE(controls, the_rbf_svm_meets_its_optimality_conditions)
{
    toy_shape shape = easy_shape();
    shape.noise = 2;
    const toy t = make_toy(cx, rng, shape);
    const dadl_bundle *parts = parts_of(cx, trained(cx, "svm", "kernel=rbf", &t.problem));
    const double gamma = dadl_get_number(cx, parts, "gamma");
    cr_expect(fabs(gamma * (double)shape.width - 1) < 1e-9);
    const gsl_matrix *support = dadl_get(cx, parts, "support");
    const gsl_matrix *dual = dadl_get(cx, parts, "dual");
    const double *labels = dadl_get(cx, parts, "support_labels")->data;
    gsl_matrix *alpha = dadl_zeros(cx, support->size1, 1);
    for (size_t i = 0; i < alpha->size1; i++) {
        alpha->data[i] = labels[i] < 2 ? DADL_AT(dual, i, labels[i] == 0) : 0;
    }
    const gsl_matrix *values = dadl_mul(
        cx, dadl_kernel_matrix(cx, (dadl_kernel){DADL_KERNEL_RBF, gamma}, support, support), alpha);
    size_t inside = 0;
    for (size_t i = 0; i < alpha->size1; i++) {
        if (alpha->data[i] != 0 && fabs(alpha->data[i]) < 10) {
            const double value = values->data[i] + dadl_get(cx, parts, "biases")->data[0];
            cr_expect(fabs(value - (labels[i] == 0 ? 1 : -1)) < 1e-3);
            inside++;
        }
    }
    cr_expect(inside > 5 && fabs(dadl_mean_row(cx, alpha)->data[0]) < 1e-9);
}

/* A fixed point of k-means: labelling the unlabelled rows with its answers changes nothing. */
CASE(controls, self_trained_class_means_are_the_means_of_their_own_answers)
{
    toy_shape shape = easy_shape();
    shape.noise = 2;
    shape.target_labels = 0;
    toy t = make_toy(cx, rng, shape);
    const gsl_matrix *scores =
        dadl_score(cx, trained(cx, "class-means", "preprocess=none", &t.problem), t.test);
    const char *still = "preprocess=none rounds=0";
    cr_assert_gt(gap(scores, dadl_score(cx, trained(cx, "class-means", still, &t.problem), t.test)),
                 0.01);
    dadl_own_domains(cx, &t.problem)[1] = (dadl_domain){t.test, dadl_best(cx, scores), t.test};
    ASSERT_CLOSE(scores, dadl_score(cx, trained(cx, "class-means", still, &t.problem), t.test),
                 1e-9);
}
