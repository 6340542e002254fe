// Binary operators of Python objects. Whatever would overflow or raise is left to CPython's own slots.
#include "pyxc/operators.h"

#include "class_calls.h"
#include "number_operations.h"
#include "pyxc/number_boxes.h"
#include "quick_formats.h"
#include "short_strings.h"

PyObject* (*pyxc_operator_hook)(binaryfunc apply, PyObject* left, PyObject* right);

PyObject* (*pyxc_class_operator)(PyObject* left, PyObject* right, operation kind, binaryfunc general);

PyObject* pyxc_plain_power(PyObject* left, PyObject* right) { return PyNumber_Power(left, right, Py_None); }

PyObject* pyxc_plain_inplace_power(PyObject* left, PyObject* right) {
  return PyNumber_InPlacePower(left, right, Py_None);
}

// Returns 0 where the general path has to decide.
PYXC_INLINE int apply(operation kind, operand left, operand right, PyObject** result) {
  if (left.kind == OPERAND_INTEGER && right.kind == OPERAND_INTEGER && kind != OPERATION_divide) {
    long long integer;
    if (!apply_to_integers(kind, left.integer, right.integer, &integer)) return 0;
    *result = pyxc_box_integer(integer);
    return 1;
  }
  double real;
  if (left.kind == OPERAND_OTHER || right.kind == OPERAND_OTHER || !apply_to_reals(kind, left, right, &real)) return 0;
  *result = pyxc_box_real(real);
  return 1;
}

// Both take over `box`, which may be NULL after a failed allocation.
static PYXC_NOINLINE PyObject* apply_to_right_box(binaryfunc general, PyObject* left, PyObject* box) {
  if (!box) return NULL;
  PyObject* result = pyxc_apply_operator(general, left, box);
  Py_DECREF(box);
  return result;
}

static PYXC_NOINLINE PyObject* apply_to_left_box(binaryfunc general, PyObject* box, PyObject* right) {
  if (!box) return NULL;
  PyObject* result = pyxc_apply_operator(general, box, right);
  Py_DECREF(box);
  return result;
}

static PYXC_COLD PyObject* apply_to_boxes(binaryfunc general, long left, long right) {
  PyObject* box = PyLong_FromLong(left);
  if (!box) return NULL;
  PyObject* result = apply_to_right_box(general, box, PyLong_FromLong(right));
  Py_DECREF(box);
  return result;
}

#define DEFINE_FORM(function, name, left_type, left_kind, right_type, right_kind, general)                       \
  PyObject* function(left_type left, right_type right) {                                                         \
    PyObject* result;                                                                                            \
    if (apply(OPERATION_##name, left_kind##_operand(left), right_kind##_operand(right), &result)) return result; \
    return general;                                                                                              \
  }

#define DEFINE_C_FORMS(name, api, type, box)                                            \
  DEFINE_FORM(pyxc_object_##name##_##type, name, PyObject*, object, type, type,         \
              apply_to_right_box(PyNumber_##api, left, box(right)))                     \
  DEFINE_FORM(pyxc_object_inplace_##name##_##type, name, PyObject*, object, type, type, \
              apply_to_right_box(PyNumber_InPlace##api, left, box(right)))              \
  DEFINE_FORM(pyxc_##type##_##name##_object, name, type, type, PyObject*, object,       \
              apply_to_left_box(PyNumber_##api, box(left), right))

static PyObject* concatenate(PyObject* left, PyObject* right) {
  if (!is_ascii_str(left) || !is_ascii_str(right) || !PyUnicode_GET_LENGTH(left) || !PyUnicode_GET_LENGTH(right)) {
    return PyUnicode_Concat(left, right);
  }
  PyObject* result = PyUnicode_New(PyUnicode_GET_LENGTH(left) + PyUnicode_GET_LENGTH(right), 127);
  if (result) append_ascii(append_ascii(ascii_data(result), left), right);
  return result;
}

PYXC_INLINE PyObject* apply_to_objects(operation kind, binaryfunc general, PyObject* left, PyObject* right) {
  if (kind == OPERATION_add && PyUnicode_CheckExact(left) && PyUnicode_CheckExact(right)) {
    return concatenate(left, right);
  }
  if (pyxc_class_operator && !pyxc_operator_hook) return pyxc_class_operator(left, right, kind, general);
  return pyxc_apply_operator(general, left, right);
}

#define DEFINE_INTEGER_OPERATOR(name, api)                                                                        \
  DEFINE_FORM(pyxc_object_##name, name, PyObject*, object, PyObject*, object,                                     \
              apply_to_objects(OPERATION_##name, PyNumber_##api, left, right))                                    \
  DEFINE_FORM(pyxc_object_inplace_##name, name, PyObject*, object, PyObject*, object,                             \
              apply_to_objects(OPERATION_##name, PyNumber_InPlace##api, left, right))                             \
  DEFINE_FORM(pyxc_long_##name##_long, name, long, long, long, long, apply_to_boxes(PyNumber_##api, left, right)) \
  DEFINE_C_FORMS(name, api, long, PyLong_FromLong)

#define DEFINE_REAL_OPERATOR(name, api) \
  DEFINE_INTEGER_OPERATOR(name, api)    \
  DEFINE_C_FORMS(name, api, double, PyFloat_FromDouble)

PYXC_REAL_OPERATORS(DEFINE_REAL_OPERATOR)
PYXC_INTEGER_OPERATORS(DEFINE_INTEGER_OPERATOR)

PyObject* pyxc_object_classic_divide(PyObject* left, PyObject* right, int inplace) {
  if (PyLong_Check(left) && PyLong_Check(right)) return PyNumber_FloorDivide(left, right);
  return inplace ? PyNumber_InPlaceTrueDivide(left, right) : PyNumber_TrueDivide(left, right);
}

PyObject* pyxc_add_to_owned(PyObject* left, PyObject* right) {
  if (pyxc_both_strings(left, right) && left != right) {
    PyUnicode_Append(&left, right);
    return left;
  }
  PyObject* result = pyxc_object_inplace_add(left, right);
  Py_DECREF(left);
  return result;
}

PyObject* pyxc_str_remainder(PyObject* format, PyObject* values) {
  PyObject* result = pyxc_quick_interpolate(format, values);
  return result != Py_NotImplemented ? result : PyNumber_Remainder(format, values);
}

PyObject* pyxc_str_interpolate(PyObject* format, PyObject* values) {
  PyObject* result = pyxc_quick_interpolate(format, values);
  if (result != Py_NotImplemented) return result;
  if (!PyUnicode_Check(values)) return PyUnicode_Format(format, values);
  // Only a subclass of str gets to run its `__rmod__` first.
  result = PyNumber_Remainder(format, values);
  if (!result || PyUnicode_Check(result)) return result;
  PyErr_Format(PyExc_TypeError, "Expected str, got %.200s", Py_TYPE(result)->tp_name);
  Py_DECREF(result);
  return NULL;
}

PyObject* pyxc_sequence_repeat(PyObject* sequence, Py_ssize_t count) {
  if (sequence != Py_None) return PySequence_Repeat(sequence, count);
  return apply_to_right_box(PyNumber_Multiply, sequence, PyLong_FromSsize_t(count));
}
