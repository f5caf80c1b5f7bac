/* matio, made silent and tied to a context: what samples and splits have in common. */
#ifndef DADL_IO_MAT_FILE_H
#define DADL_IO_MAT_FILE_H

#include "data/table.h"

#include <matio.h>

typedef struct {
    const char *path;
    mat_t *mat;
    matvar_t **variables; /* names and shapes; dadl_mat_load() adds the values */
    size_t count;
} dadl_mat;

/* Checked as by dadl_check_mat(), and open until the current scope ends. */
dadl_mat dadl_mat_open(dadl_context *cx, const char *path);
void dadl_mat_load(dadl_context *cx, const dadl_mat *file, matvar_t *variable);

/* A variable, or a field of one as in "train.source", or a cell as in "feature{3}"
 * (from 1), not yet loaded; NULL if there is none. */
matvar_t *dadl_mat_find(dadl_context *cx, const dadl_mat *file, const char *name);

/* Fails with the problem and a list such as "fts (958 x 800), labels (958 x 1)". */
_Noreturn void dadl_mat_fail(dadl_context *cx, const dadl_mat *file, const char *problem);

/* Whether matio cannot read a variable, as it cannot MATLAB's strings, categoricals and tables; and
 * the failure that says so, and what to do. */
bool dadl_mat_is_unreadable(const matvar_t *variable);
_Noreturn void dadl_mat_fail_unreadable(dadl_context *cx, const dadl_mat *file, const char *name);

/* Whether a variable is a real matrix, dense or sparse; how many entries it has. */
bool dadl_mat_is_numeric(const matvar_t *variable);
size_t dadl_mat_length(const matvar_t *variable);

/* Entry i of a loaded full numeric variable, as a label. */
const char *dadl_mat_label(dadl_context *cx, const dadl_mat *file, const matvar_t *variable,
                           size_t i, char text[DADL_NUMBER_SIZE]);

/* A loaded numeric variable as a matrix, or as its transpose. */
gsl_matrix *dadl_mat_matrix(dadl_context *cx, const dadl_mat *file, const matvar_t *variable,
                            bool transposed);

/* The same in compressed rows, for a sparse variable. */
dadl_sparse *dadl_mat_sparse(dadl_context *cx, const dadl_mat *file, const matvar_t *variable,
                             bool transposed);

/* The rows of a loaded character array, as UTF-8; at least one. */
const char **dadl_mat_texts(dadl_context *cx, const dadl_mat *file, const matvar_t *variable);

#endif
