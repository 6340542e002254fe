import numpy as np


def typing(double[:] a, const double[:] fixed, other):
    a & 1  # error: 'bitwise_and' does not take
    a[a]  # error: an array cannot be indexed with
    fixed += 1  # error: read-only
    with nogil:
        np.pad(a * 2, 1)  # error: needs the GIL
