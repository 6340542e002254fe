// What device code needs in every dialect. cuda.h or opencl.h includes it, having defined addresses and PYXC_DEVICE.
//
// Each generated function has the parameter `v_pyxc_thread`, through which these macros record a fault.
#ifndef PYXC_DEVICE_COMMON_H
#define PYXC_DEVICE_COMMON_H

#include "pyxc/device/fault.h"

typedef struct {
  pyxc_device_fault fault;
  pyxc_address shared;
  int has_spaces;  // Some addresses are of shared or private memory. The entry sets it to a constant.
  int votes;
} pyxc_thread;

#define PYXC_COUNTED_VOTES() (v_pyxc_thread->votes)

// ---- Arrays

typedef struct {
  pyxc_address data;
} pyxc_array0;

#define PYXC_DECLARE_ARRAY(axes) \
  typedef struct {               \
    pyxc_address data;           \
    long shape[axes];            \
    long strides[axes];          \
  } pyxc_array##axes

PYXC_DECLARE_ARRAY(1);
PYXC_DECLARE_ARRAY(2);
PYXC_DECLARE_ARRAY(3);
PYXC_DECLARE_ARRAY(4);
PYXC_DECLARE_ARRAY(5);
PYXC_DECLARE_ARRAY(6);
PYXC_DECLARE_ARRAY(7);
PYXC_DECLARE_ARRAY(8);

// Nothing on a device has an owner.
#define PYXC_NONE_OWNER 0
#define pyxc_array_at(type, ...)             \
  __extension__({                            \
    const type pyxc_derived = {__VA_ARGS__}; \
    pyxc_derived;                            \
  })
#define pyxc_view_borrow(type, owner, ...) pyxc_array_at(type, __VA_ARGS__)
#define pyxc_view_derive pyxc_view_borrow

#define pyxc_reinterpret_bits(target, source, value) \
  __extension__({                                    \
    union {                                          \
      source from;                                   \
      target to;                                     \
    } pyxc_bits = {value};                           \
    pyxc_bits.to;                                    \
  })
#define PYXC_REINTERPRET(type, value) pyxc_reinterpret_bits(type, __typeof__(value), value)

PYXC_DEVICE long pyxc_wrap_index(long index, long extent) { return index < 0 ? index + extent : index; }

PYXC_DEVICE long pyxc_slice_bound(long bound, long extent, long step) {
  const long lowest = step < 0 ? -1 : 0;
  const long at = pyxc_wrap_index(bound, extent);
  return at < lowest ? lowest : at > extent + lowest ? extent + lowest : at;
}

PYXC_DEVICE long pyxc_slice_extent(long start, long stop, long step) {
  const long span = step > 0 ? stop - start : start - stop;
  return span > 0 ? (span - 1) / (step > 0 ? step : -step) + 1 : 0;
}

// ---- Failure

PYXC_DEVICE int pyxc_note_fault(pyxc_thread* thread, int kind, long a, long b, long c, long d, long e, long f) {
  if (thread->fault.kind == 0) {
    const pyxc_device_fault fault = {kind, 0, {a, b, c, d, e, f}};
    thread->fault = fault;
  }
  return 1;
}

PYXC_DEVICE void pyxc_note_position(pyxc_thread* thread, int position) {
  if (thread->fault.position == 0) thread->fault.position = position;
}

#define PYXC_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define PYXC_INDEPENDENT
#define PYXC_IN_SOURCE(index, line) ((index) << 22 | (line))
#define PYXC_FAIL(position, label)               \
  do {                                           \
    pyxc_note_position(v_pyxc_thread, position); \
    goto label;                                  \
  } while (0)
#define PYXC_FAIL_IF(condition, position, label)               \
  if (PYXC_UNLIKELY(condition)) {                              \
    pyxc_note_position(v_pyxc_thread, pyxc_line = (position)); \
    goto label;                                                \
  }

#define pyxc_device_raise(index, ...) pyxc_note_fault(v_pyxc_thread, PYXC_DEVICE_RAISED + (index), __VA_ARGS__)
#define PYXC_FAULTS(result, kind, value) ((result) = 0, pyxc_note_fault(v_pyxc_thread, kind, value, 0, 0, 0, 0, 0))

#define PYXC_INDEX_FAILS(result, index, extent, axis) \
  ((unsigned long)((result) = (index)) >= (unsigned long)(extent) && PYXC_FAULTS(result, PYXC_DEVICE_INDEX, axis))
#define PYXC_WRAPPED_INDEX_FAILS(result, index, extent, axis) \
  PYXC_INDEX_FAILS(result, pyxc_wrap_index(index, extent), extent, axis)

// ---- Integers, as pyxc/arithmetic.h has them

#define PYXC_WRAP(type, a, op, b) ((type)((unsigned long)(a)op(unsigned long)(b)))
#define PYXC_ADD(type, a, b) PYXC_WRAP(type, a, +, b)
#define PYXC_SUBTRACT(type, a, b) PYXC_WRAP(type, a, -, b)
#define PYXC_MULTIPLY(type, a, b) PYXC_WRAP(type, a, *, b)
#define PYXC_SHIFT_LEFT(type, a, count) PYXC_WRAP(type, a, <<, count)

#define PYXC_WITH_OPERANDS(type, a, b, result) \
  __extension__({                              \
    const type pyxc_a = (a), pyxc_b = (b);     \
    (type)(result);                            \
  })
#define PYXC_MINIMUM(type, a, b) PYXC_WITH_OPERANDS(type, a, b, pyxc_b < pyxc_a ? pyxc_b : pyxc_a)
#define PYXC_MAXIMUM(type, a, b) PYXC_WITH_OPERANDS(type, a, b, pyxc_b > pyxc_a ? pyxc_b : pyxc_a)

#define PYXC_ROUNDED_UP(a, b) ((a) % (b) != 0 && ((a) > 0) != ((b) > 0))
#define PYXC_FLOOR_DIVIDE(type, a, b) PYXC_WITH_OPERANDS(type, a, b, pyxc_a / pyxc_b - PYXC_ROUNDED_UP(pyxc_a, pyxc_b))
#define PYXC_MODULO(type, a, b) \
  PYXC_WITH_OPERANDS(type, a, b, pyxc_a % pyxc_b + (PYXC_ROUNDED_UP(pyxc_a, pyxc_b) ? pyxc_b : 0))

PYXC_DEVICE unsigned long pyxc_integer_power(unsigned long base, unsigned long exponent) {
  unsigned long power = 1;
  for (; exponent != 0; exponent >>= 1, base *= base) power *= exponent & 1 ? base : 1;
  return power;
}
#define PYXC_POWER(type, a, b) \
  PYXC_WITH_OPERANDS(type, a, b, pyxc_b > 0 ? pyxc_integer_power(pyxc_a, pyxc_b) : pyxc_b == 0)

// The numbers are those of PYXC_FAULT_DIVISION_OVERFLOW and PYXC_FAULT_INTEGER_DIVISION.
#define PYXC_IS_MINUS_ONE(type, value) ((type)(-1) < (type)1 && (value) == (type)(-1))
#define PYXC_FLOOR_DIVIDE_FAILS(type, result, a, b)                                                                  \
  ((b) == 0 ? PYXC_FAULTS(result, PYXC_DEVICE_ARITHMETIC, 2)                                                         \
   : PYXC_IS_MINUS_ONE(type, b)                                                                                      \
       ? ((result) = PYXC_SUBTRACT(type, 0, a)) == (a) && (a) != 0 && PYXC_FAULTS(result, PYXC_DEVICE_ARITHMETIC, 1) \
       : ((result) = PYXC_FLOOR_DIVIDE(type, a, b), 0))
#define PYXC_MODULO_FAILS(type, result, a, b)                \
  ((b) == 0 ? PYXC_FAULTS(result, PYXC_DEVICE_ARITHMETIC, 2) \
            : ((result) = PYXC_IS_MINUS_ONE(type, b) ? (type)0 : PYXC_MODULO(type, a, b), 0))

// ---- Floats. Both dialects overload these functions by the type of their arguments.

#define PYXC_FLOAT_POWER(type, a, b) pow((type)(a), (type)(b))
#define PYXC_FLOAT_REMAINDER(type, a, b) fmod((type)(a), (type)(b))

PYXC_DEVICE double pyxc_double_modulo(double a, double b) {
  const double rest = fmod(a, b);
  return rest == 0 ? copysign(0.0, b) : (rest < 0) == (b < 0) ? rest : rest + b;
}

PYXC_DEVICE double pyxc_double_floor_divide(double a, double b) {
  const double quotient = rint((a - pyxc_double_modulo(a, b)) / b);
  return quotient == 0 ? copysign(0.0, a / b) : quotient;
}

#include "pyxc/device/atomics.h"
#include "pyxc/device/complex.h"

#endif
