// Enters and leaves the managers of `with` and `async with`.
#include "lookups.h"
#include "pyxc/calls.h"
#include "pyxc/exceptions.h"
#include "pyxc/internals.h"

// Special methods are looked up on the type. If `needs_self` is given, a plain function is not bound, and that is set.
static PyObject* protocol_method(PyObject* manager, PyObject* name, int is_async, int names_method, int* needs_self) {
  PyTypeObject* type = Py_TYPE(manager);
  PyObject* method = Py_XNewRef(pyxc_type_find(type, name));
  if (!method) {
    const char* format = names_method
                             ? "'%.200s' object does not support the %scontext manager protocol (missed %U method)"
                             : "'%.200s' object does not support the %scontext manager protocol";
    return PyErr_Format(PyExc_TypeError, format, type->tp_name, is_async ? "asynchronous " : "", name);
  }
  if (needs_self && (*needs_self = PyType_HasFeature(Py_TYPE(method), Py_TPFLAGS_METHOD_DESCRIPTOR))) return method;
  const descrgetfunc bind = Py_TYPE(method)->tp_descr_get;
  if (bind) Py_SETREF(method, bind(method, manager, (PyObject*)type));
  return method;
}

PyObject* pyxc_with_enter(PyObject* manager, PyObject** exit, int is_async) {
  PyObject* enter_name = is_async ? PYXC_INTERNED("__aenter__") : PYXC_INTERNED("__enter__");
  PyObject* exit_name = is_async ? PYXC_INTERNED("__aexit__") : PYXC_INTERNED("__exit__");
  int needs_self = 0;
#if PY_VERSION_HEX >= 0x030E0000
  PyObject* leave = protocol_method(manager, exit_name, is_async, 1, NULL);
  PyObject* enter = leave ? protocol_method(manager, enter_name, is_async, 1, &needs_self) : NULL;
#else
  PyObject* enter = protocol_method(manager, enter_name, is_async, 0, &needs_self);
  PyObject* leave = enter ? protocol_method(manager, exit_name, is_async, 1, NULL) : NULL;
#endif
  PyObject* result = !enter || !leave ? NULL : needs_self ? pyxc_call1(enter, manager) : pyxc_call0(enter);
  Py_XDECREF(enter);
  if (result) {
    *exit = leave;
  } else {
    Py_XDECREF(leave);
  }
  return result;
}

PyObject* pyxc_with_find_exit(PyObject* manager) {
  return protocol_method(manager, PYXC_INTERNED("__exit__"), 0, 1, NULL);
}

PyObject* pyxc_with_exit(PyObject* exit) {
  PyObject* items[] = {NULL, Py_None, Py_None, Py_None};
  return pyxc_call(exit, NULL, items + 1, 3);
}

PyObject* pyxc_with_exit_handling(PyObject* exit) {
  PyObject* exception = pyxc_handler_exception();
  PyObject* traceback = PyException_GetTraceback(exception);
  PyObject* items[] = {NULL, (PyObject*)Py_TYPE(exception), exception, traceback ? traceback : Py_None};
  PyObject* result = pyxc_call(exit, NULL, items + 1, 3);
  Py_XDECREF(traceback);
  Py_DECREF(exception);
  return result;
}

int pyxc_with_fail(PyObject* exit) {
  PyObject* outer = pyxc_handler_enter();
  PyObject* result = pyxc_with_exit_handling(exit);
  const int status = result ? PyObject_Not(result) : -1;
  Py_XDECREF(result);
  if (status == 1) pyxc_handler_reraise();
  pyxc_handler_leave(outer);
  return status;
}
