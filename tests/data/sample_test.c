#include "core/labels.h"
#include "data/sample.h"
#include "methods/registry.h"
#include "support/support.h"

/* Rows that hold their own numbers: one of class 0, nine of class 1 and ninety of class 2. */
static dadl_domain uneven(dadl_context *cx)
{
    gsl_matrix *x = dadl_zeros(cx, 100, 1);
    size_t *y = DADL_NEW(cx, size_t, 100);
    for (size_t i = 0; i < 100; i++) {
        x->data[i] = (double)i;
        y[i] = i == 0 ? 0 : i % 10 == 0 ? 1 : 2;
    }
    return (dadl_domain){x, y, x, x->data};
}

CASE(sample, folds_are_stratified_and_hold_each_row_once)
{
    size_t times[100] = {0};
    for (size_t fold = 0; fold < 3; fold++) {
        dadl_domain rest = uneven(cx);
        const dadl_domain held = dadl_hold_out(cx, dadl_rng(cx, 5), &rest, 3, fold);
        const size_t *counts = dadl_class_counts(cx, held.y, held.x->size1, 3);
        cr_expect(counts[0] == 0 && counts[1] == 3 && counts[2] == 30 && rest.x->size1 == 67);
        for (size_t i = 0; i < held.x->size1; i++) {
            cr_expect_eq(held.weights[i], held.x->data[i]);
            times[(size_t)held.x->data[i]]++;
        }
    }
    for (size_t i = 1; i < 100; i++) {
        cr_expect_eq(times[i], 1);
    }
}

CASE(sample, thinning_keeps_shares_and_rare_classes)
{
    const dadl_domain all = uneven(cx);
    const dadl_domain thin = dadl_thinned_domain(cx, rng, &all, 10);
    const size_t *counts = dadl_class_counts(cx, thin.y, thin.x->size1, 3);
    cr_expect(counts[0] == 1 && counts[1] == 2 && counts[2] == 9 && thin.unlabelled->size1 == 10);
}

CASE(sample, no_method_ignores_weights)
{
    const toy t = make_toy(cx, rng, easy_shape());
    dadl_domain *source = (dadl_domain *)t.problem.domains;
    const dadl_domain sound[] = {*source, *dadl_target(&t.problem)};
    const dadl_problem clean = {sound, 1, t.problem.classes};
    const size_t n = source->x->size1;
    size_t *y = DADL_NEW(cx, size_t, 3 * n);
    double *weights = DADL_NEW(cx, double, 3 * n);
    for (size_t i = 0; i < n; i++) { /* two wrong copies of each row, and then the right one */
        y[i] = y[n + i] = (source->y[i] + 1) % 3;
        y[2 * n + i] = source->y[i];
        weights[n + i] = 1e-6;
        weights[2 * n + i] = 1;
    }
    *source = (dadl_domain){dadl_stack(cx, source->x, dadl_stack(cx, source->x, source->x)), y,
                            source->unlabelled, weights};
    const dadl_method *m = NULL;
    for (size_t i = 0; (m = dadl_method_at(i)); i++) {
        if (!dadl_unsuitable(cx, m, &t.problem) && strcmp(m->name, "majority") != 0) {
            const double right = accuracy(cx, trained(cx, m->name, "", &t.problem), &t);
            const double at_best = accuracy(cx, trained(cx, m->name, "", &clean), &t);
            cr_expect(right > at_best - 0.1, "%s: %g against %g", m->name, right, at_best);
        }
    }
}
