// Failed assertions, and the `print` and `exec` statements of language level 2.
#include "pyxc/statements.h"

#include "pyxc/exceptions.h"
#include "pyxc/module.h"

int pyxc_assertion_fail(void) {
  const PyGILState_STATE gil = PyGILState_Ensure();
  pyxc_raise(PyExc_AssertionError);
  PyGILState_Release(gil);
  return -1;
}

int pyxc_assertion_fail_with(PyObject* message) {
  PyObject* error = PyObject_CallOneArg(PyExc_AssertionError, message);
  if (error) pyxc_raise(error);
  Py_XDECREF(error);
  return -1;
}

// Consumes `keywords`.
static int call_builtin(const char* name, PyObject** arguments, Py_ssize_t count, PyObject* keywords) {
  PyObject* result = keywords ? PyMapping_GetItemString(pyxc_builtins, name) : NULL;
  if (result) Py_SETREF(result, PyObject_VectorcallDict(result, arguments, (size_t)count, keywords));
  const int status = result ? 0 : -1;
  Py_XDECREF(result);
  Py_XDECREF(keywords);
  return status;
}

int pyxc_print_statement(PyObject* stream, int ends_line, PyObject** items, Py_ssize_t count) {
  return call_builtin("print", items, count, Py_BuildValue("{sOss}", "file", stream, "end", ends_line ? "\n" : " "));
}

int pyxc_exec_statement(PyObject* code, PyObject* globals, PyObject* locals) {
  PyObject* arguments[] = {code, globals == Py_None ? pyxc_globals : globals, locals};
  return call_builtin("exec", arguments, 3, PyDict_New());
}

int pyxc_check_signals_and_threads(void) {
  // Handing over the GIL costs ten times as much as looking for signals.
  static unsigned calls;
  if (++calls % 64 == 0) PyEval_RestoreThread(PyEval_SaveThread());
  return PyErr_CheckSignals();
}
