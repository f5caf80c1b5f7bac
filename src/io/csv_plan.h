/* What each column of a CSV file is for, decided from its first records. */
#ifndef DADL_IO_CSV_PLAN_H
#define DADL_IO_CSV_PLAN_H

#include "io/format.h"
#include "io/names.h"
#include "io/records.h"

typedef struct {
    size_t skipped;     /* records of title and header */
    const char **names; /* of every column, or NULL */
    size_t count;       /* of columns, less empty ones at the end */
    size_t label;       /* its column, or DADL_NOWHERE */
    size_t *features;   /* the column of each feature */
    size_t *blanks;     /* columns without a name, which must stay empty */
    size_t blank_count;
} dadl_csv_plan;

/* Also sets the reader's width and the names of its columns. */
dadl_csv_plan dadl_plan_csv(dadl_context *cx, dadl_reader *reader, const dadl_records *records);

/* The column with this name, in any case, or DADL_NOWHERE. */
size_t dadl_named_column(const char *const *names, size_t count, const char *name);

#endif
