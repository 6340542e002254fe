// References and the GIL; see pyxc/ownership.h.
#include "pyxc/ownership.h"

#include "pyxc/internals.h"

void pyxc_release(void* object) { Py_XDECREF((PyObject*)object); }

void pyxc_release_all(void* objects, int count) {
  for (int index = 0; index < count; ++index) Py_XDECREF(((PyObject**)objects)[index]);
}

void pyxc_retain_nogil(void* object) {
  if (!object) return;
  const PyGILState_STATE state = PyGILState_Ensure();
  Py_INCREF((PyObject*)object);
  PyGILState_Release(state);
}

void pyxc_release_nogil(void* object) {
  if (!object) return;
  const PyGILState_STATE state = PyGILState_Ensure();
  Py_DECREF((PyObject*)object);
  PyGILState_Release(state);
}

void* pyxc_gil_drop_if_held(void) { return pyxc_thread_holds_gil() ? PyEval_SaveThread() : NULL; }

void pyxc_gil_end_drop(void* state) {
  if (state) PyEval_RestoreThread((PyThreadState*)state);
}
