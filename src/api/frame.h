/* The frame behind dadl.h: columns that a caller gave, or a file. */
#ifndef DADL_API_FRAME_H
#define DADL_API_FRAME_H

#include "api/call.h"
#include "core/progress.h"
#include "pipeline/predict.h"

/* What a table is read for. */
typedef struct {
    const dadl_fitted *model; /* NULL in fitting */
    size_t domain;            /* of the model */
    bool is_target;           /* in fitting, whether the table is the target's alone */
    const dadl_table *first;  /* in fitting, the first source once it has been read */
    bool correcting;          /* in fitting, whether a source may lack labels */
} dadl_purpose;

typedef struct dadl_piece dadl_piece;

struct dadl_frame {
    dadl_context *cx; /* owns all the rest; after a failure, holds its message */
    bool failed;
    const char *name;
    size_t rows;

    /* In memory. */
    const dadl_piece *last; /* of the columns added */
    const char **labels, **domains, **groups, **pairs;
    const double *weights, *responses;

    /* In a file.  Going through this pointer keeps the readers out of the rest of the library. */
    dadl_table (*read)(dadl_context *cx, const dadl_options *options, const dadl_frame *frame,
                       dadl_purpose purpose);
    const char *label_file;
    dadl_options options; /* its own */

    /* In a file that dadl_read_rows() has begun. */
    struct dadl_reader *reader;
    dadl_mark before_block;
    dadl_table block;
    size_t passed;            /* rows of the blocks before this one */
    dadl_log told;            /* what earlier blocks warned of */
    dadl_drift_sample *drift; /* for each target, of the first `watched` rows, if predicted */
    size_t drift_count, watched;

    /* If set, reading a file whole tells through it which rows the option "to" picked. */
    const size_t **picked;
};

/* Runs body(frame->cx, argument), unless the frame has failed; a failure lasts. */
void dadl_work_on_frame(dadl_frame *frame, void (*body)(dadl_context *, void *), void *argument);

/* Fails as the frame did, if it did. */
void dadl_require_frame(dadl_context *cx, const dadl_frame *frame);

/* For calls that give an answer a row.  Fails on a file that has not been begun, since the caller
 * cannot know how many rows it has. */
bool dadl_holds_rows(dadl_context *cx, const dadl_frame *frame);

/* The frame's rows as they were given: the block that it holds, or else all. */
dadl_table dadl_table_of_frame(dadl_context *cx, const dadl_options *options,
                               const dadl_frame *frame, dadl_purpose purpose);

/* Columns in memory, read as a file's would be: by the options, and by those that a model
 * remembers.
 */
dadl_table dadl_read_in_memory(dadl_context *cx, const dadl_options *options,
                               const dadl_table *table, dadl_purpose purpose);

/* Check a caller's array, and share its memory: as a matrix; as a frame of the present scope. */
gsl_matrix *dadl_view_data(dadl_context *cx, const dadl_data *data, const char *name);
dadl_frame *dadl_frame_of_data(dadl_context *cx, const dadl_data *data, const char *name);

typedef struct {
    dadl_frame *const *sources;
    size_t source_count;
    dadl_frame *const *targets;
    size_t target_count;
    bool correcting; /* see dadl_prepare_correction() */
} dadl_domain_frames;

/* Reads the frames, and prepares them for fitting. */
dadl_inputs dadl_inputs_of(dadl_context *cx, const dadl_options *options,
                           dadl_domain_frames frames);

/* A frame's rows for the classifier's model.  Does not repeat what it said for an earlier block of
 * the same file. */
dadl_routed dadl_route_frame(dadl_context *cx, const dadl_classifier *classifier, dadl_frame *frame,
                             size_t domain);

/* Warns if the rows are unlike their target.  Those of a file that is read in blocks are only
 * noted, and judged together at its end. */
void dadl_mind_drift(dadl_context *cx, dadl_frame *frame, const dadl_routed *routed);

#endif
