/* Samples and labels from records of text cells. */
#include "core/text.h"
#include "io/cell_plan.h"

#include <fnmatch.h>
#include <math.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_NUMBER = 64 };

typedef struct {
    dadl_records *records;
    dadl_cell_plan plan;
    dadl_texts no_labels; /* what the options say of a label such as NA */
    dadl_cell_row record; /* the last one read */
    bool waiting;         /* it has yet to be given, after its rows of empty cells */
    dadl_buffer *last;    /* its last cell, less a full stop */
    char decimal;         /* '.' or ',' once a number has shown which; a file has one kind */
    char label[DADL_NUMBER_SIZE], sides[DADL_ROW_KEPT][DADL_NUMBER_SIZE];
} cell_table;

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

/* Whether the cell is a number.  If it is one, but in doubt, `problem` is set. */
static bool parse_cell(cell_table *table, const char *cell, double *value, const char **problem)
{
    char copy[LONGEST_NUMBER];
    const char *point = strpbrk(cell, ".,xX");
    const bool comma = point && *point == ',';
    const bool hexadecimal = point && !comma && *point != '.';
    if (!hexadecimal && dadl_parse_number(comma ? with_point(cell, copy) : cell, value)) {
        if (comma && table->decimal != ',' && may_group_thousands(cell)) {
            *problem = "may have a thousands separator or a decimal comma; save numbers without "
                       "thousands separators, or with a decimal point";
        } else if (point && table->decimal && table->decimal != *point) {
            *problem = "mixes points and commas with the rest of the file; use one decimal mark, "
                       "and no thousands separators";
        } else if (point) {
            table->decimal = *point;
        }
        return true;
    }
    *value = strcasecmp(cell, "true") == 0;
    return *value == 1 || strcasecmp(cell, "false") == 0;
}

static _Noreturn void bad_cell(dadl_context *cx, const cell_table *table, size_t j,
                               const char *problem)
{
    const char *name = table->plan.header.names ? table->plan.header.names[j] : "";
    dadl_fail(cx, "%s: line %zu, column %zu%s: '%.40s' %s", table->records->path,
              table->record.line, j + 1, *name ? dadl_format(cx, " (%.80s)", name) : "",
              table->record.cells[j], problem);
}

static bool is_marked(const dadl_reader *reader, size_t feature, const char *cell)
{
    for (const dadl_gap_mark *mark = reader->marks; mark < reader->marks + reader->mark_count;
         mark++) {
        if ((mark->feature == DADL_NOWHERE || mark->feature == feature) &&
            strcmp(mark->text, cell) == 0) {
            return true;
        }
    }
    return false;
}

static double feature_of(dadl_context *cx, dadl_reader *reader, cell_table *table, size_t k)
{
    const size_t j = table->plan.features[k];
    const char *cell = j == DADL_NOWHERE ? "" : table->record.cells[j];
    const char *problem = NULL;
    double value = 0;
    if (!*cell || is_marked(reader, k, cell)) {
        return NAN;
    }
    if (!parse_cell(table, cell, &value, &problem)) {
        return dadl_means_missing(cell) ? NAN : dadl_text_value(cx, reader, cell);
    }
    if (problem) {
        bad_cell(cx, table, j, problem);
    }
    return value;
}

/* A cell that names a class or a domain: "7,0" is "7" in a file of decimal commas. */
static const char *plain_cell(const cell_table *table, const char *cell,
                              char number[DADL_NUMBER_SIZE])
{
    char copy[LONGEST_NUMBER];
    const char *pointed = table->decimal == ',' ? with_point(cell, copy) : cell;
    return dadl_plain_label(pointed, number) == pointed ? cell : number;
}

/* "NA" is refused in training, so in a later file it can only be a missing label. */
static const char *label_of(dadl_context *cx, cell_table *table, bool after_training)
{
    const char *cell = table->record.cells[table->plan.label];
    if (!dadl_means_missing(cell)) {
        return plain_cell(table, cell, table->label);
    }
    if (!after_training &&
        dadl_named_column(table->no_labels.texts, table->no_labels.count, cell) == DADL_NOWHERE) {
        bad_cell(cx, table, table->plan.label,
                 dadl_format(cx,
                             "could be a class or a missing label; add " DADL_OPTION_AS(
                                 "unlabelled", "'%s'") " if such "
                                                       "rows have no label, or rename the class",
                             cell));
    }
    return "";
}

/* Moves to the next record.  False at the end. */
static bool advance(dadl_context *cx, cell_table *table)
{
    dadl_cell_row *record = &table->record;
    if (!dadl_next_record(cx, table->records, record)) {
        return false;
    }
    const size_t count = table->plan.header.count;
    dadl_require_cells(cx, table->records, record, count);
    const size_t length = table->plan.header.stopped ? strlen(record->cells[count - 1]) : 0;
    if (length > 0 && record->cells[count - 1][length - 1] == '.') {
        table->last->size = 0;
        dadl_push_text(cx, table->last, record->cells[count - 1]);
        table->last->bytes[length - 1] = '\0';
        record->cells[count - 1] = table->last->bytes;
    }
    return true;
}

/* A later file's weights play no part in its answers, so there a gap counts as 1. */
static double weight_of(dadl_context *cx, const dadl_reader *reader, cell_table *table,
                        const char *cell)
{
    const char *problem = NULL;
    double value = 0;
    if (parse_cell(table, cell, &value, &problem) && !problem && value >= 0) {
        return value;
    }
    if (!reader->options.like) {
        bad_cell(cx, table, table->plan.asides[DADL_ROW_weight],
                 problem ? problem : "is no weight; give each row a number from 0 up");
    }
    return 1;
}

static void read_asides(dadl_context *cx, dadl_reader *reader, cell_table *table, bool empty)
{
    for (size_t k = 0; k < DADL_ROW_KEPT + reader->head.kept_names.count; k++) {
        const size_t j = table->plan.asides[k];
        const char *cell = j == DADL_NOWHERE ? NULL : empty ? "" : table->record.cells[j];
        if (cell && k == DADL_ROW_weight) {
            reader->numbers[k] = weight_of(cx, reader, table, cell);
        } else if (cell && k != DADL_ROW_NAME && k < DADL_ROW_KEPT) {
            /* The domain "NA" may be North America. */
            const bool none =
                k == DADL_ROW_domain ? strcmp(cell, "?") == 0 : dadl_means_missing(cell);
            cell = none || is_marked(reader, DADL_NOWHERE, cell)
                       ? ""
                       : plain_cell(table, cell, table->sides[k]);
        }
        reader->asides[k] = cell;
    }
}

static bool next_row(dadl_context *cx, dadl_reader *reader, double *row, const char **label)
{
    cell_table *table = reader->state;
    const dadl_cell_plan *plan = &table->plan;
    const dadl_layout *like = reader->options.like;
    if (!table->waiting && !advance(cx, table)) {
        if (like && like->fills_gaps && table->records->ends_empty) {
            dadl_warn(cx, "padding", reader->head.path,
                      "the rows of empty cells at its end were taken for padding, and have "
                      "no answer; write NA in them if they are samples");
        }
        return false;
    }
    /* Answers must line up with the rows, so one that is all gaps gets an answer too. */
    const bool empty = table->waiting = like && like->fills_gaps && table->record.empties > 0;
    table->record.empties -= empty;
    reader->line = table->record.line;
    for (size_t k = 0; k < reader->width; k++) {
        row[k] = empty ? NAN : feature_of(cx, reader, table, k);
    }
    for (size_t k = 0; k < plan->blank_count; k++) {
        if (*table->record.cells[plan->blanks[k]]) {
            bad_cell(cx, table, plan->blanks[k],
                     "is in a column without a name; name it, or give its number to " DADL_OPTION(
                         "ignore"));
        }
    }
    read_asides(cx, reader, table, empty);
    if (plan->label != DADL_NOWHERE && !reader->labels) {
        *label = empty ? "" : label_of(cx, table, like != NULL);
    }
    return true;
}

static cell_table *new_table(dadl_context *cx, const dadl_read_options *options,
                             dadl_records *records)
{
    cell_table *table = DADL_NEW(cx, cell_table, 1);
    table->records = records;
    table->last = dadl_buffer_new(cx);
    table->no_labels =
        dadl_list_of(cx, dadl_format(cx, "%s,%s", options->unlabelled ? options->unlabelled : "",
                                     options->missing ? options->missing : ""));
    return table;
}

void dadl_open_cells(dadl_context *cx, dadl_reader *reader, dadl_records *records)
{
    cell_table *table = new_table(cx, &reader->options, records);
    table->plan = dadl_plan_cells(cx, reader, records);
    records->done = table->plan.header.skipped;
    /* Look ahead for the decimal mark, which settles what an early "1,234" means. */
    for (size_t i = records->done; i < records->sampled; i++) {
        for (size_t k = 0; k < reader->width && !table->decimal; k++) {
            double value = 0;
            const char *problem = NULL;
            parse_cell(table, dadl_sample_cell(records, i, table->plan.features[k]), &value,
                       &problem);
        }
    }
    reader->state = table;
    reader->next = next_row;
}

/* Labels are alone, or in the column with a name or number, or alone beside the rows' names. */
static bool plan_labels(dadl_context *cx, cell_table *table, const char *name)
{
    dadl_records *records = table->records;
    const dadl_cell_row *top = &records->sample[0];
    const bool is_short = dadl_is_short_header(records, 0);
    const bool row_names = is_short || (top->count > 1 && !*top->cells[0]);
    const size_t column =
        dadl_is_count(name) ? DADL_NOWHERE : dadl_named_column(top->cells, top->count, name);
    table->plan.header.count = top->count + is_short;
    table->plan.label = column == DADL_NOWHERE ? row_names : column + is_short;
    const bool several = table->plan.header.count > 1 + (size_t)row_names;
    if (column == DADL_NOWHERE && several) {
        table->plan.label = dadl_find_column(NULL, NULL, table->plan.header.count, name);
    }
    if (table->plan.label == DADL_NOWHERE) {
        dadl_fail(cx,
                  "%s: has several columns, and none is named '%.80s'; write one label a "
                  "line, or name the column with " DADL_OPTION("label"),
                  records->path, name);
    }
    records->done = column != DADL_NOWHERE || row_names || records->headed;
    return row_names;
}

void dadl_cell_labels(dadl_context *cx, dadl_reader *reader, dadl_records *records)
{
    const dadl_read_options *options = &reader->options;
    cell_table *table = new_table(cx, options, records);
    const bool row_names = plan_labels(cx, table, options->label ? options->label : "label");
    dadl_buffer *labels = dadl_buffer_new(cx);
    dadl_buffer *ids = dadl_buffer_new(cx);
    while (advance(cx, table)) {
        dadl_require_size(cx, records->path, ++reader->label_count, 1);
        dadl_push_text(cx, labels, label_of(cx, table, false));
        dadl_push_text(cx, ids, row_names ? table->record.cells[0] : "");
    }
    reader->labels = dadl_texts_of(cx, labels, reader->label_count);
    reader->label_ids = row_names ? dadl_texts_of(cx, ids, reader->label_count) : NULL;
}
