"""`numpy.random`: the functions of the legacy generator, whose parameters are numbers."""

import math
from typing import Any

import numpy as np
from intrinsics import Array, Integer, List, Real, Tuple, cast, data_pointer, implements, requires, type_of
from kernels import samplers
from kernels.promotion import ArrayLike, is_integer
from kernels.samplers import NUMPY
from kernels.shapes import as_shape, product

from runtime import random_below, random_fill_below, random_fill_uniform, random_normal, random_seed, random_uniform


def drawn(size: Integer | Tuple | None, draw: Any, dtype: Any = np.float64) -> Any:
    if size is None:
        return cast(draw(), dtype)
    out = np.empty(size, dtype)
    items = out.reshape(out.size)
    for index in range(len(items)):
        items[index] = draw()
    return out


def shuffle_along_first_axis(stream: int, x: Any) -> None:
    for last in range(len(x) - 1, 0, -1):
        other = cast(random_below(stream, last + 1), np.int64)
        held = x[last].copy() if isinstance(x[last], Array) else x[last]
        x[last] = x[other]
        x[other] = held


@implements("numpy.random.seed")
def seed(seed: Integer) -> None:
    random_seed(NUMPY, cast(seed, np.uint32))


@implements("numpy.random.rand")
def rand(*shape: Any) -> Any:
    return random(None if len(shape) == 0 else shape)


@implements("numpy.random.randn")
def randn(*shape: Any) -> Any:
    return standard_normal(None if len(shape) == 0 else shape)


@implements("numpy.random.randint")
def randint(low: Integer, high: Integer | None = None, size: Integer | Tuple | None = None, dtype: Any = None) -> Any:
    # NumPy's stream for a narrower type is another.
    requires(dtype is None or (is_integer(np.dtype(dtype)) and np.dtype(dtype).itemsize >= 4))
    if high is None:
        low, high = 0, low
    if low >= high:
        raise ValueError("low >= high")
    if dtype is None:
        dtype = np.int64 if size is not None else type_of(low + high)
    start = cast(low, np.uint64)
    count = cast(high, np.uint64) - start
    if size is None:
        return cast(start + random_below(NUMPY, count), np.dtype(dtype))
    offsets = np.empty(size, np.uint64)
    random_fill_below(data_pointer(offsets), offsets.size, count)
    offsets += start
    return offsets.view(dtype) if np.dtype(dtype).itemsize == 8 else offsets.astype(dtype)


@implements("numpy.random.shuffle")
def shuffle(x: Array | List) -> None:
    shuffle_along_first_axis(NUMPY, x)


@implements("numpy.random.permutation")
def permutation(x: ArrayLike) -> Any:
    items = np.arange(x) if isinstance(x, Integer) else np.asarray(x).copy()
    shuffle(items)
    return items


@implements("numpy.random.choice")
def choice(a: ArrayLike, size: Integer | Tuple | None = None, replace: Integer = True) -> Any:
    if not isinstance(a, Integer):
        a = np.asarray(a)
        requires(a.ndim == 1)
    count = a if isinstance(a, Integer) else len(a)
    wanted = 1 if size is None else product(as_shape(size))
    if count <= 0 and wanted != 0:
        raise ValueError("a must be greater than 0, or not empty, unless no samples are taken")
    if size is None or replace:
        places = drawn(size, lambda: random_below(NUMPY, count), np.int64)
    elif wanted > count:
        raise ValueError("Cannot take a larger sample than population when 'replace=False'")
    else:
        places = permutation(cast(count, np.int64))[:wanted].reshape(size)
    return places if isinstance(a, Integer) else a[places]


def rows_of(size: Integer | Tuple | None, length: int, dtype: Any) -> Any:
    """A zeroed result with vectors along its last axis, and a view of it as a matrix."""
    stack = () if size is None else as_shape(size)
    out = np.zeros((*stack, length), dtype)
    return out, out.reshape(product(stack), length)


@implements("numpy.random.multinomial")
def multinomial(n: Integer, pvals: ArrayLike, size: Integer | Tuple | None = None) -> Any:
    shares = np.asarray(pvals, np.float64)
    if len(shares) == 0 or not np.all((shares >= 0.0) & (shares <= 1.0)) or shares[:-1].sum() > 1.0 + 1e-6:
        raise ValueError("pvals must be probabilities whose sum is 1")
    if n < 0:
        raise ValueError("n < 0")
    out, rows = rows_of(size, len(shares), np.int64)
    for row in rows:
        left, share_left = cast(n, np.int64), 1.0
        for index in range(len(row) - 1):
            if left > 0:
                row[index] = samplers.binomial(left, shares[index] / max(share_left, shares[index], 5e-324))
            left -= row[index]
            share_left -= shares[index]
        row[len(row) - 1] = left
    return out


@implements("numpy.random.dirichlet")
def dirichlet(alpha: ArrayLike, size: Integer | Tuple | None = None) -> Any:
    shapes = np.asarray(alpha, np.float64)
    out, rows = rows_of(size, len(shapes), np.float64)
    for row in rows:
        for index in range(len(row)):
            row[index] = samplers.gamma(NUMPY, shapes[index], 1.0)
        row /= row.sum()
    return out


def laplace_deviate() -> float:
    point = random_uniform(NUMPY)
    return math.log(point + point) if point < 0.5 else -math.log(2.0 - point - point)


def logistic_deviate() -> float:
    point = random_uniform(NUMPY)
    return math.log(point / (1.0 - point))


def student_deviate(df: float) -> float:
    return math.sqrt(df / 2.0) * random_normal(NUMPY) / math.sqrt(samplers.gamma(NUMPY, df / 2.0, 1.0))


def noncentral_deviate(df: float, shift: float) -> float:
    if df <= 1.0:
        return chisquare(df + 2 * samplers.poisson(shift / 2.0))
    return chisquare(df - 1.0) + np.square(random_normal(NUMPY) + math.sqrt(shift))


@implements("numpy.random.random", "numpy.random.random_sample", "numpy.random.ranf", "numpy.random.sample")
def random(size: Integer | Tuple | None = None) -> Any:
    if size is None:
        return random_uniform(NUMPY)
    out = np.empty(size)
    random_fill_uniform(data_pointer(out), out.size)
    return out


@implements("numpy.random.uniform")
def uniform(low: Real = 0.0, high: Real = 1.0, size: Integer | Tuple | None = None) -> Any:
    return low + (np.float64(high) - np.float64(low)) * random(size)


@implements("numpy.random.standard_normal")
def standard_normal(size: Integer | Tuple | None = None) -> Any:
    return drawn(size, lambda: random_normal(NUMPY))


@implements("numpy.random.normal")
def normal(loc: Real = 0.0, scale: Real = 1.0, size: Integer | Tuple | None = None) -> Any:
    return drawn(size, lambda: loc + scale * random_normal(NUMPY))


@implements("numpy.random.lognormal")
def lognormal(mean: Real = 0.0, sigma: Real = 1.0, size: Integer | Tuple | None = None) -> Any:
    return drawn(size, lambda: math.exp(normal(mean, sigma)))


@implements("numpy.random.standard_exponential")
def standard_exponential(size: Integer | Tuple | None = None) -> Any:
    return drawn(size, lambda: samplers.exponential(NUMPY))


@implements("numpy.random.exponential")
def exponential(scale: Real = 1.0, size: Integer | Tuple | None = None) -> Any:
    return drawn(size, lambda: samplers.exponential(NUMPY) * scale)


@implements("numpy.random.standard_gamma")
def standard_gamma(shape: Real, size: Integer | Tuple | None = None) -> Any:
    return drawn(size, lambda: samplers.gamma(NUMPY, np.float64(shape), 1.0))


@implements("numpy.random.gamma")
def gamma(shape: Real, scale: Real = 1.0, size: Integer | Tuple | None = None) -> Any:
    return drawn(size, lambda: samplers.gamma(NUMPY, np.float64(shape), np.float64(scale)))


@implements("numpy.random.beta")
def beta(a: Real, b: Real, size: Integer | Tuple | None = None) -> Any:
    return drawn(size, lambda: samplers.beta(NUMPY, np.float64(a), np.float64(b)))


@implements("numpy.random.chisquare")
def chisquare(df: Real, size: Integer | Tuple | None = None) -> Any:
    return drawn(size, lambda: samplers.gamma(NUMPY, df / 2.0, 2.0))


@implements("numpy.random.noncentral_chisquare")
def noncentral_chisquare(df: Real, nonc: Real, size: Integer | Tuple | None = None) -> Any:
    if df <= 0 or nonc < 0:
        raise ValueError("df <= 0 or nonc < 0")
    return drawn(size, lambda: noncentral_deviate(np.float64(df), np.float64(nonc)))


@implements("numpy.random.f")
def f(dfnum: Real, dfden: Real, size: Integer | Tuple | None = None) -> Any:
    return drawn(size, lambda: chisquare(dfnum) * dfden / (chisquare(dfden) * dfnum))


@implements("numpy.random.standard_t")
def standard_t(df: Real, size: Integer | Tuple | None = None) -> Any:
    return drawn(size, lambda: student_deviate(np.float64(df)))


@implements("numpy.random.standard_cauchy")
def standard_cauchy(size: Integer | Tuple | None = None) -> Any:
    return drawn(size, lambda: random_normal(NUMPY) / random_normal(NUMPY))


@implements("numpy.random.laplace")
def laplace(loc: Real = 0.0, scale: Real = 1.0, size: Integer | Tuple | None = None) -> Any:
    return drawn(size, lambda: loc + scale * laplace_deviate())


@implements("numpy.random.logistic")
def logistic(loc: Real = 0.0, scale: Real = 1.0, size: Integer | Tuple | None = None) -> Any:
    return drawn(size, lambda: loc + scale * logistic_deviate())


@implements("numpy.random.gumbel")
def gumbel(loc: Real = 0.0, scale: Real = 1.0, size: Integer | Tuple | None = None) -> Any:
    return drawn(size, lambda: loc - scale * math.log(samplers.exponential(NUMPY)))


@implements("numpy.random.pareto")
def pareto(a: Real, size: Integer | Tuple | None = None) -> Any:
    if a <= 0:
        raise ValueError("a <= 0")
    return drawn(size, lambda: math.expm1(samplers.exponential(NUMPY) / a))


@implements("numpy.random.weibull")
def weibull(a: Real, size: Integer | Tuple | None = None) -> Any:
    if a < 0:
        raise ValueError("a < 0")
    return drawn(size, lambda: math.pow(samplers.exponential(NUMPY), 1.0 / a))


@implements("numpy.random.power")
def power(a: Real, size: Integer | Tuple | None = None) -> Any:
    if a <= 0:
        raise ValueError("a <= 0")
    return drawn(size, lambda: math.pow(random_uniform(NUMPY), 1.0 / a))


@implements("numpy.random.rayleigh")
def rayleigh(scale: Real = 1.0, size: Integer | Tuple | None = None) -> Any:
    if scale < 0:
        raise ValueError("scale < 0")
    return drawn(size, lambda: scale * math.sqrt(2.0 * samplers.exponential(NUMPY)))


@implements("numpy.random.triangular")
def triangular(left: Real, mode: Real, right: Real, size: Integer | Tuple | None = None) -> Any:
    return drawn(size, lambda: samplers.triangular(NUMPY, np.float64(left), np.float64(right), np.float64(mode)))


@implements("numpy.random.vonmises")
def vonmises(mu: Real, kappa: Real, size: Integer | Tuple | None = None) -> Any:
    return drawn(size, lambda: samplers.von_mises(NUMPY, np.float64(mu), np.float64(kappa)))


@implements("numpy.random.wald")
def wald(mean: Real, scale: Real, size: Integer | Tuple | None = None) -> Any:
    return drawn(size, lambda: samplers.wald(np.float64(mean), np.float64(scale)))


@implements("numpy.random.poisson")
def poisson(lam: Real = 1.0, size: Integer | Tuple | None = None) -> Any:
    return drawn(size, lambda: samplers.poisson(np.float64(lam)), np.int64)


@implements("numpy.random.binomial")
def binomial(n: Integer, p: Real, size: Integer | Tuple | None = None) -> Any:
    return drawn(size, lambda: samplers.binomial(cast(n, np.int64), np.float64(p)), np.int64)


@implements("numpy.random.negative_binomial")
def negative_binomial(n: Real, p: Real, size: Integer | Tuple | None = None) -> Any:
    if n <= 0 or not 0 < p <= 1:
        raise ValueError("n <= 0, or p outside of (0, 1]")
    return drawn(size, lambda: poisson(gamma(n) * ((1.0 - p) / p)), np.int64)


@implements("numpy.random.geometric")
def geometric(p: Real, size: Integer | Tuple | None = None) -> Any:
    return drawn(size, lambda: samplers.geometric(np.float64(p)), np.int64)


@implements("numpy.random.hypergeometric")
def hypergeometric(
    ngood: Real,
    nbad: Real,
    nsample: Real,
    size: Integer | Tuple | None = None,
) -> Any:
    return drawn(size, lambda: samplers.hypergeometric(np.int64(ngood), np.int64(nbad), np.int64(nsample)), np.int64)


@implements("numpy.random.logseries")
def logseries(p: Real, size: Integer | Tuple | None = None) -> Any:
    return drawn(size, lambda: samplers.log_series(np.float64(p)), np.int64)


@implements("numpy.random.zipf")
def zipf(a: Real, size: Integer | Tuple | None = None) -> Any:
    return drawn(size, lambda: samplers.zipf(np.float64(a)), np.int64)
