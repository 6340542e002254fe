// The macros that C written for Cython expects to find. Only a module with C of its own includes this.
#ifndef PYXC_CYTHON_MACROS_H
#define PYXC_CYTHON_MACROS_H

#include "pyxc/base.h"

// ---- Where the code runs. base.h refuses every other setting.
#define CYTHON_COMPILING_IN_CPYTHON 1
#define CYTHON_COMPILING_IN_CPYTHON_FREETHREADING 0
#define CYTHON_COMPILING_IN_LIMITED_API 0
#define CYTHON_COMPILING_IN_PYPY 0
#define CYTHON_COMPILING_IN_GRAAL 0

// ---- What it may assume, and how to spell things. A build may define any of these itself.
#ifndef CYTHON_ASSUME_SAFE_MACROS
#define CYTHON_ASSUME_SAFE_MACROS 1
#endif
#ifndef CYTHON_ASSUME_SAFE_SIZE
#define CYTHON_ASSUME_SAFE_SIZE 1
#endif
#ifndef CYTHON_AVOID_BORROWED_REFS
#define CYTHON_AVOID_BORROWED_REFS 0
#endif
#ifndef CYTHON_USE_TYPE_SLOTS
#define CYTHON_USE_TYPE_SLOTS 1
#endif
#ifndef CYTHON_USE_TYPE_SPECS
#define CYTHON_USE_TYPE_SPECS 0
#endif
#ifndef CYTHON_USE_MODULE_STATE
#define CYTHON_USE_MODULE_STATE 0
#endif
#ifndef CYTHON_USE_PYLONG_INTERNALS
#define CYTHON_USE_PYLONG_INTERNALS 1
#endif
#ifndef CYTHON_USE_PYLIST_INTERNALS
#define CYTHON_USE_PYLIST_INTERNALS 1
#endif
#ifndef CYTHON_USE_UNICODE_INTERNALS
#define CYTHON_USE_UNICODE_INTERNALS 1
#endif
#ifndef CYTHON_PEP489_MULTI_PHASE_INIT
#define CYTHON_PEP489_MULTI_PHASE_INIT 1
#endif
#ifndef CYTHON_CCOMPLEX
#define CYTHON_CCOMPLEX 1
#endif
#ifndef CYTHON_INLINE
#define CYTHON_INLINE inline
#endif
#ifndef CYTHON_RESTRICT
#define CYTHON_RESTRICT __restrict__
#endif
#ifndef CYTHON_UNUSED
#define CYTHON_UNUSED PYXC_UNUSED
#endif
#ifndef CYTHON_UNUSED_VAR
#define CYTHON_UNUSED_VAR(name) (void)(name)
#endif
#ifndef CYTHON_MAYBE_UNUSED_VAR
#define CYTHON_MAYBE_UNUSED_VAR(name) (void)(name)
#endif
#ifndef CYTHON_FALLTHROUGH
#define CYTHON_FALLTHROUGH __attribute__((fallthrough))
#endif
#ifndef CYTHON_SMALL_CODE
#define CYTHON_SMALL_CODE PYXC_COLD
#endif
#ifndef likely
#define likely(condition) PYXC_LIKELY(condition)
#endif
#ifndef unlikely
#define unlikely(condition) PYXC_UNLIKELY(condition)
#endif

#endif
