#include "diagnose/draw.h"

#include <string.h>

/* Rows drawn from several matrices of one width as if they were stacked. */
static gsl_matrix *draw(dadl_context *cx, gsl_rng *rng, const gsl_matrix *const *parts,
                        size_t count, size_t width, size_t most)
{
    size_t total = 0;
    for (size_t p = 0; p < count; p++) {
        total += parts[p]->size1;
    }
    gsl_matrix *drawn = dadl_zeros(cx, DADL_MIN(total, most), width);
    const dadl_mark mark = dadl_enter(cx);
    const size_t *order = dadl_permutation(cx, rng, total);
    for (size_t i = 0; i < drawn->size1; i++) {
        const gsl_matrix *const *part = parts;
        size_t row = order[i];
        for (; row >= (*part)->size1; part++) {
            row -= (*part)->size1;
        }
        memcpy(dadl_row(drawn, i), dadl_row(*part, row), width * sizeof(double));
    }
    dadl_leave(cx, mark);
    return drawn;
}

gsl_matrix *dadl_draw_rows(dadl_context *cx, gsl_rng *rng, const dadl_domain *domain, size_t most)
{
    const gsl_matrix *parts[] = {domain->x, domain->unlabelled};
    return draw(cx, rng, parts, DADL_COUNT(parts), domain->x->size2, most);
}

gsl_matrix *dadl_draw_sources(dadl_context *cx, gsl_rng *rng, const dadl_problem *problem,
                              size_t most)
{
    const size_t width = dadl_target(problem)->x->size2;
    const gsl_matrix **parts = DADL_NEW(cx, const gsl_matrix *, 2 * problem->sources);
    size_t count = 0;
    for (const dadl_domain *d = problem->domains; d < dadl_target(problem); d++) {
        if (d->x->size2 == width) {
            parts[count++] = d->x;
            parts[count++] = d->unlabelled;
        }
    }
    return draw(cx, rng, parts, count, width, most);
}
