/* What every registered method promises, at its default settings. */
#include "core/labels.h"
#include "core/text.h"
#include "methods/registry.h"
#include "support/support.h"

#include <omp.h>

#define EACH_METHOD(m)                                                                             \
    const dadl_method *m = NULL; /* NOLINT(bugprone-macro-parentheses) */                          \
    for (size_t index = 0; ((m) = dadl_method_at(index)); index++)

/* Whether the toy lacks something that the method's descriptor asks for. */
static bool excused(const dadl_method *m, const toy *t)
{
    const gsl_matrix *labelled = dadl_target(&t->problem)->x;
    return (m->needs & (DADL_NEEDS_TARGET_LABELS | DADL_NEEDS_PAIRS) && labelled->size1 == 0) ||
           (m->needs & DADL_NEEDS_EQUAL_WIDTHS &&
            labelled->size2 != t->problem.domains[0].x->size2);
}

/* Every method that is not excused classifies at least this share of the toy, and several do.  The
 * toys need no adaptation; adaptation_test.c has some that do. */
static void expect_all_learn(dadl_context *cx, const toy *t, double least)
{
    size_t tried = 0;
    EACH_METHOD (m) {
        cr_expect_eq(dadl_unsuitable(cx, m, &t->problem) != NULL, excused(m, t), "%s", m->name);
        if (!excused(m, t) && strcmp(m->name, "majority") != 0) {
            const double reached = accuracy(cx, trained(cx, m->name, "", &t->problem), t);
            cr_expect(reached >= least, "%s reached %.2f", m->name, reached);
            tried++;
        }
    }
    cr_expect_geq(tried, 6);
}

CASE(contract, descriptors_are_complete)
{
    EACH_METHOD (m) {
        cr_expect(m->summary && m->fit && m->score, "%s", m->name);
        cr_expect(m->preprocess_histograms && m->preprocess_others, "%s", m->name);
        cr_expect_eq(dadl_method_named(cx, m->name), m);
        const dadl_model *model = dadl_model_new(cx, m); /* checks the defaults' ranges */
        const dadl_parameter *p = NULL;
        for (size_t i = 0; (p = dadl_parameter_at(m, i)); i++) {
            cr_expect(p->meaning && dadl_is(cx, model, p->name, p->preset), "%s", p->name);
        }
    }
}

CASE(contract, learns_an_easy_problem)
{
    const toy t = make_toy(cx, rng, easy_shape());
    expect_all_learn(cx, &t, 0.9);
}

CASE(contract, learns_from_histograms)
{
    toy_shape shape = easy_shape();
    shape.width = 40;
    shape.histograms = true;
    const toy t = make_toy(cx, rng, shape);
    expect_all_learn(cx, &t, 0.9);
}

CASE(contract, learns_from_several_sources)
{
    toy_shape shape = easy_shape();
    shape.sources = 3;
    const toy t = make_toy(cx, rng, shape);
    expect_all_learn(cx, &t, 0.9);
}

CASE(contract, learns_two_classes)
{
    toy_shape shape = easy_shape();
    shape.classes = 2;
    const toy t = make_toy(cx, rng, shape);
    expect_all_learn(cx, &t, 0.9);
}

CASE(contract, learns_without_target_labels_or_says_that_it_needs_them)
{
    toy_shape shape = easy_shape();
    shape.target_labels = 0;
    const toy t = make_toy(cx, rng, shape);
    expect_all_learn(cx, &t, 0.85);
}

CASE(contract, learns_from_unlike_features_or_says_that_it_cannot)
{
    toy_shape shape = easy_shape();
    shape.target_width = 17;
    const toy t = make_toy(cx, rng, shape);
    expect_all_learn(cx, &t, 0.85);
}

CASE(contract, learns_without_unlabelled_rows)
{
    const toy t = make_toy(cx, rng, easy_shape());
    ((dadl_domain *)dadl_target(&t.problem))->unlabelled = dadl_rows(cx, t.test, 0, 0);
    expect_all_learn(cx, &t, 0.85);
}

CASE(contract, thread_count_changes_no_bit)
{
    toy_shape shape = easy_shape();
    shape.test_rows = 200;
    const toy t = make_toy(cx, rng, shape);
    EACH_METHOD (m) {
        omp_set_num_threads(1);
        const gsl_matrix *one = dadl_score(cx, trained(cx, m->name, "", &t.problem), t.test);
        omp_set_num_threads(3);
        const gsl_matrix *three = dadl_score(cx, trained(cx, m->name, "", &t.problem), t.test);
        cr_expect(gap(one, three) == 0, "%s", m->name);
    }
}

CASE(contract, a_row_scores_the_same_alone)
{
    const toy t = make_toy(cx, rng, easy_shape());
    EACH_METHOD (m) {
        const dadl_model *model = trained(cx, m->name, "", &t.problem);
        const gsl_matrix *batch = dadl_score(cx, model, t.test);
        for (size_t i = 0; i < t.test->size1; i += 7) {
            const gsl_matrix *alone = dadl_score(cx, model, dadl_rows(cx, t.test, i, 1));
            cr_expect(gap(alone, dadl_rows(cx, batch, i, 1)) < 1e-8, "%s, row %zu", m->name, i);
        }
    }
}

CASE(contract, embeds_every_domain_in_one_space)
{
    const toy t = make_toy(cx, rng, easy_shape());
    EACH_METHOD (m) {
        if (m->embed) {
            const dadl_model *model = trained(cx, m->name, "", &t.problem);
            const gsl_matrix *source = dadl_embed_rows(cx, model, 0, t.problem.domains[0].x);
            const gsl_matrix *target = dadl_embed_rows(cx, model, 1, t.test);
            cr_expect(source->size2 == target->size2 && target->size1 == t.test->size1 &&
                          dadl_is_finite(source) && dadl_norm2(target) > 0,
                      "%s", m->name);
        }
    }
}

/* A constant column, two equal columns, a zero row, and a row that repeats another of its class. */
static void degenerate(dadl_context *cx, const gsl_matrix *x, const size_t *y)
{
    dadl_scale(dadl_columns(cx, x, 0, 1), 0);
    dadl_assign(cx, dadl_columns(cx, x, 1, 1), dadl_columns(cx, x, 2, 1));
    dadl_scale(dadl_rows(cx, x, 0, 1), 0);
    size_t same = 2;
    while (y[same] != y[1]) {
        same++;
    }
    dadl_assign(cx, dadl_rows(cx, x, 1, 1), dadl_rows(cx, x, same, 1));
}

CASE(contract, survives_singular_data_with_more_features_than_rows)
{
    for (int histograms = 0; histograms <= 1; histograms++) {
        toy_shape shape = easy_shape();
        shape.width = 150;
        shape.source_rows = 4;
        shape.test_rows = 5;
        shape.histograms = histograms;
        const toy t = make_toy(cx, rng, shape);
        degenerate(cx, t.problem.domains[0].x, t.problem.domains[0].y);
        degenerate(cx, t.problem.domains[1].x, t.problem.domains[1].y);
        degenerate(cx, t.test, t.truth);
        expect_all_learn(cx, &t, 0.93); /* all but the zero row */
    }
}

CASE(contract, survives_one_row_a_class_and_two_features)
{
    toy_shape shape = easy_shape();
    shape.width = 2;
    shape.source_rows = shape.target_labels = shape.test_rows = 1;
    shape.shift = shape.noise = 0; /* so each test row is a labelled row over again */
    const toy t = make_toy(cx, rng, shape);
    EACH_METHOD (m) {
        /* With its usual number of neighbours, spreading would tie all six rows to each other. */
        const char *settings = strcmp(m->name, "spreading") == 0 ? "neighbours=1" : "";
        const double reached = accuracy(cx, trained(cx, m->name, settings, &t.problem), &t);
        cr_expect_eq(reached, strcmp(m->name, "majority") == 0 ? 1.0 / 3 : 1, "%s reached %.2f",
                     m->name, reached);
    }
}

CASE(contract, survives_identical_domains)
{
    toy_shape shape = easy_shape();
    shape.width = 4;
    shape.noise = 0.1; /* as centres lie closer in so few features */
    const toy t = make_toy(cx, rng, shape);
    ((dadl_domain *)t.problem.domains)[0] = t.problem.domains[1];
    expect_all_learn(cx, &t, 0.95);
}

CASE(contract, survives_classes_that_a_domain_lacks)
{
    toy t = make_toy(cx, rng, easy_shape());
    t.problem.classes = 5; /* class 3 is in the target alone, and class 4 nowhere */
    size_t *y = (size_t *)dadl_target(&t.problem)->y;
    for (size_t i = 0; i < dadl_target(&t.problem)->x->size1; i++) {
        y[i] = y[i] == 0 ? 3 : y[i];
    }
    EACH_METHOD (m) {
        const gsl_matrix *scores = dadl_score(cx, trained(cx, m->name, "", &t.problem), t.test);
        cr_assert_eq(scores->size2, 5, "%s", m->name);
        const size_t *found = dadl_best(cx, scores);
        size_t right = 0;
        for (size_t i = 0; i < scores->size1; i++) {
            cr_expect_neq(found[i], 4, "%s chose a class that has no rows", m->name);
            right += (found[i] == 3 ? 0 : found[i]) == t.truth[i]; /* 0 and 3 are one cluster */
        }
        cr_expect(10 * right >= 9 * scores->size1 || strcmp(m->name, "majority") == 0,
                  "%s got %zu of %zu right", m->name, right, scores->size1);
    }
}
