# Complex numbers.

cdef extern from "Python.h":
    ctypedef struct Py_complex:
        double real, imag

    ctypedef class builtins.complex [object PyComplexObject]:
        cdef Py_complex cval

    bint PyComplex_Check(object value)
    bint PyComplex_CheckExact(object value)
    object PyComplex_FromCComplex(Py_complex)
    object PyComplex_FromDoubles(double real, double imag)
    double PyComplex_RealAsDouble(object op) except? -1
    double PyComplex_ImagAsDouble(object op) except? -1
    Py_complex PyComplex_AsCComplex(object value) except *
