// The tests that guard variables, casts and arguments of a declared Python type, and None used as an instance.
#include "pyxc/conversions.h"

static int matches_type(PyObject* value, PyObject* type, int allow_none, int exact) {
  if (PYXC_LIKELY((PyObject*)Py_TYPE(value) == type) || (allow_none && value == Py_None)) return 1;
  return !exact && PyType_IsSubtype(Py_TYPE(value), (PyTypeObject*)type);
}

// `name` is that of an argument, or empty.
static PYXC_COLD int raise_wrong_type(PyObject* value, PyTypeObject* type, const char* name) {
  if (*name) {
    PyErr_Format(PyExc_TypeError, "Argument '%.200s' has incorrect type (expected %.200s, got %.200s)", name,
                 type->tp_name, Py_TYPE(value)->tp_name);
  } else {
    PyErr_Format(PyExc_TypeError, "Expected %.200s, got %.200s", type->tp_name, Py_TYPE(value)->tp_name);
  }
  return -1;
}

int pyxc_check_exact_type(PyObject* value, PyObject* type, int allow_none) {
  return matches_type(value, type, allow_none, 1) ? 0 : raise_wrong_type(value, (PyTypeObject*)type, "");
}

int pyxc_check_instance(PyObject* value, PyObject* type, int allow_none) {
  if (matches_type(value, type, allow_none, 0)) return 0;
  PyErr_Format(PyExc_TypeError, "Cannot convert %.200s to %.200s", Py_TYPE(value)->tp_name,
               ((PyTypeObject*)type)->tp_name);
  return -1;
}

int pyxc_check_any_argument(PyObject* value, PyObject* type, int allow_none, int exact, const char* name) {
  return matches_type(value, type, allow_none, exact) ? 0 : raise_wrong_type(value, (PyTypeObject*)type, name);
}

int pyxc_check_argument_not_none(PyObject* value, const char* name) {
  if (value != Py_None) return 0;
  PyErr_Format(PyExc_TypeError, "Argument '%.200s' must not be None", name);
  return -1;
}

static PyObject* exact_number(PyObject* value, PyTypeObject* type, unaryfunc convert, int allow_none,
                              const char* name) {
  if (matches_type(value, (PyObject*)type, allow_none, 1)) return Py_NewRef(value);
  if (PyNumber_Check(value)) return convert(value);
  raise_wrong_type(value, type, name);
  return NULL;
}

PyObject* pyxc_exact_int_from_object(PyObject* value, int allow_none, const char* name) {
  return exact_number(value, &PyLong_Type, PyNumber_Long, allow_none, name);
}

PyObject* pyxc_exact_float_from_object(PyObject* value, int allow_none, const char* name) {
  return exact_number(value, &PyFloat_Type, PyNumber_Float, allow_none, name);
}

void pyxc_raise_none_attribute(const char* attribute) {
  PyGILState_STATE state = PyGILState_Ensure();
  PyErr_Format(PyExc_AttributeError, "'NoneType' object has no attribute '%.200s'", attribute);
  PyGILState_Release(state);
}

void pyxc_raise_none_unable(const char* ability) {
  PyGILState_STATE state = PyGILState_Ensure();
  PyErr_Format(PyExc_TypeError, "'NoneType' object is not %s", ability);
  PyGILState_Release(state);
}
