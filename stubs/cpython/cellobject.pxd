# The cells of closures.

from cpython.object cimport PyObject

cdef extern from "Python.h":
    bint PyCell_Check(object value)
    object PyCell_New(PyObject*)
    object PyCell_Get(object)
    int PyCell_Set(object, PyObject*) except -1
    @borrowed
    object PyCell_GET(object cell)
    # Steals a reference to `value`, and does not release the old one.
    void PyCell_SET(object cell, PyObject* value)
