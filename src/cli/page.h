/* A comparison as one HTML page that needs no other file. */
#ifndef DADL_CLI_PAGE_H
#define DADL_CLI_PAGE_H

#include "cli/ranking.h"

/* What the terminal and the page both tell. */
typedef struct {
    dadl_ranking ranking;
    const char *const *inputs;   /* a line for each file; ended by NULL */
    const char *const *warnings; /* likewise */
    const char *const *excuses;  /* likewise: which methods were not ranked, and why */
    const char *protocol, *verdict, *next_command;
} dadl_comparison;

void dadl_write_page(dadl_context *cx, const char *path, const dadl_comparison *comparison);

#endif
