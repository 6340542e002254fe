import json

from numba import guvectorize, njit, stencil, vectorize

NAMES = ["a", "b"]
LOADED = json.loads("1")


def plain(x):
    return x


@njit
def inner(a):
    return a + (1, 2)  # error: cannot apply '+' to float64 and (int64, int64)


@njit("f8(f8)")
def outer(x):
    return inner(x)


@njit("i8(i8)")
def reads_list(i):
    return len(NAMES)  # error: a kernel cannot read 'NAMES'


@njit("i8(i8)")
def reads_unknown(i):
    return LOADED  # warning: the type of 'LOADED' is not known until `pyxc trace` records it


@njit("i8(i8)")
def calls_python(i):
    return plain(i)  # warning: 'plain' is a Python function, and no kernel


@vectorize(["f8(f8[:])"])
def takes_array(a):  # error: a ufunc takes numbers, and not float64[:]
    return a[0]


@guvectorize(["(f8[:], f8)"], "(n)->()")
def gives_number(a, out):  # error: operand 2 of the layout '(n)->()' cannot be float64
    pass


@stencil
def varying(a, k):
    return a[k]  # error: this index is no constant, so the stencil needs a `neighborhood`


@njit("(f8[:], i8)")
def applies(a, k):
    return varying(a, k)
