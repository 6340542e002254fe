"""The ufuncs that compare, test and choose, each as its function of numbers."""

from typing import Any

import numpy as np
from intrinsics import Boolean, Complex, Integer, Number, Real, cast, operation, type_of, ufunc
from kernels.promotion import alike, loop_type


def compare(relation: str, x: Number, y: Number) -> bool:
    """Integers compare by value, and complex numbers by their real parts first."""
    if isinstance(x, Integer) and isinstance(y, Integer) and loop_type(type_of(x), type_of(y)).kind == "f":
        by_sign = operation(relation, cast(x >= 0, np.int8), cast(y >= 0, np.int8))
        return by_sign if (x < 0) | (y < 0) else operation(relation, cast(x, np.uint64), cast(y, np.uint64))
    x, y = alike(x, y)
    if isinstance(x, Complex) and relation != "eq" and relation != "ne":
        by_real = operation(relation, x.real, y.real) & ~(isnan(x) | isnan(y))
        return operation(relation, x.imag, y.imag) if x.real == y.real else by_real
    return operation(relation, x, y)


@ufunc("numpy.equal", "operator.eq")
def equal(x: Number, y: Number) -> bool:
    return compare("eq", x, y)


@ufunc("numpy.not_equal", "operator.ne")
def not_equal(x: Number, y: Number) -> bool:
    return compare("ne", x, y)


@ufunc("numpy.less", "operator.lt")
def less(x: Number, y: Number) -> bool:
    return compare("lt", x, y)


@ufunc("numpy.less_equal", "operator.le")
def less_equal(x: Number, y: Number) -> bool:
    return compare("le", x, y)


@ufunc("numpy.greater", "operator.gt")
def greater(x: Number, y: Number) -> bool:
    return compare("gt", x, y)


@ufunc("numpy.greater_equal", "operator.ge")
def greater_equal(x: Number, y: Number) -> bool:
    return compare("ge", x, y)


@ufunc("numpy.logical_and")
def logical_and(x: Number, y: Number) -> bool:
    return bool(x) & bool(y)


@ufunc("numpy.logical_or")
def logical_or(x: Number, y: Number) -> bool:
    return bool(x) | bool(y)


@ufunc("numpy.logical_xor")
def logical_xor(x: Number, y: Number) -> bool:
    return bool(x) != bool(y)


@ufunc("numpy.logical_not")
def logical_not(x: Number) -> bool:
    return not x


@ufunc("numpy.isnan")
def isnan(x: Number) -> bool:
    return False if isinstance(x, Integer) else x != x


@ufunc("numpy.isinf")
def isinf(x: Number) -> bool:
    if isinstance(x, Complex):
        return isinf(x.real) | isinf(x.imag)
    return False if isinstance(x, Integer) else np.fabs(x) == cast(np.inf, type_of(x))


@ufunc("numpy.isfinite")
def isfinite(x: Number) -> bool:
    if isinstance(x, Complex):
        return isfinite(x.real) & isfinite(x.imag)
    return True if isinstance(x, Integer) else np.fabs(x) < cast(np.inf, type_of(x))


@ufunc("numpy.signbit")
def signbit(x: Real) -> bool:
    return x < 0 if isinstance(x, Integer) else np.copysign(cast(1, type_of(x)), x) < 0


def choose(relation: str, x: Number, y: Number, keeps_nan: Boolean) -> Any:
    x, y = alike(x, y)
    return x if compare(relation, x, y) | isnan(x if keeps_nan else y) else y


@ufunc("numpy.maximum")
def maximum(x: Number, y: Number) -> Any:
    return choose("ge", x, y, True)


@ufunc("numpy.minimum")
def minimum(x: Number, y: Number) -> Any:
    return choose("le", x, y, True)


@ufunc("numpy.fmax")
def fmax(x: Number, y: Number) -> Any:
    return choose("ge", x, y, False)


@ufunc("numpy.fmin")
def fmin(x: Number, y: Number) -> Any:
    return choose("le", x, y, False)
