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

    int PyFloat_Pack2(double x, char* p, int le) except -1
    int PyFloat_Pack4(double x, char* p, int le) except -1
    int PyFloat_Pack8(double x, char* p, int le) except -1
    double PyFloat_Unpack2(const char* p, int le) except? -1
    double PyFloat_Unpack4(const char* p, int le) except? -1
    double PyFloat_Unpack8(const char* p, int le) except? -1
