"""Powers of numbers with integer exponents, and the functions of `operator` that are not operators."""

import numpy as np
from intrinsics import (
    Any,
    Complex,
    Floating,
    Integer,
    Number,
    attribute,
    cast,
    implements,
    is_constant,
    operation,
    setting,
    type_of,
)

# Beyond this, squaring loses more accuracy than `pow` costs.
LARGEST_SQUARED = 0x10000


def constant_power(product: Any, square: Number, exponent: Integer) -> Number:
    if exponent & 1:
        product = square if product is None else product * square
    if exponent < 2:
        return product
    return constant_power(product, square * square, exponent >> 1)


def power_by_squaring(base: Number, exponent: Integer) -> Number:
    product = cast(1, type_of(base))
    if is_constant(exponent):
        return product if exponent == 0 else constant_power(None, base, exponent)
    while exponent != 0:
        if exponent & 1:
            product *= base
        base *= base
        exponent >>= 1
    return product


def check_reciprocal(base: Number) -> None:
    if setting("checks_division") and base == 0:
        raise ZeroDivisionError("0 cannot be raised to a negative power")


@implements("operator.pow", "operator.ipow")
def integer_power(base: Integer, exponent: Integer) -> Integer:
    base = cast(base, type_of(base * exponent))
    if exponent >= 0:
        return power_by_squaring(base, exponent + 0)
    check_reciprocal(base)
    return cast((base if exponent & 1 else base * base) if base == 1 or base == -1 else 0, type_of(base))


@implements("operator.pow", "operator.ipow")
def inexact_power(base: Floating | Complex, exponent: Integer) -> Number:
    if exponent > LARGEST_SQUARED or exponent < -LARGEST_SQUARED:
        return operation("pow", base, cast(exponent, type_of(base)))
    product = power_by_squaring(base, abs(cast(exponent, np.int64)))
    if exponent >= 0:
        return product
    check_reciprocal(base)
    return cast(1, type_of(base)) / product


@implements("operator.not_")
def logical_not(value: Any) -> bool:
    return not value


@implements("operator.index", "number.__index__")
def index(value: Integer) -> Integer:
    return value


@attribute("number.real")
def real_part(value: Number) -> Number:
    return operation("real", value)


@attribute("number.imag")
def imaginary_part(value: Number) -> Number:
    return operation("imag", value)


@implements("number.conjugate")
def conjugate(value: Number) -> Number:
    return operation("conjugate", value)
