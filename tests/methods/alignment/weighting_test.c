/* The methods that weight classes or rows: label-shift and kmm. */
#include "core/labels.h"
#include "features/kernel.h"
#include "support/support.h"

#include <math.h>

/* Unit Gaussians on a line at -1 and 1; the first `ones` rows are of class 1. */
static dadl_domain line(dadl_context *cx, gsl_rng *rng, size_t rows, size_t ones)
{
    gsl_matrix *x = dadl_gaussian(cx, rng, rows, 1);
    size_t *y = DADL_NEW(cx, size_t, rows);
    for (size_t i = 0; i < rows; i++) {
        y[i] = i < ones;
        x->data[i] += y[i] ? 1 : -1;
    }
    return (dadl_domain){x, y, dadl_rows(cx, x, 0, 0)};
}

static toy unlabelled(dadl_context *cx, dadl_domain source, dadl_domain target)
{
    dadl_domain *domains = DADL_NEW(cx, dadl_domain, 2);
    domains[0] = source;
    domains[1] = (dadl_domain){source.unlabelled, NULL, target.x};
    return (toy){{domains, 1, 2}, target.x, target.y};
}

CASE(label_shift, recovers_planted_shares_as_a_fixed_point_and_gains_by_them)
{
    const toy t = unlabelled(cx, line(cx, rng, 3000, 900), line(cx, rng, 3000, 2700));
    const char *settings[] = {"", "classifier=svm"};
    for (size_t k = 0; k < DADL_COUNT(settings); k++) {
        const dadl_model *model = trained(cx, "label-shift", settings[k], &t.problem);
        const gsl_matrix *shares = dadl_get(cx, parts_of(cx, model), "shares");
        ASSERT_CLOSE(shares, MATRIX(1, 2, 0.1, 0.9), k ? 0.1 : 0.04);
        gsl_matrix *p = dadl_score(cx, model, t.test);
        dadl_softmax(p, 1);
        ASSERT_CLOSE(dadl_mean_row(cx, p), shares, 1e-3);
        cr_expect(accuracy(cx, model, &t) > 0.88); /* Bayes's rule gives 0.93 */
    }
    cr_expect(accuracy(cx, trained(cx, "logistic", "", &t.problem), &t) < 0.78);
}

CASE(label_shift, stated_shares_move_the_log_odds_by_bayes_rule)
{
    toy t = unlabelled(cx, line(cx, rng, 100, 30), line(cx, rng, 20, 10));
    const double shares[][2] = {{0.5, 0.5}, {0.2, 0.8}, {1, 0}};
    double log_odds[3];
    for (size_t k = 0; k < 3; k++) {
        t.problem.shares = shares[k];
        const gsl_matrix *s = dadl_score(cx, trained(cx, "label-shift", "", &t.problem), t.test);
        log_odds[k] = s->data[1] - s->data[0];
    }
    cr_expect(fabs(log_odds[1] - log_odds[0] - log(4)) < 1e-12);
    cr_expect_eq(log_odds[2], DADL_IMPOSSIBLE);
}

CASE(kmm, the_weights_meet_the_optimality_conditions)
{
    const toy t = unlabelled(cx, line(cx, rng, 150, 75), line(cx, rng, 100, 100));
    const dadl_bundle *parts = parts_of(cx, trained(cx, "kmm", "preprocess=none", &t.problem));
    const gsl_matrix *x = t.problem.domains[0].x;
    gsl_matrix *b = dadl_copy(cx, dadl_get(cx, parts, "row_weights"));
    dadl_scale(b, 1.0 / 150);
    const dadl_kernel kernel = {DADL_KERNEL_RBF, dadl_get_number(cx, parts, "matching_gamma")};
    gsl_matrix *slope = dadl_mul(cx, b, dadl_kernel_matrix(cx, kernel, x, x));
    dadl_add(cx, slope, 1, b);
    dadl_add(cx, slope, -1, dadl_mean_row(cx, dadl_kernel_matrix(cx, kernel, t.test, x)));
    double sum = 0;
    for (size_t i = 0; i < b->size2; i++) {
        cr_expect(b->data[i] == 0 ||
                  (b->data[i] > 0 && slope->data[i] < gsl_matrix_min(slope) + 1e-5));
        sum += b->data[i];
    }
    cr_expect(fabs(sum - 1) < 1e-12);
}

CASE(kmm, the_weights_follow_the_ratio_of_densities)
{
    const toy t = unlabelled(cx, line(cx, rng, 2200, 1100), line(cx, rng, 1000, 800));
    const double *weights =
        dadl_get(cx, parts_of(cx, trained(cx, "kmm", "", &t.problem)), "row_weights")->data;
    double error = 0;
    for (size_t i = 0; i < 2200; i++) {
        const double one = 1 / (1 + exp(-2 * t.problem.domains[0].x->data[i]));
        error += fabs(weights[i] - (1.6 * one + 0.4 * (1 - one))) / 2200;
    }
    cr_expect(error < 0.15, "%g", error); /* equal weights would give 0.41 */
}
