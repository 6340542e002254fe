// The operations on C numbers that C lacks or leaves undefined. Each macro takes the type of its result, of which the
// C compiler may know more than we do, and evaluates its operands once unless its name ends in FAILS.
#ifndef PYXC_ARITHMETIC_H
#define PYXC_ARITHMETIC_H

#include "pyxc/base.h"

PYXC_BEGIN_C

// A struct or a view, all zero. The name of a C++ class may contain commas.
#define PYXC_ZERO(...) (__extension__(__VA_ARGS__){})

// Evaluates `result` with the operands in `pyxc_a` and `pyxc_b`. An operand may itself use this macro.
#define PYXC_WITH_OPERANDS(type, a, b, result) \
  __extension__({                              \
    const type pyxc_a = (a), pyxc_b = (b);     \
    (type)(result);                            \
  })

#define PYXC_MINIMUM(type, a, b) PYXC_WITH_OPERANDS(type, a, b, pyxc_b < pyxc_a ? pyxc_b : pyxc_a)
#define PYXC_MAXIMUM(type, a, b) PYXC_WITH_OPERANDS(type, a, b, pyxc_b > pyxc_a ? pyxc_b : pyxc_a)

// The number of `type` that has the bits of `value`.
#define PYXC_REINTERPRET(type, value)                               \
  __extension__({                                                   \
    const __typeof__(value) pyxc_bits = (value);                    \
    type pyxc_number;                                               \
    __builtin_memcpy(&pyxc_number, &pyxc_bits, sizeof pyxc_number); \
    pyxc_number;                                                    \
  })

// ---- Integers

// An unsigned type at least as wide as `type` and as `int`, in which arithmetic wraps.
#ifdef __cplusplus
extern "C++" {
template <int size>
struct pyxc_wrapping {
  typedef unsigned int type;
};
template <>
struct pyxc_wrapping<8> {
  typedef unsigned long type;
};
template <>
struct pyxc_wrapping<16> {
  __extension__ typedef unsigned __int128 type;
};
}
#define PYXC_WRAPPING(integer) pyxc_wrapping<sizeof(integer)>::type
#else
#define PYXC_WRAPPING(integer)                               \
  __typeof__(__builtin_choose_expr(sizeof(integer) <= 4, 0U, \
                                   __builtin_choose_expr(sizeof(integer) == 8, 0UL, (__uint128_t)0)))
#endif

#define PYXC_WRAP(type, a, op, b) ((type)((PYXC_WRAPPING(type))(a)op(PYXC_WRAPPING(type))(b)))
#define PYXC_ADD(type, a, b) PYXC_WRAP(type, a, +, b)
#define PYXC_SUBTRACT(type, a, b) PYXC_WRAP(type, a, -, b)
#define PYXC_MULTIPLY(type, a, b) PYXC_WRAP(type, a, *, b)
#define PYXC_SHIFT_LEFT(type, a, count) ((type)((PYXC_WRAPPING(type))(a) << (count)))

// Neither of these two may be given a divisor of 0, nor one of -1 with the lowest value.
#define PYXC_FLOOR_DIVIDE(type, a, b) \
  PYXC_WITH_OPERANDS(type, a, b, pyxc_a / pyxc_b - PYXC_ROUNDED_UP(pyxc_a % pyxc_b, pyxc_b))
#define PYXC_MODULO(type, a, b) \
  PYXC_WITH_OPERANDS(type, a, b, pyxc_a % pyxc_b + (PYXC_ROUNDED_UP(pyxc_a % pyxc_b, pyxc_b) ? pyxc_b : 0))
#define PYXC_ROUNDED_UP(remainder, divisor) ((divisor) > 0 ? (remainder) < 0 : (remainder) > 0 && (divisor) < 0)

#define PYXC_POWER(type, a, b)                                                                    \
  PYXC_WITH_OPERANDS(type, a, b, __extension__({                                                  \
                       PYXC_WRAPPING(type) pyxc_power = pyxc_b < 0 ? 0 : 1, pyxc_square = pyxc_a; \
                       for (type pyxc_rest = pyxc_b; pyxc_rest > 0; pyxc_rest >>= 1) {            \
                         if (pyxc_rest & 1) pyxc_power *= pyxc_square;                            \
                         pyxc_square *= pyxc_square;                                              \
                       }                                                                          \
                       pyxc_power;                                                                \
                     }))

// ---- Floats

// The function `name` of libm for this type.
#define PYXC_LIBM(type, name, ...)                                           \
  (sizeof(type) == sizeof(float)    ? (type)__builtin_##name##f(__VA_ARGS__) \
   : sizeof(type) == sizeof(double) ? (type)__builtin_##name(__VA_ARGS__)    \
                                    : (type)__builtin_##name##l(__VA_ARGS__))

#define PYXC_FLOAT_POWER(type, a, b) PYXC_WITH_OPERANDS(type, a, b, PYXC_LIBM(type, pow, pyxc_a, pyxc_b))
#define PYXC_FLOAT_REMAINDER(type, a, b) PYXC_WITH_OPERANDS(type, a, b, PYXC_LIBM(type, fmod, pyxc_a, pyxc_b))
#define PYXC_FLOAT_FLOOR_OF_QUOTIENT(type, a, b) PYXC_WITH_OPERANDS(type, a, b, PYXC_LIBM(type, floor, pyxc_a / pyxc_b))

// As Python's. Those for `double` serve `float` too, whose remainder they compute exactly.
// GCC then also builds forms that take vectors, so that the rest of a loop that calls one can still be vectorised.
#if defined(__x86_64__) && !defined(__clang__)
#define PYXC_ALSO_ON_VECTORS __attribute__((simd("notinbranch")))
#else
#define PYXC_ALSO_ON_VECTORS
#endif
PYXC_API PYXC_ALSO_ON_VECTORS __attribute__((const)) double pyxc_double_modulo(double a, double b);
PYXC_API PYXC_ALSO_ON_VECTORS __attribute__((const)) double pyxc_double_floor_divide(double a, double b);
PYXC_API __attribute__((const)) long double pyxc_long_double_modulo(long double a, long double b);
PYXC_API __attribute__((const)) long double pyxc_long_double_floor_divide(long double a, long double b);

#define PYXC_BY_WIDTH(type, name, a, b)                                                        \
  PYXC_WITH_OPERANDS(type, a, b,                                                               \
                     sizeof(type) <= sizeof(double) ? (type)pyxc_double_##name(pyxc_a, pyxc_b) \
                                                    : (type)pyxc_long_double_##name(pyxc_a, pyxc_b))
#define PYXC_FLOAT_MODULO(type, a, b) PYXC_BY_WIDTH(type, modulo, a, b)
#define PYXC_FLOAT_FLOOR_DIVIDE(type, a, b) PYXC_BY_WIDTH(type, floor_divide, a, b)

// ---- Complex numbers, which both compilers have in C++ too

#define PYXC_COMPLEX(type, real, imaginary) \
  __extension__({                           \
    type pyxc_complex = 0;                  \
    __real__ pyxc_complex = (real);         \
    __imag__ pyxc_complex = (imaginary);    \
    pyxc_complex;                           \
  })

#define PYXC_COMPLEX_POWER(type, a, b)                                                             \
  PYXC_WITH_OPERANDS(type, a, b,                                                                   \
                     sizeof(type) <= 2 * sizeof(double) ? (type)pyxc_complex_power(pyxc_a, pyxc_b) \
                                                        : (type)__builtin_cpowl(pyxc_a, pyxc_b))
__extension__ PYXC_API
    __attribute__((const)) double _Complex pyxc_complex_power(double _Complex base, double _Complex exponent);

// ---- Operations that can fail. Each sets `result`, or raises and is true. None needs the GIL.

enum {
  PYXC_FAULT_OVERFLOW,
  PYXC_FAULT_DIVISION_OVERFLOW,
  PYXC_FAULT_INTEGER_DIVISION,
  PYXC_FAULT_FLOAT_DIVISION,
  PYXC_FAULT_FLOAT_MODULO,
};
PYXC_API PYXC_COLD void pyxc_raise_arithmetic(int fault);
PYXC_API PYXC_COLD void pyxc_raise_buffer_index(int axis);

#define PYXC_RAISES(condition, fault) (PYXC_UNLIKELY(condition) && (pyxc_raise_arithmetic(PYXC_FAULT_##fault), 1))
#define PYXC_SETS(result, value) ((result) = (value), 0)
#define PYXC_IS_MINUS_ONE(type, value) (PYXC_IS_SIGNED(type) && PYXC_UNLIKELY((value) == (type)(-1)))

#define PYXC_ADD_FAILS(type, result, a, b) PYXC_RAISES(__builtin_add_overflow(a, b, &(result)), OVERFLOW)
#define PYXC_SUBTRACT_FAILS(type, result, a, b) PYXC_RAISES(__builtin_sub_overflow(a, b, &(result)), OVERFLOW)
#define PYXC_MULTIPLY_FAILS(type, result, a, b) PYXC_RAISES(__builtin_mul_overflow(a, b, &(result)), OVERFLOW)
#define PYXC_SHIFT_LEFT_FAILS(type, result, a, count)                             \
  PYXC_RAISES((unsigned long long)(count) >= (unsigned)PYXC_BITS(type) ||         \
                  ((result) = PYXC_SHIFT_LEFT(type, a, count)) >> (count) != (a), \
              OVERFLOW)

#define PYXC_FLOOR_DIVIDE_FAILS(type, result, a, b)                                                      \
  (PYXC_RAISES((b) == 0, INTEGER_DIVISION) ||                                                            \
   (PYXC_IS_MINUS_ONE(type, b) ? PYXC_RAISES(__builtin_sub_overflow(0, a, &(result)), DIVISION_OVERFLOW) \
                               : PYXC_SETS(result, PYXC_FLOOR_DIVIDE(type, a, b))))
#define PYXC_MODULO_FAILS(type, result, a, b) \
  (PYXC_RAISES((b) == 0, INTEGER_DIVISION) || \
   PYXC_SETS(result, PYXC_IS_MINUS_ONE(type, b) ? (type)0 : PYXC_MODULO(type, a, b)))

#define PYXC_TRUE_DIVIDE_FAILS(type, result, a, b) \
  (PYXC_RAISES((b) == (type)0, FLOAT_DIVISION) || PYXC_SETS(result, (a) / (b)))
#define PYXC_FLOAT_FLOOR_DIVIDE_FAILS(type, result, a, b) \
  (PYXC_RAISES((b) == 0, FLOAT_DIVISION) || PYXC_SETS(result, PYXC_FLOAT_FLOOR_DIVIDE(type, a, b)))
#define PYXC_FLOAT_MODULO_FAILS(type, result, a, b) \
  (PYXC_RAISES((b) == 0, FLOAT_MODULO) || PYXC_SETS(result, PYXC_FLOAT_MODULO(type, a, b)))

// ---- Indices. One unsigned comparison passes each that is in range as it is.

PYXC_INLINE Py_ssize_t pyxc_wrap_index(Py_ssize_t index, Py_ssize_t extent) {
  return index < 0 ? index + extent : index;
}

#define PYXC_IS_OUTSIDE(index, extent) PYXC_UNLIKELY((size_t)(index) >= (size_t)(extent))
#define PYXC_INDEX_FAILS(result, index, extent, axis) \
  (PYXC_IS_OUTSIDE((result) = (index), extent) && (pyxc_raise_buffer_index(axis), 1))
#define PYXC_WRAPPED_INDEX_FAILS(result, index, extent, axis) \
  (PYXC_IS_OUTSIDE((result) = (index), extent) &&             \
   PYXC_INDEX_FAILS(result, (Py_ssize_t)((size_t)(result) + (size_t)(extent)), extent, axis))

PYXC_END_C

#endif
