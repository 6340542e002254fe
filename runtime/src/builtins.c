// Builtin functions that the C API has no exact counterpart of.
#include "pyxc/builtins.h"

#include "literal_errors.h"
#include "lookups.h"
#include "number_operations.h"
#include "pyxc/conversions.h"
#include "pyxc/displays.h"
#include "pyxc/module.h"
#include "pyxc/number_boxes.h"
#include "pyxc/operators.h"
#include "short_strings.h"

Py_ssize_t pyxc_object_length(PyObject* container) {
  if (PyList_CheckExact(container) || PyTuple_CheckExact(container)) return Py_SIZE(container);
  return is_plain_str(container) ? PyUnicode_GET_LENGTH(container) : PyObject_Size(container);
}

Py_ssize_t pyxc_length_with_gil(PyObject* container) {
  PyGILState_STATE state = PyGILState_Ensure();
  Py_ssize_t length = PyObject_Size(container);
  PyGILState_Release(state);
  return length;
}

// `type` would take a missing `__module__` from the nearest Python frame, which is that of some caller.
PyObject* pyxc_builtin_new_type(PyObject* name, PyObject* bases, PyObject* members) {
  PyObject* module = PyDict_CheckExact(members) ? PyDict_GetItemString(pyxc_globals, "__name__") : NULL;
  members = module ? PyDict_Copy(members) : Py_NewRef(members);
  if (!members) return NULL;
  PyObject* result = NULL;
  if (!module || PyDict_SetDefault(members, PYXC_INTERNED("__module__"), module)) {
    result = PyObject_CallFunctionObjArgs((PyObject*)&PyType_Type, name, bases, members, NULL);
  }
  Py_DECREF(members);
  return result;
}

PyObject* pyxc_builtin_getattr_default(PyObject* owner, PyObject* name, PyObject* fallback) {
  PyObject* value;
  return pyxc_find_attribute(owner, name, &value) == 0 ? Py_NewRef(fallback) : value;
}

int pyxc_builtin_hasattr(PyObject* owner, PyObject* name) {
  PyObject* value;
  int found = pyxc_find_attribute(owner, name, &value);
  Py_XDECREF(value);
  return found;
}

PyObject* pyxc_builtin_next_default(PyObject* iterator, PyObject* fallback) {
  if (!PyIter_Check(iterator)) {
    return PyErr_Format(PyExc_TypeError, "'%.200s' object is not an iterator", Py_TYPE(iterator)->tp_name);
  }
  PyObject* item = Py_TYPE(iterator)->tp_iternext(iterator);
  if (item) return item;
  if (PyErr_Occurred()) {
    if (!fallback || !PyErr_ExceptionMatches(PyExc_StopIteration)) return NULL;
    PyErr_Clear();
  }
  if (!fallback) PyErr_SetNone(PyExc_StopIteration);
  return Py_XNewRef(fallback);
}

PyObject* pyxc_builtin_sorted(PyObject* iterable) {
  PyObject* list = PySequence_List(iterable);
  if (list && PyList_Sort(list) < 0) Py_CLEAR(list);
  return list;
}

// Whether some item has the truth value `wanted`.
static int find_truth(PyObject* iterable, int wanted) {
  PyObject* iterator = PyObject_GetIter(iterable);
  if (!iterator) return -1;
  int truth = !wanted;
  PyObject* item;
  while (truth == !wanted && (item = PyIter_Next(iterator))) {
    truth = pyxc_object_truth(item);
    Py_DECREF(item);
  }
  Py_DECREF(iterator);
  return truth == wanted ? 1 : PyErr_Occurred() ? -1 : 0;
}

int pyxc_builtin_any(PyObject* iterable) { return find_truth(iterable, 1); }

int pyxc_builtin_all(PyObject* iterable) {
  int found = find_truth(iterable, 0);
  return found < 0 ? -1 : !found;
}

PyObject* pyxc_builtin_min(PyObject* first, PyObject* second) {
  int replace = pyxc_object_is_less(second, first);
  return replace < 0 ? NULL : Py_NewRef(replace ? second : first);
}

PyObject* pyxc_builtin_max(PyObject* first, PyObject* second) {
  int replace = pyxc_object_is_greater(second, first);
  return replace < 0 ? NULL : Py_NewRef(replace ? second : first);
}

// Runs CPython's own builtin on an unusual argument, so that the error is worded as that version words it.
static PYXC_COLD PyObject* call_original(const char* name, PyObject* argument) {
  PyObject* module = PyImport_ImportModule("builtins");
  if (!module) return NULL;
  PyObject* result = PyObject_CallMethod(module, name, "(O)", argument);
  Py_DECREF(module);
  return result;
}

long pyxc_builtin_ord(PyObject* character) {
  if (is_plain_str(character) && PyUnicode_GET_LENGTH(character) == 1) return (long)PyUnicode_READ_CHAR(character, 0);
  if (PyBytes_Check(character) && PyBytes_GET_SIZE(character) == 1) return (unsigned char)*PyBytes_AS_STRING(character);
  PyObject* code = call_original("ord", character);
  if (!code) return -1;
  long result = PyLong_AsLong(code);
  Py_DECREF(code);
  return result;
}

long pyxc_cython_ord(PyObject* character) {
  return PyUnicode_Check(character) ? (int32_t)pyxc_character_from_object(character) : pyxc_builtin_ord(character);
}

PyObject* pyxc_builtin_chr(PyObject* code) {
  long long value;
  if (PyLong_Check(code) && pyxc_read_short_int(code, &value) && value == (int)value) {
    return PyUnicode_FromOrdinal((int)value);
  }
  return call_original("chr", code);
}

// Reads a string of plain decimal digits that is too short to overflow.
static int read_digits(PyObject* text, long* value) {
  Py_ssize_t length = PyUnicode_GET_LENGTH(text);
  if (length == 0 || length > 18) return 0;
  const Py_UCS1* digits = PyUnicode_1BYTE_DATA(text);
  *value = 0;
  for (Py_ssize_t index = 0; index < length; index++) {
    if (digits[index] < '0' || digits[index] > '9') return 0;
    *value = *value * 10 + (digits[index] - '0');
  }
  return 1;
}

PyObject* pyxc_builtin_int(PyObject* value) {
  long number;
  if (PyUnicode_CheckExact(value) && PyUnicode_IS_COMPACT_ASCII(value) && read_digits(value, &number)) {
    return PyLong_FromLong(number);
  }
  return pyxc_reject_int_literal(value) ? NULL : PyNumber_Long(value);
}

// Reads digits with at most a sign and a point. If they are few, they and the power of ten are exact as doubles, so
// that one division rounds correctly.
static int read_decimal(PyObject* text, double* value) {
  const Py_UCS1* next = ascii_data(text);
  const Py_UCS1* end = next + PyUnicode_GET_LENGTH(text);
  if (end - next > 15) return 0;
  const int is_negative = *next == '-';
  long long digits = 0, scale = 0;
  int count = 0;
  for (next += is_negative; next != end; ++next) {
    if (*next == '.' && scale == 0) {
      scale = 1;
      continue;
    }
    if (*next < '0' || *next > '9') return 0;
    digits = digits * 10 + (*next - '0');
    scale *= 10;
    ++count;
  }
  *value = (double)digits / (double)(scale ? scale : 1) * (is_negative ? -1 : 1);
  return count != 0;
}

double pyxc_builtin_float(PyObject* value) {
  operand known = object_operand(value);
  if (known.kind != OPERAND_OTHER) return as_double(known);
  if (is_ascii_str(value) && read_decimal(value, &known.real)) return known.real;
  PyObject* number = pyxc_reject_float_literal(value) ? NULL : PyNumber_Float(value);
  if (!number) return -1;
  double result = PyFloat_AS_DOUBLE(number);
  Py_DECREF(number);
  return result;
}

PyObject* pyxc_builtin_str(PyObject* value) {
  return PyLong_CheckExact(value) ? pyxc_format_object(value, 's', Py_None) : PyObject_Str(value);
}

PyObject* pyxc_builtin_frozenset(PyObject* iterable) {
  return PyFrozenSet_CheckExact(iterable) ? Py_NewRef(iterable) : PyFrozenSet_New(iterable);
}

PyObject* pyxc_intern_string(PyObject* text) {
  if (!PyUnicode_CheckExact(text))
    return PyErr_Format(PyExc_TypeError, "Expected str, got %.200s", Py_TYPE(text)->tp_name);
  Py_INCREF(text);
  PyUnicode_InternInPlace(&text);
  return text;
}

PyObject* pyxc_sum_finish(PyObject* total, double error) {
  if (error == 0 || !isfinite(error)) return Py_NewRef(total);
  return PyFloat_FromDouble(PyFloat_AS_DOUBLE(total) + error);
}

// Of an int or a subclass.
static int fits_long(PyObject* integer) {
  int overflow;
  PyLong_AsLongAndOverflow(integer, &overflow);
  return !overflow;
}

static int is_machine_int(PyObject* value) {
  return PyBool_Check(value) || (PyLong_CheckExact(value) && fits_long(value));
}

// Whether CPython's loop for floats takes the item, which it then reads as `term`.
static int joins_float_sum(PyObject* item, operand* term) {
  *term = term_operand(item);
  if (term->kind != OPERAND_OTHER) return 1;
  if (!PyLong_Check(item)) return 0;
  if (fits_long(item)) {
    *term = long_operand(PyLong_AsLong(item));
  } else if (PY_VERSION_HEX >= 0x030E0000) {
    *term = double_operand(PyLong_AsDouble(item));
    if (PyErr_Occurred()) {
      PyErr_Clear();
      return 0;
    }
  }
  return term->kind != OPERAND_OTHER;
}

// CPython has a loop for ints, then one for floats, and never returns to one that it has left. An `error` that is NaN
// says that it has left both.
PyObject* pyxc_sum_add(PyObject* total, PyObject* item, double* error) {
  if (!SUM_COMPENSATES || isnan(*error)) return pyxc_object_add(total, item);
  if (!PyFloat_CheckExact(total)) {
    PyObject* result = pyxc_object_add(total, item);
    if (result && !(is_machine_int(total) && (PyFloat_CheckExact(result) || is_machine_int(item)))) *error = NAN;
    return result;
  }
  operand term;
  if (joins_float_sum(item, &term)) return pyxc_box_real(add_compensated(PyFloat_AS_DOUBLE(total), term, error));
  PyObject* corrected = pyxc_sum_finish(total, *error);
  *error = NAN;
  if (corrected) Py_SETREF(corrected, PyNumber_Add(corrected, item));
  return corrected;
}

PyObject* pyxc_dict_next_key(PyObject* source, Py_ssize_t length, Py_ssize_t* position, Py_ssize_t* remaining,
                             void* value) {
  if (PyDict_GET_SIZE(source) != length) {
    PyErr_SetString(PyExc_RuntimeError, "dictionary changed size during iteration");
    return NULL;
  }
  PyObject* key;
  if (!PyDict_Next(source, position, &key, value)) return NULL;
  if ((*remaining)-- > 0) return Py_NewRef(key);
  PyErr_SetString(PyExc_RuntimeError, "dictionary keys changed during iteration");
  return NULL;
}
