# Numbers to and from C strings, whatever the locale.

from cpython.object cimport PyObject

cdef extern from "Python.h":
    enum:
        Py_DTSF_SIGN, Py_DTSF_ADD_DOT_0, Py_DTSF_ALT, Py_DTST_FINITE, Py_DTST_INFINITE, Py_DTST_NAN

    int PyOS_snprintf(char* str, size_t size, const char* format, ...)
    double PyOS_string_to_double(const char* str, char** endptr, PyObject* overflow_exception) except? -1
    char* PyOS_double_to_string(double val, char format_code, int precision, int flags, int* type) except NULL
    int PyOS_stricmp(const char* left, const char* right)
    int PyOS_strnicmp(const char* left, const char* right, Py_ssize_t size)
