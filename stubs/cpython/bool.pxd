# `bool` as the type of the objects True and False.

cdef extern from "Python.h":
    ctypedef class builtins.bool [object PyLongObject, check_size ignore]:
        pass

    bint PyBool_Check(object value)
    object PyBool_FromLong(long)
