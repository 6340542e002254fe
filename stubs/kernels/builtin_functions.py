"""Python's builtin functions of numbers and of iterables, typed as Numba types them."""

import numpy as np
from intrinsics import (
    Any,
    Boolean,
    Complex,
    Floating,
    Integer,
    Number,
    Real,
    Tuple,
    called_name,
    cast,
    implements,
    operation,
    present,
    requires,
    setting,
    type_of,
    unify,
)

from runtime import kernel_fabs, kernel_fabsf, kernel_hypot, kernel_rint


@implements("builtins.bool")
def to_bool(value: Any = False) -> bool:
    return not not value  # noqa: SIM208


@implements("builtins.int")
def to_int(value: Real = 0) -> Integer:
    return cast(value, np.int64) if isinstance(value, Boolean | Floating) else value


@implements("builtins.float")
def to_float(value: Real = 0.0) -> Floating:
    return value if isinstance(value, Floating) else cast(value, np.float64)


@implements("builtins.float")
def spelled_float(text: str) -> Floating:
    requires(text in ("inf", "+inf", "-inf", "nan"))
    return np.nan if text == "nan" else -np.inf if text == "-inf" else np.inf


@implements("builtins.complex")
def to_complex(real: Number = 0.0, imag: Number | None = None) -> Complex:
    if imag is None:
        return real if isinstance(real, Complex) else to_complex(to_float(real), cast(0, type_of(to_float(real))))
    if isinstance(real, Complex) or isinstance(imag, Complex):
        return real + imag * 1j
    part = unify(type_of(to_float(real)), type_of(to_float(imag)))
    return operation("complex", cast(real, part), cast(imag, part))


@implements("builtins.type")
def number_class(value: Number) -> Any:
    return type_of(value)


@implements("builtins.abs", "operator.abs")
def magnitude(value: Number) -> Real:
    if isinstance(value, Complex):
        return cast(kernel_hypot(value.real, value.imag), type_of(value.real))
    if isinstance(value, Floating):
        return kernel_fabsf(value) if type_of(value) == np.float32 else kernel_fabs(value)
    if isinstance(value, Boolean):
        return cast(value, np.int8)
    return value if type_of(value).kind == "u" else operation("neg", value) if value < 0 else value


@implements("builtins.round")
def rounded(number: Real, ndigits: Integer | None = None) -> Real:
    if ndigits is None:
        return cast(kernel_rint(number), np.int64) if isinstance(number, Floating) else number
    number = to_float(number)
    # Two factors, so that neither overflows before the number is scaled.
    first = cast(10.0 ** float(min(abs(ndigits), 22)), type_of(number))
    second = cast(10.0 ** float(max(abs(ndigits) - 22, 0)), type_of(number))
    scaled = number * first * second if ndigits >= 0 else number / first / second
    if scaled - scaled != 0:
        return number
    whole = cast(kernel_rint(scaled), type_of(number))
    return whole / second / first if ndigits >= 0 else whole if whole == 0 else whole * first * second


@implements("builtins.pow")
def power(base: Any, exp: Any) -> Any:
    return base**exp


@implements("builtins.divmod")
def quotient_and_remainder(a: Real, b: Real) -> Tuple:
    if setting("checks_division") and b == 0:
        raise ZeroDivisionError("division or modulo by zero")
    if isinstance(unify(type_of(a), type_of(b))(0), Floating):
        a = cast(a, unify(type_of(a), type_of(b)))
    return a // b, a % b


def extreme_of_two(best: Any, other: Any) -> Any:
    is_least = called_name() == "builtins.min"
    if isinstance(best, Real) and isinstance(other, Real):
        both = unify(type_of(best), type_of(other))
        return operation("min" if is_least else "max", cast(best, both), cast(other, both))
    return other if (other < best if is_least else other > best) else best


@implements("builtins.min", "builtins.max")
def extreme_of_arguments(first: Any, second: Any, *rest: Any) -> Any:
    best = extreme_of_two(first, second)
    for each in rest:
        best = extreme_of_two(best, each)
    return best


@implements("builtins.min", "builtins.max")
def extreme_of_tuple(items: Tuple) -> Any:
    requires(len(items) != 0)
    return items[0] if len(items) == 1 else extreme_of_arguments(*items)


@implements("builtins.min", "builtins.max")
def extreme_of_iterable(items: Any, *, key: Any = None) -> Any:
    best = best_key = None
    for each in items:
        if key is None:
            best = each if best is None else extreme_of_two(present(best), each)
        else:
            rank = key(each)
            if best_key is None or (rank < best_key if called_name() == "builtins.min" else rank > best_key):
                best, best_key = each, rank
    if best is None:
        name = "min" if called_name() == "builtins.min" else "max"
        raise ValueError(f"{name}() arg is an empty sequence")
    return present(best)


@implements("builtins.sum")
def total(items: Any, /, start: Any = 0) -> Any:
    for each in items:
        start = start + each
    return start


@implements("builtins.all")
def all_true(items: Any) -> bool:
    for each in items:  # noqa: SIM110
        if not each:
            return False
    return True


@implements("builtins.any")
def any_true(items: Any) -> bool:
    for each in items:  # noqa: SIM110
        if each:
            return True
    return False
