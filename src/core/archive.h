/* A struct to and from the named entries of a file.
 *
 * The file that defines a struct lists its fields once, in a function such as
 *
 *     static void archive_map(const dadl_archive *a, map *m)
 *     {
 *         dadl_archive_matrix(a, "axes", &m->axes);
 *         dadl_archive_number(a, "gamma", &m->gamma);
 *     }
 *
 * That function both writes and reads.  Writing copies the values into a bundle, and changes no
 * field.  Reading fails on an entry that is absent or of another kind; what it gives belongs to the
 * bundle, whatever scope it was read in.  Bytes from a file can be wrong, so check after reading
 * whatever a matrix operation would not, such as an index. */
#ifndef DADL_CORE_ARCHIVE_H
#define DADL_CORE_ARCHIVE_H

#include "core/bundle.h"

typedef struct {
    dadl_context *cx;
    dadl_bundle *bundle;
    bool reading;
    char suffix[40]; /* of the names */
} dadl_archive;

/* The same archive, with names that end in "_<name>" or "_<number>": for a struct within another.
 */
dadl_archive dadl_section(const dadl_archive *a, const char *name);
dadl_archive dadl_numbered_section(const dadl_archive *a, size_t number);

void dadl_archive_matrix(const dadl_archive *a, const char *name, const gsl_matrix **matrix);
void dadl_archive_number(const dadl_archive *a, const char *name, double *value);
void dadl_archive_count(const dadl_archive *a, const char *name, size_t *value);
void dadl_archive_flag(const dadl_archive *a, const char *name, bool *value);
void dadl_archive_text(const dadl_archive *a, const char *name, const char **text);
void dadl_archive_texts(const dadl_archive *a, const char *name, const char *const **texts,
                        size_t *count);

/* A matrix that must have this shape. */
void dadl_archive_shaped(const dadl_archive *a, const char *name, const gsl_matrix **matrix,
                         size_t rows, size_t columns);

/* Whole numbers that must be below `limit`, such as classes. */
void dadl_archive_indices(const dadl_archive *a, const char *name, const size_t **indices,
                          size_t *count, size_t limit);

/* For what may be left out: `present` when writing, and when reading whether the entry is there. */
bool dadl_archive_has(const dadl_archive *a, const char *name, bool present);

/* A flag whose entry is there only if it is true. */
void dadl_archive_marker(const dadl_archive *a, const char *name, bool *value);

/* A matrix, or a text, that may be NULL. */
void dadl_archive_optional(const dadl_archive *a, const char *name, const gsl_matrix **matrix);
void dadl_archive_optional_text(const dadl_archive *a, const char *name, const char **text);

/* For a pointer to `count` structs, whose fields the caller lists next: `items` when writing, and
 * zeroed room when reading. */
void *dadl_archive_room(const dadl_archive *a, const void *items, size_t count, size_t size);
#define DADL_ARCHIVE_ROOM(a, pointer, count)                                                       \
    ((pointer) = dadl_archive_room(a, pointer, count, sizeof *(pointer)))

#endif
