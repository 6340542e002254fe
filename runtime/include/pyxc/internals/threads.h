// What teams of threads need to know of CPython's thread states.
#ifndef PYXC_INTERNALS_THREADS_H
#define PYXC_INTERNALS_THREADS_H

#include "pyxc/base.h"

// Whether the calling thread holds the GIL. PyGILState_Check always says so once a subinterpreter has existed.
PYXC_INLINE int pyxc_thread_holds_gil(void) {
#if PY_VERSION_HEX >= 0x030D0000
  PyThreadState* current = PyThreadState_GetUnchecked();
#else
  PyThreadState* current = _PyThreadState_UncheckedGet();
#endif
  return current != NULL && current == PyGILState_GetThisThreadState();
}

// Whether a thread state with no exception holds no object, so that it can be deleted without the GIL.
PYXC_INLINE int pyxc_thread_state_is_unused(const PyThreadState* state) {
#ifdef Py_DEBUG
  (void)state;
  return 0;
#else
#if PY_VERSION_HEX >= 0x030C0000
  if (state->c_profileobj || state->c_traceobj) return 0;
#endif
  return !state->dict && !state->context && !state->datastack_chunk && !state->exc_state.exc_value;
#endif
}

#endif
