/* The text at the head of a MAT file usually gives the date.  Ours gives the format's version, the
 * file's size and a checksum of the rest, so that a bad file is refused before it is parsed. */
#include "io/model_file.h"

#include "core/text.h"
#include "io/file.h"
#include "io/mat_check.h"
#include "io/mat_file.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

enum { FORMAT_VERSION = 1, TEXT_BYTES = 116 };
static const char SIGNATURE[] = "MATLAB 5.0 MAT-file, dadl model, format ";

void dadl_seal_model(char *bytes, size_t size)
{
    const uint64_t sum = XXH64(bytes + TEXT_BYTES, size - TEXT_BYTES, 0);
    const int length = snprintf(bytes, TEXT_BYTES, "%s%d, %zu bytes, XXH64 %016" PRIx64, SIGNATURE,
                                FORMAT_VERSION, size, sum);
    memset(bytes + length, ' ', (size_t)(TEXT_BYTES - length));
}

static matvar_t *made(dadl_context *cx, matvar_t *variable)
{
    if (!variable) {
        dadl_fail(cx, "out of memory while saving the model");
    }
    return variable;
}

static matvar_t *text_variable(dadl_context *cx, const char *path, const char *text)
{
    if (!dadl_to_utf8(cx, "UTF-8", text, strlen(text))) {
        dadl_fail(cx, "%s: cannot store '%.80s', which is not UTF-8; rename it", path, text);
    }
    size_t size[] = {*text != '\0', 0}; /* in characters */
    for (const char *at = text; *at; at++) {
        size[1] += ((unsigned char)*at & 0xC0U) != 0x80;
    }
    return made(cx, Mat_VarCreate(NULL, MAT_C_CHAR, MAT_T_UTF8, 2, size, (void *)text, 0));
}

static matvar_t *variable_of(dadl_context *cx, const char *path, const dadl_entry *entry)
{
    const gsl_matrix *m = entry->matrix;
    if (m && m->size1 * m->size2 > (INT32_MAX - 1024) / sizeof(double)) {
        dadl_fail(cx,
                  "%s: the model's '%s' is %zu x %zu, past the limit of 2 GiB a matrix; fit on "
                  "fewer rows or columns",
                  path, entry->name, m->size1, m->size2);
    }
    size_t size[] = {m ? m->size1 : 1, m ? m->size2 : entry->count};
    matvar_t *variable =
        made(cx, m ? Mat_VarCreate(entry->name, MAT_C_DOUBLE, MAT_T_DOUBLE, 2, size,
                                   dadl_transpose(cx, m)->data, MAT_F_DONT_COPY_DATA)
                   : Mat_VarCreate(entry->name, MAT_C_CELL, MAT_T_CELL, 2, size, NULL, 0));
    dadl_mat_own(cx, variable);
    for (size_t i = 0; i < entry->count; i++) {
        Mat_VarSetCell(variable, (int)i, text_variable(cx, path, entry->texts[i]));
    }
    return variable;
}

/* matio does not report every failed write, so a draft is trusted only if it reads back whole. */
static void write_draft(dadl_context *cx, const char *path, const char *draft,
                        const dadl_bundle *bundle)
{
    const dadl_mark mark = dadl_enter(cx);
    mat_t *mat = dadl_mat_create(cx, draft, SIGNATURE);
    bool written = mat != NULL;
    for (size_t i = 0; written && i < bundle->count; i++) {
        const dadl_mark each = dadl_enter(cx);
        written =
            !Mat_VarWrite(mat, variable_of(cx, path, bundle->entries[i]), MAT_COMPRESSION_NONE);
        dadl_leave(cx, each);
    }
    dadl_leave(cx, mark);
    if (!written || dadl_mat_open(cx, draft, true).count != bundle->count) {
        dadl_fail(cx, "%s: cannot write the whole model; check that the disk has room", path);
    }
    dadl_leave(cx, mark);
}

void dadl_save_bundle(dadl_context *cx, const char *path, const dadl_bundle *bundle)
{
    const dadl_mark mark = dadl_enter(cx);
    const char *draft = dadl_draft(cx, path);
    write_draft(cx, path, draft, bundle);
    size_t size = 0;
    char *bytes = dadl_read_file(cx, draft, &size);
    dadl_seal_model(bytes, size);
    dadl_write_file(cx, path, bytes, size);
    dadl_leave(cx, mark);
}

static void check_seal(dadl_context *cx, const char *path)
{
    const dadl_mark mark = dadl_enter(cx);
    char text[TEXT_BYTES + 1] = "";
    const size_t got = fread(text, 1, TEXT_BYTES, dadl_open(cx, path));
    if (got == 0 || strncmp(text, SIGNATURE, DADL_MIN(got, strlen(SIGNATURE))) != 0) {
        dadl_fail(cx,
                  "%s: is not a dadl model, or another program has saved it since; name a "
                  "file that 'dadl fit' wrote",
                  path);
    }
    char *end = NULL;
    const unsigned long version = strtoul(text + strlen(SIGNATURE), &end, 10);
    if (version > FORMAT_VERSION) {
        dadl_fail(cx,
                  "%s: has model format %lu, which is newer than the %d that this dadl reads; "
                  "update dadl, or fit the model again",
                  path, version, FORMAT_VERSION);
    }
    size_t size = 0;
    char *bytes = dadl_read_file(cx, path, &size);
    if (size < DADL_MAT_HEADER_BYTES || (*end == ',' && size < strtoul(end + 1, NULL, 10))) {
        dadl_fail(cx, "%s: the model is truncated; copy it again, or fit it again", path);
    }
    dadl_seal_model(bytes, size);
    if (memcmp(bytes, text, TEXT_BYTES) != 0) {
        dadl_fail(cx, "%s: the model is damaged (wrong checksum); copy it again, or fit it again",
                  path);
    }
    dadl_leave(cx, mark);
}

static void put_variable(dadl_context *cx, dadl_bundle *bundle, const dadl_mat *file, matvar_t *v)
{
    dadl_mat_load(cx, file, v);
    if (dadl_mat_is_numeric(v)) {
        dadl_put(cx, bundle, v->name, dadl_mat_matrix(cx, file, v, false));
        return;
    }
    const size_t count = v->class_type == MAT_C_CELL ? dadl_mat_length(v) : 0;
    const char **texts = DADL_NEW(cx, const char *, count);
    for (size_t i = 0; i < count; i++) {
        const matvar_t *cell = v->data ? Mat_VarGetCell(v, (int)i) : NULL;
        texts[i] = cell && dadl_mat_length(cell) ? dadl_mat_texts(cx, file, cell)[0] : "";
    }
    dadl_put_texts(cx, bundle, v->name, texts, count);
}

dadl_bundle *dadl_load_bundle(dadl_context *cx, const char *path)
{
    check_seal(cx, path);
    dadl_bundle *bundle = dadl_bundle_new(cx);
    const dadl_mark mark = dadl_enter(cx);
    const dadl_mat file = dadl_mat_open(cx, path, true);
    for (size_t i = 0; i < file.count; i++) {
        const dadl_mark each = dadl_enter(cx);
        put_variable(cx, bundle, &file, file.variables[i]);
        dadl_leave(cx, each);
    }
    dadl_leave(cx, mark);
    return bundle;
}
