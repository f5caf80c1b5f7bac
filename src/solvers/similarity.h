/* The domain similarity of Lu, Chellappa and Nasrabadi (BMVC 2015, equation 4):
 *
 *     rho(S, T)^2 = the mean of (s't)^2 over all pairs of a row of S and a row of T.
 *
 * It is kept up to date as rows join S, without a samples-by-samples matrix. */
#ifndef DADL_SOLVERS_SIMILARITY_H
#define DADL_SOLVERS_SIMILARITY_H

#include "core/matrix.h"

typedef struct {
    const gsl_matrix *target;  /* T, which must outlive this */
    const gsl_matrix *scatter; /* T'T; NULL if T itself is smaller */
    double sum;                /* of (s't)^2 */
    size_t rows;               /* of S */
} dadl_similarity;

/* The similarity of no rows to `target`; the similarity once more rows have joined. */
dadl_similarity dadl_similarity_to(dadl_context *cx, const gsl_matrix *target);
dadl_similarity dadl_similarity_with(dadl_context *cx, dadl_similarity before,
                                     const gsl_matrix *rows);

/* 0 if either side has no rows. */
double dadl_rho(dadl_similarity similarity);

/* That of the rows which joined between the two. */
double dadl_rho_of_joined(dadl_similarity before, dadl_similarity after);

#endif
