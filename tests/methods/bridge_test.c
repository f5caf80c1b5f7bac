/* Bridge as a whole.  tests/adapt takes its steps one by one. */
#include "adapt/ensemble.h"
#include "core/labels.h"
#include "core/text.h"
#include "features/picture.h"
#include "support/support.h"

#include <math.h>

/* Hard enough that two labels a class leave much to gain. */
static toy_shape noisy(void)
{
    return (toy_shape){.classes = 5,
                       .sources = 2,
                       .width = 40,
                       .source_rows = 30,
                       .target_labels = 2,
                       .test_rows = 60,
                       .shift = 0.8,
                       .noise = 2.5};
}

static dadl_domain *domains_of(toy *t)
{
    return (dadl_domain *)t->problem.domains;
}

enum { WIDTH = 8 };

/* Class c has sizes[c] rows of unit noise about 5 e_c, all then multiplied and moved. */
static dadl_domain blobs(dadl_context *cx, gsl_rng *rng, size_t classes, const size_t *sizes,
                         double stretch, double shift)
{
    size_t rows = 0;
    for (size_t c = 0; c < classes; c++) {
        rows += sizes[c];
    }
    gsl_matrix *x = dadl_gaussian(cx, rng, rows, WIDTH);
    size_t *y = DADL_NEW(cx, size_t, rows);
    for (size_t c = 0, i = 0; c < classes; c++) {
        for (size_t k = 0; k < sizes[c]; k++, i++) {
            y[i] = c;
            DADL_AT(x, i, c) += 5;
        }
    }
    dadl_scale(x, stretch);
    for (size_t i = 0; i < rows * WIDTH; i++) {
        x->data[i] += i % 2 ? shift : -shift;
    }
    return (dadl_domain){x, y, dadl_zeros(cx, 0, WIDTH)};
}

/* The target's first `labelled` rows keep their labels. */
static toy task_of(dadl_context *cx, dadl_domain source, dadl_domain target, size_t classes,
                   size_t labelled)
{
    dadl_domain *domains = DADL_NEW(cx, dadl_domain, 2);
    const gsl_matrix *rest = dadl_rows(cx, target.x, labelled, target.x->size1 - labelled);
    domains[0] = source;
    domains[1] = (dadl_domain){dadl_rows(cx, target.x, 0, labelled), target.y, rest};
    return (toy){{domains, 1, classes}, rest, target.y + labelled};
}

static toy changed(dadl_context *cx, gsl_rng *rng, const size_t *sizes, double stretch,
                   double shift)
{
    const dadl_domain source = blobs(cx, rng, 4, (size_t[]){60, 60, 60, 60}, 1, 0);
    return task_of(cx, source, blobs(cx, rng, 4, sizes, stretch, shift), 4, 0);
}

static double accuracy_with(dadl_context *cx, const char *settings, const toy *t)
{
    return accuracy(cx, trained(cx, "bridge", settings, &t->problem), t);
}

/* What a Bridge that takes the shares for the source's does. */
static const char BLIND[] = "caution=1e30";

CASE(bridge, a_change_of_mix_is_not_taken_for_a_shift)
{
    const size_t mixes[][4] = {{135, 5, 5, 5}, {0, 0, 150, 0}, {70, 0, 0, 70}};
    for (size_t k = 0; k < DADL_COUNT(mixes); k++) {
        const toy t = changed(cx, rng, mixes[k], 1, 0.2);
        const dadl_model *model = trained(cx, "bridge", "", &t.problem);
        cr_assert_gt(accuracy(cx, model, &t), 0.95);
        for (size_t c = 0; c < 4; c++) {
            cr_assert_float_eq(dadl_get(cx, parts_of(cx, model), "shares")->data[c],
                               (double)mixes[k][c] / (double)t.test->size1, 0.2);
        }
    }
    const toy t = changed(cx, rng, mixes[1], 1, 0.2);
    cr_assert_lt(accuracy_with(cx, BLIND, &t), 0.9);
}

CASE(bridge, a_rare_class_may_become_the_common_one)
{
    const toy t = task_of(cx, blobs(cx, rng, 2, (size_t[]){380, 20}, 1, 0),
                          blobs(cx, rng, 2, (size_t[]){20, 180}, 1, 0.2), 2, 0);
    cr_assert_gt(accuracy_with(cx, "", &t), 0.95);
}

CASE(bridge, a_shift_is_not_taken_for_a_change_of_mix)
{
    const toy t = changed(cx, rng, (size_t[]){50, 50, 50, 50}, 3, 12);
    cr_assert_gt(accuracy_with(cx, "", &t), 0.95);
    cr_assert_lt(accuracy_with(cx, "unaligned=1 rounds=0", &t), 0.7);
}

CASE(bridge, one_column_in_other_units_is_no_change_of_mix)
{
    for (size_t j = 0; j < 4; j++) {
        const dadl_domain source = blobs(cx, rng, 4, (size_t[]){60, 60, 60, 60}, 1, 0);
        dadl_domain target = blobs(cx, rng, 4, (size_t[]){50, 50, 50, 50}, 1, 0);
        gsl_matrix *x = dadl_copy(cx, target.x);
        for (size_t i = 0; i < x->size1; i++) {
            DADL_AT(x, i, j) = 2 * DADL_AT(x, i, j) + 30;
        }
        target.x = x;
        const toy t = task_of(cx, source, target, 4, 0);
        cr_assert_gt(accuracy_with(cx, "", &t), 0.95);
    }
}

CASE(bridge, stated_shares_undo_both_at_once)
{
    toy t = changed(cx, rng, (size_t[]){160, 40, 0, 0}, 3, 12);
    const dadl_model *unsure = trained(cx, "bridge", "", &t.problem);
    cr_assert(accuracy(cx, unsure, &t) > 0.95 || dadl_find(parts_of(cx, unsure), "warning_shares"));
    t.problem.shares = (double[]){0.8, 0.2, 0, 0};
    const dadl_model *model = trained(cx, "bridge", "", &t.problem);
    cr_assert_gt(accuracy(cx, model, &t), 0.95);
    cr_assert_leq(DADL_AT(dadl_score(cx, model, t.test), 0, 2), DADL_IMPOSSIBLE);
}

CASE(bridge, wrong_stated_shares_draw_a_warning_and_right_ones_none)
{
    toy t = changed(cx, rng, (size_t[]){140, 20, 20, 20}, 1, 0);
    t.problem.shares = (double[]){0.1, 0.1, 0.1, 0.7};
    cr_assert(dadl_find(parts_of(cx, trained(cx, "bridge", "", &t.problem)), "warning_shares"));
    t.problem.shares = (double[]){1, 0, 0, 0};
    cr_assert(dadl_find(parts_of(cx, trained(cx, "bridge", "", &t.problem)), "warning_shares"));
    t.problem.shares = (double[]){0.7, 0.1, 0.1, 0.1};
    cr_assert_not(dadl_find(parts_of(cx, trained(cx, "bridge", "", &t.problem)), "warning_shares"));
}

CASE(bridge, warns_of_changed_answers_and_of_missing_classes)
{
    const toy same = changed(cx, rng, (size_t[]){50, 50, 50, 50}, 1, 0);
    const dadl_bundle *quiet = parts_of(cx, trained(cx, "bridge", "", &same.problem));
    cr_assert_not(dadl_find(quiet, "warning_shares") || dadl_find(quiet, "warning_scarce"));
    const toy moved = changed(cx, rng, (size_t[]){50, 50, 50, 50}, 3, 12);
    cr_assert(dadl_find(parts_of(cx, trained(cx, "bridge", "", &moved.problem)), "warning_shares"));
    const toy one = changed(cx, rng, (size_t[]){0, 200, 0, 0}, 1, 0);
    cr_assert(dadl_find(parts_of(cx, trained(cx, "bridge", "", &one.problem)), "warning_scarce"));
}

CASE(bridge, labels_from_the_head_of_a_sorted_file_delete_no_class)
{
    const dadl_domain source = blobs(cx, rng, 3, (size_t[]){60, 60, 60}, 1, 0);
    const toy t = task_of(cx, source, blobs(cx, rng, 3, (size_t[]){90, 60, 60}, 1, 0), 3, 30);
    cr_assert_gt(accuracy_with(cx, "", &t), 0.95);
}

CASE(bridge, two_rows_do_not_decide_the_mix_of_later_ones)
{
    const toy two = changed(cx, rng, (size_t[]){2, 0, 0, 0}, 1, 0);
    const toy later = changed(cx, rng, (size_t[]){50, 50, 50, 50}, 1, 0);
    cr_assert_gt(accuracy(cx, trained(cx, "bridge", "", &two.problem), &later), 0.95);
}

static double confidence(dadl_context *cx, const dadl_model *model, const gsl_matrix *x)
{
    gsl_matrix *p = dadl_score(cx, model, x);
    dadl_softmax(p, 1);
    const size_t *best = dadl_best(cx, p);
    double mean = 0;
    for (size_t i = 0; i < p->size1; i++) {
        mean += DADL_AT(p, i, best[i]) / (double)p->size1;
    }
    return mean;
}

CASE(bridge, confidence_is_near_accuracy_where_classes_overlap)
{
    toy_shape shape = {.classes = 3,
                       .sources = 1,
                       .width = 6,
                       .source_rows = 150,
                       .test_rows = 200,
                       .shift = 0.3,
                       .noise = 2};
    const toy t = make_toy(cx, rng, shape);
    const dadl_model *model = trained(cx, "bridge", "", &t.problem);
    cr_assert_lt(accuracy(cx, model, &t), 0.9);
    cr_assert_float_eq(confidence(cx, model, t.test), accuracy(cx, model, &t), 0.08);
}

CASE(bridge, rounds_improve_on_the_start)
{
    toy_shape shape = noisy();
    shape.source_rows = 6;
    const toy t = make_toy(cx, rng, shape);
    cr_assert_gt(accuracy_with(cx, "", &t), accuracy_with(cx, "rounds=0", &t) + 0.02);
}

/* Such a source predicts itself well, so only the target's labels can expose it. */
CASE(bridge, a_source_with_its_classes_misnamed_costs_little)
{
    toy t = make_toy(cx, rng, noisy());
    const dadl_domain *source = &t.problem.domains[1];
    size_t *y = DADL_NEW(cx, size_t, source->x->size1);
    for (size_t i = 0; i < source->x->size1; i++) {
        y[i] = (source->y[i] + 1) % t.problem.classes;
    }
    domains_of(&t)[1].y = y;
    toy alone = t;
    alone.problem.domains = (dadl_domain[]){t.problem.domains[0], t.problem.domains[2]};
    alone.problem.sources = 1;
    cr_assert_gt(accuracy_with(cx, "", &t), accuracy_with(cx, "", &alone) - 0.05);
}

CASE(bridge, a_source_of_noise_costs_little)
{
    toy t = make_toy(cx, rng, noisy());
    gsl_matrix *noise = dadl_copy(cx, t.problem.domains[1].x);
    dadl_scramble(cx, rng, noise);
    toy alone = t;
    alone.problem.domains = (dadl_domain[]){t.problem.domains[0], t.problem.domains[2]};
    alone.problem.sources = 1;
    domains_of(&t)[1].x = noise;
    cr_assert_gt(accuracy_with(cx, "", &t), accuracy_with(cx, "", &alone) - 0.03);
}

CASE(bridge, averaged_landmarks_cost_little)
{
    const toy t = make_toy(cx, rng, noisy());
    cr_assert_gt(accuracy_with(cx, "", &t), accuracy_with(cx, "averaged=1", &t) - 0.03);
}

CASE(bridge, where_rows_say_nothing_the_shares_decide)
{
    dadl_domain source = blobs(cx, rng, 2, (size_t[]){180, 20}, 1, 0);
    dadl_domain target = source;
    source.x = dadl_gaussian(cx, rng, 200, WIDTH);
    target.x = dadl_gaussian(cx, rng, 200, WIDTH);
    const toy t = task_of(cx, source, target, 2, 0);
    cr_assert_gt(accuracy_with(cx, "", &t), 0.87);
}

/* The share of the test rows that are given the second class. */
static double second_share(dadl_context *cx, const dadl_model *model, const toy *t)
{
    const size_t rows = t->test->size1;
    const size_t *answers = dadl_best(cx, dadl_score(cx, model, t->test));
    return (double)dadl_class_counts(cx, answers, rows, 2)[1] / (double)rows;
}

/* Two classes that differ by `gap` in every column. */
static dadl_domain cohort(dadl_context *cx, gsl_rng *rng, size_t well, size_t ill, double gap,
                          double shift)
{
    gsl_matrix *x = dadl_gaussian(cx, rng, well + ill, WIDTH);
    size_t *y = DADL_NEW(cx, size_t, well + ill);
    gsl_matrix_add_constant(x, shift);
    for (size_t i = well; i < well + ill; i++) {
        y[i] = 1;
        gsl_matrix_add_constant(dadl_rows(cx, x, i, 1), gap);
    }
    return (dadl_domain){x, y, dadl_zeros(cx, 0, WIDTH)};
}

CASE(bridge, stated_shares_hold_even_for_weak_learners_of_a_rare_class)
{
    toy t =
        task_of(cx, cohort(cx, rng, 200, 25, 0.35, 0), cohort(cx, rng, 150, 150, 0.35, 0.4), 2, 0);
    t.problem.shares = (double[]){0.5, 0.5};
    const dadl_model *model = trained(cx, "bridge", "", &t.problem);
    cr_assert_float_eq(second_share(cx, model, &t), 0.5, 0.08);
    cr_assert_gt(accuracy(cx, model, &t), 0.6);
}

/* The target's patients lie just where the source's controls do. */
CASE(bridge, labelled_controls_anchor_the_alignment)
{
    const dadl_domain source = cohort(cx, rng, 100, 100, 1.5, 0);
    const dadl_domain target = cohort(cx, rng, 50, 150, 1.5, -1.5);
    const toy anchored = task_of(cx, source, target, 2, 25);
    cr_assert_gt(accuracy_with(cx, "", &anchored), 0.92);
    cr_assert_lt(accuracy_with(cx, "unaligned=1 rounds=0", &anchored), 0.7);
}

CASE(bridge, source_rows_are_scored_as_the_source_s)
{
    const toy t = changed(cx, rng, (size_t[]){170, 10, 10, 10}, 3, 12);
    const dadl_domain fresh = blobs(cx, rng, 4, (size_t[]){25, 25, 25, 25}, 1, 0);
    const dadl_model *model = trained(cx, "bridge", "", &t.problem);
    const size_t *answers =
        dadl_best(cx, dadl_score_rows(cx, model, 0, dadl_labelled_rows(&fresh)));
    size_t right = 0;
    for (size_t i = 0; i < 100; i++) {
        right += answers[i] == fresh.y[i];
    }
    cr_assert_geq(right, 97);
}

CASE(bridge, new_classes_get_low_confidence_and_drag_nothing)
{
    const dadl_domain source = blobs(cx, rng, 3, (size_t[]){60, 60, 60}, 1, 0);
    dadl_domain target = blobs(cx, rng, 5, (size_t[]){40, 40, 40, 60, 60}, 1, 0.3);
    gsl_matrix_add_constant(dadl_columns(cx, dadl_rows(cx, target.x, 120, 120), 7, 1), 5);
    toy t = task_of(cx, source, target, 3, 0);
    const dadl_model *model = trained(cx, "bridge", "", &t.problem);
    cr_assert(dadl_find(parts_of(cx, model), "warning_outliers"));
    cr_assert_lt(confidence(cx, model, dadl_rows(cx, t.test, 120, 120)), 0.45);
    ASSERT_CLOSE(model->shares, MATRIX(1, 3, 0.33, 0.33, 0.33), 0.05);
    t.test = dadl_rows(cx, t.test, 0, 120);
    cr_assert(accuracy(cx, model, &t) > 0.97 && confidence(cx, model, t.test) > 0.85);
}

static gsl_matrix *reversed(dadl_context *cx, const gsl_matrix *x)
{
    gsl_matrix *other = dadl_copy(cx, x);
    for (size_t j = 0; j < x->size2 / 2; j++) {
        gsl_matrix_swap_columns(other, j, x->size2 - 1 - j);
    }
    return other;
}

/* Whole numbers make ties, and many columns need axes. */
CASE(bridge, the_order_of_the_columns_changes_no_answer)
{
    for (size_t width = 6; width <= 86; width += 80) {
        toy_shape shape = noisy();
        shape.width = width;
        shape.histograms = true;
        const toy t = make_toy(cx, rng, shape);
        dadl_problem other = t.problem;
        for (dadl_domain *d = dadl_own_domains(cx, &other); d <= dadl_target(&other); d++) {
            d->x = reversed(cx, d->x);
            d->unlabelled = reversed(cx, d->unlabelled);
        }
        const char *methods[] = {"bridge", "forest"};
        for (size_t k = 0; k < DADL_COUNT(methods); k++) {
            ASSERT_CLOSE(dadl_score(cx, trained(cx, methods[k], "", &other), reversed(cx, t.test)),
                         dadl_score(cx, trained(cx, methods[k], "", &t.problem), t.test), 1e-5);
        }
    }
}

CASE(bridge, weights_decide_between_rows_that_disagree)
{
    const dadl_domain source = blobs(cx, rng, 2, (size_t[]){150, 150}, 1, 0);
    size_t *y = DADL_NEW(cx, size_t, 300);
    double *weights = DADL_NEW(cx, double, 300);
    for (size_t i = 0; i < 300; i++) {
        y[i] = i % 3 ? 1 - source.y[i] : source.y[i];
        weights[i] = i % 3 ? 0.05 : 2.9;
    }
    toy t = task_of(cx, (dadl_domain){source.x, y, source.unlabelled},
                    blobs(cx, rng, 2, (size_t[]){50, 50}, 1, 1), 2, 0);
    cr_assert_lt(accuracy_with(cx, "", &t), 0.3);
    domains_of(&t)[0].weights = weights;
    cr_assert_gt(accuracy_with(cx, "", &t), 0.97);
}

/* How near, in the model's own coordinates, any stored point comes to a training row. */
static double nearest_stored(dadl_context *cx, const dadl_model *model, const dadl_problem *problem)
{
    const dadl_bundle *parts = parts_of(cx, model);
    double least = INFINITY;
    for (size_t s = 0; s < dadl_get_count(cx, parts, "scalers"); s++) {
        const gsl_matrix *scaler = dadl_get(cx, parts, dadl_format(cx, "scaler_%zu", s));
        const dadl_domain all = dadl_pool_all(cx, problem);
        const gsl_matrix *z = dadl_scaled(cx, scaler, dadl_all_rows(cx, &all));
        const gsl_matrix *forms[] = {dadl_all_rows(cx, &all), z, dadl_on_sphere(cx, z, 1),
                                     dadl_atom_coordinates(cx, &(dadl_atoms){0}, z)};
        for (size_t k = 0; k < parts->count * DADL_COUNT(forms); k++) {
            const gsl_matrix *stored = parts->entries[k / DADL_COUNT(forms)]->matrix;
            const gsl_matrix *rows = forms[k % DADL_COUNT(forms)];
            if (stored && stored->size1 > 0 && stored->size2 == rows->size2) {
                least = fmin(least, sqrt(gsl_matrix_min(dadl_distances2(cx, stored, rows))));
            }
        }
    }
    return least;
}

CASE(bridge, no_row_is_in_the_model_unless_a_parameter_asks)
{
    const size_t sizes[][4] = {{40, 40, 40, 1}, {1, 0, 0, 0}};
    for (size_t k = 0; k < DADL_COUNT(sizes); k++) {
        const dadl_domain source = blobs(cx, rng, 4, (size_t[]){60, 60, 60, 1}, 1, 0);
        const toy t = task_of(cx, source, blobs(cx, rng, 4, sizes[k], 1, 1), 4, 1);
        const dadl_model *model = trained(cx, "bridge", "", &t.problem);
        cr_assert(!model->holds_rows && nearest_stored(cx, model, &t.problem) > 0.05);
        model = trained(cx, "bridge", "averaged=1", &t.problem);
        cr_assert(model->holds_rows && nearest_stored(cx, model, &t.problem) < 1e-6);
    }
}

CASE(bridge, many_tiny_sources_share_one_set_of_learners)
{
    toy_shape shape = easy_shape();
    shape.sources = 60;
    shape.source_rows = 2;
    const toy t = make_toy(cx, rng, shape);
    const dadl_model *model = trained(cx, "bridge", "", &t.problem);
    cr_assert_gt(accuracy(cx, model, &t), 0.95);
    cr_assert_leq(dadl_get_count(cx, parts_of(cx, model), "learners"), 9);
}

CASE(bridge, a_large_source_is_sampled_and_that_is_told)
{
    toy_shape shape = easy_shape();
    shape.width = 4;
    shape.source_rows = 7000;
    const toy t = make_toy(cx, rng, shape);
    const dadl_model *model = trained(cx, "bridge", "landmarks=1000 averaged=400", &t.problem);
    cr_assert_gt(accuracy(cx, model, &t), 0.9);
    cr_assert(strstr(dadl_get_text(cx, parts_of(cx, model), "note_sources"), "20000"));
}

REFUSAL(bridge, too_many_classes_are_refused_with_the_need, "GiB")
{
    toy_shape shape = easy_shape();
    shape.classes = 5000;
    shape.source_rows = 2;
    shape.target_labels = shape.test_rows = 0;
    const toy t = make_toy(cx, rng, shape);
    trained(cx, "bridge", "", &t.problem);
}
