// Arithmetic, comparison and truth of Python objects, as stubs/builtins/operators.pxd declares them. Each has a fast
// path for exact ints and floats, and otherwise does what the interpreter does.
#ifndef PYXC_OPERATORS_H
#define PYXC_OPERATORS_H

#include "pyxc/base.h"

PYXC_BEGIN_C

// Operators that have forms for C longs and doubles, for C longs only, and for objects only.
#define PYXC_REAL_OPERATORS(X) X(add, Add) X(subtract, Subtract) X(multiply, Multiply) X(divide, TrueDivide)
#define PYXC_INTEGER_OPERATORS(X) \
  X(floor_divide, FloorDivide)    \
  X(remainder, Remainder) X(shift_left, Lshift) X(shift_right, Rshift) X(bit_and, And) X(bit_or, Or) X(bit_xor, Xor)
#define PYXC_COMPARISONS(X) \
  X(equal, Py_EQ) X(not_equal, Py_NE) X(less, Py_LT) X(less_equal, Py_LE) X(greater, Py_GT) X(greater_equal, Py_GE)
#define PYXC_COMPARE(code, left, right)  \
  ((code) == Py_EQ   ? (left) == (right) \
   : (code) == Py_NE ? (left) != (right) \
   : (code) == Py_LT ? (left) < (right)  \
   : (code) == Py_LE ? (left) <= (right) \
   : (code) == Py_GT ? (left) > (right)  \
                     : (left) >= (right))

#define PYXC_DECLARE_INTEGER_OPERATOR(name, api)                                    \
  PYXC_API PyObject* pyxc_object_##name(PyObject* left, PyObject* right);           \
  PYXC_API PyObject* pyxc_object_inplace_##name(PyObject* left, PyObject* right);   \
  PYXC_API PyObject* pyxc_object_##name##_long(PyObject* left, long right);         \
  PYXC_API PyObject* pyxc_object_inplace_##name##_long(PyObject* left, long right); \
  PYXC_API PyObject* pyxc_long_##name##_long(long left, long right);                \
  PYXC_API PyObject* pyxc_long_##name##_object(long left, PyObject* right);
#define PYXC_DECLARE_REAL_OPERATOR(name, api)                                           \
  PYXC_DECLARE_INTEGER_OPERATOR(name, api)                                              \
  PYXC_API PyObject* pyxc_object_##name##_double(PyObject* left, double right);         \
  PYXC_API PyObject* pyxc_object_inplace_##name##_double(PyObject* left, double right); \
  PYXC_API PyObject* pyxc_double_##name##_object(double left, PyObject* right);
#define PYXC_DECLARE_COMPARISON(name, code)                                  \
  PYXC_API PyObject* pyxc_object_##name(PyObject* left, PyObject* right);    \
  PYXC_API PyObject* pyxc_object_##name##_long(PyObject* left, long right);  \
  PYXC_API int pyxc_object_is_##name(PyObject* left, PyObject* right);       \
  PYXC_API int pyxc_object_is_##name##_long(PyObject* left, long right);     \
  PYXC_API int pyxc_long_is_##name##_object(long left, PyObject* right);     \
  PYXC_API int pyxc_object_is_##name##_double(PyObject* left, double right); \
  PYXC_API int pyxc_double_is_##name##_object(double left, PyObject* right);

PYXC_REAL_OPERATORS(PYXC_DECLARE_REAL_OPERATOR)
PYXC_INTEGER_OPERATORS(PYXC_DECLARE_INTEGER_OPERATOR)
PYXC_COMPARISONS(PYXC_DECLARE_COMPARISON)

// If set, arithmetic that has no fast path goes through this.
extern PYXC_API PyObject* (*pyxc_operator_hook)(binaryfunc apply, PyObject* left, PyObject* right);
PYXC_INLINE PyObject* pyxc_apply_operator(binaryfunc apply, PyObject* left, PyObject* right) {
  return PYXC_UNLIKELY(pyxc_operator_hook) ? pyxc_operator_hook(apply, left, right) : apply(left, right);
}

PYXC_API PyObject* pyxc_plain_power(PyObject* left, PyObject* right);
PYXC_API PyObject* pyxc_plain_inplace_power(PyObject* left, PyObject* right);
#define pyxc_object_power(left, right) pyxc_apply_operator(pyxc_plain_power, left, right)
#define pyxc_object_inplace_power(left, right) pyxc_apply_operator(pyxc_plain_inplace_power, left, right)
#define pyxc_object_matrix_multiply PyNumber_MatrixMultiply
#define pyxc_object_inplace_matrix_multiply PyNumber_InPlaceMatrixMultiply
#define pyxc_object_negative PyNumber_Negative
#define pyxc_object_positive PyNumber_Positive
#define pyxc_object_invert PyNumber_Invert

// `/` as Python 2 has it: floor division between ints.
PYXC_API PyObject* pyxc_object_classic_divide(PyObject* left, PyObject* right, int inplace);

#define pyxc_both_strings(left, right) (PyUnicode_CheckExact(left) && PyUnicode_CheckExact(right))
PYXC_API PyObject* pyxc_add_to_owned(PyObject* left, PyObject* right);

PYXC_API PyObject* pyxc_str_remainder(PyObject* format, PyObject* values);
PYXC_API PyObject* pyxc_str_interpolate(PyObject* format, PyObject* values);

#define pyxc_str_concatenate pyxc_object_add
#define pyxc_bytes_concatenate PyNumber_Add
#define pyxc_tuple_concatenate PyNumber_Add
#define pyxc_list_concatenate PyNumber_Add

PYXC_API PyObject* pyxc_sequence_repeat(PyObject* sequence, Py_ssize_t count);
#define pyxc_str_repeat pyxc_sequence_repeat
#define pyxc_bytes_repeat pyxc_sequence_repeat
#define pyxc_tuple_repeat pyxc_sequence_repeat
#define pyxc_list_repeat pyxc_sequence_repeat

PYXC_API int pyxc_object_truth(PyObject* operand);
PYXC_INLINE int pyxc_list_truth(PyObject* operand) {
  return operand != Py_None && ((PyVarObject*)operand)->ob_size != 0;
}
#define pyxc_tuple_truth pyxc_list_truth
#define pyxc_bytes_truth pyxc_list_truth
#define pyxc_bytearray_truth pyxc_list_truth
PYXC_INLINE int pyxc_set_truth(PyObject* operand) { return operand != Py_None && PySet_GET_SIZE(operand) != 0; }
PYXC_INLINE int pyxc_dict_truth(PyObject* operand) { return operand != Py_None && PyDict_GET_SIZE(operand) != 0; }
PYXC_INLINE int pyxc_str_truth(PyObject* operand) { return operand != Py_None && PyUnicode_GET_LENGTH(operand) != 0; }

PYXC_END_C

#endif
