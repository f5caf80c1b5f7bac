/* exp(x) = 2^k exp(r), where k is the integer nearest to x / log 2, and Taylor's series gives the
 * rest.  The C library takes one number at a time, or in its vector form rounds by the processor.
 */
#include "core/exponential.h"

#include "core/simd.h"

#include <stdint.h>
#include <string.h>

static const double LOWEST = -708;
static const double LOG2_E = 0x1.71547652b82fep+0;
static const double LOG_2[] = {0x1.62e42feep-1,
                               0x1.a39ef35793c76p-33}; /* k times the first is exact */
static const double ROUNDER = 0x1.8p52;                /* adding it leaves k in the lowest bits */

DADL_INLINE double exponential(double x)
{
    const double rounded = x * LOG2_E + ROUNDER;
    const double k = rounded - ROUNDER;
    const double r = x - k * LOG_2[0] - k * LOG_2[1];
    const double r2 = r * r;
    const double r4 = r2 * r2;
    const double low = (1.0 / 2 + r * (1.0 / 6)) + r2 * (1.0 / 24 + r * (1.0 / 120));
    const double middle = (1.0 / 720 + r * (1.0 / 5040)) + r2 * (1.0 / 40320 + r * (1.0 / 362880));
    const double high =
        (1.0 / 3628800 + r * (1.0 / 39916800)) + r2 * (1.0 / 479001600 + r * (1.0 / 6227020800));
    const double series = 1 + (r + r2 * (low + r4 * (middle + r4 * high)));
    uint64_t bits;
    memcpy(&bits, &rounded, sizeof bits);
    bits = (bits + 1023) << 52U;
    double value;
    memcpy(&value, &bits, sizeof value);
    value *= series;
    memcpy(&bits, &value, sizeof bits);
    bits &= (uint64_t)(x < LOWEST) - 1; /* a mask, since a branch would not vectorise */
    memcpy(&value, &bits, sizeof value);
    return value;
}

DADL_VECTORISED
static void exponentiate(double *x, size_t count, double factor)
{
    for (size_t i = 0; i < count; i++) {
        x[i] = exponential(factor * x[i]);
    }
}

void dadl_exponentials(double *x, size_t count, double factor)
{
    exponentiate(x, count, factor);
}
