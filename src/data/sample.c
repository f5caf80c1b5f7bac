#include "data/sample.h"

#include "data/groups.h"

/* Where the class that starts at `first` in a stratified order ends. */
static size_t class_end(const dadl_domain *domain, const size_t *order, size_t first)
{
    size_t end = first;
    while (end < domain->x->size1 && domain->y[order[end]] == domain->y[order[first]]) {
        end++;
    }
    return end;
}

size_t *dadl_deal_folds(dadl_context *cx, gsl_rng *rng, const dadl_domain *domain, size_t folds,
                        bool all)
{
    const size_t rows = domain->x->size1;
    const size_t *order = dadl_stratified_order(cx, rng, domain->y, rows);
    const dadl_grouping groups = dadl_grouping_of(cx, domain);
    size_t *dealt = DADL_NEW(cx, size_t, groups.count); /* each one's fold, from 1 */
    for (size_t first = 0, end = 0; !all && first < rows; first = end) {
        end = class_end(domain, order, first);
        size_t i = first;
        while (i < end && groups.of[order[i]] == groups.of[order[first]]) {
            i++;
        }
        if (i == end) {
            dealt[groups.of[order[first]]] = folds + 1;
        }
    }
    size_t *fold_of = DADL_NEW(cx, size_t, rows);
    for (size_t i = 0, turn = 0; i < rows; i++) {
        size_t *fold = &dealt[groups.of[order[i]]];
        *fold = *fold ? *fold : 1 + turn++ % folds;
        fold_of[order[i]] = *fold - 1;
    }
    return fold_of;
}

dadl_domain dadl_hold_out(dadl_context *cx, gsl_rng *rng, dadl_domain *domain, size_t folds,
                          size_t fold)
{
    const size_t *fold_of = dadl_deal_folds(cx, rng, domain, folds, false);
    bool *held = DADL_NEW(cx, bool, domain->x->size1);
    for (size_t i = 0; i < domain->x->size1; i++) {
        held[i] = fold_of[i] == fold;
    }
    return dadl_take_labelled(cx, domain, held);
}

dadl_rowset dadl_rowset_sample(dadl_context *cx, gsl_rng *rng, dadl_rowset x, size_t most)
{
    const size_t rows = x.dense->size1;
    return rows > most ? dadl_rowset_pick(cx, x, dadl_choose(cx, rng, rows, most), most) : x;
}

dadl_domain dadl_thinned_domain(dadl_context *cx, gsl_rng *rng, const dadl_domain *domain,
                                size_t most)
{
    const size_t rows = domain->x->size1;
    dadl_domain thin = *domain;
    if (rows > most) {
        const size_t *order = dadl_stratified_order(cx, rng, domain->y, rows);
        bool *kept = DADL_NEW(cx, bool, rows);
        for (size_t first = 0, end = 0; first < rows; first = end) {
            end = class_end(domain, order, first);
            const size_t wanted = DADL_MAX((end - first) * most / DADL_MAX(rows, 1), 2);
            for (size_t i = first; i < DADL_MIN(end, first + wanted); i++) {
                kept[order[i]] = true;
            }
        }
        thin = dadl_flagged(cx, domain, kept, true);
    }
    dadl_set_unlabelled(&thin, dadl_rowset_sample(cx, rng, dadl_unlabelled_rows(&thin), most));
    return thin;
}

dadl_problem dadl_thinned(dadl_context *cx, gsl_rng *rng, const dadl_problem *problem, size_t most)
{
    dadl_problem thin = *problem;
    for (dadl_domain *d = dadl_own_domains(cx, &thin); d <= dadl_target(&thin); d++) {
        *d = dadl_thinned_domain(cx, rng, d, most);
    }
    return thin;
}

dadl_domain dadl_unweighted(dadl_context *cx, gsl_rng *rng, dadl_domain domain)
{
    if (domain.weights) {
        const size_t rows = domain.x->size1;
        domain =
            dadl_pick_labelled(cx, &domain, dadl_resample(cx, rng, domain.weights, rows), rows);
        domain.weights = NULL;
    }
    return domain;
}
