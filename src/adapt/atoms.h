/* A class-wise dictionary whose atoms move with a domain.  It holds no rows, and needs none of the
 * source's to move.  All rows here are scaled ones: see alignment.h. */
#ifndef DADL_ADAPT_ATOMS_H
#define DADL_ADAPT_ATOMS_H

#include "adapt/alignment.h"
#include "core/archive.h"
#include "core/random.h"

typedef struct {
    size_t count;                 /* K; 0 if no class has five rows */
    const gsl_matrix *axes;       /* k x columns, orthonormal; NULL if k is the number of columns */
    const gsl_matrix *means;      /* K x k, in the coordinates of dadl_atom_coordinates() */
    const gsl_matrix *counts;     /* 1 x K: the weight of the rows behind each */
    const size_t *classes;        /* of each */
    const gsl_matrix *covariance; /* k x k, of a row about its atom */

    /* Squared Mahalanobis distances from a row to its nearest atom: their lower quartile, and the
     * one past which a row is more likely an outlier than not. */
    double quartile, reach;

    /* NULL, or the means of clusters that no atom explains.  A row nearer to one is an outlier. */
    const gsl_matrix *novel;
} dadl_atoms;

/* From labelled rows.  If `left_out` is not NULL, it receives their class probabilities, each as if
 * its own atom had been made without it. */
dadl_atoms dadl_fit_atoms(dadl_context *cx, gsl_rng *rng, const dadl_domain *domain, size_t classes,
                          const gsl_matrix **left_out);

/* asinh(z) axes'. */
gsl_matrix *dadl_atom_coordinates(dadl_context *cx, const dadl_atoms *atoms, const gsl_matrix *z);

/* rows x K: each row's probability of each atom, given that it is no outlier.  Its correction is
 * its code times the difference of two dictionaries' `means`. */
gsl_matrix *dadl_atom_codes(dadl_context *cx, const dadl_atoms *atoms, const gsl_matrix *z);

/* rows x classes: the codes, summed by class. */
gsl_matrix *dadl_atom_probabilities(dadl_context *cx, const dadl_atoms *atoms, size_t classes,
                                    const gsl_matrix *z);

/* Each row's probability of being an outlier, such as a row of a class that has no atom. */
double *dadl_outlier_probabilities(dadl_context *cx, const dadl_atoms *atoms, const gsl_matrix *z);

/* The atoms with the `quartile`, `reach` and `novel` clusters of another domain's rows, the first
 * `labelled` of which are known to be no outliers. */
dadl_atoms dadl_atoms_reaching(dadl_context *cx, const dadl_atoms *atoms, const gsl_matrix *z,
                               size_t labelled);

/* Those of another domain's rows, which are not yet scaled and have about these priors, that are no
 * outliers. */
const gsl_matrix *dadl_inliers(dadl_context *cx, const dadl_atoms *atoms,
                               const dadl_moments *source, const gsl_matrix *priors,
                               const gsl_matrix *x, size_t labelled);

/* A zero means the default. */
typedef struct {
    const gsl_matrix *priors; /* 1 x C, of the classes in the batch; those of the counts */
    const size_t *y;          /* the classes of its first `labelled` rows */
    size_t labelled;
    size_t steps;      /* 10 */
    double *objective; /* if not NULL, receives its value before each step */
} dadl_move_options;

/* The atoms moved to a batch of rows.  Their counts stay as they are, and they have no `novel`
 * clusters: leave those rows out, and find them again afterwards. */
dadl_atoms dadl_move_atoms(dadl_context *cx, const dadl_atoms *atoms, const gsl_matrix *z,
                           dadl_move_options options);

void dadl_archive_atoms(const dadl_archive *a, dadl_atoms *atoms, size_t classes);

#endif
