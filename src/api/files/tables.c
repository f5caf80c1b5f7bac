/* Frames that stand for files. */
#include "api/frame.h"
#include "core/text.h"
#include "io/table.h"

#include <string.h>

/* Bounds a block of predictions, which has a number for each row and class. */
enum { MOST_BLOCK_SCORES = 1 << 22 };

static const char *copied(dadl_context *cx, const char *text)
{
    return text ? dadl_format(cx, "%s", text) : NULL;
}

static const dadl_layout *layout_of(dadl_context *cx, const dadl_fitted *model, size_t domain)
{
    dadl_layout *layout = DADL_NEW(cx, dadl_layout, 1);
    *layout = dadl_encoder_layout(cx, model->encoder, domain);
    return layout;
}

static dadl_read_options reading(dadl_context *cx, const dadl_options *options,
                                 const dadl_frame *frame, dadl_purpose purpose)
{
    const dadl_fitted *model = purpose.model;
    const dadl_options said = dadl_options_over(cx, &frame->options, options);
    const dadl_options o = dadl_options_over(cx, &said, model ? &model->reading : NULL);
    if (o.to && !o.domain) {
        dadl_fail(cx, DADL_OPTION("to") " needs " DADL_OPTION(
                          "domain") ", to name the column that has that value");
    }
    const size_t domain = model && purpose.domain == model->sources
                              ? dadl_usual_domain(cx, model, &o, frame->name)
                              : purpose.domain;
    return (dadl_read_options){
        .format = o.format,
        .features = o.features,
        .sheet = o.sheet,
        .encoding = o.encoding,
        .delimiter = said.delimiter,
        .decimal = said.decimal,
        .usual_delimiter = o.delimiter,
        .usual_decimal = o.decimal,
        .header = o.header,
        .skip = o.skip,
        .label = o.response && (!model || said.response) ? o.response : o.label,
        .numeric_label = o.response != NULL,
        .label_file = frame->label_file,
        .unlabelled =
            model || purpose.is_target ? o.unlabelled : dadl_marks_in_sources(cx, o.unlabelled),
        .missing = o.missing,
        .ignore = o.ignore,
        .categorical = o.categorical,
        .keep = o.keep,
        .domain = o.domain,
        .group = o.group,
        .pairs = o.pairs,
        .weight = o.weight,
        .transpose = o.transpose != NULL,
        .compressed = true,
        .label_optional = purpose.is_target,
        .like = model ? layout_of(cx, model, domain) : NULL,
        .beside = purpose.first};
}

/* The rows whose domain is among the lines of `to`; all if that is NULL.  `picked` may be NULL. */
static dadl_table rows_of_domain(dadl_context *cx, const dadl_table *table, const char *to,
                                 const size_t **picked)
{
    if (!to) {
        return *table;
    }
    if (!table->domains) {
        dadl_fail(cx, "%s: has no column of domains; name it with " DADL_OPTION("domain"),
                  table->path);
    }
    const dadl_texts wanted = dadl_lines_of(cx, to);
    size_t *rows = DADL_NEW(cx, size_t, dadl_table_rows(table));
    size_t count = 0;
    for (size_t i = 0; i < dadl_table_rows(table); i++) {
        rows[count] = i;
        bool found = false;
        for (size_t k = 0; k < wanted.count; k++) {
            char plain[DADL_NUMBER_SIZE];
            found |= strcmp(table->domains[i], dadl_plain_label(wanted.texts[k], plain)) == 0;
        }
        count += found;
    }
    if (picked) {
        *picked = rows;
    }
    return dadl_table_pick_rows(cx, table, rows, count);
}

static _Noreturn void no_such_domain(dadl_context *cx, const dadl_frame *frame, const char *to)
{
    dadl_fail(cx, "%s: no row is of the domain '%.80s'; check " DADL_OPTION("to"), frame->name, to);
}

static dadl_table read_whole(dadl_context *cx, const dadl_options *given, const dadl_frame *frame,
                             dadl_purpose purpose)
{
    const dadl_read_options options = reading(cx, given, frame, purpose);
    const dadl_table table = dadl_read_table(cx, frame->name, &options);
    if (!purpose.model && !purpose.is_target && !purpose.correcting && !table.labels) {
        dadl_fail(cx,
                  "%s: has no labels, which a source needs; name their column 'label', or point to "
                  "them with " DADL_OPTION("%s") " or " DADL_OPTION("label-file"),
                  table.path, given->response ? "response" : "label");
    }
    const char *to = purpose.model ? given->to : NULL;
    const dadl_table picked = rows_of_domain(cx, &table, to, frame->picked);
    if (dadl_table_rows(&picked) == 0) {
        no_such_domain(cx, frame, to);
    }
    return picked;
}

static void name_label_file(dadl_context *cx, void *argument)
{
    dadl_frame *frame = argument;
    frame->label_file = copied(cx, frame->label_file);
}

dadl_frame *dadl_frame_open(const char *path, const char *label_file)
{
    dadl_frame *frame = dadl_frame_new(path, 0);
    if (frame) {
        frame->read = read_whole;
        frame->label_file = label_file;
        dadl_work_on_frame(frame, name_label_file, frame);
    }
    return frame;
}

typedef struct {
    dadl_frame *frame;
    const char *name, *value;
} setting;

static void set_option(dadl_context *cx, void *argument)
{
    const setting *s = argument;
    dadl_require_argument(cx, s->name, "the option's name");
    if (!s->frame->read || s->frame->reader) {
        dadl_fail(cx, "%s: only a file that has not been begun takes options", s->frame->name);
    }
    s->frame->options = dadl_with_option(cx, &s->frame->options, s->name, s->value);
}

void dadl_frame_set_option(dadl_frame *frame, const char *name, const char *value)
{
    dadl_work_on_frame(frame, set_option, &(setting){frame, name, value});
}

typedef struct {
    dadl_frame *frame;
    size_t domain, most;
    const dadl_classifier *classifier;
} request;

static void next_block(dadl_context *cx, void *argument)
{
    const request *r = argument;
    dadl_frame *frame = r->frame;
    if (!frame->reader) {
        const dadl_read_options options = reading(cx, &r->classifier->options, frame,
                                                  (dadl_purpose){r->classifier->fitted, r->domain});
        frame->reader = dadl_open_table(cx, frame->name, &options);
        frame->drift_count = r->classifier->fitted->targets;
        frame->drift = dadl_drift_samples(cx, r->classifier->fitted);
        frame->before_block = dadl_enter(cx);
    } else if (frame->rows == 0) {
        return;
    }
    const char *to = r->classifier->options.to;
    const size_t most = DADL_MIN(r->most, MOST_BLOCK_SCORES / r->classifier->fitted->classes.count);
    frame->passed += frame->rows;
    frame->rows = 0;
    dadl_table block;
    do {
        dadl_leave(cx, frame->before_block);
        if (!dadl_read_block(cx, frame->reader, most, &block)) {
            break;
        }
        frame->block = rows_of_domain(cx, &block, to, NULL);
        frame->labels = frame->block.labels;
        frame->rows = dadl_table_rows(&frame->block);
    } while (frame->rows == 0);
    if (frame->passed + frame->rows == 0) {
        no_such_domain(cx, frame, to);
    }
}

static void read_rows(dadl_context *cx, dadl_classifier *classifier, void *argument)
{
    request *r = argument;
    dadl_model_with(cx, classifier, r->domain);
    dadl_require_frame(cx, r->frame);
    if (!r->frame->read || r->most == 0) {
        dadl_fail(cx, "rows are read from a frame of dadl_frame_open(), 1 or more at a time");
    }
    r->classifier = classifier;
    dadl_log *log = dadl_listen(cx, NULL);
    dadl_listen(cx, log);
    dadl_listen(r->frame->cx, log); /* the reader works in the frame's context */
    dadl_work_on_frame(r->frame, next_block, r);
    dadl_listen(r->frame->cx, NULL);
    dadl_require_frame(cx, r->frame);
    if (r->frame->rows == 0 && r->frame->drift_count == classifier->fitted->targets) {
        dadl_warn_of_drift(cx, classifier->fitted, r->frame->drift, r->frame->name);
    }
}

dadl_status dadl_read_rows(dadl_classifier *classifier, dadl_frame *frame, size_t domain,
                           size_t most)
{
    return dadl_perform(classifier, read_rows, &(request){frame, domain, most});
}
