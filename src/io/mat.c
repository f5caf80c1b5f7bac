/* Samples, labels and splits in MAT files.  Copies of one data set name their variables in many
 * ways, so the usual names are known; where that leaves a doubt, the user is asked. */
#include "io/mat.h"

#include "core/text.h"
#include "io/format.h"
#include "io/mat_file.h"

#include <math.h>
#include <string.h>
#include <strings.h>

static const char *const FEATURE_NAMES[] = {"fts", "feas", "fea", "x", "features", "data", NULL};
static const char *const LABEL_NAMES[] = {"label", "labels", "gnd", "y", "class", NULL};

static bool is_among(const matvar_t *variable, const char *const *names)
{
    while (*names && strcasecmp(*names, variable->name) != 0) {
        names++;
    }
    return *names != NULL;
}

/* How many labels a variable could give: 0 unless it is a vector or rows of characters. */
static size_t label_count(const matvar_t *v)
{
    if (v->class_type == MAT_C_CHAR) {
        return v->rank == 2 ? v->dims[0] : 0;
    }
    const bool fits = dadl_mat_is_numeric(v) || (v->class_type == MAT_C_CELL && v->rank == 2);
    return fits && (v->dims[0] == 1 || v->dims[1] == 1) ? dadl_mat_length(v) : 0;
}

static bool is_named_labels(const matvar_t *v)
{
    return is_among(v, LABEL_NAMES);
}

static bool is_vector(const matvar_t *v)
{
    return label_count(v) > 0;
}

static bool is_numbers(const matvar_t *v)
{
    return dadl_mat_is_numeric(v) && !is_named_labels(v);
}

static bool is_named_features(const matvar_t *v)
{
    return dadl_mat_is_numeric(v) && is_among(v, FEATURE_NAMES);
}

static bool is_matrix(const matvar_t *v)
{
    return dadl_mat_is_numeric(v) && v->dims[0] > 1 && v->dims[1] > 1;
}

/* The one variable that passes the test, or NULL if none does.  Several are a failure. */
static matvar_t *only(dadl_context *cx, const dadl_mat *file, bool (*test)(const matvar_t *),
                      const char *what, const char *option)
{
    matvar_t *found = NULL;
    for (size_t i = 0; i < file->count; i++) {
        if (!test(file->variables[i])) {
            continue;
        }
        if (found) {
            dadl_mat_fail(cx, file,
                          dadl_format(cx, "several variables could be the %s; name one with --%s",
                                      what, option));
        }
        found = file->variables[i];
    }
    return found;
}

static matvar_t *named(dadl_context *cx, const dadl_mat *file, const char *name)
{
    matvar_t *variable = dadl_mat_find(cx, file, name);
    if (!variable) {
        dadl_mat_fail(cx, file, dadl_format(cx, "there is no variable '%.80s'", name));
    }
    return variable;
}

static const char *cell_label(dadl_context *cx, const dadl_mat *file, matvar_t *cells, size_t i,
                              char text[DADL_NUMBER_SIZE])
{
    const matvar_t *cell = cells->data ? Mat_VarGetCell(cells, (int)i) : NULL;
    if (cell && dadl_mat_is_unreadable(cell)) {
        dadl_mat_fail_unreadable(cx, file, cells->name ? cells->name : "the labels");
    }
    if (!cell || dadl_mat_length(cell) == 0) {
        return "";
    }
    if (label_count(cell) != 1 || cell->class_type == MAT_C_CELL ||
        cell->class_type == MAT_C_SPARSE) {
        dadl_fail(cx, "%s: cell %zu of the labels is not one text or one number; make it so",
                  file->path, i + 1);
    }
    return cell->class_type == MAT_C_CHAR ? dadl_mat_texts(cx, file, cell)[0]
                                          : dadl_mat_label(cx, file, cell, 0, text);
}

static const char **read_labels(dadl_context *cx, const dadl_mat *file, matvar_t *variable,
                                size_t *count)
{
    *count = label_count(variable);
    if (dadl_mat_is_unreadable(variable)) {
        dadl_mat_fail_unreadable(cx, file, variable->name ? variable->name : "the labels");
    }
    if (*count == 0) {
        dadl_mat_fail(cx, file, "the labels must be a vector of numbers or a cellstr");
    }
    dadl_require_size(cx, file->path, *count, 1);
    dadl_mat_load(cx, file, variable);
    dadl_buffer *labels = dadl_buffer_new(cx);
    const char **rows =
        variable->class_type == MAT_C_CHAR ? dadl_mat_texts(cx, file, variable) : NULL;
    const gsl_matrix *numbers =
        variable->class_type == MAT_C_SPARSE ? dadl_mat_matrix(cx, file, variable, false) : NULL;
    const dadl_mark mark = dadl_enter(cx);
    for (size_t i = 0; i < *count; i++) {
        char text[DADL_NUMBER_SIZE];
        size_t one = 0;
        if (rows) {
            dadl_push_text(cx, labels, dadl_split(cx, rows[i], '\0', &one)[0]); /* less padding */
        } else if (numbers) {
            dadl_push_text(cx, labels, dadl_number_label(numbers->data[i], text));
        } else if (variable->class_type == MAT_C_CELL) {
            dadl_push_text(cx, labels, cell_label(cx, file, variable, i, text));
        } else {
            dadl_push_text(cx, labels, dadl_mat_label(cx, file, variable, i, text));
        }
        dadl_leave(cx, mark);
    }
    return dadl_texts_of(cx, labels, *count);
}

/* For when something is not found: it may be in a variable that cannot be read. */
static void refuse_unreadable(dadl_context *cx, const dadl_mat *file)
{
    for (size_t i = 0; i < file->count; i++) {
        if (dadl_mat_is_unreadable(file->variables[i])) {
            dadl_mat_fail_unreadable(cx, file, file->variables[i]->name);
        }
    }
}

const char **dadl_mat_labels(dadl_context *cx, const char *path, const char *name, size_t *count)
{
    const dadl_mat file = dadl_mat_open(cx, path);
    matvar_t *variable =
        name ? named(cx, &file, name) : only(cx, &file, is_named_labels, "labels", "label");
    variable = variable ? variable : only(cx, &file, is_vector, "labels", "label");
    if (!variable) {
        refuse_unreadable(cx, &file);
        dadl_mat_fail(cx, &file, "there is no vector of labels");
    }
    return read_labels(cx, &file, variable, count);
}

/* Takes a variable off the file's list, so that it is chosen for nothing else. */
static bool set_aside(dadl_mat *file, const matvar_t *variable)
{
    for (size_t i = 0; i < file->count; i++) {
        if (file->variables[i] == variable) {
            memmove(file->variables + i, file->variables + i + 1,
                    (--file->count - i) * sizeof(matvar_t *));
            return true;
        }
    }
    return false;
}

static matvar_t *find_features(dadl_context *cx, const dadl_mat *file, const char *name)
{
    bool (*const tests[])(const matvar_t *) = {is_named_features, is_matrix, is_numbers};
    matvar_t *variable = name ? named(cx, file, name) : NULL;
    for (size_t k = 0; !variable && k < DADL_COUNT(tests); k++) {
        variable = only(cx, file, tests[k], "features", "features");
    }
    if (!variable) {
        refuse_unreadable(cx, file);
    } else if (dadl_mat_is_unreadable(variable)) {
        dadl_mat_fail_unreadable(cx, file, name);
    }
    if (!variable || !dadl_mat_is_numeric(variable) || dadl_mat_length(variable) == 0) {
        dadl_mat_fail(cx, file,
                      "the features must be a real matrix with one sample a row; name it "
                      "with " DADL_OPTION_AS(
                          "features",
                          "NAME") ", a field of a struct with NAME.FIELD, or a cell with NAME{1}");
    }
    return variable;
}

static matvar_t *find_labels(dadl_context *cx, const dadl_mat *file, const matvar_t *features,
                             const dadl_read_options *options)
{
    if (options->label) {
        return options->label_optional ? dadl_mat_find(cx, file, options->label)
                                       : named(cx, file, options->label);
    }
    matvar_t *labels = only(cx, file, is_named_labels, "labels", "label");
    if (labels && options->like && dadl_mat_is_unreadable(labels)) {
        return NULL; /* predicting needs none */
    }
    const bool doubtful = !labels && !options->like && !options->features;
    if (doubtful) {
        refuse_unreadable(cx, file);
    }
    for (size_t i = 0; doubtful && i < file->count; i++) {
        const matvar_t *other = file->variables[i];
        const size_t count = label_count(other);
        if (other != features && count > 1 &&
            (count == features->dims[0] || count == features->dims[1])) {
            dadl_mat_fail(
                cx, file,
                dadl_format(cx,
                            "'%.64s' may be the labels; name it with " DADL_OPTION(
                                "label") " if it "
                                         "is, and with " DADL_OPTION("ignore") " if it is not",
                            other->name));
        }
    }
    return labels == features ? NULL : labels;
}

/* Samples are rows, unless the options, the labels or the expected width show that they are
 * columns. */
static bool samples_are_columns(dadl_context *cx, const dadl_mat *file, const dadl_reader *reader,
                                size_t rows, size_t columns)
{
    const bool told = reader->options.transpose;
    if (reader->labels && (told || reader->label_count != rows) && reader->label_count != columns) {
        dadl_mat_fail(
            cx, file,
            dadl_format(cx,
                        "%zu labels do not fit features of %zu x %zu; name the "
                        "right pair with " DADL_OPTION("features") " and " DADL_OPTION("label"),
                        reader->label_count, rows, columns));
    }
    if (told || reader->labels) {
        return told || reader->label_count != rows;
    }
    if (reader->options.like) {
        return reader->options.like->width != columns && reader->options.like->width == rows;
    }
    return columns == 1;
}

static bool next_row(dadl_context *cx, dadl_reader *reader, double *row, const char **label)
{
    (void)cx;
    (void)label;
    if (reader->done == reader->rows) {
        return false;
    }
    memcpy(row, dadl_row(reader->state, reader->done), reader->width * sizeof(double));
    return true;
}

static bool next_sparse_row(dadl_context *cx, dadl_reader *reader, double *row, const char **label)
{
    (void)label;
    const dadl_sparse *x = reader->state;
    if (reader->done == reader->rows) {
        return false;
    }
    for (size_t k = x->starts[reader->done]; k < x->starts[reader->done + 1]; k++) {
        dadl_put_value(cx, reader, row, x->indices[k], x->values[k]);
    }
    return true;
}

static bool is_finite(const dadl_sparse *x)
{
    size_t k = 0;
    while (k < x->starts[x->rows] && isfinite(x->values[k])) {
        k++;
    }
    return k == x->starts[x->rows];
}

void dadl_open_mat(dadl_context *cx, dadl_reader *reader)
{
    const dadl_read_options *options = &reader->options;
    dadl_mat file = dadl_mat_open(cx, reader->path);
    size_t count = 0;
    const char **ignored = options->ignore ? dadl_split(cx, options->ignore, ',', &count) : NULL;
    for (size_t i = 0; i < count; i++) {
        if (set_aside(&file, dadl_mat_find(cx, &file, ignored[i]))) {
            dadl_note_ignored(reader, i);
        }
    }
    matvar_t *features = find_features(cx, &file, options->features);
    matvar_t *labels = reader->labels ? NULL : find_labels(cx, &file, features, options);
    if (labels == features) {
        dadl_mat_fail(cx, &file, "the features and the labels are one variable; name two");
    }
    if (labels) {
        reader->labels = read_labels(cx, &file, labels, &reader->label_count);
    }
    const size_t *size = features->dims;
    const bool transposed = samples_are_columns(cx, &file, reader, size[0], size[1]);
    reader->rows = size[transposed];
    reader->width = size[!transposed];
    const bool sparse = features->class_type == MAT_C_SPARSE;
    dadl_require_size(cx, file.path, 1, reader->width);
    dadl_require_size(cx, file.path, reader->rows, sparse ? 1 : reader->width);
    dadl_mat_load(cx, &file, features);
    if (sparse) {
        reader->state = dadl_mat_sparse(cx, &file, features, transposed);
        reader->next = next_sparse_row;
        reader->by_entries = is_finite(reader->state); /* gaps need dense rows */
    } else {
        reader->state = dadl_mat_matrix(cx, &file, features, transposed);
        reader->next = next_row;
    }
}

size_t *dadl_read_indices(dadl_context *cx, const char *path, const char *field, size_t cell,
                          size_t *count)
{
    const dadl_mark mark = dadl_enter(cx);
    const dadl_mat file = dadl_mat_open(cx, path);
    matvar_t *cells = named(cx, &file, field);
    const size_t length = cells->class_type == MAT_C_CELL ? dadl_mat_length(cells) : 0;
    if (cell >= length || !cells->data) {
        dadl_fail(cx, "%s: '%s' has %zu cells, and number %zu is wanted; ask for fewer trials",
                  path, field, length, cell + 1);
    }
    matvar_t *vector = Mat_VarGetCell(cells, (int)cell);
    if (!vector || !dadl_mat_is_numeric(vector)) {
        dadl_fail(cx, "%s: cell %zu of '%s' holds no numbers", path, cell + 1, field);
    }
    *count = dadl_mat_length(vector);
    dadl_require_size(cx, path, *count, 1);
    dadl_mat_load(cx, &file, vector);
    const double *values = dadl_mat_matrix(cx, &file, vector, true)->data;
    size_t *indices = DADL_NEW(cx, size_t, *count);
    for (size_t i = 0; i < *count; i++) {
        if (!(values[i] >= 1 && values[i] <= INT32_MAX) || values[i] != floor(values[i])) {
            dadl_fail(cx, "%s: cell %zu of '%s' holds %g; indices are whole numbers from 1", path,
                      cell + 1, field, values[i]);
        }
        indices[i] = (size_t)values[i];
    }
    return dadl_keep(cx, mark, indices);
}
