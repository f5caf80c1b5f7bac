/* Tables from files.  The extension gives the format, unless the options do.  All formats but MAT
 * and Excel may be gzipped.  docs/formats.md has the rules. */
#ifndef DADL_IO_TABLE_H
#define DADL_IO_TABLE_H

#include "data/table.h"

/* Zero is the default for every field.  A column is given by name, or by number from 1.  Lists are
 * separated by commas. */
typedef struct {
    const char *format;    /* csv, xlsx, arff, svmlight, mtx, npy, idx or mat */
    const char *features;  /* the MAT variable that holds the samples, or as `sheet` */
    const char *sheet;     /* of a workbook, by name */
    const char *encoding;  /* of text that is not UTF-8, as iconv names it */
    const char *delimiter; /* between cells: a character, or "tab" */
    const char *decimal;   /* "." or "," */
    /* Those two of training, which yield to what the file shows. */
    const char *usual_delimiter, *usual_decimal;
    const char *header;      /* its line, from 1, or "none" */
    const char *skip;        /* a list of lines to pass over, such as "2,90-95,100-" */
    const char *label;       /* the column or MAT variable of labels */
    const char *label_file;  /* or a second file, with one label a sample */
    const char *unlabelled;  /* a list of labels that mean "none" */
    const char *missing;     /* a list of marks of gaps, besides the usual: VALUE or COLUMN=VALUE */
    const char *ignore;      /* a list of columns to leave out */
    const char *categorical; /* a list of columns that hold categories, whatever they look like */
    const char *keep;        /* a list of columns to copy to `kept`; "*" for all that there are */
    const char *domain;      /* the column to read into `domains`; it is no feature */
    const char *group;       /* likewise for `groups`, but a file that lacks it has none */
    const char *pairs;       /* likewise for `pairs` */
    const char *weight;      /* likewise for `weights` */
    bool transpose;          /* the file's columns are the samples */
    bool compressed;         /* svmlight and Matrix Market files fill `compressed`, and not `x` */
    bool numeric_label;      /* the labels are numbers, written like those of the features */
    bool label_optional;     /* a file without `label` has no labels, as a target may */
    /* Read the file as this layout, or fail.  If both have names, columns are picked by name and
     * others are passed over.  Implies `label_optional`, adds to `missing`, and gives `label` its
     * default. */
    const dadl_layout *like;
    /* NULL, or the problem's first source.  It shows what a header would be, which columns the
     * options' numbers mean, and whether a target lacks a label that is given by number. */
    const dadl_table *beside;
} dadl_read_options;

/* The whole file, which has at least one row and one column, and no infinite value.  The path "-"
 * is standard input.  `options` may be NULL. */
dadl_table dadl_read_table(dadl_context *cx, const char *path, const dadl_read_options *options);

/* Reading in constant memory (a workbook, a transposed table, a MAT or Matrix Market file and a
 * column-major .npy are held whole):
 *
 *     dadl_reader *reader = dadl_open_table(cx, path, options);
 *     const dadl_mark mark = dadl_enter(cx);
 *     for (dadl_table block; dadl_read_block(cx, reader, 1024, &block); dadl_leave(cx, mark)) ...
 *
 * A block has from 1 to `most` rows and belongs to the current scope.  False at the end. */
typedef struct dadl_reader dadl_reader;
dadl_reader *dadl_open_table(dadl_context *cx, const char *path, const dadl_read_options *options);
bool dadl_read_block(dadl_context *cx, dadl_reader *reader, size_t most, dadl_table *block);

#endif
