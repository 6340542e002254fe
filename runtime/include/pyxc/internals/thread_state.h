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

// Of the exception that is set, both borrowed. Before Python 3.12 the value may be NULL, or only the arguments.
#if PY_VERSION_HEX >= 0x030C0000
#define pyxc_raised_class(thread) Py_TYPE((thread)->current_exception)
#define pyxc_raised_value(thread) ((thread)->current_exception)
#else
#define pyxc_raised_class(thread) ((PyTypeObject*)(thread)->curexc_type)
#define pyxc_raised_value(thread) ((thread)->curexc_value)
#endif

// Takes the exception that is set, with its traceback, if it is an instance already. Otherwise gives NULL.
PYXC_INLINE PyObject* pyxc_take_raised_instance(PyThreadState* thread) {
  PyObject* value = pyxc_raised_value(thread);
#if PY_VERSION_HEX >= 0x030C0000
  thread->current_exception = NULL;
#else
  PyObject* traceback = thread->curexc_traceback;
  if (!value || Py_TYPE(value) != pyxc_raised_class(thread) || !traceback || !PyExceptionInstance_Check(value))
    return NULL;
  thread->curexc_type = thread->curexc_value = thread->curexc_traceback = NULL;
  Py_DECREF(Py_TYPE(value));
  Py_XSETREF(((PyBaseExceptionObject*)value)->traceback, traceback);
#endif
  return value;
}

#endif
