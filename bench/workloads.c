#include "workloads.h"

#include "core/random.h"
#include "core/text.h"
#include "features/picture.h"
#include "io/table.h"

#include <gsl/gsl_randist.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Each class is some Gaussian clusters of unit noise, the same in both domains. */
typedef struct {
    size_t source, target, labels; /* rows; `labels` more of the target are labelled */
    size_t features, classes, clusters;
    double spread; /* of the centres */
    size_t later;
} mixture;

static dadl_domain draw_rows(dadl_context *cx, uint64_t seed, const gsl_matrix *centres,
                             size_t classes, size_t rows)
{
    gsl_rng *rng = dadl_rng(cx, seed);
    gsl_matrix *x = dadl_zeros(cx, rows, centres->size2);
    size_t *y = DADL_NEW(cx, size_t, rows);
    for (size_t i = 0; i < rows; i++) {
        y[i] = i % classes;
        const size_t centre = y[i] + classes * gsl_rng_uniform_int(rng, centres->size1 / classes);
        for (size_t j = 0; j < x->size2; j++) {
            DADL_AT(x, i, j) = DADL_AT(centres, centre, j) + gsl_ran_gaussian_ziggurat(rng, 1);
        }
    }
    return (dadl_domain){x, y, dadl_rows(cx, x, 0, 0)};
}

static workload gaussians(dadl_context *cx, mixture m)
{
    gsl_matrix *centres = dadl_gaussian(cx, dadl_rng(cx, 1), m.classes * m.clusters, m.features);
    dadl_scale(centres, m.spread);
    const dadl_domain test = draw_rows(cx, 2, centres, m.classes, m.target);
    dadl_domain target = draw_rows(cx, 3, centres, m.classes, m.labels);
    target.unlabelled = test.x;
    return (workload){{draw_rows(cx, 4, centres, m.classes, m.source), target},
                      m.classes,
                      test.y,
                      dadl_format(cx, "%zu features; %zu classes", m.features, m.classes),
                      draw_rows(cx, 5, centres, m.classes, m.later)};
}

static mixture clusters(size_t rows)
{
    return (mixture){rows, 500, 0, 30, 10, 8, 1.1, 9500};
}

static int ascending(const void *left, const void *right)
{
    const uint32_t a = *(const uint32_t *)left;
    const uint32_t b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

/* Word counts.  Words follow Zipf's law: most in the order of their domain, and some in an order of
 * their class's own, which is the same in both domains.  The domains' orders differ for a tenth of
 * the words. */
static workload words(dadl_context *cx, size_t rows)
{
    enum { VOCABULARY = 50000, CLASSES = 10, LENGTH = 115, TESTS = 2000, TOPIC_WORDS = 2000 };
    const double topical = 0.05;
    gsl_rng *rng = dadl_rng(cx, 1);
    const size_t *topics = dadl_permutation(cx, rng, VOCABULARY);
    const size_t total = TESTS + rows;
    dadl_sparse *all = dadl_sparse_new(cx, total, VOCABULARY, total * LENGTH);

    size_t *y = DADL_NEW(cx, size_t, total);
    for (size_t i = 0, k = 0; i < total; all->starts[++i] = k) {

        y[i] = i % CLASSES;
        uint32_t drawn[LENGTH];
        for (size_t w = 0; w < LENGTH; w++) {
            const bool of_class = gsl_rng_uniform(rng) < topical;
            const size_t rank =
                (size_t)pow(of_class ? TOPIC_WORDS : VOCABULARY, gsl_rng_uniform(rng));
            const bool moved = i < TESTS && rank % 10 == 0;
            drawn[w] = (uint32_t)(of_class ? topics[y[i] * TOPIC_WORDS + rank]
                                  : moved  ? topics[VOCABULARY - rank]
                                           : rank);
        }
        qsort(drawn, LENGTH, sizeof *drawn, ascending);
        for (size_t w = 0; w < LENGTH; w++) {
            k += w == 0 || drawn[w] != drawn[w - 1];
            all->indices[k - 1] = drawn[w];
            all->values[k - 1] += 1;
        }
    }
    const gsl_matrix *none = dadl_zeros(cx, 0, 0);
    const dadl_sparse *empty = dadl_sparse_rows(cx, all, 0, 0);
    return (workload){{{dadl_zeros(cx, rows, 0), y + TESTS, none,
                        .sparse_x = dadl_sparse_rows(cx, all, TESTS, rows), empty},
                       {none, NULL, dadl_zeros(cx, TESTS, 0), .sparse_x = empty,
                        dadl_sparse_rows(cx, all, 0, TESTS)}},
                      CLASSES,
                      y,
                      dadl_format(cx, "%d features; %zu words a row; %d classes", VOCABULARY,
                                  all->starts[total] / DADL_MAX(total, 1), CLASSES)};
}

enum { WIDTH = 28 };

static dadl_domain read_images(dadl_context *cx, const char *set, size_t count)
{
    enum { BLOCK = 1000 };
    const char *folder = "/usr/share/datasets/fashion-mnist";
    const dadl_read_options options = {
        .label_file = dadl_format(cx, "%s/%s-labels-idx1-ubyte.gz", folder, set)};
    const char *path = dadl_format(cx, "%s/%s-images-idx3-ubyte.gz", folder, set);
    dadl_reader *reader = dadl_open_table(cx, path, &options);
    gsl_matrix *x = dadl_zeros(cx, count, (size_t)WIDTH * WIDTH);
    size_t *y = DADL_NEW(cx, size_t, count);
    const dadl_mark mark = dadl_enter(cx);
    for (size_t done = 0; done < count; dadl_leave(cx, mark)) {
        dadl_table block;
        if (!dadl_read_block(cx, reader, DADL_MIN(count - done, BLOCK), &block)) {
            dadl_fail(cx, "%s has fewer than %zu images", path, count);
        }
        dadl_assign(cx, dadl_rows(cx, x, done, block.x->size1), block.x);
        for (size_t i = 0; i < block.x->size1; i++) {
            y[done++] = strtoul(block.labels[i], NULL, 10);
        }
    }
    return (dadl_domain){x, y, dadl_zeros(cx, 0, x->size2)};
}

/* The first training images of Fashion-MNIST, and a sixth as many test images, degraded as in the
 * demo, of which the first 100 are labelled. */
static workload fashion(dadl_context *cx, size_t rows)
{
    enum { LABELS = 100, FEWEST = 1200 };
    if (rows < FEWEST) {
        dadl_fail(cx, "fashion needs at least %d rows", FEWEST);
    }
    const dadl_domain target = read_images(cx, "t10k", rows / 6);
    gsl_matrix *poor = dadl_rows(cx, target.x, 0, target.x->size1);
    dadl_shrink(cx, poor, WIDTH, 2);
    dadl_blur(cx, poor, WIDTH, 1.2);
    dadl_add_noise(dadl_rng(cx, 1), poor, 0.15);
    return (workload){{read_images(cx, "train", rows),
                       {dadl_rows(cx, poor, 0, LABELS), target.y,
                        dadl_rows(cx, poor, LABELS, poor->size1 - LABELS)}},
                      10,
                      target.y + LABELS,
                      "784 features; 10 classes"};
}

/* The rows of `clusters`, whose response is the number of their class. */
static workload numbers(dadl_context *cx, size_t rows)
{
    workload w = gaussians(cx, clusters(rows));
    for (dadl_domain *d = w.domains; d < w.domains + 2; d++) {
        double *values = DADL_NEW(cx, double, d->x->size1);
        for (size_t i = 0; i < d->x->size1; i++) {
            values[i] = (double)d->y[i];
        }
        d->values = values;
        d->y = DADL_NEW(cx, size_t, d->x->size1);
    }
    w.classes = 1;
    w.shape = "the same rows; the class as a response; R² for accuracy";
    return w;
}

workload make_workload(dadl_context *cx, const char *name, size_t size)
{
    if (strcmp(name, "numbers") == 0) {
        return numbers(cx, size);
    }
    const char *const names[] = {"clusters", "crowd",   "classes", "narrow",
                                 "labelled", "hundred", "words",   "fashion"};
    const mixture mixtures[] = {
        clusters(size),
        {20000, size, 0, 30, 10, 8, 1.1},
        {size, 2000, 0, 100, DADL_MAX(size / 10, 2), 1, 0.42},
        {size, size, 0, 4, 3, 1, 2},
        {size, 500, 100, 100, 10, 1, 0.3},
        {size, 1000, 0, 100, 100, 1, 0.6},
    };
    const size_t k = dadl_lookup(cx, "workload", name, names, DADL_COUNT(names));
    if (k < DADL_COUNT(mixtures)) {
        return gaussians(cx, mixtures[k]);
    }
    return (k == DADL_COUNT(mixtures) ? words : fashion)(cx, size);
}
