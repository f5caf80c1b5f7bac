#include "core/labels.h"
#include "solvers/ddl.h"
#include "support/support.h"

#include <math.h>

enum { CLASSES = 3, OWN = 2 };

static dadl_ddl_problem problem_of(dadl_context *cx, gsl_rng *rng, bool yang)
{
    const toy t = make_toy(cx, rng, easy_shape());
    gsl_matrix *z = dadl_copy(cx, t.test);
    dadl_unit_rows(z);
    return (dadl_ddl_problem){.signals = z,
                              .y = t.truth,
                              .classes = CLASSES,
                              .variant = yang ? DADL_DDL_YANG : DADL_DDL_SHEKHAR,
                              .mu = 2,
                              .nu = 3,
                              .l1 = 0.05,
                              .fisher = yang ? 0.1 : 0};
}

/* The published costs, a row and a class at a time. */
static double direct_cost(dadl_context *cx, const dadl_ddl_problem *p, dadl_dictionary d)
{
    const gsl_matrix *means = dadl_class_means(cx, d.codes, p->y, CLASSES);
    double cost = 0;
    for (size_t i = 0; i < p->signals->size1; i++) {
        const gsl_matrix *z = dadl_rows(cx, p->signals, i, 1);
        const gsl_matrix *x = dadl_rows(cx, d.codes, i, 1);
        gsl_matrix *leak = dadl_zeros(cx, 1, z->size2);
        cost += dadl_norm2(dadl_difference(cx, z, dadl_mul(cx, x, d.atoms)));
        for (size_t c = 0; c < CLASSES; c++) {
            const gsl_matrix *part = dadl_mul(cx, dadl_columns(cx, x, c * OWN, OWN),
                                              dadl_rows(cx, d.atoms, c * OWN, OWN));
            if (c == p->y[i]) {
                cost += p->mu * dadl_norm2(dadl_difference(cx, z, part));
            } else if (p->variant == DADL_DDL_YANG) {
                cost += p->nu * dadl_norm2(part);
            } else {
                dadl_add(cx, leak, 1, part);
            }
        }
        const gsl_matrix *mean = dadl_rows(cx, means, p->y[i], 1);
        cost += p->nu * dadl_norm2(leak) +
                p->fisher * (dadl_norm2(dadl_difference(cx, x, mean)) + dadl_norm2(x) -
                             dadl_norm2(dadl_difference(cx, mean, dadl_mean_row(cx, d.codes))));
        for (size_t k = 0; k < x->size2; k++) {
            cost += 2 * p->l1 * fabs(x->data[k]);
        }
    }
    return cost;
}

CASE(ddl, the_cost_is_the_published_one_and_never_rises)
{
    for (int yang = 0; yang < 2; yang++) {
        const dadl_ddl_problem p = problem_of(cx, rng, yang);
        const dadl_dictionary d = dadl_ddl_start(cx, &p, OWN);
        double last = direct_cost(cx, &p, d);
        for (int sweep = 0; sweep < 8; sweep++) {
            dadl_ddl(cx, &p, d, 1);
            const double cost = direct_cost(cx, &p, d);
            cr_assert_float_eq(dadl_ddl_cost(cx, &p, d), cost, 1e-9);
            cr_assert_lt(cost, last);
            last = cost;
        }
    }
}

CASE(ddl, no_small_change_improves_the_codes)
{
    for (int yang = 0; yang < 2; yang++) {
        const dadl_ddl_problem p = problem_of(cx, rng, yang);
        const dadl_dictionary d = dadl_ddl_start(cx, &p, OWN);
        for (int sweep = 0; sweep < (yang ? 60 : 1); sweep++) {
            dadl_ddl_code(cx, &p, d);
        }
        const double best = direct_cost(cx, &p, d);
        for (size_t k = 0; k < 2 * d.codes->size2; k++) {
            const dadl_dictionary moved = {d.atoms, dadl_copy(cx, d.codes)};
            DADL_AT(moved.codes, k, k / 2) += k % 2 ? 1e-4 : -1e-4;
            cr_assert_gt(direct_cost(cx, &p, moved), best);
        }
    }
}
