// Interned names, optional attributes, and the raised exception as one object on every version of Python.
#include "lookups.h"

PyObject* pyxc_intern_forever(const char* text) {
  PyObject* name = PyUnicode_InternFromString(text);
  if (!name) Py_FatalError("out of memory for a name");
  return name;
}

PyObject* pyxc_attribute_if_any(PyObject* object, PyObject* name) {
  PyObject* value = PyObject_GetAttr(object, name);
  if (!value && PyErr_ExceptionMatches(PyExc_AttributeError)) PyErr_Clear();
  return value;
}

PyObject* pyxc_take_raised(void) {
  if (!PyErr_Occurred()) PyErr_SetString(PyExc_SystemError, "error return without exception set");
#if PY_VERSION_HEX >= 0x030C0000
  return PyErr_GetRaisedException();
#else
  PyObject *type, *exception, *traceback;
  PyErr_Fetch(&type, &exception, &traceback);
  PyErr_NormalizeException(&type, &exception, &traceback);
  PyException_SetTraceback(exception, traceback ? traceback : Py_None);
  Py_DECREF(type);
  Py_XDECREF(traceback);
  return exception;
#endif
}

void pyxc_restore_raised(PyObject* exception) {
#if PY_VERSION_HEX >= 0x030C0000
  PyErr_SetRaisedException(exception);
#else
  PyErr_Restore(Py_NewRef(Py_TYPE(exception)), exception, PyException_GetTraceback(exception));
#endif
}
