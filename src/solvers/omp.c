/* Batch orthogonal matching pursuit.
 *
 * Problem: minimise |x - a D|^2 over codes a with at most T atoms, greedily, for many signals x.
 *
 *   G   gram    K x K   products of the atoms
 *   c           K       products of the atoms with x
 *   S   chosen  k <= T  the atoms taken so far
 *   a   weight  k       their least-squares coefficients
 *   r           K       c - a G_S, the products of the atoms with what is left of x
 *   L   factor  k x k   unit lower triangular, with L P L' = G_SS for a diagonal P of pivots
 *
 * Steps: (1) compute each atom's |r| over its length in single precision, with a bound on the
 * error; (2) the atoms within twice that bound of the largest are contenders, usually just one:
 * compute theirs in double precision and take the largest; (3) add a row to L, and update a.  So
 * the atoms and their weights are those of double precision, while most of the arithmetic is not.
 *
 * Step (3) is a short chain of dependent operations, which would leave the processor waiting.  So
 * eight signals go through the steps together, one in each lane of a vector.
 *
 * Rubinstein, Zibulevsky and Elad, "Efficient implementation of the K-SVD algorithm using batch
 * orthogonal matching pursuit", Technion CS-2008-08.  Added here: the two precisions. */
#include "solvers/omp.h"

#include "core/parallel.h"
#include "solvers/screen.h"
#include "solvers/vector.h"

#include <float.h>

/* A correlation below this share of the signal's first is rounding. */
static const double EXHAUSTED = 1e-10;

typedef float rough_lanes __attribute__((vector_size(DADL_LANES * sizeof(float)), aligned(32)));

/* Half the lanes.  A sum of all eight is wider than AVX2's registers, and GCC would then carry it
 * through memory at every step of a loop. */
enum { HALF = DADL_LANES / 2 };
typedef double half __attribute__((vector_size(HALF * sizeof(double)), may_alias));

/* y -= a b. */
DADL_INLINE void subtract_product(half *y, const dadl_lanes *a, const dadl_lanes *b)
{
    y[0] -= ((const half *)a)[0] * ((const half *)b)[0];
    y[1] -= ((const half *)a)[1] * ((const half *)b)[1];
}

DADL_INLINE void copy_halves(void *to, const void *from)
{
    ((half *)to)[0] = ((const half *)from)[0];
    ((half *)to)[1] = ((const half *)from)[1];
}

/* What one signal has to itself. */
typedef struct {
    const dadl_correlations *c;
    bool going;
    size_t count, *chosen;
    double negligible;
    double shrink;               /* takes the signal into single precision */
    const float **rough_rows;    /* of G_S */
    float *rough_c, *rough_size; /* c and |r|, over the atoms' lengths */
    float least;                 /* size of a contender */
} lane;

typedef struct {
    const dadl_screen *screen;
    size_t sparsity;
    lane lanes[DADL_LANES];
    dadl_lanes *factor; /* row i starts at i (i - 1) / 2 */
    dadl_lanes *inverse_pivot, *weight, *work;
    dadl_lanes *roughen; /* what takes each weight into single precision */
    rough_lanes *rough_weight;
    rough_lanes terms; /* bounds the sum of the magnitudes that make up an entry of r */
    wchar_t *contends;
    size_t *contenders;
    double *sizes; /* of the contenders */
    double *own_weight;
    const double **rows;
} pursuit;

DADL_INLINE void roughen_weights(pursuit *p, size_t k)
{
    rough_lanes terms = {0};
    for (size_t i = 0; i < k; i++) {
        const rough_lanes w = __builtin_convertvector(p->weight[i] * p->roughen[i], rough_lanes);
        p->rough_weight[i] = w;
        terms += w * w;
    }
    for (size_t l = 0; l < DADL_LANES; l++) {
        p->terms[l] = 1 + sqrtf((float)k * terms[l]);
    }
}

/* Step (1). */
DADL_INLINE void find_rough_sizes(pursuit *p, size_t l)
{
    enum { FLOATS = 2 * DADL_LANES };
    lane *s = &p->lanes[l];
    const size_t k = s->count;
    const float *c = s->rough_c;
    float *size = s->rough_size;
    for (size_t first = 0; first < p->screen->stride; first += DADL_ROUGH_RUN) {
        float fit[DADL_ROUGH_RUN / FLOATS][FLOATS] = {0}; /* stays in registers */
        for (size_t i = 0; i < k; i++) {
            for (size_t v = 0; v < DADL_COUNT(fit); v++) {
#pragma omp simd
                for (size_t j = 0; j < FLOATS; j++) {
                    fit[v][j] += p->rough_weight[i][l] * s->rough_rows[i][first + v * FLOATS + j];
                }
            }
        }
        for (size_t v = 0; v < DADL_COUNT(fit); v++) {
#pragma omp simd
            for (size_t j = 0; j < FLOATS; j++) {
                const size_t atom = first + v * FLOATS + j;
                size[atom] = fabsf(c[atom] - fit[v][j]);
            }
        }
    }
    const double error = s->c->error * s->shrink + (double)(k + 3) * FLT_EPSILON * p->terms[l];
    s->least = (float)(dadl_rough_peak(size, p->screen->stride) - 2 * error);
}

DADL_INLINE size_t list_contenders(const pursuit *p, const lane *s)
{
    const size_t stride = p->screen->stride / DADL_ROUGH_RUN * DADL_ROUGH_RUN;
    const float least = s->least;
    const float *restrict size = s->rough_size;
    wchar_t *restrict contends = p->contends;
    for (size_t j = 0; j < stride; j++) {
        contends[j] = !(size[j] < least);
    }
    return dadl_list_flags(contends, p->screen->gram->size1, p->contenders);
}

/* The contender, if there is just one; or else a number past the last atom. */
DADL_INLINE size_t sole_contender(const pursuit *p, const lane *s)
{
    const uint32_t stride = (uint32_t)(p->screen->stride / DADL_ROUGH_RUN * DADL_ROUGH_RUN);
    const float least = s->least;
    const float *size = s->rough_size;
    uint32_t count = 0;
    uint32_t sum = 0; /* of their positions */
    for (uint32_t j = 0; j < stride; j++) {
        const uint32_t mask = (uint32_t)(size[j] < least) - 1;
        count -= mask;
        sum += j & mask;
    }
    return count == 1 ? sum : stride;
}

/* |r| over the length, for each contender.  When the residual is down to the rounding of floats,
 * most atoms contend, and whole rows of G are then quicker than their entries. */
DADL_INLINE void find_exact_sizes(const pursuit *p, size_t l, size_t count)
{
    const lane *s = &p->lanes[l];
    const gsl_matrix *gram = p->screen->gram;
    double *r = p->sizes;
    for (size_t i = 0; i < s->count; i++) {
        p->own_weight[i] = p->weight[i][l];
        p->rows[i] = dadl_row(gram, s->chosen[i]);
    }
    const bool whole = count * DADL_LANES > gram->size1;
    if (whole) {
        memcpy(r, s->c->values, gram->size1 * sizeof(double));
        dadl_subtract_rows(r, p->own_weight, p->rows, s->count, 0, gram->size1);
    }
    for (size_t j = 0; j < count; j++) { /* in place, as the contenders ascend */
        const size_t atom = p->contenders[j];
        double value = whole ? r[atom] : s->c->values[atom];
        for (size_t i = 0; !whole && i < s->count; i++) {
            value -= p->own_weight[i] * DADL_AT(gram, atom, s->chosen[i]);
        }
        p->sizes[j] = fabs(value) * p->screen->scales[atom];
    }
}

/* Step (2). */
DADL_INLINE size_t choose_atom(const pursuit *p, size_t l)
{
    const size_t sole = sole_contender(p, &p->lanes[l]);
    if (sole < p->screen->gram->size1) {
        return sole;
    }
    const size_t count = list_contenders(p, &p->lanes[l]);
    const size_t *contenders = p->contenders;
    for (size_t i = 0; i < count; i++) {
        dadl_make_exact(p->screen, p->lanes[l].c, contenders[i]);
    }
    if (count < 2) {
        return contenders[0];
    }
    find_exact_sizes(p, l, count);
    double peak = 0;
    for (size_t i = 0; i < count; i++) {
        peak = DADL_MAX(p->sizes[i], peak);
    }
    size_t best = 0;
    while (p->sizes[best] < (1 - DADL_TIE) * peak) {
        best++;
    }
    return contenders[best];
}

/* Step (3), for the atoms in position k.  A lane stops if its atom would not reduce the residual or
 * depends on those chosen.  It then gains rows of zeros, which leave its weights alone. */
DADL_INLINE void take_atoms(pursuit *p, size_t k)
{
    dadl_lanes *w = p->work;
    dadl_lanes r = {0};
    for (size_t l = 0; l < DADL_LANES; l++) {
        const lane *s = &p->lanes[l];
        const double *g = dadl_row(p->screen->gram, s->chosen[k]);
        r[l] = s->going ? s->c->values[s->chosen[k]] : 0;
        for (size_t i = 0; i <= k; i++) {
            w[i][l] = g[s->chosen[i]];
        }
    }
    dadl_lanes *row = p->factor + k * (k - 1) / 2;
    dadl_lanes pivot = w[k];
    for (size_t i = 0; i < k; i++) {
        subtract_product((half *)&r, p->weight + i, w + i);
        const dadl_lanes *above = p->factor + i * (i - 1) / 2;
        half sum[2];
        copy_halves(sum, w + i);
        for (size_t j = 0; j < i; j++) {
            subtract_product(sum, above + j, w + j);
        }
        copy_halves(w + i, sum);
        for (size_t h = 0; h < 2; h++) {
            ((half *)(row + i))[h] = sum[h] * ((const half *)(p->inverse_pivot + i))[h];
        }
        subtract_product((half *)&pivot, w + i, row + i);
    }
    for (size_t l = 0; l < DADL_LANES; l++) {
        lane *s = &p->lanes[l];
        const double size = fabs(r[l]) * p->screen->scales[s->chosen[k]];
        s->negligible = k == 0 ? EXHAUSTED * size : s->negligible;
        s->going = s->going && size > s->negligible && pivot[l] > DADL_DEPENDENT * w[k][l];
        s->count += s->going;
        s->rough_rows[k] = p->screen->rough_gram + s->chosen[k] * p->screen->stride;
        p->roughen[k][l] = p->screen->lengths[s->chosen[k]] * s->shrink;
        if (!s->going) {
            pivot[l] = 1;
            r[l] = 0;
            for (size_t i = 0; i < k; i++) {
                row[i][l] = 0;
            }
        }
    }
    p->inverse_pivot[k] = 1 / pivot;
    p->weight[k] = r / pivot;
    for (size_t i = k; i-- > 0;) { /* w = the coefficients of the atom's part within the others */
        half sum[2];
        copy_halves(sum, row + i);
        for (size_t j = k - 1; j > i; j--) {
            subtract_product(sum, p->factor + j * (j - 1) / 2 + i, w + j);
        }
        copy_halves(w + i, sum);
        subtract_product((half *)(p->weight + i), p->weight + k, w + i);
    }
}

/* Codes as many signals as there are lanes, or fewer, into rows of zeros. */
DADL_VECTORISED
static void pursue(pursuit *p, const dadl_correlations *c, const gsl_matrix *codes)
{
    for (size_t l = 0; l < DADL_LANES; l++) {
        lane *s = &p->lanes[l];
        s->count = 0;
        s->going = l < codes->size1;
        if (s->going) {
            s->c = c + l;
            s->shrink = 1 / dadl_roughen(p->screen, s->c, s->rough_c);
        }
    }
    bool going = true;
    for (size_t k = 0; going && k < p->sparsity; k++) {
        roughen_weights(p, k);
        for (size_t l = 0; l < DADL_LANES; l++) {
            if (p->lanes[l].going) {
                find_rough_sizes(p, l);
            }
        }
        going = false;
        for (size_t l = 0; l < DADL_LANES; l++) {
            if (p->lanes[l].going) {
                p->lanes[l].chosen[k] = choose_atom(p, l);
                going = true;
            }
        }
        for (size_t l = 0; l < DADL_LANES; l++) {
            if (p->lanes[l].going) {
                dadl_make_exact(p->screen, p->lanes[l].c, p->lanes[l].chosen[k]);
            }
        }
        take_atoms(p, k);
    }
    for (size_t l = 0; l < codes->size1; l++) {
        for (size_t i = 0; i < p->lanes[l].count; i++) {
            DADL_AT(codes, l, p->lanes[l].chosen[i]) = p->weight[i][l];
        }
    }
}

typedef struct {
    dadl_screen screen;
    size_t sparsity;
    const gsl_matrix *signals;
    gsl_matrix *codes;
} batch;

static void code_block(dadl_context *cx, size_t first, size_t count, void *argument)
{
    const batch *b = argument;
    const size_t n = b->screen.stride;
    const size_t most = b->sparsity;
    pursuit p = {.screen = &b->screen,
                 .sparsity = most,
                 .factor = DADL_NEW(cx, dadl_lanes, most * (most - 1) / 2),
                 .inverse_pivot = DADL_NEW(cx, dadl_lanes, most),
                 .weight = DADL_NEW(cx, dadl_lanes, most),
                 .work = DADL_NEW(cx, dadl_lanes, most),
                 .roughen = DADL_NEW(cx, dadl_lanes, most),
                 .rough_weight = DADL_NEW(cx, rough_lanes, most),
                 .contends = DADL_NEW(cx, wchar_t, n),
                 .contenders = DADL_NEW(cx, size_t, n),
                 .sizes = DADL_NEW(cx, double, n),
                 .own_weight = DADL_NEW(cx, double, most),
                 .rows = DADL_NEW(cx, const double *, most)};
    for (size_t l = 0; l < DADL_LANES; l++) {
        p.lanes[l] = (lane){.rough_rows = DADL_NEW(cx, const float *, most),
                            .chosen = DADL_NEW(cx, size_t, most),
                            .rough_c = DADL_NEW(cx, float, n),
                            .rough_size = DADL_NEW(cx, float, n)};
    }
    const dadl_correlations *c =
        dadl_correlate(cx, &b->screen, dadl_rows(cx, b->signals, first, count));
    for (size_t i = 0; i < count; i += DADL_LANES) {
        pursue(&p, c + i, dadl_rows(cx, b->codes, first + i, DADL_MIN(DADL_LANES, count - i)));
    }
}

gsl_matrix *dadl_omp(dadl_context *cx, const gsl_matrix *atoms, const gsl_matrix *signals,
                     size_t sparsity)
{
    const size_t count = signals->size1;
    const size_t most = DADL_MIN(sparsity, DADL_MIN(atoms->size1, atoms->size2));
    const dadl_mark mark = dadl_enter(cx);
    batch b = {dadl_screen_of_atoms(cx, atoms, count), most, signals,
               dadl_zeros(cx, count, atoms->size1)};
    dadl_parallel(cx, count, dadl_screen_block(&b.screen, count), code_block, &b);
    return dadl_keep(cx, mark, b.codes);
}
