/* Support vector machines through libsvm.  For each pair of classes, with s = +1 on the
 * first and -1 on the second,
 *
 *     minimise  |w|^2 / 2 + (cost / variance) sum_i max(0, 1 - s_i (w'x_i + b)),
 *
 * where `variance` is the mean squared distance of the rows from their mean.  The pairs then vote.
 * With a kernel, x_i is a row in its feature space and `variance` is 1.
 *
 * libsvm multiplies rows as sparse lists, which is slow for dense features.  So it is handed the
 * Gram matrix, made once by BLAS and shared by all pairs, folds and costs, and its dual solution
 * is turned back into weights.  Its own cross-validation draws on rand() and is not used.
 *
 * Chang and Lin, "LIBSVM: a library for support vector machines", ACM TIST, 2011. */
#include "solvers/svm.h"

#include "core/labels.h"
#include "core/limits.h"
#include "core/progress.h"

#include <libsvm/svm.h>
#include <math.h>
#include <pthread.h>

enum {
    FOLDS = 3,
    PLANE_COPIES =
        6, /* held at once: by a part, the mean, the model, their calibration's and a file */
    VOTE_VALUES = 1 << 22, /* of pairs for rows, held at a time: 32 MB */
};
static const double costs[] = {1, 4, 16, 64};
static const double tolerance = 1e-4; /* of the optimality conditions, in margins */
static const double cache_megabytes = 32;

/* Some labelled rows, in the form that libsvm takes. */
typedef struct {
    gsl_matrix *x; /* in order of class; centred, unless there is a kernel */
    size_t *rows;  /* where they came from */
    bool dual;     /* whether there is one */
    gsl_matrix *mean;
    size_t *y;
    size_t classes;
    double variance;
    struct svm_node *table; /* a line for each row: its number from 1, then its products */
} part;

static void say_nothing(const char *text)
{
    (void)text;
}

static void silence_libsvm(void)
{
    svm_set_print_string_function(say_nothing);
}

static size_t part_count(size_t rows)
{
    return (rows + DADL_SVM_PART_ROWS - 1) / DADL_SVM_PART_ROWS;
}

static part make_part(dadl_context *cx, const gsl_matrix *x, const size_t *y, size_t classes,
                      const size_t *order, size_t index, const dadl_svm_kernel *kernel)
{
    size_t *rows = DADL_NEW(cx, size_t, DADL_SVM_PART_ROWS);
    part p = {.y = DADL_NEW(cx, size_t, DADL_SVM_PART_ROWS),
              .classes = classes,
              .rows = rows,
              .dual = kernel != NULL};
    size_t n = 0;
    for (size_t i = index; i < x->size1; i += part_count(x->size1)) {
        p.y[n] = y[order[i]];
        rows[n++] = order[i];
    }
    p.x = dadl_pick_rows(cx, x, rows, n);
    p.mean = dadl_mean_row(cx, p.x);
    if (!kernel) {
        dadl_add_row(cx, p.x, -1, p.mean);
    }
    const gsl_matrix *gram = kernel ? kernel->among(cx, p.x, kernel->argument) : dadl_gram(cx, p.x);
    if (!dadl_is_finite(gram)) {
        dadl_fail(cx, "the rows' products overflow; bring the features to a moderate scale");
    }
    p.variance = !kernel && dadl_trace(gram) > 0 ? dadl_trace(gram) / (double)n : 1;
    p.table = DADL_NEW(cx, struct svm_node, (n + 1) * n);
    for (size_t i = 0; i < n; i++) {
        struct svm_node *line = p.table + i * (n + 1);
        line[0].value = (double)(i + 1);
        for (size_t j = 0; j < n; j++) {
            line[j + 1] = (struct svm_node){(int)j + 1, DADL_AT(gram, i, j) / p.variance};
        }
    }
    return p;
}

/* What a part's machines are: for a kernel, `dual` with one column of biases as the planes. */
typedef struct {
    gsl_matrix *planes;
    gsl_matrix *dual; /* as in dadl_kernel_svm */
} solution;

/* Fills in the machine for the classes a and b, which is that of number `pair`. */
static void separate(const part *p, const struct svm_problem *problem, double cost, size_t a,
                     size_t b, size_t pair, const solution *s)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, silence_libsvm);
    const struct svm_parameter parameter = {.svm_type = C_SVC,
                                            .kernel_type = PRECOMPUTED,
                                            .cache_size = cache_megabytes,
                                            .eps = tolerance,
                                            .C = cost,
                                            .shrinking = 1};
    struct svm_model *dual = svm_train(problem, &parameter);
    const size_t width = s->planes->size2 - 1;
    double *plane = dadl_row(s->planes, pair);
    const double sign = dual->label[0]; /* of the side that libsvm counts as positive */
    plane[width] = dual->nr_class == 2 ? -sign * dual->rho[0] : sign;
    for (int v = 0; v < dual->l; v++) {
        const size_t i = (size_t)dual->SV[v][0].value - 1;
        const double *row = dadl_row(p->x, i);
        const double weight = sign * dual->sv_coef[0][v] / p->variance;
        if (s->dual) {
            DADL_AT(s->dual, i, p->y[i] == a ? b : a) = weight;
        }
        for (size_t j = 0; j < width; j++) {
            plane[j] += weight * row[j];
        }
    }
    svm_free_and_destroy_model(&dual);
}

static size_t pair_count(size_t classes)
{
    return classes * (classes - 1) / 2;
}

static gsl_matrix *new_planes(dadl_context *cx, size_t classes, size_t width)
{
    dadl_require_copies(cx, "a table of planes, one for each pair of classes,", PLANE_COPIES,
                        pair_count(classes), width + 1,
                        "use logistic regression, which has one for each class");
    return dadl_zeros(cx, pair_count(classes), width + 1);
}

static void enlist(const part *p, size_t first, size_t end, size_t left_out, double side,
                   struct svm_problem *problem)
{
    for (size_t i = first; i < end; i++) {
        if (i % FOLDS != left_out) {
            problem->x[problem->l] = p->table + i * (p->x->size1 + 1);
            problem->y[problem->l++] = side;
        }
    }
}

/* Planes for centred rows, from all of the part but one fold; FOLDS leaves out nothing. */
static solution solve(dadl_context *cx, const part *p, double cost, size_t left_out)
{
    const size_t n = p->x->size1;
    const solution s = {new_planes(cx, p->classes, p->dual ? 0 : p->x->size2),
                        p->dual ? dadl_zeros(cx, n, p->classes) : NULL};
    struct svm_problem problem = {0, DADL_NEW(cx, double, n), DADL_NEW(cx, struct svm_node *, n)};
    const size_t *counts = dadl_class_counts(cx, p->y, n, p->classes);
    size_t *start = DADL_NEW(cx, size_t, p->classes + 1);
    for (size_t c = 0; c < p->classes; c++) {
        start[c + 1] = start[c] + counts[c];
    }
    size_t pair = 0;
    for (size_t a = 0; a < p->classes; a++) {
        dadl_advance_within(cx, pair, pair_count(p->classes));
        for (size_t b = a + 1; b < p->classes; b++, pair++) {
            problem.l = 0;
            enlist(p, start[a], start[a + 1], left_out, 1, &problem);
            enlist(p, start[b], start[b + 1], left_out, -1, &problem);
            if (problem.l > 0) {
                separate(p, &problem, cost, a, b, pair, &s);
            }
        }
    }
    return s;
}

gsl_matrix *dadl_svm(dadl_context *cx, gsl_rng *rng, const gsl_matrix *x, const size_t *y,
                     size_t classes, double cost)
{
    const size_t width = x->size2;
    const size_t parts = part_count(x->size1);
    gsl_matrix *planes = new_planes(cx, classes, width);
    const dadl_mark outer = dadl_enter(cx);
    const size_t *order = dadl_stratified_order(cx, rng, y, x->size1);
    for (size_t index = 0; index < parts; index++) {
        const dadl_mark mark = dadl_enter(cx);
        dadl_advance(cx, "training support vector machines", index, parts);
        const part p = make_part(cx, x, y, classes, order, index, NULL);
        gsl_matrix *found = solve(cx, &p, cost, FOLDS).planes;
        for (size_t k = 0; k < found->size1; k++) {
            DADL_AT(found, k, width) -= dadl_dot(dadl_row(found, k), p.mean->data, width);
        }
        dadl_add(cx, planes, 1 / (double)parts, found);
        dadl_leave(cx, mark);
    }
    dadl_leave(cx, outer);
    return planes;
}

static size_t held_out_hits(dadl_context *cx, const part *p, size_t k)
{
    const double cost = costs[k];
    size_t hits = 0;
    for (size_t fold = 0; fold < FOLDS; fold++) {
        dadl_advance(cx, "choosing the cost", k * FOLDS + fold, DADL_COUNT(costs) * FOLDS);
        const dadl_mark mark = dadl_enter(cx);
        const size_t *guess =
            dadl_best(cx, dadl_svm_vote(cx, solve(cx, p, cost, fold).planes, p->classes, p->x));
        for (size_t i = fold; i < p->x->size1; i += FOLDS) {
            hits += guess[i] == p->y[i];
        }
        dadl_leave(cx, mark);
    }
    return hits;
}

double dadl_svm_choose_cost(dadl_context *cx, gsl_rng *rng, const gsl_matrix *x, const size_t *y,
                            size_t classes)
{
    const dadl_mark mark = dadl_enter(cx);
    const part p =
        make_part(cx, x, y, classes, dadl_stratified_order(cx, rng, y, x->size1), 0, NULL);
    double best = costs[0];
    size_t most = 0;
    for (size_t k = 0; k < DADL_COUNT(costs); k++) {
        const size_t hits = held_out_hits(cx, &p, k);
        if (hits < most) {
            break; /* past the peak, and higher costs are slower */
        }
        best = hits > most ? costs[k] : best;
        most = hits;
    }
    dadl_leave(cx, mark);
    return best;
}

/* Adds one row's votes, given its value under each pair's machine. */
static void vote(const double *values, size_t classes, double *votes)
{
    const double share = 0.5 / (double)classes; /* so that margins never outweigh a vote */
    for (size_t a = 0; a < classes; a++) {
        for (size_t b = a + 1; b < classes; b++) {
            const double value = *values++;
            const double margin = share * value / (1 + fabs(value));
            votes[value >= 0 ? a : b] += 1;
            votes[a] += margin;
            votes[b] -= margin;
        }
    }
}

gsl_matrix *dadl_svm_vote(dadl_context *cx, const gsl_matrix *planes, size_t classes,
                          const gsl_matrix *x)
{
    dadl_require_shape(cx, planes, pair_count(classes), x->size2 + 1);
    gsl_matrix *votes = dadl_zeros(cx, x->size1, classes);
    const size_t block = DADL_MAX(VOTE_VALUES / DADL_MAX(planes->size1, 1), 1);
    for (size_t first = 0; first < x->size1; first += block) {
        const dadl_mark mark = dadl_enter(cx);
        const gsl_matrix *rows = dadl_rows(cx, x, first, DADL_MIN(block, x->size1 - first));
        gsl_matrix *values = dadl_mul_nt(cx, rows, dadl_columns(cx, planes, 0, x->size2));
        for (size_t i = 0; i < rows->size1; i++) {
            for (size_t pair = 0; pair < planes->size1; pair++) {
                DADL_AT(values, i, pair) += DADL_AT(planes, pair, x->size2);
            }
            vote(dadl_row(values, i), classes, dadl_row(votes, first + i));
        }
        dadl_leave(cx, mark);
    }
    return votes;
}

dadl_kernel_svm dadl_svm_with_kernel(dadl_context *cx, gsl_rng *rng, const gsl_matrix *x,
                                     const size_t *y, size_t classes, double cost,
                                     dadl_svm_kernel kernel)
{
    const size_t parts = part_count(x->size1);
    dadl_require_room(cx, "a table of the SVM's coefficients", x->size1, classes,
                      "use fewer rows or classes, or another method");
    gsl_matrix *biases = new_planes(cx, classes, 0);
    gsl_matrix *dual = dadl_zeros(cx, x->size1, classes);
    size_t *support = DADL_NEW(cx, size_t, x->size1);
    size_t *labels = DADL_NEW(cx, size_t, x->size1);
    size_t count = 0;
    const size_t *order = dadl_stratified_order(cx, rng, y, x->size1);
    for (size_t index = 0; index < parts; index++) {
        const dadl_mark mark = dadl_enter(cx);
        dadl_advance(cx, "training support vector machines", index, parts);
        const part p = make_part(cx, x, y, classes, order, index, &kernel);
        const solution s = solve(cx, &p, cost, FOLDS);
        dadl_add(cx, biases, 1 / (double)parts, s.planes);
        for (size_t i = 0; i < p.x->size1; i++) {
            const gsl_matrix *row = dadl_rows(cx, s.dual, i, 1);
            if (dadl_norm2(row) > 0) {
                dadl_add(cx, dadl_rows(cx, dual, count, 1), 1 / (double)parts, row);
                labels[count] = p.y[i];
                support[count++] = p.rows[i];
            }
        }
        dadl_leave(cx, mark);
    }
    return (dadl_kernel_svm){dadl_pick_rows(cx, x, support, count), labels,
                             dadl_rows(cx, dual, 0, count), biases};
}

gsl_matrix *dadl_kernel_svm_vote(dadl_context *cx, const dadl_kernel_svm *svm, const gsl_matrix *k)
{
    const size_t classes = svm->dual->size2;
    dadl_require_shape(cx, svm->dual, k->size2, classes);
    dadl_require_shape(cx, svm->biases, pair_count(classes), 1);
    gsl_matrix *votes = dadl_zeros(cx, k->size1, classes);
    gsl_matrix *sums = dadl_zeros(cx, classes, classes); /* over a class, against another */
    double *values = DADL_NEW(cx, double, pair_count(classes));
    for (size_t i = 0; i < k->size1; i++) {
        gsl_matrix_set_zero(sums);
        for (size_t v = 0; v < k->size2; v++) {
            double *sum = dadl_row(sums, svm->labels[v]);
            const double *dual = dadl_row(svm->dual, v);
            const double value = DADL_AT(k, i, v);
            for (size_t c = 0; c < classes; c++) {
                sum[c] += value * dual[c];
            }
        }
        for (size_t a = 0, pair = 0; a < classes; a++) {
            for (size_t b = a + 1; b < classes; b++, pair++) {
                values[pair] =
                    DADL_AT(sums, a, b) + DADL_AT(sums, b, a) + DADL_AT(svm->biases, pair, 0);
            }
        }
        vote(values, classes, dadl_row(votes, i));
    }
    return votes;
}
