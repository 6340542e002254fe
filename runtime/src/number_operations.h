// Python's operators on the operands of operands.h. Each declines whatever would overflow or raise.
#ifndef PYXC_NUMBER_OPERATIONS_H
#define PYXC_NUMBER_OPERATIONS_H

#include "operands.h"
#include "pyxc/operators.h"

#define NAME_OPERATION(name, api) OPERATION_##name,
typedef enum { PYXC_REAL_OPERATORS(NAME_OPERATION) PYXC_INTEGER_OPERATORS(NAME_OPERATION) } operation;

// Floor division by a positive divisor. A 64-bit division is several times slower than a shift or a 32-bit one.
PYXC_INLINE long long floor_quotient(long long dividend, long long divisor) {
  if ((divisor & (divisor - 1)) == 0) return dividend >> __builtin_ctzll((unsigned long long)divisor);
  if ((unsigned long long)(dividend | divisor) >> 32 == 0) return (uint32_t)dividend / (uint32_t)divisor;
  return dividend / divisor - (dividend % divisor < 0);
}

PYXC_INLINE int apply_to_integers(operation kind, long long left, long long right, long long* result) {
  switch (kind) {
    case OPERATION_add: return !__builtin_add_overflow(left, right, result);
    case OPERATION_subtract: return !__builtin_sub_overflow(left, right, result);
    case OPERATION_multiply: return !__builtin_mul_overflow(left, right, result);
    case OPERATION_floor_divide:
      if (right <= 0) return 0;
      *result = floor_quotient(left, right);
      return 1;
    case OPERATION_remainder:
      if (right <= 0) return 0;
      *result = (long long)((unsigned long long)left -
                            (unsigned long long)floor_quotient(left, right) * (unsigned long long)right);
      return 1;
    case OPERATION_shift_left:
      if (right < 0 || right > 62) return 0;
      *result = (long long)((unsigned long long)left << right);
      return *result >> right == left;
    case OPERATION_shift_right:
      if (right < 0) return 0;
      *result = left >> (right < 63 ? right : 63);
      return 1;
    case OPERATION_bit_and: *result = left & right; return 1;
    case OPERATION_bit_or: *result = left | right; return 1;
    case OPERATION_bit_xor: *result = left ^ right; return 1;
    default: return 0;
  }
}

PYXC_INLINE int apply_to_reals(operation kind, operand left, operand right, double* result) {
  switch (kind) {
    case OPERATION_add: *result = as_double(left) + as_double(right); return 1;
    case OPERATION_subtract: *result = as_double(left) - as_double(right); return 1;
    case OPERATION_multiply: *result = as_double(left) * as_double(right); return 1;
    case OPERATION_divide:
      if (!fits_double(left) || !fits_double(right) || as_double(right) == 0) return 0;
      *result = as_double(left) / as_double(right);
      return 1;
    default: return 0;
  }
}

enum { UNDECIDED = -1 };

PYXC_INLINE int compare_numbers(int code, operand left, operand right) {
  if (left.kind == OPERAND_INTEGER && right.kind == OPERAND_INTEGER)
    return PYXC_COMPARE(code, left.integer, right.integer);
  if (fits_double(left) && fits_double(right)) return PYXC_COMPARE(code, as_double(left), as_double(right));
  return UNDECIDED;
}

// From Python 3.12 on, `sum` adds floats with Neumaier's compensation, and from 3.14 on the ints among them too.
enum { SUM_COMPENSATES = PY_VERSION_HEX >= 0x030C0000 };

PYXC_INLINE operand term_operand(PyObject* item) {
  return PyBool_Check(item) ? long_operand(item == Py_True) : object_operand(item);
}

PYXC_INLINE double add_compensated(double before, operand term, double* error) {
  double value = as_double(term);
  double after = before + value;
  if (term.kind == OPERAND_REAL || PY_VERSION_HEX >= 0x030E0000) {
    *error += fabs(before) >= fabs(value) ? (before - after) + value : (value - after) + before;
  }
  return after;
}

#endif
