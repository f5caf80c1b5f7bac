/* Run-time choice of vector instructions.
 *
 * A function marked DADL_VECTORISED is compiled once for each x86 vector width, and the loader
 * picks the widest that the processor has.  The compiler may neither reorder nor fuse arithmetic,
 * so every version gives the same bytes.  Elsewhere, or with -DDADL_VECTORISED= , there is one. */
#ifndef DADL_CORE_SIMD_H
#define DADL_CORE_SIMD_H

#ifndef DADL_VECTORISED
#if defined(__x86_64__) && defined(__gnu_linux__)
#define DADL_VECTORISED __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define DADL_VECTORISED
#endif
#endif

/* For the helpers of such a function, which must be compiled with each version of it. */
#define DADL_INLINE static inline __attribute__((always_inline))

/* Doubles in the widest vector. */
enum { DADL_LANES = 8 };

#endif
