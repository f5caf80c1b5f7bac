/* The error of the class shares that `dadl diagnose` reports: the percentage of rows that would
 * have to change class to give the test rows' shares.
 *
 *   share_error          of the estimate
 *   cautious_error       of the cautious one
 *   source_share_error   of assuming the sources' shares */
#include "diagnose/mix.h"
#include "lab/trial.h"

void dadl_probe_shares(dadl_context *cx, const dadl_model *model, const dadl_trial *trial,
                       dadl_bundle *result)
{
    if (!model) {
        dadl_fail(cx, "the probe 'shares' needs a method; name one in `methods`");
    }
    const dadl_problem *problem = &trial->problem;
    const size_t classes = problem->classes;
    const double *truth = dadl_labelled_shares(cx, &(dadl_problem){&trial->test, 0, classes}, 0, 1);
    const double *assumed = dadl_labelled_shares(cx, problem, 0, problem->sources);
    const dadl_share_estimates found = dadl_target_shares(cx, model, problem);
    dadl_put_number(cx, result, "share_error",
                    100 * dadl_mix_distance(found.likeliest, truth, classes));
    dadl_put_number(cx, result, "cautious_error",
                    100 * dadl_mix_distance(found.cautious, truth, classes));
    dadl_put_number(cx, result, "source_share_error",
                    100 * dadl_mix_distance(assumed, truth, classes));
}
