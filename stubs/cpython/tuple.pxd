# Tuples.

from cpython.object cimport PyObject

cdef extern from "Python.h":
    bint PyTuple_Check(object value)
    bint PyTuple_CheckExact(object value)
    tuple PyTuple_New(Py_ssize_t size)
    tuple PyTuple_Pack(Py_ssize_t, ...)
    Py_ssize_t PyTuple_Size(object) except -1
    PyObject* PyTuple_GetItem(object, Py_ssize_t) except NULL
    tuple PyTuple_GetSlice(object, Py_ssize_t, Py_ssize_t)
    int _PyTuple_Resize(PyObject**, Py_ssize_t) except -1
    Py_ssize_t PyTuple_GET_SIZE(object items)
    PyObject* PyTuple_GET_ITEM(object items, Py_ssize_t index)

    # These steal a reference to `item`.
    int PyTuple_SetItem(object items, Py_ssize_t index, object item) except -1
    void PyTuple_SET_ITEM(object items, Py_ssize_t index, object item)
