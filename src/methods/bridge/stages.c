#include "methods/bridge/stages.h"

#include "core/labels.h"
#include "core/progress.h"
#include "data/sample.h"
#include "methods/bridge/frame.h"
#include "methods/bridge/large.h"
#include "methods/bridge/rounds.h"
#include "methods/bridge/sources.h"
#include "methods/bridge/trust.h"
#include "solvers/shares.h"

/* With fewer, a kernel's vote is mostly noise: at one, the rounds cost 9 points on the benchmark
 * of 1000 classes. */
enum { LANDMARKS_A_CLASS = 3 };

/* Stages 1 and 2. */
static void fit_sources(dadl_context *cx, dadl_fitting *f)
{
    const dadl_problem *problem = f->problem;
    dadl_bridge *b = &f->bridge;
    b->leaders = dadl_source_leaders(cx, problem);
    for (size_t s = 0; s < problem->sources; s++) {
        dadl_advance(cx, "experts", s, problem->sources);
        if (b->leaders[s] == s) {
            dadl_panel *panel = &b->panels[s];
            dadl_domain *source = &f->sources[s];
            const dadl_domain all = dadl_led_by(cx, problem, b->leaders, s);
            *source = dadl_thinned_domain(cx, f->rng, &all, dadl_rows_held(problem->classes));
            panel->present = true;
            panel->frames[DADL_AS_IT_IS] = dadl_own_frame(cx, source->x);
            source->x = dadl_in_frame(cx, panel->frames[DADL_AS_IT_IS], source->x);
            panel->experts = dadl_fit_experts(cx, f->rng, source, problem->classes, f->options);
            dadl_judge_experts(cx, f->rng, &panel->experts, source, f->options);
            if (source->x->size1 < all.x->size1) {
                dadl_refit_experts(cx, &panel->experts, panel->frames[DADL_AS_IT_IS], &all,
                                   f->options);
                f->sampled = true;
            }
        }
    }
}

static bool votes(const dadl_fitting *f, size_t source)
{
    return f->bridge.panels[source].present && dadl_is_like_target(f->problem, source);
}

/* Some of the target's rows, as a source's experts see them before aligning. */
static const gsl_matrix *sample_for(dadl_context *cx, const dadl_fitting *f,
                                    const dadl_panel *panel, const gsl_matrix *rows)
{
    return dadl_in_frame(cx, panel->frames[DADL_AS_IT_IS],
                         dadl_sample_rows(cx, f->rng, rows, DADL_BRIDGE_SAMPLE));
}

/* With no source like the target, its labelled classes are all there are, and taken for even. */
static dadl_mix mix_of_labels(dadl_context *cx, const dadl_fitting *f)
{
    gsl_matrix *shares = dadl_copy(cx, f->counts);
    for (size_t c = 0; c < shares->size2; c++) {
        shares->data[c] = shares->data[c] > 0;
    }
    if (dadl_norm2(shares) == 0) {
        dadl_fail(cx,
                  "no source has the target's %zu features, and the target has no labels; "
                  "label a few target rows of each class",
                  f->rows->size2);
    }
    dadl_scale(shares, 1 / dadl_norm2(shares));
    return (dadl_mix){shares, shares, 1, 1};
}

/* The mean of what the sources say.  Each counts by how near it comes to the target. */
static dadl_mix mix_of_sources(dadl_context *cx, const dadl_fitting *f)
{
    const gsl_matrix *none = dadl_zeros(cx, 1, f->problem->classes);
    const gsl_matrix *drawn = f->gathering == DADL_LABELS_DRAWN ? f->counts : none;
    dadl_mix mean = {dadl_copy(cx, none), dadl_copy(cx, none), 0, 0};
    double total = 0;
    for (size_t s = 0; s < f->problem->sources; s++) {
        if (votes(f, s)) {
            const dadl_mark mark = dadl_enter(cx);
            const dadl_panel *panel = &f->bridge.panels[s];
            const gsl_matrix *z = sample_for(cx, f, panel, dadl_target(f->problem)->unlabelled);
            const dadl_mix mix =
                dadl_read_mix(cx, f->rng, &f->sources[s], &panel->experts, z, drawn, f->options);
            f->trust[s] = f->options->learn_trust ? 1 / mix.distance : 1;
            total += f->trust[s];
            dadl_add(cx, mean.at_hand, f->trust[s], mix.at_hand);
            dadl_add(cx, mean.shares, f->trust[s], mix.shares);
            mean.kept += f->trust[s] * mix.kept;
            dadl_leave(cx, mark);
        }
    }
    if (total == 0) {
        return mix_of_labels(cx, f);
    }
    for (size_t s = 0; s < f->problem->sources; s++) {
        f->trust[s] /= total;
    }
    dadl_scale(mean.at_hand, 1 / total);
    dadl_scale(mean.shares, 1 / total);
    mean.kept /= total;
    return mean;
}

/* Labelled and unlabelled rows share the shift, so any source's kernel expert can compare them. */
static dadl_gathering gathering_of(dadl_context *cx, const dadl_fitting *f)
{
    const dadl_domain *target = dadl_target(f->problem);
    const gsl_matrix *sets[] = {target->x, target->unlabelled};
    bool apart = false;
    for (size_t s = 0; s < f->problem->sources && target->x->size1 > 0 && !apart; s++) {
        if (votes(f, s)) {
            const dadl_mark mark = dadl_enter(cx);
            const dadl_panel *panel = &f->bridge.panels[s];
            const gsl_matrix *scores[2];
            for (size_t k = 0; k < 2; k++) {
                const gsl_matrix *z = sample_for(cx, f, panel, sets[k]);
                scores[k] = dadl_expert_scores(cx, &panel->experts, DADL_KERNEL_EXPERT, z);
            }
            apart = dadl_stand_apart(cx, scores[0], scores[1]);
            dadl_leave(cx, mark);
        }
    }
    if (apart) {
        return DADL_LABELS_APART;
    }
    return dadl_are_even(f->counts) ? DADL_LABELS_EVEN : DADL_LABELS_DRAWN;
}

/* Stage 3. */
static void find_shares(dadl_context *cx, dadl_fitting *f)
{
    const dadl_problem *problem = f->problem;
    f->gathering = gathering_of(cx, f);
    const dadl_mix mix = mix_of_sources(cx, f);
    if (problem->shares) {
        f->bridge.shares = f->present = dadl_matrix_of(cx, 1, problem->classes, problem->shares);
    } else {
        f->bridge.shares =
            dadl_shares_given_labels(cx, mix.shares, f->counts, f->gathering, f->options->worth);
        f->present =
            dadl_shares_given_labels(cx, mix.at_hand, f->counts, f->gathering, f->options->worth);
    }
    f->mix = mix;
}

/* Stage 4. */
static void align(dadl_context *cx, dadl_fitting *f)
{
    dadl_bridge *b = &f->bridge;
    gsl_matrix *sizes = dadl_copy(cx, f->counts); /* of the classes, among all the target's rows */
    dadl_add(cx, sizes, (double)dadl_target(f->problem)->unlabelled->size1, f->present);
    for (size_t s = 0; s < b->sources; s++) {
        const gsl_matrix **frames = b->panels[s].frames;
        if (votes(f, s)) {
            frames[DADL_ALIGNED] =
                dadl_aligned_frame(cx, frames[DADL_AS_IT_IS], &f->sources[s], sizes, f->rows);
        }
    }
    b->panels[b->sources].frames[DADL_AS_IT_IS] = dadl_own_frame(cx, f->rows);
}

/* Stage 5. */
static void weigh(dadl_context *cx, dadl_fitting *f)
{
    dadl_bridge *b = &f->bridge;
    for (size_t s = 0; s < b->sources; s++) {
        dadl_panel *panel = &b->panels[s];
        if (panel->present) {
            panel->weights = dadl_prior_weights(cx, &panel->experts, f->trust[s], f->options);
        }
    }
    if (dadl_target(f->problem)->x->size1 > 0) {
        const bool drawn = f->gathering == DADL_LABELS_DRAWN && !f->problem->shares;
        dadl_learn_trust(cx, f->rng, b, dadl_target(f->problem),
                         dadl_log_shares(cx, drawn ? b->shares : f->counts), f->options);
    }
}

/* The opinions of the target's rows, beside those of not adapting. */
static void hear(dadl_context *cx, dadl_fitting *f)
{
    const dadl_bridge *b = &f->bridge;
    dadl_bridge_options options = *f->options;
    options.unaligned = 1;
    gsl_matrix *plain = dadl_zeros(cx, b->sources, DADL_EXPERTS);
    for (size_t s = 0; s < b->sources; s++) {
        if (f->trust[s] > 0) {
            const gsl_matrix *weights =
                dadl_prior_weights(cx, &b->panels[s].experts, f->trust[s], &options);
            dadl_assign(cx, dadl_rows(cx, plain, s, 1), dadl_rows(cx, weights, DADL_AS_IT_IS, 1));
        }
    }
    f->opinions = dadl_both_opinions(cx, b, plain, f->rows);
}

/* What share of a row's opinion may come from a vote with this skill on the nearest source: half,
 * if no expert did better there. */
static double say_of(const dadl_fitting *f, bool neighbours)
{
    size_t nearest = f->bridge.leaders[0];
    for (size_t s = 0; s < f->bridge.sources; s++) {
        nearest = f->trust[s] > f->trust[nearest] ? s : nearest;
    }
    const dadl_experts *experts = &f->bridge.panels[nearest].experts;
    const double skill =
        neighbours ? experts->neighbours_skill : experts->skills[DADL_KERNEL_EXPERT];
    const double standing = dadl_standing(experts, skill, f->options->selectivity);
    return standing / (1 + standing);
}

/* Stage 6.  It needs rows enough for a class to have neighbours. */
static void refine(dadl_context *cx, dadl_fitting *f)
{
    const dadl_bridge_options *options = f->options;
    dadl_bridge *b = &f->bridge;
    const dadl_domain *target = dadl_target(f->problem);
    const size_t classes = f->problem->classes;
    const size_t open = target->unlabelled->size1;
    if (options->rounds == 0 || open < 2 * classes) {
        return;
    }
    f->crowded = options->landmarks < LANDMARKS_A_CLASS * classes;
    if (f->crowded) {
        return;
    }
    const gsl_matrix *frame = b->panels[b->sources].frames[DADL_AS_IT_IS];
    const gsl_matrix *x = dadl_on_sphere(cx, dadl_in_frame(cx, frame, f->rows));
    const dadl_regression regression = dadl_regression_on(cx, f->rng, x, options);
    const dadl_graph graph = dadl_neighbours_of(cx, f->rng, x, classes, options->neighbours);
    const dadl_rounds rounds = {
        .start = f->opinions.adapted,
        .labels = dadl_one_hot(cx, target->y, target->x->size1, classes),
        .shares = b->shares,
        .regression = &regression,
        .graph = &graph,
        .vote = say_of(f, false),
        .smoothing = say_of(f, true),
        /* At most, the shares weigh as much as there are free ones: C - 1 against the rows' 1. */
        .balance = options->balance * (1 - 1 / (double)classes),
        .rounds = options->rounds,
        .leave_out = options->leave_out};
    f->guesses = dadl_zeros(cx, options->rounds + 1, open);
    const gsl_matrix *end = dadl_run_rounds(cx, &rounds, f->guesses);

    /* Adding the residual of a first fit keeps closer to the change than one ridge would. */
    gsl_matrix *change = dadl_contrasts(cx, dadl_difference(cx, end, rounds.start));
    const gsl_matrix *fit = dadl_kernel_ridge_fit(cx, &regression.ridge, change);
    dadl_add(cx, change, 1, dadl_difference(cx, change, fit));
    b->correction = dadl_regress(cx, &regression, change);
    dadl_add(cx, f->opinions.adapted, 1, dadl_kernel_ridge_fit(cx, &regression.ridge, change));
}

dadl_fitting dadl_fit_bridge(dadl_context *cx, gsl_rng *rng, const dadl_problem *problem,
                             const dadl_bridge_options *options)
{
    const dadl_domain *target = dadl_target(problem);
    const size_t *counts = dadl_class_counts(cx, target->y, target->x->size1, problem->classes);
    dadl_fitting f = {.bridge = {problem->sources, DADL_NEW(cx, dadl_panel, problem->sources + 1),
                                 .sharpness = 1},
                      .problem = problem,
                      .options = options,
                      .rng = rng,
                      .rows = dadl_all_rows(cx, target),
                      .counts = dadl_labels_to_matrix(cx, counts, problem->classes),
                      .sources = DADL_NEW(cx, dadl_domain, problem->sources),
                      .trust = DADL_NEW(cx, double, problem->sources)};
    fit_sources(cx, &f);
    find_shares(cx, &f);
    align(cx, &f);
    weigh(cx, &f);
    if (target->unlabelled->size1 > 0) {
        hear(cx, &f);
        refine(cx, &f);
    }
    return f;
}
