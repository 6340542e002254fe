"""The `math` module. As under Numba, an argument outside the domain gives NaN or an infinity, and float32 stays so."""

from typing import Any

import numpy as np
from intrinsics import Floating, Integer, Number, Real, cast, implements, type_of
from kernels.promotion import double_type, like
from kernels.ufunc_arithmetic import by_precision

import runtime


def real(x: Real) -> Any:
    return x if isinstance(x, Floating) else cast(x, np.float64)


def reals(x: Real, y: Real) -> Any:
    dtype = type_of(real(x + y))
    return cast(x, dtype), cast(y, dtype)


def whole(x: Real) -> Any:
    return x if type_of(x) == np.uint64 else cast(x, np.int64)


def hypot_of_two(x: Real, y: Real, *rest: Any) -> Any:
    length = np.hypot(*reals(x, y))
    return length if len(rest) == 0 else hypot_of_two(length, *rest)


@implements("math.sqrt")
def sqrt(x: Real) -> Any:
    return np.sqrt(real(x))


@implements("math.cbrt")
def cbrt(x: Real) -> Any:
    return np.cbrt(real(x))


@implements("math.exp")
def exp(x: Real) -> Any:
    return np.exp(real(x))


@implements("math.exp2")
def exp2(x: Real) -> Any:
    return np.exp2(real(x))


@implements("math.expm1")
def expm1(x: Real) -> Any:
    return np.expm1(real(x))


@implements("math.log2")
def log2(x: Real) -> Any:
    return np.log2(real(x))


@implements("math.log10")
def log10(x: Real) -> Any:
    return np.log10(real(x))


@implements("math.log1p")
def log1p(x: Real) -> Any:
    return np.log1p(real(x))


@implements("math.sin")
def sin(x: Real) -> Any:
    return np.sin(real(x))


@implements("math.cos")
def cos(x: Real) -> Any:
    return np.cos(real(x))


@implements("math.tan")
def tan(x: Real) -> Any:
    return np.tan(real(x))


@implements("math.asin")
def asin(x: Real) -> Any:
    return np.arcsin(real(x))


@implements("math.acos")
def acos(x: Real) -> Any:
    return np.arccos(real(x))


@implements("math.atan")
def atan(x: Real) -> Any:
    return np.arctan(real(x))


@implements("math.sinh")
def sinh(x: Real) -> Any:
    return np.sinh(real(x))


@implements("math.cosh")
def cosh(x: Real) -> Any:
    return np.cosh(real(x))


@implements("math.tanh")
def tanh(x: Real) -> Any:
    return np.tanh(real(x))


@implements("math.asinh")
def asinh(x: Real) -> Any:
    return np.arcsinh(real(x))


@implements("math.acosh")
def acosh(x: Real) -> Any:
    return np.arccosh(real(x))


@implements("math.atanh")
def atanh(x: Real) -> Any:
    return np.arctanh(real(x))


@implements("math.fabs")
def fabs(x: Real) -> Any:
    return np.fabs(real(x))


@implements("math.degrees")
def degrees(x: Real) -> Any:
    return np.degrees(real(x))


@implements("math.radians")
def radians(x: Real) -> Any:
    return np.radians(real(x))


@implements("math.log")
def log(x: Real, base: Real | None = None) -> Any:
    return np.log(real(x)) if base is None else np.log(real(x)) / np.log(real(base))


@implements("math.erf")
def erf(x: Real) -> Any:
    return by_precision(runtime.libm_erff, runtime.libm_erf, real(x))


@implements("math.erfc")
def erfc(x: Real) -> Any:
    return by_precision(runtime.libm_erfcf, runtime.libm_erfc, real(x))


@implements("math.gamma")
def gamma(x: Real) -> Any:
    return like(runtime.libm_tgamma(cast(x, np.float64)), real(x))


@implements("math.lgamma")
def lgamma(x: Real) -> Any:
    return like(runtime.libm_lgamma(cast(x, np.float64)), real(x))


@implements("math.isnan")
def isnan(x: Real) -> Any:
    return np.isnan(x)


@implements("math.isinf")
def isinf(x: Real) -> Any:
    return np.isinf(x)


@implements("math.isfinite")
def isfinite(x: Real) -> Any:
    return np.isfinite(x)


@implements("math.floor")
def floor(x: Real) -> Any:
    return whole(np.floor(x))


@implements("math.ceil")
def ceil(x: Real) -> Any:
    return whole(np.ceil(x))


@implements("math.trunc")
def trunc(x: Real) -> Any:
    return whole(np.trunc(x))


@implements("math.atan2")
def atan2(x: Real, y: Real) -> Any:
    return np.arctan2(*reals(x, y))


@implements("math.copysign")
def copysign(x: Real, y: Real) -> Any:
    return np.copysign(*reals(x, y))


@implements("math.nextafter")
def nextafter(x: Real, y: Real) -> Any:
    return np.nextafter(*reals(x, y))


@implements("math.fmod")
def fmod(x: Real, y: Real) -> Any:
    return np.fmod(*reals(x, y))


@implements("math.pow")
def power(x: Real, y: Real) -> Any:
    return by_precision(runtime.libm_powf, runtime.libm_pow, *reals(x, y))


@implements("math.remainder")
def remainder(x: Real, y: Real) -> Any:
    x, y = reals(x, y)
    return like(runtime.libm_remainder(cast(x, np.float64), cast(y, np.float64)), x)


@implements("math.hypot")
def hypot(x: Real, *rest: Any) -> Any:
    return fabs(x) if len(rest) == 0 else hypot_of_two(x, *rest)


@implements("math.ldexp")
def ldexp(x: Real, i: Integer) -> Any:
    return np.ldexp(real(x), i)


@implements("math.frexp")
def frexp(x: Real) -> Any:
    return np.frexp(real(x))


@implements("math.modf")
def modf(x: Real) -> Any:
    return np.modf(real(x))


@implements("math.gcd")
def gcd(x: Integer, y: Integer, *rest: Any) -> Any:
    return np.gcd(x, y) if len(rest) == 0 else gcd(np.gcd(x, y), *rest)


@implements("math.lcm")
def lcm(x: Integer, y: Integer, *rest: Any) -> Any:
    multiple = np.lcm(whole(x), whole(y))
    return multiple if len(rest) == 0 else lcm(multiple, *rest)


@implements("math.isclose", "cmath.isclose")
def isclose(a: Number, b: Number, *, rel_tol: Real = 1e-9, abs_tol: Real = 0.0) -> bool:
    if rel_tol < 0 or abs_tol < 0:
        raise ValueError("tolerances must be non-negative")
    a, b = cast(a, double_type(type_of(a))), cast(b, double_type(type_of(b)))
    tolerance = max(rel_tol * max(abs(a), abs(b)), abs_tol)
    return a == b or (np.isfinite(a) and np.isfinite(b) and abs(a - b) <= tolerance)
