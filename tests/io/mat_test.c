/* MAT files of samples, as matio writes them. */
#include "io/table.h"
#include "support/files.h"
#include "support/support.h"

#include <matio.h>

#define VARIABLE(name, class, stored, rows, columns, type, ...)                                    \
    Mat_VarCreate(name, class, stored, 2, (size_t[]){rows, columns}, (type[]){__VA_ARGS__}, 0)
#define DOUBLES(name, rows, columns, ...)                                                          \
    VARIABLE(name, MAT_C_DOUBLE, MAT_T_DOUBLE, rows, columns, double, __VA_ARGS__)
#define FEATURES(name) DOUBLES(name, 2, 3, 1, 4, 0, 5, 3, 0)

static void check(dadl_context *cx, enum mat_ft version, enum matio_compression compression,
                  matvar_t *features, matvar_t *labels)
{
    const char *path = scratch_path(cx, "x.mat");
    mat_t *mat = Mat_CreateVer(path, NULL, version);
    cr_assert(mat && !Mat_VarWrite(mat, features, compression) &&
              !Mat_VarWrite(mat, labels, compression));
    Mat_VarFree(features);
    Mat_VarFree(labels);
    Mat_Close(mat);
    const dadl_table t = dadl_read_table(cx, path, NULL);
    ASSERT_CLOSE(t.x, MATRIX(2, 3, 1, 0, 3, 4, 5, 0), 0);
    cr_assert_str_eq(t.labels[0], "7");
    cr_assert_str_eq(t.labels[1], "-1");
}

static void check_plain(dadl_context *cx, matvar_t *features, matvar_t *labels)
{
    check(cx, MAT_FT_MAT5, MAT_COMPRESSION_NONE, features, labels);
}

CASE(mat, the_usual_names_and_orientations_agree)
{
    check_plain(cx, FEATURES("fts"), DOUBLES("labels", 2, 1, 7, -1));
    check_plain(cx, FEATURES("feas"), DOUBLES("label", 1, 2, 7, -1));
    check_plain(cx, DOUBLES("fea", 3, 2, 1, 0, 3, 4, 5, 0), DOUBLES("gnd", 2, 1, 7, -1));
}

/* Only version 5 stores doubles in fewer bits. */
CASE(mat, every_storage_gives_the_same_values)
{
    mat_sparse_t sparse = {4, (mat_uint32_t[]){0, 1, 1, 0}, 4, (mat_uint32_t[]){0, 2, 3, 4}, 4,
                           4, (double[]){1, 4, 5, 3}};
    const enum mat_ft versions[] = {MAT_FT_MAT5, MAT_FT_MAT5, MAT_FT_MAT73};
    for (size_t v = 0; v < DADL_COUNT(versions); v++) {
        matvar_t *forms[] = {
            FEATURES("x"),
            VARIABLE("x", v < 2 ? MAT_C_DOUBLE : MAT_C_UINT8, MAT_T_UINT8, 2, 3, uint8_t, 1, 4, 0,
                     5, 3, 0),
            VARIABLE("x", v < 2 ? MAT_C_DOUBLE : MAT_C_UINT16, MAT_T_UINT16, 2, 3, uint16_t, 1, 4,
                     0, 5, 3, 0),
            VARIABLE("x", MAT_C_SINGLE, MAT_T_SINGLE, 2, 3, float, 1, 4, 0, 5, 3, 0),
            Mat_VarCreate("x", MAT_C_SPARSE, MAT_T_DOUBLE, 2, (size_t[]){2, 3}, &sparse, 0),
        };
        for (size_t i = 0; i < DADL_COUNT(forms); i++) {
            check(cx, versions[v], v ? MAT_COMPRESSION_ZLIB : MAT_COMPRESSION_NONE, forms[i],
                  VARIABLE("y", MAT_C_INT64, MAT_T_INT64, 1, 2, int64_t, 7, -1));
        }
    }
}

REFUSAL(mat, a_doubt_lists_the_variables_and_shapes, "X_src (2 x 3), X_tar (2 x 3)")
{
    check_plain(cx, FEATURES("X_src"), FEATURES("X_tar"));
}

REFUSAL(mat, labels_that_fit_neither_side_are_refused, "4 labels do not fit features of 2 x 3")
{
    check_plain(cx, FEATURES("fts"), DOUBLES("labels", 4, 1, 1, 2, 3, 4));
}
