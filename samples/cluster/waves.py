"""Kernels for on_dask.py and on_mpi.py. Once this is built, the workers need neither Numba nor a compiler."""

import math

import numpy as np
from numba import guvectorize, njit, vectorize
from numpy.typing import NDArray

Floats = NDArray[np.float64]


@vectorize(["float64(float64, float64)"])
def damped(time: float, decay: float) -> float:
    return math.exp(-decay * time) * math.sin(time)


@guvectorize(["void(float64[:], float64[:])"], "(n)->()")
def peak(row: Floats, result: Floats) -> None:
    result[0] = 0.0
    for value in row:
        result[0] = max(result[0], abs(value))


@njit("float64(float64[:])", nogil=True)
def energy(signal: Floats) -> float:
    total = 0.0
    for value in signal:
        total += value * value
    return total
