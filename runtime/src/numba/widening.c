// While a kernel runs as Python, NumPy's narrow scalars widen in arithmetic as they would in compiled code. Otherwise
// the sum of an array of bytes would wrap at 256.
#include <string.h>

#include "interface.h"

typedef enum {
  SCALAR_OTHER,
  SCALAR_PYTHON_INT,
  SCALAR_PYTHON_FLOAT,
  SCALAR_INT64,
  SCALAR_NARROW_SIGNED,
  SCALAR_NARROW_UNSIGNED,
  SCALAR_FLOAT32,
} scalar_kind;

static scalar_kind kind_of_scalar(PyObject* value) {
  if (PyLong_Check(value)) return SCALAR_PYTHON_INT;
  if (PyFloat_CheckExact(value)) return SCALAR_PYTHON_FLOAT;
  static const char package[] = "numpy.";
  const char* name = Py_TYPE(value)->tp_name;
  if (strncmp(name, package, sizeof package - 1) != 0) return SCALAR_OTHER;
  name += sizeof package - 1;
  if (strcmp(name, "float32") == 0) return SCALAR_FLOAT32;
  if (strcmp(name, "int64") == 0) return SCALAR_INT64;
  const int is_unsigned = name[0] == 'u';
  name += is_unsigned;
  if (strcmp(name, "int8") != 0 && strcmp(name, "int16") != 0 && strcmp(name, "int32") != 0) return SCALAR_OTHER;
  return is_unsigned ? SCALAR_NARROW_UNSIGNED : SCALAR_NARROW_SIGNED;
}

// The dtype that an operand of kind `own` takes beside `other`; null if NumPy's own rule will do.
static const char* wider_dtype(scalar_kind own, scalar_kind other, int is_power) {
  if (own == SCALAR_FLOAT32) {
    return other == SCALAR_PYTHON_FLOAT || (other == SCALAR_PYTHON_INT && !is_power) ? "float64" : NULL;
  }
  if (own != SCALAR_NARROW_SIGNED && own != SCALAR_NARROW_UNSIGNED) return NULL;
  if (other == SCALAR_OTHER || other == SCALAR_PYTHON_FLOAT || other == SCALAR_FLOAT32) return NULL;
  return own == SCALAR_NARROW_UNSIGNED && other == SCALAR_NARROW_UNSIGNED ? "uint64" : "int64";
}

static int is_running_kernel(void) {
  PyObject* overloads = PyDict_GetItemString(PyImport_GetModuleDict(), PYXC_NUMBA_PACKAGE ".overloads");
  PyObject* thread = overloads ? PyObject_GetAttrString(overloads, "THREAD") : NULL;
  PyObject* flag = thread ? PyObject_GetAttrString(thread, "is_general") : NULL;
  if (!flag) PyErr_Clear();
  const int is_running = flag == Py_True;
  Py_XDECREF(flag);
  Py_XDECREF(thread);
  return is_running;
}

static PyObject* widened(PyObject* value, const char* dtype) {
  return dtype ? PyObject_CallMethod(value, "astype", "s", dtype) : Py_NewRef(value);
}

PyObject* pyxc_numba_apply_widened(binaryfunc apply, PyObject* left, PyObject* right) {
  const scalar_kind first = kind_of_scalar(left), second = kind_of_scalar(right);
  const char* left_dtype = wider_dtype(first, second, apply == pyxc_plain_power || apply == pyxc_plain_inplace_power);
  const char* right_dtype = wider_dtype(second, first, 0);
  if ((!left_dtype && !right_dtype) || !is_running_kernel()) return apply(left, right);
  left = widened(left, left_dtype);
  right = left ? widened(right, right_dtype) : NULL;
  PyObject* result = right ? apply(left, right) : NULL;
  Py_XDECREF(left);
  Py_XDECREF(right);
  return result;
}
