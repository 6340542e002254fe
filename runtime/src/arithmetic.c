// The operations on C numbers that are not inline, and their exceptions; see pyxc/arithmetic.h.
#include "pyxc/arithmetic.h"

#include <math.h>

// The remainder has the sign of the divisor. The quotient is taken from it, since `floor(a / b)` is one too large
// when the division rounds up to a whole number.
#define DEFINE_FLOORED_DIVISION(type, name, suffix)                          \
  static type name##_modulo_by_fmod(type a, type b) {                        \
    const type remainder = fmod##suffix(a, b);                               \
    if (remainder == 0) return copysign##suffix(0, b);                       \
    return (remainder < 0) == (b < 0) ? remainder : remainder + b;           \
  }                                                                          \
                                                                             \
  type pyxc_##name##_floor_divide(type a, type b) {                          \
    const type remainder = fmod##suffix(a, b);                               \
    const int was_rounded_up = remainder != 0 && (remainder < 0) != (b < 0); \
    const type nearly_whole = (a - remainder) / b - was_rounded_up;          \
    if (nearly_whole == 0) return copysign##suffix(0, a / b);                \
    const type below = floor##suffix(nearly_whole);                          \
    return nearly_whole - below > 0.5 ? below + 1 : below;                   \
  }

DEFINE_FLOORED_DIVISION(double, double, )
DEFINE_FLOORED_DIVISION(long double, long_double, l)

// fmod works a bit at a time. The floor of the rounded quotient is right, or is one too large and leaves an exact
// remainder, so this gives the same bits.
double pyxc_double_modulo(double a, double b) {
  const double quotient = a / b;
  if (!(fabs(quotient) < 0x1p52) || isinf(b)) return double_modulo_by_fmod(a, b);
  const int64_t truncated = (int64_t)quotient;
  const double remainder = fma(-(double)(truncated - (quotient < (double)truncated)), b, a);
  if (remainder == 0) return copysign(0, b);
  return (remainder < 0) == (b < 0) ? remainder : remainder + b;
}

long double pyxc_long_double_modulo(long double a, long double b) { return long_double_modulo_by_fmod(a, b); }

// Small whole exponents are multiplied out, as in Python, so that `1j ** 2` is exactly -1.
double _Complex pyxc_complex_power(double _Complex base, double _Complex exponent) {
  const double largest_multiplied = 100;
  const double count = fabs(__real__ exponent);
  if (__imag__ exponent != 0 || count > largest_multiplied || count != floor(count))
    return __builtin_cpow(base, exponent);
  double _Complex power = 1;
  for (unsigned rest = (unsigned)count; rest != 0; rest >>= 1U) {
    if (rest & 1U) power *= base;
    base *= base;
  }
  return __real__ exponent < 0 ? 1 / power : power;
}

void pyxc_raise_arithmetic(int fault) {
  const PyGILState_STATE state = PyGILState_Ensure();
  switch (fault) {
    case PYXC_FAULT_OVERFLOW: PyErr_SetString(PyExc_OverflowError, "value too large"); break;
    case PYXC_FAULT_DIVISION_OVERFLOW:
      PyErr_SetString(PyExc_OverflowError, "value too large to perform division");
      break;
    case PYXC_FAULT_INTEGER_DIVISION:
      PyErr_SetString(PyExc_ZeroDivisionError, "integer division or modulo by zero");
      break;
    case PYXC_FAULT_FLOAT_DIVISION: PyErr_SetString(PyExc_ZeroDivisionError, "float division"); break;
    default: PyErr_SetString(PyExc_ZeroDivisionError, "float divmod()");
  }
  PyGILState_Release(state);
}

void pyxc_raise_buffer_index(int axis) {
  const PyGILState_STATE state = PyGILState_Ensure();
  PyErr_Format(PyExc_IndexError, "Out of bounds on buffer access (axis %d)", axis);
  PyGILState_Release(state);
}
