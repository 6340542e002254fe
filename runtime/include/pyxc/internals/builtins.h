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
