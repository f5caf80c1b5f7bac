#include "features/encoder.h"
#include "lab/trial.h"

#include <string.h>

static dadl_table table_of(dadl_context *cx, const dadl_table *kinds, const gsl_matrix *rows)
{
    dadl_table table = *kinds;
    table.x = dadl_copy(cx, rows);
    return table;
}

/* `like` has the encoded width, which rows that are absent must have too. */
static gsl_matrix *encoded(dadl_context *cx, const dadl_encoder *encoder, const dadl_trial *trial,
                           size_t domain, const gsl_matrix *rows, const gsl_matrix *like)
{
    if (rows->size1 == 0) {
        return dadl_rows(cx, like, 0, 0);
    }
    const dadl_table table = table_of(cx, &trial->kinds[domain], rows);
    return dadl_encode(cx, encoder, domain, &table).x;
}

dadl_trial dadl_encode_trial(dadl_context *cx, const dadl_trial *trial, dadl_bundle *result)
{
    if (!trial->kinds) {
        return *trial;
    }
    const size_t target = trial->problem.sources;
    dadl_table *tables = DADL_NEW(cx, dadl_table, target + 1);
    for (size_t d = 0; d <= target; d++) {
        tables[d] = table_of(cx, &trial->kinds[d], dadl_all_rows(cx, &trial->problem.domains[d]));
    }
    dadl_log *log = dadl_log_new(cx);
    dadl_log *outer = dadl_listen(cx, log);
    const dadl_encoder *encoder = dadl_fit_encoder(cx, tables, target + 1);
    dadl_listen(cx, outer);
    for (size_t k = 0; k < log->count; k++) {
        if (strcmp(log->messages[k]->code, "columns") == 0) {
            dadl_put_text(cx, result, "note_columns", log->messages[k]->text);
        }
    }
    dadl_domain *domains = DADL_NEW(cx, dadl_domain, target + 1);
    for (size_t d = 0; d <= target; d++) {
        const gsl_matrix *all = dadl_encode(cx, encoder, d, &tables[d]).x;
        domains[d] = trial->problem.domains[d];
        const size_t labelled = domains[d].x->size1;
        domains[d].x = dadl_rows(cx, all, 0, labelled);
        domains[d].unlabelled = dadl_rows(cx, all, labelled, all->size1 - labelled);
    }
    dadl_trial plain = *trial;
    plain.kinds = NULL;
    plain.problem.domains = domains;
    plain.test.x = encoded(cx, encoder, trial, target, trial->test.x, domains[target].x);
    plain.source_test.x = encoded(cx, encoder, trial, 0, trial->source_test.x, domains[0].x);
    return plain;
}
