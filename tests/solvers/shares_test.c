#include "core/labels.h"
#include "solvers/shares.h"
#include "support/support.h"

#include <math.h>

/* At the minimum, log factor = strength / (1 - strength) log(shares / q), but for a constant. */
CASE(shares, balancing_is_stationary)
{
    const gsl_matrix *shares = MATRIX(1, 3, 0.6, 0.3, 0.1);
    gsl_matrix *logits = dadl_gaussian(cx, rng, 50, 3);
    gsl_matrix *p = dadl_copy(cx, logits);
    dadl_softmax(p, 1);
    const gsl_matrix *logs = dadl_balance(cx, p, NULL, shares, 0.75);
    const double *q = dadl_mean_row(cx, p)->data;
    for (size_t c = 1; c < 3; c++) {
        cr_assert_float_eq(logs->data[c] - logs->data[0],
                           3 * log(shares->data[c] * q[0] / (q[c] * shares->data[0])), 1e-3);
    }
    dadl_add_row(cx, logits, 1, logs);
    dadl_softmax(logits, 1);
    ASSERT_CLOSE(logits, p, 1e-12);
    dadl_balance(cx, p, NULL, shares, 1);
    ASSERT_CLOSE(dadl_mean_row(cx, p), shares, 1e-4);
}
