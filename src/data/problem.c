#include "data/problem.h"

#include "core/labels.h"
#include "core/limits.h"

static dadl_domain pool(dadl_context *cx, const dadl_domain *domains, size_t count)
{
    if (count == 1) {
        return domains[0];
    }
    size_t labelled = 0;
    size_t unlabelled = 0;
    bool weighted = false;
    for (size_t d = 0; d < count; d++) {
        labelled += domains[d].x->size1;
        unlabelled += domains[d].unlabelled->size1;
        weighted = weighted || domains[d].weights;
    }
    const gsl_matrix *x = dadl_zeros(cx, labelled, domains[0].x->size2);
    const gsl_matrix *rest = dadl_zeros(cx, unlabelled, x->size2);
    size_t *y = DADL_NEW(cx, size_t, labelled);
    double *weights = weighted ? DADL_NEW(cx, double, labelled) : NULL;
    labelled = unlabelled = 0;
    for (const dadl_domain *from = domains; from < domains + count; from++) {
        dadl_assign(cx, dadl_rows(cx, x, labelled, from->x->size1), from->x);
        dadl_assign(cx, dadl_rows(cx, rest, unlabelled, from->unlabelled->size1), from->unlabelled);
        unlabelled += from->unlabelled->size1;
        for (size_t i = 0; i < from->x->size1; i++, labelled++) {
            y[labelled] = from->y[i];
            if (weights) {
                weights[labelled] = from->weights ? from->weights[i] : 1;
            }
        }
    }
    return (dadl_domain){x, y, rest, weights};
}

dadl_domain dadl_pool_sources(dadl_context *cx, const dadl_problem *problem)
{
    return pool(cx, problem->domains, problem->sources);
}

dadl_domain dadl_pool_all(dadl_context *cx, const dadl_problem *problem)
{
    return pool(cx, problem->domains, problem->sources + 1);
}

gsl_matrix *dadl_all_rows(dadl_context *cx, const dadl_domain *domain)
{
    return dadl_stack(cx, domain->x, domain->unlabelled);
}

dadl_domain dadl_pick_labelled(dadl_context *cx, const dadl_domain *domain, const size_t *rows,
                               size_t count)
{
    const gsl_matrix *x = dadl_pick_rows(cx, domain->x, rows, count);
    size_t *y = DADL_NEW(cx, size_t, count);
    double *weights = domain->weights ? DADL_NEW(cx, double, count) : NULL;
    for (size_t i = 0; i < count; i++) {
        y[i] = domain->y[rows[i]];
        if (weights) {
            weights[i] = domain->weights[rows[i]];
        }
    }
    return (dadl_domain){x, y, domain->unlabelled, weights};
}

static size_t *positions(dadl_context *cx, const bool *flags, size_t rows, bool wanted,
                         size_t *count)
{
    size_t *found = DADL_NEW(cx, size_t, rows);
    *count = 0;
    for (size_t i = 0; i < rows; i++) {
        if (flags[i] == wanted) {
            found[(*count)++] = i;
        }
    }
    return found;
}

dadl_domain dadl_flagged(dadl_context *cx, const dadl_domain *domain, const bool *flags,
                         bool wanted)
{
    size_t count = 0;
    const size_t *rows = positions(cx, flags, domain->x->size1, wanted, &count);
    return dadl_pick_labelled(cx, domain, rows, count);
}

gsl_matrix *dadl_flagged_rows(dadl_context *cx, const gsl_matrix *x, const bool *flags, bool wanted)
{
    size_t count = 0;
    const size_t *rows = positions(cx, flags, x->size1, wanted, &count);
    return dadl_pick_rows(cx, x, rows, count);
}

dadl_domain dadl_take_labelled(dadl_context *cx, dadl_domain *domain, const bool *flags)
{
    const dadl_domain taken = dadl_flagged(cx, domain, flags, true);
    *domain = dadl_flagged(cx, domain, flags, false);
    return taken;
}

void dadl_pair_up(dadl_context *cx, const dadl_domain *a, const dadl_domain *b, size_t classes,
                  dadl_domain pair[2])
{
    size_t *from_a = DADL_NEW(cx, size_t, a->x->size1);
    size_t *from_b = DADL_NEW(cx, size_t, a->x->size1);
    size_t *y = DADL_NEW(cx, size_t, a->x->size1);
    size_t *next = DADL_NEW(cx, size_t, classes); /* where each class's search of b resumes */
    size_t count = 0;
    for (size_t i = 0; i < a->x->size1; i++) {
        size_t *j = &next[a->y[i]];
        while (*j < b->x->size1 && b->y[*j] != a->y[i]) {
            ++*j;
        }
        if (*j < b->x->size1) {
            y[count] = a->y[i];
            from_a[count] = i;
            from_b[count++] = (*j)++;
        }
    }
    pair[0] = (dadl_domain){dadl_pick_rows(cx, a->x, from_a, count), y, dadl_rows(cx, a->x, 0, 0)};
    pair[1] = (dadl_domain){dadl_pick_rows(cx, b->x, from_b, count), y, dadl_rows(cx, b->x, 0, 0)};
}

size_t dadl_width(const dadl_problem *problem, size_t domain)
{
    return problem->sparse ? problem->sparse->columns : problem->domains[domain].x->size2;
}

dadl_sparse *dadl_numbered_rows(dadl_context *cx, const dadl_sparse *all, const gsl_matrix *numbers)
{
    const dadl_mark mark = dadl_enter(cx);
    const size_t *rows = dadl_labels_from_matrix(cx, dadl_transpose(cx, numbers), all->rows);
    return dadl_keep(cx, mark, dadl_sparse_pick_rows(cx, all, rows, numbers->size1));
}

static gsl_matrix *written_out(dadl_context *cx, const dadl_sparse *all, const gsl_matrix *numbers)
{
    return dadl_dense_rows(cx, dadl_numbered_rows(cx, all, numbers), 0, numbers->size1);
}

dadl_problem dadl_densified(dadl_context *cx, const dadl_problem *problem)
{
    if (!problem->sparse) {
        return *problem;
    }
    size_t rows = 0;
    for (size_t d = 0; d <= problem->sources; d++) {
        rows += problem->domains[d].x->size1 + problem->domains[d].unlabelled->size1;
    }
    enum { COPIES = 4 }; /* that preprocessing, pooling and a method's own work make */
    dadl_require_copies(
        cx, "with its zeros written out, the table", COPIES, rows, problem->sparse->columns,
        "use bridge or logistic, which keep rows sparse unless told to centre them");
    dadl_domain *domains = DADL_NEW(cx, dadl_domain, problem->sources + 1);
    for (size_t d = 0; d <= problem->sources; d++) {
        domains[d] = problem->domains[d];
        domains[d].x = written_out(cx, problem->sparse, domains[d].x);
        domains[d].unlabelled = written_out(cx, problem->sparse, domains[d].unlabelled);
    }
    dadl_problem dense = *problem;
    dense.domains = domains;
    dense.sparse = NULL;
    return dense;
}
