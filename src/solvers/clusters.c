/* k-means under a floor on the clusters' sizes:
 *
 *     minimise  sum_i |x_i - mean of i's cluster|^2
 *
 * Each class starts as one cluster.  The cluster of most scatter is cut across its principal axis,
 * at the best place that leaves both parts large enough, until there are enough.  Then a few of
 * Lloyd's passes move each row to its nearest mean, unless that would leave a cluster too small.
 *
 * Boley, "Principal direction divisive partitioning", Data Mining and Knowledge Discovery, 1998. */
#include "solvers/clusters.h"

#include "core/labels.h"

enum {
    POWER_STEPS = 3,  /* toward a principal axis, which need not be exact */
    LLOYD_PASSES = 3, /* which mend most cuts that went through a true cluster */
    BLOCK = 1024,
};

typedef struct {
    size_t *rows, size, label;
    double scatter;
} cluster;

static cluster cluster_of(dadl_context *cx, const gsl_matrix *x, size_t *rows, size_t size,
                          size_t label)
{
    const dadl_mark mark = dadl_enter(cx);
    const double scatter = dadl_norm2(dadl_centred(cx, dadl_pick_rows(cx, x, rows, size)));
    dadl_leave(cx, mark);
    return (cluster){rows, size, label, (double)(float)scatter}; /* so that equal ones tie */
}

/* Sorts a cluster's rows along its axis, and returns how many come before the cut. */
static size_t cut(dadl_context *cx, gsl_rng *rng, const gsl_matrix *x, cluster c, size_t least)
{
    const dadl_mark mark = dadl_enter(cx);
    const gsl_matrix *centred = dadl_centred(cx, dadl_pick_rows(cx, x, c.rows, c.size));
    gsl_matrix *along = dadl_gaussian(cx, rng, 1, c.size);
    for (size_t step = 0; step < POWER_STEPS; step++) {
        along = dadl_mul_nt(cx, dadl_mul(cx, along, centred), centred);
        dadl_unit_rows(along);
    }
    for (size_t i = 0; i < c.size; i++) {
        along->data[i] = (double)(float)along->data[i];
    }
    size_t *order = dadl_argsort(cx, along->data, c.size);
    size_t best = least;
    double most = 0;
    double sum = 0;
    for (size_t i = 1; i <= c.size; i++) {
        sum += along->data[order[i - 1]];
        order[i - 1] = c.rows[order[i - 1]];
        if (i >= least && i + least <= c.size && sum * sum > most * (double)(i * (c.size - i))) {
            most = sum * sum / (double)(i * (c.size - i));
            best = i;
        }
    }
    for (size_t i = 0; i < c.size; i++) {
        c.rows[i] = order[i];
    }
    dadl_leave(cx, mark);
    return best;
}

static void lloyd_pass(dadl_context *cx, const gsl_matrix *x, cluster *all, size_t count,
                       size_t least, size_t *of_row)
{
    const dadl_mark mark = dadl_enter(cx);
    const gsl_matrix *means = dadl_rows(cx, dadl_class_means(cx, x, of_row, count + 1), 0, count);
    for (size_t first = 0; first < x->size1; first += BLOCK) {
        const dadl_mark each = dadl_enter(cx);
        const gsl_matrix *distances =
            dadl_distances2(cx, dadl_rows(cx, x, first, DADL_MIN(BLOCK, x->size1 - first)), means);
        for (size_t i = 0; i < distances->size1; i++) {
            const double *d = dadl_row(distances, i);
            const size_t from = of_row[first + i];
            size_t to = from;
            for (size_t k = 0; from < count && all[from].size > least && k < count; k++) {
                to = all[k].label == all[from].label && d[k] < d[to] - 1e-9 ? k : to;
            }
            all[from].size--;
            all[to].size++;
            of_row[first + i] = to;
        }
        dadl_leave(cx, each);
    }
    dadl_leave(cx, mark);
}

dadl_clusters dadl_find_clusters(dadl_context *cx, gsl_rng *rng, const gsl_matrix *x,
                                 const size_t *y, size_t classes, size_t most, size_t least)
{
    y = y ? y : DADL_NEW(cx, size_t, x->size1);
    size_t *rows = dadl_stratified_order(cx, rng, y, x->size1);
    const size_t *sizes = dadl_class_counts(cx, y, x->size1, classes);
    cluster *all = DADL_NEW(cx, cluster, DADL_MAX(DADL_MIN(most, x->size1), classes) + 1);
    size_t count = 0;
    for (size_t first = 0; first < x->size1; first += sizes[y[rows[first]]]) {
        const size_t label = y[rows[first]];
        if (sizes[label] >= least) {
            all[count++] = cluster_of(cx, x, rows + first, sizes[label], label);
        }
    }
    const size_t uncut = count;
    while (count < most) {
        cluster *widest = NULL;
        for (cluster *c = all; c < all + count; c++) {
            widest = c->size >= 2 * least && c->scatter > (widest ? widest->scatter : 1e-18)
                         ? c
                         : widest;
        }
        if (!widest) {
            break;
        }
        const size_t before = cut(cx, rng, x, *widest, least);
        all[count++] =
            cluster_of(cx, x, widest->rows + before, widest->size - before, widest->label);
        *widest = cluster_of(cx, x, widest->rows, before, widest->label);
    }
    size_t *of_row = DADL_NEW(cx, size_t, x->size1);
    size_t *labels = DADL_NEW(cx, size_t, count);
    for (size_t i = 0; i < x->size1; i++) {
        of_row[i] = count;
    }
    for (size_t k = 0; k < count; k++) {
        labels[k] = all[k].label;
        for (size_t i = 0; i < all[k].size; i++) {
            of_row[all[k].rows[i]] = k;
        }
    }
    for (size_t pass = 0; pass < LLOYD_PASSES && count > uncut && least > 1; pass++) {
        lloyd_pass(cx, x, all, count, least, of_row);
    }
    return (dadl_clusters){
        count, dadl_rows(cx, dadl_class_means(cx, x, of_row, count + 1), 0, count), labels, of_row};
}
