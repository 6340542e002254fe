# Sets and frozensets.

cdef extern from "Python.h":
    bint PySet_Check(object value)
    bint PySet_CheckExact(object value)
    bint PyFrozenSet_Check(object value)
    bint PyFrozenSet_CheckExact(object value)
    bint PyAnySet_Check(object value)
    bint PyAnySet_CheckExact(object value)
    object PySet_New(object)
    object PyFrozenSet_New(object)
    Py_ssize_t PySet_Size(object anyset) except -1
    bint PySet_Contains(object anyset, object key) except -1
    int PySet_Add(object set, object key) except -1
    bint PySet_Discard(object set, object key) except -1
    object PySet_Pop(object set)
    int PySet_Clear(object set) except -1
    Py_ssize_t PySet_GET_SIZE(object items)
