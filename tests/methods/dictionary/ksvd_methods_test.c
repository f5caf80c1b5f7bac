/* sidl and lc-ksvd, each against its definition written the slow way. */
#include "core/labels.h"
#include "core/linalg.h"
#include "core/text.h"
#include "solvers/ksvd.h"
#include "solvers/omp.h"
#include "support/support.h"

#include <math.h>

static toy shifted(dadl_context *cx, gsl_rng *rng)
{
    const toy_shape shape = {.classes = 3,
                             .sources = 1,
                             .width = 16,
                             .source_rows = 12,
                             .test_rows = 10,
                             .shift = 1,
                             .noise = 0.5};
    return make_toy(cx, rng, shape);
}

CASE(sidl, takes_ridge_steps_and_keeps_the_products_of_the_stacked_features)
{
    const toy t = shifted(cx, rng);
    const dadl_model *model = trained(
        cx, "sidl", "atoms=6 sparsity=2 steps=4 delta=0 lambda=2 preprocess=none", &t.problem);
    gsl_matrix *atoms = dadl_copy(cx, dadl_get(cx, parts_of(cx, model), "source_atoms"));
    const gsl_matrix *source_codes = dadl_omp(cx, atoms, t.problem.domains[0].x, 2);
    const gsl_matrix *path = dadl_copy(cx, atoms);
    const double *residue = dadl_get(cx, parts_of(cx, model), "trace_residue")->data;
    for (size_t k = 0; k < 4; k++) { /* the ridge as further rows of a least-squares problem */
        const gsl_matrix *codes = dadl_omp(cx, atoms, t.test, 2);
        gsl_matrix *ridge = dadl_identity(cx, 6);
        dadl_scale(ridge, sqrt(2 * dadl_norm2(t.test) / 6));
        const gsl_matrix *wanted = dadl_stack(
            cx, dadl_difference(cx, t.test, dadl_mul(cx, codes, atoms)), dadl_zeros(cx, 6, 16));
        dadl_add(cx, atoms, 1,
                 dadl_mul(cx, dadl_pseudo_inverse(cx, dadl_stack(cx, codes, ridge)), wanted));
        dadl_unit_rows(atoms);
        path = dadl_beside(cx, path, atoms);
        cr_assert(k == 0 || residue[k] < residue[k - 1]);
    }
    ASSERT_CLOSE(atoms, dadl_get(cx, parts_of(cx, model), "target_atoms"), 1e-10);
    gsl_matrix *products = dadl_mul_nt(cx, dadl_mul(cx, source_codes, path),
                                       dadl_mul(cx, dadl_omp(cx, atoms, t.test, 2), path));
    dadl_scale(products, 1.0 / 5);
    ASSERT_CLOSE(dadl_mul_nt(cx, dadl_embed_rows(cx, model, 0, t.problem.domains[0].x),
                             dadl_embed_rows(cx, model, 1, t.test)),
                 products, 1e-8);
}

/* (Y, sqrt(alpha) Q, sqrt(beta) H) for two atoms a class, alpha = 0.25 and beta = 0.04. */
static gsl_matrix *extended(dadl_context *cx, const gsl_matrix *rows, const gsl_matrix *labels)
{
    const gsl_matrix *spread = MATRIX(3, 9, 0.5, 0.5, 0, 0, 0, 0, 0.2, 0, 0, /* class 0 */
                                      0, 0, 0.5, 0.5, 0, 0, 0, 0.2, 0,       /* class 1 */
                                      0, 0, 0, 0, 0.5, 0.5, 0, 0, 0.2);
    return dadl_beside(cx, rows, dadl_mul(cx, labels, spread));
}

CASE(lc_ksvd, is_ksvd_on_rows_extended_by_q_and_h)
{
    const toy t = shifted(cx, rng);
    const dadl_domain *source = t.problem.domains;
    const char *common = "atoms=2 sparsity=3 alpha=0.25 beta=0.04 preprocess=none";
    const dadl_model *first =
        trained(cx, "lc-ksvd", dadl_format(cx, "%s rounds=0", common), &t.problem);
    const dadl_model *last =
        trained(cx, "lc-ksvd", dadl_format(cx, "%s rounds=3", common), &t.problem);
    gsl_matrix *joint = extended(cx, dadl_get(cx, parts_of(cx, first), "atoms"),
                                 dadl_get(cx, parts_of(cx, first), "weights"));
    dadl_unit_rows(joint);
    dadl_ksvd(cx, extended(cx, source->x, dadl_one_hot(cx, source->y, 36, 3)), joint, 3, 3);
    gsl_matrix *ours = extended(cx, dadl_get(cx, parts_of(cx, last), "atoms"),
                                dadl_get(cx, parts_of(cx, last), "weights"));
    dadl_unit_rows(ours);
    ASSERT_CLOSE(ours, joint, 1e-8);
}
