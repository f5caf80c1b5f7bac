/* Opening a file in its format, and resolving the options that all formats share. */
#include "io/table.h"

#include "core/text.h"
#include "io/file.h"
#include "io/format.h"
#include "io/grid.h"

#include <fnmatch.h>
#include <math.h>
#include <string.h>

typedef struct {
    const char *name, *pattern;
    /* Either its cells are text... */
    dadl_records *(*records)(dadl_context *, const char *, const dadl_dialect *);
    /* ...or it has a reader of its own. */
    void (*open)(dadl_context *, dadl_reader *);
    const char **(*labels)(dadl_context *, const char *, const char *, size_t *);
} format;

static const format FORMATS[] = {
    {"csv", "*.@(csv|tsv|tab|txt|dat|data|test|labels)?(.gz)", dadl_csv_records},
    {"tsv", "*([!.])", dadl_csv_records}, /* no extension, like standard input */
    {"xlsx", "*.xls[xm]", dadl_xlsx_records},
    {"arff", "*.arff?(.gz)", dadl_arff_records},
    {"svmlight", "*.@(svm|svmlight|libsvm)?(.gz)", NULL, dadl_open_svmlight},
    {"libsvm", "", NULL, dadl_open_svmlight},
    {"mtx", "*.@(mtx|mm)?(.gz)", NULL, dadl_open_mtx},
    {"npy", "*.npy?(.gz)", NULL, dadl_open_npy, dadl_npy_labels},
    {"idx", "*@(.idx|-ubyte)?(.gz)", NULL, dadl_open_idx, dadl_idx_labels},
    {"mat", "*.mat", NULL, dadl_open_mat, dadl_mat_labels},
};

static bool is_like(const char *pattern, const char *path)
{
    const char *slash = strrchr(path, '/');
    return fnmatch(pattern, slash ? slash + 1 : path, FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

static const format *format_named(dadl_context *cx, const char *name)
{
    const char *names[DADL_COUNT(FORMATS)];
    for (size_t i = 0; i < DADL_COUNT(FORMATS); i++) {
        names[i] = FORMATS[i].name;
    }
    return &FORMATS[dadl_lookup(cx, "format", name, names, DADL_COUNT(FORMATS))];
}

/* The last match counts, since "train-ubyte" also has no extension. */
static const format *format_of(dadl_context *cx, const char *path, const char *otherwise)
{
    for (size_t i = DADL_COUNT(FORMATS); i-- > 0;) {
        if (is_like(FORMATS[i].pattern, path)) {
            return &FORMATS[i];
        }
    }
    if (otherwise) {
        return format_named(cx, otherwise);
    }
    if (is_like("*.@(xls|xlsb|ods|numbers)", path)) {
        dadl_fail(cx, "%s: this kind of workbook is not read; save it as .xlsx or as CSV", path);
    }
    if (is_like("*.@(parquet|feather|h5ad|h5|npz|pkl)", path)) {
        dadl_fail(cx,
                  "%s: this format is not read; load it in Python and use the package dadl, or "
                  "save it as CSV",
                  path);
    }
    dadl_fail(cx,
              "%s: the extension names no known format; give one with " DADL_OPTION(
                  "format") ": csv, xlsx, arff, "
                            "svmlight, mtx, npy, idx or mat",
              path);
}

static void read_label_file(dadl_context *cx, dadl_reader *reader)
{
    const dadl_read_options *options = &reader->options;
    const char *path = options->label_file;
    const format *kind = format_of(cx, path, options->format ? "csv" : NULL);
    if (kind->records) {
        const dadl_dialect dialect = {options->encoding, .one_column = true};
        dadl_cell_labels(cx, reader, kind->records(cx, path, &dialect));
    } else if (kind->labels) {
        const dadl_mark mark = dadl_enter(cx);
        const char **labels = kind->labels(cx, path, options->label, &reader->label_count);
        reader->labels = dadl_keep(cx, mark, labels);
    } else {
        dadl_fail(cx, "%s: this format cannot hold labels alone; write one label a line", path);
    }
}

static _Noreturn void need_cells(dadl_context *cx, const dadl_reader *reader, const char *option)
{
    dadl_fail(cx, "%s: " DADL_OPTION("%s") " needs a table of cells: CSV, Excel or ARFF",
              reader->head.path, option);
}

static void open_format(dadl_context *cx, dadl_reader *reader, const format *kind)
{
    const dadl_read_options *options = &reader->options;
    if (kind->records) {
        dadl_records *records = kind->records(cx, reader->path, dadl_dialect_of(cx, options));
        if (records->nominal && options->transpose) {
            dadl_fail(cx, "%s: a line of ARFF is a sample; leave out " DADL_OPTION("transpose"),
                      records->path);
        }
        reader->head.path = records->path;
        reader->head.transposed = options->transpose;
        dadl_open_cells(cx, reader, options->transpose ? dadl_transposed(cx, records) : records);
        return;
    }
    if (options->keep && !dadl_keeps_all(options)) {
        need_cells(cx, reader, "keep");
    }
    for (size_t k = DADL_ROW_NAME + 1; k < DADL_ROW_KEPT; k++) {
        const dadl_side side = dadl_side_at(&reader->options, k);
        if (*side.column && (k == DADL_ROW_domain || !options->label_optional)) {
            need_cells(cx, reader, side.option);
        }
    }
    if (kind->open == dadl_open_mat && strcmp(reader->path, "-") == 0) {
        dadl_fail(cx, "a MAT file cannot come from standard input; give its path");
    }
    kind->open(cx, reader);
    size_t count = 0;
    const char **ignored = options->ignore ? dadl_split(cx, options->ignore, ',', &count) : NULL;
    for (size_t i = 0; i < count; i++) {
        if (*ignored[i] && !(reader->ignored >> (i % 64) & 1U)) {
            dadl_add_text(cx, &reader->head.unmatched, ignored[i]);
        }
    }
}

dadl_reader *dadl_open_table(dadl_context *cx, const char *path, const dadl_read_options *options)
{
    dadl_reader *reader = DADL_NEW(cx, dadl_reader, 1);
    reader->options = options ? *options : (dadl_read_options){0};
    options = &reader->options;
    reader->options.label_optional |= options->like || options->label_file;
    reader->path = path;
    reader->head =
        (dadl_table){.path = dadl_input_name(path),
                     .missing = options->missing,
                     .label = options->label,
                     .withheld = dadl_withheld_by(path) |
                                 (options->label_file ? dadl_withheld_by(options->label_file) : 0)};
    reader->unlabelled = dadl_list_of(cx, options->unlabelled);
    const format *kind =
        options->format ? format_named(cx, options->format) : format_of(cx, path, NULL);
    if (options->label_file) {
        read_label_file(cx, reader);
    }
    open_format(cx, reader, kind);

    const dadl_layout *like = options->like; /* which opening may have changed */
    const dadl_table *head = &reader->head;
    if (reader->width == 0) {
        dadl_fail(cx, "%s: has no features; give each sample at least one number", head->path);
    }
    dadl_require_size(cx, head->path, 1, reader->width);
    if (like && reader->width != like->width) {
        dadl_fail(
            cx,
            "%s: has %zu features where %zu are expected; give the same features as in "
            "training, name any other column with " DADL_OPTION("label") " or " DADL_OPTION(
                "ignore") ", or say where the table is with " DADL_OPTION("header") " or"
                                                                                    " " DADL_OPTION(
                                                                                        "sheet"),
            head->path, reader->width, like->width);
    }
    if (reader->labels && reader->rows && reader->rows != reader->label_count) {
        dadl_miscounted(cx, reader, dadl_format(cx, "%zu", reader->rows));
    }
    dadl_add_marks(cx, &reader->marks,
                   &(dadl_layout){reader->width, head->columns, .positions = head->positions,
                                  .missing = options->missing},
                   &reader->head.unmatched);
    if (like) {
        dadl_add_marks(cx, &reader->marks, like, &reader->head.unmatched);
    }
    dadl_declare_categorical(cx, &reader->head, reader->width, options->categorical);
    reader->options.compressed &= reader->by_entries && !reader->marks.count && !head->categorical;
    return reader;
}
