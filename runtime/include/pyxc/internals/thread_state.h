// What code that may run without the GIL needs to know of its own thread.
#ifndef PYXC_INTERNALS_THREAD_STATE_H
#define PYXC_INTERNALS_THREAD_STATE_H

#include "pyxc/base.h"

// Only a thread itself sets its exception, so it may look without the GIL.
PYXC_INLINE int pyxc_thread_has_exception(PyThreadState* thread) {
#if PY_VERSION_HEX >= 0x030C0000
  return thread->current_exception != NULL;
#else
  return thread->curexc_type != NULL;
#endif
}

#endif
