/* Bridge: several experts, each shown the target with and without its shift, and pooled.
 *
 * The model.  The target's class c is the source's, moved and stretched column by column, and the
 * classes come in other shares:
 *
 *     p_t(x, c) = s_c p_source(A x | c) |A|,     A x = (x - offset) factor
 *
 * A change of s alone also moves the target's mean and spread, so A must not be read off those
 * before s is known.  By Bayes's rule, an expert that was calibrated on a source with shares r then
 * gives p_t(c | x) in proportion to s_c p(c | A x) / r_c.  Which expert, source and A are right is
 * not known, so their opinions are pooled:
 *
 *     p_t(c | x) = softmax_c of  (1 - humility) (log s_c + sum_e u_e F_e(x)_c + g(x)_c)
 *
 *     s    shares      1 x C   the target's class shares
 *     F_e  opinions    N x C   log p_e(c | x) / r_c of an expert, for A or for no alignment; or the
 *                              scores of an expert that learned from the target's own labels
 *     u_e  weights             none negative; a source's trust is the sum of its experts' weights
 *     g    correction  N x C   what the unlabelled rows add
 *
 * The stages find these in turn:
 *     1. Standardise each source.                                          frame.c, sources.c
 *     2. Fit and calibrate a linear, a kernel and a forest expert on it.   experts.c
 *     3. Find s, by how much of the difference a change of it explains.    mix.c
 *     4. Find A, from what is left.                                        frame.c
 *     5. Find u: from skill on the source, then from the target's labels.  trust.c
 *     6. Let rows that are alike agree, and fit g to the change.           rounds.c
 * Every term is a function of one row, so a new row needs no other.  Costs are linear in the rows
 * once they outnumber the landmarks.  A source with other features than the target has no opinion.
 * large.c bounds the memory for many rows, and words.c makes wide sparse rows narrow.
 *
 * There is no dictionary: what Bridge keeps of the two papers is a map for each domain into one
 * space, from SDDL, and supportive samples, from IDL.
 *
 * The first ten parameters are the tuned constants.  They are the same for all data, were chosen
 * on the field suite's open sets and the image sets, and are swept in
 * experiments/bridge-sweeps.lua.
 */
#include "core/labels.h"
#include "core/text.h"
#include "features/preprocess.h"
#include "methods/bridge/frame.h"
#include "methods/bridge/large.h"
#include "methods/bridge/notes.h"
#include "methods/bridge/pool.h"
#include "methods/bridge/released.h"
#include "methods/bridge/stages.h"
#include "methods/bridge/words.h"
#include "model/kernel_map.h"
#include "model/method.h"
#include "solvers/shares.h"

static const dadl_parameter parameters[] = {
    {"evidence", DADL_REAL, "3", 0, 100, NULL,
     "weight of the signs that the class shares have changed; more sees more changes, and more "
     "that are not there"},
    {"caution", DADL_REAL, "20", 1, 1e6, NULL,
     "how much surer of a change Bridge must be to favour a class by it than to align under it"},
    {"worth", DADL_REAL, "3", 0.01, 1e6, NULL,
     "labels a class that the estimated shares count as, beside labels drawn at random"},
    {"unaligned", DADL_REAL, "0.2", 0, 1, NULL,
     "prior weight of the target's rows as they are; more is safer, and removes less of a shift"},
    {"selectivity", DADL_REAL, "5", 0, 100, NULL,
     "how strongly skill on the source favours an expert; 0 weighs all alike"},
    {"reliance", DADL_REAL, "10", 0, 100, NULL,
     "prior weight of the experts that learn from the target's labels alone"},
    {"ridge", DADL_REAL, "0.1", 1e-6, 1e6, NULL,
     "penalty of the kernel regressions; more is smoother"},
    {"rounds", DADL_INTEGER, "6", 0, 100, NULL,
     "passes over the unlabelled rows; 0 judges each row alone, 1 has no supportive samples"},
    {"neighbours", DADL_INTEGER, "5", 0, 100, NULL,
     "rows that each row's opinion is smoothed over"},
    {"humility", DADL_REAL, "0.2", 0, 0.9, NULL,
     "share of the logits that is given up for the shift; it changes confidences, and no label"},
    {"balance", DADL_REAL, "1", 0, 1, NULL, "strongest pull of the rounds toward the class shares"},
    {"root", DADL_FLAG, "auto", 0, 0, NULL, "take square roots; true if no feature is negative"},
    {"learn_trust", DADL_FLAG, "true", 0, 0, NULL, "if false, the sources share a trust of 1"},
    {"leave_out", DADL_FLAG, "true", 0, 0, NULL,
     "keep supportive samples from voting for themselves"},
    {"without", DADL_CHOICE, "nothing", 0, 0, "nothing|linear|kernel|forest",
     "an expert to give no weight"},
    {"kernel", DADL_CHOICE, "rbf", 0, 0, "rbf|linear", "the kernel of the kernel regressions"},
    DADL_LANDMARKS_PARAMETER,
    {"learn_atoms", DADL_FLAG, "true", 0, 0, NULL, "has no effect: Bridge has no dictionary"},
    {0},
};

static dadl_bridge_options options_of(dadl_context *cx, const dadl_model *model)
{
    static const char *const experts[] = {"linear", "kernel", "forest", "nothing"};
    return (dadl_bridge_options){
        .ridge = dadl_real(cx, model, "ridge"),
        .selectivity = dadl_real(cx, model, "selectivity"),
        .reliance = dadl_real(cx, model, "reliance"),
        .worth = dadl_real(cx, model, "worth"),
        .evidence = dadl_real(cx, model, "evidence"),
        .caution = dadl_real(cx, model, "caution"),
        .unaligned = dadl_real(cx, model, "unaligned"),
        .rounds = dadl_integer(cx, model, "rounds"),
        .neighbours = dadl_integer(cx, model, "neighbours"),
        .balance = dadl_real(cx, model, "balance"),
        .kernel = dadl_is(cx, model, "kernel", "rbf") ? DADL_KERNEL_RBF : DADL_KERNEL_LINEAR,
        .landmarks = dadl_integer(cx, model, "landmarks"),
        .learn_trust = dadl_flag(cx, model, "learn_trust"),
        .leave_out = dadl_flag(cx, model, "leave_out"),
        .without = dadl_lookup(cx, "expert", dadl_setting(cx, model, "without"), experts,
                               DADL_COUNT(experts))};
}

static const gsl_matrix *rooted(dadl_context *cx, const dadl_model *model, const gsl_matrix *x)
{
    if (!dadl_flag(cx, model, "root")) {
        return x;
    }
    gsl_matrix *roots = dadl_copy(cx, x);
    dadl_preprocess_fit(cx, "sqrt", roots);
    return roots;
}

/* Settles the parameters that come from the data, and takes the roots. */
static dadl_problem prepared(dadl_context *cx, dadl_model *model, const dadl_problem *raw)
{
    bool negative = false;
    size_t most = 0;
    for (size_t d = 0; d <= raw->sources; d++) {
        const gsl_matrix *x = raw->domains[d].x;
        const gsl_matrix *u = raw->domains[d].unlabelled;
        negative =
            negative || (x->size1 && gsl_matrix_min(x) < 0) || (u->size1 && gsl_matrix_min(u) < 0);
        most = DADL_MAX(most, x->size1 + (d == raw->sources ? u->size1 : 0));
    }
    dadl_decide(cx, model, "root", negative ? "false" : "true");
    dadl_decide_integer(cx, model, "landmarks", dadl_usual_landmarks(most));
    dadl_domain *domains = DADL_NEW(cx, dadl_domain, raw->sources + 1);
    for (size_t d = 0; d <= raw->sources; d++) {
        domains[d] = raw->domains[d];
        domains[d].x = rooted(cx, model, domains[d].x);
        domains[d].unlabelled = rooted(cx, model, domains[d].unlabelled);
    }
    dadl_problem problem = *raw;
    problem.domains = domains;
    return problem;
}

static void archive(const dadl_archive *a, dadl_model *model)
{
    state *s = model->state;
    for (size_t k = 0; !a->reading && s->parts != a->bundle && k < s->parts->count; k++) {
        const char *name = s->parts->entries[k]->name;
        if (!dadl_find(a->bundle, name) && s->parts->entries[k]->matrix) {
            dadl_put_entry(a->cx, a->bundle, s->parts->entries[k]);
        }
    }
    s->parts = a->reading ? a->bundle : s->parts;
}

static void fit(dadl_context *cx, dadl_model *model, const dadl_problem *raw, gsl_rng *rng)
{
    dadl_require_room_for_bridge(cx, raw);
    state *s = model->state;
    s->parts = s->parts ? s->parts : dadl_bundle_new(cx);
    const dadl_problem whole = prepared(cx, model, raw);
    const dadl_problem problem = dadl_with_target_held(cx, rng, &whole);
    const dadl_bridge_options options = options_of(cx, model);
    dadl_fitting f = dadl_fit_bridge(cx, rng, &problem, &options);
    f.bridge.sharpness = f.rows->size1 > 0 ? 1 - dadl_real(cx, model, "humility") : 1;
    dadl_put_bridge(cx, ((state *)model->state)->parts, &f.bridge);

    model->class_counts = model->shares = f.bridge.shares;
    dadl_explain_size(cx, &whole, &f);
    dadl_explain_bridge(cx, model, &f);
}

static dadl_bridge bridge_of(dadl_context *cx, const dadl_model *model)
{
    return dadl_get_bridge(cx, ((state *)model->state)->parts, model->sources, model->classes);
}

/* The shared space is that of the opinions, with an axis for each class. */
static gsl_matrix *embed(dadl_context *cx, const dadl_model *model, size_t domain,
                         const gsl_matrix *x)
{
    if (!dadl_find(((state *)model->state)->parts, "leaders")) {
        return dadl_bridge0_embed(cx, model, domain, x);
    }
    const dadl_bridge b = bridge_of(cx, model);
    x = rooted(cx, model, x);
    return dadl_contrasts(cx, domain == b.sources ? dadl_pooled_opinion(cx, &b, x)
                                                  : dadl_opinion_at_home(cx, &b, domain, x));
}

static gsl_matrix *score(dadl_context *cx, const dadl_model *model, size_t domain,
                         const gsl_matrix *x)
{
    (void)domain;
    if (!dadl_find(((state *)model->state)->parts, "leaders")) {
        return dadl_bridge0_score(cx, model, x);
    }
    const dadl_bridge b = bridge_of(cx, model);
    gsl_matrix *logits = dadl_pooled_opinion(cx, &b, rooted(cx, model, x));
    dadl_add_row(cx, logits, 1, dadl_log_shares(cx, b.shares));
    dadl_scale(logits, b.sharpness);
    return logits;
}

static void fit_sparse(dadl_context *cx, dadl_model *model, const dadl_problem *problem,
                       gsl_rng *rng)
{
    dadl_require_room_for_bridge(cx, problem);
    ((state *)model->state)->parts = dadl_bundle_new(cx);
    const dadl_problem dense =
        dadl_condense_words(cx, rng, ((state *)model->state)->parts, problem);
    fit(cx, model, &dense, rng);
}

static gsl_matrix *score_sparse(dadl_context *cx, const dadl_model *model, size_t domain,
                                const dadl_sparse *x)
{
    return score(cx, model, domain, dadl_word_features(cx, ((state *)model->state)->parts, x));
}

const dadl_method dadl_method_bridge = {
    .name = "bridge",
    .summary = "experts pooled by learned trust, aligned under the target's estimated class shares",

    .needs = DADL_USES_UNLABELLED | DADL_USES_SHARES | DADL_GIVES_PROBABILITIES,
    .parameters = parameters,
    .preprocess_histograms = "sum",
    .preprocess_others = "none",
    .fit = fit,
    .score = score,
    .state_size = sizeof(state),
    .archive = archive,
    .embed = embed,
    .fit_sparse = fit_sparse,
    .score_sparse = score_sparse,
};
