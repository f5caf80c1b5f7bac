#include "diagnose/draw.h"

/* Rows drawn from several sets of one width as if they were stacked. */
static dadl_rowset draw(dadl_context *cx, gsl_rng *rng, const dadl_rowset *parts, size_t count,
                        size_t most)
{
    size_t total = 0;
    for (size_t p = 0; p < count; p++) {
        total += parts[p].dense->size1;
    }
    const size_t *order = dadl_permutation(cx, rng, total);
    most = DADL_MIN(total, most);
    dadl_rowset *taken = DADL_NEW(cx, dadl_rowset, count);
    size_t *rows = DADL_NEW(cx, size_t, most);
    size_t *places = DADL_NEW(cx, size_t, most); /* of the drawn rows, among those taken */
    for (size_t p = 0, first = 0, at = 0; p < count; first += parts[p++].dense->size1) {
        const size_t start = at;
        for (size_t i = 0; i < most; i++) {
            if (order[i] >= first && order[i] - first < parts[p].dense->size1) {
                rows[at] = order[i] - first;
                places[i] = at++;
            }
        }
        taken[p] = dadl_rowset_pick(cx, parts[p], rows + start, at - start);
    }
    return dadl_rowset_pick(cx, dadl_rowset_stack(cx, taken, count), places, most);
}

dadl_rowset dadl_draw_rows(dadl_context *cx, gsl_rng *rng, const dadl_domain *domain, size_t most)
{
    const dadl_rowset parts[] = {dadl_labelled_rows(domain), dadl_unlabelled_rows(domain)};
    return draw(cx, rng, parts, DADL_COUNT(parts), most);
}

dadl_rowset dadl_draw_sources(dadl_context *cx, gsl_rng *rng, const dadl_problem *problem,
                              size_t most)
{
    dadl_rowset *parts = DADL_NEW(cx, dadl_rowset, 2 * problem->sources + 1);
    size_t count = 0;
    parts[count++] = dadl_rowset_block(cx, dadl_labelled_rows(dadl_target(problem)), 0, 0);
    for (size_t d = 0; d < problem->sources; d++) {
        if (dadl_width(problem, d) == dadl_width(problem, problem->sources)) {
            parts[count++] = dadl_labelled_rows(&problem->domains[d]);
            parts[count++] = dadl_unlabelled_rows(&problem->domains[d]);
        }
    }
    return draw(cx, rng, parts, count, most);
}
