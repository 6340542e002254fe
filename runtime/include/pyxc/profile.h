// Telling Python's profilers of compiled calls. Only a module with the `profile` directive includes this.
#ifndef PYXC_PROFILE_H
#define PYXC_PROFILE_H

#include "pyxc/base.h"

PYXC_BEGIN_C

// Both need the GIL, leave any exception as it is, and cannot fail.

// `site` is the function's (file, name, line). Gives what `pyxc_profile_leave` takes: NULL if no profiler listens.
PYXC_API void* pyxc_profile_enter(PyObject* site);
PYXC_API void pyxc_profile_leave(void* call);

PYXC_END_C

#endif
