import json

from numba import njit


@njit("f8(f8")  # error: 'f8(f8' is not a signature
def unclosed(x):
    return x


@njit("f8(flaot64)")  # error: there is no type 'flaot64'
def misspelt(x):
    return x


@njit("f8(f8, f8)")  # error: the signature float64(float64, float64) has 2 parameters, and 'short' has 1
def short(x):
    return x


@njit("f8(float16)")  # warning: the type 'float16' is not supported yet
def lacking(x):
    return x


@njit(json.loads('"f8(f8)"'))  # warning: this signature is not known until the module runs
def computed(x):
    return x
