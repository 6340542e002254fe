// What every other header of the runtime needs: Python.h, linkage and hints. Valid as C11 and as C++11.
#ifndef PYXC_BASE_H
#define PYXC_BASE_H

#ifndef PY_SSIZE_T_CLEAN
#define PY_SSIZE_T_CLEAN
#endif
#include <Python.h>
#include <stddef.h>
#include <stdint.h>

#if PY_VERSION_HEX < 0x030B0000
#error "pyxc modules need CPython 3.11 or later"
#endif
#ifdef Py_LIMITED_API
#error "pyxc modules cannot be built for the limited API (abi3) yet"
#endif
#ifdef Py_GIL_DISABLED
#error "pyxc modules cannot be built for free-threaded CPython yet"
#endif

#ifdef __cplusplus
#define PYXC_BEGIN_C extern "C" {
#define PYXC_END_C }
#define PYXC_EXTERN_C extern "C"
#else
#define PYXC_BEGIN_C
#define PYXC_END_C
#define PYXC_EXTERN_C extern
#endif

// Each module has its own copy of the runtime, which no other module may see. Data is `extern PYXC_API`.
#define PYXC_API __attribute__((visibility("hidden")))
#define PYXC_EXPORTED __attribute__((visibility("default")))
#define PYXC_INLINE static inline __attribute__((always_inline, unused))
#define PYXC_NOINLINE __attribute__((noinline))
#define PYXC_COLD __attribute__((cold))
#define PYXC_UNUSED __attribute__((unused))
#define PYXC_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define PYXC_UNLIKELY(condition) __builtin_expect(!!(condition), 0)

// These two ask the C compiler, because the declaration of an extern typedef may be wrong about it.
#define PYXC_IS_SIGNED(type) ((type)(-1) < (type)1)
#define PYXC_BITS(type) (8 * (int)sizeof(type))

#endif
