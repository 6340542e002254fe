// The mathematical functions under names that let GCC call glibc's vector forms of them (libmvec, within 4 ULP), which
// `-lm` links. Only those that the glibc of the build has are used. Anywhere else these are the plain functions.
// Each has a second name, ending in `_fma`, for code that is built for a CPU with fused multiplication and addition.
#ifndef PYXC_VECTOR_MATHS_H
#define PYXC_VECTOR_MATHS_H

#include "pyxc/base.h"

PYXC_BEGIN_C

#define PYXC_SCALAR_FORM(type, name, suffix, parameters, arguments) \
  PYXC_INLINE type pyxc_vector_##name##suffix parameters { return __builtin_##name arguments; }
#define PYXC_SIMD_FORM(type, name, suffix, parameters, arguments) \
  __attribute__((simd("notinbranch"), const, nothrow)) type pyxc_vector_##name##suffix parameters __asm__(#name);

#define PYXC_FORM_SINCE_2_22 PYXC_SCALAR_FORM
#define PYXC_FORM_SINCE_2_35 PYXC_SCALAR_FORM
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#if __GLIBC_PREREQ(2, 22)
#undef PYXC_FORM_SINCE_2_22
#define PYXC_FORM_SINCE_2_22 PYXC_SIMD_FORM
#endif
#if __GLIBC_PREREQ(2, 35)
#undef PYXC_FORM_SINCE_2_35
#define PYXC_FORM_SINCE_2_35 PYXC_SIMD_FORM
#endif
#endif

// clang-format off
#define PYXC_BOTH_NAMES(form, type, name, parameters, arguments) \
  form(type, name, , parameters, arguments) form(type, name, _fma, parameters, arguments)
#define PYXC_UNARY_FORMS(form, name) \
  PYXC_BOTH_NAMES(form, double, name, (double x), (x)) PYXC_BOTH_NAMES(form, float, name##f, (float x), (x))
#define PYXC_BINARY_FORMS(form, name) \
  PYXC_BOTH_NAMES(form, double, name, (double x, double y), (x, y)) \
  PYXC_BOTH_NAMES(form, float, name##f, (float x, float y), (x, y))

PYXC_FORM_SINCE_2_22(double, exp, , (double x), (x))
PYXC_FORM_SINCE_2_22(float, expf, , (float x), (x))
PYXC_UNARY_FORMS(PYXC_FORM_SINCE_2_22, cos)
PYXC_UNARY_FORMS(PYXC_FORM_SINCE_2_22, log)
PYXC_UNARY_FORMS(PYXC_FORM_SINCE_2_22, sin)
PYXC_BINARY_FORMS(PYXC_FORM_SINCE_2_22, pow)
PYXC_UNARY_FORMS(PYXC_FORM_SINCE_2_35, acos)
PYXC_UNARY_FORMS(PYXC_FORM_SINCE_2_35, acosh)
PYXC_UNARY_FORMS(PYXC_FORM_SINCE_2_35, asin)
PYXC_UNARY_FORMS(PYXC_FORM_SINCE_2_35, asinh)
PYXC_UNARY_FORMS(PYXC_FORM_SINCE_2_35, atan)
PYXC_UNARY_FORMS(PYXC_FORM_SINCE_2_35, atanh)
PYXC_UNARY_FORMS(PYXC_FORM_SINCE_2_35, cbrt)
PYXC_UNARY_FORMS(PYXC_FORM_SINCE_2_35, cosh)
PYXC_UNARY_FORMS(PYXC_FORM_SINCE_2_35, erf)
PYXC_UNARY_FORMS(PYXC_FORM_SINCE_2_35, erfc)
PYXC_UNARY_FORMS(PYXC_FORM_SINCE_2_35, exp2)
PYXC_UNARY_FORMS(PYXC_FORM_SINCE_2_35, expm1)
PYXC_UNARY_FORMS(PYXC_FORM_SINCE_2_35, log10)
PYXC_UNARY_FORMS(PYXC_FORM_SINCE_2_35, log1p)
PYXC_UNARY_FORMS(PYXC_FORM_SINCE_2_35, log2)
PYXC_UNARY_FORMS(PYXC_FORM_SINCE_2_35, sinh)
PYXC_UNARY_FORMS(PYXC_FORM_SINCE_2_35, tan)
PYXC_UNARY_FORMS(PYXC_FORM_SINCE_2_35, tanh)
PYXC_BINARY_FORMS(PYXC_FORM_SINCE_2_35, atan2)
PYXC_BINARY_FORMS(PYXC_FORM_SINCE_2_35, hypot)
PYXC_UNARY_FORMS(PYXC_SCALAR_FORM, sqrt)
// clang-format on

// The exponential is short enough that libmvec's call takes longer than it does, and libmvec is scalar for a result
// that underflows, which is common. These are within 1 ULP. With x = n log 2 + r, a polynomial gives exp(r): it
// interpolates at Chebyshev nodes. Adding `shift` rounds to an integer, and leaves n plus twice the exponent's bias in
// the low bits. 2^n is applied in two halves, so that each is a normal number.
PYXC_INLINE double pyxc_vector_exp_fma(double x) {
  const double shift = 6755399441055744.0 + 2046;
  x = x < -746.0 ? -746.0 : x;
  x = x > 710.0 ? 710.0 : x;
  const double shifted = __builtin_fma(x, 1.4426950408889634, shift);
  const double n = shifted - shift;
  const double r = __builtin_fma(n, -2.3190468138462996e-17, __builtin_fma(n, -0.6931471805599453, x));
  double sum = __builtin_fma(2.5100411082014903e-08, r, 2.7620121717381933e-07);
  sum = __builtin_fma(sum, r, 2.7557268406190795e-06);
  sum = __builtin_fma(sum, r, 2.4801521225986432e-05);
  sum = __builtin_fma(sum, r, 0.00019841269863088255);
  sum = __builtin_fma(sum, r, 0.0013888888917258759);
  sum = __builtin_fma(sum, r, 0.008333333333330055);
  sum = __builtin_fma(sum, r, 0.04166666666662404);
  sum = __builtin_fma(sum, r, 0.16666666666666669);
  sum = __builtin_fma(sum, r, 0.5000000000000001);
  sum = __builtin_fma(sum, r, 1.0);
  sum = __builtin_fma(sum, r, 1.0);
  uint64_t bits;
  double first, second;
  __builtin_memcpy(&bits, &shifted, sizeof bits);
  const uint64_t first_bits = (bits >> 1) << 52, second_bits = (bits - (bits >> 1)) << 52;
  __builtin_memcpy(&first, &first_bits, sizeof first);
  __builtin_memcpy(&second, &second_bits, sizeof second);
  return sum * first * second;
}

PYXC_INLINE float pyxc_vector_expf_fma(float x) {
  const float shift = 12582912.0F + 254;
  x = x < -104.0F ? -104.0F : x;
  x = x > 89.0F ? 89.0F : x;
  const float shifted = __builtin_fmaf(x, 1.44269504F, shift);
  const float n = shifted - shift;
  const float r = __builtin_fmaf(n, 1.9046543e-09F, __builtin_fmaf(n, -0.693147182F, x));
  float sum = __builtin_fmaf(0.00139262038F, r, 0.00836319476F);
  sum = __builtin_fmaf(sum, r, 0.0416665561F);
  sum = __builtin_fmaf(sum, r, 0.166665763F);
  sum = __builtin_fmaf(sum, r, 0.5F);
  sum = __builtin_fmaf(sum, r, 1.0F);
  sum = __builtin_fmaf(sum, r, 1.0F);
  uint32_t bits;
  float first, second;
  __builtin_memcpy(&bits, &shifted, sizeof bits);
  const uint32_t first_bits = (bits >> 1) << 23, second_bits = (bits - (bits >> 1)) << 23;
  __builtin_memcpy(&first, &first_bits, sizeof first);
  __builtin_memcpy(&second, &second_bits, sizeof second);
  return sum * first * second;
}

PYXC_END_C

#endif
