// What profiling needs to know of a thread.
#ifndef PYXC_INTERNALS_PROFILE_H
#define PYXC_INTERNALS_PROFILE_H

#include "pyxc/base.h"

// What `sys.setprofile` or `PyEval_SetProfile` installed, or NULL; and its first argument, borrowed.
#define pyxc_profile_function(thread) ((thread)->c_profilefunc)
#define pyxc_profile_argument(thread) ((thread)->c_profileobj)

// Whether the thread is inside a callback of a profiler or a tracer.
#define pyxc_is_tracing(thread) ((thread)->tracing != 0)

#endif
