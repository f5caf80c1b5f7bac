/* The public interface. */
#include "api/calls.h"
#include "core/text.h"
#include "methods/registry.h"
#include "support/files.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

static const char *const names[] = {"7", "-1", "poire, m\xC3\xBBre"};

static dadl_data data_of(dadl_context *cx, const dadl_domain *domain)
{
    const gsl_matrix *x = dadl_all_rows(cx, domain);
    const char **labels = DADL_NEW(cx, const char *, x->size1);
    for (size_t i = 0; i < x->size1; i++) {
        labels[i] = i < domain->x->size1 ? names[domain->y[i]] : (i % 2 ? "" : NULL);
    }
    return (dadl_data){x->data, x->size1, x->size2, labels};
}

CASE(library, a_loaded_model_answers_one_row_as_the_fitted_one_answered_all)
{
    const toy t = make_toy(cx, rng, easy_shape());
    const dadl_data source = data_of(cx, &t.problem.domains[0]);
    const dadl_data target = data_of(cx, &t.problem.domains[1]);
    const dadl_data test = {t.test->data, t.test->size1, t.test->size2, NULL};
    const char *path = scratch_path(cx, "model.mat");
    const char **labels = DADL_NEW(cx, const char *, test.rows);
    double *confidences = DADL_NEW(cx, double, test.rows);
    dadl_classifier *fitted = fresh(cx);
    dadl_classifier *loaded = fresh(cx);
    for (size_t m = 0; dadl_method_at(m); m++) {
        const char *method = dadl_method_at(m)->name;
        EXPECT_OK(fitted, dadl_fit(fitted, method, NULL, &source, 1, &target, 1));
        EXPECT_OK(fitted, dadl_predict(fitted, &test, labels, confidences));
        EXPECT_OK(fitted, dadl_save(fitted, path));
        EXPECT_OK(loaded, dadl_load(loaded, path));
        size_t right = 0;
        for (size_t i = 0; i < test.rows; i++) {
            const char *label = NULL;
            double confidence = 0;
            const dadl_data row = {dadl_row(t.test, i), 1, test.columns, NULL};
            EXPECT_OK(loaded, dadl_predict(loaded, &row, &label, &confidence));
            cr_expect(!strcmp(label, labels[i]) && fabs(confidence - confidences[i]) < 1e-6, "%s",
                      method);
            right += strcmp(label, names[t.truth[i]]) == 0;
        }
        cr_expect(10 * right >= 8 * test.rows || !strcmp(method, "majority"), "%s got %zu right",
                  method, right);
    }
}

CASE(library, a_failure_says_why_and_keeps_what_was_learned)
{
    const double values[] = {0, 1, 10, 11};
    const dadl_data rows = {values, 4, 1, (const char *[]){"low", "low", "high", "high"}};
    const dadl_data bare = {values, 4, 1, NULL};
    dadl_classifier *c = fresh(cx);
    EXPECT_FAILURE(c, dadl_predict(c, &bare, NULL, NULL), "learned nothing");
    EXPECT_FAILURE(c, dadl_save(c, "unwritten.mat"), "learned nothing");
    EXPECT_OK(c, dadl_fit(c, "nn", " preprocess=center  ", &rows, 1, &bare, 1));

    EXPECT_FAILURE(c, dadl_fit(c, "svn", NULL, &rows, 1, &bare, 1), "did you mean 'svm'");
    EXPECT_FAILURE(c, dadl_fit(c, "nn", "preprocess", &rows, 1, &bare, 1), "KEY=VALUE");
    EXPECT_FAILURE(c, dadl_fit(c, "nn", NULL, &bare, 1, &rows, 1), "sources[0]: has no labels");
    EXPECT_FAILURE(c, dadl_fit(c, "nn", NULL, &rows, 0, &rows, 1), "no source");
    EXPECT_FAILURE(c, dadl_fit(c, "nn", NULL, &rows, 1, NULL, 1), "target is NULL");
    EXPECT_FAILURE(c, dadl_fit(c, "nn", NULL, &(dadl_data){values, 2, 1, rows.labels}, 1, &bare, 1),
                   "at least two classes");
    EXPECT_FAILURE(c, dadl_predict(c, &(dadl_data){values, 2, 2, NULL}, NULL, NULL), "2 features");
    EXPECT_FAILURE(c,
                   dadl_predict(c, &(dadl_data){(const double[]){1, NAN}, 2, 1, NULL}, NULL, NULL),
                   "data.values[1] is not a finite number");
    const char *empty = scratch_path(cx, "model.mat");
    EXPECT_FAILURE(c, dadl_load(c, empty), empty);
    EXPECT_FAILURE(NULL, dadl_load(NULL, empty), "no classifier");

    const char *labels[4];
    EXPECT_OK(c, dadl_predict(c, &(dadl_data){0}, NULL, NULL));
    EXPECT_OK(c, dadl_predict(c, &bare, labels, NULL));
    cr_expect(!strcmp(labels[0], "low") && !strcmp(labels[3], "high"));
}

static const double LINE[] = {0, 1, 10, 11};
static const char *const LEVELS[] = {"low", "low", "high", "high"};

CASE(library, a_model_describes_itself_and_travels_as_bytes)
{
    const dadl_data rows = {LINE, 4, 1, LEVELS};
    dadl_classifier *c = fresh(cx);
    cr_expect(!dadl_describe_model(c));
    EXPECT_OK(c, dadl_fit(c, "nn", "preprocess=center", &rows, 1, &rows, 1));
    const void *bytes = NULL;
    size_t size = 0;
    EXPECT_OK(c, dadl_to_bytes(c, &bytes, &size));
    dadl_classifier *copy = fresh(cx);
    EXPECT_FAILURE(copy, dadl_from_bytes(copy, bytes, size - 1), "the bytes");
    EXPECT_OK(copy, dadl_from_bytes(copy, bytes, size));
    EXPECT_OK(c, dadl_from_bytes(c, bytes, size)); /* its own last result */

    const dadl_model_info *model = dadl_describe_model(copy);
    cr_assert(model->class_count == 2 && model->source_count == 1 && model->calibrated);
    cr_expect(!strcmp(model->classes[0], "high") && model->domains[1]->column_count == 1);
    const dadl_method_info *const *method = NULL;
    EXPECT_OK(copy, dadl_list_methods(copy, &method));
    while (strcmp((*method)->name, model->method) != 0) {
        method++;
    }
    cr_expect((*method)->traits & DADL_TRAIT_CONTROL);
    size_t k = 0;
    while (strcmp((*method)->parameters[k]->name, "preprocess") != 0) {
        k++;
    }
    cr_expect_str_eq(model->settings[k], "center");
}

CASE(library, warnings_are_those_of_the_last_call)
{
    const dadl_data rows = {LINE, 4, 1, LEVELS};
    const dadl_data slip = {LINE, 4, 1, (const char *[]){"l ow", "low", "high", NULL}};
    const dadl_data marked = {LINE, 4, 1, (const char *[]){"-1", "-1", "-1", "high"}};
    dadl_classifier *c = fresh(cx);
    EXPECT_OK(c, dadl_fit(c, "nn", NULL, &rows, 1, &slip, 1));
    cr_expect(strstr(dadl_warning_at(c, 0), "differ only in case"));
    cr_expect(strstr(dadl_note_at(c, 1), "4 rows of 1 feature, 3 labelled"));
    EXPECT_OK(c, dadl_predict(c, &rows, NULL, NULL));
    cr_expect(!dadl_warning_at(c, 0) && !dadl_note_at(c, 0));
    EXPECT_FAILURE(c, dadl_fit(c, "nn", NULL, &rows, 1, &marked, 1), "--unlabelled -1");
    cr_expect(dadl_error_cause(c) == DADL_CAUSE_INPUT);
}

static int cancel(void *calls, const char *stage, double done)
{
    *(int *)calls += *stage && done >= 0 && done <= 1;
    return 1;
}

CASE(library, cancelling_ends_a_call_and_keeps_the_model)
{
    const dadl_data rows = {LINE, 4, 1, LEVELS};
    dadl_classifier *c = fresh(cx);
    EXPECT_OK(c, dadl_fit(c, "nn", NULL, &rows, 1, &rows, 1));
    int calls = 0;
    double atoms[2];
    dadl_on_progress(c, cancel, &calls);
    cr_expect(dadl_learn_dictionary(c, &rows, 2, 0.1, 1000000000, 2, 1, atoms) == DADL_FAILED);
    cr_expect(calls == 1 && dadl_error_cause(c) == DADL_CAUSE_CANCELLED);
    dadl_on_progress(c, NULL, NULL);
    EXPECT_OK(c, dadl_predict(c, &rows, NULL, NULL));
}

/* Over orthonormal atoms, pursuit keeps the largest coefficients and the lasso shrinks them all. */
CASE(library, sparse_codes_have_their_closed_forms)
{
    const dadl_data atoms = {(const double[]){0, 1, 0, 0, 0, 1, 1, 0, 0}, 3, 3};
    const dadl_data signal = {(const double[]){3, -2, 0.5}, 1, 3};
    dadl_classifier *c = fresh(cx);
    double a[3];
    EXPECT_OK(c, dadl_omp_codes(c, &atoms, &signal, 2, a));
    cr_expect(fabs(a[0] + 2) + fabs(a[1]) + fabs(a[2] - 3) < 1e-9);
    EXPECT_OK(c, dadl_lasso_codes(c, &atoms, &signal, 1, a));
    cr_expect(fabs(a[0] + 1) + fabs(a[1]) + fabs(a[2] - 2) < 1e-9);
    EXPECT_FAILURE(c, dadl_lasso_codes(c, &atoms, &signal, NAN, a), "lambda");
    EXPECT_FAILURE(c, dadl_omp_codes(c, &atoms, &(dadl_data){LINE, 1, 4}, 2, a), "columns");
}
