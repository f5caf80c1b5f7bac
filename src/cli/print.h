/* Text for people: paragraphs, aligned tables and warnings. */
#ifndef DADL_CLI_PRINT_H
#define DADL_CLI_PRINT_H

#include "core/context.h"

#include <stdio.h>

/* Prints `lead`, then the text from column `indent` on, folded to the width of a terminal.  A
 * newline starts a paragraph. */
void dadl_print_folded(FILE *out, const char *lead, size_t indent, const char *text);

/* A user's text on one line, with control characters spelt out, and cut short if very long. */
const char *dadl_shown(dadl_context *cx, const char *text);

/* "1 row", "2 rows", "3 classes". */
const char *dadl_counted(dadl_context *cx, size_t count, const char *noun);

/* "'a', 'b', 'c' and 20 more". */
const char *dadl_listed(dadl_context *cx, const char *const *texts, size_t count);

/* The text as one word of a shell command. */
const char *dadl_shell_word(dadl_context *cx, const char *text);

/* A table of texts, filled row by row.  `sides` has an 'l' or an 'r' for each column. */
typedef struct {
    const char *sides;
    const char **cells;
    size_t count, room;
} dadl_sheet;

void dadl_cell(dadl_context *cx, dadl_sheet *sheet, const char *text);
void dadl_cells(dadl_context *cx, dadl_sheet *sheet, const char *separated_by_bars);
void dadl_print_sheet(dadl_context *cx, const dadl_sheet *sheet);

void dadl_warn(const char *message);

#endif
