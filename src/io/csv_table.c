/* Samples and labels from the cells of a CSV file. */
#include "core/text.h"
#include "io/csv_plan.h"

#include <fnmatch.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_NUMBER = 64 };

typedef struct {
    dadl_records records;
    dadl_csv_plan plan;
    char decimal; /* '.' or ',' once a number has shown which; a file has one kind */
    char number[DADL_NUMBER_SIZE];
} csv_table;

/* The ways in which R, pandas, Weka and spreadsheets write a missing value. */
static bool means_missing(const char *cell)
{
    static const char *const MARKS[] = {"NA",   "N/A", "n/a", "#N/A", "<NA>",
                                        "NULL", "NaN", "nan", "?"};
    for (size_t i = 0; i < DADL_COUNT(MARKS); i++) {
        if (strcmp(cell, MARKS[i]) == 0) {
            return true;
        }
    }
    return false;
}

/* The cell with a point for its comma, or the cell itself. */
static const char *with_point(const char *cell, char copy[LONGEST_NUMBER])
{
    const char *comma = strchr(cell, ',');
    const size_t length = strlen(cell);
    if (!comma || length >= LONGEST_NUMBER) {
        return cell;
    }
    memcpy(copy, cell, length + 1);
    copy[comma - cell] = '.';
    return copy;
}

/* "1,234" may be a thousand and more, or one and a bit. */
static bool may_group_thousands(const char *cell)
{
    return fnmatch("?([+-])[1-9]?([0-9])?([0-9]),[0-9][0-9][0-9]", cell, FNM_EXTMATCH) == 0;
}

/* NULL if the cell is a number; otherwise what is wrong with it. */
static const char *parse_cell(csv_table *table, const char *cell, double *value)
{
    char copy[LONGEST_NUMBER];
    const char *point = strpbrk(cell, ".,xX");
    const bool comma = point && *point == ',';
    const bool hexadecimal = point && !comma && *point != '.';
    if (!hexadecimal && dadl_parse_number(comma ? with_point(cell, copy) : cell, value)) {
        if (comma && table->decimal != ',' && may_group_thousands(cell)) {
            return "may have a thousands separator or a decimal comma; save numbers without "
                   "thousands separators, or with a decimal point";
        }
        if (point && table->decimal && table->decimal != *point) {
            return "mixes points and commas with the rest of the file; use one decimal mark, and "
                   "no thousands separators";
        }
        if (point) {
            table->decimal = *point;
        }
        return NULL;
    }
    if (strcasecmp(cell, "true") == 0 || strcasecmp(cell, "false") == 0) {
        *value = strcasecmp(cell, "true") == 0;
        return NULL;
    }
    if (!*cell || means_missing(cell) ||
        fnmatch("?([+-])inf?(inity)", cell, FNM_EXTMATCH | FNM_CASEFOLD) == 0) {
        return "is a missing or infinite value; fill it in, or drop the row";
    }
    if (fnmatch("?([+-])[0-9]*", cell, FNM_EXTMATCH) == 0) {
        return "is not a number; write numbers without thousands separators or units, or leave "
               "the column out with --ignore";
    }
    return "is not a number; correct it, or name the column with --label if it holds the classes "
           "and with --ignore if it is no feature";
}

static _Noreturn void bad_cell(dadl_context *cx, const csv_table *table, const dadl_record *record,
                               size_t j, const char *problem)
{
    const char *name = table->plan.names ? table->plan.names[j] : "";
    dadl_fail(cx, "%s: line %zu, column %zu%s: '%.40s' %s", table->records.path, record->line,
              j + 1, *name ? dadl_format(cx, " (%.80s)", name) : "", record->cells[j], problem);
}

/* "NA" is refused in training, so in a later file it can only be a missing label. */
static const char *label_of(dadl_context *cx, csv_table *table, const dadl_record *record,
                            bool after_training)
{
    const char *cell = record->cells[table->plan.label];
    if (means_missing(cell)) {
        if (!after_training) {
            bad_cell(cx, table, record, table->plan.label,
                     "could be a class or a missing label; empty the cell if the row is "
                     "unlabelled, or rename the class");
        }
        return "";
    }
    char copy[LONGEST_NUMBER];
    const char *pointed = table->decimal == ',' ? with_point(cell, copy) : cell;
    return dadl_plain_label(pointed, table->number) == pointed ? cell : table->number;
}

static bool next_row(dadl_context *cx, dadl_reader *reader, double *row, const char **label)
{
    csv_table *table = reader->state;
    const dadl_csv_plan *plan = &table->plan;
    dadl_record record;
    if (!dadl_next_record(cx, &table->records, &record)) {
        return false;
    }
    dadl_require_cells(cx, &table->records, &record, plan->count, plan->count);
    for (size_t k = 0; k < reader->width; k++) {
        const char *problem = parse_cell(table, record.cells[plan->features[k]], &row[k]);
        if (problem) {
            bad_cell(cx, table, &record, plan->features[k], problem);
        }
    }
    for (size_t k = 0; k < plan->blank_count; k++) {
        if (*record.cells[plan->blanks[k]]) {
            bad_cell(cx, table, &record, plan->blanks[k],
                     "is in a column without a name; name it, or give its number to --ignore");
        }
    }
    if (plan->label != DADL_NOWHERE && !reader->labels) {
        *label = label_of(cx, table, &record, reader->options.like != NULL);
    }
    return true;
}

void dadl_open_csv(dadl_context *cx, dadl_reader *reader)
{
    csv_table *table = DADL_NEW(cx, csv_table, 1);
    table->records = dadl_records_open(cx, reader->head.path, true);
    table->plan = dadl_plan_csv(cx, reader, &table->records);
    for (size_t i = 0; i < table->records.sampled; i++) {
        dadl_record record = table->records.sample[i];
        if (i < table->plan.skipped) {
            dadl_next_record(cx, &table->records, &record);
            continue;
        }
        /* Look ahead for the decimal mark, which settles what an early "1,234" means. */
        for (size_t k = 0; k < reader->width && !table->decimal; k++) {
            double value = 0;
            if (table->plan.features[k] < record.count) {
                parse_cell(table, record.cells[table->plan.features[k]], &value);
            }
        }
    }
    reader->state = table;
    reader->next = next_row;
}

const char **dadl_csv_labels(dadl_context *cx, const char *path, const char *name, size_t *count)
{
    csv_table table = {.records = dadl_records_open(cx, path, false)};
    const dadl_record *top = &table.records.sample[0];
    name = name ? name : "label";
    const size_t column = dadl_named_column(top->cells, top->count, name);
    dadl_record record;
    if (column != DADL_NOWHERE) {
        table.plan.label = column;
        dadl_next_record(cx, &table.records, &record);
    } else if (top->count > 1) {
        dadl_fail(cx,
                  "%s: has several columns, and none is named '%.80s'; write one label a "
                  "line, or name the column with --label",
                  path, name);
    }
    dadl_buffer *labels = dadl_buffer_new(cx);
    for (*count = 0; dadl_next_record(cx, &table.records, &record);) {
        dadl_require_cells(cx, &table.records, &record, top->count, top->count);
        dadl_require_size(cx, path, ++*count, 1);
        dadl_push_text(cx, labels, label_of(cx, &table, &record, false));
    }
    return dadl_texts_of(cx, labels, *count);
}
