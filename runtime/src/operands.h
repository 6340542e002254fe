// An operand of a Python operator as the fast paths see it: a small int, a float, or some other object. The functions
// are always inlined, so each operator is compiled for the kinds that it can meet.
#ifndef PYXC_OPERANDS_H
#define PYXC_OPERANDS_H

#include "pyxc/base.h"
#include "pyxc/internals.h"

typedef struct {
  enum { OPERAND_OTHER, OPERAND_INTEGER, OPERAND_REAL } kind;
  long long integer;
  double real;
} operand;

PYXC_INLINE operand long_operand(long value) { return (operand){OPERAND_INTEGER, value, 0}; }
PYXC_INLINE operand double_operand(double value) { return (operand){OPERAND_REAL, 0, value}; }

PYXC_INLINE operand object_operand(PyObject* value) {
  long long integer;
  if (PyLong_CheckExact(value)) {
    if (PYXC_LIKELY(pyxc_read_short_int(value, &integer))) return (operand){OPERAND_INTEGER, integer, 0};
  } else if (PyFloat_CheckExact(value)) {
    return double_operand(PyFloat_AS_DOUBLE(value));
  }
  return (operand){OPERAND_OTHER, 0, 0};
}

// Whether a double holds the operand exactly.
PYXC_INLINE int fits_double(operand value) {
  return value.kind == OPERAND_REAL ||
         (value.kind == OPERAND_INTEGER && value.integer >= -(1LL << 53) && value.integer <= (1LL << 53));
}

PYXC_INLINE double as_double(operand value) { return value.kind == OPERAND_REAL ? value.real : (double)value.integer; }

// An exact str in the usual layout. CPython 3.11 also has strings whose characters are not ready to be read.
PYXC_INLINE int is_plain_str(PyObject* value) { return PyUnicode_CheckExact(value) && PyUnicode_IS_COMPACT(value); }

#endif
