#include "data/rowset.h"

dadl_rowset dadl_sparse_rowset(dadl_context *cx, const dadl_sparse *x)
{
    return (dadl_rowset){dadl_zeros(cx, x->rows, 0), x};
}

dadl_rowset dadl_rowset_pick(dadl_context *cx, dadl_rowset x, const size_t *rows, size_t count)
{
    return (dadl_rowset){dadl_pick_rows(cx, x.dense, rows, count),
                         x.sparse ? dadl_sparse_pick_rows(cx, x.sparse, rows, count) : NULL};
}

dadl_rowset dadl_rowset_block(dadl_context *cx, dadl_rowset x, size_t first, size_t count)
{
    if (first == 0 && count == x.dense->size1) {
        return x;
    }
    return (dadl_rowset){dadl_rows(cx, x.dense, first, count),
                         x.sparse ? dadl_sparse_rows(cx, x.sparse, first, count) : NULL};
}

dadl_rowset dadl_rowset_stack(dadl_context *cx, const dadl_rowset *parts, size_t count)
{
    size_t rows = 0;
    for (size_t k = 0; k < count; k++) {
        rows += parts[k].dense->size1;
    }
    const gsl_matrix *dense = dadl_zeros(cx, rows, parts->dense->size2);
    const dadl_sparse *sparse = parts->sparse;
    const dadl_mark mark = dadl_enter(cx);
    for (size_t k = 0, at = 0; k < count; at += parts[k++].dense->size1) {
        dadl_assign(cx, dadl_rows(cx, dense, at, parts[k].dense->size1), parts[k].dense);
        if (sparse && k > 0) {
            sparse = dadl_keep(cx, mark, dadl_sparse_stack(cx, sparse, parts[k].sparse));
        }
    }
    return (dadl_rowset){dense, sparse};
}

const gsl_matrix *dadl_as_dense(dadl_context *cx, dadl_rowset x)
{
    return x.sparse ? dadl_dense_rows(cx, x.sparse, 0, x.sparse->rows) : x.dense;
}

const dadl_sparse *dadl_as_sparse(dadl_context *cx, dadl_rowset x)
{
    return x.sparse ? x.sparse : dadl_sparse_of(cx, x.dense);
}
