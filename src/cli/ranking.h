/* A comparison in words, as a table and as plots. */
#ifndef DADL_CLI_RANKING_H
#define DADL_CLI_RANKING_H

#include "cli/print.h"
#include "dadl.h"

/* The method's standing, which must be there. */
const dadl_standing *dadl_standing_of(const dadl_comparison *c, const char *method);

/* How the figures were measured; the figures; what they mean; a line for each reason why some
 * methods have none, ended by NULL. */
const char *dadl_ranking_protocol(dadl_context *cx, const dadl_comparison *c);
dadl_sheet dadl_ranking_sheet(dadl_context *cx, const dadl_comparison *c);
dadl_sheet dadl_probability_sheet(dadl_context *cx, const dadl_comparison *c); /* of the best few */
const char *dadl_ranking_verdict(dadl_context *cx, const dadl_comparison *c);
const char *const *dadl_ranking_excuses(dadl_context *cx, const dadl_comparison *c);

void dadl_draw_ranking(dadl_context *cx, FILE *page, const dadl_comparison *c);

#endif
