/* Stated limits, set well above real use.  Past one, the refusal gives the need and the remedy. */
#ifndef DADL_CORE_LIMITS_H
#define DADL_CORE_LIMITS_H

#include "core/context.h"

#define DADL_MAX_ROWS ((size_t)10000000)
#define DADL_MAX_COLUMNS ((size_t)1000000)
#define DADL_MAX_CLASSES ((size_t)10000)
#define DADL_MAX_LINE_BYTES ((size_t)64 << 20U)
#define DADL_MAX_DATA_BYTES ((size_t)16 << 30U)  /* one file's features, as dense doubles */
#define DADL_MAX_KERNEL_BYTES ((size_t)2 << 30U) /* one samples-by-samples matrix */

/* Where a class share's interval is wider than this, people are shown the interval alone. */
#define DADL_WIDEST_SHARE 0.5

/* Call before making a matrix that grows with the square of the samples or features.  Fails past
 * DADL_MAX_KERNEL_BYTES with "<what> of R x C needs N GB ...; <remedy>". */
void dadl_require_room(dadl_context *cx, const char *what, size_t rows, size_t columns,
                       const char *remedy);

/* The same for work that holds several matrices of that shape at once. */
void dadl_require_copies(dadl_context *cx, const char *what, size_t copies, size_t rows,
                         size_t columns, const char *remedy);

#endif
