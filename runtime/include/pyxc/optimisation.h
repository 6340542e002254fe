// What generated code asks of the C compiler, in the words of GCC and of Clang.
#ifndef PYXC_OPTIMISATION_H
#define PYXC_OPTIMISATION_H

#include "pyxc/base.h"

#define PYXC_PRAGMA(text) _Pragma(#text)
#define PYXC_IGNORE_WARNING(name) PYXC_PRAGMA(GCC diagnostic ignored name)

#if defined(__clang__)
#define PYXC_HOT
#define PYXC_VECTORISED
#define PYXC_FAST_MATHS
#define PYXC_HOT_FAST_MATHS
#define PYXC_ROLLED PYXC_PRAGMA(clang loop unroll(disable))
#define PYXC_INDEPENDENT PYXC_PRAGMA(clang loop vectorize(assume_safety))
#define PYXC_COMPILER_SETTINGS                    \
  PYXC_PRAGMA(STDC FP_CONTRACT OFF)               \
  PYXC_IGNORE_WARNING("-Wunknown-warning-option") \
  PYXC_IGNORE_WARNING("-Wpass-failed")            \
  PYXC_IGNORE_WARNING("-Wtautological-compare")   \
  PYXC_IGNORE_WARNING("-Wparentheses-equality")   \
  PYXC_IGNORE_WARNING("-Wself-assign")            \
  PYXC_IGNORE_WARNING("-Wunneeded-internal-declaration")
#else
#ifdef __OPTIMIZE__
// Inlined, a hot function would be built with the options of its caller.
#define PYXC_HOT __attribute__((noinline, optimize("O3", "fp-contract=off")))
// The passes that are turned off move code into branches, which the vectoriser then cannot take. Complex products are
// NumPy's, which make no second try for infinities.
#define PYXC_VECTORISED                                                                                               \
  __attribute__((optimize("O2", "tree-loop-vectorize", "vect-cost-model=dynamic", "cx-fortran-rules", "no-tree-sink", \
                          "no-thread-jumps", "no-tree-pre", "fp-contract=off", "no-trapping-math")))
// Infinities and NaN keep their meaning.
#define PYXC_LOOSE_FLOATS \
  "associative-math", "reciprocal-math", "no-signed-zeros", "no-trapping-math", "fp-contract=fast"
#define PYXC_FAST_MATHS __attribute__((optimize(PYXC_LOOSE_FLOATS)))
#define PYXC_HOT_FAST_MATHS __attribute__((noinline, optimize("O3", "no-tree-sink", PYXC_LOOSE_FLOATS)))
#else
#define PYXC_HOT
#define PYXC_VECTORISED
#define PYXC_FAST_MATHS
#define PYXC_HOT_FAST_MATHS
#endif
#define PYXC_ROLLED PYXC_PRAGMA(GCC unroll 1)
#define PYXC_INDEPENDENT PYXC_PRAGMA(GCC ivdep)
// GCC fuses a multiplication and an addition wherever the CPU can, unless a flag that we may not control forbids it.
#ifdef __FP_FAST_FMA
#define PYXC_STRICT_FLOATS PYXC_PRAGMA(GCC optimize("fp-contract=off"))
#else
#define PYXC_STRICT_FLOATS
#endif
#define PYXC_COMPILER_SETTINGS                                    \
  PYXC_STRICT_FLOATS PYXC_IGNORE_WARNING("-Wmaybe-uninitialized") \
  PYXC_IGNORE_WARNING("-Wtype-limits")                            \
  PYXC_IGNORE_WARNING("-Wtautological-compare")
#endif

#define PYXC_RUNS_ONCE PYXC_COLD

#ifdef __x86_64__
#define PYXC_TARGET(level) __attribute__((target(level)))
#else
#define PYXC_TARGET(level)
#endif

// Follows the user's own C. These warnings are about the source, where the compiler judges them, or about nothing.
#define PYXC_BEGIN_GENERATED                          \
  PYXC_COMPILER_SETTINGS                              \
  PYXC_IGNORE_WARNING("-Wunused-parameter")           \
  PYXC_IGNORE_WARNING("-Wunused-but-set-parameter")   \
  PYXC_IGNORE_WARNING("-Wunused-but-set-variable")    \
  PYXC_IGNORE_WARNING("-Wunused-value")               \
  PYXC_IGNORE_WARNING("-Wunused-result")              \
  PYXC_IGNORE_WARNING("-Wsign-compare")               \
  PYXC_IGNORE_WARNING("-Waddress")                    \
  PYXC_IGNORE_WARNING("-Wmissing-field-initializers") \
  PYXC_IGNORE_WARNING("-Wcast-function-type")

#endif
