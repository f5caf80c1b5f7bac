/* The class shares that `dadl fit` and `dadl diagnose` report, against those of the test rows, in
 * percent.  An error is the share of rows that would have to change class to give the true shares.
 *
 *   share_error          of the estimate
 *   source_share_error   of assuming the sources' shares
 *   share_coverage       the classes whose true share is in its interval
 *   share_width          the mean width of those intervals */
#include "lab/trial.h"
#include "solvers/shares.h"

void dadl_probe_shares(dadl_context *cx, const dadl_model *model, const dadl_trial *trial,
                       dadl_bundle *result)
{
    if (!model || !model->share_estimate) {
        dadl_fail(
            cx, "the probe 'shares' needs a method that estimates them; name bridge in `methods`");
    }
    const size_t classes = trial->problem.classes;
    const gsl_matrix *found = model->share_estimate;
    const double *truth = dadl_labelled_shares(cx, &(dadl_problem){&trial->test, 0, classes}, 0, 1);
    const double *assumed = dadl_labelled_shares(cx, &trial->problem, 0, trial->problem.sources);
    double covered = 0;
    double width = 0;
    for (size_t c = 0; c < classes; c++) {
        covered +=
            DADL_AT(found, 1, c) <= truth[c] + 1e-9 && truth[c] <= DADL_AT(found, 2, c) + 1e-9;
        width += DADL_AT(found, 2, c) - DADL_AT(found, 1, c);
    }
    dadl_put_number(cx, result, "share_error",
                    100 * dadl_total_variation(found->data, truth, classes));
    dadl_put_number(cx, result, "source_share_error",
                    100 * dadl_total_variation(assumed, truth, classes));
    dadl_put_number(cx, result, "share_coverage", 100 * covered / (double)classes);
    dadl_put_number(cx, result, "share_width", 100 * width / (double)classes);
}
