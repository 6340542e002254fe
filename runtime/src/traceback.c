// Traceback entries for compiled functions; see pyxc/traceback.h.
#include "pyxc/traceback.h"

#include <frameobject.h>

#include "pyxc/internals.h"
#include "pyxc/module.h"

// An entry needs a frame, whose code object starts at its line. Making them costs more than the rest of a raise, so
// the code is kept, and so is the frame, for when no traceback refers to it any more.
typedef struct {
  const char* function;
  int position;
  PyFrameObject* frame;
} cached_frame;

enum { CACHED_FRAMES = 128 };

// Borrowed. Given the module's own globals, `linecache` would ask its loader for the source, and on being told that
// there is none would not search `sys.path` for it.
static PyObject* frame_globals(void) {
  static PyObject* globals;
  if (!globals) {
    PyObject* name = pyxc_globals ? PyDict_GetItemString(pyxc_globals, "__name__") : NULL;
    globals = Py_BuildValue("{sO}", "__name__", name ? name : Py_None);
  }
  return globals;
}

static PyFrameObject* renew_frame(cached_frame* entry, const char* function, const char* const* paths, int position) {
  PyObject *type, *value, *traceback;
  PyErr_Fetch(&type, &value, &traceback);
  PyCodeObject* code =
      entry->function == function && entry->position == position
          ? PyFrame_GetCode(entry->frame)
          : PyCode_NewEmpty(paths[position >> PYXC_LINE_BITS], function, position & ((1 << PYXC_LINE_BITS) - 1));
  PyObject* globals = code ? frame_globals() : NULL;
  PyFrameObject* frame = globals ? PyFrame_New(PyThreadState_Get(), code, globals, NULL) : NULL;
  Py_DecRef((PyObject*)code);
  if (frame) {
    PyFrameObject* evicted = entry->frame;
    *entry = (cached_frame){function, position, (PyFrameObject*)Py_NewRef(frame)};
    Py_DecRef((PyObject*)evicted);
  }
  PyErr_Restore(type, value, traceback);
  return frame;
}

void pyxc_traceback(const char* function, const char* const* paths, int position) {
  static cached_frame cache[CACHED_FRAMES];
  if (position == 0) return;
  // A C function may return its error value and set nothing.
  if (!PyErr_Occurred()) PyErr_SetString(PyExc_SystemError, "error return without exception set");
  cached_frame* entry = &cache[(unsigned)position % CACHED_FRAMES];
  const int is_free = entry->function == function && entry->position == position && Py_REFCNT(entry->frame) == 1;
  PyFrameObject* frame =
      is_free ? (PyFrameObject*)Py_NewRef(entry->frame) : renew_frame(entry, function, paths, position);
  if (!frame) return;
  PyTraceBack_Here(frame);
  Py_DECREF(frame);
}

void pyxc_traceback_nogil(const char* function, const char* const* paths, int position) {
  const PyGILState_STATE state = PyGILState_Ensure();
  pyxc_traceback(function, paths, position);
  PyGILState_Release(state);
}

void pyxc_write_unraisable(const char* function) {
  const PyGILState_STATE state = PyGILState_Ensure();
  PyObject *type, *value, *traceback;
  PyErr_Fetch(&type, &value, &traceback);
  if (type) {
    // Cython names the exception first, whatever `sys.unraisablehook` does with it. The traceback is left to the hook.
    PyErr_NormalizeException(&type, &value, &traceback);
    PyException_SetTraceback(value, Py_None);
    PyErr_Display(type, value, NULL);
  }
  PyObject* name = PyUnicode_FromString(function);
  PyErr_Restore(type, value, traceback);
  if (type) PyErr_WriteUnraisable(name);
  Py_XDECREF(name);
  PyGILState_Release(state);
}

void pyxc_raise_unbound(const char* variable) {
  const PyGILState_STATE state = PyGILState_Ensure();
  PyErr_Format(PyExc_UnboundLocalError,
               pyxc_cython_wording ? "local variable '%s' referenced before assignment"
                                   : "cannot access local variable '%s' where it is not associated with a value",
               variable);
  PyGILState_Release(state);
}

int pyxc_error_occurred_nogil(void) {
  PyThreadState* thread = PyGILState_GetThisThreadState();
  return thread != NULL && pyxc_thread_has_exception(thread);
}
