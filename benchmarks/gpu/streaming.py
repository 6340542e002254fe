"""Kernels whose speed is that of memory."""

import pyxc


@pyxc.kernel("(float32[::1], float32[::1], float32[::1], float32)")
def triad(out, a, b, factor):
    for i in range(len(out)):
        out[i] = a[i] + factor * b[i]


@pyxc.kernel("(float64[::1],)")
def total(values):
    return values.sum()
