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

// CPython keeps one object for each int between these, and its own code relies on that.
#define PYXC_SMALLEST_SHARED_INT (-5)
#define PYXC_LARGEST_SHARED_INT (PY_VERSION_HEX >= 0x030F0000 ? 1024 : 256)
#define PYXC_LARGEST_SHORT_INT ((1LL << 2 * PyLong_SHIFT) - 1)

// Gives a new value to an int that has room for two digits and no other owner. `value` is short, and is not shared.
PYXC_INLINE void pyxc_overwrite_short_int(PyObject* integer, long long value) {
  unsigned long long magnitude = (unsigned long long)(value < 0 ? -value : value);
  Py_ssize_t count = magnitude >> PyLong_SHIFT ? 2 : 1;
#if PY_VERSION_HEX >= 0x030C0000
  digit* digits = ((PyLongObject*)integer)->long_value.ob_digit;
  ((PyLongObject*)integer)->long_value.lv_tag = (uintptr_t)count << _PyLong_NON_SIZE_BITS | (value < 0 ? 2 : 0);
#else
  digit* digits = ((PyLongObject*)integer)->ob_digit;
  Py_SET_SIZE(integer, value < 0 ? -count : count);
#endif
  digits[0] = (digit)(magnitude & PyLong_MASK);
  digits[1] = (digit)(magnitude >> PyLong_SHIFT);
}

// Gives a new value to an int that has no other owner, if both have one digit. `value` is not shared.
PYXC_INLINE int pyxc_overwrite_digit(PyObject* integer, long long value) {
  unsigned long long magnitude = (unsigned long long)(value < 0 ? -value : value);
  if (magnitude >> PyLong_SHIFT) return 0;
#if PY_VERSION_HEX >= 0x030C0000
  if (((PyLongObject*)integer)->long_value.lv_tag >> _PyLong_NON_SIZE_BITS != 1) return 0;
  ((PyLongObject*)integer)->long_value.lv_tag = 1 << _PyLong_NON_SIZE_BITS | (value < 0 ? 2 : 0);
  ((PyLongObject*)integer)->long_value.ob_digit[0] = (digit)magnitude;
#else
  if (Py_SIZE(integer) != 1 && Py_SIZE(integer) != -1) return 0;
  Py_SET_SIZE(integer, value < 0 ? -1 : 1);
  ((PyLongObject*)integer)->ob_digit[0] = (digit)magnitude;
#endif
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
