"""A macro that is declared as a function can assign to its arguments."""
from cpython.ref cimport Py_CLEAR, Py_XINCREF, PyObject

cdef extern from *:
    """
    #define EXCHANGE(a, b) do { int held = a; a = b; b = held; } while (0)
    static int noted;
    static void note(int a, int b) { noted = 10 * a + b; }
    """
    void EXCHANGE(int a, int b)
    void note(int a, int b)
    int noted

cdef int shared = 3


cdef class Holder:
    """
    >>> Holder().cleared()
    (True, True)
    """
    cdef PyObject* held

    def cleared(self):
        item = object()
        cdef PyObject* local = <PyObject*>item
        self.held = local
        Py_XINCREF(local)
        Py_XINCREF(local)
        Py_CLEAR(self.held)
        Py_CLEAR(local)
        return self.held == NULL, local == NULL


def exchanged(int a):
    """
    >>> exchanged(9)
    ([2, 3], 9, 1)
    """
    global shared
    shared = 3
    cdef int[2] pair = [1, 2]
    EXCHANGE(pair[0], pair[1])
    EXCHANGE(pair[1], shared)
    EXCHANGE(a, shared)
    return pair, shared, a


cdef int bump() noexcept:
    global shared
    shared += 1
    return shared


def still_in_order():
    """
    >>> still_in_order()
    12
    """
    global shared
    shared = 1
    note(shared, bump())
    result = noted
    shared = 3
    return result
