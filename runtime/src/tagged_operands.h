// Reading tagged objects, and passing them to the operations that know only ordinary ones.
#ifndef PYXC_TAGGED_OPERANDS_H
#define PYXC_TAGGED_OPERANDS_H

#include "number_operations.h"
#include "pyxc/tagged_operations.h"

PYXC_INLINE operand tagged_operand(PyObject* value) {
  if (pyxc_is_immediate_int(value)) return long_operand(pyxc_immediate_int(value));
  return pyxc_is_immediate(value) ? double_operand(pyxc_immediate_real(value)) : object_operand(value);
}

// Returns 0 unless `value` is an int that is immediate or short.
PYXC_INLINE int read_tagged_int(PyObject* value, long long* integer) {
  *integer = pyxc_immediate_int(value);
  if (PYXC_LIKELY(pyxc_is_immediate_int(value))) return 1;
  return !pyxc_is_immediate(value) && PyLong_CheckExact(value) && pyxc_read_short_int(value, integer);
}

PYXC_INLINE void release_if(int is_owned, PyObject* value) {
  if (is_owned && !pyxc_is_immediate(value)) Py_DECREF(value);
}

PYXC_INLINE void release_operands(PyObject* first, PyObject* second, int mode) {
  release_if(mode & PYXC_OWNS_FIRST, first);
  release_if(mode & PYXC_OWNS_SECOND, second);
}

// Releases the operands and gives `result`.
PYXC_API PyObject* pyxc_finish_tagged(PyObject* first, PyObject* second, int mode, PyObject* result);

// Returns 0, having done nothing, if the release would free the object.
PYXC_INLINE int release_shared(int is_owned, PyObject* value) {
  if (!is_owned || pyxc_is_immediate(value)) return 1;
  if (Py_REFCNT(value) <= 1) return 0;
  Py_SET_REFCNT(value, Py_REFCNT(value) - 1);
  return 1;
}

// The same as `pyxc_finish_tagged`, for a caller that has no stack frame.
PYXC_INLINE PyObject* finish_quickly(PyObject* first, PyObject* second, int mode, PyObject* result) {
  if (!release_shared(mode & PYXC_OWNS_FIRST, first)) return pyxc_finish_tagged(first, second, mode, result);
  if (!release_shared(mode & PYXC_OWNS_SECOND, second))
    return pyxc_finish_tagged(first, second, PYXC_OWNS_SECOND, result);
  return result;
}

// Gives an immediate a box, which `mode` then owns by `bit`. If that fails, leaves it as it is and returns 0.
PYXC_INLINE int box_operand(PyObject** value, int* mode, int bit) {
  if (!pyxc_is_immediate(*value)) return 1;
  PyObject* box = pyxc_tagged_box(*value);
  if (!box) return 0;
  *value = box;
  *mode |= bit;
  return 1;
}

PYXC_INLINE int box_operands(PyObject** first, PyObject** second, int* mode) {
  return box_operand(first, mode, PYXC_OWNS_FIRST) && box_operand(second, mode, PYXC_OWNS_SECOND);
}

// The immediate that equals an ordinary object, or NULL.
PYXC_INLINE PyObject* find_immediate(PyObject* value) {
  const operand known = object_operand(value);
  if (known.kind == OPERAND_INTEGER) return PYXC_TAGGED(known.integer);
  PyObject* real;
  return known.kind == OPERAND_REAL && pyxc_make_immediate_real(known.real, &real) ? real : NULL;
}

PYXC_INLINE PyObject* give_item(PyObject* item, int mode) {
  PyObject* immediate = mode & PYXC_UNBOXES ? find_immediate(item) : NULL;
  return immediate ? immediate : Py_NewRef(item);
}

// Where only its container refers to the number being replaced, nothing can tell that the new one has the same box.
PYXC_INLINE int overwrite_number(PyObject* box, PyObject* immediate) {
  if (!box || Py_REFCNT(box) != 1) return 0;
  if (pyxc_is_immediate_int(immediate)) {
    const long long integer = pyxc_immediate_int(immediate);
    const int is_shared = integer >= PYXC_SMALLEST_SHARED_INT && integer <= PYXC_LARGEST_SHARED_INT;
    return !is_shared && PyLong_CheckExact(box) && pyxc_overwrite_digit(box, integer);
  }
  if (!PyFloat_CheckExact(box)) return 0;
  ((PyFloatObject*)box)->ob_fval = pyxc_immediate_real(immediate);
  return 1;
}

// `general(first, second)`, on boxes, releasing what `mode` owns.
PYXC_API PyObject* pyxc_apply_to_tagged(PyObject* first, PyObject* second, int mode, binaryfunc general);

#endif
