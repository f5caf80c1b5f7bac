/* Text for people: paragraphs, aligned tables and warnings. */
#ifndef DADL_CLI_PRINT_H
#define DADL_CLI_PRINT_H

#include "core/wording.h"

#include <stdio.h>

/* Prints `lead`, then the text from column `indent` on, folded to the width of a terminal.  A
 * newline starts a paragraph. */
void dadl_print_folded(FILE *out, const char *lead, size_t indent, const char *text);

/* The text as one word of a shell command. */
const char *dadl_shell_word(dadl_context *cx, const char *text);

/* The text, with what Markdown would take for markup escaped. */
const char *dadl_markdown(dadl_context *cx, const char *text);

/* A table of texts, filled row by row.  `sides` has an 'l' or an 'r' for each column. */
typedef struct {
    const char *sides;
    const char **cells;
    size_t count, room;
} dadl_sheet;

void dadl_cell(dadl_context *cx, dadl_sheet *sheet, const char *text);
void dadl_cells(dadl_context *cx, dadl_sheet *sheet, const char *separated_by_bars);
void dadl_print_sheet(dadl_context *cx, const dadl_sheet *sheet);

void dadl_print_warning(const char *message);

/* If the standard output is a terminal, has all control characters that are printed there spelt
 * out, but for tabs and the ends of lines.  A file or a pipe gets users' texts as they are. */
void dadl_guard_terminal(void);

#endif
