// References and the GIL, as the passes of the compiler manage them. Frequent code uses CPython's inline macros.
#ifndef PYXC_OWNERSHIP_H
#define PYXC_OWNERSHIP_H

#include "pyxc/base.h"

PYXC_BEGIN_C

// Each of these accepts NULL. The last two take the GIL for as long as they need it.
PYXC_API void pyxc_release(void* object);
PYXC_API void pyxc_retain_nogil(void* object);
PYXC_API void pyxc_release_nogil(void* object);

// `objects` is a struct of `count` objects, each of which may be NULL.
PYXC_API void pyxc_release_all(void* objects, int count);

// The old value goes last, because its destructor may look at the place.
#define PYXC_REPLACE(place, value, release) \
  do {                                      \
    __typeof__(place) pyxc_old = (place);   \
    (place) = (value);                      \
    release(pyxc_old);                      \
  } while (0)

#define pyxc_gil_acquire() ((int)PyGILState_Ensure())
#define pyxc_gil_end_acquire(state) PyGILState_Release((PyGILState_STATE)(state))

#define pyxc_gil_drop() PyEval_SaveThread()
PYXC_API void* pyxc_gil_drop_if_held(void);
PYXC_API void pyxc_gil_end_drop(void* state);

PYXC_END_C

#endif
