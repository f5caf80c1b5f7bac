#include "pipeline/inputs.h"

#include "core/text.h"
#include "core/wording.h"
#include "diagnose/checks.h"
#include "pipeline/responses.h"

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

void dadl_unlabel(dadl_context *cx, dadl_table *table, const char *list)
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
static const char *lasting_marks(dadl_context *cx, const char *list, const dadl_vocabulary *classes)
{
    const dadl_texts marks = marks_of(cx, list);
    const char *kept = NULL;
    for (size_t k = 0; k < marks.count; k++) {
        if (dadl_class_of(classes, marks.texts[k]) == classes->count) {
            kept = with_mark(cx, kept, marks.texts[k]);
        } else {
            dadl_warn(cx, "marks", NULL,
                      "'%s' marks unlabelled rows only in the target, and stays a class in the "
                      "sources; if it is none, empty those cells",
                      marks.texts[k]);
        }
    }
    return kept;
}

/* ---- Stated class shares ---- */

static double *unscaled_shares(dadl_context *cx, const dadl_dataset *data, const char *text)
{
    const dadl_vocabulary *classes = &data->classes;
    double *shares = DADL_NEW(cx, double, classes->count);
    for (size_t s = 0; strcmp(text, "source") == 0 && s < data->problem.sources; s++) {
        const dadl_domain *source = &data->problem.domains[s];
        for (size_t i = 0; i < source->x->size1; i++) {
            shares[source->y[i]] += source->weights ? source->weights[i] : 1;
        }
    }
    for (size_t c = 0; strcmp(text, "even") == 0 && c < classes->count; c++) {
        shares[c] = 1;
    }
    const dadl_stated_shares stated = dadl_parse_shares(cx, text);
    for (size_t k = 0; k < stated.count; k++) {
        const size_t c = dadl_lookup(cx, "class in " DADL_OPTION("shares"), stated.classes[k],
                                     classes->names, classes->count);
        if (shares[c] > 0) {
            dadl_fail(cx, DADL_OPTION("shares") " names '%.80s' twice; name it once",
                      stated.classes[k]);
        }
        shares[c] = stated.shares[k];
    }
    return shares;
}

static const double *shares_of(dadl_context *cx, const dadl_dataset *data, const char *text)
{
    double *shares = unscaled_shares(cx, data, text);
    const dadl_domain *target = dadl_target(&data->problem);
    for (size_t i = 0; i < target->x->size1; i++) {
        if (shares[target->y[i]] == 0) {
            dadl_fail(cx,
                      "a target row is labelled '%.80s', to which " DADL_OPTION(
                          "shares") " gives no share",
                      data->classes.names[target->y[i]]);
        }
    }
    double sum = 0;
    for (size_t c = 0; c < data->classes.count; c++) {
        sum += shares[c];
    }
    for (size_t c = 0; c < data->classes.count; c++) {
        shares[c] /= sum;
    }
    return shares;
}

/* ---- Domains ---- */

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

static void note_tables(dadl_context *cx, const dadl_table *tables, size_t sources, size_t count)
{
    const bool summed = sources > MOST_SOURCES_LISTED && tables->domains;
    if (summed) {
        dadl_note(cx, "rows", NULL, "%s",
                  outline(cx, dadl_counted(cx, sources, "source"), tables, sources));
    }
    for (size_t d = summed ? sources : 0; d < count && dadl_table_rows(&tables[d]); d++) {
        const char *name = dadl_format(cx, "%s %s", d < sources ? "source" : "target",
                                       dadl_shown(cx, tables[d].path));
        dadl_note(cx, "rows", NULL, "%s", outline(cx, name, &tables[d], 1));
    }
}

/* A table for each domain, with the targets last, in the order that they are named. */
static void divide(dadl_context *cx, dadl_given *given, dadl_texts to)
{
    const dadl_table *whole = given->tables;
    if (!whole->domains) {
        dadl_fail(cx, "%s: has no column of domains; name it with " DADL_OPTION("domain"),
                  whole->path);
    }
    size_t count = 0;
    dadl_table *tables = dadl_split_table(cx, whole, to.texts[0], &count);
    for (size_t t = 1; t < to.count; t++) {
        const char *name = dadl_plain_label(to.texts[t], DADL_NEW(cx, char, DADL_NUMBER_SIZE));
        size_t d = 0;
        while (d < count - t && strcmp(tables[d].domains[0], name) != 0) {
            d++;
        }
        if (d == count - t || t + 1 == count) {
            dadl_fail(
                cx,
                "%s: '%.80s' is no further domain, or leaves no source; check " DADL_OPTION("to"),
                whole->path, name);
        }
        const dadl_table target = tables[d];
        memmove(tables + d, tables + d + 1, (count - d - 1) * sizeof *tables);
        tables[count - 1] = target;
    }
    given->tables = tables;
    given->sources = count - to.count;
    given->targets = to.count;
}

/* Their values in a column of domains or, if there are several targets, their tables' names. */
static const char *const *names_of(dadl_context *cx, const dadl_given *given)
{
    const size_t count = given->sources + given->targets;
    const char **names = DADL_NEW(cx, const char *, count + 1);
    bool named = given->targets > 1;
    for (size_t d = 0; d < count; d++) {
        const dadl_table *table = &given->tables[d];
        names[d] = table->domains ? table->domains[0] : table->path;
        named |= table->domains != NULL;
    }
    names[count] = ""; /* of the target that stands in for none */
    return named ? names : NULL;
}

/* ---- The whole ---- */

bool dadl_drops_outliers(dadl_context *cx, const dadl_options *options)
{
    return !options->set || dadl_is(cx, dadl_recipe_of(cx, options).model, "wild", "drop");
}

/* Returns the tables as numbers; without a target, one of no rows is added. */
static dadl_table *encode_all(dadl_context *cx, const dadl_given *given,
                              const dadl_options *options, const dadl_encoder **encoder)
{
    const size_t count = given->sources + given->targets;
    dadl_table *tables = DADL_NEW(cx, dadl_table, count + 1);
    memcpy(tables, given->tables, count * sizeof *tables);
    dadl_reconcile(cx, tables, count);
    tables[count] = dadl_table_pick_rows(cx, &tables[count - 1], NULL, 0);
    dadl_log *decisions = dadl_log_new(cx);
    dadl_log *outer = dadl_listen(cx, decisions);
    for (size_t d = 0; d < count; d++) {
        dadl_check_table(cx, &tables[d]);
    }
    *encoder = dadl_fit_encoder(
        cx, tables, count + !given->targets,
        (dadl_encoder_options){given->sources, options->use, dadl_drops_outliers(cx, options)});
    dadl_log *found = dadl_log_new(cx);
    dadl_listen(cx, found);
    for (size_t d = 0; d < count; d++) {
        tables[d] = dadl_encode(cx, *encoder, d, &tables[d]);
    }
    tables[count] = dadl_table_pick_rows(cx, &tables[count - 1], NULL, 0);
    dadl_listen(cx, outer);
    note_tables(cx, tables, given->sources, count);
    for (size_t k = 0; k < found->count; k++) { /* of which the encoder has told the rest */
        dadl_message m = *found->messages[k];
        if (strcmp(m.code, "sentinels") == 0) {
            m = (dadl_message){DADL_NOTE, m.code, "", m.text};
            dadl_log_add(cx, decisions, &m);
        }
    }
    for (size_t k = 0; k < decisions->count; k++) {
        dadl_message m = *decisions->messages[k];
        m.level = given->chosen_columns && strcmp(m.code, "columns") != 0 ? DADL_WARNING : m.level;
        dadl_say(cx, &m);
    }
    return tables;
}

dadl_inputs dadl_prepare_inputs(dadl_context *cx, dadl_given given, const dadl_options *options)
{
    if (!options->domain != !options->to || (options->to && given.sources + given.targets > 1)) {
        dadl_fail(cx, DADL_OPTION("domain") " and " DADL_OPTION(
                          "to") " go together, and with a single table");
    }
    if (options->to) {
        divide(cx, &given, dadl_lines_of(cx, options->to));
    }
    const char *marks = options->unlabelled;
    for (size_t d = 0; d < given.sources + given.targets; d++) {
        dadl_unlabel(cx, &given.tables[d],
                     d < given.sources ? dadl_marks_in_sources(cx, marks) : marks);
    }
    const char *const *response =
        options->response
            ? dadl_take_responses(cx, given.tables, given.sources, given.targets, options)
            : NULL;
    if (!given.classes && !response) {
        dadl_respell_labels(cx, given.tables, given.sources + given.targets, (dadl_vocabulary){0});
    }
    dadl_inputs inputs = {.names = names_of(cx, &given), .reading = *options};
    dadl_table *tables = encode_all(cx, &given, options, &inputs.encoder);
    inputs.stood_in = given.stand_in && dadl_vocabulary_of(cx, tables, given.sources).count < 2;
    if (inputs.stood_in) {
        given.stand_in(cx, tables, given.sources);
    }
    const size_t targets = DADL_MAX(given.targets, 1);
    const dadl_vocabulary classes = response ? (dadl_vocabulary){response, 1}
                                    : given.classes
                                        ? *given.classes
                                        : dadl_vocabulary_of(cx, tables, given.sources + targets);
    inputs.data = dadl_dataset_of(cx, tables, given.sources, targets, classes);
    inputs.data.problem.categories = dadl_has_categories(inputs.encoder);
    for (size_t t = 0; t < targets; t++) {
        const dadl_dataset one = dadl_dataset_for(cx, &inputs.data, t);
        if (!options->response && !options->classes && !given.classes && !given.chosen_columns) {
            dadl_refuse_measurements(cx, &one);
        }
        dadl_check_dataset(cx, &one, marks || given.classes);
        inputs.data.problem.shares = options->shares ? shares_of(cx, &one, options->shares) : NULL;
    }
    inputs.criterion =
        dadl_criterion_of(cx, options, &classes,
                          dadl_labelled_shares(cx, &inputs.data.problem, 0, given.sources), NULL);
    inputs.reading.unlabelled = lasting_marks(cx, marks, &classes);
    return inputs;
}

void dadl_require_one_target(dadl_context *cx, const dadl_inputs *inputs)
{
    if (inputs->data.problem.more_targets > 0) {
        dadl_fail(cx, "there are several targets; ask about one at a time");
    }
    if (dadl_row_count(dadl_target(&inputs->data.problem)) == 0) {
        dadl_fail(cx, "there are no target rows; give a target, or " DADL_OPTION(
                          "domain") " and " DADL_OPTION("to"));
    }
}
