/* The text at the head of a MAT file usually gives the date.  Ours gives the format's version, the
 * file's size and a checksum of the rest, so that a bad file is refused before it is parsed. */
#include "io/model_file.h"

#include "io/file.h"
#include "io/mat_element.h"
#include "io/mat_plain.h"
#include "io/migrations.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

enum { FORMAT_VERSION = 3, TEXT_BYTES = DADL_MAT_TEXT_BYTES };
static const char SIGNATURE[] = "MATLAB 5.0 MAT-file, dadl model, format ";

static void write_seal(char *text, unsigned long version, const char *bytes, size_t size)
{
    const uint64_t sum = XXH64(bytes + TEXT_BYTES, size - TEXT_BYTES, 0);
    const int length = snprintf(text, TEXT_BYTES, "%s%lu, %zu bytes, XXH64 %016" PRIx64, SIGNATURE,
                                version, size, sum);
    memset(text + length, ' ', (size_t)(TEXT_BYTES - length));
}

void dadl_seal_model(char *bytes, size_t size)
{
    write_seal(bytes, FORMAT_VERSION, bytes, size);
}

char *dadl_bundle_to_bytes(dadl_context *cx, const char *name, const dadl_bundle *bundle,
                           size_t *size)
{
    const dadl_mark mark = dadl_enter(cx);
    char *bytes = dadl_mat_pack(cx, name, bundle, size);
    dadl_seal_model(bytes, *size);
    return dadl_keep(cx, mark, bytes);
}

void dadl_save_bundle(dadl_context *cx, const char *path, const dadl_bundle *bundle,
                      unsigned withheld)
{
    const dadl_mark mark = dadl_enter(cx);
    size_t size = 0;
    const char *bytes = dadl_bundle_to_bytes(cx, path, bundle, &size);
    dadl_write_private(cx, path, bytes, size, withheld);
    dadl_leave(cx, mark);
}

static void check_signature(dadl_context *cx, const char *name, const void *bytes, size_t size)
{
    if (size == 0 || memcmp(bytes, SIGNATURE, DADL_MIN(size, strlen(SIGNATURE))) != 0) {
        dadl_fail(cx,
                  "%s: is not a dadl model, or another program has saved it since; name a "
                  "file that 'dadl fit' wrote",
                  name);
    }
}

/* Returns the format. */
static unsigned long check_seal(dadl_context *cx, const char *name, const void *bytes, size_t size)
{
    check_signature(cx, name, bytes, size);
    char text[TEXT_BYTES + 1] = "";
    memcpy(text, bytes, DADL_MIN(size, TEXT_BYTES));
    char *end = NULL;
    const unsigned long version = strtoul(text + strlen(SIGNATURE), &end, 10);
    if (version > FORMAT_VERSION) {
        dadl_fail(cx,
                  "%s: has model format %lu, which is newer than the %d that this dadl reads; "
                  "update dadl, or fit the model again",
                  name, version, FORMAT_VERSION);
    }
    if (size < DADL_MAT_HEADER_BYTES || (*end == ',' && size < strtoul(end + 1, NULL, 10))) {
        dadl_fail(cx, "%s: the model is truncated; copy it again, or fit it again", name);
    }
    write_seal(text, version, bytes, size);
    if (version == 0 || memcmp(bytes, text, TEXT_BYTES) != 0) {
        dadl_fail(cx, "%s: the model is damaged (wrong checksum); copy it again, or fit it again",
                  name);
    }
    return version;
}

typedef struct {
    dadl_bundle *model;
    unsigned long version;
} migration;

static void migrate(dadl_context *cx, void *argument)
{
    const migration *m = argument;
    if (m->version < 2) {
        dadl_migrate_format1(cx, m->model);
    }
    if (m->version < 3) {
        dadl_migrate_format2(cx, m->model);
    }
}

static void unpack(dadl_context *cx, const char *name, const void *bytes, size_t size,
                   dadl_bundle *bundle)
{
    const dadl_mark mark = dadl_enter(cx);
    migration m = {bundle, check_seal(cx, name, bytes, size)};
    dadl_mat_unpack(cx, name, bytes, size, bundle);
    if (!dadl_try(cx, migrate, &m)) {
        dadl_fail(cx, "%s: %s", name, dadl_failure_text(cx));
    }
    dadl_leave(cx, mark);
}

dadl_bundle *dadl_bundle_from_bytes(dadl_context *cx, const char *name, const void *bytes,
                                    size_t size)
{
    dadl_bundle *bundle = dadl_bundle_new(cx);
    unpack(cx, name, bytes, size, bundle);
    return bundle;
}

dadl_bundle *dadl_load_bundle(dadl_context *cx, const char *path)
{
    dadl_bundle *bundle = dadl_bundle_new(cx);
    const dadl_mark mark = dadl_enter(cx);
    char text[TEXT_BYTES]; /* a large file of another kind is refused unread */
    check_signature(cx, path, text, fread(text, 1, sizeof text, dadl_open(cx, path)));
    size_t size = 0;
    const char *bytes = dadl_read_file(cx, path, &size);
    unpack(cx, path, bytes, size, bundle);
    dadl_leave(cx, mark);
    return bundle;
}
