#include "io/mat_file.h"

#include "core/text.h"
#include "io/array.h"
#include "io/mat_check.h"
#include "io/mat_element.h"

#include <stdlib.h>
#include <string.h>

static const bool BIG_ENDIAN_HOST = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__;

static _Thread_local bool complained;

/* matio 1.5.27 made the message constant. */
#if MATIO_VERSION >= 1527
static void note_complaint(int level, const char *message)
#else
static void note_complaint(int level, char *message)
#endif
{
    (void)message;
    complained |= level == MATIO_LOG_LEVEL_ERROR || level == MATIO_LOG_LEVEL_CRITICAL;
}

/* HDF5 keeps its error handler for each thread, so this is done for every file. */
static void silence(void)
{
    Mat_LogInitFunc("dadl", note_complaint);
}

static void close_mat(void *mat)
{
    Mat_Close(mat);
}

static void free_variable(void *variable)
{
    Mat_VarFree(variable);
}

/* Takes an object's place in the list of variables.  It cannot be loaded. */
static matvar_t *stand_in(dadl_context *cx, const char *name)
{
    matvar_t *v = DADL_NEW(cx, matvar_t, 1);
    *v = (matvar_t){.name = dadl_format(cx, "%s", name),
                    .class_type = MAT_C_OPAQUE,
                    .rank = 2,
                    .dims = DADL_NEW(cx, size_t, 2)};
    return v;
}

dadl_mat dadl_mat_open(dadl_context *cx, const char *path)
{
    size_t count = 0;
    const char **objects = dadl_check_mat(cx, path, &count);
    silence();
    dadl_mat file = {.path = path, .mat = Mat_Open(path, MAT_ACC_RDONLY)};
    if (!file.mat) {
        dadl_mat_damaged(cx, path);
    }
    dadl_defer(cx, close_mat, file.mat);
    dadl_buffer *list = dadl_buffer_new(cx);
    for (matvar_t *variable; (variable = Mat_VarReadNextInfo(file.mat));) {
        dadl_defer(cx, free_variable, variable);
        if (variable->name && *variable->name && variable->dims && variable->rank >= 2) {
            *(matvar_t **)dadl_extend(cx, list, sizeof(matvar_t *)) = variable;
            file.count++;
        }
    }
    for (size_t i = 0; i < count; i++, file.count++) {
        *(matvar_t **)dadl_extend(cx, list, sizeof(matvar_t *)) = stand_in(cx, objects[i]);
    }
    file.variables = (void *)list->bytes;
    return file;
}

void dadl_mat_load(dadl_context *cx, const dadl_mat *file, matvar_t *variable)
{
    complained = false;
    if (Mat_VarReadDataAll(file->mat, variable) != 0 || complained) {
        dadl_mat_damaged(cx, file->path);
    }
}

/* Follows the first step of `rest`, ".field" or "{number}", and moves past it. */
static matvar_t *step_into(dadl_context *cx, matvar_t *variable, const char **rest)
{
    const char *step = *rest + 1;
    const size_t length = variable->data ? dadl_mat_length(variable) : 0;
    if (**rest == '.') {
        *rest = step + strcspn(step, ".{");
        const char *field = dadl_format(cx, "%.*s", (int)(*rest - step), step);
        const bool one = variable->class_type == MAT_C_STRUCT && length == 1;
        return one ? Mat_VarGetStructFieldByName(variable, field, 0) : NULL;
    }
    char *end = NULL;
    const unsigned long number = strtoul(step, &end, 10);
    if (**rest != '{' || *end != '}' || variable->class_type != MAT_C_CELL || number < 1 ||
        number > length) {
        return NULL;
    }
    *rest = end + 1;
    return Mat_VarGetCell(variable, (int)number - 1);
}

matvar_t *dadl_mat_find(dadl_context *cx, const dadl_mat *file, const char *name)
{
    const char *rest = name + strcspn(name, ".{");
    const char *first = dadl_format(cx, "%.*s", (int)(rest - name), name);
    matvar_t *found = NULL;
    for (size_t i = 0; i < file->count; i++) {
        found = strcmp(file->variables[i]->name, first) == 0 ? file->variables[i] : found;
    }
    while (found && *rest) {
        found = step_into(cx, found, &rest);
    }
    if (found && found->class_type == MAT_C_OPAQUE) {
        return found->dims && found->name ? found : stand_in(cx, name);
    }
    return found && found->dims && found->rank >= 2 ? found : NULL;
}

void dadl_mat_fail(dadl_context *cx, const dadl_mat *file, const char *problem)
{
    const size_t count = DADL_MIN(file->count, 20);
    const char **entries = DADL_NEW(cx, const char *, count);
    for (size_t i = 0; i < count; i++) {
        const matvar_t *v = file->variables[i];
        if (dadl_mat_is_unreadable(v)) {
            entries[i] = dadl_format(cx, "%.64s (unreadable)", v->name);
            continue;
        }
        const char *kind = v->class_type == MAT_C_STRUCT ? " struct"
                           : v->class_type == MAT_C_CELL ? " cell"
                                                         : "";
        entries[i] = dadl_format(cx, "%.64s (%zu x %zu%s%s)", v->name, v->dims[0], v->dims[1],
                                 v->rank > 2 ? " x ..." : "", v->isComplex ? " complex" : kind);
    }
    dadl_fail(cx, "%s: %s. The file holds %s", file->path, problem,
              count ? dadl_join(cx, entries, count) : "no variable that can be read");
}

/* In version 7.3, matio gives no class to what it does not know. */
bool dadl_mat_is_unreadable(const matvar_t *variable)
{
    return variable->class_type == MAT_C_OPAQUE || variable->class_type == MAT_C_OBJECT ||
           (variable->class_type == MAT_C_EMPTY && dadl_mat_length(variable) > 0);
}

void dadl_mat_fail_unreadable(dadl_context *cx, const dadl_mat *file, const char *name)
{
    const char *cause =
        Mat_GetVersion(file->mat) == MAT_FT_MAT73
            ? "has a type that this version of the matio library cannot tell. If Python's "
              "hdf5storage "
              "wrote it, use scipy.io.savemat. If it is a MATLAB string, categorical or table"
            : "is or holds a MATLAB object, such as a string, categorical or table, which only "
              "MATLAB "
              "can read";
    dadl_fail(cx,
              "%s: '%.64s' %s: save labels as cellstr(...) and a table as table2array(...), or "
              "leave it out with " DADL_OPTION("ignore"),
              file->path, name, cause);
}

bool dadl_mat_is_numeric(const matvar_t *variable)
{
    return variable->class_type >= MAT_C_SPARSE && variable->class_type <= MAT_C_UINT64 &&
           variable->rank == 2 && !variable->isComplex;
}

size_t dadl_mat_length(const matvar_t *variable)
{
    size_t length = variable->rank > 0 && variable->dims;
    for (int k = 0; length && k < variable->rank; k++) {
        length *= variable->dims[k];
    }
    return length;
}

/* How the values of a loaded numeric variable are stored. */
static dadl_item item_of(dadl_context *cx, const dadl_mat *file, const matvar_t *variable)
{
    static const char KINDS[] = " iuiuiuf f  iu"; /* by enum matio_types */
    const size_t type = variable->data_type;
    if (type > MAT_T_UINT64 || KINDS[type] == ' ' || !variable->data) {
        dadl_mat_damaged(cx, file->path);
    }
    const dadl_item item = {KINDS[type], Mat_SizeOf(variable->data_type), BIG_ENDIAN_HOST};
    if (variable->class_type != MAT_C_SPARSE &&
        variable->nbytes / item.size < dadl_mat_length(variable)) {
        dadl_mat_damaged(cx, file->path);
    }
    return item;
}

const char *dadl_mat_label(dadl_context *cx, const dadl_mat *file, const matvar_t *variable,
                           size_t i, char text[DADL_NUMBER_SIZE])
{
    const dadl_item item = item_of(cx, file, variable);
    return dadl_item_label(item, (const unsigned char *)variable->data + i * item.size, text);
}

/* The compressed columns of a sparse variable, once they are known to lie within it. */
static const mat_sparse_t *checked_columns(dadl_context *cx, const dadl_mat *file,
                                           const matvar_t *variable)
{
    const dadl_mat_parser p = {cx, file->path};
    const mat_sparse_t *sparse = variable->data;
    if (!sparse || sparse->njc != variable->dims[1] + 1 || !sparse->jc || sparse->jc[0] != 0) {
        dadl_mat_damaged(cx, file->path);
    }
    for (size_t j = 0; j < variable->dims[1]; j++) {
        const size_t end = sparse->jc[j + 1];
        dadl_mat_require(&p, end >= sparse->jc[j] && end <= sparse->nir && end <= sparse->ndata);
        for (size_t k = sparse->jc[j]; k < end; k++) {
            dadl_mat_require(&p, sparse->data && sparse->ir && sparse->ir[k] < variable->dims[0]);
        }
    }
    return sparse;
}

/* By counting, so the indices of each row ascend whether or not they did before. */
static dadl_sparse *transposed_sparse(dadl_context *cx, const dadl_sparse *a)
{
    const size_t entries = a->starts[a->rows];
    dadl_sparse *t = dadl_sparse_new(cx, a->columns, a->rows, entries);
    for (size_t k = 0; k < entries; k++) {
        t->starts[a->indices[k]]++;
    }
    for (size_t j = 0; j < t->rows; j++) {
        t->starts[j + 1] += t->starts[j];
    }
    for (size_t i = a->rows; i-- > 0;) {
        for (size_t k = a->starts[i + 1]; k-- > a->starts[i];) {
            const size_t place = --t->starts[a->indices[k]];
            t->indices[place] = (uint32_t)i;
            t->values[place] = a->values[k];
        }
    }
    return t;
}

dadl_sparse *dadl_mat_sparse(dadl_context *cx, const dadl_mat *file, const matvar_t *variable,
                             bool transposed)
{
    const dadl_mark mark = dadl_enter(cx);
    const mat_sparse_t *stored = checked_columns(cx, file, variable);
    const size_t entries = stored->jc[variable->dims[1]];
    const dadl_item item = entries ? item_of(cx, file, variable) : (dadl_item){0};
    dadl_sparse *columns = dadl_sparse_new(cx, variable->dims[1], variable->dims[0], entries);
    for (size_t j = 0; j <= columns->rows; j++) {
        columns->starts[j] = stored->jc[j];
    }
    for (size_t k = 0; k < entries; k++) {
        columns->indices[k] = stored->ir[k];
        columns->values[k] = dadl_item_value(item, (unsigned char *)stored->data + k * item.size);
    }
    dadl_sparse *rows = transposed_sparse(cx, columns);
    for (size_t i = 0; i < rows->rows; i++) {
        for (size_t k = rows->starts[i] + 1; k < rows->starts[i + 1]; k++) {
            dadl_mat_require(&(dadl_mat_parser){cx, file->path},
                             rows->indices[k] > rows->indices[k - 1]);
        }
    }
    return dadl_keep(cx, mark, transposed ? transposed_sparse(cx, rows) : rows);
}

gsl_matrix *dadl_mat_matrix(dadl_context *cx, const dadl_mat *file, const matvar_t *variable,
                            bool transposed)
{
    if (variable->class_type == MAT_C_SPARSE) {
        const dadl_mark mark = dadl_enter(cx);
        const dadl_sparse *sparse = dadl_mat_sparse(cx, file, variable, transposed);
        return dadl_keep(cx, mark, dadl_dense_rows(cx, sparse, 0, sparse->rows));
    }
    const size_t rows = variable->dims[0];
    const size_t columns = variable->dims[1];
    gsl_matrix *x = transposed ? dadl_zeros(cx, columns, rows) : dadl_zeros(cx, rows, columns);
    const size_t down = transposed ? 1 : columns;
    const size_t across = transposed ? rows : 1;
    if (rows > 0 && columns > 0) {
        const dadl_item item = item_of(cx, file, variable);
        const unsigned char *bytes = variable->data;
        for (size_t j = 0; j < columns; j++) {
            for (size_t i = 0; i < rows; i++, bytes += item.size) {
                x->data[i * down + j * across] = dadl_item_value(item, bytes);
            }
        }
    }
    return x;
}

const char **dadl_mat_texts(dadl_context *cx, const dadl_mat *file, const matvar_t *variable)
{
    const size_t rows = DADL_MAX(variable->dims[0], 1);
    const unsigned char *bytes = variable->data;
    const size_t size = bytes && dadl_mat_length(variable) ? variable->nbytes : 0;
    const bool wide = variable->data_type == MAT_T_UINT16 || variable->data_type == MAT_T_UTF16;
    dadl_require_size(cx, file->path, rows, 1);
    const size_t room = 4 * (size / rows + 1); /* a character has up to four bytes */
    unsigned char *picked = DADL_NEW(cx, unsigned char, rows *room);
    size_t *lengths = DADL_NEW(cx, size_t, rows);
    for (size_t k = 0, row = 0; k < size; k++) { /* the characters lie column by column */
        const bool starts = wide ? k % 2 == 0 : (bytes[k] & 0xC0U) != 0x80;
        row = (row + (k > 0 && starts)) % rows;
        if (lengths[row] == room) {
            dadl_mat_damaged(cx, file->path);
        }
        picked[row * room + lengths[row]++] = bytes[k];
    }
    const char *utf16 = BIG_ENDIAN_HOST ? "UTF-16BE" : "UTF-16LE";
    const char **texts = DADL_NEW(cx, const char *, rows);
    for (size_t i = 0; i < rows; i++) {
        texts[i] = dadl_to_utf8(cx, wide ? utf16 : "UTF-8", picked + i * room, lengths[i]);
        if (!texts[i]) {
            dadl_fail(cx, "%s: holds text that is not valid Unicode; save it again", file->path);
        }
    }
    return texts;
}
