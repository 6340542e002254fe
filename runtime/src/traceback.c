// Traceback entries for compiled functions; see pyxc/traceback.h.
#include "pyxc/traceback.h"

#include <frameobject.h>

#include "pyxc/internals.h"
#include "pyxc/module.h"

// An entry needs a code object that starts at its line. Making one costs more than the rest of a raise.
typedef struct {
  const char* function;
  int position;
  PyCodeObject* code;
} cached_code;

enum { CACHED_CODES = 128 };

// Borrowed.
static PyCodeObject* code_at(const char* function, const char* const* paths, int position) {
  static cached_code cache[CACHED_CODES];
  cached_code* entry = &cache[(unsigned)position % CACHED_CODES];
  if (entry->function == function && entry->position == position) return entry->code;
  PyCodeObject* code =
      PyCode_NewEmpty(paths[position >> PYXC_LINE_BITS], function, position & ((1 << PYXC_LINE_BITS) - 1));
  if (!code) return NULL;
  PyCodeObject* evicted = entry->code;
  *entry = (cached_code){function, position, code};
  Py_XDECREF(evicted);
  return code;
}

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

static PyFrameObject* frame_at(const char* function, const char* const* paths, int position) {
  PyCodeObject* code = (PyCodeObject*)Py_XNewRef(code_at(function, paths, position));
  PyObject* globals = code ? frame_globals() : NULL;
  PyFrameObject* frame = globals ? PyFrame_New(PyThreadState_Get(), code, globals, NULL) : NULL;
  Py_XDECREF(code);
  return frame;
}

void pyxc_traceback(const char* function, const char* const* paths, int position) {
  if (position == 0) return;
  // A C function may return its error value and set nothing.
  if (!PyErr_Occurred()) PyErr_SetString(PyExc_SystemError, "error return without exception set");
  PyObject *type, *value, *traceback;
  PyErr_Fetch(&type, &value, &traceback);
  PyFrameObject* frame = frame_at(function, paths, position);
  PyErr_Restore(type, value, traceback);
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
