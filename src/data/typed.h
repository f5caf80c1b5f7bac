/* Numbers and gaps as people type them: 12.5%, $1,200.50, 1 200,5, (3.20), TRUE, #DIV/0!.
 *
 * The one doubt is the decimal mark, since 1.100 and 1,100 are numbers under both.  The cells of a
 * file share one mark, so the first cell that reads in only one way settles it for the rest. */
#ifndef DADL_DATA_TYPED_H
#define DADL_DATA_TYPED_H

#include "core/message.h"

/* A spreadsheet's error, such as #N/A or #DIV/0!, in any language.  It is always a gap. */
bool dadl_is_error_cell(const char *text);

/* That, or a way in which R, pandas, Weka or a database writes a gap.  "NA" could be a word too. */
bool dadl_means_missing(const char *text);

/* Whether a text is a number under this decimal mark, or for 0 under either. */
bool dadl_typed_number(const char *text, char decimal, double *value);

/* Neither a gap nor a number. */
bool dadl_is_word(const char *cell);

/* Shortens a text of `*size` bytes by the spaces around it, and returns its new start. */
const char *dadl_trim(const char *text, size_t *size);

/* What the cells so far have shown of a file, and of one of its columns.  Both start as zero. */
typedef struct {
    char decimal; /* '.' or ',', once it is known */
    bool wary;    /* points may well group thousands, as in a file of semicolons */
    bool guessed; /* a cell such as 1.100 was read with a decimal point, for want of a sign */
} dadl_notation;

typedef struct {
    unsigned char unit;
    bool guessed, whole, bare;
} dadl_column_notation;

/* Reads the next cell of a column; the value is NaN if it is no number.  Returns NULL, or why the
 * cell must be refused, as the rest of a sentence that starts with the cell. */
const char *dadl_read_typed(dadl_notation *file, dadl_column_notation *column, const char *text,
                            double *value);

/* Lets a cell show the decimal mark before any is read. */
void dadl_preview_typed(dadl_notation *file, const char *text);

#endif
