#include "io/file.h"
#include "io/mat_file.h"
#include "io/model_file.h"
#include "support/files.h"
#include "support/support.h"

static char *saved(dadl_context *cx, size_t *size)
{
    dadl_bundle *bundle = dadl_bundle_new(cx);
    dadl_put(cx, bundle, "atoms", MATRIX(2, 3, 1, 2, 3, 4, 5, 0.1));
    dadl_put(cx, bundle, "none", dadl_zeros(cx, 0, 4));
    dadl_put_texts(cx, bundle, "labels", (const char *[]){"ぶどう", "", " a "}, 3);
    dadl_put_texts(cx, bundle, "nameless", NULL, 0);
    const char *path = scratch_path(cx, "m.mat");
    dadl_save_bundle(cx, path, bundle, 0);
    return dadl_read_file(cx, path, size);
}

CASE(model_file, entries_come_back_exactly)
{
    size_t size = 0;
    const char *bytes = saved(cx, &size);
    const dadl_bundle *back = dadl_bundle_from_bytes(cx, "bytes", bytes, size);
    cr_assert(back->count == 4);
    size_t again = 0;
    const char *same = dadl_bundle_to_bytes(cx, "bytes", back, &again);
    cr_assert(again == size && memcmp(same, bytes, size) == 0);
    ASSERT_CLOSE(dadl_get(cx, back, "atoms"), MATRIX(2, 3, 1, 2, 3, 4, 5, 0.1), 0);
    ASSERT_CLOSE(dadl_get(cx, back, "none"), dadl_zeros(cx, 0, 4), 0);
    const dadl_entry *labels = dadl_find(back, "labels");
    cr_assert_eq(labels->count, 3);
    cr_assert_str_eq(labels->texts[0], "ぶどう");
    cr_assert_str_eq(labels->texts[1], "");
    cr_assert_str_eq(labels->texts[2], " a ");
}

CASE(model_file, matio_reads_what_we_write)
{
    size_t size = 0;
    const char *bytes = saved(cx, &size);
    const dadl_mat file = dadl_mat_open(cx, bytes_file(cx, "m.mat", bytes, size));
    cr_assert_eq(file.count, 4);
    matvar_t *atoms = dadl_mat_find(cx, &file, "atoms");
    matvar_t *label = dadl_mat_find(cx, &file, "labels{1}");
    dadl_mat_load(cx, &file, atoms);
    dadl_mat_load(cx, &file, label);
    ASSERT_CLOSE(dadl_mat_matrix(cx, &file, atoms, false), MATRIX(2, 3, 1, 2, 3, 4, 5, 0.1), 0);
    cr_assert_str_eq(dadl_mat_texts(cx, &file, label)[0], "ぶどう");
}

static void load(dadl_context *cx, void *path)
{
    dadl_load_bundle(cx, *(const char **)path);
}

static void expect_refusal(dadl_context *cx, const char *bytes, size_t size, const char *text)
{
    const char *path = bytes_file(cx, "m.mat", bytes, size);
    cr_expect(!dadl_try(cx, load, &path) && strstr(dadl_failure_text(cx), text), "%s",
              dadl_failure_text(cx));
}

CASE(model_file, cut_damaged_newer_and_foreign_files_are_refused)
{
    size_t size = 0;
    char *bytes = saved(cx, &size);
    for (size_t cut = 1; cut < size; cut += 37) {
        expect_refusal(cx, bytes, cut, "truncated");
    }
    bytes[size / 2]++;
    expect_refusal(cx, bytes, size, "damaged");
    strstr(bytes, "format 3")[7] = '4';
    expect_refusal(cx, bytes, size, "format 4, which is newer");
    *strstr(bytes, "dadl") = 'x';
    expect_refusal(cx, bytes, size, "is not a dadl model");
}
