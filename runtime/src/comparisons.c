// Comparisons and truth of Python objects.
#include "number_operations.h"
#include "pyxc/operators.h"
#include "short_strings.h"

PYXC_INLINE int compare_objects(int code, PyObject* left, PyObject* right) {
  if ((code == Py_EQ || code == Py_NE) && is_plain_str(left) && is_plain_str(right)) {
    return strings_equal(left, right) == (code == Py_EQ);
  }
  return compare_numbers(code, object_operand(left), object_operand(right));
}

PYXC_INLINE PyObject* new_bool(int value) { return Py_NewRef(value ? Py_True : Py_False); }

// Takes over `result`, which may be NULL.
static PYXC_NOINLINE int truth_of_result(PyObject* result) {
  if (!result) return -1;
  int truth = pyxc_object_truth(result);
  Py_DECREF(result);
  return truth;
}

// Takes over `box`, which is `left` or `right` and may be NULL.
static PYXC_NOINLINE PyObject* compare_with_box(int code, PyObject* left, PyObject* right, PyObject* box) {
  if (!box) return NULL;
  PyObject* result = PyObject_RichCompare(left, right, code);
  Py_DECREF(box);
  return result;
}

#define DEFINE_C_CONDITIONS(name, code, type, make_box)                              \
  int pyxc_object_is_##name##_##type(PyObject* left, type right) {                   \
    int result = compare_numbers(code, object_operand(left), type##_operand(right)); \
    if (PYXC_LIKELY(result != UNDECIDED)) return result;                             \
    PyObject* box = make_box(right);                                                 \
    return truth_of_result(compare_with_box(code, left, box, box));                  \
  }                                                                                  \
  int pyxc_##type##_is_##name##_object(type left, PyObject* right) {                 \
    int result = compare_numbers(code, type##_operand(left), object_operand(right)); \
    if (PYXC_LIKELY(result != UNDECIDED)) return result;                             \
    PyObject* box = make_box(left);                                                  \
    return truth_of_result(compare_with_box(code, box, right, box));                 \
  }

#define DEFINE_COMPARISON(name, code)                                                               \
  PyObject* pyxc_object_##name(PyObject* left, PyObject* right) {                                   \
    int result = compare_objects(code, left, right);                                                \
    return result != UNDECIDED ? new_bool(result) : PyObject_RichCompare(left, right, code);        \
  }                                                                                                 \
  PyObject* pyxc_object_##name##_long(PyObject* left, long right) {                                 \
    int result = compare_numbers(code, object_operand(left), long_operand(right));                  \
    if (PYXC_LIKELY(result != UNDECIDED)) return new_bool(result);                                  \
    PyObject* box = PyLong_FromLong(right);                                                         \
    return compare_with_box(code, left, box, box);                                                  \
  }                                                                                                 \
  int pyxc_object_is_##name(PyObject* left, PyObject* right) {                                      \
    int result = compare_objects(code, left, right);                                                \
    return result != UNDECIDED ? result : truth_of_result(PyObject_RichCompare(left, right, code)); \
  }                                                                                                 \
  DEFINE_C_CONDITIONS(name, code, long, PyLong_FromLong)                                            \
  DEFINE_C_CONDITIONS(name, code, double, PyFloat_FromDouble)

PYXC_COMPARISONS(DEFINE_COMPARISON)

int pyxc_object_truth(PyObject* operand) {
  if (operand == Py_True) return 1;
  if (operand == Py_False || operand == Py_None) return 0;
  long long integer;
  if (PyLong_CheckExact(operand)) return !pyxc_read_short_int(operand, &integer) || integer != 0;
  if (PyList_CheckExact(operand) || PyTuple_CheckExact(operand)) return Py_SIZE(operand) != 0;
  return PyObject_IsTrue(operand);
}
