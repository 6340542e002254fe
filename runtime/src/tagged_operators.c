// Operators and numeric builtins of tagged objects. What is not a number, or would overflow or raise, is boxed and
// given to the operation of the same name on ordinary objects.
#include "pyxc/arithmetic.h"
#include "pyxc/builtins.h"
#include "tagged_operands.h"
#include "wide_integers.h"

// A bool counts as an int, except to the operators that keep it a bool.
PYXC_INLINE operand arithmetic_operand(operation kind, PyObject* value) {
  const operand known = tagged_operand(value);
  const int is_logical = kind == OPERATION_bit_and || kind == OPERATION_bit_or || kind == OPERATION_bit_xor;
  return known.kind == OPERAND_OTHER && !is_logical && PyBool_Check(value) ? long_operand(value == Py_True) : known;
}

PYXC_INLINE int divide_reals(operation kind, double left, double right, double* result) {
  if ((kind != OPERATION_floor_divide && kind != OPERATION_remainder) || !isfinite(left) || !isnormal(right)) return 0;
  *result = kind == OPERATION_remainder ? pyxc_double_modulo(left, right) : pyxc_double_floor_divide(left, right);
  return 1;
}

// Returns 0 where the general path has to decide.
PYXC_INLINE int apply_to_numbers(operation kind, PyObject* first, PyObject* second, PyObject** result) {
  const operand left = arithmetic_operand(kind, first);
  if (left.kind == OPERAND_OTHER) return 0;
  const operand right = arithmetic_operand(kind, second);
  if (left.kind == OPERAND_INTEGER && right.kind == OPERAND_INTEGER && kind != OPERATION_divide) {
    long long integer;
    if (!apply_to_integers(kind, left.integer, right.integer, &integer)) return 0;
    *result = pyxc_tagged_from_long(integer);
    return 1;
  }
  double real;
  if (right.kind == OPERAND_OTHER) return 0;
  if (!apply_to_reals(kind, left, right, &real) && !divide_reals(kind, as_double(left), as_double(right), &real))
    return 0;
  *result = pyxc_tagged_from_real(real);
  return 1;
}

PYXC_INLINE int apply_to_large(operation kind, PyObject* left, PyObject* right, PyObject** result) {
  return kind != OPERATION_divide && (pyxc_is_immediate(left) || PyLong_CheckExact(left)) &&
         pyxc_apply_to_wide(kind, left, right, result);
}

PYXC_INLINE int read_real(PyObject* value, double* real) {
  if (pyxc_is_immediate(value) ? pyxc_is_immediate_int(value) : !PyFloat_CheckExact(value)) return 0;
  *real = pyxc_is_immediate(value) ? pyxc_immediate_real(value) : PyFloat_AS_DOUBLE(value);
  return 1;
}

// The same for two floats or two ints whose result is immediate. This calls nothing, so needs no stack frame.
PYXC_INLINE int apply_quickly(operation kind, PyObject* left, PyObject* right, PyObject** result) {
  double a, b, real;
  if (kind <= OPERATION_divide && read_real(left, &a) && read_real(right, &b)) {
    return apply_to_reals(kind, double_operand(a), double_operand(b), &real) && pyxc_make_immediate_real(real, result);
  }
  long long i, j, integer;
  if (!read_tagged_int(left, &i) || !read_tagged_int(right, &j) || !apply_to_integers(kind, i, j, &integer)) return 0;
  *result = PYXC_TAGGED(integer);
  return pyxc_immediate_int(*result) == integer;
}

// A string that nothing else refers to is extended in place.
static PYXC_NOINLINE PyObject* append_string(PyObject* left, PyObject* right, int mode) {
  PyObject* result = pyxc_add_to_owned(left, right);
  release_if(mode & PYXC_OWNS_SECOND, right);
  return result;
}

#define DEFINE_OPERATOR(name, api)                                                                       \
  static PYXC_NOINLINE PyObject* name##_slowly(PyObject* left, PyObject* right, int mode) {              \
    PyObject* result;                                                                                    \
    if (apply_to_numbers(OPERATION_##name, left, right, &result) ||                                      \
        apply_to_large(OPERATION_##name, left, right, &result))                                          \
      return pyxc_finish_tagged(left, right, mode, result);                                              \
    if (OPERATION_##name == OPERATION_add && (mode & PYXC_OWNS_FIRST) && (mode & PYXC_IN_PLACE) &&       \
        pyxc_tagged_both_strings(left, right)) {                                                         \
      return append_string(left, right, mode);                                                           \
    }                                                                                                    \
    return pyxc_apply_to_tagged(left, right, mode,                                                       \
                                mode & PYXC_IN_PLACE ? pyxc_object_inplace_##name : pyxc_object_##name); \
  }                                                                                                      \
  PyObject* pyxc_tagged_##name(PyObject* left, PyObject* right, int mode) {                              \
    PyObject* result;                                                                                    \
    if (!apply_quickly(OPERATION_##name, left, right, &result)) return name##_slowly(left, right, mode); \
    return finish_quickly(left, right, mode, result);                                                    \
  }
PYXC_REAL_OPERATORS(DEFINE_OPERATOR)
PYXC_INTEGER_OPERATORS(DEFINE_OPERATOR)

static int raise_integer(long long base, long long exponent, long long* result) {
  if (exponent < 0 || exponent > 63) return 0;
  for (*result = 1; exponent > 0; --exponent) {
    if (__builtin_mul_overflow(*result, base, result)) return 0;
  }
  return 1;
}

// CPython calls `pow` for the same operands, and takes the sign of a negative base out of it first.
static int raise_real(double base, operand exponent, double* result) {
  if (!isnormal(base) || !fits_double(exponent) || !isnormal(as_double(exponent))) return 0;
  if (base < 0 && exponent.kind != OPERAND_INTEGER) return 0;
  *result = pow(fabs(base), as_double(exponent));
  if (base < 0 && (exponent.integer & 1)) *result = -*result;
  return isnormal(*result);
}

static PyObject* object_power(PyObject* left, PyObject* right) { return pyxc_object_power(left, right); }
static PyObject* object_inplace_power(PyObject* left, PyObject* right) {
  return pyxc_object_inplace_power(left, right);
}

PyObject* pyxc_tagged_power(PyObject* left, PyObject* right, int mode) {
  const operand base = tagged_operand(left);
  const operand exponent = tagged_operand(right);
  long long integer;
  double real;
  if (base.kind == OPERAND_INTEGER && exponent.kind == OPERAND_INTEGER) {
    if (raise_integer(base.integer, exponent.integer, &integer)) {
      return pyxc_finish_tagged(left, right, mode, pyxc_tagged_from_long(integer));
    }
  } else if (fits_double(base) && raise_real(as_double(base), exponent, &real)) {
    return pyxc_finish_tagged(left, right, mode, pyxc_tagged_from_real(real));
  }
  return pyxc_apply_to_tagged(left, right, mode, mode & PYXC_IN_PLACE ? object_inplace_power : object_power);
}

static PYXC_NOINLINE int test_boxes(PyObject* left, PyObject* right, int mode, objobjproc general) {
  const int truth = box_operands(&left, &right, &mode) ? general(left, right) : -1;
  release_operands(left, right, mode);
  return truth;
}

#define DEFINE_COMPARISON(name, code)                                                           \
  int pyxc_tagged_is_##name(PyObject* left, PyObject* right, int mode) {                        \
    const int truth = compare_numbers(code, tagged_operand(left), tagged_operand(right));       \
    if (truth == UNDECIDED) return test_boxes(left, right, mode, pyxc_object_is_##name);        \
    release_operands(left, right, mode);                                                        \
    return truth;                                                                               \
  }                                                                                             \
  PyObject* pyxc_tagged_##name(PyObject* left, PyObject* right, int mode) {                     \
    const int truth = compare_numbers(code, tagged_operand(left), tagged_operand(right));       \
    if (truth == UNDECIDED) return pyxc_apply_to_tagged(left, right, mode, pyxc_object_##name); \
    release_operands(left, right, mode);                                                        \
    return pyxc_bint_to_object(truth);                                                          \
  }
PYXC_COMPARISONS(DEFINE_COMPARISON)

// As in CPython, the first of two equal operands is the result.
#define DEFINE_CHOICE(name, comparison)                                       \
  PyObject* pyxc_tagged_##name(PyObject* first, PyObject* second, int mode) { \
    const int replace = pyxc_tagged_is_##comparison##_ints(second, first, 0); \
    PyObject* chosen = replace < 0 ? NULL : replace ? second : first;         \
    pyxc_tagged_retain(chosen);                                               \
    release_operands(first, second, mode);                                    \
    return chosen;                                                            \
  }
DEFINE_CHOICE(min, less)
DEFINE_CHOICE(max, greater)

int pyxc_tagged_truth(PyObject* operand, int mode) {
  if (pyxc_is_immediate_int(operand)) return operand != PYXC_TAGGED(0);
  if (pyxc_is_immediate(operand)) return pyxc_immediate_real(operand) != 0;
  const int truth = pyxc_object_truth(operand);
  release_if(mode & PYXC_OWNS_FIRST, operand);
  return truth;
}

static PYXC_NOINLINE PyObject* apply_to_box(PyObject* value, int mode, unaryfunc general) {
  PyObject* result = box_operand(&value, &mode, PYXC_OWNS_FIRST) ? general(value) : NULL;
  release_if(mode & PYXC_OWNS_FIRST, value);
  return result;
}

// No operand of these is so large that negating it overflows.
#define DEFINE_UNARY(name, general, of_integer, takes_real, of_real)                      \
  PyObject* pyxc_tagged_##name(PyObject* value, int mode) {                               \
    const operand known = tagged_operand(value);                                          \
    if (known.kind == OPERAND_OTHER || (known.kind == OPERAND_REAL && !(takes_real))) {   \
      return apply_to_box(value, mode, general);                                          \
    }                                                                                     \
    release_if(mode& PYXC_OWNS_FIRST, value);                                             \
    return known.kind == OPERAND_INTEGER ? pyxc_tagged_from_long(of_integer) : (of_real); \
  }
DEFINE_UNARY(negative, PyNumber_Negative, -known.integer, 1, pyxc_tagged_from_real(-known.real))
DEFINE_UNARY(invert, PyNumber_Invert, ~known.integer, 0, NULL)
DEFINE_UNARY(absolute, PyNumber_Absolute, llabs(known.integer), 1, pyxc_tagged_from_real(fabs(known.real)))
DEFINE_UNARY(int, pyxc_builtin_int, known.integer, fabs(known.real) < 0x1p61, PYXC_TAGGED((long long)known.real))

double pyxc_tagged_float(PyObject* value, int mode) {
  if (pyxc_is_immediate(value)) return as_double(tagged_operand(value));
  const double real = pyxc_builtin_float(value);
  release_if(mode & PYXC_OWNS_FIRST, value);
  return real;
}

PyObject* pyxc_tagged_sum_add(PyObject* total, PyObject* item, double* error, int mode) {
  if (!SUM_COMPENSATES) return pyxc_tagged_add_ints(total, item, mode);
  const operand before = tagged_operand(total);
  const operand term = arithmetic_operand(OPERATION_add, item);
  if (before.kind == OPERAND_INTEGER && term.kind != OPERAND_OTHER) return pyxc_tagged_add_ints(total, item, mode);
  PyObject* result = NULL;
  if (before.kind == OPERAND_REAL && term.kind != OPERAND_OTHER) {
    result = pyxc_tagged_from_real(add_compensated(before.real, term, error));
  } else if (box_operands(&total, &item, &mode)) {
    result = pyxc_sum_add(total, item, error);
  }
  return pyxc_finish_tagged(total, item, mode, result);
}
