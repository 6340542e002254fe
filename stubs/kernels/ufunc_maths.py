"""The ufuncs that libm computes, each as its function of numbers."""

import math
from typing import Any

import numpy as np
from intrinsics import Array, Complex, Floating, Integer, Number, Real, cast, elementwise, implements, requires, ufunc
from kernels.elementwise import mapped
from kernels.promotion import dtype_of, inexact, inexact_alike, is_inexact, like
from kernels.ufunc_arithmetic import by_precision

import runtime


def by_type(single: Any, double: Any, of_complex: Any, x: Number) -> Any:
    if isinstance(x, Complex):
        return like(of_complex(cast(x, np.complex128)), x)
    return by_precision(single, double, inexact(x))


@ufunc("numpy.sqrt")
def sqrt(x: Number) -> Any:
    return by_type(runtime.libm_sqrtf, runtime.libm_sqrt, runtime.libm_csqrt, x)


@ufunc("numpy.exp")
def exp(x: Number) -> Any:
    return by_type(runtime.libm_expf, runtime.libm_exp, runtime.libm_cexp, x)


@ufunc("numpy.log")
def log(x: Number) -> Any:
    return by_type(runtime.libm_logf, runtime.libm_log, runtime.libm_clog, x)


@ufunc("numpy.exp2")
def exp2(x: Number) -> Any:
    return by_type(runtime.libm_exp2f, runtime.libm_exp2, lambda z: exp(scaled(z, math.log(2.0))), x)


@ufunc("numpy.log2")
def log2(x: Number) -> Any:
    return by_type(runtime.libm_log2f, runtime.libm_log2, lambda z: scaled(log(z), 1.0 / math.log(2.0)), x)


@ufunc("numpy.log10")
def log10(x: Number) -> Any:
    return by_type(runtime.libm_log10f, runtime.libm_log10, lambda z: scaled(log(z), 1.0 / math.log(10.0)), x)


@ufunc("numpy.log1p")
def log1p(x: Number) -> Any:
    return by_type(runtime.libm_log1pf, runtime.libm_log1p, lambda z: log(complex(z.real + 1.0, z.imag)), x)


@ufunc("numpy.expm1")
def expm1(x: Number) -> Any:
    return by_type(runtime.libm_expm1f, runtime.libm_expm1, complex_expm1, x)


def scaled(z: Complex, factor: float) -> Any:
    """Part by part, so that an infinite one does not make the other NaN."""
    return complex(z.real * factor, z.imag * factor)


def complex_expm1(z: Complex) -> Any:
    half_sine = sin(z.imag / 2.0)
    return complex(expm1(z.real) * cos(z.imag) - 2.0 * half_sine * half_sine, exp(z.real) * sin(z.imag))


@ufunc("numpy.sin")
def sin(x: Number) -> Any:
    return by_type(runtime.libm_sinf, runtime.libm_sin, runtime.libm_csin, x)


@ufunc("numpy.cos")
def cos(x: Number) -> Any:
    return by_type(runtime.libm_cosf, runtime.libm_cos, runtime.libm_ccos, x)


@ufunc("numpy.tan")
def tan(x: Number) -> Any:
    return by_type(runtime.libm_tanf, runtime.libm_tan, runtime.libm_ctan, x)


@ufunc("numpy.sinh")
def sinh(x: Number) -> Any:
    return by_type(runtime.libm_sinhf, runtime.libm_sinh, runtime.libm_csinh, x)


@ufunc("numpy.cosh")
def cosh(x: Number) -> Any:
    return by_type(runtime.libm_coshf, runtime.libm_cosh, runtime.libm_ccosh, x)


@ufunc("numpy.tanh")
def tanh(x: Number) -> Any:
    return by_type(runtime.libm_tanhf, runtime.libm_tanh, runtime.libm_ctanh, x)


@ufunc("numpy.arcsin", "numpy.asin")
def arcsin(x: Number) -> Any:
    return by_type(runtime.libm_asinf, runtime.libm_asin, runtime.libm_casin, x)


@ufunc("numpy.arccos", "numpy.acos")
def arccos(x: Number) -> Any:
    return by_type(runtime.libm_acosf, runtime.libm_acos, runtime.libm_cacos, x)


@ufunc("numpy.arctan", "numpy.atan")
def arctan(x: Number) -> Any:
    return by_type(runtime.libm_atanf, runtime.libm_atan, runtime.libm_catan, x)


@ufunc("numpy.arcsinh", "numpy.asinh")
def arcsinh(x: Number) -> Any:
    return by_type(runtime.libm_asinhf, runtime.libm_asinh, runtime.libm_casinh, x)


@ufunc("numpy.arccosh", "numpy.acosh")
def arccosh(x: Number) -> Any:
    return by_type(runtime.libm_acoshf, runtime.libm_acosh, runtime.libm_cacosh, x)


@ufunc("numpy.arctanh", "numpy.atanh")
def arctanh(x: Number) -> Any:
    return by_type(runtime.libm_atanhf, runtime.libm_atanh, runtime.libm_catanh, x)


@ufunc("numpy.rint")
def rint(x: Number) -> Any:
    return by_type(runtime.libm_rintf, runtime.libm_rint, lambda z: complex(rint(z.real), rint(z.imag)), x)


@ufunc("numpy.cbrt")
def cbrt(x: Real) -> Any:
    return by_precision(runtime.libm_cbrtf, runtime.libm_cbrt, inexact(x))


@ufunc("numpy.fabs")
def fabs(x: Real) -> Any:
    return by_precision(runtime.libm_fabsf, runtime.libm_fabs, inexact(x))


@ufunc("numpy.floor")
def floor(x: Real) -> Any:
    return x if isinstance(x, Integer) else by_precision(runtime.libm_floorf, runtime.libm_floor, x)


@ufunc("numpy.ceil")
def ceil(x: Real) -> Any:
    return x if isinstance(x, Integer) else by_precision(runtime.libm_ceilf, runtime.libm_ceil, x)


@ufunc("numpy.trunc", "numpy.fix")
def trunc(x: Real) -> Any:
    return x if isinstance(x, Integer) else by_precision(runtime.libm_truncf, runtime.libm_trunc, x)


@ufunc("numpy.arctan2", "numpy.atan2")
def arctan2(x: Real, y: Real) -> Any:
    return by_precision(runtime.libm_atan2f, runtime.libm_atan2, *inexact_alike(x, y))


@ufunc("numpy.hypot")
def hypot(x: Real, y: Real) -> Any:
    return by_precision(runtime.libm_hypotf, runtime.libm_hypot, *inexact_alike(x, y))


@ufunc("numpy.copysign")
def copysign(x: Real, y: Real) -> Any:
    return by_precision(runtime.libm_copysignf, runtime.libm_copysign, *inexact_alike(x, y))


@ufunc("numpy.nextafter")
def nextafter(x: Real, y: Real) -> Any:
    return by_precision(runtime.libm_nextafterf, runtime.libm_nextafter, *inexact_alike(x, y))


@ufunc("numpy.radians", "numpy.deg2rad")
def radians(x: Real) -> Any:
    x = inexact(x)
    return x * like(math.pi / 180.0, x)


@ufunc("numpy.degrees", "numpy.rad2deg")
def degrees(x: Real) -> Any:
    x = inexact(x)
    return x * like(180.0 / math.pi, x)


@ufunc("numpy.spacing")
def spacing(x: Real) -> Any:
    x = inexact(x)
    return nextafter(x, like(-math.inf if x < 0 else math.inf, x)) - x


def larger_plus(x: Floating, y: Floating, excess: Floating) -> Any:
    """Between equal infinities the excess is NaN."""
    return np.maximum(x, y) + (like(0, x) if np.isnan(excess) else excess)


@ufunc("numpy.logaddexp")
def logaddexp(x: Real, y: Real) -> Any:
    x, y = inexact_alike(x, y)
    return larger_plus(x, y, log1p(exp(-fabs(x - y))))


@ufunc("numpy.logaddexp2")
def logaddexp2(x: Real, y: Real) -> Any:
    x, y = inexact_alike(x, y)
    return larger_plus(x, y, log1p(exp2(-fabs(x - y))) * like(1.0 / math.log(2.0), x))


@implements("numpy.ldexp")
def ldexp(x1: Array | Real, x2: Array | Integer, out: Array | None = None) -> Any:
    requires(dtype_of(x1).kind != "c" and not is_inexact(dtype_of(x2)))
    return mapped(out, times_power_of_two, x1, x2)


def times_power_of_two(x: Number, exponent: Integer) -> Any:
    if isinstance(x, Complex):
        return complex(times_power_of_two(x.real, exponent), times_power_of_two(x.imag, exponent))
    x = inexact(x)
    beyond_any_float = 5000
    limited = min(max(cast(exponent, np.int64), -beyond_any_float), beyond_any_float)
    return like(runtime.libm_ldexp(cast(x, np.float64), cast(limited, np.int32)), x)


def binary_exponent(x: Real) -> Any:
    has_one = x != 0 and np.isfinite(x)
    return cast(runtime.libm_ilogb(cast(x, np.float64)) + 1 if has_one else 0, np.int32)


@implements("numpy.frexp")
def frexp(x: Array | Number) -> Any:
    return elementwise(lambda each: ldexp(each, -binary_exponent(each)), x), elementwise(binary_exponent, x)


def fraction(x: Floating) -> Any:
    return copysign(like(0, x) if np.isinf(x) else x - trunc(x), x)


@implements("numpy.modf")
def modf(x: Array | Number) -> Any:
    return elementwise(lambda each: fraction(inexact(each)), x), elementwise(lambda each: trunc(inexact(each)), x)
