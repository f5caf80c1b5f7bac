#include "io/records.h"

#include "core/limits.h"
#include "io/format.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

const char **dadl_point_at(dadl_context *cx, dadl_buffer *cells, const char *texts, size_t count)
{
    cells->size = 0;
    const char **list = dadl_extend(cx, cells, count * sizeof(char *));
    for (size_t j = 0; j < count; j++) {
        list[j] = texts;
        texts += strlen(texts) + 1;
    }
    return list;
}

size_t dadl_commonest(const size_t *widths, size_t count, size_t *votes)
{
    size_t best = 0;
    *votes = 0;
    for (size_t i = 0; i < count; i++) {
        size_t same = 0;
        for (size_t j = 0; j < count; j++) {
            same += widths[j] == widths[i];
        }
        if (same > *votes || (same == *votes && widths[i] > best)) {
            *votes = same;
            best = widths[i];
        }
    }
    return best;
}

static bool fetch(dadl_context *cx, dadl_records *records, dadl_cell_row *record)
{
    record->empties = 0;
    if (!records->source || !records->source(cx, records->state, record)) {
        records->ends_empty |= record->empties > 0;
        records->source = NULL;
        return false;
    }
    if (record->count > 2 * DADL_MAX_COLUMNS) {
        dadl_require_size(cx, records->path, 1, record->count);
    }
    return true;
}

/* Puts a copy of a record at the end of the sample, and returns its size. */
static size_t hold(dadl_context *cx, dadl_records *records, const dadl_cell_row *record)
{
    size_t bytes = record->count * (sizeof(char *) + sizeof(bool));
    for (size_t j = 0; j < record->count; j++) {
        bytes += strlen(record->cells[j]) + 1;
    }
    if (bytes > 2 * DADL_MAX_LINE_BYTES) {
        dadl_fail(cx, "%s: line %zu is longer than the limit of %zu MiB; shorten its texts",
                  records->path, record->line, DADL_MAX_LINE_BYTES >> 20U);
    }
    dadl_buffer *buffer = records->copies[records->sampled];
    dadl_cell_row *copy = &records->sample[records->sampled++];
    buffer->size = 0;
    *copy = *record;
    copy->cells = dadl_extend(cx, buffer, bytes);
    char *text = (char *)(copy->cells + record->count);
    if (record->stored) {
        copy->stored = memcpy(text, record->stored, record->count * sizeof(bool));
        text += record->count * sizeof(bool);
    }
    for (size_t j = 0; j < record->count; j++) {
        copy->cells[j] = text;
        text = stpcpy(text, record->cells[j]) + 1;
    }
    return bytes;
}

static void fill_sample(dadl_context *cx, dadl_records *records)
{
    dadl_cell_row record;
    for (size_t bytes = 0; records->sampled < DADL_SAMPLE_RECORDS &&
                           (records->sampled < DADL_LEAST_SAMPLE || bytes < DADL_SAMPLE_BYTES) &&
                           fetch(cx, records, &record);) {
        bytes += hold(cx, records, &record);
    }
}

dadl_records *dadl_records_of(dadl_context *cx, const char *path, const dadl_dialect *dialect,
                              dadl_record_source *source, void *state)
{
    dadl_records *records = DADL_NEW(cx, dadl_records, 1);
    *records = (dadl_records){path,
                              .header = dialect->header,
                              .notation = {dialect->decimal},
                              .usual_decimal = dialect->usual_decimal,
                              .source = source,
                              .state = state};
    for (size_t i = 0; i < DADL_SAMPLE_RECORDS; i++) {
        records->copies[i] = dadl_buffer_new(cx);
    }
    fill_sample(cx, records);
    const size_t line = dialect->header == DADL_NO_HEADER ? 0 : dialect->header;
    if (line && (records->sampled == 0 || records->sample->line != line)) {
        dadl_fail(
            cx,
            "%s: has nothing on line %zu; give the line of the columns' names with " DADL_OPTION(
                "header"),
            path, line);
    }
    if (records->sampled == 0) {
        dadl_fail(cx, "%s: is empty; give it at least one row", path);
    }
    size_t widths[DADL_SAMPLE_RECORDS];
    for (size_t i = 0; i < records->sampled; i++) {
        widths[i] = records->sample[i].count;
    }
    records->width = dadl_commonest(widths, records->sampled, &(size_t){0});
    return records;
}

const char *dadl_sample_cell(const dadl_records *records, size_t i, size_t j)
{
    return j < records->sample[i].count ? records->sample[i].cells[j] : "";
}

bool dadl_next_record(dadl_context *cx, dadl_records *records, dadl_cell_row *record)
{
    if (records->done < records->sampled) {
        *record = records->sample[records->done++];
        return true;
    }
    records->done = records->sampled = 0;
    return fetch(cx, records, record);
}

/* The first cell that is filled, or "", and how many are, up to 3. */
static const char *first_cell(const dadl_cell_row *record, size_t *filled)
{
    const char *first = "";
    for (size_t j = 0; j < record->count && *filled < 3; j++) {
        *filled += *record->cells[j] != '\0';
        first = *first ? first : record->cells[j];
    }
    return first;
}

const char *dadl_lone_word(const dadl_cell_row *record)
{
    size_t filled = 0;
    const char *first = first_cell(record, &filled);
    return filled == 1 && dadl_is_word(first) ? first : NULL;
}

bool dadl_is_summary(const dadl_cell_row *record)
{
    const char *first = first_cell(record, &(size_t){0});
    return isalpha((unsigned char)*first) && strlen(first) < sizeof "grand totals:" &&
           fnmatch("?(grand )@(total?(s|e)|sum?(a|me)|gesamt|mean|average|median|sd|min|max)?(:)",
                   first, FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

/* A lone name may be a sample whose other cells are gaps, unless it is set apart from the rows. */
static bool is_note(const dadl_records *records, const dadl_cell_row *record, bool below_note)
{
    size_t filled = 0;
    const char *first = first_cell(record, &filled);
    const bool apart = below_note || record->empties > 0;
    const bool cut = record->count < records->width;
    if ((!cut && (filled > 2 || records->width <= 2)) || !dadl_is_word(first)) {
        return false;
    }
    return filled == 1 || cut ? apart || strchr(first, ' ') || (cut && filled == 1)
                              : apart && (first[strlen(first) - 1] == ':' || strstr(first, ": "));
}

/* Makes the sample the record just given and those that follow it. */
static void look_ahead(dadl_context *cx, dadl_records *records, dadl_cell_row *record)
{
    if (records->sampled == 0) {
        hold(cx, records, record);
    } else {
        records->sampled -= records->done - 1;
        for (size_t i = 0; i < records->sampled; i++) {
            dadl_buffer *spare = records->copies[i];
            records->sample[i] = records->sample[records->done - 1 + i];
            records->copies[i] = records->copies[records->done - 1 + i];
            records->copies[records->done - 1 + i] = spare;
        }
    }
    records->done = 1;
    fill_sample(cx, records);
    *record = *records->sample;
}

bool dadl_ends_table(dadl_context *cx, dadl_records *records, dadl_cell_row *record, bool totals)
{
    if (records->nominal || (!totals && !is_note(records, record, false))) {
        return false;
    }
    look_ahead(cx, records, record);
    for (size_t i = 1; i < records->sampled; i++) {
        if (!is_note(records, &records->sample[i], true) && !dadl_is_summary(&records->sample[i])) {
            return false;
        }
    }
    if (records->source) {
        return false;
    }
    dadl_note(cx, "footer", records->path, "the table ends before line %zu, which was taken for %s",
              record->line, totals ? "totals" : "a note");
    records->done = records->sampled;
    records->ends_empty = false;
    return true;
}

void dadl_require_cells(dadl_context *cx, const dadl_records *records, const dadl_cell_row *record,
                        size_t count)
{
    size_t found = record->count;
    while (found > count && !*record->cells[found - 1]) {
        found--;
    }
    if (found != count) {
        dadl_fail(cx, "%s: line %zu has %zu cell%s where %zu are expected; %s", records->path,
                  record->line, found, found == 1 ? "" : "s", count,
                  found < count ? "complete the row, or pass over it with " DADL_OPTION("skip")
                                : "put quotes around any cell that holds the separator, or give "
                                  "that with " DADL_OPTION("delimiter"));
    }
}
