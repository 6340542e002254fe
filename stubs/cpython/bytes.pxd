# Bytes.

from cpython.object cimport PyObject

cdef extern from "Python.h":
    bint PyBytes_Check(object value)
    bint PyBytes_CheckExact(object value)
    bytes PyBytes_FromString(const char*)
    bytes PyBytes_FromStringAndSize(const char*, Py_ssize_t)
    bytes PyBytes_FromFormat(const char*, ...)
    bytes PyBytes_FromObject(object)
    Py_ssize_t PyBytes_Size(object) except -1
    char* PyBytes_AsString(object) except NULL
    int PyBytes_AsStringAndSize(object obj, char** s, Py_ssize_t* len) except -1
    void PyBytes_Concat(PyObject**, object)
    void PyBytes_ConcatAndDel(PyObject**, object)
    int _PyBytes_Resize(PyObject**, Py_ssize_t) except -1
    Py_ssize_t PyBytes_GET_SIZE(object value)
    char* PyBytes_AS_STRING(object value)
