#include "io/cell_plan.h"

#include "core/text.h"
#include "data/columns.h"
#include "io/numbering.h"

#include <string.h>
#include <strings.h>
#include <xxhash.h>

static size_t column_of(const dadl_header *header, const char *name)
{
    return dadl_find_column(header->names, NULL, header->count, name);
}

static size_t required_column(dadl_context *cx, const dadl_reader *reader,
                              const dadl_header *header, const char *what, const char *name)
{
    const size_t j = column_of(header, name);
    if (j == DADL_NOWHERE) {
        dadl_fail(cx, "%s: has no %s '%.80s'; %s", reader->head.path, what, name,
                  header->names
                      ? dadl_suggest(cx, name, header->names, header->count)
                      : dadl_format(cx, "it has no header, so give a number from 1 to %zu",
                                    header->count));
    }
    return j;
}

/* A later file's labels are where those of training were, if it is laid out in the same way. */
static size_t remembered_label(const dadl_layout *like, const dadl_header *header)
{
    const bool same = header->count == like->file_width ||
                      (like->file_width == like->width && header->count == like->width + 1);
    if (!like->label || (dadl_is_count(like->label) && (!same || header->count == like->width))) {
        return DADL_NOWHERE;
    }
    const size_t j = column_of(header, like->label);
    const bool feature =
        j != DADL_NOWHERE && header->names &&
        dadl_named_column(like->columns, like->width, header->names[j]) != DADL_NOWHERE;
    return feature ? DADL_NOWHERE : j;
}

static size_t find_label(dadl_context *cx, const dadl_reader *reader, const dadl_records *records,
                         const dadl_header *header)
{
    const dadl_read_options *options = &reader->options;
    const dadl_layout *like = options->like;
    if (options->label) {
        /* A number means nothing in a later file that has only the features. */
        if (like && dadl_is_count(options->label) && header->count == like->width) {
            return DADL_NOWHERE;
        }
        return options->label_optional
                   ? column_of(header, options->label)
                   : required_column(cx, reader, header, "label column", options->label);
    }
    size_t j = like ? remembered_label(like, header) : DADL_NOWHERE;
    j = j == DADL_NOWHERE ? column_of(header, "label") : j;
    return j == DADL_NOWHERE && records->nominal ? column_of(header, "class") : j;
}

/* Marks the columns to ignore: of several with one name, all. */
static void find_ignored(dadl_context *cx, dadl_reader *reader, const dadl_header *header,
                         bool *used)
{
    const dadl_texts ignored = dadl_list_of(cx, reader->options.ignore);
    for (size_t k = 0; k < ignored.count; k++) {
        const size_t first = column_of(header, ignored.texts[k]);
        if (first == DADL_NOWHERE) {
            dadl_add_text(cx, &reader->head.unmatched, ignored.texts[k]);
        }
        for (size_t j = 0; j < header->count; j++) {
            used[j] |=
                j == first || (header->names && strcmp(header->names[j], ignored.texts[k]) == 0);
        }
    }
}

/* Of the side columns only the domain's must be there in fitting.  A later file that has only the
 * features has none, whatever their numbers. */
static size_t find_side(dadl_context *cx, dadl_reader *reader, const dadl_header *header, size_t k)
{
    const char *name = *dadl_side_at(&reader->options, k).column;
    const dadl_layout *like = reader->options.like;
    if (name && k == DADL_ROW_domain && !like) {
        return required_column(cx, reader, header, "domain column", name);
    }
    if (!name || (like && header->count == like->width)) {
        return DADL_NOWHERE;
    }
    const size_t j = column_of(header, name);
    if (j == DADL_NOWHERE && !like) {
        dadl_add_text(cx, &reader->head.unmatched, name);
    }
    return j;
}

static void find_asides(dadl_context *cx, dadl_reader *reader, dadl_cell_plan *plan, bool *used)
{
    const dadl_header *header = &plan->header;
    const bool all = dadl_keeps_all(&reader->options);
    const dadl_texts kept =
        all ? (dadl_texts){NULL, header->count} : dadl_list_of(cx, reader->options.keep);
    reader->asides = DADL_NEW(cx, const char *, DADL_ROW_KEPT + kept.count);
    plan->asides = DADL_NEW(cx, size_t, DADL_ROW_KEPT + kept.count);
    plan->asides[DADL_ROW_NAME] = header->names && !*header->names[0] ? 0 : DADL_NOWHERE;
    for (size_t k = DADL_ROW_NAME + 1; k < DADL_ROW_KEPT; k++) {
        const size_t j = plan->asides[k] = find_side(cx, reader, header, k);
        if (j == DADL_NOWHERE) {
            continue;
        }
        used[j] = true;
        if (j == plan->label) {
            const dadl_side side = dadl_side_at(&reader->options, k);
            dadl_fail(cx, "%s: '%.80s' cannot be both the label and the %s; name two columns",
                      reader->head.path, *side.column, side.option);
        }
    }
    const char **names = DADL_NEW(cx, const char *, kept.count);
    for (size_t k = 0; k < kept.count; k++) {
        const size_t j = all ? k : required_column(cx, reader, header, "column", kept.texts[k]);
        plan->asides[DADL_ROW_KEPT + k] = j;
        names[k] = header->names && (all || *header->names[j])
                       ? header->names[j]
                       : dadl_format(cx, "column_%zu", j + 1);
    }
    reader->head.kept_names = (dadl_texts){names, kept.count};
}

static void drop_empty_end(const dadl_records *records, const dadl_layout *like,
                           dadl_cell_plan *plan)
{
    dadl_header *header = &plan->header;
    const size_t least = like && !header->names ? like->width : 1; /* the rest may be gaps */
    for (; header->count > least && header->count - 1 != plan->label; header->count--) {
        for (size_t i = header->top; i < records->sampled; i++) {
            if (*dadl_sample_cell(records, i, header->count - 1)) {
                return;
            }
        }
    }
}

/* Every column that has no other use. */
static void take_the_rest(dadl_context *cx, dadl_reader *reader, dadl_cell_plan *plan, bool *used)
{
    const dadl_header *header = &plan->header;
    plan->features = DADL_NEW(cx, size_t, header->count);
    plan->blanks = DADL_NEW(cx, size_t, header->count);
    reader->width = plan->blank_count = 0;
    for (size_t j = 0; j < header->count; j++) {
        const char *name = header->names ? header->names[j] : NULL;
        const bool index = name && ((j == 0 && !*name) || strncmp(name, "Unnamed: 0", 10) == 0);
        if (used[j] || index) {
            continue;
        }
        if (name && !*name) {
            plan->blanks[plan->blank_count++] = j;
        } else {
            plan->features[reader->width++] = j;
        }
    }
}

/* A spectrum at other wavelengths is read as it stands, for the encoder to interpolate. */
static void take_by_name(dadl_context *cx, dadl_reader *reader, dadl_cell_plan *plan, bool *used)
{
    const dadl_layout *like = reader->options.like;
    const dadl_column_match match = dadl_find_features(
        cx, reader->head.path, like, (dadl_texts){plan->header.names, plan->header.count});
    if (match.interpolated) {
        take_the_rest(cx, reader, plan, used);
        const char **names = DADL_NEW(cx, const char *, reader->width);
        for (size_t k = 0; k < reader->width; k++) {
            names[k] = plan->header.names[plan->features[k]];
        }
        dadl_layout *own = DADL_NEW(cx, dadl_layout, 1);
        *own = (dadl_layout){reader->width, names, .fills_gaps = like->fills_gaps,
                             .missing = like->missing};
        reader->options.like = own;
        return;
    }
    reader->width = like->width;
    plan->features = DADL_NEW(cx, size_t, like->width);
    for (size_t k = 0; k < like->width; k++) {
        plan->features[k] = match.blends[k].left;
    }
}

/* A later file as wide as that of training has its features in the same places, unless the options
 * give one of those another use. */
static bool take_by_place(dadl_context *cx, dadl_reader *reader, dadl_cell_plan *plan,
                          const bool *used)
{
    const dadl_layout *like = reader->options.like;
    if (!like->positions || like->file_width != plan->header.count) {
        return false;
    }
    plan->features = DADL_NEW(cx, size_t, like->width);
    for (size_t k = 0; k < like->width; k++) {
        plan->features[k] = like->positions[k];
        if (used[like->positions[k]]) {
            return false;
        }
    }
    reader->width = like->width;
    return true;
}

static void find_features(dadl_context *cx, dadl_reader *reader, dadl_cell_plan *plan, bool *used)
{
    const dadl_layout *like = reader->options.like;
    if (like && like->columns && plan->header.names) {
        take_by_name(cx, reader, plan, used);
        return;
    }
    take_the_rest(cx, reader, plan, used);
    if (!like || reader->width == like->width) {
        return;
    }
    const size_t kept = dadl_keeps_all(&reader->options) ? 0 : reader->head.kept_names.count;
    if (kept == 0 || plan->header.count == like->file_width) {
        plan->blank_count = 0;
        if (take_by_place(cx, reader, plan, used)) {
            return;
        }
    }
    for (size_t k = 0; k < kept; k++) {
        used[plan->asides[DADL_ROW_KEPT + k]] = true;
    }
    take_the_rest(cx, reader, plan, used);
}

/* A name that comes again becomes NAME.1, NAME.2, ..., as in R and pandas, so that repeats match
 * in their order.  A second column of labels would be a feature that gives the answer away. */
static void number_repeats(dadl_context *cx, const dadl_reader *reader, dadl_cell_plan *plan,
                           const bool *used)
{
    const dadl_header *header = &plan->header;
    const char **names = header->names;
    if (!names) {
        return;
    }
    const bool *repeated = dadl_repeated_names(cx, names, header->count);
    const size_t room = 2 * header->count;
    struct {
        const char *name;
        size_t count;
    } *seen = dadl_alloc(cx, room, sizeof *seen);
    const char *example = NULL;
    for (size_t j = 0; j < header->count; j++) {
        if (plan->label != DADL_NOWHERE && !used[j] && *names[j] &&
            !dadl_is_count(reader->options.label ? reader->options.label : "") &&
            (reader->options.label ? strcmp : strcasecmp)(names[j], names[plan->label]) == 0) {
            dadl_fail(cx,
                      "%s: more than one column is named '%.80s'; give the labels' its own name",
                      reader->head.path, names[j]);
        }
        if (repeated[j] && !used[j] && *names[j]) {
            size_t at = XXH3_64bits(names[j], strlen(names[j])) % room;
            while (seen[at].name && strcmp(seen[at].name, names[j]) != 0) {
                at = (at + 1) % room;
            }
            seen[at].name = names[j];
            if (seen[at].count++) {
                example = names[j] = dadl_format(cx, "%s.%zu", names[j], seen[at].count - 1);
            }
        }
    }
    if (example) {
        dadl_note(cx, "repeated-names", reader->head.path,
                  "repeated names were numbered in their order, as in '%.80s'", example);
    }
}

static void describe_features(dadl_context *cx, dadl_reader *reader, const dadl_records *records,
                              dadl_cell_plan *plan)
{
    const dadl_layout *like = reader->options.like;
    dadl_table *head = &reader->head;
    head->columns = plan->header.names ? DADL_NEW(cx, const char *, reader->width) : NULL;
    head->file_width = plan->header.count;
    head->positions = DADL_NEW(cx, size_t, reader->width);
    head->categorical = records->nominal ? DADL_NEW(cx, bool, reader->width) : NULL;
    for (size_t k = 0; k < reader->width; k++) {
        const size_t j = plan->features[k];
        head->positions[k] = j == DADL_NOWHERE ? 0 : j;
        if (head->columns) {
            head->columns[k] = j == DADL_NOWHERE ? like->columns[k] : plan->header.names[j];
        }
        if (records->nominal && j != DADL_NOWHERE) {
            head->categorical[k] = records->nominal[j];
        }
        if (like && like->unused && k < like->width && like->unused[k]) {
            plan->features[k] = DADL_NOWHERE;
        }
    }
}

dadl_cell_plan dadl_plan_cells(dadl_context *cx, dadl_reader *reader, const dadl_records *records)
{
    dadl_cell_plan plan = {.header = dadl_find_header(cx, &reader->options, records)};
    dadl_follow_source(cx, reader, records, &plan.header);
    bool *used = DADL_NEW(cx, bool, plan.header.count);
    find_ignored(cx, reader, &plan.header, used);
    plan.label = find_label(cx, reader, records, &plan.header);
    if (plan.label != DADL_NOWHERE) {
        const bool ignored = used[plan.label];
        used[plan.label] = true;
        plan.label = ignored ? DADL_NOWHERE : plan.label;
    }
    drop_empty_end(records, reader->options.like, &plan);
    number_repeats(cx, reader, &plan, used);
    find_asides(cx, reader, &plan, used);
    find_features(cx, reader, &plan, used);
    describe_features(cx, reader, records, &plan);
    return plan;
}
