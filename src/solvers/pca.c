#include "solvers/pca.h"

#include "core/limits.h"

dadl_spectrum dadl_pca(dadl_context *cx, const gsl_matrix *x, size_t count)
{
    const size_t side = DADL_MIN(x->size1, x->size2);
    dadl_require_room(cx, "a covariance matrix", side, side, "use fewer rows or fewer features");
    return dadl_principal(cx, dadl_centred(cx, x), count);
}
