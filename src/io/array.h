/* Arrays of fixed-size items after a header: the body of .npy and IDX files. */
#ifndef DADL_IO_ARRAY_H
#define DADL_IO_ARRAY_H

#include "io/format.h"

typedef struct { /* NOLINT(clang-analyzer-optin.performance.Padding): there are few */
    char kind;   /* as NumPy has it: f, i, u, b, or the texts S (UTF-8) and U (UTF-32) */
    size_t size;
    bool big_endian;
} dadl_item;

typedef struct {
    dadl_stream *stream; /* at the first item */
    dadl_item item;
    size_t rank;
    size_t rows, columns; /* the first dimension, and the product of the others */
    bool column_major;
} dadl_array;

/* One item as a number. */
double dadl_item_value(dadl_item item, const unsigned char *bytes);

/* One numeric item as a label, with every digit of a 64-bit integer. */
const char *dadl_item_label(dadl_item item, const unsigned char *bytes,
                            char text[DADL_NUMBER_SIZE]);

/* Adds a dimension; a product too large for the limits stays too large. */
void dadl_add_dimension(dadl_array *array, size_t length);

void dadl_open_array(dadl_context *cx, dadl_reader *reader, dadl_array array);
const char **dadl_array_labels(dadl_context *cx, dadl_array array, size_t *count);

#endif
