# Floats.

cdef extern from "Python.h":
    bint PyFloat_Check(object value)
    bint PyFloat_CheckExact(object value)
    object PyFloat_FromDouble(double)
    object PyFloat_FromString(object)
    double PyFloat_AsDouble(object) except? -1
    double PyFloat_GetMax()
    double PyFloat_GetMin()
    double PyFloat_AS_DOUBLE(object value)
