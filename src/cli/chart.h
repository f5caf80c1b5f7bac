/* The plots of a page, as SVG.  A title is the program's own text; names may be the user's. */
#ifndef DADL_CLI_CHART_H
#define DADL_CLI_CHART_H

#include "core/context.h"
#include "dadl.h"

#include <stdio.h>

/* One line of a dot plot.  What is not finite is not drawn. */
typedef struct {
    const char *name;        /* NULL puts it just below the line before it */
    double value, low, high; /* the dot, and the ends of a line through it */
    bool open;               /* a grey ring in place of a blue dot */
    bool bold;               /* it sums up the others */
} dadl_dot_line;

void dadl_draw_dots(dadl_context *cx, FILE *page, const char *title, const dadl_dot_line *lines,
                    size_t count);

typedef enum { DADL_FAINT, DADL_DASHED, DADL_BOLD } dadl_stroke;

typedef struct {
    const char *name;
    dadl_stroke stroke;
    size_t count;
    const double *x, *y; /* from 0 */
} dadl_curve;

/* Both axes have one scale, and the diagonal is drawn. */
void dadl_draw_curves(dadl_context *cx, FILE *page, const char *title, const char *across,
                      const char *up, const dadl_curve *curves, size_t count);

typedef struct {
    const char *name;
    double x, y;        /* from 0 */
    bool marked, named; /* in orange; with its name beside it, if no earlier one's is in the way */
} dadl_named_point;

void dadl_draw_points(dadl_context *cx, FILE *page, const char *title, const char *across,
                      const char *up, const dadl_named_point *points, size_t count);

/* Predicted against true values, with the diagonal, and a dashed line `margin` to either side. */
void dadl_draw_agreement(FILE *page, const double *truth, const double *predicted, size_t count,
                         double margin);

/* Source rows as grey rings, target rows as blue dots, and novel ones as orange crosses. */
void dadl_draw_map(FILE *page, const char *title, const dadl_point *points, size_t count);

#endif
