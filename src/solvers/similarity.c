#include "solvers/similarity.h"

#include <math.h>

enum { BLOCK = 256 };

dadl_similarity dadl_similarity_to(dadl_context *cx, const gsl_matrix *target)
{
    const bool tall = target->size1 > target->size2;
    return (dadl_similarity){target, tall ? dadl_scatter(cx, target) : NULL, 0, 0};
}

/* A row s adds |T s|^2 = s' (T'T) s to the sum, whatever the other rows are. */
dadl_similarity dadl_similarity_with(dadl_context *cx, dadl_similarity before,
                                     const gsl_matrix *rows)
{
    dadl_similarity after = before;
    for (size_t first = 0; first < rows->size1; first += BLOCK) {
        const dadl_mark mark = dadl_enter(cx);
        const gsl_matrix *s = dadl_rows(cx, rows, first, DADL_MIN(BLOCK, rows->size1 - first));
        after.sum += before.scatter ? dadl_inner(cx, s, dadl_mul(cx, s, before.scatter))
                                    : dadl_norm2(dadl_mul_nt(cx, s, before.target));
        dadl_leave(cx, mark);
    }
    after.rows += rows->size1;
    return after;
}

double dadl_rho(dadl_similarity similarity)
{
    const double pairs = (double)similarity.rows * (double)similarity.target->size1;
    return similarity.sum > 0 ? sqrt(similarity.sum / pairs) : 0; /* (4) */
}

double dadl_rho_of_joined(dadl_similarity before, dadl_similarity after)
{
    after.sum -= before.sum;
    after.rows -= before.rows;
    return dadl_rho(after);
}
