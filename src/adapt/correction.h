/* A domain's rows as the sources would have measured them: a map by column, and then each atom's
 * rows go back by as much as that atom has moved. */
#ifndef DADL_ADAPT_CORRECTION_H
#define DADL_ADAPT_CORRECTION_H

#include "adapt/ensemble.h"

typedef struct {
    size_t target;               /* its number, which is the last */
    bool roots;                  /* whether the map is that of the rows' square roots */
    const gsl_matrix *reference; /* the scaler of the sources together; NULL if there is no map */
    const gsl_matrix **scalers;  /* each domain's, aligned with that */
    dadl_atoms atoms;            /* moved to the target */
    const gsl_matrix *movement;  /* atoms x columns, in scaled rows; NULL if they have not moved */
    const gsl_matrix *axes;      /* the principal ones of the corrected rows, once scaled */
} dadl_correction;

/* `target` is the problem's as the ensemble saw it: without its outliers and, if `rooted`, as
 * square roots.  There is no map unless all domains have the same features. */
dadl_correction dadl_find_correction(dadl_context *cx, const dadl_problem *problem,
                                     const dadl_domain *target, const dadl_ensemble *ensemble,
                                     bool rooted);

/* A domain's rows, corrected: in the sources' units; along the axes. */
gsl_matrix *dadl_corrected_rows(dadl_context *cx, const dadl_correction *c, size_t domain,
                                const gsl_matrix *x);
gsl_matrix *dadl_corrected_coordinates(dadl_context *cx, const dadl_correction *c, size_t domain,
                                       const gsl_matrix *x);

void dadl_archive_correction(const dadl_archive *whole, dadl_correction *c, size_t target,
                             size_t classes);

#endif
