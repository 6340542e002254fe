"""A library in a folder of its own, declared by hand in ctally.pxd.

cc -shared -fPIC -I vendor/include vendor/src/tally.c -o vendor/libtally.so
pyxc build averages.pyx -I vendor/include -L vendor
"""

cimport ctally


def summarise(const double[::1] values):
    """
    >>> from array import array
    >>> summarise(array("d", [1, 2, 6]))
    {'count': 3, 'mean': 3.0}
    """
    cdef ctally.tally state
    ctally.tally_start(&state)
    if values.shape[0] > 0:
        ctally.tally_add(&state, &values[0], values.shape[0])
    return state
