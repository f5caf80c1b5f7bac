/* Wide sparse counts, such as words, made into a few dense features. */
#ifndef DADL_FEATURES_TF_IDF_H
#define DADL_FEATURES_TF_IDF_H

#include "core/archive.h"
#include "core/random.h"
#include "data/problem.h"

typedef struct {
    const gsl_matrix *rarity; /* 1 x columns: the inverse document frequencies */
    const gsl_matrix *map;    /* columns x features */
} dadl_tf_idf;

/* Learns from a sparse problem, and returns it with those features. */
dadl_problem dadl_fit_tf_idf(dadl_context *cx, gsl_rng *rng, const dadl_problem *problem,
                             dadl_tf_idf *words);

gsl_matrix *dadl_tf_idf_features(dadl_context *cx, const dadl_tf_idf *words, const dadl_sparse *x);
void dadl_archive_tf_idf(const dadl_archive *a, dadl_tf_idf *words);

#endif
