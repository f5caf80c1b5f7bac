#include "data/problem.h"

#include "core/labels.h"
#include "core/limits.h"

#include <string.h>

dadl_domain *dadl_own_domains(dadl_context *cx, dadl_problem *problem)
{
    const size_t count = problem->sources + 1 + problem->more_targets;
    dadl_domain *domains = DADL_NEW(cx, dadl_domain, count);
    problem->domains = memcpy(domains, problem->domains, count * sizeof *domains);
    return domains;
}

dadl_problem dadl_with_target(dadl_context *cx, const dadl_problem *problem, size_t target)
{
    dadl_problem one = *problem;
    one.more_targets = 0;
    one.standards = one.standards ? one.standards + target : NULL;
    dadl_own_domains(cx, &one)[one.sources] = dadl_target(problem)[target];
    return one;
}

double *dadl_labelled_shares(dadl_context *cx, const dadl_problem *problem, size_t first,
                             size_t end)
{
    gsl_matrix *shares = dadl_zeros(cx, 1, problem->classes);
    double total = 0;
    for (const dadl_domain *d = problem->domains + first; d < problem->domains + end; d++) {
        for (size_t i = 0; i < d->x->size1; i++) {
            shares->data[d->y[i]] += d->weights ? d->weights[i] : 1;
            total += d->weights ? d->weights[i] : 1;
        }
    }
    dadl_scale(shares, 1 / total);
    return shares->data;
}

gsl_matrix *dadl_responses(dadl_context *cx, const dadl_domain *domain, size_t classes)
{
    const size_t rows = domain->x->size1;
    return dadl_is_regression(classes) && rows > 0 ? dadl_matrix_of(cx, rows, 1, domain->values)
                                                   : dadl_one_hot(cx, domain->y, rows, classes);
}

static dadl_domain pool(dadl_context *cx, const dadl_domain *domains, size_t count)
{
    if (count == 1) {
        return domains[0];
    }
    dadl_rowset *sets = DADL_NEW(cx, dadl_rowset, 2 * count);
    dadl_domain any = {0};
    for (size_t d = 0; d < count; d++) {
        sets[d] = dadl_labelled_rows(&domains[d]);
        sets[count + d] = dadl_unlabelled_rows(&domains[d]);
        any.weights = domains[d].weights ? domains[d].weights : any.weights;
        any.values = domains[d].values ? domains[d].values : any.values;
        any.groups = domains[d].groups ? domains[d].groups : any.groups;
    }
    const dadl_rowset x = dadl_rowset_stack(cx, sets, count);
    const dadl_rowset rest = dadl_rowset_stack(cx, sets + count, count);
    const size_t rows = x.dense->size1;
    size_t *y = DADL_NEW(cx, size_t, rows);
    double *weights = any.weights ? DADL_NEW(cx, double, rows) : NULL;
    double *values = any.values ? DADL_NEW(cx, double, rows) : NULL;
    size_t *groups = any.groups ? DADL_NEW(cx, size_t, rows) : NULL;
    size_t at = 0;
    for (const dadl_domain *from = domains; from < domains + count; from++) {
        for (size_t i = 0; i < from->x->size1; i++, at++) {
            y[at] = from->y[i];
            if (weights) {
                weights[at] = from->weights ? from->weights[i] : 1;
            }
            if (values) {
                values[at] = from->values ? from->values[i] : 0;
            }
            if (groups) { /* a row without a group is alone in one */
                groups[at] = from->groups ? from->groups[i] : SIZE_MAX - at;
            }
        }
    }
    return (dadl_domain){x.dense, y, rest.dense, weights, values, groups, x.sparse, rest.sparse};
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

dadl_rowset dadl_domain_rows(dadl_context *cx, const dadl_domain *domain)
{
    return dadl_rowset_stack(
        cx, (dadl_rowset[]){dadl_labelled_rows(domain), dadl_unlabelled_rows(domain)}, 2);
}

void dadl_add_unlabelled(dadl_context *cx, dadl_domain *domain, const dadl_domain *from)
{
    const dadl_rowset both[] = {dadl_unlabelled_rows(domain), dadl_labelled_rows(from)};
    dadl_set_unlabelled(domain, dadl_rowset_stack(cx, both, 2));
}

/* Of a list that may be NULL. */
static void *picked(dadl_context *cx, const void *list, size_t size, const size_t *rows,
                    size_t count)
{
    char *some = list ? dadl_alloc(cx, count, size) : NULL;
    for (size_t i = 0; list && i < count; i++) {
        memcpy(some + i * size, (const char *)list + rows[i] * size, size);
    }
    return some;
}

dadl_domain dadl_pick_labelled(dadl_context *cx, const dadl_domain *domain, const size_t *rows,
                               size_t count)
{
    const dadl_rowset x = dadl_rowset_pick(cx, dadl_labelled_rows(domain), rows, count);
    return (dadl_domain){x.dense,
                         picked(cx, domain->y, sizeof(size_t), rows, count),
                         domain->unlabelled,
                         picked(cx, domain->weights, sizeof(double), rows, count),
                         picked(cx, domain->values, sizeof(double), rows, count),
                         picked(cx, domain->groups, sizeof(size_t), rows, count),
                         x.sparse,
                         domain->sparse_unlabelled};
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

dadl_problem dadl_densified(dadl_context *cx, const dadl_problem *problem)
{
    dadl_problem dense = *problem;
    if (!problem->domains->sparse_x) {
        return dense;
    }
    size_t rows = 0;
    for (size_t d = 0; d <= problem->sources; d++) {
        rows += dadl_row_count(&problem->domains[d]);
    }
    enum { COPIES = 4 }; /* that preprocessing, pooling and a method's own work make */
    dadl_require_copies(
        cx, "with its zeros written out, the table", COPIES, rows, dadl_width(problem, 0),
        "use bridge or logistic, which keep rows sparse unless told to centre them");
    for (dadl_domain *d = dadl_own_domains(cx, &dense); d <= dadl_target(&dense); d++) {
        d->x = dadl_as_dense(cx, dadl_labelled_rows(d));
        d->unlabelled = dadl_as_dense(cx, dadl_unlabelled_rows(d));
        d->sparse_x = d->sparse_unlabelled = NULL;
    }
    return dense;
}

gsl_matrix *dadl_source_responses(dadl_context *cx, const dadl_problem *problem)
{
    const gsl_matrix **parts = DADL_NEW(cx, const gsl_matrix *, problem->sources);
    for (size_t d = 0; d < problem->sources; d++) {
        parts[d] = dadl_responses(cx, &problem->domains[d], 1);
    }
    return dadl_stack_all(cx, parts, problem->sources);
}
