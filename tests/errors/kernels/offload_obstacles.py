import numpy as np
import pyxc


@pyxc.kernel("(float64[::1], int64)")
def allocates(a, n):
    for i in range(len(a)):
        scratch = np.zeros(n)  # error: allocating an array is not possible in device code
        a[i] = scratch[i]


@pyxc.kernel("(float64[::1], List(float64))")
def reads_a_list(a, items):
    for i in range(len(a)):  # error: using a list, set, dict, str or Python object is not possible in device code
        a[i] = items[i]
