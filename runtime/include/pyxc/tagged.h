// A tagged object is a `PyObject*` that may be a number itself, in which case it is called immediate. Its low bits say:
//
//   00   a pointer to any object, an int or a float included; or NULL
//   x1   an int of 63 bits
//   10   a float: zero, an infinity, or any magnitude from 2**-127 up to 2**129
//
// A NaN is never immediate, because containers find it by identity. Tagged objects live only in the locals and
// temporaries that passes/unbox_numbers.h chooses, and CPython never sees one.
#ifndef PYXC_TAGGED_H
#define PYXC_TAGGED_H

#include "pyxc/base.h"
#include "pyxc/number_boxes.h"
#include "pyxc/ownership.h"

PYXC_BEGIN_C

#define pyxc_is_immediate(value) (((intptr_t)(value)&3) != 0)
#define pyxc_is_immediate_int(value) (((intptr_t)(value)&1) != 0)
#define pyxc_is_immediate_real(value) (((intptr_t)(value)&3) == 2)

#define PYXC_TAGGED(integer) ((PyObject*)((uintptr_t)(integer) << 1 | 1))
#define pyxc_immediate_int(value) ((intptr_t)(value) >> 1)

// A float is stored rotated, so that two bits of its exponent are the tag. The bias moves the exponents around that of
// 1.0, and with them those of zero and infinity, to where these bits are 10.
#define PYXC_TAGGED_BIAS ((uint64_t)(512 + 128) << 52)

PYXC_INLINE double pyxc_immediate_real(PyObject* value) {
  const uint64_t bits = ((uint64_t)value >> 4 | (uint64_t)value << 60) - PYXC_TAGGED_BIAS;
  double real;
  __builtin_memcpy(&real, &bits, sizeof real);
  return real;
}

// Returns 0 if `real` has no immediate form.
PYXC_INLINE int pyxc_make_immediate_real(double real, PyObject** value) {
  uint64_t bits;
  __builtin_memcpy(&bits, &real, sizeof bits);
  bits += PYXC_TAGGED_BIAS;
  *value = (PyObject*)(bits << 4 | bits >> 60);
  return pyxc_is_immediate_real(*value) && !__builtin_isnan(real);
}

PYXC_INLINE PyObject* pyxc_tagged_from_real(double real) {
  PyObject* value;
  return PYXC_LIKELY(pyxc_make_immediate_real(real, &value)) ? value : pyxc_box_real(real);
}

PYXC_API PyObject* pyxc_tagged_from_large(long long integer);

PYXC_INLINE PyObject* pyxc_tagged_from_long(long long integer) {
  long long doubled;
  if (PYXC_UNLIKELY(__builtin_add_overflow(integer, integer, &doubled))) return pyxc_tagged_from_large(integer);
  return (PyObject*)(intptr_t)(doubled + 1);
}

// Both accept NULL.
PYXC_INLINE void pyxc_tagged_retain(PyObject* value) {
  if (!pyxc_is_immediate(value)) Py_XINCREF(value);
}

PYXC_INLINE void pyxc_tagged_release(PyObject* value) {
  if (!pyxc_is_immediate(value)) pyxc_release(value);
}

// These two take over `value`. The first gives an ordinary object, and the second an immediate one if it can.
PYXC_API PyObject* pyxc_tagged_box(PyObject* value);
PYXC_API PyObject* pyxc_tagged_unbox(PyObject* value);

PYXC_END_C

#endif
