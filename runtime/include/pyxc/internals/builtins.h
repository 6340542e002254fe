// What the operators and builtins need of CPython's private API and object layouts.
#ifndef PYXC_INTERNALS_BUILTINS_H
#define PYXC_INTERNALS_BUILTINS_H

#include "pyxc/base.h"

// Reads an int of at most two digits (60 bits). Returns 0 for a longer one.
PYXC_INLINE int pyxc_read_short_int(PyObject* integer, long long* value) {
#if PY_VERSION_HEX >= 0x030C0000
  const digit* digits = ((PyLongObject*)integer)->long_value.ob_digit;
  uintptr_t tag = ((PyLongObject*)integer)->long_value.lv_tag;
  long long sign = 1 - (long long)(tag & _PyLong_SIGN_MASK);
  if (PYXC_LIKELY(tag < (2 << _PyLong_NON_SIZE_BITS))) {
    *value = sign * digits[0];
    return 1;
  }
  if (tag >> _PyLong_NON_SIZE_BITS != 2) return 0;
#else
  const digit* digits = ((PyLongObject*)integer)->ob_digit;
  long long sign = Py_SIZE(integer);
  if (PYXC_LIKELY((size_t)(sign + 1) < 3)) {
    *value = sign * digits[0];
    return 1;
  }
  if (sign != 2 && sign != -2) return 0;
  sign /= 2;
#endif
  *value = sign * (long long)((unsigned long long)digits[1] << PyLong_SHIFT | digits[0]);
  return 1;
}

// The digits of an int, least significant first, and their number with the sign of the int.
#if PY_VERSION_HEX >= 0x030C0000
#define pyxc_digits(integer) (((PyLongObject*)(integer))->long_value.ob_digit)
#define PYXC_INT_TAG(integer) (((PyLongObject*)(integer))->long_value.lv_tag)
#define pyxc_signed_digit_count(integer)                           \
  ((1 - (Py_ssize_t)(PYXC_INT_TAG(integer) & _PyLong_SIGN_MASK)) * \
   (Py_ssize_t)(PYXC_INT_TAG(integer) >> _PyLong_NON_SIZE_BITS))
#else
#define pyxc_digits(integer) (((PyLongObject*)(integer))->ob_digit)
#define pyxc_signed_digit_count(integer) Py_SIZE(integer)
#endif

// `count` is signed, and not 0.
PYXC_INLINE void pyxc_set_digit_count(PyObject* integer, Py_ssize_t count) {
#if PY_VERSION_HEX >= 0x030C0000
  PYXC_INT_TAG(integer) = (uintptr_t)(count < 0 ? -count : count) << _PyLong_NON_SIZE_BITS | (count < 0 ? 2 : 0);
#else
  Py_SET_SIZE(integer, count);
#endif
}

// CPython keeps one object for each int between these, and its own code relies on that.
#define PYXC_SMALLEST_SHARED_INT (-5)
#define PYXC_LARGEST_SHARED_INT (PY_VERSION_HEX >= 0x030F0000 ? 1024 : 256)
#define PYXC_LARGEST_SHORT_INT ((1LL << 2 * PyLong_SHIFT) - 1)

// Gives a new value to an int that has room for two digits and no other owner. `value` is short, and is not shared.
PYXC_INLINE void pyxc_overwrite_short_int(PyObject* integer, long long value) {
  unsigned long long magnitude = (unsigned long long)(value < 0 ? -value : value);
  Py_ssize_t count = magnitude >> PyLong_SHIFT ? 2 : 1;
  digit* digits = pyxc_digits(integer);
  pyxc_set_digit_count(integer, value < 0 ? -count : count);
  digits[0] = (digit)(magnitude & PyLong_MASK);
  digits[1] = (digit)(magnitude >> PyLong_SHIFT);
}

// Gives a new value to an int that has no other owner, if both have one digit. `value` is not shared.
PYXC_INLINE int pyxc_overwrite_digit(PyObject* integer, long long value) {
  unsigned long long magnitude = (unsigned long long)(value < 0 ? -value : value);
  const Py_ssize_t count = pyxc_signed_digit_count(integer);
  if (magnitude >> PyLong_SHIFT || (count != 1 && count != -1)) return 0;
  pyxc_set_digit_count(integer, value < 0 ? -1 : 1);
  pyxc_digits(integer)[0] = (digit)magnitude;
  return 1;
}

PYXC_INLINE Py_ssize_t pyxc_list_capacity(PyObject* list) { return ((PyListObject*)list)->allocated; }

// Returns 1 with a new reference, 0 if there is no such attribute, or -1.
PYXC_INLINE int pyxc_find_attribute(PyObject* owner, PyObject* name, PyObject** value) {
#if PY_VERSION_HEX >= 0x030D0000
  return PyObject_GetOptionalAttr(owner, name, value);
#else
  return _PyObject_LookupAttr(owner, name, value);
#endif
}

PYXC_INLINE int pyxc_list_extend_with(PyObject* list, PyObject* iterable) {
#if PY_VERSION_HEX >= 0x030D0000
  return PyList_Extend(list, iterable);
#else
  PyObject* none = _PyList_Extend((PyListObject*)list, iterable);
  Py_XDECREF(none);
  return none ? 0 : -1;
#endif
}

#endif
