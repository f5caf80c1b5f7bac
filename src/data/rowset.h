/* Rows of numbers, dense or sparse, for the steps that take either. */
#ifndef DADL_DATA_ROWSET_H
#define DADL_DATA_ROWSET_H

#include "core/sparse.h"

/* `dense` always has the rows.  If they are sparse it has no columns, and `sparse` has them. */
typedef struct {
    const gsl_matrix *dense;
    const dadl_sparse *sparse;
} dadl_rowset;

static inline dadl_rowset dadl_dense_rowset(const gsl_matrix *x)
{
    return (dadl_rowset){x, NULL};
}

dadl_rowset dadl_sparse_rowset(dadl_context *cx, const dadl_sparse *x);

static inline size_t dadl_rowset_width(dadl_rowset x)
{
    return x.sparse ? x.sparse->columns : x.dense->size2;
}

/* The listed rows; consecutive ones, which may share memory; several sets, one below another. */
dadl_rowset dadl_rowset_pick(dadl_context *cx, dadl_rowset x, const size_t *rows, size_t count);
dadl_rowset dadl_rowset_block(dadl_context *cx, dadl_rowset x, size_t first, size_t count);
dadl_rowset dadl_rowset_stack(dadl_context *cx, const dadl_rowset *parts, size_t count);

/* The rows in one form, whichever they have. */
const gsl_matrix *dadl_as_dense(dadl_context *cx, dadl_rowset x);
const dadl_sparse *dadl_as_sparse(dadl_context *cx, dadl_rowset x);

#endif
