#include "cli/chart.h"

#include "cli/page.h"
#include "core/text.h"

#include <math.h>

enum { WIDTH = 400, MARGIN = 18, ROW = 20, BELOW = 8, TOP = 30, LEFT = 56, BOTTOM = 330 };

/* A name gets this many pixels a letter, and is cut short past this many letters. */
enum { LETTER = 7, MOST_LETTERS = 22 };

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

/* Widens the scale to round numbers, and rules a line at each: down to pixel `to`, or for an
 * upright scale across to it. */
static void draw_grid(FILE *out, scale *s, size_t to)
{
    s->low = isfinite(s->low) ? s->low : 0;
    const double span =
        s->high - s->low > 1e-9 * fabs(s->low) ? s->high - s->low : fmax(fabs(s->low), 1);
    double step = pow(10, floor(log10(span / 6)));
    for (size_t k = 0; span > 6 * step * (1 + 1e-9); k++) {
        step *= k == 1 ? 2.5 : 2;
    }
    const double first = floor(s->low / step + 1e-9);
    const double steps = fmax(ceil(s->high / step - 1e-9) - first, 1);
    *s = (scale){step * first, step * (first + steps), s->start, s->end};
    for (int k = 0; k <= (int)steps; k++) {
        const double tick = step * (first + k) + 0.0;
        const double at = pixel(s, tick);
        const char *colour = tick == 0 ? "#222" : "#ddd";
        if (s->start < s->end) {
            fprintf(out,
                    "<path d='M%.1f %dV%zu' stroke='%s'/><text x='%.1f' y='%zu' "
                    "text-anchor='middle'>%g</text>\n",
                    at, TOP - 4, to, colour, at, to + 14, tick);
        } else {
            fprintf(out,
                    "<path d='M%d %.1fH%zu' stroke='%s'/><text x='%d' y='%.1f' "
                    "text-anchor='end'>%g</text>\n",
                    LEFT, at, to, colour, LEFT - 6, at + 4, tick);
        }
    }
}

static const char *clipped(dadl_context *cx, const char *name, size_t *letters)
{
    const char *end = name = dadl_shown(cx, name);
    for (*letters = 0; *end && *letters < MOST_LETTERS; ++*letters) {
        while (((unsigned char)*++end & 0xC0U) == 0x80U) { /* the rest of a letter in UTF-8 */
        }
    }
    return dadl_format(cx, "%.*s%s", (int)(end - name), name, *end ? "\xE2\x80\xA6" : "");
}

static void draw_dot(FILE *page, double x, size_t y, bool open)
{
    fprintf(page, "<circle cx='%.1f' cy='%zu' r='3.5' stroke='%s' stroke-width='2' fill='%s'/>\n",
            x, y, open ? GREY : BLUE, open ? "#fff" : BLUE);
}

static void draw_line(FILE *page, const scale *s, const dadl_dot_line *line, size_t y)
{
    if (isfinite(line->low) && isfinite(line->high)) {
        fprintf(page, "<path d='M%.1f %zuH%.1f' stroke='%s' stroke-width='%d'/>",
                pixel(s, line->low), y, pixel(s, line->high), line->open ? GREY : BLUE,
                line->bold ? 3 : 2);
    }
    if (isfinite(line->value)) {
        draw_dot(page, pixel(s, line->value), y, line->open);
    }
}

void dadl_draw_dots(dadl_context *cx, FILE *page, const char *title, const dadl_dot_line *lines,
                    size_t count)
{
    const char **names = DADL_NEW(cx, const char *, count);
    scale s = {INFINITY, -INFINITY, 0, WIDTH - MARGIN};
    size_t bottom = TOP;
    for (size_t i = 0; i < count; i++) {
        size_t letters = 0;
        names[i] = lines[i].name ? clipped(cx, lines[i].name, &letters) : NULL;
        bottom += names[i] ? ROW : BELOW;
        s.start = fmax(s.start, (double)((letters + 1) * LETTER + MARGIN));
        const double ends[] = {lines[i].value, lines[i].low, lines[i].high};
        for (const double *end = ends; end < ends + DADL_COUNT(ends); end++) {
            s.low = isfinite(*end) ? fmin(s.low, *end) : s.low;
            s.high = isfinite(*end) ? fmax(s.high, *end) : s.high;
        }
    }
    open_chart(page, bottom + ROW + MARGIN / 2, title);
    draw_grid(page, &s, bottom);
    for (size_t i = 0, y = TOP - ROW / 2; i < count; i++) {
        y += names[i] ? ROW : BELOW;
        if (names[i]) {
            const size_t drop = i + 1 < count && !names[i + 1] ? BELOW / 2 : 0;
            dadl_element(page,
                         dadl_format(cx, "text x='%.0f' y='%zu' text-anchor='end'%s", s.start - 10,
                                     y + 4 + drop, lines[i].bold ? " font-weight='bold'" : ""),
                         names[i]);
        }
        draw_line(page, &s, &lines[i], y);
    }
    fputs("</svg>\n", page);
}

typedef struct {
    scale across, up;
} plane;

/* Two axes that reach at least this far. */
static plane open_plane(FILE *page, const char *title, const char *across, const char *up,
                        double from, double right, double top)
{
    plane p = {{from, right, LEFT, WIDTH - MARGIN}, {from, top, BOTTOM, TOP - 4}};
    open_chart(page, BOTTOM + 2 * ROW + MARGIN / 2, title);
    draw_grid(page, &p.up, WIDTH - MARGIN);
    draw_grid(page, &p.across, BOTTOM);
    fprintf(page,
            "<text x='%d' y='%d' text-anchor='middle'>%s</text>"
            "<text transform='translate(12 %d) rotate(-90)' text-anchor='middle'>%s</text>\n",
            (LEFT + WIDTH - MARGIN) / 2, BOTTOM + 32, across, (TOP + BOTTOM) / 2, up);
    return p;
}

void dadl_draw_curves(dadl_context *cx, FILE *page, const char *title, const char *across,
                      const char *up, const dadl_curve *curves, size_t count)
{
    static const char *const strokes[] = {
        [DADL_FAINT] = "stroke='" BLUE "' opacity='.35'",
        [DADL_DASHED] = "stroke='#555' stroke-width='2' stroke-dasharray='6 4'",
        [DADL_BOLD] = "stroke='" BLUE "' stroke-width='3'"};
    double reach = 0;
    for (const dadl_curve *c = curves; c < curves + count; c++) {
        for (size_t k = 0; k < c->count; k++) {
            reach = fmax(reach, fmax(c->x[k], c->y[k]));
        }
    }
    const plane p = open_plane(page, title, across, up, 0, reach, reach);
    fprintf(page, "<path d='M%d %dL%d %d' stroke='#222' stroke-dasharray='1 3'/>\n", LEFT, BOTTOM,
            WIDTH - MARGIN, TOP - 4);
    for (const dadl_curve *c = curves; c < curves + count; c++) {
        fprintf(page, "<polyline fill='none' stroke-linejoin='round' %s points='",
                strokes[c->stroke]);
        for (size_t k = 0; k < c->count; k++) {
            fprintf(page, "%.1f,%.1f ", pixel(&p.across, c->x[k]), pixel(&p.up, c->y[k]));
        }
        fputs("'>", page);
        dadl_element(page, "title", dadl_shown(cx, c->name));
        fputs("</polyline>\n", page);
    }
    fputs("</svg>\n", page);
}

/* A box has its heights in `low` and `high`, and its sides in `start` and `end`. */
static bool overlaps(const scale *box, const scale *others, size_t count)
{
    bool clear = true;
    for (const scale *t = others; t < others + count; t++) {
        clear &=
            t->high < box->low || box->high < t->low || t->end < box->start || box->end < t->start;
    }
    return !clear;
}

void dadl_draw_points(dadl_context *cx, FILE *page, const char *title, const char *across,
                      const char *up, const dadl_named_point *points, size_t count)
{
    double right = 0;
    double top = 0;
    for (const dadl_named_point *q = points; q < points + count; q++) {
        right = fmax(right, q->x);
        top = fmax(top, q->y);
    }
    const plane p = open_plane(page, title, across, up, 0, right, top);
    scale *taken = DADL_NEW(cx, scale, count); /* by names */
    size_t written = 0;
    for (const dadl_named_point *q = points; q < points + count; q++) {
        const double x = pixel(&p.across, q->x);
        const double y = pixel(&p.up, q->y);
        fprintf(page, "<circle cx='%.1f' cy='%.1f' r='%d' fill='%s' opacity='.8'>", x, y,
                q->marked ? 5 : 3, q->marked ? ORANGE : BLUE);
        dadl_element(page, "title", dadl_shown(cx, q->name));
        fputs("</circle>\n", page);
        size_t letters = 0;
        const char *name = clipped(cx, q->name, &letters);
        const double length = (double)(letters * LETTER);
        bool clear = false;
        for (size_t before = 0; q->named && !clear && before < 2; before++) {
            const double left = before ? x - 8 - length : x + 8;
            const scale box = {y - 6, y + 6, left, left + length};
            clear = box.start > LEFT && box.end < WIDTH && !overlaps(&box, taken, written);
            if (clear) {
                taken[written++] = box;
                dadl_element(page,
                             dadl_format(cx, "text x='%.1f' y='%.1f' text-anchor='%s'",
                                         before ? box.end : box.start, fmin(y + 4, BOTTOM - 3),
                                         before ? "end" : "start"),
                             name);
            }
        }
    }
    fputs("</svg>\n", page);
}

void dadl_draw_agreement(FILE *page, const double *truth, const double *predicted, size_t count,
                         double margin)
{
    enum { MOST_POINTS = 2000 };
    double low = INFINITY;
    double high = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        low = fmin(low, fmin(truth[i], predicted[i]));
        high = fmax(high, fmax(truth[i], predicted[i]));
    }
    const plane p =
        open_plane(page, "Predicted against true", "true", "predicted", low, high, high);
    for (int side = -1; side <= 1; side++) {
        if (side && margin > p.up.high - p.up.low) {
            continue;
        }
        const double from = p.up.low + fmax(-side * margin, 0);
        const double to = p.up.high - fmax(side * margin, 0);
        fprintf(page, "<path d='M%.1f %.1fL%.1f %.1f' stroke='#555'%s/>\n", pixel(&p.across, from),
                pixel(&p.up, from + side * margin), pixel(&p.across, to),
                pixel(&p.up, to + side * margin), side ? " stroke-dasharray='6 4'" : "");
    }
    const size_t shown = DADL_MIN(count, MOST_POINTS);
    for (size_t k = 0; k < shown; k++) {
        fprintf(page, "<circle cx='%.1f' cy='%.1f' r='2.5' fill='" BLUE "' opacity='.6'/>\n",
                pixel(&p.across, truth[k * count / shown]),
                pixel(&p.up, predicted[k * count / shown]));
    }
    fputs("</svg>\n", page);
}

void dadl_draw_map(FILE *page, const char *title, const dadl_point *points, size_t count)
{
    const size_t bottom = 300;
    scale across = {-1e-12, 1e-12, MARGIN, WIDTH - MARGIN}; /* the points are centred */
    scale up = {-1e-12, 1e-12, (double)bottom - 10, TOP + 4};
    for (const dadl_point *p = points; p < points + count; p++) {
        across = (scale){fmin(across.low, p->x), fmax(across.high, p->x), across.start, across.end};
        up = (scale){fmin(up.low, p->y), fmax(up.high, p->y), up.start, up.end};
    }
    open_chart(page, bottom + MARGIN / 2, title);
    fprintf(page, "<path d='M8 %dH%dV%zuH8Z' fill='none' stroke='#ddd'/>\n<g opacity='.75'>\n",
            TOP - 6, WIDTH - 8, bottom);
    for (const dadl_point *p = points; p < points + count; p++) {
        const double x = pixel(&across, p->x);
        const double y = pixel(&up, p->y);
        if (p->novel) {
            fprintf(page, "<path d='M%.1f %.1fl6 6m0-6l-6 6' stroke='%s' stroke-width='1.8'/>\n",
                    x - 3, y - 3, ORANGE);
        } else {
            fprintf(page, "<circle cx='%.1f' cy='%.1f' r='2.2' %s/>\n", x, y,
                    p->target ? "fill='" BLUE "'" : "fill='none' stroke='" GREY "'");
        }
    }
    fputs("</g></svg>\n", page);
}
