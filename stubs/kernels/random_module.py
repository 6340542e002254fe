"""The `random` module. As under Numba, `seed(n)` starts the generator as NumPy's does, not as Python's."""

import math
from typing import Any

import numpy as np
from intrinsics import Array, Integer, List, Real, Tuple, cast, implements
from kernels import samplers
from kernels.numpy_random import shuffle_along_first_axis
from kernels.samplers import PYTHON

from runtime import random_below, random_bits, random_normal, random_seed, random_uniform


@implements("random.seed")
def seed(a: Integer) -> None:
    random_seed(PYTHON, cast(a, np.uint32))


@implements("random.random")
def random() -> float:
    return random_uniform(PYTHON)


@implements("random.getrandbits")
def getrandbits(k: Integer) -> Any:
    if not 1 <= k <= 64:
        raise OverflowError("getrandbits() limited to 64 bits")
    return random_bits(PYTHON, k)


@implements("random.randrange")
def randrange(start: Integer, stop: Integer | None = None, step: Integer = 1) -> int:
    values = range(start) if stop is None else range(start, stop, step)
    if len(values) == 0:
        raise ValueError("empty range for randrange()")
    return values.start + cast(random_below(PYTHON, len(values)), np.int64) * values.step


@implements("random.randint")
def randint(a: Integer, b: Integer) -> int:
    if a > b:
        raise ValueError("empty range for randrange()")
    count = cast(b, np.uint64) - cast(a, np.uint64) + cast(1, np.uint64)
    return cast(a, np.int64) + cast(random_bits(PYTHON, 64) if count == 0 else random_below(PYTHON, count), np.int64)


@implements("random.choice")
def choice(seq: Array | List | Tuple) -> Any:
    if len(seq) == 0:
        raise IndexError("Cannot choose from an empty sequence")
    return seq[randrange(len(seq))]


@implements("random.shuffle")
def shuffle(x: Array | List) -> None:
    shuffle_along_first_axis(PYTHON, x)


@implements("random.uniform")
def uniform(a: Real, b: Real) -> float:
    return a + (np.float64(b) - np.float64(a)) * random()


@implements("random.triangular")
def triangular(low: Real = 0.0, high: Real = 1.0, mode: Real | None = None) -> float:
    mode = (low + high) / 2.0 if mode is None else mode
    return samplers.triangular(PYTHON, np.float64(low), np.float64(high), np.float64(mode))


@implements("random.gauss", "random.normalvariate")
def gauss(mu: Real = 0.0, sigma: Real = 1.0) -> float:
    return mu + sigma * random_normal(PYTHON)


@implements("random.lognormvariate")
def lognormvariate(mu: Real, sigma: Real) -> float:
    return math.exp(gauss(mu, sigma))


@implements("random.expovariate")
def expovariate(lambd: Real = 1.0) -> float:
    if lambd == 0:
        raise ZeroDivisionError("float division by zero")
    return samplers.exponential(PYTHON) / lambd


@implements("random.gammavariate")
def gammavariate(alpha: Real, beta: Real) -> float:
    return samplers.gamma(PYTHON, np.float64(alpha), np.float64(beta))


@implements("random.betavariate")
def betavariate(alpha: Real, beta: Real) -> float:
    return samplers.beta(PYTHON, np.float64(alpha), np.float64(beta))


@implements("random.paretovariate")
def paretovariate(alpha: Real) -> float:
    return math.pow(1.0 - random(), -1.0 / alpha)


@implements("random.weibullvariate")
def weibullvariate(alpha: Real, beta: Real) -> float:
    return alpha * math.pow(samplers.exponential(PYTHON), 1.0 / beta)


@implements("random.vonmisesvariate")
def vonmisesvariate(mu: Real, kappa: Real) -> float:
    return samplers.von_mises(PYTHON, np.float64(mu), np.float64(kappa))
