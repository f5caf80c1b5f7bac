/* Bridge as a whole.  stages_test.c takes its stages one by one. */
#include "core/labels.h"
#include "features/picture.h"
#include "support/support.h"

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
static const char BLIND[] = "evidence=0 caution=1000000 unaligned=0";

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
    const dadl_model *humble = trained(cx, "bridge", "humility=0.6", &t.problem);
    cr_assert_eq(accuracy(cx, humble, &t), accuracy(cx, model, &t));
    cr_assert_lt(confidence(cx, humble, t.test), confidence(cx, model, t.test) - 0.05);
}

CASE(bridge, rounds_improve_on_the_start)
{
    toy_shape shape = noisy();
    shape.source_rows = 6;
    const toy t = make_toy(cx, rng, shape);
    cr_assert_gt(accuracy_with(cx, "", &t), accuracy_with(cx, "rounds=0", &t) + 0.02);
}

/* Such a source predicts itself well, so only the target's labels can expose it. */
CASE(bridge, a_source_with_its_classes_misnamed_gets_little_trust)
{
    toy t = make_toy(cx, rng, noisy());
    const dadl_domain *source = &t.problem.domains[1];
    size_t *y = DADL_NEW(cx, size_t, source->x->size1);
    for (size_t i = 0; i < source->x->size1; i++) {
        y[i] = (source->y[i] + 1) % t.problem.classes;
    }
    domains_of(&t)[1].y = y;
    const double *trust =
        dadl_get(cx, parts_of(cx, trained(cx, "bridge", "", &t.problem)), "trust")->data;
    cr_assert_lt(trust[1], 0.25 * trust[0]);
    const dadl_model *fixed = trained(cx, "bridge", "learn_trust=false", &t.problem);
    ASSERT_CLOSE(dadl_get(cx, parts_of(cx, fixed), "trust"), MATRIX(1, 2, 0.5, 0.5), 1e-12);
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

CASE(bridge, landmarks_cost_little)
{
    const toy t = make_toy(cx, rng, noisy());
    cr_assert_gt(accuracy_with(cx, "landmarks=100", &t), accuracy_with(cx, "", &t) - 0.05);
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
