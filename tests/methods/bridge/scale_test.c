/* Bridge on more rows or classes than it can hold lifted. */
#include "methods/bridge/frame.h"
#include "methods/bridge/large.h"
#include "support/support.h"

static const char *note(dadl_context *cx, const dadl_model *model, const char *name)
{
    return dadl_find(parts_of(cx, model), name) ? dadl_get_text(cx, parts_of(cx, model), name) : "";
}

CASE(bridge_scale, refitting_in_blocks_gives_the_fit_of_all_rows_at_once)
{
    toy_shape shape = easy_shape();
    shape.width = 5;
    shape.source_rows = 12000; /* more than one chunk */
    const dadl_domain all = make_toy(cx, rng, shape).problem.domains[0];
    const gsl_matrix *frame = dadl_own_frame(cx, all.x);
    const dadl_domain framed = {dadl_in_frame(cx, frame, all.x), all.y};
    const dadl_bridge_options options = {.ridge = 0.1, .kernel = DADL_KERNEL_RBF, .landmarks = 10};
    const dadl_experts at_once = dadl_fit_experts(cx, rng, &framed, 3, &options);
    dadl_experts in_blocks = at_once;
    in_blocks.linear = dadl_zeros(cx, 3, 6);
    in_blocks.kernel.weights = dadl_zeros(cx, 3, 10);
    dadl_refit_experts(cx, &in_blocks, frame, &all, &options);
    for (size_t e = DADL_LINEAR_EXPERT; e <= DADL_KERNEL_EXPERT; e++) {
        ASSERT_CLOSE(dadl_expert_scores(cx, &in_blocks, e, framed.x),
                     dadl_expert_scores(cx, &at_once, e, framed.x), 1e-7);
    }
}

CASE(bridge_scale, large_domains_are_sampled_and_that_is_told)
{
    toy_shape shape = easy_shape();
    shape.source_rows = shape.test_rows = 7000;
    const toy t = make_toy(cx, rng, shape);
    const dadl_model *model = trained(cx, "bridge", "landmarks=20 rounds=2", &t.problem);
    cr_expect(accuracy(cx, model, &t) > 0.98);
    cr_expect(strstr(note(cx, model, "note_sources"), "20000"));
    cr_expect(strstr(note(cx, model, "note_target"), "sample"));
    cr_expect(!dadl_find(parts_of(cx, model), "guess_accuracy") &&
              dadl_find(parts_of(cx, model), "weights_rounds"));
}

CASE(bridge_scale, rounds_need_landmarks_for_each_class)
{
    const toy t = make_toy(cx, rng, easy_shape());
    const dadl_model *model = trained(cx, "bridge", "landmarks=8", &t.problem);
    cr_expect(strstr(note(cx, model, "note_rounds"), "too few"));
    cr_expect(!dadl_find(parts_of(cx, model), "weights_rounds"));
}

REFUSAL(bridge_scale, too_many_classes_are_refused_with_the_need, "GiB")
{
    toy_shape shape = easy_shape();
    shape.classes = 5000;
    shape.source_rows = 2;
    shape.target_labels = shape.test_rows = 0;
    const toy t = make_toy(cx, rng, shape);
    trained(cx, "bridge", "", &t.problem);
}
