from numba import njit

SCALE = 2.0


@njit("float64(float64)")
def local(value):
    return valeu  # error: the name 'valeu' is not defined (did you mean 'value'?)


@njit("float64(float64)")
def outer(x):
    return x * SCAEL  # error: (did you mean 'SCALE'?)


@njit("int64(float64[:])")
def attribute(a):
    return a.shpae[0]  # error: has no attribute 'shpae' (did you mean 'shape'?)


@njit
def scaled(x, factor=1.0):
    return x * factor


@njit("float64(float64)")
def keyword(x):
    return scaled(x, facter=2.0)  # error: has no parameter 'facter' (did you mean 'factor'?)
