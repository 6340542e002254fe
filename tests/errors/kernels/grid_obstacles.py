import numpy as np
from numba import cuda


@cuda.jit("(float64[::1], int64)")
def allocates(a, n):
    scratch = np.zeros(n)  # error: allocating an array is not possible in device code
    for i in range(n):
        a[i] = scratch[i]


@cuda.jit("(float64[::1],)")
def makes_a_list(a):
    items = [a[0]]  # error: allocating a list, set, dict or str is not possible in device code
    a[1] = items[0]


@cuda.jit("int64(int64)", device=True)
def factorial(n):
    return 1 if n < 2 else n * factorial(n - 1)


@cuda.jit("(int64[::1],)")
def recurses(a):
    a[0] = factorial(a[0])  # error: recursion is not possible in device code
