"""Order statistics, weighted averages, covariance and histograms."""

from typing import Any

import numpy as np
from intrinsics import (
    Array,
    Boolean,
    Constant,
    Floating,
    Integer,
    Number,
    Tuple,
    cast,
    fail,
    implements,
    outlined,
    requires,
)
from kernels.axes import checked_axis, reduce_lines
from kernels.promotion import ArrayLike, double_type, is_inexact, mean_type, promote_types
from kernels.reductions import divided, statistic_type


@outlined
def orderable(line: Array, skips_nan: bool) -> Any:
    """A copy to reorder, which is empty where the result must be NaN."""
    values = np.empty(len(line), line.dtype)
    count = 0
    for value in line:
        values[count] = value
        count += not np.isnan(value)
    return values[: count if skips_nan or count == len(line) else 0]


def around(values: Array, place: int) -> Any:
    """The element that sorting would put at a place, and the next, as float64."""
    values.partition(place)
    upper = values[place + 1 :].min() if place + 1 < len(values) else values[place]
    return cast(values[place], np.float64), cast(upper, np.float64)


@outlined
def median_of(values: Array) -> float:
    if len(values) == 0:
        return np.nan
    lower, upper = around(values, (len(values) - 1) // 2)
    return lower if len(values) % 2 == 1 else (lower + upper) / 2.0


def between(lower: float, upper: float, fraction: float) -> float:
    """Exact at both ends, even where they are infinite."""
    if fraction == 0.0 or lower == upper:
        return lower
    return lower + (upper - lower) * fraction if fraction < 0.5 else upper - (upper - lower) * (1.0 - fraction)


@outlined
def quantile_of(values: Array, fraction: float) -> float:
    if len(values) == 0:
        return np.nan
    position = fraction * (len(values) - 1)
    return between(*around(values, int(position)), position - int(position))


@outlined
def quantiles_of(values: Array, fractions: Array) -> Any:
    out = np.full(len(fractions), np.nan)
    if len(values) > 0:
        values.sort()
        for index in range(len(fractions)):
            position = fractions[index] * (len(values) - 1)
            lower, upper = values[int(position)], values[min(int(position) + 1, len(values) - 1)]
            out[index] = between(cast(lower, np.float64), cast(upper, np.float64), position - int(position))
    return out


def real_array(a: ArrayLike) -> Any:
    a = np.asarray(a)
    if a.dtype.kind == "c":
        fail("a must be an array of real numbers")
    return a


def middle(a: ArrayLike, axis: Any, keepdims: bool, skips_nan: bool) -> Any:
    a = real_array(a)
    dtype = statistic_type(a, axis, None)
    return reduce_lines(lambda line: median_of(orderable(line, skips_nan)), dtype, a, axis, keepdims)


def at_fractions(a: ArrayLike, q: ArrayLike, whole: float, axis: Any, keepdims: bool, skips_nan: bool) -> Any:
    a = real_array(a)
    fractions = q / whole if isinstance(q, Number) else np.asarray(q, np.float64) / whole
    if not np.all((fractions >= 0.0) & (fractions <= 1.0)):
        if whole == 1.0:
            raise ValueError("Quantiles must be in the range [0, 1]")
        raise ValueError("Percentiles must be in the range [0, 100]")
    if isinstance(fractions, Number):
        dtype = statistic_type(a, axis, None)
        return reduce_lines(lambda line: quantile_of(orderable(line, skips_nan), fractions), dtype, a, axis, keepdims)
    if axis is None:
        out = quantiles_of(orderable(a.ravel(), skips_nan), fractions.ravel()).reshape(fractions.shape)
        return out.reshape(out.shape + (1,) * a.ndim) if keepdims else out
    along = checked_axis(axis, a.ndim)
    lines = np.moveaxis(a, along, -1)
    out = np.empty((fractions.size, *lines.shape[:-1]))
    for index in np.ndindex(lines.shape[:-1]):
        out[(slice(None), *index)] = quantiles_of(orderable(lines[index], skips_nan), fractions.ravel())
    out = out.reshape(fractions.shape + lines.shape[:-1])
    return np.expand_dims(out, along + fractions.ndim) if keepdims else out


@implements("numpy.median")
def median(a: ArrayLike, axis: Integer | None = None, *, keepdims: Constant = False) -> Any:
    return middle(a, axis, keepdims, False)


@implements("numpy.nanmedian")
def nanmedian(a: ArrayLike, axis: Integer | None = None, *, keepdims: Constant = False) -> Any:
    return middle(a, axis, keepdims, True)


@implements("numpy.quantile")
def quantile(a: ArrayLike, q: ArrayLike, axis: Integer | None = None, *, keepdims: Constant = False) -> Any:
    return at_fractions(a, q, 1.0, axis, keepdims, False)


@implements("numpy.nanquantile")
def nanquantile(a: ArrayLike, q: ArrayLike, axis: Integer | None = None, *, keepdims: Constant = False) -> Any:
    return at_fractions(a, q, 1.0, axis, keepdims, True)


@implements("numpy.percentile")
def percentile(a: ArrayLike, q: ArrayLike, axis: Integer | None = None, *, keepdims: Constant = False) -> Any:
    return at_fractions(a, q, 100.0, axis, keepdims, False)


@implements("numpy.nanpercentile")
def nanpercentile(a: ArrayLike, q: ArrayLike, axis: Integer | None = None, *, keepdims: Constant = False) -> Any:
    return at_fractions(a, q, 100.0, axis, keepdims, True)


@implements("numpy.average")
def average(a: ArrayLike, axis: Integer | None = None, weights: ArrayLike | None = None) -> Any:
    a = np.asarray(a)
    if weights is None:
        return np.mean(a, axis)
    weights = np.asarray(weights)
    if weights.ndim == a.ndim:
        if weights.shape != a.shape:
            if axis is None:
                raise TypeError("Axis must be specified when shapes of a and weights differ.")
            raise ValueError("Shape of weights must be consistent with shape of a along specified axis.")
    else:
        requires(weights.ndim == 1 and axis is not None)
        a = np.moveaxis(a, checked_axis(axis, a.ndim), -1)
        axis = -1
        if len(weights) != a.shape[-1]:
            raise ValueError("Shape of weights must be consistent with shape of a along specified axis.")
    dtype = promote_types(mean_type(a.dtype), weights.dtype)
    scale = np.sum(weights, axis, dtype)
    if np.any(scale == 0):
        raise ZeroDivisionError("Weights sum to zero, can't be normalized")
    return np.sum(np.multiply(a, weights, dtype=dtype), axis) / scale


def variables_in_rows(m: ArrayLike, rowvar: Boolean) -> Any:
    m = np.asarray(m)
    if m.ndim > 2:
        fail("m has more than 2 dimensions")
    return np.atleast_2d(m) if m.ndim < 2 or rowvar else m.T


def covariance_matrix(m: ArrayLike, y: ArrayLike | None, rowvar: Boolean, ddof: Number) -> Any:
    rows = variables_in_rows(m, rowvar)
    if y is not None:
        rows = np.concatenate((rows, variables_in_rows(y, rowvar)))
    dtype = double_type(rows.dtype)
    centred = np.subtract(rows, np.mean(rows, 1, dtype, keepdims=True), dtype=dtype)
    return divided(centred @ centred.T.conj(), max(rows.shape[1] - ddof, 0))


def is_one_variable(m: ArrayLike, y: ArrayLike | None) -> bool:
    return y is None and np.ndim(m) < 2


@implements("numpy.cov")
def cov(
    m: ArrayLike, y: ArrayLike | None = None, rowvar: Boolean = True, bias: Boolean = False, ddof: Number | None = None
) -> Any:
    if isinstance(ddof, Floating) and ddof != np.floor(ddof):
        raise ValueError("ddof must be integer")
    matrix = covariance_matrix(m, y, rowvar, (0 if bias else 1) if ddof is None else ddof)
    return matrix.reshape(()) if is_one_variable(m, y) else matrix


@implements("numpy.corrcoef")
def corrcoef(x: ArrayLike, y: ArrayLike | None = None, rowvar: Boolean = True) -> Any:
    matrix = covariance_matrix(x, y, rowvar, 1)
    deviations = np.sqrt(np.diagonal(matrix).real)
    matrix = divided(divided(matrix, deviations[:, None]), deviations)
    np.clip(matrix.real, -1.0, 1.0, matrix.real)
    if matrix.dtype.kind == "c":
        np.clip(matrix.imag, -1.0, 1.0, matrix.imag)
    return matrix[0, 0] if is_one_variable(x, y) else matrix


def tally(counts: Array, place: int, weights: Array | None, index: int) -> None:
    counts[place] += 1 if weights is None else weights[index]


@outlined
def count_in_even_bins(counts: Array, values: Array, weights: Array | None, edges: Array) -> None:
    last = len(counts) - 1
    low, high = edges[0], edges[last + 1]
    scale = len(counts) / (high - low)
    for index in range(len(values)):
        value = cast(values[index], np.float64)
        if low <= value <= high:
            # Rounding may put the estimate in a neighbouring bin.
            estimate = (value - low) * scale
            place = int(estimate) if estimate < last else last
            while value < edges[place]:
                place -= 1
            while place < last and value >= edges[place + 1]:
                place += 1
            tally(counts, place, weights, index)


@outlined
def count_in_bins(counts: Array, values: Array, weights: Array | None, edges: Array) -> None:
    last = len(counts) - 1
    for index in range(len(values)):
        if last >= 0 and edges[0] <= values[index] <= edges[last + 1]:
            tally(counts, min(np.searchsorted(edges, values[index], "right") - 1, last), weights, index)


def even_edges(values: Array, count: Integer, limits: Tuple | None) -> Any:
    if count < 1:
        raise ValueError("`bins` must be positive, when an integer")
    if limits is None:
        limits = (np.float64(values.min()), np.float64(values.max())) if len(values) > 0 else (0.0, 1.0)
    low, high = np.float64(limits[0]), np.float64(limits[1])
    if low > high:
        raise ValueError("max must be larger than min in range parameter.")
    if not (np.isfinite(low) and np.isfinite(high)):
        raise ValueError(f"range of [{low}, {high}] is not finite")
    margin = 0.5 if low == high else 0.0
    edges = np.linspace(low - margin, high + margin, count + 1)
    if np.any(edges[:-1] >= edges[1:]):
        raise ValueError(f"Too many bins for data range. Cannot create {count} finite-sized bins.")
    return edges


@implements("numpy.histogram")
def histogram(
    a: ArrayLike,
    bins: ArrayLike = 10,
    range: Tuple | None = None,
    density: Constant | None = None,
    weights: Array | None = None,
) -> Any:
    a = real_array(a)
    if weights is not None:
        if weights.ndim != a.ndim or weights.shape != a.shape:
            raise ValueError("weights should have the same shape as a.")
        weights = weights.ravel()
    values = a.ravel()
    if isinstance(bins, Number):
        edges = even_edges(values, bins, range)
    else:
        edges = np.asarray(bins)
        if np.any(edges[:-1] > edges[1:]):
            raise ValueError("`bins` must increase monotonically, when an array")
    counts = np.zeros(max(len(edges) - 1, 0), np.int64 if weights is None else weights.dtype)
    (count_in_even_bins if isinstance(bins, Number) else count_in_bins)(counts, values, weights, edges)
    return (counts / np.diff(edges).astype(np.float64) / counts.sum() if density else counts), edges


@implements("numpy.bincount")
def bincount(x: ArrayLike, weights: ArrayLike | None = None, minlength: Integer = 0) -> Any:
    x = np.asarray(x)
    if x.ndim != 1 or is_inexact(x.dtype):
        fail("bincount takes a one-dimensional array of integers")
    if minlength < 0:
        raise ValueError("'minlength' must not be negative")
    if weights is not None:
        weights = np.asarray(weights)
        if len(weights) != len(x):
            raise ValueError("The weights and list don't have the same length.")
    return occurrences(x, weights, cast(minlength, np.int64))


@outlined
def occurrences(x: Array, weights: Array | None, least_length: int) -> Any:
    greatest = least_length - 1
    for value in x:
        if cast(value, np.int64) < 0:
            raise ValueError("'list' argument must have no negative elements")
        greatest = max(greatest, cast(value, np.int64))
    counts = np.zeros(greatest + 1, np.int64 if weights is None else np.float64)
    for index in range(len(x)):
        tally(counts, cast(x[index], np.int64), weights, index)
    return counts
