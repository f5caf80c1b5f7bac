#include "api/gather.h"

#include "api/doubts.h"
#include "api/options.h"
#include "core/text.h"
#include "core/wording.h"
#include "features/encoder.h"

#include <string.h>

/* More sources than this are summed up in one note. */
enum { MOST_SOURCES_LISTED = 6 };

/* ---- Marks of unlabelled rows ---- */

static dadl_texts marks_of(dadl_context *cx, const char *list)
{
    size_t count = 0;
    const char **marks = list && *list ? dadl_split(cx, list, ',', &count) : NULL;
    for (size_t k = 0; k < count; k++) {
        marks[k] = dadl_plain_label(marks[k], DADL_NEW(cx, char, DADL_NUMBER_SIZE));
    }
    return (dadl_texts){marks, count};
}

static const char *with_mark(dadl_context *cx, const char *list, const char *mark)
{
    return list ? dadl_format(cx, "%s,%s", list, mark) : mark;
}

const char *dadl_marks_in_sources(dadl_context *cx, const char *marks)
{
    const dadl_texts all = marks_of(cx, marks);
    const char *words = NULL;
    double number = 0;
    for (size_t k = 0; k < all.count; k++) {
        words =
            dadl_parse_number(all.texts[k], &number) ? words : with_mark(cx, words, all.texts[k]);
    }
    return words;
}

static void unlabel(dadl_context *cx, dadl_table *table, const char *list)
{
    const dadl_texts marks = marks_of(cx, list);
    if (!table->labels || marks.count == 0) {
        return;
    }
    const char **labels = DADL_NEW(cx, const char *, dadl_table_rows(table));
    for (size_t i = 0; i < dadl_table_rows(table); i++) {
        labels[i] = table->labels[i];
        for (size_t k = 0; k < marks.count; k++) {
            labels[i] = strcmp(labels[i], marks.texts[k]) == 0 ? "" : labels[i];
        }
    }
    table->labels = labels;
}

/* Later files inherit a mark, unless it is a class too. */
static void remember_marks(dadl_context *cx, dadl_classifier *classifier,
                           const dadl_vocabulary *classes, dadl_bundle *parts)
{
    const dadl_texts marks = marks_of(cx, dadl_chosen(classifier, "unlabelled"));
    const char *kept = NULL;
    for (size_t k = 0; k < marks.count; k++) {
        if (dadl_class_of(classes, marks.texts[k]) == classes->count) {
            kept = with_mark(cx, kept, marks.texts[k]);
        } else {
            dadl_add_warning(cx, classifier,
                             dadl_format(cx,
                                         "'%s' marks unlabelled rows only in the target, and stays "
                                         "a class in the sources; if it is none, empty those cells",
                                         marks.texts[k]));
        }
    }
    if (kept) {
        dadl_put_text(cx, parts, "reading_unlabelled", kept);
    }
}

const char *dadl_inherited(dadl_context *cx, const dadl_classifier *classifier,
                           const dadl_model *model, const char *name)
{
    const char *value = dadl_chosen(classifier, name);
    const char *entry = dadl_format(cx, "reading_%s", name);
    return !value && model && dadl_find(model->parts, entry)
               ? dadl_get_text(cx, model->parts, entry)
               : value;
}

/* ---- Stated class shares ---- */

static double *unscaled_shares(dadl_context *cx, const dadl_inputs *inputs, const char *text)
{
    const dadl_vocabulary *classes = &inputs->classes;
    double *shares = DADL_NEW(cx, double, classes->count);
    for (size_t s = 0; strcmp(text, "source") == 0 && s < inputs->problem.sources; s++) {
        const dadl_domain *source = &inputs->problem.domains[s];
        for (size_t i = 0; i < source->x->size1; i++) {
            shares[source->y[i]] += source->weights ? source->weights[i] : 1;
        }
    }
    for (size_t c = 0; strcmp(text, "even") == 0 && c < classes->count; c++) {
        shares[c] = 1;
    }
    const dadl_stated_shares stated = dadl_parse_shares(cx, text);
    for (size_t k = 0; k < stated.count; k++) {
        const size_t c =
            dadl_lookup(cx, "class in --shares", stated.classes[k], classes->names, classes->count);
        if (shares[c] > 0) {
            dadl_fail(cx, "--shares names '%.80s' twice; name it once", stated.classes[k]);
        }
        shares[c] = stated.shares[k];
    }
    return shares;
}

static const double *shares_of(dadl_context *cx, const dadl_inputs *inputs, const char *text)
{
    double *shares = unscaled_shares(cx, inputs, text);
    const dadl_domain *target = dadl_target(&inputs->problem);
    for (size_t i = 0; i < target->x->size1; i++) {
        if (shares[target->y[i]] == 0) {
            dadl_fail(cx, "a target row is labelled '%.80s', to which --shares gives no share",
                      inputs->classes.names[target->y[i]]);
        }
    }
    double sum = 0;
    for (size_t c = 0; c < inputs->classes.count; c++) {
        sum += shares[c];
    }
    for (size_t c = 0; c < inputs->classes.count; c++) {
        shares[c] /= sum;
    }
    return shares;
}

/* ---- A problem ---- */

/* "a.csv: 90 rows of 12 features, 9 labelled", of `count` tables together. */
static const char *outline(dadl_context *cx, const char *name, const dadl_table *tables,
                           size_t count)
{
    size_t rows = 0;
    size_t labelled = 0;
    for (const dadl_table *t = tables; t < tables + count; t++) {
        for (size_t i = 0; i < dadl_table_rows(t); i++, rows++) {
            labelled += dadl_is_labelled(t, i);
        }
    }
    const char *how_many = labelled ? dadl_format(cx, "%zu", labelled) : "none";
    return dadl_format(cx, "%s: %s of %s, %s labelled", name, dadl_counted(cx, rows, "row"),
                       dadl_counted(cx, dadl_table_width(tables), "feature"),
                       labelled == rows ? "all" : how_many);
}

static void note_tables(dadl_context *cx, dadl_classifier *classifier, const dadl_table *tables,
                        size_t sources)
{
    const bool summed = sources > MOST_SOURCES_LISTED && tables->domains;
    if (summed) {
        dadl_add_note(cx, classifier,
                      outline(cx, dadl_counted(cx, sources, "source"), tables, sources));
    }
    for (size_t d = summed ? sources : 0; d <= sources && dadl_table_rows(&tables[d]); d++) {
        const char *name = dadl_format(cx, "%s %s", d < sources ? "source" : "target",
                                       dadl_shown(cx, tables[d].path));
        dadl_add_note(cx, classifier, outline(cx, name, &tables[d], 1));
    }
}

typedef struct {
    dadl_table *tables; /* as given: the sources, then room for the target */
    const double **weights;
    size_t sources;
    bool has_target, marks_stated;
    bool from_file; /* if not, the caller chose each column, and will not expect one to be left out
                     */
} offering;

static offering offering_of(dadl_context *cx, const void *sources, size_t count)
{
    if (!sources || count == 0) {
        dadl_fail(cx, "there is no source; give at least one");
    }
    return (offering){DADL_NEW(cx, dadl_table, count + 1), DADL_NEW(cx, const double *, count + 1),
                      count};
}

static dadl_inputs encode_all(dadl_context *cx, dadl_classifier *classifier, const offering *o,
                              dadl_bundle *parts)
{
    dadl_reconcile(cx, o->tables, o->sources + o->has_target);
    if (!o->has_target) {
        o->tables[o->sources] = dadl_table_pick_rows(cx, &o->tables[o->sources - 1], NULL, 0);
    }
    dadl_log *log = dadl_log_new(cx);
    dadl_log *outer = dadl_listen(cx, log);
    const dadl_encoder *encoder = dadl_fit_encoder(cx, o->tables, o->sources + 1);
    dadl_archive_encoder(&(dadl_archive){cx, parts}, &encoder, o->sources + 1);
    dadl_listen(cx, NULL); /* the summary counts the gaps */
    dadl_table *encoded = DADL_NEW(cx, dadl_table, o->sources + 1);
    for (size_t d = 0; d < o->sources + o->has_target; d++) {
        encoded[d] = dadl_encode(cx, encoder, d, &o->tables[d]);
    }
    if (!o->has_target) {
        encoded[o->sources] = dadl_table_pick_rows(cx, &encoded[o->sources - 1], NULL, 0);
    }
    dadl_listen(cx, outer);
    note_tables(cx, classifier, encoded, o->sources);
    for (size_t k = 0; k < log->count; k++) {
        const dadl_message *m = log->messages[k];
        (o->from_file || strcmp(m->code, "columns") == 0 ? dadl_note : dadl_warn)(
            cx, m->code, m->place, "%s", m->text);
    }
    const dadl_inputs inputs = dadl_inputs_of(cx, encoded, o->weights, o->sources);
    dadl_voice_doubts(cx, classifier, &inputs, o->marks_stated);
    return inputs;
}

static offering divide(dadl_context *cx, const dadl_table *table, const char *to,
                       dadl_bundle *parts)
{
    if (!table->domains) {
        dadl_fail(cx, "%s: has no column of domains; name it with --domain", table->path);
    }
    size_t count = 0;
    dadl_table *tables = dadl_split_table(cx, table, to, &count);
    const char **names = DADL_NEW(cx, const char *, count);
    for (size_t d = 0; d < count; d++) {
        names[d] = tables[d].domains[0];
    }
    dadl_put_texts(cx, parts, "domain_names", names, count);
    return (offering){tables, DADL_NEW(cx, const double *, count), count - 1, .has_target = true};
}

dadl_inputs dadl_gather(dadl_context *cx, dadl_classifier *classifier, dadl_frame *const *sources,
                        size_t source_count, dadl_frame *target, dadl_bundle *parts)
{
    offering o = offering_of(cx, sources, source_count);
    const char *domain = dadl_chosen(classifier, "domain");
    const char *to = dadl_chosen(classifier, "to");
    if (!domain != !to || (to && (target || source_count > 1))) {
        dadl_fail(cx, "--domain and --to go together, and with a single table");
    }
    o.has_target = target != NULL;
    for (size_t d = 0; d < source_count + o.has_target; d++) {
        const dadl_frame *frame = d < source_count ? sources[d] : target;
        o.tables[d] = dadl_table_of_frame(
            cx, classifier, frame,
            (dadl_purpose){.is_target = d == source_count, .first = d ? o.tables : NULL});
        o.weights[d] = frame->weights;
    }
    if (to) {
        o = divide(cx, o.tables, to, parts);
        dadl_put_text(cx, parts, "reading_domain", domain);
    }
    const char *marks = dadl_chosen(classifier, "unlabelled");
    for (size_t d = 0; d < o.sources + o.has_target; d++) {
        unlabel(cx, &o.tables[d], d < o.sources ? dadl_marks_in_sources(cx, marks) : marks);
    }
    o.marks_stated = marks != NULL;
    o.from_file = sources[0]->read != NULL;
    dadl_inputs inputs = encode_all(cx, classifier, &o, parts);
    remember_marks(cx, classifier, &inputs.classes, parts);
    const char *shares = dadl_chosen(classifier, "shares");
    inputs.problem.shares = shares ? shares_of(cx, &inputs, shares) : NULL;
    return inputs;
}

dadl_inputs dadl_gather_data(dadl_context *cx, dadl_classifier *classifier,
                             const dadl_data *sources, size_t source_count, const dadl_data *target,
                             dadl_bundle *parts)
{
    offering o = offering_of(cx, sources, source_count);
    for (size_t d = 0; d < source_count; d++) {
        o.tables[d] = dadl_table_of_data(cx, &sources[d], dadl_format(cx, "sources[%zu]", d));
    }
    o.tables[source_count] = dadl_table_of_data(cx, target, "target");
    o.has_target = true;
    return encode_all(cx, classifier, &o, parts);
}

/* ---- Rows for a model ---- */

/* Whether a warning is new for this file. */
static bool is_news(dadl_context *cx, dadl_frame *frame, const char *text)
{
    for (size_t k = 0; k < frame->told.count; k++) {
        if (strcmp(frame->told.items[k], text) == 0) {
            return false;
        }
    }
    dadl_list_add(cx, &frame->told, text);
    return true;
}

dadl_table dadl_rows_for(dadl_context *cx, dadl_classifier *classifier, dadl_frame *frame,
                         size_t domain)
{
    const dadl_model *model = dadl_model_with(cx, classifier, domain);
    dadl_log *log = dadl_log_new(cx);
    dadl_log *outer = dadl_listen(cx, log);
    dadl_table given = dadl_table_of_frame(cx, classifier, frame, (dadl_purpose){model, domain});
    unlabel(cx, &given, dadl_inherited(cx, classifier, model, "unlabelled"));
    const dadl_table rows = dadl_encode(cx, model->encoder, domain, &given);
    dadl_listen(cx, outer);
    for (size_t k = 0; k < log->count; k++) {
        const dadl_message *m = log->messages[k];
        if (!frame->reader || is_news(cx, frame, m->text)) {
            dadl_warn(cx, m->code, m->place, "%s", m->text);
        }
    }
    return rows;
}
