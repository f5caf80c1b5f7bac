#include "cli/page.h"

#include "cli/chart.h"
#include "core/text.h"
#include "io/file.h"

#include <stdlib.h>
#include <string.h>

enum { PLOTTED_ROWS = 300 };

static const char head[] =
    "<!DOCTYPE html>\n<html lang='en'>\n<meta charset='utf-8'>\n"
    "<meta name='viewport' content='width=device-width, initial-scale=1'>\n"
    "<title>dadl compare</title>\n<style>\n"
    "body { font: 16px/1.5 sans-serif; color: #222; background: #fff; max-width: 54em;\n"
    "       margin: 2em auto; padding: 0 1em; overflow-wrap: break-word }\n"
    "figure { margin: 1.5em 0 } figcaption { font-size: 90%; color: #555 }\n"
    "svg { width: 26em; max-width: 100%; fill: #222 }\n"
    "table { border-collapse: collapse; font-variant-numeric: tabular-nums }\n"
    "td, th { padding: .15em .8em; border-bottom: 1px solid #ddd; text-align: left }\n"
    ".r { text-align: right } pre { white-space: pre-wrap; background: #f4f4f4; padding: .7em }\n"
    ".verdict { border-left: 4px solid #0072b2; padding-left: 1em; white-space: pre-line }\n"
    "</style>\n<h1>Does adapting help?</h1>\n";

/* `opening` is a tag's name and attributes.  All text reaches the page through here. */
static void element(FILE *out, const char *opening, const char *text)
{
    fprintf(out, "<%s>", opening);
    for (; *text; text++) {
        fprintf(out, strchr("<>&\"'", *text) ? "&#%d;" : "%c", *text);
    }
    fprintf(out, "</%.*s>\n", (int)strcspn(opening, " "), opening);
}

static void list(FILE *out, const char *heading, const char *const *items)
{
    if (*items) {
        element(out, "h2", heading);
        fputs("<ul>\n", out);
        for (; *items; items++) {
            element(out, "li", *items);
        }
        fputs("</ul>\n", out);
    }
}

static void table(dadl_context *cx, FILE *out, const dadl_sheet *sheet)
{
    const size_t columns = strlen(sheet->sides);
    fputs("<table>\n", out);
    for (size_t i = 0; i < sheet->count; i++) {
        fputs(i % columns ? "" : "<tr>", out);
        element(
            out,
            dadl_format(cx, "t%c class='%c'", i < columns ? 'h' : 'd', sheet->sides[i % columns]),
            sheet->cells[i]);
    }
    fputs("</table>\n", out);
}

static void ranking_figure(FILE *out, const dadl_ranking *r)
{
    fputs("<figure>\n", out);
    dadl_draw_ranking(out, r, false);
    if (r->yardstick) {
        dadl_draw_ranking(out, r, true);
    }
    element(out, "figcaption",
            "Lines are 95 % intervals. Filled blue dots adapt; open grey dots are controls.");
    fputs("</figure>\n", out);
}

/* The first source and the target, as given and as the best method that can show them sees them. */
static void domains_figure(dadl_context *cx, FILE *out, const dadl_ranking *r)
{
    const dadl_contender *m = r->contenders;
    while (m < r->contenders + r->ranked && (m->control || !m->method->embed)) {
        m++;
    }
    if (m == r->contenders + r->ranked) {
        return;
    }
    const dadl_problem *problem = r->plan.problem;
    dadl_model *model = dadl_model_new(cx, m->method);
    dadl_train(cx, model, problem, r->plan.seed);
    gsl_rng *rng = dadl_rng(cx, r->plan.seed);
    const gsl_matrix *source = dadl_sample_rows(cx, rng, problem->domains[0].x, PLOTTED_ROWS);
    const gsl_matrix *target =
        dadl_sample_rows(cx, rng, dadl_all_rows(cx, dadl_target(problem)), PLOTTED_ROWS);
    fputs("<h2>The domains</h2>\n<figure>\n", out);
    if (source->size2 == target->size2) {
        dadl_draw_domains(cx, out, "As given", source, target);
    }
    dadl_draw_domains(cx, out, dadl_format(cx, "In the shared space of %s", m->method->name),
                      dadl_embed_rows(cx, model, 0, source),
                      dadl_embed_rows(cx, model, problem->sources, target));
    element(out, "figcaption",
            "Rows of the first source (blue rings) and the target (orange dots) on their two "
            "principal axes. Overlap shows that the domains meet, not that their classes do.");
    fputs("</figure>\n", out);
}

typedef struct {
    FILE *stream;
    char *bytes;
    size_t size;
} buffer;

static void release(void *argument)
{
    buffer *b = argument;
    fclose(b->stream);
    free(b->bytes);
}

void dadl_write_page(dadl_context *cx, const char *path, const dadl_comparison *c)
{
    buffer *b = DADL_NEW(cx, buffer, 1);
    FILE *out = b->stream = open_memstream(&b->bytes, &b->size);
    if (!out) {
        dadl_fail(cx, "out of memory");
    }
    dadl_defer(cx, release, b);
    fputs(head, out);
    element(out, "p class='verdict'", c->verdict);
    element(out, "pre", c->next_command);
    list(out, "Files", c->inputs);
    list(out, "Warnings", c->warnings);
    element(out, "h2", "Ranking");
    element(out, "p", c->protocol);
    ranking_figure(out, &c->ranking);
    const dadl_sheet sheet = dadl_ranking_sheet(cx, &c->ranking);
    table(cx, out, &sheet);
    list(out, "Not ranked", c->excuses);
    domains_figure(cx, out, &c->ranking);
    fputs("</html>\n", out);
    if (fflush(out) != 0 || ferror(out)) {
        dadl_fail(cx, "out of memory");
    }
    dadl_write_file(cx, path, b->bytes, b->size);
}
