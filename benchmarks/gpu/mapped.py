"""Streaming kernels in Numba's spelling, which numba-cuda runs too."""

import math

from numba import cuda, vectorize


@cuda.jit("void(float32[::1], float32[::1], float32[::1], float32)")
def triad(out, a, b, factor):
    i = cuda.grid(1)
    if i < len(out):
        out[i] = a[i] + factor * b[i]


@vectorize(["float32(float32, float32)"], target="cuda")
def length(a, b):
    return math.sqrt(a * a + b * b)
