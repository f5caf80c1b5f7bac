/* The exponential of many numbers at once. */
#ifndef DADL_CORE_EXPONENTIAL_H
#define DADL_CORE_EXPONENTIAL_H

#include <stddef.h>

/* x = exp(factor x), for products that are not positive, within two units in the last place.  The
 * bytes are the same on every processor.  What would be subnormal is 0, and NaN stays NaN. */
void dadl_exponentials(double *x, size_t count, double factor);

#endif
