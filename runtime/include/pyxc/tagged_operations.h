// The forms of the runtime's operations that take and give tagged objects; passes/tagged_forms.cpp lists them. One
// whose name ends in `_ints` or `_reals` is for loops: it works in line on immediates of that kind, and else calls its
// namesake.
#ifndef PYXC_TAGGED_OPERATIONS_H
#define PYXC_TAGGED_OPERATIONS_H

#include "pyxc/conversions.h"
#include "pyxc/operators.h"
#include "pyxc/tagged.h"

PYXC_BEGIN_C

// The bits of `mode`. An operation takes over the arguments that it names, also when it fails. So a path that finds
// them immediate has nothing to release.
enum {
  PYXC_OWNS_FIRST = 1,
  PYXC_OWNS_SECOND = 2,
  PYXC_OWNS_THIRD = 4,
  PYXC_IN_PLACE = 8,
  PYXC_UNBOXES = 16,  // an item is wanted only for its value, so it may be given as an immediate
};

#define pyxc_are_immediate_ints(left, right) (((intptr_t)(left) & (intptr_t)(right)&1) != 0)
#define pyxc_are_immediate_reals(left, right) (((((uintptr_t)(left)-2) | ((uintptr_t)(right)-2)) & 3) == 0)

// `succeeds` is a test of `a` and `b`, the bits of two immediate ints, that sets `r` to those of the result.
#define PYXC_TAGGED_INTEGER_OPERATOR(name, succeeds)                                           \
  PYXC_API PyObject* pyxc_tagged_##name(PyObject* left, PyObject* right, int mode);            \
  PYXC_INLINE PyObject* pyxc_tagged_##name##_ints(PyObject* left, PyObject* right, int mode) { \
    const intptr_t a = (intptr_t)left, b = (intptr_t)right;                                    \
    intptr_t r;                                                                                \
    if (PYXC_LIKELY(a & b & 1) && PYXC_LIKELY(succeeds)) return (PyObject*)(r | 1);            \
    return pyxc_tagged_##name(left, right, mode);                                              \
  }
PYXC_TAGGED_INTEGER_OPERATOR(add, !__builtin_add_overflow(a, b - 1, &r))
PYXC_TAGGED_INTEGER_OPERATOR(subtract, !__builtin_sub_overflow(a, b - 1, &r))
PYXC_TAGGED_INTEGER_OPERATOR(multiply, !__builtin_mul_overflow(a - 1, b >> 1, &r))
PYXC_TAGGED_INTEGER_OPERATOR(floor_divide, a > 0 && b > 1 && (r = (intptr_t)((uintptr_t)a / (uintptr_t)(b - 1)) * 2, 1))
PYXC_TAGGED_INTEGER_OPERATOR(remainder, a > 0 && b > 1 && (r = (intptr_t)((uintptr_t)a % (uintptr_t)(b - 1)), 1))
PYXC_TAGGED_INTEGER_OPERATOR(shift_left, (uintptr_t)b < 128 &&
                                             (r = (intptr_t)((uintptr_t)(a - 1) << (b >> 1))) >> (b >> 1) == a - 1)
PYXC_TAGGED_INTEGER_OPERATOR(shift_right, (uintptr_t)b < 128 && (r = a >> (b >> 1), 1))
PYXC_TAGGED_INTEGER_OPERATOR(bit_and, (r = a & b, 1))
PYXC_TAGGED_INTEGER_OPERATOR(bit_or, (r = a | b, 1))
PYXC_TAGGED_INTEGER_OPERATOR(bit_xor, (r = a ^ b, 1))
PYXC_API PyObject* pyxc_tagged_divide(PyObject* left, PyObject* right, int mode);

#define PYXC_TAGGED_REAL_OPERATOR(name, sign, allowed)                                                               \
  PYXC_INLINE PyObject* pyxc_tagged_##name##_reals(PyObject* left, PyObject* right, int mode) {                      \
    PyObject* result;                                                                                                \
    if (PYXC_LIKELY(pyxc_are_immediate_reals(left, right)) && PYXC_LIKELY(allowed) &&                                \
        PYXC_LIKELY(pyxc_make_immediate_real(pyxc_immediate_real(left) sign pyxc_immediate_real(right), &result))) { \
      return result;                                                                                                 \
    }                                                                                                                \
    return pyxc_tagged_##name(left, right, mode);                                                                    \
  }
PYXC_TAGGED_REAL_OPERATOR(add, +, 1)
PYXC_TAGGED_REAL_OPERATOR(subtract, -, 1)
PYXC_TAGGED_REAL_OPERATOR(multiply, *, 1)
PYXC_TAGGED_REAL_OPERATOR(divide, /, pyxc_immediate_real(right) != 0)

#define PYXC_TAGGED_COMPARISON(name, code)                                                                      \
  PYXC_API PyObject* pyxc_tagged_##name(PyObject* left, PyObject* right, int mode);                             \
  PYXC_API int pyxc_tagged_is_##name(PyObject* left, PyObject* right, int mode);                                \
  PYXC_INLINE int pyxc_tagged_is_##name##_ints(PyObject* left, PyObject* right, int mode) {                     \
    if (PYXC_UNLIKELY(!pyxc_are_immediate_ints(left, right))) return pyxc_tagged_is_##name(left, right, mode);  \
    return PYXC_COMPARE(code, (intptr_t)left, (intptr_t)right);                                                 \
  }                                                                                                             \
  PYXC_INLINE int pyxc_tagged_is_##name##_reals(PyObject* left, PyObject* right, int mode) {                    \
    if (PYXC_UNLIKELY(!pyxc_are_immediate_reals(left, right))) return pyxc_tagged_is_##name(left, right, mode); \
    return PYXC_COMPARE(code, pyxc_immediate_real(left), pyxc_immediate_real(right));                           \
  }
PYXC_COMPARISONS(PYXC_TAGGED_COMPARISON)

PYXC_API int pyxc_tagged_truth(PyObject* operand, int mode);
PYXC_INLINE int pyxc_tagged_truth_ints(PyObject* operand, int mode) {
  return PYXC_LIKELY(pyxc_is_immediate_int(operand)) ? operand != PYXC_TAGGED(0) : pyxc_tagged_truth(operand, mode);
}

PYXC_API PyObject* pyxc_tagged_power(PyObject* left, PyObject* right, int mode);
PYXC_API PyObject* pyxc_tagged_negative(PyObject* operand, int mode);
PYXC_API PyObject* pyxc_tagged_invert(PyObject* operand, int mode);
PYXC_API PyObject* pyxc_tagged_absolute(PyObject* operand, int mode);
PYXC_API PyObject* pyxc_tagged_int(PyObject* operand, int mode);
PYXC_API double pyxc_tagged_float(PyObject* operand, int mode);
PYXC_API PyObject* pyxc_tagged_min(PyObject* first, PyObject* second, int mode);
PYXC_API PyObject* pyxc_tagged_max(PyObject* first, PyObject* second, int mode);
PYXC_API PyObject* pyxc_tagged_sum_add(PyObject* total, PyObject* item, double* error, int mode);

#define pyxc_tagged_is_plain_number(value) (pyxc_is_immediate(value) || pyxc_is_plain_number(value))
#define pyxc_tagged_both_strings(left, right) \
  (!pyxc_is_immediate((intptr_t)(left) | (intptr_t)(right)) && pyxc_both_strings(left, right))
#define pyxc_tagged_from_c(type, value)                                                                \
  (sizeof(type) < sizeof(long long) + PYXC_IS_SIGNED(type) ? pyxc_tagged_from_long((long long)(value)) \
                                                           : pyxc_int_to_object(type, value))

// `callee(argument)`, where the callee is probably that function of the module `math`.
#define PYXC_MATH_FUNCTIONS(X) X(sqrt) X(sin) X(cos) X(exp) X(log) X(fabs) X(floor) X(ceil)
#define PYXC_NUMBER_MATH_FUNCTION(name) PYXC_MATH_##name,
enum { PYXC_MATH_FUNCTIONS(PYXC_NUMBER_MATH_FUNCTION) PYXC_MATH_COUNT };
PYXC_API PyObject* pyxc_call_math(PyObject* callee, PyObject* argument, int function);
PYXC_API PyObject* pyxc_tagged_call_math(PyObject* callee, PyObject* argument, int function, int mode);
#define pyxc_call_rounding pyxc_call_math

// A container is never tagged.
PYXC_API PyObject* pyxc_tagged_get_item(PyObject* container, PyObject* key, int mode);
PYXC_API int pyxc_tagged_set_item(PyObject* container, PyObject* key, PyObject* value, int mode);

PYXC_END_C

#endif
