/* Problems whose rows are sparse. */
#include "model/calibration.h"
#include "support/support.h"

enum { WORDS = 20 };

/* Half the rows are a source and half an unlabelled target.  A row has a word from each of WORDS
 * stretches of the columns; now and then it is the first or second there, as its class says. */
static toy documents(dadl_context *cx, gsl_rng *rng, size_t rows, size_t columns)
{
    dadl_sparse *all = dadl_sparse_new(cx, rows, columns, rows * WORDS);

    size_t *y = DADL_NEW(cx, size_t, rows);
    const size_t stretch = columns / WORDS;
    for (size_t i = 0, k = 0; i < rows; i++) {

        y[i] = i % 2;
        for (size_t word = 0; word < WORDS; word++, k++) {
            const size_t within =
                gsl_rng_uniform(rng) < 0.3 ? y[i] : gsl_rng_uniform_int(rng, stretch);
            all->indices[k] = (uint32_t)(word * stretch + within);
            all->values[k] = 1;
        }
        all->starts[i + 1] = k;
    }
    const gsl_matrix *none = dadl_zeros(cx, 0, 0);
    const gsl_matrix *half = dadl_zeros(cx, rows / 2, 0);
    const dadl_sparse *empty = dadl_sparse_rows(cx, all, 0, 0);
    dadl_domain *domains = DADL_NEW(cx, dadl_domain, 2);
    domains[0] =
        (dadl_domain){half, y, none, .sparse_x = dadl_sparse_rows(cx, all, 0, rows / 2), empty};
    domains[1] = (dadl_domain){none, NULL, half, .sparse_x = empty,
                               dadl_sparse_rows(cx, all, rows / 2, rows / 2)};
    return (toy){{domains, 1, 2}, half, y + rows / 2};
}

CASE(sparse_problem, a_small_problem_gives_what_its_dense_form_gives)
{
    const toy t = documents(cx, rng, 60, 100);
    const dadl_problem dense = dadl_densified(cx, &t.problem);
    const char *names[] = {"logistic", "pooled"};
    for (size_t k = 0; k < DADL_COUNT(names); k++) {
        ASSERT_CLOSE(dadl_score_rows(cx, trained(cx, names[k], "", &t.problem), 1,
                                     dadl_unlabelled_rows(dadl_target(&t.problem))),
                     dadl_score(cx, trained(cx, names[k], "", &dense), dense.domains[1].unlabelled),
                     0);
    }
}

CASE(sparse_problem, a_problem_too_wide_to_write_out_is_learned_and_calibrated)
{
    const toy t = documents(cx, rng, 400, 400000);
    const char *names[] = {"logistic", "bridge"};
    for (size_t k = 0; k < DADL_COUNT(names); k++) {
        dadl_model *model = trained(cx, names[k], "", &t.problem);
        dadl_calibrate(cx, model, &t.problem, 1);
        const gsl_matrix *scores =
            dadl_score_rows(cx, model, 1, dadl_unlabelled_rows(dadl_target(&t.problem)));
        const gsl_matrix *p = dadl_calibrated(cx, model, scores);
        double mean = 0;
        for (size_t i = 0; i < p->size1; i++) {
            mean += DADL_AT(p, i, t.truth[i]) / (double)p->size1;
        }
        cr_expect(mean > 0.9, "%s: %g", names[k], mean);
        ASSERT_CLOSE(dadl_score(cx, model,
                                dadl_dense_rows(cx, t.problem.domains[1].sparse_unlabelled, 0, 2)),
                     dadl_rows(cx, scores, 0, 2), 1e-9);
    }
}

REFUSAL(sparse_problem, other_methods_say_what_they_would_need, "GiB")
{
    const toy t = documents(cx, rng, 400, 400000);
    trained(cx, "svm", "", &t.problem);
}
