# Descriptors.

cdef extern from "Python.h":
    bint PyDescr_IsData(object value)
    object PyWrapper_New(object, object)
