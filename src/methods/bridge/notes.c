#include "methods/bridge/notes.h"

#include "core/labels.h"
#include "core/text.h"
#include "methods/bridge/pool.h"
#include "methods/bridge/sources.h"
#include "solvers/shares.h"

#include <math.h>

/* Adapting can cost no more accuracy than the share of answers that it changes, and the field
 * suite calls a loss of this much harm. */
static const double HARM = 0.1;

/* A class with less than this much of its share in the source is called missing. */
static const double SCARCE = 0.25;

/* With this many drawn labels the field suite seldom finds harm. */
enum { ENOUGH_LABELS = 20 };

static double total_of(const gsl_matrix *m)
{
    double total = 0;
    for (size_t k = 0; k < m->size1 * m->size2; k++) {
        total += fabs(DADL_AT(m, k / m->size2, k % m->size2));
    }
    return total;
}

static void tell_trust(dadl_context *cx, dadl_model *model, const dadl_fitting *f)
{
    const dadl_bridge *b = &f->bridge;
    gsl_matrix *trust = dadl_zeros(cx, 1, b->sources);
    size_t *joined = DADL_NEW(cx, size_t, b->sources);
    for (size_t s = 0; s < b->sources; s++) {
        joined[b->leaders[s]] += b->leaders[s] != s;
    }
    const char **words = DADL_NEW(cx, const char *, b->sources);
    size_t count = 0;
    for (size_t s = 0; s < b->sources; s++) {
        if (b->leaders[s] == s) {
            trust->data[s] = total_of(b->panels[s].weights);
            const char *aside =
                dadl_is_like_target(f->problem, s) ? "" : " (it has other features)";
            if (joined[s] > 0) {
                aside = dadl_format(cx, " (pooled with %zu more, too small or short of a class)",
                                    joined[s]);
            }
            words[count++] = dadl_format(cx, "%.2f in source %zu%s", trust->data[s], s + 1, aside);
        }
    }
    dadl_put(cx, ((state *)model->state)->parts, "trust", trust);
    dadl_note(cx, "trust", NULL, "%s", dadl_join(cx, words, count));
    dadl_record(cx, model, "trust", total_of(trust));
}

static const gsl_matrix *sources_shares(dadl_context *cx, const dadl_fitting *f)
{
    gsl_matrix *shares = dadl_zeros(cx, 1, f->problem->classes);
    for (size_t s = 0; s < f->bridge.sources; s++) {
        if (f->trust[s] > 0) {
            dadl_add(cx, shares, f->trust[s], f->bridge.panels[s].experts.shares);
        }
    }
    return shares;
}

/* For the unlabelled rows, which come last. */
static size_t *answers(dadl_context *cx, const gsl_matrix *opinions, size_t count,
                       const gsl_matrix *shares)
{
    gsl_matrix *logits = dadl_copy(cx, dadl_rows(cx, opinions, opinions->size1 - count, count));
    dadl_add_row(cx, logits, 1, dadl_log_shares(cx, shares));
    return dadl_best(cx, logits);
}

static void tell_labels(dadl_context *cx, const dadl_fitting *f)
{
    static const char *const readings[] = {
        [DADL_LABELS_DRAWN] = "the target's labels are taken as drawn at random, and so as a sign "
                              "of its class shares; if you picked them, state the shares",
        [DADL_LABELS_EVEN] = "the target's labels are about even, so they are taken as picked by "
                             "class, and as no sign of its class shares",
        [DADL_LABELS_APART] = "the target's labelled rows are unlike its others, so they are taken "
                              "as picked, and as no sign of its class shares"};
    if (total_of(f->counts) > 0 && !f->problem->shares) {
        dadl_note(cx, "labels", NULL, "%s", readings[f->gathering]);
    }
}

static void tell_estimate(dadl_context *cx, const dadl_fitting *f, const gsl_matrix *usual,
                          double changed)
{
    const gsl_matrix *shares = f->bridge.shares;
    const double moved = total_of(dadl_difference(cx, shares, usual)) / 2;
    dadl_note(cx, "shares", NULL,
              "taken to differ from the source's by %.0f %% of the rows; the rows "
              "alone put the chance of a change at %.0f %%",
              100 * moved, 100 * (1 - f->mix.kept));
    const bool confirmed =
        total_of(f->counts) >= ENOUGH_LABELS && f->gathering != DADL_LABELS_APART;
    if (changed >= HARM && !confirmed) {
        dadl_warn(cx, "shares", NULL,
                  "adapting changed %.0f %% of the answers, on an estimate of the target's class "
                  "shares that too few labels confirm; if it is wrong, they may be worse than "
                  "unadapted ones. State the shares (--shares), or label %d rows drawn at random",
                  100 * changed, ENOUGH_LABELS);
    }
    size_t scarce = 0;
    for (size_t c = 0; c < shares->size2; c++) {
        scarce += shares->data[c] < SCARCE * usual->data[c];
    }
    if (scarce > 0) {
        dadl_warn(cx, "scarce", NULL,
                  "the target seems to lack %zu of the %zu classes, so the model will seldom give "
                  "them, even to later rows that have them; fit again for rows of another mix",
                  scarce, shares->size2);
    }
}

/* Compares the answers with those of not adapting. */
static void tell_shares(dadl_context *cx, dadl_model *model, const dadl_fitting *f)
{
    const gsl_matrix *usual = sources_shares(cx, f);
    const size_t count = dadl_target(f->problem)->unlabelled->size1;
    if (total_of(usual) == 0 || count == 0) {
        return;
    }
    const size_t *before = answers(cx, f->opinions.plain, count, usual);
    const size_t *after = answers(cx, f->opinions.adapted, count, f->bridge.shares);
    double changed = 0;
    double excluded = 0;
    for (size_t i = 0; i < count; i++) {
        changed += (before[i] != after[i]) / (double)count;
        excluded += (f->bridge.shares->data[before[i]] == 0) / (double)count;
    }
    const double disputed = total_of(dadl_difference(cx, f->bridge.shares, f->mix.at_hand)) / 2;
    dadl_record(cx, model, "changed", 100 * changed);
    if (!f->problem->shares) {
        tell_estimate(cx, f, usual, changed);
    } else if (excluded >= HARM) {
        dadl_warn(cx, "shares", NULL,
                  "%.0f %% of the target's rows look like classes that the stated "
                  "shares leave out; check the shares",
                  100 * excluded);
    } else if (changed >= HARM && disputed >= HARM) {
        dadl_warn(cx, "shares", NULL,
                  "the stated shares differ from those that the rows suggest by "
                  "%.0f %% of the rows, and adapting under them changed %.0f %% of "
                  "the answers; state shares only if you know them",
                  100 * disputed, 100 * changed);
    }
}

void dadl_explain_bridge(dadl_context *cx, dadl_model *model, const dadl_fitting *f)
{
    if (f->guesses) {
        dadl_record_guesses(cx, model, "accuracy", f->guesses);
    }
    tell_trust(cx, model, f);
    tell_labels(cx, f);
    tell_shares(cx, model, f);
}
