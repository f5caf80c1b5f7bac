#include "cli/chart.h"

#include "core/linalg.h"

#include <math.h>

enum { WIDTH = 400, NAMES = 92, MARGIN = 18, ROW = 20, TOP = 30 };

/* From Okabe and Ito's colour-blind-safe set. */
#define BLUE "#0072b2"
#define ORANGE "#d55e00"
#define GREY "#777"

/* Values from `low` to `high`, drawn from pixel `start` to `end`. */
typedef struct {
    double low, high, start, end;
} scale;

static double pixel(const scale *s, double value)
{
    return s->start + (s->end - s->start) * (value - s->low) / (s->high - s->low);
}

static void open_chart(FILE *out, size_t height, const char *title)
{
    fprintf(out,
            "<svg viewBox='0 0 %d %zu' role='img' aria-label='%s' font-size='12'>\n"
            "<text x='%d' y='14' text-anchor='middle' font-weight='bold'>%s</text>\n",
            WIDTH, height, title, WIDTH / 2, title);
}

/* Widens the scale to round numbers, and rules a line at each. */
static void draw_grid(FILE *out, scale *s, size_t bottom, bool marks_zero)
{
    static const int steps[] = {1, 2, 5, 10, 20, 50, 100};
    size_t k = 0;
    while (k + 1 < DADL_COUNT(steps) && s->high - s->low > 6.0 * steps[k]) {
        k++;
    }
    s->high = steps[k] * ceil(s->high / steps[k]);
    s->low = fmin(steps[k] * floor(s->low / steps[k]), s->high - steps[k]);
    for (int tick = (int)s->low; tick <= (int)s->high; tick += steps[k]) {
        fprintf(out,
                "<path d='M%.1f %dV%zu' stroke='%s'/>"
                "<text x='%.1f' y='%zu' text-anchor='middle'>%d</text>\n",
                pixel(s, tick), TOP - 4, bottom, marks_zero && tick == 0 ? "#222" : "#ddd",
                pixel(s, tick), bottom + 14, tick);
    }
}

void dadl_draw_ranking(FILE *out, const dadl_ranking *ranking, bool gains)
{
    scale s = {INFINITY, -INFINITY, NAMES + 8, WIDTH - MARGIN};
    for (size_t i = 0; i < ranking->ranked; i++) {
        const dadl_contender *m = &ranking->contenders[i];
        s.low = fmin(s.low, gains ? m->gain.low : m->accuracy.low);
        s.high = fmax(s.high, gains ? m->gain.high : m->accuracy.high);
    }
    const size_t bottom = TOP + ROW * ranking->ranked;
    const char *measure = ranking->plan.reverse ? "Round trip (%)" : "Accuracy (%)";
    open_chart(out, bottom + ROW, gains ? "Gain over the best control (points)" : measure);
    draw_grid(out, &s, bottom, gains);
    for (size_t i = 0; i < ranking->ranked; i++) {
        const dadl_contender *m = &ranking->contenders[i];
        const dadl_interval *v = gains ? &m->gain : &m->accuracy;
        const size_t y = TOP + ROW * i + ROW / 2;
        fprintf(out,
                "<text x='%d' y='%zu' text-anchor='end'>%s</text>"
                "<g stroke='%s' stroke-width='2' fill='%s'><path d='M%.1f %zuH%.1f'/>"
                "<circle cx='%.1f' cy='%zu' r='3.5'/></g>\n",
                NAMES, y + 4, m->method->name, m->control ? GREY : BLUE, m->control ? "#fff" : BLUE,
                pixel(&s, v->low), y, pixel(&s, v->high), pixel(&s, v->mean), y);
    }
    fputs("</svg>\n", out);
}

static scale covering(const gsl_matrix *points, size_t axis, double start, double end)
{
    scale s = {-1e-12, 1e-12, start, end}; /* the points are centred */
    for (size_t i = 0; i < points->size1; i++) {
        s.low = fmin(s.low, DADL_AT(points, i, axis));
        s.high = fmax(s.high, DADL_AT(points, i, axis));
    }
    return s;
}

void dadl_draw_domains(dadl_context *cx, FILE *out, const char *title, const gsl_matrix *source,
                       const gsl_matrix *target)
{
    const gsl_matrix *x = dadl_centred(cx, dadl_stack(cx, source, target));
    const gsl_matrix *points = dadl_beside(cx, dadl_mul_nt(cx, x, dadl_principal(cx, x, 2).vectors),
                                           dadl_zeros(cx, x->size1, 2));
    const size_t bottom = 300;
    const scale across = covering(points, 0, MARGIN, WIDTH - MARGIN);
    const scale up = covering(points, 1, (double)bottom - 10, TOP + 4);
    open_chart(out, bottom + 2, title);
    fprintf(out, "<path d='M8 %dH%dV%zuH8Z' fill='none' stroke='#ddd'/>\n<g opacity='.75'>\n",
            TOP - 6, WIDTH - 8, bottom);
    for (size_t i = 0; i < points->size1; i++) {
        fprintf(out, "<circle cx='%.1f' cy='%.1f' r='2.2' %s/>\n",
                pixel(&across, DADL_AT(points, i, 0)), pixel(&up, DADL_AT(points, i, 1)),
                i < source->size1 ? "fill='none' stroke='" BLUE "'" : "fill='" ORANGE "'");
    }
    fputs("</g></svg>\n", out);
}
