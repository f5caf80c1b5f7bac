/* A libFuzzer target.  The environment's FUZZ_FILE is where each input is put, and its extension
 * picks the parser.  A model is sealed first, so that the fuzzer gets past the checksum, and is
 * then asked to classify a row.  A workbook's XML is zipped first, for the same reason. */
#include "core/random.h"
#include "dadl.h"
#include "features/encoder.h"

#include "io/mat_element.h"
#include "io/model_file.h"
#include "io/table.h"
#include "io/workbook.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ROWS = 32, MOST_WIDTH = 1000 };

typedef struct {
    const uint8_t *bytes;
    size_t size;
} input;

/* Fits an encoder to the first rows, and reads them again as a later file.  The input's size picks
 * the options. */
static void read_and_encode(dadl_context *cx, const char *path, size_t size)
{
    dadl_read_options options = {.transpose = size % 4 == 1, .compressed = size % 2 == 0};
    if (size % 4 == 3) {
        options = (dadl_read_options){.missing = "-9,2=0", .categorical = "2", .label = "1"};
    }
    options.skip = size % 5 == 1 ? "2,5-6" : NULL;
    options.header = size % 7 == 1 ? "2" : size % 7 == 2 ? "none" : NULL;
    options.encoding = size % 11 == 1 ? "UTF-16" : NULL;
    options.weight = size % 13 == 1 ? "3" : NULL;
    dadl_table tables[2];
    dadl_read_block(cx, dadl_open_table(cx, path, &options), MOST_ROWS, tables);
    if (dadl_table_width(tables) > MOST_WIDTH) {
        return;
    }
    tables[1] = tables[0];
    dadl_reconcile(cx, tables, 2);
    const dadl_encoder *encoder =
        dadl_fit_encoder(cx, tables, 2, (dadl_encoder_options){1, .sentinels = true});
    const dadl_layout like = dadl_encoder_layout(cx, encoder, 1);
    options = (dadl_read_options){
        .transpose = options.transpose, .keep = size % 3 ? NULL : "1", .like = &like};
    dadl_read_block(cx, dadl_open_table(cx, path, &options), MOST_ROWS, tables);
    if (tables->x && !dadl_is_finite(dadl_encode(cx, encoder, 1, tables).x)) {
        abort();
    }
}

static void parse(dadl_context *cx, void *argument)
{
    const input *in = argument;
    const char *path = getenv("FUZZ_FILE");
    if (!path) {
        abort();
    }
    const bool model = strstr(path, ".mat") != NULL;
    char *bytes = memcpy(DADL_NEW(cx, char, in->size + 1), in->bytes, in->size);
    if (model && in->size >= DADL_MAT_HEADER_BYTES) {
        dadl_seal_model(bytes, in->size);
    }
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(bytes, 1, in->size, file) != in->size || fclose(file)) {
        abort();
    }
    if (strstr(path, ".xlsx") && (remove(path) != 0 || !write_workbook(path, bytes))) {
        abort();
    }
    if (!model) {
        read_and_encode(cx, path, in->size);
        return;
    }
    const gsl_matrix *row = dadl_gaussian(cx, dadl_rng(cx, 1), 1, MOST_WIDTH);
    dadl_classifier *classifier = dadl_new();
    if (dadl_load(classifier, path) == DADL_OK) {
        const dadl_model_info *info = dadl_describe_model(classifier);
        const size_t width = DADL_MIN(info->domains[info->source_count]->column_count, MOST_WIDTH);
        const char *label = NULL;
        dadl_predict(classifier, &(dadl_data){row->data, 1, width}, &label, NULL);
    }
    dadl_free(classifier);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    dadl_context *cx = dadl_context_new();
    dadl_try(cx, parse, &(input){bytes, size});
    dadl_context_free(cx);
    return 0;
}
