/* The exponential and the inverse hyperbolic sine, of many numbers at once. */
#ifndef DADL_CORE_EXPONENTIAL_H
#define DADL_CORE_EXPONENTIAL_H

#include <stddef.h>

/* x = exp(factor x), for products that are not positive, within two units in the last place.  The
 * bytes are the same on every processor.  What would be subnormal is 0, and NaN stays NaN. */
void dadl_exponentials(double *x, size_t count, double factor);

/* x = asinh(x), within 1e-15 of its size or of 1, for sizes up to 1e150.  Larger ones give about
 * 710. */
void dadl_inverse_sinhs(double *x, size_t count);

#endif
