#include "solvers/screen.h"

#include "core/limits.h"
#include "solvers/vector.h"

/* Screening saves three quarters of a product, and costs the rounding of each row and some dozens
 * of exact correlations a signal, at a third of BLAS's speed.  Below these sizes it gains nothing.
 */
enum { FEWEST_FEATURES = 256, FEWEST_ATOMS = 160, FEWEST_SIGNALS = 16 };

DADL_VECTORISED
static void scale_row(const double *x, const double *scales, double factor, size_t n, float *rough)
{
    for (size_t j = 0; j < n; j++) {
        rough[j] = (float)(x[j] * scales[j] * factor);
    }
}

dadl_screen dadl_screen_of_gram(dadl_context *cx, const gsl_matrix *gram, bool rough)
{
    const size_t n = gram->size1;
    const size_t stride = (n + DADL_ROUGH_RUN - 1) / DADL_ROUGH_RUN * DADL_ROUGH_RUN;
    double *lengths = DADL_NEW(cx, double, n);
    double *scales = DADL_NEW(cx, double, n);
    for (size_t j = 0; j < n; j++) {
        lengths[j] = sqrt(fmax(DADL_AT(gram, j, j), 0));
        scales[j] = lengths[j] > 0 ? 1 / lengths[j] : 0;
    }
    float *floats = rough ? DADL_NEW(cx, float, n *stride) : NULL;
    for (size_t j = 0; rough && j < n; j++) {
        scale_row(dadl_row(gram, j), scales, scales[j], n, floats + j * stride);
    }
    return (dadl_screen){NULL, {0}, 0, gram, lengths, scales, floats, stride};
}

dadl_screen dadl_screen_of_atoms(dadl_context *cx, const gsl_matrix *atoms, size_t signals)
{
    dadl_require_room(cx, "a Gram matrix", atoms->size1, atoms->size1, "use fewer atoms");
    gsl_matrix *gram = dadl_padded_zeros(cx, atoms->size1, atoms->size1);
    const dadl_mark mark = dadl_enter(cx);
    dadl_assign(cx, gram, dadl_gram(cx, atoms));
    dadl_leave(cx, mark);
    dadl_screen screen = dadl_screen_of_gram(cx, gram, true);
    screen.atoms = atoms;
    if (atoms->size2 < FEWEST_FEATURES || atoms->size1 < FEWEST_ATOMS || signals < FEWEST_SIGNALS) {
        return screen;
    }
    const dadl_rounded rounded = dadl_round_rows(cx, atoms);
    for (size_t j = 0; j < rounded.count; j++) {
        screen.rounding = fmax(screen.rounding, screen.scales[j] > 0 ? rounded.errors[j] : 0);
    }
    screen.rounded = rounded;
    return screen;
}

/* BLAS repacks the atoms for every block, so it wants large ones: a quarter of the signals, within
 * bounds.  With no product to make, small ones share out more evenly. */
size_t dadl_screen_block(const dadl_screen *screen, size_t signals)
{
    if (!screen->atoms) {
        return DADL_SCREENED_BLOCK / 2;
    }
    return screen->rounded.count ? DADL_SCREENED_BLOCK
                                 : DADL_MIN(DADL_MAX((signals + 3) / 4, 128), 640);
}

dadl_correlations *dadl_correlate(dadl_context *cx, const dadl_screen *screen,
                                  const gsl_matrix *inputs)
{
    const size_t count = inputs->size1;
    const size_t n = screen->gram->size1;
    dadl_require_shape(cx, inputs, count, screen->atoms ? screen->atoms->size2 : n);
    dadl_correlations *c = DADL_NEW(cx, dadl_correlations, count);
    if (screen->rounded.count == 0) {
        const gsl_matrix *values = screen->atoms ? dadl_mul_nt(cx, inputs, screen->atoms) : inputs;
        for (size_t i = 0; i < count; i++) {
            c[i].values = dadl_row(values, i);
        }
        return c;
    }
    const dadl_rounded rounded = dadl_round_rows(cx, inputs);
    const gsl_matrix *values = dadl_rounded_products(cx, rounded, screen->rounded);
    bool *exact = DADL_NEW(cx, bool, count *n);
    for (size_t i = 0; i < count; i++) {
        /* By Cauchy and Schwarz, (x + e)(d + f)' - x d' is at most |e||d| + |x||f| + |e||f|. */
        const double share = (1 + rounded.errors[i]) * (1 + screen->rounding) - 1;
        const double length = dadl_rounded_length(rounded, i);
        c[i] = (dadl_correlations){dadl_row(values, i), length > 0 ? share * length : INFINITY,
                                   exact + i * n, dadl_row(inputs, i)};
    }
    return c;
}

DADL_VECTORISED
static double correlation(const gsl_matrix *atoms, size_t atom, const double *signal)
{
    return dadl_sum_products(signal, dadl_row(atoms, atom), atoms->size2);
}

void dadl_make_exact(const dadl_screen *screen, const dadl_correlations *c, size_t atom)
{
    if (c->exact && !c->exact[atom]) {
        c->values[atom] = correlation(screen->atoms, atom, c->signal);
        c->exact[atom] = true;
    }
}

DADL_VECTORISED
static double scaled_peak(const double *x, const double *scales, size_t n)
{
    double peak = 0;
#pragma omp simd reduction(max : peak)
    for (size_t j = 0; j < n; j++) {
        const double size = fabs(x[j] * scales[j]);
        peak = DADL_MAX(size, peak);
    }
    return peak;
}

double dadl_roughen(const dadl_screen *screen, const dadl_correlations *c, float *rough)
{
    const size_t n = screen->gram->size1;
    const double peak = scaled_peak(c->values, screen->scales, n);
    const double unit = isnormal(peak) ? peak : 1;
    scale_row(c->values, screen->scales, 1 / unit, n, rough);
    return unit;
}
