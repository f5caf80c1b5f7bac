/* The plots of a comparison, as SVG.  They hold no text of the user's. */
#ifndef DADL_CLI_CHART_H
#define DADL_CLI_CHART_H

#include "cli/ranking.h"

/* A dot and an interval for each ranked method: its accuracy, or its gain over the yardstick. */
void dadl_draw_ranking(FILE *out, const dadl_ranking *ranking, bool gains);

/* Source and target rows of one width, on the two principal axes of them all. */
void dadl_draw_domains(dadl_context *cx, FILE *out, const char *title, const gsl_matrix *source,
                       const gsl_matrix *target);

#endif
