/* Samples and labels from records of text cells. */
#include "core/text.h"
#include "io/cell_plan.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_NUMBER = 64 };

/* Totals that are printed with fewer digits than their terms are this close to the sums. */
static const double TOTALS_TOLERANCE = 0.005;

typedef struct {
    dadl_column_notation notation;
    bool verbatim; /* it holds categories, so that 250.10 is not 250.1 */
    double sum;
} column_state;

typedef struct {
    dadl_records *records;
    dadl_cell_plan plan;
    dadl_texts no_labels; /* what the options say of a label such as NA */
    dadl_cell_row record; /* the last one read */
    bool waiting;         /* it has yet to be given, after its rows of empty cells */
    bool stopped;         /* every row ends in a full stop */
    dadl_buffer *last;    /* its last cell, less a full stop */
    column_state *columns;
    dadl_column_notation weights, responses;
    char label[DADL_NUMBER_SIZE], sides[DADL_ROW_KEPT][DADL_NUMBER_SIZE];
} cell_table;

/* In a file of decimal commas, a number with a point for its comma; or else the cell itself. */
static const char *with_point(const cell_table *table, const char *cell, char copy[LONGEST_NUMBER])
{
    const char *comma = table->records->notation.decimal == ',' ? strchr(cell, ',') : NULL;
    double value = 0;
    if (!comma || strlen(cell) >= LONGEST_NUMBER) {
        return cell;
    }
    stpcpy(copy, cell);
    copy[comma - cell] = '.';
    return dadl_parse_number(copy, &value) ? copy : cell;
}

static _Noreturn void bad_cell(dadl_context *cx, const cell_table *table, size_t j,
                               const char *problem)
{
    const char *name = table->plan.header.names ? table->plan.header.names[j] : "";
    dadl_fail(cx, "%s: line %zu, column %zu%s: '%.40s' %s", table->records->path,
              table->record.line, j + 1, *name ? dadl_format(cx, " (%.80s)", name) : "",
              table->record.cells[j], problem);
}

/* In ARFF, a declared value is never a gap. */
static bool is_gap(const cell_table *table, size_t j, const char *cell)
{
    return !(table->records->nominal && table->records->nominal[j]) && dadl_means_missing(cell);
}

/* NaN if the cell is no number. */
static double number_at(dadl_context *cx, cell_table *table, size_t j,
                        dadl_column_notation *notation)
{
    const dadl_cell_row *record = &table->record;
    if (record->stored && record->stored[j]) {
        return strtod(record->cells[j], NULL);
    }
    double value = 0;
    const char *problem =
        dadl_read_typed(&table->records->notation, notation, record->cells[j], &value);
    if (problem) {
        bad_cell(cx, table, j, problem);
    }
    return value;
}

static double feature_of(dadl_context *cx, dadl_reader *reader, cell_table *table, size_t k)
{
    const size_t j = table->plan.features[k];
    const char *cell = j == DADL_NOWHERE ? "" : table->record.cells[j];
    column_state *c = &table->columns[k];
    if (!*cell || dadl_is_marked(reader->marks, k, cell, NAN)) {
        return NAN;
    }
    double value = c->verbatim ? NAN : number_at(cx, table, j, &c->notation);
    if (!isnan(value)) {
        c->sum += value;
        return value;
    }
    char copy[LONGEST_NUMBER];
    char number[DADL_NUMBER_SIZE];
    cell = dadl_plain_label(with_point(table, cell, copy), number);
    const bool marked = reader->marks.count && dadl_parse_number(cell, &value) &&
                        dadl_is_marked(reader->marks, k, cell, value);
    const bool dot = !c->verbatim && strcmp(cell, ".") == 0; /* as SAS and Stata write a gap */
    return marked || dot || is_gap(table, j, cell) ? NAN : dadl_text_value(cx, reader, cell);
}

/* A cell that names a class or a domain: "7,0" is "7" in a file of decimal commas. */
static const char *plain_cell(const cell_table *table, const char *cell,
                              char number[DADL_NUMBER_SIZE])
{
    char copy[LONGEST_NUMBER];
    const char *pointed = with_point(table, cell, copy);
    return dadl_plain_label(pointed, number) == pointed ? cell : number;
}

/* A cell that is no number stays as it is, for whoever needs the response to name. */
static const char *response_of(dadl_context *cx, const dadl_reader *reader, cell_table *table)
{
    const size_t j = table->plan.label;
    const char *cell = table->record.cells[j];
    const double value = *cell ? number_at(cx, table, j, &table->responses) : NAN;
    double plain = 0;
    if (dadl_is_marked(reader->marks, DADL_NOWHERE, cell, value) || dadl_means_missing(cell) ||
        strcmp(cell, ".") == 0) {
        return "";
    }
    return isnan(value) || (dadl_parse_number(cell, &plain) && plain == value)
               ? cell
               : dadl_number_label(value, table->label);
}

/* "NA" is refused in training, so in a later file it can only be a missing label. */
static const char *label_of(dadl_context *cx, const dadl_reader *reader, cell_table *table,
                            bool after_training)
{
    if (reader->options.numeric_label) {
        return response_of(cx, reader, table);
    }
    const char *cell = table->record.cells[table->plan.label];
    if (!is_gap(table, table->plan.label, cell)) {
        return plain_cell(table, cell, table->label);
    }
    if (!after_training && !dadl_is_error_cell(cell) &&
        dadl_named_column(table->no_labels.texts, table->no_labels.count, cell) == DADL_NOWHERE) {
        bad_cell(cx, table, table->plan.label,
                 dadl_format(
                     cx,
                     "could be a class or a missing label; add " DADL_OPTION_AS(
                         "unlabelled", "'%s'") " if such rows have no label, or rename the class",
                     cell));
    }
    return "";
}

/* A row of totals says so, and most of its numbers are the sums of their columns. */
static bool holds_totals(const dadl_reader *reader, const cell_table *table)
{
    const dadl_cell_row *record = &table->record;
    if (reader->done < 2 || !dadl_is_summary(record)) {
        return false;
    }
    size_t sums = 0;
    size_t others = 0;
    for (size_t k = 0; k < reader->width; k++) {
        const size_t j = table->plan.features[k];
        const double sum = table->columns[k].sum;
        double value = 0;
        if (j < record->count && sum != 0 &&
            dadl_typed_number(record->cells[j],
                              (char)(record->stored && record->stored[j]
                                         ? '.'
                                         : table->records->notation.decimal),
                              &value)) {
            *(fabs(value - sum) <= TOTALS_TOLERANCE * fabs(sum) ? &sums : &others) += 1;
        }
    }
    return sums > 0 && sums >= others;
}

/* Moves to the next record.  False at the end. */
static bool advance(dadl_context *cx, const dadl_reader *reader, cell_table *table)
{
    dadl_cell_row *record = &table->record;
    if (!dadl_next_record(cx, table->records, record) ||
        dadl_ends_table(cx, table->records, record, holds_totals(reader, table))) {
        return false;
    }
    const size_t count = table->plan.header.count;
    dadl_require_cells(cx, table->records, record, count);
    const size_t length = table->stopped ? strlen(record->cells[count - 1]) : 0;
    if (length > 0 && record->cells[count - 1][length - 1] == '.') {
        table->last->size = 0;
        dadl_push_text(cx, table->last, record->cells[count - 1]);
        table->last->bytes[length - 1] = '\0';
        record->cells[count - 1] = table->last->bytes;
    }
    return true;
}

/* A later file's weights play no part in its answers, so there a gap counts as 1. */
static double weight_of(dadl_context *cx, const dadl_reader *reader, cell_table *table, size_t j)
{
    const double value = number_at(cx, table, j, &table->weights);
    if (!(value >= 0) && !reader->options.like) {
        bad_cell(cx, table, j, "is no weight; give each row a number from 0 up");
    }
    return value >= 0 ? value : 1;
}

static void read_asides(dadl_context *cx, dadl_reader *reader, cell_table *table, bool empty)
{
    for (size_t k = 0; k < DADL_ROW_KEPT + reader->head.kept_names.count; k++) {
        const size_t j = table->plan.asides[k];
        const char *cell = j == DADL_NOWHERE ? NULL : empty ? "" : table->record.cells[j];
        if (cell && k == DADL_ROW_weight) {
            reader->numbers[k] = empty ? 1 : weight_of(cx, reader, table, j);
        } else if (cell && k != DADL_ROW_NAME && k < DADL_ROW_KEPT) {
            /* The domain "NA" may be North America. */
            const bool none = k == DADL_ROW_domain
                                  ? strcmp(cell, "?") == 0 || dadl_is_error_cell(cell)
                                  : dadl_means_missing(cell);
            cell = none || dadl_is_marked(reader->marks, DADL_NOWHERE, cell, NAN)
                       ? ""
                       : plain_cell(table, cell, table->sides[k]);
        }
        reader->asides[k] = cell;
    }
}

/* Whether a column held categories in training, or does in the source. */
static bool had_categories(const dadl_reader *reader, size_t k, const size_t *in_source)
{
    const dadl_layout *like = reader->options.like;
    const dadl_table *source = reader->options.beside;
    if (like) {
        return like->categorical && like->categorical[k];
    }
    const size_t j = in_source ? in_source[k] : DADL_NOWHERE;
    return j != DADL_NOWHERE && ((source->categorical && source->categorical[j]) ||
                                 (source->levels && source->levels[j].count));
}

/* Looks ahead for columns of categories, and in the others for the decimal mark. */
static void preview(dadl_context *cx, const dadl_reader *reader, cell_table *table)
{
    dadl_records *records = table->records;
    const dadl_table *head = &reader->head;
    const dadl_table *source = reader->options.beside;
    const size_t *in_source = source && source->columns && head->columns
                                  ? dadl_match_names(cx, head->columns, reader->width,
                                                     source->columns, dadl_table_width(source))
                                  : NULL;
    for (size_t k = 0; k < reader->width; k++) {
        const size_t j = table->plan.features[k];
        size_t words = 0;
        size_t numbers = 0;
        for (size_t i = records->done; i < records->sampled; i++) {
            const char *cell = dadl_sample_cell(records, i, j);
            double value = 0;
            const bool number = dadl_typed_number(cell, 0, &value);
            numbers += number;
            words += !number && dadl_is_word(cell) && strcmp(cell, ".") != 0 &&
                     !dadl_is_marked(reader->marks, k, cell, NAN);
        }
        column_state *c = &table->columns[k];
        c->verbatim = words >= DADL_MAX(numbers, 1) ||
                      (head->categorical && head->categorical[k]) ||
                      had_categories(reader, k, in_source);
        for (size_t i = records->done; !c->verbatim && i < records->sampled; i++) {
            const dadl_cell_row *r = &records->sample[i];
            if (j < r->count && !(r->stored && r->stored[j])) {
                dadl_preview_typed(&records->notation, r->cells[j]);
            }
        }
    }
    if (!records->notation.decimal) {
        records->notation.decimal = records->usual_decimal;
    }
}

static bool next_row(dadl_context *cx, dadl_reader *reader, double *row, const char **label)
{
    cell_table *table = reader->state;
    const dadl_cell_plan *plan = &table->plan;
    const dadl_layout *like = reader->options.like;
    if (reader->done == 0) {
        preview(cx, reader, table);
    }
    if (!table->waiting && !advance(cx, reader, table)) {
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
        const size_t j = plan->blanks[k];
        if (*table->record.cells[j] && reader->done == 0 && !dadl_is_word(table->record.cells[j])) {
            bad_cell(cx, table, j,
                     "is in a column without a name; name it, give its number to " DADL_OPTION(
                         "ignore") ", or give the line of names with " DADL_OPTION("header"));
        }
        if (*table->record.cells[j]) {
            dadl_note(cx, "remarks", reader->head.path, "left out column %zu, which has no name",
                      j + 1);
        }
    }
    read_asides(cx, reader, table, empty);
    if (plan->label != DADL_NOWHERE && !reader->labels) {
        *label = empty ? "" : label_of(cx, reader, table, like != NULL);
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

/* C4.5 starts a comment with a bar, and may end a row with a full stop. */
static bool ends_in_stops(const dadl_records *records, size_t first)
{
    for (size_t i = first; i < records->sampled; i++) {
        const char *last = records->sample[i].cells[records->sample[i].count - 1];
        if (!*last || last[strlen(last) - 1] != '.') {
            return false;
        }
    }
    return first > 0 && *records->sample[0].cells[0] == '|';
}

void dadl_open_cells(dadl_context *cx, dadl_reader *reader, dadl_records *records)
{
    cell_table *table = new_table(cx, &reader->options, records);
    table->plan = dadl_plan_cells(cx, reader, records);
    table->columns = DADL_NEW(cx, column_state, reader->width);
    records->done = table->plan.header.data;
    reader->rows = records->rows;
    if ((table->stopped = !table->plan.header.names && ends_in_stops(records, records->done))) {
        dadl_note(cx, "full-stops", records->path,
                  "every row ends in a full stop, which was dropped");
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
    records->done = column != DADL_NOWHERE || row_names || records->nominal;
    return row_names;
}

void dadl_cell_labels(dadl_context *cx, dadl_reader *reader, dadl_records *records)
{
    const dadl_read_options *options = &reader->options;
    cell_table *table = new_table(cx, options, records);
    const bool row_names = plan_labels(cx, table, options->label ? options->label : "label");
    dadl_buffer *labels = dadl_buffer_new(cx);
    dadl_buffer *ids = dadl_buffer_new(cx);
    while (advance(cx, reader, table)) {
        dadl_require_size(cx, records->path, ++reader->label_count, 1);
        dadl_push_text(cx, labels, label_of(cx, reader, table, false));
        dadl_push_text(cx, ids, row_names ? table->record.cells[0] : "");
    }
    reader->labels = dadl_texts_of(cx, labels, reader->label_count);
    reader->label_ids = row_names ? dadl_texts_of(cx, ids, reader->label_count) : NULL;
}
