# Generators that the interpreter runs.

cdef extern from "Python.h":
    bint PyGen_Check(object value)
    bint PyGen_CheckExact(object value)
