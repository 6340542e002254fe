// Python numbers to C integers, complex numbers and characters, and back, with the exceptions that Cython raises.
#include <string.h>

#include "pyxc/conversions.h"
#include "pyxc/internals.h"

__extension__ typedef unsigned __int128 unsigned128;

void pyxc_raise_out_of_range(int is_negative_for_unsigned, const char* type_name) {
  // Cython's messages call this type by the name of CPython's macro.
  if (strcmp(type_name, "unsigned long long") == 0) type_name = "unsigned PY_LONG_LONG";
  PyGILState_STATE state = PyGILState_Ensure();
  PyErr_Format(PyExc_OverflowError,
               is_negative_for_unsigned ? "can't convert negative value to %s" : "value too large to convert to %s",
               type_name);
  PyGILState_Release(state);
}

// C integers take whatever has `__int__` or `__index__`, but never parse a string.
static PyObject* integer_of(PyObject* value) {
  if (PyLong_Check(value)) return Py_NewRef(value);
  PyNumberMethods* number = Py_TYPE(value)->tp_as_number;
  if (number && (number->nb_int || number->nb_index)) return PyNumber_Long(value);
  PyErr_SetString(PyExc_TypeError, "an integer is required");
  return NULL;
}

static PYXC_NOINLINE long long signed_from_any(PyObject* value, size_t size, const char* type_name) {
  PyObject* integer = integer_of(value);
  if (!integer) return -1;
  long result = PyLong_AsLong(integer);
  Py_DECREF(integer);
  return pyxc_narrow(result, size, 1, type_name);
}

long long pyxc_signed_from_object(PyObject* value, size_t size, const char* type_name) {
  long long result;
  if (PyLong_Check(value) && pyxc_read_short_int(value, &result) && pyxc_fits(result, size, 1)) return result;
  return signed_from_any(value, size, type_name);
}

static int is_negative(PyObject* integer) {
  int overflow;
  long value = PyLong_AsLongAndOverflow(integer, &overflow);
  return overflow ? overflow < 0 : value < 0;
}

static PYXC_NOINLINE unsigned long long unsigned_from_any(PyObject* value, size_t size, const char* type_name) {
  PyObject* integer = integer_of(value);
  if (!integer) return ULLONG_MAX;
  int negative = is_negative(integer);
  unsigned long result = negative ? 0 : PyLong_AsUnsignedLong(integer);
  Py_DECREF(integer);
  if (result == ULONG_MAX && PyErr_Occurred()) return ULLONG_MAX;
  if (!negative && (size >= sizeof(result) || result >> (8 * size) == 0)) return result;
  pyxc_raise_out_of_range(negative, type_name);
  return ULLONG_MAX;
}

unsigned long long pyxc_unsigned_from_object(PyObject* value, size_t size, const char* type_name) {
  long long result;
  if (PyLong_Check(value) && pyxc_read_short_int(value, &result) && pyxc_fits(result, size, 0)) {
    return (unsigned long long)result;
  }
  return unsigned_from_any(value, size, type_name);
}

pyxc_int128 pyxc_wide_from_object(PyObject* value, int is_signed, const char* type_name) {
  PyObject* integer = integer_of(value);
  if (!integer) return -1;
  int negative = is_negative(integer);
  unsigned long long low = PyLong_AsUnsignedLongLongMask(integer);
  PyObject* shift = PyLong_FromLong(64);
  PyObject* upper = shift ? PyLong_Type.tp_as_number->nb_rshift(integer, shift) : NULL;
  Py_XDECREF(shift);
  Py_DECREF(integer);
  if (!upper) return -1;
  unsigned long long high = is_signed ? (unsigned long long)PyLong_AsLongLong(upper) : PyLong_AsUnsignedLongLong(upper);
  Py_DECREF(upper);
  if (high == ULLONG_MAX && PyErr_Occurred()) {
    PyErr_Clear();
    pyxc_raise_out_of_range(negative && !is_signed, type_name);
    return -1;
  }
  return (pyxc_int128)((unsigned128)high << 64 | low);
}

PyObject* pyxc_wide_to_object(pyxc_int128 value, int is_signed) {
  int negative = is_signed && value < 0;
  unsigned128 magnitude = negative ? -(unsigned128)value : (unsigned128)value;
  char digits[40];
  PyOS_snprintf(digits, sizeof digits, "%s%016llx%016llx", negative ? "-" : "", (unsigned long long)(magnitude >> 64),
                (unsigned long long)magnitude);
  return PyLong_FromString(digits, NULL, 16);
}

Py_ssize_t pyxc_index_from_object(PyObject* value) {
  long long small;
  if (PyLong_Check(value) && pyxc_read_short_int(value, &small)) return (Py_ssize_t)small;
  PyObject* integer = PyNumber_Index(value);
  if (!integer) return -1;
  Py_ssize_t result = PyLong_AsSsize_t(integer);
  Py_DECREF(integer);
  return result;
}

Py_ssize_t pyxc_bound_from_object(PyObject* value, Py_ssize_t missing) {
  if (value == Py_None) return missing;
  if (PyIndex_Check(value)) return PyNumber_AsSsize_t(value, NULL);
  PyErr_SetString(PyExc_TypeError, "slice indices must be integers or None or have an __index__ method");
  return -1;
}

double _Complex pyxc_complex_from_object(PyObject* value) {
  Py_complex parts = PyComplex_AsCComplex(value);
  return __builtin_complex(parts.real, parts.imag);
}

PyObject* pyxc_complex_to_object(double _Complex value) {
  return PyComplex_FromDoubles(__real__ value, __imag__ value);
}

Py_UCS4 pyxc_character_from_object(PyObject* value) {
  if (PyUnicode_Check(value)) {
    Py_ssize_t length = PyUnicode_GetLength(value);
    if (length == 1) return PyUnicode_READ_CHAR(value, 0);
    PyErr_Format(PyExc_ValueError, "only single character unicode strings can be converted to Py_UCS4, got length %zd",
                 length);
    return (Py_UCS4)-1;
  }
  long long code = pyxc_signed_from_object(value, sizeof(long long), "long");
  if (code >= 0 && code <= 0x10FFFF) return (Py_UCS4)code;
  if (!PyErr_Occurred()) {
    PyErr_SetString(PyExc_OverflowError,
                    code < 0 ? "cannot convert negative value to Py_UCS4" : "value too large to convert to Py_UCS4");
  }
  return (Py_UCS4)-1;
}
