"""Convolution, interpolation, polynomials and windows."""

import math
from typing import Any

import numpy as np
from intrinsics import (
    Array,
    Integer,
    Number,
    Real,
    Text,
    cast,
    elementwise,
    fail,
    implements,
    outlined,
    tabulate_into,
)
from kernels.elementwise import operand
from kernels.promotion import ArrayLike, double_type, promote_types

# A short filter is applied to a run of results at once, since a sum for each result would not fill a vector.
FEW_TAPS = 64
CACHED_RESULTS = 1024


def signal(a: ArrayLike) -> Any:
    a = np.atleast_1d(a)
    if a.ndim != 1:
        fail("a signal must have one dimension")
    if len(a) == 0:
        raise ValueError("a signal cannot be empty")
    return a


def add_by_taps(out: Array, a: Array, v: Array, first_shift: int) -> None:
    for tap in range(len(v)):
        offset = first_shift + tap
        start, stop = max(-offset, 0), min(len(out), len(a) - offset)
        if start < stop:
            out[start:stop] += a[start + offset : stop + offset] * v[tap]


@outlined
def sliding_products(a: Array, v: Array, first_shift: int, count: int) -> Any:
    out = np.zeros(count, a.dtype)
    if len(v) <= FEW_TAPS:
        for start in range(0, count, CACHED_RESULTS):
            add_by_taps(out[start : start + CACHED_RESULTS], a, v, first_shift + start)
        return out
    for index in range(count):
        shift = first_shift + index
        start, stop = max(-shift, 0), min(len(v), len(a) - shift)
        out[index] = np.sum(a[start + shift : stop + shift] * v[start:stop], dtype=a.dtype)
    return out


def correlation(a: Array, v: Array, mode: Text, leans_right: bool) -> Any:
    """In "same" mode the middle of the full result may lie between two elements."""
    dtype = promote_types(a.dtype, v.dtype)
    shorter, longer = min(len(a), len(v)), max(len(a), len(v))
    if mode == "full":
        skipped, count = 0, longer + shorter - 1
    elif mode == "same":
        skipped, count = (shorter - 1 + leans_right) // 2, longer
    elif mode == "valid":
        skipped, count = shorter - 1, longer - shorter + 1
    else:
        fail("mode must be one of 'valid', 'same', or 'full'")
    return sliding_products(np.ascontiguousarray(a, dtype), np.ascontiguousarray(v, dtype), skipped + 1 - len(v), count)


@implements("numpy.convolve")
def convolve(a: ArrayLike, v: ArrayLike, mode: Text = "full") -> Any:
    return correlation(signal(a), signal(v)[::-1], mode, False)


@implements("numpy.correlate")
def correlate(a: ArrayLike, v: ArrayLike, mode: Text = "valid") -> Any:
    a, v = signal(a), signal(v)
    return correlation(a, v.conj(), mode, len(v) > len(a))


@outlined
def interpolate(x: float, xp: Array, fp: Array, left: Number, right: Number) -> Any:
    last = len(xp) - 1
    if not xp[0] <= x <= xp[last]:
        return left if x < xp[0] else right if x > xp[last] else fp[0] if last == 0 else x
    place = max(np.searchsorted(xp, x, "right") - 1, 0)
    if place == last or xp[place] == x:
        return fp[place]
    slope = (fp[place + 1] - fp[place]) / (xp[place + 1] - xp[place])
    value = slope * (x - xp[place]) + fp[place]
    if np.isnan(value):  # from an infinite end
        value = slope * (x - xp[place + 1]) + fp[place + 1]
    return fp[place] if np.isnan(value) and fp[place] == fp[place + 1] else value


@implements("numpy.interp")
def interp(x: ArrayLike, xp: ArrayLike, fp: ArrayLike, left: Number | None = None, right: Number | None = None) -> Any:
    fp = np.asarray(fp)
    places, values = np.asarray(xp, np.float64), np.asarray(fp, double_type(fp.dtype))
    if len(places) != len(values):
        raise ValueError("fp and xp are not of the same length.")
    if len(places) == 0:
        raise ValueError("array of sample points is empty")
    before = values[0] if left is None else cast(left, values.dtype)
    after = values[len(values) - 1] if right is None else cast(right, values.dtype)
    return elementwise(lambda each: interpolate(cast(each, np.float64), places, values, before, after), operand(x))


@implements("numpy.polyval")
def polyval(p: ArrayLike, x: ArrayLike) -> Any:
    coefficients, x = np.asarray(p), operand(x)
    dtype = np.result_type(coefficients, x)

    def horner(point: Number) -> Any:
        value = cast(0, dtype)
        for coefficient in coefficients:
            value = np.add(np.multiply(value, cast(point, dtype)), cast(coefficient, dtype))
        return value

    return elementwise(horner, x)


def window(length: Integer, shape: Any) -> Any:
    """`shape` is a function of the position, from -1 to 1."""
    out = np.ones(max(length, 0))
    if length > 1:
        tabulate_into(out, lambda index: shape((2 * index + 1 - length) / (length - 1)))
    return out


@implements("numpy.hanning")
def hanning(M: Integer) -> Any:
    return window(M, lambda x: 0.5 + 0.5 * math.cos(math.pi * x))


@implements("numpy.hamming")
def hamming(M: Integer) -> Any:
    return window(M, lambda x: 0.54 + 0.46 * math.cos(math.pi * x))


@implements("numpy.blackman")
def blackman(M: Integer) -> Any:
    return window(M, lambda x: 0.42 + 0.5 * math.cos(math.pi * x) + 0.08 * math.cos(math.tau * x))


@implements("numpy.bartlett")
def bartlett(M: Integer) -> Any:
    return window(M, lambda x: 1.0 - abs(x))


@outlined
def modified_bessel(x: float) -> float:
    """Of order zero, by its power series, whose terms are all positive."""
    total, term, index = 1.0, 1.0, 0
    while term > total * 1e-17:
        index += 1
        term *= x * x / (4.0 * index * index)
        total += term
    return total


@implements("numpy.kaiser")
def kaiser(M: Integer, beta: Real) -> Any:
    peak = modified_bessel(np.float64(beta))
    return window(M, lambda x: modified_bessel(beta * math.sqrt(1.0 - x * x)) / peak)
