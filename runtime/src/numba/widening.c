// While a kernel runs as Python, its arithmetic keeps the types that it has in compiled code. Otherwise the sum of an
// array of bytes would wrap at 256, and a hash that should wrap at 64 bits would not.
#include <string.h>

#include "interface.h"

typedef enum {
  VALUE_OTHER,
  VALUE_ARRAY,
  VALUE_PYTHON_FLOAT,
  VALUE_FLOAT32,
  // The rest are integers.
  VALUE_PYTHON_INT64,
  VALUE_INT64,
  VALUE_NARROW_SIGNED,
  // The rest are unsigned.
  VALUE_PYTHON_UINT64,  // too large to be signed
  VALUE_UINT64,
  VALUE_NARROW_UNSIGNED,
} value_kind;

static int is_integer(value_kind kind) { return kind >= VALUE_PYTHON_INT64; }
static int is_unsigned(value_kind kind) { return kind >= VALUE_PYTHON_UINT64; }
static int is_python_int(value_kind kind) { return kind == VALUE_PYTHON_INT64 || kind == VALUE_PYTHON_UINT64; }

static value_kind kind_of_int(PyObject* value) {
  int overflow;
  PyLong_AsLongLongAndOverflow(value, &overflow);
  if (overflow <= 0) return overflow == 0 ? VALUE_PYTHON_INT64 : VALUE_OTHER;
  PyLong_AsUnsignedLongLong(value);
  if (!PyErr_Occurred()) return VALUE_PYTHON_UINT64;
  PyErr_Clear();
  return VALUE_OTHER;
}

static value_kind kind_of_value(PyObject* value) {
  if (PyLong_Check(value)) return kind_of_int(value);
  if (PyFloat_CheckExact(value)) return VALUE_PYTHON_FLOAT;
  static const char package[] = "numpy.";
  const char* name = Py_TYPE(value)->tp_name;
  if (strncmp(name, package, sizeof package - 1) != 0) return VALUE_OTHER;
  name += sizeof package - 1;
  if (strcmp(name, "ndarray") == 0) return VALUE_ARRAY;
  if (strcmp(name, "float32") == 0) return VALUE_FLOAT32;
  const int has_u = name[0] == 'u';
  name += has_u;
  if (strcmp(name, "int64") == 0) return has_u ? VALUE_UINT64 : VALUE_INT64;
  if (strcmp(name, "int8") != 0 && strcmp(name, "int16") != 0 && strcmp(name, "int32") != 0) return VALUE_OTHER;
  return has_u ? VALUE_NARROW_UNSIGNED : VALUE_NARROW_SIGNED;
}

static int is_power(binaryfunc apply) { return apply == pyxc_plain_power || apply == pyxc_plain_inplace_power; }

static int is_shift(binaryfunc apply) {
  return apply == PyNumber_Lshift || apply == PyNumber_Rshift || apply == PyNumber_InPlaceLshift ||
         apply == PyNumber_InPlaceRshift;
}

static int is_in_place(binaryfunc apply) {
#define OR_IS(name, api) || apply == PyNumber_InPlace##api
  return apply == pyxc_plain_inplace_power PYXC_REAL_OPERATORS(OR_IS) PYXC_INTEGER_OPERATORS(OR_IS);
#undef OR_IS
}

static int holds_integers(PyObject* array) {
  PyObject* dtype = PyObject_GetAttrString(array, "dtype");
  PyObject* kind = dtype ? PyObject_GetAttrString(dtype, "kind") : NULL;
  const char* letter = kind ? PyUnicode_AsUTF8(kind) : NULL;
  const int holds = letter && strchr("biu", letter[0]);
  Py_XDECREF(kind);
  Py_XDECREF(dtype);
  PyErr_Clear();
  return holds;
}

typedef struct {
  PyObject* value;
  value_kind kind;
} kernel_operand;

// To NumPy a Python number takes the type of the array beside it. In a kernel it has its own, but an int leaves floats
// as they are.
static const char* dtype_beside_array(binaryfunc apply, kernel_operand own, PyObject* array, int is_right) {
  if (own.kind == VALUE_PYTHON_FLOAT) return "float64";
  const int keeps_type = is_right && is_in_place(apply);
  return own.kind == VALUE_PYTHON_INT64 && !keeps_type && holds_integers(array) ? "int64" : NULL;
}

// The dtype that `own` takes beside `other`; null if NumPy's own rule will do.
static const char* dtype_in_kernel(binaryfunc apply, kernel_operand own, kernel_operand other, int is_right) {
  if (other.kind == VALUE_ARRAY) return dtype_beside_array(apply, own, other.value, is_right);
  if (own.kind == VALUE_FLOAT32) {
    const int is_base = is_power(apply) && !is_right;
    return other.kind == VALUE_PYTHON_FLOAT || (is_python_int(other.kind) && !is_base) ? "float64" : NULL;
  }
  const int divides = apply == PyNumber_TrueDivide || apply == PyNumber_InPlaceTrueDivide;
  if (!is_integer(own.kind) || !is_integer(other.kind) || divides) return NULL;
  if (is_python_int(own.kind) && is_python_int(other.kind)) return NULL;
  const value_kind left = is_right ? other.kind : own.kind;
  const int stays_unsigned = is_shift(apply) ? is_unsigned(left) : is_unsigned(own.kind) && is_unsigned(other.kind);
  if (stays_unsigned) return own.kind == VALUE_UINT64 ? NULL : "uint64";
  return own.kind == VALUE_INT64 || own.kind == VALUE_PYTHON_INT64 ? NULL : "int64";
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

static PyObject* wrapped_int(PyObject* value, int as_unsigned) {
  const unsigned long long bits = PyLong_AsUnsignedLongLongMask(value);
  return as_unsigned ? PyLong_FromUnsignedLongLong(bits) : PyLong_FromLongLong((long long)bits);
}

static PyObject* converted(kernel_operand operand, const char* dtype) {
  if (!dtype) return Py_NewRef(operand.value);
  if (operand.kind != VALUE_PYTHON_FLOAT && !is_python_int(operand.kind)) {
    return PyObject_CallMethod(operand.value, "astype", "s", dtype);
  }
  PyObject* numpy = PyImport_ImportModule("numpy");
  if (!numpy) return NULL;
  PyObject* number =
      is_python_int(operand.kind) ? wrapped_int(operand.value, dtype[0] == 'u') : Py_NewRef(operand.value);
  PyObject* result = PyObject_CallMethod(numpy, dtype, "N", number);
  Py_DECREF(numpy);
  return result;
}

static PyObject* apply_to_python_ints(binaryfunc apply, kernel_operand left, kernel_operand right) {
  PyObject* result = apply(left.value, right.value);
  if (!result || !PyLong_CheckExact(result) || kind_of_int(result) == VALUE_PYTHON_INT64 || !is_running_kernel()) {
    return result;
  }
  Py_SETREF(result, wrapped_int(result, is_unsigned(left.kind) && (is_unsigned(right.kind) || is_shift(apply))));
  return result;
}

PyObject* pyxc_numba_apply_widened(binaryfunc apply, PyObject* left, PyObject* right) {
  const kernel_operand first = {left, kind_of_value(left)}, second = {right, kind_of_value(right)};
  if (is_python_int(first.kind) && is_python_int(second.kind)) return apply_to_python_ints(apply, first, second);
  const char* left_dtype = dtype_in_kernel(apply, first, second, 0);
  const char* right_dtype = dtype_in_kernel(apply, second, first, 1);
  if ((!left_dtype && !right_dtype) || !is_running_kernel()) return apply(left, right);
  left = converted(first, left_dtype);
  right = left ? converted(second, right_dtype) : NULL;
  PyObject* result = right ? apply(left, right) : NULL;
  Py_XDECREF(left);
  Py_XDECREF(right);
  return result;
}
