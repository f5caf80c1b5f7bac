/* exp(x) = 2^k exp(r), where k is the integer nearest to x / log 2, and Taylor's series gives the
 * rest.  The C library takes one number at a time, or in its vector form rounds by the processor.
 */
#include "core/exponential.h"

#include "core/simd.h"

#include <math.h>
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

/* With x = 2^k m and m about 1, log x = k log 2 + 2 atanh(s), where s = (m - 1) / (m + 1). */
DADL_INLINE double logarithm(double x)
{
    const uint64_t root_half = 0x3fe6a09e667f3bcd;
    const uint64_t one = 0x3ff0000000000000;
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    const uint64_t exponent = (bits + (one - root_half)) >> 52U;
    const uint64_t parts[] = {bits + one - (exponent << 52U), exponent | 0x4330000000000000U};
    double m;
    double k;
    memcpy(&m, &parts[0], sizeof m);
    memcpy(&k, &parts[1], sizeof k);
    k -= 0x1p52 + 1023;
    const double s = (m - 1) / (m + 1);
    const double t = s * s;
    const double t2 = t * t;
    const double t4 = t2 * t2;
    const double low = (1 + t * (1.0 / 3)) + t2 * (1.0 / 5 + t * (1.0 / 7));
    const double high = (1.0 / 9 + t * (1.0 / 11)) + t2 * (1.0 / 13 + t * (1.0 / 15));
    const double series = low + t4 * (high + t4 * (1.0 / 17 + t * (1.0 / 19)));
    return k * LOG_2[0] + (k * LOG_2[1] + 2 * s * series);
}

DADL_VECTORISED
static void invert_sinh(double *x, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        x[i] = copysign(logarithm(fabs(x[i]) + sqrt(x[i] * x[i] + 1)), x[i]);
    }
}

void dadl_inverse_sinhs(double *x, size_t count)
{
    invert_sinh(x, count);
}
