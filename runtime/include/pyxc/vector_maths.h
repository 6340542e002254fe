// The mathematical functions under names that let GCC call glibc's vector forms of them (libmvec, within 4 ULP), which
// `-lm` links. Only those that the glibc of the build has are used. Anywhere else these are the plain functions.
#ifndef PYXC_VECTOR_MATHS_H
#define PYXC_VECTOR_MATHS_H

#include "pyxc/base.h"

PYXC_BEGIN_C

#define PYXC_SCALAR_FORM(type, name, parameters, arguments) \
  PYXC_INLINE type pyxc_vector_##name parameters { return __builtin_##name arguments; }
#define PYXC_SIMD_FORM(type, name, parameters, arguments) \
  __attribute__((simd("notinbranch"), const, nothrow)) type pyxc_vector_##name parameters __asm__(#name);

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

#define PYXC_UNARY_FORMS(form, name) form(double, name, (double x), (x)) form(float, name##f, (float x), (x))
#define PYXC_BINARY_FORMS(form, name) \
  form(double, name, (double x, double y), (x, y)) form(float, name##f, (float x, float y), (x, y))

// clang-format off
PYXC_UNARY_FORMS(PYXC_FORM_SINCE_2_22, cos)
PYXC_UNARY_FORMS(PYXC_FORM_SINCE_2_22, exp)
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

PYXC_END_C

#endif
