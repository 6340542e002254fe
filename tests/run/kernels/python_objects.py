# test: compiled-only
"""What the library lacks is done by the real function."""
import numpy as np
from numba import njit


@njit("f8(f8[:])")
def other_functions(a):
    """
    >>> other_functions(np.array([1.0, 4.0, 16.0]))
    64.5
    """
    slopes = np.gradient(a, edge_order=1)
    total = 0.0
    for slope in slopes:
        total += slope
    a[0] = slopes[1]
    return total + a[0] + 2 * np.trapezoid(a) + len(slopes)


@njit("(f8, i8)")
def formats(x, n):
    """
    >>> formats(0.125, 5)
    ('0.12 and 5', '005', 3)
    """
    return f"{x:.2f} and {n}", "%03d" % n, n.bit_length()
