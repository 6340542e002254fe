"""The ufuncs of arithmetic and of bits, each as its function of numbers. None fails on a zero divisor."""

from typing import Any

import numpy as np
from intrinsics import (
    Array,
    Boolean,
    Complex,
    Floating,
    Integer,
    Number,
    Real,
    cast,
    fail,
    implements,
    is_constant,
    operation,
    outlined,
    setting,
    static_range,
    type_of,
    ufunc,
)
from kernels.promotion import alike, counted, counted_alike, double_type, inexact_alike, like

from runtime import libm_fabs, libm_fabsf, libm_fmod, libm_fmodf, libm_pow, libm_powf


def by_precision(single: Any, double: Any, x: Floating, *rest: Any) -> Any:
    return single(x, *rest) if type_of(x) == np.float32 else double(x, *rest)


def refuse_boolean(x: Number, name: str) -> None:
    if setting("numpy_dialect") and isinstance(x, Boolean):
        fail(f"ufunc '{name}' does not take booleans")


@ufunc("numpy.add", "operator.add", "operator.iadd")
def add(x: Number, y: Number) -> Any:
    return operation("add", *alike(x, y))


@ufunc("numpy.subtract", "operator.sub", "operator.isub")
def subtract(x: Number, y: Number) -> Any:
    x, y = alike(x, y)
    refuse_boolean(x, "subtract")
    return operation("sub", counted(x), counted(y))


@ufunc("numpy.multiply", "operator.mul", "operator.imul")
def multiply(x: Number, y: Number) -> Any:
    return operation("mul", *alike(x, y))


@ufunc("numpy.divide", "numpy.true_divide", "operator.truediv", "operator.itruediv")
def divide(x: Number, y: Number) -> Any:
    if setting("numpy_dialect") and isinstance(x, Integer) and isinstance(y, Integer):
        x = cast(x, np.float64)
    x, y = inexact_alike(x, y)
    return complex_quotient(x, y) if isinstance(x, Complex) else operation("truediv", x, y)


def complex_quotient(x: Complex, y: Complex) -> Any:
    """Smith's method, which scales by the larger part of the divisor."""
    is_flat = np.fabs(y.real) >= np.fabs(y.imag)
    larger, smaller = (y.real, y.imag) if is_flat else (y.imag, y.real)
    first, second = (x.real, x.imag) if is_flat else (x.imag, x.real)
    is_zero = (larger == 0) & is_flat
    ratio = smaller / (like(1, larger) if is_zero else larger)
    scale = like(1, larger) / (like(0, larger) if is_zero else larger + smaller * ratio)
    turned = (second - first * ratio) * scale
    return complex((first + second * ratio) * scale, turned if is_flat else -turned)


@ufunc("numpy.floor_divide", "operator.floordiv", "operator.ifloordiv")
def floor_divide(x: Real, y: Real) -> Any:
    return operation("floordiv", *counted_alike(x, y))


@ufunc("numpy.remainder", "numpy.mod", "operator.mod", "operator.imod")
def remainder(x: Real, y: Real) -> Any:
    return operation("mod", *counted_alike(x, y))


@ufunc("numpy.fmod")
def fmod(x: Real, y: Real) -> Any:
    x, y = counted_alike(x, y)
    if isinstance(x, Floating):
        return by_precision(libm_fmodf, libm_fmod, x, y)
    floored = remainder(x, y)
    return operation("sub", floored, y) if floored != 0 and (x < 0) != (y < 0) else floored


@implements("numpy.divmod")
def divide_with_remainder(x1: Array | Number, x2: Array | Number) -> Any:
    return np.floor_divide(x1, x2), np.remainder(x1, x2)


@ufunc("numpy.negative", "operator.neg")
def negative(x: Number) -> Any:
    refuse_boolean(x, "negative")
    return operation("neg", counted(x))


@ufunc("numpy.positive", "operator.pos")
def positive(x: Number) -> Any:
    refuse_boolean(x, "positive")
    return counted(x)


@ufunc("numpy.absolute", "numpy.abs", "builtins.abs")
def absolute(x: Number) -> Any:
    if isinstance(x, Complex):
        # `hypot` is many times slower, and is needed only where a square is out of range.
        squared = x.real * x.real + x.imag * x.imag
        is_safe = (squared > like(1e-30, squared)) & (squared < like(1e30, squared))
        return np.sqrt(squared) if is_safe else np.hypot(x.real, x.imag)
    if isinstance(x, Floating):
        return by_precision(libm_fabsf, libm_fabs, x)
    return negative(x) if type_of(x).kind == "i" and x < 0 else x


@ufunc("numpy.sign")
def sign(x: Number) -> Any:
    if isinstance(x, Complex):
        size = absolute(x)
        return like(0, x) if size == 0 else like(complex(x.real / size, x.imag / size), x)
    refuse_boolean(x, "sign")
    x = counted(x)
    return like(1, x) if x > 0 else like(-1, x) if x < 0 else like(0, x) if x == 0 else x


@ufunc("numpy.heaviside")
def heaviside(x: Real, at_zero: Real) -> Any:
    x, at_zero = inexact_alike(x, at_zero)
    return like(1, x) if x > 0 else like(0, x) if x < 0 else at_zero if x == 0 else x


@ufunc("numpy.conjugate", "numpy.conj")
def conjugate(x: Number) -> Any:
    return operation("conjugate", counted(x))


@ufunc("numpy.square")
def square(x: Number) -> Any:
    return operation("mul", counted(x), counted(x))


@ufunc("numpy.reciprocal")
def reciprocal(x: Number) -> Any:
    x = counted(x)
    if isinstance(x, Integer):
        return x if x == 1 or x == -1 else like(0, x)
    return divide(like(1, x), x)


def multiplied_out(x: Number, count: int) -> Any:
    if count <= 1:
        return x if count == 1 else like(1, x)
    even = square(multiplied_out(x, count // 2))
    return even if count % 2 == 0 else operation("mul", even, x)


def integer_power(x: Integer, y: Integer) -> Any:
    if type_of(y).kind == "i" and y < 0:
        if setting("numpy_dialect"):
            raise ValueError("Integers to negative integer powers are not allowed.")
        return reciprocal(x) if y & 1 else square(reciprocal(x))
    return operation("pow", x, y)


@ufunc("numpy.power", "numpy.pow", "operator.pow", "operator.ipow")
def power(x: Number, y: Number) -> Any:
    base, exponent = counted_alike(x, y)
    if is_constant(y) and not isinstance(y, Complex):
        # The eighth power is the last that stays within 4 ULP.
        for count in static_range(9):
            if y == count:
                return multiplied_out(base, count)
        if not isinstance(base, Integer) and (y == -1 or y == -2):
            return reciprocal(base if y == -1 else square(base))
        if y == 0.5:
            return np.sqrt(base)
    if isinstance(base, Floating):
        return by_precision(libm_powf, libm_pow, base, exponent)
    return operation("pow", base, exponent) if isinstance(base, Complex) else integer_power(base, exponent)


@ufunc("numpy.float_power")
def float_power(x: Number, y: Number) -> Any:
    return power(cast(x, double_type(type_of(x))), y)


def whole_alike(x: Integer, y: Integer) -> Any:
    x, y = alike(x, y)
    if isinstance(x, Floating):
        fail("no integer type holds both uint64 and a signed integer")
    return x, y


def magnitude(x: Integer) -> Any:
    return cast(absolute(cast(x, np.int64)) if type_of(x).kind == "i" else x, np.uint64)


@outlined
def common_divisor(x: Integer, y: Integer) -> Any:
    while y != 0:
        x, y = y, operation("mod", x, y)
    return x


@ufunc("numpy.gcd")
def gcd(x: Integer, y: Integer) -> Any:
    x, y = whole_alike(x, y)
    return like(common_divisor(magnitude(x), magnitude(y)), counted(x))


@ufunc("numpy.lcm")
def lcm(x: Integer, y: Integer) -> Any:
    x, y = whole_alike(x, y)
    divisor = common_divisor(magnitude(x), magnitude(y))
    return like(floor_divide(magnitude(x), divisor) * magnitude(y), counted(x))


@ufunc("numpy.bitwise_and", "operator.and_", "operator.iand")
def bitwise_and(x: Integer, y: Integer) -> Any:
    return operation("and_", *whole_alike(x, y))


@ufunc("numpy.bitwise_or", "operator.or_", "operator.ior")
def bitwise_or(x: Integer, y: Integer) -> Any:
    return operation("or_", *whole_alike(x, y))


@ufunc("numpy.bitwise_xor", "operator.xor", "operator.ixor")
def bitwise_xor(x: Integer, y: Integer) -> Any:
    return operation("xor", *whole_alike(x, y))


@ufunc("numpy.invert", "numpy.bitwise_not", "numpy.bitwise_invert", "operator.invert")
def invert(x: Integer) -> Any:
    return operation("invert", x)


@ufunc("numpy.left_shift", "numpy.bitwise_left_shift", "operator.lshift", "operator.ilshift")
def left_shift(x: Integer, y: Integer) -> Any:
    return operation("lshift", *counted_alike(*whole_alike(x, y)))


@ufunc("numpy.right_shift", "numpy.bitwise_right_shift", "operator.rshift", "operator.irshift")
def right_shift(x: Integer, y: Integer) -> Any:
    return operation("rshift", *counted_alike(*whole_alike(x, y)))
