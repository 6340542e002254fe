# Iterators over sequences and over the results of a callable.

cdef extern from "Python.h":
    bint PySeqIter_Check(object value)
    bint PyCallIter_Check(object value)
    object PySeqIter_New(object)
    object PyCallIter_New(object, object)
